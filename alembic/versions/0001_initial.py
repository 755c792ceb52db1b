"""The first format: lexicons, corpora, runs, and the views that users query."""

from functools import partial

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects.postgresql import JSONB

revision = "0001"
down_revision = None

JSON = sa.JSON().with_variant(JSONB(), "postgresql")
ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
column = partial(sa.Column, nullable=False)

# Run 0 holds the corrections. A run's batches show once a command has published them.
# Two conditions are written as arithmetic so that no planner takes them for a range to scan.
ROWS = """
    SELECT r.id AS run, r.method, c.id AS corpus_id, c.name AS corpus, c.lexicon_id, a.text_id,
        t.name AS document, a.sentence, a.start_char, a.word, a.sense_id, a.confidence,
        a.decided_by, a.source_id, a.run_id AS owner
    FROM corpora c
    JOIN runs r ON {runs}
    JOIN texts t ON t.corpus_id = c.id AND t.state = 0
    JOIN assignments a ON a.text_id = t.id AND a.batch_id - r.published_batch <= 0
    WHERE {rows}
"""
# The OR keeps this out of the join: Postgres stops searching for the best order at eight tables.
CURRENT_OR_CORRECTED = """
    a.run_id IN (0, r.id) AND a.sense_id + 0 IS NOT NULL AND (a.run_id + 0 = 0 OR NOT EXISTS (
        SELECT 1 FROM assignments k
        WHERE k.text_id = a.text_id AND k.run_id = 0 AND k.start_char = a.start_char))
"""
ASSIGNMENTS = """
    SELECT {run} a.corpus, a.document, a.sentence, a.start_char,
        a.start_char + length(a.word) AS end_char, a.word, e.lemma, e.pos, s.key AS sense_key,
        y.name AS synset_id, y.ili, y.supersense, y.definition,
        CAST(a.confidence AS DOUBLE PRECISION) / 10000 AS confidence,
        CASE a.decided_by WHEN 0 THEN 'context' WHEN 1 THEN 'only-sense' WHEN 2 THEN 'fallback'
            WHEN 3 THEN 'baseline' ELSE 'correction' END AS decided_by,
        a.method, l.name AS lexicon, a.source_id
    FROM {rows} a
    JOIN lexicons l ON l.id = a.lexicon_id
    JOIN senses s ON s.id = a.sense_id
    JOIN entries e ON e.id = s.entry_id
    JOIN synsets y ON y.id = s.synset_id
"""
VIEWS = {
    "documents": """
        SELECT c.name AS corpus, t.name AS document,
            (SELECT {concatenate}(piece, '') FROM (
                SELECT p.text AS piece FROM passages p WHERE p.text_id = t.id ORDER BY p.start_char
            ) AS pieces) AS text,
            t.metadata
        FROM corpora c JOIN texts t ON t.corpus_id = c.id AND t.state = 0
    """,
    "sentences": """
        SELECT c.name AS corpus, t.name AS document, s.number AS sentence, s.paragraph,
            s.start_char, s.end_char,
            substr(p.text, s.start_char - p.start_char + 1, s.end_char - s.start_char) AS text
        FROM corpora c
        JOIN texts t ON t.corpus_id = c.id AND t.state = 0
        JOIN sentence_spans s ON s.text_id = t.id
        JOIN passages p ON p.id = s.passage_id
    """,
    "current_rows": ROWS.format(runs="r.id = c.current_run_id", rows=CURRENT_OR_CORRECTED),
    "run_rows": ROWS.format(runs="r.corpus_id = c.id", rows="a.run_id = r.id"),
    "sense_assignments": ASSIGNMENTS.format(run="", rows="current_rows"),
    "run_assignments": ASSIGNMENTS.format(run="a.run,", rows="run_rows"),
    "sense_frequencies": """
        SELECT corpus, lemma, pos, sense_key, lexicon, synset_id, definition,
            COUNT(*) AS occurrences, COUNT(DISTINCT document) AS documents
        FROM sense_assignments
        GROUP BY corpus, lemma, pos, sense_key, lexicon, synset_id, definition
    """,
    "hypernyms": """
        SELECT l.name AS lexicon, y.name AS synset_id, up.name AS ancestor_id,
            up.alias AS ancestor, up.ili AS ancestor_ili, a.depth
        FROM ancestors a
        JOIN synsets y ON y.id = a.synset_id
        JOIN synsets up ON a.ancestor_id {is_up}
        JOIN lexicons l ON l.id = y.lexicon_id
    """,
    "problems": """
        SELECT c.name AS corpus, p.stage, p.name, p.reason
        FROM corpora c JOIN left_out p ON p.corpus_id = c.id
    """,
    "corrections": """
        SELECT c.name AS corpus, t.name AS document, a.start_char,
            a.start_char + length(a.word) AS end_char, a.word, s.key AS sense_key,
            CASE t.state WHEN 0 THEN 'applied' ELSE 'stale' END AS status
        FROM corpora c
        JOIN texts t ON t.corpus_id = c.id
        JOIN assignments a ON a.text_id = t.id AND a.run_id = 0
        LEFT JOIN senses s ON s.id = a.sense_id
    """,
}

