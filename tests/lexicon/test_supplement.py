"""The supplement adds senses and words, and changes nothing for those who keep to WordNet."""

import pickle
import random
from pathlib import Path

import pytest

import wsdengine
from tests.conftest import rows
from tests.support import tiny_dictionary, wordnets
from tests.support.tiny_dictionary import APP, ORPHAN, ROW_OF_SWITCHES, WATER_COMPANY
from wsdengine import Correction
from wsdengine.lexicon import dictionary

TEXT = "The bank runs an app. The dog ate cheese."
METHOD = "gloss-dfr"


@pytest.fixture(autouse=True)
def _dictionary(tmp_path, monkeypatch):
    tiny_dictionary.install(tmp_path / "dictionary", monkeypatch)


@pytest.fixture
def default_db(tiny):
    wsdengine.load_lexicon(tiny)


def load_own(table, db=None):
    Path("own.csv").write_text(table)
    return wsdengine.load_lexicon("own.csv", db=db)[0]


def column(sql, db=None):
    return [next(iter(row.values())) for row in wsdengine.query(sql, db=db)]


def test_new_words_get_senses_that_say_whose_they_are(db):
    load_own("lemma,pos,definition\ncheese,n,a smile for a camera\n", db)
    wsdengine.annotate([("a", TEXT)], db=db, method="first-sense")
    wsdengine.correct(Correction("a", TEXT.index("cheese"), "cheese.n.02"), db=db)
    assert rows(db, "word, synset, supersense, origin", "word IN ('bank', 'app', 'cheese')") == [
        ("bank", "bank.n.01", "noun.group", "wordnet"),
        ("app", "app.n.s1", "noun.artifact", "supplement"),
        ("cheese", "cheese.n.02", None, "own"),
    ]
    above = """SELECT ancestor FROM sense_assignments JOIN hypernyms USING (lexicon, synset_id)
        WHERE word = 'app' ORDER BY depth"""
    assert column(above, db) == ["app.n.s1", "device.n.01", "thing.n.01"]
    assert wsdengine.check_db(db=db) == []


def test_a_sense_stays_without_its_parent_and_goes_if_the_wordnet_has_it(default_db):
    keys = column("SELECT sense_key FROM sense_meanings WHERE sense_key LIKE '%supplement%'")
    assert ORPHAN in keys and WATER_COMPANY in keys
    mouse = "SELECT meaning FROM sense_meanings WHERE lemma = 'mouse' ORDER BY meaning"
    assert column(mouse) == ["creature", "pointer"]


def test_a_new_word_inflects_as_the_old_word_that_it_ends_with(default_db):
    assert [sense.name for sense in wsdengine.senses("rekept")] == ["rekeep.v.s1"]


def test_other_languages_and_unrelated_wordnets_get_no_supplement(tiny, tmp_path, monkeypatch):
    Path("it.xml").write_text(wordnets.italian())
    Path("other.xml").write_text(wordnets.english("other").replace(":99:", ":98:"))
    for source in (tiny, "it.xml", "other.xml"):
        wsdengine.load_lexicon(source)
    extended = [info.extends for info in wsdengine.list_lexicons() if info.extends]
    assert extended == ["tiny:1"]
    italian = "SELECT meaning FROM sense_meanings WHERE lemma = 'banco' ORDER BY meaning"
    assert column(italian) == ["bank", "shore"]


@pytest.mark.parametrize(
    "settings",
    [
        {"method": "dfr"},
        {"method": "lesk"},
        {"method": METHOD, "senses": "wordnet"},
        {"method": "hybrid", "senses": "wordnet"},
    ],
    ids=str,
)
def test_keeping_to_wordnet_is_the_same_as_having_no_supplement(
    settings, tiny, tmp_path, monkeypatch
):
    text = wordnets.prose(random.Random(0), 30) + " The water company runs a hot app by the bank."

    def answers(db):
        wsdengine.load_lexicon(tiny, db=db)
        load_own("lemma,pos,definition\nbank,n,a phone program for switches in a row\n", db)
        wsdengine.annotate([("a", text)], db=db, **settings)
        in_memory = wsdengine.disambiguate(text, db=db, **settings)
        scores = [
            [candidate.score for candidate in explained.candidates]
            for explained in wsdengine.explain(text, "bank", db=db, **settings)
        ]
        stored = rows(db, "word, sense_key, confidence")
        assert [(row.word, row.sense_key, row.confidence) for row in in_memory] == stored
        return stored, scores

    stored, scores = answers("with.db")
    tiny_dictionary.install(tmp_path / "none", monkeypatch, senses=[])
    stored_without, scores_without = answers("without.db")
    assert stored == stored_without
    assert scores == [pytest.approx(of_word) for of_word in scores_without]


def test_a_corpus_remembers_its_senses(default_db):
    def has_app():
        return bool(rows(where="word = 'app'"))

    wsdengine.annotate([("a", TEXT)], method=METHOD, senses="wordnet")
    wsdengine.annotate([("b", TEXT)], method=METHOD)
    assert not has_app()
    wsdengine.run(method=METHOD, senses="all")
    assert has_app()
    wsdengine.run(method="dfr")
    assert not has_app()
    wsdengine.run(method=METHOD)
    assert has_app()
    with pytest.raises(wsdengine.InputError, match="all, wordnet"):
        wsdengine.run(senses="princeton")


