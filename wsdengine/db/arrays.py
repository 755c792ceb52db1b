"""Arrays into and out of the database: as stored blobs, and as lists that SQL has aggregated."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np
import zstandard

from wsdengine.errors import DatabaseError

Arrays = Mapping[str, np.ndarray]
_ALIGNMENT = 64
_LINE = re.compile(rb".*\n")


def _padding(length: int) -> int:
    return -length % _ALIGNMENT


def to_bytes(arrays: Arrays) -> bytes:
    """A line of JSON that describes the arrays, then their data, each aligned."""
    layout = [(name, array.dtype.str, array.shape) for name, array in arrays.items()]
    header = json.dumps(layout).encode() + b"\n"
    pieces = [header, bytes(_padding(len(header)))]
    for array in arrays.values():
        pieces += [array.tobytes(), bytes(_padding(array.nbytes))]
    return b"".join(pieces)


def from_bytes(data: bytes | bytearray | memoryview) -> dict[str, np.ndarray]:
    """Views of `data`, since a copy would double a worker's memory."""
    header = next(_LINE.finditer(data))[0]
    position = len(header)
    arrays = {}
    for name, dtype, shape in json.loads(header):
        position += _padding(position)
        arrays[name] = np.frombuffer(data, dtype, math.prod(shape), position).reshape(shape)
        position += arrays[name].nbytes
    return arrays


def compress(arrays: Arrays) -> bytes:
    """Zstandard, because it decompresses in less time than the bytes saved would take to read."""
    return zstandard.compress(to_bytes(arrays))


def decompress(chunks: Iterable[bytes]) -> dict[str, np.ndarray]:
    """The reverse of `compress`, given its bytes in chunks. No chunks give no arrays."""
    chunks = iter(chunks)
    first = next(chunks, None)
    if first is None:
        return {}
    # SciPy cannot use arrays that are read-only, as views of bytes would be.
    data = np.empty(zstandard.frame_content_size(first), np.uint8).data
    source: Any = _ChunkReader(chain([first], chunks))
    if zstandard.ZstdDecompressor().stream_reader(source).readinto(data) < len(data):
        raise DatabaseError("A lexicon's stored arrays are cut short. Restore the database.")
    next(chunks, None)  # Postgres would cancel a query that is not read to its end
    return from_bytes(data)


class _ChunkReader:
    """Hands chunks on one at a time, so that they are never all in memory."""

    def __init__(self, chunks: Iterator[bytes]) -> None:
        self._chunks = chunks

    def read(self, size: int) -> bytes:
        return next(self._chunks, b"")


def unpack(lists: Sequence[str | None]) -> tuple[np.ndarray, np.ndarray]:
    """Comma-separated integers from string_agg: all the values, and how many each row had."""
    sizes = np.array([text.count(",") + 1 if text else 0 for text in lists], np.int64)
    return integers(",".join(text for text in lists if text)), sizes


def integers(packed: str | None) -> np.ndarray:
    """The integers that SQL has packed into one value, by string_agg or by json_agg."""
    return np.fromstring((packed or "").strip("[]"), np.int64, sep=",")


def strings(packed: str | None) -> np.ndarray:
    """The strings that SQL has packed into one value by json_agg."""
    return np.fromiter(json.loads(packed or "[]"), object)
