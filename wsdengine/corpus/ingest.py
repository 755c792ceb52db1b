"""Store one group of documents in one transaction: add the new, and update the changed."""

from collections import Counter
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from wsdengine.corpus import corpora, intake, texts, word_index
from wsdengine.corpus.intake import Prepared
from wsdengine.corpus.passages import TextRow, TextWriter, as_json
from wsdengine.corpus.plan import Change, StoredVersion, Verdict, free_names, plan
from wsdengine.corpus.sections import Section, Splitter, WrongLanguageError
from wsdengine.corpus.texts import StoredTexts
from wsdengine.corpus.unknown_words import UnknownWords
from wsdengine.db.database import Session
from wsdengine.db.tables import TextState
from wsdengine.db.versions import next_version
from wsdengine.records import FROM_PYTHON, Document, Problem

Metadata = dict[str, Any]
_NO_CORPUS = 0
"""No corpus has this id, so one that is not yet created looks empty."""


@dataclass(frozen=True)
class Destination:
    """The corpus that documents go into, and the user's choices for them."""

    corpus: str
    lexicon_id: int
    splitter: Splitter
    tagger: str | None = None
    may_replace: bool = False
    """Whether a record from Python may replace another. Such records have no source to go by."""
    added_metadata: intake.MetadataFinder | None = None
    layout: str | None = None
    """The setting that the documents were read with, which the corpus is to remember."""
    metadata_sources: dict[str, Any] | None = None
    """What `added_metadata` was made from, if the corpus is to remember something new."""
    unknown_words: UnknownWords = field(default_factory=UnknownWords)

    def remember(self, session: Session, corpus_id: int) -> None:
        """Store the choices that later commands go on with."""
        choices: dict[str, Any] = {"tagger": self.tagger, "layout": self.layout}
        if self.metadata_sources is not None:
            choices["metadata_sources"] = self.metadata_sources
        corpora.set_choices(session, corpus_id, **choices)


@dataclass
class GroupOutcome:
    """What one transaction did. It is added to the report only after the commit."""

    verdicts: Counter[Verdict] = field(default_factory=Counter)
    seen: list[int] = field(default_factory=list)
    renamed: list[str] = field(default_factory=list)
    skipped: list[Problem] = field(default_factory=list)
    failed: list[Problem] = field(default_factory=list)
    partly_foreign: list[str] = field(default_factory=list)
    postponed: list[Prepared] = field(default_factory=list)


class _NewText(NamedTuple):
    prepared: Prepared
    change: Change
    sections: Iterator[Section]


Postponer = Callable[[StoredTexts, Container[int]], bool]
"""Says whether documents that seem new should wait, because they may only have moved.

Its second argument is the ids of the stored texts that the current group has matched.
"""


