"""Corrections: spans, senses, files of them, and what they outlive."""

from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wsdengine
from tests.conftest import rows
from tests.support.wordnets import key
from wsdengine import Correction

LENDER, SHORE = key("bank", "lender"), key("bank", "shore")
RECORDS = [
    ("a", "The bank keeps money. The dog ran."),
    ("b", "The bank of the river. The bank and the mice."),
    ("c", "They ate a hot dog by the bnak and kept the river bank."),
]
OWN_SENSES = "lemma,pos,definition,hypernym\n"


@pytest.fixture
def corrected(db):
    wsdengine.annotate(RECORDS, db=db, method="first-sense")
    wsdengine.correct(Correction("b", 4, SHORE), db=db)
    return db


@pytest.fixture
def annotated(sqlite):
    wsdengine.annotate(RECORDS, method="first-sense")


def listed(db=None):
    sql = "SELECT word, sense_key, status FROM corrections ORDER BY document, start_char"
    return [tuple(row.values()) for row in wsdengine.query(sql, db=db)]


def by_hand(db=None):
    return rows(db, "word, lemma, pos", "decided_by = 'correction'")


def words_of_c(db=None):
    return [word for (word,) in rows(db, "word", "document = 'c'")]


def load_own(db, table):
    Path("own.csv").write_text(OWN_SENSES + table)
    wsdengine.load_lexicon("own.csv", db=db)


def test_corrections_outrank_and_outlive_runs(corrected):
    wsdengine.correct(Correction("a", 4, "none"), db=corrected)
    wsdengine.annotate(RECORDS, db=corrected, method="random")
    wsdengine.drop_run(1, db=corrected)
    assert rows(corrected, "word", "document = 'a' AND lemma = 'bank'") == []
    assert rows(corrected, "sense_key, confidence", "decided_by = 'correction'") == [(SHORE, 1.0)]
    wsdengine.correct(Correction("a", 4, "undo"), db=corrected)
    assert rows(corrected, "word", "document = 'a' AND lemma = 'bank'") == [("bank",)]


def test_corrections_of_a_changed_text_are_kept_and_reported(corrected):
    changed = [("b", "A dog by the bank.")]
    summary = wsdengine.annotate(changed, db=corrected, method="first-sense", replace=True)
    assert summary.stale_corrections == 1
    assert listed(corrected) == [("bank", SHORE, "stale")]
    assert by_hand(corrected) == []
    wsdengine.annotate(RECORDS, db=corrected, method="first-sense", replace=True)
    assert listed(corrected) == [("bank", SHORE, "applied")]
    assert by_hand(corrected) == [("bank", "bank", "n")]
    assert wsdengine.check_db(db=corrected) == []


def test_a_correction_follows_its_own_sense_through_edits_of_the_table(corrected):
    load_own(corrected, "bank,n,a row of switches,\nbank,n,a store of blood,\n")
    wsdengine.correct(Correction("a", 4, "bank.n.04"), db=corrected)
    load_own(corrected, "bank,n,a store of human blood,thing.n.01\nbank,n,a row of switches,\n")
    uses = {sense.definition: sense.uses for sense in wsdengine.senses("bank", db=corrected)}
    assert (uses["a store of human blood"], uses["a row of switches"]) == (1, 0)


def test_a_correction_is_stale_while_its_own_sense_is_gone(corrected):
    both = "bank,n,a store of blood,\nbank,n,a row of switches,\n"
    load_own(corrected, both)
    wsdengine.correct(Correction("a", 4, "bank.n.03"), db=corrected)
    load_own(corrected, "bank,n,a row of switches,\n")
    assert listed(corrected)[0][2] == "stale"
    assert rows(corrected, "sense_key", "document = 'a' AND lemma = 'bank'") == [(LENDER,)]
    load_own(corrected, both)
    shown = rows(corrected, "definition", "document = 'a' AND lemma = 'bank'")
    assert shown == [("a store of blood",)]


def test_a_correction_inside_a_later_multiword_wins(corrected):
    wsdengine.correct(Correction("c", 50, SHORE), db=corrected)
    load_own(corrected, "river bank,n,the edge of a river,\n")
    wsdengine.run(db=corrected, method="first-sense")
    assert words_of_c(corrected) == ["ate", "hot dog", "kept", "bank"]
    assert wsdengine.check_db(db=corrected) == []
    wsdengine.correct(Correction("c", 50, "undo"), db=corrected)
    assert words_of_c(corrected) == ["ate", "hot dog", "kept", "river bank"]


