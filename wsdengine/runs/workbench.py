"""Run methods on text that is never stored, by the same path as a batch job.

The text goes into a database in memory, and the lexicon's arrays come from the real one.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import sqlalchemy as sa

from wsdengine.corpus import corpora
from wsdengine.corpus.ingest import Ingest
from wsdengine.corpus.readers.base import Notes
from wsdengine.db import tables
from wsdengine.db.database import Database
from wsdengine.errors import InputError
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.methods.base import Method, decide
from wsdengine.methods.batch import Batch
from wsdengine.methods.catalogue import Settings
from wsdengine.records import DECIDED_BY, Assignment, Document, no_progress
from wsdengine.runs import registry
from wsdengine.runs.pipeline import batches
from wsdengine.runs.worker import Worker, stored_confidence

_CORPUS = "workbench"


class Workbench:
    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._database = Database.scratch()
        self._worker = Worker(self._database, lexicon)
        self._batches: list[list[int]] = []
        self._last: tuple[Settings, Method] | None = None
        with self._database.write() as session:
            session.execute(tables.lexicons.insert().values(lexicon.row._asdict()))
            self._corpus_id = corpora.find_or_create(session, _CORPUS, lexicon.id).id

    @contextmanager
    def holding(self, documents: Iterable[Document], notes: Notes | None = None) -> Iterator[None]:
        notes = notes or Notes()
        try:
            Ingest(self._database, _CORPUS, self.lexicon, notes).store(documents, no_progress)
            with self._database.read() as session:
                self._batches = batches(session.rows(sa.select(*tables.passages.c["id", "words"])))
            for batch in self._batches:
                notes.failed += self._worker.process(None, batch).failed
            if notes.failed:
                raise InputError(f"Cannot use {notes.failed[0].name}: {notes.failed[0].reason}.")
            yield
        finally:
            with self._database.write() as session:
                for table in (
                    tables.words,
                    tables.analysed,
                    tables.sentence_spans,
                    tables.passages,
                    tables.texts,
                ):
                    session.execute(table.delete())

    def method(self, settings: Settings) -> Method:
        with self._database.read() as session:
            statistics = registry.collection_statistics(session, self._corpus_id, settings)
        if statistics or self._last is None or self._last[0] != settings:
            settings.method.check_lexicon(self.lexicon)
            self._last = settings, settings.method(settings.options, self.lexicon, statistics)
        return self._last[1]

    def batches(self, method: Method) -> Iterator[Batch]:
        for passage_ids in self._batches:
            with self._database.read() as session:
                yield self._worker.read_batch(session, method, passage_ids)

    def assignments(self, settings: Settings) -> list[Assignment]:
        method, found = self.method(settings), []
        for batch in self.batches(method):
            decisions = decide(method, batch)
            targets, senses = decisions.targets, decisions.sense.tolist()
            details = self.lexicon.details(senses)
            columns: Any = (
                targets.passage, targets.sentence.tolist(), targets.start.tolist(), targets.word,
                senses, stored_confidence(decisions), decisions.decided_by, targets.source_id,
            )  # fmt: skip
            for passage, sentence, start, word, sense, confidence, reason, source_id in zip(
                *columns, strict=True
            ):
                place = batch.passages[passage].document, sentence, start, start + len(word), word
                probability = None if confidence is None else confidence / tables.CONFIDENCE_SCALE
                rest = probability, DECIDED_BY[reason], settings.name, self.lexicon.name, source_id
                fields: Any = *place, *details[sense][1:], *rest
                found.append(Assignment(*fields))
        return found
