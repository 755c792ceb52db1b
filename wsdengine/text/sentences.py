"""Cut a text into sentences, and group them into passages.

Every limit counts words, not characters, so that line endings and spacing change nothing.
"""

import re
from itertools import pairwise

import sentencex

MAX_SENTENCE_WORDS = 200
PASSAGE_WORDS = 1500

_BLANK_LINES = re.compile(r"(?:\r\n|\n|\r(?!\n))(?:[^\S\r\n]*[\r\n])+\s*|[\f\u2029]\s*")
_LINE = re.compile(r"[^\r\n]+[\r\n]*")
_QUOTE = re.compile(r"""["“”„«»`‘]|['’](?:(?<![^\W\d].)|(?![^\W\d]))""")
_OPENING = re.compile(r"""(?<=\s)["“„«`‘']+$""")
_WORD_RUN = re.compile(rf"(?:\S+\s+){{{MAX_SENTENCE_WORDS}}}(?=\S)")
_SPACE = re.compile(r"\s*")
_LONGEST_WRAPPED_LINE = 160


def sentence_starts(text: str, paragraphs: list[int]) -> list[int]:
    """Where each sentence begins. White space belongs to the sentence before it."""
    starts: list[int] = []
    for start, end in pairwise([*paragraphs, len(text)]):
        block = text[start:end]
        # sentencex never cuts inside quotes, so one stray mark would swallow a page.
        pieces = sentencex.segment(
            "en", _QUOTE.sub(" ", block.replace("\r", " ").replace("\n", " "))
        )
        position = 0
        for piece in pieces:
            if not piece.isspace():
                opening = _OPENING.search(block, max(position - 4, 0), position)
                cut = start + (opening.start() if opening else position)
                starts.append(_skip_space(text, cut))
                while len(piece) > 2 * MAX_SENTENCE_WORDS and (
                    run := _WORD_RUN.match(text, starts[-1], start + position + len(piece))
                ):
                    starts.append(run.end())
            position += len(piece)
    return [0, *sorted(set(starts))[1:]]


def passage_starts(sentence_words: list[int]) -> list[int]:
    """The sentences that begin passages of even size, none much over PASSAGE_WORDS."""
    total = sum(sentence_words)
    size = total / max(-(-total // PASSAGE_WORDS), 1)
    starts, words = [0], 0
    for number, count in enumerate(sentence_words):
        if number and words >= size * len(starts):
            starts.append(number)
        words += count
    return starts


def _skip_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    return space.end() if space else position


def paragraph_starts(text: str) -> list[int]:
    """After blank lines, and after line breaks that are not mere wrapping."""
    starts = []
    breaks = (match.end() for match in _BLANK_LINES.finditer(text))
    for start, end in pairwise([0, *breaks, len(text)]):
        lines = [(line.start(), line[0].strip()) for line in _LINE.finditer(text, start, end)]
        width = max((len(line) for _, line in lines), default=0)
        if width:
            starts.append(start)
        starts += [
            position
            for (_, before), (position, line) in pairwise(lines)
            if before and line and not line[0].islower() and _ends_early(before, line, width)
        ]
    return starts


def _ends_early(line: str, following: str, width: int) -> bool:
    if width > _LONGEST_WRAPPED_LINE or (line.isupper() and not following.isupper()):
        return True
    return len(line) + len(following.partition(" ")[0]) < 0.7 * width and line[-1:] != ","
