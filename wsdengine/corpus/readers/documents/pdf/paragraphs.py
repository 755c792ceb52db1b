"""Join lines into paragraphs, and mend the words that were broken at their ends."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from wsdengine.corpus.readers.documents.common_words import are_two_words
from wsdengine.corpus.readers.documents.pdf.page import Line, Page
from wsdengine.records import Part

_SENTENCE_END = re.compile(r"""[.!?:…]["'”’)\]]*$""")
_BULLET = re.compile(r"[•◦▪‣●■\ufffd] ")
_WORD = re.compile(r"[^\W\d]+(?:-[^\W\d]+)*")
_BROKEN_WORD = re.compile(r"(?<![\w-])([^\W\d]+(?:-[^\W\d]+)*)-$")


class _Placed(NamedTuple):
    line: Line
    page: int
    margin: float
    """How far to the right the lines around it reach."""


def join(pages: list[Page]) -> tuple[str, list[Part]]:
    """The text, with the notes at its end, and the page that each stretch comes from."""
    body = [placed for page in pages for placed in _placed(page.lines, page.number)]
    notes = [placed for page in pages for placed in _placed(page.notes, page.number)]
    lines = body + notes
    spacing = _usual_spacing(body)
    vocabulary = {word for placed in lines for word in _WORD.findall(placed.line.text.lower())}
    pieces = []
    parts: list[Part] = []
    length = 0
    for index, placed in enumerate(lines):
        text = placed.line.text
        if bullet := _BULLET.match(text):
            text = text[bullet.end() :]
        gap = ""
        if index + 1 < len(lines):
            following = lines[index + 1]
            if index + 1 == len(body) or _ends_paragraph(placed, following, spacing):
                gap = "\n\n"
            elif text[-1] not in "-—" or text[-2:-1] == " ":
                gap = " "
            elif _is_broken_word(text, following.line.text, vocabulary):
                text = text[:-1]
        start = parts.pop().start if parts and parts[-1].page == placed.page else length
        parts.append(Part(start, length + len(text), page=placed.page))
        pieces.append(text + gap)
        length += len(text) + len(gap)
    return "".join(pieces), parts


def _placed(lines: list[Line], page: int) -> Iterator[_Placed]:
    for index, line in enumerate(lines):
        neighbours = lines[max(index - 3, 0) : index + 4]
        reaches = [other.right for other in neighbours if abs(other.left - line.left) < 50]
        yield _Placed(line, page, max([line.right, *reaches]))


def _usual_spacing(lines: list[_Placed]) -> float:
    """From one line of a paragraph to the next, in line heights."""
    steps = sorted(
        (below.line.top - above.line.top) / above.line.height
        for above, below in pairwise(lines)
        if above.page == below.page and below.line.top > above.line.top and above.line.height > 0
    )
    return steps[len(steps) // 3] if steps else 1


def _ends_paragraph(placed: _Placed, following: _Placed, spacing: float) -> bool:
    line, after = placed.line, following.line
    ends_sentence = bool(_SENTENCE_END.search(line.text))
    if after.text[0].islower() and not ends_sentence:
        return False
    room = placed.margin - line.right
    # The sizes that OCR gives its lines vary, so a full line needs a larger change.
    tolerance = 0.1 if ends_sentence or room > 2 * line.height else 0.3
    if abs(line.height - after.height) > tolerance * line.height or _BULLET.match(after.text):
        return True
    is_under = placed.page == following.page and after.top > line.top
    if is_under and after.top - line.top > (spacing + 0.25) * line.height:
        return True
    if after.text[0].islower():
        return False
    if not ends_sentence:  # It may be a heading, or an item of a list.
        return room > 0.4 * (placed.margin - line.left) and line.text[-1] not in ",-"
    next_word = (after.right - after.left) * (len(after.text.split()[0]) + 1) / len(after.text)
    is_indented = is_under and after.left > line.left + 0.5 * line.height
    return is_indented or room > next_word + line.height


def _is_broken_word(text: str, following: str, vocabulary: set[str]) -> bool:
    """Whether the hyphen that ends `text` is only the typesetter's: govern-ment, not well-known."""
    broken = _BROKEN_WORD.search(text)
    rest = _WORD.match(following)
    if not broken or not rest or (rest[0][0].isupper() and not broken[1].isupper()):
        return False
    # The document's own spelling elsewhere is the best evidence.
    if f"{broken[1]}-{rest[0]}".lower() in vocabulary:
        return False
    head = broken[1].rpartition("-")[2].lower()
    tail = rest[0].partition("-")[0].lower()
    return head + tail in vocabulary or not are_two_words(head, tail)
