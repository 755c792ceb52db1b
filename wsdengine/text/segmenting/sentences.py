"""Cut a text into paragraphs and sentences, and group the sentences into passages.

Prose is limited by its words, so that line endings and spacing change nothing. The limits in
characters are only met by text with few spaces, such as minified JSON, and keep memory flat.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

import sentencex

from wsdengine.text.english.spellings import ABBREVIATIONS

MAX_SENTENCE_WORDS = 200
MAX_SENTENCE_CHARACTERS = 3000
PASSAGE_WORDS = 1500

# Prose has fewer characters a word than the first. Text with no spaces can pack one in the second.
_MOST_CHARACTERS_A_WORD, _FEWEST_CHARACTERS_A_WORD = 10, 3
_BLOCK_CHARACTERS = 100_000  # the most that the sentence splitter is given at once
_LONGEST_WRAPPED_LINE = 160

# A pattern that is searched for begins with one set of characters, for which `re` looks quickly.
_BLANK_LINES = re.compile(
    r"[\r\n\f\u2029](?:(?<=[\f\u2029])|(?:(?<=\r)\n)?+(?:[^\S\r\n]*+[\r\n])++)\s*"
)
# An apostrophe between letters is no quote.
_QUOTE = re.compile(r"""["“”„«»`‘'’](?!(?<=[^\W\d]['’])[^\W\d])""")
_OPENING_QUOTE = re.compile(r"""(?<=\s)["“„«`‘']+$""")
_MOST_WORDS = re.compile(rf"(?:\S++\s++){{{MAX_SENTENCE_WORDS}}}(?=\S)")
_UP_TO_LAST_SPACE = re.compile(r".*\s", re.DOTALL)
_UP_TO_LAST_MARK = re.compile(r".*\W", re.DOTALL)
# The splitter needs a space after a sentence, and does not know HTML's line breaks.
_END_WITHOUT_SPACE = re.compile(
    r"[.!?<](?:(?<=[a-z]{3}[.!?])(?=[A-Z][a-z]*+(?:[ ,'’]|[.!?](?!\w)))"
    r"|(?<=<)(?i:br ?/?|/p|/li|/div|/h[1-6]|/td)>(?=\s*+[A-Z]))"
)
_WORD_AND_STOP = re.compile(r"\b(\w+)\.\s*$")
_NOT_SPACE = re.compile(r"\S|\Z")


def paragraph_starts(text: str) -> list[int]:
    """Where paragraphs begin: after blank lines, and after line breaks that are not wrapping."""
    starts = []
    breaks = (match.end() for match in _BLANK_LINES.finditer(text))
    for start, end in pairwise([0, *breaks, len(text)]):
        width = max((len(line) for _, line in _lines(text, start, end)), default=0)
        if width:
            starts.append(start)
        for (_, line), (position, following) in pairwise(_lines(text, start, end)):
            if _ends_paragraph(line, following, width):
                starts.append(position)
    return starts


def _lines(text: str, start: int, end: int) -> Iterator[tuple[int, str]]:
    """Where each line begins, and its text without the space around it."""
    for line in text[start:end].replace("\r", "\n").split("\n"):
        if line:
            yield start, line.strip()
        start += len(line) + 1


def _ends_paragraph(line: str, following: str, width: int) -> bool:
    """Whether a line was ended on purpose, in a block whose longest line is `width` long."""
    if not line or not following or following[0].islower():
        return False
    is_heading = line.isupper() and not following.isupper()
    if width > _LONGEST_WRAPPED_LINE or is_heading:
        return True
    next_word_would_fit = len(line) + len(following.partition(" ")[0]) < 0.7 * width
    return next_word_would_fit and not line.endswith(",")


