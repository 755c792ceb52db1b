"""The queries in sql/examples, and the checks that their parameters get."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sa

from wsdengine.corpus import corpora
from wsdengine.db import bundle, tables
from wsdengine.db.database import Session
from wsdengine.errors import unknown
from wsdengine.lexicon import catalogue
from wsdengine.results.selecting import metadata
from wsdengine.runs import registry
from wsdengine.text.english.morphology import lemma_form


class TypedIn(str):
    """A parameter from a command line. The query decides whether it is text or a number."""


@dataclass(frozen=True)
class Example:
    name: str
    purpose: str
    parameters: str
    """Such as `lemma, field=year`."""


def examples() -> list[Example]:
    """List the examples. Each file's first comments give its purpose and its parameters."""
    listed = []
    for path in sorted((bundle.ROOT / "sql/examples").glob("*.sql")):
        purpose, parameters = path.read_text(encoding="utf-8").splitlines()[:2]
        listed.append(
            Example(
                name=path.stem,
                purpose=purpose.removeprefix("-- "),
                parameters=parameters.removeprefix("-- Parameters: "),
            )
        )
    return listed


def prepare(session: Session, name: str, given: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
    """Return an example's SQL and parameters. A mistyped parameter is an error."""
    name = name.replace("-", "_")
    by_name = {example.name: example for example in examples()}
    if name not in by_name:
        raise unknown("example", name, by_name)
    defaults = _defaults(by_name[name])
    if undeclared := given.keys() - defaults.keys():
        raise unknown(f"{name} parameter", min(undeclared), defaults)
    values: dict[str, Any] = {key: TypedIn(value) for key, value in defaults.items() if value}
    values.update(given)

    if "lemma" in values:
        values["lemma"] = lemma_form(str(values["lemma"]))
    for key in values.keys() & {"run", "other_run"}:
        registry.find(session, int(values[key]) if str(values[key]).isdecimal() else 0)
    if "other_corpus" in values:
        corpora.find(session, str(values["other_corpus"]))
    if "corpus" in defaults:
        _resolve_in_corpus(session, values)
    return bundle.statement(f"examples/{name}"), values


def _defaults(example: Example) -> dict[str, str]:
    """Every parameter, with an empty default if it has none."""
    declarations = (item.partition("=") for item in example.parameters.split(", "))
    return {name: default for name, _, default in declarations}


def _resolve_in_corpus(session: Session, values: dict[str, Any]) -> None:
    """Fill in the corpus. A sense becomes a synset id and, if a key named it, that key too."""
    corpus = corpora.find(session, values.get("corpus"))
    values["corpus"] = corpus.name
    if "field" in values:
        fields = metadata.field_names(session, [corpus.id])
        if values["field"] not in fields:
            raise unknown("metadata field", values["field"], fields[:50])
    for key in values.keys() & {"sense", "other_sense"}:
        resolved = catalogue.resolve(session, corpus.lexicon_id, values[key])
        synset_name = sa.select(tables.synsets.c.name).filter_by(id=resolved.synset_id)
        sense_key = sa.select(tables.senses.c.key).filter_by(id=resolved.sense_id)
        values[key] = session.value(synset_name)
        values[f"{key}_key"] = session.value(sense_key)
