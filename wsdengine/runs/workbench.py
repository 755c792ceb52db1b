"""Run methods on text that is never stored, by the same SQL as a batch job.

The text goes into a database in memory, in a transaction that is always rolled back. The lexicon's
arrays come from the real database.
"""

import os
import threading
import weakref
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

import sqlalchemy as sa

from wsdengine import files
from wsdengine.corpus import corpora, intake
from wsdengine.corpus.notes import Notes
from wsdengine.corpus.passages import TextRow, TextWriter
from wsdengine.corpus.sections import Splitter, WrongLanguageError
from wsdengine.db import tables
from wsdengine.db.database import Database, Session
from wsdengine.db.tables import TextState
from wsdengine.errors import InputError
from wsdengine.lexicon.lexicon import Lexicon, SenseDetails
from wsdengine.methods.base import Method
from wsdengine.methods.batch import Batch
from wsdengine.methods.catalogue import Settings
from wsdengine.methods.deciding import decide, with_rules
from wsdengine.records import Assignment, Document
from wsdengine.runs import assignment_rows, pipeline, registry
from wsdengine.runs.stages import Pending
from wsdengine.runs.worker import Worker, stored_passages


class FromCorpus(NamedTuple):
    """What a corpus brings to its senses, besides its method's settings."""

    rules: Mapping[int, int] = {}
    """By entry, the id of the sense that it always has, or NO_SENSE."""
    statistics: bytes | None = None
    """Its counts of words, if its method uses them."""


class Workbench:
    """Holds documents in memory while methods score them. Threads that share it take turns."""

    def __init__(self, lexicon: Lexicon, tagger: str | None = None) -> None:
        self.lexicon = lexicon
        self.tagger = tagger
        self._database = Database.scratch()
        self.worker = Worker(self._database, lexicon, tagger)
        self.language = self.worker.language
        self.lock = threading.RLock()
        self._details: dict[int, SenseDetails] = {}
        with self._database.write() as session:
            session.execute(tables.lexicons.insert().values(lexicon.row._asdict()))
            self._corpus_id = corpora.create(session, "workbench", lexicon.id)
        _alive.add(self)

        # These describe the documents that are being held.
        self._session: Session
        self._batches: list[list[int]] = []
        self._analysed_by: Worker | None = None
        self._count = 0
        self.foreign: dict[int, str] = {}
        """Why a document is wholly or partly left without senses, by its position."""

    def close(self) -> None:
        """Let go of the lexicon's database. It is opened again when it is next needed."""
        with self.lock:
            self.lexicon.database.close()

    @contextmanager
    def holding(
        self,
        documents: Iterable[Document],
        notes: Notes | None = None,
        detects_language: bool = False,
    ) -> Iterator[None]:
        """Hold documents for any number of methods. `notes` are their reader's."""
        with self.lock, self._database.write() as session:
            self._session = session
            try:
                self._store(documents, Splitter(self.language, detects_language))
                if notes and notes.failed:
                    failure = notes.failed[0]
                    raise InputError(f"Cannot use {failure.name}: {failure.reason}.")
                yield
            finally:
                session.connection.rollback()

    @contextmanager
    def holding_copy(self, source: Session, text_id: int, passage_id: int) -> Iterator[None]:
        """Hold a passage of a stored text, with the passage on each side for context."""
        nearby = [passage_id - 1, passage_id, passage_id + 1]
        texts, passages, sentences = tables.texts, tables.passages, tables.sentence_spans
        with self.holding([]):
            text = source.row(texts.select().filter_by(id=text_id))._asdict()
            self._session.execute(texts.insert().values(text | {"corpus_id": self._corpus_id}))
            for table, passage in ((passages, passages.c.id), (sentences, sentences.c.passage_id)):
                query = table.select().filter_by(text_id=text_id).where(passage.in_(nearby))
                self._session.insert_rows(table, source.rows(query))
            self._batches = [self._session.values(sa.select(passages.c.id).order_by("id"))]
            yield

    def _store(self, documents: Iterable[Document], splitter: Splitter) -> None:
        """Store documents as texts, each with its position as its id."""
        writer = TextWriter(self._session, first_passage_id=1)
        self._count, self.foreign, self._analysed_by = 0, {}, None
        for position, document in enumerate(documents):
            self._count += 1
            if intake.is_empty(document):
                continue
            if reason := intake.refusal(document) or splitter.cannot_tag(document):
                raise InputError(f"Cannot use {document.name}: {reason}.")
            document = intake.with_storable_text(document)
            try:
                writer.add(self._row(position, document), document, splitter.sections(document))
            except WrongLanguageError as error:
                self.foreign[position] = str(error)
        writer.finish()

        passages = self._session.rows_as(Pending, "runs/native_passages")
        self._batches = pipeline.batches(passages)
        for span in writer.foreign_spans:
            self.foreign[span.text_id] = (
                f"characters {span.start_char} to {span.end_char} read as '{span.language}'"
            )

    @property
    def is_empty(self) -> bool:
        """Whether none of what it holds can have senses."""
        return not self._batches

    def _row(self, position: int, document: Document) -> TextRow:
        return TextRow(
            id=position,
            corpus_id=self._corpus_id,
            state=int(TextState.LIVE),
            name=corpora.storable(document.name),
            source_kind="",
            source_root="",
            source_member="",
            key="",
            digest="",
        )

    def _analyse(self, worker: Worker) -> None:
        """Find the words once, or again for a method that differs in using the supplement."""
        if self._analysed_by is worker:
            return
        if self._analysed_by:
            self._session.execute(tables.words.delete())
        for passage_ids in self._batches:
            worker.words(self._session, passage_ids).insert(self._session, passage_ids)
        self._analysed_by = worker

    def method(self, settings: Settings, statistics: bytes | None = None) -> Method:
        """A method that needs a collection's counts gets, by default, those of what is held."""
        worker = self.worker.suited_to(settings.method)
        if statistics is None and settings.method.needs_statistics(settings.options):
            self._analyse(worker)
            statistics = registry.collection_statistics(self._session, self._corpus_id, settings)
        return worker.method_for(settings, statistics)

    def batches(self, method: Method) -> Iterator[Batch]:
        self._analyse(self.worker.suited_to(type(method)))
        for passage_ids in self._batches:
            passages = stored_passages(self._session, passage_ids)
            yield Batch.read(self._session, passages, method.senses)

    def assignments(self, settings: Settings) -> list[Assignment]:
        return [row for rows in self.assignments_by_document(settings) for row in rows]

    def assignments_by_document(
        self, settings: Settings, from_corpus: FromCorpus | None = None
    ) -> list[list[Assignment]]:
        """A list for each document that is being held, in order."""
        rules, statistics = from_corpus or FromCorpus()
        by_document: list[list[Assignment]] = [[] for _ in range(self._count)]
        if not self._batches:
            return by_document
        method = self.method(settings, statistics)
        with files.collector_paused():
            for batch in self.batches(method):
                decisions = with_rules(decide(method, batch), rules)
                if unknown := assignment_rows.senses_named(decisions) - self._details.keys():
                    self._details |= self.lexicon.details(unknown)
                for position, assignment in assignment_rows.as_records(
                    batch.passages, decisions, self._details, settings.name, self.lexicon.name
                ):
                    by_document[position].append(assignment)
        return by_document


_alive: weakref.WeakSet[Workbench] = weakref.WeakSet()


def _forget_connections() -> None:
    """A forked process, such as one of spaCy's, must not speak over its parent's connections."""
    for bench in _alive:
        bench.lexicon.database.dialect.engine.dispose(close=False)


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget_connections)
