"""The stored answers of language models: counting them, their new senses, and taking them back."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import sqlalchemy as sa

from wsdengine import overrides
from wsdengine.db import tables
from wsdengine.db.database import Session
from wsdengine.feedback import spans
from wsdengine.results import tabular

_MOST_EXAMPLES = 2
_LONGEST_EXAMPLE = 300


class StoredAnswer(NamedTuple):
    """A row of feedback/model_answers.sql."""

    text_id: int
    start_char: int
    word: str
    model: str
    definition: str | None
    lemma: str | None
    pos: str | None


@dataclass(frozen=True)
class ProposedSense:
    """A sense that a language model found missing from the lexicon, and defined."""

    lemma: str
    pos: str
    definition: str
    uses: int
    """How many of the uses that it was asked about have this sense."""
    examples: list[str]
    """The shortest sentences among those uses."""


def stored_answers(session: Session, corpus_id: int) -> list[StoredAnswer]:
    return session.rows_as(StoredAnswer, "feedback/model_answers", corpus=corpus_id)


def take_back(session: Session, corpus_id: int) -> int:
    """Delete every answer that a model gave in a corpus, in audits too. Returns how many."""
    corrected = tables.corrected_spans
    of_corpus = sa.select(tables.texts.c.id).filter_by(corpus_id=corpus_id)
    by_models = corrected.c.model.is_not(None), corrected.c.text_id.in_(of_corpus)
    text_ids = session.values(corrected.delete().where(*by_models).returning(corrected.c.text_id))
    overrides.refresh_texts(session, corpus_id, sorted(set(text_ids)))
    audited = tables.audited_uses
    audits = sa.select(tables.audits.c.id).filter_by(corpus_id=corpus_id)
    of_audits = audited.update().where(audited.c.model.is_not(None), audited.c.audit_id.in_(audits))
    session.execute(of_audits.values(answer=None, model=None))
    return len(text_ids)


def proposed_senses(session: Session, corpus_id: int) -> list[ProposedSense]:
    """By word, so that two wordings of one sense stand side by side."""
    sentences = defaultdict(list)
    for answer in stored_answers(session, corpus_id):
        if answer.definition and answer.lemma and answer.pos:
            sentence = spans.sentence_at(session, answer.text_id, answer.start_char)
            text = " ".join(sentence.text.split()) if sentence else ""
            sentences[answer.lemma, answer.pos, answer.definition].append(text)
    proposed = []
    for (lemma, pos, definition), texts in sorted(sentences.items()):
        short = sorted({text for text in texts if 0 < len(text) <= _LONGEST_EXAMPLE})
        examples = sorted(short, key=len)[:_MOST_EXAMPLES]
        proposed.append(ProposedSense(lemma, pos, definition, len(texts), examples))
    return proposed


def write_table(path: Path, senses: Sequence[ProposedSense]) -> None:
    """As a table of own senses, which `lexicon load` reads."""
    columns = ["lemma", "pos", "definition", "uses", "example"]
    rows = [
        [one.lemma, one.pos, one.definition, one.uses, "\n".join(one.examples)] for one in senses
    ]
    lines = "".join(f"{line}\r\n" for line in tabular.csv_lines(columns, rows))
    path.write_text(tabular.BYTE_ORDER_MARK + lines, encoding="utf-8", newline="")
