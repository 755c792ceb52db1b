"""What every reader gets: one input, the user's choices, and a place for notes."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from wsdengine import files
from wsdengine.errors import InputError
from wsdengine.records import Problem

MAX_DOCUMENT_BYTES = 64 << 20
TOO_LARGE = "it is over the limit of 64 MiB for one document; split it into several"
_BLOCK = 1 << 22


@dataclass(frozen=True)
class ReadOptions:
    format: str | None = None
    encoding: str | None = None
    text_column: str = "text"
    id_column: str | None = None
    database: str | None = None
    """The results' file. Opening and closing it would drop this process's locks on it."""


@dataclass
class Notes:
    """What reading left out or had to assume."""

    skipped: list[Problem] = field(default_factory=list)
    failed: list[Problem] = field(default_factory=list)
    windows_1252: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
    """Sources in which something failed, so that what is missing from them has not gone."""


@dataclass
class Input:
    """A file, or a member of an archive. Its stream can seek."""

    name: str
    source: str
    stream: IO[bytes]
    options: ReadOptions
    notes: Notes
    path: Path | None = None

    def skip(self, name: str, reason: str) -> None:
        self.notes.skipped.append(Problem(name, reason))

    def head(self) -> bytes:
        self.stream.seek(0)
        data = self.stream.read(8192)
        self.stream.seek(0)
        return data

    def text(self, is_markup: bool = False) -> str:
        """All of it, as one document's text."""
        if self.path and self.path.stat().st_size > MAX_DOCUMENT_BYTES:
            raise InputError(TOO_LARGE)
        data = self.stream.read(MAX_DOCUMENT_BYTES + 1)
        if len(data) > MAX_DOCUMENT_BYTES:
            raise InputError(TOO_LARGE)
        text, encoding = files.decode(data, self.options.encoding, self._declared(data, is_markup))
        self._note(encoding)
        return text

    @contextmanager
    def lines(
        self, is_markup: bool = False, newline: str | None = ""
    ) -> Iterator[io.TextIOWrapper]:
        """A stream of text, for files of any size. By default, line endings are kept."""
        encoding = self.options.encoding or self._encoding(is_markup)
        self._note(encoding)
        self.stream.seek(0)
        wrapper = io.TextIOWrapper(self.stream, encoding, newline=newline)
        try:
            if wrapper.read(1) != "\ufeff":
                wrapper.seek(0)
            yield wrapper
        finally:
            if not self.stream.closed:
                wrapper.detach()

    def _encoding(self, is_markup: bool) -> str:
        """The first block that is not UTF-8 decides, wherever in the file it comes."""
        head = self.head()
        if by_mark := byte_order_mark(head):
            return by_mark
        while block := self.stream.read(_BLOCK) + self.stream.readline(MAX_DOCUMENT_BYTES):
            encoding = files.decode(block, None, self._declared(head, is_markup))[1]
            if encoding != "utf-8":
                return encoding
        return "utf-8"

    @staticmethod
    def _declared(data: bytes, is_markup: bool) -> str | None:
        from bs4.dammit import EncodingDetector

        return EncodingDetector.find_declared_encoding(data, is_html=True) if is_markup else None

    def _note(self, encoding: str) -> None:
        noted = self.notes.windows_1252
        if encoding in files.WESTERN and not self.options.encoding and noted[-1:] != [self.name]:
            noted.append(self.name)


def byte_order_mark(data: bytes) -> str | None:
    from bs4.dammit import EncodingDetector

    return EncodingDetector.strip_byte_order_mark(data)[1]
