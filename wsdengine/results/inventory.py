"""A lexicon's senses and hierarchy as arrays, by which counts of senses are added up.

Loading a table of senses again retires its old senses, and earlier runs still point to them. So
each array gives the newest sense or synset with a name, under which the older ones count too.
"""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np

from wsdengine.db import arrays
from wsdengine.db.arrays import Arrays
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.text.english.morphology import POS


class Inventory(NamedTuple):
    """What each sense counts under, as arrays by sense id. Other lexicons' senses hold 0."""

    sense: np.ndarray
    synset: np.ndarray
    lemma: np.ndarray
    """One sense that stands for all those of the lemma."""
    supersense: np.ndarray
    """One sense that stands for all those of the supersense."""
    pos: np.ndarray
    """An index into `POS`."""


class Ancestry(NamedTuple):
    """The rows of the `ancestors` table."""

    synset: np.ndarray
    ancestor: np.ndarray
    depth: np.ndarray

    def roots(self) -> np.ndarray:
        """The synsets with no hypernym."""
        return np.flatnonzero(np.bincount(self.synset) == 1)


def inventory_of(lexicon: Lexicon) -> Inventory:
    def build() -> Arrays:
        ids, keys, lemmas, pos, synset_ids, synset_names, supersenses = lexicon.columns(
            "statistics/inventory"
        )

        def by_sense(values: Sequence[int], dtype: type = np.int32) -> np.ndarray:
            array: np.ndarray = np.zeros(ids[-1] + 1, dtype)
            array[list(ids)] = values
            return array

        return Inventory(
            sense=by_sense(_last_with_name(keys, ids)),
            synset=by_sense(_last_with_name(synset_names, synset_ids)),
            lemma=by_sense(_last_with_name(lemmas, ids)),
            supersense=by_sense(_last_with_name(supersenses, ids)),
            pos=by_sense([POS.index(letter) for letter in pos], np.int8),
        )._asdict()

    return Inventory(**lexicon.prepared("inventory 1", build))


def _last_with_name(names: Sequence[Hashable], ids: Sequence[int]) -> list[int]:
    last = dict(zip(names, ids, strict=True))
    return [last[name] for name in names]


def ancestry_of(lexicon: Lexicon) -> Ancestry:
    def build() -> Arrays:
        synsets, pairs = lexicon.columns("statistics/ancestry")
        values, sizes = arrays.unpack(pairs)
        ancestor, depth = values.reshape(-1, 2).T
        return Ancestry(
            synset=np.repeat(np.array(synsets, np.int32), sizes // 2),
            ancestor=ancestor.astype(np.int32),
            depth=depth.astype(np.int16),
        )._asdict()

    return Ancestry(**lexicon.prepared("ancestry 1", build))
