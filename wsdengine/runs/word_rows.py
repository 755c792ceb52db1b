"""Analyse stored passages into rows of the `words` table."""

import json
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from wsdengine.methods.batch import JoinedText
from wsdengine.records import Mark
from wsdengine.text.analysis import Analyser, Words, given_words
from wsdengine.text.entry_index import NONE, EntryIndex

NOT_ENGLISH = (
    "it does not read as English, and only English raw text can be tagged; give it lemmatised "
    "and tagged, as CoNLL-U, with --lexicon for its language"
)


def word_rows(
    passages: Sequence[Any], index: EntryIndex, analyser: Callable[[], Analyser]
) -> tuple[list[tuple[Any, ...]], np.ndarray, list[int]]:
    """The rows, the passage id of each, and the texts that begin in another language."""
    raw = [passage for passage in passages if not passage.is_tokenised]
    joined = JoinedText.of([*raw, *(passage for passage in passages if passage.is_tokenised)])
    parts, foreign = [], []
    if raw:
        end = joined.passage_starts[len(raw) - 1] + len(raw[-1].text)
        words, is_foreign = analyser().analyse(
            joined.text[:end], joined.sentence_starts, joined.passage_starts[: len(raw)]
        )
        parts.append(np.array(words))
        foreign = [
            passage.text_id
            for passage, flagged in zip(raw, is_foreign, strict=True)
            if flagged and passage.start_char == 0 and passage.marks is None
        ]
    source_ids: dict[int, str] = {}
    for passage, shift in zip(joined.rows, joined.shift.tolist(), strict=True):
        if passage.marks is not None:
            marks = [
                Mark(start + shift, end + shift, *rest)
                for start, end, *rest in json.loads(passage.marks)
            ]
            source_ids |= {mark.start: mark.source_id for mark in marks if mark.source_id}
            parts.append(np.array(given_words(marks, index)))
            if not passage.is_tokenised:
                parts[0] = _as_context(
                    parts[0], passage.start_char + shift, len(passage.text), marks
                )
    table = np.hstack(parts)
    words = Words(*table[:, np.argsort(table[0], kind="stable")])

    owner = np.searchsorted(joined.passage_starts, words.start, "right") - 1
    ids, text_ids, first_sentence = np.array(
        [(p.id, p.text_id, p.first_sentence) for p in joined.rows]
    ).T
    sentence = np.searchsorted(joined.sentence_starts, words.start, "right") - 1
    sentence += (first_sentence - np.searchsorted(joined.sentence_starts, joined.passage_starts))[
        owner
    ]
    starts, text, is_known = words.start.tolist(), joined.text, words.entry != NONE
    columns = (
        text_ids[owner].tolist(),
        sentence.tolist(),
        (words.start - joined.shift[owner]).tolist(),
        [text[start:end] for start, end in zip(starts, words.end.tolist(), strict=True)],
        np.where(is_known, words.entry, np.array(None)).tolist(),
        np.where(is_known, index.pos[words.entry], np.array(None)).tolist(),
        words.kinds.tolist(),
        map(source_ids.get, starts),
    )
    return list(zip(*columns, strict=True)), ids[owner], foreign


def _as_context(table: np.ndarray, start: int, length: int, marks: list[Mark]) -> np.ndarray:
    """Around marked targets the analysed words are only context, and give way to them."""
    words = Words(*table)
    words.kinds[slice(*np.searchsorted(words.start, [start, start + length]))] = 0
    kept = np.ones(len(words.start), bool)
    for mark in marks:
        kept &= (words.end <= mark.start) | (words.start >= mark.end)
    return table[:, kept]
