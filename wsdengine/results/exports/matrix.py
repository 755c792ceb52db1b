"""A corpus as counts of synsets by document, for scikit-learn."""

import zipfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array, save_npz

from wsdengine.results.stored import Stored
from wsdengine.scoring import sparse


class SenseMatrix(NamedTuple):
    """A row for each of `documents` and a column for each of `synsets`, both sorted."""

    counts: csr_array
    documents: list[str]
    synsets: list[str]


def build(stored: Stored) -> SenseMatrix:
    documents: dict[str, int] = {}
    cells = [np.zeros((3, 0), np.int32)]
    for chunk in stored.chunks():
        rows = np.array([documents.setdefault(p.document, len(documents)) for p in chunk.passages])
        pairs = rows[chunk.passage] << 32 | np.array(chunk.sense, np.int64)
        pairs, counts = np.unique(pairs, return_counts=True)
        cells.append(np.array([pairs >> 32, pairs & 0xFFFFFFFF, counts], np.int32))
    row, sense, count = np.hstack(cells)
    senses, column = np.unique(sense, return_inverse=True)
    names = [stored.senses[number].synset_id for number in senses.tolist()]
    synsets, merged = np.unique(np.array(names, str), return_inverse=True)
    matrix = sparse.from_cells(row, merged[column], (len(documents), len(synsets)), count)
    order = sorted(documents)
    return SenseMatrix(matrix[[documents[name] for name in order]], order, synsets.tolist())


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
