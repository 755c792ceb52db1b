"""Where senses have few counts or none, the wordnet's order does not decide."""

import math

import pytest

import wsdengine
from wsdengine.methods.evidence.prominence import Prominence
from wsdengine.methods.gloss_dfr import GlossDfr
from wsdengine.methods.model import Manifest
from wsdengine.text.runtime import MODELS

WEIGHTS = Manifest.read(MODELS / "gloss-dfr").weights["counts"]
RELATIVES, RANK = WEIGHTS["relatives"], WEIGHTS["rank without counts"]


class Without(GlossDfr):
    sources = tuple(source for source in GlossDfr.sources if source is not Prominence)


def odds_of_second_sense(text, word, method):
    (explanation,) = wsdengine.explain(text, word, method=method)
    first, second = explanation.candidates
    return second.score / first.score


@pytest.mark.parametrize(
    ("text", "word", "log_factor"),
    [
        # Its five counts are half of enough. The second sense has one relative, the first two.
        ("It is hot.", "hot", 0.5 * (RELATIVES * math.log(2 / 3) + RANK * math.log(2))),
        ("It is a bank.", "bank", 0),  # It has fourteen counts.
    ],
)
def test_the_evidence_fades_as_counts_grow(sqlite, text, word, log_factor):
    factor = odds_of_second_sense(text, word, GlossDfr) / odds_of_second_sense(text, word, Without)
    assert math.log(factor) == pytest.approx(log_factor, abs=1e-3)


@pytest.mark.parametrize(
    ("word", "sense_key"),
    [
        ("whale", "whale%1:05:00::"),
        ("tiger", "tiger%1:05:00::"),
        ("airline", "airline%1:06:00::"),
    ],
)
def test_a_word_with_no_telling_context_gets_its_usual_sense(wordnet, word, sense_key):
    rows = wsdengine.disambiguate(f"It was the {word}.", method="gloss-dfr", db=wordnet)
    assert rows[-1].sense_key == sense_key
