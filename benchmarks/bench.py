"""What the sections share: texts, fresh databases, and a stopwatch for whole processes."""

import json
import os
import shutil
import subprocess
import sys
import tarfile
import time
from functools import cached_property
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

import psycopg

import wsdengine
from tests.postgres import Server
from wsdengine import files
from wsdengine.methods.catalogue import METHODS

Row = dict[str, Any]
DATABASES = ("SQLite", "Postgres")
_BOOKS = ("melville-moby_dick", "chesterton-brown", "carroll-alice", "burgess-busterbrown")


class Measured(NamedTuple):
    seconds: float
    megabytes: int
    output: str


def measure(*arguments: object, cores: int = 1) -> Measured:
    """Run Python with these arguments. Peak memory is that of its largest process."""
    chosen = sorted(os.sched_getaffinity(0))[:cores]
    # A child inherits its parent's peak memory, so a small process stands between.
    command = [sys.executable, "-S", Path(__file__).with_name("stopwatch.py"), sys.executable]
    output = subprocess.check_output(
        [*command, *map(str, arguments)],
        text=True,
        preexec_fn=lambda: os.sched_setaffinity(0, chosen),
    )
    *lines, last = output.splitlines()
    seconds, kilobytes = json.loads(last)
    return Measured(seconds, round(kilobytes / 1024), "\n".join(lines))


def command(*arguments: object, cores: int = 1) -> Measured:
    return measure("-m", "wsdengine", *arguments, cores=cores)


def timed(action: Any) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def words_in(folder: Path) -> int:
    return sum(len(files.read_text(path).split()) for path in folder.iterdir())


class Bench:
    def __init__(self, data: Path, work: Path) -> None:
        self.data, self.work, self._numbers = data, work, count()
        self.wordnet = data / "lexicons/omw-en-2.0.xml.xz"
        for name in ("text/state-union", "text/gutenberg", "peers/nltk_data"):
            with tarfile.open(data / f"{name}.tar.xz") as archive:
                archive.extractall(work, filter="data")
        for path in (work / "nltk_data").rglob(""):
            path.chmod(0o755)
        os.environ["NLTK_DATA"] = str(work / "nltk_data")
        os.environ["WN_DATA_DIR"] = str(work / "wn")
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        self.speeches, self.library, self.books = (
            work / n for n in ("state_union", "gutenberg", "books")
        )
        self.books.mkdir()
        for name in _BOOKS:
            shutil.copy(self.library / f"{name}.txt", self.books)

    @cached_property
    def short_documents(self) -> list[Row]:
        """The books, cut every hundred words."""
        words = [
            word for path in sorted(self.books.iterdir()) for word in files.read_text(path).split()
        ]
        return [
            {"id": str(at), "text": " ".join(words[at : at + 100])}
            for at in range(0, len(words), 100)
        ]

    @cached_property
    def server(self) -> Server:
        return Server("shared_buffers = 1GB", "max_wal_size = 4GB")

    def close(self) -> None:
        if "server" in vars(self):
            self.server.close()

    def _prepared(self, db: str) -> str:
        """With WordNet loaded and each method's arrays built, which happens once per database."""
        wsdengine.load_lexicon(self.wordnet, db=db)
        for method in METHODS:
            wsdengine.disambiguate("The bank is closed.", db=db, method=method)
        return db

    @cached_property
    def _sqlite(self) -> str:
        return self._prepared(str(self.work / "template.db"))

    @cached_property
    def _postgres(self) -> str:
        return self._prepared(self.empty("Postgres")).rpartition("/")[2]

    def empty(self, kind: str, template: str = "template0") -> str:
        name = f"d{next(self._numbers)}"
        if kind == "SQLite":
            return str(self.work / f"{name}.db")
        with psycopg.connect(self.server.url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template} STRATEGY FILE_COPY")
        return f"{self.server.url.rpartition('/')[0]}/{name}"

    def fresh(self, kind: str = "SQLite") -> str:
        if kind == "Postgres":
            return self.empty(kind, self._postgres)
        path = self.work / "fresh.db"
        shutil.copy(self._sqlite, path)
        os.sync()
        return str(path)
