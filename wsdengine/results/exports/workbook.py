"""Write rows as an Excel workbook, in which text stays text."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from wsdengine.errors import missing_extra
from wsdengine.results import tabular

ROWS_A_SHEET = 1_048_575
"""Excel's limit, less the heading. Further rows go on further sheets."""
_CHARACTERS_A_CELL = 32_767
_NUMBERS = (int, float)


def write_sheet(path: Path, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> int:
    """Returns how many rows it wrote."""
    try:
        import xlsxwriter
    except ImportError:
        raise missing_extra("Writing an Excel workbook", "xlsx") from None

    # Rows wait in temporary files, so memory stays flat. They lie beside the draft and go with it.
    options = {"constant_memory": True, "tmpdir": path.parent, "use_zip64": True}
    book = xlsxwriter.Workbook(path, options)
    book.set_properties({"author": "wsdengine"})
    sheet = _add_sheet(book, columns)
    count = 0
    for row in rows:
        if count and count % ROWS_A_SHEET == 0:
            sheet = _add_sheet(book, columns)
        _write_row(sheet, count % ROWS_A_SHEET + 1, row)
        count += 1
    try:
        book.close()
    except xlsxwriter.exceptions.FileCreateError as error:
        raise OSError(str(error)) from None
    return count


def _add_sheet(book: Any, columns: Sequence[str]) -> Any:
    sheet = book.add_worksheet()
    sheet.freeze_panes(1, 0)
    sheet.set_column(0, len(columns) - 1, width=16)
    sheet.set_row(0, cell_format=book.add_format({"bold": True}))
    _write_row(sheet, 0, columns)
    return sheet


def _write_row(sheet: Any, row_number: int, values: Sequence[Any]) -> None:
    for column, value in enumerate(values):
        if isinstance(value, str):
            _write_text(sheet, row_number, column, value)
        elif isinstance(value, bool):
            sheet.write_boolean(row_number, column, value)
        elif isinstance(value, _NUMBERS) and abs(value) < 1e15:
            sheet.write_number(row_number, column, value)
        elif value is not None:
            # Longer numbers come here too, because Excel would round them.
            _write_text(sheet, row_number, column, str(tabular.one_cell(value)))


def _write_text(sheet: Any, row_number: int, column: int, text: str) -> None:
    text = text[:_CHARACTERS_A_CELL]
    if text.startswith("<r>") and text.endswith("</r>"):
        # The library would take this for its own markup, unless it comes in pieces.
        sheet.write_rich_string(row_number, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row_number, column, text)
