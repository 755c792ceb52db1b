"""Write a run out, in the format that a file's name or the user asks for."""

from collections.abc import Callable
from pathlib import Path

from wsdengine.errors import InputError, unknown
from wsdengine.results.exports import flat, matrix, tokenised
from wsdengine.results.stored import Stored

Writer = Callable[[Stored, Path], int]
"""Returns how many assignments it wrote."""

_WRITERS: dict[str, tuple[Writer, tuple[str, ...]]] = {
    "jsonl": (flat.json_lines, (".jsonl", ".ndjson")),
    "csv": (flat.csv, (".csv",)),
    "parquet": (flat.parquet, (".parquet",)),
    "conllu": (tokenised.conllu, (".conllu",)),
    "keys": (flat.keys, (".key", ".key.txt")),
    "matrix": (matrix.write, (".npz",)),
    "gold": (tokenised.gold, (".xml",)),
}


def writer(path: Path, format: str | None) -> Writer:
    if format is not None:
        if format not in _WRITERS:
            raise unknown("format", format, _WRITERS)
        return _WRITERS[format][0]
    for write, suffixes in _WRITERS.values():
        if path.name.lower().endswith(suffixes):
            return write
    raise InputError(f"The name {path.name} tells no format. Give --format: {', '.join(_WRITERS)}.")
