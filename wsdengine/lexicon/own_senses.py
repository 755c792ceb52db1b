"""Turn a user's plain table of senses into a lexicon extension."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import sqlalchemy as sa
from wn.constants import LEXICOGRAPHER_FILES

from wsdengine.db import tables
from wsdengine.db.database import Session
from wsdengine.db.rows import LexiconRow, SynsetRow
from wsdengine.errors import InputError, LexiconError
from wsdengine.lexicon import catalogue
from wsdengine.lexicon.content import Lmf
from wsdengine.lexicon.definitions import likeness
from wsdengine.lexicon.replacing import SAME_AS
from wsdengine.text.english.morphology import POS, lemma_form, pos_letter

_VERSION = "own"
_NOTHING = "none"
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
    examples: str
    is_retired: bool


@dataclass
class _TableSense:
    written: str
    pos: str
    definition: str
    hypernym: _Hypernym | None = None
    examples: list[str] = field(default_factory=list)
    key: str = ""
    replaces: str = ""
    """What the column `replaces` says: the name of a sense, or `none`."""
    place: str = ""
    same_synset: str | None = None
    """The synset of the supplement that it replaces."""

    @property
    def lemma(self) -> str:
        return lemma_form(self.written)


def as_extension(
    session: Session, base: LexiconRow, name: str, rows: Iterable[tuple[str, Mapping[str, str]]]
) -> Lmf:
    """Each row, with its place, has lemma, pos, definition, and maybe a hypernym and examples.

    Its cell `replaces` can name the supplement's sense, or an earlier one of the table's, whose
    place it takes. Otherwise that is judged from the definitions.
    """
    name = re.sub(r"\W+", "_", name.lower())
    senses = _read_senses(session, base.id, rows)
    earlier = session.rows_as(
        _EarlierSense, "feedback/earlier_own_senses", extension=f"{name}:{_VERSION}"
    )
    for sense in senses:
        _follow_replaces(session, base, sense, earlier)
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
        if row.get("replaces"):
            sense.replaces, sense.place = row["replaces"], place
        if row.get("hypernym"):
            try:
                synset_id, _ = catalogue.resolve(session, lexicon_id, row["hypernym"])
            except InputError as error:
                raise LexiconError(f"{place}: {error}") from None
            query = sa.select(tables.synsets.c.name, tables.synsets.c.supersense)
            sense.hypernym = session.row_as(_Hypernym, query.filter_by(id=synset_id))
    return list(senses.values())


def _follow_replaces(
    session: Session, base: LexiconRow, sense: _TableSense, earlier: list[_EarlierSense]
) -> None:
    """Give a sense the earlier key that its cell `replaces` names, or the supplement's synset."""
    if sense.replaces.lower() in ("", _NOTHING):
        return
    word = sense.lemma, sense.pos
    if any((old.key, old.lemma, old.pos) == (sense.replaces, *word) for old in earlier):
        sense.key = sense.replaces
        return
    named = catalogue.look_up(session, base.id, sense.replaces)
    query = sa.select(tables.synsets).filter_by(id=named.synset_id if named else 0)
    synset = session.row_as(SynsetRow, query.filter_by(extension_id=base.supplement_id or 0))
    if synset is None or (lemma_form(synset.lemmas), synset.pos) != word:
        raise LexiconError(
            f"{sense.place} cannot replace '{sense.replaces}'. Name one of the supplement's senses "
            f"of '{sense.lemma}', give a key that this table's sense had before, or write none."
        )
    sense.same_synset = synset.name


def _give_keys(senses: list[_TableSense], earlier: list[_EarlierSense], name: str) -> None:
    """Corrections and rules name a sense by its key, so it keeps that key when the table is
    edited or sorted, and the key of a deleted sense never passes to another."""
    earlier_of: dict[tuple[str, str], list[_EarlierSense]] = defaultdict(list)
    for old in earlier:
        earlier_of[old.lemma, old.pos].append(old)
    taken = {sense.key for sense in senses if sense.key}
    if len(taken) < sum(1 for sense in senses if sense.key):
        raise LexiconError("Two senses give one key under `replaces`. Only one can keep it.")
    pairs = [
        (sense, old)
        for sense in senses
        for old in earlier_of[sense.lemma, sense.pos]
        if _sameness(sense, old)
    ]
    pairs.sort(key=lambda pair: (-_sameness(*pair), pair[1].is_retired))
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


def _sameness(sense: _TableSense, old: _EarlierSense) -> float:
    """0 unless a sense is an earlier one, perhaps reworded. The surer that is, the higher."""
    if sense.definition == old.definition:
        return 3
    if old.is_retired:
        return 0
    alike = likeness(sense.lemma, sense.definition, old.definition)
    shares_example = not set(sense.examples).isdisjoint(old.examples.splitlines())
    return 1 + alike.share if alike.says_the_same or shares_example else 0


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
    links = []
    if sense.hypernym:
        synset["lexfile"] = sense.hypernym.supersense
        links.append({"relType": "hypernym", "target": sense.hypernym.name})
    if sense.same_synset:
        links.append({"relType": SAME_AS, "target": sense.same_synset})
    elif sense.replaces.lower() == _NOTHING:
        links.append({"relType": SAME_AS, "target": synset["id"]})  # It equals only itself.
    if links:
        synset["relations"] = links
    return synset
