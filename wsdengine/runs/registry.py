"""Runs as rows: finding or starting one, making it current, listing and dropping them."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

import numpy as np
import sqlalchemy as sa

from wsdengine import files
from wsdengine.corpus import corpora
from wsdengine.db import arrays, tables
from wsdengine.db.arrays import Arrays
from wsdengine.db.database import Session
from wsdengine.errors import unknown
from wsdengine.methods.catalogue import Settings
from wsdengine.runs.worker import Run


@dataclass(frozen=True)
class RunInfo:
    run: int
    corpus: str
    is_current: bool
    method: str
    options: dict[str, Any]
    model: str | None
    status: str
    words_scored: int
    words: int
    words_per_second: int | None
    """Of scoring, in one worker."""
    failures: int
    created: str


def collection_statistics(session: Session, corpus_id: int, settings: Settings) -> Arrays | None:
    if not settings.method.needs_statistics(settings.options):
        return None
    columns = session.columns("bags/collection_counts", corpus=corpus_id)
    names = ("entry", "occurrences", "documents", "all_documents")
    return {name: np.array(column, np.int64) for name, column in zip(names, columns, strict=True)}


def find_or_start(session: Session, corpus_id: int, settings: Settings, analysis: str) -> Run:
    """Whatever could change an answer is part of a run's identity, corpus statistics included."""
    statistics = collection_statistics(session, corpus_id, settings)
    data = arrays.to_bytes(statistics) if statistics else None
    model, options = settings.method.model_fingerprint(settings.options), settings.described()
    # The fingerprint identifies a model; where its folder happens to be does not.
    decisive = {key: value for key, value in options.items() if not (model and key == "model")}
    parts = [settings.name, settings.method.version, decisive, model, analysis]
    identity = files.digest(json.dumps(parts, sort_keys=True), data or b"")
    runs = tables.runs
    run_id = session.value(sa.select(runs.c.id).filter_by(corpus_id=corpus_id, identity=identity))
    if run_id is None:
        insert = runs.insert().values(
            corpus_id=corpus_id,
            identity=identity,
            method=settings.name,
            options=options,
            model=model,
            analysis=analysis,
            created=datetime.now(UTC).isoformat(timespec="seconds"),
            published_batch=0,
            statistics=data,
        )
        run_id = session.value(insert.returning(runs.c.id))
    return Run(run_id, settings, model)


def find(session: Session, run_id: int) -> Any:
    row = session.row(tables.runs.select().filter_by(id=run_id)) if 0 < run_id < 2**31 else None
    if row is None:
        raise unknown("run", run_id, map(str, session.values(sa.select(tables.runs.c.id))))
    return row


def publish(session: Session, run_id: int) -> int | None:
    """Make a run current and show all its batches, in one step. Returns the run that was."""
    corpus_id, batches = find(session, run_id).corpus_id, tables.batches
    last = session.value(sa.select(sa.func.max(batches.c.id)).where(batches.c.run_id == run_id))
    session.execute(tables.runs.update().filter_by(id=run_id).values(published_batch=last or 0))
    corpora.promote(session, corpus_id, run_id)
    previous: int | None = session.value(
        sa.select(tables.corpora.c.current_run_id).filter_by(id=corpus_id)
    )
    session.execute(tables.corpora.update().filter_by(id=corpus_id).values(current_run_id=run_id))
    return previous


def drop(session: Session, run_id: int) -> None:
    corpus_id, assignments = find(session, run_id).corpus_id, tables.assignments
    own_texts = sa.select(tables.texts.c.id).filter_by(corpus_id=corpus_id)
    session.execute(
        assignments.delete().where(assignments.c.text_id.in_(own_texts)).filter_by(run_id=run_id)
    )
    for table in (tables.scored, tables.batches):
        session.execute(table.delete().filter_by(run_id=run_id))
    corpora.record_problems(session, corpus_id, f"run {run_id}", ())
    session.execute(
        tables.corpora.update().filter_by(current_run_id=run_id).values(current_run_id=None)
    )
    session.execute(tables.runs.delete().filter_by(id=run_id))


def listing(session: Session) -> list[RunInfo]:
    return [
        RunInfo(
            run=row.id,
            corpus=row.corpus,
            is_current=bool(row.is_current),
            method=row.method,
            options=json.loads(row.options) if isinstance(row.options, str) else row.options,
            model=row.model,
            status="incomplete" if row.open else "complete",
            words_scored=int(row.done),
            words=int(row.total),
            words_per_second=round(row.speed) if row.speed else None,
            failures=row.failures,
            created=row.created,
        )
        for row in session.rows("runs/list")
    ]
