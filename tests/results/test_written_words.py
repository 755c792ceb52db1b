"""Every written word can be found and counted, whether or not it has a sense."""

import random
import re
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wsdengine
from tests.conftest import texts
from tests.support import wordnets
from tests.support.wordnets import key
from wsdengine import Correction, Selection
from wsdengine.corpus import word_index
from wsdengine.records import FrameSpan
from wsdengine.text.segmenting import sentences
from wsdengine.text.segmenting.written import BREAK, phrase_of, spelling, written_words


def words_of(text):
    split = written_words(text)
    return [split.vocabulary[word] for word in split.word]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Firefox’s tool-bar can't", "firefox 's tool bar can't"),
        ("The U.S. paid 1,000.50 for C++", "the u.s. paid 1,000.50 for c++"),
        ("L'ÉTÉ e\u0301te\u0301 ﬁn eco\u00adnomy _so_", "l été été fin economy so"),
        ("one. (Two)\n\nthree\nfour - five", "one  two  three four  five"),
        ("北京大学 हिन्दी", "北 京 大 学 हिन्दी"),
    ],
)
def test_a_text_is_split_as_a_query_is(text, expected):
    assert words_of(text) == list(phrase_of(text)) == expected.split(" ")


@given(st.text("aB 1.-'’é\u0301\n\u00ad_北*"))
def test_each_word_is_at_its_offsets(text):
    split = written_words(text)
    for word, start, length in zip(*split[1:], strict=True):
        if split.vocabulary[word] != BREAK:
            assert spelling(text[start : start + length]) == split.vocabulary[word]


RECORDS = [
    {"id": "a", "year": 1, "text": "Firefox’s toolbar broke. The dog ate a hot dog. Dogs ran."},
    {
        "id": "b",
        "year": 2,
        "text": "A Toolbar, toolbars and ÉCLAIRS. The river\nbank. River. Bank.",
    },
]


@pytest.fixture
def annotated(db):
    wsdengine.annotate(RECORDS, db=db, method="first-sense")
    changes = [Correction("a", 39, key("hot_dog", "sausage")), Correction("a", 48, "none")]
    wsdengine.correct(changes, db=db)
    return db


def test_words_phrases_and_patterns_are_found(annotated):
    def found(*words, **options):
        return [line.word for line in wsdengine.concordance(words, db=annotated, **options)]

    assert found("toolbar") == ["toolbar", "Toolbar"]
    assert found("tool*", "firefox") == ["Firefox", "toolbar", "Toolbar", "toolbars"]
    assert found('"river bank"') == found("r?ver *") == ["river bank"]
    assert found("éclairs") == ["ÉCLAIRS"]
    assert found("toolbar", where="year=2") == ["Toolbar"]
    assert found("ran a") == found("ran. a") == found("zzz") == []
    assert found("=dog") == ["dog", "dog"]
    assert found("d*", sense="dog.n.01") == ["dog"]


def test_a_words_other_uses_are_shown_beside_its_senses(annotated):
    lines = wsdengine.concordance("dog", db=annotated)
    assert [(line.word, line.sense_key, line.multiword) for line in lines] == [
        ("dog", key("dog", "dog"), None),
        ("dog", None, "hot dog"),
        ("Dogs", None, None),
    ]
    for rows in (wsdengine.senses("dog", db=annotated), wsdengine.trend("dog", db=annotated)):
        assert [(row.other, row.uses) for row in rows if row.uses] == [
            (None, 1),
            ("none", 1),
            ("multiword", 1),
        ]
    assert wsdengine.concordance("dog", sense="multiword", db=annotated) == [lines[1]]
    assert wsdengine.concordance("dog", pos="n", db=annotated) == [lines[0]]
    assert [(row.other, row.uses) for row in wsdengine.senses("toolbar", db=annotated)] == [
        ("none", 2)
    ]


def test_a_spelling_that_was_read_as_another_word_is_still_found(sqlite):
    wsdengine.annotate([("a", "The hound and the hounds.")], method="first-sense")
    for start in (4, 18):
        wsdengine.correct(Correction("a", start, "mouse.n.01", lemma="mouse"))
    assert [(row.other, row.uses) for row in wsdengine.trend("hound")] == [("other-word", 1)]


