"""Look up what is loaded: lexicons by name, and senses however a user names them."""

import re
from dataclasses import dataclass
from typing import Any

from wsdengine.db import tables
from wsdengine.db.database import Session
from wsdengine.errors import InputError, unknown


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


def listing(session: Session) -> list[LexiconInfo]:
    return [LexiconInfo(*row) for row in session.rows("lexicon/list")]


def bases(session: Session) -> list[Any]:
    """The rows of the lexicons that are not extensions, oldest first."""
    lexicons = tables.lexicons
    query = lexicons.select().where(lexicons.c.extends_id.is_(None)).order_by(lexicons.c.id)
    return list(session.rows(query))


def is_english(language: str) -> bool:
    return language.partition("-")[0].lower() in ("en", "eng")


def find(session: Session, name: str | None) -> Any:
    """By `id:version` or `id`; with no name, the first English lexicon, else the first."""
    rows = bases(session)
    if name is None:
        return min(rows, key=lambda row: not is_english(row.language), default=None)
    found = [row for row in rows if name in (row.name, row.name.partition(":")[0])]
    if len(found) > 1:
        raise unknown("lexicon version", name, [row.name for row in found])
    return found[0] if found else None


def normal_key(key: str) -> str:
    """Some tools write a satellite adjective's key with %3, where WordNet has %5."""
    return re.sub(r"%3(:\d\d:\d\d:[^:]+:\d\d)$", r"%5\1", key)


def resolve(session: Session, lexicon_id: int, name: str) -> tuple[int, int | None]:
    """The synset that a key, synset id, ILI or bank.n.02 names; and the sense, if it is a key."""
    name = name.strip()
    numbered = re.fullmatch(r"(.+)\.([nvasr])\.(\d{1,3})", name.lower())
    lemma, pos, rank = numbered.groups() if numbered else ("", "", "0")
    row = session.row(
        "lexicon/resolve",
        lexicon=lexicon_id,
        name=name,
        key=normal_key(name),
        lemma=lemma.replace("_", " "),
        pos=pos.replace("s", "a"),
        rank=int(rank),
    )
    if row is None:
        lexicon = session.row(tables.lexicons.select().filter_by(id=lexicon_id))
        raise InputError(
            f"{lexicon.name} has no sense '{name}'. Give a sense key, a synset id, an ILI or a "
            "name such as bank.n.02; `wsdengine senses WORD` lists them."
        )
    return row.synset_id, row.sense_id
