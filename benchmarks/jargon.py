"""How well a user's own senses work, from a definition alone and with examples.

jargon.jsonl has 96 jargon senses of ordinary words, each with a definition, two examples, seven
uses that mean it and seven that do not. A language model wrote and labelled them. Half of the
senses are for tuning and half for testing. Each use is one sentence.
"""

import csv
import json
import random
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

import wsdengine
from benchmarks.bench import Bench, Row

EXAMPLE_COUNTS = (0, 1, 2)
_SENTENCES_A_DOCUMENT = 7
_SPEECHES = 10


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


class Use(NamedTuple):
    sense: Sense
    is_meant: bool
    sentence: str


class Document(NamedTuple):
    text: str
    uses: dict[int, Use]
    """By the offset of the word."""


def senses(split: str | None = None) -> list[Sense]:
    lines = Path(__file__).with_name("jargon.jsonl").read_text().splitlines()
    every = [Sense(**json.loads(line)) for line in lines]
    return [sense for sense in every if split in (None, sense.split)]


ALONE, ONE_FIELD, MIXED = "sentences alone", "documents of one field", "mixed documents"
LAYOUTS: dict[str, Callable[[Use], object]] = {
    ALONE: lambda use: use.sentence,
    ONE_FIELD: lambda use: (use.sense.domain, use.is_meant),
    MIXED: lambda use: use.sense.domain,
}
"""Uses may share a document if these give the same for them."""


def documents(split: str, layout: str) -> list[Document]:
    groups = defaultdict(list)
    for sense in senses(split):
        for sentence in sense.meant + sense.other:
            use = Use(sense, sentence in sense.meant, sentence)
            groups[LAYOUTS[layout](use)].append(use)
    joined = []
    for group in groups.values():
        random.Random(0).shuffle(group)
        for first in range(0, len(group), _SENTENCES_A_DOCUMENT):
            joined.append(_joined(group[first : first + _SENTENCES_A_DOCUMENT]))
    return joined


def _joined(uses: list[Use]) -> Document:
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


def accuracy(bench: Bench) -> Iterator[Row]:
    """A use that the tagger misreads counts as missed."""
    for examples in EXAMPLE_COUNTS:
        db = database(bench.lexicon_database, bench.cache, examples)
        for method, options in bench.systems:
            if method != "hybrid":
                continue
            disambiguator = wsdengine.Disambiguator(db=db, options=options)
            described: Row = {"options": options or "", "examples": examples}
            for layout in LAYOUTS:
                row = described | {"text": layout}
                for split in ("test", "tuning"):
                    shares = shares_taken(disambiguator, documents(split, layout))
                    row[f"{split}: % won"], row[f"{split}: % wrongly taken"] = shares
                yield row
            if not examples:
                taken = _taken_in(bench.last_speeches(_SPEECHES), disambiguator)
                yield described | {"text": "speeches", "test: % wrongly taken": taken}


class Shares(NamedTuple):
    """The percentages that got the own sense."""

    of_meant: float
    of_others: float


def shares_taken(disambiguator: wsdengine.Disambiguator, texts: list[Document]) -> Shares:
    is_taken: dict[bool, list[bool]] = {True: [], False: []}
    answers = disambiguator.pipe(document.text for document in texts)
    for document, rows in zip(texts, answers, strict=True):
        definition_at = {row.start_char: row.definition for row in rows}
        for offset, use in document.uses.items():
            is_taken[use.is_meant].append(definition_at.get(offset) == use.sense.definition)
    return Shares(_percent(is_taken[True]), _percent(is_taken[False]))


def _taken_in(folder: Path, disambiguator: wsdengine.Disambiguator) -> float:
    """Real text, in which every use of a test word is taken to be an ordinary one."""
    tested = senses("test")
    words = {(sense.lemma, sense.pos) for sense in tested}
    definitions = {sense.definition for sense in tested}
    texts = [path.read_text(errors="replace") for path in sorted(folder.iterdir())]
    rows = [row for rows in disambiguator.pipe(texts) for row in rows]
    uses = [row for row in rows if (row.lemma, row.pos) in words]
    return _percent([row.definition in definitions for row in uses])


def _percent(flags: list[bool]) -> float:
    return round(100 * float(np.mean(flags)), 1)
