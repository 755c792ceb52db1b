"""Files as users expect them: decoded the same way everywhere, and never half written."""

import gc
import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from wsdengine.errors import InputError

PathLike = str | os.PathLike[str]

WESTERN = ("windows-1252", "latin-1")
"""Python's Windows-1252 refuses five bytes that browsers accept, and Latin-1 has those."""
_LATIN_1_TO_WINDOWS = {
    code: bytes([code]).decode(WESTERN[0], "ignore") or chr(code) for code in range(0x80, 0xA0)
}
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')


def decode(
    data: bytes, encoding: str | None = None, declared: str | None = None
) -> tuple[str, str]:
    """The text and its encoding: the one given, else by BOM, else UTF-8, else Windows-1252.

    What markup `declared` comes after UTF-8, since editors convert a file and leave that line.
    """
    from bs4 import UnicodeDammit

    if not data:
        return "", "utf-8"
    if encoding:
        return data.decode(encoding).removeprefix("\ufeff"), encoding
    result = UnicodeDammit(data, user_encodings=["utf-8", declared or "utf-8", *WESTERN])
    text = result.unicode_markup or ""
    if result.original_encoding == WESTERN[1]:
        text = text.translate(_LATIN_1_TO_WINDOWS)
    return text, result.original_encoding or "utf-8"


def byte_order_mark(data: bytes) -> str | None:
    """The encoding that the first bytes announce, if they do."""
    from bs4.dammit import EncodingDetector

    return EncodingDetector.strip_byte_order_mark(data)[1]


def declared_encoding(markup: bytes) -> str | None:
    from bs4.dammit import EncodingDetector

    return encoding_of_label(EncodingDetector.find_declared_encoding(markup, is_html=True))


def encoding_of_label(label: str | None) -> str | None:
    """What a browser takes a label to mean: `iso-8859-1`, for one, is Windows-1252."""
    import webencodings

    encoding = webencodings.lookup(label or "")
    if encoding is None:
        return label
    if encoding.name.startswith("utf-16"):
        return None  # The label itself was readable as ASCII, so it is wrong.
    return WESTERN[0] if encoding.name == WESTERN[0] else str(encoding.codec_info.name)


def existing(path: PathLike) -> Path:
    expanded = Path(path).expanduser()
    if path == "" or not os.path.exists(expanded):  # noqa: PTH110 - Path.exists raises on long names
        raise InputError(
            f"There is no file or folder at {str(path)[:200] or repr(path)}. Check the path."
        )
    return expanded


def existing_file(path: PathLike) -> Path:
    if existing(path).is_dir():
        raise InputError(f"{path} is a folder. Name a file.")
    return existing(path)


def read_text(path: PathLike) -> str:
    return decode(existing_file(path).read_bytes())[0]


def csv_cell(value: object) -> str:
    """A cell that a spreadsheet shows as it is: text that would be a formula is led by '."""
    if not isinstance(value, str):
        return "" if value is None else str(value)
    if _FORMULA.match(value):
        value = "'" + value
    if _NEEDS_QUOTES.search(value):
        return '"' + value.replace('"', '""') + '"'
    return value


def unguarded(cell: str) -> str:
    """The text that `csv_cell` was given."""
    return cell[1:] if cell[:1] == "'" and _FORMULA.match(cell[1:]) else cell


def digest(*parts: str | bytes) -> str:
    hashed = hashlib.sha256()
    for part in parts:
        hashed.update(part.encode() if isinstance(part, str) else part)
        hashed.update(b"\0")
    return hashed.hexdigest()[:24]


@contextmanager
def atomic_output(path: PathLike, overwrite: bool) -> Iterator[Path]:
    """Where to write `path`, and beside it any companions. They appear only on success."""
    target = Path(path).expanduser()

    def refuse_existing(file: Path) -> None:
        if file.exists() and not file.is_file():
            raise InputError(f"{file} is not a plain file. Name a file.")
        if file.exists() and not overwrite:
            raise InputError(f"{file} exists. Name another file, or pass --overwrite.")

    refuse_existing(target)
    if not target.parent.is_dir():
        raise InputError(f"There is no folder {target.parent}. Create it first.")
    try:
        with TemporaryDirectory(prefix=".wsdengine-", dir=target.parent) as folder:
            yield Path(folder) / target.name
            drafts = {draft: target.with_name(draft.name) for draft in Path(folder).iterdir()}
            for final in drafts.values():
                refuse_existing(final)
            for draft, final in drafts.items():
                draft.replace(final)
    except OSError as error:
        raise InputError(
            f"Cannot write {target}: {error.strerror or error}. "
            "Check the folder's permissions and free space."
        ) from None


@contextmanager
def collector_paused() -> Iterator[None]:
    """Pause the garbage collector, which doubles the time of work that makes many objects."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
