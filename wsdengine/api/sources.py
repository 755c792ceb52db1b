"""Turn whatever a caller gives as documents into a stream of them."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import Any, NamedTuple

from wsdengine.corpus import reading
from wsdengine.corpus.notes import Notes
from wsdengine.corpus.readers.base import ReadOptions
from wsdengine.corpus.readers.layouts.applying import laid_out
from wsdengine.corpus.readers.tables import databases, python_records
from wsdengine.errors import InputError
from wsdengine.files import PathLike
from wsdengine.records import FROM_PYTHON, Document, DocumentSource, SqlSource

Documents = PathLike | SqlSource | Iterable[Any]
"""A path, several paths, a SqlSource, a data frame, or any iterable of records."""


class GivenDocuments(NamedTuple):
    """The documents that a caller gives, before they are read."""

    default_corpus: str
    scope: list[DocumentSource]
    """The sources that are read, and so the only ones that may be pruned."""
    documents: Callable[[str | None, str | None], Iterator[Document]]
    """Starts reading. Call it once, with the setting for layouts and the table of metadata."""


def start_reading(given: Any, options: ReadOptions, notes: Notes) -> GivenDocuments:
    if isinstance(given, SqlSource):
        return _from_database(given, options, notes)
    items = iter(_items(given))
    first = list(islice(items, 1))
    if first and isinstance(first[0], str | os.PathLike):
        return _from_paths([*first, *items], options, notes)
    documents = python_records.read(chain(first, items), options, notes)
    return GivenDocuments("records", [FROM_PYTHON], partial(_laid_out, documents, notes))


def _laid_out(
    documents: Iterator[Document], notes: Notes, layout: str | None, _table: str | None
) -> Iterator[Document]:
    """Records have no format, so only a layout that the user has chosen applies to them."""
    for document in documents:
        yield from laid_out(document, None, layout, notes)


def _items(given: Any) -> Iterable[Any]:
    if hasattr(given, "iter_rows"):  # Polars
        given = given.iter_rows(named=True)
    elif hasattr(given, "itertuples"):  # pandas
        frame = given.reset_index() if given.index.name else given
        given = frame.to_dict("records")
    if isinstance(given, str | os.PathLike | Mapping | Document):
        return [given]
    if not isinstance(given, Iterable):
        raise InputError(f"Cannot take documents from {given!r}. Give paths or records.")
    return given


def _from_database(given: SqlSource, options: ReadOptions, notes: Notes) -> GivenDocuments:
    if bool(given.table) == bool(given.query):
        raise InputError("Name the documents in that database: give --table or --query.")
    source = databases.source_of(given.url, given.table, given.query)
    documents = databases.read(given.url, given.table, given.query, options, notes)
    return GivenDocuments(given.table or "query", [source], partial(_laid_out, documents, notes))


def _from_paths(paths: list[Any], options: ReadOptions, notes: Notes) -> GivenDocuments:
    if any(not isinstance(path, str | os.PathLike) or _looks_like_prose(path) for path in paths):
        raise InputError("Strings are taken as paths. Give each text as {'text': ...}.")
    reading.check(paths, options)
    scope = [reading.source_of(path) for path in paths]

    def documents(layout: str | None, table: str | None) -> Iterator[Document]:
        chosen = replace(options, layout=layout, metadata_table=table)
        return reading.read_paths(paths, chosen, notes)

    return GivenDocuments(reading.default_corpus_name(paths[0]), scope, documents)


def _looks_like_prose(path: PathLike) -> bool:
    is_sentence = str(path).endswith((".", "!", "?")) and " " in str(path)
    # Unlike os.path, pathlib raises an error for a name that is too long.
    place = os.path.dirname(path) or path  # noqa: PTH120
    return (is_sentence or str(path).count(" ") > 3) and not os.path.exists(place)  # noqa: PTH110


def nothing_read(notes: Notes) -> InputError:
    """The error for a command that has stored no document."""
    problems = notes.failed + notes.skipped
    if not problems:
        return InputError("There are no documents there. Check the path.")
    first, others = problems[0], len(problems) - 1
    reason = first.reason if notes.failed else f"it is {first.reason}; check the path"
    note = f" ({others} more were left out.)" if others else ""
    return InputError(f"No document could be read. {first.name}: {reason}.{note}")
