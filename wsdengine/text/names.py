"""Decide which names WordNet really has: Mr. Baker bakes nothing, and Susan is not Adam Smith."""

from collections import defaultdict
from dataclasses import dataclass

from wsdengine.records import Kind
from wsdengine.text.entry_index import NONE, EntryIndex
from wsdengine.text.features import GROUP, PERSON, PLACE

_KINDS = {
    PERSON: Kind.PERSON | Kind.OWN,
    GROUP: Kind.BODY | Kind.OWN,
    PLACE: Kind.BODY | Kind.PROPER | Kind.OWN,
}


@dataclass
class Name:
    """A run of name words. `entry` is the noun entry that spans all of it but its titles."""

    label: int
    words: list[str]
    entry: int
    has_title: bool


def resolve(names: list[Name], index: EntryIndex) -> list[tuple[int, int]]:
    """The entry and kinds of sense that each name in one passage may have, or (NONE, 0)."""
    # Who bears each surname here: an entry for a known person, NONE for a stranger.
    bearers: dict[str, set[int]] = defaultdict(set)
    titled = set()
    for name in names:
        if name.label == PERSON and len(name.words) > 1:
            is_known = index.kinds[name.entry] & Kind.PERSON
            for word in (name.words[0], name.words[-1]):
                bearers[word].add(name.entry if is_known and word == name.words[-1] else NONE)
        elif name.has_title:
            titled.add(name.words[-1])

    def meaning(name: Name) -> tuple[int, int]:
        kinds, word = int(index.kinds[name.entry]), name.words[-1]
        if len(name.words) > 1:
            return name.entry, kinds & ~Kind.COMMON
        if name.label != PLACE and word in bearers:
            known = bearers[word] - {NONE}
            is_one = len(bearers[word]) == len(known) == 1
            return (known.pop(), Kind.PERSON) if is_one else (NONE, 0)
        if name.label != PLACE and word in titled:
            return NONE, 0
        allowed = _KINDS[name.label]
        if name.label == PERSON and not index.names_one_person(name.entry):
            allowed = Kind.OWN
        return name.entry, kinds & allowed

    return [found if found[1] else (NONE, 0) for found in map(meaning, names)]
