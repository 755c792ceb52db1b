"""What every reader gets: one input, the user's choices, and the limits."""

import io
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO

from wsdengine import files
from wsdengine.corpus.notes import Notes
from wsdengine.corpus.readers.layouts import catalogue
from wsdengine.errors import InputError, first_line
from wsdengine.records import Document, DocumentSource, Part

MAX_DOCUMENT_BYTES = 64 << 20
MAX_EXPANSION = 200
TOO_LARGE = "it is over the limit of 64 MiB for one document; split it into several"
CELL_TOO_LARGE = "it has a cell over the limit of 64 MiB for one document; split that into several"
_HEAD_BYTES = 8192
_BLOCK_BYTES = 1 << 22


@dataclass(frozen=True)
class ReadOptions:
    format: str | None = None
    encoding: str | None = None
    text_column: str | Sequence[str] = "text"
    id_column: str | None = None
    database: str | None = None
    """The results' file. Opening and closing it would drop this process's locks on it."""
    metadata_table: files.PathLike | None = None
    """The table that describes the documents. It may lie among them."""
    layout: str | None = catalogue.AUTO
    """Which layouts to use: a setting, as `layouts.catalogue` defines that."""

    @cached_property
    def text_columns(self) -> list[str]:
        if isinstance(self.text_column, Sequence) and not isinstance(self.text_column, str):
            return list(self.text_column) or ["text"]
        return [self.text_column]


class ExpansionError(InputError):
    """Ends the reading of a whole archive, not only of one member."""


class Budget:
    """The bytes that one file on disk may still expand to, at all depths together."""

    def __init__(self, file_size: int) -> None:
        self._left = 2 * MAX_DOCUMENT_BYTES + MAX_EXPANSION * file_size

    def spend(self, size: int) -> None:
        self._left -= size
        if self._left < 0:
            raise ExpansionError(
                f"it expands to over {MAX_EXPANSION} times its size; "
                "if you trust it, unpack it or save its text first"
            )


@dataclass
class Input:
    """A file, or a member of an archive. Its stream can seek."""

    name: str
    source: DocumentSource
    stream: IO[bytes]
    options: ReadOptions
    notes: Notes
    budget: Budget
    path: Path | None = None

    def document(
        self, text: str, metadata: Mapping[str, object] | None = None, parts: Sequence[Part] = ()
    ) -> Document:
        """The whole file as one document."""
        return Document(self.name, text, metadata or {}, self.source, parts=parts)

    def uses_layout(self, name: str) -> bool:
        """Note that the file has a frame which its reader removes. False means to leave it in."""
        if self.options.layout != catalogue.NONE:
            self.notes.note_layout(name, self.source, is_used=self.options.layout is not None)
        return catalogue.is_on(self.options.layout)

    def skip(self, reason: str) -> None:
        """Record that the file is skipped. `reason` completes the sentence "it is ..."."""
        self.notes.skip(self.name, reason, self.source)

    def skip_sheet(self, sheet: str, reason: str) -> None:
        self.notes.skip(f"{self.name}:{sheet}", reason, self.source, sheet)

    def head(self) -> bytes:
        self.stream.seek(0)
        data = self.stream.read(_HEAD_BYTES)
        self.stream.seek(0)
        return data

    def data(self) -> bytes:
        """The whole file, which may not be larger than one document."""
        if self.path and self.path.stat().st_size > MAX_DOCUMENT_BYTES:
            raise InputError(TOO_LARGE)
        self.stream.seek(0)
        return read_limited(self.stream)

    def text(self, is_markup: bool = False) -> str:
        """The whole file as text. Markup may declare its own encoding."""
        data = self.data()
        declared = files.declared_encoding(data) if is_markup else None
        text, encoding = files.decode(data, self.options.encoding, declared)
        self._note_assumption(encoding, declared)
        return text

    @contextmanager
    def lines(
        self, is_markup: bool = False, newline: str | None = ""
    ) -> Iterator[io.TextIOWrapper]:
        """A stream of text, for files of any size. By default, line endings are kept."""
        declared = files.declared_encoding(self.head()) if is_markup else None
        encoding = self.options.encoding or self._stream_encoding(declared)
        self._note_assumption(encoding, declared)
        self.stream.seek(0)
        wrapper = io.TextIOWrapper(self.stream, encoding, newline=newline)
        try:
            if wrapper.read(1) != "\ufeff":
                wrapper.seek(0)
            yield wrapper
        finally:
            if not self.stream.closed:
                wrapper.detach()

    def _stream_encoding(self, declared: str | None) -> str:
        """The file's encoding: by its BOM, else that of the first block that is not UTF-8."""
        if by_mark := files.byte_order_mark(self.head()):
            return by_mark
        while block := self.stream.read(_BLOCK_BYTES) + self.stream.readline(MAX_DOCUMENT_BYTES):
            encoding = files.decode(block, None, declared)[1]
            if encoding != "utf-8":
                return encoding
        return "utf-8"

    def _note_assumption(self, encoding: str, declared: str | None) -> None:
        is_assumed = (
            encoding in files.WESTERN and not self.options.encoding and encoding != declared
        )
        if is_assumed and self.notes.windows_1252[-1:] != [self.name]:
            self.notes.windows_1252.append(self.name)


def failure_reason(error: Exception) -> str:
    """Why a file could not be read, and what to do about it."""
    if isinstance(error, InputError):
        return str(error)
    if isinstance(error, UnicodeError):
        return f"it cannot be decoded ({first_line(error)}); name its encoding with --encoding"
    return f"it cannot be read ({first_line(error)}); check the file, or name its --format"


def read_limited(stream: IO[bytes]) -> bytes:
    data = stream.read(MAX_DOCUMENT_BYTES + 1)
    if len(data) > MAX_DOCUMENT_BYTES:
        raise InputError(TOO_LARGE)
    return data
