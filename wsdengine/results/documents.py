"""List documents, and read one back with the sense of each of its words."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from wsdengine.corpus import corpora
from wsdengine.db import tables
from wsdengine.db.database import Session
from wsdengine.errors import InputError
from wsdengine.lexicon.lexicon import SenseDetails
from wsdengine.records import CORRECTION, DECIDED_BY, MODEL
from wsdengine.results.paging import Page
from wsdengine.results.selecting.metadata import natural_order
from wsdengine.results.selecting.texts import SelectedTexts
from wsdengine.results.stored import Passage, Row, Stored, groups_of_passages, probability

_WORDS_A_PAGE = 1200
_TEXTS_A_QUERY = 5000


@dataclass(frozen=True)
class DocumentInfo:
    document: str
    words: int
    metadata: dict[str, Any]


@dataclass(frozen=True)
class Sense:
    sense_key: str
    synset: str | None
    lemma: str
    pos: str
    supersense: str | None
    definition: str | None
    meaning: str
    origin: str


@dataclass(frozen=True)
class Word:
    start_char: int
    word: str
    sense_key: str | None
    """None where a correction says that the word has no sense."""
    confidence: float | None
    decided_by: str
    second_sense_key: str | None = None
    second_confidence: float | None = None
    meaning_confidence: float | None = None


@dataclass(frozen=True)
class DocumentText:
    """A whole document, or one page of it."""

    corpus: str
    document: str
    metadata: dict[str, Any]
    page: int | None
    pages: int
    start_char: int
    """Where `text` begins in the document."""
    text: str
    words: list[Word]
    senses: dict[str, Sense]
    """Every sense that `words` names, by key."""

    def pieces(self) -> Iterator[tuple[str, Word | None]]:
        """The text before each word, with that word. The rest of the text comes last."""
        position = 0
        for word in self.words:
            word_start = word.start_char - self.start_char
            if word_start >= position:
                yield self.text[position:word_start], word
                position = word_start + len(word.word)
        yield self.text[position:], None


def listing(
    session: Session, selected: SelectedTexts, containing: str | None, window: slice
) -> Page[DocumentInfo]:
    """The selected documents whose names hold `containing`, in the order of their names."""
    texts = tables.texts.c
    words: Counter[int] = Counter()
    for text_id, count in zip(
        selected.text_ids.tolist(), selected.text_words.tolist(), strict=True
    ):
        words[text_id] += count  # A text comes once for each selected speaker.
    wanted = (containing or "").casefold()
    # Python compares and orders the names, because the two databases would differ in both.
    names = session.rows(sa.select(texts.name, texts.id).filter_by(corpus_id=selected.corpus.id))
    matching = [
        (name, text_id) for name, text_id in names if text_id in words and wanted in name.casefold()
    ]
    matching.sort(key=lambda match: (natural_order(match[0]), match[0]))
    shown = matching[window]
    metadata = metadata_of(session, [text_id for _, text_id in shown])
    listed = [DocumentInfo(name, words[text_id], metadata[text_id]) for name, text_id in shown]
    return Page(listed, total=len(matching))


def metadata_of(session: Session, text_ids: Sequence[int]) -> dict[int, dict[str, Any]]:
    texts = tables.texts.c
    metadata = {}
    for first in range(0, len(text_ids), _TEXTS_A_QUERY):
        some = text_ids[first : first + _TEXTS_A_QUERY]
        for row in session.rows(sa.select(texts.id, texts.metadata).where(texts.id.in_(some))):
            metadata[row.id] = row.metadata
    return metadata


def read(stored: Stored, document: str, page: int | None, at: int | None) -> DocumentText:
    """The page with that number, or the one that holds the offset `at`, or else all of it."""
    session = stored.session
    text = corpora.live_text(session, stored.corpus, document)
    passages = session.rows_as(Passage, "results/text_passages", text=text.id)
    pages = list(groups_of_passages(passages, _WORDS_A_PAGE))
    if at is not None:
        page = max(1, bisect_right([group[0].start_char for group in pages], at))
    if page is not None:
        if not 1 <= page <= len(pages):
            raise InputError(f"{document} has no page {page}. Its last is {len(pages)}.")
        passages = pages[page - 1]

    columns = tables.passages.c
    query = sa.select(columns.text).where(
        columns.text_id == text.id,
        columns.start_char.between(passages[0].start_char, passages[-1].start_char),
    )
    content = "".join(session.values(query.order_by(columns.start_char)))
    start = passages[0].start_char
    words = [_word(stored, row) for chunk in stored.chunks(passages) for row in chunk.rows()]
    words += _cleared_words(stored, text.id, start, start + len(content))
    return DocumentText(
        corpus=stored.corpus.name,
        document=document,
        metadata=text.metadata,
        page=page,
        pages=len(pages),
        start_char=start,
        text=content,
        words=sorted(words, key=lambda word: word.start_char),
        senses={details.sense_key: _sense(details) for details in stored.senses.values()},
    )


def _sense(details: SenseDetails) -> Sense:
    return Sense(
        sense_key=details.sense_key,
        synset=details.synset,
        lemma=details.lemma,
        pos=details.pos,
        supersense=details.supersense,
        definition=details.definition,
        meaning=details.meaning,
        origin=details.origin,
    )


def _word(stored: Stored, row: Row) -> Word:
    second = stored.senses[row.second_sense_id].sense_key if row.second_sense_id else None
    return Word(
        start_char=row.start_char,
        word=row.word,
        sense_key=stored.senses[row.sense_id].sense_key,
        confidence=probability(row.confidence),
        decided_by=DECIDED_BY[row.decided_by],
        second_sense_key=second,
        second_confidence=probability(row.second_confidence),
        meaning_confidence=probability(row.meaning_confidence),
    )


def _cleared_words(stored: Stored, text_id: int, start: int, end: int) -> list[Word]:
    """List the words corrected to "no sense". They have no row, but users need them to undo."""
    spans = tables.corrected_spans.c
    query = sa.select(spans.start_char, spans.word, spans.model).where(
        spans.text_id == text_id,
        spans.sense_key.is_(None),
        spans.start_char.between(start, end - 1),
    )
    return [
        Word(row.start_char, row.word, None, None, DECIDED_BY[MODEL if row.model else CORRECTION])
        for row in stored.session.rows(query)
    ]