def test_several_words_are_counted_together(annotated, caplog):
    rows = wsdengine.trend(["tool*", "river", "rivers", "zzz"], by="year", db=annotated)
    assert caplog.messages == ["No uses of 'zzz' were found."]
    assert [(row.group, row.label, row.uses) for row in rows] == [
        ("1", "tool*", 1),
        ("1", "river.n.01", 0),
        ("2", "tool*", 2),
        ("2", "river.n.01", 2),
    ]
    spelt = wsdengine.trend(["tool*", "the river"], count_by="word", db=annotated)
    assert {row.label: row.uses for row in spelt} == {"toolbar": 2, "toolbars": 1, "the river": 1}


def test_an_unknown_word_has_collocates_that_lead_to_their_lines(annotated):
    rows = wsdengine.collocates("toolbar", window=1, count_by="word", db=annotated)
    assert {row.label for row in rows} == {"'s", "broke", "a", "toolbars"}
    (row,) = wsdengine.collocates("the river", db=annotated)
    assert (row.lemma, row.together) == ("bank", 1)
    for near in ("the river", Selection.of(sense="river.n.01")):
        assert len(wsdengine.concordance("bank", near=near, db=annotated)) == 1


def test_unknown_words_are_listed_until_the_lexicon_gains_them(annotated):
    def listed():
        rows = wsdengine.query("SELECT * FROM unknown_words", db=annotated)
        return {row["word"]: (row["corpus"], row["uses"], row["documents"]) for row in rows}

    assert set(listed()) == {"firefox", "toolbar", "toolbars", "broke", "éclairs"}
    assert listed()["toolbar"] == ("records", 2, 2)
    Path("own.csv").write_text("lemma,pos,definition,hypernym\ntoolbar,n,buttons,device.n.01\n")
    wsdengine.load_lexicon("own.csv", db=annotated)
    assert set(listed()) == {"firefox", "broke", "éclairs"}


def test_the_index_follows_additions_edits_and_deletions(db, monkeypatch):
    monkeypatch.setattr(word_index, "BLOCK_CHARACTERS", 300)
    monkeypatch.setattr(word_index, "_SMALL_BLOCK_WORDS", 30)
    monkeypatch.setattr(sentences, "PASSAGE_WORDS", 20)
    rng, folder = random.Random(5), Path("docs")
    folder.mkdir()
    for step in range(4):
        for name in rng.sample("abcde", 3):
            (folder / f"{name}.txt").write_text(f"{wordnets.prose(rng, 6)} Secret{step}{name}.")
        rng.choice(sorted(folder.iterdir())).unlink()
        wsdengine.annotate(folder, prune=True, method="first-sense", db=db)
        stored = texts(db)
        expected = Counter(re.findall(r"\w+", " ".join(stored.values()).lower()))
        rows = wsdengine.trend(count_by="word", db=db)
        assert {row.label: row.uses for row in rows} == expected
        lines = wsdengine.concordance("*", limit=0, db=db)
        assert len(lines) == expected.total()
        assert all(stored[line.document].startswith(line.word, line.start_char) for line in lines)
        kept = wsdengine.query("SELECT word FROM unlisted_words WHERE word LIKE 'secret%'", db=db)
        assert {row["word"] for row in kept} == {word for word in expected if "secret" in word}
    wsdengine.drop_corpus("docs", db=db)
    assert not wsdengine.query("SELECT words FROM word_blocks", db=db)


def test_keyness_counts_written_words_across_corpora(annotated):
    wsdengine.annotate([("c", "A toolbar. Zebras!")], corpus="zoo", method="dfr", db=annotated)
    rows = wsdengine.keyness(corpus="zoo", against="records", count_by="word", db=annotated)
    by_word = {row.label: (row.uses, row.other_uses, row.other_documents) for row in rows}
    assert (by_word["zebras"], by_word["toolbar"]) == ((1, 0, 0), (1, 2, 2))


def test_a_layouts_frame_is_not_searched(sqlite):
    document = wsdengine.Document("a", "Zed: Zed ran.", frame=[FrameSpan(0, 4)])
    wsdengine.annotate([document], method="first-sense")
    assert [line.start_char for line in wsdengine.concordance("zed")] == [5]
