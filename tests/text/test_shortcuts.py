"""The quick ways of splitting and scoring give what the plain ways give."""

import random

import numpy as np
import pytest
from scipy.sparse import csr_array

from wsdengine.scoring import sparse
from wsdengine.scoring.groups import Groups
from wsdengine.scoring.overlap import BLOCK, MEASURES, Overlaps
from wsdengine.text.segmenting import tokens
from wsdengine.text.tagging.features import TaggerInput


def counts(rng, rows, columns):
    """A dense table of small numbers, most of which are zero."""
    return (rng.integers(1, 4, (rows, columns)) * (rng.random((rows, columns)) < 0.2)).astype("f4")


def test_a_chunk_splits_as_the_whole_pattern_would_split_it():
    rng = random.Random(0)
    pieces = ["www", "mailto", "com", "a", "The", "n", "t", "s", "5", "kg", "é"]
    pieces += ".:,;!?()\"'“”‘’-—_/@=$`"
    for _ in range(5000):
        chunk = "".join(rng.choices(pieces, k=rng.randint(1, 5)))
        assert tokens.split(chunk) == tokens._SPLIT.pre_tokenize_str(chunk), chunk


def test_the_taggers_windows_end_with_the_sentence():
    sentence = np.array([0, 0, 0, 1, 4, 4])
    given = TaggerInput(np.zeros((1, 12)), np.zeros(6, int), sentence)
    assert given.windows(1).tolist() == [
        [0, 1, 2], [1, 2, 3], [2, 3, 0], [0, 4, 0], [0, 5, 6], [5, 6, 0],
    ]  # fmt: skip
    assert given.windows(2)[:4].tolist() == [[0, 1, 3], [0, 2, 0], [1, 3, 0], [0, 4, 0]]


@pytest.mark.parametrize("seed", range(5))
def test_rows_and_columns_are_chosen_as_from_a_dense_table(seed):
    rng = np.random.default_rng(seed)
    table = counts(rng, 30, 20)
    rows, columns = rng.integers(0, 30, 50), np.flatnonzero(rng.random(20) < seed / 4)
    distinct, place = sparse.distinct_rows(csr_array(table), rows)
    assert distinct.shape[0] == len(set(rows))
    assert np.array_equal(
        sparse.narrowed(distinct, columns).toarray()[place], table[rows][:, columns]
    )


@pytest.mark.parametrize("bag_count", [1, 64, 200])
def test_paired_dots_are_the_dot_products(bag_count):
    rng = np.random.default_rng(0)
    table, bags = counts(rng, 30, 20), counts(rng, bag_count, 20)
    rows, bag_rows = rng.integers(0, 30, 150), np.sort(rng.integers(0, bag_count, 150))
    dots = sparse.paired_dots(csr_array(table), rows, csr_array(bags), bag_rows)
    assert np.array_equal(dots, (table[rows] * bags[bag_rows]).sum(1))


@pytest.mark.parametrize("seed", range(5))
def test_each_group_of_rows_gives_its_largest_values(seed):
    rng = np.random.default_rng(seed)
    groups = Groups(rng.integers(1, 2 + 3 * seed, 20))
    table = rng.random((groups.sizes.sum(), 3))
    assert np.array_equal(groups.max_of_rows(table), np.maximum.reduceat(table, groups.first))


def test_each_signature_is_compared_with_its_own_block():
    rng = np.random.default_rng(0)
    signatures = counts(rng, 40, 60)
    senses, others = rng.integers(0, 40, 3 * BLOCK), rng.integers(0, 40, 25)
    blocks = rng.integers(0, 3, 25)
    table = Overlaps(csr_array(signatures), MEASURES["dice"]).table(senses, others, blocks)
    for found, other, block in zip(table, signatures[others], blocks, strict=True):
        compared = signatures[senses.reshape(3, BLOCK)[block]]
        expected = 2 * (compared @ other) / ((compared**2).sum(1) + (other**2).sum())
        assert found == pytest.approx(expected)
