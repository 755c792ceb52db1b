"""Take a word with its sentence out of a batch, and read it with the word blanked out.

An encoder mostly recognises the word itself. With a blank in the word's place, it can only say
what the rest of the sentence calls for. That is what tells a new meaning from the known ones.
"""

import re
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from wsdengine.methods.batch import Batch
from wsdengine.scoring.profiles import unit_rows
from wsdengine.text.encoder import Encoder
from wsdengine.text.morphology import POS
from wsdengine.text.stopwords import STOP_WORDS
from wsdengine.text.uses import Use, as_spans

BLANK = "_"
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


def blanked(use: Use) -> Use:
    """The word's sentence alone, with a blank in the word's place."""
    first = max(start for start in use.sentence_starts if start <= use.start)
    last = min((start for start in use.sentence_starts if start >= use.end), default=len(use.text))
    before, after = use.text[first : use.start], use.text[use.end : last].rstrip()
    return Use(before + BLANK + after, [0], len(before), len(before) + len(BLANK), use.pos)


class ContextReader:
    """Gives each use a vector that says how it differs from the uses in ordinary sentences.

    An encoder's vectors all lean one way, and some senses lie that way too. Without this step,
    those senses would seem to suit every sentence.
    """

    def __init__(self, encoder: Encoder) -> None:
        self._encoder = encoder

    def without_word(self, uses: Sequence[Use]) -> np.ndarray:
        """A row for each use, read with a blank in place of its word."""
        pos = [use.pos for use in uses]
        return np.asarray(self._read(list(map(blanked, uses))) - self._mean_without_word[pos])

    def with_word(self, vectors: np.ndarray, pos: np.ndarray) -> np.ndarray:
        """The same for vectors that the encoder has already given to some words."""
        return np.asarray(unit_rows(vectors.astype(float)) - self._mean_with_word[pos])

    @cached_property
    def ordinary(self) -> np.ndarray:
        """What `without_word` gives for the words of ordinary sentences."""
        centred = self._ordinary_without_word - self._mean_without_word[:, None]
        return np.concatenate(centred)

    @cached_property
    def _ordinary_without_word(self) -> np.ndarray:
        return self._read_as_each_pos(list(map(blanked, _ordinary_uses())))

    @cached_property
    def _mean_without_word(self) -> np.ndarray:
        return np.asarray(self._ordinary_without_word.mean(1))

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
    return [
        Use(sentence, [0], word.start(), word.end(), pos=0)
        for sentence in _ORDINARY_SENTENCES
        for word in re.finditer(r"\w+", sentence)
        if word.group().lower() not in STOP_WORDS
    ]
