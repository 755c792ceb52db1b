"""Decide which of the lexicon's multiwords a text really has, and find separated phrasal verbs."""

import numpy as np

from wsdengine.records import Kind
from wsdengine.text.english.morphology import ADJECTIVE, ADVERB, NOUN, VERB
from wsdengine.text.entry_index import AS_VERB_FORM, AS_WRITTEN, NONE, EntryIndex, Matches
from wsdengine.text.tagging.features import (
    APART,
    IS_PARTICLE,
    MULTIWORD,
    NAME,
    PERSON,
    PROPER,
    STRANGER,
    Style,
    TokenisedText,
)
from wsdengine.text.tagging.readings import LEAST_RIVAL_SHARE
from wsdengine.text.tagging.surroundings import Surroundings
from wsdengine.text.tagging.tagger import logistic
from wsdengine.text.tagging.units import Units
from wsdengine.text.tagging.vocabulary import Flag
from wsdengine.text.words import CAPITALISED

# Log odds that are added to the tagger's own. They were chosen on the tuning text.
_COMPOUND, _CLAUSE = 2.2, -1.0
_CAPITALS_MISSING = -5.0
_WITHOUT_OBJECT = 1.5

_NOUNS_AND_NAMES = (NOUN, PROPER, PERSON, STRANGER, NAME)
_SURELY = 0.95
_LONGEST_OBJECT = 5  # tokens
_SHORTEST_HALF = 3  # letters
_OPEN_SPELLING_CERTAINTY = 0.85


def join(
    text: TokenisedText, matches: Matches, scores: np.ndarray, index: EntryIndex, units: Units
) -> None:
    """Make one unit of each real multiword. The words of a doubtful one lose certainty."""
    if not len(matches.first):
        return
    first, last, entries = matches
    every = np.arange(len(first))
    verdicts = scores[first, MULTIWORD]
    log_odds = np.clip(verdicts[:, :APART] - verdicts[:, APART:], -30, 30)
    # SemCor leaves many real compounds apart, such as "hot dog", so the tagger is shy of them.
    is_modifier = (units.label[first] == NOUN) | (units.label[first] == ADJECTIVE)
    log_odds[is_modifier & (units.label[last] == NOUN), NOUN] += _COMPOUND
    log_odds[units.label[last] == VERB, NOUN] += _CLAUSE
    # The tagger cannot see that the lexicon writes "the Good Book" with capitals.
    has_capital = text.tokens.has(Flag.CAPITAL)
    is_small = ~has_capital[first] & ~has_capital[last] & (text.style[first] == Style.ORDINARY)
    log_odds[is_small[:, None] & (index.kinds[entries] & Kind.COMMON == 0)] += _CAPITALS_MISSING
    odds = np.exp(log_odds) * (entries != NONE)
    pos = odds.argmax(1)
    entry = entries[every, pos]
    kinds = index.kinds[entry]
    probability = odds.sum(1) / (1 + odds.sum(1))

    # The tagger has seen few of the lexicon's names, and none of a user's own multiwords.
    is_known_name = has_capital[first] & has_capital[last] & ~text.tokens.has(Flag.STOP)[first]
    is_known_name &= kinds & (CAPITALISED | Kind.PERSON) != 0
    hyphens = np.cumsum(text.is_joining_hyphen)
    is_hyphenated = 2 * (hyphens[last] - hyphens[first]) == last - first
    is_sure = is_known_name | is_hyphenated | (kinds & Kind.OWN != 0)
    probability[is_sure] = np.maximum(probability[is_sure], _SURELY)
    is_in_name = np.isin(units.label[[first, last]], (STRANGER, NAME)).all(0)
    probability[is_in_name & ~is_sure] = 0
    probability[(kinds == Kind.PERSON) & ~is_known_name] = 0

    is_real = probability > 0.5
    for end in (first, last):
        np.multiply.at(units.certainty, end[~is_real], 1 - probability[~is_real])

    label = np.where(is_known_name & (pos == NOUN), PROPER, pos)
    is_person = np.isin(units.label[last], (PERSON, STRANGER)) | (kinds & CAPITALISED == 0)
    label[is_known_name & is_person & (kinds & Kind.PERSON != 0)] = PERSON
    joined = _without_overlaps(matches, is_real)
    units.label[first[joined]] = label[joined]
    units.settle(first[joined], entry[joined], probability[joined])
    units.last[first[joined]] = last[joined]
    units.is_unit &= np.maximum.accumulate(np.append(-1, units.last[:-1])) < np.arange(len(scores))

    # Its parts of speech compete, as those of a single word do.
    total = odds.sum(1)
    odds[every, pos] = 0
    rival_share = odds.max(1) / total
    doubtful = joined[rival_share[joined] >= LEAST_RIVAL_SHARE]
    units.other_entry[first[doubtful]] = entries[doubtful, odds[doubtful].argmax(1)]
    units.other_share[first[doubtful]] = rival_share[doubtful]


