"""Decide which of the lexicon's multiwords a text really has, and find separated phrasal verbs."""

import numpy as np

from wsdengine.records import Kind
from wsdengine.text.english.morphology import ADJECTIVE, ADVERB, NOUN, VERB
from wsdengine.text.entry_index import (
    AS_PLURAL,
    AS_VERB_FORM,
    AS_WRITTEN,
    NONE,
    EntryIndex,
    Matches,
)
from wsdengine.text.tagging.features import (
    FUNCTION,
    IS_MULTIWORD,
    IS_PARTICLE,
    PERSON,
    TokenisedText,
)
from wsdengine.text.tagging.surroundings import Surroundings
from wsdengine.text.tagging.tagger import logistic
from wsdengine.text.tagging.units import Units
from wsdengine.text.tagging.vocabulary import Flag

# Log odds that overrule the tagger, or that are added to its own.
_SURELY, _NEVER = 3.0, -30.0
_BEFORE_ITS_NOUN = 4.0
# These were chosen on held-out SemCor and semeval2007. SemCor leaves many real compounds apart,
# such as "hot dog", so the tagger is too shy of joining nouns.
_BY_POS = np.array([0.7, -0.7, 0, 0])
_NOUN_AND_NOUN, _ADJECTIVE_AND_NOUN = 1.8, 0.9
_WITHOUT_OBJECT = 2.5

_LONGEST_OBJECT = 5
_SHORTEST_HALF = 3  # letters
_OPEN_SPELLING_CERTAINTY = 0.85


def join(
    text: TokenisedText,
    around: Surroundings,
    matches: Matches,
    scores: np.ndarray,
    index: EntryIndex,
    units: Units,
) -> None:
    """Make one unit of each real multiword. The words of a doubtful one lose certainty."""
    if not len(matches.first):
        return
    first, last = matches.first, matches.last
    hyphens = np.cumsum(text.is_joining_hyphen)
    is_hyphenated = 2 * (hyphens[last] - hyphens[first]) == last - first
    is_before_noun = text.of_next((units.label == NOUN) & text.tokens.has(Flag.KNOWN))[last]

    ends = scores[first, :FUNCTION] + scores[last, :FUNCTION]
    # "A follow-up" is a noun, though it ends as "follow up" does.
    ends[is_hyphenated & text.tokens.has(Flag.PARTICLE)[last], VERB] += _NEVER
    # Before a noun, "second hand" is no part of a clock.
    ends[is_before_noun & (matches.entries[:, NOUN] != NONE), ADJECTIVE] += _BEFORE_ITS_NOUN
    pos = np.where(matches.entries != NONE, ends, -np.inf).argmax(1)
    entry = matches.entries[np.arange(len(pos)), pos]
    kinds = index.kinds[entry]
    has_capitals = text.tokens.has(Flag.CAPITAL)[first] & text.tokens.has(Flag.CAPITAL)[last]
    begins_with_stop = text.tokens.has(Flag.STOP)[first]
    is_known_name = has_capitals & (kinds & Kind.COMMON == 0) & ~begins_with_stop

    score = scores[first, IS_MULTIWORD] + _BY_POS[pos]
    ends_with_stop = text.tokens.has(Flag.STOP)[last]
    is_compound = (pos == NOUN) & (units.label[last] == NOUN) & ~begins_with_stop & ~ends_with_stop
    score[is_compound & (units.label[first] == NOUN)] += _NOUN_AND_NOUN
    score[is_compound & (units.label[first] == ADJECTIVE)] += _ADJECTIVE_AND_NOUN
    is_open_adjective = (pos == ADJECTIVE) & is_before_noun & ~begins_with_stop
    score[is_open_adjective & ~ends_with_stop] += _BEFORE_ITS_NOUN
    is_sure = is_known_name | is_hyphenated | (kinds & Kind.OWN != 0)
    score[is_sure] = np.maximum(score[is_sure], _SURELY)
    score[_is_impossible(text, matches, pos, kinds, is_hyphenated)] = _NEVER
    score[_is_clause(text, around, matches, entry, index)] = _NEVER
    probability = logistic(score)

    joined = _without_overlaps(matches, score > 0)
    is_apart = score <= 0
    for end in (first, last):
        np.multiply.at(units.certainty, end[is_apart], 1 - probability[is_apart])

    is_word = (units.label[first] < PERSON) | (units.label[last] < PERSON) | is_known_name
    label = np.where(is_word, pos, units.label[first])
    units.label[first[joined]] = np.where(kinds == Kind.PERSON, PERSON, label)[joined]
    units.settle(first[joined], entry[joined], probability[joined])
    units.last[first[joined]] = last[joined]
    units.is_unit &= np.maximum.accumulate(np.append(-1, units.last[:-1])) < np.arange(len(scores))


def _is_impossible(
    text: TokenisedText,
    matches: Matches,
    pos: np.ndarray,
    kinds: np.ndarray,
    is_hyphenated: np.ndarray,
) -> np.ndarray:
    first, last, tokens = matches.first, matches.last, text.tokens
    first_flags, last_flags = tokens.flags[first], tokens.flags[last]
    is_two_word_noun = (pos == NOUN) & (last == first + 1)
    is_uncapitalised_person = (kinds == Kind.PERSON) & (
        first_flags & last_flags & Flag.CAPITAL == 0
    )
    # "The States" and "the City" are more often any states and any city.
    is_the_noun = is_two_word_noun & (first_flags & Flag.DETERMINER != 0)
    is_the_noun &= (kinds & Kind.COMMON == 0) & (last_flags & Flag.NOUN != 0)
    # "Pick me up" is a noun only with its hyphens.
    is_request = (pos == NOUN) & ~is_hyphenated & (last_flags & Flag.PARTICLE != 0)
    is_request &= last > first + 1
    # "Work on Sunday" says when, and not what is worked on.
    is_when = (pos == VERB) & (last_flags & Flag.PREPOSITION != 0)
    is_when &= text.of_next(tokens.has(Flag.DATE))[last]
    return np.asarray(is_uncapitalised_person | is_the_noun | is_request | is_when)


def _is_clause(
    text: TokenisedText,
    around: Surroundings,
    matches: Matches,
    entry: np.ndarray,
    index: EntryIndex,
) -> np.ndarray:
    """Whether a plural is only matched by its singular: "cats sleep" is no "cat sleep"."""
    first, last, tokens = matches.first, matches.last, text.tokens
    is_clause = (index.pos[entry] == NOUN) & (last == first + 1)
    is_clause &= tokens.variants[first, AS_PLURAL] != NONE
    # "Attorneys general" ends in an adjective, and "runners up" in an adverb.
    is_clause &= (tokens.exact[last, ADJECTIVE:] == NONE).all(1)
    for match in np.flatnonzero(is_clause).tolist():
        is_clause[match] = not index.lemmas[entry[match]].startswith(around.word(first[match]))
    return np.asarray(is_clause)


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
    # In "paid the loan off early", "off" can be no preposition.
    has_object = text.of_next(tokens.has(Flag.FUNCTION) & ~tokens.has(Flag.PUNCTUATION | Flag.LINK))
    has_object |= text.of_next(tokens.has(Flag.DETERMINER) | (units.label == NOUN))
    has_object |= text.of_next(units.label >= PERSON) | tokens.has(Flag.PREPOSITION)
    score = scores[:, IS_PARTICLE] + np.where(has_object, 0, _WITHOUT_OBJECT)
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
