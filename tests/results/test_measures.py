"""The measures give their authors' published figures."""

import pytest

from wsdengine.results.statistics import measures


@pytest.mark.parametrize(
    ("uses", "words", "low", "high"),
    [
        (81, 263, 0.2553, 0.3662),
        (15, 148, 0.0624, 0.1605),
        (0, 20, 0, 0.1611),
        (1, 29, 0.0061, 0.1718),
    ],
)
def test_the_interval_gives_newcombes_examples(uses, words, low, high):
    """Newcombe (1998), Statistics in Medicine 17, the score method without a correction."""
    assert measures.wilson_interval(uses, words) == pytest.approx((low, high), abs=5e-5)


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ((540, 116_000, 7525, 5_451_382), 534.64),
        ((16, 116_000, 650, 5_451_382), 0.32),
        ((7, 10_000, 0, 100_000), 33.57),
        ((10, 150, 10, 150), 0),
    ],
)
def test_log_likelihood_agrees_with_raysons_calculator(table, expected):
    """The figures of UCREL's log-likelihood wizard, as the CLiC project published them."""
    assert measures.log_likelihood(*table) == pytest.approx(expected, abs=0.005)


def test_log_ratio_gains_a_point_for_each_doubling():
    assert measures.log_ratio([5, 10, 40], 1000, 10, 2000).tolist() == pytest.approx([0, 1, 3])
    assert measures.log_ratio(4, 1000, 0, 1000) == pytest.approx(3)


@pytest.mark.parametrize(("words", "other_words"), [(100, 10**6), (10**6, 100), (500, 500)])
def test_log_ratio_is_negative_for_what_a_side_never_uses(words, other_words):
    assert measures.log_ratio(0, words, 1, other_words) < 0
    assert measures.log_ratio(1, words, 0, other_words) > 0


def test_mutual_information_gives_the_textbook_example():
    """Manning and Schütze's "Ayatollah Ruhollah", as NLTK's documentation repeats it."""
    assert measures.mutual_information(20, 42, 20, 14_307_668) == pytest.approx(18.38, abs=0.005)


def test_log_dice_has_the_properties_that_rychly_lists():
    assert measures.log_dice(7, 7, 7) == 14
    assert measures.log_dice(1, 16_384, 16_384) == 0
    assert measures.log_dice(20, 300, 500) - measures.log_dice(10, 300, 500) == pytest.approx(1)
