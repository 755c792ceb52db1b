"""Bring a database to this release's format, and refuse one that is not ours."""

import logging
from collections.abc import Callable

import sqlalchemy as sa

from wsdengine.db import bundle, views
from wsdengine.db.database import Database, Session, retry
from wsdengine.errors import DatabaseError, TransientError

logger = logging.getLogger(__name__)

VERSION_TABLE = "wsdengine_version"


def revisions() -> list[str]:
    """List the migrations from their files' names, as importing Alembic slows every command."""
    return sorted(path.name[:4] for path in (bundle.ROOT / "alembic/versions").glob("*.py"))


def ensure_current(database: Database, create: bool) -> None:
    """Create or upgrade the schema if it needs that."""
    with database.read() as session:
        version = _stored_version(session)
        has_fixed_statistics = session.dialect.has_fixed_statistics(session.connection)
    if version is None and not create:
        raise DatabaseError(f"{database.label} holds nothing yet. Start with `wsdengine annotate`.")
    if version is None:
        migrate(database, _upgrade_to_head, unless_current=True)
    elif version != revisions()[-1]:
        _upgrade(database, version)
    elif not has_fixed_statistics:
        _restore_statistics(database)


def _upgrade(database: Database, version: str) -> None:
    """A command that only reads gets here too, so its errors say why it had to write."""
    try:
        migrate(database, _upgrade_to_head, unless_current=True)
    except DatabaseError as error:
        raise DatabaseError(
            f"The database has the older format {version}, and could not be upgraded. "
            f"Nothing was changed. {error}"
        ) from error


def migrate(
    database: Database,
    run_migrations: Callable[[sa.Connection], None],
    unless_current: bool = False,
) -> None:
    """Run migrations with the views out of the way, in one transaction.

    Nothing is kept unless the newest format is reached, because the views are written for that.
    """

    def attempt() -> None:
        dialect = database.dialect
        with database.errors():
            dialect.before_upgrade()
            with dialect.engine.connect() as connection, dialect.altering_tables(connection):
                session = Session(connection, dialect)
                version = _stored_version(session)
                if unless_current and version == revisions()[-1]:
                    return  # another command got the lock first
                logger.info("Migrating %s from format %s.", database.label, version)
                views.detach(session)
                run_migrations(connection)
                if _stored_version(session) == revisions()[-1]:
                    _finish(session)
                    connection.commit()

    with database.read() as session:
        _stored_version(session)  # refuses someone else's database before anything touches it
    retry(attempt)


def _finish(session: Session) -> None:
    if broken := session.dialect.broken_links(session.connection):
        raise DatabaseError(
            f"In {session.dialect.label}, rows of {', '.join(broken)} point to rows that are "
            "missing. Restore it from a copy."
        )
    views.define(session)
    session.dialect.fix_statistics(session.connection)


def _upgrade_to_head(connection: sa.Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    # Alembic reads its options with configparser, for which % is special.
    config.set_main_option("script_location", str(bundle.ROOT / "alembic").replace("%", "%%"))
    command.upgrade(config, "head")


def _restore_statistics(database: Database) -> None:
    """Undo a user's ANALYZE. A reader does not wait for this, nor fail for want of it."""
    try:
        with database.transaction("write", wait=False) as session:
            session.dialect.fix_statistics(session.connection)
    except (DatabaseError, TransientError) as error:
        logger.info("The planner's statistics stay as they are for now: %s", error)


def _stored_version(session: Session) -> str | None:
    """The database's format, or None if it is empty. Fails unless this release can open it."""
    label = session.dialect.label
    names = session.dialect.relation_names(session.connection)
    if VERSION_TABLE in names:
        version: str | None = session.value(
            sa.table(VERSION_TABLE, sa.column("version_num")).select()
        )
        if version is not None and version not in revisions():
            raise DatabaseError(
                f"{label} was written by a newer wsdengine (format {version}). "
                "Upgrade wsdengine to open it."
            )
        return version
    if names:
        raise DatabaseError(
            f"{label} holds tables that are not wsdengine's ({', '.join(names[:3])}). "
            "Name a new database or, on Postgres, add ?schema=wsd to the URL."
        )
    return None
