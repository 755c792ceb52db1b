"""Take out the numbers that a manuscript or a court's transcript has beside its lines."""

from collections import Counter
from itertools import pairwise

from wsdengine.corpus.readers.documents.pdf.page import Line

_STEPS = (1, 5, 10)
_FEWEST_NUMBERS = 3


class LineNumbers:
    """It is given each page in turn, since the last may have too few lines to judge alone."""

    def __init__(self) -> None:
        self.columns: list[Line] = []
        """Where line numbers have been found so far."""

    def remove(self, words: list[Line]) -> list[Line]:
        numbers = [word for word in words if _is_number(word)]
        if not numbers:
            return words
        text = [word for word in words if not _is_number(word)]
        removed: set[int] = set()
        for column in _columns(numbers):
            box = _box(column)
            beside = [word for word in text if box.top < word.bottom and word.top < box.bottom]
            if any(word.overlaps_horizontally(box) for word in beside):
                continue
            if not any(box.overlaps_horizontally(known) for known in self.columns):
                if not (_counts_up(column) and _runs_on(beside)):
                    continue
                self.columns.append(box)
            removed.update(map(id, column))
        return [word for word in words if id(word) not in removed]


def _is_number(word: Line) -> bool:
    return word.text.isascii() and word.text.isdigit() and len(word.text) <= 5


def _columns(numbers: list[Line]) -> list[list[Line]]:
    """Numbers that stand one above another."""
    columns: list[list[Line]] = []
    right = 0.0
    for number in sorted(numbers, key=lambda word: word.left):
        if not columns or number.left >= right:
            columns.append([])
            right = number.right
        columns[-1].append(number)
        right = max(right, number.right)
    return [sorted(column, key=lambda word: word.top) for column in columns]


def _box(column: list[Line]) -> Line:
    left, right = min(word.left for word in column), max(word.right for word in column)
    return Line("", left, right, column[0].top, column[-1].bottom)


def _counts_up(column: list[Line]) -> bool:
    steps = Counter(int(below.text) - int(above.text) for above, below in pairwise(column))
    regular = max(steps[step] for step in _STEPS)
    return len(column) >= _FEWEST_NUMBERS and regular >= 0.7 * (len(column) - 1)


def _runs_on(words: list[Line]) -> bool:
    """Whether sentences go on from line to line, as the rows of a list or a table do not."""
    firsts = [word for before, word in pairwise(words) if not word.is_level_with(before)]
    is_prose = len(words) >= 4 * len(firsts) > 0
    return is_prose and sum(word.text[0].islower() for word in firsts) >= 0.2 * len(firsts)
