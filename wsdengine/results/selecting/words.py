"""What a word that a user has typed stands for: some senses, and some written forms."""

import re
from itertools import product
from typing import NamedTuple

import numpy as np
import sqlalchemy as sa

from wsdengine.db import tables
from wsdengine.db.database import Session
from wsdengine.errors import InputError
from wsdengine.lexicon import catalogue, meaning_names
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.results.inventory import inventory_of
from wsdengine.text.english.morphology import POS, lemma_form, regular_bases
from wsdengine.text.english.stopwords import STOP_WORDS

AS_WRITTEN = "="
"""A word that begins with this is looked for as it is written, whatever the lexicon says."""

_SURELY_A_SENSE = re.compile(r"%\d|\.[nvasr]\.\d+$")
_ENDINGS = ("s", "es", "ed", "ing", "er", "est", "en")


class Reading(NamedTuple):
    senses: np.ndarray | None
    """A mask by sense id. It is None for a pattern, or a word that the lexicon lacks."""
    forms: list[str]
    """The word as it was typed, and then its other forms. A sense's name has none."""


class _Entry(NamedTuple):
    id: int
    lemma: str
    pos: str
    tag_count: int
    """How often the wordnet's makers met it in a text."""


def read(session: Session, lexicon: Lexicon, word: str) -> Reading:
    """A word is taken as a lemma, else as a meaning or a sense, else as any form of a lemma."""
    if word.startswith(AS_WRITTEN) or "*" in word or "?" in word:
        return Reading(None, [word])
    entries = _entries_of_lemma(session, lexicon, lemma_form(word))
    if not entries and (meaning := of_meaning(session, lexicon, word)) is not None:
        return Reading(meaning, [])
    if not entries and _SURELY_A_SENSE.search(word):
        return Reading(of_name(lexicon, catalogue.resolve(session, lexicon.id, word)), [])
    if not entries and (named := catalogue.look_up(session, lexicon.id, word)):
        return Reading(of_name(lexicon, named), [])
    if not entries:
        entries = _entries(session, tables.entries.c.id.in_(lexicon.index.all_entries(word)))
    if not entries:
        return Reading(None, [word])
    of_entries = tables.senses.c.entry_id.in_([entry.id for entry in entries])
    mask = np.zeros(len(inventory_of(lexicon).sense), bool)
    mask[session.values(sa.select(tables.senses.c.id).where(of_entries))] = True
    return Reading(mask, [word, *_forms(session, lexicon, entries)])


def entry_ids(session: Session, lexicon: Lexicon, word: str) -> list[int]:
    """The entries that a word is the lemma or a form of."""
    entries = _entries_of_lemma(session, lexicon, lemma_form(word))
    return [entry.id for entry in entries] or lexicon.index.all_entries(word)


def not_in_lexicon(lexicon: Lexicon, word: str) -> InputError:
    return InputError(
        f"{lexicon.name} has no word '{word}'. Check its spelling. "
        "It has only nouns, verbs, adjectives and adverbs, and few names or phrases."
    )


def of_meaning(session: Session, lexicon: Lexicon, name: str) -> np.ndarray | None:
    """The senses of a meaning such as `bank (money)`, or None if the name is not written so."""
    senses = meaning_names.look_up(session, lexicon.id, lexicon.corpus_id, name)
    if senses is None:
        return None
    current_ids = inventory_of(lexicon).sense
    return np.isin(current_ids, current_ids[[sense.id for sense in senses]])


def of_name(lexicon: Lexicon, named: catalogue.Resolved) -> np.ndarray:
    """The senses that a sense key or a synset's name stands for, as a mask."""
    inventory = inventory_of(lexicon)
    if named.sense_id is None:
        return np.isin(inventory.synset, named.synset_id)
    return np.isin(inventory.sense, inventory.sense[named.sense_id])


def _entries(session: Session, *conditions: sa.ColumnElement[bool]) -> list[_Entry]:
    entries, senses = tables.entries.c, tables.senses.c
    query = (
        sa.select(entries.id, entries.lemma, entries.pos)
        .add_columns(sa.func.sum(senses.count).label("tag_count"))
        .where(senses.entry_id == entries.id, *conditions)
        .group_by(entries.id, entries.lemma, entries.pos)
    )
    return session.rows_as(_Entry, query.order_by(entries.id))


def _with_lemmas(session: Session, lexicon: Lexicon, lemmas: list[str]) -> list[_Entry]:
    entries = tables.entries.c
    return _entries(session, entries.lexicon_id == lexicon.id, entries.lemma.in_(lemmas))


def _entries_of_lemma(session: Session, lexicon: Lexicon, lemma: str) -> list[_Entry]:
    """A lemma's entries, and those of which it is more often a form.

    WordNet has "years" (old age) and "Banks" (a botanist), but people mean year and bank. The part
    of speech must be one of the lemma's own, so the noun "building" does not bring in the verb.
    """
    own = _with_lemmas(session, lexicon, [lemma])
    if not own:
        return []
    # The lexicon's index knows the bases too, but loading it takes longer than most questions.
    irregular = sa.select(tables.forms.c.entry_id).filter_by(form=lemma)
    entries = tables.entries.c
    bases = _entries(session, entries.lexicon_id == lexicon.id, entries.id.in_(irregular))
    if catalogue.is_english(lexicon.row.language):
        for number, pos in enumerate(POS):
            regular = _with_lemmas(session, lexicon, regular_bases(lemma, number))
            bases += [base for base in regular if base.pos == pos and not _is_a_verb(own, base)]
    parts_of_speech = {entry.pos for entry in own}
    return own + [base for base in bases if base.pos in parts_of_speech and _outweighs(base, own)]


def _is_a_verb(form: list[_Entry], base: _Entry) -> bool:
    """The verbs "bed" and "seed" only look like regular forms of "be" and "see"."""
    return base.pos == "v" and any(entry.pos == "v" for entry in form)


def _outweighs(base: _Entry, form: list[_Entry]) -> bool:
    return base.tag_count > sum(entry.tag_count for entry in form)


def _forms(session: Session, lexicon: Lexicon, entries: list[_Entry]) -> list[str]:
    """The ways to write some entries, less those that are more often words of their own."""
    forms = []
    for entry in entries:
        irregular = session.values(sa.select(tables.forms.c.form).filter_by(entry_id=entry.id))
        regular = _regular_forms(entry) if catalogue.is_english(lexicon.row.language) else []
        rivals = _with_lemmas(session, lexicon, irregular + regular)
        forms.append(entry.lemma)
        for form in irregular + regular:
            own = [rival for rival in rivals if rival.lemma == form]
            is_lookalike = form in regular and (form in STOP_WORDS or _is_a_verb(own, entry))
            if not is_lookalike and (not own or _outweighs(entry, own)):
                forms.append(form)
    return forms


def _regular_forms(entry: _Entry) -> list[str]:
    """Whatever the rules would take back to the lemma. Many of these are never written."""
    words = entry.lemma.split()
    head = 0 if entry.pos == "v" else len(words) - 1
    word = words[head]
    stems = word, word[:-1], word[:-2], word[:-1] + "i", word + word[-1]
    inflected = {stem + ending for stem, ending in product(stems, _ENDINGS)}
    return [
        " ".join([*words[:head], form, *words[head + 1 :]])
        for form in sorted(inflected)
        if word in regular_bases(form, POS.index(entry.pos))
    ]
