"""What the sections share: texts and fresh databases, each made when it is first needed."""

import json
import lzma
import os
import shutil
import tarfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

import wsdengine
from benchmarks.databases import POSTGRES, SQLITE, Databases
from benchmarks.systems import System
from wsdengine import files

Row = dict[str, Any]
"""One line of a section's table, by column."""

_BOOKS = ("melville-moby_dick", "chesterton-brown", "carroll-alice", "burgess-busterbrown")
_SHORT_DOCUMENT_WORDS = 100
_POSTS = 3000


def words_in(folder: Path) -> int:
    return sum(len(files.read_text(path).split()) for path in folder.iterdir())


@dataclass(frozen=True)
class Choices:
    """What to measure. The options of `python -m benchmarks` explain each field."""

    systems: list[System]
    databases: list[str]
    test_set: str
    speeches: int
    book_words: int
    scale_words: list[int]
    feature_words: list[int]
    worker_words: int
    corpus_method: str


class Bench:
    """`cache` holds unpacked data and the prepared lexicon, and can serve later commands too."""

    def __init__(self, data: Path, cache: Path, choices: Choices) -> None:
        self.data = data
        self.choices = choices
        self.systems = choices.systems
        self.wordnet = data / "lexicons/omw-en-2.0.xml.xz"
        self.cache = cache
        self.scratch = Path(mkdtemp(dir=cache))
        self.databases = Databases(self.scratch, "shared_buffers = 1GB", "max_wal_size = 4GB")
        self._last_fresh: dict[str, str] = {}
        os.environ["WN_DATA_DIR"] = str(cache / "wn")
        # Without compiled modules, every command would start more slowly than it does for users.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)

    def close(self) -> None:
        self.databases.close()
        shutil.rmtree(self.scratch)

    def all_words(self, suffix: str) -> Path:
        """A file of the chosen all-words test set."""
        return self.data / "all-words" / f"{self.choices.test_set}.{suffix}"

    def unpacked(self, archive: str, folder: str) -> Path:
        if not (self.cache / folder).exists():
            with tarfile.open(self.data / archive) as opened:
                opened.extractall(self.scratch, filter="data")
            (self.scratch / folder).rename(self.cache / folder)
        return self.cache / folder

    @property
    def speeches(self) -> Path:
        return self.last_speeches(self.choices.speeches)

    @property
    def all_speeches(self) -> Path:
        return self.unpacked("text/state-union.tar.xz", "state_union")

    @property
    def library(self) -> Path:
        return self.unpacked("text/gutenberg.tar.xz", "gutenberg")

    @cached_property
    def books(self) -> Path:
        """Four novels, each cut short in proportion if they have more words than were chosen."""
        texts = {name: files.read_text(self.library / f"{name}.txt") for name in _BOOKS}
        share = self.choices.book_words / sum(len(text.split()) for text in texts.values())
        folder = self.scratch / "books"
        folder.mkdir()
        for name, text in texts.items():
            (folder / f"{name}.txt").write_bytes(text[: round(share * len(text))].encode())
        return folder

    @cached_property
    def posts(self) -> Path:
        """Questions and answers from Stack Exchange, taken evenly, with a file for each."""
        with lzma.open(self.data / "text/forums.jsonl.xz") as lines:
            records = map(json.loads, lines)
            texts = [record["text"] for record in records if record["source"].startswith("se-")]
        folder = self.scratch / "posts"
        folder.mkdir()
        for number in range(_POSTS):
            (folder / f"{number}.txt").write_bytes(texts[number * len(texts) // _POSTS].encode())
        return folder

    def last_speeches(self, number: int) -> Path:
        """At most as many as were chosen."""
        number = min(number, self.choices.speeches)
        folder = self.scratch / f"speeches-{number}"
        if not folder.exists():
            folder.mkdir()
            for path in sorted(self.all_speeches.iterdir())[-number:]:
                shutil.copy(path, folder)
        return folder

    @cached_property
    def short_documents(self) -> list[Row]:
        """The books, cut every hundred words."""
        words = " ".join(map(files.read_text, sorted(self.books.iterdir()))).split()
        return [
            {"id": str(first), "text": " ".join(words[first : first + _SHORT_DOCUMENT_WORDS])}
            for first in range(0, len(words), _SHORT_DOCUMENT_WORDS)
        ]

    def fresh_database(self, kind: str = SQLITE) -> str:
        """With WordNet and no corpus. The last one of its kind is deleted."""
        if kind in self._last_fresh:
            self.databases.discard(self._last_fresh[kind])
        template = self._postgres_template if kind == POSTGRES else self.lexicon_database
        self._last_fresh[kind] = self.databases.copy(template)
        os.sync()  # The copy must not be written out while a command is being timed.
        return self._last_fresh[kind]

    @cached_property
    def lexicon_database(self) -> str:
        """A SQLite database with WordNet, for sections that store nothing."""
        return self._prepared(str(self.cache / "lexicon.db"))

    @cached_property
    def _postgres_template(self) -> str:
        return self._prepared(self.databases.empty(POSTGRES))

    def _prepared(self, db: str) -> str:
        """Load WordNet and build each system's arrays, which users wait for only once."""
        wsdengine.load_lexicon(self.wordnet, db=db)
        others = {"hybrid", "gloss-dfr", self.choices.corpus_method}  # Some sections name these.
        for system in [*self.systems, *(System(method, {}) for method in sorted(others))]:
            system.prepare(db)
        return db
