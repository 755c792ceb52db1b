"""What the tagger sees: tokens in sentences, with the multiwords that they might begin."""

from dataclasses import dataclass

import numpy as np

from wsdengine.text import vocabulary
from wsdengine.text.entry_index import NONE, Matches
from wsdengine.text.vocabulary import FLAGS, Tokens, Vocabulary, hashed

# The tagger's classes follow the four parts of speech. Its last two outputs are yes-or-no.
FUNCTION, PERSON, GROUP, PLACE, IS_INFLECTED, IS_MULTIWORD = range(4, 10)
CLASSES, OUTPUTS = 8, 10
GAP = 2
"""Empty positions between sentences: the widest step that a tagger layer takes."""

_BEGINS, _ENDS = (np.array([hashed(f"{side}{bits}") for bits in range(16)]) for side in "be")


@dataclass
class Sequence:
    tokens: Tokens
    sentence: np.ndarray
    multiwords: Matches
    features: np.ndarray


def describe(words: Vocabulary, text: str, sentence_starts: np.ndarray) -> Sequence:
    tokens = words.tokenise(text)
    sentence = np.searchsorted(sentence_starts, tokens.start, "right") - 1
    multiwords = _multiwords(words, tokens, sentence)
    bits = (multiwords.entries != NONE) @ (1 << np.arange(4))
    extra = np.tile(np.array([_BEGINS[0], _ENDS[0], hashed("m")], np.int32), (len(sentence), 1))
    extra[multiwords.first, 0] = _BEGINS[bits]
    extra[multiwords.last, 1] = _ENDS[bits]
    lemmas = words.index.lemmas
    longest = multiwords.entries[np.arange(len(bits)), (multiwords.entries != NONE).argmax(1)]
    extra[multiwords.first, 2] = [hashed("m" + lemmas[entry]) for entry in longest.tolist()]
    features = np.hstack([tokens.columns[:, vocabulary.FEATURES], extra])
    return Sequence(tokens, sentence, multiwords, features)


def spaced(features: np.ndarray, sentence: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Features with a gap after each sentence, the mask of real tokens, and their positions."""
    positions = np.arange(len(sentence)) + GAP * np.cumsum(
        np.diff(sentence, prepend=sentence[0]) != 0
    )
    padded = np.zeros((positions[-1] + 1 + GAP, features.shape[1]), np.int32)
    mask = np.zeros((len(padded), 1), np.float32)
    padded[positions], mask[positions] = features, 1
    return padded, mask, positions


def _multiwords(words: Vocabulary, tokens: Tokens, sentence: np.ndarray) -> Matches:
    flags = tokens.columns[:, FLAGS]
    touches = np.append(tokens.start[1:] == tokens.end[:-1], False)
    joining_hyphen = (flags & vocabulary.HYPHEN != 0) & touches & np.roll(touches, 1)
    # The stop that ends a sentence is no part of "Mass." or "Ill.".
    final_stop = (flags & vocabulary.FULL_STOP != 0) & (np.diff(sentence, append=-1) != 0)
    kept = np.flatnonzero(~joining_hyphen & ~final_stop)
    positions = np.arange(len(kept)) + sentence[kept]
    size = int(positions[-1]) + 1 if len(kept) else 0
    variants, token_at = np.full((size, 3), NONE, np.int32), np.zeros(size, np.int64)
    variants[positions], token_at[positions] = tokens.columns[kept, vocabulary.VARIANTS], kept
    found = words.index.multiwords(variants)
    return Matches(token_at[found.first], token_at[found.last], found.entries)
