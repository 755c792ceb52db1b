"""Sparse-matrix steps that the methods share."""

from collections.abc import Iterator, Mapping

import numpy as np
from scipy.sparse import csr_array

from wsdengine.scoring.groups import Groups

_TILE_CELLS = 1 << 20


def from_lists(columns: np.ndarray, sizes: np.ndarray, width: int) -> csr_array:
    """A row per list, which counts how often each column comes in it."""
    bounds = Groups(sizes).bounds.astype(np.int32)
    ones = np.ones(len(columns), np.float32)
    matrix = csr_array((ones, columns.astype(np.int32), bounds), (len(sizes), width))
    matrix.sum_duplicates()
    return matrix


def from_cells(
    rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int], values: np.ndarray | None = None
) -> csr_array:
    values = np.ones(len(rows), np.float32) if values is None else values.astype(np.float32)
    return csr_array((values, (rows.astype(np.int32), columns.astype(np.int32))), shape)


def with_data(matrix: csr_array, data: np.ndarray) -> csr_array:
    return csr_array(
        (data.astype(np.float32, copy=False), matrix.indices, matrix.indptr), matrix.shape
    )


def as_sets(matrix: csr_array) -> csr_array:
    return with_data(matrix, np.ones(matrix.nnz, np.float32))


def scale_rows(matrix: csr_array, factors: np.ndarray) -> csr_array:
    return with_data(matrix, matrix.data * np.repeat(factors.astype(np.float32), row_sizes(matrix)))


def rows_to_one(matrix: csr_array) -> csr_array:
    return scale_rows(matrix, 1 / np.maximum(matrix.sum(1), 1e-30))


def row_sizes(matrix: csr_array) -> np.ndarray:
    return np.asarray(np.diff(matrix.indptr))


def damped(matrix: csr_array) -> csr_array:
    """Square roots of the counts, in column order so that sums never depend on the batch."""
    matrix.sort_indices()
    return with_data(matrix, np.sqrt(matrix.data))


_PARTS = ("data", "indices", "indptr", "shape")


def to_arrays(matrix: csr_array, name: str) -> dict[str, np.ndarray]:
    parts = (
        matrix.data,
        matrix.indices.astype(np.int32),
        matrix.indptr.astype(np.int32),
        matrix.shape,
    )
    return {f"{name} {part}": np.asarray(array) for part, array in zip(_PARTS, parts, strict=True)}


def from_arrays(arrays: Mapping[str, np.ndarray], name: str) -> csr_array:
    *parts, shape = (arrays[f"{name} {part}"] for part in _PARTS)
    return csr_array(tuple(parts), tuple(shape))


def masked(mask: csr_array, matrix: csr_array, rows: np.ndarray) -> csr_array:
    """Row i has the values of row `rows[i]` of `matrix`, at the columns of row i of `mask`."""
    if not mask.nnz:
        return mask
    return with_data(mask, matrix[np.repeat(rows, row_sizes(mask)), mask.indices.copy()])


def paired_rows(
    matrix: csr_array, rows: np.ndarray, bags: csr_array, bag_rows: np.ndarray
) -> Iterator[tuple[slice, csr_array, np.ndarray]]:
    """Pair row `rows[i]` of `matrix` with row `bag_rows[i]` of `bags`; `bag_rows` must ascend.

    Yields the pairs a few bags at a time: their positions, their rows of `matrix` with the columns
    shifted, and those bags laid end to end as one dense vector that the shifted columns index.
    """
    width = bags.shape[1]
    step = max(_TILE_CELLS // width, 1)
    tile = np.zeros(step * width, np.float32)
    offsets = np.arange(step, dtype=np.int32) * width
    for first in range(0, bags.shape[0], step):
        span = slice(*np.searchsorted(bag_rows, [first, first + step]))
        if span.start < span.stop:
            bounds = bags.indptr[first : first + step + 1]
            stored = slice(bounds[0], bounds[-1])
            cells = bags.indices[stored] + np.repeat(offsets[: len(bounds) - 1], np.diff(bounds))
            tile[cells] = bags.data[stored]
            part = matrix[rows[span]]
            part.indices += np.repeat(offsets[bag_rows[span] - first], row_sizes(part))
            yield (
                span,
                csr_array((part.data, part.indices, part.indptr), (part.shape[0], len(tile))),
                tile,
            )
            tile[cells] = 0


def paired_dots(
    matrix: csr_array, rows: np.ndarray, bags: csr_array, bag_rows: np.ndarray
) -> np.ndarray:
    dots = np.zeros(len(rows))
    for span, part, tile in paired_rows(matrix, rows, bags, bag_rows):
        dots[span] = part @ tile
    return dots
