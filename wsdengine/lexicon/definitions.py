"""Judge from their words whether two definitions of one lemma say the same."""

import math
from typing import NamedTuple

import snowballstemmer

from wsdengine.text.english.stopwords import STOP_WORDS
from wsdengine.text.segmenting.tokens import gloss_words

# One shared word, such as "person", is often chance, unless it is most of both definitions.
_ENOUGH_WITH_SEVERAL_WORDS = 0.2
_ENOUGH_WITH_ONE_WORD = 0.5


class Likeness(NamedTuple):
    """How far two definitions overlap. The closer of two pairs compares as greater."""

    share: float
    """From 0 to 1: the cosine between their sets of words."""
    words: int
    """How many words they share."""

    @property
    def says_the_same(self) -> bool:
        enough = _ENOUGH_WITH_SEVERAL_WORDS if self.words > 1 else _ENOUGH_WITH_ONE_WORD
        return self.share >= enough


def likeness(lemma: str, definition: str, other: str) -> Likeness:
    """Compare two definitions by the stems of their content words, other than the lemma's own."""
    stems, other_stems = (_stems(text) - _stems(lemma) for text in (definition, other))
    shared = len(stems & other_stems)
    return Likeness(shared / math.sqrt(len(stems) * len(other_stems) or 1), shared)


def _stems(text: str) -> set[str]:
    words = [word for word in gloss_words(text) if len(word) > 1 and word not in STOP_WORDS]
    return set(snowballstemmer.stemmer("english").stemWords(words))
