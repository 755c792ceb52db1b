"""Walk paths, and hand each file to the reader for its format."""

import codecs
import os
import re
import shutil
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from hashlib import file_digest
from pathlib import Path, PurePosixPath
from tempfile import TemporaryFile

from wsdengine import files
from wsdengine.corpus.corpora import storable
from wsdengine.corpus.readers import archives, marked_xml, prose, records, tabular, tokenised
from wsdengine.corpus.readers.base import Input, Notes, ReadOptions, byte_order_mark
from wsdengine.errors import InputError, first_line, unknown
from wsdengine.records import Document, Problem

STDIN = "-"
_READERS: dict[str, Callable[[Input], Iterator[Document]]] = {
    "text": prose.plain_text,
    "markdown": prose.markdown,
    "html": prose.html,
    "conllu": tokenised.conllu_documents,
    "xml": marked_xml.documents,
}
FORMATS = (*_READERS, *tabular.READERS)
_BY_SUFFIX = {
    **{name: name for name in FORMATS},
    **dict.fromkeys(("htm", "xhtml"), "html"),
    **{"md": "markdown", "ndjson": "jsonl", "tab": "tsv", "xlsm": "xlsx", "pq": "parquet"},
}
_CONTROL_BYTES = bytes(set(range(32)) - set(b"\t\n\v\f\r\x1a\x1b"))
_MAX_NESTING = 3
_SIDE_FILE = re.compile(r"-(wal|shm|journal)$")
_SYNONYMS = {
    "part of speech": "pos",
    "part_of_speech": "pos",
    "gloss": "definition",
    "sense": "sense_key",
}


def check(paths: Sequence[files.PathLike], options: ReadOptions) -> None:
    """Refuse what is wrong with the request itself, before anything is stored."""
    if options.format not in (None, *FORMATS):
        raise unknown("format", options.format, FORMATS)
    try:
        codecs.lookup(options.encoding or "utf-8")
    except LookupError:
        raise unknown(
            "encoding", options.encoding, ("utf-8", "windows-1252", "big5", "...")
        ) from None
    for path in paths:
        if path != STDIN:
            files.existing(path)


def default_corpus_name(path: files.PathLike) -> str:
    if path == STDIN:
        return "stdin"
    found = Path(os.path.abspath(Path(path).expanduser()))  # noqa: PTH100 - keeps a link's own name
    name = found.name if found.is_dir() else Path(archives.without_suffix(found.name)).stem
    return _printable(name) or "corpus"


def root(path: files.PathLike) -> str:
    """The prefix of the source of every document that `path` gives."""
    return _printable(str(Path(path).expanduser().resolve()))


def read_paths(
    paths: Sequence[files.PathLike], options: ReadOptions, notes: Notes
) -> Iterator[Document]:
    opened: set[Path] = set()
    for given in paths:
        if given == STDIN:
            yield from _read_stdin(options, notes)
            continue
        top = Path(given).expanduser().resolve()
        found = _walk(top, notes) if top.is_dir() else [(top, Path(given).name)]
        for path, name in found:
            if path in opened:
                continue
            if len(paths) > 1:
                opened.add(path)
            name, source, failures = _printable(name), _printable(str(path)), len(notes.failed)
            if _is_database(path, options.database):
                notes.skipped.append(Problem(name, "part of the database"))
                continue
            try:
                with path.open("rb") as stream:
                    file = Input(name, source, stream, options, notes, path)
                    budget = archives.Budget.for_size(path.stat().st_size)
                    yield from _read(file, budget, 0, is_root=path == top)
            except (OSError, archives.ExpansionError) as error:
                notes.failed.append(Problem(name, _reason(error)))
            if len(notes.failed) > failures:
                notes.unread.append(source)


def _is_database(path: Path, database: str | None) -> bool:
    with suppress(OSError):
        return bool(database) and os.path.samefile(_SIDE_FILE.sub("", str(path)), database or "")  # noqa: PTH121
    return False


def _printable(name: str) -> str:
    return os.fsencode(name).decode(errors="backslashreplace")


def _is_hidden(name: str) -> bool:
    return any(part.startswith((".", "~$", "__MACOSX")) for part in PurePosixPath(name).parts)


