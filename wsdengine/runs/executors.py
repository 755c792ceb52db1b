"""Where batches run: in this process, in a pool of processes, or on a Dask cluster."""

import concurrent.futures
import logging
import os
import uuid
import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Future, wait
from itertools import islice
from typing import Any

from wsdengine.db.database import patience
from wsdengine.errors import InputError, WsdError, first_line, missing_extra
from wsdengine.runs import remote
from wsdengine.runs.stages import Done, Stage
from wsdengine.runs.worker import Worker

logger = logging.getLogger(__name__)

_ATTEMPTS = 3
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class InProcess:
    def __init__(self, worker: Worker) -> None:
        self._worker = worker

    def map(self, stage: Stage, batches: Sequence[list[int]]) -> Iterator[Done]:
        return (stage.process(self._worker, batch) for batch in batches)


class Remote(ABC):
    """Batches are safe to repeat, so after a lost worker all unconfirmed ones are sent again."""

    losses: tuple[type[BaseException], ...]
    """The errors that mean that a worker has been lost."""
    advice: str

    def __init__(self, worker: Worker) -> None:
        self._job = remote.Job(
            id=uuid.uuid4().hex,
            database=worker.database,
            lexicon_id=worker.lexicon.id,
            tagger=worker.tagger,
            analysis=worker.analysis,
            corpus_id=worker.lexicon.corpus_id,
            with_supplement=worker.lexicon.has_supplement,
        )

    @abstractmethod
    def _pool(self) -> concurrent.futures.Executor:
        """Starts it, unless it is running."""

    @abstractmethod
    def _worker_count(self) -> int: ...

    @abstractmethod
    def close(self) -> None: ...

    def map(self, stage: Stage, batches: Sequence[list[int]]) -> Iterator[Done]:
        unconfirmed = dict(enumerate(batches))
        for attempt in range(1, _ATTEMPTS + 1):
            try:
                yield from self._attempt(stage, unconfirmed)
                return
            except self.losses as error:
                logger.debug("A worker was lost.", exc_info=True)
                self.close()
                if attempt == _ATTEMPTS:
                    raise WsdError(
                        f"Workers were lost {_ATTEMPTS} times ({first_line(error)[:80]}). "
                        f"{self.advice}, then repeat the command; finished work is kept."
                    ) from error

    def _attempt(self, stage: Stage, unconfirmed: dict[int, list[int]]) -> Iterator[Done]:
        """Takes each batch out of `unconfirmed` as its result arrives."""
        unsent = iter(list(unconfirmed.items()))
        running: dict[Future[Done], int] = {}
        while unconfirmed:
            pool = self._pool()
            # With a second batch queued for each, no worker waits for the next to be sent.
            room = max(2 * self._worker_count() - len(running), 0)
            for number, batch in islice(unsent, room):
                running[pool.submit(remote.process_batch, self._job, stage, batch)] = number
            for future in wait(running, timeout=1, return_when=FIRST_COMPLETED).done:
                done = future.result()
                del unconfirmed[running.pop(future)]
                yield done


class Processes(Remote):
    """loky, unlike multiprocessing, needs no `__main__` guard and works from a notebook.

    It stops its workers through psutil. Without that it needs `pgrep`, and hangs if there is none.
    """

    losses = (BrokenExecutor,)
    advice = "Free some memory or pass fewer --workers"

    def __init__(self, worker: Worker, count: int) -> None:
        super().__init__(worker)
        self._count = count
        self._processes: Any = None

    def _pool(self) -> concurrent.futures.Executor:
        import loky

        if self._processes is None:
            # loky takes the loading of a large model for a leak, and replaces that worker once.
            warnings.filterwarnings("ignore", "A worker stopped while some jobs", module="loky")
            self._processes = loky.ProcessPoolExecutor(
                self._count,
                initializer=remote.follow_parent,
                initargs=(os.getpid(),),
                env=_ONE_THREAD,
            )
        pool: concurrent.futures.Executor = self._processes
        return pool

    def _worker_count(self) -> int:
        return self._count

    def close(self) -> None:
        if self._processes is not None:
            self._processes.shutdown(kill_workers=True)
            self._processes = None


class Cluster(Remote):
    advice = "Check the scheduler and its workers"

    def __init__(self, worker: Worker, address: str) -> None:
        super().__init__(worker)
        if worker.database.dialect.name == "sqlite":
            raise InputError("A cluster's workers cannot share SQLite. Give --db a Postgres URL.")
        try:
            import distributed
        except ImportError:
            raise missing_extra("--scheduler", "dask") from None
        self.losses = distributed.KilledWorker, distributed.CancelledError, CancelledError, OSError
        self._distributed = distributed
        self._address = address
        self._client: Any = None
        self._executor: concurrent.futures.Executor | None = None

    def _pool(self) -> concurrent.futures.Executor:
        if self._executor is None:
            self._client = self._connect()
            self._executor = self._client.get_executor(pure=False)
        return self._executor

    def _connect(self) -> Any:
        try:
            return self._distributed.Client(self._address, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise WsdError(
                f"Cannot reach the scheduler at {self._address} ({first_line(error)}). "
                "Start it, then repeat the command; finished work is kept."
            ) from error

    def _worker_count(self) -> int:
        if self._client.status != "running":
            raise ConnectionError("the scheduler has gone")
        if threads := sum(self._client.nthreads().values()):
            return int(threads)
        self._client.wait_for_workers(1, timeout=patience() / _ATTEMPTS)
        return 1

    def close(self) -> None:
        if self._client is not None:
            self._client.close(timeout=1)
        self._client = None
        self._executor = None


class Executors:
    """Chooses where each stage of a job runs. Workers that were started serve the next stage."""

    def __init__(
        self, worker: Worker, workers: int | None, scheduler: str | None, words_worth_a_pool: int
    ) -> None:
        self._worker = worker
        self._workers = workers
        self._scheduler = scheduler
        self._words_worth_a_pool = words_worth_a_pool
        self._remote: Remote | None = None

    def for_size(self, words: int) -> InProcess | Remote:
        if self._remote is None:
            self._remote = self._choose_remote(words)
        return self._remote or InProcess(self._worker)

    def _choose_remote(self, words: int) -> Remote | None:
        if self._scheduler:
            return Cluster(self._worker, self._scheduler)
        if words < self._words_worth_a_pool or self._workers == 1:
            return None
        import loky

        count = self._workers or loky.cpu_count()
        return Processes(self._worker, count) if count > 1 else None

    def close(self) -> None:
        if self._remote is not None:
            self._remote.close()
