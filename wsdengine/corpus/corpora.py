"""Corpora and the versions of their texts: finding, replacing and removing them."""

from collections.abc import Iterable
from typing import Any

import sqlalchemy as sa

from wsdengine.db import tables
from wsdengine.db.database import Session
from wsdengine.db.tables import CORRECTIONS, LIVE, RETIRED
from wsdengine.errors import InputError, unknown
from wsdengine.records import Problem


def named(session: Session, name: str) -> Any:
    return session.row(tables.corpora.select().filter_by(name=name))


def find(session: Session, name: str | None) -> Any:
    """With no name, the only corpus."""
    rows = session.rows(tables.corpora.select().order_by(tables.corpora.c.name))
    found = [row for row in rows if name in (None, row.name)]
    if len(found) == 1:
        return found[0]
    if name is not None:
        raise unknown("corpus", name, (row.name for row in rows))
    if not rows:
        raise InputError("The database has no corpus yet. Start with `wsdengine annotate PATH`.")
    raise InputError(f"Name a corpus with --corpus: {', '.join(row.name for row in rows)}.")


def find_or_create(session: Session, name: str, lexicon_id: int) -> Any:
    if named(session, name) is None:
        session.execute(tables.corpora.insert().values(name=name, lexicon_id=lexicon_id))
    return named(session, name)


def live_text(session: Session, corpus: Any, document: str) -> Any:
    text = session.row(
        tables.texts.select().filter_by(corpus_id=corpus.id, name=document, state=LIVE)
    )
    if text is None:
        raise InputError(
            f"Corpus {corpus.name} has no document '{document}'. The `documents` view lists them."
        )
    return text


def remove_texts(session: Session, text_ids: list[int], keep_corrected: bool = True) -> None:
    """A text with corrections loses only its runs' rows, and is retired: a person made those."""
    assignments, passages, texts = tables.assignments, tables.passages, tables.texts
    for at in range(0, len(text_ids), 5000):
        ids = text_ids[at : at + 5000]
        is_own: sa.ColumnElement[bool] = assignments.c.text_id.in_(ids)
        kept = []
        if keep_corrected:
            corrected = sa.select(assignments.c.text_id).where(is_own).filter_by(run_id=CORRECTIONS)
            kept = session.values(corrected.distinct())
            is_own &= assignments.c.run_id != CORRECTIONS
        session.execute(assignments.delete().where(is_own))
        own_passages = sa.select(passages.c.id).where(passages.c.text_id.in_(ids))
        for table in (tables.scored, tables.analysed):
            session.execute(table.delete().where(table.c.passage_id.in_(own_passages)))
        session.execute(tables.words.delete().where(tables.words.c.text_id.in_(ids)))
        session.execute(texts.update().where(texts.c.id.in_(kept)).values(state=RETIRED))
        gone = sorted(set(ids).difference(kept))
        for table in (tables.sentence_spans, passages):
            session.execute(table.delete().where(table.c.text_id.in_(gone)))
        session.execute(texts.delete().where(texts.c.id.in_(gone)))


def promote(session: Session, corpus_id: int, run_id: int | None) -> None:
    """Show the changed texts that `run_id` has scored, and those that replace nothing scored."""
    rows = session.rows("corpus/promotable", corpus=corpus_id, run=run_id or -1)
    remove_texts(session, [row.old_id for row in rows if row.old_id is not None])
    if rows:
        update = (
            tables.texts.update().where(tables.texts.c.id == sa.bindparam("new")).values(state=LIVE)
        )
        session.connection.execute(update, [{"new": row.new_id} for row in rows])


def record_problems(session: Session, corpus_id: int, stage: str, found: Iterable[Problem]) -> None:
    """Replace what is on record for a stage with what its latest attempt left out."""
    session.execute(tables.problems.delete().filter_by(corpus_id=corpus_id, stage=stage))
    reasons = {storable(problem.name)[:500]: storable(problem.reason) for problem in found}
    session.insert(tables.problems, [(corpus_id, stage, *item) for item in reasons.items()])


def storable(text: str) -> str:
    """Postgres refuses NUL, and no database takes half a surrogate pair. Offsets stay the same."""
    if not text.isascii():
        text = text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "replace")
    return text.replace("\0", "\ufffd")


def drop(session: Session, corpus: Any) -> None:
    texts, runs = tables.texts, tables.runs
    remove_texts(
        session, session.values(sa.select(texts.c.id).filter_by(corpus_id=corpus.id)), False
    )
    own_runs = sa.select(runs.c.id).filter_by(corpus_id=corpus.id)
    session.execute(tables.batches.delete().where(tables.batches.c.run_id.in_(own_runs)))
    for table in (runs, tables.problems):
        session.execute(table.delete().filter_by(corpus_id=corpus.id))
    session.execute(tables.corpora.delete().filter_by(id=corpus.id))
