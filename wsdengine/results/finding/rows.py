"""Read the rows that have a sense as arrays, with corrections and rules applied."""

import json
from typing import NamedTuple

import numpy as np

from wsdengine.corpus.word_index import offset_of, places, text_of
from wsdengine.db import arrays
from wsdengine.results.finding.spans import Spans
from wsdengine.results.selecting.texts import SelectedTexts

# The index by sense finds the uses of a few senses soonest, unless there is little text to read.
MOST_LOOKED_UP = 5000
_FEW_WORDS = 50_000
_TEXTS_A_QUERY = 2000
_SPANS_A_QUERY = 20_000
_LONGEST_MULTIWORD = 80


class Rows(NamedTuple):
    """Rows in reading order. Each field has a value for each, and -1 is no confidence."""

    start: np.ndarray
    end: np.ndarray
    sense: np.ndarray
    confidence: np.ndarray
    decided_by: np.ndarray

    @property
    def spans(self) -> Spans:
        return Spans(self.start, self.end)

    def take(self, which: np.ndarray) -> "Rows":
        return Rows._make(column[which] for column in self)

    def are_sure(self, texts: SelectedTexts) -> np.ndarray:
        """Which have the confidence that the selection asks for."""
        return self.confidence >= (texts.least_confidence or -1)


def with_senses(texts: SelectedTexts, senses: np.ndarray) -> Rows:
    """The selected rows that have one of the senses of a mask."""
    ids = json.dumps(np.flatnonzero(senses).tolist())
    if np.count_nonzero(senses) <= MOST_LOOKED_UP and texts.words > _FEW_WORDS:
        packed = texts.session.values("results/rows_of_senses", senses=ids, corpus=texts.corpus.id)
    else:
        packed = []
        for first in range(0, len(texts.text_ids), _TEXTS_A_QUERY):
            some = texts.text_ids[first : first + _TEXTS_A_QUERY].tolist()
            packed += texts.session.values("results/rows_in_texts", texts=some, senses=ids)
    rows = _unpacked(packed)
    return rows.take(texts.holds(rows.start) & rows.are_sure(texts))


def overlapping(texts: SelectedTexts, spans: Spans, reach: int = _LONGEST_MULTIWORD) -> Rows:
    """Every row that overlaps one of the spans, and starts at most `reach` characters before it."""
    triples = np.stack([text_of(spans.start), offset_of(spans.start), offset_of(spans.end)], 1)
    packed = []
    for first in range(0, len(triples), _SPANS_A_QUERY):
        some = json.dumps(triples[first : first + _SPANS_A_QUERY].tolist())
        packed += texts.session.values(
            "results/rows_in_spans", spans=some, reach=reach, run=texts.run.id
        )
    return _unpacked(packed)


def _unpacked(packed: list[str | None]) -> Rows:
    text, offset, length, sense, confidence, decided_by = arrays.unpack(packed)[0].reshape(-1, 6).T
    start = places(text, offset)
    _, in_order = np.unique(start, return_index=True)
    return Rows(start, start + length, sense, confidence, decided_by).take(in_order)
