"""Functions that show why a sense was chosen."""

from collections.abc import Mapping
from contextlib import closing
from typing import Any

from wsdengine.api.one_string import SharedDisambiguator, shared_workbench
from wsdengine.api.opening import stored_run
from wsdengine.db.urls import Address
from wsdengine.errors import InputError
from wsdengine.feedback import explanation, stored_explanation
from wsdengine.feedback.explanation import Explanation
from wsdengine.methods.catalogue import MethodName
from wsdengine.records import Progress, no_progress


def explain(
    text: str,
    word: str | None = None,
    *,
    method: MethodName = None,
    options: Mapping[str, Any] | None = None,
    db: Address = None,
    lexicon: str | None = None,
    senses: str | None = None,
    tagger: str | None = None,
    language: str | None = None,
    progress: Progress = no_progress,
) -> list[Explanation]:
    """Each candidate's score and evidence, for a word in a string, or for all its words."""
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
    explanations: list[Explanation] = []
    with disambiguator, disambiguator._holding_string(text) as bench:
        scorer = bench.method(disambiguator._settings)
        for batch in bench.batches(scorer):
            wanted = explanation.named(scorer, batch, word)
            explanations += explanation.explain(scorer, batch, wanted)
    if word and not explanations:
        raise InputError(f"No word '{word}' in the text has a sense. Name a content word in it.")
    return explanations


def explain_stored(
    document: str,
    start_char: int,
    *,
    db: Address = None,
    corpus: str | None = None,
    run: int | None = None,
) -> Explanation:
    """Why a stored word has its sense. With a `run`, as that run chose, without corrections."""
    with stored_run(db, corpus, run) as stored:
        bench = shared_workbench(stored.lexicon, stored.corpus.tagger)
        with bench.lock, closing(bench):
            worker = bench.worker.like(stored.run)
            return stored_explanation.explain(
                stored, worker, document, start_char, with_overrides=run is None
            )
