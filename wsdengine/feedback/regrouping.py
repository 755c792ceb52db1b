"""A corpus's own groups of senses, which stand in place of the dictionary's meanings."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import sqlalchemy as sa

from wsdengine.db import tables
from wsdengine.db.database import Session
from wsdengine.db.rows import CorpusRow
from wsdengine.errors import InputError
from wsdengine.feedback import naming
from wsdengine.feedback.corrections import UNDO
from wsdengine.lexicon import catalogue, meaning_names
from wsdengine.lexicon.meaning_names import MeaningSense

COLUMNS = ("meaning", "sense")


@dataclass(frozen=True)
class OwnMeaning:
    """A sense to which a corpus has given a meaning of its own."""

    meaning: str
    sense: str
    """The sense's key."""
    lemma: str | None
    """None, like the next two, while the sense is not in the lexicon."""
    pos: str | None
    definition: str | None


@dataclass(frozen=True)
class Regrouped:
    """What `load_meanings` did."""

    corpus: str
    words: int
    """How many words the table names. A lemma counts once for each part of speech."""
    senses: int
    """How many of their senses now have a meaning of the corpus's own."""
    rows_scored: int
    """How many rows of the current run were scored again, for their `meaning_confidence`."""
    note: str | None = None
    """Why the current run could not be scored again, if it could not."""


class StoredGroups(NamedTuple):
    """The words that a table has regrouped."""

    entries: set[int]
    named: int
    """How many of the entries' senses have a name of the corpus's own."""
    sense_ids: list[int]
    """All the senses of the entries."""


class _Cell(NamedTuple):
    meaning: str
    place: str


def listing(session: Session, corpus: CorpusRow) -> list[OwnMeaning]:
    return session.rows_as(
        OwnMeaning, "feedback/own_meanings", corpus=corpus.id, lexicon=corpus.lexicon_id
    )


def store(
    session: Session, corpus: CorpusRow, rows: Iterable[tuple[str, Mapping[str, str]]]
) -> StoredGroups:
    """Give each word that the rows name just the groups that they state. Other words keep theirs.

    Where a word's senses now fall into other groups, its stored confidences no longer hold, and
    are cleared in every run.
    """
    cells, entries = _read(session, corpus, rows)
    before = meaning_names.of_entries(session, corpus.id, entries)
    names = _with_one_spelling(cells, meaning_names.of_entries(session, None, entries))
    own = tables.own_meanings
    keys = sa.select(tables.senses.c.key).where(tables.senses.c.entry_id.in_(entries))
    session.execute(own.delete().filter_by(corpus_id=corpus.id).where(own.c.sense_key.in_(keys)))
    session.insert_columns(
        own, corpus_id=[corpus.id] * len(names), sense_key=names.keys(), name=names.values()
    )
    after = meaning_names.of_entries(session, corpus.id, entries)
    moved = [sense for group in _groups(after) - _groups(before) for sense in group]
    if moved:
        session.execute(
            "feedback/clear_meaning_confidences", corpus=corpus.id, senses=json.dumps(moved)
        )
    return StoredGroups(entries, len(names), [sense.id for sense in after])


def _read(
    session: Session, corpus: CorpusRow, rows: Iterable[tuple[str, Mapping[str, str]]]
) -> tuple[dict[str, _Cell], set[int]]:
    """By sense key, the meaning that the table gives it; and the entries of those senses."""
    cells: dict[str, _Cell] = {}
    entries = set()
    for place, row in rows:
        name = " ".join(row["meaning"].split())
        if not (name or row["sense"]):
            continue
        try:
            _check_name(name)
            for sense in _senses_in(session, corpus, row["sense"]):
                earlier = cells.setdefault(sense.key, _Cell(name, place))
                if meaning_names.plain(earlier.meaning) != meaning_names.plain(name):
                    raise InputError(
                        f"{earlier.place} already puts {sense.key} under '{earlier.meaning}'. "
                        "A sense has one meaning, so delete one of the rows."
                    )
                entries.add(sense.entry_id)
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
    if not entries:
        raise InputError("The table names no sense. Give a row for each sense of each meaning.")
    return cells, entries


def _check_name(name: str) -> None:
    if name.lower() in (naming.NONE, UNDO) or name.isdecimal():
        raise InputError(f"'{name}' already means something in a correction. Give another name.")


def _senses_in(session: Session, corpus: CorpusRow, name: str) -> list[naming.Sense]:
    """A key or a name such as bank.n.02 is one word's sense. A synset's id is all its words'."""
    if not name:
        raise InputError("It names no sense. Fill in the column `sense`, or delete the row.")
    named = catalogue.look_up(session, corpus.lexicon_id, name)
    # A meaning is looked for among the dictionary's, so that loading a table twice changes nothing.
    senses = naming.senses_named(session, corpus._replace(id=0), name)
    is_one_word = named and (named.sense_id or catalogue.is_numbered_name(name))
    return senses[:1] if is_one_word else senses


def _with_one_spelling(cells: Mapping[str, _Cell], senses: list[MeaningSense]) -> dict[str, str]:
    """By sense key, its own name. A word's names that differ only in their capitals are one."""
    kept = [sense for sense in senses if not (sense.key in cells and cells[sense.key].meaning)]
    spellings = {(s.entry_id, meaning_names.plain(s.meaning)): s.meaning for s in kept}
    names = {}
    for sense in senses:
        if sense.key in cells and (name := cells[sense.key].meaning):
            word_and_name = sense.entry_id, meaning_names.plain(name)
            names[sense.key] = spellings.setdefault(word_and_name, name)
    return names


def _groups(senses: list[MeaningSense]) -> set[frozenset[int]]:
    by_meaning: dict[tuple[int, str], set[int]] = {}
    for sense in senses:
        by_meaning.setdefault((sense.entry_id, sense.meaning), set()).add(sense.id)
    return set(map(frozenset, by_meaning.values()))
