"""The form of our own labels, whose text is not in the project."""

import re

import pytest

from training.data import modern
from wsdengine.lexicon import dictionary

KEY = re.compile(r"([^\s%]+)%[1-5]:\d\d:\d\d:[^\s:]*:(\d\d)?")
SUPPLEMENT = {sense.key for sense in dictionary.new_senses()}


def check_keys(keys):
    for key in keys:
        assert KEY.fullmatch(key), key
        assert (dictionary.SUPPLEMENT in key) == (key in SUPPLEMENT), key


def check_offsets(row):
    assert int(row["from"]) <= int(row["start"]) < int(row["end"]) <= int(row["to"]), row


@pytest.mark.parametrize("name", sorted(path.name for path in modern.LABELS.glob("uses-*.tsv")))
def test_each_use_has_senses_or_a_reason_for_none(name):
    for row in modern.table_rows(modern.LABELS / name):
        check_offsets(row)
        check_keys(row["senses"].split())
        assert bool(row["senses"]) != (row["why"] in ("other word", "name", "grammar", "unlisted"))


def test_each_written_example_marks_one_word():
    for use in modern.written_examples():
        check_keys(use.senses)
        assert use.senses
        assert use.text[use.start : use.end].strip(), use


def test_no_labelled_excerpt_touches_the_test_set():
    passages = {}
    for row in modern.table_rows(modern.LABELS / "test.tsv"):
        check_offsets(row)
        check_keys(row["right"].split() + row["near"].split())
        passages[row["document"]] = range(int(row["from"]), int(row["to"]))
    for path in modern.LABELS.glob("uses-*.tsv"):
        for row in modern.table_rows(path):
            if passage := passages.get(row["document"]):
                assert int(row["to"]) <= passage.start or passage.stop <= int(row["from"]), row
