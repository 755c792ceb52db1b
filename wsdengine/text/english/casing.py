"""Say what each word's letter case tells of its sense, as far as the tagger trusts it."""

import numpy as np

from wsdengine.records import Kind
from wsdengine.text.english.morphology import NOUN
from wsdengine.text.entry_index import EntryIndex
from wsdengine.text.tagging.features import PERSON, PROPER, Style, TokenisedText
from wsdengine.text.tagging.surroundings import Surroundings
from wsdengine.text.tagging.units import Units
from wsdengine.text.tagging.vocabulary import Flag
from wsdengine.text.words import CAPITALISED, LetterCase


def read_case(text: TokenisedText, around: Surroundings, index: EntryIndex, units: Units) -> None:
    """Set each unit's `letter_case`, and the `kinds` of sense that agree with it."""
    case = _as_written(text, around, units)
    is_small = (case == LetterCase.LOWER) | (case == LetterCase.CARELESS)
    kinds = np.where(is_small, Kind.COMMON, CAPITALISED)
    kinds[case == LetterCase.SILENT] = Kind.COMMON | CAPITALISED

    # The tagger says that "State and local" has a common noun, and "flew to turkey" a name. The
    # case then counts for nothing, and the context decides.
    is_common, is_proper = units.label == NOUN, units.label == PROPER
    is_misleading = np.where(is_small, is_proper, is_common)
    # It also knows that the capital of "Turkey borders Greece" is not only the sentence's.
    case[is_proper & (case == LetterCase.SILENT)] = LetterCase.CAPITAL
    case[is_misleading] = LetterCase.SILENT
    kinds[is_common] = Kind.COMMON
    kinds[is_proper] = CAPITALISED
    kinds[index.kinds[units.entry] & kinds == 0] = Kind.COMMON | CAPITALISED

    is_person = units.label == PERSON
    case[is_person], kinds[is_person] = LetterCase.SETTLED, Kind.PERSON
    units.letter_case, units.kinds = case, kinds


def _as_written(text: TokenisedText, around: Surroundings, units: Units) -> np.ndarray:
    tokens = text.tokens
    is_headline = text.style == Style.HEADLINE
    has_capital = tokens.has(Flag.CAPITAL) | tokens.has(Flag.CAPITAL)[units.last]

    cases = np.where(text.style == Style.CARELESS, LetterCase.CARELESS, LetterCase.LOWER)
    cases[has_capital] = LetterCase.CAPITAL
    cases[has_capital & around.is_first_word] = LetterCase.SILENT
    cases[tokens.has(Flag.UPPER)] = LetterCase.UPPER
    cases[has_capital & is_headline] = LetterCase.SILENT
    return cases
