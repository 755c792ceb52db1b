"""Documents from rows, whether of a file, a database or a Python iterable."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

import sqlalchemy as sa

from wsdengine import files
from wsdengine.corpus.readers.base import Notes, ReadOptions
from wsdengine.corpus.readers.tabular import NAME_THE_COLUMN, Rows, column_key, missing_column
from wsdengine.db import dialects, urls
from wsdengine.errors import DatabaseError, InputError, first_line
from wsdengine.records import PYTHON, Document, Problem

QUERY = "!/query-"


def cell_text(value: object) -> str:
    """A cell as its author typed it: spreadsheets and data frames turn 17 into 17.0."""
    if isinstance(value, float):
        return "" if value != value else str(int(value)) if value.is_integer() else str(value)
    if isinstance(value, bytes):
        return files.decode(value)[0]
    return "" if value is None else str(value)


def documents(
    rows: Rows,
    name: str,
    source: str,
    options: ReadOptions,
    notes: Notes,
    by_text: Callable[[str], str] | None = None,
) -> Iterator[Document]:
    """A record with no id is named `by_text`, else by `name` and its position."""
    text_key, id_key = column_key(options.text_column), column_key(options.id_column or "id")
    lacking: list[tuple[str, InputError]] = []
    any_read = False
    for position, row in rows:
        place = f"{name}:{position}"
        if isinstance(row, InputError):
            notes.failed.append(Problem(place, str(row)))
            continue
        columns = {column_key(column): column for column in row}
        if text_key not in columns:
            error = missing_column(options.text_column, row, NAME_THE_COLUMN)
        elif options.id_column and id_key not in columns:
            error = missing_column(options.id_column, row, "correct --id-column")
        elif isinstance(row[columns[text_key]], list | dict):
            error = InputError(f"its '{options.text_column}' is not a string; make it one")
        else:
            any_read = True
            metadata = dict(row)
            text = cell_text(metadata.pop(columns[text_key]))
            given = cell_text(metadata.pop(columns.get(id_key, ""), None)).strip()
            yield Document(given or (by_text(text) if by_text else place), text, metadata, source)
            continue
        lacking.append((place, error))
        if not any_read and len(lacking) > 100:
            break
    if lacking and not any_read:
        raise lacking[0][1]
    notes.failed += [Problem(place, str(error)) for place, error in lacking]


def from_python(records: Iterable[Any], options: ReadOptions, notes: Notes) -> Iterator[Document]:
    """Mappings, (id, text) pairs or Documents. A record with no id is named by its text."""
    repeats: Counter[str] = Counter()
    given: list[Document] = []

    def rows() -> Rows:
        for position, record in enumerate(records, 1):
            given[:] = [record] if isinstance(record, Document) else []
            if hasattr(record, "_asdict"):
                record = record._asdict()
            elif given:
                record = {id_column: record.name, text_column: record.text}
            elif isinstance(record, tuple) and len(record) == 2:
                record = {id_column: record[0], text_column: record[1]}
            if not isinstance(record, Mapping):
                record = InputError("it is not a record; give a mapping with 'text', or (id, text)")
            yield position, record

    def by_text(text: str) -> str:
        # By position, the next call's first record would clash with this call's.
        name = "text-" + files.digest(text.encode(errors="replace"))[:12]
        repeats[name] += 1
        return name + f"-{repeats[name]}" * (repeats[name] > 1)

    id_column, text_column = options.id_column or "id", options.text_column
    for document in documents(rows(), "record", PYTHON, options, notes, by_text):
        yield replace(given[0], name=document.name, text=document.text) if given else document


def database_source(address: str, table: str | None, query: str | None) -> str:
    """A query's text is not stored, as it may hold secrets."""
    own = f"!/{table}" if table else QUERY + files.digest(*(query or "").split())[:8]
    return urls.shown(urls.parse(address)) + own


def from_database(
    address: str, table: str | None, query: str | None, options: ReadOptions, notes: Notes
) -> Iterator[Document]:
    """Streamed in a transaction that is never committed."""
    url = urls.parse(address)
    try:
        engine = dialects.source_engine(url)
        with engine.connect().execution_options(yield_per=256) as connection:
            if table:
                schema, _, name = table.rpartition(".")
                reflected = sa.Table(
                    name, sa.MetaData(), schema=schema or None, autoload_with=connection
                )
                key = [column.name for column in reflected.primary_key]
                result = connection.execute(reflected.select())
            else:
                key = []
                result = connection.execute(sa.text((query or "").replace(":", r"\:")))
            if not options.id_column and not key and "id" not in map(column_key, result.keys()):
                # Rows come in no promised order, so a position would not name the same one twice.
                raise missing_column("id", result.keys(), "name the key with --id-column")
            rows: Iterable[Any] = result.mappings()
            if key and not options.id_column:
                options = replace(options, id_column=key[0] if len(key) == 1 else "/".join(key))
                rows = (
                    {**row, options.id_column: "/".join(cell_text(row[c]) for c in key)}
                    for row in rows
                )
            source = database_source(address, table, query)
            yield from documents(enumerate(rows, 1), table or "row", source, options, notes)
        engine.dispose()
    except InputError as error:
        raise InputError(f"Cannot read from {urls.shown(url)}: {error}.") from None
    except (sa.exc.SQLAlchemyError, ImportError, ValueError) as error:
        is_absent = isinstance(error, sa.exc.NoSuchTableError)
        cause = f"no table {table}" if is_absent else first_line(getattr(error, "orig", error))
        raise DatabaseError(
            f"Cannot read from {urls.shown(url)}: {cause}. "
            "Check the address and the table or query."
        ) from None
