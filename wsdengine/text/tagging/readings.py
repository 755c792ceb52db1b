"""Turn the tagger's scores into each token's likeliest entry, and a second where it doubts.

A reading is an entry that a token may stand for. "Leaves" has three: the nouns `leaf` and `leave`,
and the verb `leave`.
"""

from typing import NamedTuple

import numpy as np

from wsdengine.records import Kind
from wsdengine.text.english.morphology import NOUN, POS, VERB
from wsdengine.text.entry_index import NONE, EntryIndex
from wsdengine.text.tagging.features import (
    CLASSES,
    IS_INFLECTED,
    NAME,
    PERSON,
    PROPER,
    STRANGER,
    TokenisedText,
)
from wsdengine.text.tagging.tagger import logistic
from wsdengine.text.tagging.units import Units
from wsdengine.text.tagging.vocabulary import Flag, Tokens
from wsdengine.text.words import CAPITALISED, LetterCase

LEAST_RIVAL_SHARE = 0.08
"""Another part of speech that is less likely than this would seldom win, and costs time."""

_LEAST_PROBABILITY = 0.25  # of its likeliest reading, for a word to get a row
_LEAST_SHARE = 0.04  # of a second lemma
# A user's own word was added because it occurs. The odds are small, so that the grammar still
# decides: an own noun "view" must not take "to view".
_OWN_ENTRY_ODDS = 4
_PLURAL_SHARE = 0.25  # of a noun's uses
_SUREST = 3  # the most that the tagger's log odds count for a plural
_TINY = np.float32(1e-12)


class _Lemmas(NamedTuple):
    """For each token, its likeliest entry in one part of speech, and the next likeliest."""

    entry: np.ndarray
    other_entry: np.ndarray
    other_share: np.ndarray


def single_words(text: TokenisedText, scores: np.ndarray, index: EntryIndex) -> Units:
    """Each token's readings, as if there were no multiwords. `scores` has a row per token."""
    tokens = text.tokens
    every = np.arange(len(tokens))
    # From here on a row is a class and a column is a token, which NumPy sums far more quickly.
    classes = scores[:, :CLASSES].T.copy()
    probability = np.exp(np.maximum(classes - classes.max(0), -30))
    if index.has_own_entries:
        is_own = (index.kinds[tokens.exact] | index.kinds[tokens.base]) & Kind.OWN != 0
        probability[: len(POS)][is_own.T] *= _OWN_ENTRY_ODDS
    probability /= probability.sum(0)
    label = probability.argmax(0)
    with_sense = _with_sense(text, probability, label, index)

    by_pos = with_sense[: len(POS)].copy()
    by_pos[NOUN] += with_sense[PROPER]
    proper_share = with_sense[PROPER] / (by_pos[NOUN] + _TINY)
    pos = by_pos.argmax(0)
    certainty = by_pos[pos, every]
    has_row = certainty >= _LEAST_PROBABILITY
    inflected = scores[:, IS_INFLECTED]
    entry, other_entry, other_share = _lemmas(tokens, every, pos, inflected, proper_share, index)

    # Another part of speech takes the second place if it is likelier than the second lemma.
    by_pos[pos, every] = 0
    of_rival = by_pos.max(0)
    rival_share = of_rival / (certainty + of_rival + _TINY)
    at = np.flatnonzero((rival_share >= LEAST_RIVAL_SHARE) & (rival_share > other_share))
    rival = _lemmas(tokens, at, by_pos[:, at].argmax(0), inflected, proper_share, index)
    other_entry[at], other_share[at] = rival.entry, rival_share[at]
    certainty[at] += of_rival[at]

    label[has_row] = np.where((pos == NOUN) & (proper_share > 0.5), PROPER, pos)[has_row]
    entry[~has_row] = NONE
    units = Units(
        label=label,
        entry=entry,
        certainty=np.minimum(certainty, 1),
        other_entry=other_entry,
        other_share=other_share,
        last=every,
        is_unit=np.ones(len(tokens), bool),
        kinds=np.zeros(len(tokens), np.int64),
        letter_case=np.full(len(tokens), LetterCase.SETTLED),
    )
    people = np.flatnonzero(with_sense[PERSON] > np.maximum(certainty, probability[STRANGER]))
    people = people[with_sense[PERSON, people] >= _LEAST_PROBABILITY]
    units.label[people] = PERSON
    units.settle(people, tokens.exact[people, NOUN], with_sense[PERSON, people])
    return units


