"""CSV and TSV. The delimiter is the one that best splits the header.

Where a file's quoting is valid, a quoted cell is always believed.
"""

import csv
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple, TextIO

from wsdengine.corpus.readers.base import CELL_TOO_LARGE, MAX_DOCUMENT_BYTES, Input
from wsdengine.corpus.readers.tables import headers, tab_separated
from wsdengine.corpus.readers.tables.cut_text import NextColumn
from wsdengine.corpus.readers.tables.rows import Row, Unusable, column_key
from wsdengine.errors import InputError

_SAMPLE_ROWS = 1000
"""What a column holds is judged by this many rows."""
_OPENING_LINES = 10 * headers.WITHIN
"""The header is looked for in this many lines. A survey's questions may have several each."""


class _Header(NamedTuple):
    cells: list[str]
    delimiter: str
    line_index: int
    has_spaces: bool
    """Whether a space follows each delimiter, as when someone types the file."""


class _Record(NamedTuple):
    cells: list[str]
    written: str = ""
    """The lines that it was read from."""

    def is_quoted(self, index: int) -> bool:
        if index >= len(self.cells):
            return False
        return '"{}"'.format(self.cells[index].replace('"', '""')) in self.written


def read_csv(file: Input) -> Iterator[Row]:
    return _read(file, delimiters=",;\t|")


def read_tsv(file: Input) -> Iterator[Row]:
    return _read(file, delimiters="\t,;|")


def _read(file: Input, delimiters: str) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_DOCUMENT_BYTES + 1))
    with file.lines() as stream:
        start = stream.tell()
        header = _find_header(stream, file.options.text_columns[0], delimiters)

        def lines_from_header() -> Iterator[str]:
            stream.seek(start)
            return islice(_lines(stream), header.line_index, None)

        # A stray quote swallows the rows after it, so all are checked before any is used.
        sample: list[list[str]] = []
        if header.delimiter != "\t":
            checked = _records(lines_from_header(), header)
            sample = [record.cells for record in islice(checked, 1, _SAMPLE_ROWS)]
            for _ in checked:
                pass
            records = _records(lines_from_header(), header)
        elif _is_validly_quoted(_records(lines_from_header(), header)):
            records = _records(lines_from_header(), header)
        else:
            records = map(_Record, tab_separated.records(lines_from_header()))
        names = next(records).cells
        cuts = _CutFinder(names, header.delimiter, file.options.text_columns, sample)
        body = (cuts.problem(record) or record.cells for record in records)
        yield from headers.named_rows(names, body)


def _lines(stream: TextIO) -> Iterator[str]:
    while line := stream.readline(2 * MAX_DOCUMENT_BYTES):
        if len(line) == 2 * MAX_DOCUMENT_BYTES:
            raise InputError(CELL_TOO_LARGE)
        yield line


def _find_header(stream: TextIO, column: str, delimiters: str) -> _Header:
    lines = list(islice(_lines(stream), _OPENING_LINES))
    candidates = []
    opening_rows = []
    for delimiter in delimiters:
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
        rows, first_lines = [], [0]
        for cells in islice(reader, headers.WITHIN):
            rows.append(cells)
            first_lines.append(reader.line_num)
        opening_rows += rows[:5]
        index = headers.find(rows, column)
        if index is not None:
            as_written = next(csv.reader(lines[first_lines[index] :], delimiter=delimiter))
            has_spaces = as_written != rows[index] and delimiter != "\t"
            candidates.append(_Header(rows[index], delimiter, first_lines[index], has_spaces))
    if not candidates:
        raise headers.not_found(opening_rows, column)
    return max(candidates, key=_likeliness)


def _likeliness(header: _Header) -> tuple[bool, int, int]:
    """A single name may be a title. A later header may be a line inside a quoted cell."""
    return len(header.cells) > 1, -header.line_index, len(header.cells)


def _records(lines: Iterator[str], header: _Header) -> Iterator[_Record]:
    """The header and then each row, as the CSV standard reads them."""
    written: list[str] = []

    def remembered() -> Iterator[str]:
        for line in lines:
            written.append(line)
            yield line

    reader = csv.reader(
        remembered(), delimiter=header.delimiter, skipinitialspace=header.has_spaces, strict=True
    )
    try:
        for cells in reader:
            yield _Record(cells, "".join(written))
            written.clear()
    except csv.Error as error:
        line = header.line_index + reader.line_num - len(written) + 1
        raise InputError(
            f"a quotation mark in the row at line {line} is unmatched ({error}); "
            "close it, and double any that are inside a quoted cell"
        ) from None


def _is_validly_quoted(records: Iterator[_Record]) -> bool:
    """Whether every quotation mark opens a cell, closes one, or is doubled inside one."""
    try:
        return all(
            record.is_quoted(index)
            for record in records
            if '"' in record.written
            for index, cell in enumerate(record.cells)
            if '"' in cell
        )
    except InputError:
        return False


class _CutFinder:
    """Finds the rows whose text is not quoted, and seems to be cut in two at a delimiter."""

    def __init__(
        self, names: list[str], delimiter: str, wanted: Sequence[str], sample: list[list[str]]
    ) -> None:
        self._names = names
        self._width = max(number for number, name in enumerate(names, 1) if name.strip())
        self._delimiter = "tab" if delimiter == "\t" else repr(delimiter)
        keys = set(map(column_key, wanted))
        self._texts = [index for index, name in enumerate(names) if column_key(name) in keys]
        followed = [index for index in self._texts if sample and index + 1 < self._width]
        self._next_columns = [NextColumn(index + 1, sample) for index in followed]

    def problem(self, record: _Record) -> Unusable | None:
        has_spare_cells = headers.width(record.cells[self._width :])
        if has_spare_cells and not all(map(record.is_quoted, self._texts)):
            return Unusable(
                "it has more cells than the header has names, so its text may be cut at a "
                f"{self._delimiter}; put the text in quotes, or name the column"
            )
        for column in self._next_columns:
            if not column.may_hold_rest_of_text(record.cells):
                continue
            if not (record.is_quoted(column.index - 1) or record.is_quoted(column.index)):
                return Unusable(
                    f"it has words in '{self._names[column.index]}' that are unlike other rows' "
                    f"values, so its text may be cut at a {self._delimiter}; put the text in "
                    "quotes, or remove the space before those words"
                )
        return None