@pytest.mark.parametrize(
    ("correction", "expected"),
    [
        (Correction("c", 15, "dog.n.01"), ("dog", "dog", "n")),
        (Correction("c", 11, "hot.a.02"), ("hot", "hot", "a")),
        (Correction("c", 16, "hot_dog.n.01"), ("hot dog", "hot dog", "n")),
        (Correction("c", 26, "bank.n.02"), ("bnak", "bank", "n")),
        (Correction("c", 44, "shore.n.01", end_char=54), ("river bank", "shore", "n")),
        (Correction("c", 0, "company.n.01", lemma="company"), ("They", "company", "n")),
    ],
)
def test_a_correction_may_change_the_span_or_the_lemma(annotated, correction, expected):
    wsdengine.correct(correction)
    assert by_hand() == [expected]
    spans = rows(None, "start_char, end_char", "document = 'c'")
    assert all(end <= start for (_, end), (start, _) in pairwise(spans))


def test_a_correction_may_change_the_part_of_speech(annotated):
    load_own(None, "bank,v,to put money away,\n")
    wsdengine.correct(Correction("a", 4, "bank.v.01"))
    assert by_hand() == [("bank", "bank", "v")]


def test_a_wider_correction_replaces_those_inside_it(annotated):
    wsdengine.correct([Correction("c", 11, "hot.a.02"), Correction("c", 15, "dog.n.01")])
    assert words_of_c()[1:3] == ["hot", "dog"]
    wsdengine.correct(Correction("c", 11, "hot_dog.n.01"))
    assert listed() == [("hot dog", key("hot_dog", "sausage"), "applied")]


def test_rows_never_overlap(annotated):
    text = RECORDS[2][1].rstrip(".")
    starts = [0, *(at + 1 for at, letter in enumerate(text) if letter == " "), len(text) + 1]

    @given(st.lists(st.integers(0, len(starts) - 1), min_size=2, max_size=2, unique=True))
    def check(pair):
        start, end = starts[min(pair)], starts[max(pair)] - 1
        wsdengine.correct(Correction("c", start, "dog.n.01", end_char=end, lemma="dog"))
        spans = rows(None, "start_char, end_char", "document = 'c'")
        assert (start, end) in spans
        assert all(end <= start for (_, end), (start, _) in pairwise(spans))

    check()


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("a,4,,bank,dog.n.01", "not a sense of 'bank'"),
        ("a,0,,,dog.n.01", "not a sense of 'The'"),
        ("a,0,,The,none", "no content word at 0"),
        ("a,99999999999,,,none", "no content word at 99999999999"),
        ("a,4,,dog,none", "has 'bank' at 4"),
        ("a,4,7,,none", "not one or more whole words"),
        ("a,15,29,,none", "of one sentence"),
        ("a,4.5,,,none", "start_char is '4.5'"),
        ("a,26,,,undo", "no correction at 26"),
        ("z,4,,bank,none", "no document 'z'"),
    ],
)
def test_a_file_applies_whole_or_not_at_all(annotated, row, message):
    table = "document,start_char,end_char,word,sense\nb,27.0,31.0,bank,bank.n.02\na,26,,dog,\n"
    Path("fixes.csv").write_text(table + row)
    with pytest.raises(wsdengine.InputError, match=f"Row 3 of fixes.csv.*{message}"):
        wsdengine.correct("fixes.csv")
    assert listed() == []
    Path("fixes.csv").write_text(table)
    assert wsdengine.correct("fixes.csv") == {"set": 1, "blank": 1}


def test_each_row_of_a_file_goes_to_the_corpus_that_it_names(annotated):
    wsdengine.annotate(RECORDS, corpus="copy", method="first-sense")
    table = "corpus,document,start_char,sense\ncopy,a,4,bank.n.02\n,b,4,bank.n.02\n"
    Path("fixes.csv").write_text(table)
    with pytest.raises(wsdengine.InputError, match=r"Row 2 of fixes\.csv: Name a corpus"):
        wsdengine.correct("fixes.csv")
    wsdengine.correct("fixes.csv", corpus="records")
    placed = rows(None, "corpus AS c, document AS d", "decided_by = 'correction'")
    assert placed == [("copy", "a"), ("records", "b")]
