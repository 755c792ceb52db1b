"""A loaded lexicon as the analyser and the methods use it: arrays read from its tables."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import sqlalchemy as sa

from wsdengine import files
from wsdengine.db import arrays, tables
from wsdengine.db.arrays import Arrays
from wsdengine.db.database import Database
from wsdengine.errors import DatabaseError, LexiconError
from wsdengine.lexicon import catalogue
from wsdengine.records import Progress, no_progress
from wsdengine.text.entry_index import Entry, EntryIndex, build_index

_CHUNK_BYTES = 1 << 20


class Senses(NamedTuple):
    """Entry e's senses are at positions first[e] to first[e + 1], in rank order."""

    first: np.ndarray
    entry: np.ndarray
    id: np.ndarray
    synset: np.ndarray
    count_: np.ndarray
    kind: np.ndarray


class Lexicon:
    """Arrays are indexed by the tables' ids, and are read when first used."""

    def __init__(
        self, database: Database, lexicon_id: int, progress: Progress = no_progress
    ) -> None:
        self.database, self.id, self.progress = database, lexicon_id, progress
        with database.read() as session:
            self.row = session.row(self._own_row)
            self.synset_count: int = session.value(sa.select(sa.func.max(tables.synsets.c.id))) + 1
        self.name: str = self.row.name
        self.revision: int = self.row.revision
        self.is_english = catalogue.is_english(self.row.language)
        self.has_counts = self.row.counts_from is not None
        self._prepared: dict[str, Arrays] = {}

    @property
    def _own_row(self) -> sa.Select[Any]:
        return tables.lexicons.select().where(tables.lexicons.c.id == self.id)

    def is_current(self) -> bool:
        with self.database.read() as session:
            return bool(session.row(self._own_row).revision == self.revision)

    def prepared(self, name: str, build: Callable[[], Arrays]) -> Arrays:
        """Arrays that are built once per lexicon and kept in the database.

        `name` must change whenever `build` would give something else for the same lexicon.
        """
        if name not in self._prepared:
            table = tables.prepared
            query = sa.select(table.c.data).filter_by(
                lexicon_id=self.id, revision=self.revision, name=name
            )
            with self.database.read() as session:
                data = bytearray()
                for chunk in session.blobs(query.order_by(table.c.chunk)):
                    data += chunk
            self._prepared[name] = (
                arrays.from_bytes(data) if data else self._build(name, build, query)
            )
        return self._prepared[name]

    def _build(self, name: str, build: Callable[[], Arrays], stored: sa.Select[Any]) -> Arrays:
        with files.collector_paused():
            built = build()
        if not self.is_current():
            raise LexiconError(f"{self.name} was extended meanwhile. Repeat the command.")
        data = arrays.to_bytes(built)
        rows = [
            (self.id, self.revision, name, at // _CHUNK_BYTES, data[at : at + _CHUNK_BYTES])
            for at in range(0, len(data), _CHUNK_BYTES)
        ]
        # A read-only database still answers; it only builds the arrays each time.
        with suppress(DatabaseError), self.database.write() as session:
            if not session.value(sa.select(stored.exists())):
                session.insert(tables.prepared, rows)
        return built

    def columns(self, statement: str | sa.Executable, **parameters: Any) -> list[tuple[Any, ...]]:
        with self.database.read() as session:
            return session.columns(statement, lexicon=self.id, **parameters)

    def own_columns(self, table: sa.Table, *names: str) -> list[tuple[Any, ...]]:
        """Columns of this lexicon's rows in a table, in id order."""
        query = sa.select(*table.c[names]).where(table.c.lexicon_id == self.id)
        return self.columns(query.order_by(table.c.id))

    def details(self, sense_ids: Iterable[int]) -> dict[int, Any]:
        """The lemma, key, synset and gloss of each sense."""
        wanted = sorted(set(sense_ids))
        with self.database.read() as session:
            return {
                row.id: row
                for at in range(0, len(wanted), 10_000)
                for row in session.rows("lexicon/sense_details", senses=wanted[at : at + 10_000])
            }

    @cached_property
    def ambiguous_synsets(self) -> np.ndarray:
        """The synsets that a method may have to choose between."""
        senses = self.senses
        return np.unique(senses.synset[np.diff(senses.first)[senses.entry] > 1])

    @cached_property
    def senses(self) -> Senses:
        def build() -> Arrays:
            columns = [np.array(column, np.int32) for column in self.columns("lexicon/senses")]
            first = np.searchsorted(columns[0], np.arange(columns[0][-1] + 2)).astype(np.int32)
            return dict(zip(Senses._fields, [first, *columns], strict=True))

        return Senses(**self.prepared("senses 1", build))

    @cached_property
    def index(self) -> EntryIndex:
        def build() -> Arrays:
            senses = self.senses
            kinds = np.zeros(len(senses.first), np.int32)
            np.bitwise_or.at(kinds, senses.entry, senses.kind)
            weights = np.bincount(senses.entry, senses.count_ + 1).astype(int)
            rows = zip(*self.own_columns(tables.entries, "id", "lemma", "pos"), strict=True)
            in_use = {
                entry: (kind, weights[entry]) for entry, kind in enumerate(kinds.tolist()) if kind
            }
            entries = [Entry._make(row + in_use[row[0]]) for row in rows if row[0] in in_use]
            forms = zip(*self.columns("lexicon/forms"), strict=True)
            return build_index(entries, [form for form in forms if form[1] in in_use])

        return EntryIndex(self.prepared("index 1", build), self.is_english)
