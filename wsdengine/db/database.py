"""The one place that executes SQL: transactions, statements from files, bulk inserts, retries."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import cache, lru_cache
from itertools import starmap
from typing import Any, NamedTuple, TypeVar

import numpy as np
import sqlalchemy as sa

from wsdengine.db import bundle, tables, urls
from wsdengine.db.dialects import dialect_for
from wsdengine.db.dialects.base import Dialect, Mode
from wsdengine.errors import DatabaseError, InputError, TransientError

Result = TypeVar("Result")
Row = TypeVar("Row")
Statement = str | sa.Executable
"""The name of a file under sql/, or a SQLAlchemy expression."""


class Session:
    """One transaction."""

    def __init__(self, connection: sa.Connection, dialect: Dialect) -> None:
        self.connection = connection
        self.dialect = dialect

    def execute(self, statement: Statement, /, **parameters: Any) -> sa.CursorResult[Any]:
        if isinstance(statement, str):
            lists = tuple(name for name, value in parameters.items() if isinstance(value, list))
            statement = _from_file(statement, type(self.dialect), lists)
        return self.connection.execute(statement, parameters)

    def rows(self, statement: Statement, /, **parameters: Any) -> Sequence[Any]:
        return self.execute(statement, **parameters).all()

    def row(self, statement: Statement, /, **parameters: Any) -> Any:
        return self.execute(statement, **parameters).first()

    def value(self, statement: Statement, /, **parameters: Any) -> Any:
        return self.execute(statement, **parameters).scalar()

    def values(self, statement: Statement, /, **parameters: Any) -> list[Any]:
        return list(self.execute(statement, **parameters).scalars().all())

    def rows_as(
        self, kind: Callable[..., Row], statement: Statement, /, **parameters: Any
    ) -> list[Row]:
        """Each row as a `kind`, usually a NamedTuple, whose fields are filled by column name."""
        result = self.execute(statement, **parameters)
        names = list(result.keys())
        # Filling by position is several times quicker, and the same when the names agree.
        if tuple(names) == getattr(kind, "_fields", None):
            return list(starmap(kind, result.all()))
        return [kind(**dict(zip(names, row, strict=True))) for row in result]

    def row_as(
        self, kind: Callable[..., Row], statement: Statement, /, **parameters: Any
    ) -> Row | None:
        """The first row, if there is one."""
        row = self.execute(statement, **parameters).mappings().first()
        return None if row is None else kind(**row)

    def one_as(self, kind: Callable[..., Row], statement: Statement, /, **parameters: Any) -> Row:
        """The row of a statement that always gives exactly one."""
        return kind(**self.execute(statement, **parameters).mappings().one())

    def columns(self, statement: Statement, /, **parameters: Any) -> list[tuple[Any, ...]]:
        """The result by column, straight from the driver: for statements with many rows."""
        with self.execute(statement, **parameters) as result:
            rows = result.cursor.fetchall()
            return list(zip(*rows, strict=True)) if rows else [()] * len(result.keys())

    def blobs(self, query: sa.Select[Any]) -> Iterator[bytes]:
        """One column of large values, a row at a time."""
        return self.dialect.blobs(self.connection, query)

    def insert_columns(self, table: sa.Table, /, **columns: Iterable[Any]) -> None:
        """Load many rows, given as the values of each column. Columns left out are NULL."""
        rows = list(zip(*columns.values(), strict=True))
        if rows:
            self.dialect.insert(self.connection, table, list(columns), rows)

    def insert_arrays(self, table: sa.Table, /, **columns: np.ndarray) -> None:
        """As `insert_columns`, but quicker for arrays. The masked values of an array are NULL."""
        self.dialect.insert_arrays(self.connection, table, columns)

    def insert_rows(self, table: sa.Table, rows: Sequence[NamedTuple]) -> None:
        """Load many rows, whose fields are named after the table's columns."""
        if rows:
            self.dialect.insert(self.connection, table, rows[0]._fields, rows)

    def reserve_ids(self, name: str, count: int) -> int:
        """The first of `count` ids that have never been used, even by rows since deleted."""
        return int(self.value("corpus/reserve_ids", name=name, count=count)) - count + 1

    def refresh_statistics(self, *changed: sa.Table) -> None:
        self.dialect.refresh_statistics(self.connection, changed)


