"""Take out what interrupts the text at the top and the foot of each page."""

import re
from collections import defaultdict
from collections.abc import Iterator

from wsdengine.corpus.readers.documents.pdf.page import Line, Page, body_height

_MARGIN = 0.2
"""The share of a page's height, at either end, in which a running line may stand."""
_MOST_ROWS = 3
_NUMBER = re.compile(r"\d{1,9}")
_PAGE_NUMBER = re.compile(
    r"""
    [-–—\[( ]*
    ((?i:page|p\.)[ ]?)?
    (\d{1,4} | (?=[ivx])x{0,3}(ix|iv|v?i{0,3}))
    ([ ]?(of|/)[ ]?\d+)?
    [-–—\]) ]*
    """,
    re.VERBOSE,
)
_UNFINISHED_SENTENCE = re.compile(r"(\S+ ){5,}\S*[a-z,-]")
_NOTE_MARK = re.compile(r"(\d{1,3}(?!\d)\.?|[*†‡§]+) ?(?=\D)")

_Signature = tuple[str, int]


def remove_running_lines(pages: list[Page]) -> None:
    """Running heads and feet repeat at one height on several pages. Page numbers need not."""
    ordinary = body_height(pages)
    candidates = {page.number: _marginal_lines(page) for page in pages}
    pages_with: defaultdict[_Signature, set[int]] = defaultdict(set)
    for page in pages:
        for line in candidates[page.number]:
            for signature in _signatures(line, page):
                pages_with[signature].add(page.number)

    def is_running(line: Line, page: Page) -> bool:
        if _PAGE_NUMBER.fullmatch(line.text):
            return True
        repeats = [len(pages_with[signature]) for signature in _signatures(line, page)]
        if line.height > 1.25 * ordinary:  # Headings repeat too, as "Chapter 2" or on slides.
            return repeats[0] == len(pages) > 1
        return max(repeats) > 1

    for page in pages:
        running = {id(line) for line in candidates[page.number] if is_running(line, page)}
        page.lines = [line for line in page.lines if id(line) not in running]


def _marginal_lines(page: Page) -> list[Line]:
    margin = _MARGIN * (page.bottom - page.top)
    downwards = sorted(page.lines, key=lambda line: line.top)
    head = [line for line in _set_apart(downwards) if line.bottom < page.top + margin]
    foot = [line for line in _set_apart(downwards[::-1]) if line.top > page.bottom - margin]
    if len(downwards) <= _MOST_ROWS and not (head or foot):
        return [line for line in downwards if _PAGE_NUMBER.fullmatch(line.text)]
    return head + foot


def _set_apart(inwards: list[Line]) -> list[Line]:
    """The outermost lines, if a gap parts them from the rest."""
    rows = 1
    for index, line in enumerate(inwards[1:], 1):
        outer = inwards[index - 1]
        if line.is_level_with(outer):
            continue
        if max(line.top - outer.bottom, outer.top - line.bottom) > 0.7 * outer.height:
            return inwards[:index]
        rows += 1
        if rows > _MOST_ROWS:
            break
    return []


def _signatures(line: Line, page: Page) -> Iterator[_Signature]:
    """First the line as it is, then with each number taken as one that counts the pages."""
    level = round(min(line.top - page.top, page.bottom - line.top) / 4)
    yield line.text, level
    for number in _NUMBER.finditer(line.text):
        offset = int(number[0]) - page.number
        yield f"{line.text[: number.start()]}{{page{offset:+}}}{line.text[number.end() :]}", level


def set_footnotes_aside(pages: list[Page]) -> None:
    """Footnotes are the small lines that end a column, if they have a mark or cut a sentence."""
    largest_note = 0.93 * body_height(pages)
    for page in pages:
        body: list[Line] = []
        notes: list[Line] = []
        in_note = False
        large = [line for line in page.lines if line.height > largest_note]
        for line in page.lines:
            mark = _NOTE_MARK.match(line.text)
            cuts_sentence = body and _UNFINISHED_SENTENCE.fullmatch(body[-1].text)
            if line.height > largest_note:
                in_note = False
            elif (mark or cuts_sentence) and _is_at_foot(line, large):
                in_note = True
                line.text = line.text[mark.end() :] if mark else line.text
            (notes if in_note else body).append(line)
        page.lines = body
        page.notes = [line for line in notes + page.notes if line.text]


def _is_at_foot(line: Line, body: list[Line]) -> bool:
    in_column = [other for other in body if other.overlaps_horizontally(line)]
    return bool(in_column) and all(other.top < line.top for other in in_column)
