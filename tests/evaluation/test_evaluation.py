import json
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import wsdengine
from tests.support.wordnets import key
from wsdengine.api.opening import lexicon_only
from wsdengine.evaluation import answers, metrics
from wsdengine.evaluation.keys import Span
from wsdengine.evaluation.marking import Marker
from wsdengine.lexicon.catalogue import normal_key
from wsdengine.records import no_progress

GOLD = {
    "one.d0.t0": ("bank", "NOUN", "lender"),
    "one.d0.t1": ("bank", "NOUN", "shore"),
    "two.d1.t0": ("run", "VERB", "run"),
    "two.d1.t1": ("hot", "ADJ", "spicy"),
}
KEYS = {name: key(lemma, synset) for name, (lemma, _, synset) in GOLD.items()}


@pytest.fixture(autouse=True)
def test_set(sqlite):
    sentences = "".join(
        f'<text id="{name}"><sentence><wf lemma="river" pos="NOUN">river</wf>'
        f'<instance id="{name}" lemma="{lemma}" pos="{pos}">{lemma}</instance></sentence></text>'
        for name, (lemma, pos, _) in GOLD.items()
    )
    Path("t.data.xml").write_text(f"<corpus>{sentences}</corpus>")
    Path("t.gold.key.txt").write_text("".join(f"{name} {sense}\n" for name, sense in KEYS.items()))


def score_file(text, **options):
    Path("system.key").write_text(text)
    return wsdengine.evaluate(gold="t.gold.key.txt", answers=["system.key"], **options)


def test_scores_by_every_division():
    result = wsdengine.evaluate(
        "t.data.xml", methods=["first-sense"], by=["pos", "set", "rarity", "lemma"]
    )
    assert {score.group: score.f1 for score in result.scores} == {
        "all": 50, "nouns": 50, "verbs": 100, "adjectives": 0, "one": 50, "two": 50,
        "first sense wrong": 0, "bank.n": 50, "hot.a": 0, "run.v": 100,
    }  # fmt: skip
    assert (result.scores[0].over_first_sense, result.scores[0].p_value) == (0, 1)
    assert wsdengine.list_corpora() == []


def test_a_stored_run_scores_as_its_method_does():
    run = wsdengine.annotate("t.data.xml", method="lesk").run
    stored, fresh = wsdengine.evaluate("t.data.xml", runs=[run], methods=["lesk"], by=[]).scores
    assert stored.f1 == fresh.f1
    assert [info.is_current for info in wsdengine.list_runs()] == [True]


def test_precision_and_recall_share_credit_among_answers():
    text = f"one.d0.t0 {KEYS['one.d0.t0']} {KEYS['one.d0.t1']}\n"
    text += f"bank one.d0.t1 {KEYS['one.d0.t1']}/1.0 !! note\ntwo.d1.t0 run.v.01\n"
    overall = score_file(text).scores[0]
    assert (overall.precision, overall.recall, overall.f1) == (83.33, 62.5, 71.43)
    assert score_file(text, first_sense_wrong=True).scores[0].recall == 50


def test_coarse_scores():
    text = f"two.d1.t1 {key('hot', 'warm')}\none.d0.t0 {key('bank', 'shore')}\n"
    assert score_file(text).scores[0].precision == 0
    assert score_file(text, coarse="supersense").scores[0].precision == 50
    Path("map").write_text(f"{key('bank', 'shore')} 2 top\n{key('bank', 'lender')} 2 top\n")
    assert score_file(text, coarse="map").scores[0].precision == 50


def test_running_text_needs_the_right_span():
    gold = [[4, 7, [key("dog", "dog")]], [8, 10, [key("run", "run")]]]
    Path("t.raw.jsonl").write_text(json.dumps({"id": "a", "text": "The dog ran.", "gold": gold}))
    overall = wsdengine.evaluate("t.raw.jsonl", methods=["first-sense"]).scores[0]
    assert (overall.precision, overall.recall) == (100, 50)


def test_a_row_with_the_wrong_span_counts_against_calibration():
    def row(start, end, sense, confidence):
        return SimpleNamespace(
            document="a", start_char=start, end_char=end, sense_key=sense, confidence=confidence
        )

    # "dog ran, hot dog, mouse": the first is right, the next is split, and the last has no gold.
    gold = {Span("a", 0, 3): key("dog", "dog"), Span("a", 9, 16): key("hot_dog", "sausage")}
    rows = [
        row(0, 3, key("dog", "dog"), 0.95),
        row(9, 12, key("hot", "warm"), 0.65),
        row(13, 16, key("dog", "dog"), 0.35),
        row(18, 23, key("mouse", "rodent"), 0.15),
    ]
    given = answers.of_running_text("s", rows, list(gold))
    with lexicon_only(None, None, no_progress) as lexicon:
        marker = Marker(lexicon, {span.instance: [sense] for span, sense in gold.items()})
        (score,) = marker.scores(given, given, by=[])
    assert score.calibration_error == pytest.approx((0.05 + 0.65 + 0.35) / 3, abs=1e-4)


def test_a_gold_span_must_lie_in_its_text():
    record = {"id": "a", "text": "The dog.", "gold": [[4, 70, [key("dog", "dog")]]]}
    Path("t.raw.jsonl").write_text(json.dumps(record))
    with pytest.raises(wsdengine.InputError, match=r"line 1 .*4 to 70 is not a stretch"):
        wsdengine.evaluate("t.raw.jsonl")


def test_a_wrong_key_is_never_a_silent_zero():
    with pytest.raises(wsdengine.InputError, match="matches no instance"):
        score_file(f"other {KEYS['one.d0.t0']}\n")
    with pytest.raises(wsdengine.InputError, match="another WordNet version"):
        score_file("one.d0.t0 bank%1:14:77::\n")
    some = score_file(f"one.d0.t0 bank%1:14:77::\none.d0.t1 {KEYS['one.d0.t1']}\n")
    assert "1 of 2 instances" in some.notes[0]


def test_satellites_may_be_written_with_3():
    assert normal_key("hot%3:00:00:tasty:00") == "hot%5:00:00:tasty:00"
    assert normal_key("hot%3:00:01::") == "hot%3:00:01::"


def test_the_interval_and_the_paired_test():
    credit, ones = (np.arange(1000) < 700).astype(float), np.ones(1000)
    confidences = [[0.9]] * 1000
    marks = metrics.Marks(credit, ones, confidences, credit, ones)
    worse = metrics.Marks(credit * (np.arange(1000) > 20), ones, confidences, credit, ones)
    score = metrics.score("s", "all", marks, worse)
    margin = 196 * (0.7 * 0.3 / 1000) ** 0.5
    assert (score.f1_low, score.f1_high) == pytest.approx((70 - margin, 70 + margin), abs=0.3)
    assert score.p_value < 0.01
    assert score.calibration_error == 0.2


def test_sweep_ranks_a_grid(cli):
    result = cli(
        "sweep", "t.data.xml", "--grid", "model=normal,nbinom(3,0.5)", "--format", "json",
        "--subsets", "context_relations+noun_relations=hypernym,hyponym",
    )  # fmt: skip
    ranked = [row["f1"] for row in json.loads(result.out)]
    assert len(ranked) == 6
    assert ranked == sorted(ranked, reverse=True)


def test_table_1_stands_beside_the_papers():
    ours, paper, *_ = wsdengine.table1("t.data.xml")
    assert ours["all"] == wsdengine.evaluate("t.data.xml", methods=["dfr"]).f1()
    assert (paper["source"], paper["all"]) == ("paper", 25.7)
