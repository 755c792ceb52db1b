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
    """Show the score of each sense that a word of a string could have, and the evidence for it.

    Args:
        text: The text. It is not stored.
        word: The word to explain. Default: every word.
        method: A name such as "gloss-dfr", or a `Method` class. Default: the most accurate one.
        options: The method's options, such as {"model": "large"}.
        db: The database that holds the wordnet. Default: the usual one if it exists, else one in
            your data folder.
        lexicon: The wordnet, such as "omw-en:2.0". Default: the first English one.
        senses: "wordnet" leaves out the supplement, which holds today's words and senses.
        tagger: "spacy:NAME" to analyse with a spaCy pipeline, or "built-in".
        language: Take all the text to be in this language, such as "en", and do not detect it.
        progress: Called now and then with the name of a stage, the work done and the total.

    Returns:
        An `Explanation` for each use of the word.

    Example:
        >>> (bank,) = wsdengine.explain("They sat on the bank of the river.", "bank")
        >>> print([(sense.definition, sense.score) for sense in bank.candidates])
    """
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
    """Show why a stored word has its sense.

    Args:
        document: The document's name.
        start_char: The word's offset in the document.
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.
        corpus: The corpus's name. It is needed if the database has several.
        run: A run's number, to use it without corrections in place of the current run.

    Returns:
        An `Explanation`, with each possible sense's score and evidence.

    Example:
        >>> wsdengine.explain_stored("a1", 4).candidates
    """
    with stored_run(db, corpus, run) as stored:
        bench = shared_workbench(stored.lexicon, stored.corpus.tagger)
        with bench.lock, closing(bench):
            return stored_explanation.explain(
                stored, bench, document, start_char, with_overrides=run is None
            )
