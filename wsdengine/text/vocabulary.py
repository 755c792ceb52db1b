"""Tokenise text into numbered word types. All per-word Python work happens once per type."""

import re
import zlib
from array import array
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from wsdengine.records import Kind
from wsdengine.text import tokens
from wsdengine.text.chunks import ChunkCache
from wsdengine.text.entry_index import NONE, EntryIndex
from wsdengine.text.morphology import fold
from wsdengine.text.stopwords import DETERMINERS, FUNCTION_WORDS, PREPOSITIONS, STOP_WORDS

HASHED_ROWS = 1 << 14

# The columns that describe a type.
FEATURES, VARIANTS, EXACT, BASE = slice(0, 8), slice(8, 11), slice(11, 15), slice(15, 19)
FLAGS, LETTERS, COLUMNS = 19, 20, 21
# Its flags.
CAPITAL, UPPER, LOWER, FUNCTION, STOP, HYPHEN, KNOWN, FULL_STOP = (1 << bit for bit in range(8))
PREPOSITION, DETERMINER = 1 << 8, 1 << 9

_HYPHENS = re.compile("([-‐‑])")
_SHAPES = {
    **dict.fromkeys(range(48, 58), "9"),
    **dict.fromkeys(range(65, 91), "X"),
    **dict.fromkeys(range(97, 123), "x"),
}
_PUNCTUATION = {"''": '"', "``": '"', "“": '"', "”": '"', "—": "--", "–": "--"}


def hashed(feature: str) -> int:
    """The tagger's embedding row for a feature."""
    return zlib.crc32(feature.encode()) % HASHED_ROWS


@dataclass
class Tokens:
    start: np.ndarray
    end: np.ndarray
    type: np.ndarray
    columns: np.ndarray
    """A row per token: the description of its type."""


class Vocabulary:
    def __init__(self, index: EntryIndex, tagger_words: Mapping[str, int]) -> None:
        self.index, self._tagger_words = index, tagger_words
        self._clear()

    def _clear(self) -> None:
        self.folded: list[str] = []
        self._types: dict[str, int] = {}
        self._columns = array("i")
        self._chunks = ChunkCache(self._split)

    def tokenise(self, text: str) -> Tokens:
        if self._chunks.is_full:
            self._clear()
        types, start, end = self._chunks.split(text)
        columns = np.frombuffer(self._columns, np.intc).reshape(-1, COLUMNS)[types]
        return Tokens(start, end, types, columns)

    def _split(self, chunk: str) -> Iterator[tuple[int, int, int]]:
        for token, (start, end) in tokens.split(chunk):
            pieces = _HYPHENS.split(token)
            if len(pieces) == 1 or not fold("".join(pieces[::2])).replace("'", "").isalnum():
                yield self._type(token), start, end
            elif len(pieces) == 3 and self._is_written_solid(pieces[0], pieces[2]):
                yield self._type(pieces[0] + pieces[2]), start, end
            else:
                for piece in filter(None, pieces):
                    yield self._type(piece), start, start + len(piece)
                    start += len(piece)

    def _is_written_solid(self, head: str, tail: str) -> bool:
        """Whether the lexicon has "to-morrow" only as "tomorrow"."""
        entries = self.index.all_entries
        return (
            (head + tail).isalpha() and bool(entries(head + tail)) and not entries(f"{head} {tail}")
        )

    def _type(self, written: str) -> int:
        number = self._types.get(written)
        if number is None:
            number = self._types[written] = len(self.folded)
            word = fold(written[:80])
            self.folded.append(_PUNCTUATION.get(word, word))
            self._columns.extend(self._describe(written[:80], self.folded[-1]))
        return number

    def _describe(self, written: str, word: str) -> list[int]:
        exact, bases = self.index.readings(word)
        base = [found[0] if found else NONE for found in bases]
        noun_kinds = int(self.index.kinds[exact[0]] | self.index.kinds[base[0]]) & ~Kind.OWN
        classes = "".join(
            [
                "-EBX"[(own != NONE) + 2 * (other != NONE)]
                for own, other in zip(exact, base, strict=True)
            ]
        )
        shape = written.translate(_SHAPES) if written.isascii() else _shape(written)
        shape = shape[:3] + shape[3:][-1:]
        features = [
            self._tagger_words.get(word, HASHED_ROWS),
            hashed("1" + word[-1:]),
            hashed("2" + word[-2:]),
            hashed("3" + word[-3:]),
            hashed("p" + word[:3]),
            hashed("s" + shape),
            hashed("c" + classes),
            hashed(f"k{noun_kinds}{shape[:2]}"),
        ]
        is_function = word in FUNCTION_WORDS or not (len(word) > 1 and word.islower())
        flags = (
            CAPITAL * written[0].isupper()
            | UPPER * (written.isupper() and len(written) > 1)
            | LOWER * written[0].islower()
            | FUNCTION * is_function
            | STOP * (is_function or word in STOP_WORDS)
            | HYPHEN * (word == "-")
            | KNOWN * (classes != "----" or word in STOP_WORDS)
            | FULL_STOP * (word == ".")
            | PREPOSITION * (word in PREPOSITIONS)
            | DETERMINER * (word in DETERMINERS)
        )
        letters = min(len(word), 20) if word.isalpha() else 0
        return [*features, *self.index.variants(word, bases), *exact, *base, flags, letters]


def _shape(written: str) -> str:
    return "".join("X" if char.isupper() else "x" if char.isalpha() else "." for char in written)
