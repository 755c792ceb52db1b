"""Verbs that look after lexicons, corpora, runs and the database."""

import os
from pathlib import Path

from wsdengine.api.opening import ensure_lexicon, find_corpus, opened
from wsdengine.corpus import corpora, reading
from wsdengine.db import migration
from wsdengine.db.urls import Address
from wsdengine.files import PathLike
from wsdengine.lexicon import catalogue
from wsdengine.lexicon.catalogue import LexiconInfo
from wsdengine.records import Loaded, Progress, no_progress
from wsdengine.results import health
from wsdengine.results.health import CorpusInfo
from wsdengine.runs import registry
from wsdengine.runs.registry import RunInfo

_TABLES = (".csv", ".tsv", ".tab", ".txt", ".xlsx", ".jsonl", ".json", ".parquet")


def load_lexicon(
    source: PathLike | None = None,
    *,
    db: Address = None,
    extends: str | None = None,
    progress: Progress = no_progress,
) -> list[Loaded]:
    """Load a wn specifier, a WN-LMF file, a dict folder, or a table of your own senses."""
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
    """The lexicons and extensions that are loaded."""
    with opened(db) as database, database.read() as session:
        return catalogue.listing(session)


def list_corpora(*, db: Address = None) -> list[CorpusInfo]:
    """Each corpus, with its size and current run."""
    with opened(db) as database, database.read() as session:
        return health.corpus_listing(session)


def drop_corpus(corpus: str, *, db: Address = None) -> None:
    """Delete a corpus with its documents, runs and corrections."""
    with opened(db) as database, database.write() as session:
        corpora.drop(session, corpora.find(session, corpus))


def list_runs(*, db: Address = None) -> list[RunInfo]:
    """Each run, with its settings, progress, speed and failures."""
    with opened(db) as database, database.read() as session:
        return registry.listing(session)


def use_run(run: int, *, db: Address = None, corpus: str | None = None) -> int | None:
    """Make a run its corpus's current one. Returns the run that was."""
    with opened(db) as database:
        find_corpus(database, corpus, run)
        with database.write() as session:
            return registry.publish(session, run)


def drop_run(run: int, *, db: Address = None, corpus: str | None = None) -> None:
    """Delete a run and its rows."""
    with opened(db) as database:
        find_corpus(database, corpus, run)
        with database.write() as session:
            registry.drop(session, run)


def upgrade_db(*, db: Address = None) -> str:
    """Create the schema, or bring it to this release's format. Returns the format version."""
    with opened(db, create=True):
        return migration.revisions()[-1]


def check_db(*, db: Address = None, progress: Progress = no_progress) -> list[str]:
    """Verify integrity, offsets and completeness. Returns a line for each fault."""
    with opened(db) as database:
        return health.faults(database, progress)


def db_stats(*, db: Address = None) -> dict[str, int]:
    """The database's size, and counts of what it holds."""
    with opened(db) as database, database.read() as session:
        return health.statistics(session)
