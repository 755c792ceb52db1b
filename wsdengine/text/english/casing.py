"""Read each word's letter case: which senses it favours, and whether it casts doubt on all."""

import numpy as np

from wsdengine.records import Kind
from wsdengine.text.english import spellings
from wsdengine.text.english.morphology import ADJECTIVE, NOUN, POS
from wsdengine.text.english.stopwords import word_set
from wsdengine.text.entry_index import NONE, EntryIndex
from wsdengine.text.tagging.features import CLASSES, GROUP, PERSON, Style, TokenisedText
from wsdengine.text.tagging.surroundings import Surroundings
from wsdengine.text.tagging.units import Units
from wsdengine.text.tagging.vocabulary import Flag
from wsdengine.text.words import LetterCase

_CAPITALISED = Kind.PROPER | Kind.BODY
# An entry with a lower weight was seen at most once or twice in WordNet's tagged text.
EVERYDAY_WEIGHT = 4
_FREQUENT_WEIGHT = 10

# What is left of a word's certainty in each doubtful case. These are judged, not fitted: no
# labelled text has enough such words.
_DEFINED_TERM = 0.8  # "the Committee" may be short for a name
_UNEXPLAINED_CAPITAL = 0.7  # "Outlook" may be a product
_MISSING_CAPITAL = 0.6  # "aether" is not the god Aether
_RARE_SHORT_WORD = 0.55  # WordNet has few of the things that "CAT" or "ert" can stand for
_BESIDE_A_NUMBER = 0.97


# Nouns that are used like names, with a capital and no article.
_USED_AS_NAMES = word_set(
    """
    parliament government cabinet council congress senate mother father mom mommy mum mummy dad
    daddy mama papa grandma grandpa granny
    """
)
# The tagger's probability for a noun, above which a capital that is explained makes no name.
_PERHAPS_A_NOUN = 0.1


def adopt_common_nouns(
    text: TokenisedText, around: Surroundings, scores: np.ndarray, index: EntryIndex, units: Units
) -> None:
    """Make nouns of some lone words that the tagger took for names, by their capital or place."""
    tokens = text.tokens
    is_name = units.label >= PERSON
    if not is_name.any():
        return
    is_part = text.is_joining_hyphen | (is_name & tokens.has(Flag.CAPITAL | Flag.LOWER))
    is_lone = is_name & units.is_single & ~text.of_previous(is_part) & ~text.of_next(is_part)
    at = np.flatnonzero(is_lone)
    noun = np.where(tokens.exact[at, NOUN] != NONE, tokens.exact[at, NOUN], tokens.base[at, NOUN])
    kinds = index.kinds[noun]
    is_common = kinds & Kind.COMMON != 0

    # "The Committee met" and "the Commission report", but not "the Baker family".
    is_term = text.of_previous(tokens.has(Flag.DETERMINER))[at] & ~tokens.has(Flag.UPPER)[at]
    is_plain_noun = (kinds & Kind.PERSON == 0) & (index.weights[noun] >= _FREQUENT_WEIGHT)
    is_term &= is_common & (is_plain_noun | ~text.of_next(units.label == NOUN)[at])
    is_term &= (units.label[at] != PERSON) | (index.weights[noun] >= EVERYDAY_WEIGHT)
    # A user's own sense must not win by a capital, nor lose by one.
    has_own_sense = is_common & (kinds & Kind.OWN != 0)
    # "fbi" and "PCR" are names only in that they are spelt like nothing else.
    is_spelt_out = tokens.has(Flag.LOWER | Flag.UPPER)[at] & (units.label[at] == GROUP)
    is_spelt_out &= ~is_common & (kinds & _CAPITALISED != 0)

    is_used_as_name = is_common & around.is_among(at, _USED_AS_NAMES)

    odds = np.exp(scores[at, :CLASSES] - scores[at, :CLASSES].max(1, keepdims=True))
    may_be_noun = (odds[:, NOUN] >= _PERHAPS_A_NOUN * odds.sum(1)) & (kinds & Kind.PERSON == 0)
    # "Drought ruins crops", unless the passage also has "Drought" inside a sentence.
    is_first = around.is_first_word[at]
    noun_of_token = np.full(len(tokens), NONE)
    noun_of_token[at] = noun
    is_opening = is_first & is_common & may_be_noun
    is_opening &= ~around.is_like_any(at, at[~is_first], noun_of_token)
    # "Medicaid" and "Anglican" are written with a capital wherever they stand.
    is_proper_noun = (kinds == Kind.PROPER) & (units.label[at] != PERSON)
    is_proper_noun &= may_be_noun | (tokens.exact[at, ADJECTIVE] != NONE)

    is_adopted = is_term | has_own_sense | is_spelt_out
    is_adopted |= is_used_as_name | is_opening | is_proper_noun
    at = at[is_adopted]
    units.label[at] = NOUN
    units.settle(at, noun[is_adopted], _DEFINED_TERM)


