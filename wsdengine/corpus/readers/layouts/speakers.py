"""Find who speaks each stretch of a transcript, from labels such as "Interviewer:"."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from wsdengine.corpus import frames
from wsdengine.corpus.readers.layouts.catalogue import Patterns
from wsdengine.records import FrameSpan, Part

ROLE = re.compile(
    r"(?i)(interview(er|ee)|participant|respondent|moderator|facilitator|speaker)[ _]?\w{0,3}"
)
"""Labels that only a transcript has."""
_TIME = re.compile(r"\d:\d")
_BLANK_LINES = re.compile(r"\n *\n\s*")
_TALK = re.compile(r"\?|\bI\b|(?i:\b(you|your|we|my|me|yes|yeah|no|oh|okay)\b)")
_LONGEST_PREFACE = 3000


class Turn(NamedTuple):
    """It lasts until the next one starts."""

    start: int
    speaker: str


def labels(patterns: Patterns, text: str) -> list[re.Match[str]]:
    """A file writes its labels in one way, so only the pattern that finds the most is used."""
    found = ([match for match in one.finditer(text) if match["speaker"]] for one in patterns)
    return max(found, key=len)


def name_in(label: re.Match[str]) -> str:
    return " ".join(label["speaker"].split())


def is_conversation(patterns: Patterns, text: str) -> bool:
    """Whether a text is surely a transcript, and not prose, a form or a glossary with colons."""
    found = labels(patterns, text)
    if len(found) < 2 or found[0].start() > _LONGEST_PREFACE:
        return False
    names = [name_in(label) for label in found]
    uses = Counter(names)
    roles = [count for name, count in uses.items() if ROLE.fullmatch(name)]
    if len(uses) > 1 and max(roles, default=0) > 1:
        return True
    # People take turns, so their names recur, their turns are short, and they talk of
    # themselves and ask questions.
    ends = [*(label.start() for label in found[1:]), len(text)]
    turns = [text[label.end() : end].strip() for label, end in zip(found, ends, strict=True)]
    paragraphs = sum(len(_BLANK_LINES.split(turn)) for turn in turns)
    if paragraphs > 3 * len(turns):
        return False
    if len(uses) == len(roles) > 1:
        return True
    recurring = [count for count in uses.values() if count > 1]
    if len(recurring) < 2 or sum(recurring) < 0.6 * len(found):
        return False
    has_times = all(_TIME.search(label[0]) for label in found)
    if not has_times and sum("?" in turn for turn in turns) < 0.1 * len(turns):
        return False
    talk = Counter(name for name, turn in zip(names, turns, strict=True) if _TALK.search(turn))
    share = 0.25 if has_times else 0.5
    talkers = [name for name in talk if uses[name] > 1 and talk[name] >= share / 2 * uses[name]]
    return len(talkers) > 1 and talk.total() >= share * len(turns)


def framed(found: list[re.Match[str]], frame: list[FrameSpan], text: str) -> list[FrameSpan]:
    """The frame with the labels added.

    Where a speaker's name is repeated in the middle of a sentence, the line breaks round it are
    added too, so that the sentence runs on.
    """
    frame = frames.merged([*frame, *(FrameSpan(*label.span()) for label in found)])
    speech = frames.blanked(text, frame)
    ends = [*(label.start() for label in found[2:]), len(text)]
    for (previous, label), end in zip(pairwise(found), ends, strict=False):
        before = speech[previous.end() : label.start()].rstrip()
        if name_in(previous) == name_in(label) and not before.endswith((".", "?", "!", "…")):
            after = speech[label.end() : end].lstrip()
            frame.append(FrameSpan(previous.end() + len(before), end - len(after)))
    return frames.merged(frame)


def in_parts(turns: list[Turn], parts: list[Part], length: int) -> list[Part]:
    """A text's parts, such as its pages, cut wherever a turn starts and given their speakers."""
    if not turns:
        return parts
    starts = [turn.start for turn in turns]
    cut = []
    for part in parts or [Part(starts[0], length)]:
        first, stop = bisect_right(starts, part.start), bisect_left(starts, part.end)
        bounds = pairwise([part.start, *starts[first:stop], part.end])
        for number, (start, end) in enumerate(bounds, first - 1):
            speaker = turns[number].speaker if number >= 0 else None
            cut.append(part._replace(start=start, end=end, speaker=speaker))
    return cut
