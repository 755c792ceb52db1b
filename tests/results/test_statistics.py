"""Trends, keyness, collocates and the hierarchy, against published figures and plain counting."""

import json
import math
import random
from collections import Counter, defaultdict
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest

import wsdengine
from tests.conftest import execute
from tests.support import wordnets
from tests.support.wordnets import key
from wsdengine import Correction
from wsdengine.results.statistics import counts, measures

LENDER, SHORE = key("bank", "lender"), key("bank", "shore")


@pytest.fixture(autouse=True)
def _no_kept_totals():
    counts.forget()


@pytest.fixture
def counted(db, small_batches):
    """Documents with two runs, a correction, a word corrected to no sense, and a rule."""
    rng = random.Random(16)
    records = [
        {"id": "first", "text": "The bank keeps money. The dog ran.", "year": "1998", "desk": "a"}
    ]
    for number in range(14):
        record = {"id": f"d{number}", "text": wordnets.prose(rng, rng.randint(1, 9))}
        if number % 7:
            record |= {"year": 1998 + number % 4, "desk": "ab"[number % 2]}
        records.append(record)
    wsdengine.annotate(records, db=db, method="random")
    wsdengine.run(db=db, method="gloss-dfr")
    wsdengine.correct([Correction("first", 4, SHORE), Correction("first", 26, "none")], db=db)
    wsdengine.add_rule("mouse", key("mouse", "rodent"), db=db)
    return db


class Plain:
    """The same questions, answered by counting the views' rows one by one."""

    def __init__(self, db, is_selected=lambda metadata: True, min_confidence=0):
        self.documents = {}
        for row in wsdengine.query("SELECT * FROM documents", db=db):
            if isinstance(row["metadata"], str):
                row["metadata"] = json.loads(row["metadata"])
            assert row["words"] == len(row["text"].split())
            if is_selected(row["metadata"]):
                self.documents[row["document"]] = row
        self.words = sum(row["words"] for row in self.documents.values())
        rows = wsdengine.query("SELECT * FROM sense_assignments ORDER BY start_char", db=db)
        self.all_rows = [row for row in rows if row["document"] in self.documents]
        self.rows = [row for row in self.all_rows if row["confidence"] >= min_confidence]

    def uses(self, column):
        return Counter(row[column] for row in self.rows)


UNITS = {"sense": "sense_key", "synset": "synset", "lemma": "lemma", "supersense": "supersense"}


def test_trend_equals_plain_counting(counted, monkeypatch):
    plain = Plain(counted, lambda metadata: metadata.get("desk") != "b", min_confidence=0.6)
    assert 0 < len(plain.rows) < len(plain.all_rows)
    year_of = {name: row["metadata"].get("year") for name, row in plain.documents.items()}
    year_of = {name: year and str(year) for name, year in year_of.items()}
    monkeypatch.setattr(counts, "_TEXTS_PER_QUERY", 4)
    for most_looked_up in (0, 5000):
        monkeypatch.setattr("wsdengine.results.finding.rows.MOST_LOOKED_UP", most_looked_up)
        for unit, column in UNITS.items():
            rows = wsdengine.trend(
                by="year",
                count_by=unit,
                where={"document": list(plain.documents)},
                min_confidence=0.6,
                db=counted,
            )
            assert list(dict.fromkeys(row.group for row in rows)) == ["1998", "2000", None]
            assert len(rows) == 3 * len(plain.uses(column))
            for row in rows:
                group = [name for name, year in year_of.items() if year == row.group]
                uses = [
                    use["document"]
                    for use in plain.rows
                    if use["document"] in group and use[column] == getattr(row, column)
                ]
                words = sum(plain.documents[name]["words"] for name in group)
                assert (row.uses, row.documents) == (len(uses), len(set(uses)))
                assert (row.group_words, row.group_documents) == (words, len(group))
                assert row.per_million == pytest.approx(1e6 * len(uses) / words)
                assert row.low <= row.per_million < row.high


