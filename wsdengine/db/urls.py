"""Database addresses: reading them, and showing them without their passwords."""

import os
from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from wsdengine.errors import DatabaseError

Address = str | os.PathLike[str] | None
DEFAULT = "wsdengine.db"


def parse(address: Address) -> URL:
    """A SQLite path or a SQLAlchemy URL; by default $WSDENGINE_DB, else wsdengine.db."""
    text = os.fspath(address or os.environ.get("WSDENGINE_DB") or DEFAULT)
    malformed = DatabaseError(
        "The database address is malformed. Give a file's path, or a URL such as "
        "postgresql://user:password@host/name, with any @ in the password written as %40."
    )
    if "://" not in text:
        if "password=" in text or text.startswith(("postgres:", "postgresql:")):
            raise malformed
        return URL.create("sqlite", database=str(Path(text).expanduser().absolute()))
    try:
        url = make_url(text)
    except (ArgumentError, ValueError):
        raise malformed from None
    if url.password and "@" in f"{url.host}{url.database}":
        raise malformed
    if url.drivername in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        return url.set(database=str(Path(str(url.database)).expanduser().absolute()))
    return url


def shown(url: URL) -> str:
    """What may be printed or stored. Only a schema is kept of the query, which can hold secrets."""
    if url.get_backend_name() == "sqlite":
        return url.database or ":memory:"
    query = {key: value for key, value in url.query.items() if key == "schema"}
    safe = URL.create(url.get_backend_name(), url.username, None, url.host, url.port, url.database)
    return safe.set(query=query).render_as_string()
