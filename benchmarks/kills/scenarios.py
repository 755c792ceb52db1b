"""The commands to kill, and the databases that they start from.

The text and the wordnet are the tests' made-up ones, so that a command takes under a second.
"""

import random
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from pathlib import Path

import wsdengine
from benchmarks.databases import POSTGRES, Databases
from benchmarks.kills.command import Action
from tests.support import releases, wordnets

_FILES = 16
_TABLE_ROWS = 12


class Place(StrEnum):
    ONE_PROCESS = "one process"
    POOL = "a pool"
    DASK = "Dask"


@dataclass(frozen=True)
class Scenario:
    name: str
    action: Action
    start: str
    """The database before the command. It is only ever copied."""
    kind: str
    place: Place = Place.ONE_PROCESS
    is_atomic: bool = True
    """Whether readers must see the senses from before it or after it, and never a mixture."""


def prepare(folder: Path, databases: Databases, kinds: list[str], scheduler: str) -> list[Scenario]:
    workshop = _Workshop(folder, databases, scheduler)
    _write_documents(workshop.documents)
    scenarios = [scenario for kind in kinds for scenario in workshop.scenarios(kind)]
    _change_documents(workshop.documents)
    return scenarios


class _Workshop:
    def __init__(self, folder: Path, databases: Databases, scheduler: str) -> None:
        self.documents = folder / "documents"
        self._databases = databases
        self._scheduler = scheduler
        self._wordnet = folder / "wordnet.xml"
        self._wordnet.write_text(wordnets.english())
        self._first_release = folder / "first-release"
        releases.unpack(releases.FIRST, self._first_release)

    def scenarios(self, kind: str) -> Iterator[Scenario]:
        reading = {"source": self.documents, "lexicon": str(self._wordnet), "language": "en"}
        ingest = partial(wsdengine.ingest, **reading)
        annotate = partial(wsdengine.annotate, method="gloss-dfr", **reading)
        run = partial(wsdengine.run, method="hybrid")

        empty = self._databases.empty(kind)
        with_lexicon = self._databases.empty(kind)
        wsdengine.load_lexicon(self._wordnet, db=with_lexicon)
        corrected = self._databases.copy(with_lexicon)
        annotate(db=corrected)
        _correct_some_rows(corrected)

        yield Scenario("upgrade", _upgrade, self._written_by_first_release(kind), kind)
        yield Scenario("first annotate", annotate, empty, kind, is_atomic=False)
        yield Scenario("ingest", ingest, with_lexicon, kind)
        yield Scenario("run", run, corrected, kind)
        yield Scenario("learn", wsdengine.learn, corrected, kind)
        pruning = partial(annotate, prune=True)
        yield Scenario("annotate after edits", pruning, corrected, kind, is_atomic=False)

        places = {Place.POOL: {"workers": 2}}
        if kind == POSTGRES:
            places[Place.DASK] = {"scheduler": self._scheduler}
        for place, where in places.items():
            yield Scenario("annotate", partial(annotate, **where), with_lexicon, kind, place)
            yield Scenario("run", partial(run, **where), corrected, kind, place)

    def _written_by_first_release(self, kind: str) -> str:
        db = self._databases.empty(kind)
        command = [sys.executable, "-m", "wsdengine", "annotate", self.documents, "--db", db]
        options = ["--lexicon", self._wordnet, "--method", "dfr"]
        subprocess.run(
            [*command, *options], cwd=self._first_release, check=True, capture_output=True
        )
        return db


def _upgrade(db: str, **_: object) -> None:
    wsdengine.upgrade_db(db=db)


def _write_documents(folder: Path) -> None:
    """Files, of which the first has several passages, and a table whose rows have no ids."""
    folder.mkdir()
    rng = random.Random(0)
    for number in range(_FILES):
        sentences = 30 if number else 400
        (folder / f"{number}.txt").write_text(wordnets.prose(rng, sentences))
    rows = [wordnets.prose(rng, 10) for _ in range(_TABLE_ROWS)]
    (folder / "table.csv").write_text("\n".join(["text", *rows]))


def _change_documents(folder: Path) -> None:
    """Edit, delete, rename, swap and add files, and push the table's rows down by one."""
    rng = random.Random(1)
    for name in ("0.txt", "1.txt"):
        (folder / name).write_text((folder / name).read_text() + " The bank is cold.")
    (folder / "2.txt").unlink()
    (folder / "3.txt").rename(folder / "renamed.txt")
    fourth, fifth = (folder / "4.txt").read_text(), (folder / "5.txt").read_text()
    (folder / "4.txt").write_text(fifth)
    (folder / "5.txt").write_text(fourth)
    (folder / "new.txt").write_text(wordnets.prose(rng, 30))
    header, *rows = (folder / "table.csv").read_text().splitlines()
    (folder / "table.csv").write_text("\n".join([header, wordnets.prose(rng, 10), *rows]))


def _correct_some_rows(db: str) -> None:
    """Nearly every document gets a correction, and one word gets a rule."""
    rows = wsdengine.query(
        "SELECT document, start_char, second_sense_key FROM sense_assignments "
        "WHERE lemma = 'bank' ORDER BY document, start_char",
        db=db,
    )
    last_in_document = {row["document"]: row for row in rows}
    corrections = [
        wsdengine.Correction(row["document"], row["start_char"], row["second_sense_key"])
        for row in last_in_document.values()
    ]
    wsdengine.correct(corrections, db=db)
    wsdengine.add_rule("mouse", wordnets.key("mouse", "pointer"), db=db)
