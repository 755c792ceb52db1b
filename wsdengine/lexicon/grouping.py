"""Give each sense of a lexicon its meaning, in the table `meanings`.

The dictionary groups and names the senses of common English words. Any other sense is a meaning
by itself, and is named from its synonyms, from the synset above it, or from its definition.
"""

import json
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from itertools import count, groupby
from operator import attrgetter
from typing import NamedTuple

from wsdengine.db import tables
from wsdengine.db.database import Session
from wsdengine.db.rows import LexiconRow
from wsdengine.lexicon import catalogue, dictionary

_VERSION = "1"
"""Raise it when this module would give other names, so that databases are given them again."""
_DEFINITION_WORDS = 5


class _Sense(NamedTuple):
    """A row of lexicon/senses_to_group.sql."""

    id: int
    entry_id: int
    key: str
    written: str
    synonyms: str
    definition: str | None
    synset_id: int
    replaced_by: int | None


def edition(lexicon: LexiconRow) -> str:
    """A fingerprint of the supplement and the meanings that this release gives a lexicon."""
    if catalogue.is_english(lexicon.language):
        return f"{_VERSION} {dictionary.digest()}"
    return _VERSION


def outdated(session: Session) -> list[LexiconRow]:
    """The lexicons whose supplement and meanings are missing, or are another release's."""
    return [base for base in catalogue.bases(session) if base.dictionary != edition(base)]


def store(session: Session, lexicon: LexiconRow, entries: Collection[int] | None = None) -> None:
    """Write the meanings of some of a lexicon's entries, or of them all."""
    chosen = {
        "lexicon": lexicon.id,
        "every_entry": entries is None,
        "entries": json.dumps(sorted(entries or ())),
    }
    senses = list(map(_Sense, *session.columns("lexicon/senses_to_group", **chosen)))
    wider = dict(zip(*session.columns("lexicon/wider_words", lexicon=lexicon.id), strict=True))
    grouped = _names_by_key() if catalogue.is_english(lexicon.language) else {}

    names: list[str] = []
    for _, of_entry in groupby(senses, attrgetter("entry_id")):
        names += _names_within_entry(list(of_entry), grouped, wider)
    session.execute("lexicon/delete_meanings", **chosen)
    session.insert_columns(tables.meanings, sense_id=[sense.id for sense in senses], name=names)


@contextmanager
def keeping_confidences_true(session: Session, lexicon: LexiconRow) -> Iterator[None]:
    """Where the enclosed work regroups a word, clear its rows' `meaning_confidence`."""
    before = session.rows("lexicon/meanings", lexicon=lexicon.id)
    yield
    if before:
        after = dict(session.rows("lexicon/meanings", lexicon=lexicon.id))
        if moved := [sense for sense, meaning in before if after[sense] != meaning]:
            session.execute("lexicon/clear_meaning_confidences", senses=json.dumps(moved))


def _names_by_key() -> dict[str, str]:
    names = {key: row.meaning for row in dictionary.meanings() for key in row.senses.split()}
    # Where Open English WordNet's sense stands in place of ours, it has our sense's meaning.
    for sense in dictionary.new_senses():
        if sense.key in names:
            for key in sense.oewn.split():
                names.setdefault(key, names[sense.key])
    return names


def _names_within_entry(
    senses: list[_Sense], grouped: Mapping[str, str], wider: Mapping[int, str]
) -> list[str]:
    """The senses come with the wordnet's first, so that no extension takes a name from them.

    Names go by key, so a retired sense shares its name with the one that now has its key.
    """
    names = {sense.key: grouped[sense.key] for sense in senses if sense.key in grouped}
    taken = {name.lower() for name in names.values()}
    replaced = {sense.replaced_by: sense for sense in senses if sense.replaced_by}
    for sense in senses:
        if sense.key not in names and sense.id not in replaced:
            offers = _possible_names(sense, wider.get(sense.synset_id, ""))
            names[sense.key] = next(name for name in offers if name.lower() not in taken)
            taken.add(names[sense.key].lower())
    # A user's sense that takes the place of one of ours takes its meaning too.
    for sense in senses:
        if sense.id in replaced:
            names[sense.key] = names[replaced[sense.id].key]
    return [names[sense.key] for sense in senses]


def _possible_names(sense: _Sense, wider_words: str) -> Iterator[str]:
    """The best first. It never ends, so one of them is always free."""
    word = sense.written.lower()
    synonyms = [other for other in sense.synonyms.split(", ") if other.lower() != word]
    # A capital marks the Latin name of a species, which tells a reader less than its kind does.
    yield from (other for other in synonyms if other.islower() or not sense.written.islower())
    yield from (other for other in wider_words.split(", ") if other and other.lower() != word)
    yield from synonyms
    opening = _opening_of(sense.definition or "") or sense.written
    yield opening
    yield from (f"{opening} {number}" for number in count(2))


def _opening_of(definition: str) -> str:
    """The first few words of a definition, after any remark in brackets."""
    if definition.startswith("("):
        definition = definition.partition(")")[2]
    clause = definition.partition(";")[0].partition("(")[0]
    return " ".join(clause.split()[:_DEFINITION_WORDS]).rstrip(",:.")
