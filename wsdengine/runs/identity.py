"""What decides a run's answers. A run is resumed only while all of it stays the same."""

import json
from typing import Any, NamedTuple

from wsdengine import files
from wsdengine.db.rows import RunRow
from wsdengine.methods.catalogue import Settings
from wsdengine.runs.worker import Worker

# The model's fingerprint covers what these folders hold. Where they happen to be does not matter.
MODEL_PATH_OPTIONS = ("model", "encoder")

LEARNING_VERSION = 2
"""Raise it when the same lessons would give other answers. methods/learning/ applies them."""


class Ingredients(NamedTuple):
    """A name or a fingerprint for each thing that can change an answer."""

    method: str
    version: int
    options: dict[str, Any]
    model: str | None
    tagger: str
    lexicon: str
    lessons: str | None
    statistics: str | None
    learning: int | None = None
    """The version of the code that applies lessons, if there are any."""

    @classmethod
    def of(cls, settings: Settings, worker: Worker, statistics: bytes | None) -> "Ingredients":
        model = settings.method.model_fingerprint(settings.options)
        return cls(
            method=settings.name,
            version=settings.method.version,
            options=_decisive(settings.described(), model),
            model=model,
            tagger=worker.tagger_fingerprint,
            lexicon=worker.lexicon_fingerprint,
            lessons=files.digest(settings.lessons) if settings.lessons else None,
            statistics=files.digest(statistics) if statistics else None,
            learning=LEARNING_VERSION if settings.lessons else None,
        )

    @property
    def identity(self) -> str:
        return files.digest(json.dumps(self._asdict(), sort_keys=True))

    def differs_only_in_lessons(self, earlier: "Ingredients") -> bool:
        """Whether a word whose lessons are unchanged has the same answers in both runs."""
        if earlier.lessons and earlier.learning != LEARNING_VERSION:
            return False
        return self._replace(lessons=earlier.lessons, learning=earlier.learning) == earlier

    def changes_since(self, run: RunRow) -> list[str]:
        """What differs from an earlier run, each as a phrase such as "the tagger"."""
        # The first format recorded less, and its runs were all made by another tagger.
        before = run.ingredients or {**self._asdict(), "tagger": None}
        changes = []
        if _without_fingerprint(run.method) != _without_fingerprint(self.method):
            changes.append(f"the method (was {run.method})")
        else:
            if run.method != self.method or before["version"] != self.version:
                changes.append("the method's code")
            if options := _changed_options(_decisive(run.options, run.model), self.options):
                changes.append(f"the options ({', '.join(options)})")
            if run.model != self.model:
                changes.append("the model")
            if self.statistics and before["statistics"] not in (None, self.statistics):
                changes.append("the corpus's word counts")
        for name in ("tagger", "lexicon", "lessons"):
            if before[name] != getattr(self, name):
                changes.append(f"the {name}")
        if self.lessons and before["lessons"] and before.get("learning") != self.learning:
            changes.append("the code that applies lessons")
        return changes


def _decisive(options: dict[str, Any], model: str | None) -> dict[str, Any]:
    """The options that can change an answer, as JSON would return them from a stored run."""
    ignored = MODEL_PATH_OPTIONS if model else ()
    kept = {name: value for name, value in options.items() if name not in ignored}
    return dict(json.loads(json.dumps(kept)))


def _changed_options(before: dict[str, Any], now: dict[str, Any]) -> list[str]:
    return [name for name in now if name in before and before[name] != now[name]]


def _without_fingerprint(method: str) -> str:
    return method.partition("@")[0]
