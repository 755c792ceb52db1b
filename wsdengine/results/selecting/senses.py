"""Find the senses that a `Selection` stands for."""

import numpy as np

from wsdengine.db.database import Session
from wsdengine.errors import unknown
from wsdengine.lexicon import catalogue, meaning_names
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.results.inventory import ancestry_of, inventory_of
from wsdengine.results.selecting import words
from wsdengine.results.selecting.selection import Other, Selection
from wsdengine.text.english.morphology import POS, pos_letter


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


def _of_sense(session: Session, lexicon: Lexicon, name: str) -> np.ndarray:
    """`name` is a sense's or a meaning's. An `Other` stands for no senses at all."""
    if name in list(Other):
        return np.zeros(len(inventory_of(lexicon).sense), bool)
    if (meaning := words.of_meaning(session, lexicon, name)) is not None:
        return meaning
    return words.of_name(lexicon, catalogue.resolve(session, lexicon.id, name))


def _of_ancestor(session: Session, lexicon: Lexicon, name: str) -> np.ndarray:
    ancestry = ancestry_of(lexicon)
    tops = synsets_named(session, lexicon, name)
    return np.isin(inventory_of(lexicon).synset, ancestry.synset[np.isin(ancestry.ancestor, tops)])


def _of_part_of_speech(session: Session, lexicon: Lexicon, name: str) -> np.ndarray:
    letter = pos_letter(name)
    if letter is None:
        raise unknown("part of speech", name, POS)
    return np.isin(inventory_of(lexicon).pos, POS.index(letter))


def synsets_named(session: Session, lexicon: Lexicon, name: str) -> np.ndarray:
    """The synset of a sense, or those of a meaning with the commonest first."""
    if senses := meaning_names.look_up(session, lexicon.id, lexicon.corpus_id, name):
        synsets = inventory_of(lexicon).synset[[sense.id for sense in senses]]
        return np.array(list(dict.fromkeys(synsets.tolist())))
    return np.array([catalogue.resolve(session, lexicon.id, name).synset_id])


def with_meanings_in_full(session: Session, lexicon: Lexicon, selection: Selection) -> Selection:
    """Beside the word "bank", its meaning `bank (money)` may be given as just `money`."""
    if not (selection.word and selection.sense):
        return selection
    entry_ids = {
        entry for word in selection.word for entry in words.entry_ids(session, lexicon, word)
    }
    senses = meaning_names.of_entries(session, lexicon.corpus_id, entry_ids)
    names = []
    for name in selection.sense:
        named = [] if name in list(Other) else meaning_names.named(senses, name)
        names += [meaning_names.written(sense.lemma, sense.meaning) for sense in named] or [name]
    return selection.changed(sense=names)


def _of_word(session: Session, lexicon: Lexicon, word: str) -> np.ndarray:
    senses = words.read(session, lexicon, word).senses
    if senses is None:
        raise words.not_in_lexicon(lexicon, word)
    return senses


def _of_supersense(session: Session, lexicon: Lexicon, name: str) -> np.ndarray:
    supersense = inventory_of(lexicon).supersense
    standing_for = lexicon.details(np.unique(supersense).tolist()).values()
    by_name = {sense.supersense: sense.id for sense in standing_for if sense.supersense}
    if name not in by_name:
        raise unknown("supersense", name, sorted(by_name))
    return np.isin(supersense, by_name[name])
