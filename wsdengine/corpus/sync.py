"""Bring a corpus into line with its sources, and report what that changed.

Documents stream through a group at a time. One that seems new may only have moved, and that cannot
be told until everything has been read, so it waits in a temporary file. Then moves are followed,
what has gone is pruned, and the documents that waited are stored like any others.
"""

from collections.abc import Collection, Container, Iterable
from contextlib import closing
from dataclasses import dataclass, field
from functools import lru_cache

from wsdengine import files
from wsdengine.corpus import corpora, intake, texts
from wsdengine.corpus.ingest import Destination, GroupIngest, GroupOutcome, Postponer
from wsdengine.corpus.intake import Prepared
from wsdengine.corpus.moves import MoveFinder
from wsdengine.corpus.notes import Notes
from wsdengine.corpus.plan import Incoming, Verdict
from wsdengine.corpus.spool import Spool
from wsdengine.corpus.survey import Survey, TextIds
from wsdengine.corpus.texts import StoredTexts
from wsdengine.db import tables
from wsdengine.db.database import Database, retry
from wsdengine.db.tables import TextState
from wsdengine.records import FROM_PYTHON, Document, DocumentSource, Progress, no_progress
from wsdengine.text import detection


@dataclass
class SyncReport:
    """Counts of documents. What was skipped or failed is in the notes, and in none of these."""

    new: int = 0
    changed: int = 0
    unchanged: int = 0
    gone: int = 0
    """Missing from their sources, but kept."""
    pruned: int = 0
    moved: int = 0
    """Found under another path or name. They are counted as changed or unchanged as well."""
    renamed: list[str] = field(default_factory=list)
    """The names of new documents whose own names were taken."""
    partly_foreign: list[str] = field(default_factory=list)

    def counts(self) -> dict[str, int]:
        return {
            "new": self.new,
            "changed": self.changed,
            "unchanged": self.unchanged,
            "gone": self.gone,
            "pruned": self.pruned,
        }


def sync(
    database: Database,
    destination: Destination,
    documents: Iterable[Document],
    scope: Collection[DocumentSource],
    notes: Notes,
    *,
    prune: bool = False,
    progress: Progress = no_progress,
) -> SyncReport:
    """Store `documents`, follow those that have moved, and with `prune` remove those that are gone.

    `scope` is the sources that the documents are read from. `notes` is filled by their readers.

    The corpus is created with its first document, so a command that stores nothing leaves none.
    """
    try:
        return _Sync(database, destination, scope, notes, progress).run(documents, prune)
    finally:
        detection.release_model()


