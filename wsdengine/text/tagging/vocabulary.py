"""Tokenise text into numbered word types. All per-word Python work happens once per type."""

import re
import zlib
from array import array
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain
from typing import Final

import numpy as np

from wsdengine.records import Kind
from wsdengine.text.english import spellings, stopwords
from wsdengine.text.english.morphology import NOUN, POS, fold
from wsdengine.text.entry_index import EVERYDAY_WEIGHT, NONE, EntryIndex
from wsdengine.text.segmenting import tokens
from wsdengine.text.segmenting.chunks import ChunkCache, one_by_one
from wsdengine.text.segmenting.markup import WORD_JOINER

HASHED_ROWS = 1 << 14
"""The tagger's embedding rows for features. Next is one for unknown words, then one a word."""

_MAX_TYPES = 200_000
_LONGEST_WORD = 80


class Flag:
    """Bits that describe a word type. Plain integers, because NumPy and loops use them."""

    CAPITAL: Final = 1 << 0  # begins with a capital
    UPPER: Final = 1 << 1  # has several letters, all capitals
    LOWER: Final = 1 << 2  # begins with a small letter
    FUNCTION: Final = 1 << 3  # never has a sense
    STOP: Final = 1 << 4  # is no use as context
    KNOWN: Final = 1 << 5  # is in the lexicon, or is a stop word
    FAMILIAR: Final = 1 << 6  # is common enough for the tagger to know it
    SHORT: Final = 1 << 7  # has at most three characters, so may be any abbreviation
    NUMBER: Final = 1 << 8
    PUNCTUATION: Final = 1 << 9
    HYPHEN: Final = 1 << 10
    FULL_STOP: Final = 1 << 11
    OPENER: Final = 1 << 12  # a mark after which any word may have a capital
    DETERMINER: Final = 1 << 13
    PARTICLE: Final = 1 << 14
    ABBREVIATION: Final = 1 << 15
    LINK: Final = 1 << 16  # begins a new phrase or clause


def _listed_flags() -> dict[str, int]:
    lists = {
        Flag.FUNCTION: stopwords.FUNCTION_WORDS,
        Flag.STOP | Flag.KNOWN: stopwords.STOP_WORDS,
        Flag.NUMBER: stopwords.NUMBER_WORDS,
        Flag.HYPHEN: {"-"},
        Flag.FULL_STOP: {"."},
        Flag.OPENER: {'"', "'", ":", "!", "?", "--", "...", "•", "*", "|", "#"},
        Flag.DETERMINER: stopwords.DETERMINERS,
        Flag.PARTICLE: stopwords.PARTICLES,
        Flag.LINK: stopwords.LINKS,
        Flag.ABBREVIATION: spellings.ABBREVIATIONS.keys(),
    }
    flags: dict[str, int] = {}
    for flag, words in lists.items():
        for word in words:
            flags[word] = flags.get(word, 0) | flag
    return flags


_LISTED_FLAGS = _listed_flags()

_HYPHENS = re.compile(f"([-‐‑]{WORD_JOINER}*)")
_NOT_LENGTHS = ("mM", "nM", "cM")
_NUMBER = re.compile(r"[A-Z]?\d")
_PLAIN_MARKS = frozenset('.,;:!?()"')
_FOOTNOTE_MARKS = frozenset("⁰¹²³⁴⁵⁶⁷⁸⁹†‡™®")
_SHAPES = {
    **dict.fromkeys(b"0123456789", "9"),
    **dict.fromkeys(range(ord("A"), ord("Z") + 1), "X"),
    **dict.fromkeys(range(ord("a"), ord("z") + 1), "x"),
}
_PUNCTUATION = {"''": '"', "``": '"', "“": '"', "”": '"', "—": "--", "–": "--", "…": "..."}
_NO_READINGS: tuple[list[int], list[list[int]]] = [NONE] * 4, [[], [], [], []]
_COLUMNS = 22
# The weights at which an entry counts as rare, as everyday and as frequent.
_FREQUENCY_BANDS = (1, EVERYDAY_WEIGHT, 20)


def hashed(feature: str) -> int:
    """The tagger's embedding row for a feature."""
    return zlib.crc32(feature.encode()) % HASHED_ROWS


