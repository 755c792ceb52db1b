"""Senses for one string, with models that stay loaded from call to call."""

import threading
from collections.abc import Mapping
from typing import Any

from wsdengine.api.disambiguator import Disambiguator
from wsdengine.db import urls
from wsdengine.db.database import Database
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

    def _database_at(self, address: Address) -> Address | Database:
        # An earlier call's `Database` has its statements compiled, which makes a call quicker.
        url = urls.parse(address)
        with _lock:
            databases = [bench.lexicon.database for bench in _workbenches]
        return next((database for database in databases if database.url == url), address)

    def _new_workbench(self, lexicon: Lexicon, tagger: str | None) -> Workbench:
        return shared_workbench(lexicon, tagger)


def disambiguate(
    text: str,
    *,
    method: MethodName = None,
    options: Mapping[str, Any] | None = None,
    db: Address = None,
    corpus: str | None = None,
    lexicon: str | None = None,
    senses: str | None = None,
    tagger: str | None = None,
    language: str | None = None,
    progress: Progress = no_progress,
) -> list[Assignment]:
    """Give each content word of one string a sense. The text is not stored.

    For many strings, `Disambiguator.pipe` is far quicker.

    Args:
        text: The text. One that is all in another language raises `InputError`.
        method: A name such as "gloss-dfr", or a `Method` class. Default: the most accurate one.
        options: The method's options, such as {"model": "large"}.
        db: The database that holds the wordnet. Default: the usual one if it exists, else one in
            your data folder.
        corpus: Give the senses that this corpus would, by its method, lessons, rules and meanings.
        lexicon: The wordnet, such as "omw-en:2.0". Default: the first English one.
        senses: "wordnet" leaves out the supplement, which holds today's words and senses.
        tagger: "spacy:NAME" to analyse with a spaCy pipeline, or "built-in".
        language: Take all the text to be in this language, such as "en", and do not detect it.
        progress: Called now and then with the name of a stage, the work done and the total.

    Returns:
        An `Assignment` for each word that has a sense, in reading order.

    Example:
        >>> for found in wsdengine.disambiguate("They sat on the bank of the river."):
        ...     print(found.word, found.definition)
    """
    disambiguator = SharedDisambiguator(
        method=method,
        options=options,
        db=db,
        corpus=corpus,
        lexicon=lexicon,
        senses=senses,
        tagger=tagger,
        language=language,
        progress=progress,
    )
    with disambiguator, disambiguator._holding_string(text) as bench:
        return bench.assignments_by_document(disambiguator._settings, disambiguator._from_corpus)[0]
