"""What happens inside a worker process, whether of a pool or of a cluster."""

import os
import signal
import threading
import time
from contextlib import suppress
from dataclasses import dataclass

from wsdengine.db.database import Database, retry
from wsdengine.errors import LexiconError
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.runs.stages import Done, Stage
from wsdengine.runs.worker import Worker

_SECONDS_BETWEEN_LOOKS = 0.5


@dataclass(frozen=True)
class Job:
    """All that a worker needs to be told. The rest is in the database."""

    id: str
    database: Database
    lexicon_id: int
    tagger: str | None
    analysis: str
    corpus_id: int | None = None
    with_supplement: bool = True

    def lexicon(self) -> Lexicon:
        return Lexicon(
            self.database,
            self.lexicon_id,
            corpus_id=self.corpus_id,
            with_supplement=self.with_supplement,
        )


class _Kept(threading.local):
    """A cluster's workers outlive a job, and may have several threads."""

    job_id: str | None = None
    worker: Worker


_kept = _Kept()


def process_batch(job: Job, stage: Stage, passage_ids: list[int]) -> Done:
    if _kept.job_id != job.id:
        _kept.worker = Worker(job.database, retry(job.lexicon), job.tagger)
        _kept.job_id = job.id
    if _kept.worker.analysis != job.analysis:
        raise LexiconError(
            "A worker has another tagger or state of the lexicon. Install one version of "
            "wsdengine everywhere, then repeat the command."
        )
    return stage.process(_kept.worker, passage_ids)


def follow_parent(parent_id: int) -> None:
    """Leave Ctrl-C to the parent, and never outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_after, args=(parent_id,), daemon=True).start()


def _exit_after(parent_id: int) -> None:
    """Windows keeps an orphan's parent id, so the parent itself must be looked for."""
    import psutil

    with suppress(psutil.NoSuchProcess):
        parent = psutil.Process(parent_id)
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(_SECONDS_BETWEEN_LOOKS)
    os._exit(1)
