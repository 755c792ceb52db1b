"""Get a page's runs of words from PDFium, in the order in which they are drawn."""

import math
import re
from collections.abc import Callable
from ctypes import c_double
from statistics import mode
from typing import Any

import pypdfium2.raw as pdfium_c

from wsdengine.corpus.readers.documents.flow import WORD_ENDINGS, is_note_mark, plain_letters
from wsdengine.corpus.readers.documents.pdf.page import Line, Page, merged

# PDFium gives a hyphen at the end of a line as one of these two, and no line break after it.
_WORD = re.compile(r"[^\s\x02\ufffe]+[\x02\ufffe]?")
_LINE_END_HYPHEN = re.compile(r"[\x02\ufffe\xad]$")
_UNMAPPED = re.compile(r"[\x00-\x1f\ue000-\uf8ff]")
_TRAILING_MARK = re.compile(r"(?<=\D)\d{1,3}([,–-]\d{1,3})*(?=[.,;:]?$)")
_WIDE_GAP = 1.0
"""In line heights. A wider space may lie between two columns."""
_FEW_WORDS = 20
_BITMAP_FONT_SIZE = 10


class PageReader:
    def __init__(self, source: Any, text_page: Any) -> None:
        self._source = source
        self._handle = text_page.raw
        self._text = text_page.get_text_range()
        count = text_page.count_chars()
        if len(self._text) != count:  # Then its indexes are not those of the characters' boxes.
            codes = (pdfium_c.FPDFText_GetUnicode(self._handle, index) for index in range(count))
            self._text = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)
        # PDFium writes its answers into these.
        self._rectangle = pdfium_c.FS_RECTF()
        self._matrix = pdfium_c.FS_MATRIX()
        self._x = c_double()
        self._y = c_double()

    def page(self, number: int, without_line_numbers: Callable[[list[Line]], list[Line]]) -> Page:
        matches = list(_WORD.finditer(self._text))
        turns = [self._quarter_turns(match.start()) for match in matches]
        upright = mode(turns) if turns else 0
        words: list[Line] = []
        sideways: list[Line] = []
        for match, word_turns in zip(matches, turns, strict=True):
            (words if word_turns == upright else sideways).append(self._word(match, word_turns))
        left, bottom, right, top = self._source.get_bbox()
        edges = sorted([_turned(left, top, upright)[1], _turned(right, bottom, upright)[1]])
        is_picture = len(matches) < _FEW_WORDS and self._has_large_picture()
        lines = _runs(without_line_numbers(words))
        return Page(number, edges[0], edges[1], lines, is_picture, _runs(sideways))

    def _quarter_turns(self, index: int) -> int:
        pdfium_c.FPDFText_GetMatrix(self._handle, index, self._matrix)
        return round(math.atan2(self._matrix.b, self._matrix.a) / (math.pi / 2)) % 4

    def _span(self, index: int, turns: int) -> list[float]:
        """A character's left and right edges."""
        box = self._rectangle
        pdfium_c.FPDFText_GetLooseCharBox(self._handle, index, box)
        return sorted(
            [_turned(box.left, box.top, turns)[0], _turned(box.right, box.bottom, turns)[0]]
        )

    def _character(self, index: int, turns: int) -> Line:
        """Its height comes from the font's size, since its own box depends on the letter."""
        left, right = self._span(index, turns)
        pdfium_c.FPDFText_GetMatrix(self._handle, index, self._matrix)
        size = abs(pdfium_c.FPDFText_GetFontSize(self._handle, index))
        size *= math.hypot(self._matrix.c, self._matrix.d)
        if size < 0.4 * (right - left):  # A bitmap font has a scale of its own.
            size = _BITMAP_FONT_SIZE
        pdfium_c.FPDFText_GetCharOrigin(self._handle, index, self._x, self._y)
        baseline = _turned(self._x.value, self._y.value, turns)[1]
        return Line(self._text[index], left, right, baseline - 0.9 * size, baseline + 0.25 * size)

    def _word(self, match: re.Match[str], turns: int) -> Line:
        word = self._character(match.start(), turns)
        right = max(word.right, self._span(match.end() - 1, turns)[1])
        text = match[0]
        if not text.isalpha():
            mark = _TRAILING_MARK.search(text)
            if mark and _is_raised(self._character(match.start() + mark.start(), turns), word):
                stem = text[: mark.start()]
                kept = "" if is_note_mark(mark[0], stem) else f" {mark[0]}"
                text = stem + kept + text[mark.end() :]
            text = _UNMAPPED.sub("\ufffd", _LINE_END_HYPHEN.sub("-", text))
        word.text = text
        word.right = right
        return word

    def _has_large_picture(self) -> bool:
        width, height = self._source.get_size()
        area = 0.0
        for picture in self._source.get_objects(filter=[pdfium_c.FPDF_PAGEOBJ_IMAGE]):
            left, bottom, right, top = picture.get_bounds()
            area += (right - left) * (top - bottom)
        return bool(area > 0.25 * width * height or (area and not self._text.strip()))


def _turned(x: float, y: float, turns: int) -> tuple[float, float]:
    """A point as how far along and how far down it is, for text that is turned anticlockwise."""
    if turns == 0:
        return x, -y
    if turns == 1:
        return y, x
    if turns == 2:
        return -x, y
    return -y, -x


def _is_raised(piece: Line, neighbour: Line) -> bool:
    is_smaller = piece.height < 0.9 * neighbour.height
    return is_smaller and piece.bottom < neighbour.bottom - 0.2 * neighbour.height


def _runs(words: list[Line]) -> list[Line]:
    """Join the words that follow each other on a line, up to any wide gap."""
    runs: list[list[Line]] = []
    for word in words:
        if not runs or not _follows(word, runs[-1][-1]):
            runs.append([word])
        elif (ending := _ending(word, runs[-1][-1])) is not None:
            runs[-1][-1].text += ending
            runs[-1][-1].right = word.right
        else:
            runs[-1].append(word)
    lines = [merged(run) for run in runs]
    for line in lines:
        line.text = plain_letters(line.text).strip()
    return [line for line in lines if line.text]


def _ending(word: Line, last: Line) -> str | None:
    """PDFium begins a word wherever the baseline shifts. None means that it was right to."""
    letters = word.text.rstrip(".,;:")
    punctuation = word.text[len(letters) :]
    if not letters:
        return punctuation if word.left - last.right < 0.1 * last.height else None
    if not _is_raised(word, last):
        return None
    if letters in WORD_ENDINGS:
        return word.text
    return punctuation if is_note_mark(letters, last.text) else None


def _follows(word: Line, last: Line) -> bool:
    gap = word.left - last.right
    height = max(word.height, last.height)
    return word.is_level_with(last) and -height < gap < _WIDE_GAP * height
