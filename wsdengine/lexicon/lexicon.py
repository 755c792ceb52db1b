"""A loaded lexicon as the analyser and the methods use it: arrays read from its tables."""

import json
import logging
import re
from collections.abc import Callable, Iterable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import sqlalchemy as sa

from wsdengine import files
from wsdengine.db import arrays, tables
from wsdengine.db.arrays import Arrays
from wsdengine.db.database import Database, Statement
from wsdengine.errors import DatabaseError, LexiconError
from wsdengine.lexicon import catalogue
from wsdengine.lexicon.catalogue import NOTHING_HIDDEN
from wsdengine.records import OWN, SUPPLEMENT, WORDNET, Progress, no_progress
from wsdengine.text import entry_index
from wsdengine.text.entry_index import Entry, EntryIndex
from wsdengine.text.language import language_for

logger = logging.getLogger(__name__)

_CHUNK_BYTES = 1 << 20
_VERSIONED_NAME = re.compile(r"(?P<words>\D+) (?P<version>\d+)( .*)?")


class Senses(NamedTuple):
    """Entry e's senses are at positions first[e] to first[e + 1], in rank order."""

    first: np.ndarray
    entry: np.ndarray
    id: np.ndarray
    synset: np.ndarray
    count_: np.ndarray
    kind: np.ndarray
    origin: np.ndarray
    """An index into `records.ORIGINS`."""


class SenseDetails(NamedTuple):
    """What users are shown about a sense. The fields are named as the views' columns are."""

    id: int
    lemma: str
    pos: str
    sense_key: str
    synset_id: str
    ili: str | None
    supersense: str | None
    definition: str | None
    synset: str | None
    meaning: str
    origin: str


class _PreparedChunk(NamedTuple):
    lexicon_id: int
    revision: int
    name: str
    chunk: int
    data: bytes


