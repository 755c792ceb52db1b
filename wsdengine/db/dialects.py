"""Everything that differs between SQLite and Postgres."""

import os
import re
import sqlite3
import zlib
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any, Literal

import sqlalchemy as sa
from sqlalchemy.pool import NullPool, StaticPool

from wsdengine.db.urls import shown
from wsdengine.errors import DatabaseError, TransientError, WsdError, first_line, missing_extra

Mode = Literal["read", "batch", "write"]
"""Batches may be written side by side; any other write is alone."""


class Sqlite:
    name = "sqlite"

    def __init__(self, url: sa.URL, create: bool) -> None:
        if sqlite3.sqlite_version_info < (3, 38):
            raise DatabaseError(
                f"This Python has SQLite {sqlite3.sqlite_version}. Use one with 3.38 or later."
            )
        self._path = None if url.database in (None, "", ":memory:") else Path(str(url.database))
        self._label = shown(url)
        if self._path and not create and not self._path.exists():
            raise DatabaseError(f"There is no database at {self._path}. Check the path.")
        if self._path and not self._path.parent.is_dir():
            raise DatabaseError(f"There is no folder {self._path.parent}. Create it first.")
        pool = sa.QueuePool if self._path else StaticPool
        self.engine = sa.create_engine("sqlite://", creator=self._connect, poolclass=pool)

    def _connect(self) -> sqlite3.Connection:
        address = self._path.as_uri() if self._path else ":memory:"
        # On read-only media a WAL database opens only if it is declared unchanging.
        if self._path and self._path.exists() and not os.access(self._path.parent, os.W_OK):
            has_log = Path(f"{self._path}-wal").exists()
            address += "?mode=ro" if has_log else "?immutable=1"
        # Waits are short, and repeated from Python, because Ctrl-C cannot break into one.
        connection = sqlite3.connect(
            address, uri=True, timeout=1, isolation_level=None, check_same_thread=False
        )
        for pragma in ("foreign_keys = ON", "synchronous = NORMAL", "cache_size = -32768"):
            connection.execute(f"PRAGMA {pragma}")
        connection.execute("PRAGMA wal_autocheckpoint = 8192")
        connection.execute("PRAGMA journal_size_limit = 67108864")
        # Lets signal handlers run, and so Ctrl-C stop, inside a long statement.
        connection.set_progress_handler(lambda: None, 1_000_000)
        return connection

    def begin(self, connection: sa.Connection, mode: Mode) -> None:
        connection.exec_driver_sql("BEGIN" if mode == "read" else "BEGIN IMMEDIATE")

    def before_creation(self) -> None:
        with self.engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")  # readers never wait

    def translate(self, statement: str) -> str:
        statement = statement.replace("json_array_elements_text(", "json_each(")
        return statement.replace("string_agg(", "group_concat(")

    def blobs(self, connection: sa.Connection, query: sa.Select[Any]) -> Iterator[bytes]:
        return iter(connection.scalars(query))

    def insert(self, connection: sa.Connection, table: sa.Table, rows: Sequence[Any]) -> None:
        """Many rows to a statement, which halves the cost of a row."""
        group, width = 64, len(table.columns)
        values = list(chain.from_iterable(rows))
        whole = len(rows) // group * group
        cursor = connection.connection.cursor()
        row = f"({','.join('?' * width)})"
        cursor.executemany(
            f"INSERT INTO {table.name} VALUES {','.join([row] * group)}",
            [values[at : at + group * width] for at in range(0, whole * width, group * width)],
        )
        cursor.executemany(f"INSERT INTO {table.name} VALUES {row}", rows[whole:])

    def refresh_statistics(self, connection: sa.Connection, tables: Sequence[sa.Table]) -> None:
        """Nothing to do: the migration fixes SQLite's statistics, so its plans never drift."""

    def select_only(self, connection: sa.Connection, query: sa.TextClause, values: Any) -> Any:
        reading = (
            sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION,
            sqlite3.SQLITE_RECURSIVE,
        )  # fmt: skip
        driver: Any = connection.connection.driver_connection
        driver.execute("SELECT 1 FROM json_each('[]')")  # its first use would count as a change
        driver.set_authorizer(
            lambda action, *_: sqlite3.SQLITE_OK if action in reading else sqlite3.SQLITE_DENY
        )
        try:
            return connection.execute(query, values)
        finally:
            driver.set_authorizer(None)

    def typed_in(self, parameter: str, value: str) -> str:
        """SQL for a value typed as text. One that reads as a number equals both 17 and '17'."""
        is_number = re.fullmatch(r"-?(0|[1-9]\d{0,17})(\.\d+)?", value)
        return f"CAST({parameter} AS NUMERIC)" if is_number else parameter

    def damage(self, connection: sa.Connection) -> list[str]:
        found = connection.exec_driver_sql("PRAGMA integrity_check").scalars()
        return [line for line in found if line != "ok"]

    def size(self, connection: sa.Connection) -> int:
        query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
        return int(connection.exec_driver_sql(query).scalar_one())

    def explain_error(self, error: BaseException) -> BaseException | None:
        if not isinstance(error, sqlite3.Error):
            return None
        code = getattr(error, "sqlite_errorname", "").removeprefix("SQLITE_").partition("_")[0]
        if code == "INTERRUPT":
            return KeyboardInterrupt()
        if code in ("BUSY", "LOCKED"):
            return TransientError(f"{self._label} is locked. Close the program that writes to it.")
        return _lasting(self._label, error, _SQLITE_REMEDIES.get(code))


