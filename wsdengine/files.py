"""Files as users expect them: decoded the same way everywhere, and never half written."""

import gc
import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from wsdengine.errors import InputError

PathLike = str | os.PathLike[str]


def decode(data: bytes, encoding: str | None = None, declared: str | None = None) -> tuple[str, str]:
    """The text and its encoding: the one given, else by BOM, else UTF-8, else Windows-1252.

    What markup `declared` comes after UTF-8, since editors convert a file and leave that line.
    """
    from bs4 import UnicodeDammit

    if not data:
        return "", "utf-8"
    if encoding:
        return data.decode(encoding).removeprefix("\ufeff"), encoding
    result = UnicodeDammit(data, user_encodings=["utf-8", declared or "utf-8", "windows-1252"])
    return result.unicode_markup or "", result.original_encoding or "utf-8"


def existing(path: PathLike) -> Path:
    found = Path(path).expanduser()
    if not found.exists():
        raise InputError(f"There is no file or folder at {path}. Check the path.")
    return found


def read_text(path: PathLike) -> str:
    return decode(existing(path).read_bytes())[0]


def digest(*parts: str | bytes) -> str:
    hashed = hashlib.sha256()
    for part in parts:
        hashed.update(part.encode() if isinstance(part, str) else part)
        hashed.update(b"\0")
    return hashed.hexdigest()[:24]


@contextmanager
def atomic_output(path: PathLike, overwrite: bool) -> Iterator[Path]:
    """A folder in which to write `path` and any companions. They appear only on success."""
    target = Path(path).expanduser()

    def refuse_existing(file: Path) -> None:
        if file.exists() and not overwrite:
            raise InputError(f"{file} exists. Name another file, or pass --overwrite.")

    refuse_existing(target)
    if not target.parent.is_dir():
        raise InputError(f"There is no folder {target.parent}. Create it first.")
    with TemporaryDirectory(prefix=".wsdengine-", dir=target.parent) as folder:
        yield Path(folder) / target.name
        drafts = {draft: target.with_name(draft.name) for draft in Path(folder).iterdir()}
        for final in drafts.values():
            refuse_existing(final)
        for draft, final in drafts.items():
            draft.replace(final)


@contextmanager
def collector_paused() -> Iterator[None]:
    """For work that builds millions of objects and no cycles, where collecting doubles the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
