"""Tell whether an unquoted comma has cut a row's text, so that the rest is in the next column."""

import re
from collections.abc import Sequence

_SPACED_WORD = re.compile(r" +[^\W\d]")
_USES_OF_A_LABEL = 10
"""A column whose values each occur this often, on average, is taken to have no others."""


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
