"""Arrays into and out of the database: as stored blobs, and as lists that SQL has aggregated."""

import json
import math
from collections.abc import Mapping, Sequence

import numpy as np

Arrays = Mapping[str, np.ndarray]
_ALIGNMENT = 64


def to_bytes(arrays: Arrays) -> bytes:
    """A line of JSON that describes the arrays, then their data, each aligned."""
    layout = [(name, array.dtype.str, array.shape) for name, array in arrays.items()]
    parts = [json.dumps(layout).encode() + b"\n", *(array.tobytes() for array in arrays.values())]
    return b"".join(piece for part in parts for piece in (part, bytes(-len(part) % _ALIGNMENT)))


def from_bytes(data: bytes | bytearray) -> dict[str, np.ndarray]:
    """Views of `data`, since a copy would double a worker's memory."""
    end, found = data.index(b"\n") + 1, {}
    for name, kind, shape in json.loads(data[:end]):
        start = end + -end % _ALIGNMENT
        found[name] = np.frombuffer(data, kind, math.prod(shape), start).reshape(shape)
        end = start + found[name].nbytes
    return found


def unpack(lists: Sequence[str | None]) -> tuple[np.ndarray, np.ndarray]:
    """Comma-separated integers from string_agg: all the values, and how many each row had."""
    sizes = np.array([text.count(",") + 1 if text else 0 for text in lists], np.int64)
    return np.fromstring(",".join(filter(None, lists)), np.int64, sep=","), sizes
