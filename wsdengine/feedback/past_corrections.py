"""List a corpus's corrections in their context."""

from dataclasses import dataclass
from typing import NamedTuple

from wsdengine.results.contexts import contexts
from wsdengine.results.paging import Page
from wsdengine.results.stored import Stored

_CONTEXT_WIDTH = 70


@dataclass(frozen=True)
class PastCorrection:
    """A stored correction. The fields about a sense are None if it says that none fits."""

    document: str
    start_char: int
    left: str
    word: str
    right: str
    sense_key: str | None
    meaning: str | None
    definition: str | None
    is_applied: bool
    """False once its document has changed, or its sense has left the lexicon."""
    model: str | None
    """The language model that gave it, or None for a person."""


class _Row(NamedTuple):
    document: str
    text_id: int
    start_char: int
    end_char: int
    sense_key: str | None
    sense_id: int | None
    model: str | None
    is_live: int


def page(stored: Stored, window: slice) -> Page[PastCorrection]:
    """People's corrections come first, in reading order, and then those of language models."""
    rows = stored.session.rows_as(
        _Row, "feedback/listed_corrections", corpus=stored.corpus.id, lexicon=stored.lexicon.id
    )
    shown = sorted(rows, key=lambda row: row.model is not None)[window]
    senses = stored.lexicon.details(row.sense_id for row in shown if row.sense_id)
    listed = []
    for row, context in zip(shown, contexts(stored.session, shown, _CONTEXT_WIDTH), strict=True):
        sense = senses.get(row.sense_id or 0)
        correction = PastCorrection(
            document=row.document,
            start_char=row.start_char,
            left=context.left,
            word=context.word,
            right=context.right,
            sense_key=row.sense_key,
            meaning=sense.meaning if sense else None,
            definition=sense.definition if sense else None,
            is_applied=bool(row.is_live and (sense or row.sense_key is None)),
            model=row.model,
        )
        listed.append(correction)
    return Page(listed, len(rows))
