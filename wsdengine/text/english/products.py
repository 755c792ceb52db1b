"""Well-known products and firms that are named with a common word, and so get no sense."""

import numpy as np

from wsdengine.records import Kind
from wsdengine.text.english.morphology import NOUN
from wsdengine.text.english.stopwords import word_set
from wsdengine.text.entry_index import NONE, EntryIndex
from wsdengine.text.tagging.features import PERSON, Style, TokenisedText
from wsdengine.text.tagging.surroundings import Surroundings
from wsdengine.text.tagging.units import Units
from wsdengine.text.tagging.vocabulary import Flag

# Even at the start of a sentence, these are likelier to be the product than the noun.
_SELDOM_NOUNS = word_set(
    """
    slack outlook excel zoom chrome safari twitter discord docker git android kindle tinder notion
    amazon acrobat thunderbird
    """
)
_PRODUCTS = _SELDOM_NOUNS | word_set(
    """
    word teams windows edge access signal telegram messenger steam apple oracle shell target stripe
    python ruby rust swift react spark angular flask unity sheets slides maps
    """
)


def silence(text: TokenisedText, around: Surroundings, index: EntryIndex, units: Units) -> None:
    """Drop the "Word" of "type it in Word", but not that of "the Word of God"."""
    tokens = text.tokens
    at = np.flatnonzero(tokens.has(Flag.CAPITAL) & units.is_single & (units.entry != NONE))
    at = around.those_among(at, _PRODUCTS)
    if not len(at):
        return
    kinds = index.kinds[units.entry[at]]
    is_before_small_word = text.of_next(tokens.has(Flag.LOWER))[at]
    is_in_prose = (text.style[at] != Style.HEADLINE) | is_before_small_word

    # "The Amazon" is a river, but "the Android app" is no robot's.
    is_modifier = text.of_next(units.label == NOUN)[at] & (kinds == Kind.COMMON)
    is_bare = ~text.of_previous(tokens.has(Flag.DETERMINER))[at] | is_modifier

    is_seldom_noun = around.is_among(at, _SELDOM_NOUNS) & (index.pos[units.entry[at]] == NOUN)
    is_named = ~around.is_first_word[at] | is_seldom_noun | (units.label[at] >= PERSON)
    units.is_unit[at[is_in_prose & is_bare & is_named & (kinds & Kind.OWN == 0)]] = False
