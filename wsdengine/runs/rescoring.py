"""Fill a run quickly from an earlier one that differs from it only in its lessons."""

import time
from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wsdengine.db.database import Session
from wsdengine.db.rows import RunRow
from wsdengine.methods.base import Method
from wsdengine.methods.batch import Batch
from wsdengine.methods.deciding import Decisions, decide
from wsdengine.methods.learning import lessons
from wsdengine.runs.assignment_rows import insert_decisions
from wsdengine.runs.stages import Done, Pending, Scoring
from wsdengine.runs.worker import Run, Worker, stored_passages


class _Occurrence(NamedTuple):
    passage_id: int
    other_entry_id: int | None


@dataclass(frozen=True)
class Rescoring(Scoring):
    """The stage that scores the words whose lessons differ, and copies all other rows."""

    earlier_id: int
    entries: list[int]
    """The words whose lessons differ."""

    title = "Scoring the taught words"
    batch_scale = 4  # Most rows are only copied.

    @classmethod
    def of(cls, run: Run, earlier: RunRow, worker: Worker) -> "Rescoring":
        before = lessons.by_word(lessons.from_json(earlier.lessons))
        now = lessons.by_word(lessons.from_json(run.settings.lessons))
        changed = [word for word in before.keys() | now.keys() if before.get(word) != now.get(word)]
        return cls(run, earlier.id, sorted(worker.lexicon.index.entry(*word) for word in changed))

    def pending(self, session: Session, corpus_id: int, analysis: str) -> list[Pending]:
        return session.rows_as(
            Pending,
            "feedback/reusable_passages",
            corpus=corpus_id,
            earlier=self.earlier_id,
            run=self.run.id,
        )

    def _attempt(self, worker: Worker, passage_ids: list[int]) -> Done:
        started = time.perf_counter()
        method, run_id = worker.method(self.run), self.run.id
        with worker.database.read() as session:
            passages = stored_passages(session, passage_ids)
            batch = self._taught_targets(session, method, passage_ids)
            decisions = decide(method, batch) if batch else None
        with self._storing(worker, passages, started) as claim:
            if batch and decisions:
                taught = _only(decisions, np.isin(decisions.targets.entry, self.entries))
                insert_decisions(
                    claim.session, run_id, claim.batch_id, batch.passages, taught, claim.passage_ids
                )
            if claim.passage_ids:
                claim.session.execute(
                    "feedback/copy_rows",
                    run=run_id,
                    batch=claim.batch_id,
                    earlier=self.earlier_id,
                    passages=claim.passage_ids,
                )
        return Done(words=claim.words)

    def _taught_targets(
        self, session: Session, method: Method, passage_ids: list[int]
    ) -> Batch | None:
        """Read the taught words, and those that share a candidate and so are evidence for them."""
        occurrences = session.rows_as(
            _Occurrence,
            "feedback/passages_with_entries",
            passages=passage_ids,
            entries=self.entries or [0],
        )
        if not occurrences:
            return None
        others = {one.other_entry_id for one in occurrences if one.other_entry_id}
        wanted = sorted({occurrence.passage_id for occurrence in occurrences})
        return read_entries(session, method, wanted, {*self.entries, *others})


def read_entries(
    session: Session, method: Method, passage_ids: list[int], entries: Collection[int]
) -> Batch:
    """The targets in some passages that may be one of some entries."""
    passages = stored_passages(session, passage_ids)
    return Batch.read(session, passages, method.senses, entries=sorted(entries))


def _only(decisions: Decisions, flags: np.ndarray) -> Decisions:
    arrays = {
        name: values[flags]
        for name, values in decisions._asdict().items()
        if isinstance(values, np.ndarray)
    }
    return decisions._replace(targets=decisions.targets.take(flags), **arrays)
