"""Uses of senses in their context, one to a line."""

import heapq
import json
import random
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import islice
from typing import NamedTuple

import sqlalchemy as sa

from wsdengine.db import tables
from wsdengine.db.database import Session
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.records import DECIDED_BY
from wsdengine.results.contexts import contexts
from wsdengine.results.paging import NO_LIMIT
from wsdengine.results.selecting.texts import SelectedTexts
from wsdengine.results.stored import probability

_MOST_LOOKED_UP = 300
"""With more senses than this, reading texts in order finds the first uses sooner than the index."""
_MOST_TEXTS_A_QUERY = 2048
_LINES_A_GLANCE = 200
_TEXTS_A_GLANCE = 6
_SORTED_CHARACTERS = 60
_WORD = re.compile(r"\w+")


class Side(StrEnum):
    LEFT = "left"
    RIGHT = "right"


@dataclass(frozen=True)
class Line:
    corpus: str
    document: str
    start_char: int
    left: str
    word: str
    right: str
    sense_key: str
    confidence: float | None
    synset: str | None
    lemma: str
    pos: str
    supersense: str | None
    definition: str | None
    decided_by: str


class Mention(NamedTuple):
    text_id: int
    start_char: int
    word: str
    sense_id: int
    confidence: int | None
    decided_by: int
    corpus: str
    document: str


class Arrangement(NamedTuple):
    """A sample is drawn first, then the lines are sorted, and then the window is cut from them."""

    sample: int | None
    seed: int
    sort: Side | None
    window: slice


def concordance(
    session: Session,
    lexicon: Lexicon,
    corpora: list[SelectedTexts],
    sense_ids: list[int],
    arrangement: Arrangement,
    width: int,
) -> list[Line]:
    sample, seed, side, window = arrangement
    limit = NO_LIMIT if sample or side else window.stop
    of_each = [_mentions(session, texts, sense_ids, limit) for texts in corpora]
    mentions: Iterable[Mention] = heapq.merge(*of_each)
    if sample:
        draws = random.Random(seed)
        mentions = sorted(heapq.nsmallest(sample, mentions, key=lambda _: draws.random()))
    if side is None:
        return lines_for(session, lexicon, list(mentions)[window], width)
    # The order must not depend on how much of the context is shown.
    lines = lines_for(session, lexicon, list(mentions), max(width, _SORTED_CHARACTERS))
    lines.sort(key=lambda line: _nearest_words(line, side))
    return [
        replace(line, left=line.left[-width:], right=line.right[:width]) for line in lines[window]
    ]


def lines_for(
    session: Session, lexicon: Lexicon, mentions: Sequence[Mention], width: int
) -> list[Line]:
    senses = lexicon.details(mention.sense_id for mention in mentions)
    lines = []
    for mention, context in zip(mentions, contexts(session, mentions, width), strict=True):
        sense = senses[mention.sense_id]
        lines.append(
            Line(
                corpus=mention.corpus,
                document=mention.document,
                start_char=mention.start_char,
                left=context.left,
                word=context.word,
                right=context.right,
                sense_key=sense.sense_key,
                confidence=probability(mention.confidence),
                synset=sense.synset,
                lemma=sense.lemma,
                pos=sense.pos,
                supersense=sense.supersense,
                definition=sense.definition,
                decided_by=DECIDED_BY[mention.decided_by],
            )
        )
    return lines


def _nearest_words(line: Line, side: Side) -> list[str]:
    """The words on one side, from the nearest outward, without case or punctuation."""
    if side is Side.LEFT:
        return _WORD.findall(line.left[-_SORTED_CHARACTERS:].casefold())[::-1]
    return _WORD.findall(line.right[:_SORTED_CHARACTERS].casefold())


def _mentions(
    session: Session, texts: SelectedTexts, sense_ids: list[int], limit: int
) -> Iterator[Mention]:
    """The first `limit` uses, in reading order."""
    if len(sense_ids) > _MOST_LOOKED_UP:
        return islice(_read_in_order(session, texts, _text_ids(session, texts), sense_ids), limit)
    if limit <= _LINES_A_GLANCE:
        # The index must find and sort every use of a word. A common one fills a page sooner.
        first_texts = _text_ids(session, texts, _TEXTS_A_GLANCE)
        early = list(islice(_read_in_order(session, texts, first_texts, sense_ids), limit))
        if len(early) == limit:
            return iter(early)
    rows = session.execute("results/mentions", senses=sense_ids, limit=limit, **texts.parameters())
    return map(Mention._make, rows)


def _text_ids(session: Session, texts: SelectedTexts, limit: int | None = None) -> list[int]:
    if texts.part_of is not None:
        return list(texts.text_ids[:limit].tolist())
    query = sa.select(tables.texts.c.id).filter_by(corpus_id=texts.corpus.id)
    return session.values(query.order_by(tables.texts.c.id).limit(limit))


def _read_in_order(
    session: Session, texts: SelectedTexts, text_ids: list[int], sense_ids: list[int]
) -> Iterator[Mention]:
    """Each query reads twice as many texts as the last, since a first page needs only a few."""
    senses = json.dumps(sense_ids)
    first, count = 0, 2
    while first < len(text_ids):
        rows = session.execute(
            "results/mentions_in_texts",
            texts=text_ids[first : first + count],
            senses=senses,
            least_confidence=texts.least_confidence,
        )
        yield from map(Mention._make, rows.all())
        first += count
        count = min(2 * count, _MOST_TEXTS_A_QUERY)