def read_case(text: TokenisedText, around: Surroundings, index: EntryIndex, units: Units) -> None:
    """Set each unit's `letter_case`, and its `kinds`: those that agree, if its entry has any."""
    units.letter_case = _letter_cases(text, around, units)
    offered = index.kinds[units.entry]
    is_small = (units.letter_case == LetterCase.LOWER) | (units.letter_case == LetterCase.CARELESS)
    agreeing = np.where(is_small, Kind.COMMON, _CAPITALISED)
    # A place or a body has no plural, so "the States" are not the State Department.
    is_plural = units.is_single & (units.entry == text.tokens.base[:, NOUN])
    agreeing[is_plural & ~is_small] = Kind.PROPER
    is_silent = units.letter_case == LetterCase.SILENT
    disagrees = (offered & agreeing == 0) & ~is_silent
    units.kinds = np.where(is_silent | disagrees, Kind.COMMON | _CAPITALISED, agreeing)
    # One person is only ever the sense of a name.
    units.entry[(offered & units.kinds == 0) & (units.label < PERSON)] = NONE
    _doubt(text, index, units, disagrees & (units.label < PERSON))


def _letter_cases(text: TokenisedText, around: Surroundings, units: Units) -> np.ndarray:
    tokens = text.tokens
    is_headline = text.style == Style.HEADLINE
    has_capital = tokens.has(Flag.CAPITAL) | tokens.has(Flag.CAPITAL)[units.last]

    cases = np.where(text.style == Style.CARELESS, LetterCase.CARELESS, LetterCase.LOWER)
    cases[has_capital] = LetterCase.CAPITAL
    cases[has_capital & around.is_first_word] = LetterCase.SILENT
    cases[tokens.has(Flag.UPPER)] = LetterCase.UPPER
    cases[has_capital & is_headline] = LetterCase.SILENT
    return cases


def _doubt(text: TokenisedText, index: EntryIndex, units: Units, disagrees: np.ndarray) -> None:
    """Lower the certainty of words that are probably not the entry that they are spelt like."""
    at = np.flatnonzero((units.entry != NONE) & units.is_single)
    flags, case, entry = text.tokens.flags[at], units.letter_case[at], units.entry[at]
    is_rare = index.weights[entry] < EVERYDAY_WEIGHT
    is_unfamiliar = is_rare & (flags & Flag.FAMILIAR == 0)
    is_short = (flags & Flag.SHORT != 0) | (case == LetterCase.UPPER)
    is_small = flags & Flag.LOWER != 0
    disagrees = disagrees[at]

    left = np.ones(len(at))
    left[disagrees & (case == LetterCase.LOWER) & is_rare] = _MISSING_CAPITAL
    is_noun = units.label[at] == NOUN
    is_determined = text.of_previous(text.tokens.has(Flag.DETERMINER))[at]
    left[disagrees & (case == LetterCase.CAPITAL) & is_noun & ~is_determined] = _UNEXPLAINED_CAPITAL
    left[is_short & is_unfamiliar] = _RARE_SHORT_WORD
    is_own = index.kinds[entry] & Kind.OWN != 0
    units.certainty[at] *= np.where(is_own, 1, left)

    # An unfamiliar string of letters is hardly ever an obscure organisation, nor an entry that
    # is written otherwise: MEK is an enzyme, "mek" is a typing error, and "RAS" is not a plural.
    is_obscure_body = index.kinds[entry] == Kind.BODY
    is_accident = is_short & is_unfamiliar & (is_obscure_body | disagrees)
    is_accident &= is_small | (case == LetterCase.UPPER) | is_obscure_body
    units.entry[at[is_accident & ~is_own]] = NONE


def expand_abbreviations(
    text: TokenisedText, around: Surroundings, index: EntryIndex, units: Units
) -> None:
    """Beside a number, "am" is a time, "mg" is no metal, and "Fig." is no fruit."""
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
            units.kinds[at] = Kind.COMMON | _CAPITALISED
            units.letter_case[at] = LetterCase.ABBREVIATED
            units.certainty[at] = _BESIDE_A_NUMBER
