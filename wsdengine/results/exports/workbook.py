"""Write rows as an Excel workbook, in which text stays text.

A workbook is a zip archive of XML files, as ECMA-376 defines them. The libraries for it take a call
for every cell, which is many times slower than joining cells that are encoded once.
"""

import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from wsdengine.results import tabular

ROWS_A_SHEET = 1_048_575
"""Excel's limit, less the heading. Further rows go on further sheets."""
NUMBER_CELL = "<c><v>%s</v></c>"
_CHARACTERS_A_CELL = 32_767
# XML cannot hold these characters, so Excel writes them as _x0001_. The first underscore of a
# text that merely looks like that is written in the same way.
_NEEDS_CODE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")

_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_SPREADSHEET = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
_PACKAGE = "http://schemas.openxmlformats.org/package/2006"
_LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_MEDIA_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
# The second style is bold, for headings. Excel requires the two fills.
_STYLES = f"""<styleSheet xmlns="{_SPREADSHEET}">
<fonts count="2">
  <font><sz val="11"/><name val="Calibri"/></font>
  <font><b/><sz val="11"/><name val="Calibri"/></font>
</fonts>
<fills count="2">
  <fill><patternFill patternType="none"/></fill>
  <fill><patternFill patternType="gray125"/></fill>
</fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>
<cellXfs count="2">
  <xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>
  <xf numFmtId="0" fontId="1" fillId="0" borderId="0" xfId="0" applyFont="1"/>
</cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>
</styleSheet>"""


def cell(value: Any) -> str:
    if value is None:
        return "<c/>"
    if isinstance(value, bool):
        return f'<c t="b"><v>{value:d}</v></c>'
    if isinstance(value, int | float) and abs(value) < 1e15:
        return NUMBER_CELL % value
    # Longer numbers come here too, because Excel would round them.
    return f'<c t="inlineStr">{_text(str(tabular.one_cell(value)))}</c>'


def _text(text: str) -> str:
    text = _NEEDS_CODE.sub(lambda found: f"_x{ord(found[0]):04X}_", text[:_CHARACTERS_A_CELL])
    tag = "<t>" if text == text.strip() else '<t xml:space="preserve">'
    return f"<is>{tag}{escape(text, quote=False)}</t></is>"


def write_sheet(path: Path, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> int:
    """Returns how many rows it wrote."""
    return write_cells(path, columns, ("".join(map(cell, row)) for row in rows))


def write_cells(path: Path, columns: Sequence[str], rows: Iterable[str]) -> int:
    """As `write_sheet`, given each row as the texts of `cell`, end to end."""
    count = 0
    sheets: list[str] = []
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        TemporaryDirectory(dir=path.parent) as folder,
    ):
        # A sheet is a file first, so that the archive knows whether its size needs Zip64.
        draft = Path(folder) / "sheet.xml"
        for rows_of_sheet in _by_sheet(iter(rows)):
            count += _write_worksheet(draft, columns, rows_of_sheet)
            sheets.append(f"Sheet{len(sheets) + 1}")
            archive.write(draft, f"xl/worksheets/{sheets[-1].lower()}.xml")
        for name, content in _other_parts(sheets).items():
            archive.writestr(name, _DECLARATION + content)
    return count


def _by_sheet(rows: Iterator[str]) -> Iterator[Iterator[str]]:
    """The first sheet comes even if it is empty."""
    yield islice(rows, ROWS_A_SHEET)
    for first_row in rows:
        yield chain([first_row], islice(rows, ROWS_A_SHEET - 1))


def _write_worksheet(path: Path, columns: Sequence[str], rows: Iterable[str]) -> int:
    headings = "".join(f'<c s="1" t="inlineStr">{_text(name)}</c>' for name in columns)
    count = 0
    with path.open("w", buffering=1 << 20, encoding="utf-8", newline="") as file:
        file.write(
            f'{_DECLARATION}<worksheet xmlns="{_SPREADSHEET}">'
            '<sheetViews><sheetView workbookViewId="0">'
            '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>'
            "</sheetView></sheetViews>"
            f'<cols><col min="1" max="{len(columns)}" width="16.7" customWidth="1"/></cols>'
            f'<sheetData><row r="1">{headings}</row>'
        )
        for count, cells in enumerate(rows, 1):
            file.write(f'<row r="{count + 1}">{cells}</row>')
        file.write("</sheetData></worksheet>")
    return count


def _other_parts(sheets: list[str]) -> dict[str, str]:
    """The files that say which sheets a workbook has and where they are, by their names."""
    listed, links, types = "", "", ""
    for number, name in enumerate(sheets, 1):
        place = f"worksheets/{name.lower()}.xml"
        listed += f'<sheet name="{name}" sheetId="{number}" r:id="{name}"/>'
        links += f'<Relationship Id="{name}" Type="{_LINKS}/worksheet" Target="{place}"/>'
        types += f'<Override PartName="/xl/{place}" ContentType="{_MEDIA_TYPE}.worksheet+xml"/>'
    return {
        "[Content_Types].xml": f"""<Types xmlns="{_PACKAGE}/content-types">
            <Default Extension="rels"
                ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
            <Default Extension="xml" ContentType="application/xml"/>
            <Override PartName="/xl/workbook.xml" ContentType="{_MEDIA_TYPE}.sheet.main+xml"/>
            <Override PartName="/xl/styles.xml" ContentType="{_MEDIA_TYPE}.styles+xml"/>
            {types}
        </Types>""",
        "_rels/.rels": f"""<Relationships xmlns="{_PACKAGE}/relationships">
            <Relationship Id="book" Type="{_LINKS}/officeDocument" Target="xl/workbook.xml"/>
        </Relationships>""",
        "xl/workbook.xml": f"""<workbook xmlns="{_SPREADSHEET}" xmlns:r="{_LINKS}">
            <bookViews><workbookView/></bookViews>
            <sheets>{listed}</sheets>
        </workbook>""",
        "xl/_rels/workbook.xml.rels": f"""<Relationships xmlns="{_PACKAGE}/relationships">
            <Relationship Id="styles" Type="{_LINKS}/styles" Target="styles.xml"/>
            {links}
        </Relationships>""",
        "xl/styles.xml": _STYLES,
    }
