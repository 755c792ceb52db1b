"""Find the senses that a `Selection` stands for."""

import re
from typing import NamedTuple

import numpy as np
import sqlalchemy as sa

from wsdengine.db import tables
from wsdengine.db.database import Session
from wsdengine.errors import InputError, unknown
from wsdengine.lexicon import catalogue
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.results.inventory import ancestry_of, inventory_of
from wsdengine.results.selecting.selection import Selection
from wsdengine.text.english.morphology import POS, lemma_form, pos_letter, regular_bases

_SURELY_A_SENSE = re.compile(r"%\d|\.[nvasr]\.\d+$")


def sense_mask(session: Session, lexicon: Lexicon, selection: Selection) -> np.ndarray:
    """By sense id, whether the selection takes that sense in. If it names none, it takes all."""
    chosen: np.ndarray = inventory_of(lexicon).sense != 0
    for names, senses_of in (
        (selection.word, _of_word),
        (selection.sense, _of_sense),
        (selection.ancestor, _of_ancestor),
        (selection.supersense, _of_supersense),
        (selection.pos, _of_part_of_speech),
    ):
        if names:
            chosen &= np.any([senses_of(session, lexicon, name) for name in names], axis=0)
    return chosen


def sense_ids(session: Session, lexicon: Lexicon, selection: Selection) -> list[int]:
    return np.flatnonzero(sense_mask(session, lexicon, selection)).tolist()


def _of_sense(session: Session, lexicon: Lexicon, name: str) -> np.ndarray:
    return _of_name(lexicon, catalogue.resolve(session, lexicon.id, name))


def _of_ancestor(session: Session, lexicon: Lexicon, name: str) -> np.ndarray:
    ancestry = ancestry_of(lexicon)
    top = catalogue.resolve(session, lexicon.id, name).synset_id
    return np.isin(inventory_of(lexicon).synset, ancestry.synset[ancestry.ancestor == top])


def _of_part_of_speech(session: Session, lexicon: Lexicon, name: str) -> np.ndarray:
    letter = pos_letter(name)
    if letter is None:
        raise unknown("part of speech", name, POS)
    return np.isin(inventory_of(lexicon).pos, POS.index(letter))


class _CountedEntry(NamedTuple):
    id: int
    pos: str
    tag_count: int
    """How often the wordnet's makers met it in a text."""


def _of_word(session: Session, lexicon: Lexicon, word: str) -> np.ndarray:
    with_lemma = sa.select(tables.entries.c.id).filter_by(lemma=lemma_form(word))
    entries = session.values(with_lemma.filter_by(lexicon_id=lexicon.id))
    if not entries and _SURELY_A_SENSE.search(word):
        return _of_name(lexicon, catalogue.resolve(session, lexicon.id, word))
    if not entries and (named := catalogue.look_up(session, lexicon.id, word)):
        return _of_name(lexicon, named)
    if entries:
        entries += _commoner_base_forms(session, lexicon, lemma_form(word), entries)
    else:
        entries = lexicon.index.all_entries(word)
    if not entries:
        raise InputError(
            f"{lexicon.name} has no word '{word}'. Check its spelling. "
            "It has only nouns, verbs, adjectives and adverbs, and few names or phrases."
        )
    senses = sa.select(tables.senses.c.id).where(tables.senses.c.entry_id.in_(entries))
    mask = np.zeros(len(inventory_of(lexicon).sense), bool)
    mask[session.values(senses)] = True
    return mask


def _commoner_base_forms(
    session: Session, lexicon: Lexicon, lemma: str, own_entries: list[int]
) -> list[int]:
    """The entries of which a lemma is also a form, where that is its likelier reading.

    WordNet has "years" (old age) and "Banks" (a botanist), but people mean year and bank. The part
    of speech must be one of the lemma's own, so the noun "building" does not bring in the verb.
    """
    own_counts = _tag_counts(session, own_entries)
    parts_of_speech = {entry.pos for entry in own_counts}
    own_total = sum(entry.tag_count for entry in own_counts)
    bases = _tag_counts(session, _base_entries(session, lexicon, lemma))
    return [base.id for base in bases if base.pos in parts_of_speech and base.tag_count > own_total]


def _base_entries(session: Session, lexicon: Lexicon, form: str) -> list[int]:
    """The lexicon's index knows these too, but to load it takes longer than most questions do."""
    entries = tables.entries.c
    of_lexicon = sa.select(entries.id).filter_by(lexicon_id=lexicon.id)
    irregular = sa.select(tables.forms.c.entry_id).filter_by(form=form)
    found = session.values(of_lexicon.where(entries.id.in_(irregular)))
    if catalogue.is_english(lexicon.row.language):
        for number, pos in enumerate(POS):
            if bases := regular_bases(form, number):
                regular = of_lexicon.where(entries.lemma.in_(bases), entries.pos == pos)
                found += session.values(regular)
    return found


def _tag_counts(session: Session, entry_ids: list[int]) -> list[_CountedEntry]:
    entries, senses = tables.entries.c, tables.senses.c
    counts = (
        sa.select(entries.id, entries.pos, sa.func.sum(senses.count).label("tag_count"))
        .where(senses.entry_id == entries.id, entries.id.in_(entry_ids))
        .group_by(entries.id, entries.pos)
    )
    return session.rows_as(_CountedEntry, counts)


def _of_name(lexicon: Lexicon, named: catalogue.Resolved) -> np.ndarray:
    inventory = inventory_of(lexicon)
    if named.sense_id is None:
        return np.isin(inventory.synset, named.synset_id)
    return np.isin(inventory.sense, inventory.sense[named.sense_id])


def _of_supersense(session: Session, lexicon: Lexicon, name: str) -> np.ndarray:
    supersense = inventory_of(lexicon).supersense
    standing_for = lexicon.details(np.unique(supersense).tolist()).values()
    by_name = {sense.supersense: sense.id for sense in standing_for if sense.supersense}
    if name not in by_name:
        raise unknown("supersense", name, sorted(by_name))
    return np.isin(supersense, by_name[name])
