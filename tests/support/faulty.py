"""Methods that misbehave in a worker, and a command that is killed part of the way through."""

import os
import signal
import sys
import time
from pathlib import Path

import sqlalchemy as sa

import wsdengine
from wsdengine.db.database import Database
from wsdengine.methods.papers.dfr import Dfr
from wsdengine.runs import pipeline


class Pooled(Dfr):
    """dfr, sent to workers however small the job. A file in $FAULTS asks for a fault."""

    words_worth_a_pool = 0

    def score(self, batch):
        folder = Path(os.environ["FAULTS"])
        (folder / f"worker-{os.getpid()}").touch()
        if (folder / "die-always").exists():
            os.kill(os.getpid(), signal.SIGKILL)
        if (folder / "raise").exists() and batch.passages[0].document == "0.txt":
            raise ValueError("not this one")
        try:
            (folder / "die-once").unlink()
            os.kill(os.getpid(), signal.SIGKILL)
        except FileNotFoundError:
            pass
        while (folder / "hang").exists():
            time.sleep(0.05)
        return super().score(batch)


def annotate_until_commit(number, docs, db, lexicon):
    """Die with the given writing transaction's work done, but not committed."""
    pipeline.BATCH_WORDS, begin, left = 200, Database._begin, [int(number)]

    def count(_):
        left[0] -= 1
        if not left[0]:
            os.kill(os.getpid(), signal.SIGKILL)

    def watched(self, mode):
        connection = begin(self, mode)
        if mode != "read":
            sa.event.listen(connection, "commit", count)
        return connection

    Database._begin = watched
    wsdengine.annotate(docs, db=db, lexicon=lexicon, method="dfr")


if __name__ == "__main__":
    annotate_until_commit(*sys.argv[1:])
