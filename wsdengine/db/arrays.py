"""Arrays into and out of the database: as stored blobs, and as lists that SQL has aggregated."""

import io
from collections.abc import Mapping, Sequence

import numpy as np

Arrays = Mapping[str, np.ndarray]


def to_bytes(arrays: Arrays) -> bytes:
    stream = io.BytesIO()
    np.save(stream, np.array(list(arrays)))
    for array in arrays.values():
        np.save(stream, array, allow_pickle=False)
    return stream.getvalue()


def from_bytes(data: bytes) -> dict[str, np.ndarray]:
    stream = io.BytesIO(data)
    return {str(name): np.load(stream) for name in np.load(stream)}


def unpack(lists: Sequence[str | None]) -> tuple[np.ndarray, np.ndarray]:
    """Comma-separated integers from string_agg: all the values, and how many each row had."""
    sizes = np.array([text.count(",") + 1 if text else 0 for text in lists], np.int64)
    return np.fromstring(",".join(filter(None, lists)), np.int64, sep=","), sizes
