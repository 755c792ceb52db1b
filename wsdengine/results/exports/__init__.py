"""Write a run out, in the format that a file's name or the user asks for."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from wsdengine.errors import InputError, unknown
from wsdengine.results.exports import feed, flat, key_file, matrix, tokenised
from wsdengine.results.exports.table import Table
from wsdengine.results.stored import Stored


class TableFormat(NamedTuple):
    """A format with a row for each assignment, which can take further columns."""

    suffixes: tuple[str, ...]
    write: Callable[[Table, Path], int]
    """Returns how many assignments it wrote."""


class FixedFormat(NamedTuple):
    """A format whose content other programs prescribe."""

    suffixes: tuple[str, ...]
    write: Callable[[Stored, Path], int]
    """Returns how many assignments it wrote."""


FORMATS: dict[str, TableFormat | FixedFormat] = {
    "jsonl": TableFormat((".jsonl", ".ndjson"), flat.json_lines),
    "csv": TableFormat((".csv",), flat.csv),
    "xlsx": TableFormat((".xlsx",), flat.xlsx),
    "parquet": TableFormat((".parquet",), flat.parquet),
    "conllu": FixedFormat((".conllu",), tokenised.conllu),
    "keys": FixedFormat((".key", ".key.txt"), key_file.write),
    "matrix": FixedFormat((".npz",), matrix.write),
    "gold": FixedFormat((".xml",), tokenised.gold),
}


def writer(
    path: Path, format_name: str | None, with_sentence: bool, with_metadata: bool, since: int | None
) -> Callable[[Stored, Path], int]:
    format = _find_format(path, format_name)
    if since is not None:
        if format is not FORMATS["jsonl"] or with_sentence:
            raise InputError(
                "--since writes a JSON line for each document. Name a .jsonl file, and leave out "
                "--sentence."
            )
        return lambda stored, file: feed.write(stored, file, since)
    if isinstance(format, TableFormat):
        return lambda stored, file: format.write(Table(stored, with_sentence, with_metadata), file)
    if with_sentence or with_metadata:
        tables = [name for name, other in FORMATS.items() if isinstance(other, TableFormat)]
        raise InputError(
            f"This format has no place for the sentence or the metadata. Use: {', '.join(tables)}."
        )
    return format.write


def _find_format(path: Path, name: str | None) -> TableFormat | FixedFormat:
    if name is not None:
        if name not in FORMATS:
            raise unknown("format", name, FORMATS)
        return FORMATS[name]
    for format in FORMATS.values():
        if path.name.lower().endswith(format.suffixes):
            return format
    raise InputError(f"The name {path.name} tells no format. Give --format: {', '.join(FORMATS)}.")