@pytest.mark.parametrize("is_server", [False, True])
def test_keyness_equals_plain_counting(counted, monkeypatch, is_server):
    if is_server:
        monkeypatch.setattr(counts, "_WORDS_WORTH_KEEPING", 0)
        wsdengine.hierarchy(db=counted)
    part = Plain(counted, lambda metadata: metadata.get("desk") == "a")
    rest = Plain(counted, lambda metadata: metadata.get("desk") != "a")
    for unit, column in UNITS.items():
        rows = wsdengine.keyness(where={"desk": "a"}, count_by=unit, limit=0, db=counted)
        here, there = part.uses(column), rest.uses(column)
        assert {getattr(row, column): (row.uses, row.other_uses) for row in rows} == {
            item: (here[item], there[item]) for item in here + there
        }
        signed = []
        for row in rows:
            table = row.uses, part.words, row.other_uses, rest.words
            assert row.log_likelihood == measures.log_likelihood(*table)
            assert row.log_ratio == measures.log_ratio(*table)
            difference = row.per_million - row.other_per_million
            signed.append(math.copysign(row.log_likelihood, difference))
        assert signed == sorted(signed, reverse=True)
        assert signed[0] > 0 > signed[-1]


def test_keyness_against_another_corpus(counted):
    wsdengine.annotate(
        [("c", "The cheese and the cheese.")], db=counted, corpus="food", method="dfr"
    )
    (top,) = wsdengine.keyness(corpus="food", against="records", limit=1, db=counted)
    assert (top.label, top.uses, top.per_million) == ("cheese.n.01", 2, 400_000)


@pytest.mark.parametrize(("window", "min_confidence"), [(None, 0), (1, 0), (2, 0.6)])
def test_collocates_equal_plain_counting(counted, window, min_confidence):
    plain = Plain(counted, lambda metadata: "desk" in metadata, min_confidence)
    sentences, together = defaultdict(list), Counter()
    for row in plain.all_rows:
        sentences[row["document"], row["sentence"]].append(row)
    for words in sentences.values():
        sure = [(at, word) for at, word in enumerate(words) if word in plain.rows]
        nodes = [at for at, word in sure if word["lemma"] == "bank"]
        for at, word in sure:
            if at not in nodes and any(abs(at - node) <= (window or 99) for node in nodes):
                together[word["sense_key"]] += 1
    rows = wsdengine.collocates(
        "banks", window=window, where={"desk": "*"}, min_confidence=min_confidence, db=counted
    )
    assert together
    assert {row.sense_key: row.together for row in rows} == together
    node_uses, uses = plain.uses("lemma")["bank"], plain.uses("sense_key")
    for row in rows:
        assert row.uses == uses[row.sense_key]
        assert row.log_dice == measures.log_dice(row.together, node_uses, row.uses)
        expected = math.log2(row.together * plain.words / (node_uses * row.uses))
        assert row.mutual_information == pytest.approx(expected)
    assert rows == sorted(rows, key=lambda row: -row.log_dice)


def test_beside_a_large_class_a_word_that_is_there_by_chance_comes_last(sqlite):
    text = "The dog keeps water. " * 80 + "The firm keeps water. " * 80 + "A dog ate cheese. " * 5
    wsdengine.annotate([("a", text)], method="first-sense")
    rows = wsdengine.collocates(ancestor="animal.n.01")
    assert {row.lemma for row in rows[-2:]} == {"keep", "water"}
    assert rows[0].together == 5 and rows[0].log_dice < rows[-1].log_dice


def test_a_word_that_is_everywhere_does_not_lead_the_collocates(sqlite):
    text = "The dog keeps cheese. " * 3 + "The dog keeps water. " + "The firm keeps water. " * 30
    wsdengine.annotate([("a", text)], method="first-sense")
    for measure in ("log-dice", "mi"):
        first, second, *_ = wsdengine.collocates("dog", measure=measure)
        assert [(row.lemma, row.together) for row in (first, second)] == [
            ("cheese", 3),
            ("keep", 4),
        ]


