"""Keep every written word of a corpus as arrays, so that a search need not read the text.

The index is derived from `passages` alone. It is stored in blocks of consecutive passages, and a
block is built again when one of its texts is deleted. Beside each block stand the counts of its
unknown words. The functions take a plain connection, because a migration calls them too.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import sqlalchemy as sa

from wsdengine.corpus import frames
from wsdengine.corpus.unknown_words import UnknownWords
from wsdengine.db import arrays, tables
from wsdengine.text.segmenting.written import BREAK, written_words

BLOCK_CHARACTERS = 1_200_000
_SMALL_BLOCK_WORDS = 20_000
"""New passages join a last block that is smaller than this, so that blocks stay few."""
_PASSAGES_A_QUERY = 200
_BETWEEN_PASSAGES = " . "
_OFFSET_BITS = 32

_blocks, _passages, _texts = tables.word_blocks.c, tables.passages.c, tables.texts.c


def places(text_ids: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """A *place* is a text and an offset in it as one number, which sorts in reading order."""
    return np.asarray((text_ids.astype(np.int64) << _OFFSET_BITS) + offsets)


def text_of(place: np.ndarray) -> np.ndarray:
    return np.asarray(place >> _OFFSET_BITS)


def offset_of(place: np.ndarray) -> np.ndarray:
    return np.asarray(place & (2**_OFFSET_BITS - 1))


class Block:
    """The written words and breaks of some passages, in order."""

    def __init__(self, data: bytes) -> None:
        self._arrays = arrays.decompress([data])
        self._lines = self._arrays["vocabulary"].tobytes() + b"\n"
        self.word = self._arrays["word"]
        """An index into `vocabulary`, in which 0 is a break."""
        self.length = self._arrays["length"]

    @cached_property
    def vocabulary(self) -> list[str]:
        return self._lines.decode().split("\n")[:-1]

    def number_of(self, word: str) -> int | None:
        """A word's index in `vocabulary`, if it is there. This is far quicker than to list them."""
        if word == BREAK:
            return 0
        position = self._lines.find(f"\n{word}\n".encode())
        return None if position < 0 else self._lines.count(b"\n", 0, position + 1)

    @cached_property
    def _offsets(self) -> np.ndarray:
        """Where each word starts in the block's passages, put end to end."""
        return np.cumsum(self._arrays["step"], dtype=np.int64)

    def places(self, which: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Where some of the words start in their texts."""
        offsets, passage_offsets = self._offsets[which], self._arrays["passage_offset"]
        passage = np.searchsorted(passage_offsets, offsets, "right") - 1
        return np.asarray((self._arrays["passage_place"] - passage_offsets)[passage] + offsets)


def read(connection: sa.Connection, corpus_id: int, text_ids: np.ndarray) -> Iterator[Block]:
    """The blocks that hold some of `text_ids`, which are in order. They hold other texts too."""
    ranges = sa.select(_blocks.first_passage_id, _blocks.first_text_id, _blocks.last_text_id)
    of_corpus = _blocks.corpus_id == corpus_id
    for row in connection.execute(ranges.where(of_corpus).order_by(_blocks.first_passage_id)).all():
        if _holds_any(row.first_text_id, row.last_text_id, text_ids):
            one = _blocks.first_passage_id == row.first_passage_id
            yield Block(connection.execute(sa.select(_blocks.data).where(one)).scalar_one())


def _holds_any(first_text_id: int, last_text_id: int, text_ids: np.ndarray) -> bool:
    first, stop = np.searchsorted(text_ids, [first_text_id, last_text_id + 1])
    return bool(first < stop)


def add(
    connection: sa.Connection, corpus_id: int, first_passage_id: int, unknown: UnknownWords
) -> None:
    """Index the corpus's passages from `first_passage_id` on, which must be in no block yet."""
    query = sa.select(_blocks.first_passage_id, _blocks.words).filter_by(corpus_id=corpus_id)
    last = connection.execute(query.order_by(_blocks.first_passage_id.desc()).limit(1)).first()
    if last and last.words < _SMALL_BLOCK_WORDS:
        first_passage_id = last.first_passage_id
        _delete(connection, first_passage_id)
    _build(connection, corpus_id, first_passage_id, 2**62, unknown)


def forget(connection: sa.Connection, text_ids: Sequence[int]) -> None:
    """Take out the words of texts whose passages have just been deleted."""
    if not text_ids:
        return
    deleted, unknown = np.sort(text_ids), UnknownWords()
    query = sa.select(*(column for column in _blocks if column is not _blocks.data))
    for row in connection.execute(query).all():
        if _holds_any(row.first_text_id, row.last_text_id, deleted):
            _delete(connection, row.first_passage_id)
            _build(connection, row.corpus_id, row.first_passage_id, row.last_passage_id, unknown)


def _delete(connection: sa.Connection, first_passage_id: int) -> None:
    for table in (tables.word_blocks, tables.unlisted_words):
        connection.execute(table.delete().filter_by(first_passage_id=first_passage_id))


def _build(
    connection: sa.Connection, corpus_id: int, first_id: int, last_id: int, unknown: UnknownWords
) -> None:
    query = (
        sa.select(_passages.id, _passages.text_id, _passages.start_char)
        .add_columns(_passages.text, _passages.frame)
        .join(tables.texts, _texts.id == _passages.text_id)
        # Arithmetic keeps the planner on the passages' ids.
        .where(_texts.corpus_id + 0 == corpus_id, _passages.id <= last_id)
        .order_by(_passages.id)
        .limit(_PASSAGES_A_QUERY)
    )
    held: list[Any] = []
    characters = 0
    while page := connection.execute(query.where(_passages.id >= first_id)).all():
        for passage in page:
            held.append(passage)
            characters += len(passage.text)
            if characters >= BLOCK_CHARACTERS:
                _store(connection, corpus_id, held, unknown)
                held, characters = [], 0
        first_id = page[-1].id + 1
    if held:
        _store(connection, corpus_id, held, unknown)


def _store(
    connection: sa.Connection, corpus_id: int, passages: Sequence[Any], unknown: UnknownWords
) -> None:
    ids, text_ids, starts, _, _ = zip(*passages, strict=True)
    contents = [frames.blanked(one.text, frames.unpacked(one.frame)) for one in passages]
    words = written_words(_BETWEEN_PASSAGES.join(contents))
    widths = np.array([len(content) + len(_BETWEEN_PASSAGES) for content in contents])
    content = {
        "vocabulary": np.frombuffer("\n".join(words.vocabulary).encode(), np.uint8),
        "word": _narrowed(words.word),
        "step": _narrowed(np.diff(words.start, prepend=0)),
        "length": _narrowed(words.length),
        "passage_offset": np.cumsum(widths) - widths,
        "passage_place": places(np.array(text_ids), np.array(starts)),
    }
    connection.execute(
        tables.word_blocks.insert().values(
            first_passage_id=ids[0],
            last_passage_id=ids[-1],
            corpus_id=corpus_id,
            first_text_id=min(text_ids),
            last_text_id=max(text_ids),
            words=len(words.word),
            data=arrays.compress(content),
        )
    )

    is_unknown = np.array(unknown.among(connection, corpus_id, words.vocabulary))[words.word]
    passage = np.searchsorted(content["passage_offset"], words.start[is_unknown], "right") - 1
    uses = Counter(
        zip(np.array(text_ids)[passage].tolist(), words.word[is_unknown].tolist(), strict=True)
    )
    rows = [
        {"first_passage_id": ids[0], "text_id": text, "word": words.vocabulary[word], "uses": count}
        for (text, word), count in uses.items()
    ]
    if rows:
        connection.execute(tables.unlisted_words.insert(), rows)


def _narrowed(values: np.ndarray) -> np.ndarray:
    return values.astype(np.min_scalar_type(values.max(initial=0)))
