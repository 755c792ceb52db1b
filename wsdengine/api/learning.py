"""The verb by which the engine learns from corrections."""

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
    """Make a new current run that has learned from a corpus's corrections, and from any borrowed.

    It keeps the current run's method and options, apart from those that are given.
    """
    if workers is not None and workers < 1:
        raise InputError(f"There cannot be {workers} workers. Give 1 or more.")
    names = [borrow_from] if isinstance(borrow_from, str) else list(borrow_from or ())
    with opened(db) as database:
        learner = retry(lambda: Learner(database, find_corpus(database, corpus), workers, progress))
        lenders = retry(lambda: [find_corpus(database, name) for name in names])
        # A repeat goes on with the same run, so it is safe after a passing fault.
        return retry(lambda: learner.learn(lenders, method, options))
