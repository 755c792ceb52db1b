"""Statistics compare a transcript's speakers, or leave one out."""

from pathlib import Path

import pytest

import wsdengine

FIRST = """Recorded by the river

Interviewer: Did the dog run to the bank?

Ann: The dog ran. [pause] My dog likes cheese.

Interviewer: Which dog?
"""
SECOND = "Interviewer: Is the bank cold?\n\nBo: The dog is.\n\nInterviewer: Why?\n\nAnn: Money.\n"


@pytest.fixture
def interviews(db):
    Path("in").mkdir()
    for name, text in {"2020.txt": FIRST, "2021.txt": SECOND, "2022.txt": "A dog ran."}.items():
        Path("in", name).write_text(text)
    wsdengine.annotate("in", db=db, method="lesk", name_pattern="{year}")
    return db


def dogs(db, count_by="lemma", **arguments):
    rows = wsdengine.trend("dog", count_by=count_by, db=db, **arguments)
    return {row.group: (row.uses, row.group_words) for row in rows}


@pytest.mark.parametrize("count_by", ["lemma", "word"])
def test_a_trend_has_each_speakers_uses_and_words(interviews, count_by):
    wanted = {"Ann": (2, 8), "Bo": (1, 3), "Interviewer": (2, 14), None: (1, 7)}
    assert dogs(interviews, count_by, by="speaker") == wanted
    assert dogs(interviews, count_by) == {None: (6, 32)}


def test_a_condition_keeps_or_leaves_out_a_speaker(interviews):
    assert dogs(interviews, where="speaker=Ann") == {None: (2, 8)}
    assert dogs(interviews, where="speaker=") == {None: (1, 7)}
    by_year = dogs(interviews, by="year", where="speaker!=Interviewer")
    assert by_year == {"2020": (2, 11), "2021": (1, 4), "2022": (1, 3)}
    both = dogs(interviews, by="speaker", where=["year!=2020", "speaker=A*", "speaker=Bo"])
    assert both == {"Ann": (0, 1), "Bo": (1, 3)}
    with pytest.raises(wsdengine.InputError, match="Its values are: Ann, Bo, Interviewer"):
        dogs(interviews, where="speaker!=Cy")


def test_every_statistic_counts_only_what_the_speaker_says(interviews):
    ann = {"where": "speaker=Ann", "db": interviews}
    starts = [line.start_char for line in wsdengine.concordance("dog", **ann)]
    assert starts == [FIRST.index("dog ran"), FIRST.index("dog likes")]
    near = {row.lemma: row.uses for row in wsdengine.collocates("dog", count_by="lemma", **ann)}
    assert near == {"cheese": 1, "run": 1}
    for against, wanted in [(None, (2, 4)), ("speaker=Bo", (2, 1)), ("year=2020", (2, 2))]:
        rows = wsdengine.keyness(against=against, count_by="lemma", **ann)
        assert [(row.uses, row.other_uses) for row in rows if row.lemma == "dog"] == [wanted]


def test_the_speakers_are_listed_as_a_field_and_corrections_count(interviews):
    (field,) = [one for one in wsdengine.metadata_fields(db=interviews) if one.name == "speaker"]
    listed = [(value.value, value.documents, value.words) for value in field.values]
    assert (field.documents, listed) == (2, [("Ann", 2, 8), ("Bo", 1, 3), ("Interviewer", 2, 14)])
    correction = wsdengine.Correction("2020.txt", FIRST.index("dog ran"), "none")
    wsdengine.correct(correction, db=interviews)
    rows = wsdengine.trend(count_by="lemma", where="speaker=Ann", db=interviews)
    assert [row.uses for row in rows if row.lemma == "dog"] == [1]


def test_a_field_of_the_metadata_called_speaker_comes_first(sqlite):
    Path("Cy.txt").write_text(FIRST)
    wsdengine.annotate("Cy.txt", method="lesk", name_pattern="{speaker}")
    assert dogs(sqlite, by="speaker") == {"Cy": (4, 20)}
