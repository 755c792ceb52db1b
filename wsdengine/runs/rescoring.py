"""Make a run quickly from an earlier one that differs from it only in its lessons.

The words whose lessons differ are scored again, and all other rows are copied. As in any run, a
batch's rows are committed together with its done marks, so the work can be interrupted.
"""

import time
from collections.abc import Collection, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from wsdengine.db import tables
from wsdengine.db.database import Session, retry
from wsdengine.db.rows import RunRow
from wsdengine.methods.base import Method
from wsdengine.methods.batch import Batch
from wsdengine.methods.deciding import Decisions, decide
from wsdengine.methods.learning import lessons
from wsdengine.records import Progress
from wsdengine.runs.assignment_rows import insert_decisions
from wsdengine.runs.worker import Run, Worker

_BATCH_WORDS = 100_000
_BATCH_PASSAGES = 5000
_STAGE = "Scoring the taught words"


class _Passage(NamedTuple):
    id: int
    words: int


class _Occurrence(NamedTuple):
    passage_id: int
    other_entry_id: int | None


def read_entries(
    session: Session, method: Method, passage_ids: list[int], entries: Collection[int]
) -> Batch:
    """The targets in some passages that may be one of some entries."""
    passages = session.rows("bags/passages", passages=passage_ids)
    return Batch.read(session, passages, method.senses, entries=sorted(entries))


def rescore(worker: Worker, method: Method, run: Run, earlier: RunRow, progress: Progress) -> None:
    """Fill in `run`, whose method is `method`, for every passage that `earlier` has scored."""
    before = lessons.by_word(lessons.from_json(earlier.lessons))
    now = lessons.by_word(lessons.from_json(run.settings.lessons))
    entries = [
        worker.lexicon.index.entry(*word)
        for word in before.keys() | now.keys()
        if before.get(word) != now.get(word)
    ]
    with worker.database.read() as session:
        passages = session.rows_as(
            _Passage,
            "feedback/reusable_passages",
            corpus=earlier.corpus_id,
            earlier=earlier.id,
            run=run.id,
        )
    rescoring = _Rescoring(worker, method, run.id, earlier.id, sorted(entries))
    done = 0
    for batch in _batches(passages):
        progress(_STAGE, done, len(passages))
        retry(partial(rescoring.process, batch))
        done += len(batch)
    with worker.database.write() as session:
        session.refresh_statistics(tables.runs, tables.scored, tables.assignments)


def _batches(passages: list[_Passage]) -> Iterator[list[_Passage]]:
    batch: list[_Passage] = []
    words = 0
    for passage in passages:
        batch.append(passage)
        words += passage.words
        if words >= _BATCH_WORDS or len(batch) >= _BATCH_PASSAGES:
            yield batch
            batch, words = [], 0
    if batch:
        yield batch


class _Rescoring(NamedTuple):
    worker: Worker
    method: Method
    run_id: int
    earlier_id: int
    entries: list[int]

    def process(self, passages: list[_Passage]) -> None:
        started = time.perf_counter()
        ids = [passage.id for passage in passages]
        with self.worker.database.read() as session:
            batch = self._taught_targets(session, ids)
            decisions = decide(self.method, batch) if batch else None
        with self.worker.database.transaction("batch") as session:
            insert = tables.batches.insert().values(run_id=self.run_id, words=0, seconds=0)
            batch_id = session.value(insert.returning(tables.batches.c.id))
            claimed = session.values(
                "runs/claim_scoring", run=self.run_id, batch=batch_id, passages=ids
            )
            if batch and decisions:
                is_taught = np.isin(decisions.targets.entry, self.entries)
                taught = _only(decisions, is_taught)
                insert_decisions(session, self.run_id, batch_id, batch.passages, taught, claimed)
            if claimed:
                session.execute(
                    "feedback/copy_rows",
                    run=self.run_id,
                    batch=batch_id,
                    earlier=self.earlier_id,
                    passages=claimed,
                )
            words = sum(passage.words for passage in passages)
            update = tables.batches.update().filter_by(id=batch_id)
            session.execute(update.values(words=words, seconds=time.perf_counter() - started))

    def _taught_targets(self, session: Session, passage_ids: list[int]) -> Batch | None:
        """With the targets that share a candidate with them, as those are evidence for them."""
        occurrences = session.rows_as(
            _Occurrence,
            "feedback/passages_with_entries",
            passages=passage_ids,
            entries=self.entries or [0],
        )
        if not occurrences:
            return None
        entries = {
            *self.entries,
            *(one.other_entry_id for one in occurrences if one.other_entry_id),
        }
        wanted = sorted({occurrence.passage_id for occurrence in occurrences})
        return read_entries(session, self.method, wanted, entries)


def _only(decisions: Decisions, flags: np.ndarray) -> Decisions:
    arrays = {
        name: values[flags]
        for name, values in decisions._asdict().items()
        if isinstance(values, np.ndarray)
    }
    return decisions._replace(targets=decisions.targets.take(flags), **arrays)
