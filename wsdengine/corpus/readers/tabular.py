"""Rows from files that have them: CSV, TSV, xlsx, JSON, JSON Lines and Parquet."""

import csv
import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice, takewhile
from typing import Any

from wsdengine.corpus.readers.base import MAX_DOCUMENT_BYTES, TOO_LARGE, Input
from wsdengine.errors import InputError, first_line, missing_extra

Rows = Iterator[tuple[int | str, Mapping[str, Any] | InputError]]
"""Each row's position in its file, with its values or the reason that it has none."""
RowReader = Callable[[Input, str], Rows]
"""The second argument names a column by which the header can be recognised."""

NAME_THE_COLUMN = "name the right one with --text-column"
_HEADER_WITHIN = 50


def column_key(name: object) -> str:
    return str(name).strip().casefold()


def missing_column(wanted: str, present: Iterable[object], option: str) -> InputError:
    listed = ", ".join(str(name)[:40] for name in islice(present, 20) if name) or "none"
    return InputError(f"there is no column '{wanted}' (the columns are: {listed}); {option}")


def _is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def _header_at(rows: Sequence[Sequence[Any]], column: str) -> int | None:
    """The first row that names the column, unless a wider one does: a title might be that word.

    A row straight under one as wide is data, even if one of its cells has that name.
    """
    widths = [sum(not _is_blank(cell) for cell in row) for row in rows]
    found = [n for n, row in enumerate(rows) if column_key(column) in map(column_key, row)]
    if not found:
        return None
    at = max(found, key=widths.__getitem__) if widths[found[0]] == 1 else found[0]
    above = takewhile(bool, reversed(widths[:at]))
    return None if max(above, default=0) >= max(widths[at], 2) else at


def _no_header(rows: Sequence[Sequence[Any]], column: str) -> InputError:
    widest = max(rows, key=lambda row: sum(not _is_blank(cell) for cell in row), default=())
    return missing_column(column, widest, NAME_THE_COLUMN)


def _under_header(rows: Iterator[Sequence[Any]], header_at: int, prefix: str = "") -> Rows:
    header = next(islice(rows, header_at, None))
    names = [
        f"column {n}" if _is_blank(cell) else str(cell).strip() for n, cell in enumerate(header, 1)
    ]
    keys = list(map(column_key, names))
    if repeated := next((name for name in names if keys.count(column_key(name)) > 1), None):
        raise InputError(f"two columns are called '{repeated}'; rename one")
    position = 0
    for row in rows:
        if all(map(_is_blank, row)) or list(row) == list(header):
            continue
        position += 1
        place = f"{prefix}{position}" if prefix else position
        if not all(map(_is_blank, row[len(names) :])):
            yield place, InputError("it has more cells than the header; put its text in quotes")
        else:
            cells = zip(names, header, [*row, *[None] * len(names)], strict=False)
            yield (
                place,
                {n: cell for n, title, cell in cells if not (_is_blank(title) and _is_blank(cell))},
            )


