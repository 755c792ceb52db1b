"""Documents from a table or a query in someone else's database, which is only ever read."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import sqlalchemy as sa

from wsdengine import files
from wsdengine.corpus.notes import Notes
from wsdengine.corpus.readers.base import ReadOptions
from wsdengine.corpus.readers.tables import rows
from wsdengine.corpus.readers.tables.rows import MissingColumnError, Row
from wsdengine.db import dialects, urls
from wsdengine.errors import DatabaseError, InputError, first_line
from wsdengine.records import Document, DocumentSource, SourceKind

_BATCH_ROWS = 256
_POSTGRES_TIME_TYPES = ("date", "time", "timetz", "timestamp", "timestamptz", "interval")

_Converter = Callable[[Any], object]


class _Selection(NamedTuple):
    statement: sa.Executable
    primary_key: list[str]
    converters: dict[str, _Converter]
    """By column, what turns a stored value into one of the column's declared type."""


def source_of(address: str, table: str | None, query: str | None) -> DocumentSource:
    """A query's text is not stored, as it may hold secrets."""
    shown = urls.shown(urls.parse(address))
    if table:
        return DocumentSource(SourceKind.TABLE, shown, table)
    return DocumentSource(SourceKind.QUERY, shown, files.digest(*(query or "").split())[:8])


def read(
    address: str, table: str | None, query: str | None, options: ReadOptions, notes: Notes
) -> Iterator[Document]:
    """Streamed in a transaction that is never committed."""
    url = urls.parse(address)
    source = source_of(address, table, query)
    try:
        engine = dialects.source_engine(url)
        try:
            with engine.connect() as connection:
                selection = _whole_table(connection, table) if table else _query(query or "")
                if selection.primary_key and not options.id_column:
                    options = replace(options, id_column="/".join(selection.primary_key))
                selected = _rows(connection, selection, options)
                yield from rows.documents(selected, table or "row", source, options, notes)
        finally:
            engine.dispose()
    except InputError as error:
        raise InputError(f"Cannot read from {source.root}: {error}.") from None
    except (sa.exc.SQLAlchemyError, ImportError, ValueError) as error:
        if isinstance(error, sa.exc.NoSuchTableError):
            cause = f"no table {table}"
        else:
            cause = first_line(getattr(error, "orig", error))
        raise DatabaseError(
            f"Cannot read from {source.root}: {cause}. "
            "Check the address and the table or query, which may only read."
        ) from None


def _query(sql: str) -> _Selection:
    # SQLAlchemy would take ":name" for a parameter.
    return _Selection(sa.text(sql.replace(":", r"\:")), [], {})


def _whole_table(connection: sa.Connection, name: str) -> _Selection:
    """Columns are selected with no type, so that one odd value cannot end the whole read."""
    schema, _, bare_name = name.rpartition(".")
    table = sa.Table(
        bare_name, sa.MetaData(), schema=schema or None, autoload_with=connection, resolve_fks=False
    )
    untyped: list[sa.ColumnClause[Any]] = [sa.column(column.name) for column in table.columns]
    converters: dict[str, _Converter] = {}
    if connection.dialect.name == "sqlite":  # Other drivers give typed values by themselves.
        for column in table.columns:
            column_type = column.type.dialect_impl(connection.dialect)
            if converter := column_type.result_processor(connection.dialect, None):
                converters[column.name] = converter
    primary_key = [column.name for column in table.primary_key]
    return _Selection(sa.select(*untyped).select_from(table), primary_key, converters)


def _rows(connection: sa.Connection, selection: _Selection, options: ReadOptions) -> Iterator[Row]:
    _accept_any_value(connection, selection.statement)
    result = connection.execute(selection.statement.execution_options(yield_per=_BATCH_ROWS))
    if not options.id_column and "id" not in map(rows.column_key, result.keys()):
        # Rows come in no promised order, so a position would not name the same one twice.
        raise MissingColumnError("id", result.keys(), "name the key with --id-column")
    key = selection.primary_key
    for position, stored in enumerate(result.mappings(), 1):
        cells = _converted(stored, selection.converters)
        if len(key) > 1 and options.id_column == "/".join(key):
            cells[options.id_column] = "/".join(rows.id_text(cells[column]) for column in key)
        yield Row(position, cells)


def _converted(
    stored: Mapping[Any, object], converters: dict[str, _Converter]
) -> dict[str, object]:
    """SQLite holds any value in any column, such as Unix time in a DATETIME. Those stay as is."""
    cells = dict(stored)
    for column, convert in converters.items():
        try:
            cells[column] = convert(cells[column])
        except (TypeError, ValueError, ArithmeticError):
            continue
    return cells


def _accept_any_value(connection: sa.Connection, statement: sa.Executable) -> None:
    """Have the driver give text that is not UTF-8, and dates such as `infinity`."""
    driver: Any = connection.connection.driver_connection
    if connection.dialect.name == "sqlite":
        driver.text_factory = _decoded
    elif connection.dialect.driver == "psycopg":
        for type_name in _POSTGRES_TIME_TYPES:
            _fall_back_on_text(driver, type_name)
        has_no_encoding = driver.info.parameter_status("server_encoding") == "SQL_ASCII"
        # With no encoding, the driver can only send a statement that is plain ASCII.
        if has_no_encoding and str(statement).isascii():
            _decode_text_ourselves(driver)


def _decoded(data: bytes) -> str:
    try:
        return data.decode()
    except UnicodeDecodeError:
        return files.decode(data)[0]


def _fall_back_on_text(driver: Any, type_name: str) -> None:
    import psycopg

    oid = driver.adapters.types[type_name].oid
    strict_class = driver.adapters.get_loader(oid, psycopg.pq.Format.TEXT)

    class TolerantLoader(psycopg.adapt.Loader):
        def __init__(self, oid: int, context: Any = None) -> None:
            super().__init__(oid, context)
            self._strict = strict_class(oid, context)

        def load(self, data: Any) -> object:
            try:
                return self._strict.load(data)
            except (psycopg.DataError, NotImplementedError):
                return bytes(data).decode()

    driver.adapters.register_loader(oid, TolerantLoader)


def _decode_text_ourselves(driver: Any) -> None:
    """Such a database holds bytes in any encoding, and refuses to send them as UTF-8."""
    import psycopg

    class BytesLoader(psycopg.adapt.Loader):
        def load(self, data: Any) -> str:
            return _decoded(bytes(data))

    driver.execute("SET LOCAL client_encoding TO 'SQL_ASCII'")
    for type_name in ("text", "varchar", "bpchar", "name"):
        driver.adapters.register_loader(type_name, BytesLoader)
