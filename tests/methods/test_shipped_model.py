"""The default model on model-labelled sentences of our own, which nothing trains on."""

import csv
from pathlib import Path

import pytest

import wsdengine

with (Path(__file__).parents[1] / "cases/sentences.tsv").open(encoding="utf-8") as file:
    CASES = list(csv.DictReader(file, delimiter="\t"))

KNOWN_FAILURES = {
    "A [virus] in the attachment wiped the hard drive.",
    "The children [ran] across the field.",  # The row is for "run across".
    "The login [page] of the website loads slowly.",
    "We booked a tennis [court] for Saturday morning.",  # The row is for "tennis court".
}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["text"])
def test_the_word_in_brackets_gets_its_sense(wordnet, case):
    text = case["text"].replace("[", "").replace("]", "")
    rows = wsdengine.disambiguate(text, db=wordnet)
    keys = [row.sense_key for row in rows if row.start_char == case["text"].index("[")]
    is_right = any(case["sense"] in key for key in keys)
    assert is_right == (case["text"] not in KNOWN_FAILURES), keys