SQLITE = {"concatenate": "group_concat", "is_up": "= up.id"}
# Told of an equality, Postgres expects eight descendants and loops over them for every row.
POSTGRES = {"concatenate": "string_agg", "is_up": "BETWEEN up.id AND up.id"}

# SQLite plans every query as if for a large corpus: the rows, then the rows per key prefix.
SQLITE_STATISTICS = [
    ("lexicons", None, "2"),
    ("corpora", None, "2"),
    ("runs", None, "4"),
    ("synsets", "synsets_by_name", "120000 1"),
    ("synsets", "synsets_by_ili", "120000 1"),
    ("synsets", "synsets_by_alias", "120000 1"),
    ("entries", "entries_by_lemma", "160000 1"),
    ("senses", "senses_by_entry", "200000 2"),
    ("senses", "senses_by_synset", "200000 2"),
    ("senses", "senses_by_key", "200000 1"),
    ("ancestors", "ancestors", "900000 8 1"),
    ("ancestors", "ancestors_by_ancestor", "900000 50"),
    ("texts", "texts_by_name", "10000 1"),
    ("texts", "texts_by_source", "10000 1 1"),
    ("passages", "passages_by_text", "20000 2 1"),
    ("sentence_spans", "sentence_spans", "500000 50 1"),
    ("words", "words", "5000000 500 10 1"),
    ("scored", "scored", "20000 1 1"),
    ("assignments", "assignments", "5000000 500 250 1"),
    ("assignments", "assignments_by_batch", "5000000 100000 2"),
]


def upgrade() -> None:
    is_sqlite = op.get_bind().dialect.name == "sqlite"
    create_tables()
    if is_sqlite:
        # Led by the batch, so that inserts stay at its end however large it grows. A look-up by
        # sense skips from batch to batch, which the statistics allow.
        op.create_index("assignments_by_batch", "assignments", ["batch_id", "sense_id"])
        op.execute("ANALYZE sqlite_schema")
        statistics = sa.table("sqlite_stat1", *map(sa.column, ("tbl", "idx", "stat")))
        op.execute(statistics.insert().values(SQLITE_STATISTICS))
        op.execute("ANALYZE sqlite_schema")
    else:
        op.create_index("assignments_by_sense", "assignments", ["sense_id"])
        corrections = sa.text("run_id = 0")
        op.create_index(
            "corrected", "assignments", ["text_id", "start_char"], postgresql_where=corrections
        )
    for name, query in VIEWS.items():
        op.execute(f"CREATE VIEW {name} AS {query.format_map(SQLITE if is_sqlite else POSTGRES)}")


