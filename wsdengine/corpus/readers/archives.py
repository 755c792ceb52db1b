"""Open compressed files and archives as streams, with a cap on how far they expand."""

import bz2
import gzip
import io
import lzma
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from typing import IO, Any, NamedTuple

from wsdengine.corpus.readers.base import MAX_DOCUMENT_BYTES, Budget, Input
from wsdengine.errors import InputError

_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    "gz": gzip.open,
    "xz": lzma.open,
    "bz2": bz2.open,
}
_SUFFIX = re.compile(r"\.(zip|tar|tgz|tar\.(?:gz|xz|bz2)|gz|xz|bz2)$", re.IGNORECASE)
_ZIP_ENCRYPTED = 0x1


class Member(NamedTuple):
    path: str | None
    """None for the one member of a plain compressed file."""
    stream: IO[bytes] | None
    """None for a link or a device."""


def without_suffix(name: str) -> str:
    return _SUFFIX.sub("", name)


def is_archive(name: str) -> bool:
    return bool(_SUFFIX.search(name))


def members(file: Input) -> Iterator[Member]:
    suffix = file.name[len(without_suffix(file.name)) + 1 :].lower()
    if suffix == "zip":
        yield from _zip_members(file)
    elif suffix in _DECOMPRESSORS:
        yield Member(None, _counted(_DECOMPRESSORS[suffix](file.stream), file.budget))
    else:
        yield from _tar_members(file)


def open_zip(stream: IO[bytes]) -> zipfile.ZipFile:
    """zipfile opens an archive that has lost bytes, and later fails with "Invalid argument"."""
    archive = zipfile.ZipFile(stream)
    if any(member.header_offset < 0 for member in archive.infolist()):
        raise zipfile.BadZipFile("part of it is missing")
    return archive


def _zip_members(file: Input) -> Iterator[Member]:
    with open_zip(file.stream) as archive:
        for info in sorted(archive.infolist(), key=lambda info: info.filename):
            if info.flag_bits & _ZIP_ENCRYPTED:
                raise InputError("it is encrypted; unpack it with its password first")
            if not info.is_dir():
                yield Member(info.filename, _counted(archive.open(info), file.budget))


def _tar_members(file: Input) -> Iterator[Member]:
    with tarfile.open(fileobj=file.stream) as archive:
        for info in archive:
            if info.isdir():
                continue
            stream = archive.extractfile(info) if info.isfile() or info.islnk() else None
            if stream:
                stream = _counted(stream, file.budget)
                # Going back in a compressed tar means unpacking it again from its start.
                if info.isfile() and info.size <= MAX_DOCUMENT_BYTES:
                    stream = io.BytesIO(stream.read())
            yield Member(info.name.removeprefix("./"), stream)


def _counted(stream: IO[bytes], budget: Budget) -> IO[bytes]:
    return io.BufferedReader(_CountedStream(stream, budget), 1 << 16)


class _CountedStream(io.RawIOBase):
    """Spends the budget on each byte once, however often it is read."""

    def __init__(self, stream: IO[bytes], budget: Budget) -> None:
        self._stream = stream
        self._budget = budget
        self._furthest = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        return self._stream.seek(offset, whence)

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(min(len(buffer), 1 << 20))
        buffer[: len(data)] = data
        newly_read = max(self._stream.tell() - self._furthest, 0)
        self._furthest += newly_read
        self._budget.spend(newly_read)
        return len(data)
