"""The two stages of a job: finding the words of passages, and choosing their senses.

A batch records its passages as finished in the transaction that stores their rows, and stores rows
only for the passages that nobody else had recorded. So any worker can repeat any batch.
"""

import time
import traceback
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

import sqlalchemy as sa

from wsdengine import files
from wsdengine.db import tables
from wsdengine.db.database import Session, retry
from wsdengine.errors import DatabaseError, LexiconError, first_line
from wsdengine.methods.batch import Passage
from wsdengine.methods.deciding import decide
from wsdengine.records import Problem
from wsdengine.runs.assignment_rows import insert_decisions
from wsdengine.runs.worker import Run, Worker, stored_passages


class Pending(NamedTuple):
    """A passage that a stage has yet to do."""

    id: int
    words: int
    characters: int


@dataclass
class Done:
    """What some batches came to."""

    words: int = 0
    assignments: int = 0
    failed: list[Problem] = field(default_factory=list)
    tracebacks: list[str] = field(default_factory=list)
    """Of the failures. They travel as text, since a worker's log goes nowhere."""

    def add(self, other: "Done") -> None:
        self.words += other.words
        self.assignments += other.assignments
        self.failed += other.failed
        self.tracebacks += other.tracebacks


class Stage(ABC):
    """A stage is sent to workers, so it holds no model."""

    title: ClassVar[str]
    written_tables: ClassVar[tuple[sa.Table, ...]]
    batch_scale: ClassVar[int] = 1
    """How many times the usual size its batches are."""

    @property
    @abstractmethod
    def name(self) -> str:
        """What the `problems` view calls it."""

    @abstractmethod
    def pending(self, session: Session, corpus_id: int, analysis: str) -> list[Pending]: ...

    @abstractmethod
    def prepare_lexicon(self, worker: Worker) -> object:
        """Build and store the lexicon's arrays for this stage, so that workers find them ready."""

    @abstractmethod
    def load_models(self, worker: Worker) -> None: ...

    @abstractmethod
    def _attempt(self, worker: Worker, passage_ids: list[int]) -> Done: ...

    def process(self, worker: Worker, passage_ids: list[int]) -> Done:
        """Do one batch. A document that fails does so alone."""
        # A model that cannot load is no document's fault, and ends the command.
        retry(lambda: self.load_models(worker))
        return self._isolating_failures(worker, passage_ids)

    def _isolating_failures(self, worker: Worker, passage_ids: list[int]) -> Done:
        """After an error, each half of the batch's documents is tried by itself."""
        try:
            with files.collector_paused():
                return retry(lambda: self._attempt(worker, passage_ids))
        except (DatabaseError, LexiconError):
            raise
        except Exception as error:
            reason = f"{type(error).__name__}: {first_line(error)}"
            details = traceback.format_exc()

        with worker.database.read() as session:
            passages = stored_passages(session, passage_ids)
        names = {passage.text_id: passage.document for passage in passages}
        if len(names) < 2:
            failed = [Problem(name, reason) for name in names.values()]
            return Done(failed=failed, tracebacks=[details])
        middle = sorted(names)[len(names) // 2]
        done = self._isolating_failures(worker, [p.id for p in passages if p.text_id < middle])
        done.add(self._isolating_failures(worker, [p.id for p in passages if p.text_id >= middle]))
        return done


class Analysis(Stage):
    title = "Analysing"
    written_tables = tables.words, tables.analysed

    @property
    def name(self) -> str:
        return "analysis"

    def pending(self, session: Session, corpus_id: int, analysis: str) -> list[Pending]:
        return session.rows_as(Pending, "runs/unanalysed", corpus=corpus_id, analysis=analysis)

    def prepare_lexicon(self, worker: Worker) -> object:
        return worker.lexicon.index

    def load_models(self, worker: Worker) -> None:
        self.prepare_lexicon(worker)
        if worker.language.tags_raw_text:
            worker.analyser()

    def _attempt(self, worker: Worker, passage_ids: list[int]) -> Done:
        analysis = worker.analysis
        with worker.database.read() as session:
            listed = stored_passages(session, passage_ids)
            passages = [passage for passage in listed if passage.analysis != analysis]
            if not passages:
                return Done()
            text_ids = sorted({passage.text_id for passage in passages})
            foreign = set(session.values("corpus/foreign_passages_of", texts=text_ids))
            native = [passage.id for passage in passages if passage.id not in foreign]
            words = worker.words(session, native) if native else None
        with worker.database.transaction("batch") as session:
            ids = [passage.id for passage in passages]
            claimed = session.values("runs/claim_analysis", analysis=analysis, passages=ids)
            was_analysed_before = any(passage.analysis for passage in passages)
            if claimed and was_analysed_before:
                session.execute("runs/delete_words", passages=claimed)
            if words:
                words.insert(session, claimed)
        return Done(words=_words_in(passages, set(claimed)))


class Claim(NamedTuple):
    """The passages of a batch that nobody else has scored, and the transaction for their rows."""

    session: Session
    batch_id: int
    passage_ids: list[int]
    words: int


@dataclass(frozen=True)
class Scoring(Stage):
    run: Run

    title = "Scoring"
    written_tables = tables.assignments, tables.scored

    @property
    def name(self) -> str:
        return scoring_stage_name(self.run.id)

    def pending(self, session: Session, corpus_id: int, analysis: str) -> list[Pending]:
        return session.rows_as(
            Pending, "runs/unscored", corpus=corpus_id, analysis=analysis, run=self.run.id
        )

    def prepare_lexicon(self, worker: Worker) -> object:
        return worker.method(self.run)

    def load_models(self, worker: Worker) -> None:
        worker.method(self.run)

    def _attempt(self, worker: Worker, passage_ids: list[int]) -> Done:
        started = time.perf_counter()
        method, run_id = worker.method(self.run), self.run.id
        with worker.database.read() as session:
            batch = worker.read_batch(session, method, self._unscored(session, passage_ids))
            if not batch.passages:
                return Done()
            decisions = decide(method, batch)
        with self._storing(worker, batch.passages, started) as claim:
            rows = insert_decisions(
                claim.session, run_id, claim.batch_id, batch.passages, decisions, claim.passage_ids
            )
        return Done(words=claim.words, assignments=rows)

    @contextmanager
    def _storing(
        self, worker: Worker, passages: Sequence[Passage], started: float
    ) -> Iterator[Claim]:
        with worker.database.transaction("batch") as session:
            batch_id = self._new_batch(session)
            ids = [passage.id for passage in passages] or [0]
            claimed = session.values(
                "runs/claim_scoring", run=self.run.id, batch=batch_id, passages=ids
            )
            words = _words_in(passages, set(claimed))
            yield Claim(session, batch_id, claimed, words)
            update = tables.batches.update().filter_by(id=batch_id)
            session.execute(update.values(words=words, seconds=time.perf_counter() - started))

    def _unscored(self, session: Session, passage_ids: Sequence[int]) -> list[int]:
        scored = tables.scored
        query = sa.select(scored.c.passage_id).where(scored.c.passage_id.in_(passage_ids))
        finished = session.values(query.filter_by(run_id=self.run.id))
        return sorted(set(passage_ids).difference(finished))

    def _new_batch(self, session: Session) -> int:
        if session.row(sa.select(tables.runs.c.id).filter_by(id=self.run.id)) is None:
            raise DatabaseError(f"Run {self.run.id} was dropped meanwhile. Repeat the command.")
        insert = tables.batches.insert().values(run_id=self.run.id, words=0, seconds=0)
        return int(session.value(insert.returning(tables.batches.c.id)))


def scoring_stage_name(run_id: int) -> str:
    return f"run {run_id}"


def _words_in(passages: Iterable[Passage], claimed: Collection[int]) -> int:
    return sum(passage.words for passage in passages if passage.id in claimed)
