"""Analyse stored passages into rows of the `words` table."""

import json
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

import numpy as np

from wsdengine.db import tables
from wsdengine.db.database import Session
from wsdengine.methods.batch import JoinedText, PassageText
from wsdengine.records import GivenWord
from wsdengine.text.entry_index import NONE, EntryIndex
from wsdengine.text.tagging.given import given_words
from wsdengine.text.words import WordFinder, Words


@dataclass(frozen=True)
class WordRows:
    """The words of some passages, ready to be stored."""

    passage_id: np.ndarray
    columns: dict[str, np.ndarray]

    def insert(self, session: Session, passage_ids: Collection[int]) -> None:
        """Store the words of those passages that the caller has claimed."""
        rows = np.flatnonzero(np.isin(self.passage_id, list(passage_ids)))
        claimed = {name: column[rows] for name, column in self.columns.items()}
        session.insert_arrays(tables.words, **claimed)


def analyse_passages(
    passages: Sequence[PassageText], index: EntryIndex, analyser: Callable[[], WordFinder]
) -> WordRows:
    """Find the words of passages. `analyser` loads a model, so only raw text calls it."""
    raw = [passage for passage in passages if not passage.is_tokenised]
    tokenised = [passage for passage in passages if passage.is_tokenised]
    joined = JoinedText.of([*raw, *tokenised])

    analysed = Words.certain([], [], [], [])
    if raw:
        raw_starts = joined.passage_starts[: len(raw)]
        raw_text = joined.text[: raw_starts[-1] + len(raw[-1].text)]
        raw_sentences = joined.sentence_starts[joined.sentence_starts < len(raw_text)]
        analysed = analyser().words(raw_text, raw_sentences, raw_starts)

    given: list[Words] = []
    source_ids: dict[int, str] = {}
    for passage, shift in zip(joined.rows, joined.shift.tolist(), strict=True):
        if passage.marks is None:
            continue
        marks = _shifted(passage.marks, shift)
        given.append(given_words(marks, index))
        source_ids |= {mark.start: mark.source_id for mark in marks if mark.source_id}
        if not passage.is_tokenised:
            start = passage.start_char + shift
            analysed = _as_context(analysed, start, start + len(passage.text), marks)
    return _rows(Words.merged([analysed, *given]), joined, index, source_ids)


def _shifted(stored: str, shift: int) -> list[GivenWord]:
    marks = (GivenWord(*fields) for fields in json.loads(stored))
    return [mark._replace(start=mark.start + shift, end=mark.end + shift) for mark in marks]


def _as_context(words: Words, start: int, end: int, marks: list[GivenWord]) -> Words:
    """Around marked targets the analysed words are only context, and give way to them."""
    words.kinds[(words.start >= start) & (words.start < end)] = 0
    is_clear = np.ones(len(words.start), bool)
    for mark in marks:
        is_clear &= (words.end <= mark.start) | (words.start >= mark.end)
    return words.take(is_clear)


def _rows(
    words: Words, joined: JoinedText, index: EntryIndex, source_ids: dict[int, str]
) -> WordRows:
    passage = np.searchsorted(joined.passage_starts, words.start, "right") - 1
    sentence = np.searchsorted(joined.sentence_starts, words.start, "right") - 1
    sentences_before = np.searchsorted(joined.sentence_starts, joined.passage_starts)
    first_sentence = np.array([row.first_sentence for row in joined.rows])
    starts, ends = words.start.tolist(), words.end.tolist()
    # A phrase may have some of the frame inside it, as "take [laughs] care" does.
    text = "\n".join(row.text for row in joined.rows)
    written = [text[start:end] for start, end in zip(starts, ends, strict=True)]
    lacks_entry = words.entry == NONE
    lacks_other = words.other_entry == NONE
    columns = {
        "text_id": np.array([row.text_id for row in joined.rows])[passage],
        "sentence": sentence + (first_sentence - sentences_before)[passage],
        "start_char": words.start - joined.shift[passage],
        "word": np.fromiter(written, object),
        "entry_id": np.ma.masked_where(lacks_entry, words.entry),
        "pos": np.ma.masked_where(lacks_entry, index.pos[words.entry]),
        "kinds": words.kinds,
        "certainty": _scaled(words.certainty),
        "letter_case": words.letter_case,
        "other_entry_id": np.ma.masked_where(lacks_other, words.other_entry),
        "other_share": np.ma.masked_where(lacks_other, _scaled(words.other_share)),
    }
    if source_ids:
        columns["source_id"] = np.array(list(map(source_ids.get, starts)), object)
    return WordRows(np.array([row.id for row in joined.rows])[passage], columns)


def _scaled(probabilities: np.ndarray) -> np.ndarray:
    return np.asarray(np.rint(probabilities * tables.CONFIDENCE_SCALE), np.int64)
