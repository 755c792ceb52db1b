"""How each token is spelt, and what else its passage holds."""

from collections.abc import Container

import numpy as np

from wsdengine.text.tagging.features import TokenisedText
from wsdengine.text.tagging.vocabulary import Flag


class Surroundings:
    """Looks up a token's spelling and its passage, for the rules that need more than flags.

    Arguments called `at` are positions of tokens.
    """

    def __init__(self, text: TokenisedText, folded: list[str], passage_starts: np.ndarray) -> None:
        self._types, self._folded = text.tokens.type, folded
        self.passage = np.searchsorted(passage_starts, text.tokens.start, "right")
        """For each token, the number of its passage."""

        words = np.flatnonzero(text.tokens.has(Flag.CAPITAL | Flag.LOWER))
        self.is_first_word = text.of_previous(text.tokens.has(Flag.OPENER))
        """Whether a token begins a sentence or a quotation, and so would have a capital anyway."""
        self.is_first_word[words[np.diff(text.sentence[words], prepend=-1) != 0]] = True

    def word(self, at: int) -> str:
        """The token in small letters."""
        return self._folded[int(self._types[at])]

    def words(self, at: np.ndarray | slice) -> list[str]:
        return [self._folded[number] for number in self._types[at].tolist()]

    def is_among(self, at: np.ndarray, words: Container[str]) -> np.ndarray:
        return np.array([word in words for word in self.words(at)], bool)

    def count_in_passage(self, counted: np.ndarray, at: np.ndarray) -> np.ndarray:
        """For each token of `at`, how many tokens of `counted` its passage has."""
        counts = np.bincount(self.passage[counted], minlength=self.passage[-1] + 1)
        return np.asarray(counts[self.passage[at]])

    def is_like_any(self, at: np.ndarray, others: np.ndarray, entry: np.ndarray) -> np.ndarray:
        """Whether each token's passage has one of `others` with the same entry."""
        return np.isin(
            self.passage[at] << 32 | entry[at], self.passage[others] << 32 | entry[others]
        )
