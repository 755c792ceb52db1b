"""Find the texts that a `Selection` stands for."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from wsdengine.corpus.word_index import text_of
from wsdengine.db import arrays, tables
from wsdengine.db.database import Session
from wsdengine.db.rows import CorpusRow, RunRow
from wsdengine.errors import InputError
from wsdengine.results.selecting.metadata import FieldValues
from wsdengine.results.selecting.selection import Condition, Selection
from wsdengine.results.selecting.speakers import Shares, field_values, is_speaker_field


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
    shares: Shares | None = None
    """If given, each text is divided among its speakers, and "text" below means such a share."""

    @cached_property
    def _sizes(self) -> tuple[np.ndarray, np.ndarray]:
        if self.part_of is not None:
            return self.part_of.text_ids[self.is_kept], self.part_of.text_words[self.is_kept]
        if self.shares is not None:
            return self.shares.text_ids, self.shares.words
        packed = self.session.values("statistics/passage_sizes", corpus=self.corpus.id)
        text_of_passage, words = arrays.unpack(packed)[0].reshape(-1, 2).T
        text_ids, positions = np.unique(text_of_passage, return_inverse=True)
        return text_ids, np.bincount(positions, words).astype(np.int64)

    @property
    def text_ids(self) -> np.ndarray:
        """In rising order. With `shares`, an id comes once for each of its selected speakers."""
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

    @property
    def mask(self) -> np.ndarray:
        """For each text of the whole corpus, whether it is selected."""
        return np.ones(len(self.text_ids), bool) if self.is_kept is None else self.is_kept

    def holds(self, places: np.ndarray) -> np.ndarray:
        """Which of some places, as `word_index.places` makes them, are selected."""
        is_held = self.has(text_of(places))
        if self.shares is not None:
            is_held[is_held] = self.mask[self.shares.at(places[is_held])]
        return is_held

    def positions_at(self, places: np.ndarray) -> np.ndarray:
        """As `positions`, for the texts that hold some selected places."""
        if self.shares is None:
            return self.positions(text_of(places))
        return np.searchsorted(np.flatnonzero(self.mask), self.shares.at(places))

    def narrowed(self, mask: np.ndarray) -> "SelectedTexts":
        """Those that are also in a mask of the whole corpus's texts."""
        return replace(self, part_of=self.whole, is_kept=self.mask & mask)

    def only(self, text_ids: np.ndarray) -> "SelectedTexts":
        """Those that are among `text_ids`."""
        return self.narrowed(np.isin(self.whole.text_ids, text_ids))

    def rest(self) -> "SelectedTexts":
        """The corpus's other texts."""
        return self.whole.narrowed(~self.mask)

    def by_speaker(self) -> "SelectedTexts":
        """The same selection, with each text divided among its speakers."""
        if self.shares is not None:
            return self
        whole = self.whole
        shares = Shares(self.session, self.corpus.id, whole.text_ids, whole.text_words)
        return replace(whole, shares=shares).only(self.text_ids)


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
    corpus_ids = [corpus.id for corpus in corpora]
    selected = wholes
    for condition in selection.where:
        if is_speaker_field(session, corpus_ids, condition.field_name):
            selected = _of_speakers([texts.by_speaker() for texts in selected], condition)
        else:
            matching = FieldValues(session, corpus_ids, condition.field_name).meeting(condition)
            selected = [texts.only(matching) for texts in selected]
    if selection.where and selected and not any(len(texts.text_ids) for texts in selected):
        raise InputError("No document meets all of the --where conditions. Leave one out.")
    return selected


def _of_speakers(corpora: list[SelectedTexts], condition: Condition) -> list[SelectedTexts]:
    """The shares whose speakers meet a condition. A speaker need be in only one corpus."""
    speakers = [texts.shares.speakers for texts in corpora if texts.shares]
    if not speakers:
        return corpora
    in_all = [speaker for of_one in speakers for speaker in of_one]
    is_met = np.zeros(len(in_all), bool)
    is_met[field_values(corpora[0].session, in_all).meeting(condition)] = True
    masks = np.split(is_met, np.cumsum([len(of_one) for of_one in speakers])[:-1])
    return [texts.narrowed(mask) for texts, mask in zip(corpora, masks, strict=True)]


def _whole(session: Session, corpus: CorpusRow, min_confidence: float | None) -> SelectedTexts:
    run = session.one_as(RunRow, tables.runs.select().filter_by(id=corpus.current_run_id))
    if not min_confidence:
        return SelectedTexts(session, corpus, run, None)
    if session.values("statistics/first_confidence", run=run.id) == [None]:
        raise InputError(
            f"The senses of {corpus.name} come from {run.method}, which gives no confidences. "
            "Leave out --min-confidence, or run --method hybrid or --method gloss-dfr."
        )
    # Without the rounding, 0.07 would become 700.0000000000001 and then 701.
    least = math.ceil(round(min_confidence * tables.CONFIDENCE_SCALE, 6))
    return SelectedTexts(session, corpus, run, least)
