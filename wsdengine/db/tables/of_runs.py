"""Runs, and the senses that they assign."""

import sqlalchemy as sa
from sqlalchemy import Float, Integer, LargeBinary, SmallInteger, Table, Text

from wsdengine.db.tables.columns import (
    Json,
    LargeId,
    generated_key,
    key,
    metadata,
    only_on,
    optional,
    required,
)

OVERRIDES = 0
"""The run id and batch id of the assignments that follow from corrections and rules."""
CONFIDENCE_SCALE = 10_000
"""A confidence is stored as a whole number: the probability times this."""

runs = Table(
    "runs",
    metadata,
    generated_key("id"),
    required("corpus_id", Integer, sa.ForeignKey("corpora.id")),
    required("identity", Text),  # a digest of all that decides its answers
    required("method", Text),
    required("options", Json),
    optional("model", Text),
    required("analysis", Text),
    required("created", Text),
    required("published_batch", Integer),  # the views show its batches up to this one
    optional("statistics", LargeBinary),  # the corpus's word counts, if the method needs them
    optional("ingredients", Json),  # the fingerprints that `identity` is made of, by name
    optional("lessons", Text),  # what it has learned from corrections, as JSON
    optional("learned_from", Integer),  # the run that was current when `learn` made this one so
    sa.UniqueConstraint("corpus_id", "identity"),
    sqlite_autoincrement=True,
)
batches = Table(
    "batches",
    metadata,
    generated_key("id"),
    required("run_id", Integer, sa.ForeignKey("runs.id")),
    required("words", Integer),
    required("seconds", Float),
    sa.Index("batches_by_run", "run_id"),
    sqlite_autoincrement=True,
)
# The passages that each run has finished.
scored = Table(
    "scored",
    metadata,
    key("passage_id", LargeId),
    key("run_id", Integer),
    required("batch_id", Integer),
    sqlite_with_rowid=False,
)
assignments = Table(
    "assignments",
    metadata,
    key("text_id", LargeId),
    key("run_id", Integer),
    key("start_char", Integer),
    required("batch_id", Integer),
    required("sentence", Integer),
    optional("sense_id", Integer),  # NULL for a correction to "no sense"
    optional("confidence", SmallInteger),
    required("decided_by", SmallInteger),  # an index into records.DECIDED_BY
    required("word", Text),
    optional("source_id", Text),
    optional("supersense_confidence", SmallInteger),
    optional("second_sense_id", Integer),  # the runner-up
    optional("second_confidence", SmallInteger),
    optional("meaning_confidence", SmallInteger),
    # Led by the batch, so that inserts stay at its end however large it grows. A look-up by
    # sense skips from batch to batch, which the planner's fixed statistics allow.
    only_on("sqlite", sa.Index("assignments_by_batch", "batch_id", "sense_id")),
    only_on("postgresql", sa.Index("assignments_by_sense", "sense_id")),
    only_on(
        "postgresql",
        sa.Index("corrected", "text_id", "start_char", postgresql_where=sa.text("run_id = 0")),
    ),
    sqlite_with_rowid=False,
)
