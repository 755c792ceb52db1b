"""The questions that can be asked over HTTP. Each is a function of the public Python API.

A page, its JSON and its CSV all ask through this table, so they always agree. Only the parameters
listed here reach a function: no request can name a database, a file or code.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Any, NamedTuple, TypeVar

import pydantic

import wsdengine
from wsdengine.db.urls import Address
from wsdengine.errors import InputError, unknown

# Postgres takes neither NUL nor integers beyond these.
Text = Annotated[str, pydantic.StringConstraints(pattern=r"^[^\x00]*$")]
Count = Annotated[int, pydantic.Field(ge=0, lt=2**31)]
Model = TypeVar("Model", bound=pydantic.BaseModel)


class _Parameters(pydantic.BaseModel):
    """The type of each parameter that any question takes."""

    corpus: Text | None = None
    word: Text | None = None
    lemma: Text | None = None
    sense: Text | None = None
    ancestor: Text | None = None
    supersense: Text | None = None
    pos: Text | None = None
    where: list[Text] | None = None
    min_confidence: float | None = None
    count_by: Text | None = None
    by: Text | None = None
    bin: Text | None = None
    against: Text | None = None
    window: Count | None = None
    measure: Text | None = None
    min_uses: Count | None = None
    collocate_pos: Text | None = None
    hyponyms: bool | None = None
    depth: Count | None = None
    sort: Text | None = None
    sample: Count | None = None
    seed: Count | None = None
    width: Count | None = None
    limit: Count | None = None
    offset: Count | None = None
    containing: Text | None = None
    document: Text | None = None
    page: Count | None = None
    at: Count | None = None
    start_char: Count | None = None


class Question(NamedTuple):
    function: Callable[..., Any]
    parameters: tuple[str, ...] = ()
    required: tuple[str, ...] = ()
    tables: tuple[str, ...] = ()
    """If the answer is not a list: its fields that are, which CSV can hold one at a time."""


_FILTERS = ("corpus", "where", "min_confidence")
_SUBJECT = ("sense", "ancestor", "supersense", "pos")
_COUNTING = ("word", *_SUBJECT, *_FILTERS, "count_by", "limit")
_PAGING = ("limit", "offset")

QUESTIONS = {
    "corpora": Question(wsdengine.list_corpora),
    "overview": Question(
        wsdengine.overview, ("corpus",), tables=("supersenses", "confidence", "ambiguous_words")
    ),
    "fields": Question(wsdengine.metadata_fields, ("corpus", "limit")),
    "senses": Question(wsdengine.senses, ("word", "pos", *_FILTERS), required=("word",)),
    "lemmas": Question(wsdengine.lemmas_of, ("corpus", "word"), required=("word",)),
    "concordance": Question(
        wsdengine.concordance,
        ("lemma", *_SUBJECT, *_FILTERS, "sort", "sample", "seed", "width", *_PAGING),
    ),
    "trend": Question(wsdengine.trend, (*_COUNTING, "by", "bin")),
    "keyness": Question(wsdengine.keyness, (*_COUNTING, "against", "min_uses")),
    "collocates": Question(
        wsdengine.collocates, (*_COUNTING, "window", "measure", "min_uses", "collocate_pos")
    ),
    "hierarchy": Question(wsdengine.hierarchy, ("sense", *_FILTERS), tables=("children", "path")),
    "expand": Question(
        wsdengine.expand, ("corpus", "sense", "hyponyms", "depth"), required=("sense",)
    ),
    "documents": Question(wsdengine.list_documents, ("corpus", "where", "containing", *_PAGING)),
    "document": Question(
        wsdengine.read_document,
        ("corpus", "document", "page", "at"),
        required=("document",),
        tables=("words",),
    ),
    "explain": Question(
        wsdengine.explain_stored,
        ("corpus", "document", "start_char"),
        required=("document", "start_char"),
        tables=("candidates",),
    ),
    "review": Question(wsdengine.review_rows, ("corpus", "lemma", "limit")),
}


def ask(db: Address, name: str, given: Mapping[str, Any]) -> Any:
    question = QUESTIONS[name]
    if extra := set(given).difference(question.parameters):
        raise unknown(f"{name} parameter", min(extra), question.parameters)
    if missing := set(question.required).difference(given):
        raise InputError(f"This needs a value for '{min(missing)}'. Add one to the address.")
    arguments = checked(_Parameters, given).model_dump(exclude_none=True)
    return question.function(**arguments, db=db)


def table_of(name: str, answer: Any, table: str | None) -> Iterable[Any]:
    """The rows of an answer that go in its CSV."""
    tables = QUESTIONS[name].tables
    if table is not None and table not in tables:
        raise unknown("table", table, tables)
    rows: Iterable[Any] = getattr(answer, table or tables[0]) if tables else answer
    return rows


def checked(model: type[Model], values: object) -> Model:
    try:
        return model.model_validate(values)
    except pydantic.ValidationError as error:
        fault = error.errors()[0]
        name = ".".join(map(str, fault["loc"])) or "the request"
        raise InputError(f"Cannot use {name}. {fault['msg']}.") from None
