"""SRT and WebVTT: what is said, with a part for each subtitle that gives its time and speaker."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from html import unescape
from itertools import groupby

import webvtt

from wsdengine.corpus.readers.base import Input
from wsdengine.corpus.readers.layouts import catalogue, speakers
from wsdengine.errors import InputError, first_line
from wsdengine.records import Document, Part

_STYLE_CODE = re.compile(r"\{\\[^}]*\}")
_VOICE = re.compile(r"<v(?:\.[^ >]{0,80})? ([^<>]{1,200})>")
_NEW_VOICE = re.compile(r"- ?|>>")
"""How subtitles show that someone else speaks, without saying who."""
_PARAGRAPH_PAUSE = 5.0
_LONGEST_NAME = 4
"""In words."""
_INSTANT = 0.05
"""Seconds that no viewer would notice."""


@dataclass(frozen=True)
class _Cue:
    lines: list[str]
    start: float
    end: float
    speaker: str | None
    has_timed_words: bool
    voices: list[str]
    """The names in its <v> tags."""


def read_srt(file: Input) -> Iterator[Document]:
    yield _document(file, "srt")


def read_vtt(file: Input) -> Iterator[Document]:
    yield _document(file, "vtt")


def _document(file: Input, format: str) -> Document:
    cues = list(_without_repeats(_cues(file, format)))
    labels = _believed_labels(cues)
    has_speakers = labels or any(len(cue.voices) > 1 for cue in cues)
    if has_speakers and file.uses_layout("subtitles"):
        cues = list(_by_speaker(cues, labels))
    pieces: list[str] = []
    parts: list[Part] = []
    for previous, cue in zip([None, *cues], cues, strict=False):
        if text := " ".join(cue.lines):
            gap = _gap(previous, cue) if previous and parts else ""
            start = parts[-1].end + len(gap) if parts else 0
            pieces.append(gap + text)
            parts.append(
                Part(
                    start,
                    start + len(text),
                    start_seconds=cue.start,
                    end_seconds=cue.end,
                    speaker=cue.speaker,
                )
            )
    return file.document("".join(pieces), parts=parts)


def _without_repeats(cues: Iterator[_Cue]) -> Iterator[_Cue]:
    previous = None
    for cue in cues:
        has_scrolled = previous and _has_scrolled(previous, cue)
        yield replace(cue, lines=cue.lines[1:]) if has_scrolled else cue
        previous = cue


def _label(line: str) -> re.Match[str] | None:
    return catalogue.shipped()["subtitles"].speakers[0].match(line)


def _believed_labels(cues: list[_Cue]) -> set[str]:
    """The labels that name speakers, as "Look:" in one subtitle of a film does not."""
    labels = (_label(line) for cue in cues for line in cue.lines)
    uses = Counter(speakers.name_in(label) for label in labels if label)
    labelled = sum(bool(_label(cue.lines[0])) for cue in cues if cue.lines)
    if labelled >= max(0.6 * len(cues), 2):  # Zoom labels most subtitles, with any name.
        return set(uses)
    return {
        name
        for name, count in uses.items()
        if len(name.split()) <= _LONGEST_NAME
        and (name.isupper() or speakers.ROLE.fullmatch(name) or (count > 1 and name.istitle()))
    }


def _by_speaker(cues: list[_Cue], names: set[str]) -> Iterator[_Cue]:
    """The cues without their labels, and cut where the speaker changes.

    A label holds until the next, or until a dash shows that someone else speaks.
    """
    speaker = None
    for cue in cues:
        spoken: list[tuple[str | None, str]] = []
        for number, line in enumerate(cue.lines):
            label = _label(line)
            if cue.voices:
                speaker = cue.voices[number if len(cue.voices) == len(cue.lines) else 0]
            elif label and speakers.name_in(label) in names:
                speaker, line = speakers.name_in(label), line[label.end() :]
            elif _NEW_VOICE.match(line):
                speaker = None
            if line:
                spoken.append((speaker, line))
        for name, lines in groupby(spoken, key=lambda pair: pair[0]):
            yield replace(cue, speaker=name, lines=[line for _, line in lines])


def _cues(file: Input, format: str) -> Iterator[_Cue]:
    try:
        captions = webvtt.from_string(file.text().lstrip(), format=format)
    except webvtt.WebVTTError as error:
        raise InputError(f"it is not valid {format} ({first_line(error)}); correct it") from None
    for issue in captions.parse_issues:
        if any(character.isalpha() for character in "".join(issue.lines)):  # Else no word is lost.
            reason = "this block is not a valid subtitle; check the line that gives its times"
            file.notes.fail(f"{file.name}, line {issue.line}", reason, file.source)
    for caption in captions.captions:
        text = _STYLE_CODE.sub("", caption.text)
        if format == "srt":  # It has no entities, but converters leave them in.
            text = unescape(text)
        lines = [" ".join(line.split()) for line in text.splitlines()]
        if any(lines):
            yield _Cue(
                lines=[line for line in lines if line],
                start=caption.start_in_milliseconds / 1000,
                end=caption.end_in_milliseconds / 1000,
                speaker=caption.voice,
                has_timed_words="<0" in caption.raw_text,
                voices=[unescape(name).strip() for name in _VOICE.findall(caption.raw_text)],
            )


def _has_scrolled(previous: _Cue, cue: _Cue) -> bool:
    """Live and automatic captions show a line again, above the next one."""
    if cue.lines[0] != previous.lines[-1] or cue.start - previous.end > _INSTANT:
        return False
    return previous.has_timed_words or len(cue.lines) > 1 or cue.end - cue.start < _INSTANT


def _gap(previous: _Cue, cue: _Cue) -> str:
    """A sentence runs on from one subtitle to the next, but not to a new speaker."""
    if cue.speaker != previous.speaker or cue.start - previous.end >= _PARAGRAPH_PAUSE:
        return "\n\n"
    return " "
