"""The questions that can be asked over HTTP. Each is a function of the public Python API.

A page, its JSON and its CSV all ask through this table, so they always agree. Only the parameters
listed here reach a function: no request can name a database, a file or code.
"""

from collections.abc import Callable, Iterable, Mapping
from typing import Annotated, Any, NamedTuple, TypeVar
from urllib.parse import parse_qs

import pydantic

import wsdengine
from wsdengine.db.urls import Address
from wsdengine.errors import InputError, unknown
from wsdengine.results.selecting.selection import Selection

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
    near: Text | None = None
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
_ARRANGING = ("sort", "sample", "seed", "width", *_PAGING)

QUESTIONS = {
    "corpora": Question(wsdengine.list_corpora),
    "overview": Question(
        wsdengine.overview, _FILTERS, tables=("supersenses", "confidence", "ambiguous_words")
    ),
    "fields": Question(wsdengine.metadata_fields, ("corpus", "limit")),
    "senses": Question(wsdengine.senses, ("word", "pos", *_FILTERS), required=("word",)),
    "lemmas": Question(wsdengine.lemmas_of, ("corpus", "word"), required=("word",)),
    "readings": Question(
        wsdengine.readings_of, ("corpus", "where", "word"), required=("word",), tables=("readings",)
    ),
    "concordance": Question(
        wsdengine.concordance,
        ("lemma", *_SUBJECT, *_FILTERS, "near", "window", *_ARRANGING),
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
    "choices": Question(
        wsdengine.list_choices,
        ("corpus", "document", "start_char"),
        required=("document", "start_char"),
    ),
    "corrections": Question(wsdengine.list_corrections, ("corpus", *_PAGING)),
    "changes": Question(wsdengine.list_changes, ("corpus", "lemma", *_PAGING)),
    "review": Question(wsdengine.review_rows, ("corpus", "lemma", "limit")),
    "audit": Question(
        wsdengine.read_audit,
        ("corpus", "word"),
        required=("word",),
        tables=("meanings", "questions"),
    ),
}


def ask(db: Address, name: str, given: Mapping[str, Any]) -> Any:
    question = QUESTIONS[name]
    if extra := set(given).difference(question.parameters):
        raise unknown(f"{name} parameter", min(extra), question.parameters)
    if missing := set(question.required).difference(given):
        raise InputError(f"This needs a value for '{min(missing)}'. Add one to the address.")
    arguments = checked(_Parameters, given).model_dump(exclude_none=True)
    if "near" in arguments:
        arguments["near"] = near_selection(arguments["near"])
    return question.function(**arguments, db=db)


def near_selection(near: str) -> Selection:
    """`near` is a word, or a whole selection as its query: word=bank&pos=n."""
    return Selection.from_query(near) if "=" in near[1:] else Selection.of(near)


def as_parameters(selection: Selection) -> dict[str, Any]:
    """A selection as an address has it, where only `where` can have several values."""
    given = parse_qs(selection.as_query())
    return {name: values if name == "where" else values[0] for name, values in given.items()}


def table_of(name: str, answer: Any, table: str | None) -> Iterable[Any]:
    """The rows of an answer that go in its CSV."""
    tables = QUESTIONS[name].tables
    if table is not None and table not in tables:
        raise unknown("table", table, tables)
    if answer is None:
        return []
    rows: Iterable[Any] = getattr(answer, table or tables[0]) if tables else answer
    return rows


def checked(model: type[Model], values: object) -> Model:
    try:
        return model.model_validate(values)
    except pydantic.ValidationError as error:
        fault = error.errors()[0]
        name = ".".join(map(str, fault["loc"])) or "the request"
        raise InputError(f"Cannot use {name}. {fault['msg']}.") from None
