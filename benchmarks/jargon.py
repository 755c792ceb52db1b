"""How well a user's own senses work, from a definition alone and with examples."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

import wsdengine
from benchmarks.bench import Bench, Row
from training.data.jargon import EXAMPLE_COUNTS, LAYOUTS, Document, database, documents, senses

_SPEECHES = 10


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
