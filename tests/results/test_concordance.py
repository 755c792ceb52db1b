"""Look-ups by word: concordance lines, senses, and the views of a corpus that pages show."""

import random
from collections import Counter

import pytest

import wsdengine
from tests.conftest import rows, texts
from tests.support import wordnets
from tests.support.wordnets import key
from wsdengine import Correction
from wsdengine.results import concordance, documents, overview
from wsdengine.results.lookup import Lemma
from wsdengine.text.segmenting import sentences

RECORDS = [
    {"id": "a", "year": 2020, "text": "The zebra, a Dog barked. An  old dog ate."},
    {"id": "B", "year": 2021, "text": "My bold dog: Cheese. The bank keeps money."},
    {"id": "c", "year": 2022, "text": "Dog days. The mouse ran to the bank of the river."},
]


@pytest.fixture
def annotated(db):
    wsdengine.annotate(RECORDS, db=db, method="gloss-dfr")
    return db


@pytest.fixture
def prose(db, monkeypatch):
    monkeypatch.setattr(sentences, "PASSAGE_WORDS", 30)
    rng = random.Random(3)
    records = [{"id": f"d{n}", "half": n % 2, "text": wordnets.prose(rng, 14)} for n in range(7)]
    wsdengine.annotate(records, db=db, method="gloss-dfr")
    return db


def places(lines):
    return [(line.document, line.start_char) for line in lines]


def test_lines_sort_by_the_nearest_words_whatever_the_width(annotated):
    for width in (3, 40):
        by_left = wsdengine.concordance("dog", sort="left", width=width, db=annotated)
        assert places(by_left) == [("c", 0), ("a", 13), ("B", 8), ("a", 33)]
        by_right = wsdengine.concordance("dog", sort="right", width=width, db=annotated)
        assert places(by_right) == [("a", 33), ("a", 13), ("B", 8), ("c", 0)]
    assert (by_right[0].left, by_right[0].right) == ("The zebra, a Dog barked. An old ", " ate.")
    assert by_right[0].synset == "dog.n.01"


def test_lines_and_counts_follow_the_filters(annotated):
    where = {"year": ["2021", "2022"]}
    assert places(wsdengine.concordance("dog", where=where, db=annotated)) == [("B", 8), ("c", 0)]
    assert sum(sense.uses for sense in wsdengine.senses("dog", where=where, db=annotated)) == 2
    wsdengine.correct(Correction("B", 25, "bank.n.01"), db=annotated)
    assert places(wsdengine.concordance("bank", min_confidence=1, db=annotated)) == [("B", 25)]
    assert [s.uses for s in wsdengine.senses("bank.n.01", min_confidence=1, db=annotated)] == [1]
    with pytest.raises(wsdengine.InputError, match="metadata field"):
        wsdengine.concordance("dog", where={"yaer": 2020}, db=annotated)


def test_both_ways_of_finding_lines_agree_with_the_view(prose, monkeypatch):
    odd = "document IN ('d1', 'd3', 'd5')"
    expected = rows(prose, "document, start_char AS at, word", f"pos = 'n' AND {odd}")
    expected = [row for row in expected if row[-1].lower().startswith("bank")]
    monkeypatch.setattr("wsdengine.results.finding.rows._FEW_WORDS", 0)
    monkeypatch.setattr(concordance, "_WORDS_A_GLANCE", 5)
    for most_looked_up in (0, 300):
        monkeypatch.setattr("wsdengine.results.finding.rows.MOST_LOOKED_UP", most_looked_up)
        options = {"pos": "n", "where": {"half": 1}, "db": prose}
        lines = wsdengine.concordance("bank", limit=0, **options)
        assert [line.start_char for line in lines] == [row[-2] for row in expected] != []
        assert wsdengine.concordance("bank", offset=1, limit=2, **options) == lines[1:3]
    for line in lines:
        spaced = " ".join(texts(prose)[line.document].split())
        assert (line.left + line.word + line.right).strip() in spaced


def test_a_sample_is_random_and_repeatable(prose):
    def draw(size, seed, **options):
        return wsdengine.concordance("bank", sample=size, seed=seed, db=prose, **options)

    everything = wsdengine.concordance("bank", limit=0, db=prose)
    sample = draw(5, 1)
    assert sample == [line for line in everything if line in sample] == draw(5, 1)
    assert len(sample) == 5
    assert sample != draw(5, 2)
    assert sorted(places(draw(5, 1, sort="left"))) == places(sample)
    assert draw(10_000, 1) == everything


def test_a_senses_name_lists_that_sense(annotated):
    for name in ("bank.n.02", key("bank", "shore"), "tiny-shore"):
        listed = wsdengine.senses(name, db=annotated)
        assert key("bank", "shore") in [sense.sense_key for sense in listed]
        assert {sense.synset_id for sense in listed} == {"tiny-shore"}


def test_a_form_leads_to_its_lemma(annotated):
    assert wsdengine.lemmas_of("Mice", db=annotated) == [Lemma("mouse", "n")]
    assert wsdengine.lemmas_of("zzz", db=annotated) == []


