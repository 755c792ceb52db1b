"""The commands to kill, and the databases that they start from.

The text, the wordnet and the dictionary are the tests' made-up ones, so that a command is quick.
The language model is the tests' stand-in.
"""

import random
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import partial
from pathlib import Path
from unittest.mock import patch

import wsdengine
from benchmarks.databases import POSTGRES, Databases
from benchmarks.kills import snapshots
from benchmarks.kills.command import Action
from tests.support import releases, tiny_dictionary, wordnets
from tests.support.chat_server import Asked, ChatServer, answering
from wsdengine.lexicon import dictionary

ANSWERS = 18
"""The size of an audit, and the budget of `teach`."""
_FILES = 16
_TABLE_ROWS = 12
_RELEASES = {"0.1.0": releases.FIRST, "0.2.0": releases.SECOND}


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
    atomic_part: Callable[[str], snapshots.Rows] | None = snapshots.senses
    """What readers must see as it was before the command or after it, and never as a mixture."""
    chooses_uses: bool = False
    """Whether it asks a language model about uses of its own choosing."""


def prepare(
    folder: Path, databases: Databases, kinds: list[str], scheduler: str, model: ChatServer
) -> list[Scenario]:
    dictionary.FOLDER = tiny_dictionary.write(folder / "dictionary")
    model.respond = answering(_sense_by_text)
    workshop = _Workshop(folder, databases, scheduler, model.url)
    _write_documents(workshop.documents)
    scenarios = [scenario for kind in kinds for scenario in workshop.scenarios(kind)]
    _change_documents(workshop.documents)
    return scenarios


class _Workshop:
    def __init__(self, folder: Path, databases: Databases, scheduler: str, model_url: str) -> None:
        self._folder = folder
        self._model = {"model": "stand-in", "url": model_url}
        self.documents = folder / "documents"
        self._databases = databases
        self._scheduler = scheduler
        self._wordnet = folder / "wordnet.xml"
        self._wordnet.write_text(wordnets.english())
        for commit in _RELEASES.values():
            releases.unpack(commit, folder / commit)
        # It lacks the last senses, and groups the others otherwise.
        self._older_dictionary = tiny_dictionary.write(
            folder / "older-dictionary", tiny_dictionary.SENSES[:3], tiny_dictionary.MEANINGS[:1]
        )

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

        # An upgrade changes the view's columns, and adds the supplement in a second transaction.
        upgrade = partial(Scenario, action=_upgrade, kind=kind, atomic_part=snapshots.sense_keys)
        for version, commit in _RELEASES.items():
            yield upgrade(f"upgrade from {version}", start=self._written_by(commit, kind))
        outdated = self._with_older_dictionary(annotate, kind)
        yield Scenario("upgrade of the supplement", _upgrade, outdated, kind)
        yield Scenario("first annotate", annotate, empty, kind, atomic_part=None)
        yield Scenario("ingest", ingest, with_lexicon, kind)
        yield Scenario("run", run, corrected, kind)
        yield Scenario("learn", wsdengine.learn, corrected, kind)
        pruning = partial(annotate, prune=True)
        yield Scenario("annotate after edits", pruning, corrected, kind, atomic_part=None)
        yield Scenario("audit", _audit, corrected, kind)
        answer = partial(wsdengine.answer_audit, "bank", **self._model)
        audited = self._databases.copy(corrected)
        _audit(audited)
        yield Scenario("audit by a model", answer, audited, kind, atomic_part=None)
        teach = partial(wsdengine.teach, uses=ANSWERS, **self._model)
        yield Scenario("teach", teach, corrected, kind, atomic_part=None, chooses_uses=True)

        places = {Place.POOL: {"workers": 2}}
        if kind == POSTGRES:
            places[Place.DASK] = {"scheduler": self._scheduler}
        for place, where in places.items():
            yield Scenario("annotate", partial(annotate, **where), with_lexicon, kind, place)
            yield Scenario("run", partial(run, **where), corrected, kind, place)

    def _written_by(self, commit: str, kind: str) -> str:
        db = self._databases.empty(kind)
        command = [sys.executable, "-m", "wsdengine", "annotate", self.documents, "--db", db]
        options = ["--lexicon", self._wordnet, "--method", "dfr"]
        subprocess.run(
            [*command, *options], cwd=self._folder / commit, check=True, capture_output=True
        )
        return db

    def _with_older_dictionary(self, annotate: Action, kind: str) -> str:
        db = self._databases.empty(kind)
        with patch.object(dictionary, "FOLDER", self._older_dictionary):
            annotate(db=db)
            _correct_some_rows(db)
        return db


def _upgrade(db: str, **_: object) -> None:
    wsdengine.upgrade_db(db=db)


def _audit(db: str, **_: object) -> None:
    wsdengine.audit("bank", uses=ANSWERS, db=db)


def _sense_by_text(use: Asked) -> int:
    """A use gets the same sense in any request, and in whatever order the senses are listed."""
    senses = [line.partition(" ")[2] for line in use.senses]
    return senses.index(sorted(senses)[len(use.text) % len(senses)]) + 1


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
