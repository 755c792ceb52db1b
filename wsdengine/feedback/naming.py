"""From a user's name for a sense or a meaning to the senses that it may stand for."""

from collections.abc import Collection
from typing import NamedTuple

from wsdengine.db.database import Session
from wsdengine.db.rows import CorpusRow
from wsdengine.errors import InputError
from wsdengine.lexicon import catalogue, meaning_names
from wsdengine.text.english.morphology import lemma_form

NONE = "none"
"""What users write for a word that has no sense."""


class Sense(NamedTuple):
    id: int
    key: str
    entry_id: int
    lemma: str
    pos: str


def senses_named(
    session: Session, corpus: CorpusRow, name: str, entries: Collection[int] = ()
) -> list[Sense]:
    """The senses of the named synset or meaning, with the one that is likeliest meant first.

    `entries` are the words that are being asked about. Their meanings need no word in the name.
    """
    if resolved := catalogue.look_up(session, corpus.lexicon_id, name):
        senses = _of_synset(session, resolved, name)
    else:
        senses = _of_meaning(session, corpus, name, entries)
    if not senses:
        raise InputError(
            f"{name} is no longer in the lexicon. `wsdengine senses WORD` lists the senses."
        )
    return senses


def _of_synset(session: Session, resolved: catalogue.Resolved, name: str) -> list[Sense]:
    """The one whose key or lemma is in the name comes first."""
    senses = session.rows_as(Sense, "feedback/synset_senses", synset=resolved.synset_id)
    lemma = lemma_form(name.rsplit(".", 2)[0])
    return sorted(senses, key=lambda sense: (sense.id != resolved.sense_id, sense.lemma != lemma))


def _of_meaning(
    session: Session, corpus: CorpusRow, name: str, entries: Collection[int]
) -> list[Sense]:
    """The commonest comes first."""
    of_word = meaning_names.of_entries(session, corpus.id, entries)
    found = meaning_names.named(of_word, name) or meaning_names.look_up(
        session, corpus.lexicon_id, corpus.id, name
    )
    if found is None:
        error = catalogue.no_such_sense(session, corpus.lexicon_id, name)
        raise InputError(f"{error} {meaning_names.choices(of_word)}") if of_word else error
    return [
        Sense(sense.id, sense.key, sense.entry_id, sense.lemma, sense.pos)
        for sense in found
        if not sense.is_retired
    ]
