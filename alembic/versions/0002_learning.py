"""The second format: where documents came from, runners-up, what users teach, smaller lexicons."""

import json
import re
from functools import partial

import sqlalchemy as sa
import zstandard
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0002"
down_revision = "0001"

JSON = sa.JSON().with_variant(JSONB(), "postgresql")
ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
required = partial(sa.Column, nullable=False)
optional = partial(sa.Column, nullable=True)


def upgrade() -> None:
    split_sources()
    add_stretches_of_text()
    add_run_details()
    add_second_readings()
    add_runners_up()
    add_feedback()
    move_corrections()
    pack_lmf_ids()
    pack_gloss_tokens()
    drop_prepared_arrays()


def split_sources() -> None:
    """A source was one string, with `!/` before the member of an archive or a database."""
    new_columns = ("source_kind", "source_root", "source_member", "key")
    op.drop_index("texts_by_source", "texts")
    for name in (*new_columns, "sheet"):
        op.add_column("texts", optional(name, sa.Text))
    op.add_column("texts", optional("added_metadata", JSON))

    connection = op.get_bind()
    select = sa.text(
        "SELECT id, source, given_name FROM texts WHERE id > :last ORDER BY id LIMIT 5000"
    )
    update = sa.text("""
        UPDATE texts
        SET source_kind = :kind, source_root = :root, source_member = :member, key = :key
        WHERE id = :id
    """)
    last = -1
    while texts := connection.execute(select, {"last": last}).all():
        changes = []
        for text in texts:
            kind, root, member = parse_source(text.source, text.given_name)
            member = member.replace("!/", "/")
            key = (
                key_in_file(member or root, text.given_name) if kind == "file" else text.given_name
            )
            changes.append(
                {"id": text.id, "kind": kind, "root": root, "member": member, "key": key}
            )
        connection.execute(update, changes)
        last = texts[-1].id

    with op.batch_alter_table("texts") as batch:
        batch.drop_column("source")
        batch.drop_column("given_name")
        for name in new_columns:
            batch.alter_column(name, nullable=False)
    op.create_index("texts_by_source", "texts", ["source_root", "source_member", "key"])
    op.create_index("texts_by_digest", "texts", ["digest", "key"])


def parse_source(source: str, given_name: str) -> tuple[str, str, str]:
    """The kind, the root and the member."""
    root, _, member = source.partition("!/")
    is_path = root.startswith(("/", "\\\\")) or root[1:3] in (":\\", ":/")
    if re.fullmatch(r"query-[0-9a-f]{8}", member):
        return "query", root, member.removeprefix("query-")
    if re.fullmatch(r"stdin-[0-9a-f]{8}", root):
        return "stdin", root, member
    if "://" in root and member:
        return "table", root, member
    if not is_path:
        return "python", source, ""
    if not member or re.search(r"\.(zip|tar|tgz|gz|xz|bz2)$", root, re.IGNORECASE):
        return "file", root, member
    if "/" in member or given_name.partition(":")[0] == member:
        return "file", source, ""  # the name of a folder merely ends in `!`
    return "table", root, member  # of a SQLite file


def key_in_file(path: str, given_name: str) -> str:
    """Empty for a whole file, `:position` for a row without an id, and otherwise the id."""
    file = path.replace("\\", "/").rpartition("/")[2]
    uncompressed = re.sub(r"\.(gz|xz|bz2)$", "", file, flags=re.IGNORECASE)
    for name in (file, uncompressed):
        if given_name == name or given_name.startswith(f"{name}:"):
            return given_name.removeprefix(name)
    return given_name


