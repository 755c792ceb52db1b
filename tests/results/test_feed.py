"""`documents.version`, `export --since` and `export --where`."""

import json
import random
from pathlib import Path

import pytest

import wsdengine
from tests.results import test_speakers
from tests.support import wordnets
from tests.support.wordnets import key
from wsdengine import Correction, Document

SHORE = key("bank", "shore")
RECORDS = [("a", "The bank has cheese."), ("b", "The bank has hot cheese."), ("c", "A dog ran.")]


def feed(db, since, **options):
    wsdengine.export("feed.jsonl", db=db, since=since, overwrite=True, **options)
    return [json.loads(line) for line in Path("feed.jsonl").read_text().splitlines()]


class Index:
    """What a search engine would hold, if it were given nothing but the feed."""

    def __init__(self, db, **options):
        self.db, self.options, self.version, self.lines = db, options, 0, {}

    def follow(self):
        lines = feed(self.db, self.version, **self.options)
        for line in lines:
            self.version = max(self.version, line["version"])
            self.lines.pop(line["document"], None)
            if not line["removed"]:
                self.lines[line["document"]] = line
        return sorted(line["document"] for line in lines)


def test_only_what_changed_is_written(db):
    wsdengine.annotate(RECORDS, db=db, method="gloss-dfr")
    index = Index(db)
    assert index.follow() == ["a", "b", "c"]
    assert index.lines["c"]["text"] == "A dog ran."
    assert index.lines["c"]["synsets"] == ["tiny-dog", "tiny-run"]
    assert index.lines["c"]["ancestors"] == ["tiny-animal", "tiny-move", "tiny-thing"]
    wsdengine.annotate(RECORDS, db=db, method="gloss-dfr")
    assert index.follow() == []
    wsdengine.correct(Correction("a", 4, SHORE), db=db)
    assert index.follow() == ["a"]
    wsdengine.add_rule("bank", SHORE, db=db)
    assert index.follow() == ["b"]
    wsdengine.learn(db=db)
    assert "c" not in index.follow()
    wsdengine.annotate(RECORDS[:2], db=db, prune=True)
    assert (index.follow(), sorted(index.lines)) == (["c"], ["a", "b"])
    versions = wsdengine.query("SELECT document, version FROM documents", db=db)
    assert all(index.lines[row["document"]]["version"] == row["version"] for row in versions)


def test_an_index_that_follows_the_feed_equals_one_that_is_built_afresh(db):
    rng, folder, index = random.Random(3), Path("docs"), Index(db)
    folder.mkdir()

    def annotate(method="gloss-dfr"):
        wsdengine.annotate(folder, db=db, method=method, prune=True)

    def write(name):
        (folder / f"{name}.txt").write_text(f"The bank has cheese. {wordnets.prose(rng, 2)}")

    def any_file():
        return rng.choice(sorted(folder.iterdir()))

    def correct():
        name = rng.choice(sorted(index.lines))
        wsdengine.correct(Correction(name, 4, rng.choice([SHORE, "none"])), db=db)

    steps = [
        lambda: (write(rng.random()), annotate()),
        lambda: (write(any_file().stem), annotate()),
        lambda: (write(rng.random()), wsdengine.ingest(folder, db=db)),
        lambda: (any_file().unlink(), annotate()),
        lambda: (any_file().rename(folder / f"{rng.random()}.txt"), annotate()),
        lambda: (correct(), wsdengine.learn(db=db, method="gloss-dfr")),
        lambda: annotate("first-sense"),
        lambda: wsdengine.add_rule("mouse", rng.choice(["mouse.n.01", "none"]), db=db),
        lambda: wsdengine.use_run(1, db=db),
    ]
    for name in "abcd":
        write(name)
    annotate()
    index.follow()
    for step in rng.sample(steps * 2, 2 * len(steps)):
        step()
        index.follow()
        assert index.lines == {line["document"]: line for line in feed(db, 0)}


def test_where_keeps_to_some_documents_and_a_feed_drops_those_that_leave(sqlite):
    def annotate(*years):
        named = zip(RECORDS, years, strict=True)
        wsdengine.annotate([Document(*record, {"year": year}) for record, year in named])

    annotate(1990, 1995, 2005)
    assert wsdengine.export("rows.csv", where="year=2000..") == 2
    index = Index(sqlite, where="year=1990..1999")
    assert index.follow() == ["a", "b"]
    annotate(1990, 2001, 2005)
    index.follow()
    assert list(index.lines) == ["a"]


def test_where_can_keep_to_one_speaker(sqlite):
    Path("talk.txt").write_text(test_speakers.FIRST)
    wsdengine.annotate("talk.txt", method="first-sense")
    counts = [
        wsdengine.export("rows.jsonl", where=where, overwrite=True)
        for where in ("speaker=Ann", "speaker!=Ann", None)
    ]
    assert 0 < counts[0] < counts[2] == counts[0] + counts[1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["f.csv", "--since", 0], "Name a .jsonl file"),
        (["f.jsonl", "--since", 0, "--run", 1], "leave out --run"),
        (["f.jsonl", "--since", 999], "no version 999"),
    ],
)
def test_a_feed_that_cannot_be_written_is_refused(sqlite, cli, arguments, message):
    wsdengine.annotate(RECORDS, method="first-sense")
    result = cli("export", *arguments)
    assert result.status and message in result.err
    assert not Path(arguments[0]).exists()
