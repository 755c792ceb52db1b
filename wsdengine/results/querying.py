"""Run a user's SQL, or a named example, without changing anything."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from typing import Any

import sqlalchemy as sa

from wsdengine.db.database import Session
from wsdengine.errors import InputError, first_line
from wsdengine.results import example_queries
from wsdengine.results.example_queries import TypedIn as TypedIn
from wsdengine.results.example_queries import examples as examples

# Everything that can hold a colon. Only a parameter's is not plain text.
_COLONS = re.compile(
    r"""
      '[^']*' | "[^"]*" | \$\$.*?\$\$   # strings and quoted names
    | --[^\n]* | /\*.*?\*/              # comments
    | ::                                # a cast
    | :(?P<parameter>[^\W\d]\w*)
    | :
    """,
    re.DOTALL | re.VERBOSE,
)
# What is compared with one of these columns is text, even if it reads as a number: 7 is not 007.
_TEXT_COMPARISON = re.compile(
    r"\b(corpus|document|word|lemma|source_id)\s*(=|<>|!=)\s*$", re.IGNORECASE
)


class Rows(list[dict[str, Any]]):
    """A list of dicts, as pandas and Polars take it. `columns` is there even if it is empty."""

    def __init__(self, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        super().__init__(dict(zip(columns, row, strict=True)) for row in rows)
        self.columns = list(columns)


def run(
    session: Session, statement: str, parameters: Mapping[str, Any]
) -> tuple[list[str], Iterator[Sequence[Any]]]:
    """Run a query read-only, and return its column names and an iterator of its rows."""
    if re.fullmatch(r"[\w-]+", statement):
        statement, parameters = example_queries.prepare(session, statement, parameters)
    query = _with_bound_parameters(session, statement, parameters)
    # The drivers take a str, and not a subclass of it.
    values = {
        name: str(value) if isinstance(value, str) else value for name, value in parameters.items()
    }
    try:
        result = session.dialect.select_only(session.connection, query, values)
    except sa.exc.StatementError as error:
        if not session.dialect.is_fault_of_statement(error.orig or error):
            raise
        raise InputError(
            f"The query failed: {first_line(error.orig or error)}. Give one SELECT statement; "
            "`query` changes nothing. docs/schema.md lists the views."
        ) from None
    if not result.returns_rows:
        raise InputError("The statement gives no rows. Give one SELECT statement.")
    rows = ([_plain_number(value) for value in row] for row in result)
    return _distinct_names(result.keys()), rows


def _with_bound_parameters(
    session: Session, statement: str, parameters: Mapping[str, Any]
) -> sa.TextClause:
    def rewrite(match: re.Match[str]) -> str:
        name = match["parameter"]
        if name is None:
            return match[0].replace(":", r"\:")
        if name not in parameters:
            raise InputError(f"The query needs a value for :{name}. Give --param {name}=VALUE.")
        value = parameters[name]
        if isinstance(value, TypedIn) and not _TEXT_COMPARISON.search(statement, 0, match.start()):
            return f" {session.dialect.typed_in(match[0], value)} "
        return f" {match[0]} "

    return sa.text(_COLONS.sub(rewrite, statement))


def _plain_number(value: Any) -> Any:
    """Turn the Decimal of a Postgres sum or average into an int or a float, as on SQLite."""
    if isinstance(value, Decimal):
        return int(value) if value.as_tuple().exponent == 0 else float(value)
    return value


def _distinct_names(columns: Iterable[str]) -> list[str]:
    """A repeated name is numbered, as in `word:2`."""
    seen: Counter[str] = Counter()
    names = []
    for column in columns:
        seen[column] += 1
        names.append(column if seen[column] == 1 else f"{column}:{seen[column]}")
    return names