@cache
def _from_file(name: str, dialect: type[Dialect], lists: tuple[str, ...]) -> sa.TextClause:
    """A parameter whose value is a list is written `IN :name`, and expands to its items."""
    statement = sa.text(dialect.render(bundle.statement(name)))
    return statement.bindparams(*(sa.bindparam(key, expanding=True) for key in lists))


class Database:
    """An address, and connections to it. It can be pickled, so that workers can open it too."""

    def __init__(self, address: urls.Address, create: bool = False) -> None:
        self.url = urls.parse(address)
        self.label = urls.shown(self.url)
        self.dialect = dialect_for(self.url, create)
        self._has_written = False

    @classmethod
    def scratch(cls) -> "Database":
        """A database in memory, for text that must never be stored."""
        database = cls("sqlite://", create=True)
        with database.write() as session:
            tables.metadata.create_all(session.connection)
            session.dialect.fix_statistics(session.connection)
        return database

    def __reduce__(self) -> tuple[Any, ...]:
        return _in_worker, (self.url.render_as_string(hide_password=False),)

    def __repr__(self) -> str:
        return f"Database({self.label!r})"

    def close(self) -> None:
        if self._has_written:
            self.dialect.settle()
            self._has_written = False
        self.dialect.engine.dispose()

    def read(self) -> AbstractContextManager[Session]:
        """A transaction that sees one state of the database."""
        return self.transaction("read")

    def fetch(self, reading: Callable[[Session], Result]) -> Result:
        """Call `reading` in a transaction of its own, and again if a passing fault ends that."""

        def attempt() -> Result:
            with self.read() as session:
                return reading(session)

        return retry(attempt)

    def write(self) -> AbstractContextManager[Session]:
        """A transaction that no other writer runs beside."""
        return self.transaction("write")

    @contextmanager
    def transaction(self, mode: Mode, wait: bool = True) -> Iterator[Session]:
        """Without `wait`, a passing fault such as a lock raises TransientError at once."""
        connection = retry(lambda: self._begin(mode)) if wait else self._begin(mode)
        with self.errors(), connection, self.dialect.reading_one_state(connection):
            yield Session(connection, self.dialect)
            # Reading is rolled back: even a read-only query can call a function that deletes.
            if mode != "read":
                connection.commit()
                self._has_written = True

    def _begin(self, mode: Mode) -> sa.Connection:
        with self.errors():
            connection = self.dialect.engine.connect()
            try:
                self.dialect.begin(connection, mode)
            except BaseException:
                connection.close()
                raise
            return connection

    @contextmanager
    def errors(self) -> Iterator[None]:
        """Turn the driver's errors into ours."""
        try:
            yield
        except Exception as error:
            cause = error.orig if isinstance(error, sa.exc.DBAPIError) else error
            if explained := self.dialect.explain_error(cause or error):
                raise explained from error
            raise


@lru_cache(4)
def _in_worker(address: str) -> Database:
    database = Database(address)
    # The parent has reached it, so a refusal now means a restart and not a wrong address.
    database.dialect.was_reached = True
    return database


def patience() -> float:
    """How many seconds to wait for a passing fault to end."""
    try:
        return float(os.environ.get("WSDENGINE_PATIENCE", "60"))
    except ValueError:
        raise InputError("WSDENGINE_PATIENCE must be a number of seconds, such as 60.") from None


def retry(action: Callable[[], Result]) -> Result:
    """Repeat `action` through passing faults, for as long as patience lasts."""
    deadline = None  # counted from the first fault
    pause = 0.05
    while True:
        try:
            return action()
        except TransientError as error:
            deadline = deadline or time.monotonic() + patience()
            if time.monotonic() >= deadline:
                raise DatabaseError(f"{error} Then repeat the command.") from error
            time.sleep(pause)
            pause = min(2 * pause, 1)
