"""Read the paths that a user names: files, folders, standard input, and tables of settings."""

import codecs
import os
import re
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from hashlib import file_digest
from pathlib import Path
from tempfile import TemporaryFile

from wsdengine import files
from wsdengine.corpus import formats
from wsdengine.corpus.corpora import storable
from wsdengine.corpus.notes import Notes
from wsdengine.corpus.readers import archives, dispatch
from wsdengine.corpus.readers.base import Budget, ExpansionError, Input, ReadOptions, failure_reason
from wsdengine.corpus.readers.tables import rows
from wsdengine.corpus.readers.tables.rows import MissingColumnError, Row, Unusable
from wsdengine.errors import InputError, unknown
from wsdengine.records import Document, DocumentSource, SourceKind

STDIN = "-"
_SQLITE_SIDE_FILE = re.compile(r"-(wal|shm|journal)$")
_JSON_OPENING = re.compile(rb'\s*(\[\s*)?\{\s*"')
_WHOLE_NUMBER = re.compile(r"(\d+)[.,]0{1,2}")  # With three noughts, it may be a thousand.
_COLUMN_SYNONYMS = {
    "part of speech": "pos",
    "part_of_speech": "pos",
    "gloss": "definition",
    "sense": "sense_key",
}


def check(paths: Sequence[files.PathLike], options: ReadOptions) -> None:
    """Refuse what is wrong with the request itself, before anything is stored."""
    if options.format is not None and options.format not in formats.BY_NAME:
        raise unknown("format", options.format, formats.BY_NAME)
    try:
        codecs.lookup(options.encoding or "utf-8")
    except LookupError:
        examples = ("utf-8", "windows-1252", "big5", "...")
        raise unknown("encoding", options.encoding, examples) from None
    for path in paths:
        if path != STDIN:
            files.existing(path)


def default_corpus_name(path: files.PathLike) -> str:
    if path == STDIN:
        return "stdin"
    absolute = Path(os.path.abspath(Path(path).expanduser()))  # noqa: PTH100 - keeps a link's name
    if absolute.is_dir():
        return dispatch.printable(absolute.name) or "corpus"
    return dispatch.printable(Path(archives.without_suffix(absolute.name)).stem) or "corpus"


def source_of(path: files.PathLike) -> DocumentSource:
    """The source that all the documents under `path` have, or lie inside."""
    if path == STDIN:
        return DocumentSource(SourceKind.STDIN, "stdin")
    return _file_source(Path(path).expanduser().resolve())


def read_paths(
    paths: Sequence[files.PathLike], options: ReadOptions, notes: Notes
) -> Iterator[Document]:
    already_read: set[Path] = set()
    named = {Path(path).expanduser().resolve() for path in paths if path != STDIN}
    metadata_table = options.metadata_table and Path(options.metadata_table).expanduser().resolve()
    for given in paths:
        if given == STDIN:
            yield from _read_stdin(options, notes)
            continue
        top = Path(given).expanduser().resolve()
        for path, name in _walk(top, notes) if top.is_dir() else [(top, Path(given).name)]:
            if path in already_read:
                continue
            if len(paths) > 1:  # One path cannot overlap itself, and may hold millions of files.
                already_read.add(path)
            name = dispatch.printable(name)
            source = _file_source(path)
            if _is_database(path, options.database):
                notes.skip(name, "part of the database", source)
                continue
            if path == metadata_table and path not in named:
                notes.skip(name, "the table of metadata", source)
                continue
            try:
                with path.open("rb") as stream:
                    budget = Budget(path.stat().st_size)
                    file = Input(name, source, stream, options, notes, budget, path)
                    yield from dispatch.read(file, is_named=path in named, is_top=path == top)
            except (OSError, ExpansionError) as error:
                notes.fail(name, failure_reason(error), source)


def _file_source(path: Path | str) -> DocumentSource:
    return DocumentSource(SourceKind.FILE, dispatch.printable(str(path)))


