"""Read a run's rows back in text order, a batch of passages at a time."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
import sqlalchemy as sa

from wsdengine.corpus.word_index import places
from wsdengine.db import arrays, tables
from wsdengine.db.database import Session
from wsdengine.db.rows import CorpusRow
from wsdengine.errors import InputError
from wsdengine.lexicon.lexicon import Lexicon, SenseDetails
from wsdengine.records import Progress, no_progress
from wsdengine.results.selecting.texts import SelectedTexts
from wsdengine.runs import registry

MISSING = -1
_WORDS_A_CHUNK = 100_000


def probability(stored: int | None) -> float | None:
    """A confidence as users see it. The database holds it as an integer."""
    return None if stored is None or stored == MISSING else stored / tables.CONFIDENCE_SCALE


class Passage(NamedTuple):
    id: int
    text_id: int
    document: str
    start_char: int
    words: int


class Row(NamedTuple):
    """One word and its sense, with numbers as they are stored."""

    passage_id: int
    sentence: int
    start_char: int
    word: str
    sense_id: int
    confidence: int | None
    decided_by: int
    source_id: str | None
    supersense_confidence: int | None
    second_sense_id: int | None
    second_confidence: int | None
    meaning_confidence: int | None
    document: str


class Columns(NamedTuple):
    """The fields of `Row`, each as an array with a value for every row.

    Exports work on whole columns. In the arrays of numbers, `MISSING` stands for None.
    """

    passage_id: np.ndarray
    sentence: np.ndarray
    start_char: np.ndarray
    word: np.ndarray
    sense_id: np.ndarray
    confidence: np.ndarray
    decided_by: np.ndarray
    source_id: np.ndarray
    supersense_confidence: np.ndarray
    second_sense_id: np.ndarray
    second_confidence: np.ndarray
    meaning_confidence: np.ndarray
    document: np.ndarray


class Chunk(NamedTuple):
    """Some passages, and the rows that stand in them."""

    passages: Sequence[Passage]
    columns: Columns

    @property
    def size(self) -> int:
        return len(self.columns.word)

    def rows(self) -> list[Row]:
        nothing = np.array(None)
        values = [np.where(column == MISSING, nothing, column).tolist() for column in self.columns]
        return list(map(Row, *values))


class Sentence(NamedTuple):
    """A sentence of a chunk. Its text includes the white space up to the next sentence."""

    document: str
    number: int
    start: int
    text: str
    span: slice
    """Which of its chunk's rows stand in it."""

    def pieces(self, columns: Columns) -> Iterator[tuple[str, int | None]]:
        """The text before each word that has a sense, with its row's position in the chunk.

        The rest of the text comes last, with None.
        """
        text, span = self.text, self.span
        starts, words = columns.start_char[span].tolist(), columns.word[span].tolist()
        gap_start = 0
        for row, start_char, word in zip(count(span.start), starts, words, strict=False):
            word_start = start_char - self.start
            if word_start >= gap_start:
                yield text[gap_start:word_start], row
                gap_start = word_start + len(word)
        yield text[gap_start:], None


class _PassageText(NamedTuple):
    start_char: int
    first_sentence: int
    text: str
    sentence_starts: str
    """Offsets in the document, parted by commas, in no particular order."""


