"""Sparse-matrix steps that the methods share. Values are float32 and indices int32 throughout."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from wsdengine.scoring.groups import Groups

_TILE_CELLS = 1 << 20  # This is four megabytes of float32.
_MOST_BAGS_A_TILE = 64  # With more, the rows that are paired with them would overflow the cache.


def from_lists(columns: np.ndarray, sizes: np.ndarray, width: int) -> csr_array:
    """A row per list, which counts how often each column comes in it.

    `columns` holds the lists end to end, and `sizes` has their lengths.
    """
    bounds = Groups(sizes).bounds.astype(np.int32)
    ones = np.ones(len(columns), np.float32)
    matrix = csr_array((ones, columns.astype(np.int32), bounds), (len(sizes), width))
    matrix.sum_duplicates()
    return matrix


def from_cells(
    rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int], values: np.ndarray | None = None
) -> csr_array:
    """A matrix with `values`, or else ones, in the given cells. Repeated cells add up."""
    values = np.ones(len(rows), np.float32) if values is None else values.astype(np.float32)
    return csr_array((values, (rows.astype(np.int32), columns.astype(np.int32))), shape)


def with_data(matrix: csr_array, data: np.ndarray) -> csr_array:
    """A matrix with other values in the same cells."""
    data = data.astype(np.float32, copy=False)
    return csr_array((data, matrix.indices, matrix.indptr), matrix.shape)


def as_sets(matrix: csr_array) -> csr_array:
    """A matrix with a one in every cell that has a value."""
    return with_data(matrix, np.ones(matrix.nnz, np.float32))


def scale_rows(matrix: csr_array, factors: np.ndarray) -> csr_array:
    factor_of_cell = np.repeat(factors.astype(np.float32), row_sizes(matrix))
    return with_data(matrix, matrix.data * factor_of_cell)


def rows_to_one(matrix: csr_array) -> csr_array:
    """Each row scaled so that it adds up to one. Empty rows stay empty."""
    return scale_rows(matrix, 1 / np.maximum(matrix.sum(1), 1e-30))


def row_sizes(matrix: csr_array) -> np.ndarray:
    """How many cells of each row have a value."""
    return np.asarray(np.diff(matrix.indptr))


def distinct_rows(matrix: csr_array, rows: np.ndarray) -> tuple[csr_array, np.ndarray]:
    """Each of these rows once, and where each of `rows` is among them. It needs no sorting."""
    is_wanted = np.zeros(matrix.shape[0], bool)
    is_wanted[rows] = True
    distinct = np.flatnonzero(is_wanted)
    place = np.zeros(matrix.shape[0], np.int32)
    place[distinct] = np.arange(len(distinct))
    return matrix[distinct], place.take(rows)


def used_columns(*matrices: csr_array) -> np.ndarray:
    """The columns in which any of the matrices has a value, in order.

    A batch uses few of a lexicon's words, and every step is quicker without the other columns.
    """
    is_used = np.zeros(matrices[0].shape[1], bool)
    for matrix in matrices:
        is_used[matrix.indices] = True
    return np.flatnonzero(is_used)


def narrowed(matrix: csr_array, columns: np.ndarray) -> csr_array:
    """`matrix[:, columns]` for distinct columns, in half of the time that SciPy takes."""
    new_column = np.full(matrix.shape[1], -1, np.int32)
    new_column[columns] = np.arange(len(columns))
    indices = new_column.take(matrix.indices)
    kept = np.flatnonzero(indices >= 0)
    bounds = np.searchsorted(kept, matrix.indptr).astype(np.int32)
    data = matrix.data.take(kept).astype(np.float32, copy=False)
    return csr_array((data, indices.take(kept), bounds), (matrix.shape[0], len(columns)))


def damped(matrix: csr_array) -> csr_array:
    """Square roots of the counts, in column order so that sums never depend on the batch."""
    matrix.sort_indices()
    return with_data(matrix, np.sqrt(matrix.data))


def to_arrays(matrix: csr_array, name: str) -> dict[str, np.ndarray]:
    """A matrix as plain arrays that can be stored. `from_arrays` reads them."""
    return {
        f"{name} data": matrix.data,
        f"{name} indices": matrix.indices.astype(np.int32, copy=False),
        f"{name} indptr": matrix.indptr.astype(np.int32),
        f"{name} shape": np.asarray(matrix.shape),
    }


def from_arrays(arrays: Mapping[str, np.ndarray], name: str) -> csr_array:
    cells = (arrays[f"{name} data"], arrays[f"{name} indices"], arrays[f"{name} indptr"])
    return csr_array(cells, tuple(arrays[f"{name} shape"]))


def masked(mask: csr_array, matrix: csr_array, rows: np.ndarray) -> csr_array:
    """Row i has the values of row `rows[i]` of `matrix`, at the columns of row i of `mask`."""
    if not mask.nnz:
        return mask
    return with_data(mask, matrix[np.repeat(rows, row_sizes(mask)), mask.indices.copy()])


class Tile(NamedTuple):
    """A few bags as one dense vector, with the rows that are paired with them."""

    pairs: slice
    """Which of all the pairs these are."""
    rows: csr_array
    """A row for each pair. Its columns are shifted to where its bag lies in `bags`."""
    bags: np.ndarray
    """The bags, end to end. The next tile overwrites them."""

    def bag_values(self) -> np.ndarray:
        """For each cell of `rows`, the value that the row's bag has in the same column."""
        return np.asarray(self.bags[self.rows.indices])


def tiles(
    matrix: csr_array, rows: np.ndarray, bags: csr_array, bag_rows: np.ndarray
) -> Iterator[Tile]:
    """Pair row `rows[i]` of `matrix` with row `bag_rows[i]` of `bags`; `bag_rows` must ascend.

    Reading a dense vector is much quicker than searching a sparse row, so the bags are made dense,
    a few at a time.
    """
    width = bags.shape[1]
    bags_per_tile = min(_TILE_CELLS // (width + 1) + 1, _MOST_BAGS_A_TILE)
    dense = np.zeros(bags_per_tile * width, np.float32)
    bag_starts = np.arange(bags_per_tile, dtype=np.int32) * width
    for first_bag in range(0, bags.shape[0], bags_per_tile):
        stop_bag = first_bag + bags_per_tile
        first_pair, stop_pair = np.searchsorted(bag_rows, [first_bag, stop_bag])
        if first_pair == stop_pair:
            continue
        bounds = bags.indptr[first_bag : stop_bag + 1]
        stored = slice(bounds[0], bounds[-1])
        cells = bags.indices[stored] + np.repeat(bag_starts[: len(bounds) - 1], np.diff(bounds))
        dense[cells] = bags.data[stored]

        pairs = slice(first_pair, stop_pair)
        chosen = matrix[rows[pairs]]
        chosen.indices += np.repeat(bag_starts[bag_rows[pairs] - first_bag], row_sizes(chosen))
        shape = (chosen.shape[0], len(dense))
        yield Tile(pairs, csr_array((chosen.data, chosen.indices, chosen.indptr), shape), dense)
        dense[cells] = 0


def paired_dots(
    matrix: csr_array, rows: np.ndarray, bags: csr_array, bag_rows: np.ndarray
) -> np.ndarray:
    """The dot product of each pair of rows. The arguments are those of `tiles`."""
    dots = np.zeros(len(rows))
    for tile in tiles(matrix, rows, bags, bag_rows):
        dots[tile.pairs] = tile.rows @ tile.bags
    return dots