def _with_sense(
    text: TokenisedText, probability: np.ndarray, label: np.ndarray, index: EntryIndex
) -> np.ndarray:
    """The probabilities of the classes up to PERSON, made 0 where the lexicon has no such sense."""
    tokens = text.tokens
    exact, base = tokens.exact.T.copy(), tokens.base.T.copy()
    kinds = index.kinds[exact[NOUN]] | index.kinds[base[NOUN]]
    with_sense = probability[: PERSON + 1].copy()
    with_sense[VERB : len(POS)] *= (exact[VERB:] != NONE) | (base[VERB:] != NONE)
    with_sense[NOUN] *= kinds & (Kind.COMMON | CAPITALISED) != 0
    with_sense[PROPER] *= kinds & CAPITALISED != 0
    with_sense[PERSON] *= index.kinds[exact[NOUN]] & Kind.PERSON != 0

    # The tagger has never seen a user's own words, so it may take one for an unknown name.
    if index.has_own_entries:
        is_name = (label == STRANGER) | (label == NAME)
        is_lone = (kinds & Kind.OWN != 0) & ~text.of_previous(is_name) & ~text.of_next(is_name)
        as_name = probability[[PROPER, STRANGER, NAME]][:, is_lone].sum(0)
        with_sense[NOUN, is_lone] += as_name - with_sense[PROPER, is_lone]

    # A function word has a sense only as an acronym, such as "US" or "WHO".
    is_function_word = tokens.has(Flag.FUNCTION)
    with_sense[PROPER] *= ~is_function_word | tokens.has(Flag.UPPER)
    with_sense[: len(POS)] *= ~is_function_word
    with_sense[PERSON] *= ~is_function_word
    return with_sense


def _lemmas(
    tokens: Tokens,
    at: np.ndarray,
    pos: np.ndarray,
    inflected_score: np.ndarray,
    proper_share: np.ndarray,
    index: EntryIndex,
) -> _Lemmas:
    """The lemmas of the tokens at some positions, each in the part of speech given for it."""
    exact, base = tokens.exact[at, pos], tokens.base[at, pos]
    entry = np.where(exact == NONE, base, exact)
    other_entry = np.full(len(at), NONE)
    other_share = np.zeros(len(at))

    second_base = tokens.second_base[at, np.minimum(pos, VERB)]
    two = np.flatnonzero((exact == NONE) & (second_base != NONE) & (pos <= VERB))
    other_entry[two] = second_base[two]
    second_weight = index.weights[second_base[two]]
    other_share[two] = second_weight / (second_weight + index.weights[base[two]])

    both = np.flatnonzero((exact != NONE) & (base != NONE) & (exact != base))
    exact, base, is_noun = exact[both], base[both], pos[both] == NOUN
    score = inflected_score[at[both]]
    as_noun = _plural_probability(exact, base, score, proper_share[at[both]], index)
    inflected = np.where(is_noun, as_noun, logistic(score))
    entry[both] = np.where(inflected > 0.5, base, exact)
    other_entry[both] = np.where(inflected > 0.5, exact, base)
    # The tagger judges tenses well, but whether "arms" are weapons takes the sense model.
    least = np.where(is_noun, _LEAST_SHARE, 0)
    other_share[both] = np.maximum(np.minimum(inflected, 1 - inflected), least)

    other_share[other_share < _LEAST_SHARE] = 0
    other_entry[other_share == 0] = NONE
    return _Lemmas(entry, other_entry, other_share)


def _plural_probability(
    exact: np.ndarray,
    base: np.ndarray,
    score: np.ndarray,
    proper_share: np.ndarray,
    index: EntryIndex,
) -> np.ndarray:
    """How likely a noun such as "savings" or "Windows" is the plural of its base."""
    exact_kinds, base_kinds = index.kinds[exact], index.kinds[base]
    # The tagger has seen few such nouns, so their counts have an equal say.
    by_counts = np.log(_PLURAL_SHARE * index.weights[base] / index.weights[exact])
    if_common = logistic((np.clip(score, -_SUREST, _SUREST) + by_counts) / 2)
    # Nobody has counted a user's own word, but it was added because it occurs.
    if_common[exact_kinds & Kind.OWN != 0] = 0.5
    if_common[base_kinds & Kind.COMMON == 0] = 0
    if_common[exact_kinds & (Kind.COMMON | Kind.OWN) == 0] = 1
    if_proper = exact_kinds & CAPITALISED == 0
    return np.asarray(proper_share * if_proper + (1 - proper_share) * if_common)
