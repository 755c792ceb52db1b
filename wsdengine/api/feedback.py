"""Functions by which a user overrules and teaches the engine."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from wsdengine import files
from wsdengine.api.opening import find_corpus, opened, stored_run
from wsdengine.corpus import corpora
from wsdengine.db.database import Database
from wsdengine.db.urls import Address
from wsdengine.errors import InputError
from wsdengine.feedback import choices, corrections, past_corrections, rules, sheets
from wsdengine.feedback.choices import Choice
from wsdengine.feedback.corrections import Correction
from wsdengine.feedback.past_corrections import PastCorrection
from wsdengine.feedback.questions import Question
from wsdengine.feedback.review import queue
from wsdengine.feedback.rules import Rule
from wsdengine.files import PathLike
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.results.paging import Page, window


def correct(
    changes: Correction | Iterable[Correction] | PathLike,
    *,
    db: Address = None,
    corpus: str | None = None,
) -> dict[str, int]:
    """Set or clear the senses of some words. Either all the changes are made, or none is.

    Args:
        changes: A `Correction`, several, or the path of a table of them.
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.
        corpus: The corpus of the corrections that do not name their own.

    Returns:
        Counts of what was done, by name.

    Example:
        >>> wsdengine.correct(wsdengine.Correction("a1", 4, "bank.n.01"))
    """
    listed: Sequence[Correction]
    if isinstance(changes, str | os.PathLike):
        listed = sheets.read(changes)
    elif isinstance(changes, Correction):
        listed = [changes]
    else:
        listed = list(changes)
    with opened(db) as database:
        return store_corrections(database, corpus, listed)


def store_corrections(
    database: Database, corpus: str | None, changes: Sequence[Correction]
) -> dict[str, int]:
    """What `correct` does, in a database that is open."""
    # An index is stored when it is first built, which cannot happen inside the write below.
    indexes = {}
    for name, correction in {change.corpus or corpus: change for change in changes}.items():
        with corrections.placed(correction):
            lexicon_id = find_corpus(database, name).lexicon_id
        if lexicon_id not in indexes:
            indexes[lexicon_id] = Lexicon(database, lexicon_id).index
    with database.write() as session:
        return corrections.apply(session, changes, corpus, indexes)


def list_choices(
    document: str, start_char: int, *, db: Address = None, corpus: str | None = None
) -> list[Choice]:
    """List the senses that a word can be corrected to, as any part of speech or in any phrase.

    Args:
        document: The document's name.
        start_char: The word's offset in the document. It need not have a sense.
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.
        corpus: The corpus's name. It is needed if the database has several.

    Returns:
        A `Choice` for each sense of each stretch of text there that the lexicon has.

    Example:
        >>> choices = wsdengine.list_choices("a1", 4)
    """
    with stored_run(db, corpus, None) as stored:
        return choices.at(stored, document, start_char)


def list_corrections(
    *, limit: int | None = None, offset: int = 0, db: Address = None, corpus: str | None = None
) -> Page[PastCorrection]:
    """List a corpus's corrections, each in its context.

    Args:
        limit: How many to give. Default: all.
        offset: How many to pass over first.
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.
        corpus: The corpus's name. It is needed if the database has several.

    Returns:
        A `PastCorrection` for each, people's first. Its `total` counts them all.

    Example:
        >>> wsdengine.list_corrections().total
    """
    with stored_run(db, corpus, None) as stored:
        return past_corrections.page(stored, window(offset, limit))


def add_rule(
    lemma: str, sense: str, *, pos: str | None = None, db: Address = None, corpus: str | None = None
) -> list[Rule]:
    """Give every use of a word in a corpus one sense, now and in later documents.

    Args:
        lemma: The word's dictionary form.
        sense: A sense, by a name such as "bank.n.01" or by its key, or the name of one of the
            word's meanings. With "none", the word gets no sense.
        pos: Only its uses as this part of speech.
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.
        corpus: The corpus's name. It is needed if the database has several.

    Returns:
        The rules that were added.

    Example:
        >>> wsdengine.add_rule("mouse", "mouse.n.04")
    """
    with opened(db) as database, database.write() as session:
        return rules.add(session, corpora.find(session, corpus), lemma, sense, pos)


def list_rules(*, db: Address = None, corpus: str | None = None) -> list[Rule]:
    """List a corpus's rules.

    Args:
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.
        corpus: The corpus's name. It is needed if the database has several.

    Returns:
        A `Rule` for each, with how many uses it settles.

    Example:
        >>> rules = wsdengine.list_rules()
    """
    with opened(db) as database, database.read() as session:
        return rules.listing(session, corpora.find(session, corpus))


def drop_rule(
    lemma: str, *, pos: str | None = None, db: Address = None, corpus: str | None = None
) -> list[Rule]:
    """Delete a word's rules, so that the run decides its sense again.

    Args:
        lemma: The word's dictionary form.
        pos: Only the rule for this part of speech.
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.
        corpus: The corpus's name. It is needed if the database has several.

    Returns:
        The rules that were deleted.

    Example:
        >>> wsdengine.drop_rule("mouse")
    """
    with opened(db) as database, database.write() as session:
        return rules.drop(session, corpora.find(session, corpus), lemma, pos)


def review_rows(
    lemma: str | None = None, *, limit: int = 100, db: Address = None, corpus: str | None = None
) -> list[Question]:
    """List the uses whose correction would teach most.

    Args:
        lemma: Only this word's uses.
        limit: How many uses to give.
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.
        corpus: The corpus's name. It is needed if the database has several.

    Returns:
        A `Question` for each use.

    Example:
        >>> rows = wsdengine.review_rows("bank", limit=10)
    """
    if limit < 1:
        raise InputError(f"The limit is {limit}. Give 1 or more.")
    with stored_run(db, corpus, None) as stored:
        return queue(stored, lemma, limit)


def review(
    path: PathLike,
    *,
    lemma: str | None = None,
    limit: int = 100,
    overwrite: bool = False,
    db: Address = None,
    corpus: str | None = None,
) -> int:
    """Write the uses of `review_rows` as a sheet, which `correct` reads back once it is filled in.

    Args:
        path: A .csv or .xlsx file.
        lemma: Only this word's uses.
        limit: How many uses to write.
        overwrite: Replace the file if it exists.
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.
        corpus: The corpus's name. It is needed if the database has several.

    Returns:
        How many uses were written.

    Example:
        >>> wsdengine.review("doubtful.csv", limit=50)
    """
    sheets.check_name(Path(path))
    with files.atomic_output(path, overwrite) as draft:
        rows = review_rows(lemma, limit=limit, db=db, corpus=corpus)
        if not rows:
            raise InputError(
                "No use is left to review: the corpus has none, or corrections and rules have "
                "settled them all."
            )
        sheets.write(draft, rows)
    return len(rows)
