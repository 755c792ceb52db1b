"""Look up what is loaded: lexicons by name, and senses however a user names them."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from wsdengine.db import tables
from wsdengine.db.database import Session
from wsdengine.db.rows import LexiconRow
from wsdengine.errors import InputError, unknown
from wsdengine.text.language import ENGLISH, plain_code

NOTHING_HIDDEN = -1
"""What a statement takes as :hidden, the id of an extension to leave out, to leave none out."""
SUPPLEMENT_RANKS = 1000
"""The supplement's senses are ranked from here, so that they never renumber a user's."""

_NUMBERED_NAME = re.compile(r"(?P<lemma>.+)\.(?P<pos>[nvasr])\.(?P<rank>\d{1,3})")


@dataclass(frozen=True)
class LexiconInfo:
    lexicon: str
    language: str
    senses: int
    extends: str | None
    counts_from: str | None
    glosses_from: str | None
    label: str
    licence: str


class Resolved(NamedTuple):
    """What a user's name for a sense stands for, as the tables' ids."""

    synset_id: int
    sense_id: int | None
    """Only a sense key names one word of the synset."""


class NamedSense(NamedTuple):
    """A current sense, with what an extension or another lexicon matches it by."""

    id: int
    synset_id: int
    key: str
    written: str
    rank: int
    tag_count: int
    lemma: str
    pos: str
    ili: str | None


class Link(NamedTuple):
    """A relation between two synsets, or two senses."""

    source_id: int
    type: str
    target_id: int


def listing(session: Session) -> list[LexiconInfo]:
    return session.rows_as(LexiconInfo, "lexicon/list")


def by_id(session: Session, lexicon_id: int) -> LexiconRow:
    return session.one_as(LexiconRow, tables.lexicons.select().filter_by(id=lexicon_id))


def by_full_name(session: Session, name: str) -> LexiconRow | None:
    """A lexicon or an extension, by `id:version`."""
    return session.row_as(LexiconRow, tables.lexicons.select().filter_by(name=name))


def bases(session: Session) -> list[LexiconRow]:
    """The lexicons that are not extensions, oldest first."""
    query = tables.lexicons.select().filter_by(extends_id=None).order_by(tables.lexicons.c.id)
    return session.rows_as(LexiconRow, query)


def is_english(language: str) -> bool:
    return plain_code(language) == ENGLISH


def find(session: Session, name: str | None) -> LexiconRow | None:
    """By `id:version` or `id`; with no name, the first English lexicon, else the first."""
    lexicons = bases(session)
    if name is None:
        candidates = [row for row in lexicons if is_english(row.language)] or lexicons
    else:
        candidates = [row for row in lexicons if name in (row.name, row.name.partition(":")[0])]
        if len(candidates) > 1:
            raise unknown("lexicon version", name, [row.name for row in candidates])
    return candidates[0] if candidates else None


def named_senses(session: Session, lexicon_id: int) -> list[NamedSense]:
    return session.rows_as(NamedSense, "lexicon/sense_names", lexicon=lexicon_id)


def relations(session: Session, lexicon_id: int) -> list[Link]:
    return session.rows_as(Link, "lexicon/relations", lexicon=lexicon_id, hidden=NOTHING_HIDDEN)


def numbered_name(lemma: str, pos: str, rank: int) -> str:
    """A sense's name in NLTK's style, such as bank.n.02."""
    return f"{lemma.replace(' ', '_')}.{pos}.{rank:02}"


def is_numbered_name(name: str) -> bool:
    return bool(_NUMBERED_NAME.fullmatch(name.strip().lower()))


def sense_name(lemma: str, pos: str, rank: int, synset: str | None) -> str:
    """The name that users see. The supplement's senses have fixed names, such as app.n.s1."""
    return numbered_name(lemma, pos, rank) if rank < SUPPLEMENT_RANKS else str(synset)


def normal_key(key: str) -> str:
    """Some tools write a satellite adjective's key with %3, where WordNet has %5."""
    return re.sub(r"%3(:\d\d:\d\d:[^:]+:\d\d)$", r"%5\1", key)


def look_up(session: Session, lexicon_id: int, name: str) -> Resolved | None:
    """What a sense key, a synset id, an ILI or a name such as bank.n.02 stands for, if anything."""
    name = name.strip()
    lemma, pos, rank = "", "", 0
    if numbered := _NUMBERED_NAME.fullmatch(name.lower()):
        lemma = numbered["lemma"].replace("_", " ")
        pos = numbered["pos"].replace("s", "a")  # a satellite is an adjective
        rank = int(numbered["rank"])
    return session.row_as(
        Resolved,
        "lexicon/resolve",
        lexicon=lexicon_id,
        name=name,
        key=normal_key(name),
        lemma=lemma,
        pos=pos,
        rank=rank,
    )


def resolve(session: Session, lexicon_id: int, name: str) -> Resolved:
    """As `look_up`, for a name that has to stand for something."""
    resolved = look_up(session, lexicon_id, name)
    if resolved is None:
        raise no_such_sense(session, lexicon_id, name)
    return resolved


def no_such_sense(session: Session, lexicon_id: int, name: str) -> InputError:
    return InputError(
        f"{by_id(session, lexicon_id).name} has no sense '{name.strip()}'. Give a sense key, a "
        "synset id, an ILI or a name such as bank.n.02; `wsdengine senses WORD` lists them."
    )
