"""Tell what a file is, and hand it, or each member of an archive, to its format's reader."""

import logging
import os
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from pathlib import PurePosixPath

from wsdengine import files
from wsdengine.corpus import formats
from wsdengine.corpus.formats import Format
from wsdengine.corpus.readers import archives, capped, own_output
from wsdengine.corpus.readers.base import ExpansionError, Input, failure_reason
from wsdengine.corpus.readers.layouts.applying import laid_out
from wsdengine.corpus.readers.tables import rows
from wsdengine.corpus.readers.tables.rows import MissingColumnError, Row, Unusable
from wsdengine.records import Document

logger = logging.getLogger(__name__)

_MAX_NESTING = 3
NOT_PLAIN = "not a plain file or folder"
_CONTROL_BYTES = bytes(set(range(32)) - set(b"\t\n\v\f\r\x1a\x1b"))


def read(file: Input, is_named: bool, is_top: bool, depth: int = 0) -> Iterator[Document]:
    """The documents of a file or archive. A failure is recorded in the file's notes.

    `is_named` means that the user asked for this very file, and not just for its folder. `is_top`
    means that it is the path given, so that its members' names need not begin with its own.
    """
    try:
        if not file.head():
            file.skip("empty")
        elif archives.is_archive(file.name) and depth < _MAX_NESTING:
            yield from _read_archive(file, is_named, is_top, depth)
        else:
            yield from _read_file(file, is_named)
    except ExpansionError:
        raise
    except Exception as error:  # Each format's library has errors of its own.
        logger.debug("Cannot read %s", file.name, exc_info=True)
        file.notes.fail(file.name, failure_reason(error), file.source)


def _read_archive(file: Input, is_named: bool, is_top: bool, depth: int) -> Iterator[Document]:
    for member in archives.members(file):
        if member.path is None:
            inner = replace(file, name=archives.without_suffix(file.name), path=None)
        else:
            path = printable(member.path)
            name = path if is_top else f"{file.name}/{path}"
            inner = replace(file, name=name, source=file.source.inside(path), path=None)
        if member.path and is_hidden(member.path):
            inner.skip("hidden")
        elif member.stream is None:
            inner.skip(NOT_PLAIN)
        else:
            inner.stream = member.stream
            is_inner_named = is_named and member.path is None
            yield from read(inner, is_inner_named, is_top=False, depth=depth + 1)


def _read_file(file: Input, is_named: bool) -> Iterator[Document]:
    opening = _opening(file)
    format = _format(file, opening)
    if format is None:
        file.skip("binary")
        return
    if not is_named and own_output.is_file(file.name, opening):
        file.skip(own_output.REASON)
        return
    try:
        items = items_of(file, format)
        first = next(items, None)
        if first is None:
            return
        if not is_named and _is_exported_row(first):
            file.skip(own_output.REASON)
            return
        items = chain([first], items)
        for document in rows.documents(items, file.name, file.source, file.options, file.notes):
            yield from laid_out(document, format.name, file.options.layout, file.notes)
    except MissingColumnError as error:
        if is_named or not own_output.is_table(error.present, has_text=False):
            raise
        file.skip(own_output.REASON)


def _is_exported_row(item: Row | Document) -> bool:
    if isinstance(item, Document) or isinstance(item.cells, Unusable):
        return False
    return own_output.is_table(item.cells, has_text=True)


def items_of(file: Input, format: Format) -> Iterator[Row | Document]:
    """The rows or documents that a format's reader finds in a file."""
    return capped.items_of(file, format) if format.is_capped else iter(format.reader()(file))


def _opening(file: Input) -> str:
    """The file's first characters, which are enough to tell what it is."""
    head = file.head()
    encoding = files.byte_order_mark(head) or file.options.encoding or "utf-8"
    return head.decode(encoding, "replace").removeprefix("\ufeff")


def _format(file: Input, opening: str) -> Format | None:
    """The file's format, or None if it is not text and has no reader."""
    if file.options.format:
        format = formats.BY_NAME[file.options.format]
    else:
        format = formats.recognise(file.name, opening)
        if format.is_plain_without_layouts and not file.uses_layout(format.name):
            format = formats.BY_NAME["text"]
    if format.is_binary:
        return format
    data = opening.encode(errors="ignore")
    controls = len(data) - len(data.translate(None, _CONTROL_BYTES))
    if controls > 1 + len(opening) / 50:
        return None
    return format


def printable(name: str) -> str:
    """A name that is not UTF-8 has its odd bytes spelled out."""
    return os.fsencode(name).decode(errors="backslashreplace")


def is_hidden(name: str) -> bool:
    return any(part.startswith((".", "~$", "__MACOSX")) for part in PurePosixPath(name).parts)
