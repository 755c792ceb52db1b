"""Look a word up: the lemmas that it can stand for, and its senses with their counts."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

import sqlalchemy as sa

from wsdengine.db import tables
from wsdengine.db.database import Session
from wsdengine.lexicon import catalogue
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.results.selecting.texts import SelectedTexts


@dataclass(frozen=True)
class WordSense:
    name: str
    """The lemma, its part of speech and the sense's rank, as in photo.n.01."""
    sense_key: str
    synset_id: str
    ili: str | None
    supersense: str | None
    uses: int
    documents: int
    definition: str | None
    synset: str | None
    """The synset's own name, which comes from its first word, as in photograph.n.01."""
    lemma: str
    pos: str


@dataclass(frozen=True)
class Lemma:
    lemma: str
    pos: str


class _Sense(NamedTuple):
    lemma: str
    pos: str
    rank: int
    sense_key: str
    synset_id: str
    synset: str | None
    ili: str | None
    supersense: str | None
    definition: str | None


class _Count(NamedTuple):
    sense_key: str
    uses: int
    documents: int


def word_senses(
    session: Session, corpora: list[SelectedTexts], sense_ids: list[int]
) -> list[WordSense]:
    """Some senses in a dictionary's order, with their uses in all the selected texts."""
    uses: Counter[str] = Counter()
    documents: Counter[str] = Counter()
    for texts in corpora:
        parameters = texts.parameters()
        for count in session.rows_as(
            _Count, "results/sense_counts", senses=sense_ids, **parameters
        ):
            uses[count.sense_key] += count.uses
            documents[count.sense_key] += count.documents
    listed = []
    for sense in session.rows_as(_Sense, "results/word_senses", senses=sense_ids):
        listed.append(
            WordSense(
                name=catalogue.numbered_name(sense.lemma, sense.pos, sense.rank),
                sense_key=sense.sense_key,
                synset_id=sense.synset_id,
                ili=sense.ili,
                supersense=sense.supersense,
                uses=uses[sense.sense_key],
                documents=documents[sense.sense_key],
                definition=sense.definition,
                synset=sense.synset,
                lemma=sense.lemma,
                pos=sense.pos,
            )
        )
    return listed


def lemmas_of(session: Session, lexicon: Lexicon, word: str) -> list[Lemma]:
    entries = tables.entries.c
    query = sa.select(entries.lemma, entries.pos).order_by(entries.id)
    return session.rows_as(Lemma, query.where(entries.id.in_(lexicon.index.all_entries(word))))
