"""The project's own English dictionary, which is the two tables in this folder.

`senses.tsv` has the senses that WordNet 3.0 lacks, and `meanings.tsv` groups each word's senses
into meanings. docs/architecture.md says how to edit them.
"""

import csv
from functools import cache
from pathlib import Path
from typing import NamedTuple

from wsdengine import files

FOLDER = Path(__file__).parent
SENSES_FILE, MEANINGS_FILE = "senses.tsv", "meanings.tsv"

SUPPLEMENT = "wsd-supplement"
"""The name in the keys of the new senses. A user's table never has a hyphen in its name."""


class NewSense(NamedTuple):
    """A row of senses.tsv."""

    lemma: str
    pos: str
    key: str
    name: str
    parent: str
    """The key of its hypernym or, for an adjective or adverb, of a similar sense."""
    oewn: str
    """Open English WordNet's keys for the same sense, with spaces between them."""
    definition: str
    example: str


class Meaning(NamedTuple):
    """A row of meanings.tsv."""

    lemma: str
    pos: str
    meaning: str
    senses: str
    """Sense keys, with spaces between them."""


def new_senses() -> list[NewSense]:
    """The rows of senses.tsv."""
    return [NewSense(**row) for row in _rows(FOLDER / SENSES_FILE)]


def meanings() -> list[Meaning]:
    """The rows of meanings.tsv."""
    return [Meaning(**row) for row in _rows(FOLDER / MEANINGS_FILE)]


def digest() -> str:
    """A fingerprint that changes whenever either table does."""
    return _digest_of(FOLDER)


@cache
def _digest_of(folder: Path) -> str:
    return files.digest(*((folder / name).read_bytes() for name in (SENSES_FILE, MEANINGS_FILE)))


def _rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
