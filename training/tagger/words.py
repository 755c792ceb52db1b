"""The labelled sentences that the tagger learns from, whatever their source."""

from typing import NamedTuple

from wsdengine.text.tagging.features import CLASSES, NAME, STRANGER

ANY_CLASS = tuple(range(CLASSES))
"""The label of a word about which nothing is known."""
UNLISTED_NAME = (STRANGER, NAME)


class Word(NamedTuple):
    """A word, a multiword, or a stretch of text that has no label."""

    text: str
    classes: tuple[int, ...] = ANY_CLASS
    """Any of these is right. The labels of other sources decide among them."""
    lemma: str | None = None
    shows_multiwords: bool = False
    """Whether its source would have joined it to its neighbours, if they made a multiword."""
    tag: str = ""
    """The teacher's Penn tag."""
    relation: str = ""
    """Its relation to its head in the teacher's parse."""
    touches_previous: bool = False
    touches_next: bool = False
    """Two words are written with no space between them if each touches the other."""


class Tagged(NamedTuple):
    words: list[Word]
    weight: float = 1.0
    """How much each of its labels counts in training."""

    @property
    def text(self) -> str:
        return "".join(self.pieces())

    def pieces(self) -> list[str]:
        """Each word, after its space if it has one."""
        pieces, is_open = [], True
        for word in self.words:
            pieces.append(word.text if is_open and word.touches_previous else " " + word.text)
            is_open = word.touches_next
        return pieces
