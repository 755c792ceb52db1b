"""Where batches run: in this process, in a pool of processes, or on a Dask cluster."""

import os
import signal
import threading
import uuid
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, CancelledError, Future, wait
from dataclasses import dataclass
from itertools import islice
from typing import Any

from wsdengine.db.database import Database, patience
from wsdengine.errors import InputError, LexiconError, WsdError, first_line, missing_extra
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.runs.worker import Done, Run, Worker

_ATTEMPTS = 3
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_local = threading.local()


@dataclass(frozen=True)
class Job:
    """All that a worker needs to be told. The rest is in the database."""

    command: str
    database: Database
    lexicon_id: int
    analysis: str


def process_batch(job: Job, run: Run | None, passage_ids: list[int]) -> Done:
    if getattr(_local, "command", None) != job.command:
        _local.worker = Worker(job.database, Lexicon(job.database, job.lexicon_id))
        _local.command = job.command
    worker: Worker = _local.worker
    if worker.analysis != job.analysis:
        raise LexiconError(
            "A worker has another tagger or state of the lexicon. Install one version of "
            "wsdengine everywhere, then repeat the command."
        )
    return worker.process(run, passage_ids)


class Executor:
    """Runs batches in this process."""

    def __init__(self, worker: Worker) -> None:
        self.worker = worker

    def map(self, run: Run | None, batches: Sequence[list[int]]) -> Iterator[Done]:
        return (self.worker.process(run, batch) for batch in batches)

    def close(self) -> None:
        pass


class _Remote(Executor):
    """Batches are safe to repeat, so after a lost worker all unconfirmed ones are sent again."""

    lost: tuple[type[BaseException], ...]
    advice: str

    def __init__(self, worker: Worker) -> None:
        super().__init__(worker)
        self._job = Job(uuid.uuid4().hex, worker.database, worker.lexicon.id, worker.analysis)
        self._pool: Any = None

    def _start(self) -> Any:
        raise NotImplementedError

    def _capacity(self) -> int:
        raise NotImplementedError

    def map(self, run: Run | None, batches: Sequence[list[int]]) -> Iterator[Done]:
        left = dict(enumerate(batches))
        for attempt in range(1, _ATTEMPTS + 1):
            try:
                yield from self._attempt(run, left)
                return
            except self.lost as error:
                self.close()
                if attempt == _ATTEMPTS:
                    raise WsdError(
                        f"Workers were lost {_ATTEMPTS} times ({first_line(error)[:80]}). "
                        f"{self.advice}, then repeat the command; finished work is kept."
                    ) from None

    def _attempt(self, run: Run | None, left: dict[int, list[int]]) -> Iterator[Done]:
        waiting = iter(list(left.items()))
        running: dict[Future[Done], int] = {}
        while left:
            self._pool = self._pool or self._start()
            for number, batch in islice(waiting, max(2 * self._capacity() - len(running), 0)):
                running[self._pool.submit(process_batch, self._job, run, batch)] = number
            for future in wait(running, 1, FIRST_COMPLETED).done:
                done = future.result()
                del left[running.pop(future)]
                yield done


class Processes(_Remote):
    """loky, unlike multiprocessing, needs no `__main__` guard and works from a notebook."""

    lost = (BrokenExecutor,)
    advice = "Free some memory or pass fewer --workers"

    def __init__(self, worker: Worker, count: int) -> None:
        super().__init__(worker)
        self._count = count

    def _start(self) -> Any:
        import loky

        return loky.ProcessPoolExecutor(
            self._count, initializer=_follow, initargs=(os.getpid(),), env=_ONE_THREAD
        )

    def _capacity(self) -> int:
        return self._count

    def close(self) -> None:
        if self._pool:
            self._pool.shutdown(kill_workers=True)
        self._pool = None


def _follow(parent: int) -> None:
    """Leave Ctrl-C to the parent, and never outlive it."""

    def watch() -> None:
        while os.getppid() == parent:
            threading.Event().wait(0.5)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


class Cluster(_Remote):
    advice = "Check the scheduler and its workers"

    def __init__(self, worker: Worker, address: str) -> None:
        super().__init__(worker)
        if worker.database.dialect.name == "sqlite":
            raise InputError("A cluster's workers cannot share SQLite. Give --db a Postgres URL.")
        try:
            import distributed
        except ImportError:
            raise missing_extra("--scheduler", "dask") from None
        self._distributed, self._address = distributed, address
        self._client: Any = None
        self.lost = (distributed.KilledWorker, distributed.CancelledError, CancelledError, OSError)

    def _start(self) -> Any:
        try:
            self._client = self._distributed.Client(self._address, timeout=10, set_as_default=False)
        except (OSError, ValueError) as error:
            raise WsdError(
                f"Cannot reach the scheduler at {self._address} ({first_line(error)}). "
                "Start it, then repeat the command; finished work is kept."
            ) from None
        return self._client.get_executor(pure=False)

    def _capacity(self) -> int:
        if self._client.status != "running":
            raise ConnectionError("the scheduler has gone")
        if threads := sum(self._client.nthreads().values()):
            return int(threads)
        self._client.wait_for_workers(1, timeout=patience() / _ATTEMPTS)
        return 1

    def close(self) -> None:
        if self._client:
            self._client.close(timeout=1)
        self._client = self._pool = None


def choose(worker: Worker, workers: int | None, scheduler: str | None, is_large: bool) -> Executor:
    if scheduler:
        return Cluster(worker, scheduler)
    if workers is None and is_large:
        import loky

        workers = loky.cpu_count()
    return Processes(worker, workers) if workers and workers > 1 and is_large else Executor(worker)
