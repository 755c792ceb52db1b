"""The pages that are read: documents, and what the terms mean."""

from wsdengine.web import templating
from wsdengine.web.pages.routes import ROWS_A_PAGE, blueprint
from wsdengine.web.visit import Visit


@blueprint.get("/documents")
def documents() -> str:
    visit = Visit()
    rows = visit.ask_for_rows("documents", ROWS_A_PAGE, **visit.pick("containing"))
    return visit.render("documents.html", documents=rows)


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


@blueprint.get("/terms")
def terms() -> str:
    return Visit().render("terms.html")
