"""Overrule the tagger on words that only serve the grammar or belong to a symbol."""

import numpy as np

from wsdengine.records import Kind
from wsdengine.text.english.morphology import ADJECTIVE, ADVERB, NOUN, VERB
from wsdengine.text.english.stopwords import ARTICLES, BEFORE_VERBS, GRAMMAR_PHRASES, SUFFIXES
from wsdengine.text.entry_index import NONE, EntryIndex
from wsdengine.text.tagging.features import Style, TokenisedText
from wsdengine.text.tagging.surroundings import Surroundings
from wsdengine.text.tagging.units import Units
from wsdengine.text.tagging.vocabulary import PHRASE_WORDS, Flag

_CERTAINTY_OF_REQUEST = 0.95
# A run of words is numbered as a number is by its digits.
_BASE = len(PHRASE_WORDS) + 1


def _phrase_numbers(length: int) -> np.ndarray:
    """A flag for every run of `length` words: whether it is a grammar phrase."""
    is_phrase = np.zeros(_BASE**length, bool)
    for phrase in GRAMMAR_PHRASES:
        if len(phrase) == length:
            is_phrase[sum(PHRASE_WORDS[word] * _BASE**at for at, word in enumerate(phrase))] = True
    return is_phrase


_IS_PHRASE = {length: _phrase_numbers(length) for length in set(map(len, GRAMMAR_PHRASES))}


def silence(text: TokenisedText, around: Surroundings, index: EntryIndex, units: Units) -> None:
    tokens = text.tokens
    # "US" and "WHO" in a sentence of small letters are not pronouns.
    is_acronym = tokens.has(Flag.UPPER) & (text.style != Style.HEADLINE)
    is_acronym &= index.kinds[units.entry] & (Kind.PROPER | Kind.BODY) != 0
    is_function_word = tokens.has(Flag.FUNCTION) & ~is_acronym

    begins_object = tokens.has(Flag.DETERMINER) | (units.label == NOUN)
    has_object = text.of_next(begins_object & ~tokens.has(Flag.CAPITAL))
    is_preposition = tokens.has(Flag.PREPOSITION) & has_object

    is_prefix = tokens.has(Flag.PREFIX) & text.of_next(text.is_joining_hyphen)
    # IL-6 and Bcl-2 are names, whatever their first parts mean alone.
    is_numbered = text.of_next(text.is_joining_hyphen & text.of_next(tokens.has(Flag.NUMBER)))
    is_symbol = is_numbered & tokens.has(Flag.UPPER | Flag.SHORT) & ~tokens.has(Flag.NUMBER)

    # The tagger gives the "out" of "stepped out" its verb's class, whether or not they are joined.
    is_particle = tokens.has(Flag.PARTICLE) & tokens.has(Flag.STOP) & (units.label == VERB)

    is_senseless = is_function_word | is_preposition | is_prefix | is_symbol | is_particle
    units.entry[is_senseless & units.is_single] = NONE
    in_phrase = _in_grammar_phrase(text)
    units.entry[in_phrase & in_phrase[units.last]] = NONE
    for find in (_suffixes, _interjections, _pronouns, _auxiliaries, _verbs_used_as_nouns):
        at = find(text, around, units)
        if len(at):
            units.entry[at[index.kinds[units.entry[at]] & Kind.OWN == 0]] = NONE


def mend_requests(text: TokenisedText, around: Surroundings, units: Units) -> None:
    """The "please" of "please help" is the adverb, which the tagger has hardly met."""
    tokens = text.tokens
    is_verb = (units.label == VERB) & units.is_single & (tokens.exact[:, ADVERB] != NONE)
    is_command = (tokens.exact[:, VERB] != NONE) & (units.label != NOUN)
    opens_clause = ~text.of_previous(~tokens.has(Flag.PUNCTUATION))
    at = np.flatnonzero(is_verb & (opens_clause | text.of_next(is_command)))
    at = around.those_among(at, ("please",))
    # After "to" it is an infinitive.
    at = at[opens_clause[at] | ~around.is_among(at - 1, ("to",))]
    units.label[at] = ADVERB
    units.settle(at, tokens.exact[at, ADVERB], _CERTAINTY_OF_REQUEST)


