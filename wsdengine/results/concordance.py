"""Uses of a word or a sense in their context, one to a line."""

import heapq
import random
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

import numpy as np
import sqlalchemy as sa

from wsdengine.corpus.word_index import offset_of, places, text_of
from wsdengine.db import tables
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.records import DECIDED_BY
from wsdengine.results.contexts import contexts
from wsdengine.results.finding.spans import Spans, joined
from wsdengine.results.finding.uses import standing
from wsdengine.results.paging import NO_LIMIT
from wsdengine.results.selecting.texts import SelectedTexts
from wsdengine.results.stored import probability

_WORDS_A_GLANCE = 30_000
_GROWTH = 16
_TEXTS_A_QUERY = 5000
_SORTED_CHARACTERS = 60
_WORD = re.compile(r"\w+")

Finder = Callable[[SelectedTexts], Spans]
"""Finds the wanted uses in some texts."""


class Side(StrEnum):
    LEFT = "left"
    RIGHT = "right"


@dataclass(frozen=True)
class Line:
    """One use in its context. The fields about a sense are None if it has none of its own."""

    corpus: str
    document: str
    start_char: int
    left: str
    word: str
    right: str
    sense_key: str | None = None
    confidence: float | None = None
    synset: str | None = None
    lemma: str | None = None
    pos: str | None = None
    supersense: str | None = None
    definition: str | None = None
    decided_by: str | None = None
    multiword: str | None = None
    """The lemma of the multiword that the use is part of, if it is."""
    meaning: str | None = None


class Arrangement(NamedTuple):
    """Which lines to show. They are sampled first, then sorted, and then cut to one page."""

    sample: int | None
    seed: int
    sort: Side | None
    window: slice


class _Place(NamedTuple):
    text_id: int
    start_char: int
    end_char: int


def concordance(
    lexicon: Lexicon,
    corpora: list[SelectedTexts],
    find: Finder,
    arrangement: Arrangement,
    width: int,
) -> list[Line]:
    sample, seed, side, window = arrangement
    limit = NO_LIMIT if sample or side else window.stop
    spans = joined([_first_uses(texts, find, limit) for texts in corpora])
    if sample:
        draws = random.Random(seed)
        drawn = heapq.nsmallest(sample, range(len(spans.start)), key=lambda _: draws.random())
        spans = spans.take(np.sort(np.array(drawn, np.int64)))
    if side is None:
        return _lines(lexicon, corpora, spans.take(window), width)
    # The order must not depend on how much of the context is shown.
    lines = _lines(lexicon, corpora, spans, max(width, _SORTED_CHARACTERS))
    lines.sort(key=lambda line: _nearest_words(line, side))
    return [
        replace(line, left=line.left[-width:], right=line.right[:width]) for line in lines[window]
    ]


def without_corrected(find: Finder) -> Finder:
    """A finder that leaves out each use that a correction overlaps."""

    def find_others(texts: SelectedTexts) -> Spans:
        spans = find(texts)
        columns = texts.session.columns("results/corrected_spans", corpus=texts.corpus.id)
        text_ids, starts, ends = np.array(columns, np.int64)
        # Corrections never overlap each other, so their starts and ends are both in order.
        begun = np.searchsorted(places(text_ids, starts), spans.end)
        ended = np.searchsorted(places(text_ids, ends), spans.start, "right")
        return spans.take(begun == ended)

    return find_others


def _first_uses(texts: SelectedTexts, find: Finder, limit: int) -> Spans:
    """At least `limit` uses, or all. A common word fills a page from the first few texts."""
    if limit == NO_LIMIT:
        return find(texts)
    words_before = np.cumsum(texts.text_words) - texts.text_words
    parts: list[Spans] = []
    first, words = 0, _WORDS_A_GLANCE
    while first < len(words_before) and sum(len(part.start) for part in parts) < limit:
        stop = int(np.searchsorted(words_before, words_before[first] + words))
        parts.append(find(texts.only(texts.text_ids[first:stop])))
        first, words = stop, words * _GROWTH
    return joined(parts)


def _lines(lexicon: Lexicon, corpora: list[SelectedTexts], spans: Spans, width: int) -> list[Line]:
    line_at: dict[int, Line] = {}
    for texts in corpora:
        some = spans.take(texts.has(text_of(spans.start)))
        # Each corpus can have its own names for meanings.
        own = Lexicon(lexicon.database, lexicon.id, corpus_id=texts.corpus.id)
        line_at.update(zip(some.start.tolist(), lines_at(own, texts, some, width), strict=True))
    return [line_at[start] for start in spans.start.tolist()]


def lines_at(lexicon: Lexicon, texts: SelectedTexts, spans: Spans, width: int) -> list[Line]:
    """A line for each span, with the sense that it now has."""
    rows, is_exact = standing(texts, spans)
    senses = lexicon.details(rows.sense.tolist())
    columns = text_of(spans.start), offset_of(spans.start), offset_of(spans.end)
    places = list(map(_Place, *(column.tolist() for column in columns)))
    names = _document_names(texts, np.unique(columns[0]).tolist())
    lines = []
    around = contexts(texts.session, places, width)
    for number, (place, context) in enumerate(zip(places, around, strict=True)):
        line = Line(texts.corpus.name, names[place.text_id], place.start_char, *context)
        sense = senses.get(rows.sense.item(number))
        if sense and is_exact[number]:
            line = replace(
                line,
                sense_key=sense.sense_key,
                confidence=probability(rows.confidence.item(number)),
                synset=sense.synset,
                lemma=sense.lemma,
                pos=sense.pos,
                supersense=sense.supersense,
                definition=sense.definition,
                meaning=sense.meaning,
                decided_by=DECIDED_BY[rows.decided_by.item(number)],
            )
        elif sense:
            line = replace(line, multiword=sense.lemma)
        lines.append(line)
    return lines


def _document_names(texts: SelectedTexts, text_ids: Sequence[int]) -> dict[int, str]:
    columns = tables.texts.c
    names = {}
    for first in range(0, len(text_ids), _TEXTS_A_QUERY):
        is_wanted = columns.id.in_(text_ids[first : first + _TEXTS_A_QUERY])
        for row in texts.session.rows(sa.select(columns.id, columns.name).where(is_wanted)):
            names[row.id] = row.name
    return names


def _nearest_words(line: Line, side: Side) -> list[str]:
    """The words on one side, from the nearest outward, without case or punctuation."""
    if side is Side.LEFT:
        return _WORD.findall(line.left[-_SORTED_CHARACTERS:].casefold())[::-1]
    return _WORD.findall(line.right[:_SORTED_CHARACTERS].casefold())
