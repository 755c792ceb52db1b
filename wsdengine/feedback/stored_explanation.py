"""Explain a stored word: what the run chose, and the correction or rule that overrules it."""

from dataclasses import replace
from typing import NamedTuple

import sqlalchemy as sa

from wsdengine.corpus import corpora
from wsdengine.db import tables
from wsdengine.errors import InputError
from wsdengine.feedback import corrections, explanation, spans
from wsdengine.feedback.explanation import Candidate, Explanation
from wsdengine.feedback.spans import Sentence, Span
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.methods.base import Method
from wsdengine.methods.batch import Batch
from wsdengine.records import DECIDED_BY
from wsdengine.results.stored import Stored
from wsdengine.runs import registry
from wsdengine.runs.workbench import Workbench
from wsdengine.runs.worker import Worker, stored_passages


class _Row(NamedTuple):
    start_char: int
    word: str
    sense_id: int | None
    decided_by: int


def explain(
    stored: Stored, bench: Workbench, document: str, offset: int, with_overrides: bool
) -> Explanation:
    session = stored.session
    text = corpora.live_text(session, stored.corpus, document)
    sentence = spans.sentence_at(session, text.id, offset)
    if sentence is None:
        raise corrections.no_word(document, offset)
    override = None
    if with_overrides:
        override = session.row_as(
            _Row, "feedback/override_at", text=text.id, start=spans.storable_offset(offset)
        )
    chosen = _run_row(stored, text.id, offset)
    if override is None:
        if chosen is None:
            raise corrections.no_word(document, offset)
        return _of_run(stored, bench, sentence, chosen)
    if chosen is None or (chosen.start_char, chosen.word) != (override.start_char, override.word):
        listed = _listed(stored, override)
        return replace(listed, note=f"Run {stored.run.id} has no row for just these words.")
    return _overruled(stored.lexicon, _of_run(stored, bench, sentence, chosen), override)


def _run_row(stored: Stored, text_id: int, offset: int) -> _Row | None:
    columns = tables.assignments.c
    query = sa.select(*columns[_Row._fields]).filter_by(text_id=text_id, run_id=stored.run.id)
    query = query.where(columns.start_char <= spans.storable_offset(offset))
    row = stored.session.row_as(_Row, query.order_by(columns.start_char.desc()).limit(1))
    return row if row and Span(row.start_char, row.word).covers(offset) else None


def _of_run(stored: Stored, bench: Workbench, sentence: Sentence, row: _Row) -> Explanation:
    """The run's scores are found again, as they are not stored."""
    worker = bench.worker.like(stored.run)
    try:
        method = _method_of_run(stored, worker)
    except InputError as error:
        return replace(_listed(stored, row), note=f"There are no scores. {error}")

    def explained(batch: Batch) -> Explanation:
        return next(explanation.explain(method, batch, batch.targets.start == row.start_char))

    (passage,) = stored_passages(stored.session, [sentence.passage_id])
    if passage.analysis == worker.analysis:
        return explained(worker.read_batch(stored.session, method, [passage.id]))
    # A later run has stored other words, with or without those of the supplement.
    with bench.holding_copy(stored.session, passage.text_id, passage.id):
        return explained(next(bench.batches(method)))


def _method_of_run(stored: Stored, worker: Worker) -> Method:
    run = registry.resumed(stored.run, worker, stored.corpus.name)
    return worker.method_for(run.settings, stored.run.statistics)


def _listed(stored: Stored, row: _Row) -> Explanation:
    """The senses that the row's word can have, without scores."""
    lexicon, senses = stored.lexicon, stored.lexicon.senses
    sense_ids = [
        sense_id
        for entry in lexicon.index.all_entries(row.word)
        for sense_id in senses.id[senses.first[entry] : senses.first[entry + 1]].tolist()
    ]
    details = lexicon.details([*sense_ids, row.sense_id or 0])
    candidates = [
        Candidate.unscored(details.get(sense_id or 0), sense_id == row.sense_id)
        for sense_id in dict.fromkeys([*sense_ids, row.sense_id])
    ]
    shown = details.get(row.sense_id or next(iter(sense_ids), 0))
    return Explanation(
        word=row.word,
        start_char=row.start_char,
        lemma=shown.lemma if shown else row.word,
        pos=shown.pos if shown else "",
        method=stored.run.method,
        scale="no scores",
        decided_by=DECIDED_BY[row.decided_by],
        candidates=candidates,
    )


def _overruled(lexicon: Lexicon, of_run: Explanation, override: _Row) -> Explanation:
    """The run's scores stay, and the user's sense is marked as the chosen one."""
    sense = lexicon.details([override.sense_id])[override.sense_id] if override.sense_id else None
    users_choice = Candidate.unscored(sense, is_chosen=True)
    candidates = [
        replace(candidate, is_chosen=candidate.sense_key == users_choice.sense_key)
        for candidate in of_run.candidates
    ]
    if not any(candidate.is_chosen for candidate in candidates):
        candidates.append(users_choice)
    runs_choice = next(candidate for candidate in of_run.candidates if candidate.is_chosen)
    note = f"The run chose {runs_choice.sense_key or 'no sense'}. {of_run.note or ''}"
    return replace(
        of_run,
        lemma=sense.lemma if sense else of_run.lemma,
        pos=sense.pos if sense else of_run.pos,
        decided_by=DECIDED_BY[override.decided_by],
        candidates=candidates,
        note=note.strip(),
    )
