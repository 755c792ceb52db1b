"""Functions that look after lexicons, corpora, runs and the database."""

import os
from pathlib import Path

from wsdengine.api.opening import ensure_lexicon, find_corpus, opened
from wsdengine.corpus import corpora, reading
from wsdengine.db import migration
from wsdengine.db.database import Database
from wsdengine.db.rows import CorpusRow
from wsdengine.db.urls import Address
from wsdengine.files import PathLike
from wsdengine.lexicon import catalogue
from wsdengine.lexicon.catalogue import LexiconInfo
from wsdengine.records import Loaded, Progress, no_progress
from wsdengine.results import health
from wsdengine.results.health import CorpusInfo
from wsdengine.runs import registry
from wsdengine.runs.pipeline import Pipeline
from wsdengine.runs.registry import RunInfo
from wsdengine.runs.worker import Worker

_TABLES = (".csv", ".tsv", ".tab", ".txt", ".xlsx", ".jsonl", ".json", ".parquet")


def load_lexicon(
    source: PathLike | None = None,
    *,
    db: Address = None,
    extends: str | None = None,
    progress: Progress = no_progress,
) -> list[Loaded]:
    """Load a wordnet, or a table of your own senses.

    Args:
        source: A name that wn knows, a WN-LMF file, a dict folder, or a table with the columns
            lemma, pos and definition. Default: an English WordNet.
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.
        extends: The lexicon that a table of senses adds to.
        progress: Called now and then with the name of a stage, the work done and the total.

    Returns:
        A `Loaded` for each lexicon in the source.

    Example:
        >>> wsdengine.load_lexicon("jargon.csv")
    """
    from wsdengine.lexicon import loading

    if source is not None and Path(source).suffix.lower() in _TABLES:
        return _load_table_of_senses(source, db, extends, progress)
    with opened(db, create=True) as database:
        return loading.load(database, os.fspath(source) if source else None, progress)


def _load_table_of_senses(
    path: PathLike, db: Address, extends: str | None, progress: Progress
) -> list[Loaded]:
    from wsdengine.lexicon import loading, own_senses

    rows = list(reading.read_table(path, ("lemma", "pos", "definition")))
    with opened(db, create=True) as database:
        base, _ = ensure_lexicon(database, extends, progress)
        with database.read() as session:
            extension = own_senses.as_extension(session, base.row, Path(path).stem, rows)
        return loading.store_all(database, [extension], os.fspath(path), progress)


def list_lexicons(*, db: Address = None) -> list[LexiconInfo]:
    """List the lexicons and extensions that are loaded.

    Args:
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.

    Returns:
        A `LexiconInfo` for each.

    Example:
        >>> [info.lexicon for info in wsdengine.list_lexicons()]
    """
    with opened(db) as database, database.read() as session:
        return catalogue.listing(session)


def list_corpora(*, db: Address = None) -> list[CorpusInfo]:
    """List the corpora.

    Args:
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.

    Returns:
        A `CorpusInfo` for each, with its size and its current run.

    Example:
        >>> {info.corpus: info.documents for info in wsdengine.list_corpora()}
    """
    with opened(db) as database, database.read() as session:
        return health.corpus_listing(session)


def drop_corpus(corpus: str, *, db: Address = None) -> None:
    """Delete a corpus with its documents, runs and corrections. It does not ask first.

    Args:
        corpus: The corpus's name.
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.

    Example:
        >>> wsdengine.drop_corpus("notes")
    """
    with opened(db) as database, database.write() as session:
        corpora.drop(session, corpora.find(session, corpus))


def list_runs(*, db: Address = None) -> list[RunInfo]:
    """List the runs of every corpus.

    Args:
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.

    Returns:
        A `RunInfo` for each, with its settings, progress, speed and failures.

    Example:
        >>> [(info.run, info.corpus, info.method) for info in wsdengine.list_runs()]
    """
    with opened(db) as database, database.read() as session:
        return registry.listing(session)


def use_run(run: int, *, db: Address = None, corpus: str | None = None) -> int | None:
    """Make a run the current one of its corpus, so that queries show its senses.

    Args:
        run: The run's number, from `list_runs`.
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.
        corpus: If given, a run of any other corpus is refused.

    Returns:
        The number of the run that was current, if there was one.

    Example:
        >>> learned = wsdengine.learn("notes")
        >>> wsdengine.use_run(learned.previous_run, corpus="notes")
    """
    with opened(db) as database:
        _restore_words(database, find_corpus(database, corpus, run), run)
        with database.write() as session:
            return registry.publish(session, run)


def _restore_words(database: Database, corpus: CorpusRow, run_id: int) -> None:
    """Rules and review need a run's words, and a later run may have differed in the supplement."""
    with database.read() as session:
        run, shown = registry.find(session, run_id), registry.current(session, corpus.id)
    if shown and shown.analysis != run.analysis:
        worker = Worker.for_run(database, corpus, run)
        if worker.analysis == run.analysis:
            Pipeline(worker, corpus.id, no_progress, workers=None).analyse()


def drop_run(run: int, *, db: Address = None, corpus: str | None = None) -> None:
    """Delete a run and its rows.

    Args:
        run: The run's number, from `list_runs`.
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.
        corpus: If given, a run of any other corpus is refused.

    Example:
        >>> for info in wsdengine.list_runs():
        ...     if not info.is_current:
        ...         wsdengine.drop_run(info.run)
    """
    with opened(db) as database:
        find_corpus(database, corpus, run)
        with database.write() as session:
            registry.drop(session, run)


def upgrade_db(*, db: Address = None) -> str:
    """Create the database's tables, or bring them to this release's format.

    Args:
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.

    Returns:
        The format's number, as text.

    Example:
        >>> wsdengine.upgrade_db(db="speeches.db")
    """
    with opened(db, create=True):
        return migration.revisions()[-1]


def check_db(*, db: Address = None, progress: Progress = no_progress) -> list[str]:
    """Look for damage to the database, for wrong offsets and for missing rows.

    Args:
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.
        progress: Called now and then with the name of a stage, the work done and the total.

    Returns:
        A line for each fault. The list is empty if there is none.

    Example:
        >>> assert wsdengine.check_db() == []
    """
    with opened(db) as database:
        return health.faults(database, progress)


def db_stats(*, db: Address = None) -> dict[str, int]:
    """Measure the database.

    Args:
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.

    Returns:
        Its size and counts of what it holds, by name.

    Example:
        >>> print(wsdengine.db_stats())
    """
    with opened(db) as database, database.read() as session:
        return health.statistics(session)