def _without_overlaps(matches: Matches, is_real: np.ndarray) -> np.ndarray:
    """Of two real multiwords that share a token, the earlier one is kept."""
    kept, free_from = [], 0
    real = np.flatnonzero(is_real)
    spans = zip(matches.first[real].tolist(), matches.last[real].tolist(), strict=True)
    for match, (first, last) in zip(real.tolist(), spans, strict=True):
        if first >= free_from:
            kept.append(match)
            free_from = last + 1
    return np.array(kept, np.int64)


def join_open_spellings(
    text: TokenisedText, around: Surroundings, index: EntryIndex, units: Units
) -> None:
    """Join two words that the lexicon writes as one noun, such as "cell phone" and "per cent"."""
    tokens = text.tokens
    is_half = units.is_single & (tokens.end - tokens.start >= _SHORTEST_HALF)
    is_noun = is_half & (units.label == NOUN) & (units.entry != NONE)
    is_per = tokens.variants[:, AS_WRITTEN] == index.words.get("per", len(index.words))
    firsts = np.flatnonzero((is_noun | (is_half & is_per)) & text.of_next(is_noun))
    heads = units.entry[firsts + 1].tolist()
    for first, word, head in zip(firsts.tolist(), around.words(firsts), heads, strict=True):
        closed = word + index.lemmas[head]
        # "Life savings" have nothing to do with lifesaving.
        if closed in index.words and units.is_unit[first] and not closed.endswith("ing"):
            entry = index.spelt(closed, "n")
            if index.kinds[entry] & Kind.COMMON:
                units.settle(np.array(first), entry, _OPEN_SPELLING_CERTAINTY)
                units.label[first], units.last[first] = NOUN, first + 1
                units.is_unit[first + 1] = False


def join_separated_verbs(
    text: TokenisedText, scores: np.ndarray, index: EntryIndex, units: Units
) -> None:
    """In "turn the radio off", give "turn" the entry of "turn off", and "off" none."""
    tokens = text.tokens
    if not tokens.has(Flag.PARTICLE).any():
        return
    # In "paid the loan off early", "off" has no object, and so can be no preposition.
    begins_object = tokens.has(Flag.DETERMINER) | np.isin(units.label, _NOUNS_AND_NAMES)
    score = scores[:, IS_PARTICLE] + np.where(text.of_next(begins_object), 0, _WITHOUT_OBJECT)
    is_particle = tokens.has(Flag.PARTICLE) & units.is_single & (score > 0)
    particle = np.flatnonzero(is_particle & ~text.of_next(text.is_joining_hyphen))
    if not len(particle):
        return
    # The object runs back to the nearest verb, and has no adverb, preposition or punctuation.
    is_in_object = (units.label != VERB) & (units.label != ADVERB)
    is_in_object &= ~tokens.has(Flag.PUNCTUATION | Flag.PARTICLE | Flag.LINK)
    is_in_object |= text.is_joining_hyphen
    is_in_object[:-1] &= text.continues[:-1]
    nearest_outside = np.maximum.accumulate(np.where(is_in_object, 0, np.arange(len(tokens))))
    verb = nearest_outside[np.maximum(particle - 1, 0)]

    is_inflected = units.entry[verb] != tokens.exact[verb, VERB]
    verb_word = tokens.variants[verb, np.where(is_inflected, AS_VERB_FORM, AS_WRITTEN)]
    entry = index.two_word_verbs(verb_word, tokens.variants[particle, AS_WRITTEN])
    is_phrasal = (entry != NONE) & (units.label[verb] == VERB) & units.is_single[verb]
    is_phrasal &= (particle - verb > 1) & (particle - verb <= 1 + _LONGEST_OBJECT)
    is_phrasal &= (text.sentence[verb] == text.sentence[particle]) & ~tokens.has(Flag.STOP)[verb]
    verb, particle = verb[is_phrasal], particle[is_phrasal]
    certainty = units.certainty[verb] * logistic(score[particle])
    units.settle(verb, entry[is_phrasal], certainty)
    units.is_unit[particle] = False
