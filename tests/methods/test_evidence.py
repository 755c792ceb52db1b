"""The log-linear method: its sources, its confidence, and the windows that its encoder reads."""

import math
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import wsdengine
from tests.support.wordnets import key
from wsdengine.methods.evidence.base import EvidenceSource
from wsdengine.methods.gloss_dfr import GlossDfr
from wsdengine.methods.neural import pieces
from wsdengine.scoring import combining
from wsdengine.scoring.groups import Groups


class LateSenses(EvidenceSource):
    name = "late senses"
    default_weights = {"lateness": 9.0}

    def features(self, batch):
        return {"lateness": batch.rank - 1.0}


def test_a_source_adds_its_weighted_feature_and_starts_a_new_run(sqlite, monkeypatch):
    before = wsdengine.annotate([("a", "The bank.")], method="gloss-dfr")
    odds_before = _odds_of_second_sense("a")
    monkeypatch.setattr(GlossDfr, "sources", (*GlossDfr.sources, LateSenses))
    added = wsdengine.run(method="gloss-dfr")
    assert math.log(_odds_of_second_sense("a") / odds_before) == pytest.approx(9)
    monkeypatch.setattr(LateSenses, "default_weights", {"lateness": 8.0})
    assert len({before.run, added.run, wsdengine.run(method="gloss-dfr").run}) == 3


def _odds_of_second_sense(document):
    first, second = wsdengine.explain_stored(document, len("The ")).candidates
    return second.score / first.score


@pytest.mark.parametrize("method", ["hybrid", "gloss-dfr"])
def test_the_confidences_of_a_row_agree_with_its_explanation(sqlite, method):
    text = "The dog ate the cheese by the bank of the river."
    by_word = {row.word: row for row in wsdengine.disambiguate(text, method=method)}
    (explained,) = wsdengine.explain(text, "bank", method=method)
    best, second = sorted(explained.candidates, key=lambda candidate: -candidate.score)
    bank = by_word["bank"]
    assert (bank.sense_key, bank.second_sense_key) == (best.sense_key, second.sense_key)
    assert bank.confidence == pytest.approx(best.score, abs=1e-4)
    assert bank.second_confidence == pytest.approx(second.score, abs=1e-4)
    # Its two senses are in different supersenses.
    assert bank.supersense_confidence == bank.confidence

    cheese = by_word["cheese"]
    assert (cheese.decided_by, cheese.second_sense_key) == ("only-sense", None)
    assert 0 < cheese.confidence < 1


def test_senses_of_one_supersense_add_up(sqlite):
    rows = wsdengine.disambiguate("The food is hot.", method="gloss-dfr")
    (hot,) = [row for row in rows if row.word == "hot"]
    assert {hot.sense_key, hot.second_sense_key} == {key("hot", "warm"), key("hot", "spicy")}
    both = hot.confidence + hot.second_confidence
    assert hot.supersense_confidence == pytest.approx(both, abs=2e-4)


def test_fit_sees_what_a_softmax_hides():
    targets = Groups(np.array([2, 2]))
    scores = np.array([3.0, 1.0, -5.0, -7.0])
    logs, unknown = targets.log_softmax(scores), np.full(4, np.nan)
    features = combining.fit_features({"encoder": scores}, logs, unknown, targets)
    weights = {"fit": 0.0, "fit: encoder": 1.0}
    share = 1 / (1 + math.exp(-2))
    expected = [1 / (1 + math.exp(-(top - 2 * (1 - share)))) for top in (3, -5)]
    fit = combining.fit(features, weights, certainty=np.array([1, 0.5]))
    assert fit == pytest.approx([expected[0], expected[1] / 2])


def test_chances_fall_short_only_where_all_are_known():
    targets = Groups(np.array([2, 2, 2]))
    chances = np.array([0.9, 0.3, 0.2, 0.05, 0.2, np.nan])
    features = combining.fit_features({}, np.log(np.full(6, 0.5)), np.log(chances), targets)
    assert features["fit: shortfall"] == pytest.approx([0, math.log(4), 0])
    assert features["fit: chances known"].tolist() == [1, 1, 0]


def test_a_folder_of_the_first_release_is_refused_with_the_remedy(sqlite, tmp_path):
    (tmp_path / "old").mkdir()
    with pytest.raises(wsdengine.InputError, match="wsdengine learn"):
        wsdengine.disambiguate("The bank.", options={"model": tmp_path / "old"})


@given(st.lists(st.tuples(st.integers(1, 30), st.booleans()), min_size=1), st.integers(1, 12))
def test_windows_cover_each_passage_alone_and_cut_only_long_sentences(sentences, size):
    lengths, opens = np.array(sentences).T
    firsts = np.cumsum(lengths) - lengths
    passages = firsts[opens == 1]
    bounds = pieces.window_bounds(firsts, passages, lengths.sum(), size).tolist()
    assert (bounds[0], bounds[-1]) == (0, lengths.sum())
    assert all(0 < end - start <= size for start, end in pairwise(bounds))
    assert set(passages) <= set(bounds)
    for first, length in zip(firsts, lengths, strict=True):
        assert length > size or not any(first < bound < first + length for bound in bounds)
