"""Write new texts as rows: passages, which are the units of work, and sentences."""

import json
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from wsdengine.corpus import frames, texts
from wsdengine.corpus.sections import Section
from wsdengine.db import tables
from wsdengine.db.database import Session
from wsdengine.records import Document, GivenWord
from wsdengine.text.segmenting import sentences

_SENTENCES_HELD = 50_000

as_json = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False).encode


class TextRow(NamedTuple):
    id: int
    corpus_id: int
    state: int
    name: str
    source_kind: str
    source_root: str
    source_member: str
    key: str
    digest: str
    sheet: str | None = None
    metadata: str = "{}"
    added_metadata: str | None = None
    version: int = 0


class PassageRow(NamedTuple):
    id: int
    text_id: int
    start_char: int
    first_sentence: int
    last_sentence: int
    words: int
    is_tokenised: bool
    is_one_context: bool
    marks: str | None
    text: str
    frame: str | None


class SentenceRow(NamedTuple):
    text_id: int
    number: int
    passage_id: int
    paragraph: int
    start_char: int
    end_char: int


class ForeignSpanRow(NamedTuple):
    text_id: int
    start_char: int
    end_char: int
    language: str


class TextWriter:
    """Gathers rows, and inserts them in bulk. Nothing else may store passages meanwhile."""

    def __init__(self, session: Session, first_passage_id: int) -> None:
        self._session = session
        self.next_passage_id = first_passage_id
        self.foreign_spans: list[ForeignSpanRow] = []
        self._texts: list[TextRow] = []
        self._passages: list[PassageRow] = []
        self._sentences: list[SentenceRow] = []
        self._parts: list[texts.PartRow] = []

    def add(self, row: TextRow, document: Document, sections: Iterable[Section]) -> None:
        self._texts.append(row)
        self._parts += texts.part_rows(row.id, document)
        first_sentence, first_paragraph = 0, 0
        for section in sections:
            if section.continues_paragraph:
                first_paragraph -= 1
            self._add_section(row.id, document, section, first_sentence, first_paragraph)
            first_sentence += len(section.sentence_starts)
            first_paragraph += bisect_left(section.paragraph_starts, len(section.text))
            if len(self._sentences) >= _SENTENCES_HELD:
                self._flush()

    def finish(self) -> None:
        self._flush()
        self._session.insert_rows(tables.foreign_spans, self.foreign_spans)
        self._session.insert_rows(tables.text_parts, self._parts)

    def _flush(self) -> None:
        self._session.insert_rows(tables.texts, self._texts)
        self._session.insert_rows(tables.passages, self._passages)
        self._session.insert_rows(tables.sentence_spans, self._sentences)
        self._texts, self._passages, self._sentences = [], [], []

    def _add_section(
        self,
        text_id: int,
        document: Document,
        section: Section,
        first_sentence: int,
        first_paragraph: int,
    ) -> None:
        text, offset = section.text, section.offset
        bounds = [*section.sentence_starts, len(text)]
        pieces = [text[start:end] for start, end in pairwise(bounds)]
        word_counts = [len(piece.split()) for piece in pieces]
        is_tokenised = document.sentence_starts is not None

        for first, stop in pairwise(_passage_bounds(section, pieces, word_counts)):
            start, end = offset + bounds[first], offset + bounds[stop]
            passage = PassageRow(
                id=self.next_passage_id,
                text_id=text_id,
                start_char=start,
                first_sentence=first_sentence + first,
                last_sentence=first_sentence + stop - 1,
                words=sum(word_counts[first:stop]),
                is_tokenised=is_tokenised,
                is_one_context=document.given_words is not None and not is_tokenised,
                marks=_given_as_json(document, start, end),
                text=document.text[start:end],
                frame=frames.packed(document.frame, start, end),
            )
            self._passages.append(passage)
            self.next_passage_id += 1
            for number in range(first, stop):
                piece = pieces[number]
                end = bounds[number] + len(piece.rstrip())
                start = end - len(piece.strip())
                paragraph = max(bisect_right(section.paragraph_starts, start) - 1, 0)
                sentence = SentenceRow(
                    text_id=text_id,
                    number=first_sentence + number,
                    passage_id=passage.id,
                    paragraph=first_paragraph + paragraph,
                    start_char=offset + start,
                    end_char=offset + end,
                )
                self._sentences.append(sentence)

        for stretch in section.foreign:
            start, end = offset + bounds[stretch.first], offset + bounds[stretch.stop]
            self.foreign_spans.append(ForeignSpanRow(text_id, start, end, stretch.language))


def _passage_bounds(section: Section, pieces: list[str], word_counts: list[int]) -> list[int]:
    """The sentence that begins each passage, and the end. No passage is partly foreign."""
    if len(pieces) == 1:
        return [0, 1]
    workloads = list(map(sentences.workload, word_counts, map(len, pieces)))
    bounds = {*sentences.passage_starts(workloads), len(pieces)}
    for stretch in section.foreign:
        bounds |= {stretch.first, stretch.stop}
    return sorted(bounds)


def _given_as_json(document: Document, start: int, end: int) -> str | None:
    words = document.given_words
    if words is None:
        return None
    first = bisect_left(words, start, key=_start)
    stop = bisect_left(words, end, key=_start)
    return as_json(words[first:stop])


def _start(word: GivenWord) -> int:
    return word.start
