"""The analysis in progress: a decision for each token, which later steps revise."""

from dataclasses import dataclass

import numpy as np

from wsdengine.records import Kind
from wsdengine.text.english.morphology import NOUN, VERB
from wsdengine.text.entry_index import NONE, EntryIndex
from wsdengine.text.tagging.features import (
    CLASSES,
    FUNCTION,
    GROUP,
    IS_INFLECTED,
    PERSON,
    PLACE,
    Style,
    TokenisedText,
)
from wsdengine.text.tagging.tagger import logistic
from wsdengine.text.tagging.vocabulary import Flag
from wsdengine.text.words import LetterCase

# A part of speech for which the lexicon has no entry is unlikely, but the tagger may know better.
# So it seldom wins, and yet it takes away from the winner's certainty.
_NO_ENTRY_ODDS_TO_WIN = np.float32(0.018)
_NO_ENTRY_ODDS_TO_DOUBT = np.float32(0.25)
# The tagger has never seen a user's own words, which were added because they occur.
_OWN_ENTRY_ODDS = np.float32(12)
# Fitted on held-out SemCor and semeval2007. The tagger is shy of verbs, since SemCor calls many
# participles adjectives, and leaves some content words untagged.
_CLASS_ODDS = np.array([1.2, 2, 1, 1, 0.7, 1, 1, 1], np.float32)[:, None]
# A plural is seldom in the middle of a compound, so in "Hospital Cuts Waiting Times" it is a verb.
_HEADLINE_VERB_ODDS = np.float32(8)
_FUNCTION_ODDS_AFTER_DETERMINER = np.float32(0.02)
# Without a capital, a name must be this much likelier than any other reading.
_SMALL_NAME_ODDS = 2
# A second lemma that is less likely than this is not offered. The tagger judges tenses well, but
# whether "arms" are weapons takes the sense model, so a noun's second lemma never falls below it.
_LEAST_SHARE = 0.04
_PLURAL_SHARE = 0.25  # of a noun's uses


@dataclass
class Units:
    """A value per token. A multiword or a name is one unit, which is kept at its first token."""

    label: np.ndarray
    """The tagger's class: a part of speech, FUNCTION, or a kind of name."""
    entry: np.ndarray
    """NONE for a unit that is to get no sense."""
    certainty: np.ndarray
    other_entry: np.ndarray
    other_share: np.ndarray
    last: np.ndarray
    """The unit's last token."""
    is_unit: np.ndarray
    """False for the later tokens of a unit, and for words that are not even context."""
    kinds: np.ndarray
    letter_case: np.ndarray

    @property
    def is_single(self) -> np.ndarray:
        """Whether a token is a unit by itself."""
        return np.asarray(self.is_unit & (self.last == np.arange(len(self.last))))

    def settle(
        self, at: np.ndarray, entry: np.ndarray | int, certainty: np.ndarray | float
    ) -> None:
        """Give some units another entry, with no second lemma."""
        self.entry[at] = entry
        self.other_entry[at] = NONE
        self.certainty[at] = certainty


def single_words(text: TokenisedText, scores: np.ndarray, index: EntryIndex) -> Units:
    """Each token's part of speech and lemma, as if there were no multiwords."""
    tokens = text.tokens
    every = np.arange(len(tokens))
    # From here on a row is a class and a column is a token, which NumPy sums far more quickly.
    exact, base = tokens.exact.T.copy(), tokens.base.T.copy()
    has_entry = (exact != NONE) | (base != NONE)
    is_own = (index.kinds[exact] | index.kinds[base]) & Kind.OWN != 0
    odds = _class_odds(text, scores)
    odds[:FUNCTION] *= np.where(is_own, _OWN_ENTRY_ODDS, np.float32(1))

    label = _best_classes(text, odds, has_entry)
    is_name = label >= PERSON
    pos = np.where(label < FUNCTION, label, NOUN)
    entry, other_entry, other_share = _lemmas(text, scores[:, IS_INFLECTED], pos, index)
    entry[is_name] = exact[NOUN, is_name]
    entry[label == FUNCTION] = NONE
    other_entry[label >= FUNCTION] = NONE

    odds[:FUNCTION] *= np.where(has_entry, np.float32(1), _NO_ENTRY_ODDS_TO_DOUBT)
    agreeing = odds[label, every]
    # A place or a body is the same row whether it is called a name or a noun.
    is_proper = (pos == NOUN) & (index.kinds[entry] & (Kind.PROPER | Kind.BODY) != 0)
    agreeing = np.where(is_proper, odds[NOUN] + odds[GROUP] + odds[PLACE], agreeing)
    agreeing = np.where(label == PERSON, odds[PERSON] + odds[GROUP], agreeing)

    # A user's own entry competes even if the tagger chose another part of speech.
    for at in np.flatnonzero(is_own.any(0) & ~is_own[pos, every] & (label < FUNCTION)).tolist():
        own_pos = is_own[:, at].argmax()
        share = odds[own_pos, at] / (odds[own_pos, at] + odds[pos[at], at])
        if share >= _LEAST_SHARE and entry[at] != NONE:
            is_exact = index.kinds[exact[own_pos, at]] & Kind.OWN
            other_entry[at] = exact[own_pos, at] if is_exact else base[own_pos, at]
            other_share[at] = share
            agreeing[at] += odds[own_pos, at]

    return Units(
        label=label,
        entry=entry,
        certainty=np.minimum(agreeing / odds.sum(0), 1),
        other_entry=other_entry,
        other_share=other_share,
        last=every,
        is_unit=np.ones(len(tokens), bool),
        kinds=np.zeros(len(tokens), np.int64),
        letter_case=np.full(len(tokens), LetterCase.SETTLED),
    )


