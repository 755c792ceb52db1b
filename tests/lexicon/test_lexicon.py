import lzma
import re

import pytest
import wn

import wsdengine
from tests.conftest import rows
from tests.support import wordnets
from tests.support.wordnets import key
from wsdengine.lexicon import sources

ITALIAN = "".join(
    f"{n}\t{word}\t{word}\t{pos}\t_\t_\t_\t_\t_\t_\n"
    for n, (word, pos) in enumerate(
        [("il", "DET"), ("banco", "NOUN"), ("fiume", "NOUN"), ("terra", "NOUN"), ("acqua", "NOUN")],
        1,
    )
)


def test_every_sense_is_stored_with_its_key_rank_and_gloss(db):
    stored = wsdengine.query("SELECT key FROM senses", db=db)
    wanted = [key(lemma, synset) for synset, lemmas in wordnets.LEMMAS.items() for lemma in lemmas]
    assert sorted(row["key"] for row in stored) == sorted(wanted)
    first, second = wsdengine.senses("banks", db=db)
    assert (first.name, first.ili, first.supersense) == ("bank.n.01", "i10", "noun.group")
    assert second.definition == wordnets.DEFINITION["shore"]


def test_loading_twice_changes_nothing(db, tiny):
    assert [loaded.is_new for loaded in wsdengine.load_lexicon(tiny, db=db)] == [False]
    assert len(wsdengine.list_lexicons(db=db)) == 1


def test_a_compressed_lexicon_without_counts_borrows_them(db, tmp_path):
    (tmp_path / "other.xml.xz").write_bytes(
        lzma.compress(wordnets.english("other", False).encode())
    )
    wsdengine.load_lexicon("other.xml.xz", db=db)
    assert wsdengine.list_lexicons(db=db)[1].counts_from == "tiny:1"
    sql = "SELECT count FROM senses WHERE key = :key"
    assert [row["count"] for row in wsdengine.query(sql, {"key": key("bank", "shore")}, db=db)] == [
        5,
        5,
    ]


@pytest.mark.parametrize(
    "damage",
    [
        lambda xml: xml[: len(xml) // 2],
        lambda xml: xml.replace('target="bad-thing"', 'target="x"'),
        lambda _: "hello",
    ],
)
def test_a_broken_lexicon_leaves_nothing(db, tmp_path, damage):
    (tmp_path / "bad.xml").write_text(damage(wordnets.english("bad")))
    before = wsdengine.query("SELECT COUNT(*) FROM synsets", db=db)
    with pytest.raises(wsdengine.LexiconError, match="bad"):
        wsdengine.load_lexicon("bad.xml", db=db)
    assert wsdengine.query("SELECT COUNT(*) FROM synsets", db=db) == before
    assert len(wsdengine.list_lexicons(db=db)) == 1


def test_hypernyms_may_form_a_cycle(tmp_path):
    looped = '<SynsetRelation relType="hypernym" target="tiny-dog"/>'
    xml = wordnets.english().replace("exists</Definition>", f"exists</Definition>{looped}")
    (tmp_path / "cycle.xml").write_text(xml)
    wsdengine.load_lexicon("cycle.xml")
    found = wsdengine.query(
        "SELECT ancestor_id FROM hypernyms WHERE synset_id = 'tiny-dog' ORDER BY depth"
    )
    assert [row["ancestor_id"] for row in found] == ["tiny-dog", "tiny-animal", "tiny-thing"]


def test_with_no_source_what_wn_has_comes_first(tmp_path):
    (tmp_path / "own.xml").write_text(wordnets.english("omw-en"))
    wn.add(tmp_path / "own.xml", progress_handler=None)
    (loaded,) = wsdengine.load_lexicon()
    assert (loaded.lexicon, loaded.origin) == ("omw-en:1", "wn's installed lexicons")
    assert [s.sense_key for s in wsdengine.senses("bank")] == [
        key("bank", "lender"),
        key("bank", "shore"),
    ]


def test_with_no_wordnet_anywhere_wn_downloads_one(monkeypatch, tiny):
    monkeypatch.setattr(sources, "system_folders", list)
    with pytest.raises(
        wsdengine.LexiconError, match=r"could not download omw-en:2\.0.*wordnet-base"
    ):
        wsdengine.load_lexicon()
    monkeypatch.setattr(wn, "download", lambda *_, **__: tiny)
    assert wsdengine.load_lexicon()[0].origin == "wn's download"


@pytest.mark.parametrize("method", ["gloss-dfr", "lesk"])
def test_own_senses_win_in_documents_ingested_earlier(db, tmp_path, method):
    text = "The turkey is a device that runs programs on a computer. We kept the gizmo."
    wsdengine.annotate([("a", text)], db=db, method=method)
    (tmp_path / "jargon.csv").write_text(
        "Lemma;POS;Definition;Hypernym\n"
        "turkey;noun;a slow computer device that runs old programs;computer.n.01\n"
        "gizmo;n;a small device;\n"
    )
    wsdengine.load_lexicon("jargon.csv", db=db)
    wsdengine.run(db=db, method=method)
    found = dict(rows(db, "word, definition"))
    assert found["turkey"].startswith("a slow computer")
    assert found["gizmo"] == "a small device"
    assert dict(rows(db, "word, synset"))["turkey"] == "turkey.n.03"
    assert "turkey" in [line.word for line in wsdengine.concordance(ancestor="device.n.01", db=db)]


def test_a_changed_table_replaces_its_senses(sqlite, tmp_path):
    for definition in ("first try", "second try"):
        (tmp_path / "own.csv").write_text(f"lemma,pos,definition\ngizmo,n,{definition}\n")
        wsdengine.load_lexicon("own.csv")
        assert [row.definition for row in wsdengine.disambiguate("We saw the gizmo.")] == [
            definition
        ]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("lemma,pos\na,n\n", "no column 'definition'"),
        ("lemma,pos,definition\na,thing,b\n", "Row 1 of own.csv needs"),
        ("lemma,pos,definition,hypernym\na,n,b,nope.n.01\n", "no sense 'nope.n.01'"),
    ],
)
def test_a_bad_table_of_senses_names_the_fault(sqlite, tmp_path, table, message):
    (tmp_path / "own.csv").write_text(table)
    with pytest.raises(wsdengine.WsdError, match=re.escape(message)):
        wsdengine.load_lexicon("own.csv")


