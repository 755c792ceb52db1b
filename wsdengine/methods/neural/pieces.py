"""Cut text into an encoder's word pieces, and group those into the windows that it reads."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np
from tokenizers import Regex, Tokenizer, normalizers, pre_tokenizers

from wsdengine.text.segmenting.chunks import ChunkCache

# The encoders learned from plain type. So every way of writing a quote must read the same, and so
# must the long s and the ligatures of old books and PDFs.
_PLAIN_TYPE = {
    "'": "[’‘ʼ]", '"': "[“”]|``|''", "s": "ſ", "st": "[ﬅﬆ]",
    "ff": "ﬀ", "fi": "ﬁ", "fl": "ﬂ", "ffi": "ﬃ", "ffl": "ﬄ",
}  # fmt: skip


class Spans(NamedTuple):
    """What an encoder is asked: a text, and the targets in it. Offsets are into the text."""

    text: str
    sentence_starts: np.ndarray
    passage_starts: np.ndarray
    start: np.ndarray
    end: np.ndarray
    pos: np.ndarray


class Pieces(NamedTuple):
    """A value per word piece. Offsets are into the text."""

    id: np.ndarray
    is_capital: np.ndarray
    start: np.ndarray
    end: np.ndarray

    def covering(self, starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The first and the last piece of each span of the text."""
        first = np.minimum(np.searchsorted(self.end, starts, "right"), len(self.id) - 1)
        last = np.maximum(np.searchsorted(self.start, ends) - 1, first)
        return first, last


class PieceSplitter:
    """`opening` and `closing` are the pieces that the encoder expects around each window."""

    def __init__(self, tokenizer_file: Path) -> None:
        tokenizer = Tokenizer.from_file(str(tokenizer_file))
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # "[SEP]" in a user's text is text.
        steps = [normalizers.Replace(Regex(typed), plain) for plain, typed in _PLAIN_TYPE.items()]
        if tokenizer.normalizer:
            steps.append(tokenizer.normalizer)
        tokenizer.normalizer = normalizers.Sequence(steps)
        self.opening, self.closing = tokenizer.encode("").ids
        if isinstance(tokenizer.pre_tokenizer, pre_tokenizers.ByteLevel):
            # Chunks are split one by one, and each stands for a word after a space.
            tokenizer.pre_tokenizer.add_prefix_space = True
            tokenizer.post_processor = None
        self._tokenizer = tokenizer
        self._chunks = ChunkCache(self._split_chunks)

    def split(self, text: str) -> Pieces:
        if self._chunks.is_full:
            self._chunks = ChunkCache(self._split_chunks)
        codes, starts, ends = self._chunks.split(text)
        return Pieces(codes >> 1, codes & 1, starts, ends)

    def _split_chunks(self, chunks: list[str]) -> np.ndarray:
        """The cache keeps one number for a piece, so its lowest bit holds the capital."""
        encoding = self._tokenizer.encode(chunks, is_pretokenized=True, add_special_tokens=False)
        # Only a special token has no owner.
        owners, offsets = cast(list[int], encoding.word_ids), encoding.offsets
        capitals = [
            chunks[owner][start : start + 1].isupper()
            for owner, (start, _) in zip(owners, offsets, strict=True)
        ]
        codes = 2 * np.array(encoding.ids) + capitals
        return np.column_stack([owners, codes, np.reshape(offsets, (-1, 2))])


def window_bounds(
    sentence_firsts: np.ndarray, passage_firsts: np.ndarray, total: int, size: int
) -> np.ndarray:
    """The piece at which each window begins and, last, the `total` number of pieces.

    A window holds as many whole sentences of one passage as fit in `size` pieces. A longer
    sentence is cut into even parts.
    """
    sentences = np.union1d(sentence_firsts, [0, total])
    opens_passage = np.isin(sentences[:-1], passage_firsts)
    bounds, room = [], 0
    for first, length, opens in zip(
        sentences[:-1].tolist(), np.diff(sentences).tolist(), opens_passage.tolist(), strict=True
    ):
        if opens or length > room:
            parts = -(-length // size)
            bounds += [first + part * length // parts for part in range(parts)]
            room = size
        room -= length
    return np.array([*bounds, total])


class Call(NamedTuple):
    """Windows of one length, and the targets in them."""

    windows: np.ndarray
    """A row per window: the positions of its pieces."""
    targets: np.ndarray
    """Which of the targets these are."""
    places: np.ndarray
    """A row per target: its window's row, then its first and last column, after the opening."""


def calls(spans: Spans, pieces: Pieces, window_size: int, pieces_a_call: int) -> Iterator[Call]:
    """Group the windows that hold targets.

    Only windows of one length share a call. With no padding, no answer depends on its company.
    """
    bounds = window_bounds(
        np.searchsorted(pieces.start, spans.sentence_starts),
        np.searchsorted(pieces.start, spans.passage_starts),
        len(pieces.id),
        window_size,
    )
    first, last = pieces.covering(spans.start, spans.end)
    window = np.searchsorted(bounds, first, "right") - 1
    begin, length = bounds[window], np.diff(bounds)[window]
    columns = np.stack([first - begin, np.minimum(last - begin, length - 1)], 1) + 1
    order = np.lexsort((window, length))
    for same_length in np.split(order, np.flatnonzero(np.diff(length[order])) + 1):
        size = int(length[same_length[0]])
        begins, row = np.unique(begin[same_length], return_inverse=True)
        step = max(pieces_a_call // (size + 2), 1)
        for top in range(0, len(begins), step):
            inside = slice(*np.searchsorted(row, [top, top + step]))
            targets = same_length[inside]
            places = np.column_stack([row[inside] - top, columns[targets]])
            yield Call(begins[top : top + step, None] + np.arange(size), targets, places)


def framed(values: np.ndarray, opening: int, closing: int) -> np.ndarray:
    """Rows of values, each between an opening and a closing one."""
    table = np.empty((len(values), values.shape[1] + 2), np.int32)
    table[:, 0], table[:, 1:-1], table[:, -1] = opening, values, closing
    return table
