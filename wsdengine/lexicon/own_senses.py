"""Turn a user's plain table of senses into a lexicon extension."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import NamedTuple

import sqlalchemy as sa
from wn.constants import LEXICOGRAPHER_FILES

from wsdengine.db import tables
from wsdengine.db.database import Session
from wsdengine.db.rows import LexiconRow
from wsdengine.errors import InputError, LexiconError
from wsdengine.lexicon import catalogue
from wsdengine.lexicon.content import Lmf
from wsdengine.text.english.morphology import POS, lemma_form, pos_letter

_VERSION = "own"
_NO_FILE = 99
"""The lexicographer file's number in the key of a sense that has no hypernym."""


class _Hypernym(NamedTuple):
    name: str
    supersense: str | None


class _EarlierSense(NamedTuple):
    lemma: str
    pos: str
    key: str
    definition: str
    is_retired: bool


@dataclass
class _TableSense:
    written: str
    pos: str
    definition: str
    hypernym: _Hypernym | None = None
    examples: list[str] = field(default_factory=list)
    key: str = ""

    @property
    def lemma(self) -> str:
        return lemma_form(self.written)


def as_extension(
    session: Session, base: LexiconRow, name: str, rows: Iterable[tuple[str, Mapping[str, str]]]
) -> Lmf:
    """Each row, with its place, has lemma, pos, definition, and maybe a hypernym and examples."""
    name = re.sub(r"\W+", "_", name.lower())
    senses = _read_senses(session, base.id, rows)
    earlier = session.rows_as(
        _EarlierSense, "feedback/earlier_own_senses", extension=f"{name}:{_VERSION}"
    )
    _give_keys(senses, earlier, name)
    base_id, _, base_version = base.name.partition(":")
    return {
        "id": name,
        "version": _VERSION,
        "label": "Senses from a table",
        "language": base.language,
        "extends": {"id": base_id, "version": base_version},
        "entries": [_lmf_entry(sense, name) for sense in senses],
        "synsets": [_lmf_synset(sense, name) for sense in senses],
    }


def _read_senses(
    session: Session, lexicon_id: int, rows: Iterable[tuple[str, Mapping[str, str]]]
) -> list[_TableSense]:
    """Rows that repeat a definition add examples to one sense."""
    senses: dict[tuple[str, str, str], _TableSense] = {}
    for place, row in rows:
        pos = pos_letter(row["pos"])
        if not (row["lemma"] and row["definition"] and pos):
            raise LexiconError(
                f"{place} needs a lemma, a definition, and a part of speech (n, v, a or r). "
                "Fill it in, or delete the row."
            )
        new = _TableSense(row["lemma"], pos, row["definition"])
        sense = senses.setdefault((new.lemma, pos, new.definition), new)
        for column, cell in row.items():
            if column.startswith("example"):
                sense.examples += [line.strip() for line in cell.splitlines() if line.strip()]
        if row.get("hypernym"):
            try:
                synset_id, _ = catalogue.resolve(session, lexicon_id, row["hypernym"])
            except InputError as error:
                raise LexiconError(f"{place}: {error}") from None
            query = sa.select(tables.synsets.c.name, tables.synsets.c.supersense)
            sense.hypernym = session.row_as(_Hypernym, query.filter_by(id=synset_id))
    return list(senses.values())


def _give_keys(senses: list[_TableSense], earlier: list[_EarlierSense], name: str) -> None:
    """Corrections and rules name a sense by its key, so it keeps that key when the table is
    edited or sorted, and the key of a deleted sense never passes to a neighbour."""
    earlier_of: dict[tuple[str, str], list[_EarlierSense]] = defaultdict(list)
    for old in earlier:
        earlier_of[old.lemma, old.pos].append(old)
    pairs = [
        (sense, old)
        for sense in senses
        for old in earlier_of[sense.lemma, sense.pos]
        if not old.is_retired or old.definition == sense.definition
    ]
    pairs.sort(key=lambda pair: -_likeness(pair[0].definition, pair[1].definition))
    taken = set()
    for sense, old in pairs:
        if not sense.key and old.key not in taken:
            sense.key = old.key
            taken.add(old.key)

    last_number = {
        word: max((_number_in(old.key) for old in olds), default=0)
        for word, olds in earlier_of.items()
    }
    for sense in senses:
        if not sense.key:
            last_number[sense.lemma, sense.pos] += 1
            sense.key = _new_key(sense, last_number[sense.lemma, sense.pos], name)


def _likeness(definition: str, other: str) -> float:
    return SequenceMatcher(None, definition.split(), other.split()).ratio()


def _new_key(sense: _TableSense, number: int, name: str) -> str:
    """In Princeton's form, with the table's name where a satellite has its head word."""
    supersense = sense.hypernym.supersense if sense.hypernym else None
    file_number = LEXICOGRAPHER_FILES.get(supersense or "", _NO_FILE)
    lemma = sense.lemma.replace(" ", "_")
    return f"{lemma}%{POS.index(sense.pos) + 1}:{file_number:02}:{number:02}:{name}:"


def _number_in(key: str) -> int:
    return int(key.split(":")[-3])


def _synset_id(sense: _TableSense, name: str) -> str:
    return f"{name}-{sense.lemma.replace(' ', '_')}-{sense.pos}-{_number_in(sense.key)}"


def _lmf_entry(sense: _TableSense, name: str) -> Lmf:
    synset_id = _synset_id(sense, name)
    return {
        "id": f"{synset_id}-e",
        "lemma": {"writtenForm": sense.written, "partOfSpeech": sense.pos},
        "senses": [
            {"id": f"{synset_id}-s", "synset": synset_id, "meta": {"identifier": sense.key}}
        ],
    }


def _lmf_synset(sense: _TableSense, name: str) -> Lmf:
    synset: Lmf = {
        "id": _synset_id(sense, name),
        "partOfSpeech": sense.pos,
        "definitions": [{"text": sense.definition}],
        "examples": [{"text": example} for example in sense.examples],
    }
    if sense.hypernym:
        synset["lexfile"] = sense.hypernym.supersense
        synset["relations"] = [{"relType": "hypernym", "target": sense.hypernym.name}]
    return synset
