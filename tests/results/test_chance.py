"""Intervals and tests allow for words clustering in documents."""

import numpy as np
import pytest
from scipy import stats
from scipy.sparse import csr_array

import wsdengine
from wsdengine.results.statistics import chance


def bursty(random, words, items=400):
    """Each document has its own rate for each item, around a true rate of 1 in 500."""
    return random.poisson(words[:, None] / 500 * random.gamma(0.5, 2, (len(words), items)))


def compared(uses, words, first):
    everything = np.arange(len(words))
    sides = chance.spread(csr_array(uses), words, [everything[:first], everything[first:]])
    return sides, chance.spread(csr_array(uses), words, [everything])


@pytest.mark.parametrize("first", [1, 3, 10, 30])
def test_chance_differences_are_not_found_and_intervals_cover(first):
    random = np.random.default_rng(first)
    words = random.integers(1000, 9000, 60)
    sides, both = compared(bursty(random, words), words, first)
    p_values = chance.p_values(sides, both)
    assert np.mean(p_values < 0.05) <= 0.06
    assert not np.any(chance.q_values(p_values, sides) < 0.05)
    low, high = chance.rate_interval(sides.uses, sides.words, chance.inflation(sides, both))
    assert np.all(np.mean((low <= 1 / 500) & (high >= 1 / 500), axis=1) >= 0.9)


def test_the_intervals_of_a_corpus_of_one_document_cover():
    words = np.array([5000])
    uses = csr_array(bursty(np.random.default_rng(0), words))
    alone = chance.spread(uses, words, [np.arange(1)])
    low, high = chance.rate_interval(alone.uses, alone.words, chance.inflation(alone, alone))
    assert np.mean((low <= 1 / 500) & (high >= 1 / 500)) >= 0.95


def test_one_document_gives_no_surer_a_rate_than_two_like_it(sqlite):
    text = "The dog ran to the river. " * 50
    widths = []
    for name in ("first", "second"):
        wsdengine.annotate([(name, text)], method="first-sense")
        (row,) = wsdengine.trend("dog")
        widths.append(row.high - row.low)
    assert widths[0] > widths[1]


def test_a_difference_across_many_documents_is_found_and_one_burst_is_not():
    words = np.full(60, 5000)
    uses = bursty(np.random.default_rng(0), words)
    uses[:30, 0] += 30
    uses[0, 1] += 900
    sides, both = compared(uses, words, 30)
    assert np.flatnonzero(chance.q_values(chance.p_values(sides, both), sides) < 0.05) == [0]


def test_one_documents_burst_is_not_found_even_on_a_small_side():
    uses = np.zeros((100, 1), int)
    uses[0] = 90
    assert chance.p_values(*compared(uses, np.full(100, 5000), 5)) == pytest.approx(2 * 5 / 100)


def test_a_difference_is_not_taken_for_clustering():
    """Eight documents that all use a word often, against eight that hardly do."""
    words = np.full(16, 5000)
    uses = np.array([[18, 25, 20, 31, 16, 22, 27, 19, 1, 0, 2, 0, 1, 3, 0, 1]]).T
    assert chance.p_values(*compared(uses, words, 8)) < 0.001


def test_short_documents_do_not_differ_from_long_ones_by_their_length():
    """A test of ranks would find that the long ones use nearly every item more."""
    words = np.repeat([100, 3000], 500)
    sides, both = compared(bursty(np.random.default_rng(0), words), words, 500)
    assert np.mean(chance.p_values(sides, both) < 0.05) <= 0.06


def test_without_clustering_the_methods_are_the_exact_binomial_ones():
    words = np.full(4000, 10)
    uses = np.zeros((4000, 1), int)
    uses[:12] = uses[-14:] = 1
    sides, both = compared(uses, words, 1000)
    one_sided = stats.binomtest(12, 26, 0.25, alternative="greater").pvalue
    assert chance.p_values(sides, both) == pytest.approx(2 * one_sided)
    low, high = chance.rate_interval(sides.uses, sides.words, chance.inflation(sides, both))
    expected = stats.binomtest(12, 10_000).proportion_ci()
    assert (low[0, 0], high[0, 0]) == pytest.approx(expected, rel=0.005)


def test_keyness_puts_a_real_difference_before_one_documents_burst(sqlite, cli):
    texts = {"a": "The dog ran. The dog ate.", "b": "The firm ran. The firm ate.", "c": "A river."}
    records = [
        {"id": f"{desk}{n}", "desk": desk, "text": f"{texts[desk]} " * 9}
        for desk in texts
        for n in range(15)
    ]
    records[0]["text"] += " Cheese, cheese and cheese." * 30
    wsdengine.annotate(records, method="first-sense")
    rows = {row.lemma: row for row in wsdengine.keyness(where="desk=b", against="desk=a")}
    assert "river" not in rows
    assert next(iter(rows)) == "firm" and rows["firm"].is_real
    assert (rows["firm"].documents, rows["firm"].other_documents) == (15, 0)
    assert rows["cheese"].log_likelihood > 30 and rows["cheese"].p_value > 0.5
    rest = wsdengine.keyness(against=["desk=a", "desk=c"])
    assert rest == wsdengine.keyness(where="desk=b")
    printed = cli("keyness", "--against", "desk=a").err
    assert "q_value under 0.05" in printed and "alike" not in printed
    assert "sides are alike" in cli("keyness", "cheese", "--where", "desk=a").err
