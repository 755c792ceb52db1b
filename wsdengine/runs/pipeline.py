"""Do what is left for a corpus: analyse, score, and publish."""

import logging
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, field

from wsdengine.corpus import corpora
from wsdengine.db import tables
from wsdengine.db.database import retry
from wsdengine.errors import InputError
from wsdengine.methods.base import Method
from wsdengine.methods.catalogue import Settings
from wsdengine.records import Problem, Progress
from wsdengine.runs import registry
from wsdengine.runs.executors import Executors
from wsdengine.runs.stages import Analysis, Done, Pending, Scoring, Stage
from wsdengine.runs.worker import Run, Worker
from wsdengine.text.segmenting.sentences import workload

logger = logging.getLogger(__name__)

BATCH_WORDS = 25_000
BATCH_PASSAGES = 2000


@dataclass
class Outcome:
    words_analysed: int = 0
    words_scored: int = 0
    assignments: int = 0
    run: int | None = None
    previous_run: int | None = None
    why_new: list[str] = field(default_factory=list)
    failed: list[Problem] = field(default_factory=list)


def batches(passages: Iterable[Pending], scale: int = 1) -> list[list[int]]:
    """The ids of the passages, in groups of a size for one transaction."""
    groups: list[list[int]] = []
    size = 0
    for passage in passages:
        if not groups or size >= scale * BATCH_WORDS or len(groups[-1]) >= scale * BATCH_PASSAGES:
            groups.append([])
            size = 0
        groups[-1].append(passage.id)
        size += workload(passage.words, passage.characters)
    return groups


@dataclass
class Pipeline:
    worker: Worker
    corpus_id: int
    progress: Progress
    workers: int | None = 1
    scheduler: str | None = None

    def analyse(self) -> Outcome:
        with closing(self._executors(Method, self.workers)) as executors:
            analysed = self._complete(Analysis(), executors)
        return Outcome(words_analysed=analysed.words, failed=analysed.failed)

    def annotate(self, settings: Settings) -> Outcome:
        """Analyse and score what is left, and make the run current."""
        workers = self.workers or settings.method.default_workers(settings.options)
        with closing(self._executors(settings.method, workers)) as executors:
            analysed = self._complete(Analysis(), executors)
            run, why_new = retry(lambda: self._start(settings))
            scored = self._complete(Scoring(run), executors)
        if scored.failed and not self._has_results(run):
            # It must not take the place of a run that worked.
            reason = scored.failed[0].reason
            raise InputError(f"{settings.name} failed on every document ({reason}).")
        return Outcome(
            words_analysed=analysed.words,
            words_scored=scored.words,
            assignments=scored.assignments,
            run=run.id,
            previous_run=retry(lambda: self._publish(run)),
            why_new=why_new,
            failed=analysed.failed + scored.failed,
        )

    def complete_here(self, stage: Stage) -> Done:
        """Do what is left of one stage, in this process."""
        with closing(self._executors(Method, workers=1)) as executors:
            return self._complete(stage, executors)

    def _executors(self, method: type[Method], workers: int | None) -> Executors:
        return Executors(self.worker, workers, self.scheduler, method.words_worth_a_pool)

    def _start(self, settings: Settings) -> tuple[Run, list[str]]:
        with self.worker.database.write() as session:
            run = registry.find_or_start(session, self.corpus_id, settings, self.worker)
            return run, registry.why_new(session, run.id)

    def _has_results(self, run: Run) -> bool:
        with self.worker.database.read() as session:
            return session.row(tables.batches.select().filter_by(run_id=run.id)) is not None

    def _publish(self, run: Run) -> int | None:
        with self.worker.database.write() as session:
            return registry.publish(session, run.id)

    def _complete(self, stage: Stage, executors: Executors) -> Done:
        total = Done()
        if passages := retry(lambda: self._pending(stage)):
            words = sum(passage.words for passage in passages)
            self.progress("Preparing the lexicon", 0, None)
            retry(lambda: stage.prepare_lexicon(self.worker))
            self.progress(stage.title, 0, words)
            size = sum(workload(passage.words, passage.characters) for passage in passages)
            for done in executors.for_size(size).map(stage, batches(passages, stage.batch_scale)):
                while done.tracebacks:
                    logger.debug("A document failed:\n%s", done.tracebacks.pop(0).rstrip())
                total.add(done)
                self.progress(stage.title, total.words, words)
        # A document that is spread over several batches may fail in each.
        total.failed = sorted(set(total.failed), key=lambda problem: problem.name)
        retry(lambda: self._record(stage, total))
        return total

    def _pending(self, stage: Stage) -> list[Pending]:
        with self.worker.database.read() as session:
            return stage.pending(session, self.corpus_id, self.worker.analysis)

    def _record(self, stage: Stage, total: Done) -> None:
        with self.worker.database.write() as session:
            corpora.record_problems(session, self.corpus_id, stage.name, total.failed)
            if total.words:
                session.refresh_statistics(tables.corpora, tables.runs, *stage.written_tables)
