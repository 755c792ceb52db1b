"""Take the sense away from acronyms that are only spelt like an entry.

A word alone cannot show this, so the rest of its passage decides. A user's own entry always stays.
"""

import re

import numpy as np

from wsdengine.records import Kind
from wsdengine.text.english.morphology import NOUN
from wsdengine.text.english.stopwords import word_set
from wsdengine.text.entry_index import EVERYDAY_WEIGHT, NONE, EntryIndex
from wsdengine.text.tagging.features import PROPER, Style, TokenisedText
from wsdengine.text.tagging.surroundings import Surroundings
from wsdengine.text.tagging.units import Units
from wsdengine.text.tagging.vocabulary import Flag

_EVERYDAY_ACRONYMS = word_set("us uk un eu tv pc cd id iq os uv dj gp mp ii iv dna rna")
_LONGEST_ACRONYM = 5
# A passage with this many acronyms that the lexicon lacks makes up its own.
_MANY_ACRONYMS = 3


def drop(text: TokenisedText, around: Surroundings, index: EntryIndex, units: Units) -> None:
    """Drop the acronyms that a passage defines itself, and short ones among many unknown ones.

    In a paper, "CI" is not the curie, and "LPS" are not records.
    """
    tokens = text.tokens
    at = np.flatnonzero(tokens.has(Flag.CAPITAL) & (tokens.end - tokens.start <= _LONGEST_ACRONYM))
    at = at[(units.entry[at] != NONE) & (units.last[at] == at)]
    if not len(at):
        return
    kinds = index.kinds[units.entry[at]]
    is_noun = np.isin(units.label[at], (NOUN, PROPER)) | (kinds & Kind.COMMON == 0)
    at = at[is_noun & (kinds & Kind.OWN == 0) & ~around.is_among(at, _EVERYDAY_ACRONYMS)]

    is_acronym = tokens.has(Flag.UPPER) & (text.style != Style.HEADLINE)
    unknown = around.count_in_passage(is_acronym & ~tokens.has(Flag.KNOWN), at)
    is_ordinary_word = index.kinds[units.entry[at]] == Kind.COMMON
    is_plural = units.entry[at] != tokens.exact[at, NOUN]
    has_two_letters = tokens.end[at] - tokens.start[at] == 2
    is_made_up = is_acronym[at] & (unknown >= _MANY_ACRONYMS)
    is_made_up &= is_ordinary_word | is_plural | has_two_letters
    # The plural of a symbol has a small "s", so "TLS" is never thallium.
    is_made_up |= is_acronym[at] & is_plural & (index.kinds[units.entry[at]] & Kind.COMMON == 0)

    # A rare string of two or three letters is seldom the obscure body that the lexicon lists.
    is_obscure = (index.kinds[units.entry[at]] == Kind.BODY) & ~tokens.has(Flag.FAMILIAR)[at]
    is_obscure &= tokens.has(Flag.SHORT)[at] & (index.weights[units.entry[at]] < EVERYDAY_WEIGHT)
    is_made_up |= is_acronym[at] & is_obscure

    between_marks = at[text.of_previous(tokens.has(Flag.PUNCTUATION))[at] & text.continues[at]]
    redefined = [one for one in between_marks.tolist() if _is_redefined(one, text, around, units)]
    if redefined:
        is_made_up |= around.is_like_any(at, np.array(redefined), units.entry)
    units.entry[at[is_made_up]] = NONE


def _is_redefined(at: int, text: TokenisedText, around: Surroundings, units: Units) -> bool:
    """Whether an acronym stands in brackets after its full form, which the lexicon lacks.

    So it is in "extracellular matrix (ECM)", but not in "tumor necrosis factor (TNF)".
    """
    if around.word(at - 1) + around.word(at + 1) != "()":
        return False
    letters = around.word(at).removesuffix("s")
    sentence_start = int(text.sentence.searchsorted(text.sentence[at]))
    before = slice(max(at - 1 - 2 * len(letters), sentence_start), at - 1)
    if not re.search(r"\b" + ".*?".join(map(re.escape, letters)), " ".join(around.words(before))):
        return False
    ends_here = units.is_unit[before] & (units.last[before] == at - 2)
    is_multiword = ends_here & (units.entry[before] != NONE)
    return not is_multiword[:-1].any()