class Postgres:
    name = "postgresql"

    def __init__(self, url: sa.URL, create: bool) -> None:
        try:
            import psycopg
        except ImportError:
            raise missing_extra("Postgres", "postgres") from None
        self._driver, self._label, self._has_connected = psycopg, shown(url), False
        self._schema = str(url.query.get("schema", ""))
        self._lock = zlib.crc32(f"wsdengine {self._schema}".encode())
        self.engine = sa.create_engine(
            url.difference_update_query(["schema"]).set(drivername="postgresql+psycopg"),
            connect_args={
                "connect_timeout": 10,
                "client_encoding": "utf8",
                "prepare_threshold": None,
            },
            pool_pre_ping=True,
        )
        sa.event.listen(self.engine, "connect", self._set_up, insert=True)

    def _set_up(self, connection: Any, _: object) -> None:
        if self._schema:
            connection.execute(
                "SELECT set_config('search_path', quote_ident(%s), false)", [self._schema]
            )
        connection.execute("SET jit = off")  # compiling costs more than these statements do
        connection.execute("SET cursor_tuple_fraction = 1")  # every row of a query will be read
        connection.commit()
        self._has_connected = True

    def begin(self, connection: sa.Connection, mode: Mode) -> None:
        if mode == "read":
            connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        else:
            shared = "_shared" if mode == "batch" else ""
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock{shared}({self._lock})")

    def before_creation(self) -> None:
        with self.engine.begin() as connection:
            self.begin(connection, "write")
            encoding = connection.exec_driver_sql("SHOW server_encoding").scalar()
            if encoding != "UTF8":
                raise DatabaseError(
                    f"{self._label} is encoded in {encoding}. Use one made by `createdb -E UTF8`."
                )
            if self._schema and not sa.inspect(connection).has_schema(self._schema):
                connection.execute(sa.schema.CreateSchema(self._schema))

    def translate(self, statement: str) -> str:
        return statement

    def blobs(self, connection: sa.Connection, query: sa.Select[Any]) -> Iterator[bytes]:
        """In binary: as text they would be twice the size."""
        compiled = query.compile(connection)
        cursor: Any = connection.connection.cursor()
        return (row[0] for row in cursor.stream(str(compiled), compiled.params, binary=True))

    def insert(self, connection: sa.Connection, table: sa.Table, rows: Sequence[Any]) -> None:
        cursor: Any = connection.connection.cursor()
        has_bytes = any(isinstance(column.type, sa.LargeBinary) for column in table.columns)
        with cursor.copy(f"COPY {table.name} FROM STDIN {'BINARY' * has_bytes}") as copy:
            if has_bytes:
                copy.set_types([c.type.compile(connection.dialect).lower() for c in table.columns])
            for row in rows:
                copy.write_row(row)

    def refresh_statistics(self, connection: sa.Connection, tables: Sequence[sa.Table]) -> None:
        connection.exec_driver_sql("SET LOCAL default_statistics_target = 20")
        connection.exec_driver_sql(f"ANALYZE {', '.join(table.name for table in tables)}")

    def select_only(self, connection: sa.Connection, query: sa.TextClause, values: Any) -> Any:
        """A cursor takes a single query, so no COMMIT can end the read-only transaction."""
        return connection.execute(query, values, execution_options={"yield_per": 5000})

    def typed_in(self, parameter: str, value: str) -> str:
        """Postgres gives text the type that its place in the statement calls for."""
        return parameter

    def damage(self, connection: sa.Connection) -> list[str]:
        return []

    def size(self, connection: sa.Connection) -> int:
        query = (
            "SELECT sum(pg_total_relation_size(oid)) FROM pg_class WHERE relkind = 'r' "
            "AND relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema())"
        )
        return int(connection.exec_driver_sql(query).scalar_one())

    def explain_error(self, error: BaseException) -> BaseException | None:
        if not isinstance(error, self._driver.Error):
            return None
        code = error.sqlstate or ""
        if isinstance(error, self._driver.OperationalError) and code[:2] in ("", "08", "40", "57"):
            message = (
                f"Cannot reach {self._label}: {first_line(error)}. "
                "Check the address, and that the server is running."
            )
            return TransientError(message) if self._has_connected else DatabaseError(message)
        return _lasting(self._label, error, _POSTGRES_REMEDIES.get(code))


_FREE_SPACE = "Free some disk space, then repeat the command; finished work is kept."
_READ_ONLY = "Get write access to it, or name another database."
_SQLITE_REMEDIES = {
    "FULL": _FREE_SPACE,
    "IOERR": f"The disk may be full. {_FREE_SPACE}",
    "READONLY": _READ_ONLY,
    "CANTOPEN": "Check the path and its permissions.",
    "NOTADB": "Name a wsdengine database, or a new file.",
    "CORRUPT": "Restore it from a copy.",
}
_POSTGRES_REMEDIES = {"53100": _FREE_SPACE, "25006": _READ_ONLY, "42501": _READ_ONLY}


def _lasting(label: str, error: BaseException, remedy: str | None) -> WsdError:
    return DatabaseError(f"{label}: {first_line(error)}. {remedy or ''}".strip())


def dialect_for(url: sa.URL, create: bool) -> Sqlite | Postgres:
    for dialect in (Sqlite, Postgres):
        if url.get_backend_name() == dialect.name:
            return dialect(url, create)
    raise DatabaseError(f"Results cannot be stored in {url.drivername}. Use SQLite or Postgres.")


def source_engine(url: sa.URL) -> sa.Engine:
    """An engine for someone else's database, read-only where the dialect can promise that."""
    if url.get_backend_name() == "sqlite":
        address = Path(url.database or "").as_uri() + "?mode=ro"
        return sa.create_engine("sqlite://", creator=lambda: sqlite3.connect(address, uri=True))
    engine = sa.create_engine(url, poolclass=NullPool)
    return engine.execution_options(postgresql_readonly=True)