@dataclass
class Tokens:
    """A row per token. `columns` describes its type, in the order of `Vocabulary._describe`."""

    start: np.ndarray
    end: np.ndarray
    type: np.ndarray
    columns: np.ndarray

    def __len__(self) -> int:
        return len(self.start)

    @property
    def features(self) -> np.ndarray:
        """The tagger's embedding rows."""
        return self.columns[:, 0:8]

    @property
    def variants(self) -> np.ndarray:
        """The numbers by which multiwords are matched. See `EntryIndex.variants`."""
        return self.columns[:, 8:11]

    @property
    def exact(self) -> np.ndarray:
        """For each part of speech, the entry that is spelt as the token is."""
        return self.columns[:, 11:15]

    @property
    def base(self) -> np.ndarray:
        """For each part of speech, the commonest entry that the token may be an inflection of."""
        return self.columns[:, 15:19]

    @property
    def second_base(self) -> np.ndarray:
        """For a noun and for a verb, the next commonest: "axes" has "axis" and "ax"."""
        return self.columns[:, 19:21]

    @cached_property
    def flags(self) -> np.ndarray:
        return np.ascontiguousarray(self.columns[:, 21])

    def has(self, flags: int) -> np.ndarray:
        """Whether each token has any of these flags."""
        return np.asarray(self.flags & flags != 0)


class Vocabulary:
    """Describes each distinct way of writing a word once: its entries, flags and features."""

    def __init__(
        self, index: EntryIndex, tagger_words: Mapping[str, int], forgets: bool = True
    ) -> None:
        """`forgets` keeps memory flat. Training turns it off, as it reads one text many times."""
        self._forgets = forgets
        self.index, self._tagger_words = index, tagger_words
        self._frequency = np.digitize(index.weights, _FREQUENCY_BANDS).astype(np.uint8).tobytes()
        """Each entry's band of frequency, which is 0 for NONE. Bytes are quick to index."""
        self._clear()

    def _clear(self) -> None:
        self.folded: list[str] = []
        """Each type in small letters, as it was written."""
        self._types: dict[str, int] = {}
        self._columns = array("i")
        self._chunks = ChunkCache(one_by_one(self._split))

    def tokenise(self, text: str) -> Tokens:
        if self._forgets and (self._chunks.is_full or len(self._types) > _MAX_TYPES):
            self._clear()
        types, start, end = self._chunks.split(text)
        columns = np.frombuffer(self._columns, np.intc).reshape(-1, _COLUMNS).take(types, 0)
        return Tokens(start, end, types, columns)

    def _split(self, chunk: str) -> Iterable[tuple[int, int, int]]:
        if chunk.isascii() and chunk.isalpha():
            return [(self._type(chunk), 0, len(chunk))]
        return self._split_at_marks(chunk)

    def _split_at_marks(self, chunk: str) -> Iterator[tuple[int, int, int]]:
        if chunk.endswith(("in'", "in’")) and chunk[:-1].isalpha():
            chunk = chunk[:-1]  # the mark of "lookin'" closes no quotation
        for token, (start, end) in tokens.split(chunk):
            if token in _PLAIN_MARKS or (token.isascii() and token.isalpha()):
                yield self._type(token), start, end
            elif _is_hyphenated(token):
                yield from self._split_at_hyphens(token, start)
            elif (written := tokens.plain(token)).strip() and written not in _FOOTNOTE_MARKS:
                yield self._type(written), start, end

    def _split_at_hyphens(self, token: str, start: int) -> Iterator[tuple[int, int, int]]:
        """Each word and each hyphen, but for hyphens that only break a word."""
        first, *others = _HYPHENS.split(token)
        word, end = first, start + len(first)
        for hyphen, following in zip(others[::2], others[1::2], strict=True):
            if self._is_one_word(word, hyphen, following, is_whole=len(others) == 2):
                word += following
            else:
                yield self._type(tokens.plain(word)), start, end
                yield self._type("-"), end, end + len(hyphen)
                word, start = following, end + len(hyphen)
            end += len(hyphen) + len(following)
        yield self._type(tokens.plain(word)), start, end

    def _is_one_word(self, head: str, hyphen: str, tail: str, is_whole: bool) -> bool:
        """Whether "to-morrow" is "tomorrow". `is_whole` is false inside a longer compound."""
        is_at_line_end = WORD_JOINER in hyphen
        if not (is_whole or is_at_line_end) or not (head + tail).isalpha():
            return False
        if self._is_known(fold(head + tail)):
            return not self.index.all_entries(f"{head} {tail}")
        # The halves of a broken word that nobody knows are not words of their own.
        return is_at_line_end and not (self._is_known(fold(head)) and self._is_known(fold(tail)))

    def _is_known(self, word: str) -> bool:
        exact, bases = self.index.readings(word)
        return word in stopwords.STOP_WORDS or max(exact) != NONE or any(bases)

    def _is_common_word(self, word: str) -> bool:
        exact, bases = self.index.readings(word)
        entries = [*exact, *chain.from_iterable(bases)]
        return word in stopwords.STOP_WORDS or bool((self.index.kinds[entries] & Kind.COMMON).any())

    def _type(self, written: str) -> int:
        number = self._types.get(written)
        if number is None:
            number = self._types[written] = len(self.folded)
            written = written[:_LONGEST_WORD]
            word = _PUNCTUATION.get(written) or fold(written)
            self.folded.append(word)
            self._columns.fromlist(self._describe(written, word))
        return number

    def _describe(self, written: str, word: str) -> list[int]:
        flags = _LISTED_FLAGS.get(word, 0) & Flag.ABBREVIATION
        if written.islower():
            word = spellings.standard_spelling(word, self._is_common_word)
        exact, bases = self._readings(written, word)
        base = [entries[0] if entries else NONE for entries in bases]
        second_base = [entries[1] if len(entries) > 1 else NONE for entries in bases[:2]]
        flags |= self._flags(written, word)
        if written in _NOT_LENGTHS:
            flags &= ~Flag.ABBREVIATION
        if max(exact) != NONE or max(base) != NONE:
            flags |= Flag.KNOWN
        return [
            *self._features(written, word, exact, base),
            *self.index.variants(word, bases),
            *exact,
            *base,
            *second_base,
            flags,
        ]

    def _readings(self, written: str, word: str) -> tuple[list[int], list[list[int]]]:
        if len(written) == 1 and not written.isalnum():
            return _NO_READINGS  # "№" only folds to letters
        exact, bases = self.index.readings(word)
        # "mRNA" is an entry as it stands, but "cAMP" is no camp and "setUp" no setup.
        if written[0].islower() and not written.islower():
            is_written_so = (self.index.kinds[[exact[NOUN], *bases[NOUN]]] & Kind.PROPER).any()
            if not is_written_so:
                return _NO_READINGS
        # "CDs" is a plural, but "Ras" and "mos" are not plurals of Ra and MO.
        if len(word) <= 3 and not written[:-1].isupper():
            bases[NOUN] = [entry for entry in bases[NOUN] if self._is_everyday(entry)]
        return exact, bases

    def _is_everyday(self, entry: int) -> bool:
        is_common = self.index.kinds[entry] & Kind.COMMON
        return bool(is_common or self.index.weights[entry] >= EVERYDAY_WEIGHT)

    def _flags(self, written: str, word: str) -> int:
        flags = _LISTED_FLAGS.get(word, 0)
        if written[0].islower():
            flags |= Flag.LOWER
        elif written[0].isupper():
            flags |= Flag.CAPITAL
            if written.isupper() and len(written) > 1:
                flags |= Flag.UPPER
        elif not written[0].isalnum() and not word.islower():
            flags |= Flag.PUNCTUATION
        if len(word) < 2 or not word.islower():
            flags |= Flag.FUNCTION | Flag.STOP
        if len(word) <= 3:
            flags |= Flag.SHORT
        if word in self._tagger_words:
            flags |= Flag.FAMILIAR
        if _NUMBER.match(written):
            flags |= Flag.NUMBER
        return flags

    def _features(self, written: str, word: str, exact: list[int], base: list[int]) -> list[int]:
        index = self.index
        noun_kinds = (index.kinds.item(exact[NOUN]) | index.kinds.item(base[NOUN])) & ~Kind.OWN
        is_one_person = bool(noun_kinds & Kind.PERSON) and index.names_one_person(exact[NOUN])
        frequencies = tuple([self._frequency[entry] for entry in exact + base])
        return [
            self._tagger_words.get(word, HASHED_ROWS),
            *_ending_features(word[-3:]),
            *_reading_features(frequencies),
            *_shape_features(_shape(written), noun_kinds, is_one_person),
        ]