def add_stretches_of_text() -> None:
    op.create_table(
        "text_parts",
        required("text_id", ID),
        required("start_char", sa.Integer),
        required("end_char", sa.Integer),
        optional("page", sa.Integer),
        optional("start_seconds", sa.Float),
        optional("end_seconds", sa.Float),
        optional("text_column", sa.Text),
        sa.PrimaryKeyConstraint("text_id", "start_char"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "foreign_spans",
        required("text_id", ID),
        required("start_char", sa.Integer),
        required("end_char", sa.Integer),
        required("language", sa.Text),
        sa.PrimaryKeyConstraint("text_id", "start_char"),
        sqlite_with_rowid=False,
    )


def add_run_details() -> None:
    op.add_column("corpora", optional("tagger", sa.Text))
    op.add_column("runs", optional("ingredients", JSON))
    op.add_column("runs", optional("lessons", sa.Text))


def add_second_readings() -> None:
    op.add_column("words", optional("certainty", sa.SmallInteger))
    op.add_column("words", optional("letter_case", sa.SmallInteger))
    op.add_column("words", optional("other_entry_id", sa.Integer))
    op.add_column("words", optional("other_share", sa.SmallInteger))


def add_runners_up() -> None:
    """Rows of earlier runs keep NULL here: only scoring them again could give the values."""
    op.add_column("assignments", optional("supersense_confidence", sa.SmallInteger))
    op.add_column("assignments", optional("second_sense_id", sa.Integer))
    op.add_column("assignments", optional("second_confidence", sa.SmallInteger))


def add_feedback() -> None:
    op.create_table(
        "corrected_spans",
        required("text_id", ID),
        required("start_char", sa.Integer),
        required("sentence", sa.Integer),
        required("word", sa.Text),
        optional("sense_key", sa.Text),
        optional("source_id", sa.Text),
        sa.PrimaryKeyConstraint("text_id", "start_char"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "rules",
        required("corpus_id", sa.Integer),
        required("lemma", sa.Text),
        required("pos", sa.Text),
        optional("sense_key", sa.Text),
        sa.PrimaryKeyConstraint("corpus_id", "lemma", "pos"),
        sa.ForeignKeyConstraint(["corpus_id"], ["corpora.id"]),
        sqlite_with_rowid=False,
    )


def move_corrections() -> None:
    """Corrections were only the assignments of run 0. Those now follow from `corrected_spans`."""
    op.execute("""
        INSERT INTO corrected_spans (text_id, start_char, sentence, word, sense_key, source_id)
        SELECT a.text_id, a.start_char, a.sentence, a.word, s.key, a.source_id
        FROM texts t
        CROSS JOIN assignments a
        LEFT JOIN senses s ON s.id = a.sense_id
        WHERE a.text_id = t.id AND a.run_id = 0
    """)
    # A correction is sure of its supersense. One that points to a retired sense, because its
    # table of senses was loaded again, moves to the present sense with that key.
    op.execute("""
        UPDATE assignments
        SET supersense_confidence = confidence,
            sense_id = COALESCE((
                SELECT MAX(present.id)
                FROM senses former
                JOIN senses present
                    ON present.key = former.key AND present.lexicon_id = former.lexicon_id
                WHERE former.id = assignments.sense_id
                    AND former.is_retired AND NOT present.is_retired
            ), sense_id)
        WHERE run_id = 0 AND text_id IN (SELECT text_id FROM corrected_spans)
    """)
    # A row of run 0 with no sense hides the run's row that starts there. Each row that a
    # correction overlaps gets one. 4 is the code of `correction`.
    op.execute("""
        INSERT INTO assignments (text_id, run_id, start_char, batch_id, sentence, decided_by, word)
        SELECT DISTINCT a.text_id, 0, a.start_char, 0, a.sentence, 4, a.word
        FROM corrected_spans k
        JOIN texts t ON t.id = k.text_id
        JOIN corpora c ON c.id = t.corpus_id
        JOIN assignments a ON a.text_id = k.text_id AND a.run_id = c.current_run_id
        WHERE a.start_char < k.start_char + length(k.word)
            AND a.start_char + length(a.word) > k.start_char
            AND NOT EXISTS (
                SELECT 1 FROM corrected_spans other
                WHERE other.text_id = a.text_id AND other.start_char = a.start_char)
    """)


def pack_lmf_ids() -> None:
    """Two columns of `senses` become one compressed list for each lexicon."""
    lmf_ids = op.create_table(
        "lmf_ids",
        required("lexicon_id", sa.Integer),
        required("first_sense_id", sa.Integer),
        required("data", sa.LargeBinary),
        sa.PrimaryKeyConstraint("lexicon_id", "first_sense_id"),
    )
    connection = op.get_bind()
    select = sa.text("SELECT id, name, entry_name FROM senses WHERE lexicon_id = :id ORDER BY id")
    for lexicon_id in connection.scalars(sa.text("SELECT DISTINCT lexicon_id FROM senses")).all():
        senses = connection.execute(select, {"id": lexicon_id}).all()
        data = zstandard.compress(json.dumps([tuple(sense) for sense in senses]).encode())
        row = {"lexicon_id": lexicon_id, "first_sense_id": senses[0].id, "data": data}
        connection.execute(lmf_ids.insert().values(row))
    with op.batch_alter_table("senses") as batch:
        batch.drop_column("name")
        batch.drop_column("entry_name")


def pack_gloss_tokens() -> None:
    """A row for each distinct word of a gloss, with its count, becomes a row for each synset."""
    join = "group_concat" if op.get_bind().dialect.name == "sqlite" else "string_agg"
    op.execute(f"""
        CREATE TEMPORARY TABLE packed_glosses AS
        WITH RECURSIVE repeats (synset_id, part, term_id, remaining) AS (
            SELECT synset_id, part, term_id, count - 1 FROM gloss_tokens WHERE count > 1
            UNION ALL
            SELECT synset_id, part, term_id, remaining - 1 FROM repeats WHERE remaining > 1
        )
        SELECT synset_id,
            COALESCE({join}(term, ',') FILTER (WHERE part = 0), '') AS lemmas,
            COALESCE({join}(term, ',') FILTER (WHERE part = 1), '') AS definition,
            COALESCE({join}(term, ',') FILTER (WHERE part = 2), '') AS examples
        FROM (
            SELECT synset_id, part, CAST(term_id AS TEXT) AS term FROM gloss_tokens
            UNION ALL
            SELECT synset_id, part, CAST(term_id AS TEXT) FROM repeats
        ) AS tokens
        GROUP BY synset_id
    """)
    op.drop_table("gloss_tokens")
    op.create_table(
        "gloss_tokens",
        required("synset_id", sa.Integer, autoincrement=False),
        required("lemmas", sa.Text),
        required("definition", sa.Text),
        required("examples", sa.Text),
        sa.PrimaryKeyConstraint("synset_id"),
    )
    op.execute("INSERT INTO gloss_tokens SELECT * FROM packed_glosses")
    op.drop_table("packed_glosses")


def drop_prepared_arrays() -> None:
    """They are now stored compressed. Each is built again when it is next needed."""
    op.execute("DELETE FROM prepared")
