"""The stored versions of a corpus's documents: looking them up, changing and removing them."""

import json
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import sqlalchemy as sa

from wsdengine import overrides
from wsdengine.corpus import frames, word_index
from wsdengine.corpus.plan import Incoming, StoredVersion
from wsdengine.db import tables, versions
from wsdengine.db.database import Session
from wsdengine.db.tables import TextState
from wsdengine.records import Document, DocumentSource, SourceKind

_IDS_AT_ONCE = 5000


class PartRow(NamedTuple):
    text_id: int
    start_char: int
    end_char: int
    page: int | None
    start_seconds: float | None
    end_seconds: float | None
    text_column: str | None
    speaker: str | None
    words: int | None


class StoredTexts:
    """Looks up and updates one corpus's texts, within one transaction."""

    def __init__(self, session: Session, corpus_id: int) -> None:
        self.session = session
        self.corpus_id = corpus_id

    def at(self, places: Iterable[tuple[DocumentSource, str]]) -> list[StoredVersion]:
        """Every version of the documents with these sources and keys."""
        wanted = {(source.root, source.member, key) for source, key in places}
        return self._matching("corpus/texts_at", wanted)

    def twins_of(self, documents: Iterable[Incoming]) -> list[StoredVersion]:
        """The versions, from any source, that have the text and key of one of these documents."""
        wanted = {(document.digest, document.key) for document in documents}
        return self._matching("corpus/twins", wanted)

    def _matching(self, statement: str, wanted: Iterable[tuple[str, ...]]) -> list[StoredVersion]:
        as_json = json.dumps(list(wanted), ensure_ascii=False)
        return _stored(self.session.rows(statement, corpus=self.corpus_id, wanted=as_json))

    def unseen(
        self, seen: Container[int], is_wanted: Callable[[DocumentSource], bool]
    ) -> Iterator[StoredVersion]:
        """The versions from wanted sources that are not among `seen`. Without metadata.

        They are read a page at a time, since a driver would hold every row of a large corpus.
        """
        after = 0
        while page := self.session.rows(
            "corpus/texts_by_source", corpus=self.corpus_id, after=after
        ):
            wanted = []
            for kind, root, member, text_ids, last_id in page:
                after = max(after, last_id)
                # A source with one text is most often a file that was just read.
                is_settled = "," not in text_ids and last_id in seen
                if not is_settled and is_wanted(_source(kind, root, member)):
                    ids = map(int, text_ids.split(","))
                    wanted += [text_id for text_id in ids if text_id not in seen]
            if wanted:
                yield from _stored(self.session.rows("corpus/texts", texts=wanted))

    def names_among(self, names: list[str]) -> list[str]:
        """Those of the names that a document has."""
        return self.session.values("corpus/names_among", corpus=self.corpus_id, names=names)

    def move(self, moves: Iterable[tuple[StoredVersion, DocumentSource, str]]) -> None:
        """Give every version of each document a new source and name."""
        moves = list(moves)
        renamed = [text.name for text, _, name in moves if name != text.name]
        with_old_names = sa.select(tables.texts.c.id).filter_by(corpus_id=self.corpus_id)
        renamed_ids = self.session.values(with_old_names.where(tables.texts.c.name.in_(renamed)))
        versions.note_removed(self.session, renamed_ids)
        versions.note_changed(self.session, renamed_ids)
        rows = [
            {
                "old_name": text.name,
                "name": name,
                "source_kind": source.kind.value,
                "source_root": source.root,
                "source_member": source.member,
            }
            for text, source, name in moves
        ]
        texts = tables.texts
        update = texts.update().where(
            texts.c.name == sa.bindparam("old_name"), texts.c.corpus_id == self.corpus_id
        )
        if rows:
            self.session.connection.execute(update, rows)

    def revise(self, revised: Sequence[StoredVersion]) -> None:
        """Store what can change while a text stays the same: its state, sheet and metadata."""
        rows = [
            {
                "text_id": version.id,
                "state": int(version.state),
                "sheet": version.sheet,
                "metadata": version.metadata,
                "added_metadata": version.added_metadata,
            }
            for version in revised
        ]
        update = tables.texts.update().where(tables.texts.c.id == sa.bindparam("text_id"))
        if rows:
            self.session.connection.execute(update, rows)
            versions.note_changed(self.session, [version.id for version in revised])

    def revise_parts(self, documents: Mapping[int, Document]) -> None:
        """Update the parts of unchanged texts, whose pages, times or speakers may differ."""
        table = tables.text_parts
        stored: dict[int, list[PartRow]] = defaultdict(list)
        query = table.select().where(table.c.text_id.in_(documents))
        for row in self.session.rows_as(
            PartRow, query.order_by(table.c.text_id, table.c.start_char)
        ):
            stored[row.text_id].append(row)
        wanted = {text_id: part_rows(text_id, document) for text_id, document in documents.items()}
        changed = [text_id for text_id, rows in wanted.items() if rows != stored.get(text_id, [])]
        if changed:
            self.session.execute(table.delete().where(table.c.text_id.in_(changed)))
            self.session.insert_rows(table, [row for text_id in changed for row in wanted[text_id]])

    def accept_language(self, text_ids: list[int]) -> None:
        """Unmark the stretches of these texts that were taken as foreign, so they get senses."""
        passage_ids = self.session.values("corpus/foreign_passages_of", texts=text_ids)
        if passage_ids:
            for table in (tables.analysed, tables.scored):
                self.session.execute(table.delete().where(table.c.passage_id.in_(passage_ids)))
            spans = tables.foreign_spans
            self.session.execute(spans.delete().where(spans.c.text_id.in_(text_ids)))


