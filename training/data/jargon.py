"""Jargon for fitting and testing how a user's own senses compete with WordNet's.

labels/jargon.jsonl has 96 jargon senses of ordinary words, each with a definition, two examples,
seven uses that mean it and seven that do not. A language model wrote and labelled them. Half of
the senses are for tuning and half for testing. Each use is one sentence.
"""

import csv
import json
import random
import shutil
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import wsdengine
from training.data.modern import LABELS

EXAMPLE_COUNTS = (0, 1, 2)
_SENTENCES_A_DOCUMENT = 7


class Sense(NamedTuple):
    domain: str
    lemma: str
    pos: str
    definition: str
    split: str
    examples: list[str]
    meant: list[str]
    other: list[str]
    """In these two lists the word stands between asterisks."""


class JargonUse(NamedTuple):
    sense: Sense
    is_meant: bool
    sentence: str


class Document(NamedTuple):
    text: str
    uses: dict[int, JargonUse]
    """By the offset of the word."""


def senses(split: str | None = None) -> list[Sense]:
    lines = (LABELS / "jargon.jsonl").read_text().splitlines()
    every = [Sense(**json.loads(line)) for line in lines]
    return [sense for sense in every if split in (None, sense.split)]


ALONE, ONE_FIELD, MIXED = "sentences alone", "documents of one field", "mixed documents"
LAYOUTS: dict[str, Callable[[JargonUse], object]] = {
    ALONE: lambda use: use.sentence,
    ONE_FIELD: lambda use: (use.sense.domain, use.is_meant),
    MIXED: lambda use: use.sense.domain,
}
"""Uses may share a document if these give the same for them."""


def documents(split: str, layout: str) -> list[Document]:
    groups = defaultdict(list)
    for sense in senses(split):
        for sentence in sense.meant + sense.other:
            use = JargonUse(sense, sentence in sense.meant, sentence)
            groups[LAYOUTS[layout](use)].append(use)
    joined = []
    for group in groups.values():
        random.Random(0).shuffle(group)
        for first in range(0, len(group), _SENTENCES_A_DOCUMENT):
            joined.append(_joined(group[first : first + _SENTENCES_A_DOCUMENT]))
    return joined


def _joined(uses: list[JargonUse]) -> Document:
    text, by_offset = "", {}
    for use in uses:
        by_offset[len(text) + use.sentence.index("*")] = use
        text += use.sentence.replace("*", "") + " "
    return Document(text.rstrip(), by_offset)


def database(wordnet_database: str | Path, folder: Path, examples: int) -> str:
    """WordNet and the jargon senses, each with so many examples. It is kept in the folder."""
    db = folder / f"jargon-{examples}.db"
    if not db.exists():
        shutil.copy(wordnet_database, db)
    table = folder / "jargon.csv"
    with table.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["lemma", "pos", "definition", "example"])
        for sense in senses():
            writer.writerow(
                [sense.lemma, sense.pos, sense.definition, "\n".join(sense.examples[:examples])]
            )
    wsdengine.load_lexicon(table, db=db)
    return str(db)
