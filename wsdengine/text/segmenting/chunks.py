"""Tokenise quickly by splitting each distinct run of non-space characters only once."""

from array import array
from collections.abc import Callable, Iterable
from itertools import count

import numpy as np

_MAX_CHUNKS = 200_000
_MAX_CHARACTERS = 2_000_000
_IS_SPACE = np.array([chr(code).isspace() for code in range(0x3002)])

SplitChunks = Callable[[list[str]], np.ndarray]
"""Gives a row for each token, in order: its chunk's position, its id, its start and its end."""


def one_by_one(split: Callable[[str], Iterable[tuple[int, int, int]]]) -> SplitChunks:
    """For a function that gives the (id, start, end) of each token in one chunk."""

    def split_all(chunks: list[str]) -> np.ndarray:
        rows = [(number, *token) for number, chunk in enumerate(chunks) for token in split(chunk)]
        return np.array(rows, np.intc).reshape(-1, 4)

    return split_all


class ChunkCache:
    """Remembers the tokens of each chunk, which is a run of characters between spaces."""

    def __init__(self, split: SplitChunks) -> None:
        self._split = split
        self._numbers: dict[str, int] = {}
        self._characters = 0
        # Three values a token, for all chunks in turn. Chunk n's tokens begin at `_first[n]`.
        self._tokens = array("i")
        self._first = array("i", [0])

    @property
    def is_full(self) -> bool:
        """Whether it is time for its owner to start a new cache, so that memory stays flat."""
        return len(self._numbers) > _MAX_CHUNKS or self._characters > _MAX_CHARACTERS

    def split(self, text: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The ids, starts and ends of a text's tokens."""
        chunks = text.split()
        if new_chunks := set(chunks).difference(self._numbers):
            self._add(list(new_chunks))
        numbers = np.fromiter(map(self._numbers.__getitem__, chunks), np.int64, len(chunks))
        first = np.frombuffer(self._first, np.intc)
        sizes = first[numbers + 1] - first[numbers]
        tokens_before = sizes.cumsum() - sizes
        rows = np.arange(sizes.sum()) + np.repeat(first[numbers] - tokens_before, sizes)
        ids, start, end = np.frombuffer(self._tokens, np.intc).reshape(-1, 3).take(rows, 0).T
        offsets = np.repeat(_chunk_starts(text), sizes)
        return ids, offsets + start, offsets + end

    def _add(self, chunks: list[str]) -> None:
        tokens = self._split(chunks).astype(np.intc)
        sizes = np.bincount(tokens[:, 0], minlength=len(chunks))
        self._first.fromlist((self._first[-1] + sizes.cumsum()).tolist())
        self._tokens.frombytes(tokens[:, 1:].tobytes())
        self._characters += sum(map(len, chunks))
        self._numbers.update(zip(chunks, count(len(self._numbers))))


def _chunk_starts(text: str) -> np.ndarray:
    codes = np.frombuffer(f" {text}".encode("utf-32-le"), np.uint32)
    # No space has a code beyond the table, and the table's last character is not one.
    is_space = _IS_SPACE.take(codes, mode="clip")
    return np.flatnonzero(is_space[:-1] & ~is_space[1:])
