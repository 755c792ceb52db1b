"""Excel workbooks: the rows of each visible sheet that has the text column."""

import re
import warnings
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import Any

import openpyxl
from openpyxl.cell.read_only import ReadOnlyCell

from wsdengine.corpus.readers import packages
from wsdengine.corpus.readers.base import Input
from wsdengine.corpus.readers.tables import headers
from wsdengine.corpus.readers.tables.rows import Row, Unusable

_UNCALCULATED = Unusable(
    "is a formula whose value was not saved; open the workbook in a spreadsheet and save it"
)
_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-Fa-f])_")
"""A workbook spells a carriage return `_x000D_`, and openpyxl leaves it so."""


def read(file: Input) -> Iterator[Row]:
    packages.open_package(file)  # It explains an encrypted or damaged file better than openpyxl.
    book = _Workbook(file)
    column = file.options.text_columns[0]
    openings = {title: list(islice(book.rows(title), headers.WITHIN)) for title in book.visible}
    header_indexes = {title: headers.find(rows, column) for title, rows in openings.items()}
    usable = [title for title, index in header_indexes.items() if index is not None]
    if not usable:
        raise headers.not_found((row for rows in openings.values() for row in rows[:5]), column)
    for title in book.hidden:
        file.skip_sheet(title, "a hidden sheet")
    for title, index in header_indexes.items():
        if index is not None:
            body = islice(book.rows(title), index + 1, None)
            for row in headers.named_rows(openings[title][index], body):
                position = row.position if title == usable[0] else f"{title}:{row.position}"
                yield Row(position, row.cells, title)
        elif openings[title]:
            file.skip_sheet(title, f"the sheet has no column '{column}'")


class _Workbook:
    """openpyxl gives either formulas or their saved values, so one with formulas is read twice."""

    def __init__(self, file: Input) -> None:
        self._file = file
        self._formulas = self._load(saved_values=False)
        sheets = self._formulas.worksheets
        self.visible = [sheet.title for sheet in sheets if sheet.sheet_state == "visible"]
        self.hidden = [sheet.title for sheet in sheets if sheet.sheet_state != "visible"]

    def _load(self, saved_values: bool) -> Any:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # They are about styles and charts.
            book = openpyxl.load_workbook(self._file.stream, read_only=True, data_only=saved_values)
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # Many writers record a wrong size.
        return book

    @cached_property
    def _saved(self) -> Any:
        return self._load(saved_values=True)

    def rows(self, title: str) -> Iterator[list[object]]:
        saved_rows = None
        for index, cells in enumerate(self._formulas[title].rows):
            if saved_rows is None and any(cell.data_type == "f" for cell in cells):
                saved_rows = islice(self._saved[title].rows, index, None)
            saved_cells = cells if saved_rows is None else next(saved_rows)
            yield [_value(cell, saved) for cell, saved in zip(cells, saved_cells, strict=True)]


def _value(cell: ReadOnlyCell, saved: ReadOnlyCell) -> object:
    # A formula that gave an empty string has no value either, but it has a type.
    if cell.data_type == "f" and saved.value is None and saved.data_type == "n":
        return _UNCALCULATED
    if isinstance(saved.value, str):
        return _ESCAPED_CONTROL.sub(lambda escape: chr(int(escape[1], 16)), saved.value)
    return saved.value