def test_a_plural_is_found_although_it_is_also_a_rare_word(wordnet):
    def lemmas(word):
        return {sense.lemma for sense in wsdengine.senses(word, db=wordnet)}

    assert lemmas("banks") == {"banks", "bank"}
    assert lemmas("years") == {"years", "year"}
    assert lemmas("bed") == {"bed"}
    assert lemmas("boss") == {"boss"}
    assert lemmas("building") == {"building"}


def test_conditions_may_be_written_as_on_the_command_line(sqlite):
    records = [{"id": year, "year": year, "text": "The dog ran."} for year in (1999, 2000, 2001)]
    wsdengine.annotate(records, method="first-sense")
    for where in ("year=2000..", ["year=2000", "year=2001"], {"year": "2000.."}):
        assert [line.document for line in wsdengine.concordance("dog", where=where)] == [
            "2000",
            "2001",
        ]


def test_a_whole_number_matches_the_float_that_a_data_frame_made_of_it(sqlite):
    wsdengine.annotate({"id": "a", "year": 2020.0, "text": "The dog."}, method="first-sense")
    assert len(wsdengine.list_documents(where={"year": 2020})) == 1


def test_a_document_reads_back_whole_and_by_pages(prose, monkeypatch):
    monkeypatch.setattr(documents, "_WORDS_A_PAGE", 25)
    whole = wsdengine.read_document("d2", db=prose)
    assert (whole.text, whole.metadata) == (texts(prose)["d2"], {"half": 0})
    assert [(word.word, word.sense_key) for word in whole.words] == rows(
        prose, "word, sense_key", "document = 'd2'"
    )
    assert "".join(gap + (word.word if word else "") for gap, word in whole.pieces()) == whole.text
    pages = [wsdengine.read_document("d2", page=n + 1, db=prose) for n in range(whole.pages)]
    assert len(pages) > 1
    assert "".join(page.text for page in pages) == whole.text
    assert [word for page in pages for word in page.words] == whole.words
    assert wsdengine.read_document("d2", at=pages[1].start_char, db=prose) == pages[1]
    with pytest.raises(wsdengine.InputError, match="no page"):
        wsdengine.read_document("d2", page=whole.pages + 1, db=prose)


def test_documents_are_listed_by_name(annotated):
    listed = wsdengine.list_documents(limit=2, db=annotated)
    assert ([(one.document, one.words) for one in listed], listed.total) == (
        [("a", 9), ("B", 8)],
        3,
    )
    (only,) = wsdengine.list_documents(containing="b", where={"year": "2020..2021"}, db=annotated)
    assert only.metadata == {"year": 2021}


def test_the_overview_and_the_vocabulary_agree_with_the_view(prose, monkeypatch):
    first = wsdengine.concordance("bank", limit=1, db=prose)[0]
    wsdengine.correct(Correction(first.document, first.start_char, "none"), db=prose)
    facts = wsdengine.overview(db=prose)
    supersenses = Counter(name for (name,) in rows(prose, "supersense"))
    assert {row.supersense: row.uses for row in facts.supersenses} == supersenses
    assert (facts.documents, facts.assignments) == (7, supersenses.total())
    tenths = Counter(
        min(int(round(confidence * 10_000) // 1000), 9)
        for (confidence,) in rows(prose, "confidence", "decided_by <> 'only-sense'")
    )
    assert [band.share for band in facts.confidence] == [
        tenths[n] / tenths.total() for n in range(10)
    ]
    banks = rows(prose, "sense_key, meaning", "lemma = 'bank' AND pos = 'n'")
    senses, meanings = map(set, zip(*banks, strict=True))
    bank = overview.AmbiguousWord("bank", "n", len(banks), len(senses), len(meanings))
    assert bank in facts.ambiguous_words

    vocabulary = wsdengine.vocabulary(examples=3, db=prose)
    assert {(sense.sense_key,): sense.uses for sense in vocabulary} == Counter(
        rows(prose, "sense_key")
    )
    assert [sense.example is not None for sense in vocabulary[:4]] == [True, True, True, False]
    for sense in vocabulary[:3]:
        lines = wsdengine.concordance(sense=sense.sense_key, limit=0, db=prose)
        surest = max(lines, key=lambda line: line.confidence)
        assert places([sense.example]) == places([surest])


def test_a_corpus_gets_a_new_version_with_each_change(annotated):
    versions = [wsdengine.corpus_versions(db=annotated)["records"]]
    for change in (
        lambda: wsdengine.correct(Correction("B", 25, "bank.n.01"), db=annotated),
        lambda: wsdengine.correct(Correction("B", 25, "bank.n.02"), db=annotated),
        lambda: wsdengine.annotate(RECORDS[1:], prune=True, method="gloss-dfr", db=annotated),
        lambda: wsdengine.run(method="lesk", db=annotated),
    ):
        change()
        versions.append(wsdengine.corpus_versions(db=annotated)["records"])
    assert len(set(versions)) == 5
    assert wsdengine.corpus_versions(db=annotated)["records"] == versions[-1]
