"""Open compressed files and archives as streams, with a cap on how far they expand."""

import bz2
import gzip
import io
import lzma
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import IO, Any

from wsdengine.corpus.readers.base import MAX_DOCUMENT_BYTES
from wsdengine.errors import InputError

MAX_EXPANSION = 200
_COMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    "gz": gzip.open, "xz": lzma.open, "bz2": bz2.open,
}  # fmt: skip
_SUFFIX = re.compile(r"\.(zip|tar|tgz|tar\.(?:gz|xz|bz2)|gz|xz|bz2)$", re.IGNORECASE)


class ExpansionError(InputError):
    """Ends the reading of a whole archive, not only of one member."""


@dataclass
class Budget:
    """The bytes that one file on disk may still expand to, at all depths together."""

    left: int

    @classmethod
    def for_size(cls, size: int) -> "Budget":
        return cls(2 * MAX_DOCUMENT_BYTES + MAX_EXPANSION * size)


class _Counted(io.RawIOBase):
    def __init__(self, stream: IO[bytes], budget: Budget) -> None:
        self._stream, self._budget, self._reached = stream, budget, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = 0) -> int:
        return self._stream.seek(offset, whence)

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(min(len(buffer), 1 << 20))
        buffer[: len(data)] = data
        reached = max(self._reached, self._stream.tell())
        self._budget.left -= reached - self._reached
        self._reached = reached
        if self._budget.left < 0:
            raise ExpansionError(
                f"it expands to over {MAX_EXPANSION} times its size; "
                "if you trust it, unpack it first"
            )
        return len(data)


def without_suffix(name: str) -> str:
    return _SUFFIX.sub("", name)


def is_archive(name: str) -> bool:
    return bool(_SUFFIX.search(name))


def members(
    name: str, stream: IO[bytes], budget: Budget
) -> Iterator[tuple[str | None, IO[bytes] | None]]:
    """Each member's path and stream. A plain compressed file has one member, with no path.

    A member that is not a plain file has no stream."""

    def counted(inner: IO[bytes]) -> IO[bytes]:
        return io.BufferedReader(_Counted(inner, budget), 1 << 16)

    kind = name[len(without_suffix(name)) + 1 :].lower()
    if kind == "zip":
        with zipfile.ZipFile(stream) as archive:
            for info in sorted(archive.infolist(), key=lambda info: info.filename):
                if not info.is_dir():
                    yield info.filename, counted(archive.open(info))
    elif kind in _COMPRESSORS:
        yield None, counted(_COMPRESSORS[kind](stream))
    else:
        with tarfile.open(fileobj=stream) as tar:
            for member in tar:
                path = member.name.removeprefix("./")
                if (member.isfile() or member.islnk()) and (inner := tar.extractfile(member)):
                    # Going back in a compressed tar means unpacking it again from its start.
                    data, is_small = (
                        counted(inner),
                        member.isfile() and member.size <= MAX_DOCUMENT_BYTES,
                    )
                    yield path, io.BytesIO(data.read()) if is_small else data
                elif not member.isdir():
                    yield path, None
