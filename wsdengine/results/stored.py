"""Read a run's rows back in text order, a batch of passages at a time."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from wsdengine.db import tables
from wsdengine.db.database import Session
from wsdengine.errors import InputError
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.records import Progress, no_progress
from wsdengine.runs import registry
from wsdengine.runs.pipeline import batches


class Chunk(NamedTuple):
    """Columns, with a value per assignment. `passage` is a position in `passages`."""

    passages: Sequence[Any]
    passage: list[int]
    sentence: list[int]
    start: list[int]
    word: list[str]
    sense: list[int]
    confidence: list[int | None]
    decided_by: list[int]
    source_id: list[str | None]


def probability(stored: int | None) -> float | None:
    return None if stored is None else stored / tables.CONFIDENCE_SCALE


def document_id(document: str) -> str:
    """A document's name with no white space, which parts the fields of a key file."""
    return "~".join(document.replace("~", "~~").replace("%", "~").split())


def instance_id(document: str, start: int, source_id: str | None) -> str:
    """A target's name in a key file."""
    return source_id or f"{document_id(document)}@{start}"


class Stored:
    """One run as it chose or, with no run named, the current one with corrections applied."""

    def __init__(
        self,
        session: Session,
        lexicon: Lexicon,
        corpus: Any,
        run_id: int | None = None,
        progress: Progress = no_progress,
    ) -> None:
        if run_id is None and corpus.current_run_id is None:
            raise InputError(f"{corpus.name} has no senses yet. Run: wsdengine run {corpus.name}")
        self.session, self.lexicon, self.corpus = session, lexicon, corpus
        self.run = registry.find(session, corpus.current_run_id if run_id is None else run_id)
        self._statement = "results/current_rows" if run_id is None else "results/run_rows"
        self._progress = progress
        self.senses: dict[int, Any] = {}
        """The details of each sense met so far."""

    def chunks(self, passages: Sequence[Any] | None = None) -> Iterator[Chunk]:
        """Of the given (id, words) pairs, else of the whole corpus."""
        if passages is None:
            passages = self.session.rows("results/passages", corpus=self.corpus.id)
        groups = batches(passages)
        for number, ids in enumerate(groups):
            self._progress("Reading senses", number, len(groups))
            passage, *rest = self.session.columns(self._statement, passages=ids, run=self.run.id)
            position = np.searchsorted(ids, passage)
            order = np.lexsort((rest[1], position))
            if (np.diff(order) != 1).any():
                rest = [np.array(column, object)[order].tolist() for column in rest]
            listed = self.session.rows("bags/passages", passages=ids)
            chunk = Chunk(listed, position[order].tolist(), *map(list, rest))
            self.senses |= self.lexicon.details(set(chunk.sense).difference(self.senses))
            yield chunk

    def sentences(self, passages: Sequence[Any] | None = None) -> Iterator["Sentence"]:
        for chunk in self.chunks(passages):
            ids = [passage.id for passage in chunk.passages]
            texts = self.session.rows("bags/passage_texts", passages=ids)
            rows = list(zip(*chunk[1:], strict=True))
            at = 0
            for position, (listed, own) in enumerate(zip(chunk.passages, texts, strict=True)):
                starts = sorted(map(int, own.sentence_starts.split(",")))
                ends = [*starts[1:], own.start_char + len(own.text)]
                for number, (start, end) in enumerate(
                    zip(starts, ends, strict=True), own.first_sentence
                ):
                    first = at
                    while at < len(rows) and rows[at][0] == position and rows[at][2] < end:
                        at += 1
                    text = own.text[start - own.start_char : end - own.start_char]
                    yield Sentence(listed.document, number, start, text, rows[first:at])


class Sentence(NamedTuple):
    """Its text runs up to the next sentence. A row has a Chunk's columns, from `passage` on."""

    document: str
    number: int
    start: int
    text: str
    rows: list[tuple[Any, ...]]

    def pieces(self) -> Iterator[tuple[str, tuple[Any, ...] | None]]:
        """The text before each word with a sense, and that word's row; last, the rest."""
        position = 0
        for row in self.rows:
            if (start := row[2] - self.start) >= position:
                yield self.text[position:start], row
                position = start + len(row[3])
        yield self.text[position:], None