def _class_odds(text: TokenisedText, scores: np.ndarray) -> np.ndarray:
    """Numbers in proportion to each class's probability."""
    classes = scores[:, :CLASSES].T.copy()
    odds: np.ndarray = np.exp(np.maximum(classes - classes.max(0), -30)) * _CLASS_ODDS
    if (is_headline := text.style == Style.HEADLINE).any():
        is_content = ~text.tokens.has(Flag.STOP)
        is_plural = (text.tokens.base[:, NOUN] != NONE) & (text.tokens.base[:, VERB] != NONE)
        is_between = text.of_previous(is_content) & text.of_next(is_content)
        odds[VERB, is_headline & is_plural & is_between] *= _HEADLINE_VERB_ODDS
    # "My id" is no contraction.
    follows_determiner = text.of_previous(text.tokens.has(Flag.DETERMINER))
    is_noun = follows_determiner & text.tokens.has(Flag.NOUN) & ~text.tokens.has(Flag.STOP)
    odds[FUNCTION, is_noun] *= _FUNCTION_ODDS_AFTER_DETERMINER
    is_small = text.tokens.has(Flag.LOWER)
    # "turkey" is left to the sense model, and a writer who uses capitals gives them to names.
    odds[NOUN] += odds[PLACE] * is_small
    odds[PLACE] *= ~is_small
    odds[PERSON:PLACE] *= ~is_small | (text.style == Style.CARELESS)
    return odds


def _best_classes(text: TokenisedText, odds: np.ndarray, has_entry: np.ndarray) -> np.ndarray:
    as_word = odds[:PERSON].copy()
    as_word[:FUNCTION] *= np.where(has_entry, np.float32(1), _NO_ENTRY_ODDS_TO_WIN)
    label: np.ndarray = as_word.argmax(0)
    # A name's probability is spread over three classes; together they compete as one.
    needed = np.where(text.tokens.has(Flag.LOWER), _SMALL_NAME_ODDS, 1)
    is_name = odds[PERSON:].sum(0) > needed * as_word.max(0)
    label[is_name] = PERSON + odds[PERSON:, is_name].argmax(0)
    return label


def _lemmas(
    text: TokenisedText, inflected_score: np.ndarray, pos: np.ndarray, index: EntryIndex
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each token's likeliest entry, the next likeliest, and the latter's share of the two."""
    tokens = text.tokens
    every = np.arange(len(tokens))
    exact, base = tokens.exact[every, pos], tokens.base[every, pos]
    entry = np.where(exact == NONE, base, exact)
    other_entry = np.full(len(tokens), NONE)
    other_share = np.zeros(len(tokens))

    second_base = tokens.second_base[every, np.minimum(pos, VERB)]
    two = np.flatnonzero((exact == NONE) & (second_base != NONE) & (pos <= VERB))
    other_entry[two] = second_base[two]
    second_weight = index.weights[second_base[two]]
    other_share[two] = second_weight / (second_weight + index.weights[base[two]])

    both = np.flatnonzero((exact != NONE) & (base != NONE) & (exact != base))
    is_own = index.kinds[exact[both]] & Kind.OWN != 0
    is_noun = pos[both] == NOUN
    # The tagger has seen few of the nouns like "savings", so their counts have an equal say.
    by_counts = np.log(_PLURAL_SHARE * index.weights[base[both]] / index.weights[exact[both]])
    score = np.where(is_noun, (inflected_score[both] + by_counts) / 2, inflected_score[both])
    score -= is_own * np.log(_OWN_ENTRY_ODDS)
    entry[both] = np.where(score > 0, base[both], exact[both])
    other_entry[both] = np.where(score > 0, exact[both], base[both])
    least = np.where(is_noun, _LEAST_SHARE, 0)
    other_share[both] = np.maximum(logistic(-np.abs(score)), least)

    other_entry[other_share < _LEAST_SHARE] = NONE
    return entry, other_entry, other_share
