"""How many rows are right, and how many plainly wrong, on our model-labelled modern test set."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

import wsdengine
from benchmarks.bench import Bench, Row
from training.data import modern

CONFIDENT = 0.7


class Verdict(NamedTuple):
    """What the labels say of one row."""

    is_right: bool
    is_plainly_wrong: bool
    confidence: float


class Marked(NamedTuple):
    """One passage's rows, and whether each of its words that has a right sense got a row."""

    verdicts: list[Verdict]
    have_rows: list[bool]


def marked(passage: modern.TestPassage, rows: list[wsdengine.Assignment]) -> Marked:
    """A row that touches no labelled word is on a grammatical word, and so is plainly wrong."""
    verdicts = []
    for row in rows:
        words = [word for word in passage.words if _overlap(word, row)]
        is_right = any(row.sense_key in word.right for word in words)
        is_near = any(row.sense_key in word.near for word in words)
        verdicts.append(Verdict(is_right, not (is_right or is_near), row.confidence or 0))
    have_rows = [any(_overlap(word, row) for row in rows) for word in passage.words if word.right]
    return Marked(verdicts, have_rows)


def _overlap(word: modern.TestWord, row: wsdengine.Assignment) -> bool:
    return word.start < row.end_char and row.start_char < word.end


def figures(passages: list[Marked]) -> Row:
    verdicts = [verdict for passage in passages for verdict in passage.verdicts]
    confident = [verdict for verdict in verdicts if verdict.confidence >= CONFIDENT]
    return {
        "rows": len(verdicts),
        "% exactly right": _percent(verdict.is_right for verdict in verdicts),
        "% plainly wrong": _percent(verdict.is_plainly_wrong for verdict in verdicts),
        "% confident": _percent(verdict.confidence >= CONFIDENT for verdict in verdicts),
        "% of those plainly wrong": _percent(verdict.is_plainly_wrong for verdict in confident),
        "% mean confidence": _percent(verdict.confidence for verdict in verdicts),
        "% of words with no row": _percent(not has for one in passages for has in one.have_rows),
    }


def _percent(shares: Iterable[float]) -> float:
    return round(100 * float(np.mean(list(shares) or [0])), 1)


def by_kind(engine: wsdengine.Disambiguator, passages: list[modern.TestPassage]) -> Iterator[Row]:
    of_kind = defaultdict(list)
    answers = engine.pipe(passage.text for passage in passages)
    for passage, rows in zip(passages, answers, strict=True):
        for kind in ("all", passage.kind):
            of_kind[kind].append(marked(passage, rows))
    for kind, results in of_kind.items():
        yield {"text": kind} | figures(results)


def accuracy(bench: Bench) -> Iterator[Row]:
    passages = modern.evaluation_passages(bench.data, modern.TEST)
    for system in bench.systems:
        with wsdengine.Disambiguator(
            db=bench.lexicon_database, method=system.method, options=system.options
        ) as engine:
            for row in by_kind(engine, passages):
                yield {"system": system.name} | row
