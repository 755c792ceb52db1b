"""CSV and TSV. The delimiter is the one that best splits the header."""

import csv
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple, TextIO

from wsdengine.corpus.readers.base import CELL_TOO_LARGE, MAX_DOCUMENT_BYTES, Input
from wsdengine.corpus.readers.tables import damaged_rows, headers, tab_separated
from wsdengine.corpus.readers.tables.damaged_rows import NextColumn
from wsdengine.corpus.readers.tables.rows import Row, Unusable, column_key
from wsdengine.errors import InputError

_SAMPLE_ROWS = 1000
"""What a column holds is judged by this many rows."""


class _Header(NamedTuple):
    cells: list[str]
    delimiter: str
    line_index: int
    has_spaces: bool
    """Whether a space follows each delimiter, as when someone types the file."""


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

        # With one column, no delimiter shows where rows begin, so the rest of the file must tell.
        distrust_quotes = len(header.cells) == 1 and tab_separated.has_bare_quotes(
            lines_from_header()
        )
        if header.delimiter == "\t":
            records = tab_separated.records(
                lines_from_header(), header.line_index + 1, distrust_quotes
            )
        else:
            # A stray quote swallows the rows after it, so all are checked before any is used.
            checked = _quoted_records(lines_from_header(), header, distrust_quotes)
            sample = [row for row in islice(checked, 1, _SAMPLE_ROWS) if isinstance(row, list)]
            for _ in checked:
                pass
            records = _quoted_records(lines_from_header(), header, distrust_quotes)
            for index in _columns_after_text(header, file.options.text_columns):
                records = _not_cut_into(NextColumn(index, sample), records, header)
        names = next(records)
        if isinstance(names, Unusable):
            raise InputError(names.reason)
        yield from headers.named_rows(names, _within_header(records, names, header.delimiter))


def _lines(stream: TextIO) -> Iterator[str]:
    while line := stream.readline(2 * MAX_DOCUMENT_BYTES):
        if len(line) == 2 * MAX_DOCUMENT_BYTES:
            raise InputError(CELL_TOO_LARGE)
        yield line


def _find_header(stream: TextIO, column: str, delimiters: str) -> _Header:
    lines = list(islice(_lines(stream), headers.WITHIN))
    candidates = []
    opening_rows = []
    for delimiter in delimiters:
        rows = [
            next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)) for line in lines
        ]
        opening_rows += rows[:5]
        index = headers.find(rows, column)
        if index is not None:
            has_spaces = f"{delimiter} " in lines[index]
            candidates.append(_Header(rows[index], delimiter, index, has_spaces))
    if not candidates:
        raise headers.not_found(opening_rows, column)
    return max(candidates, key=lambda header: len(header.cells))


def _quoted_records(
    lines: Iterator[str], header: _Header, distrust_quotes: bool
) -> Iterator[list[str] | Unusable]:
    """With `distrust_quotes`, any quoted cell of several lines may be rows with stray marks."""
    reader = csv.reader(
        lines, delimiter=header.delimiter, skipinitialspace=header.has_spaces, strict=True
    )
    lines_read = 0
    try:
        for cells in reader:
            first_line, lines_read = lines_read + 1, reader.line_num
            if 1 < first_line < lines_read and (
                (distrust_quotes and '"' not in cells[0])
                or damaged_rows.may_be_several_rows(cells, header.delimiter, header.has_spaces)
            ):
                yield damaged_rows.maybe_merged(
                    header.line_index + first_line, header.line_index + lines_read
                )
            else:
                yield cells
    except csv.Error as error:
        raise InputError(
            f"a quotation mark in the row at line {header.line_index + lines_read + 1} is "
            f"unmatched ({error}); close it, and double any that are inside a quoted cell"
        ) from None


def _columns_after_text(header: _Header, text_columns: Sequence[str]) -> list[int]:
    wanted = set(map(column_key, text_columns))
    return [index + 1 for index, name in enumerate(header.cells[:-1]) if column_key(name) in wanted]


def _not_cut_into(
    column: NextColumn, records: Iterator[list[str] | Unusable], header: _Header
) -> Iterator[list[str] | Unusable]:
    yield next(records)  # The header is not judged.
    for cells in records:
        if isinstance(cells, list) and column.may_hold_rest_of_text(cells):
            yield Unusable(
                f"it has words in '{header.cells[column.index]}' that are unlike other rows' "
                f"values, so its text may be cut at a {header.delimiter!r}; put the text in "
                "quotes, or remove the space before those words"
            )
        else:
            yield cells


def _within_header(
    records: Iterator[list[str] | Unusable], names: list[str], delimiter: str
) -> Iterator[list[str] | Unusable]:
    """A cell past the last named column may be the rest of a text that was cut in two."""
    columns = max(number for number, name in enumerate(names, 1) if name.strip())
    delimiter_name = "tab" if delimiter == "\t" else repr(delimiter)
    for cells in records:
        if isinstance(cells, list) and headers.width(cells[columns:]):
            yield Unusable(
                f"it has more cells than the header has names, so its text may be cut at a "
                f"{delimiter_name}; put the text in quotes, or name the column"
            )
        else:
            yield cells
