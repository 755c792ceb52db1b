"""The form of the dictionary's two tables. Each test lists the rows that break its rule."""

import re
from collections import Counter, defaultdict

import pytest
from wn.constants import LEXICOGRAPHER_FILES

import wsdengine
from wsdengine.lexicon import dictionary
from wsdengine.text.english.morphology import lemma_form

SENSES, MEANINGS = dictionary.new_senses(), dictionary.meanings()
POS_OF_DIGIT = {"1": "n", "2": "v", "3": "a", "4": "r", "5": "a"}


def word_of(key):
    lemma, _, rest = key.rpartition("%")
    return lemma_form(lemma), POS_OF_DIGIT[rest[0]]


def repeated(items):
    return [item for item, count in Counter(items).items() if count > 1]


def test_every_row_has_all_its_cells_and_no_stray_spaces():
    for row in [*SENSES, *MEANINGS]:
        for column, cell in row._asdict().items():
            assert cell or (cell == "" and column in ("oewn", "example")), row
            assert cell == " ".join(cell.split()), row


def test_a_key_and_a_name_follow_from_the_word_its_parent_and_its_number():
    for sense in SENSES:
        lemma = lemma_form(sense.lemma).replace(" ", "_")
        named = re.fullmatch(rf"{re.escape(lemma)}\.{sense.pos}\.s([1-9]\d?)", sense.name)
        assert named, sense
        digit = "nvar".index(sense.pos) + 1
        key = re.fullmatch(
            rf"{re.escape(lemma)}%{digit}:(\d\d):{int(named[1]):02}:wsd-supplement:", sense.key
        )
        assert key and int(key[1]) in LEXICOGRAPHER_FILES.values(), sense
        assert word_of(sense.parent)[1] == sense.pos, sense
    assert repeated(sense.name for sense in SENSES) == []


def test_a_sense_is_in_one_meaning_of_its_own_word():
    assert repeated(key for row in MEANINGS for key in row.senses.split()) == []
    for row in MEANINGS:
        assert set(map(word_of, row.senses.split())) == {(lemma_form(row.lemma), row.pos)}, row


def test_the_meanings_of_a_word_have_different_short_names():
    assert repeated((lemma_form(row.lemma), row.pos, row.meaning.lower()) for row in MEANINGS) == []
    assert [row for row in MEANINGS if len(row.meaning) > 60] == []


@pytest.fixture(scope="module")
def loaded_keys(wordnet):
    """The keys of WordNet 3.0 and of the supplement."""
    rows = wsdengine.query("SELECT sense_key FROM sense_meanings", db=wordnet)
    return {row["sense_key"] for row in rows}


def test_wordnet_has_every_parent_and_none_of_the_new_senses(loaded_keys):
    assert [sense for sense in SENSES if sense.parent not in loaded_keys] == []
    assert [sense for sense in SENSES if sense.key not in loaded_keys] == []


def test_a_grouped_word_has_all_its_senses_grouped_and_no_others(loaded_keys):
    grouped = {key for row in MEANINGS for key in row.senses.split()}
    assert sorted(grouped - loaded_keys) == []
    words = set(map(word_of, grouped))
    left_out = defaultdict(list)
    for key in loaded_keys - grouped:
        if word_of(key) in words:
            left_out[word_of(key)].append(key)
    assert left_out == {}
