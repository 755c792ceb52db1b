"""Search and count written words, whether or not they have a sense."""

import fnmatch
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.sparse import csr_array

from wsdengine.corpus import word_index
from wsdengine.corpus.word_index import Block, text_of
from wsdengine.results.finding.spans import Spans, joined
from wsdengine.results.selecting.texts import SelectedTexts
from wsdengine.text.segmenting.written import BREAK

Phrase = tuple[str, ...]
"""One or more written words, each of which may be a pattern."""

_MOST_WORDS = 2**31 - 1
"""More than any vocabulary has, so that a text and a word can be packed into one number."""


def is_pattern(word: str) -> bool:
    return "*" in word or "?" in word


def _blocks(texts: SelectedTexts, text_ids: np.ndarray) -> Iterator[Block]:
    return word_index.read(texts.session.connection, texts.corpus.id, text_ids)


def search(texts: SelectedTexts, phrases: Sequence[Phrase]) -> list[Spans]:
    """For each phrase, where it is written in the selected texts."""
    parts: list[list[Spans]] = [[] for _ in phrases]
    for block in _blocks(texts, texts.text_ids):
        for phrase, found in zip(phrases, parts, strict=True):
            first = _matches(block, phrase)
            if len(first):
                last = first + len(phrase) - 1
                found.append(Spans(block.places(first), block.places(last) + block.length[last]))
    selected = []
    for spans in map(joined, parts):
        # A phrase with punctuation in it could otherwise run from one text into the next.
        text_ids = text_of(spans.start)
        selected.append(spans.take(texts.holds(spans.start) & (text_ids == text_of(spans.end))))
    return selected


def _matches(block: Block, phrase: Phrase) -> np.ndarray:
    """The positions in the block at which the phrase begins."""
    begins = _fitting(block, phrase[0], block.word[: max(len(block.word) - len(phrase) + 1, 0)])
    first = np.flatnonzero(begins)
    for distance, word in enumerate(phrase[1:], 1):
        first = first[_fitting(block, word, block.word[first + distance])]
    return first


def _fitting(block: Block, word: str, numbers: np.ndarray) -> np.ndarray:
    """Which of some of a block's words are this word, or fit this pattern."""
    if is_pattern(word):
        fitting = set(fnmatch.filter(block.vocabulary, word)) - {BREAK}
        return np.asarray(np.fromiter(map(fitting.__contains__, block.vocabulary), bool)[numbers])
    number = block.number_of(word)
    return np.zeros(len(numbers), bool) if number is None else np.asarray(numbers == number)


class Spellings:
    """Numbers the written words that are met, so that blocks and corpora can be added up."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def __len__(self) -> int:
        return len(self._numbers)

    def words(self) -> list[str]:
        """By number."""
        return list(self._numbers)

    def _numbered(self, words: Sequence[str]) -> np.ndarray:
        numbers = self._numbers
        return np.array([numbers.setdefault(word, len(numbers)) for word in words], np.int64)

    def in_texts(self, texts: SelectedTexts) -> Iterator[tuple[Spans, np.ndarray]]:
        """Every written word of the selected texts, with its number, a block at a time."""
        for block in _blocks(texts, texts.text_ids):
            start = block.places()
            is_kept = (block.word != 0) & texts.holds(start)
            numbers = self._numbered(block.vocabulary)[block.word[is_kept]]
            yield Spans(start, start + block.length).take(is_kept), numbers

    def of_spans(self, texts: SelectedTexts, spans: Spans) -> np.ndarray:
        """The number of what is written at each span. Several words are joined by spaces."""
        numbers = np.zeros(len(spans.start), np.int64)
        for block in _blocks(texts, np.unique(text_of(spans.start))):
            places = block.places()
            if not len(places):
                continue
            here = slice(*np.searchsorted(spans.start, [places[0], places[-1] + block.length[-1]]))
            first = np.searchsorted(places, spans.start[here], "right") - 1
            stop = np.searchsorted(places, spans.end[here])
            words = np.array(block.vocabulary, object)[block.word]
            spelt = words[first]
            for row in np.flatnonzero(stop - first > 1):
                spelt[row] = " ".join(filter(None, words[first[row] : stop[row]]))
            numbers[here] = self._numbered(spelt.tolist())
        return numbers

    def by_document(self, texts: SelectedTexts, spans: Spans | None = None) -> csr_array:
        """The selected texts by words: all their words, or those at `spans`.

        Resize the matrix to this object's length once every word has been numbered.
        """
        parts = self.in_texts(texts) if spans is None else [(spans, self.of_spans(texts, spans))]
        rows, columns, counts = ([np.zeros(0, np.int64)] for _ in range(3))
        for some, numbers in parts:
            positions = texts.positions_at(some.start)
            cells, uses = np.unique(positions * _MOST_WORDS + numbers, return_counts=True)
            rows.append(cells // _MOST_WORDS)
            columns.append(cells % _MOST_WORDS)
            counts.append(uses)
        cells_at = np.concatenate(rows), np.concatenate(columns)
        return csr_array((np.concatenate(counts), cells_at), shape=(len(texts.text_ids), len(self)))
