"""The interface that each database implements. Every difference between them has a name here."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict, dataclass
from string import Template
from typing import Any, ClassVar, Literal

import numpy as np
import sqlalchemy as sa

from wsdengine.db import tables, urls
from wsdengine.errors import DatabaseError, first_line
from wsdengine.records import CORRECTION, DECIDED_BY, MODEL, ONLY_SENSE, RULE, Kind

Mode = Literal["read", "batch", "write"]
"""Batches may be written side by side; any other write is alone."""

FREE_SPACE = "Free some disk space, then repeat the command; finished work is kept."
GET_ACCESS = "Get write access to it, or name another database."

# What the files under sql/ write as ${name}, so that no stored code is a bare number there.
_CONSTANTS = {
    "live": tables.TextState.LIVE.value,
    "waiting": tables.TextState.WAITING.value,
    "retired": tables.TextState.RETIRED.value,
    "confidence_scale": tables.CONFIDENCE_SCALE,
    "own_kind": Kind.OWN,
    "only_sense": ONLY_SENSE,
    "correction": CORRECTION,
    "rule": RULE,
    "model": MODEL,
    "decided_by_names": " ".join(
        f"WHEN {code} THEN '{name}'" for code, name in enumerate(DECIDED_BY)
    ),
}


@dataclass(frozen=True)
class Spellings:
    """The SQL that each database spells in its own way. A file under sql/ writes ${name}."""

    string_agg: str
    """The aggregate that joins strings, given a separator."""
    json_agg: str
    """The aggregate that makes a JSON list."""
    json_elements: str
    """The table of a JSON list's items, in a column named `value`."""
    json_rows: str
    """As `json_elements`, with each item kept as JSON, so that `value ->> 0` works."""
    json_fields: str
    """The table of a JSON object's fields, in columns named `key` and `value`."""
    field_as_text: str
    """The value of a row of `json_fields` that is named `field`, as JSON would write it."""
    up_is_the_ancestor: str
    """The join of the `hypernyms` view, in the form that the planner estimates best."""


class Dialect(ABC):
    name: ClassVar[str]
    spellings: ClassVar[Spellings]
    engine: sa.Engine

    def __init__(self, url: sa.URL, create: bool) -> None:
        self.label = urls.shown(url)
        self.was_reached = False
        """Once the address is known to be right, a failure to connect is worth waiting out."""

    @classmethod
    def render(cls, template: str) -> str:
        """A statement from sql/, with each ${name} filled in. A plain $ is written $$."""
        return Template(template).substitute(_CONSTANTS, **asdict(cls.spellings))

    def lasting_error(self, error: BaseException, remedy: str) -> DatabaseError:
        return DatabaseError(f"{self.label}: {first_line(error)}. {remedy}".strip())

    @staticmethod
    @abstractmethod
    def source_engine(url: sa.URL) -> sa.Engine:
        """An engine that can only read, for a database that holds a user's documents."""

    @abstractmethod
    def begin(self, connection: sa.Connection, mode: Mode) -> None:
        """Start a transaction, and take the lock that its mode needs."""

    def reading_one_state(self, connection: sa.Connection) -> AbstractContextManager[None]:
        """Wraps a transaction, and raises TransientError if it may have seen half of a write."""
        return nullcontext()

    @abstractmethod
    def settle(self) -> None:
        """Put what has been committed in its final place, if that needs no waiting."""

    @abstractmethod
    def explain_error(self, error: BaseException) -> BaseException | None:
        """What to raise in place of one of the driver's errors; None for any other error."""

    # Moving rows.

    @abstractmethod
    def insert(
        self,
        connection: sa.Connection,
        table: sa.Table,
        columns: Sequence[str],
        rows: Sequence[Sequence[Any]],
    ) -> None:
        """Load rows in the quickest way that the database has. JSON is given as text."""

    def insert_arrays(
        self, connection: sa.Connection, table: sa.Table, columns: Mapping[str, np.ndarray]
    ) -> None:
        """As `insert`, given an array for each column. Masked values are NULL."""
        rows = zip(*(column.tolist() for column in columns.values()), strict=True)
        self.insert(connection, table, list(columns), list(rows))

    @abstractmethod
    def filling(
        self, connection: sa.Connection, empty: Sequence[sa.Table]
    ) -> AbstractContextManager[None]:
        """Speeds up loading empty tables. Look-ups in them may be slow until it ends."""

    @abstractmethod
    def blobs(self, connection: sa.Connection, query: sa.Select[Any]) -> Iterator[bytes]:
        """One column of large values, a row at a time."""

    @abstractmethod
    def refresh_statistics(self, connection: sa.Connection, changed: Sequence[sa.Table]) -> None:
        """Tell the planner that these tables have changed much."""

    # Users' queries.

    @abstractmethod
    def select_only(
        self, connection: sa.Connection, query: sa.TextClause, values: Mapping[str, Any]
    ) -> sa.CursorResult[Any]:
        """Run a user's statement, and fail unless it is a single query."""

    @abstractmethod
    def is_fault_of_statement(self, error: BaseException) -> bool:
        """False for an error that any statement could meet, such as a timeout or a full disk."""

    @abstractmethod
    def typed_in(self, parameter: str, value: str) -> str:
        """SQL for a parameter typed as text. One that reads as a number equals both 17 and '17'."""

    # Upgrades.

    @abstractmethod
    def relation_names(self, connection: sa.Connection) -> list[str]:
        """The tables and views that someone has made, without those of the database itself."""

    @abstractmethod
    def before_upgrade(self) -> None:
        """Do what creating the tables needs and no transaction of theirs can do."""

    @abstractmethod
    def altering_tables(self, connection: sa.Connection) -> AbstractContextManager[None]:
        """A writing transaction in which tables can be rebuilt. The caller commits it."""

    @abstractmethod
    def detach_view(self, connection: sa.Connection, name: str) -> None:
        """Free the tables from a view, and keep whatever users have built on it."""

    @abstractmethod
    def define_view(self, connection: sa.Connection, name: str, query: str) -> None:
        """Create a view, or bring back a detached one."""

    @abstractmethod
    def broken_links(self, connection: sa.Connection) -> list[str]:
        """The tables with a row whose foreign key points to nothing."""

    @abstractmethod
    def has_fixed_statistics(self, connection: sa.Connection) -> bool:
        """Whether the planner's statistics are as `fix_statistics` leaves them."""

    @abstractmethod
    def fix_statistics(self, connection: sa.Connection) -> None:
        """Set the planner's statistics, where the database does not keep good ones itself."""

    # Health.

    @abstractmethod
    def damage(self, connection: sa.Connection) -> list[str]:
        """What the database finds wrong with its own storage."""

    @abstractmethod
    def size(self, connection: sa.Connection) -> int:
        """The bytes that the tables and indexes take."""
