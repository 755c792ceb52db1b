"""What users have said: their meanings, corrections, rules and audits."""

import sqlalchemy as sa
from sqlalchemy import Integer, Table, Text

from wsdengine.db.tables.columns import LargeId, generated_key, key, metadata, optional, required

# A corpus's own names for the meanings of some senses. They are shown in place of the lexicon's.
own_meanings = Table(
    "own_meanings",
    metadata,
    key("corpus_id", Integer, sa.ForeignKey("corpora.id")),
    key("sense_key", Text),
    required("name", Text),
    sqlite_with_rowid=False,
)

# The assignments of the run OVERRIDES follow from these two tables.

corrected_spans = Table(
    "corrected_spans",
    metadata,
    key("text_id", LargeId),
    key("start_char", Integer),
    required("sentence", Integer),
    required("word", Text),
    optional("sense_key", Text),  # NULL for "no sense"
    optional("source_id", Text),
    optional("model", Text),  # the language model that answered; NULL for a person
    optional("definition", Text),  # the model's own, where it found that no sense fits
    sqlite_with_rowid=False,
)
rules = Table(
    "rules",
    metadata,
    key("corpus_id", Integer, sa.ForeignKey("corpora.id")),
    key("lemma", Text),
    key("pos", Text),
    optional("sense_key", Text),  # NULL for "no sense"
    sqlite_with_rowid=False,
)

# Audits, which measure how right a word's counts are.

audits = Table(
    "audits",
    metadata,
    generated_key("id"),
    required("corpus_id", Integer, sa.ForeignKey("corpora.id")),
    required("lemma", Text),
    optional("grouped_by", Text),  # the metadata field over which the sample is spread
    optional("bin", Text),
    required("sample_size", Integer),  # as it was asked for
    required("run_id", Integer),  # the run that was current; it may since have been dropped
    sa.UniqueConstraint("corpus_id", "lemma"),
    sqlite_autoincrement=True,
)
# Every use of an audited word, as it stood when the sample was drawn.
audited_uses = Table(
    "audited_uses",
    metadata,
    key("audit_id", Integer),
    key("text_id", LargeId),
    key("start_char", Integer),
    required("end_char", Integer),
    required("stratum", Integer),  # its group, from 1
    optional("sense_key", Text),  # NULL if it had no sense
    optional("draw", Integer),  # its place in the sample; NULL if it was not drawn
    optional("answer", Text),  # a sense key or 'none'; NULL until it is answered
    optional("model", Text),  # the language model that answered; NULL for a person
    sqlite_with_rowid=False,
)
