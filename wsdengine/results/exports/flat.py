"""Exports with a row for each assignment: JSON Lines, CSV, Excel and Parquet."""

import json
from collections.abc import Callable, Iterable
from json.encoder import encode_basestring
from pathlib import Path
from typing import Any

from wsdengine import files
from wsdengine.errors import missing_extra
from wsdengine.results import tabular
from wsdengine.results.exports import workbook
from wsdengine.results.exports.lines import LineFormat, Lines
from wsdengine.results.exports.table import METADATA_PREFIX, ColumnGroup, Table
from wsdengine.results.stored import Chunk


def json_lines(table: Table, path: Path) -> int:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    prefixes = {name: f",{encode(name)}:" for name in table.types}
    prefixes["corpus"] = '{"corpus":'
    # The general encoder takes several times as long over a lone number or string.
    quicker: dict[type, Callable[[Any], str]] = {float: _json_number, str: _json_string}
    encoders = {name: quicker.get(kind, encode) for name, kind in table.types.items()}
    return _write_lines(table, path, "", LineFormat(prefixes, encoders, end="}\n"))


def _json_number(number: float | None) -> str:
    return "null" if number is None else repr(number)


def _json_string(text: str | None) -> str:
    return "null" if text is None else encode_basestring(text)


def csv(table: Table, path: Path) -> int:
    prefixes = dict.fromkeys(table.types, ",")
    prefixes["corpus"] = ""
    encoders = {
        name: tabular.any_csv_cell if kind is object else files.csv_cell
        for name, kind in table.types.items()
    }
    (heading,) = tabular.csv_lines(list(table.types), [])
    opening = f"{tabular.BYTE_ORDER_MARK}{heading}\r\n"
    return _write_lines(table, path, opening, LineFormat(prefixes, encoders, end="\r\n"))


def _write_lines(table: Table, path: Path, opening: str, line: LineFormat) -> int:
    lines = Lines(table, line)
    with path.open("w", buffering=1 << 20, encoding="utf-8", newline="") as file:
        file.write(opening)
        file.writelines(lines)
    return lines.count


def xlsx(table: Table, path: Path) -> int:
    return workbook.write_sheet(path, list(table.types), table.rows())


def parquet(table: Table, path: Path) -> int:
    try:
        import pyarrow as pa
        import pyarrow.parquet
    except ImportError:
        raise missing_extra("Writing Parquet", "parquet") from None

    def arrow_type(name: str) -> Any:
        if table.types[name] is int:
            return pa.int64() if name.startswith(METADATA_PREFIX) else pa.int32()
        other_types: dict[type, Any] = {float: pa.float64(), bool: pa.bool_()}
        return other_types.get(table.types[name], pa.string())

    def array(name: str, values: Iterable[Any]) -> Any:
        if table.types[name] is object:
            values = [_as_text(value) for value in values]
        return pa.array(values, schema.field(name).type)

    def arrays(group: ColumnGroup, chunk: Chunk) -> list[Any]:
        if group.values is None:
            return [array(name, group.keys(chunk)) for name in group.types]
        keys, positions = group.distinct_keys(chunk)
        return [
            array(name, column).take(positions)
            for name, column in zip(group.types, group.columns_for(keys), strict=True)
        ]

    schema = pa.schema([(name, arrow_type(name)) for name in table.types])
    count = 0
    with pyarrow.parquet.ParquetWriter(path, schema) as file:
        for chunk in table.stored.chunks():
            if chunk.size:
                columns = [one for group in table.groups for one in arrays(group, chunk)]
                file.write_table(pa.table(columns, schema=schema))
                count += chunk.size
    return count


def _as_text(value: Any) -> str | None:
    """Write a field of mixed types as text, since a Parquet column has only one type."""
    return value if value is None or isinstance(value, str) else tabular.as_json(value)
