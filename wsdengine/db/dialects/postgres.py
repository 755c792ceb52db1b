"""Postgres: many writers, and connections that a pooler may share with other applications.

Every setting and lock therefore lasts for one transaction only.
"""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import sqlalchemy as sa
from sqlalchemy.pool import NullPool

from wsdengine.db import bundle
from wsdengine.db.dialects.base import FREE_SPACE, GET_ACCESS, Dialect, Mode, Spellings
from wsdengine.errors import DatabaseError, TransientError, first_line, missing_extra

_CONNECT_ARGUMENTS = {
    "connect_timeout": 10,
    "client_encoding": "utf8",
    "prepare_threshold": None,  # a prepared statement would outlive its transaction
}
_SETTINGS = (
    "SET LOCAL jit = off",  # compiling costs more than these statements do
    "SET LOCAL cursor_tuple_fraction = 1",  # every row of a query will be read
)

# Errors are told apart by their SQLSTATE, whose first two characters are its class.
_PASSING_CLASSES = (
    "",  # the server did not answer
    "08",  # the connection failed
    "40",  # a deadlock
    "57",  # the server is stopping or starting
)
_REMEDIES = {
    "53100": FREE_SPACE,
    "25006": GET_ACCESS,
    "42501": GET_ACCESS,
    "57014": (
        "The server stopped a statement. If its statement_timeout is the cause, raise that: "
        "ALTER ROLE CURRENT_USER SET statement_timeout = 0. Finished work is kept."
    ),
    "55P03": "Repeat the command when the other writer has finished, or raise lock_timeout.",
    "25P03": "Raise the server's idle_in_transaction_session_timeout, then repeat the command.",
    "2BP01": "Drop your own views of its internal tables and views, then repeat the command.",
}


