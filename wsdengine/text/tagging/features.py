"""What the tagger sees: tokens in sentences, with the multiwords that they might begin."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wsdengine.text.english.morphology import POS
from wsdengine.text.entry_index import NONE, Matches
from wsdengine.text.segmenting import markup
from wsdengine.text.tagging.vocabulary import HASHED_ROWS, Flag, Tokens, Vocabulary, hashed

# The tagger's outputs for a token. The first nine are classes, and begin with the four parts of
# speech. NOUN is a noun in a sense that the lexicon writes in small letters.
PROPER = 4  # a noun in a sense that the lexicon writes with a capital, such as Paris or Medicare
PERSON = 5  # the name of a person whom the lexicon has
STRANGER = 6  # the name of any other person
NAME = 7  # any other name that the lexicon lacks, or code
FUNCTION = 8  # a word that only serves the grammar, or a mark
CLASSES = 9
# Five more judge the multiword that may begin at the token: its part of speech, or APART if its
# words only happen to stand together. The last two are yes-or-no.
MULTIWORD, APART = slice(9, 14), 4
IS_INFLECTED, IS_PARTICLE = 14, 15
OUTPUTS = 16
STEPS = (1, 2)
"""How far to either side a layer of the tagger may look."""


class Style(IntEnum):
    """How a sentence uses capitals."""

    ORDINARY = 0
    HEADLINE = 1
    """Every content word has one."""
    CARELESS = 2
    """No word has one."""


# A set of parts of speech is numbered by giving each a bit.
_POS_BITS = 1 << np.arange(len(POS))
_BEGINS = np.array([hashed(f"b{bits}") for bits in range(16)])
_ENDS = np.array([hashed(f"e{bits}") for bits in range(16)])
_NO_MULTIWORD = hashed("m")
# For each style: a token with no capital, one with a capital, and a hyphen that joins two words.
_STYLES = np.array([[hashed(f"y{style}{look}") for look in "xX-"] for style in Style])


@dataclass
class TokenisedText:
    """Tokens with their sentences. Every array has a value per token."""

    tokens: Tokens
    sentence: np.ndarray

    @cached_property
    def continues(self) -> np.ndarray:
        """Whether the next token is in the same sentence."""
        return np.append(self.sentence[1:] == self.sentence[:-1], False)

    def of_next(self, is_true: np.ndarray) -> np.ndarray:
        """For each token, whether something is true of the next in its sentence."""
        result = self.continues.copy()
        result[:-1] &= is_true[1:]
        return result

    def of_previous(self, is_true: np.ndarray) -> np.ndarray:
        """For each token, whether something is true of the one before it in its sentence."""
        result = np.zeros(len(is_true), bool)
        result[1:] = (is_true & self.continues)[:-1]
        return result

    @cached_property
    def is_joining_hyphen(self) -> np.ndarray:
        """Whether it is a hyphen with no space on either side."""
        touches_next = np.append(self.tokens.start[1:] == self.tokens.end[:-1], False)
        is_hyphen = self.tokens.has(Flag.HYPHEN)
        return np.asarray(is_hyphen & touches_next & self.of_previous(touches_next))

    @cached_property
    def style(self) -> np.ndarray:
        """The `Style` of each token's sentence."""
        tokens = self.tokens
        small_words = np.bincount(self.sentence, tokens.has(Flag.LOWER) & ~tokens.has(Flag.STOP))
        capitals = np.bincount(self.sentence, tokens.has(Flag.CAPITAL))
        styles = np.where(small_words == 0, Style.HEADLINE, Style.ORDINARY)
        styles[capitals == 0] = Style.CARELESS
        return np.asarray(styles[self.sentence])


class TaggerInput(NamedTuple):
    """Each token's features, as numbers of the tagger's embeddings.

    Tokens with the same features share one of the `rows`, so that it is embedded only once.
    """

    rows: np.ndarray
    row_of_token: np.ndarray
    sentence: np.ndarray

    def windows(self, step: int) -> np.ndarray:
        """For each token: the one `step` before it, itself, and the one `step` after it.

        Tokens are numbered from 1 here, and 0 stands for a place outside the sentence.
        """
        numbers = np.arange(1, len(self.sentence) + 1, dtype=np.int32)
        is_near = self.sentence[step:] == self.sentence[:-step]
        windows = np.zeros((len(numbers), 3), np.int32)
        windows[step:, 0] = numbers[:-step] * is_near
        windows[:, 1] = numbers
        windows[:-step, 2] = numbers[step:] * is_near
        return windows


def tokenise(vocabulary: Vocabulary, text: str, sentence_starts: np.ndarray) -> TokenisedText:
    """The tokens of a text, less its markup, each with the number of its sentence."""
    tokens = vocabulary.tokenise(markup.readable(text, sentence_starts))
    return TokenisedText(tokens, np.searchsorted(sentence_starts, tokens.start, "right") - 1)


def possible_multiwords(vocabulary: Vocabulary, text: TokenisedText) -> Matches:
    """Where the text is spelt like one of the lexicon's multiwords. Not all of these are real."""
    # The stop that ends a sentence is no part of "Mass." or "Ill.".
    is_final_stop = text.tokens.has(Flag.FULL_STOP) & ~text.continues
    kept = np.flatnonzero(~text.is_joining_hyphen & ~is_final_stop)
    # Adding the sentence's number leaves an empty row, which no multiword crosses, after each.
    positions = np.arange(len(kept)) + text.sentence[kept]
    size = int(positions[-1]) + 1 if len(kept) else 0
    variants = np.full((size, 3), NONE, np.int32)
    variants[positions] = text.tokens.variants.take(kept, 0)
    token_at = np.zeros(size, np.int64)
    token_at[positions] = kept
    matches = vocabulary.index.multiwords(variants)
    return Matches(token_at[matches.first], token_at[matches.last], matches.entries)


def tagger_input(text: TokenisedText, multiwords: Matches, lemmas: list[str]) -> TaggerInput:
    """Add to each token's own features its possible multiwords and its sentence's style."""
    tokens = text.tokens
    has_entry = multiwords.entries != NONE
    begins, ends = np.zeros((2, len(tokens)), np.int64)
    begins[multiwords.first] = ends[multiwords.last] = has_entry @ _POS_BITS
    entries = multiwords.entries[np.arange(len(has_entry)), has_entry.argmax(1)]
    which = np.full(len(tokens), _NO_MULTIWORD)
    which[multiwords.first] = [hashed("m" + lemmas[entry]) for entry in entries.tolist()]

    look = tokens.has(Flag.CAPITAL) + 2 * text.is_joining_hyphen

    all_in_one = np.ravel_multi_index(
        (tokens.type, begins, ends, which, text.style, look),
        (tokens.type.max() + 1, len(_BEGINS), len(_ENDS), HASHED_ROWS, *_STYLES.shape),
    )
    distinct, row_of_token = np.unique(all_in_one, return_inverse=True)
    example = np.zeros(len(distinct), np.int64)
    example[row_of_token] = np.arange(len(tokens))
    features = [
        tokens.features[example],
        _BEGINS[begins[example]],
        _ENDS[ends[example]],
        which[example],
        _STYLES[text.style[example], look[example]],
    ]
    return TaggerInput(np.column_stack(features).astype(np.int32), row_of_token, text.sentence)
