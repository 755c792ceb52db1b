"""A corpus as counts of synsets by document, for scikit-learn."""

import zipfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, save_npz

from wsdengine.results.stored import Chunk, Stored
from wsdengine.scoring import sparse

_SENSE_ID_LIMIT = 2**31


class SenseMatrix(NamedTuple):
    """A row for each of `documents` and a column for each of `synsets`, both sorted."""

    counts: csr_array
    documents: list[str]
    synsets: list[str]


def build(stored: Stored) -> SenseMatrix:
    passages = stored.passages()
    documents = sorted({passage.document for passage in passages})
    row_numbers = {document: number for number, document in enumerate(documents)}
    no_cells = np.zeros((3, 0), np.int32)
    cells = [_count_cells(chunk, row_numbers) for chunk in stored.chunks(passages)]
    rows, sense_ids, counts = np.hstack([no_cells, *cells])

    # Senses of one synset share a column.
    distinct_senses, sense_positions = np.unique(sense_ids, return_inverse=True)
    synset_ids = [stored.senses[sense_id].synset_id for sense_id in distinct_senses.tolist()]
    synsets, sense_columns = np.unique(np.array(synset_ids, str), return_inverse=True)
    shape = len(documents), len(synsets)
    matrix = sparse.from_cells(rows, sense_columns[sense_positions], shape, counts)
    return SenseMatrix(matrix, documents, synsets.tolist())


def _count_cells(chunk: Chunk, row_numbers: dict[str, int]) -> np.ndarray:
    """Three rows: a document's number, a sense's id, and how often the two occur together."""
    rows = np.array(list(map(row_numbers.__getitem__, chunk.columns.document)), np.int64)
    # A pair is packed into one integer, which NumPy counts much more quickly.
    pairs = rows * _SENSE_ID_LIMIT + chunk.columns.sense_id
    distinct_pairs, counts = np.unique(pairs, return_counts=True)
    distinct_rows, sense_ids = np.divmod(distinct_pairs, _SENSE_ID_LIMIT)
    return np.array([distinct_rows, sense_ids, counts], np.int32)


def write(stored: Stored, path: Path) -> int:
    """SciPy's format, with the names of the rows and columns as two more arrays in it."""
    matrix = build(stored)
    with path.open("wb") as file:
        save_npz(file, matrix.counts)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        for name, labels in (("documents", matrix.documents), ("synsets", matrix.synsets)):
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, np.array(labels, str))
    return int(matrix.counts.sum(dtype=float))