def _stored(rows: Iterable[Any]) -> list[StoredVersion]:
    return [
        StoredVersion(
            id=text_id,
            state=TextState(state),
            name=name,
            source=_source(kind, root, member),
            key=key,
            digest=digest,
            sheet=sheet,
            metadata=_parsed(metadata),
            added_metadata=_parsed(added),
        )
        # Unpacking a row is several times as quick as reading its fields by name.
        for text_id, state, name, kind, root, member, key, digest, sheet, metadata, added in rows
    ]


@lru_cache(16)
def _source(kind: str, root: str, member: str) -> DocumentSource:
    return DocumentSource(SourceKind(kind), root, member)


def _parsed(text: str | None) -> dict[str, Any] | None:
    return json.loads(text) if text else None


def part_rows(text_id: int, document: Document) -> list[PartRow]:
    """A document's parts as they are stored."""
    if not document.parts:
        return []
    text = frames.blanked(document.text, document.frame)
    return [
        PartRow(
            text_id=text_id,
            start_char=part.start,
            end_char=part.end,
            page=part.page,
            start_seconds=part.start_seconds,
            end_seconds=part.end_seconds,
            text_column=part.text_column,
            speaker=part.speaker,
            words=len(text[part.start : part.end].split()) if part.speaker else None,
        )
        for part in document.parts
    ]


def remove(session: Session, text_ids: Sequence[int]) -> None:
    """Remove texts and all that hangs on them.

    A text with corrections loses only its words and senses, and is retired: a person made those.
    """
    texts, corrected = tables.texts, tables.corrected_spans
    all_deleted = []
    versions.note_removed(session, text_ids)
    for start in range(0, len(text_ids), _IDS_AT_ONCE):
        ids = text_ids[start : start + _IDS_AT_ONCE]
        passage_ids = sa.select(tables.passages.c.id).where(tables.passages.c.text_id.in_(ids))
        for table in (tables.scored, tables.analysed):
            session.execute(table.delete().where(table.c.passage_id.in_(passage_ids)))
        for table in (tables.assignments, tables.words):
            session.execute(table.delete().where(table.c.text_id.in_(ids)))

        by_models = corrected.c.text_id.in_(ids), corrected.c.model.is_not(None)
        session.execute(corrected.delete().where(*by_models))
        with_corrections = sa.select(corrected.c.text_id).where(corrected.c.text_id.in_(ids))
        retired = session.values(with_corrections.distinct())
        session.execute(
            texts.update().where(texts.c.id.in_(retired)).values(state=int(TextState.RETIRED))
        )
        deleted = sorted(set(ids).difference(retired))
        pieces = tables.sentence_spans, tables.passages, tables.text_parts, tables.foreign_spans
        for table in pieces:
            session.execute(table.delete().where(table.c.text_id.in_(deleted)))
        session.execute(texts.delete().where(texts.c.id.in_(deleted)))
        all_deleted += deleted
    word_index.forget(session.connection, all_deleted)


def hand_on_corrections(session: Session, corpus_id: int) -> None:
    """Move corrections from a replaced text to a new one that has the same words.

    That happens when two files swap names, or when a row is put in above rows that have no ids.
    """
    handed: set[int] = set()
    heirs: set[int] = set()
    for former, heir in session.rows("corpus/heirs", corpus=corpus_id):
        if former not in handed and heir not in heirs:
            session.execute("corpus/hand_on_corrections", former=former, heir=heir)
            handed.add(former)
            heirs.add(heir)
    if handed:
        overrides.refresh_texts(session, corpus_id, sorted(handed))
        retired = sa.select(tables.texts.c.id).filter_by(state=int(TextState.RETIRED))
        remove(session, [text_id for text_id in session.values(retired) if text_id in handed])


def promote(session: Session, corpus_id: int, run_id: int | None = None) -> None:
    """Show the changed texts that replace nothing scored, and those that `run_id` has scored."""
    rows = session.rows("corpus/promotable", corpus=corpus_id, run=run_id)
    remove(session, [row.old_id for row in rows if row.old_id is not None])
    update = tables.texts.update().where(tables.texts.c.id == sa.bindparam("new_id"))
    if rows:
        new_ids = [{"new_id": row.new_id} for row in rows]
        session.connection.execute(update.values(state=int(TextState.LIVE)), new_ids)
        versions.note_changed(session, [row.new_id for row in rows])
