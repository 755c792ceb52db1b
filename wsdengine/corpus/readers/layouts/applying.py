"""Choose a document's layout, and use it to cut the document up and to find its frame."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from wsdengine.corpus import frames, places
from wsdengine.corpus.notes import Notes
from wsdengine.corpus.readers.layouts import catalogue, dates, speakers
from wsdengine.corpus.readers.layouts.catalogue import Layout
from wsdengine.records import Document, DocumentSource, FrameSpan, Part

_CHARACTERS_SEARCHED = 25_000
"""A layout is recognised by this much of each end of a text."""
_PLAIN_SPACES = dict.fromkeys("\t\xa0\u2009\u202f", " ") | {"\r": "\n", "\f": "\n"}
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")
_DESCRIPTION_OF_FILE = ("title", "author", "date")


class _Found(NamedTuple):
    """What a layout's patterns find in the text of one document."""

    frame: list[FrameSpan]
    fields: dict[str, str]
    turns: list[speakers.Turn]


def laid_out(
    document: Document, format: str | None, setting: str | None, notes: Notes
) -> list[Document]:
    """The documents that one becomes under a corpus's setting. `format` is that of its file."""
    layout = None if document.given_words is not None else _choose(document, format, setting)
    if layout is None:
        return [document]
    documents = _applied(layout, document)
    if documents != [document] or any(part.speaker for part in document.parts):
        notes.note_layout(layout.name, document.source, is_used=setting is not None)
    return [document] if setting is None else documents


def _choose(document: Document, format: str | None, setting: str | None) -> Layout | None:
    if setting == catalogue.NONE:
        return None
    if setting in (None, catalogue.AUTO):
        candidates = [one for one in catalogue.shipped().values() if format in one.formats]
    elif setting in catalogue.shipped():
        return catalogue.shipped()[setting]
    else:
        own = catalogue.own(setting)
        candidates = [own] if format in own.formats or not own.formats else []
    if not candidates:
        return None
    text = document.text
    if len(text) > 2 * _CHARACTERS_SEARCHED:
        text = f"{text[:_CHARACTERS_SEARCHED]}\n{text[-_CHARACTERS_SEARCHED:]}"
    text = _simplified(text)
    for layout in candidates:
        if not layout.recognise:
            return layout
        if layout.speakers and speakers.is_conversation(layout.speakers, text):
            return layout
        if any(pattern.search(text) for pattern in layout.recognise):
            # [Applause] does not show that the words before a speech's colons are names.
            return replace(layout, speakers=[]) if setting in (None, catalogue.AUTO) else layout
    return None


def _simplified(text: str) -> str:
    """What patterns are matched against. It has one kind of space and one kind of line break."""
    text = text.replace("\r\n", "\n")
    for special, plain in _PLAIN_SPACES.items():
        text = text.replace(special, plain)
    return text


def _applied(layout: Layout, document: Document) -> list[Document]:
    text = _simplified(document.text)
    # The simplified text lacks one character for each Windows line ending.
    endings = re.finditer("\r\n", document.text)
    shortened_at = [ending.start() - number for number, ending in enumerate(endings)]

    def original(offset: int) -> int:
        return offset + bisect_left(shortened_at, offset)

    # The reader of subtitles has already taken their speakers out of the text.
    finds_speakers = all(part.start_seconds is None for part in document.parts)
    stretches = list(_stretches(layout, text))
    is_cut = len(stretches) > 1
    inherited = _inherited(document) if is_cut else document.metadata
    documents, own_fields = [], []
    for number, (start, end) in enumerate(stretches, 1):
        found = _find(layout, text[start:end], finds_speakers)
        if is_cut and frames.blanked(text[start:end], found.frame).isspace():
            continue  # It is a notice or a cover page, with none of an author's words.
        first, last = original(start), original(end)
        frame = [
            FrameSpan(original(start + span.start) - first, original(start + span.end) - first)
            for span in found.frame
        ]
        turns = [turn._replace(start=original(start + turn.start) - first) for turn in found.turns]
        piece = replace(
            document,
            name=f"{document.name}:{number}" if is_cut else document.name,
            text=document.text[first:last],
            frame=frame,
            parts=speakers.in_parts(turns, _parts_in(document.parts, first, last), last - first),
        )
        documents.append(piece)
        own_fields.append(found.fields)
    dates.standardise(own_fields)
    return [
        replace(piece, metadata={**inherited, **fields})
        for piece, fields in zip(documents, own_fields, strict=True)
    ]


def _stretches(layout: Layout, text: str) -> Iterator[tuple[int, int]]:
    """Where each document begins and ends. One that is cut out has no white space round it."""
    cuts = {match.start() for pattern in layout.begins for match in pattern.finditer(text)}
    cuts |= {match.end() for pattern in layout.ends for match in pattern.finditer(text)}
    if not cuts:
        yield 0, len(text)
        return
    for start, end in pairwise(sorted({0, *cuts, len(text)})):
        stretch = text[start:end]
        if not stretch.isspace():
            yield end - len(stretch.lstrip()), start + len(stretch.rstrip())


def _inherited(document: Document) -> dict[str, object]:
    """A Word file's own title, author and date say nothing of the articles in it."""
    source = document.source
    is_file = isinstance(source, DocumentSource) and not places.key_in_source(document.name, source)
    dropped = _DESCRIPTION_OF_FILE if is_file else ()
    return {name: value for name, value in document.metadata.items() if name not in dropped}


def _find(layout: Layout, text: str, finds_speakers: bool) -> _Found:
    framed = [match for pattern in layout.frame for match in pattern.finditer(text)]
    described = [match for pattern in layout.fields if (match := pattern.search(text))]
    frame = frames.merged(FrameSpan(*match.span()) for match in framed)
    fields: dict[str, str] = {}
    for match in [*described, *framed]:
        for group, value in match.groupdict().items():
            name = "title" if group == "headline" else group
            value = " ".join(_DIRECTION_MARKS.sub("", value or "").split())
            if value and name not in fields:
                fields[name] = value
                if group == "headline":
                    frame = frames.without(frame, FrameSpan(*match.span(group)))
    if not finds_speakers or not layout.speakers:
        return _Found(frame, fields, [])
    labels = speakers.labels(layout.speakers, text)
    turns = [speakers.Turn(label.start(), speakers.name_in(label)) for label in labels]
    return _Found(speakers.framed(labels, frame, text), fields, turns)


def _parts_in(parts: Sequence[Part], start: int, end: int) -> list[Part]:
    """The parts of a stretch, with offsets that count from its start."""
    first = bisect_left(parts, start + 1, key=lambda part: part.end)
    stop = bisect_left(parts, end, key=lambda part: part.start)
    return [
        part._replace(start=max(part.start - start, 0), end=min(part.end, end) - start)
        for part in parts[first:stop]
    ]