def _is_database(path: Path, database: str | None) -> bool:
    if not database:
        return False
    try:
        return Path(_SQLITE_SIDE_FILE.sub("", str(path))).samefile(database)
    except OSError:
        return False


def _walk(top: Path, notes: Notes) -> Iterator[tuple[Path, str]]:
    """Each file under a folder, and its name relative to that."""

    def note_unreadable(error: OSError) -> None:
        notes.fail(
            dispatch.printable(error.filename),
            failure_reason(error),
            _file_source(error.filename),
        )

    for folder, subfolders, file_names in os.walk(top, onerror=note_unreadable):
        subfolders.sort()
        for name in [*sorted(file_names), *subfolders]:
            path = Path(folder, name)
            relative = path.relative_to(top).as_posix()
            if dispatch.is_hidden(name):
                reason = "hidden"
            elif path.is_file():
                yield path, relative
                continue
            elif path.is_dir() and not path.is_symlink():
                continue
            else:
                reason = dispatch.NOT_PLAIN
            notes.skip(dispatch.printable(relative), reason, _file_source(path))
            if name in subfolders:
                subfolders.remove(name)


def _read_stdin(options: ReadOptions, notes: Notes) -> Iterator[Document]:
    """Read standard input. It is named by a digest, so a later input does not replace it."""
    with TemporaryFile() as spool:
        shutil.copyfileobj(sys.stdin.buffer, spool)
        budget = Budget(spool.tell())
        spool.seek(0)
        name = "stdin-" + file_digest(spool, "sha256").hexdigest()[:8]
        file = Input(name, DocumentSource(SourceKind.STDIN, name), spool, options, notes, budget)
        if not options.format and _JSON_OPENING.match(file.head()):
            file.options = replace(options, format="json")
        try:
            yield from dispatch.read(file, is_named=True, is_top=True)
        except ExpansionError as error:
            notes.fail(name, str(error), file.source)


def read_table(
    path: files.PathLike, required: Sequence[str]
) -> Iterator[tuple[str, Mapping[str, str]]]:
    """A small table of settings: each row's place, and its cells as text by lower-case column."""
    table = files.existing_file(path)
    options = ReadOptions(text_column=required[0])
    with table.open("rb") as stream:
        budget = Budget(table.stat().st_size)
        file = Input(table.name, _file_source(table), stream, options, Notes(), budget, table)
        format = formats.recognise(table.name, "")
        try:
            for row in dispatch.items_of(
                file, formats.BY_NAME["csv"] if format.name == "text" else format
            ):
                if isinstance(row, Document):
                    raise InputError("it is not a table; save it as CSV or xlsx")
                yield f"Row {row.position} of {table.name}", _settings(row, required)
        except Exception as error:
            cause = error.cause if isinstance(error, MissingColumnError) else failure_reason(error)
            raise InputError(
                f"Cannot use {path}: {cause}. It needs: {', '.join(required)}."
            ) from None


def _settings(row: Row, required: Sequence[str]) -> dict[str, str]:
    if isinstance(row.cells, Unusable):
        raise InputError(f"row {row.position}: {row.cells.reason}")
    cells = {}
    for column, value in row.cells.items():
        key = rows.column_key(column)
        if isinstance(value, Unusable):
            if key in required:
                raise InputError(f"row {row.position}: its '{column}' {value.reason}")
            value = None
        cells[key] = storable(rows.cell_text(value)).strip()
        # A data frame saves offsets as 4.0 once their column has had a gap.
        if key.endswith("_char") and (number := _WHOLE_NUMBER.fullmatch(cells[key])):
            cells[key] = number[1]
    for synonym, column in _COLUMN_SYNONYMS.items():
        if synonym in cells:
            cells.setdefault(column, cells[synonym])
    for column in required:
        if column not in cells:
            raise MissingColumnError(column, row.cells, "add it")
        if f"{column}~2" in cells:
            raise InputError(f"two columns are called '{column}'; rename one")
    return cells
