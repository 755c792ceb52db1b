"""Functions by which a corpus groups senses into meanings of its own."""

from wsdengine.api.opening import opened
from wsdengine.corpus import corpora, reading
from wsdengine.db.database import Database
from wsdengine.db.rows import CorpusRow
from wsdengine.db.urls import Address
from wsdengine.errors import InputError
from wsdengine.feedback import regrouping
from wsdengine.feedback.regrouping import OwnMeaning, Regrouped
from wsdengine.files import PathLike
from wsdengine.records import Progress, no_progress
from wsdengine.runs import registry
from wsdengine.runs.meaning_confidences import MeaningConfidences
from wsdengine.runs.pipeline import Pipeline
from wsdengine.runs.worker import Worker


def load_meanings(
    path: PathLike,
    *,
    db: Address = None,
    corpus: str | None = None,
    progress: Progress = no_progress,
) -> Regrouped:
    """Group some words' senses under names of your own, in one corpus.

    Each word that the table names gets just the groups that the table gives it. Its other senses,
    and any whose `meaning` is left empty, have the dictionary's meanings.

    Args:
        path: A table with the columns `meaning` and `sense`, and a row for each sense.
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.
        corpus: The corpus's name. It is needed if the database has several.
        progress: Called now and then with the name of a stage, the work done and the total.

    Returns:
        A `Regrouped`, which says how many words were regrouped and rows scored again.

    Example:
        >>> wsdengine.load_meanings("figurative.csv")
    """
    rows = list(reading.read_table(path, regrouping.COLUMNS))
    with opened(db) as database:
        with database.write() as session:
            row = corpora.find(session, corpus)
            groups = regrouping.store(session, row, rows)
        scored, note = 0, None
        try:
            scored = _score_again(database, row, groups.sense_ids, progress)
        except InputError as error:
            note = f"The regrouped words have no meaning_confidence. {error}"
    return Regrouped(row.name, len(groups.entries), groups.named, scored, note)


def _score_again(
    database: Database, corpus: CorpusRow, sense_ids: list[int], progress: Progress
) -> int:
    """Returns how many of the current run's rows got their `meaning_confidence` back."""
    with database.read() as session:
        stored = registry.current(session, corpus.id)
    if stored is None:
        return 0
    if not registry.stored_settings(stored).method.gives_probabilities:
        return 0
    worker = Worker.for_run(database, corpus, stored, progress)
    run = registry.resumed(stored, worker, corpus.name)
    pipeline = Pipeline(worker, corpus.id, progress)
    pipeline.analyse()  # `ingest` may since have stored other words.
    return pipeline.complete_here(MeaningConfidences(run, sense_ids)).assignments


def list_meanings(*, db: Address = None, corpus: str | None = None) -> list[OwnMeaning]:
    """List the senses to which a corpus has given meanings of its own.

    Args:
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.
        corpus: The corpus's name. It is needed if the database has several.

    Returns:
        An `OwnMeaning` for each sense. As a table, they can be loaded into another corpus.

    Example:
        >>> groups = wsdengine.list_meanings()
    """
    with opened(db) as database, database.read() as session:
        return regrouping.listing(session, corpora.find(session, corpus))