def create_tables() -> None:
    op.create_table(
        "lexicons",
        column("id", sa.Integer),
        column("name", sa.Text),
        column("label", sa.Text),
        column("language", sa.Text),
        column("licence", sa.Text),
        column("digest", sa.Text),
        column("revision", sa.Integer),
        column("extends_id", sa.Integer, nullable=True),
        column("counts_from", sa.Text, nullable=True),
        column("glosses_from", sa.Text, nullable=True),
        sa.PrimaryKeyConstraint("id"),
        sa.ForeignKeyConstraint(["extends_id"], ["lexicons.id"]),
        sa.UniqueConstraint("name"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "synsets",
        column("id", sa.Integer, autoincrement=False),
        column("lexicon_id", sa.Integer),
        column("extension_id", sa.Integer, nullable=True),
        column("name", sa.Text),
        column("alias", sa.Text, nullable=True),
        column("ili", sa.Text, nullable=True),
        column("pos", sa.Text),
        column("supersense", sa.Text, nullable=True),
        column("lemmas", sa.Text),
        column("definition", sa.Text, nullable=True),
        column("examples", sa.Text),
        sa.PrimaryKeyConstraint("id"),
        sa.Index("synsets_by_alias", "alias"),
        sa.Index("synsets_by_ili", "ili"),
        sa.Index("synsets_by_name", "name"),
    )
    op.create_table(
        "entries",
        column("id", sa.Integer, autoincrement=False),
        column("lexicon_id", sa.Integer),
        column("lemma", sa.Text),
        column("pos", sa.Text),
        sa.PrimaryKeyConstraint("id"),
        sa.Index("entries_by_lemma", "lemma"),
    )
    op.create_table(
        "forms",
        column("entry_id", sa.Integer),
        column("form", sa.Text),
        sa.PrimaryKeyConstraint("entry_id", "form"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "senses",
        column("id", sa.Integer, autoincrement=False),
        column("lexicon_id", sa.Integer),
        column("extension_id", sa.Integer, nullable=True),
        column("entry_id", sa.Integer),
        column("synset_id", sa.Integer),
        column("name", sa.Text),
        column("entry_name", sa.Text),
        column("key", sa.Text),
        column("written", sa.Text),
        column("rank", sa.Integer),
        column("count", sa.Integer),
        column("kind", sa.SmallInteger),
        column("is_retired", sa.Boolean),
        sa.PrimaryKeyConstraint("id"),
        sa.Index("senses_by_entry", "entry_id"),
        sa.Index("senses_by_key", "key"),
        sa.Index("senses_by_synset", "synset_id"),
    )
    op.create_table(
        "sense_relations",
        column("source_id", sa.Integer),
        column("type", sa.Text),
        column("target_id", sa.Integer),
        column("extension_id", sa.Integer, nullable=True),
        sa.PrimaryKeyConstraint("source_id", "type", "target_id"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "synset_relations",
        column("source_id", sa.Integer),
        column("type", sa.Text),
        column("target_id", sa.Integer),
        column("extension_id", sa.Integer, nullable=True),
        sa.PrimaryKeyConstraint("source_id", "type", "target_id"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "ancestors",
        column("synset_id", sa.Integer),
        column("ancestor_id", sa.Integer),
        column("depth", sa.SmallInteger),
        sa.PrimaryKeyConstraint("synset_id", "ancestor_id"),
        sa.Index("ancestors_by_ancestor", "ancestor_id"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "terms",
        column("lexicon_id", sa.Integer),
        column("id", sa.Integer),
        column("term", sa.Text),
        sa.PrimaryKeyConstraint("lexicon_id", "id"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "gloss_tokens",
        column("synset_id", sa.Integer),
        column("part", sa.SmallInteger),
        column("term_id", sa.Integer),
        column("count", sa.SmallInteger),
        sa.PrimaryKeyConstraint("synset_id", "part", "term_id"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "prepared",
        column("lexicon_id", sa.Integer),
        column("revision", sa.Integer),
        column("name", sa.Text),
        column("chunk", sa.Integer),
        column("data", sa.LargeBinary),
        sa.PrimaryKeyConstraint("lexicon_id", "revision", "name", "chunk"),
        sa.ForeignKeyConstraint(["lexicon_id"], ["lexicons.id"]),
    )
    op.create_table(
        "counters",
        column("name", sa.Text),
        column("last", sa.BigInteger),
        sa.PrimaryKeyConstraint("name"),
    )
    op.create_table(
        "corpora",
        column("id", sa.Integer),
        column("name", sa.Text),
        column("lexicon_id", sa.Integer),
        column("current_run_id", sa.Integer, nullable=True),
        sa.PrimaryKeyConstraint("id"),
        sa.ForeignKeyConstraint(["lexicon_id"], ["lexicons.id"]),
        sa.UniqueConstraint("name"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "texts",
        column("id", ID, autoincrement=False),
        column("corpus_id", sa.Integer),
        column("state", sa.SmallInteger),
        column("name", sa.Text),
        column("given_name", sa.Text),
        column("source", sa.Text),
        column("digest", sa.Text),
        column("metadata", JSON),
        sa.PrimaryKeyConstraint("id"),
        sa.ForeignKeyConstraint(["corpus_id"], ["corpora.id"]),
        sa.Index("texts_by_source", "source", "given_name"),
        sa.Index("texts_by_name", "name"),
    )
    op.create_table(
        "passages",
        column("id", ID, autoincrement=False),
        column("text_id", ID),
        column("start_char", sa.Integer),
        column("first_sentence", sa.Integer),
        column("last_sentence", sa.Integer),
        column("words", sa.Integer),
        column("is_tokenised", sa.Boolean),
        column("is_one_context", sa.Boolean),
        column("marks", sa.Text, nullable=True),
        column("text", sa.Text),
        sa.PrimaryKeyConstraint("id"),
        sa.Index("passages_by_text", "text_id", "start_char"),
    )
    op.create_table(
        "sentence_spans",
        column("text_id", ID),
        column("number", sa.Integer),
        column("passage_id", ID),
        column("paragraph", sa.Integer),
        column("start_char", sa.Integer),
        column("end_char", sa.Integer),
        sa.PrimaryKeyConstraint("text_id", "number"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "analysed",
        column("passage_id", ID, autoincrement=False),
        column("analysis", sa.Text),
        sa.PrimaryKeyConstraint("passage_id"),
    )
    op.create_table(
        "words",
        column("text_id", ID),
        column("sentence", sa.Integer),
        column("start_char", sa.Integer),
        column("word", sa.Text),
        column("entry_id", sa.Integer, nullable=True),
        column("pos", sa.SmallInteger, nullable=True),
        column("kinds", sa.SmallInteger),
        column("source_id", sa.Text, nullable=True),
        sa.PrimaryKeyConstraint("text_id", "sentence", "start_char"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "runs",
        column("id", sa.Integer),
        column("corpus_id", sa.Integer),
        column("identity", sa.Text),
        column("method", sa.Text),
        column("options", JSON),
        column("model", sa.Text, nullable=True),
        column("analysis", sa.Text),
        column("created", sa.Text),
        column("published_batch", sa.Integer),
        column("statistics", sa.LargeBinary, nullable=True),
        sa.PrimaryKeyConstraint("id"),
        sa.ForeignKeyConstraint(["corpus_id"], ["corpora.id"]),
        sa.UniqueConstraint("corpus_id", "identity"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "batches",
        column("id", sa.Integer),
        column("run_id", sa.Integer),
        column("words", sa.Integer),
        column("seconds", sa.Float),
        sa.PrimaryKeyConstraint("id"),
        sa.ForeignKeyConstraint(["run_id"], ["runs.id"]),
        sa.Index("batches_by_run", "run_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "scored",
        column("passage_id", ID),
        column("run_id", sa.Integer),
        column("batch_id", sa.Integer),
        sa.PrimaryKeyConstraint("passage_id", "run_id"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "assignments",
        column("text_id", ID),
        column("run_id", sa.Integer),
        column("start_char", sa.Integer),
        column("batch_id", sa.Integer),
        column("sentence", sa.Integer),
        column("sense_id", sa.Integer, nullable=True),
        column("confidence", sa.SmallInteger, nullable=True),
        column("decided_by", sa.SmallInteger),
        column("word", sa.Text),
        column("source_id", sa.Text, nullable=True),
        sa.PrimaryKeyConstraint("text_id", "run_id", "start_char"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "left_out",
        column("corpus_id", sa.Integer),
        column("stage", sa.Text),
        column("name", sa.Text),
        column("reason", sa.Text),
        sa.PrimaryKeyConstraint("corpus_id", "stage", "name"),
        sa.ForeignKeyConstraint(["corpus_id"], ["corpora.id"]),
        sqlite_with_rowid=False,
    )