class GroupIngest:
    def __init__(self, session: Session, destination: Destination) -> None:
        self._session = session
        self._destination = destination
        corpus = corpora.named(session, destination.corpus)
        self._texts = StoredTexts(session, corpus.id if corpus else _NO_CORPUS)
        self._outcome = GroupOutcome()
        self._new: list[_NewText] = []
        self._revised: list[StoredVersion] = []
        self._outdated: list[int] = []
        self._kept: dict[int, Document] = {}

    def store(
        self, group: list[Prepared], seen: Container[int], should_postpone: Postponer | None
    ) -> GroupOutcome:
        incoming = [prepared.incoming for prepared in group]
        stored = self._texts.at((document.source, document.key) for document in incoming)
        known = {(text.source, text.key) for text in stored}
        seen_now = {text.id for text in stored}
        for prepared, change in zip(group, plan(stored, incoming, seen), strict=True):
            is_known = (prepared.incoming.source, prepared.incoming.key) in known
            if not is_known and should_postpone and should_postpone(self._texts, seen_now):
                self._outcome.postponed.append(prepared)
            else:
                self._take(prepared, change)
        self._write()
        return self._outcome

    def _take(self, prepared: Prepared, change: Change) -> None:
        """A document that is left out still counts as seen, so its stored version is not pruned."""
        name = prepared.incoming.name
        self._outcome.seen += [version.id for version in change.versions]
        if intake.is_empty(prepared.document):
            self._outcome.skipped.append(Problem(name, "empty"))
            return
        if reason := self._refusal(prepared, change):
            self._outcome.failed.append(Problem(name, reason))
            return
        if change.same_text:
            self._keep(prepared, change, change.same_text)
        else:
            try:
                sections = self._destination.splitter.sections(prepared.document)
            except WrongLanguageError as error:
                self._outcome.failed.append(Problem(name, str(error)))
                return
            self._new.append(_NewText(prepared, change, sections))
        self._outcome.verdicts[change.verdict] += 1
        for version in change.versions:
            if version.state == TextState.WAITING and version is not change.same_text:
                self._outdated.append(version.id)

    def _refusal(self, prepared: Prepared, change: Change) -> str | None:
        name, source = prepared.incoming.name, prepared.incoming.source
        if change.verdict == Verdict.REPEATED:
            return f"the id '{name}' is repeated in {source}; make ids unique"
        would_replace = change.verdict == Verdict.CHANGED and change.same_text is None
        if would_replace and source == FROM_PYTHON and not self._destination.may_replace:
            return "the corpus has another text with this id; pass replace=True, or another corpus"
        return intake.refusal(prepared.document) or self._destination.splitter.cannot_tag(
            prepared.document
        )

    def _keep(self, prepared: Prepared, change: Change, version: StoredVersion) -> None:
        """Update the metadata, sheet and parts of a text that is already stored."""
        metadata, added = self._metadata(prepared, change)
        sheet, is_retired = prepared.document.sheet, version.state == TextState.RETIRED
        described = version.sheet, version.metadata, version.added_metadata
        if is_retired or described != (sheet, metadata, added):
            state = TextState.WAITING if is_retired else version.state
            self._revised.append(
                version._replace(state=state, sheet=sheet, metadata=metadata, added_metadata=added)
            )
        self._kept[version.id] = prepared.document

    def _metadata(self, prepared: Prepared, change: Change) -> tuple[Metadata, Metadata | None]:
        """All of a document's metadata, and the part of it that did not come from its source.

        What an earlier command added stays, since this one need not repeat that option.
        """
        added: Metadata = dict(prepared.added_metadata.every)
        if change.versions:
            added |= max(change.versions, key=_recency).added_metadata or {}
        added |= prepared.added_metadata.asked_for
        return {**prepared.metadata, **added}, added or None

    def _write(self) -> None:
        texts.remove(self._session, self._outdated)
        self._texts.revise(self._revised)
        if self._kept:
            self._texts.revise_parts(self._kept)
            if not self._destination.splitter.detects_language:
                self._texts.accept_language(list(self._kept))
        if self._new:
            self._insert_new()

    def _insert_new(self) -> None:
        session, destination = self._session, self._destination
        if self._texts.corpus_id == _NO_CORPUS:
            corpus_id = corpora.create(
                session, destination.corpus, destination.lexicon_id, destination.tagger
            )
            destination.remember(session, corpus_id)
            self._texts = StoredTexts(session, corpus_id)

        first_text_id = session.reserve_ids("texts", len(self._new))
        # How many passages there are is known only afterwards. No other writer runs meanwhile.
        first_passage_id = session.reserve_ids("passages", 0)
        writer = TextWriter(session, first_passage_id)
        names = dict(enumerate(self._names(), first_text_id))
        version = next_version(session)
        for text_id, new in zip(names, self._new, strict=True):
            row = self._row(text_id, names[text_id], new, version)
            writer.add(row, new.prepared.document, new.sections)
        writer.finish()
        session.reserve_ids("passages", writer.next_passage_id - first_passage_id)
        word_index.add(
            session.connection, self._texts.corpus_id, first_passage_id, destination.unknown_words
        )

        self._outcome.seen += names.keys()
        partly_foreign = dict.fromkeys(span.text_id for span in writer.foreign_spans)
        self._outcome.partly_foreign = [names[text_id] for text_id in partly_foreign]

    def _names(self) -> Iterator[str]:
        """A new version keeps its document's name. A new document takes one that is free."""
        newcomers = [new.prepared.incoming for new in self._new if not new.change.versions]
        names = iter(free_names(newcomers, self._texts.names_among))
        for new in self._new:
            if new.change.versions:
                yield new.change.versions[0].name
                continue
            name = next(names)
            if name != new.prepared.incoming.name:
                self._outcome.renamed.append(name)
            yield name

    def _row(self, text_id: int, name: str, new: _NewText, version: int) -> TextRow:
        incoming = new.prepared.incoming
        metadata, added = self._metadata(new.prepared, new.change)
        return TextRow(
            id=text_id,
            corpus_id=self._texts.corpus_id,
            state=int(TextState.WAITING if new.change.versions else TextState.LIVE),
            name=name,
            source_kind=incoming.source.kind.value,
            source_root=incoming.source.root,
            source_member=incoming.source.member,
            key=incoming.key,
            digest=incoming.digest,
            sheet=new.prepared.document.sheet,
            metadata=as_json(metadata),
            added_metadata=as_json(added) if added else None,
            version=version,
        )


def _recency(version: StoredVersion) -> tuple[bool, int]:
    return version.state != TextState.RETIRED, version.id
