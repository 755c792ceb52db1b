"""The pages for correcting, learning and auditing, and the parts of the card that corrects."""

from contextlib import suppress

from flask import Response

from wsdengine.errors import InputError
from wsdengine.web import templating
from wsdengine.web.endpoints import json_response
from wsdengine.web.pages.routes import ROWS_A_PAGE, blueprint
from wsdengine.web.visit import Visit

REVIEW_ROWS = 20


@blueprint.get("/review")
def review() -> str:
    visit = Visit()
    answer = None
    # A word that the dictionary lacks has nothing to review, and the form must stay.
    with suppress(InputError):
        answer = visit.ask("review", **visit.pick("lemma"), limit=REVIEW_ROWS)
    return visit.render("review.html", answer=answer)


@blueprint.get("/corrections")
def corrections() -> str:
    visit = Visit()
    rows = visit.ask_for_rows("corrections", ROWS_A_PAGE)
    return visit.render("corrections.html", corrections=rows)


@blueprint.get("/changes")
def changes() -> str:
    visit = Visit()
    rows = None
    with suppress(InputError):  # Nothing has been learned.
        rows = visit.ask_for_rows("changes", ROWS_A_PAGE)
    return visit.render("changes.html", changes=rows)


@blueprint.get("/audit")
def audit() -> str:
    visit = Visit()
    if "word" not in visit.parameters:
        raise InputError("Look up a word, and choose to check its counts.")
    return visit.render("audit.html", answer=visit.ask("audit", **visit.pick("word")))


@blueprint.get("/card/choices")
def card_choices() -> str:
    """The part of the card that lists a word's possible senses, for explorer.js."""
    visit = Visit()
    place = visit.pick("document", "start_char")
    choices = visit.ask("choices", **place).value
    explanation = None
    with suppress(InputError):  # The word has no row, so there is no choice to explain.
        explanation = visit.ask("explain", **place).value
    if explanation:
        explained = {(explanation.word, one.sense_key) for one in explanation.candidates}
        choices = [one for one in choices if (one.word, one.sense_key) not in explained]
    return visit.render("card_choices.html", explanation=explanation, other_choices=choices)


@blueprint.get("/card/word")
def card_word() -> Response:
    """The word or multiword that now holds an offset, for explorer.js after a correction."""
    visit = Visit()
    start = visit.whole_number("start_char", 0)
    page = visit.ask("document", **visit.pick("document"), at=start).value
    for word in page.words:
        if word.start_char <= start < word.start_char + len(word.word):
            attributes = templating.word_attributes(word)
            senses = templating.glossary(page.senses.values())
            return json_response({"word": word.word, "attributes": attributes, "senses": senses})
    attributes = templating.word_attributes(templating.BareWord(start, ""))
    return json_response({"word": None, "attributes": attributes, "senses": {}})
