"""Split TSV whose quoting is not valid into records.

Some programs write every quotation mark as it is, and files that were joined or edited mix such
rows with quoted ones. So each record is judged alone.
"""

import csv
import re
from collections import deque
from collections.abc import Iterator

_QUOTED_CELL = re.compile(r'"((?:[^"]|"")*+)"')


def records(lines: Iterator[str]) -> Iterator[list[str]]:
    """The header's cells, then each row's."""
    source = _Lines(lines)
    columns = 0
    for line in source:
        if line.startswith('"') or '\t"' in line:
            record = _record_with_quotes(source, line, columns)
        else:
            record = _split(line)
        columns = columns or len(record)
        yield record


class _Lines:
    """Lines that can be put back after a look ahead."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines = lines
        self._returned: deque[str] = deque()

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        return self._returned.popleft() if self._returned else next(self._lines)

    def put_back(self, lines: list[str]) -> None:
        self._returned.extendleft(reversed(lines))


def _record_with_quotes(source: _Lines, first: str, columns: int) -> list[str]:
    lines = [first]

    def remembered() -> Iterator[str]:
        yield first
        for line in source:
            lines.append(line)
            yield line

    try:
        cells = next(csv.reader(remembered(), delimiter="\t", strict=True))
    except csv.Error:
        cells = None
    if cells is not None and not _are_marks_text(lines, cells, columns):
        return cells
    source.put_back(lines[1:])
    return [_unquoted(cell) for cell in _split(first)]


def _are_marks_text(lines: list[str], quoted_cells: list[str], columns: int) -> bool:
    """Whether quotation marks that pair up are text, because the lines fit the header as rows."""
    # Only a program that quotes doubles the marks inside a cell.
    if not columns or any('"' in cell for cell in quoted_cells):
        return False
    if len(quoted_cells) != columns:
        return lines[0].count("\t") + 1 == columns or len(lines) > 1
    rows = [line for line in lines if not line.isspace()]
    return len(lines) > 1 and all(row.count("\t") + 1 == columns for row in rows)


def _split(line: str) -> list[str]:
    return line.rstrip("\r\n").split("\t")


def _unquoted(cell: str) -> str:
    quoted = _QUOTED_CELL.fullmatch(cell)
    return quoted[1].replace('""', '"') if quoted else cell
