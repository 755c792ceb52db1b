"""From a user's name for a sense to the senses of the lexicon that it may stand for."""

from typing import NamedTuple

from wsdengine.db.database import Session
from wsdengine.errors import InputError
from wsdengine.lexicon import catalogue
from wsdengine.text.english.morphology import lemma_form

NONE = "none"
"""What users write for a word that has no sense."""


class Sense(NamedTuple):
    id: int
    key: str
    entry_id: int
    lemma: str
    pos: str


def senses_named(session: Session, lexicon_id: int, name: str) -> list[Sense]:
    """The senses of the named synset. The one whose key or lemma is in the name comes first."""
    synset_id, sense_id = catalogue.resolve(session, lexicon_id, name)
    senses = session.rows_as(Sense, "feedback/synset_senses", synset=synset_id)
    if not senses:
        raise InputError(
            f"{name} is no longer in the lexicon. `wsdengine senses WORD` lists the senses."
        )
    lemma = lemma_form(name.rsplit(".", 2)[0])
    return sorted(senses, key=lambda sense: (sense.id != sense_id, sense.lemma != lemma))
