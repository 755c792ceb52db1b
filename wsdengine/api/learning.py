"""The functions by which the engine learns from corrections."""

from collections.abc import Iterable, Mapping
from typing import Any

from wsdengine.api.opening import find_corpus, opened, stored_run
from wsdengine.db.database import retry
from wsdengine.db.urls import Address
from wsdengine.errors import InputError
from wsdengine.feedback.changes import Change, ChangedRows
from wsdengine.feedback.learning import Learned, Learner
from wsdengine.methods.catalogue import MethodName
from wsdengine.records import Progress, no_progress
from wsdengine.results.paging import Page, window


def learn(
    corpus: str | None = None,
    *,
    borrow_from: str | Iterable[str] | None = None,
    method: MethodName = None,
    options: Mapping[str, Any] | None = None,
    undo: bool = False,
    workers: int | None = None,
    db: Address = None,
    progress: Progress = no_progress,
) -> Learned:
    """Make a new current run that has learned from a corpus's corrections.

    Args:
        corpus: The corpus's name. It is needed if the database has several.
        borrow_from: Other corpora, whose corrections it learns from too.
        method: "hybrid" or "gloss-dfr". Default: the current run's.
        options: Options of the method to change. The others stay as the current run has them.
        undo: Take the last `learn` back instead. The corrections stay.
        workers: How many processes to use, if every word must be scored again.
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.
        progress: Called now and then with the name of a stage, the work done and the total.

    Returns:
        A `Learned`, which says how many lessons there were and how many rows changed.

    Example:
        >>> wsdengine.learn("notes").rows_changed
    """
    if workers is not None and workers < 1:
        raise InputError(f"There cannot be {workers} workers. Give 1 or more.")
    names = [borrow_from] if isinstance(borrow_from, str) else list(borrow_from or ())
    if undo and (names or method or options):
        raise InputError(
            "--undo goes back to an earlier run. Leave out --from, --method and --set."
        )
    with opened(db) as database:
        learner = retry(lambda: Learner(database, find_corpus(database, corpus), workers, progress))
        if undo:
            return retry(learner.undo)
        lenders = retry(lambda: [find_corpus(database, name) for name in names])
        # A repeat goes on with the same run, so it is safe after a passing fault.
        return retry(lambda: learner.learn(lenders, method, options))


def list_changes(
    lemma: str | None = None,
    *,
    limit: int | None = None,
    offset: int = 0,
    db: Address = None,
    corpus: str | None = None,
) -> Page[Change]:
    """List the rows that the last `learn` or `teach` changed, with their old and new senses.

    Args:
        lemma: Only this word's rows.
        limit: How many to give. Default: all.
        offset: How many to pass over first.
        db: A SQLite path or a SQLAlchemy URL. Default: $WSDENGINE_DB, else wsdengine.db.
        corpus: The corpus's name. It is needed if the database has several.

    Returns:
        A `Change` for each row that no correction or rule settles. Its `total` counts them all.

    Example:
        >>> for change in wsdengine.list_changes("line"):
        ...     print(change.left, change.word, change.old_synset, change.new_synset)
    """
    with stored_run(db, corpus, None) as stored:
        return ChangedRows.of_last_learning(stored).page(lemma, window(offset, limit))
