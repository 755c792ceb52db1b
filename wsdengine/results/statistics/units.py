"""What uses are added up under, such as a sense, a meaning, a lemma or an ancestor."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from wsdengine.db.database import Session
from wsdengine.errors import InputError
from wsdengine.lexicon import catalogue, meaning_names
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.results.inventory import ancestry_of, inventory_of
from wsdengine.results.selecting.selection import Other
from wsdengine.results.selecting.senses import synsets_named

CountBy = str | Sequence[str]
"""`sense`, `meaning`, `synset`, `supersense`, `lemma`, `word`, `depth:N`, or some ancestors."""

_UNITS = ("sense", "meaning", "synset", "supersense", "lemma", "word")
_IDS_PER_QUERY = 10_000


@dataclass(frozen=True)
class ItemColumns:
    """The first columns of a row of statistics. One is None if the item is wider than that."""

    label: str
    """Its shortest name, such as bank.n.02, noun.animal or bank."""
    sense_key: str | None
    synset: str | None
    lemma: str | None
    pos: str | None
    supersense: str | None
    definition: str | None


@dataclass(frozen=True)
class Item(ItemColumns):
    """One thing that is counted. Rows put the fields below after their own."""

    meaning: str | None = None
    other: Other | None = None
    """Set for the uses of a word that have none of its senses."""


class _Sense(NamedTuple):
    id: int
    sense_key: str
    rank: int
    lemma: str
    pos: str
    synset: str
    supersense: str | None
    definition: str | None


class Synset(NamedTuple):
    id: int
    synset: str
    synset_id: str
    lemmas: str
    pos: str
    supersense: str | None
    definition: str | None


Describe = Callable[[Session, list[int]], list[Item]]


@dataclass(frozen=True)
class Unit:
    membership: csr_array
    """Senses by items: 1 where a use of the sense is a use of the item."""
    describe: Describe
    """From some columns of `membership` to what they stand for."""
    item_of_sense: np.ndarray | None = None
    """By sense id, its column, negated if the sense is not counted. Only units that keep words
    apart have this, for audits. They need every item, or a filter would change their estimates."""


def is_written_word(count_by: CountBy | None) -> bool:
    """Whether written words are to be counted. They have their own index, and need no `Unit`."""
    return count_by == "word" or list(count_by or ()) == ["word"]


def unit_for(session: Session, lexicon: Lexicon, count_by: CountBy, senses: np.ndarray) -> Unit:
    """Make the unit that `count_by` names. Senses outside the mask `senses` are not counted."""
    inventory = inventory_of(lexicon)
    sense_ids = np.flatnonzero(senses)

    def membership(item_of_sense: np.ndarray, items: int = len(senses)) -> csr_array:
        return _ones(sense_ids, item_of_sense[sense_ids], (len(senses), items))

    sign = np.where(senses, 1, -1)
    names = [count_by] if isinstance(count_by, str) else list(count_by)
    match names:
        case ["sense"]:
            describe = partial(_describe_senses, lexicon)
            return Unit(membership(inventory.sense), describe, inventory.sense * sign)
        case ["meaning"]:
            meanings = lexicon.meanings[inventory.sense]
            return Unit(
                membership(meanings),
                lambda _, ids: describe_meanings(lexicon, ids),
                meanings * sign,
            )
        case ["lemma"]:
            return Unit(membership(inventory.lemma), _describe_lemmas)
        case ["supersense"]:
            return Unit(membership(inventory.supersense), _describe_supersenses)
        case ["synset"]:
            return Unit(membership(inventory.synset, lexicon.synset_count), _describe_synsets)
        case [name] if name.startswith("depth:"):
            ancestors = _ancestors_at_depth(lexicon, name.removeprefix("depth:"))
            describe_ancestors: Describe = _describe_synsets
        case _:
            ancestors, describe_ancestors = _named_ancestors(session, lexicon, names)
    return Unit(membership(inventory.synset, lexicon.synset_count) @ ancestors, describe_ancestors)


def _ones(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> csr_array:
    return csr_array((np.ones(len(rows), np.int64), (rows, columns)), shape=shape)


def _named_ancestors(
    session: Session, lexicon: Lexicon, names: list[str]
) -> tuple[csr_array, Describe]:
    """Synsets by the named ancestors. A meaning is one ancestor, however many synsets it has."""
    ancestry = ancestry_of(lexicon)
    below: dict[Item, np.ndarray] = {}
    for name in names:
        if name in _UNITS or name.startswith("depth:"):
            raise InputError(f"--count-by {name} cannot be combined with another. Keep one.")
        if "(" not in name and catalogue.look_up(session, lexicon.id, name) is None:
            raise InputError(
                f"Cannot count by '{name}'. Give one of {', '.join(_UNITS)} and depth:N, "
                "or name ancestors such as animal.n.01."
            )
        tops = synsets_named(session, lexicon, name)
        if senses := meaning_names.look_up(session, lexicon.id, lexicon.corpus_id, name):
            (item,) = describe_meanings(lexicon, [senses[0].id])
        else:
            (item,) = _describe_synsets(session, tops.tolist())
        below[item] = np.unique(ancestry.synset[np.isin(ancestry.ancestor, tops)])
    items, members = list(below), list(below.values())
    columns = np.repeat(np.arange(len(items)), [len(some) for some in members])
    matrix = _ones(np.concatenate(members), columns, (lexicon.synset_count, len(items)))
    return matrix, lambda _, ids: [items[column] for column in ids]


def _ancestors_at_depth(lexicon: Lexicon, depth: str) -> csr_array:
    """Map each synset to its ancestors at a depth. One nearer to the top maps to itself."""
    if not (depth.isdecimal() and len(depth) < 3):
        raise InputError(f"A depth is a small whole number, as in depth:4, not '{depth}'.")
    ancestry = ancestry_of(lexicon)
    # Only a synset in a cycle of hypernyms reaches no root. It counts as one.
    levels = np.zeros(lexicon.synset_count, np.int16)
    to_root = np.isin(ancestry.ancestor, ancestry.roots())
    levels[ancestry.synset[to_root]] = np.iinfo(np.int16).max
    np.minimum.at(levels, ancestry.synset[to_root], ancestry.depth[to_root])
    is_deeper = levels[ancestry.synset] > int(depth)
    is_at_depth = levels[ancestry.ancestor] == int(depth)
    return _ancestors_where(lexicon, np.where(is_deeper, is_at_depth, ancestry.depth == 0))


def _ancestors_where(lexicon: Lexicon, is_kept: np.ndarray) -> csr_array:
    """Make a matrix of synsets by their ancestors, from some rows of the ancestry."""
    ancestry = ancestry_of(lexicon)
    shape = lexicon.synset_count, lexicon.synset_count
    return _ones(ancestry.synset[is_kept], ancestry.ancestor[is_kept], shape)


def _senses(session: Session, ids: list[int]) -> list[_Sense]:
    rows = []
    for start in range(0, len(ids), _IDS_PER_QUERY):
        some = ids[start : start + _IDS_PER_QUERY]
        rows += session.rows_as(_Sense, "statistics/sense_items", ids=some)
    by_id = {row.id: row for row in rows}
    return [by_id[sense_id] for sense_id in ids]


def synsets(session: Session, ids: list[int]) -> list[Synset]:
    rows = []
    for start in range(0, len(ids), _IDS_PER_QUERY):
        some = ids[start : start + _IDS_PER_QUERY]
        rows += session.rows_as(Synset, "statistics/synset_items", ids=some)
    by_id = {row.id: row for row in rows}
    return [by_id[synset_id] for synset_id in ids]


def describe_meanings(lexicon: Lexicon, ids: list[int]) -> list[Item]:
    """A meaning is described by the sense that stands for it, which is its first."""
    senses = lexicon.details(ids)
    return [
        Item(
            label=meaning_names.written(sense.lemma, sense.meaning),
            sense_key=None,
            synset=None,
            lemma=sense.lemma,
            pos=sense.pos,
            supersense=None,
            definition=sense.definition,
            meaning=sense.meaning,
        )
        for sense in map(senses.__getitem__, ids)
    ]


def _describe_senses(lexicon: Lexicon, session: Session, ids: list[int]) -> list[Item]:
    details = lexicon.details(ids)
    return [
        Item(
            label=catalogue.sense_name(sense.lemma, sense.pos, sense.rank, sense.synset),
            sense_key=sense.sense_key,
            synset=sense.synset,
            lemma=sense.lemma,
            pos=sense.pos,
            supersense=sense.supersense,
            definition=sense.definition,
            meaning=details[sense.id].meaning,
        )
        for sense in _senses(session, ids)
    ]


def _describe_synsets(session: Session, ids: list[int]) -> list[Item]:
    return [
        Item(
            label=synset.synset,
            sense_key=None,
            synset=synset.synset,
            lemma=None,
            pos=synset.pos,
            supersense=synset.supersense,
            definition=synset.definition,
        )
        for synset in synsets(session, ids)
    ]


def _describe_lemmas(session: Session, ids: list[int]) -> list[Item]:
    return [_wide_item(sense.lemma, lemma=sense.lemma) for sense in _senses(session, ids)]


def _describe_supersenses(session: Session, ids: list[int]) -> list[Item]:
    return [
        _wide_item(sense.supersense or "none", supersense=sense.supersense)
        for sense in _senses(session, ids)
    ]


def written_item(word: str) -> Item:
    return _wide_item(word)


def other_item(word: str, other: Other) -> Item:
    return replace(_wide_item(f"{word} {other.in_words()}"), other=other)


def _wide_item(label: str, lemma: str | None = None, supersense: str | None = None) -> Item:
    return Item(
        label,
        sense_key=None,
        synset=None,
        lemma=lemma,
        pos=None,
        supersense=supersense,
        definition=None,
    )


def best_first(scores: np.ndarray, candidates: np.ndarray, limit: int | None) -> np.ndarray:
    """The positions of the highest scores among the candidates. A `limit` of 0 or None is all."""
    if limit is not None and limit < 0:
        raise InputError("The limit must be 0, for all, or more.")
    order = candidates[np.argsort(-scores[candidates], kind="stable")]
    return order[: limit or None]
