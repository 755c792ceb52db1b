"""Meanings: their names and confidences, answering with one, and a corpus's own groups."""

import random
from pathlib import Path

import pytest

import wsdengine
from tests.conftest import execute, rows
from tests.support import tiny_dictionary, wordnets
from tests.support.wordnets import key
from wsdengine import Correction

METHOD = "gloss-dfr"
TEXT = "The cheese is hot. " + wordnets.prose(random.Random(2), 40)
HOT, BANK = TEXT.index("hot"), TEXT.index("bank")
NATURE = "meaning,sense\nplace,bank.n.01\nPlace,bank (riverside)\n"


@pytest.fixture(autouse=True)
def _dictionary(tmp_path, monkeypatch):
    tiny_dictionary.install(tmp_path / "dictionary", monkeypatch)


@pytest.fixture
def default_db(tiny):
    wsdengine.load_lexicon(tiny)
    wsdengine.annotate([("a", TEXT)], method=METHOD, corpus="notes")


def regroup(table, **where):
    Path("groups.csv").write_text(table)
    return wsdengine.load_meanings("groups.csv", **where)


def test_every_sense_has_a_meaning_that_no_ungrouped_sense_of_its_word_shares(db):
    Path("own.csv").write_text(
        "lemma,pos,definition,hypernym\n"
        "cheese,n,a smile,thing.n.01\ncheese,n,(slang) a smile; a grin,\ncheese,n,a smile!,\n"
        "cheese,n,a smile (wide),\n"
    )
    wsdengine.load_lexicon("own.csv", db=db)
    named = {}
    for row in wsdengine.query("SELECT * FROM sense_meanings ORDER BY sense_key", db=db):
        named.setdefault(row["lemma"], []).append(row["meaning"])
    assert named["cheese"] == ["a smile", "a smile 2", "a smile!", "a smile 3", "thing"]
    assert named["hot"] == ["popular", "burning", "burning"]
    assert named["beast"] == ["animal"]
    assert named["computer"] == ["device"]


def test_a_meanings_confidence_is_the_sum_of_its_senses(default_db):
    (explained,) = wsdengine.explain("The cheese is hot.", "hot", method=METHOD)
    (row,) = [
        r for r in wsdengine.disambiguate("The cheese is hot.", method=METHOD) if r.pos == "a"
    ]
    burning = [c.score for c in explained.candidates if "supplement" not in c.sense_key]
    assert row.meaning == "burning"
    assert row.meaning_confidence == pytest.approx(sum(burning), abs=1e-3)
    assert row.confidence < row.meaning_confidence < 1
    assert rows(where="lemma = 'bank' AND meaning_confidence <> confidence") == []


def test_a_correction_by_meaning_keeps_the_runs_sense_if_that_has_the_meaning(default_db):
    spicy, at_hot = key("hot", "spicy"), f"start_char = {HOT}"
    spicy_id = f"(SELECT id FROM senses WHERE key = '{spicy}')"
    execute(None, f"UPDATE assignments SET sense_id = {spicy_id} WHERE {at_hot}")
    for name, expected in [
        ("Burning", spicy),
        ("hot (popular)", tiny_dictionary.TRENDY),
        ("hot.a (burning)", spicy),
    ]:
        wsdengine.correct(Correction("a", HOT, name))
        assert rows(None, "sense_key, meaning_confidence", at_hot) == [(expected, 1)]
    with pytest.raises(wsdengine.InputError, match="meanings are: burning; popular"):
        wsdengine.correct(Correction("a", HOT, "riverside"))
    with pytest.raises(wsdengine.InputError, match="not a sense of 'hot'"):
        wsdengine.correct(Correction("a", HOT, "bank (riverside)"))


def test_a_rule_and_a_review_sheet_take_a_meaning(default_db):
    (rule,) = wsdengine.add_rule("hot", "burning")
    assert rule.sense_key == key("hot", "warm")
    wsdengine.review("sheet.csv", lemma="bank", limit=1)
    sheet = Path("sheet.csv").read_text(encoding="utf-8-sig")
    assert f"riverside: {wordnets.DEFINITION['shore']} [" in sheet
    Path("sheet.csv").write_text(sheet.replace(",,", ",row,", 1))
    wsdengine.correct("sheet.csv")
    assert rows(None, "meaning", "decided_by = 'correction'") == [("row",)]


