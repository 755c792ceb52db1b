"""Find again how sure a run is of the meanings of some words, after they have been regrouped."""

import json
from dataclasses import dataclass

import sqlalchemy as sa

from wsdengine.db import tables
from wsdengine.db.database import Session
from wsdengine.methods.deciding import decide
from wsdengine.runs import assignment_rows
from wsdengine.runs.rescoring import read_entries
from wsdengine.runs.stages import Done, Pending, Scoring
from wsdengine.runs.worker import Worker, stored_passages

_FILL_IN = (
    tables.assignments.update()
    .filter_by(
        text_id=sa.bindparam("text"),
        run_id=sa.bindparam("run"),
        start_char=sa.bindparam("start"),
        sense_id=sa.bindparam("sense"),
        meaning_confidence=None,
    )
    .values(meaning_confidence=sa.bindparam("sureness"))
)


@dataclass(frozen=True)
class MeaningConfidences(Scoring):
    """The stage that fills in the confidences that are missing. No row's sense changes."""

    sense_ids: list[int]

    title = "Scoring the regrouped words"
    batch_scale = 4  # Few of a passage's words are scored.

    @property
    def name(self) -> str:
        return "meanings"

    def pending(self, session: Session, corpus_id: int, analysis: str) -> list[Pending]:
        senses = json.dumps(self.sense_ids)
        return session.rows_as(
            Pending, "runs/unsure_passages", corpus=corpus_id, run=self.run.id, senses=senses
        )

    def _attempt(self, worker: Worker, passage_ids: list[int]) -> Done:
        method = worker.method(self.run)
        with worker.database.read() as session:
            words = sum(passage.words for passage in stored_passages(session, passage_ids))
            readings = session.rows("runs/unsure_entries", run=self.run.id, passages=passage_ids)
            entries = {entry for reading in readings for entry in reading if entry}
            if not entries:
                return Done(words=words)
            batch = read_entries(session, method, passage_ids, entries)
            decisions = decide(method, batch)
        assert decisions.meaning_confidence is not None
        targets = decisions.targets
        changes = [
            {
                "text": batch.passages[passage].text_id,
                "run": self.run.id,
                "start": start,
                "sense": sense,
                "sureness": confidence,
            }
            for passage, start, sense, confidence in zip(
                targets.passage.tolist(),
                targets.start.tolist(),
                decisions.sense.tolist(),
                assignment_rows.scaled(decisions.meaning_confidence).tolist(),
                strict=True,
            )
        ]
        with worker.database.transaction("batch") as session:
            filled = session.connection.execute(_FILL_IN, changes).rowcount
        return Done(words=words, assignments=filled)
