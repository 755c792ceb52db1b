"""Our own labels of today's English, all of which a language model chose.

The text is other people's, so `labels/` holds only a digest of each document and offsets into it.
`labels/README.md` describes the files, and the rules that the labels follow.
"""

import csv
import hashlib
import json
import logging
import lzma
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

log = logging.getLogger(__name__)

LABELS = Path(__file__).parent / "labels"
TUNING, TEST = "tuning", "test"
"""The halves of the modern test set. No choice may be made by looking at the second."""


class SourceDocument(NamedTuple):
    digest: str
    source: str
    text: str


class LabelledUse(NamedTuple):
    """A labelled word, which is `text[start:end]`."""

    excerpt: str
    """A name for the text, which several uses may share."""
    text: str
    start: int
    end: int
    senses: list[str]
    """The keys of the right senses."""
    why: str = ""
    """Why no sense is right: `other word`, `name`, `grammar` or `unlisted`."""
    lemma: str = ""
    pos: str = ""
    """What the word was taken for when it was drawn. They are empty if it had no row then."""
    drawn: str = "written"


class TestWord(NamedTuple):
    start: int
    end: int
    right: frozenset[str]
    near: frozenset[str]
    """Senses of which a reader would say "close enough". Any other is plainly wrong."""


class TestPassage(NamedTuple):
    """Running text in which every word that could have a sense is labelled."""

    name: str
    kind: str
    text: str
    words: list[TestWord]


def text_digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:10]


@cache
def source_documents(data: Path) -> dict[str, SourceDocument]:
    """All the unlabelled text of the data folder, by digest."""
    documents = {}
    for path in sorted(data.glob("text/*.jsonl.xz")):
        with lzma.open(path, "rt", encoding="utf-8", newline="\n") as lines:
            for record in map(json.loads, lines):
                digest = text_digest(record["text"])
                documents[digest] = SourceDocument(digest, record["source"], record["text"])
    return documents


def is_set_aside(document: SourceDocument) -> bool:
    """Whether the modern test set has a passage of this document."""
    return document.digest in _test_documents(LABELS)


def is_held_out(excerpt: str) -> bool:
    """One in thirty of the labelled excerpts is kept for tuning. `excerpt` is its text."""
    return int(text_digest(excerpt), 16) % 30 == 0


@cache
def _test_documents(labels: Path) -> frozenset[str]:
    return frozenset(row["document"] for row in table_rows(labels / "test.tsv"))


def labelled_uses(data: Path) -> Iterator[LabelledUse]:
    """Each is in an excerpt of about one sentence."""
    for path in sorted(LABELS.glob("uses-*.tsv")):
        for row in _rows_with_text(path, data):
            text, shift = _excerpt(row, data), int(row["from"])
            yield LabelledUse(
                excerpt=_excerpt_name(row),
                text=text,
                start=int(row["start"]) - shift,
                end=int(row["end"]) - shift,
                senses=row["senses"].split(),
                why=row["why"],
                lemma=row["lemma"],
                pos=row["pos"],
                drawn=row["drawn"],
            )


def written_examples() -> Iterator[LabelledUse]:
    """Our own sentences, for new senses and for meanings that the text hardly shows."""
    for number, row in enumerate(table_rows(LABELS / "examples.tsv")):
        before, _, rest = row["text"].partition("[")
        word, _, after = rest.partition("]")
        span = len(before), len(before + word)
        yield LabelledUse(f"written {number}", before + word + after, *span, row["senses"].split())


def evaluation_passages(data: Path, half: str) -> list[TestPassage]:
    """One half of the modern test set."""
    passages = []
    rows = (row for row in _rows_with_text(LABELS / "test.tsv", data) if row["half"] == half)
    for name, grouped in groupby(rows, _excerpt_name):
        of_passage = list(grouped)
        first = of_passage[0]
        shift = int(first["from"])
        words = [
            TestWord(
                start=int(row["start"]) - shift,
                end=int(row["end"]) - shift,
                right=frozenset(row["right"].split()),
                near=frozenset(row["near"].split()),
            )
            for row in of_passage
        ]
        passages.append(TestPassage(name, first["kind"], _excerpt(first, data), words))
    return passages


def table_rows(path: Path) -> Iterator[dict[str, str]]:
    """The rows of a file with tabs between its columns, and no quoting."""
    with path.open(encoding="utf-8", newline="") as lines:
        yield from csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)


def _excerpt_name(row: dict[str, str]) -> str:
    return f"{row['document']} {row['from']} {row['to']}"


def _rows_with_text(path: Path, data: Path) -> list[dict[str, str]]:
    """Someone who gathers the text anew may lack some documents, and so cannot use their labels."""
    documents = source_documents(data)
    rows = list(table_rows(path))
    usable = [row for row in rows if row["document"] in documents]
    if missing := len(rows) - len(usable):
        log.warning("%s: %s lacks the text of %d of %d labels", path.name, data, missing, len(rows))
    return usable


def _excerpt(row: dict[str, str], data: Path) -> str:
    return source_documents(data)[row["document"]].text[int(row["from"]) : int(row["to"])]
