"""Meanings as users write them: the word, then a name in brackets, as in `bank (money)`."""

import re
from collections.abc import Collection
from typing import NamedTuple

import sqlalchemy as sa

from wsdengine.db import tables
from wsdengine.db.database import Session
from wsdengine.errors import InputError
from wsdengine.text.english.morphology import lemma_form

_WRITTEN = re.compile(r"(?P<lemma>[^(]+?)(\.(?P<pos>[nvar]))?\s*\((?P<name>.+)\)")


class MeaningSense(NamedTuple):
    """A sense, with the name that its meaning has in one corpus."""

    id: int
    key: str
    entry_id: int
    lemma: str
    pos: str
    meaning: str
    is_retired: bool


def written(lemma: str, meaning: str) -> str:
    """How a meaning is written where its word is not otherwise known, such as `bank (money)`."""
    return f"{lemma} ({meaning})"


def look_up(
    session: Session, lexicon_id: int, corpus_id: int | None, name: str
) -> list[MeaningSense] | None:
    """The senses of a meaning that is written as `bank (money)` or as `bank.n (money)`.

    Returns None if `name` is not written so. A word that lacks the meaning is an error.
    """
    parts = _WRITTEN.fullmatch(name.strip())
    if parts is None:
        return None
    lemma = lemma_form(parts["lemma"])
    entries = sa.select(tables.entries.c.id).filter_by(lexicon_id=lexicon_id, lemma=lemma)
    if parts["pos"]:
        entries = entries.filter_by(pos=parts["pos"])
    senses = of_entries(session, corpus_id, session.values(entries))
    if not senses:
        raise InputError(f"The lexicon has no lemma '{lemma}'. Give the word's dictionary form.")
    if found := named(senses, parts["name"]):
        return found
    raise InputError(f"'{lemma}' has no meaning '{parts['name']}'. {choices(senses)}")


def of_entries(
    session: Session, corpus_id: int | None, entries: Collection[int]
) -> list[MeaningSense]:
    """Every sense of some words, the commonest first. Retired ones come last."""
    return session.rows_as(
        MeaningSense, "lexicon/meanings_of_entries", corpus=corpus_id or 0, entries=[0, *entries]
    )


def named(senses: list[MeaningSense], name: str) -> list[MeaningSense]:
    """Those of some senses whose meaning has a name, whatever its capitals and spaces."""
    return [sense for sense in senses if plain(sense.meaning) == plain(name)]


def plain(name: str) -> str:
    """A meaning's name in the form in which names are compared."""
    return " ".join(name.casefold().split())


def choices(senses: list[MeaningSense]) -> str:
    """A sentence for an error, which lists the meanings of some senses."""
    names = dict.fromkeys(sense.meaning for sense in senses if not sense.is_retired)
    return f"The word's meanings are: {'; '.join(names)}."
