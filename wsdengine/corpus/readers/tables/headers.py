"""Find the header of a sheet or a delimited file, and name the cells under it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, takewhile

from wsdengine.corpus.readers.tables.rows import (
    NAME_THE_COLUMN,
    MissingColumnError,
    Row,
    Unusable,
    column_key,
)

Cells = Sequence[object]

WITHIN = 50
"""The header is looked for in this many rows."""
_QUALTRICS_ROWS = 2
_QUALTRICS_LABELS = {
    ("startdate", "start date"), ("responseid", "response id"), ("recordeddate", "recorded date"),
    ("v1", "responseid"),
}  # fmt: skip
"""Columns that Qualtrics adds, each with what it writes under the column's name."""
_NUMBER = re.compile(r"\b\d")


def is_blank(cell: object) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def width(cells: Cells) -> int:
    return sum(not is_blank(cell) for cell in cells)


def find(rows: Sequence[Cells], column: str) -> int | None:
    """The index of the row that names `column`. Titles and notes may stand above it."""
    naming = [index for index, row in enumerate(rows) if column_key(column) in map(column_key, row)]
    if not naming:
        return None
    index = naming[0]
    if width(rows[index]) == 1:  # That may be a title, so a wider row is preferred.
        index = max(naming, key=lambda other: width(rows[other]))
    block_above = list(takewhile(width, reversed(rows[:index])))
    as_wide = [row for row in block_above if width(row) >= max(width(rows[index]), 2)]
    if not as_wide or _is_title_above(as_wide[-1], rows[index]):
        return index
    if len(as_wide) == 1 and _may_be_title(as_wide[0]) and _heads_prose(rows[index:], column):
        return index
    return None  # It is data, and one of its cells happens to be the column's name.


def _is_title_above(upper: Cells, lower: Cells) -> bool:
    """Whether the lower of two rows looks more like a header than the upper one."""
    if _has_number(lower):
        return False
    if _has_number(upper) or any(str(cell).rstrip().endswith(":") for cell in upper):
        return True
    return "id" in map(column_key, lower) and "id" not in map(column_key, upper)


def _may_be_title(cells: Cells) -> bool:
    """Whether a row opens with a phrase or has a number, and names no id."""
    keys = [column_key(cell) for cell in cells if not is_blank(cell)]
    return "id" not in keys and (" " in keys[0] or _has_number(keys))


def _heads_prose(rows: Sequence[Cells], column: str) -> bool:
    """Whether the first row reads as names, and most cells under `column` have several words."""
    names = [column_key(cell) for cell in rows[0]]
    if names[0][:1].isdigit() or any(name.endswith((".", "!")) for name in names):
        return False
    position = names.index(column_key(column))
    body = [row for row in rows[1:] if position < len(row) and list(row) != list(rows[0])]
    below = [column_key(row[position]) for row in body if not is_blank(row[position])]
    if column_key(column) in below:
        return False  # It is a label that recurs, such as the type of a post.
    return sum(" " in cell for cell in below) > len(below) / 2


def _has_number(cells: Cells) -> bool:
    return any(_NUMBER.search(str(cell)) for cell in cells)


def not_found(rows: Iterable[Cells], column: str) -> MissingColumnError:
    """The error for a table with no such column. Its widest row is probably its header."""
    return MissingColumnError(column, max(rows, key=width, default=()), NAME_THE_COLUMN)


def named_rows(header: Cells, body: Iterable[Cells | Unusable]) -> Iterator[Row]:
    """Blank rows and repeats of the header are passed over, and do not count."""
    names = _column_names(header)
    filled = (
        cells
        for cells in body
        if isinstance(cells, Unusable) or (width(cells) and list(cells) != list(header))
    )
    opening = list(islice(filled, _QUALTRICS_ROWS))
    described = [
        number for number, cells in enumerate(opening, 1) if _describes_columns(header, cells)
    ]
    # Qualtrics' rows are counted, so that a row with no id keeps the name that release 0.2 gave it.
    for number, cells in islice(
        enumerate(chain(opening, filled), 1), max(described, default=0), None
    ):
        if isinstance(cells, Unusable):
            yield Row(number, cells)
            continue
        values: dict[str, object] = dict.fromkeys(names.values())
        for index, cell in enumerate(cells):
            if index in names:
                values[names[index]] = cell
            elif not is_blank(cell):
                values[f"column {index + 1}"] = cell
        yield Row(number, values)


def _describes_columns(header: Cells, cells: Cells | Unusable) -> bool:
    """Whether it is one of Qualtrics' rows under the header: the questions, or their import ids."""
    if isinstance(cells, Unusable):
        return False
    if any(
        isinstance(cell, str) and cell.startswith(('{"ImportId":', "{'ImportId':"))
        for cell in cells
    ):
        return True
    labels = zip(map(column_key, header), map(column_key, cells), strict=False)
    return not _QUALTRICS_LABELS.isdisjoint(labels)


def _column_names(header: Cells) -> dict[int, str]:
    """By position. The second column called Comment is named Comment~2, and so on."""
    names = {}
    uses: Counter[str] = Counter()
    for index, cell in enumerate(header):
        if not is_blank(cell):
            uses[column_key(cell)] += 1
            repeat = uses[column_key(cell)]
            names[index] = str(cell).strip() + (f"~{repeat}" if repeat > 1 else "")
    return names