def test_ancestors_gather_all_that_is_below_them(counted):
    sql = """
        SELECT h.ancestor, COUNT(*) AS uses FROM sense_assignments
        JOIN hypernyms h USING (lexicon, synset_id) GROUP BY 1
    """
    below = Counter({row["ancestor"]: row["uses"] for row in wsdengine.query(sql, db=counted)})

    def uses(**question):
        return {row.label: row.uses for row in wsdengine.trend(db=counted, **question)}

    assert uses(ancestor="animal.n.01") == {"animal.n.01": below["animal.n.01"]}
    assert uses(supersense="noun.animal") == {"noun.animal": below["animal.n.01"]}
    nested = ["thing.n.01", "ground.n.01"]
    assert uses(count_by=nested) == {name: below[name] for name in nested}
    level = wsdengine.hierarchy("thing.n.01", db=counted)
    assert level.node.uses == below["thing.n.01"]
    children = {child.synset: child.uses for child in level.children}
    assert children == {name: below[name] for name in children}
    assert uses(count_by="depth:1", pos="n") == {name: n for name, n in children.items() if n}
    assert [node.synset for node in wsdengine.hierarchy(SHORE, db=counted).path] == nested
    roots = [node.synset for node in wsdengine.hierarchy(db=counted).children]
    assert roots[0] == "thing.n.01"
    assert "quickly.r.01" not in roots


def test_kept_totals_follow_corrections_and_new_documents(sqlite, monkeypatch):
    monkeypatch.setattr(counts, "_WORDS_WORTH_KEEPING", 0)

    def shores():
        return wsdengine.hierarchy(SHORE).node.uses

    wsdengine.annotate([("a", "The bank and the shore.")], method="first-sense")
    assert shores() == 1
    wsdengine.correct(Correction("a", 4, SHORE))
    assert shores() == 2
    assert [row.uses for row in wsdengine.trend(SHORE)] == [1]
    wsdengine.annotate([("b", "The shore.")], method="first-sense")
    assert shores() == 3


def test_rows_of_an_unfinished_command_are_not_counted(counted):
    execute(counted, "UPDATE runs SET published_batch = published_batch - 1")
    shown = Plain(counted).uses("lemma")
    rows = wsdengine.keyness(where={"desk": "a"}, count_by="lemma", limit=0, db=counted)
    assert {row.lemma: row.uses + row.other_uses for row in rows} == shown


def test_a_reloaded_sense_of_ones_own_is_still_one_sense(sqlite):
    for name, definition in (("a", "first try"), ("b", "second try")):
        Path("own.csv").write_text(
            f"lemma,pos,definition,hypernym\ngizmo,n,{definition},device.n.01\n"
        )
        wsdengine.load_lexicon("own.csv")
        if name == "a":
            wsdengine.annotate([(name, "We kept the gizmo.")], method="first-sense")
    for question in ({"word": "gizmo.n.01"}, {"ancestor": "device.n.01", "count_by": "synset"}):
        (row,) = wsdengine.trend(**question)
        assert (row.label, row.uses, row.definition) == ("gizmo.n.01", 1, "second try")


ODD_FIELD = 'é "x".$[0]\''


