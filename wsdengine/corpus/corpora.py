"""Corpora as rows: finding, creating and dropping them, and recording what they left out."""

import re
from collections.abc import Iterable
from typing import Any

import sqlalchemy as sa

from wsdengine.corpus import texts
from wsdengine.db import tables
from wsdengine.db.database import Session
from wsdengine.db.rows import CorpusRow
from wsdengine.db.tables import TextState
from wsdengine.errors import InputError, unknown
from wsdengine.records import Problem

LONGEST_NAME = 500
_SURROGATE = re.compile("[\ud800-\udfff]")


def named(session: Session, name: str) -> CorpusRow | None:
    return session.row_as(CorpusRow, tables.corpora.select().filter_by(name=name))


def find(session: Session, name: str | None) -> CorpusRow:
    """With no name, the only corpus."""
    rows = session.rows_as(CorpusRow, tables.corpora.select().order_by(tables.corpora.c.name))
    names = [row.name for row in rows]
    if name in names:
        return rows[names.index(name)]
    if name is not None:
        raise unknown("corpus", name, names)
    if not rows:
        raise InputError("The database has no corpus yet. Start with `wsdengine annotate PATH`.")
    if len(rows) > 1:
        raise InputError(f"Name a corpus with --corpus: {', '.join(names)}.")
    return rows[0]


def create(session: Session, name: str, lexicon_id: int, tagger: str | None = None) -> int:
    """Returns the new corpus's id."""
    insert = tables.corpora.insert().values(name=name, lexicon_id=lexicon_id, tagger=tagger)
    return int(session.value(insert.returning(tables.corpora.c.id)))


def set_choices(session: Session, corpus_id: int, **columns: Any) -> None:
    """Store some of what a corpus remembers, such as its `tagger` or its `layout`."""
    session.execute(tables.corpora.update().filter_by(id=corpus_id).values(columns))


def live_text(session: Session, corpus: CorpusRow, document: str) -> Any:
    """The row of `texts` that the views show for a document."""
    query = tables.texts.select().filter_by(corpus_id=corpus.id, name=document)
    text = session.row(query.filter_by(state=int(TextState.LIVE)))
    if text is None:
        raise InputError(
            f"Corpus {corpus.name} has no document '{document}'. The `documents` view lists them."
        )
    return text


def record_problems(
    session: Session, corpus_id: int, stage: str, problems: Iterable[Problem]
) -> None:
    """Replace what is on record for a stage with what its latest attempt left out."""
    session.execute(tables.problems.delete().filter_by(corpus_id=corpus_id, stage=stage))
    reasons = {
        storable(problem.name)[:LONGEST_NAME]: storable(problem.reason) for problem in problems
    }
    session.insert_columns(
        tables.problems,
        corpus_id=[corpus_id] * len(reasons),
        stage=[stage] * len(reasons),
        name=reasons.keys(),
        reason=reasons.values(),
    )


def storable(text: str) -> str:
    """Postgres refuses NUL, and no database takes half a surrogate pair. Offsets stay the same."""
    if not text.isascii():
        text = _SURROGATE.sub("\ufffd", text)
    return text.replace("\0", "\ufffd")


def drop(session: Session, corpus: CorpusRow) -> None:
    text_ids = sa.select(tables.texts.c.id).filter_by(corpus_id=corpus.id)
    corrected = tables.corrected_spans
    session.execute(corrected.delete().where(corrected.c.text_id.in_(text_ids)))
    texts.remove(session, session.values(text_ids))
    run_ids = sa.select(tables.runs.c.id).filter_by(corpus_id=corpus.id)
    session.execute(tables.batches.delete().where(tables.batches.c.run_id.in_(run_ids)))
    session.execute(tables.removed_documents.delete().filter_by(corpus_id=corpus.id))
    audit_ids = sa.select(tables.audits.c.id).filter_by(corpus_id=corpus.id)
    session.execute(
        tables.audited_uses.delete().where(tables.audited_uses.c.audit_id.in_(audit_ids))
    )
    for table in (tables.audits, tables.runs, tables.problems, tables.rules, tables.own_meanings):
        session.execute(table.delete().filter_by(corpus_id=corpus.id))
    session.execute(tables.corpora.delete().filter_by(id=corpus.id))