def delimited(file: Input, column: str) -> Rows:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_DOCUMENT_BYTES + 1))
    is_tsv = file.options.format == "tsv" or file.name.lower().endswith((".tsv", ".tab"))
    with file.lines() as stream:
        start = stream.tell()
        lines = list(islice(iter(stream.readline, ""), _HEADER_WITHIN))
        samples = {
            mark: [
                next(csv.reader([line], delimiter=mark, skipinitialspace=True)) for line in lines
            ]
            for mark in ("\t,;|" if is_tsv else ",;\t|")
        }
        widths = {
            mark: len(rows[at])
            for mark, rows in samples.items()
            if (at := _header_at(rows, column)) is not None
        }
        if not widths:
            raise _no_header([row for rows in samples.values() for row in rows[:5]], column)
        delimiter = max(widths, key=lambda mark: widths[mark])
        header_at = _header_at(samples[delimiter], column) or 0
        header = lines[header_at]

        def parse(**dialect: Any) -> Iterator[list[str]]:
            stream.seek(start)
            for _ in range(header_at):
                stream.readline()
            spaced = f"{delimiter} " in header
            reader = csv.reader(stream, delimiter=delimiter, skipinitialspace=spaced, **dialect)
            try:
                yield from reader
            except csv.Error as error:
                raise InputError(
                    f"a quotation mark near line {header_at + reader.line_num} is unmatched "
                    f"({error}); close it, and double any that are inside a quoted cell"
                ) from None

        # Checked before any row is used, because one stray quote can swallow the rows after it.
        dialect: dict[str, Any] = {"strict": True}
        unquoted = {"quoting": csv.QUOTE_NONE}  # many programs write TSV with no quoting at all
        try:
            rows = sum(map(bool, parse(**dialect)))
        except InputError:
            if delimiter != "\t":
                raise
            dialect = unquoted
        else:
            sizes = Counter(map(len, filter(None, parse(**unquoted)))) if delimiter == "\t" else {}
            if len(sizes) == 1 and sum(sizes.values()) > rows:  # each line is a whole row
                dialect = unquoted
        yield from _under_header(parse(**dialect), 0)


def xlsx(file: Input, column: str) -> Rows:
    try:
        import openpyxl
    except ImportError:
        raise missing_extra("Reading xlsx", "xlsx") from None
    book = openpyxl.load_workbook(file.stream, read_only=True, data_only=True)
    samples = {}
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # many writers record a wrong size
        samples[sheet.title] = list(islice(sheet.values, _HEADER_WITHIN))
    headers = {title: _header_at(rows, column) for title, rows in samples.items()}
    usable = [title for title, at in headers.items() if at is not None]
    if not usable:
        raise _no_header([row for rows in samples.values() for row in rows[:5]], column)
    for title, at in headers.items():
        if at is not None:
            yield from _under_header(book[title].values, at, f"{title}:" * (title != usable[0]))
        elif samples[title]:
            file.skip(f"{file.name}:{title}", f"the sheet has no column '{column}'")


def json_lines(file: Input, column: str) -> Rows:
    with file.lines() as stream:
        position = 0
        while line := stream.readline(2 * MAX_DOCUMENT_BYTES):
            if line.isspace():
                continue
            position += 1
            if len(line) < 2 * MAX_DOCUMENT_BYTES:
                yield position, _json_object(line.lstrip("\ufeff"))
                continue
            while line and line[-1] not in "\r\n":
                line = stream.readline(1 << 20)
            yield position, InputError(TOO_LARGE)


def _json_object(text: str) -> Mapping[str, Any] | InputError:
    try:
        return _object(json.loads(text, strict=False))
    except (ValueError, RecursionError) as error:
        return InputError(f"it is not valid JSON ({first_line(error)}); correct the line")


def _object(value: object) -> Mapping[str, Any] | InputError:
    if isinstance(value, dict):
        return value
    return InputError('it is not a JSON object; write it as {"text": "..."}')


def json_file(file: Input, column: str) -> Rows:
    """A list of objects, one object, or JSON Lines under another name."""
    with file.lines() as stream:
        first = stream.readline(MAX_DOCUMENT_BYTES)
    if not isinstance(_json_object(first), InputError):
        yield from json_lines(file, column)
        return
    file.stream.seek(0)
    value = json.loads(file.text(), strict=False)
    yield from enumerate(map(_object, value if isinstance(value, list) else [value]), 1)


def parquet(file: Input, column: str) -> Rows:
    try:
        import pyarrow.parquet
    except ImportError:
        raise missing_extra("Reading Parquet", "parquet") from None
    batches = pyarrow.parquet.ParquetFile(file.stream).iter_batches(256, use_threads=False)
    yield from enumerate((row for batch in batches for row in batch.to_pylist()), 1)


READERS: dict[str, RowReader] = {
    "csv": delimited,
    "tsv": delimited,
    "xlsx": xlsx,
    "jsonl": json_lines,
    "json": json_file,
    "parquet": parquet,
}
