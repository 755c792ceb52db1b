"""Find who a lone surname stands for. After "Susan Smith", "Smith" is not Adam Smith."""

from collections import defaultdict

import numpy as np

from wsdengine.text.entry_index import NONE
from wsdengine.text.tagging.features import PERSON, STRANGER, TokenisedText
from wsdengine.text.tagging.surroundings import Surroundings
from wsdengine.text.tagging.units import Units
from wsdengine.text.tagging.vocabulary import Flag

_TRACED_CERTAINTY = 0.9


def resolve(text: TokenisedText, around: Surroundings, units: Units) -> None:
    """Where a passage gives a name in full, that overrules the tagger on the name's lone words."""
    # For a passage and a word: the entry of each person who bears it, or NONE for a stranger.
    bearers: dict[tuple[int, str], set[int]] = defaultdict(set)
    lone = []
    for name in _names(text, units):
        first, last = name[0], units.last.item(name[-1])
        if first == last:
            lone.append(first)
            continue
        if len(name) > 1:
            units.entry[name] = NONE
        passage = around.passage.item(first)
        bearers[passage, around.word(first)].add(NONE)
        bearers[passage, around.word(last)].add(units.entry.item(first))

    for at in lone:
        if people := bearers.get((around.passage.item(at), around.word(at))):
            units.label[at] = PERSON
            units.settle(np.array(at), min(people) if len(people) == 1 else NONE, _TRACED_CERTAINTY)


def _names(text: TokenisedText, units: Units) -> list[list[int]]:
    """The positions of the units in each person's name."""
    is_part = (units.label == PERSON) | (units.label == STRANGER)
    at = np.flatnonzero(is_part & units.is_unit & text.tokens.has(Flag.CAPITAL))
    if not len(at):
        return []
    # An initial's full stop, or a hyphen, may stand between two parts.
    ends = units.last[at[:-1]]
    is_mark = text.tokens.has(Flag.FULL_STOP | Flag.HYPHEN)[ends + 1]
    goes_on = (at[1:] == ends + 1 + is_mark) & (text.sentence[at[1:]] == text.sentence[ends])
    names = [[at.item(0)]]
    for part, continues_name in zip(at[1:].tolist(), goes_on.tolist(), strict=True):
        if continues_name:
            names[-1].append(part)
        else:
            names.append([part])
    return names
