"""Take a word with its sentence out of a batch, and read it with the word blanked out.

An encoder mostly recognises the word itself. With a blank in the word's place, it can only say
what the rest of the sentence calls for. That is what tells a new meaning from the known ones.
"""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import chain
from typing import NamedTuple

import numpy as np

from wsdengine.methods.batch import Batch
from wsdengine.methods.neural.encoder import Encoder
from wsdengine.methods.neural.uses import Use, as_spans
from wsdengine.scoring.profiles import unit_rows
from wsdengine.text.english.morphology import NOUN, POS, fold
from wsdengine.text.english.stopwords import STOP_WORDS
from wsdengine.text.entry_index import EntryIndex

BLANK = "_"
WORD = re.compile(r"[^\W\d_]+")
_CONTEXT_CHARACTERS = 300
"""The most that a use keeps on each side of its word."""

_ORDINARY_SENTENCES = (
    "She left the keys on the kitchen table.",
    "The council approved a larger budget for schools.",
    "Heavy rain flooded the valley last week.",
    "We need a better plan before the meeting.",
    "His brother plays guitar in a small band.",
    "The report describes how the system works.",
    "Prices rose sharply after the war ended.",
    "The doctor asked about her sleep and diet.",
    "Did you send the file to the manager?",
    "A young fox crossed the empty road.",
    "The team won its final game of the season.",
    "Add the onions and stir the sauce gently.",
    "The author explains his theory in the first chapter.",
    "Police arrested two men near the station.",
    "The old engine needs a new pump.",
    "They believe that the law is unfair.",
    "Each sample was measured at low temperature.",
    "The company hired more staff to handle orders.",
    "I felt nervous when the letter arrived.",
    "Children learn language by listening to their parents.",
    "The church stands on a hill above the village.",
    "Check the settings if the problem continues.",
    "Her father bought a house with a garden.",
    "The results show a clear difference between the groups.",
)


def use_of(batch: Batch, target: int, pos: int, reach: int) -> Use:
    """A target's sentence, with `reach` more on each side if its passage has them."""
    joined, passage = batch.text, batch.targets.passage[target]
    start = int(batch.targets.start[target] + joined.shift[passage])
    end = start + len(batch.targets.word[target])
    passage_start = int(joined.passage_starts[passage])
    passage_end = passage_start + len(joined.rows[passage].text)
    starts = joined.sentence_starts
    sentence = int(np.searchsorted(starts, start, "right")) - 1
    first = max(int(starts[max(sentence - reach, 0)]), passage_start)
    following = sentence + reach + 1
    last = min(int(starts[following]), passage_end) if following < len(starts) else passage_end
    before, after = joined.text[first:start], joined.text[end:last]
    # A cut that falls inside a word drops that word.
    if len(before) > _CONTEXT_CHARACTERS:
        before = re.sub(r"^\S*", "", before[-_CONTEXT_CHARACTERS:])
    if len(after) > _CONTEXT_CHARACTERS:
        after = re.sub(r"\S*$", "", after[:_CONTEXT_CHARACTERS])
    first, last = start - len(before), end + len(after)
    nearby = starts[max(sentence - reach, 0) : following].tolist()
    later_sentences = [place - first for place in nearby if first < place < last]
    return Use(joined.text[first:last], [0, *later_sentences], start - first, end - first, pos)


def use_in(example: str, entry: int, index: EntryIndex) -> Use | None:
    """The first form of an entry in a sentence, if it has one."""
    words = list(re.finditer(r"\w+", example))
    length = len(re.findall(r"\w+", index.lemmas[entry]))
    for first, last in zip(words, words[length - 1 :], strict=False):
        if entry in index.all_entries(example[first.start() : last.end()]):
            return Use(example, [0], first.start(), last.end(), int(index.pos[entry]))
    return None


def blanked(use: Use) -> Use:
    """The word's sentence alone, with a blank in the word's place."""
    first = max(start for start in use.sentence_starts if start <= use.start)
    last = min((start for start in use.sentence_starts if start >= use.end), default=len(use.text))
    before, after = use.text[first : use.start], use.text[use.end : last].rstrip()
    return Use(before + BLANK + after, [0], len(before), len(before) + len(BLANK), use.pos)


def content_words(use: Use) -> list[Use]:
    """The words of a use's text that carry meaning. Each is read as if it were a noun."""
    return [
        use._replace(start=word.start(), end=word.end(), pos=NOUN)
        for word in WORD.finditer(use.text)
        if fold(word.group()) not in STOP_WORDS
    ]


class WithoutWord(NamedTuple):
    """Two readings of sentences whose word is blanked out. Each has a row per use."""

    blank: np.ndarray
    """What the sentence calls for in the word's place."""
    topic: np.ndarray
    """The mean direction of its other words. It has length 1, or 0 if there are none."""


class ContextReader:
    """Gives each use vectors that say how it differs from the uses in ordinary sentences.

    An encoder's vectors all lean one way, and some senses lie that way too. Without this step,
    those senses would seem to suit every sentence.
    """

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder

    def without_word(self, uses: Sequence[Use]) -> WithoutWord:
        blanks = [blanked(use) for use in uses]
        words = [content_words(blank) for blank in blanks]
        vectors = self._read([*blanks, *chain.from_iterable(words)])
        of_blanks, of_words = np.split(vectors, [len(blanks)])
        topics = np.zeros(of_blanks.shape)
        owner = np.repeat(np.arange(len(uses)), list(map(len, words)))
        np.add.at(topics, owner, of_words - self._mean_with_word[NOUN])
        usual = self._mean_of_blanks[[use.pos for use in uses]]
        return WithoutWord(blank=of_blanks - usual, topic=unit_rows(topics))

    def with_word(self, vectors: np.ndarray, pos: np.ndarray) -> np.ndarray:
        """For vectors that the encoder has already given to some words."""
        return np.asarray(unit_rows(vectors.astype(float)) - self._mean_with_word[pos])

    @cached_property
    def ordinary_blanks(self) -> np.ndarray:
        """What `without_word` gives as `blank` for the words of ordinary sentences."""
        return np.concatenate(self._ordinary_blanks - self._mean_of_blanks[:, None])

    @cached_property
    def _ordinary_blanks(self) -> np.ndarray:
        return self._read_as_each_pos([blanked(use) for use in _ordinary_uses()])

    @cached_property
    def _mean_of_blanks(self) -> np.ndarray:
        return np.asarray(self._ordinary_blanks.mean(1))

    @cached_property
    def _mean_with_word(self) -> np.ndarray:
        return np.asarray(self._read_as_each_pos(_ordinary_uses()).mean(1))

    def _read_as_each_pos(self, uses: list[Use]) -> np.ndarray:
        """Parts of speech by uses by dimensions."""
        repeated = [use._replace(pos=pos) for pos in range(len(POS)) for use in uses]
        return self._read(repeated).reshape(len(POS), len(uses), -1)

    def _read(self, uses: Sequence[Use]) -> np.ndarray:
        return unit_rows(self._encoder.vectors(as_spans(uses)).astype(float))


def _ordinary_uses() -> list[Use]:
    sentences = [Use(text, [0], 0, 0, NOUN) for text in _ORDINARY_SENTENCES]
    return [word for sentence in sentences for word in content_words(sentence)]
