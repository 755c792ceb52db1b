"""The JSON API, and the same answers as CSV. docs/explorer.md describes it."""

from typing import Any

import pydantic
from flask import Blueprint, Response, abort, request

import wsdengine
from wsdengine.api.one_string import SharedDisambiguator
from wsdengine.errors import unknown
from wsdengine.results import tabular
from wsdengine.web import downloads, questions
from wsdengine.web.questions import QUESTIONS, Count, Text
from wsdengine.web.site import current_site, given_parameters

blueprint = Blueprint("api", __name__, url_prefix="/api")


def json_response(value: Any, status: int = 200) -> Response:
    return Response(tabular.as_json(value), status, mimetype="application/json")


@blueprint.get("/")
def index() -> Response:
    return json_response({name: question.parameters for name, question in QUESTIONS.items()})


@blueprint.get("/<name>")
def answer_as_json(name: str) -> Response:
    answer = _answer(name, given_parameters())
    response = json_response(answer)
    if hasattr(answer, "total"):
        response.headers["X-Total-Count"] = str(answer.total)
    return response


@blueprint.get("/<name>.csv")
def answer_as_csv(name: str) -> Response:
    parameters = given_parameters()
    table = parameters.pop("table", None)
    answer = _answer(name, parameters)
    rows = questions.table_of(name, answer, table)
    if name == "review" or table == "questions":
        return downloads.sheet_file(name, parameters, list(rows))
    return downloads.csv_file(table or name, parameters, rows)


def _answer(name: str, parameters: dict[str, Any]) -> Any:
    if name not in QUESTIONS:
        abort(404, str(unknown("question", name, QUESTIONS)))
    site = current_site()
    if site.corpus and "corpus" in QUESTIONS[name].parameters:
        parameters.setdefault("corpus", site.corpus)
    return site.ask(name, parameters)


class _Body(pydantic.BaseModel, extra="forbid"):
    corpus: Text | None = None


class _Texts(_Body):
    texts: list[str]


class _Correction(pydantic.BaseModel, extra="forbid"):
    document: Text
    start_char: Count
    sense: Text
    word: Text | None = None
    end_char: Count | None = None
    lemma: Text | None = None


class _Corrections(_Body):
    corrections: list[_Correction]


class _Learning(_Body):
    undo: bool = False


class _Sample(_Body):
    word: Text
    by: Text | None = None
    bin: Text | None = None
    uses: Count | None = None
    redraw: bool = False


@blueprint.post("/disambiguate")
def disambiguate() -> Response:
    site = current_site()
    body = questions.checked(_Texts, _request_json())
    corpus = body.corpus or site.corpus
    if corpus is None and len(corpora := wsdengine.list_corpora(db=site.db)) == 1:
        corpus = corpora[0].corpus
    with SharedDisambiguator(db=site.db, corpus=corpus) as disambiguator:
        return json_response(list(disambiguator.pipe(body.texts)))


@blueprint.post("/correct")
def correct() -> Response:
    _refuse_if_read_only()
    site = current_site()
    body = questions.checked(_Corrections, _request_json())
    changes = [wsdengine.Correction(**change.model_dump()) for change in body.corrections]
    counts = wsdengine.correct(changes, db=site.db, corpus=body.corpus or site.corpus)
    site.forget()
    return json_response(counts)


@blueprint.post("/learn")
def learn() -> Response:
    _refuse_if_read_only()
    site = current_site()
    body = questions.checked(_Learning, _request_json())
    return json_response(site.learn(body.corpus or site.corpus, body.undo))


@blueprint.post("/audit")
def audit() -> Response:
    _refuse_if_read_only()
    site = current_site()
    body = questions.checked(_Sample, _request_json())
    arguments: dict[str, Any] = body.model_dump() | {"corpus": body.corpus or site.corpus}
    drawn = wsdengine.audit(**arguments, db=site.db)
    site.forget()
    return json_response(drawn)


def _refuse_if_read_only() -> None:
    if current_site().read_only:
        abort(403, "This explorer is read-only. Start it without --read-only to make changes.")


def _request_json() -> object:
    try:
        return request.get_json()
    except RecursionError:
        abort(400, "The JSON is nested too deeply. Send one object with the documented fields.")
