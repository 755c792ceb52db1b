"""Count the uses of senses in some texts, with corrections and rules applied."""

import json
from collections.abc import Hashable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from wsdengine import files
from wsdengine.db import arrays
from wsdengine.db.database import Session
from wsdengine.results.finding import rows
from wsdengine.results.selecting.texts import SelectedTexts

_TEXTS_PER_QUERY = 5000
_WORDS_PER_QUERY = 1_000_000

# A server asks for the same totals on every page. A run's published rows never change, so its
# counts are kept, and only corrections and rules are counted anew.
_run_totals: dict[Hashable, np.ndarray] = {}
_run_matrix: dict[Hashable, csr_array] = {}
_KEPT_TOTALS = 16
_MOST_KEPT_CELLS = 10_000_000
_WORDS_WORTH_KEEPING = 200_000


class _Uses(NamedTuple):
    """Counts of senses in texts. If a text and a sense come twice, their counts add up."""

    text: np.ndarray
    sense: np.ndarray
    count_: np.ndarray


def forget() -> None:
    """Drop the counts that are kept, as if the process had just started."""
    _run_totals.clear()
    _run_matrix.clear()


def by_document(session: Session, texts: SelectedTexts, senses: np.ndarray) -> csr_array:
    """Count the senses of a mask, as a matrix with a row for each text and a column by sense id."""
    shape = len(texts.text_ids), len(senses)
    if texts.shares is not None:  # Only a row's place tells whose it is.
        found = rows.with_senses(texts, senses)
        cells = texts.positions_at(found.start), found.sense
        return csr_array((np.ones(len(found.sense), np.int64), cells), shape=shape)
    if np.count_nonzero(senses) <= rows.MOST_LOOKED_UP:
        return _as_matrix(texts, _looked_up(session, texts, np.flatnonzero(senses).tolist()), shape)
    matrix = _matrix_of_run(session, texts, shape)
    matrix = matrix + _as_matrix(texts, _overridden(session, texts), shape)
    matrix.data *= senses[matrix.indices]
    matrix.eliminate_zeros()
    return matrix


def _as_matrix(texts: SelectedTexts, uses: _Uses, shape: tuple[int, int]) -> csr_array:
    return csr_array((uses.count_, (texts.positions(uses.text), uses.sense)), shape=shape)


def _matrix_of_run(session: Session, texts: SelectedTexts, shape: tuple[int, int]) -> csr_array:
    key = _key(session, texts)
    if (kept := _run_matrix.get(key)) is not None and kept.shape == shape:
        return kept
    matrix = csr_array(shape, dtype=np.int64)
    for uses in _chosen_by_run(session, texts):
        matrix += _as_matrix(texts, uses, shape)
    if texts.words >= _WORDS_WORTH_KEEPING and matrix.nnz <= _MOST_KEPT_CELLS:
        _run_matrix.clear()
        _run_matrix[key] = matrix
    return matrix


def totals(session: Session, texts: SelectedTexts, size: int) -> np.ndarray:
    """The uses of each sense, by its id, in an array of at least `size`."""
    if texts.shares is not None:
        return np.asarray(by_document(session, texts, np.ones(size, bool)).sum(axis=0))
    return _plus(_totals_of_run(session, texts), _overridden(session, texts), size)


def _key(session: Session, texts: SelectedTexts) -> Hashable:
    """The key under which counts are kept. It changes whenever they could."""
    return (
        session.dialect.label,
        texts.run.id,
        texts.run.created,
        texts.run.published_batch,
        texts.least_confidence,
        files.digest(texts.text_ids.tobytes(), texts.text_words.tobytes()),
    )


def _totals_of_run(session: Session, texts: SelectedTexts) -> np.ndarray:
    key = _key(session, texts)
    if (kept := _run_totals.get(key)) is not None:
        return kept
    if (matrix := _run_matrix.get(_key(session, texts.whole))) is not None:
        return np.asarray(texts.mask.astype(np.int64) @ matrix)
    whole = _run_totals.get(_key(session, texts.whole))
    if whole is not None and texts.words > texts.whole.words / 2:
        rest = _totals_of_run(session, texts.rest())
        return np.asarray(whole - np.pad(rest, (0, len(whole) - len(rest))))
    counted = np.zeros(0, np.int64)
    for uses in _chosen_by_run(session, texts):
        counted = _plus(counted, uses)
    if texts.words >= _WORDS_WORTH_KEEPING:
        if len(_run_totals) >= _KEPT_TOTALS:
            _run_totals.clear()
            if whole is not None:  # these serve every question, so they stay
                _run_totals[_key(session, texts.whole)] = whole
        _run_totals[key] = counted
    return counted


def _plus(counts: np.ndarray, uses: _Uses, size: int = 0) -> np.ndarray:
    summed = np.bincount(uses.sense, uses.count_, max(len(counts), size)).astype(np.int64)
    summed[: len(counts)] += counts
    return summed


def _looked_up(session: Session, texts: SelectedTexts, sense_ids: list[int]) -> _Uses:
    columns = session.columns(
        "statistics/counts_of_senses",
        senses=json.dumps(sense_ids),
        corpus=texts.corpus.id,
        least=texts.least_confidence,
    )
    return _within(texts, np.array(columns, np.int64))


def _chosen_by_run(session: Session, texts: SelectedTexts) -> Iterator[_Uses]:
    """Read the senses that the run chose, a few texts at a time so that memory stays level."""
    is_cut = np.diff(np.cumsum(texts.text_words) // _WORDS_PER_QUERY, prepend=0) > 0
    is_cut[::_TEXTS_PER_QUERY] = True
    for text_ids in np.split(texts.text_ids, np.flatnonzero(is_cut))[1:]:
        bag_texts, bags = session.columns(
            "statistics/run_bags",
            texts=text_ids.tolist(),
            run=texts.run.id,
            published_batch=texts.run.published_batch,
            least=texts.least_confidence,
        )
        senses, sizes = arrays.unpack(bags)
        yield _Uses(np.repeat(bag_texts, sizes), senses, np.ones(len(senses), np.int64))


def _overridden(session: Session, texts: SelectedTexts) -> _Uses:
    columns = session.columns(
        "statistics/overrides",
        corpus=texts.corpus.id,
        run=texts.run.id,
        published_batch=texts.run.published_batch,
        least=texts.least_confidence,
    )
    return _within(texts, np.array(columns, np.int64))


def _within(texts: SelectedTexts, columns: np.ndarray) -> _Uses:
    text, sense, count = columns[:, texts.has(columns[0])]
    return _Uses(text, sense, count)
