"""What a database holds, in a form that can be compared with another's."""

from collections import Counter
from contextlib import closing

import sqlalchemy as sa

from wsdengine.db.database import Database

Rows = Counter[tuple[object, ...]]
"""Each row begins with the name of its view."""

_VIEWS = (
    "documents", "sentences", "sense_assignments", "run_assignments", "corrections", "problems",
)  # fmt: skip
_DIVIDED_ANEW = {"batches"}
"""A repeated command divides what is left into batches of its own."""


def senses(db: str) -> Rows:
    """What a reader of `sense_assignments` sees. An old database is not upgraded by this."""
    with closing(Database(db)) as database, database.read() as session:
        return _rows_of(session.connection, "sense_assignments")


def everything(db: str) -> Rows:
    """The public views' rows, and each table's length, which betrays rows that no view shows."""
    rows: Rows = Counter()
    with closing(Database(db)) as database, database.read() as session:
        for view in _VIEWS:
            rows += _rows_of(session.connection, view)
        for table in set(sa.inspect(session.connection).get_table_names()) - _DIVIDED_ANEW:
            length = session.value(sa.text(f"SELECT COUNT(*) FROM {table}"))
            rows += Counter({(table,): length})
    return rows


def _rows_of(connection: sa.Connection, view: str) -> Rows:
    rows = connection.exec_driver_sql(f"SELECT * FROM {view}")
    return Counter((view, *map(str, row)) for row in rows)


def summary(rows: Rows) -> str:
    """How many there are of each view or table."""
    counts = Counter(row[0] for row in rows.elements())
    return ", ".join(f"{count} of {name}" for name, count in counts.items()) or "none"
