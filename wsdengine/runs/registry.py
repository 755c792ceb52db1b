"""Runs as rows: finding or starting one, making it current, listing and dropping them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any

import numpy as np
import sqlalchemy as sa

from wsdengine import overrides
from wsdengine.corpus import corpora, texts
from wsdengine.db import arrays, tables, versions
from wsdengine.db.database import Session
from wsdengine.db.rows import CorpusRow, RunRow
from wsdengine.errors import InputError, unknown
from wsdengine.methods import catalogue, fingerprints
from wsdengine.methods.catalogue import MethodName, Settings
from wsdengine.runs.identity import Ingredients
from wsdengine.runs.stages import scoring_stage_name
from wsdengine.runs.worker import Run, Worker
from wsdengine.text.language import Language

_LARGEST_ID = 2**31 - 1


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
    lessons: int
    """How many corrections it has learned from."""


def find(session: Session, run_id: int) -> RunRow:
    # Postgres refuses to compare an integer column with a number that is out of its range.
    query = tables.runs.select().filter_by(id=run_id if 0 < run_id <= _LARGEST_ID else 0)
    if run := session.row_as(RunRow, query):
        return run
    raise unknown("run", run_id, map(str, session.values(sa.select(tables.runs.c.id))))


def current(session: Session, corpus_id: int) -> RunRow | None:
    run_id = session.value(sa.select(tables.corpora.c.current_run_id).filter_by(id=corpus_id))
    return None if run_id is None else find(session, run_id)


def stored_settings(run: RunRow, changes: Mapping[str, Any] | None = None) -> Settings:
    """The method, options and lessons that a run was made with, and any `changes` of options."""
    changes = changes or {}
    kept = {name: value for name, value in run.options.items() if name not in changes}
    if any(map(fingerprints.names_code, (run.method, *kept.values()))):
        raise InputError(
            f"Run {run.id} used code of your own, which is not stored. "
            "Name the same method and options again, or another method."
        )
    # Checking an option imports pydantic, which is slow, and a default needs no check.
    defaults = catalogue.settings(run.method, None).described()
    chosen = {name: value for name, value in kept.items() if value != defaults.get(name)}
    return replace(catalogue.settings(run.method, {**chosen, **changes}), lessons=run.lessons)


def resumed(run: RunRow, worker: Worker, corpus: str) -> Run:
    """A stored run, ready to score again. It is an error if it would now give other answers."""
    settings = stored_settings(run)
    if Ingredients.of(settings, worker, run.statistics).identity != run.identity:
        raise InputError(
            f"The lexicon or a model has changed since run {run.id}. "
            f"First run: wsdengine run {corpus}"
        )
    return Run(run.id, settings, run.model)


def settings_for(
    run: RunRow | None,
    method: MethodName,
    options: Mapping[str, Any] | None,
    language: Language | None = None,
) -> Settings:
    """What a corpus goes on with after `run`, its current one.

    It keeps its method and options until another method is named, and its lessons even then.
    """
    if run and method is None:
        return stored_settings(run, options)
    settings = catalogue.settings(method, options, language)
    can_learn = settings.method.gives_probabilities
    return replace(settings, lessons=run.lessons) if run and can_learn else settings


def collection_statistics(session: Session, corpus_id: int, settings: Settings) -> bytes | None:
    """The corpus's counts of each entry as a run stores them, if the method needs them."""
    if not settings.method.needs_statistics(settings.options):
        return None
    columns = session.columns("bags/collection_counts", corpus=corpus_id)
    names = ("entry", "occurrences", "documents", "all_documents")
    counts = [np.array(column, np.int64) for column in columns]
    return arrays.to_bytes(dict(zip(names, counts, strict=True)))


