"""The words that are to get a sense, and the senses that each may have."""

from dataclasses import dataclass, fields

import numpy as np

from wsdengine.lexicon.lexicon import Senses
from wsdengine.records import Kind
from wsdengine.scoring.groups import Groups
from wsdengine.text.entry_index import NONE
from wsdengine.text.words import LetterCase

_ANY_CASE = Kind.COMMON | Kind.PROPER | Kind.BODY


@dataclass(frozen=True)
class Targets:
    """The words that are to get a sense, in text order, with an array for each property.

    `passage` is a position in the batch's passages. `Words` describes the other arrays.
    """

    passage: np.ndarray
    sentence: np.ndarray
    start: np.ndarray
    entry: np.ndarray
    kinds: np.ndarray
    word: np.ndarray
    source_id: np.ndarray
    certainty: np.ndarray
    letter_case: np.ndarray
    other_entry: np.ndarray
    other_share: np.ndarray

    def __len__(self) -> int:
        return len(self.start)

    def take(self, chosen: np.ndarray) -> "Targets":
        return Targets(**_taken(vars(self), chosen))


@dataclass(frozen=True)
class Candidates:
    """A value per pair of a target and a sense. See `Batch` for their meanings."""

    target: np.ndarray
    entry: np.ndarray
    sense: np.ndarray
    synset: np.ndarray
    count: np.ndarray
    rank: np.ndarray
    kind: np.ndarray

    def take(self, chosen: np.ndarray) -> "Candidates":
        return Candidates(**_taken(vars(self), chosen))

    def followed_by(self, more: "Candidates") -> "Candidates":
        """For each target, its candidates here and then those in `more`."""
        both = {
            column.name: np.concatenate([getattr(self, column.name), getattr(more, column.name)])
            for column in fields(self)
        }
        return Candidates(**both).take(np.argsort(both["target"], kind="stable"))

    def shares_synset_with(self, others: "Candidates") -> np.ndarray:
        """Whether `others` gives the same target a sense of the same synset."""
        return np.isin(self.target << 32 | self.synset, others.target << 32 | others.synset)


def _taken(columns: dict[str, np.ndarray], chosen: np.ndarray) -> dict[str, np.ndarray]:
    """Some rows, by flags or by position. NumPy takes positions far more quickly."""
    positions = np.flatnonzero(chosen) if chosen.dtype == bool else chosen
    return {name: column.take(positions) for name, column in columns.items()}


def as_analysed(targets: Targets, senses: Senses) -> Candidates:
    """The senses of each target's likeliest reading that agree with its letter case."""
    every = _senses_of(np.arange(len(targets)), targets.entry, senses)
    is_admitted = every.kind & targets.kinds[every.target] != 0

    abbreviated = np.flatnonzero(targets.letter_case == LetterCase.ABBREVIATED)
    if len(abbreviated):
        in_full = _senses_of(abbreviated, targets.other_entry[abbreviated], senses)
        is_shared = every.shares_synset_with(in_full)
        shares_any = np.bincount(every.target, is_shared, len(targets)) > 0
        is_admitted &= is_shared | ~shares_any[every.target]

    admitted = every.take(is_admitted)
    groups = Groups(np.bincount(admitted.target, minlength=len(targets)))
    admitted.rank[:] = groups.counting_from(np.ones(len(targets), np.int64))
    return admitted


def with_alternatives(targets: Targets, senses: Senses) -> Candidates:
    """Those of `as_analysed`, then the senses of the other letter case, then the second reading's.

    The second reading is another lemma, or the same word in another part of speech.
    """
    is_open = np.isin(
        targets.letter_case, (LetterCase.SETTLED, LetterCase.ABBREVIATED), invert=True
    )
    settled = as_analysed(targets.take(~is_open), senses)
    settled.target[:] = np.flatnonzero(~is_open)[settled.target]

    first = _senses_of(np.flatnonzero(is_open), targets.entry[is_open], senses)
    first = first.take(first.kind & _ANY_CASE != 0)
    agrees = first.kind & targets.kinds[first.target] != 0

    has_second = is_open & (targets.other_entry != NONE)
    second = _senses_of(np.flatnonzero(has_second), targets.other_entry[has_second], senses)
    is_repeat = second.shares_synset_with(first.take(has_second[first.target]))
    second = second.take((second.kind & _ANY_CASE != 0) & ~is_repeat)

    seldom = settled.followed_by(first.take(~agrees)).followed_by(second)
    return first.take(agrees).followed_by(seldom)


def _senses_of(targets: np.ndarray, entries: np.ndarray, senses: Senses) -> Candidates:
    """Every sense of an entry for each of some targets, in the lexicon's order."""
    first = senses.first[entries]
    groups = Groups(senses.first[entries + 1] - first)
    positions = groups.counting_from(first)
    return Candidates(
        target=groups.spread(targets),
        entry=senses.entry[positions],
        sense=senses.id[positions],
        synset=senses.synset[positions],
        count=senses.count_[positions],
        rank=positions - groups.spread(first) + 1,
        kind=senses.kind[positions],
    )
