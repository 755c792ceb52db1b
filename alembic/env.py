from alembic import context
from sqlalchemy import Connection

from wsdengine.db import migration, tables
from wsdengine.db.database import Database


def migrate(connection: Connection) -> None:
    context.configure(
        connection=connection,
        target_metadata=tables.metadata,
        version_table=migration.VERSION_TABLE,
        render_as_batch=True,
    )
    context.run_migrations()


if (given := context.config.attributes.get("connection")) is not None:
    migrate(given)
else:
    with Database(None, create=True).write() as session:
        migrate(session.connection)