def test_metadata_is_text_and_the_same_on_both_databases(db):
    fields = [
        {"n": 9, "date": "1999-12-31", "ok": True, ODD_FIELD: "a*"},
        {"n": "10", "date": "2000-01-05", "ok": False, ODD_FIELD: "ab"},
        {"n": 10, "date": "2000-02-01", "ok": None},
        {"n": 2.5, "date": ""},
    ]
    records = [{"id": str(n), "text": "The dog ran.", **more} for n, more in enumerate(fields)]
    wsdengine.annotate(records, db=db, method="first-sense")

    def groups(by, **options):
        return [(row.group, row.uses) for row in wsdengine.trend("dog", by=by, db=db, **options)]

    def documents(**where):
        return "".join(name for name, _ in groups("document", where=where))

    assert groups("n") == [("2.5", 1), ("9", 1), ("10", 2)]
    assert groups("n", bin=10) == [("0..<10", 2), ("10..<20", 2)]
    assert groups("date", bin="year") == [("1999", 1), ("2000", 2), (None, 1)]
    assert groups("date", bin="month")[:2] == [("1999-12", 1), ("2000-01", 1)]
    assert groups("ok") == [("false", 1), ("true", 1), (None, 2)]
    assert documents(n=10) == documents(n="10..19") == documents(date="2000..") == "12"
    assert documents(date="1999-06..2000-01") == documents(ok=[True, "false"]) == "01"
    assert documents(n=10, ok=False) == "1"
    assert documents(**{ODD_FIELD: "a*"}) == "0"
    assert documents(**{ODD_FIELD: "a?"}) == "01"
    described = {field.name: field for field in wsdengine.metadata_fields(db=db, limit=1)}
    assert (described["n"].documents, described["n"].distinct_values) == (4, 3)
    assert [(value.value, value.words) for value in described["n"].values] == [("2.5", 3)]


@pytest.fixture
def small(sqlite):
    records = [
        {
            "id": str(year),
            "text": "The dog ran to the bank.",
            "year": year,
            "desk": f"$x_{year}$ <b>",
        }
        for year in (2001, 2002, 2004)
    ]
    wsdengine.annotate(records, method="first-sense")


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("trend dog --by yaer", "Choose from: desk, year, document"),
        ("trend dog --where year=1999", "Its values are: 2001, 2002, 2004"),
        ("trend dog --where year=2001 --where document=2002", "No document meets all"),
        ("trend dog --by desk --bin 10", "not clear enough as a number or a date"),
        ("trend dog --by year --bin 0", "A bin is"),
        ("trend dog --min-confidence 80", "from 0 to 1"),
        ("trend dog --min-confidence 0.8", "first-sense, which gives no confidences"),
        ("trend dog --count-by meaning --count-by lemma", "cannot be combined"),
        ("trend dog --count-by noun", "Cannot count by 'noun'"),
        ("trend --sense none", "Name one"),
        ("trend !!", "no letters or digits"),
        ("collocates dog --count-by word --collocate-pos n", "no part of speech"),
        ("keyness --against a --against b", "one corpus"),
        ("trend dog --plot figure.jpg", ".png, .svg or .pdf"),
        ("trend cheese --plot figure.png", "nothing to plot"),
        ("senses dgo", "no word 'dgo'"),
        ("trend dog.n.09", "no sense 'dog.n.09'"),
        ("trend --supersense animal", "noun.animal"),
        ("keyness", "Say what to compare"),
        ("keyness --where year=2000..", "no documents"),
        ("collocates", "Say what to look for"),
        ("collocates dog --measure t", "log-dice, mi"),
        ("collocates dog --limit -1", "limit must be"),
        ("expand dog", "wsdengine senses WORD"),
    ],
)
def test_a_bad_question_is_explained(small, cli, command, message):
    result = cli(*command.split())
    assert result.status == 1
    assert message in result.err


@pytest.mark.parametrize(
    ("command", "first_row"),
    [
        ("trend bank --by year", {"group": "2001", "sense_key": LENDER, "uses": 1, "documents": 1}),
        ("keyness dog --where year=2001", {"other_uses": 2, "log_ratio": 0}),
        ("collocates dog --window 1", {"label": "run.v.01", "log_dice": 14}),
        ("hierarchy animal.n.01", {"synset": "dog.n.01", "uses": 3}),
        ("expand dog.n.01", {"lemma": "dog", "depth": 0}),
    ],
)
def test_each_command_prints_a_table_and_json(small, cli, command, first_row):
    printed = json.loads(cli(*command.split(), "--format", "json").out)
    assert first_row.items() <= printed[0].items()
    assert len(cli(*command.split()).out.splitlines()) == 2 + len(printed)


