"""Run a user's SQL, or a named example, without changing anything."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

import sqlalchemy as sa

from wsdengine.corpus import corpora
from wsdengine.db import bundle, tables
from wsdengine.db.database import Session
from wsdengine.errors import InputError, first_line, unknown
from wsdengine.lexicon import catalogue
from wsdengine.runs import registry
from wsdengine.text.morphology import lemma_form

# Strings, quoted names, comments and casts are matched first, so a colon in them is left alone.
_TOKEN = re.compile(
    r"""'[^']*'|"[^"]*"|\$\$.*?\$\$|--[^\n]*|/\*.*?\*/|::|:(?P<name>[^\W\d]\w*)|:""", re.DOTALL
)
# Compared with these, 7 is not 007.
_NAMED = re.compile(r"\b(corpus|document|word|lemma|source_id)\s*(=|<>|!=)\s*$", re.IGNORECASE)


class Rows(list[dict[str, Any]]):
    """A list of dicts, as pandas and Polars take it. `columns` is there even if it is empty."""

    def __init__(self, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        super().__init__(dict(zip(columns, row, strict=True)) for row in rows)
        self.columns = list(columns)


class TypedIn(str):
    """A parameter from a command line, which is text or a number as its place calls for."""


@dataclass(frozen=True)
class Example:
    name: str
    purpose: str
    parameters: str


def examples() -> list[Example]:
    found = []
    for path in sorted((bundle.ROOT / "sql/examples").glob("*.sql")):
        purpose, parameters = path.read_text(encoding="utf-8").splitlines()[:2]
        found.append(Example(path.stem, purpose[3:], parameters.removeprefix("-- Parameters: ")))
    return found


def run(
    session: Session, statement: str, given: Mapping[str, Any]
) -> tuple[list[str], Iterator[Sequence[Any]]]:
    """The columns, and the rows as they come. The session's connection stays read-only."""
    if re.fullmatch(r"[\w-]+", statement):
        statement, given = _example(session, statement.replace("-", "_"), given)

    def bind(match: re.Match[str]) -> str:
        if (name := match["name"]) is None:
            return match[0].replace(":", r"\:")
        if name not in given:
            raise InputError(f"The query needs a value for :{name}. Give --param {name}=VALUE.")
        if isinstance(given[name], TypedIn) and not _NAMED.search(statement, 0, match.start()):
            return f" {session.dialect.typed_in(match[0], given[name])} "
        return f" {match[0]} "

    text = sa.text(_TOKEN.sub(bind, statement))
    values = {key: str(value) if isinstance(value, str) else value for key, value in given.items()}
    try:
        result = session.dialect.select_only(session.connection, text, values)
    except sa.exc.StatementError as error:
        raise InputError(
            f"The query failed: {first_line(error.orig or error)}. Give one SELECT statement; "
            "`query` changes nothing. docs/schema.md lists the views."
        ) from None
    if not result.returns_rows:
        raise InputError("The statement gives no rows. Give one SELECT statement.")
    rows = ([_plain(value) for value in row] for row in result)
    return _distinct(list(result.keys())), rows


def _plain(value: Any) -> Any:
    """Postgres's sums and averages, as the numbers that SQLite gives."""
    if isinstance(value, Decimal):
        return int(value) if value.as_tuple().exponent == 0 else float(value)
    return value


def _distinct(columns: list[str]) -> list[str]:
    seen: Counter[str] = Counter()
    names = []
    for column in columns:
        seen[column] += 1
        names.append(column if seen[column] == 1 else f"{column}:{seen[column]}")
    return names


def _check_field(session: Session, corpus_id: int, field: str) -> None:
    seen: set[str] = set()
    for (metadata,) in session.execute(
        sa.select(tables.texts.c.metadata).filter_by(corpus_id=corpus_id)
    ):
        if field in metadata:
            return
        seen.update(metadata)
    raise unknown("metadata field", field, sorted(seen)[:50])


def _example(session: Session, name: str, given: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    known = {example.name: example for example in examples()}
    if name not in known:
        raise unknown("example", name, known)
    declared = [item.partition("=") for item in known[name].parameters.split(", ")]
    names = [key for key, _, _ in declared]
    if extra := set(given).difference(names):
        raise unknown(f"{name} parameter", min(extra), names)
    values: dict[str, Any] = {key: TypedIn(default) for key, _, default in declared if default}
    values |= given
    if "lemma" in values:
        values["lemma"] = lemma_form(str(values["lemma"]))
    for key in {"run", "other_run"}.intersection(values):
        registry.find(session, int(values[key]) if str(values[key]).isdecimal() else 0)
    if "other_corpus" in values:
        corpora.find(session, str(values["other_corpus"]))
    if "corpus" in names:
        corpus = corpora.find(session, values.get("corpus"))
        values["corpus"] = corpus.name
        if "field" in values:
            _check_field(session, corpus.id, str(values["field"]))
        for key in {"sense", "other_sense"}.intersection(values):
            synset, sense = catalogue.resolve(session, corpus.lexicon_id, values[key])
            values[key] = session.value(sa.select(tables.synsets.c.name).filter_by(id=synset))
            values[f"{key}_key"] = session.value(sa.select(tables.senses.c.key).filter_by(id=sense))
    return bundle.statement(f"examples/{name}"), values
