"""Senses for one string, with models that stay loaded from call to call."""

import threading
from collections.abc import Mapping
from typing import Any

from wsdengine.api.disambiguator import Disambiguator
from wsdengine.db.urls import Address
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.methods.catalogue import MethodName
from wsdengine.records import Assignment, Progress, no_progress
from wsdengine.runs.workbench import Workbench

_WORKBENCHES_KEPT = 2  # so that an explorer can serve corpora in two languages in turn

_lock = threading.Lock()
_workbenches: list[Workbench] = []
"""The only models that outlive a call of the API. The one that was used last comes last."""


def shared_workbench(lexicon: Lexicon, tagger: str | None) -> Workbench:
    """An earlier call's workbench, unless the lexicon has changed since.

    The caller has just read `lexicon`, so new own senses and a replaced database are both noticed.
    """
    with _lock:
        wanted = None
        for bench in list(_workbenches):
            if (bench.lexicon.database.url, bench.lexicon.id) != (lexicon.database.url, lexicon.id):
                continue
            if bench.lexicon.row != lexicon.row:
                _workbenches.remove(bench)
            elif bench.tagger == tagger and bench.lexicon.answers_like(lexicon):
                _workbenches.remove(bench)
                wanted = bench
        wanted = wanted or Workbench(lexicon, tagger)
        wanted.lexicon.progress = lexicon.progress
        _workbenches.append(wanted)
        del _workbenches[:-_WORKBENCHES_KEPT]
        return wanted


class SharedDisambiguator(Disambiguator):
    """A `Disambiguator` that uses the models of earlier calls. Close it after use."""

    def _new_workbench(self, lexicon: Lexicon, tagger: str | None) -> Workbench:
        return shared_workbench(lexicon, tagger)


def disambiguate(
    text: str,
    *,
    method: MethodName = None,
    options: Mapping[str, Any] | None = None,
    db: Address = None,
    lexicon: str | None = None,
    senses: str | None = None,
    tagger: str | None = None,
    language: str | None = None,
    progress: Progress = no_progress,
) -> list[Assignment]:
    """The sense of each content word in a string. For many, `Disambiguator.pipe` is far quicker."""
    disambiguator = SharedDisambiguator(
        method=method,
        options=options,
        db=db,
        lexicon=lexicon,
        senses=senses,
        tagger=tagger,
        language=language,
        progress=progress,
    )
    with disambiguator, disambiguator._holding_string(text) as bench:
        return bench.assignments(disambiguator._settings)