def sentence_starts(text: str, paragraphs: list[int], language: str = "en") -> list[int]:
    """Where each sentence begins. White space belongs to the sentence before it."""
    natural = {
        start
        for paragraph, end in pairwise([*paragraphs, len(text)])
        for start in _paragraph_sentences(text, paragraph, end, language)
    }
    starts = []
    for start, end in pairwise([*sorted(natural), len(text)]):
        while start < end:
            starts.append(start)
            start = _end_within_limits(text, start, end)
    return [0, *starts[1:]]


def _paragraph_sentences(text: str, start: int, end: int, language: str) -> Iterator[int]:
    while end - start > _BLOCK_CHARACTERS:
        block_end = _cut_before(text, start, start + _BLOCK_CHARACTERS)
        starts = _block_sentences(text, start, block_end, language)
        # The block's last sentence may be unfinished, so the next block begins with it.
        start = starts.pop() if len(starts) > 1 and starts[-1] > start else block_end
        yield from starts
    yield from _block_sentences(text, start, end, language)


def _block_sentences(text: str, start: int, end: int, language: str) -> list[int]:
    block = text[start:end]
    # sentencex never cuts inside quotes, so one stray mark would swallow a page.
    unquoted = _QUOTE.sub(" ", block.replace("\r", " ").replace("\n", " "))
    starts, position = [], 0
    for sentence in sentencex.segment(language, unquoted):
        if not sentence.isspace() and not _follows_short_form(block, position):
            quote = _OPENING_QUOTE.search(block, max(position - 4, 0), position)
            starts.append(_skip_space(text, start + (quote.start() if quote else position)))
        position += len(sentence)
    for ending in _END_WITHOUT_SPACE.finditer(block):
        if ending[0] != "." or not _is_in_code(block, ending.start()):
            starts.append(_skip_space(text, start + ending.end()))
    return sorted(starts)


def _follows_short_form(block: str, position: int) -> bool:
    """Whether the number of "Figs. 5" or "Sept. 4" is at this position."""
    if not block[position].isdigit():
        return False
    word = _WORD_AND_STOP.search(block, max(position - 12, 0), position)
    short_form = ABBREVIATIONS.get(word[1].lower()) if word else None
    return short_form is not None and short_form.precedes_number


def _is_in_code(block: str, stop: int) -> bool:
    """Whether a full stop is in something like java.lang.String or an address."""
    before = block[max(stop - 60, 0) : stop].rpartition(" ")[2]
    return any(mark in before for mark in "./@_")


def _end_within_limits(text: str, start: int, end: int) -> int:
    """Where a sentence should end: at `end`, or earlier if it is too long."""
    if end - start <= 2 * MAX_SENTENCE_WORDS:
        return end
    limit = start + MAX_SENTENCE_CHARACTERS
    if words := _MOST_WORDS.match(text, start, min(end, limit)):
        return words.end()
    if end <= limit or _skip_space(text, limit) >= end:
        return end
    return _skip_space(text, _cut_before(text, start, limit))


def _cut_before(text: str, start: int, limit: int) -> int:
    """Where to cut a long stretch: in its second half, after a space or else after a mark."""
    middle = (start + limit) // 2
    kept = _UP_TO_LAST_SPACE.match(text, middle, limit)
    kept = kept or _UP_TO_LAST_MARK.match(text, middle, limit)
    return kept.end() if kept else limit


def _skip_space(text: str, position: int) -> int:
    match = _NOT_SPACE.search(text, position)
    return match.start() if match else position


def workload(words: int, characters: int) -> int:
    """The size of some text for filling passages and batches: its words, if it is prose."""
    unspaced = max(characters - _MOST_CHARACTERS_A_WORD * words, 0)
    return words + unspaced // _FEWEST_CHARACTERS_A_WORD


def passage_starts(workloads: list[int]) -> list[int]:
    """The sentences that begin passages of even size, none much over PASSAGE_WORDS."""
    total = sum(workloads)
    passages = max(-(-total // PASSAGE_WORDS), 1)
    size = total / passages
    starts, done = [0], 0
    for number, sentence in enumerate(workloads):
        if number and done >= size * len(starts):
            starts.append(number)
        done += sentence
    return starts
