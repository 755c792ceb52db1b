import random
import shutil

import numpy as np
import pytest
from scipy import stats

import wsdengine
from tests.conftest import rows
from tests.support import wordnets
from tests.support.wordnets import key
from wsdengine.methods.catalogue import METHODS
from wsdengine.runs import pipeline
from wsdengine.text import runtime
from wsdengine.text.segmenting import sentences

TEXT = " ".join(wordnets.SENTENCES)


def scores(method, options=None):
    found = wsdengine.explain(TEXT, method=method, options=options)
    return [candidate.score for one in found for candidate in one.candidates]


def evidence(options):
    (explained,) = wsdengine.explain(
        "The river ran by the bank.", "bank", method="gloss-dfr", options=options
    )
    return {row["evidence"]: row["weight"] for row in explained.candidates[1].evidence}


@pytest.mark.parametrize("prior", [0, 0.00001, 2])
def test_prior_scales_the_counts_and_nothing_else(sqlite, prior):
    usual, scaled = evidence({}), evidence({"prior": str(prior)})
    assert usual["rank"] < 0 < usual["gloss words"]
    for name in ("count", "rank"):
        usual[name] *= prior
    assert scaled == pytest.approx({name: weight for name, weight in usual.items() if weight})


@pytest.mark.parametrize("method", METHODS)
def test_rows_do_not_depend_on_the_database_or_the_batch(
    sqlite, new_postgres, tiny, docs, method, monkeypatch
):
    (docs / "long.txt").write_text(wordnets.prose(random.Random(2), 500))
    wsdengine.annotate(docs, method=method)
    monkeypatch.setattr(pipeline, "BATCH_WORDS", 1)
    other = new_postgres()
    wsdengine.annotate(docs, db=other, lexicon=str(tiny), method=method)
    assert rows(other) == rows(sqlite) != []


@pytest.mark.parametrize("method", ["dfr", "lesk"])
def test_contexts_cross_the_ends_of_passages(sqlite, monkeypatch, small_batches, method):
    text = wordnets.prose(random.Random(3), 60)
    whole = wsdengine.disambiguate(text, method=method)
    monkeypatch.setattr(sentences, "PASSAGE_WORDS", 20)
    assert wsdengine.disambiguate(text, method=method) == whole


class SizesOfBags(wsdengine.Method):
    name = "sizes of bags"

    def score(self, batch):
        sentences, windows = batch.sentence_and_window_bags(2)
        sizes = 1000 * sentences.counts.sum(1) + windows.counts.sum(1)
        return wsdengine.Scores(batch.candidates.spread(sizes[windows.of_target]))


def test_a_window_has_the_sentences_around_it_in_any_passage(sqlite, monkeypatch, small_batches):
    monkeypatch.setattr(sentences, "PASSAGE_WORDS", 10)
    found = wsdengine.explain("The river ran by the bank. " * 7, "bank", method=SizesOfBags)
    assert [one.candidates[0].score for one in found] == [3009, 3012, *[3015] * 3, 3012, 3009]


@pytest.mark.parametrize("method", METHODS)
def test_explain_and_disambiguate_agree_with_the_run(sqlite, method):
    wsdengine.annotate([("text", TEXT)], method=method)
    stored = rows(sqlite, "start_char, sense_key, confidence, decided_by")
    typed = wsdengine.disambiguate(TEXT, method=method)
    assert [(a.start_char, a.sense_key, a.confidence, a.decided_by) for a in typed] == stored
    explained = wsdengine.explain_stored("text", TEXT.index("bank") + 1)
    assert explained == wsdengine.explain(TEXT, "bank", method=method)[0]
    (chosen,) = [c for c in explained.candidates if c.is_chosen]
    assert (explained.start_char, chosen.sense_key) in [row[:2] for row in stored]
    assert chosen.evidence


@pytest.mark.parametrize("method", ["dfr", "lesk", "gloss-dfr"])
def test_with_no_evidence_the_first_sense_is_a_fallback(sqlite, method):
    options = {"include_target": False} if method == "dfr" else {}
    (found,) = wsdengine.disambiguate("The bank.", method=method, options=options)
    assert (found.sense_key, found.decided_by) == (key("bank", "lender"), "fallback")


def test_context_overrules_the_first_sense(sqlite):
    found = wsdengine.explain("The water of the river ran by the bank.", "bank", method="gloss-dfr")
    assert [candidate.is_chosen for candidate in found[0].candidates] == [False, True]
    # The rest is the probability that the analysis is wrong, or that neither sense fits.
    assert 0.8 < sum(candidate.score for candidate in found[0].candidates) < 1


def test_collection_statistics_ignore_the_order_of_ingest(sqlite, docs):
    options = {"tfidf": "collection"}
    for path in sorted(docs.iterdir(), reverse=True):
        wsdengine.annotate(path, corpus="piecemeal", method="lesk", options=options)
    wsdengine.annotate(docs, corpus="whole", method="lesk", options=options)
    first, second = (
        rows(sqlite, "sense_key", f"corpus = '{name}'") for name in ("piecemeal", "whole")
    )
    assert first == second


class LastSense(wsdengine.Method):
    name = "last-sense"

    def score(self, batch):
        return wsdengine.Scores(batch.rank)


def test_users_add_a_method_a_model_and_a_divergence(sqlite):
    wsdengine.annotate([("a", "The bank.")], method=LastSense)
    assert rows(sqlite, "sense_key") == [(key("bank", "shore"),)]
    assert scores("tests.methods.test_methods:LastSense")
    assert scores("dfr", {"model": stats.norm()}) == pytest.approx(scores("dfr"))
    flat = scores(
        "dfr",
        {
            "model": lambda x, total, distinct: np.zeros_like(x),
            "divergence": lambda bags: bags.groups.sum(np.exp(bags.log_q)),
        },
    )
    assert all(score is None or score == int(score) for score in flat)


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        ("magic", {}, "Unknown method 'magic'. Choose from: hybrid"),
        ("dfr", {"windw": 1}, "Unknown dfr option 'windw'"),
        ("dfr", {"window": "wide"}, "whole number"),
        ("dfr", {"model": "poison"}, "scipy.stats"),
        ("lesk", {"relations": "cousin"}, "hypernym"),
        ("hybrid", {"provider": "Abacus"}, "CPUExecutionProvider"),
        ("hybrid", {"model": "nowhere"}, "no file or folder"),
    ],
)
def test_bad_settings_are_refused_before_any_work(docs, tmp_path, method, options, message):
    with pytest.raises(wsdengine.InputError, match=message):
        wsdengine.annotate(docs, method=method, options=options)
    assert not (tmp_path / "wsdengine.db").exists()


def test_a_run_belongs_to_one_model(sqlite, docs, tmp_path):
    own = shutil.copytree(runtime.MODELS / "hybrid", tmp_path / "model")
    shipped = wsdengine.annotate(docs)
    assert shipped.method == "hybrid"
    assert wsdengine.run(options={"model": own}).run == shipped.run
    (own / "manifest.json").write_text((own / "manifest.json").read_text() + " ")
    assert wsdengine.run(options={"model": own}).run != shipped.run
    assert len({run.model for run in wsdengine.list_runs()}) == 2
