"""Do what is left for a corpus: analyse, score, and publish."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from wsdengine.corpus import corpora
from wsdengine.db import tables
from wsdengine.db.database import retry
from wsdengine.errors import InputError
from wsdengine.methods.base import Method
from wsdengine.methods.catalogue import Settings
from wsdengine.records import Problem, Progress
from wsdengine.runs import executors, registry
from wsdengine.runs.worker import Done, Run, Worker

BATCH_WORDS, BATCH_PASSAGES = 25_000, 2000


@dataclass
class Outcome:
    words_analysed: int = 0
    words_scored: int = 0
    assignments: int = 0
    run: int | None = None
    previous_run: int | None = None
    failed: list[Problem] = field(default_factory=list)


def batches(passages: Sequence[Any]) -> list[list[int]]:
    groups: list[list[int]] = []
    words = BATCH_WORDS
    for passage_id, size in passages:
        if words >= BATCH_WORDS or len(groups[-1]) >= BATCH_PASSAGES:
            groups.append([])
            words = 0
        groups[-1].append(passage_id)
        words += size
    return groups


@dataclass
class Pipeline:
    worker: Worker
    corpus_id: int
    progress: Progress
    workers: int | None = 1
    scheduler: str | None = None

    def run(self, settings: Settings | None) -> Outcome:
        """With no settings, only analyse."""
        self._threshold = (settings.method if settings else Method).words_worth_a_pool
        self._executor: executors.Executor | None = None
        try:
            analysed = self._stage("Analysing", "analysis", None)
            outcome = Outcome(words_analysed=analysed.words, failed=analysed.failed)
            if settings:
                self._score(settings, outcome)
            return outcome
        finally:
            if self._executor:
                self._executor.close()

    def _score(self, settings: Settings, outcome: Outcome) -> None:
        database = self.worker.database

        def start() -> Run:
            with database.write() as session:
                return registry.find_or_start(
                    session, self.corpus_id, settings, self.worker.analysis
                )

        def publish() -> int | None:
            with database.write() as session:
                return registry.publish(session, run.id)

        run = retry(start)
        scored = self._stage("Scoring", f"run {run.id}", run)
        outcome.run, outcome.words_scored = run.id, scored.words
        outcome.assignments = scored.assignments
        outcome.failed = [*outcome.failed, *scored.failed]
        if scored.failed and not scored.words:
            with database.read() as session:
                is_empty = not session.row(tables.batches.select().filter_by(run_id=run.id))
            if is_empty:  # it must not take the place of a run that worked
                reason = scored.failed[0].reason
                raise InputError(f"{settings.name} failed on every document ({reason}).")
        outcome.previous_run = retry(publish)

    def _stage(self, title: str, stage: str, run: Run | None) -> Done:
        database, total = self.worker.database, Done()

        def pending() -> Sequence[Any]:
            with database.read() as session:
                own = {"corpus": self.corpus_id, "analysis": self.worker.analysis}
                if run:
                    return session.rows("runs/unscored", run=run.id, **own)
                return session.rows("runs/unanalysed", **own)

        def record() -> None:
            with database.write() as session:
                corpora.record_problems(session, self.corpus_id, stage, total.failed)
                corpora.remove_texts(session, sorted(set(total.refused)))
                if total.words:
                    written = (
                        (tables.assignments, tables.scored)
                        if run
                        else (tables.words, tables.analysed)
                    )
                    session.refresh_statistics(tables.corpora, tables.runs, *written)

        if passages := retry(pending):
            words = sum(passage.words for passage in passages)
            # Prepared here first, so that the workers find the arrays stored.
            self.progress("Preparing the lexicon", 0, None)
            self.worker.method(run) if run else self.worker.lexicon.index
            self.progress(title, 0, words)
            if not self._executor or type(self._executor) is executors.Executor:
                is_large = words >= self._threshold
                self._executor = executors.choose(
                    self.worker, self.workers, self.scheduler, is_large
                )
            for done in self._executor.map(run, batches(passages)):
                total += done
                self.progress(title, total.words, words)
        total.failed = sorted(set(total.failed), key=lambda problem: problem.name)
        retry(record)
        return total
