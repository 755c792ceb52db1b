"""An answer as a CSV file: flat, and named for what it holds."""

import io
import re
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from flask import Response, send_file

from wsdengine.feedback import sheets
from wsdengine.results import tabular

_LONGEST_NAME = 120
_NOT_IN_A_NAME = ("limit", "offset", "width", "page", "at")


def csv_file(name: str, parameters: Mapping[str, Any], rows: Iterable[Any]) -> Response:
    flat_rows = [_flat(tabular.plain(row)) for row in rows]
    columns = list(dict.fromkeys(column for row in flat_rows for column in row))
    lines = tabular.csv_lines(columns, [list(map(row.get, columns)) for row in flat_rows])
    text = tabular.BYTE_ORDER_MARK + "".join(f"{line}\r\n" for line in lines)
    return _attachment(name, parameters, text.encode())


def sheet_file(name: str, parameters: Mapping[str, Any], questions: list[Any]) -> Response:
    """Questions as the sheet that `correct` reads, in which none is answered yet."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "sheet.csv")
        sheets.write(path, questions)
        return _attachment(name, parameters, path.read_bytes())


def _flat(row: Mapping[str, Any]) -> dict[str, Any]:
    """A dict becomes a column for each key. A list of records has no place in one cell."""
    flat: dict[str, Any] = {}
    for column, value in row.items():
        if isinstance(value, dict):
            flat |= _flat({f"{column}_{key}": item for key, item in value.items()})
        elif not isinstance(value, list):
            flat[column] = value
        elif value and not any(isinstance(item, dict) for item in value):
            flat[column] = "; ".join(map(str, value))
    return flat


def _attachment(name: str, parameters: Mapping[str, Any], content: bytes) -> Response:
    """Its name is such as sotu-keyness-president-Reagan.csv."""
    told = [
        value for key, value in parameters.items() if key != "corpus" and key not in _NOT_IN_A_NAME
    ]
    words = re.findall(r"\w+", " ".join(map(str, [parameters.get("corpus", ""), name, *told])))
    file_name = "-".join(words)[:_LONGEST_NAME] + ".csv"
    return send_file(io.BytesIO(content), "text/csv", as_attachment=True, download_name=file_name)
