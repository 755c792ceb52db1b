"""Load layouts: those that are shipped beside this module, and the user's own.

A *setting* says which layouts a corpus uses. It is `AUTO`, `NONE`, the name of a shipped layout, or
the whole text of the user's own. It is None for a corpus that was stored before layouts existed.
"""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any

from wsdengine import files
from wsdengine.corpus import formats
from wsdengine.errors import InputError, unknown

AUTO, NONE = "auto", "none"
Patterns = list[re.Pattern[str]]
_PATTERN_KEYS = ("recognise", "begins", "ends", "fields", "frame", "speakers")
_KEYS = ("formats", "pieces", *_PATTERN_KEYS)


@dataclass(frozen=True)
class Layout:
    """docs/documents.md defines each of these. Every list holds alternatives, and may be empty."""

    name: str
    formats: list[str]
    recognise: Patterns
    begins: Patterns
    ends: Patterns
    fields: Patterns
    frame: Patterns
    speakers: Patterns


def is_on(setting: str | None) -> bool:
    return setting not in (None, NONE)


def setting_of(choice: files.PathLike) -> str:
    """The setting for a value of `--layout`. Raises InputError if that cannot be used."""
    if isinstance(choice, str) and (choice in (AUTO, NONE) or choice in shipped()):
        return choice
    if not Path(choice).suffix and not Path(choice).exists():
        raise unknown("layout", choice, [AUTO, NONE, *shipped(), "or a TOML file of your own"])
    setting = f"# {Path(choice).name}\n{files.read_text(choice)}"
    own(setting)
    return setting


@cache
def shipped() -> dict[str, Layout]:
    """By name, in alphabetical order, which is the order in which they are tried."""
    listed = {file.name: file for file in resources.files(__package__).iterdir()}
    names = sorted(name.removesuffix(".toml") for name in listed if name.endswith(".toml"))
    return {name: _parsed(name, listed[f"{name}.toml"].read_text("utf-8")) for name in names}


@cache
def own(setting: str) -> Layout:
    """The user's layout. The setting's first line has the name of its file."""
    comment, _, source = setting.partition("\n")
    return _parsed(comment.removeprefix("# "), source)


def _parsed(name: str, source: str) -> Layout:
    try:
        table = tomllib.loads(source)
    except tomllib.TOMLDecodeError as error:
        raise InputError(
            f"The layout {name} is not valid TOML: {error}. Put each pattern in 'single quotes'."
        ) from None
    if unexpected := set(table).difference(_KEYS):
        raise unknown(f"key in the layout {name}:", min(unexpected), _KEYS)
    pieces = table.get("pieces", {})
    if not isinstance(pieces, dict) or not all(isinstance(one, str) for one in pieces.values()):
        raise InputError(f"In the layout {name}, `pieces` must be a table of patterns.")
    for format in _strings(name, table, "formats"):
        if format not in formats.BY_NAME:
            raise unknown(f"format in the layout {name}:", format, formats.BY_NAME)
    patterns = {
        key: [_compiled(name, key, pattern, pieces) for pattern in _strings(name, table, key)]
        for key in _PATTERN_KEYS
    }
    if any("speaker" not in pattern.groupindex for pattern in patterns["speakers"]):
        raise InputError(f"In the layout {name}, each of `speakers` needs a group (?P<speaker>…).")
    return Layout(name, _strings(name, table, "formats"), **patterns)


def _strings(name: str, table: dict[str, Any], key: str) -> list[str]:
    value = table.get(key, [])
    listed = value if isinstance(value, list) else [value]
    if not all(isinstance(item, str) for item in listed):
        raise InputError(f"In the layout {name}, `{key}` must be a string or a list of strings.")
    return listed


def _compiled(name: str, key: str, pattern: str, pieces: dict[str, str]) -> re.Pattern[str]:
    # A piece may use those above it, so the last is put in first.
    for piece, text in reversed(pieces.items()):
        pattern = pattern.replace(f"${{{piece}}}", f"(?:{text})")
    try:
        return re.compile(pattern, re.MULTILINE)
    except re.error as error:
        raise InputError(
            f"In the layout {name}, a pattern of `{key}` is not valid: {error}. Correct it."
        ) from None
