"""Find the stretches of a stored text that a user may mean by an offset."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from wsdengine.db.database import Session

_TOKEN = re.compile(r"[^\W_]+")
_MOST_TOKENS = 6
"""The longest multiword that is found without an end offset."""
_LARGEST_OFFSET = 2**31 - 1


class Span(NamedTuple):
    """A word or multiword at one place in a document.

    `entry_id` is the entry that the analysis found there, and `source_id` its id in its file.
    """

    start_char: int
    word: str
    entry_id: int | None = None
    source_id: str | None = None

    @property
    def end_char(self) -> int:
        return self.start_char + len(self.word)

    def covers(self, offset: int) -> bool:
        return self.start_char <= offset < self.end_char

    def overlaps(self, other: "Span") -> bool:
        return self.start_char < other.end_char and other.start_char < self.end_char


class _SentenceRow(NamedTuple):
    text_id: int
    number: int
    passage_id: int
    start_char: int
    text: str


@dataclass(frozen=True)
class Sentence:
    text_id: int
    number: int
    passage_id: int
    start_char: int
    text: str
    words: list[Span]
    """The corrected spans, then the analysed words."""

    def span(self, start_char: int, end_char: int) -> Span | None:
        """None unless the offsets enclose whole words of this sentence."""
        for word in reversed(self.words):
            if (word.start_char, word.end_char) == (start_char, end_char):
                return word
        start, end = start_char - self.start_char, end_char - self.start_char
        if not 0 <= start < end <= len(self.text):
            return None
        written = self.text[start:end]
        if written != written.strip() or self._is_inside_word(start) or self._is_inside_word(end):
            return None
        return Span(start_char, written)

    def spans_at(self, offset: int) -> list[Span]:
        """Every span that covers an offset: those known as words first, then by length."""
        tokens = [
            Span(self.start_char + match.start(), match.group())
            for match in _TOKEN.finditer(self.text)
        ]
        bounds = [(word.start_char, word.end_char) for word in self.words if word.covers(offset)]
        for middle, token in enumerate(tokens):
            if token.covers(offset):
                for length in range(1, _MOST_TOKENS + 1):
                    firsts = range(min(middle, len(tokens) - length), max(middle - length, -1), -1)
                    bounds += [
                        (tokens[first].start_char, tokens[first + length - 1].end_char)
                        for first in firsts
                    ]
        spans = (self.span(start, end) for start, end in dict.fromkeys(bounds))
        return [span for span in spans if span is not None]

    def _is_inside_word(self, position: int) -> bool:
        return 0 < position < len(self.text) and self.text[position - 1 : position + 1].isalnum()


def storable_offset(offset: int) -> int:
    """Postgres refuses to compare its integers with a number that is out of their range."""
    return min(max(offset, -1), _LARGEST_OFFSET)


def sentence_at(session: Session, text_id: int, offset: int) -> Sentence | None:
    row = session.row_as(
        _SentenceRow, "feedback/sentence_at", text=text_id, start=storable_offset(offset)
    )
    if row is None:
        return None
    words = session.rows_as(Span, "feedback/sentence_words", text=text_id, sentence=row.number)
    return Sentence(**row._asdict(), words=words)