class Postgres(Dialect):
    name = "postgresql"
    spellings = Spellings(
        string_agg="string_agg",
        json_agg="json_agg",
        json_elements="json_array_elements_text",
        json_rows="json_array_elements",
        json_fields="jsonb_each_text",
        field_as_text="field.value",
        # Told of an equality, Postgres expects eight descendants and loops over them for each row.
        up_is_the_ancestor="a.ancestor_id BETWEEN up.id AND up.id",
    )

    def __init__(self, url: sa.URL, create: bool) -> None:
        super().__init__(url, create)
        try:
            import psycopg
        except ImportError:
            raise missing_extra("Postgres", "postgres") from None
        self._driver = psycopg
        self._schema = str(url.query.get("schema", ""))
        self._lock = zlib.crc32(f"wsdengine {self._schema}".encode())
        self.engine = sa.create_engine(
            url.difference_update_query(["schema"]).set(drivername="postgresql+psycopg"),
            connect_args=_CONNECT_ARGUMENTS,
            pool_pre_ping=True,
        )

    @staticmethod
    def source_engine(url: sa.URL) -> sa.Engine:
        # Asking for UTF-8 also gets text, and not bytes, from a SQL_ASCII database.
        arguments = _CONNECT_ARGUMENTS if url.get_driver_name() == "psycopg" else {}
        engine = sa.create_engine(url, poolclass=NullPool, connect_args=arguments)
        return engine.execution_options(postgresql_readonly=True)

    def begin(self, connection: sa.Connection, mode: Mode) -> None:
        # A writer must see what was committed while it waited for its lock.
        isolation = "REPEATABLE READ, READ ONLY" if mode == "read" else "READ COMMITTED"
        statements = [f"SET TRANSACTION ISOLATION LEVEL {isolation}", *_SETTINGS]
        if self._schema:
            schema = self.engine.dialect.identifier_preparer.quote_identifier(self._schema)
            statements.append(f"SET LOCAL search_path = {schema}")
        if mode == "batch":
            statements.append(f"SELECT pg_advisory_xact_lock_shared({self._lock})")
        elif mode == "write":
            statements.append(f"SELECT pg_advisory_xact_lock({self._lock})")
        self.was_reached = True
        connection.exec_driver_sql("; ".join(statements))

    def settle(self) -> None:
        """There is nothing to do: the server looks after its own files."""

    def explain_error(self, error: BaseException) -> BaseException | None:
        if not isinstance(error, self._driver.Error):
            return None
        code = error.sqlstate or ""
        is_passing = (
            isinstance(error, self._driver.OperationalError) and code[:2] in _PASSING_CLASSES
        )
        if code in _REMEDIES or not is_passing:
            return self.lasting_error(error, _REMEDIES.get(code, ""))
        message = (
            f"Cannot reach {self.label}: {first_line(error)}. "
            "Check the address, and that the server is running."
        )
        return TransientError(message) if self.was_reached else DatabaseError(message)

    def insert(
        self,
        connection: sa.Connection,
        table: sa.Table,
        columns: Sequence[str],
        rows: Sequence[Sequence[Any]],
    ) -> None:
        types = [table.c[name].type for name in columns]
        # As text, bytes would be twice the size.
        is_binary = any(isinstance(kind, sa.LargeBinary) for kind in types)
        layout = "binary" if is_binary else "text"
        statement = f"COPY {table.name} ({', '.join(columns)}) FROM STDIN (FORMAT {layout})"
        cursor: Any = connection.connection.cursor()
        with cursor.copy(statement) as copy:
            if is_binary:
                copy.set_types([kind.compile(connection.dialect).lower() for kind in types])
            for row in rows:
                copy.write_row(row)

    @contextmanager
    def filling(self, connection: sa.Connection, empty: Sequence[sa.Table]) -> Iterator[None]:
        yield  # the indexes stay, because dropping one would lock readers out

    def blobs(self, connection: sa.Connection, query: sa.Select[Any]) -> Iterator[bytes]:
        compiled = query.compile(connection)
        cursor: Any = connection.connection.cursor()
        return (blob for (blob,) in cursor.stream(str(compiled), compiled.params, binary=True))

    def refresh_statistics(self, connection: sa.Connection, changed: Sequence[sa.Table]) -> None:
        connection.exec_driver_sql("SET LOCAL default_statistics_target = 20")
        connection.exec_driver_sql(f"ANALYZE {', '.join(table.name for table in changed)}")

    def select_only(
        self, connection: sa.Connection, query: sa.TextClause, values: Mapping[str, Any]
    ) -> sa.CursorResult[Any]:
        # A cursor takes a single query, so no COMMIT can end the read-only transaction.
        return connection.execute(query, values, execution_options={"yield_per": 5000})

    def is_fault_of_statement(self, error: BaseException) -> bool:
        return not isinstance(error, self._driver.OperationalError)

    def typed_in(self, parameter: str, value: str) -> str:
        # Postgres gives text the type that its place in the statement calls for.
        return parameter

    def relation_names(self, connection: sa.Connection) -> list[str]:
        return list(connection.scalars(sa.text(bundle.statement("postgres/relation_names"))))

    def before_upgrade(self) -> None:
        with self.engine.begin() as connection:
            self.begin(connection, "write")
            encoding = connection.exec_driver_sql("SHOW server_encoding").scalar()
            if encoding != "UTF8":
                raise DatabaseError(
                    f"{self.label} is encoded in {encoding}. Use one made by `createdb -E UTF8`."
                )
            if self._schema and not sa.inspect(connection).has_schema(self._schema):
                connection.execute(sa.schema.CreateSchema(self._schema))

    @contextmanager
    def altering_tables(self, connection: sa.Connection) -> Iterator[None]:
        self.begin(connection, "write")
        yield

    def detach_view(self, connection: sa.Connection, name: str) -> None:
        # Dropping it would lose its grants, and fail under a view of the user's own. So it
        # becomes an empty view with the same columns, which reads no table.
        query = sa.text(bundle.statement("postgres/null_columns"))
        null_columns = connection.scalar(query, {"view": name})
        if null_columns is not None:
            self.define_view(connection, name, f"SELECT {null_columns} WHERE false")

    def define_view(self, connection: sa.Connection, name: str, query: str) -> None:
        # Postgres refuses this if a column has gone, moved or changed its type.
        connection.execute(sa.text(f"CREATE OR REPLACE VIEW {name} AS\n{query}"))

    def broken_links(self, connection: sa.Connection) -> list[str]:
        return []  # foreign keys are never switched off

    def has_fixed_statistics(self, connection: sa.Connection) -> bool:
        return True

    def fix_statistics(self, connection: sa.Connection) -> None:
        """There is nothing to do: Postgres plans best from the statistics that it gathers."""

    def damage(self, connection: sa.Connection) -> list[str]:
        return []  # the server checks each page as it reads it

    def size(self, connection: sa.Connection) -> int:
        return int(connection.execute(sa.text(bundle.statement("postgres/size"))).scalar_one())
