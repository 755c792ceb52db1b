"""The columns of an export that has a row for each assignment.

Most values repeat: a sense's seven columns are the same wherever it occurs. So neighbouring
columns form a group. Each row has one key into a group, and a writer encodes the group's values
once for each key.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import count
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
import sqlalchemy as sa

from wsdengine.db import tables
from wsdengine.records import DECIDED_BY
from wsdengine.results.stored import MISSING, Chunk, Stored, probability

METADATA_PREFIX = "metadata."
_SENSE_COLUMNS = ("lemma", "pos", "sense_key", "synset_id", "ili", "supersense", "definition")


class ColumnGroup(NamedTuple):
    types: dict[str, type]
    """The name and type of each column. `object` is for values of mixed types."""
    keys: Callable[[Chunk], np.ndarray]
    """A key for each row of a chunk."""
    values: Callable[[Any], Sequence[Any]] | None = None
    """The columns' values for a key. With None, the key is the value of the only column."""
    is_offset: bool = False
    """Offsets are integers that seldom repeat, so remembering them would gain nothing."""

    def distinct_keys(self, chunk: Chunk) -> tuple[list[Any], np.ndarray]:
        """The keys of a chunk, each once, and for each row the position of its key among them."""
        keys = self.keys(chunk)
        if keys.dtype != object:
            numbers, positions = np.unique(keys, return_inverse=True)
            return numbers.tolist(), positions
        # NumPy would sort the strings, which is slow. A new key gets the next position instead.
        position_of: dict[Any, int] = defaultdict(count().__next__)
        positions = np.fromiter(map(position_of.__getitem__, keys.tolist()), int, len(keys))
        return list(position_of), positions

    def columns_for(self, keys: Sequence[Any]) -> Iterable[Sequence[Any]]:
        """For each column, its value for each key. With no keys there may be no columns."""
        return zip(*map(self.values, keys), strict=True) if self.values else [keys]


class Table:
    """The columns of `sense_assignments`, then the sentence and the metadata if they are wanted."""

    def __init__(self, stored: Stored, with_sentence: bool, with_metadata: bool) -> None:
        self.stored = stored
        self.groups = _view_groups(stored)
        if with_sentence:
            self.groups.append(ColumnGroup({"sentence_text": str}, self._sentence_texts))
        if with_metadata:
            self.groups += _metadata_groups(stored)
        self.types = {name: kind for group in self.groups for name, kind in group.types.items()}

    def rows(self) -> Iterator[tuple[Any, ...]]:
        """Whole rows, for a writer that gains nothing from the groups."""
        for chunk in self.stored.chunks():
            columns: list[Iterable[Any]] = []
            for group in self.groups:
                keys, positions = group.distinct_keys(chunk)
                key_of_row = positions.tolist()
                columns += [map(each.__getitem__, key_of_row) for each in group.columns_for(keys)]
            yield from zip(*columns, strict=True)

    def _sentence_texts(self, chunk: Chunk) -> np.ndarray:
        texts = np.empty(chunk.size, object)
        for sentence in self.stored.sentences_of(chunk):
            texts[sentence.span] = sentence.text.strip()
        return texts


def _column(name: str) -> Callable[[Chunk], np.ndarray]:
    return attrgetter(f"columns.{name}")


def _end_chars(chunk: Chunk) -> np.ndarray:
    lengths = np.fromiter(map(len, chunk.columns.word.tolist()), int, chunk.size)
    return np.asarray(chunk.columns.start_char + lengths)


def _view_groups(stored: Stored) -> list[ColumnGroup]:
    sense_values = attrgetter(*_SENSE_COLUMNS)
    return [
        ColumnGroup(
            {"corpus": str, "document": str},
            _column("document"),
            lambda document: (stored.corpus.name, document),
        ),
        ColumnGroup({"sentence": int}, _column("sentence")),
        ColumnGroup({"start_char": int}, _column("start_char"), is_offset=True),
        ColumnGroup({"end_char": int}, _end_chars, is_offset=True),
        ColumnGroup({"word": str}, _column("word")),
        ColumnGroup(
            dict.fromkeys(_SENSE_COLUMNS, str),
            _column("sense_id"),
            lambda sense_id: sense_values(stored.senses[sense_id]),
        ),
        _probability_group("confidence"),
        ColumnGroup(
            {"decided_by": str, "method": str, "lexicon": str},
            _column("decided_by"),
            lambda reason: (DECIDED_BY[reason], stored.run.method, stored.lexicon.name),
        ),
        ColumnGroup({"source_id": str}, _column("source_id")),
        _sense_group(stored, "synset"),
        _probability_group("supersense_confidence"),
        ColumnGroup(
            {"second_sense_key": str},
            _column("second_sense_id"),
            lambda sense_id: (stored.senses[sense_id].sense_key if sense_id != MISSING else None,),
        ),
        _probability_group("second_confidence"),
        _sense_group(stored, "meaning"),
        _probability_group("meaning_confidence"),
        _sense_group(stored, "origin"),
    ]


def _sense_group(stored: Stored, name: str) -> ColumnGroup:
    return ColumnGroup(
        {name: str}, _column("sense_id"), lambda sense: (getattr(stored.senses[sense], name),)
    )


def _probability_group(name: str) -> ColumnGroup:
    return ColumnGroup({name: float}, _column(name), lambda stored: (probability(stored),))


def _metadata_groups(stored: Stored) -> list[ColumnGroup]:
    """One group, with a column for each field that any document has; or none."""
    texts = tables.texts
    query = sa.select(texts.c.name, texts.c.metadata).filter_by(
        corpus_id=stored.corpus.id, state=tables.TextState.LIVE
    )
    by_document = {row.name: row.metadata for row in stored.session.rows(query)}
    types_seen: dict[str, set[type]] = {}
    for metadata in by_document.values():
        for field, value in metadata.items():
            types_seen.setdefault(field, set()).add(type(value))
    fields = sorted(types_seen)
    if not fields:
        return []
    return [
        ColumnGroup(
            {METADATA_PREFIX + field: _common_type(types_seen[field]) for field in fields},
            _column("document"),
            lambda document: [by_document[document].get(field) for field in fields],
        )
    ]


def _common_type(types: set[type]) -> type:
    present = types - {type(None)}
    if present == {int, float}:
        return float
    if present in ({int}, {float}, {bool}, {str}):
        return present.pop()
    return object
