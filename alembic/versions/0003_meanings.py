"""The third format: the supplement, meanings and layouts."""

from functools import partial

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

required = partial(sa.Column, nullable=False)
optional = partial(sa.Column, nullable=True)


def upgrade() -> None:
    add_supplement()
    add_meanings()
    add_layouts()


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
