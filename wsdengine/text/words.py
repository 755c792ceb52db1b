"""What an analysis gives: the words of a text, as one array for each of their properties."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from enum import IntEnum
from typing import Protocol

import numpy as np

from wsdengine.records import Kind
from wsdengine.text.entry_index import NONE

CAPITALISED = Kind.PROPER | Kind.BODY
"""The kinds of sense that are written with a capital, apart from individual people."""


class LetterCase(IntEnum):
    """What the way a word is written says about its sense. Stored in `words.letter_case`."""

    SETTLED = 0
    """The lemma was given, or the word is a name. Only senses of the word's `kinds` compete."""
    SILENT = 1
    """Its case says nothing: it begins a sentence, say, or is a common noun with a capital."""
    LOWER = 2
    """It is in small letters, from a writer who uses capitals."""
    CARELESS = 3
    """It is in small letters, from a writer who does not."""
    CAPITAL = 4
    """It has a capital inside a sentence."""
    UPPER = 5
    """It is all capitals, among words that are not."""
    ABBREVIATED = 6
    """It is short for its `other_entry`, and has only the senses that it shares with that."""


@dataclass(frozen=True)
class Words:
    """The content words of a text. Each array has a value per word.

    Offsets are into the analysed text. A word whose `kinds` are 0 is only context, and gets no row.
    """

    start: np.ndarray
    end: np.ndarray
    entry: np.ndarray
    kinds: np.ndarray
    """The kinds of sense that agree with how the word is written."""
    letter_case: np.ndarray
    certainty: np.ndarray
    """The probability that the word has a sense, with this span and one of its two readings."""
    other_entry: np.ndarray
    """A second reading, or NONE. It is another lemma, as "arms" has, or another part of speech."""
    other_share: np.ndarray
    """The tagger's probability for the second reading, out of the two."""

    @classmethod
    def certain(
        cls, start: Sequence[int], end: Sequence[int], entry: Sequence[int], kinds: Sequence[int]
    ) -> "Words":
        """Words whose spans and entries are known for sure, as when they came with the text."""
        count = len(start)
        return cls(
            start=np.array(start, np.int64),
            end=np.array(end, np.int64),
            entry=np.array(entry, np.int64),
            kinds=np.array(kinds, np.int64),
            letter_case=np.full(count, LetterCase.SETTLED),
            certainty=np.ones(count),
            other_entry=np.full(count, NONE),
            other_share=np.zeros(count),
        )

    @classmethod
    def merged(cls, parts: Sequence["Words"]) -> "Words":
        """The words of all the parts, in text order."""
        words = cls(
            **{
                column.name: np.concatenate([getattr(part, column.name) for part in parts])
                for column in fields(cls)
            }
        )
        return words.take(np.argsort(words.start, kind="stable"))

    def take(self, chosen: np.ndarray) -> "Words":
        return Words(**{name: column[chosen] for name, column in vars(self).items()})


class WordFinder(Protocol):
    """An analyser: ours, or one around another library's tagger."""

    def words(self, text: str, sentence_starts: np.ndarray, passage_starts: np.ndarray) -> Words:
        """The words of some passages. No passage's words depend on another passage."""
