"""One running explorer: its database, its settings, and what it keeps between requests."""

import gc
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

from flask import current_app, request

import wsdengine
from wsdengine.db.urls import Address
from wsdengine.errors import InputError
from wsdengine.web import questions

_SECONDS_REMEMBERED = {"overview": 3600, "lemmas": 3600, "review": 600, "fields": 30}
"""These answers are slow, so they are kept until the senses change. They also expire, because
renaming a document or editing its metadata leaves a corpus's version as it is.
"""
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
        # The C library keeps freed memory for the thread that used it, so only one thread learns.
        self._learner = ThreadPoolExecutor(1)

    def versions(self) -> dict[str, str]:
        return wsdengine.corpus_versions(db=self.db)

    def ask(
        self, name: str, parameters: Mapping[str, Any], versions: Mapping[str, str] | None = None
    ) -> Any:
        """A page that asks several questions passes the `versions` that it has already read."""
        if name not in _SECONDS_REMEMBERED:
            return questions.ask(self.db, name, parameters)
        key = repr((name, sorted(parameters.items()), versions or self.versions()))
        remembered = self._answers.get(key)
        if remembered and time.monotonic() < remembered.expires:
            return remembered.answer
        answer = questions.ask(self.db, name, parameters)
        if len(self._answers) >= _REMEMBERED_ANSWERS:
            self._answers.clear()
        self._answers[key] = _Remembered(answer, time.monotonic() + _SECONDS_REMEMBERED[name])
        return answer

    def learn(self, corpus: str | None) -> "wsdengine.Learned":
        """Learn from a corpus's corrections. Requests that come together take turns."""
        try:
            return self._learner.submit(wsdengine.learn, corpus, db=self.db).result()
        finally:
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
