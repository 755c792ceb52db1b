"""Decide which names WordNet really has: Mr. Baker bakes nothing, and Susan is not Adam Smith."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from wsdengine.records import Kind
from wsdengine.text.english.casing import EVERYDAY_WEIGHT
from wsdengine.text.english.morphology import NOUN
from wsdengine.text.english.stopwords import TITLES
from wsdengine.text.entry_index import NONE, EntryIndex
from wsdengine.text.tagging.features import GROUP, PERSON, PLACE, TokenisedText
from wsdengine.text.tagging.surroundings import Surroundings
from wsdengine.text.tagging.units import Units
from wsdengine.text.tagging.vocabulary import Flag
from wsdengine.text.words import LetterCase

_THINGS = Kind.BODY | Kind.PROPER
_ANY_NAME = _THINGS | Kind.PERSON


class _Part(NamedTuple):
    """One unit of a name."""

    first_token: int
    last_token: int
    label: int
    entry: int
    is_title: bool
    follows_title: bool


class Name(NamedTuple):
    """A run of name words, without the titles before it."""

    first_token: int
    label: int
    words: list[str]
    entry: int
    """The noun entry that spans all of it, or NONE."""
    has_title: bool


class Meaning(NamedTuple):
    entry: int
    kinds: int


_STRANGER = Meaning(NONE, 0)


def resolve(text: TokenisedText, around: Surroundings, index: EntryIndex, units: Units) -> None:
    """Give each name the entry that it stands for, or none."""
    if not (units.label >= PERSON).any():
        return
    by_passage: dict[int, list[Name]] = defaultdict(list)
    for run in _runs(text, around, units):
        if name := _name(run, around, units):
            by_passage[around.passage.item(name.first_token)].append(name)
    # The words of a name have no senses of their own.
    units.entry[units.label >= PERSON] = NONE
    for names in by_passage.values():
        people = _People(names, index)
        for name in names:
            at, meaning = name.first_token, people.meaning(name)
            if meaning is _STRANGER:
                continue
            units.entry[at], units.kinds[at] = meaning
            # "The House" may yet be any house, but Shakespeare and New York are settled.
            if meaning.kinds & Kind.PERSON or len(name.words) > 1:
                units.letter_case[at] = LetterCase.SETTLED
            elif units.letter_case[at] == LetterCase.SILENT:
                units.letter_case[at] = LetterCase.CAPITAL


def _runs(text: TokenisedText, around: Surroundings, units: Units) -> list[list[_Part]]:
    """The units of each unbroken run of name words, less its full stops and hyphens."""
    tokens = text.tokens
    is_mark = tokens.has(Flag.FULL_STOP | Flag.HYPHEN)
    at = np.flatnonzero(
        units.is_unit & (units.label >= PERSON) & (tokens.has(Flag.CAPITAL) | is_mark)
    )
    goes_on = (at[1:] == units.last[at[:-1]] + 1) & text.continues[at[1:] - 1]
    run_numbers = np.cumsum(np.append(False, ~goes_on))[: len(at)][~is_mark[at]]
    at = at[~is_mark[at]]

    before = np.maximum(at - 1 - tokens.has(Flag.FULL_STOP)[at - 1], 0)
    follows_title = (before < at) & (text.sentence[before] == text.sentence[at])
    follows_title &= tokens.has(Flag.CAPITAL)[before] & around.is_among(before, TITLES)
    is_title = around.is_among(at, TITLES) & (units.last[at] == at)

    columns = at, units.last[at], units.label[at], units.entry[at], is_title, follows_title
    parts = map(_Part, *(column.tolist() for column in columns))
    runs: dict[int, list[_Part]] = defaultdict(list)
    for number, part in zip(run_numbers.tolist(), parts, strict=True):
        runs[number].append(part)
    return list(runs.values())


def _name(run: list[_Part], around: Surroundings, units: Units) -> Name | None:
    """The name in a run, if it is more than titles. Its titles become nouns."""
    has_title = run[0].follows_title or run[0].is_title
    while run and run[0].is_title:
        units.label[run.pop(0).first_token] = NOUN
    if not run:
        return None
    # Like "Mr", this one only marks a name.
    if has_title and around.word(run[0].first_token - 1) == "miss":
        units.entry[run[0].first_token - 1] = NONE
    return Name(
        first_token=run[0].first_token,
        label=PERSON if has_title else run[-1].label,
        words=around.words(slice(run[0].first_token, run[-1].last_token + 1)),
        entry=run[0].entry if len(run) == 1 else NONE,
        has_title=has_title,
    )


class _People:
    """Who is named in one passage, so that a lone surname can be traced to its bearer."""

    def __init__(self, names: list[Name], index: EntryIndex) -> None:
        self._index = index
        self._bearers: dict[str, set[int]] = defaultdict(set)
        """An entry for a person whom the lexicon has, and NONE for a stranger."""
        self._titled = set()
        for name in names:
            if name.label == PERSON and len(name.words) > 1:
                is_known = index.kinds.item(name.entry) & Kind.PERSON
                self._bearers[name.words[-1]].add(name.entry if is_known else NONE)
                self._bearers[name.words[0]].add(NONE)
            elif name.has_title:
                self._titled.add(name.words[-1])

    def meaning(self, name: Name) -> Meaning:
        word = name.words[-1]
        if len(name.words) > 1:
            return self._within(name.entry, _ANY_NAME)
        if name.label != PLACE and word in self._bearers:
            bearer, *others = self._bearers[word]
            return _STRANGER if others else self._within(bearer, Kind.PERSON)
        if name.label != PLACE and word in self._titled:
            return _STRANGER
        kinds = self._index.kinds.item(name.entry)
        if kinds & Kind.OWN:
            return self._within(name.entry, _THINGS)
        # A "Moon" or a "Green" in a story is seldom the one whom the lexicon knows.
        is_everyday = (
            kinds & Kind.COMMON and self._index.weights.item(name.entry) >= EVERYDAY_WEIGHT
        )
        if name.label == PERSON and self._index.names_one_person(name.entry) and not is_everyday:
            return self._within(name.entry, Kind.PERSON)
        # Firms and products borrow the names of gods and rivers, so a group must be a body.
        if name.label == PLACE or (name.label == GROUP and kinds & Kind.BODY):
            return self._within(name.entry, _THINGS)
        return _STRANGER

    def _within(self, entry: int, allowed: int) -> Meaning:
        kinds = self._index.kinds.item(entry) & allowed
        return Meaning(entry, kinds) if kinds else _STRANGER
