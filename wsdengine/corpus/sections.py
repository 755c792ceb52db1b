"""Cut a document into sentences, and judge their language, a section at a time.

Nearly every document is one section. Only a very long one has several, so that the lists of its
sentences never grow large.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import NamedTuple

from wsdengine.corpus import frames
from wsdengine.errors import InputError
from wsdengine.lexicon.advice import how_to_annotate
from wsdengine.records import Document
from wsdengine.text.detection import ForeignStretch, foreign_stretches
from wsdengine.text.language import Language, plain_code
from wsdengine.text.segmenting import sentences

SECTION_CHARACTERS = 2_000_000
_PARAGRAPH_SEPARATOR = "\u2029"
_UP_TO_LAST_BLANK_LINE = re.compile(r".*\n\r?\n(?=[^\r\n])", re.DOTALL)


class Section(NamedTuple):
    """Whole sentences of a document. The lists hold offsets into this section's own text."""

    offset: int
    text: str
    """With spaces in place of the document's frame."""
    sentence_starts: list[int]
    paragraph_starts: list[int]
    foreign: list[ForeignStretch]
    continues_paragraph: bool = False

    @property
    def is_all_foreign(self) -> bool:
        foreign_sentences = sum(stretch.stop - stretch.first for stretch in self.foreign)
        return foreign_sentences == len(self.sentence_starts)


class WrongLanguageError(InputError):
    """All of a document is in another language. The message is the reason, for a `Problem`."""


@dataclass(frozen=True)
class Splitter:
    language: Language
    detects_language: bool = True

    @classmethod
    def for_choice(cls, language: Language, stated: str | None) -> "Splitter":
        """The splitter for `--language`. Stating the lexicon's language turns detection off."""
        if stated is None:
            return cls(language)
        code = plain_code(stated)
        if code != language.code:
            raise InputError(
                f"The text is in '{code}', but the lexicon is for '{language.code}'. "
                f"{how_to_annotate(code)}"
            )
        return cls(language, detects_language=False)

    def cannot_tag(self, document: Document) -> str | None:
        """The reason, if the document is raw text in a language for which there is no tagger."""
        if document.sentence_starts is not None or self.language.tags_raw_text:
            return None
        code = self.language.code
        return (
            f"it is raw text, and the built-in tagger is for English, not '{code}'; give it "
            f"lemmatised and tagged, as CoNLL-U, or name a tagger. {how_to_annotate(code)}"
        )

    def sections(self, document: Document) -> Iterator[Section]:
        """A document's sections. If all are foreign, the call raises WrongLanguageError."""
        sections = self._cut(document)
        opening = []
        for section in sections:
            opening.append(section)
            if not section.is_all_foreign:
                return chain(opening, sections)
        first = opening[0].foreign[0]
        advice = how_to_annotate(first.language)
        raise WrongLanguageError(f"{first.reason(self.language.code)} {advice}")

    def _cut(self, document: Document) -> Iterator[Section]:
        text = _spoken_text(document)
        offset, continues_paragraph = 0, False
        while offset < len(text):
            end, is_clean_break = _section_end(document, text, offset)
            piece = text[offset:end]
            paragraphs = sentences.paragraph_starts(piece)
            starts = document.sentence_starts or self.language.sentence_starts(piece, paragraphs)
            starts = [0, *starts[1:]]
            if not is_clean_break and len(starts) > 1:
                # The last sentence may be unfinished, so the next section begins with it.
                piece = piece[: starts.pop()]
            foreign = self._foreign(document, piece, starts)
            yield Section(offset, piece, starts, paragraphs, foreign, continues_paragraph)
            continues_paragraph = not is_clean_break and paragraphs[-1:] != [len(piece)]
            offset += len(piece)

    def _foreign(self, document: Document, text: str, starts: list[int]) -> list[ForeignStretch]:
        # A lexical sample's target was put there on purpose, whatever stands around it.
        has_marked_targets = document.given_words and document.sentence_starts is None
        if not self.detects_language or has_marked_targets:
            return []
        return foreign_stretches(text, starts, self.language.code)


def _spoken_text(document: Document) -> str:
    """The text without its frame, and with a paragraph break for each new speaker's label."""
    text = frames.blanked(document.text, document.frame)
    changes = [
        part.start
        for before, part in pairwise(document.parts)
        if part.speaker != before.speaker and text[part.start : part.start + 1] == " "
    ]
    bounds = pairwise([-1, *changes, len(text)])
    return _PARAGRAPH_SEPARATOR.join(text[start + 1 : end] for start, end in bounds)


def _section_end(document: Document, text: str, start: int) -> tuple[int, bool]:
    """Where the section ends, and whether a paragraph ends there too."""
    limit = start + SECTION_CHARACTERS
    if limit >= len(text) or document.sentence_starts is not None:
        return len(text), True
    if paragraphs := _UP_TO_LAST_BLANK_LINE.match(text, (start + limit) // 2, limit):
        return paragraphs.end(), True
    return limit, False
