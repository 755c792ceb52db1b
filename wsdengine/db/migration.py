"""Bring a database to this release's format, and refuse one that is not ours."""

import sqlalchemy as sa

from wsdengine.db import bundle
from wsdengine.db.database import Database, Session, retry
from wsdengine.errors import DatabaseError

VERSION_TABLE = "wsdengine_version"


def revisions() -> list[str]:
    """From the files' names: importing Alembic to ask would slow every command."""
    return sorted(path.name[:4] for path in (bundle.ROOT / "alembic/versions").glob("*.py"))


def ensure_current(database: Database, create: bool) -> str:
    """Create or upgrade the schema, in one transaction. Returns the format version."""
    head = revisions()[-1]
    with database.read() as session:
        version = _version(database, session)
    if version == head:
        return head
    if version is None and not create:
        raise DatabaseError(f"{database.label} holds nothing yet. Start with `wsdengine annotate`.")

    from alembic import command
    from alembic.config import Config

    def prepare() -> None:
        with database.errors():
            database.dialect.before_creation()

    retry(prepare)
    with database.write() as session:
        if _version(database, session) != head:  # another command may have got here first
            config = Config(attributes={"connection": session.connection})
            location = str(bundle.ROOT / "alembic").replace("%", "%%")
            config.set_main_option("script_location", location)
            command.upgrade(config, "head")
    return head


def _version(database: Database, session: Session) -> str | None:
    inspector = sa.inspect(session.connection)
    names = inspector.get_table_names()
    if VERSION_TABLE in names:
        version: str = session.value(sa.table(VERSION_TABLE, sa.column("version_num")).select())
        if version not in revisions():
            raise DatabaseError(
                f"{database.label} was written by a newer wsdengine (format {version}). "
                "Upgrade wsdengine to open it."
            )
        return version
    if names := names + inspector.get_view_names():
        raise DatabaseError(
            f"{database.label} holds tables that are not wsdengine's ({', '.join(names[:3])}). "
            "Name a new database or, on Postgres, add ?schema=wsd to the URL."
        )
    return None