@lru_cache(maxsize=1 << 13)
def _ending_features(ending: str) -> tuple[int, ...]:
    return hashed("1" + ending[-1:]), hashed("2" + ending[-2:]), hashed("3" + ending)


@lru_cache(maxsize=1 << 13)
def _reading_features(frequencies: tuple[int, ...]) -> tuple[int, ...]:
    """Which parts of speech a word can have, and how common it is in each.

    `frequencies` is for the exact entry in each part of speech, and then for the base in each.
    """
    pairs = list(zip(frequencies[: len(POS)], frequencies[len(POS) :], strict=True))
    readings = "".join("-EBX"[bool(exact) + 2 * bool(base)] for exact, base in pairs)
    return hashed("c" + readings), hashed(f"f{[max(pair) for pair in pairs]}")


@lru_cache(maxsize=1 << 13)
def _shape_features(shape: str, noun_kinds: int, is_one_person: bool) -> tuple[int, ...]:
    return hashed("s" + shape), hashed(f"k{noun_kinds}{is_one_person}{shape[:2]}")


def _is_hyphenated(token: str) -> bool:
    """Whether it is words joined by hyphens, and not an address, an option or a dash."""
    words = _HYPHENS.split(token)[::2]
    return len(words) > 1 and all(fold(word).replace("'", "").isalnum() for word in words)


def _shape(written: str) -> str:
    """Xxxx for "Paris": the kinds of the first three characters and the last."""
    sample = written[:3] + written[3:][-1:]
    if sample.isascii():
        return sample.translate(_SHAPES)
    return "".join("X" if char.isupper() else "x" if char.isalpha() else "." for char in sample)
