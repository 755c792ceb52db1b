"""Functions that write results out as files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wsdengine import files
from wsdengine.api.opening import stored_run
from wsdengine.db import urls
from wsdengine.db.urls import Address
from wsdengine.errors import InputError
from wsdengine.files import PathLike
from wsdengine.records import Progress, no_progress
from wsdengine.results import exports
from wsdengine.results.exports import matrix
from wsdengine.results.exports.matrix import SenseMatrix
from wsdengine.results.selecting.selection import Selection, Where
from wsdengine.results.selecting.texts import select


@contextmanager
def draft_of(path: PathLike, db: Address, overwrite: bool) -> Iterator[Path]:
    """Where to write a file that appears only when it is whole, and is never the database."""
    if Path(path).expanduser().resolve() == Path(urls.parse(db).database or "").resolve():
        raise InputError(f"{path} is the database itself. Name another file.")
    with files.atomic_output(path, overwrite) as draft:
        yield draft


def export(
    path: PathLike,
    *,
    db: Address = None,
    corpus: str | None = None,
    run: int | None = None,
    format: str | None = None,
    sentence: bool = False,
    metadata: bool = False,
    where: Where | None = None,
    since: int | None = None,
    overwrite: bool = False,
    progress: Progress = no_progress,
) -> int:
    """Write a corpus's senses to a file, with its corrections.

    Args:
        path: The file to write.
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.
        corpus: The corpus's name. It is needed if the database has several.
        run: A run's number, to use it without corrections in place of the current run.
        format: Such as "jsonl", "csv", "xlsx" or "parquet". Default: by the file's name.
        sentence: Add each word's sentence as a column.
        metadata: Add its document's metadata as columns.
        where: Only the documents with this metadata, such as {"year": "1990..1999"}.
        since: Write a JSON line for each document that has changed or gone since this version,
            with its synsets and their ancestors. 0 gives every document.
        overwrite: Replace the file if it exists.
        progress: Called now and then with the name of a stage, the work done and the total.

    Returns:
        How many rows were written or, with `since`, how many documents.

    Example:
        >>> wsdengine.export("senses.csv", sentence=True)
    """
    if since is not None and run is not None:
        raise InputError("Versions follow the current run. With --since, leave out --run.")
    write = exports.writer(Path(path), format, sentence, metadata, since)
    selection = Selection.of(where=where)
    with (
        draft_of(path, db, overwrite) as draft,
        stored_run(db, corpus, run, progress) as stored,
        files.collector_paused(),
    ):
        if selection.where:
            stored.selected = select(stored.session, stored.corpus, selection)
        return write(stored, draft)


def sense_matrix(
    *, db: Address = None, corpus: str | None = None, run: int | None = None
) -> SenseMatrix:
    """Count the synsets of each document.

    Args:
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.
        corpus: The corpus's name. It is needed if the database has several.
        run: A run's number, to use it without corrections in place of the current run.

    Returns:
        A `SenseMatrix`: a sparse matrix, with the names of its rows and columns.

    Example:
        >>> counts, documents, synsets = wsdengine.sense_matrix()
    """
    with stored_run(db, corpus, run) as stored:
        return matrix.build(stored)
