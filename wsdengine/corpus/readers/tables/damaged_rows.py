"""Signs that a row of a CSV file is not what its author meant, although it parses."""

import re
from collections.abc import Sequence

from wsdengine.corpus.readers.tables.rows import Unusable

_DIGIT = re.compile(r"\d")
_SPACED_WORD = re.compile(r" +[^\W\d]")
_THOUSANDS = re.compile(r"\d{1,3},\d{3}\b")
_USES_OF_A_LABEL = 10
"""A column whose values each occur this often, on average, is taken to have no others."""


def maybe_merged(first_line: int, last_line: int) -> Unusable:
    return Unusable(
        f"lines {first_line} to {last_line} may be one row with a quoted cell, or several rows "
        "with stray quotation marks; remove the marks, or the line breaks between them"
    )


def may_be_several_rows(cells: list[str], delimiter: str, has_spaces: bool) -> bool:
    """Whether a cell of several lines may be rows that two stray quotation marks have joined.

    Real cells of several lines are common, so the first and last lines must look like two rows
    of one table: equally wide, with the same kind of value beside the cell.
    """
    broken = [index for index, cell in enumerate(cells) if "\n" in cell or "\r" in cell]
    if len(broken) != 1 or len(cells) == 1:
        return False
    cell = cells[broken[0]]
    # Only a program that quotes doubles the marks, and only prose has a space after a comma.
    if '"' in cell or (f"{delimiter} " in cell and not has_spaces):
        return False
    lines = delimiter.join(cells).splitlines()
    first, last = lines[0].split(delimiter), lines[-1].split(delimiter)
    if len(lines) == 1 or not len(first) == len(last) == len(cells):
        return False
    if _THOUSANDS.match(lines[-1]):
        return False
    beside = 1 if broken[0] == 0 else 0
    return _are_alike(first[beside].strip(), last[beside].strip())


def _are_alike(one: str, other: str) -> bool:
    if not one or not other:
        return False
    agree_in_digits = bool(_DIGIT.search(one)) == bool(_DIGIT.search(other))
    return agree_in_digits and one.count(" ") == other.count(" ")


class NextColumn:
    """What the column after a text usually holds, by which the rest of a cut text stands out.

    In `1,The bank, the dog`, under `id,text,author`, an unquoted comma has cut the text. The space
    after it is the first sign, and a value unlike the column's others is the second.
    """

    def __init__(self, index: int, sample: Sequence[Sequence[str]]) -> None:
        self.index = index
        cells = [row[index] for row in sample if index < len(row)]
        spaced = [cell for cell in cells if _SPACED_WORD.match(cell)]
        values = [cell.strip() for cell in cells if cell.strip() and not _SPACED_WORD.match(cell)]
        self._shapes = set(map(_shape, values))
        # Someone who types a space after every comma is not cutting every text.
        self._is_typed_with_spaces = not values and len(spaced) > len(sample) / 2
        self._most_words = max((len(value.split()) for value in values), default=1)
        has_few_labels = len(values) >= _USES_OF_A_LABEL * len(set(values)) > 0
        self._labels = set(values) if has_few_labels else None

    def may_hold_rest_of_text(self, cells: Sequence[str]) -> bool:
        if self._is_typed_with_spaces or self.index >= len(cells):
            return False
        if not _SPACED_WORD.match(cells[self.index]) or cells[self.index - 1].startswith(" "):
            return False
        value = cells[self.index].strip()
        if self._labels is not None:
            return value not in self._labels
        return _shape(value) not in self._shapes or len(value.split()) > 2 * self._most_words


def _shape(value: str) -> tuple[bool, bool, bool]:
    """Whether it begins with a letter, whether with a capital, and whether it ends a sentence."""
    return value[0].isalpha(), value[0].isupper(), value.endswith((".", "!", "?"))
