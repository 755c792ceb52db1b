"""The function by which the engine learns from corrections."""

from collections.abc import Iterable, Mapping
from typing import Any

from wsdengine.api.opening import find_corpus, opened
from wsdengine.db.database import retry
from wsdengine.db.urls import Address
from wsdengine.errors import InputError
from wsdengine.feedback.learning import Learned, Learner
from wsdengine.methods.catalogue import MethodName
from wsdengine.records import Progress, no_progress


def learn(
    corpus: str | None = None,
    *,
    borrow_from: str | Iterable[str] | None = None,
    method: MethodName = None,
    options: Mapping[str, Any] | None = None,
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
    with opened(db) as database:
        learner = retry(lambda: Learner(database, find_corpus(database, corpus), workers, progress))
        lenders = retry(lambda: [find_corpus(database, name) for name in names])
        # A repeat goes on with the same run, so it is safe after a passing fault.
        return retry(lambda: learner.learn(lenders, method, options))
