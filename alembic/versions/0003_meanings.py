"""The third format: the supplement, meanings, layouts, written words and audits."""

from functools import partial

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

from wsdengine.corpus import word_index
from wsdengine.corpus.unknown_words import UnknownWords

revision = "0003"
down_revision = "0002"

required = partial(sa.Column, nullable=False)
optional = partial(sa.Column, nullable=True)
LargeId = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
Json = sa.JSON().with_variant(JSONB(), "postgresql")


def upgrade() -> None:
    add_supplement()
    add_meanings()
    add_layouts()
    add_metadata_sources()
    add_word_index()
    add_audits()
    add_teaching()
    add_versions()


def add_supplement() -> None:
    """The dictionary changes from release to release, so lexicon/loading.py adds its senses."""
    op.add_column("lexicons", optional("supplement_id", sa.Integer))
    op.add_column("lexicons", optional("dictionary", sa.Text))
    op.add_column("senses", optional("replaced_by", sa.Integer))
    op.add_column("corpora", optional("senses", sa.Text))


def add_meanings() -> None:
    """Rows of earlier runs keep NULL: only scoring them again could give the confidence."""
    op.create_table(
        "meanings",
        required("sense_id", sa.Integer, autoincrement=False),
        required("name", sa.Text),
        sa.PrimaryKeyConstraint("sense_id"),
    )
    op.create_table(
        "own_meanings",
        required("corpus_id", sa.Integer),
        required("sense_key", sa.Text),
        required("name", sa.Text),
        sa.PrimaryKeyConstraint("corpus_id", "sense_key"),
        sa.ForeignKeyConstraint(["corpus_id"], ["corpora.id"]),
        sqlite_with_rowid=False,
    )
    op.add_column("assignments", optional("meaning_confidence", sa.SmallInteger))
    # A correction or a rule is as sure of its meaning as of its sense.
    op.execute("UPDATE assignments SET meaning_confidence = confidence WHERE run_id = 0")


def add_layouts() -> None:
    """Stored corpora keep NULL for their layout, so their files are read as they were before."""
    op.add_column("corpora", optional("layout", sa.Text))
    op.add_column("passages", optional("frame", sa.Text))
    op.add_column("text_parts", optional("speaker", sa.Text))
    op.add_column("text_parts", optional("words", sa.Integer))


def add_metadata_sources() -> None:
    """Earlier releases did not record them, so a stored corpus has none until they are named."""
    op.add_column("corpora", optional("metadata_sources", Json))


def add_word_index() -> None:
    """The index is derived from the passages, so stored corpora get theirs now."""
    op.create_table(
        "word_blocks",
        required("first_passage_id", LargeId, autoincrement=False),
        required("last_passage_id", LargeId),
        required("corpus_id", sa.Integer),
        required("first_text_id", LargeId),
        required("last_text_id", LargeId),
        required("words", sa.Integer),
        required("data", sa.LargeBinary),
        sa.PrimaryKeyConstraint("first_passage_id"),
    )
    op.create_table(
        "unlisted_words",
        required("first_passage_id", LargeId, autoincrement=False),
        required("text_id", LargeId, autoincrement=False),
        required("word", sa.Text),
        required("uses", sa.Integer),
        sa.PrimaryKeyConstraint("first_passage_id", "text_id", "word"),
        sqlite_with_rowid=False,
    )
    connection = op.get_bind()
    for corpus_id in connection.scalars(sa.text("SELECT id FROM corpora")).all():
        word_index.add(connection, corpus_id, 0, UnknownWords())


def add_audits() -> None:
    op.create_table(
        "audits",
        required("id", sa.Integer, autoincrement=True),
        required("corpus_id", sa.Integer),
        required("lemma", sa.Text),
        optional("grouped_by", sa.Text),
        optional("bin", sa.Text),
        required("sample_size", sa.Integer),
        required("run_id", sa.Integer),
        sa.PrimaryKeyConstraint("id"),
        sa.ForeignKeyConstraint(["corpus_id"], ["corpora.id"]),
        sa.UniqueConstraint("corpus_id", "lemma"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "audited_uses",
        required("audit_id", sa.Integer, autoincrement=False),
        required("text_id", LargeId, autoincrement=False),
        required("start_char", sa.Integer, autoincrement=False),
        required("end_char", sa.Integer),
        required("stratum", sa.Integer),
        optional("sense_key", sa.Text),
        optional("draw", sa.Integer),
        optional("answer", sa.Text),
        optional("model", sa.Text),
        sa.PrimaryKeyConstraint("audit_id", "text_id", "start_char"),
        sqlite_with_rowid=False,
    )


def add_teaching() -> None:
    """Stored corrections keep NULL for their model, which says that a person made them."""
    op.add_column("corrected_spans", optional("model", sa.Text))
    op.add_column("corrected_spans", optional("definition", sa.Text))
    op.add_column("runs", optional("learned_from", sa.Integer))


def add_versions() -> None:
    """Every stored document starts at version 1."""
    op.add_column("texts", optional("version", sa.BigInteger))
    op.execute("UPDATE texts SET version = 1")
    op.execute("INSERT INTO counters (name, last) VALUES ('versions', 1)")
    op.create_table(
        "removed_documents",
        required("corpus_id", sa.Integer),
        required("name", sa.Text),
        required("version", sa.BigInteger),
        sa.PrimaryKeyConstraint("corpus_id", "name"),
        sa.ForeignKeyConstraint(["corpus_id"], ["corpora.id"]),
        sqlite_with_rowid=False,
    )