class Stored:
    """Reads a corpus's current run with its corrections, or any one run without them."""

    def __init__(
        self,
        session: Session,
        lexicon: Lexicon,
        corpus: CorpusRow,
        run_id: int | None = None,
        progress: Progress = no_progress,
    ) -> None:
        shown_run_id = corpus.current_run_id if run_id is None else run_id
        if shown_run_id is None:
            raise InputError(f"{corpus.name} has no senses yet. Run: wsdengine run {corpus.name}")
        self.session = session
        self.lexicon = lexicon
        self.corpus = corpus
        self.run = registry.find(session, shown_run_id)
        self.senses: dict[int, SenseDetails] = {}
        """The details of every sense in the chunks read so far, by id."""
        self.selected: SelectedTexts | None = None
        """If it is set, only these texts, or these speakers' words, are read."""
        self._applies_overrides = run_id is None
        self._progress = progress

    def passages(self, statement: str = "results/passages") -> list[Passage]:
        """All the passages, or those that another statement lists, in reading order."""
        passages = self.session.rows_as(Passage, statement, corpus=self.corpus.id)
        if self.selected is None:
            return passages
        text_ids = set(self.selected.text_ids.tolist())
        return [passage for passage in passages if passage.text_id in text_ids]

    def chunks(self, passages: Sequence[Passage] | None = None) -> Iterator[Chunk]:
        """The rows of some passages, given in the order of their ids, or of the whole corpus."""
        if passages is None:
            passages = self.passages()
        groups = list(groups_of_passages(passages, _WORDS_A_CHUNK))
        for number, group in enumerate(groups):
            self._progress("Reading senses", number, len(groups))
            columns = self._read(group)
            sense_ids = set(np.union1d(columns.sense_id, columns.second_sense_id).tolist())
            sense_ids.discard(MISSING)
            self.senses.update(self.lexicon.details(sense_ids.difference(self.senses)))
            yield Chunk(group, columns)

    def rows(self) -> Iterator[Row]:
        for chunk in self.chunks():
            yield from chunk.rows()

    def sentences_of(self, chunk: Chunk) -> Iterator[Sentence]:
        """Every sentence of a chunk's passages, those with no row too."""
        ids = [passage.id for passage in chunk.passages]
        texts = self.session.rows_as(_PassageText, "results/passage_texts", passages=ids)
        passage_ends = np.searchsorted(chunk.columns.passage_id, ids, "right").tolist()
        row_starts = chunk.columns.start_char.tolist()
        first_row = 0
        for passage, stored, passage_end in zip(chunk.passages, texts, passage_ends, strict=True):
            starts = sorted(map(int, stored.sentence_starts.split(",")))
            ends = [*starts[1:], stored.start_char + len(stored.text)]
            spans = zip(starts, ends, strict=True)
            for number, (start, end) in enumerate(spans, stored.first_sentence):
                text = stored.text[start - stored.start_char : end - stored.start_char]
                row_end = bisect_left(row_starts, end, first_row, passage_end)
                yield Sentence(passage.document, number, start, text, slice(first_row, row_end))
                first_row = row_end

    def _read(self, passages: Sequence[Passage]) -> Columns:
        ids = [passage.id for passage in passages]
        # Applying overrides costs a look-up for every row, so it is done only where there are any.
        is_overridden = self._applies_overrides and self._has_overrides(passages)
        statement = "results/current_rows" if is_overridden else "results/run_rows"
        lists = self.session.row(statement, passages=ids, run=self.run.id)
        by_name = {}
        for name, packed in lists._asdict().items():
            if name in ("word", "source_id"):
                by_name[name] = arrays.strings(packed)
            else:
                by_name[name] = arrays.integers(packed)
        documents = np.array([passage.document for passage in passages], object)
        positions = np.searchsorted(ids, by_name["passage_id"])
        by_name["document"] = documents[positions]
        # Rows nearly always arrive in order, so this costs less than ORDER BY would.
        order = np.lexsort((by_name["start_char"], by_name["passage_id"]))
        if self.selected is not None:
            text_ids = np.array([passage.text_id for passage in passages])[positions]
            order = order[self.selected.holds(places(text_ids, by_name["start_char"]))[order]]
        return Columns(**{name: column[order] for name, column in by_name.items()})

    def _has_overrides(self, passages: Sequence[Passage]) -> bool:
        """Whether a correction or a rule touches one of the passages' texts."""
        rows = tables.assignments.c
        text_ids = {passage.text_id for passage in passages}
        overrides = sa.exists().where(rows.text_id.in_(text_ids), rows.run_id == tables.OVERRIDES)
        return bool(self.session.value(sa.select(overrides)))


def groups_of_passages(passages: Sequence[Passage], size: int) -> Iterator[list[Passage]]:
    """Consecutive passages, with about `size` words to a group."""
    group: list[Passage] = []
    words = 0
    for passage in passages:
        group.append(passage)
        words += passage.words + 5  # The extra bounds the number of tiny passages.
        if words >= size:
            yield group
            group, words = [], 0
    if group:
        yield group
