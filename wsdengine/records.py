"""The plain records that pass between the layers, and out to users."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Final, NamedTuple

DECIDED_BY = ("context", "only-sense", "fallback", "baseline", "correction")
CONTEXT, ONLY_SENSE, FALLBACK, BASELINE, CORRECTION = range(len(DECIDED_BY))

PYTHON = "python"
"""The source of records that were given with none."""

Progress = Callable[[str, int, int | None], None]
"""Called with a stage's name, the work done, and the total if it is known."""


def no_progress(stage: str, done: int, total: int | None) -> None:
    """The default `Progress`: reports nothing."""


class Kind:
    """Bits that say what a sense names. A word admits the senses that share a bit with it."""

    COMMON: Final = 1  # written in lower case
    PROPER: Final = 2  # written with a capital, and neither of the next two
    BODY: Final = 4  # an organisation or a place
    PERSON: Final = 8  # one individual
    OWN: Final = 16  # added by a user's extension
    ANY: Final = 31


class Mark(NamedTuple):
    """A token that came with its lemma and part of speech. `pos` is n, v, a, r, or None."""

    start: int
    end: int
    lemma: str
    pos: str | None
    is_target: bool = True
    source_id: str | None = None
    is_name: bool = False


@dataclass(frozen=True)
class Document:
    """A text to annotate. Only `name` and `text` are needed."""

    name: str
    text: str
    metadata: Mapping[str, Any] = field(default_factory=dict)
    source: str = PYTHON
    """Where it came from. A document is only ever replaced from the same source."""
    sentence_starts: list[int] | None = None
    marks: list[Mark] | None = None
    """With `sentence_starts`, all the words; without, the only targets in otherwise raw text."""


@dataclass(frozen=True)
class SqlSource:
    """Documents in a database of your own: its SQLAlchemy URL, and a table or a query."""

    url: str = field(repr=False)
    table: str | None = None
    query: str | None = None


@dataclass(frozen=True)
class Problem:
    """A file, row or document that was left out, and why."""

    name: str
    reason: str


@dataclass(frozen=True)
class Loaded:
    """A lexicon that a command asked for, where it came from, and whether it changed anything."""

    lexicon: str
    origin: str
    is_new: bool


@dataclass(frozen=True, slots=True)
class Assignment:
    """A word and its sense, as in the `sense_assignments` view."""

    document: str
    sentence: int
    start_char: int
    end_char: int
    word: str
    lemma: str
    pos: str
    sense_key: str
    synset_id: str
    ili: str | None
    supersense: str | None
    definition: str | None
    confidence: float | None
    decided_by: str
    method: str
    lexicon: str
    source_id: str | None
