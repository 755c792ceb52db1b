"""Split TSV into records.

Some programs quote cells as CSV does, and others write every quotation mark as it is. Files that
were joined or edited mix the two, so each record is judged alone.
"""

import csv
import re
from collections import deque
from collections.abc import Iterator

from wsdengine.corpus.readers.tables import damaged_rows
from wsdengine.corpus.readers.tables.rows import Unusable

_QUOTED_CELL = re.compile(r'"((?:[^"]|"")*+)"')
_ROW_INSIDE_CELL = re.compile(r"[\r\n][^\t\r\n]+\t")


def has_bare_quotes(lines: Iterator[str]) -> bool:
    """Whether a file of one column has a quotation mark that no program that quotes would write."""
    source = _Lines(lines)
    for line in source:
        if '"' in line and (not line.startswith('"') or _read_as_quoted(source, line)[0] is None):
            return True
    return False


def records(
    lines: Iterator[str], first_line_number: int, distrust_quotes: bool
) -> Iterator[list[str] | Unusable]:
    """The header's cells, then each row's.

    With `distrust_quotes`, any quoted cell of several lines may be rows with stray marks.
    """
    source = _Lines(lines)
    line_number = first_line_number
    columns = 0
    for line in source:
        if not (line.startswith('"') or '\t"' in line):
            record: list[str] | Unusable = _split(line)
        else:
            record = _record_with_quotes(source, line, columns, line_number, distrust_quotes)
        line_number = first_line_number + source.count
        if not columns and isinstance(record, list):
            columns = len(record)
        yield record


class _Lines:
    """Lines that can be put back after a look ahead."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines = lines
        self._returned: deque[str] = deque()
        self.count = 0

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        line = self._returned.popleft() if self._returned else next(self._lines)
        self.count += 1
        return line

    def put_back(self, lines: list[str]) -> None:
        self._returned.extendleft(reversed(lines))
        self.count -= len(lines)


def _record_with_quotes(
    source: _Lines, first: str, columns: int, line_number: int, distrust_quotes: bool
) -> list[str] | Unusable:
    cells, lines = _read_as_quoted(source, first)
    if cells is None or (columns > 1 and _are_whole_rows(lines, cells, columns)):
        source.put_back(lines[1:])
        return [_unquoted(cell) for cell in _split(first)]
    # Only a program that quotes doubles the marks inside a cell, so such a cell is no accident.
    doubtful = [cell for cell in cells if '"' not in cell]
    hides_row = columns > 1 and any(map(_ROW_INSIDE_CELL.search, doubtful))
    if hides_row or (distrust_quotes and doubtful and len(lines) > 1):
        return damaged_rows.maybe_merged(line_number, line_number + len(lines) - 1)
    return cells


def _read_as_quoted(source: _Lines, first: str) -> tuple[list[str] | None, list[str]]:
    """The record's cells, or None if its quotes do not pair up, and the lines that were read."""
    lines = [first]

    def remembered() -> Iterator[str]:
        yield first
        for line in source:
            lines.append(line)
            yield line

    try:
        return next(csv.reader(remembered(), delimiter="\t", strict=True)), lines
    except csv.Error:
        return None, lines


def _are_whole_rows(lines: list[str], quoted_cells: list[str], columns: int) -> bool:
    """Whether the lines fit the header when their quotation marks are taken as text."""
    if len(lines) == 1 and len(quoted_cells) == columns:
        return False
    if any('"' in cell for cell in quoted_cells):
        return False
    if not lines[0].startswith("\t") and any(line.startswith("\t") for line in lines):
        return False  # That is an indented line of a cell.
    return all(line.count("\t") + 1 == columns for line in lines if not line.isspace())


def _split(line: str) -> list[str]:
    return line.rstrip("\r\n").split("\t")


def _unquoted(cell: str) -> str:
    quoted = _QUOTED_CELL.fullmatch(cell)
    return quoted[1].replace('""', '"') if quoted else cell