def _walk(top: Path, notes: Notes) -> Iterator[tuple[Path, str]]:
    def unreadable(error: OSError) -> None:
        notes.failed.append(Problem(_printable(error.filename), _reason(error)))
        notes.unread.append(_printable(error.filename))

    for folder, folders, names in os.walk(top, onerror=unreadable):
        folders.sort()
        for name in [*sorted(names), *folders]:
            path = Path(folder, name)
            relative = path.relative_to(top).as_posix()
            if not _is_hidden(name) and path.is_file():
                yield path, relative
            elif _is_hidden(name) or path.is_symlink() or not path.is_dir():
                reason = "hidden" if _is_hidden(name) else "not a plain file or folder"
                notes.skipped.append(Problem(_printable(relative), reason))
                if name in folders:
                    folders.remove(name)


def _read_stdin(options: ReadOptions, notes: Notes) -> Iterator[Document]:
    """Named by its content, so that another stream never replaces it."""
    with TemporaryFile() as spool:
        shutil.copyfileobj(sys.stdin.buffer, spool)
        spool.seek(0)
        name = "stdin-" + file_digest(spool, "sha256").hexdigest()[:8]
        file = Input(name, name, spool, options, notes)
        if not options.format and file.head().lstrip().startswith(b'{"'):
            file.options = replace(options, format="jsonl")
        yield from _read(file, archives.Budget(0), 0, is_root=True)


def _read(file: Input, budget: archives.Budget, depth: int, is_root: bool) -> Iterator[Document]:
    try:
        if not file.head():
            file.skip(file.name, "empty")
        elif archives.is_archive(file.name) and depth < _MAX_NESTING:
            for member, stream in archives.members(file.name, file.stream, budget):
                inner = replace(file, name=archives.without_suffix(file.name), path=None)
                if member is not None:
                    member = _printable(member)
                    inner.name = member if is_root else f"{file.name}/{member}"
                    inner.source = f"{file.source}!/{member}"
                if member and _is_hidden(member):
                    file.skip(inner.name, "hidden")
                elif stream is None:
                    file.skip(inner.name, "not a plain file or folder")
                else:
                    inner.stream = stream
                    yield from _read(inner, budget, depth + 1, is_root=False)
        elif (kind := _format(file)) is None:
            file.skip(file.name, "binary")
        elif kind in _READERS:
            yield from _READERS[kind](file)
        else:
            rows = tabular.READERS[kind](file, file.options.text_column)
            yield from records.documents(rows, file.name, file.source, file.options, file.notes)
    except archives.ExpansionError:
        raise
    except Exception as error:  # each format's library has errors of its own
        file.notes.failed.append(Problem(file.name, _reason(error)))


def _reason(error: Exception) -> str:
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, UnicodeError):
        return f"it cannot be decoded ({first_line(error)}); name its encoding with --encoding"
    return f"it cannot be read ({first_line(error)}); check the file, or name its --format"


def _format(file: Input) -> str | None:
    """None for a file that is not text and has no reader."""
    kind = file.options.format or _BY_SUFFIX.get(PurePosixPath(file.name).suffix[1:].lower())
    if kind in ("xlsx", "parquet"):
        return kind
    head = file.head()
    encoding = byte_order_mark(head) or file.options.encoding or "latin-1"
    text = head.decode(encoding, "ignore").removeprefix("\ufeff")
    data = text.encode(errors="ignore")
    controls = len(data) - len(data.translate(None, _CONTROL_BYTES))
    if controls > 1 + len(data) / 50 or text.startswith(("%PDF", "{\\rtf")):
        return None
    if not file.options.format and marked_xml.is_marked(text):
        return "xml"
    return kind or "text"


def read_table(
    path: files.PathLike, required: Sequence[str]
) -> Iterator[tuple[str, Mapping[str, str]]]:
    """A small table of settings: each row's place, and its cells as text by lower-case column."""
    found = files.existing_file(path)
    with found.open("rb") as stream:
        file = Input(found.name, str(found), stream, ReadOptions(), Notes(), found)
        try:
            for position, row in tabular.READERS.get(_format(file) or "", tabular.delimited)(
                file, required[0]
            ):
                if isinstance(row, InputError):
                    raise InputError(f"row {position}: {row}")
                cells = {
                    tabular.column_key(k): storable(records.cell_text(v)).strip()
                    for k, v in row.items()
                }
                for synonym, column in _SYNONYMS.items():
                    if synonym in cells:
                        cells.setdefault(column, cells[synonym])
                if missing := [column for column in required if column not in cells]:
                    raise tabular.missing_column(missing[0], row, "")
                yield f"Row {position} of {found.name}", cells
        except Exception as error:
            reason = _reason(error).removesuffix(tabular.NAME_THE_COLUMN).rstrip("; ")
            raise InputError(
                f"Cannot use {path}: {reason}. It needs: {', '.join(required)}."
            ) from None
