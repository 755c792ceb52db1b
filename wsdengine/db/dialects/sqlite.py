"""SQLite: one file, one writer at a time, and a planner with fixed statistics."""

import os
import re
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, cast

import numpy as np
import sqlalchemy as sa
from sqlalchemy.pool import StaticPool

from wsdengine.db import tables
from wsdengine.db.dialects.base import FREE_SPACE, GET_ACCESS, Dialect, Mode, Spellings
from wsdengine.db.dialects.sqlite_statistics import STATISTICS, Statistic
from wsdengine.errors import DatabaseError, TransientError

_OUR_TABLES = list(tables.metadata.tables)
_PRAGMAS = (
    "foreign_keys = ON",
    "synchronous = NORMAL",
    "cache_size = -32768",
    "wal_autocheckpoint = 8192",
    "journal_size_limit = 67108864",
)
_READING_ACTIONS = (
    sqlite3.SQLITE_SELECT,
    sqlite3.SQLITE_READ,
    sqlite3.SQLITE_FUNCTION,
    sqlite3.SQLITE_RECURSIVE,
)
_ROWS_PER_INSERT = 64  # halves the cost of a row, against one to a statement
# SQLite stores NaN as NULL, and Python binds a float ten times as quickly as None.
_NULL = float("nan")
_REMEDIES = {
    "FULL": FREE_SPACE,
    "IOERR": f"The disk may be full. {FREE_SPACE}",
    "READONLY": GET_ACCESS,
    "CANTOPEN": "Check the path and its permissions.",
    "NOTADB": "Name a wsdengine database, or a new file.",
    "CORRUPT": "Restore it from a copy.",
}


class _Connection(sqlite3.Connection):
    unlocked_state: tuple[int, int] | None
    """If it reads without locks: the file's time and size when it was opened."""