def test_regrouping_gives_what_a_fresh_run_would_and_leaves_other_corpora(db, small_batches):
    for corpus in ("mine", "other"):
        wsdengine.annotate([("a", TEXT)], db=db, method=METHOD, corpus=corpus)
    wsdengine.ingest([("a", TEXT)], db=db, corpus="fresh")
    runs = wsdengine.list_runs(db=db)

    def of(corpus):
        return rows(db, "word, sense_key, meaning, meaning_confidence", f"corpus = '{corpus}'")

    before = of("mine")
    done = regroup(NATURE, db=db, corpus="mine")
    assert (done.words, done.senses, done.note) == (1, 2, None)
    assert done.rows_scored == TEXT.count("bank")
    assert wsdengine.list_runs(db=db) == runs
    regroup(NATURE, db=db, corpus="fresh")
    wsdengine.run("fresh", db=db, method=METHOD)
    assert of("mine") == of("fresh") != before == of("other")
    assert {row[2] for row in of("mine") if row[0] == "bank"} == {"place"}
    assert regroup(NATURE, db=db, corpus="mine").rows_scored == 0

    regroup("meaning,sense\n,bank.n.01\n", db=db, corpus="mine")
    assert of("mine") == before
    wsdengine.drop_corpus("fresh", db=db)
    assert wsdengine.check_db(db=db) == []


def test_own_meanings_add_up_are_listed_and_can_be_answered_with(default_db, cli):
    assert regroup("meaning,sense\nfigurative,hot (popular)\n").rows_scored == 0
    Path("more.csv").write_text("meaning,sense\nRiverside,bank (row)\n")
    assert "words regrouped: 1" in cli("meanings", "load", "more.csv").out
    listed = [(row.lemma, row.meaning) for row in wsdengine.list_meanings()]
    assert listed == [("bank", "riverside"), ("hot", "figurative")]
    wsdengine.correct(Correction("a", HOT, "figurative"))
    wsdengine.export("rows.csv")
    assert ",figurative,1.0,supplement" in Path("rows.csv").read_text(encoding="utf-8")

    Path("copy.csv").write_text(cli("meanings", "list", "--format", "csv").out, encoding="utf-8")
    wsdengine.ingest([("a", TEXT)], corpus="copy")
    wsdengine.load_meanings("copy.csv", corpus="copy")
    assert wsdengine.list_meanings(corpus="copy") == wsdengine.list_meanings(corpus="notes")


def test_a_run_that_cannot_be_scored_again_shows_no_wrong_confidence(default_db):
    Path("own.csv").write_text("lemma,pos,definition\ncheese,n,a smile\n")
    wsdengine.load_lexicon("own.csv")
    assert "wsdengine run notes" in regroup(NATURE).note
    assert set(rows(None, "meaning, meaning_confidence", "lemma = 'bank'")) == {("place", None)}
    assert rows(where="lemma <> 'bank' AND meaning_confidence IS NULL") == []


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("meaning,sense\na,bank.n.01\nb,bank (money)\n", "Row 2 .* already puts"),
        ("meaning,sense\na,bank.n.01\nb,bank.n.09\n", "Row 2 .* no sense 'bank.n.09'"),
        ("meaning,sense\na,bank (blood)\n", "meanings are: money; riverside; row"),
        ("meaning,sense\nnone,bank.n.01\n", "another name"),
        ("meaning,sense\na,\n", "names no sense"),
        ("name,sense\na,bank.n.01\n", "no column 'meaning'"),
    ],
)
def test_a_bad_table_changes_nothing(default_db, table, message):
    with pytest.raises(wsdengine.InputError, match=message):
        regroup(table)
    assert wsdengine.list_meanings() == []


def test_evaluate_scores_by_meaning_too(default_db):
    gold = [key("hot", "spicy"), key("hot", "spicy"), key("bank", "shore"), key("bank", "shore")]
    given = [key("hot", "warm"), key("hot", "spicy"), key("bank", "lender"), key("bank", "shore")]
    for name, keys in (("gold.txt", gold), ("given.txt", given)):
        Path(name).write_text("".join(f"i{number} {one}\n" for number, one in enumerate(keys)))
    score = wsdengine.evaluate(gold="gold.txt", answers=["given.txt"]).scores[0]
    assert (score.f1, score.meaning_f1, score.first_sense_meaning_f1) == (50, 75, 50)
    assert score.mean_meanings == 1.5