def find_or_start(session: Session, corpus_id: int, settings: Settings, worker: Worker) -> Run:
    statistics = collection_statistics(session, corpus_id, settings)
    ingredients = Ingredients.of(settings, worker, statistics)
    runs = tables.runs
    same = sa.select(runs.c.id).filter_by(corpus_id=corpus_id, identity=ingredients.identity)
    run_id = session.value(same)
    if run_id is None:
        insert = runs.insert().values(
            corpus_id=corpus_id,
            identity=ingredients.identity,
            ingredients=ingredients._asdict(),
            method=settings.name,
            options=settings.described(),
            model=ingredients.model,
            analysis=worker.analysis,
            lessons=settings.lessons,
            statistics=statistics,
            created=datetime.now(UTC).isoformat(timespec="seconds"),
            published_batch=0,
        )
        run_id = session.value(insert.returning(runs.c.id))
    return Run(run_id, settings, ingredients.model)


def why_new(session: Session, run_id: int) -> list[str]:
    """Say what sets a new run apart from its corpus's current one. An old run gives nothing."""
    run = find(session, run_id)
    shown = current(session, run.corpus_id)
    if shown is None or shown.id == run.id or run.published_batch or not run.ingredients:
        return []
    return Ingredients(**run.ingredients).changes_since(shown) or ["the method's options"]


def publish(session: Session, run_id: int) -> int | None:
    """Make a run current and show all its batches, in one step. Returns the run that was."""
    run = find(session, run_id)
    corpus = session.one_as(CorpusRow, tables.corpora.select().filter_by(id=run.corpus_id))
    earlier = current(session, corpus.id)
    batches = tables.batches
    last = session.value(sa.select(sa.func.max(batches.c.id)).where(batches.c.run_id == run_id))
    session.execute(tables.runs.update().filter_by(id=run_id).values(published_batch=last or 0))
    texts.promote(session, corpus.id, run_id)
    session.execute(tables.corpora.update().filter_by(id=corpus.id).values(current_run_id=run_id))
    versions.note_published(session, run, earlier)
    was_current = corpus.current_run_id == run_id
    overrides.refresh(session, corpus.id, after_batch=run.published_batch if was_current else 0)
    return corpus.current_run_id


def set_learned_from(session: Session, run_id: int, earlier_id: int | None) -> None:
    """Record the run that `learn --undo` goes back to, and that changes are listed against."""
    session.execute(tables.runs.update().filter_by(id=run_id).values(learned_from=earlier_id))


def drop(session: Session, run_id: int) -> None:
    corpus_id = find(session, run_id).corpus_id
    text_ids = sa.select(tables.texts.c.id).filter_by(corpus_id=corpus_id)
    if (shown := current(session, corpus_id)) and shown.id == run_id:
        versions.note_changed(session, session.values(text_ids))
    assignments = tables.assignments
    session.execute(
        assignments.delete().where(assignments.c.text_id.in_(text_ids)).filter_by(run_id=run_id)
    )
    for table in (tables.scored, tables.batches):
        session.execute(table.delete().filter_by(run_id=run_id))
    corpora.record_problems(session, corpus_id, scoring_stage_name(run_id), ())
    session.execute(
        tables.corpora.update().filter_by(current_run_id=run_id).values(current_run_id=None)
    )
    # What learned from this run now goes back one step further.
    heirs = tables.runs.update().filter_by(learned_from=run_id)
    further = sa.func.nullif(
        sa.cast(find(session, run_id).learned_from, sa.Integer), tables.runs.c.id
    )
    session.execute(heirs.values(learned_from=further))
    session.execute(tables.runs.delete().filter_by(id=run_id))


def count_lessons(lessons: str | None) -> int:
    return len(json.loads(lessons)) if lessons else 0


def listing(session: Session) -> list[RunInfo]:
    return [
        RunInfo(
            run=row.id,
            corpus=row.corpus,
            is_current=bool(row.is_current),
            method=row.method,
            options=json.loads(row.options),
            model=row.model,
            status="incomplete" if row.open_passages else "complete",
            words_scored=int(row.words_scored),
            words=int(row.words),
            words_per_second=round(row.words_per_second) if row.words_per_second else None,
            failures=row.failures,
            created=row.created,
            lessons=count_lessons(row.lessons),
        )
        for row in session.rows("runs/list")
    ]
