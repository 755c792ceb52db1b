"""Turn a table's rows into lines of text, for CSV and JSON Lines files."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, repeat
from typing import Any, NamedTuple

import numpy as np

from wsdengine.results.exports.table import ColumnGroup, Table
from wsdengine.results.stored import Chunk

_REMEMBERED_KEYS = 100_000


class LineFormat(NamedTuple):
    prefixes: Mapping[str, str]
    """What comes before each column's value."""
    encoders: Mapping[str, Callable[[Any], str]]
    end: str


class Lines:
    def __init__(self, table: Table, line: LineFormat) -> None:
        self.count = 0
        """How many rows have been read so far."""
        self._table = table
        self._groups = [_GroupTexts(group, line) for group in table.groups]
        self._end = line.end

    def __iter__(self) -> Iterator[str]:
        return chain.from_iterable(map(self._of_chunk, self._table.stored.chunks()))

    def _of_chunk(self, chunk: Chunk) -> Iterator[str]:
        self.count += chunk.size
        columns = [texts.for_chunk(chunk) for texts in self._groups]
        return map("".join, zip(*columns, repeat(self._end), strict=False))


class _GroupTexts:
    """A group's part of a line, which is encoded once for each key."""

    def __init__(self, group: ColumnGroup, line: LineFormat) -> None:
        self._group = group
        self._template = "".join(
            line.prefixes[name].replace("%", "%%") + "%s" for name in group.types
        )
        self._encoders = [line.encoders[name] for name in group.types]
        self._texts: dict[Any, str] = {}

    def for_chunk(self, chunk: Chunk) -> Iterable[str]:
        if self._group.is_offset:
            return map(self._template.__mod__, self._group.keys(chunk).tolist())
        if len(self._texts) > _REMEMBERED_KEYS:
            self._texts.clear()
        keys, positions = self._group.distinct_keys(chunk)
        if new_keys := [key for key in keys if key not in self._texts]:
            self._texts.update(zip(new_keys, self._encoded(new_keys), strict=True))
        texts = np.array([self._texts[key] for key in keys], object)
        of_rows: list[str] = texts[positions].tolist()
        return of_rows

    def _encoded(self, keys: list[Any]) -> Iterator[str]:
        columns = zip(self._encoders, self._group.columns_for(keys), strict=True)
        cells = [map(encode, column) for encode, column in columns]
        return map(self._template.__mod__, zip(*cells, strict=True))
