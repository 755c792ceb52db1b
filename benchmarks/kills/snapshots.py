"""What a database holds, in a form that can be compared with another's. None is upgraded by it."""

from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager

import sqlalchemy as sa

from wsdengine import Answer
from wsdengine.db import tables
from wsdengine.db.database import Database, Session

Rows = Counter[tuple[object, ...]]
"""Each row begins with the name of its view or table."""

_SHOWN = (
    "documents", "sentences", "sense_assignments", "corrections", "problems", "unknown_words",
    "sense_meanings", "hypernyms", "synset_words",
)  # fmt: skip
_DIVIDED_ANEW = {"batches"}
"""A repeated command divides what is left into batches of its own."""
_COUNTED_ANEW = {"version", "audit_id"}
"""Versions depend on the batches, and Postgres skips the id that a killed transaction took."""
_NAMING_A_RUN = {"run", "id", "learned_from"}


def senses(db: str) -> Rows:
    """What a reader of `sense_assignments` sees."""
    with _reading(db) as session:
        return _rows_of(session, "sense_assignments")


def sense_keys(db: str) -> Rows:
    """The part of `sense_assignments` that is the same in every release."""
    with _reading(db) as session:
        return _rows_of(session, "sense_assignments", "document, start_char, sense_key, confidence")


def shown(db: str) -> Rows:
    """The rows of the public views, but for the one that has every run."""
    with _reading(db) as session:
        return sum((_rows_of(session, view) for view in _SHOWN), Counter())


def everything(db: str) -> Rows:
    """With every run and audit, and each table's length, which betrays rows that no view shows."""
    rows = shown(db)
    with _reading(db) as session:
        rows += _rows_of(session, "run_assignments")
        rows += _rows_of(session, "runs", "id, learned_from")
        rows += _rows_of(session, "audited_uses")
        for table in set(sa.inspect(session.connection).get_table_names()) - _DIVIDED_ANEW:
            length = session.value(sa.text(f"SELECT COUNT(*) FROM {table}"))
            rows += Counter({(table,): length})
    return rows


def model_answers(db: str) -> list[Answer]:
    query = """
        SELECT document, start_char, sense_key AS sense, model FROM corrections
        WHERE model IS NOT NULL
    """
    with _reading(db) as session:
        return session.rows_as(Answer, sa.text(query))


def summary(rows: Rows) -> str:
    """How many there are of each view or table."""
    counts = Counter(row[0] for row in rows.elements())
    return ", ".join(f"{count} of {name}" for name, count in counts.items()) or "none"


@contextmanager
def _reading(db: str) -> Iterator[Session]:
    with closing(Database(db)) as database, database.read() as session:
        yield session


def _rows_of(session: Session, source: str, columns: str = "*") -> Rows:
    """A run is given by its place among the runs, since Postgres may skip an id."""
    runs = sorted(session.values(sa.select(tables.runs.c.id)))
    place = {run: number for number, run in enumerate(runs)}
    rows: Rows = Counter()
    for row in session.execute(sa.text(f"SELECT {columns} FROM {source}")).mappings():
        cells = [
            place.get(value) if name in _NAMING_A_RUN else str(value)
            for name, value in row.items()
            if name not in _COUNTED_ANEW
        ]
        rows[source, *cells] += 1
    return rows