class Sqlite(Dialect):
    name = "sqlite"
    spellings = Spellings(
        string_agg="group_concat",
        json_agg="json_group_array",
        json_elements="json_each",
        json_rows="json_each",
        json_fields="json_each",
        field_as_text="IIF(field.type IN ('true', 'false'), field.type, CAST(field.value AS TEXT))",
        up_is_the_ancestor="a.ancestor_id = up.id",
    )

    def __init__(self, url: sa.URL, create: bool) -> None:
        super().__init__(url, create)
        if sqlite3.sqlite_version_info < (3, 38):
            raise DatabaseError(
                f"This Python has SQLite {sqlite3.sqlite_version}. Use one with 3.38 or later."
            )
        self.path = None if url.database in (None, "", ":memory:") else Path(str(url.database))
        if self.path and not create and not self.path.exists():
            raise DatabaseError(f"There is no database at {self.path}. Check the path.")
        if self.path and not self.path.parent.is_dir():
            raise DatabaseError(f"There is no folder {self.path.parent}. Create it first.")
        # SQLite keeps its log beside the database, so a user needs the folder in order to write.
        self._is_guest = self.path is not None and not os.access(self.path.parent, os.W_OK)
        pool: type[sa.Pool] = sa.QueuePool if self.path else StaticPool
        if self._is_guest:
            pool = sa.NullPool  # Each transaction must look again for a writer's log.
        self.engine = sa.create_engine("sqlite://", creator=self._connect, poolclass=pool)

    def _connect(self) -> sqlite3.Connection:
        if self.path is None:
            return self._open(":memory:")
        if not self._is_guest or not self.path.exists():
            return self._open(self.path.as_uri())
        log = Path(f"{self.path}-wal")
        if not log.exists():
            # A guest cannot create the log, without which SQLite opens only an "immutable" file.
            # It then takes no locks, so `reading_one_state` checks that nobody wrote meanwhile.
            return self._open(f"{self.path.as_uri()}?immutable=1", self._file_state())
        try:
            return self._open(f"{self.path.as_uri()}?mode=ro")
        except sqlite3.OperationalError as error:
            # The writer may be just creating its log, or just deleting it.
            raise TransientError(
                f"Cannot read {log}: {error}. Get read access to it and to {self.path}-shm."
            ) from None

    def _file_state(self) -> tuple[int, int]:
        status = Path(str(self.path)).stat()
        return status.st_mtime_ns, status.st_size

    @contextmanager
    def reading_one_state(self, connection: sa.Connection) -> Iterator[None]:
        opened_in = cast(_Connection, _driver(connection)).unlocked_state
        try:
            yield
        except Exception:
            # Pages from before and after a write look like damage, or give any other error.
            self._require_state(opened_in)
            raise
        self._require_state(opened_in)

    def _require_state(self, state: tuple[int, int] | None) -> None:
        if state is not None and state != self._file_state():
            raise TransientError(
                f"Another program wrote to {self.label} while this one was reading it. It is "
                "not damaged. Ask again, or get write access to its folder so that you can read "
                "at any time."
            )

    def _open(
        self, address: str, unlocked_state: tuple[int, int] | None = None
    ) -> sqlite3.Connection:
        # Waits are short, and repeated from Python, because Ctrl-C cannot break into one.
        connection = _Connection(
            address, uri=True, timeout=1, isolation_level=None, check_same_thread=False
        )
        connection.unlocked_state = unlocked_state
        for pragma in _PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")
        # This lets signal handlers run, and so Ctrl-C stop, inside a long statement.
        connection.set_progress_handler(lambda: None, 1_000_000)
        return connection

    @staticmethod
    def source_engine(url: sa.URL) -> sa.Engine:
        def connect() -> sqlite3.Connection:
            connection = sqlite3.connect(Path(url.database or "").as_uri() + "?mode=ro", uri=True)
            # A read-only connection could still write other files, by ATTACH or VACUUM INTO.
            connection.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
            return connection

        return sa.create_engine("sqlite://", creator=connect)

    def begin(self, connection: sa.Connection, mode: Mode) -> None:
        connection.exec_driver_sql("BEGIN" if mode == "read" else "BEGIN IMMEDIATE")

    def settle(self) -> None:
        # Only the last connection to close merges the log. While a server holds one open, a user
        # who copied the file without its log would miss rows.
        with suppress(sa.exc.DBAPIError), self.engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA wal_checkpoint(PASSIVE)")

    def explain_error(self, error: BaseException) -> BaseException | None:
        if not isinstance(error, sqlite3.Error):
            return None
        code = _error_code(error)
        if code == "INTERRUPT":
            return KeyboardInterrupt()
        if code in ("BUSY", "LOCKED"):
            return TransientError(f"{self.label} is locked. Close the program that writes to it.")
        return self.lasting_error(error, _REMEDIES.get(code, ""))

    def insert(
        self,
        connection: sa.Connection,
        table: sa.Table,
        columns: Sequence[str],
        rows: Sequence[Sequence[Any]],
    ) -> None:
        values = [_NULL if value is None else value for row in rows for value in row]
        _insert_values(connection, table, columns, values)

    def insert_arrays(
        self, connection: sa.Connection, table: sa.Table, columns: Mapping[str, np.ndarray]
    ) -> None:
        values = [_NULL] * sum(map(len, columns.values()))
        for place, column in enumerate(columns.values()):
            if np.ma.is_masked(column):
                column = np.ma.filled(column.astype(object), _NULL)
            values[place :: len(columns)] = column.tolist()
        _insert_values(connection, table, list(columns), values)

    def copy_tables(
        self, connection: sa.Connection, source: Path, copied: Sequence[sa.Table]
    ) -> None:
        """Fill empty tables from another file of this format. SQLite moves whole indexes too."""
        connection.exec_driver_sql("ATTACH ? AS source", (f"{source.as_uri()}?mode=ro",))
        # Nothing can be detached inside a transaction, so this connection is closed after it.
        connection.detach()
        for table in copied:
            connection.exec_driver_sql(
                f"INSERT INTO main.{table.name} SELECT * FROM source.{table.name}"
            )

    @contextmanager
    def filling(self, connection: sa.Connection, empty: Sequence[sa.Table]) -> Iterator[None]:
        # An index that is built in one go is quicker to make, and an eighth smaller.
        indexes = [index for table in empty for index in table.indexes]
        for index in indexes:
            index.drop(connection)
        yield
        for index in indexes:
            index.create(connection)
        self.fix_statistics(connection)  # dropping an index deletes its statistics

    def blobs(self, connection: sa.Connection, query: sa.Select[Any]) -> Iterator[bytes]:
        return iter(connection.scalars(query))

    def refresh_statistics(self, connection: sa.Connection, changed: Sequence[sa.Table]) -> None:
        """There is nothing to do: the statistics are fixed, so that plans never drift."""

    def select_only(
        self, connection: sa.Connection, query: sa.TextClause, values: Mapping[str, Any]
    ) -> sa.CursorResult[Any]:
        def allow_reading(action: int, *_: str | None) -> int:
            return sqlite3.SQLITE_OK if action in _READING_ACTIONS else sqlite3.SQLITE_DENY

        driver = _driver(connection)
        # The first use of json_each would count as a change.
        driver.execute("SELECT 1 FROM json_each('[]')")
        driver.set_authorizer(allow_reading)
        try:
            return connection.execute(query, values)
        finally:
            driver.set_authorizer(None)

    def is_fault_of_statement(self, error: BaseException) -> bool:
        return _error_code(error) not in ("INTERRUPT", "BUSY", "LOCKED", *_REMEDIES)

    def typed_in(self, parameter: str, value: str) -> str:
        is_number = re.fullmatch(r"-?(0|[1-9]\d{0,17})(\.\d+)?", value)
        return f"CAST({parameter} AS NUMERIC)" if is_number else parameter

    def relation_names(self, connection: sa.Connection) -> list[str]:
        inspector = sa.inspect(connection)
        return inspector.get_table_names() + inspector.get_view_names()

    def before_upgrade(self) -> None:
        # With a write-ahead log, readers never wait.
        with self.engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")

    @contextmanager
    def altering_tables(self, connection: sa.Connection) -> Iterator[None]:
        # SQLite alters a table by copying it, dropping it and renaming the copy. Foreign keys
        # would refuse the drop, and a view of the user's own would refuse the renaming.
        connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
        connection.exec_driver_sql("PRAGMA legacy_alter_table = ON")
        try:
            self.begin(connection, "write")
            yield
        finally:
            connection.rollback()  # `foreign_keys` cannot change inside a transaction
            connection.exec_driver_sql("PRAGMA legacy_alter_table = OFF")
            connection.exec_driver_sql("PRAGMA foreign_keys = ON")

    def detach_view(self, connection: sa.Connection, name: str) -> None:
        connection.exec_driver_sql(f"DROP VIEW IF EXISTS {name}")

    def define_view(self, connection: sa.Connection, name: str, query: str) -> None:
        connection.exec_driver_sql(f"CREATE VIEW {name} AS\n{query}")
        # SQLite would otherwise find a mistake in a view only when it is first used.
        connection.exec_driver_sql(f"SELECT * FROM {name} LIMIT 0").all()

    def broken_links(self, connection: sa.Connection) -> list[str]:
        query = 'SELECT DISTINCT "table" FROM pragma_foreign_key_check'
        return list(connection.exec_driver_sql(query).scalars())

    def has_fixed_statistics(self, connection: sa.Connection) -> bool:
        if not sa.inspect(connection).has_table("sqlite_stat1"):
            return False
        stored = connection.exec_driver_sql("SELECT tbl, idx, stat FROM sqlite_stat1")
        return {Statistic._make(row) for row in stored if row.tbl in _OUR_TABLES} == STATISTICS

    def fix_statistics(self, connection: sa.Connection) -> None:
        # Analysing the schema table creates the tables of statistics, and reloads them.
        connection.exec_driver_sql("ANALYZE sqlite_schema")
        for name in ("sqlite_stat1", "sqlite_stat4"):
            if sa.inspect(connection).has_table(name):
                stored = sa.table(name, sa.column("tbl"))
                connection.execute(stored.delete().where(stored.c.tbl.in_(_OUR_TABLES)))
        _driver(connection).executemany("INSERT INTO sqlite_stat1 VALUES (?, ?, ?)", STATISTICS)
        connection.exec_driver_sql("ANALYZE sqlite_schema")

    def damage(self, connection: sa.Connection) -> list[str]:
        lines = connection.exec_driver_sql("PRAGMA integrity_check").scalars()
        return [line for line in lines if line != "ok"]

    def size(self, connection: sa.Connection) -> int:
        query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        return int(connection.exec_driver_sql(query).scalar_one())


def _insert_values(
    connection: sa.Connection, table: sa.Table, columns: Sequence[str], values: list[Any]
) -> None:
    """Insert rows, whose values follow one another in one flat list."""
    # A failure ends the whole transaction. OR FAIL spares SQLite from preparing to undo only the
    # statement, for which it would copy every page that the statement touches.
    head = f"INSERT OR FAIL INTO {table.name} ({', '.join(columns)}) VALUES "
    one_row = f"({', '.join('?' for _ in columns)})"
    start = 0
    for rows_at_once in (_ROWS_PER_INSERT, 1):
        size = rows_at_once * len(columns)
        starts = range(start, len(values) - size + 1, size)
        if starts:
            statement = head + ", ".join([one_row] * rows_at_once)
            _driver(connection).executemany(statement, (values[at : at + size] for at in starts))
        start += len(starts) * size


def _driver(connection: sa.Connection) -> sqlite3.Connection:
    return cast(sqlite3.Connection, connection.connection.driver_connection)


def _error_code(error: BaseException) -> str:
    """IOERR for SQLITE_IOERR_WRITE."""
    name: str = getattr(error, "sqlite_errorname", "")
    return name.removeprefix("SQLITE_").partition("_")[0]