def test_a_trend_goes_into_a_data_frame_and_a_plot(small):
    rows = wsdengine.trend("dog", by="year", plot="years.png")
    assert pd.DataFrame(rows)["per_million"].tolist() == [1e6 / 6] * 3
    assert Path("years.png").read_bytes().startswith(b"\x89PNG")
    with pytest.raises(wsdengine.InputError, match="--overwrite"):
        wsdengine.trend("dog", by="year", plot="years.png")
    wsdengine.trend("dog", by="desk", plot="desks.svg")
    written = set(ElementTree.parse("desks.svg").getroot().itertext())
    assert {"$x_2001$ <b>", "dog.n.01: a tame animal that barks"} <= written


def test_expand_and_synset_words_give_the_words_of_a_sense(db):
    def lemmas(sense, **options):
        return [word.lemma for word in wsdengine.expand(sense, db=db, **options)]

    assert lemmas(SHORE) == lemmas("shore.n.01") == ["bank", "shore"]
    assert lemmas("animal.n.01", hyponyms=True) == [
        "animal",
        "beast",
        "dog",
        "hound",
        "mouse",
        "turkey",
    ]
    assert "hound" in lemmas("thing.n.01", hyponyms=True)
    assert "hound" not in lemmas("thing.n.01", depth=1)
    sql = "SELECT * FROM synset_words WHERE synset_id = 'tiny-shore' ORDER BY lemma"
    assert [tuple(row.values()) for row in wsdengine.query(sql, db=db)] == [
        ("tiny:1", "tiny-shore", "bank", SHORE),
        ("tiny:1", "tiny-shore", "shore", key("shore", "shore")),
    ]


def test_meanings_are_counted_and_stand_wherever_a_sense_does(counted):
    execute(
        counted,
        "INSERT INTO own_meanings SELECT c.id, s.key, 'any' FROM corpora c, senses s "
        f"WHERE s.key IN ('{LENDER}', '{SHORE}')",
    )
    plain = Counter(f"{row['lemma']} ({row['meaning']})" for row in Plain(counted).rows)
    assert {row.label: row.uses for row in wsdengine.trend(count_by="meaning", db=counted)} == plain
    for question in (["bank (any)", None], [None, "bank.n (Any)"], ["banks", "any"]):
        word, sense = question
        lines = wsdengine.concordance(word, sense=sense, limit=0, db=counted)
        assert Counter(line.meaning for line in lines) == {"any": plain["bank (any)"]}
        rows = wsdengine.trend(word, sense=sense, db=counted)
        assert {(row.sense_key, row.meaning) for row in rows} == {(LENDER, "any"), (SHORE, "any")}
    words = wsdengine.expand("bank (any)", corpus="records", db=counted)
    assert {word.lemma for word in words} == {"bank", "shore"}
    kinds = wsdengine.trend(ancestor=[LENDER, SHORE], db=counted)
    (as_one,) = wsdengine.trend(ancestor="bank (any)", db=counted)
    assert (as_one.label, as_one.uses) == ("bank (any)", sum(row.uses for row in kinds))
    most_used = wsdengine.hierarchy("bank (any)", db=counted).node
    assert most_used.uses == max(row.uses for row in kinds)


def test_a_plot_leaves_out_no_word_that_was_asked_for(counted, monkeypatch):
    monkeypatch.setattr("wsdengine.results.statistics.plot._COLOURS", ("red", "blue"))
    wsdengine.trend(["bank", "keeps money"], by="year", plot="both.svg", db=counted)
    assert "keeps money" in Path("both.svg").read_text(encoding="utf-8")
