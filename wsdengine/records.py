"""The plain records that pass between the layers, and out to users."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, Final, NamedTuple

DECIDED_BY = ("context", "only-sense", "fallback", "baseline", "correction", "rule", "model")
CONTEXT, ONLY_SENSE, FALLBACK, BASELINE, CORRECTION, RULE, MODEL = range(len(DECIDED_BY))

ORIGINS = ("wordnet", "supplement", "own")
"""Whose a sense can be: the wordnet's, the supplement's, or the user's own."""
WORDNET, SUPPLEMENT, OWN = range(len(ORIGINS))

ALL_SENSES, WORDNET_ONLY = "all", "wordnet"
"""The values of the option `senses`. The second leaves the supplement out."""

NO_SENSE = 0
"""The sense id with which a method says that a word has no sense."""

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


class GivenWord(NamedTuple):
    """A token that came with its lemma and part of speech. `pos` is n, v, a, r, or None."""

    start: int
    end: int
    lemma: str
    pos: str | None
    is_target: bool = True
    source_id: str | None = None
    is_name: bool = False
    particle: str | None = None
    """The particle of a phrasal verb, wherever it stands: "up" in "gave it up"."""


class Token(NamedTuple):
    """A word that the caller has analysed. Its tag is like NOUN, NN or n."""

    word: str
    lemma: str | None
    tag: str | None


class SourceKind(StrEnum):
    FILE = "file"
    STDIN = "stdin"
    TABLE = "table"
    QUERY = "query"
    PYTHON = "python"


class DocumentSource(NamedTuple):
    """Where documents come from. A document is only ever replaced from the same source.

    | kind   | root                              | member                            |
    |--------|-----------------------------------|-----------------------------------|
    | file   | its absolute path, links resolved | its path inside an archive, if so |
    | stdin  | a name made from its content      | likewise                          |
    | table  | the URL, without its password     | the table's name                  |
    | query  | likewise                          | a digest of the query             |
    | python | the caller's label, if any        |                                   |

    A folder is written as a file is, and stands for all that is under it.
    """

    kind: SourceKind
    root: str
    member: str = ""

    def inside(self, member: str) -> "DocumentSource":
        """The source of a member of this archive."""
        return self._replace(member=f"{self.member}/{member}" if self.member else member)

    def __str__(self) -> str:
        return f"{self.member} in {self.root}" if self.member else self.root


FROM_PYTHON = DocumentSource(SourceKind.PYTHON, "python")
"""The source of records that were given with none."""


class Part(NamedTuple):
    """A stretch of a document's text, and where in its file that stands."""

    start: int
    end: int
    page: int | None = None
    start_seconds: float | None = None
    end_seconds: float | None = None
    text_column: str | None = None
    speaker: str | None = None


class FrameSpan(NamedTuple):
    """A stretch of a document's text that is not its author's words, such as a licence."""

    start: int
    end: int


@dataclass(frozen=True)
class Document:
    """A text to annotate. Only `name` and `text` are needed."""

    name: str
    text: str
    metadata: Mapping[str, Any] = field(default_factory=dict)
    source: DocumentSource | str = FROM_PYTHON
    """Where it came from. From Python, any label will do, and allows a later replacement."""
    sentence_starts: list[int] | None = None
    given_words: list[GivenWord] | None = None
    """With `sentence_starts`, all the words; without, the only targets in otherwise raw text."""
    parts: Sequence[Part] = ()
    """Its pages, subtitles, columns or speakers' turns, in order. They never overlap."""
    sheet: str | None = None
    """The sheet of a workbook that it is a row of."""
    frame: Sequence[FrameSpan] = ()
    """The stretches that get no senses and are not counted, in order. They never overlap."""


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
    replaced: Mapping[str, str] = field(default_factory=dict, compare=False)
    """By the name of each own sense, the supplement's sense whose place it takes."""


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
    synset: str | None = None
    supersense_confidence: float | None = None
    second_sense_key: str | None = None
    second_confidence: float | None = None
    meaning: str | None = None
    meaning_confidence: float | None = None
    origin: str | None = None