def _suffixes(text: TokenisedText, around: Surroundings, units: Units) -> np.ndarray:
    """The "fold" of "3.4-fold", and the end of "the 90's"."""
    follows_stem = text.of_previous(text.is_joining_hyphen | text.tokens.has(Flag.NUMBER))
    at = np.flatnonzero(follows_stem & units.is_single)
    return around.those_among(at, SUFFIXES)


def _interjections(text: TokenisedText, around: Surroundings, units: Units) -> np.ndarray:
    """The first word of "Well, I never"."""
    is_mark = text.tokens.has(Flag.PUNCTUATION)
    is_set_off = text.of_next(is_mark & ~text.is_joining_hyphen) & ~text.of_previous(~is_mark)
    at = np.flatnonzero(is_set_off & units.is_single & (units.entry != NONE))
    return around.those_among(at, ("well",))


def _pronouns(text: TokenisedText, around: Surroundings, units: Units) -> np.ndarray:
    """The "one" of "a big one", which is no number."""
    follows_modifier = text.of_previous(
        text.tokens.has(Flag.DETERMINER) | (units.label == ADJECTIVE)
    )
    is_short_noun = (units.label == NOUN) & (text.tokens.end - text.tokens.start <= len("ones"))
    at = np.flatnonzero(follows_modifier & is_short_noun & units.is_single)
    return around.those_among(at, ("one", "ones"))


def _auxiliaries(text: TokenisedText, around: Surroundings, units: Units) -> np.ndarray:
    """The first word of "going to call", and the multiword of "used to call"."""
    is_infinitive = (units.label == VERB) & (text.tokens.exact[:, VERB] != NONE)
    is_before_infinitive = text.of_next(text.tokens.has(Flag.LINK) & text.of_next(is_infinitive))
    at = np.flatnonzero(is_before_infinitive & (units.entry != NONE))
    at = at[around.is_among(at + 1, ("to",))]
    # As a word by itself, "used" is the verb of "is used to call".
    is_used_to = around.is_among(at, ("used",)) & (units.last[at] > at)
    return np.asarray(at[around.is_among(at, ("going",)) | is_used_to])


def _verbs_used_as_nouns(text: TokenisedText, around: Surroundings, units: Units) -> np.ndarray:
    """The lexicon has no noun for "a commit", so "commits" in that passage is no verb either."""
    tokens = text.tokens
    is_only_verb = (units.label == VERB) & ~tokens.has(Flag.NOUN | Flag.STOP) & units.is_single
    is_only_verb &= (units.entry != NONE) & text.of_previous(~text.is_joining_hyphen)
    is_only_verb &= ~text.of_next(text.is_joining_hyphen)
    nouns = np.flatnonzero(is_only_verb & text.of_previous(tokens.has(Flag.DETERMINER)))
    if not len(nouns):
        return nouns
    nouns = _without_participles(text, around, units, nouns[around.is_among(nouns - 1, ARTICLES)])
    at = np.flatnonzero(is_only_verb)
    at = _without_participles(text, around, units, at[around.is_like_any(at, nouns, units.entry)])
    return np.asarray(at[~around.is_among(at - 1, BEFORE_VERBS)])


def _without_participles(
    text: TokenisedText, around: Surroundings, units: Units, at: np.ndarray
) -> np.ndarray:
    ends_in_s = np.array([word.endswith("s") for word in around.words(at)], bool)
    return np.asarray(at[ends_in_s | (units.entry[at] == text.tokens.exact[at, VERB])])


def _in_grammar_phrase(text: TokenisedText) -> np.ndarray:
    words = text.tokens.phrase_word
    starts = np.flatnonzero(text.of_next(words != 0) & (words != 0))
    is_inside = np.zeros(len(words), bool)
    if not len(starts):
        return is_inside
    for length, is_phrase in _IS_PHRASE.items():
        places = starts[starts + length <= len(words), None] + np.arange(length)
        is_one_sentence = text.sentence[places[:, 0]] == text.sentence[places[:, -1]]
        numbers = words[places] @ _BASE ** np.arange(length)
        is_inside[places[is_phrase[numbers] & is_one_sentence]] = True
    return is_inside
