"""One running explorer: its database, its settings, and what it keeps between requests."""

import gc
import threading
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from flask import current_app, request

import wsdengine
from wsdengine.db.database import Database
from wsdengine.db.urls import Address
from wsdengine.errors import InputError
from wsdengine.web import questions

_SECONDS_REMEMBERED = {"overview": 3600, "review": 600, "fields": 30}
"""These answers are slow, so they are kept until the senses change. They also expire, because
renaming a document or editing its metadata leaves a corpus's version as it is.
"""
_COUNTS = ("readings", "senses", "trend", "keyness", "collocates")
_SECONDS_COUNTS_ARE_REMEMBERED = 30
"""A visitor who pages on or opens another tab needs the same counts again."""
_REMEMBERED_ANSWERS = 256


class _Remembered(NamedTuple):
    answer: Any
    expires: float


class Site:
    def __init__(self, db: Address, corpus: str | None, read_only: bool) -> None:
        self.db = db
        self.corpus = corpus
        """The corpus that is meant where a request names none."""
        self.read_only = read_only
        self._answers: dict[str, _Remembered] = {}
        self._has_confidences: dict[str, bool] = {}
        # The C library keeps freed memory for the thread that used it, so only one thread learns.
        self._learner = ThreadPoolExecutor(1)
        self._of_thread = threading.local()

    @property
    def _database(self) -> Any:
        """Given as `db`, it keeps statements compiled. Each call closes it, so none is shared."""
        if not hasattr(self._of_thread, "database"):
            self._of_thread.database = Database(self.db)
        return self._of_thread.database

    def versions(self) -> dict[str, str]:
        return wsdengine.corpus_versions(db=self._database)

    def ask(
        self, name: str, parameters: Mapping[str, Any], versions: Mapping[str, str] | None = None
    ) -> Any:
        """A page that asks several questions passes the `versions` that it has already read."""
        seconds = _SECONDS_REMEMBERED.get(name)
        # Downloads can be large, so only a page's counts are kept.
        if name in _COUNTS and versions:
            seconds = _SECONDS_COUNTS_ARE_REMEMBERED
        if seconds is None:
            return questions.ask(self._database, name, parameters)
        key = repr((name, sorted(parameters.items()), versions or self.versions()))
        remembered = self._answers.get(key)
        if remembered and time.monotonic() < remembered.expires:
            return remembered.answer
        answer = questions.ask(self._database, name, parameters)
        if len(self._answers) >= _REMEMBERED_ANSWERS:
            self._answers.clear()
        self._answers[key] = _Remembered(answer, time.monotonic() + seconds)
        return answer

    def has_confidences(self, corpus: str) -> bool:
        """Whether the corpus's method gives any. Corrections do not change that."""
        if corpus not in self._has_confidences:
            overview = self.ask("overview", {"corpus": corpus})
            self._has_confidences[corpus] = bool(overview.confidence)
        return self._has_confidences[corpus]

    def forget(self) -> None:
        """An audit changes the corrected counts, and may leave the corpus's version as it is."""
        self._answers.clear()

    def learn(self, corpus: str | None, undo: bool) -> "wsdengine.Learned":
        """Learn from corrections, or undo that. Requests that come together take turns."""
        try:
            return self._learner.submit(wsdengine.learn, corpus, undo=undo, db=self.db).result()
        finally:
            self._has_confidences.clear()
            # Its model and lexicon hold few objects but much memory, so Python would leave them.
            gc.collect()


def current_site() -> Site:
    site: Site = current_app.extensions["wsdengine"]
    return site


def given_parameters() -> dict[str, Any]:
    """The address's parameters. A form sends its blank fields too, and those are dropped."""
    parameters: dict[str, Any] = {}
    for name, values in request.args.lists():
        filled = [value for value in values if value]
        if name != "where" and len(set(filled)) > 1:
            raise InputError(f"{name} takes one value, and the address has several. Keep one.")
        if filled:
            parameters[name] = filled if name == "where" else filled[0]
    return parameters
