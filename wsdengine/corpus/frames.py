"""A frame is the stretches of a text that are not its author's words, such as a licence.

They stay in the stored text. Whatever counts or analyses words sees spaces in their place.
"""

import json
from bisect import bisect_left
from collections.abc import Iterable, Sequence

from wsdengine.records import FrameSpan


def merged(spans: Iterable[FrameSpan]) -> list[FrameSpan]:
    """In order, with those that touch made into one."""
    frame: list[FrameSpan] = []
    for span in sorted(spans):
        if frame and span.start <= frame[-1].end:
            frame[-1] = FrameSpan(frame[-1].start, max(frame[-1].end, span.end))
        elif span.start < span.end:
            frame.append(span)
    return frame


def without(frame: Sequence[FrameSpan], gap: FrameSpan) -> list[FrameSpan]:
    before = [FrameSpan(span.start, min(span.end, gap.start)) for span in frame]
    after = [FrameSpan(max(span.start, gap.end), span.end) for span in frame]
    return [span for span in before + after if span.start < span.end]


def blanked(text: str, frame: Sequence[FrameSpan]) -> str:
    """The text with a space for each character of the frame, so that offsets stay the same."""
    if not frame:
        return text
    pieces = []
    position = 0
    for start, end in frame:
        pieces += [text[position:start], " " * (end - start)]
        position = end
    return "".join([*pieces, text[position:]])


def packed(frame: Sequence[FrameSpan], start: int, end: int) -> str | None:
    """The frame of the passage from `start` to `end`, as it is stored with that passage."""
    if not frame:
        return None
    first = bisect_left(frame, start + 1, key=lambda span: span.end)
    stop = bisect_left(frame, end, key=lambda span: span.start)
    spans = [[max(one.start - start, 0), min(one.end, end) - start] for one in frame[first:stop]]
    return json.dumps(spans, separators=(",", ":")) if spans else None


def unpacked(stored: str | None) -> list[FrameSpan]:
    return [FrameSpan(*span) for span in json.loads(stored)] if stored else []
