"""Find the texts that a `Selection` stands for."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from wsdengine.db import arrays, tables
from wsdengine.db.database import Session
from wsdengine.db.rows import CorpusRow, RunRow
from wsdengine.errors import InputError
from wsdengine.results.selecting.metadata import FieldValues
from wsdengine.results.selecting.selection import Selection


@dataclass(frozen=True)
class SelectedTexts:
    """Some shown texts of one corpus, and the confidence that a row in them must have.

    The texts' sizes are read when first needed, so it is good only while its session lasts.
    """

    session: Session
    corpus: CorpusRow
    run: RunRow
    least_confidence: int | None
    """As it is stored. None lets every row through."""
    part_of: "SelectedTexts | None" = None
    """The whole corpus, if this is only some of it."""
    is_kept: np.ndarray | None = None
    """For each text of `part_of`, whether it is selected."""

    @cached_property
    def _sizes(self) -> tuple[np.ndarray, np.ndarray]:
        if self.part_of is not None:
            return self.part_of.text_ids[self.is_kept], self.part_of.text_words[self.is_kept]
        packed = self.session.values("statistics/passage_sizes", corpus=self.corpus.id)
        text_of_passage, words = arrays.unpack(packed)[0].reshape(-1, 2).T
        text_ids, positions = np.unique(text_of_passage, return_inverse=True)
        return text_ids, np.bincount(positions, words).astype(np.int64)

    @property
    def text_ids(self) -> np.ndarray:
        """In rising order."""
        return self._sizes[0]

    @property
    def text_words(self) -> np.ndarray:
        return self._sizes[1]

    @property
    def whole(self) -> "SelectedTexts":
        return self.part_of or self

    @property
    def words(self) -> int:
        return int(self.text_words.sum())

    def has(self, text_ids: np.ndarray) -> np.ndarray:
        return np.isin(text_ids, self.text_ids)

    def positions(self, text_ids: np.ndarray) -> np.ndarray:
        """Where some of the selected texts stand in `text_ids` and `text_words`."""
        return np.searchsorted(self.text_ids, text_ids)

    def only(self, text_ids: np.ndarray) -> "SelectedTexts":
        """Those of the corpus's texts that are among `text_ids`."""
        return replace(self, part_of=self.whole, is_kept=np.isin(self.whole.text_ids, text_ids))

    def rest(self) -> "SelectedTexts":
        """The corpus's other texts."""
        return self.only(np.setdiff1d(self.whole.text_ids, self.text_ids))


def select(
    session: Session, corpus: CorpusRow, selection: Selection | None = None
) -> SelectedTexts:
    """The texts of a corpus that meet a selection's conditions. With no selection, all of them."""
    if corpus.current_run_id is None:
        raise InputError(f"{corpus.name} has no senses yet. Run: wsdengine run {corpus.name}")
    return select_in_each(session, [corpus], selection or Selection())[0]


def select_in_each(
    session: Session, corpora: Sequence[CorpusRow], selection: Selection
) -> list[SelectedTexts]:
    """As `select`, for each of the corpora that has senses. A field need be in only one."""
    wholes = [
        _whole(session, corpus, selection.min_confidence)
        for corpus in corpora
        if corpus.current_run_id is not None
    ]
    matching = matching_texts(session, [corpus.id for corpus in corpora], selection)
    return wholes if matching is None else [whole.only(matching) for whole in wholes]


def matching_texts(
    session: Session, corpus_ids: Sequence[int], selection: Selection
) -> np.ndarray | None:
    """The ids of the shown texts that meet a selection's conditions. None stands for all."""
    matching = None
    for field, patterns in selection.where:
        values = FieldValues(session, corpus_ids, field)
        texts = np.unique(np.concatenate([np.zeros(0, np.int64), *map(values.matching, patterns)]))
        matching = texts if matching is None else np.intersect1d(matching, texts)
    if matching is not None and not len(matching):
        raise InputError("No document meets all of the --where conditions. Leave one out.")
    return matching


def _whole(session: Session, corpus: CorpusRow, min_confidence: float | None) -> SelectedTexts:
    run = session.one_as(RunRow, tables.runs.select().filter_by(id=corpus.current_run_id))
    if not min_confidence:
        return SelectedTexts(session, corpus, run, None)
    if session.values("statistics/first_confidence", run=run.id) == [None]:
        raise InputError(
            f"The senses of {corpus.name} come from {run.method}, which gives no confidences. "
            "Leave out --min-confidence, or run the default method."
        )
    # Without the rounding, 0.07 would become 700.0000000000001 and then 701.
    least = math.ceil(round(min_confidence * tables.CONFIDENCE_SCALE, 6))
    return SelectedTexts(session, corpus, run, least)