def test_an_earlier_run_is_explained_and_ruled_after_a_papers_method(default_db):
    first = wsdengine.annotate([("a", TEXT)], method=METHOD).run
    before = wsdengine.explain_stored("a", 4)
    wsdengine.run(method="dfr")
    assert wsdengine.explain_stored("a", 4, run=first) == before
    wsdengine.add_rule("app", "none")
    wsdengine.use_run(first)
    assert rows(where="word = 'app'") == []
    assert wsdengine.explain_stored("a", 4) == before


def test_a_disambiguator_keeps_to_wordnet_in_another_process(default_db):
    with wsdengine.Disambiguator(method=METHOD, senses="wordnet") as disambiguator:
        with pickle.loads(pickle.dumps(disambiguator)) as copy:
            assert "app" not in [row.word for row in copy(TEXT)]
        assert APP in [row.sense_key for row in wsdengine.disambiguate(TEXT, method=METHOD)]


def test_a_marked_test_set_keeps_to_wordnet_unless_its_key_does_not(default_db):
    Path("set.data.xml").write_text(
        '<corpus lang="en"><text id="d0"><sentence id="d0.s0">'
        '<instance id="d0.s0.t0" lemma="app" pos="NOUN">app</instance>'
        '<instance id="d0.s0.t1" lemma="bank" pos="NOUN">bank</instance>'
        "</sentence></text></corpus>"
    )
    gold = Path("set.gold.key.txt")
    gold.write_text(f"d0.s0.t1 {wordnets.key('bank', 'lender')}\n")
    assert wsdengine.evaluate("set.data.xml", methods=[METHOD]).scores[0].mean_meanings == 2
    gold.write_text(f"d0.s0.t0 {APP}\n")
    assert wsdengine.evaluate("set.data.xml", methods=[METHOD]).f1() == 100
    wsdengine.annotate("set.data.xml", method=METHOD)
    assert rows(columns="word") == [("bank",)]


def test_a_users_sense_keeps_its_number_and_replaces_ours_if_it_says_the_same(db):
    wsdengine.annotate([("a", TEXT)], db=db, method=METHOD)
    wsdengine.correct(Correction("a", 4, ROW_OF_SWITCHES), db=db)

    def corrected():
        return rows(db, "synset, meaning, origin", "decided_by = 'correction'")

    def load(definition, replaces=""):
        return load_own(f"lemma,pos,definition,replaces\nbank,n,{definition},{replaces}\n", db)

    theirs, ours = [("bank.n.03", "row", "own")], [("bank.n.s1", "row", "supplement")]
    assert load("switches that stand in a row").replaced == {"bank.n.03": "bank.n.s1"}
    assert corrected() == theirs
    (explained,) = wsdengine.explain("The bank.", db=db, method=METHOD)
    assert ROW_OF_SWITCHES not in [candidate.sense_key for candidate in explained.candidates]
    assert load("switches that stand in a row", "none").replaced == {}
    assert corrected() == ours
    assert load("a tilt of an aircraft").replaced == {}
    assert corrected() == ours
    load("an array", "bank.n.s1")
    assert corrected() == theirs
    with pytest.raises(wsdengine.LexiconError, match=r"Row 1 .* cannot replace 'bank.n.01'"):
        load("an array", "bank.n.01")


def test_a_later_dictionary_keeps_corrections_rules_and_replacements(db, tmp_path, monkeypatch):
    load_own("lemma,pos,definition,replaces\ndog,n,a vice,dog.n.s1\n", db)
    wsdengine.annotate([("a", TEXT)], db=db, method=METHOD)
    wsdengine.correct(Correction("a", 4, "bank.n.s1"), db=db)
    wsdengine.add_rule("dog", ORPHAN, db=db)
    before = rows(db, "word, sense_key, decided_by, origin")
    assert ("dog", "dog%1:99:01:own:", "rule", "own") in before

    renamed = [[*row[:2], row[2].upper(), row[3]] for row in tiny_dictionary.MEANINGS]
    tiny_dictionary.install(tmp_path / "later", monkeypatch, meanings=renamed)
    assert rows(db, "word, sense_key, decided_by, origin") == before
    assert rows(db, "meaning", "word = 'bank'") == [("ROW",)]
    assert wsdengine.run(db=db, method=METHOD).why_new_run == ["the lexicon"]
    assert rows(db, "word, sense_key, decided_by, origin") == before
    assert wsdengine.check_db(db=db) == []


def test_a_later_dictionary_leaves_no_confidence_in_a_meaning_that_it_regroups(
    db, tmp_path, monkeypatch
):
    wsdengine.annotate([("a", f"{TEXT} It is hot.")], db=db, method=METHOD)
    split = [row for row in tiny_dictionary.MEANINGS if row[0] != "hot"]
    tiny_dictionary.install(tmp_path / "later", monkeypatch, meanings=split)
    assert rows(db, "word", "meaning_confidence IS NULL") == [("hot",)]


def test_no_table_of_a_users_can_give_the_supplements_keys(default_db):
    table = Path(f"{dictionary.SUPPLEMENT}.csv")
    table.write_text("lemma,pos,definition,hypernym\napp,n,a starter dish,device.n.01\n")
    wsdengine.load_lexicon(table)
    keys = column("SELECT sense_key FROM sense_meanings WHERE lemma = 'app'")
    assert sorted(keys) == [APP, APP.replace("-", "_")]
