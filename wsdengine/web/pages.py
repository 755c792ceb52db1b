"""The explorer's pages. Each asks its questions and hands the answers to a template."""

from typing import Any

from flask import Blueprint, Response, redirect
from flask.typing import ResponseReturnValue

from wsdengine.errors import InputError, unknown
from wsdengine.web import templating
from wsdengine.web.endpoints import json_response
from wsdengine.web.visit import Visit, link

blueprint = Blueprint("pages", __name__)

REVIEW_ROWS = 20
_ROWS_A_PAGE = 50
_LINES_A_PAGE = 25
_LINES_SORTED = 2000
"""Sorting reads the context of every line, so a page sorts a sample when there are more."""
_EVERY_ROW = {"limit": 0, "offset": None}


@blueprint.get("/")
def overview() -> str:
    visit = Visit()
    return visit.render("overview.html", overview=visit.ask("overview"))


@blueprint.get("/word")
def word() -> ResponseReturnValue:
    visit = Visit()
    subject = visit.pick("word", "pos", "sense")
    if "word" not in subject:
        raise InputError("Type a word in the search box to look it up.")
    senses = visit.ask("senses", **visit.pick("word", "pos"))
    lemmas = {row.lemma for row in visit.ask("lemmas", word=subject["word"]).value}
    base_forms = sorted(lemmas - {sense.lemma for sense in senses.value})
    is_plain_search = visit.parameters.keys() == {"corpus", "word"}
    is_unused = not any(sense.uses for sense in senses.value if sense.sense_key)
    if is_plain_search and is_unused and len(base_forms) == 1:
        # Whoever types "running" means the verb run, if the noun is never used.
        return redirect(link("word", word=base_forms[0], tab="examples"))
    return visit.render("word.html", senses=senses, base_forms=base_forms, **_uses(visit, subject))


@blueprint.get("/class")
def supersense() -> str:
    visit = Visit()
    subject = visit.pick("supersense")
    if not subject:
        raise InputError("Choose a class of meaning in the overview.")
    supersenses = {row.supersense: row for row in visit.ask("overview").value.supersenses}
    return visit.render(
        "class.html",
        counted=supersenses.get(subject["supersense"]),
        downloads=visit.downloads(
            "trend", {"corpus": visit.corpus, "count_by": "sense", **subject}
        ),
        **_uses(visit, subject),
    )


@blueprint.get("/hierarchy")
def hierarchy() -> str:
    visit = Visit()
    ancestor = visit.parameters.get("sense")
    tree = visit.ask("hierarchy", sense=ancestor)
    uses: dict[str, Any] = {"tab": None}
    if ancestor and "tab" in visit.parameters:
        uses = _uses(visit, {"ancestor": ancestor})
    return visit.render("hierarchy.html", tree=tree, **uses)


def _uses(visit: Visit, subject: dict[str, Any]) -> dict[str, Any]:
    """What the open tab shows about a word, a class or a branch of the hierarchy."""
    tab = visit.parameters.get("tab", "examples")
    if tab == "examples":
        return {"tab": tab, **_examples(visit, subject)}
    if tab == "trend":
        by = visit.parameters.get("by") or _likeliest_field(visit)
        # A word is drawn by meaning, and a chosen meaning by its senses.
        unit = {"count_by": "meaning"} if "word" in subject and "sense" not in subject else {}
        answer = visit.ask("trend", **subject, **visit.pick("bin"), **unit, by=by)
        return {"tab": tab, "answer": answer, "by": by}
    if tab == "collocates":
        options = visit.pick("window", "measure", "collocate_pos")
        return {"tab": tab, "answer": visit.ask("collocates", **subject, **options, limit=30)}
    raise unknown("tab", tab, ("examples", "trend", "collocates"))


def _examples(visit: Visit, subject: dict[str, Any]) -> dict[str, Any]:
    arguments = {**subject, **visit.pick("sort", "sample", "seed")}
    arguments["lemma"] = arguments.pop("word", None)
    download = {**_EVERY_ROW, "sample": arguments.get("sample")}
    if "sort" in arguments:
        arguments.setdefault("sample", _LINES_SORTED)
    offset = visit.whole_number("offset", 0)
    # One more line than fits tells whether there is a next page.
    limit = _LINES_A_PAGE + 1
    answer = visit.ask(
        "concordance", **arguments, width=70, limit=limit, offset=offset, download=download
    )
    return {
        "answer": answer,
        "offset": offset,
        "size": _LINES_A_PAGE,
        "most_sorted": _LINES_SORTED,
        "glossary": templating.glossary(answer.value),
    }


def _likeliest_field(visit: Visit) -> str:
    """A year if there is one, else the field with the fewest values, else the document's name."""
    if not visit.fields:
        return "document"
    field = min(visit.fields, key=lambda field: (field.name != "year", field.distinct_values))
    return str(field.name)


@blueprint.get("/compare")
def compare() -> str:
    visit = Visit()
    answer = None
    if visit.pick("where", "against"):
        options = visit.pick("against", "count_by", "pos")
        answer = visit.ask("keyness", **options, limit=_ROWS_A_PAGE)
    return visit.render("compare.html", answer=answer)


@blueprint.get("/documents")
def documents() -> str:
    visit = Visit()
    offset = visit.whole_number("offset", 0)
    options = visit.pick("containing")
    answer = visit.ask(
        "documents", **options, limit=_ROWS_A_PAGE, offset=offset, download=_EVERY_ROW
    )
    return visit.render("documents.html", answer=answer, offset=offset, size=_ROWS_A_PAGE)


@blueprint.get("/document")
def document() -> str:
    visit = Visit()
    place = visit.pick("at") or {"page": visit.whole_number("page", 1)}
    answer = visit.ask(
        "document", **visit.pick("document"), **place, download={"page": None, "at": None}
    )
    return visit.render(
        "document.html",
        answer=answer,
        glossary=templating.glossary(answer.value.senses.values()),
        linked_start=visit.whole_number("at", 0) if "at" in place else None,
    )


@blueprint.get("/review")
def review() -> str:
    visit = Visit()
    answer = visit.ask("review", **visit.pick("lemma"), limit=REVIEW_ROWS)
    return visit.render("review.html", answer=answer)


@blueprint.get("/terms")
def terms() -> str:
    return Visit().render("terms.html")


@blueprint.get("/card/choices")
def card_choices() -> str:
    """The part of the card that lists a word's possible senses, for explorer.js."""
    visit = Visit()
    explanation = visit.ask("explain", **visit.pick("document", "start_char")).value
    return visit.render("card_choices.html", explanation=explanation)


@blueprint.get("/card/word")
def card_word() -> Response:
    """A word as it now stands, which explorer.js asks for after a correction."""
    visit = Visit()
    start = visit.whole_number("start_char", 0)
    page = visit.ask("document", **visit.pick("document"), at=start).value
    for candidate in page.words:
        if candidate.start_char == start:
            attributes = templating.word_attributes(candidate)
            senses = templating.glossary(page.senses.values())
            return json_response({"attributes": attributes, "senses": senses})
    raise InputError("This word no longer has a sense of its own. Reload the page.")
