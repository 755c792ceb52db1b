"""Open what a public function works on: the database, its lexicon, a corpus."""

import os
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from wsdengine.corpus import corpora
from wsdengine.db import migration, tables, urls
from wsdengine.db.database import Database, Session, retry
from wsdengine.db.rows import CorpusRow, LexiconRow
from wsdengine.db.urls import Address
from wsdengine.errors import DatabaseError, InputError, LexiconError
from wsdengine.lexicon import catalogue, grouping
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.records import Progress, no_progress
from wsdengine.results.stored import Stored
from wsdengine.runs import registry


@contextmanager
def opened(db: Address | Database, create: bool = False) -> Iterator[Database]:
    """Open a database and bring it up to date. A `Database` is checked again, and closed after."""
    with closing(db if isinstance(db, Database) else Database(db, create)) as database:
        retry(lambda: migration.ensure_current(database, create))
        _ensure_dictionary(database)
        yield database


def _ensure_dictionary(database: Database) -> None:
    """The last step of an upgrade. It is not a migration, since any release may edit the words."""
    outdated = database.fetch(grouping.outdated)
    if not outdated:
        return
    from wsdengine.lexicon import loading

    try:
        retry(lambda: loading.renew_dictionary(database))
    except DatabaseError as error:
        # A database that cannot be written to still answers, with the dictionary that it has.
        if not all(lexicon.dictionary for lexicon in outdated):
            raise DatabaseError(f"The database's upgrade could not be finished. {error}") from error


def lexicon_home(db: Address) -> Address:
    """Where a function that stores no text keeps its wordnet.

    That is the usual database if there is one, and otherwise one in the user's data folder.
    """
    if db or os.environ.get("WSDENGINE_DB") or Path(urls.DEFAULT).exists():
        return db
    import platformdirs

    try:
        return platformdirs.user_data_path("wsdengine", ensure_exists=True) / "lexicon.db"
    except OSError as error:
        raise DatabaseError(
            f"There is no home folder to keep the wordnet in ({error.strerror}: {error.filename}). "
            "Name a database for it with --db PATH, or set WSDENGINE_DB."
        ) from None


def ensure_lexicon(
    database: Database, name: str | None, progress: Progress
) -> tuple[Lexicon, str | None]:
    """A lexicon, and where it came from if it had to be loaded first."""
    with database.read() as session:
        row = catalogue.find(session, name)
        already_loaded = ", ".join(base.name for base in catalogue.bases(session))
    if row:
        return Lexicon(database, row.id, progress), None

    from wsdengine.lexicon import loading

    try:
        loaded = loading.load(database, name, progress)[0]
    except LexiconError as error:
        if not already_loaded:
            raise
        raise LexiconError(f"{error} Already loaded: {already_loaded}.") from None
    with database.read() as session:
        query = tables.lexicons.select().filter_by(name=loaded.lexicon)
        row = session.one_as(LexiconRow, query)
    return Lexicon(database, row.extends_id or row.id, progress), loaded.origin


@contextmanager
def lexicon_only(db: Address, name: str | None, progress: Progress) -> Iterator[Lexicon]:
    with opened(lexicon_home(db), create=True) as database:
        yield ensure_lexicon(database, name, progress)[0]


def find_corpus(database: Database, name: str | None, run: int | None = None) -> CorpusRow:
    """Find a corpus by its name or by one of its runs. With neither, there must be only one."""
    with database.read() as session:
        if run is None:
            return corpora.find(session, name)
        corpus_id = registry.find(session, run).corpus_id
        corpus = session.one_as(CorpusRow, tables.corpora.select().filter_by(id=corpus_id))
    if name not in (None, corpus.name):
        raise InputError(
            f"Run {run} belongs to {corpus.name}, not {name}. "
            "`wsdengine runs list` shows the runs of each corpus."
        )
    return corpus


@contextmanager
def stored_run(
    db: Address | Database, corpus: str | None, run: int | None, progress: Progress = no_progress
) -> Iterator[Stored]:
    with opened(db) as database:
        row = find_corpus(database, corpus, run)
        lexicon = Lexicon(database, row.lexicon_id, corpus_id=row.id)
        with database.read() as session:
            # It is read again, so that its current run is the one that this transaction sees.
            yield Stored(session, lexicon, corpora.find(session, row.name), run, progress)


class CorpusReading(NamedTuple):
    session: Session
    lexicon: Lexicon
    corpus: CorpusRow


@contextmanager
def reading_corpus(db: Address, corpus: str | None) -> Iterator[CorpusReading]:
    with opened(db) as database, database.read() as session:
        row = corpora.find(session, corpus)
        yield CorpusReading(session, Lexicon(database, row.lexicon_id, corpus_id=row.id), row)
