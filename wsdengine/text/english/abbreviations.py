"""Read the short forms that have one meaning beside a number: units, times, months and figures."""

import numpy as np

from wsdengine.records import Kind
from wsdengine.text.english import spellings
from wsdengine.text.english.morphology import POS
from wsdengine.text.entry_index import NONE, EntryIndex
from wsdengine.text.tagging.features import TokenisedText
from wsdengine.text.tagging.surroundings import Surroundings
from wsdengine.text.tagging.units import Units
from wsdengine.text.tagging.vocabulary import Flag
from wsdengine.text.words import CAPITALISED, LetterCase

_BESIDE_A_NUMBER = 0.97  # the certainty of such a word


def expand(text: TokenisedText, around: Surroundings, index: EntryIndex, units: Units) -> None:
    """Give the "am" of "9 am", the "mg" of "5 mg" and the "Fig" of "Fig. 2" their meanings."""
    tokens = text.tokens
    if not tokens.has(Flag.ABBREVIATION).any():
        return
    is_number = tokens.has(Flag.NUMBER)
    follows_number = text.of_previous(is_number)
    follows_number |= text.of_previous(text.is_joining_hyphen & follows_number)
    precedes_number = text.of_next(is_number)
    precedes_number |= text.of_next(tokens.has(Flag.FULL_STOP) & precedes_number)
    is_alone = units.is_single | (text.of_next(tokens.has(Flag.FULL_STOP)) & units.is_unit)
    is_short_form = tokens.has(Flag.ABBREVIATION) & is_alone & (follows_number | precedes_number)
    for at in np.flatnonzero(is_short_form).tolist():
        short = spellings.ABBREVIATIONS[around.word(at)]
        fits = short.follows_number and follows_number[at]
        fits = fits or (short.precedes_number and precedes_number[at])
        in_full = index.spelt(short.in_full, short.pos)
        if fits and in_full != NONE:
            entry = index.spelt(short.lemma, short.pos)
            units.label[at], units.last[at] = POS.index(short.pos), at
            units.entry[at] = in_full if entry == NONE else entry
            units.other_entry[at] = in_full
            units.kinds[at] = Kind.COMMON | CAPITALISED
            units.letter_case[at] = LetterCase.ABBREVIATED
            units.certainty[at] = _BESIDE_A_NUMBER