class Lexicon:
    """Arrays are indexed by the tables' ids, and are read when first used.

    With a `corpus_id`, its meanings are those of that corpus, which may have regrouped some words.
    Without the supplement, every array is built as if the supplement had never been loaded.
    """

    def __init__(
        self,
        database: Database,
        lexicon_id: int,
        progress: Progress = no_progress,
        corpus_id: int | None = None,
        with_supplement: bool = True,
    ) -> None:
        self.database = database
        self.id = lexicon_id
        self.progress = progress
        self.corpus_id = corpus_id
        with database.read() as session:
            self.row = catalogue.by_id(session, lexicon_id)
            self.synset_count: int = session.value(sa.select(sa.func.max(tables.synsets.c.id))) + 1
            own = sa.select(*tables.own_meanings.c["sense_key", "name"])
            self.own_meanings: dict[str, str] = dict(
                session.rows(own.filter_by(corpus_id=corpus_id)) if corpus_id else ()
            )
            """By sense key, the corpus's own names for meanings."""
        self.name = self.row.name
        self.revision = self.row.revision
        self.language = language_for(self.row.language)
        self.has_counts = self.row.counts_from is not None
        self.has_supplement = with_supplement and self.row.supplement_id is not None
        self.hides_supplement = not with_supplement and self.row.supplement_id is not None
        self._hidden = self.row.supplement_id if self.hides_supplement else NOTHING_HIDDEN
        self._prepared: dict[str, Arrays] = {}
        self._intermediate: dict[str, Arrays] = {}
        self._builds_under_way = 0

    def without_supplement(self) -> "Lexicon":
        """The same lexicon with only the wordnet's senses and the user's own."""
        if not self.has_supplement:
            return self
        other = Lexicon(
            self.database, self.id, self.progress, self.corpus_id, with_supplement=False
        )
        other.own_meanings = self.own_meanings
        return other

    def answers_like(self, other: "Lexicon") -> bool:
        """Whether another object for the same lexicon shows the same senses and meanings."""
        return (self.has_supplement, self.own_meanings) == (
            other.has_supplement,
            other.own_meanings,
        )

    def is_current(self) -> bool:
        """False once it has been extended, or lent counts, since this object was made."""
        with self.database.read() as session:
            return catalogue.by_id(session, self.id).revision == self.revision

    def prepared(self, name: str, build: Callable[[], Arrays]) -> Arrays:
        """Arrays that are built once per lexicon and kept in the database.

        `name` must change whenever `build` would give something else for the same lexicon. Write
        it as words and a version, such as `index 2`, and the earlier versions are dropped.
        """
        if name not in self._prepared:
            stored = f"{name} without the supplement" if self.hides_supplement else name
            self._prepared[name] = self._read_prepared(stored) or self._prepare(stored, build)
        return self._prepared[name]

    def intermediate(self, name: str, build: Callable[[], Arrays]) -> Arrays:
        """As `prepared`, but not stored when they serve only to build other prepared arrays."""
        if not self._builds_under_way or name in self._prepared:
            return self.prepared(name, lambda: self._intermediate.pop(name, None) or build())
        if name not in self._intermediate:
            self._intermediate[name] = build()
        return self._intermediate[name]

    def _chunks_of(self, name: str) -> sa.Select[Any]:
        chunks = sa.select(tables.prepared.c.data)
        return chunks.filter_by(lexicon_id=self.id, revision=self.revision, name=name)

    def _read_prepared(self, name: str) -> Arrays:
        with self.database.read() as session:
            query = self._chunks_of(name).order_by(tables.prepared.c.chunk)
            return arrays.decompress(session.blobs(query))

    def _prepare(self, name: str, build: Callable[[], Arrays]) -> Arrays:
        from wsdengine.lexicon import cache

        data = cache.read_arrays(self.row, name)
        if data is None:
            logger.info("Preparing '%s' for %s.", name, self.name)
            data = arrays.compress(self._built(build))
            if not self.is_current():
                raise LexiconError(f"{self.name} was extended meanwhile. Repeat the command.")
            if self._is_alone():
                cache.keep_arrays(self.row, name, data)
        try:
            self._store_prepared(name, data)
        except DatabaseError as error:
            # A read-only database still answers; it only prepares the arrays each time.
            logger.info("'%s' is not kept: %s", name, error)
        return arrays.decompress([data])

    def _built(self, build: Callable[[], Arrays]) -> Arrays:
        self._builds_under_way += 1
        try:
            with files.collector_paused():
                return build()
        finally:
            self._builds_under_way -= 1

    def _is_alone(self) -> bool:
        """Beside another lexicon, arrays that are indexed by id are longer."""
        with self.database.read() as session:
            return len(catalogue.bases(session)) == 1

    def _store_prepared(self, name: str, data: bytes) -> None:
        chunks = [
            _PreparedChunk(self.id, self.revision, name, number, data[start : start + _CHUNK_BYTES])
            for number, start in enumerate(range(0, len(data), _CHUNK_BYTES))
        ]
        prepared = tables.prepared
        with self.database.write() as session:
            names = sa.select(prepared.c.name).filter_by(lexicon_id=self.id, revision=self.revision)
            stored = session.values(names.distinct())
            if name in stored:
                return  # another process has prepared them meanwhile
            outdated = [other for other in stored if _replaces(name, other)]
            delete = prepared.delete().filter_by(lexicon_id=self.id)
            session.execute(delete.where(prepared.c.name.in_(outdated)))
            session.insert_rows(prepared, chunks)

    def columns(self, statement: Statement, **parameters: Any) -> list[tuple[Any, ...]]:
        """The result, by column, of a statement that takes this lexicon's id as :lexicon.

        It may also take :hidden, the id of an extension whose rows it must leave out.
        """
        with self.database.read() as session:
            return session.columns(statement, lexicon=self.id, hidden=self._hidden, **parameters)

    def table_columns(self, table: sa.Table, *names: str) -> list[tuple[Any, ...]]:
        """Columns of this lexicon's rows in a table, in id order."""
        query = sa.select(*table.c[names]).filter_by(lexicon_id=self.id)
        if "extension_id" in table.c:
            query = query.where(sa.func.coalesce(table.c.extension_id, 0) != self._hidden)
        return self.columns(query.order_by(table.c.id))

    def details(self, sense_ids: Iterable[int]) -> dict[int, SenseDetails]:
        wanted = json.dumps(sorted(set(sense_ids)))
        with self.database.read() as session:
            columns = session.columns("lexicon/sense_details", senses=wanted)
        details = {sense.id: sense for sense in map(SenseDetails, *columns)}
        for sense in details.values():
            if sense.sense_key in self.own_meanings:
                details[sense.id] = sense._replace(meaning=self.own_meanings[sense.sense_key])
        return details

    @cached_property
    def meanings(self) -> np.ndarray:
        """By sense id, a number that the senses of one meaning share: the lowest of their ids."""
        meanings = self.prepared("meanings 1", self._build_meanings)["meanings"]
        if not self.own_meanings:
            return meanings
        meanings = meanings.copy()
        senses = self.columns("lexicon/meanings_of_words", keys=json.dumps([*self.own_meanings]))
        first_with: dict[tuple[int, str], int] = {}
        for sense, entry, key, name in zip(*senses, strict=True):
            meaning = entry, self.own_meanings.get(key, name)
            meanings[sense] = first_with.setdefault(meaning, sense)
        return meanings

    def _build_meanings(self) -> Arrays:
        senses, numbers = np.array(self.columns("lexicon/meanings"), np.int32)
        meanings = np.arange(senses.max() + 1, dtype=np.int32)
        meanings[senses] = numbers
        return {"meanings": meanings}

    @cached_property
    def ambiguous_synsets(self) -> np.ndarray:
        """The synsets that a method may have to choose between."""
        senses_per_entry = np.diff(self.senses.first)
        has_rivals = senses_per_entry[self.senses.entry] > 1
        return np.unique(self.senses.synset[has_rivals])

    @cached_property
    def senses(self) -> Senses:
        return Senses(**self.prepared("senses 2", self._build_senses))

    def _build_senses(self) -> Arrays:
        columns = np.array(self.columns("lexicon/senses"), np.int32)
        entry, sense, synset, count, kind, extension = columns
        origin = np.select(
            [extension == 0, extension == self.row.supplement_id], [WORDNET, SUPPLEMENT], OWN
        )
        first = np.searchsorted(entry, np.arange(entry[-1] + 2)).astype(np.int32)
        return Senses(first, entry, sense, synset, count, kind, origin.astype(np.int8))._asdict()

    @cached_property
    def index(self) -> EntryIndex:
        return self.language.entry_index(
            self.prepared(f"index {entry_index.VERSION}", self._build_index)
        )

    def _build_index(self) -> Arrays:
        senses = self.senses
        kinds_array = np.zeros(len(senses.first), np.int32)
        np.bitwise_or.at(kinds_array, senses.entry, senses.kind)
        # An entry whose senses are all retired has no kind, and is left out.
        kinds = {entry: kind for entry, kind in enumerate(kinds_array.tolist()) if kind}
        weights = np.bincount(senses.entry, senses.count_ + 1).astype(int).tolist()
        ids, lemmas, parts_of_speech = self.table_columns(tables.entries, "id", "lemma", "pos")
        entries = [
            Entry(id=entry, lemma=lemma, pos=pos, kinds=kinds[entry], weight=weights[entry])
            for entry, lemma, pos in zip(ids, lemmas, parts_of_speech, strict=True)
            if entry in kinds
        ]
        all_forms = zip(*self.columns("lexicon/forms"), strict=True)
        forms = [(form, entry) for form, entry in all_forms if entry in kinds]
        return entry_index.build_index(entries, forms)


def _replaces(name: str, other: str) -> bool:
    """Whether `name` is a later version of the same prepared arrays."""
    new, old = _VERSIONED_NAME.fullmatch(name), _VERSIONED_NAME.fullmatch(other)
    if not (new and old):
        return False
    return new["words"] == old["words"] and int(new["version"]) > int(old["version"])
