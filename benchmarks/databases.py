"""Scratch databases of both kinds. A Postgres server is started when one is first needed."""

import shutil
from functools import cached_property
from itertools import count
from pathlib import Path

import psycopg

from tests.support.postgres import Server

SQLITE, POSTGRES = KINDS = ("SQLite", "Postgres")
_SQLITE_SUFFIXES = ("", "-wal", "-shm")


class Databases:
    """Each database is named by the address that `db=` takes."""

    def __init__(self, folder: Path, *postgres_settings: str) -> None:
        self._folder = folder
        self._postgres_settings = postgres_settings
        self._numbers = count()

    @cached_property
    def server(self) -> Server:
        return Server(*self._postgres_settings)

    def close(self) -> None:
        if "server" in vars(self):
            self.server.close()

    def empty(self, kind: str) -> str:
        if kind == POSTGRES:
            return self._postgres_from("template0")
        return str(self._folder / f"d{next(self._numbers)}.db")

    def copy(self, db: str) -> str:
        """Nothing may be connected to it."""
        if _is_postgres(db):
            return self._postgres_from(_postgres_name(db))
        copy = self.empty(SQLITE)
        for suffix in _SQLITE_SUFFIXES:
            if Path(db + suffix).exists():
                shutil.copy(db + suffix, copy + suffix)
        return copy

    def discard(self, db: str) -> None:
        if _is_postgres(db):
            self._administer(f"DROP DATABASE {_postgres_name(db)} WITH (FORCE)")
            return
        for suffix in _SQLITE_SUFFIXES:
            Path(db + suffix).unlink(missing_ok=True)

    def _postgres_from(self, template: str) -> str:
        name = f"d{next(self._numbers)}"
        self._administer(f"CREATE DATABASE {name} TEMPLATE {template} STRATEGY FILE_COPY")
        return f"{self.server.url.rpartition('/')[0]}/{name}"

    def _administer(self, statement: str) -> None:
        with psycopg.connect(self.server.url, autocommit=True) as connection:
            connection.execute(statement)


def _is_postgres(db: str) -> bool:
    return db.startswith("postgresql:")


def _postgres_name(db: str) -> str:
    return db.rpartition("/")[2]
