"""SRT and WebVTT: what is said, with a part for each subtitle that gives its time."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from html import unescape

import webvtt

from wsdengine.corpus.readers.base import Input
from wsdengine.errors import InputError, first_line
from wsdengine.records import Document, Part

_STYLE_CODE = re.compile(r"\{\\[^}]*\}")
_PARAGRAPH_PAUSE = 5.0
_INSTANT = 0.05
"""Seconds that no viewer would notice."""


@dataclass(frozen=True)
class _Cue:
    lines: list[str]
    start: float
    end: float
    speaker: str | None
    has_timed_words: bool


def read_srt(file: Input) -> Iterator[Document]:
    yield _document(file, "srt")


def read_vtt(file: Input) -> Iterator[Document]:
    yield _document(file, "vtt")


def _document(file: Input, format: str) -> Document:
    pieces: list[str] = []
    parts: list[Part] = []
    previous: _Cue | None = None
    for cue in _cues(file, format):
        lines = cue.lines[1:] if previous and _has_scrolled(previous, cue) else cue.lines
        if text := " ".join(lines):
            gap = _gap(previous, cue) if previous and parts else ""
            start = parts[-1].end + len(gap) if parts else 0
            pieces.append(gap + text)
            end = start + len(text)
            parts.append(Part(start, end, start_seconds=cue.start, end_seconds=cue.end))
        previous = cue
    return file.document("".join(pieces), parts=parts)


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