def test_an_lmf_extension_adds_a_sense_to_an_entry(sqlite, tmp_path):
    (tmp_path / "more.xml").write_text(
        wordnets.document(
            f'<LexiconExtension {wordnets.header("more")}><Extends id="tiny" version="1"/>'
            '<ExternalLexicalEntry id="tiny-bank-n"><Sense id="more-bank" synset="more-row"/>'
            '</ExternalLexicalEntry><Synset id="more-row" ili="" partOfSpeech="n">'
            "<Definition>a row of computers</Definition></Synset></LexiconExtension>"
        )
    )
    wsdengine.load_lexicon("more.xml")
    assert wsdengine.senses("bank")[-1].definition == "a row of computers"


@pytest.mark.parametrize("method", [None, "dfr", "lesk"])
def test_another_language_borrows_english_structure(db, tmp_path, method):
    (tmp_path / "it.xml").write_text(wordnets.italian())
    (tmp_path / "frase.conllu").write_text(ITALIAN)
    wsdengine.load_lexicon("it.xml", db=db)
    summary = wsdengine.annotate("frase.conllu", db=db, lexicon="it", method=method)
    assert summary.method == (method or "gloss-dfr")
    assert dict(rows(db, "word, definition"))["banco"] == wordnets.DEFINITION["shore"]


def test_raw_text_in_another_language_is_refused(sqlite, tmp_path):
    text = "Il banco del fiume era coperto di fango dopo la pioggia della scorsa settimana."
    (tmp_path / "it.xml").write_text(wordnets.italian())
    wsdengine.load_lexicon("it.xml")
    for lexicon in ("it", "tiny"):
        with pytest.raises(wsdengine.InputError, match="--tagger spacy:it_core_news_md"):
            wsdengine.disambiguate(text, lexicon=lexicon)


def test_a_corpus_keeps_its_lexicon(sqlite, docs, tmp_path):
    (tmp_path / "other.xml").write_text(wordnets.english("other"))
    wsdengine.load_lexicon("other.xml")
    wsdengine.annotate(docs, lexicon="other", method="dfr")
    assert wsdengine.annotate(docs, method="lesk").lexicon == "other:1"
    with pytest.raises(wsdengine.InputError, match="keeps it"):
        wsdengine.annotate(docs, lexicon="tiny")


@pytest.mark.parametrize("method", ["hybrid", "gloss-dfr", "dfr", "lesk"])
def test_a_second_lexicon_changes_no_answer_of_the_first(sqlite, tmp_path, method):
    def answers(corpus):
        text = "The bank keeps money, and the mouse ran to the river."
        wsdengine.annotate([("a", text)], corpus=corpus, method=method, lexicon="tiny")
        return rows(sqlite, "sense_key, confidence", f"corpus = '{corpus}'")

    before = answers("before")
    (tmp_path / "other.xml").write_text(wordnets.english("other"))
    wsdengine.load_lexicon("other.xml")
    assert answers("after") == before != []
