"""Words in short texts of their own, such as examples and lessons, laid out for an encoder."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wsdengine.methods.neural.pieces import Spans


class Use(NamedTuple):
    """Offsets are into the text."""

    text: str
    sentence_starts: Sequence[int]
    start: int
    end: int
    pos: int


def as_spans(uses: Sequence[Use]) -> Spans:
    """Each text is a passage, so none is context for another. A repeated text is read once."""
    offset_of_text: dict[str, int] = {}
    sentence_starts: list[int] = []
    length = 0
    for use in uses:
        if use.text not in offset_of_text:
            offset_of_text[use.text] = length
            sentence_starts += [length + start for start in use.sentence_starts]
            length += len(use.text) + 1
    offsets = np.array([offset_of_text[use.text] for use in uses])
    return Spans(
        text="\n".join(offset_of_text),
        sentence_starts=np.array(sentence_starts),
        passage_starts=np.array(list(offset_of_text.values())),
        start=offsets + np.array([use.start for use in uses]),
        end=offsets + np.array([use.end for use in uses]),
        pos=np.array([use.pos for use in uses]),
    )
