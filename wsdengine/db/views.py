"""The views, each defined by a file under sql/views/ and rebuilt around every upgrade."""

from wsdengine.db import bundle
from wsdengine.db.database import Session

INTERNAL = ("current_rows", "run_rows")
"""Views whose columns may change in any release."""

PUBLIC = (
    "documents",
    "document_parts",
    "sentences",
    "sense_assignments",
    "run_assignments",
    "sense_frequencies",
    "hypernyms",
    "synset_words",
    "sense_meanings",
    "unknown_words",
    "corrections",
    "problems",
)
"""Views that keep their columns, and gain new ones only at the end. Each follows those it reads."""


def detach(session: Session) -> None:
    """Get the views out of the way, since neither database can alter a table under one."""
    for name in PUBLIC:
        session.dialect.detach_view(session.connection, name)
    for name in reversed(INTERNAL):
        session.connection.exec_driver_sql(f"DROP VIEW IF EXISTS {name}")


def define(session: Session) -> None:
    for name in INTERNAL + PUBLIC:
        query = session.dialect.render(bundle.statement(f"views/{name}"))
        session.dialect.define_view(session.connection, name, query)
