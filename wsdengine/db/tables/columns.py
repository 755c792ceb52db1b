"""Short ways to declare columns and indexes."""

from typing import Any

import sqlalchemy as sa
from sqlalchemy import BigInteger, Integer
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.types import TypeEngine

metadata = sa.MetaData()

ColumnType = TypeEngine[Any] | type[TypeEngine[Any]]
Json = sa.JSON().with_variant(JSONB(), "postgresql")
LargeId = BigInteger().with_variant(Integer(), "sqlite")


def generated_key(name: str) -> sa.Column[Any]:
    return sa.Column(name, Integer, primary_key=True, autoincrement=True)


def key(name: str, kind: ColumnType, *links: sa.ForeignKey) -> sa.Column[Any]:
    """The primary key, or a part of it."""
    return sa.Column(name, kind, *links, primary_key=True, autoincrement=False)


def required(name: str, kind: ColumnType, *links: sa.ForeignKey) -> sa.Column[Any]:
    return sa.Column(name, kind, *links, nullable=False)


def optional(name: str, kind: ColumnType, *links: sa.ForeignKey) -> sa.Column[Any]:
    return sa.Column(name, kind, *links, nullable=True)


def only_on(dialect: str, index: sa.Index) -> sa.Index:
    index.info["only_on"] = dialect
    return index.ddl_if(dialect=dialect)


def exists_on(item: object, dialect: str) -> bool:
    """False for an index that only the other database has."""
    return not isinstance(item, sa.Index) or item.info.get("only_on", dialect) == dialect
