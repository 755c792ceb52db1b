"""A page as lines of text. Lengths are in points, and `top` grows down the page."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class Line:
    """A word, a run of words, or a whole line."""

    text: str
    left: float
    right: float
    top: float
    bottom: float

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def is_level_with(self, other: "Line") -> bool:
        shared = min(self.bottom, other.bottom) - max(self.top, other.top)
        return shared > 0.5 * min(self.height, other.height)

    def overlaps_horizontally(self, other: "Line") -> bool:
        return self.left < other.right and other.left < self.right


@dataclass
class Page:
    number: int
    top: float
    bottom: float
    lines: list[Line]
    is_picture: bool = False
    """Whether a picture covers much of it, and hardly any text."""
    notes: list[Line] = field(default_factory=list)
    """Footnotes and sideways text, which are read after the last page."""


def merged(pieces: list[Line]) -> Line:
    """Pieces on one level as a line. A raised mark or a large initial does not set its height."""
    if len(pieces) == 1:
        return pieces[0]
    typical = sorted(pieces, key=lambda piece: piece.height)[len(pieces) // 2]
    text = " ".join(piece.text for piece in pieces)
    return Line(text, pieces[0].left, pieces[-1].right, typical.top, typical.bottom)


def body_height(pages: list[Page]) -> float:
    """The height of an ordinary line: that of the median character."""
    lines = sorted((line for page in pages for line in page.lines), key=lambda line: line.height)
    remaining = sum(len(line.text) for line in lines) / 2
    for line in lines:
        remaining -= len(line.text)
        if remaining <= 0:
            return line.height
    return 0
