"""Split text into written words, for searching and counting. This needs no model and no lexicon.

A written word is a run of letters and digits, in lower case. Hyphens and apostrophes part words,
except in "don't" and the like, and "'s" is a word of its own. Other punctuation is a `BREAK`.
"""

import re
import unicodedata
from collections import defaultdict
from itertools import count
from typing import NamedTuple

import numpy as np

BREAK = ""
"""Stands for punctuation or a blank line, which a phrase does not run across."""

_MARKS = "".join(
    mark for mark in map(chr, range(0x300, 0x2000)) if unicodedata.category(mark).startswith("M")
)
_INVISIBLE = "\u00ad\u200b\u2060\ufeff"
# Chinese and Japanese have no spaces, so each character is a word and a word is a phrase.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_PLAIN = str.maketrans("’ʼ", "''", _INVISIBLE)


def _words_and_breaks(wildcards: str) -> re.Pattern[str]:
    letter = rf"(?:[^\W_ʼ{_UNSPACED}]|[{_MARKS}{wildcards}])"
    word = "|".join(
        [
            rf"[{_UNSPACED}]",
            r"(?:[^\W\d_]\.){2,}",  # U.S.
            r"\d+(?:[.,]\d+)+",
            r"[A-Za-z](?:\+\+|#)(?!\w)",  # C++
            rf"(?<={letter})['’ʼ](?i:s|d|m|ll|re|ve)\b",
            rf"{letter}+(?:[{_INVISIBLE}]+{letter}+)*(?:(?<=[nN])['’ʼ][tT]\b)?",
        ]
    )
    joiner = rf"(?<={letter})[-‐‑'’ʼ](?={letter})|[_{_INVISIBLE}]"
    return re.compile(rf"(?P<word>{word})|{joiner}|(?P<break>\S|\n[\r\t]*\n)")


_IN_TEXT = _words_and_breaks("")
_IN_QUERY = _words_and_breaks("*?")


class WrittenWords(NamedTuple):
    """The words and breaks of a text, in order. The last three fields have a value for each."""

    vocabulary: list[str]
    """The distinct words. The first is always `BREAK`."""
    word: np.ndarray
    """An index into `vocabulary`."""
    start: np.ndarray
    length: np.ndarray


def spelling(word: str) -> str:
    """A written word as it is compared and shown: in lower case, with its accents."""
    if word.isascii():
        return word.lower()
    return unicodedata.normalize("NFKC", word.translate(_PLAIN)).lower()


def phrase_of(query: str) -> tuple[str, ...]:
    """The words that a user looks for, in which * and ? stay. Outer punctuation is ignored."""
    phrase: list[str] = []
    for match in _IN_QUERY.finditer(query):
        if match["word"]:
            phrase.append(spelling(match["word"]))
        elif match["break"] and phrase and phrase[-1] != BREAK:
            phrase.append(BREAK)
    return tuple(phrase[:-1] if phrase and phrase[-1] == BREAK else phrase)


def written_words(text: str) -> WrittenWords:
    """Split a text. For speed, each distinct chunk between spaces is split only once."""
    chunks = text.split(" ")
    chunk_numbers: dict[str, int] = defaultdict(count().__next__)
    chunk_number = np.fromiter(map(chunk_numbers.__getitem__, chunks), np.int64, len(chunks))

    word_numbers: dict[str, int] = defaultdict(count(1).__next__, {BREAK: 0})
    tokens: list[int] = []
    first_tokens = [0]
    for chunk in chunk_numbers:
        if chunk.isascii() and chunk.isalnum():
            tokens += word_numbers[chunk.lower()], 0, len(chunk)
        else:
            for match in _IN_TEXT.finditer(chunk):
                if match.lastgroup:
                    word = spelling(match["word"] or BREAK)
                    tokens += word_numbers[word], match.start(), len(match[0])
        first_tokens.append(len(tokens) // 3)

    # Each chunk of the text now gets a copy of the tokens of its distinct chunk.
    sizes = np.diff(first_tokens)[chunk_number]
    shift = np.array(first_tokens)[chunk_number] - (np.cumsum(sizes) - sizes)
    copied = np.arange(sizes.sum()) + np.repeat(shift, sizes)
    words, offsets, lengths = np.array(tokens, np.int64).reshape(-1, 3).T[:, copied]
    widths = np.fromiter(map(len, chunk_numbers), np.int64)[chunk_number] + 1
    starts = np.repeat(np.cumsum(widths) - widths, sizes) + offsets
    is_kept = np.ones(len(words), bool)
    is_kept[1:] = (words[1:] != 0) | (words[:-1] != 0)  # Breaks in a row count as one.
    return WrittenWords(list(word_numbers), words[is_kept], starts[is_kept], lengths[is_kept])
