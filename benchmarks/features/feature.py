"""A feature, as each interface asks for it, and the corpus that it is asked of."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import wsdengine

Action = Callable[[], object]


class Request(NamedTuple):
    path: str
    corpus: str
    body: dict[str, Any] | None = None
    """With a body it is a POST, and otherwise a GET."""


class Feature(NamedTuple):
    """An interface that lacks the feature has None."""

    name: str
    command: str | None = None
    """The command line, without --db."""
    call: Action | None = None
    request: Request | None = None
    sql: Action | None = None
    prepare: Action = lambda: None
    """Called before each timing, so that every interface has the same work to do."""
    rows: int | None = None
    """How many it writes, if its speed is to be given in rows a second."""


@dataclass(frozen=True)
class Subject:
    db: str
    corpus: str
    other_corpus: str
    folder: Path
    """For the files that features write."""

    def command(self, words: str) -> str:
        return f"{words} --corpus {self.corpus}"

    def call(self, function: Callable[..., object], *arguments: object, **options: Any) -> Action:
        return lambda: function(*arguments, db=self.db, corpus=self.corpus, **options)

    def request(self, path: str, body: dict[str, Any] | None = None) -> Request:
        return Request(path, self.corpus, body)

    def select(self, columns: str, rest: str = "") -> list[dict[str, Any]]:
        """Rows of `sense_assignments`. `rest` follows the condition that picks the corpus."""
        sql = f"SELECT {columns} FROM sense_assignments WHERE corpus = :corpus {rest}"
        return list(wsdengine.query(sql, {"corpus": self.corpus}, db=self.db))

    def runs(self) -> list[int]:
        """The oldest comes first."""
        listed = wsdengine.list_runs(db=self.db)
        return sorted(info.run for info in listed if info.corpus == self.corpus)