class _Sync:
    def __init__(
        self,
        database: Database,
        destination: Destination,
        scope: Collection[DocumentSource],
        notes: Notes,
        progress: Progress,
    ) -> None:
        self._database = database
        self._destination = destination
        self._notes = notes
        self._progress = progress
        self._survey = Survey(scope, notes.unread)
        self._is_from_python = FROM_PYTHON in scope
        self._report = SyncReport()
        self._documents_read = 0
        self._in_pieces: set[DocumentSource] = set()
        """The sources that have given rows, messages or articles."""
        self._any_could_move: bool | None = None

    def run(self, documents: Iterable[Document], prune: bool) -> SyncReport:
        name = self._destination.corpus
        corpus = self._database.fetch(lambda session: corpora.named(session, name))
        postponed: Spool[list[Prepared]] = Spool()
        arrivals: Spool[list[Incoming]] = Spool()
        with closing(postponed), closing(arrivals):
            for group in intake.groups(documents, self._destination.added_metadata):
                outcome = self._store(group, self._may_have_moved if corpus else None)
                self._in_pieces.update(one.incoming.source for one in group if one.incoming.key)
                if outcome.postponed:
                    postponed.append(outcome.postponed)
                    arrivals.append([prepared.incoming for prepared in outcome.postponed])
                self._documents_read += len(group)
                self._progress("Reading documents", self._documents_read, None)
            if corpus:
                retry(lambda: self._settle(corpus.id, arrivals, prune))
            for number, group in enumerate(postponed, 1):
                self._store(group, None)
                self._progress("Storing documents", number, len(postponed))
        retry(self._conclude)
        return self._report

    def _store(self, group: list[Prepared], should_postpone: Postponer | None) -> GroupOutcome:
        def attempt() -> GroupOutcome:
            with files.collector_paused(), self._database.write() as session:
                return GroupIngest(session, self._destination).store(
                    group, self._survey.seen, should_postpone
                )

        outcome, report = retry(attempt), self._report
        self._survey.seen.update(outcome.seen)
        self._notes.skipped += outcome.skipped
        self._notes.failed += outcome.failed
        report.new += outcome.verdicts[Verdict.NEW]
        report.changed += outcome.verdicts[Verdict.CHANGED]
        report.unchanged += outcome.verdicts[Verdict.UNCHANGED]
        report.renamed += outcome.renamed
        report.partly_foreign += outcome.partly_foreign
        return outcome

    def _may_have_moved(self, stored: StoredTexts, seen_now: Container[int]) -> bool:
        """Whether any stored document might still be found elsewhere. The answer is cached."""
        if self._any_could_move is None:
            unseen = stored.unseen(self._survey.seen, self._survey.could_move)
            self._any_could_move = any(text.id not in seen_now for text in unseen)
        return self._any_could_move

    def _settle(self, corpus_id: int, arrivals: Spool[list[Incoming]], prune: bool) -> None:
        """Decide whether each stored document that was not found has moved or gone.

        It is one transaction, because a move that was half recorded could not be recognised again.
        """
        with self._database.write() as session:
            stored = StoredTexts(session, corpus_id)
            finder = MoveFinder(stored, self._survey, arrivals)
            finder.follow()
            # A call from Python seldom gives all its records again, so the rest are not missed.
            is_worth_counting = prune or not self._is_from_python
            gone = self._find_gone(stored, arrivals, prune) if is_worth_counting else 0
        self._report.moved = finder.moved
        if prune:
            self._report.pruned = gone
        else:
            self._report.gone = gone

    def _find_gone(self, stored: StoredTexts, arrivals: Spool[list[Incoming]], prune: bool) -> int:
        """Count the documents that have gone from their sources, and remove them if asked.

        A file is stored either whole or in pieces, so the form that it no longer has is always
        removed. Otherwise a chat would be counted twice once a layout has cut it into messages.
        """
        followed = TextIds()  # These have moved, and are seen only once their arrivals are stored.
        whole: set[DocumentSource] = set()
        for group in arrivals:
            places = [(arrival.source, arrival.key) for arrival in group]
            followed.update([text.id for text in stored.at(places)])
            whole.update(arrival.source for arrival in group if not arrival.key)

        @lru_cache(16)
        def is_read_whole(source: DocumentSource) -> bool:
            versions = stored.at([(source, "")])
            return source in whole or any(text.id in self._survey.seen for text in versions)

        text_ids, documents = [], 0
        for text in stored.unseen(self._survey.seen, self._survey.is_in_scope):
            is_in_use = text.state != TextState.RETIRED
            if not is_in_use or text.id in followed or not self._survey.is_gone(text):
                continue
            is_replaced = is_read_whole(text.source) if text.key else text.source in self._in_pieces
            if prune or is_replaced:
                text_ids.append(text.id)
            if text.state == TextState.LIVE and not is_replaced:
                documents += 1
        texts.remove(stored.session, text_ids)
        return documents

    def _conclude(self) -> None:
        with self._database.write() as session:
            corpus = corpora.named(session, self._destination.corpus)
            if corpus is None:
                return
            texts.hand_on_corrections(session, corpus.id)
            texts.promote(session, corpus.id)
            corpora.record_problems(session, corpus.id, "skipped", self._notes.skipped)
            corpora.record_problems(session, corpus.id, "reading", self._notes.failed)
            self._destination.remember(session, corpus.id)
            if self._report.new or self._report.changed:
                session.refresh_statistics(tables.texts, tables.passages, tables.sentence_spans)
