"""The pages that count: the overview, a word, a class, the hierarchy, and a comparison."""

from typing import Any

from wsdengine.errors import InputError
from wsdengine.results.selecting.selection import Selection
from wsdengine.web import wording
from wsdengine.web.pages import tabs
from wsdengine.web.pages.routes import ROWS_A_PAGE, blueprint
from wsdengine.web.questions import as_parameters
from wsdengine.web.visit import Visit


@blueprint.get("/")
def overview() -> str:
    visit = Visit()
    return visit.render("overview.html", overview=visit.ask("overview"))


@blueprint.get("/word")
def word() -> str:
    """`q` is what somebody typed, and leads to its commonest reading. `word` is taken as it is."""
    visit = Visit()
    found = None
    if visit.query:
        found = visit.ask("readings", word=visit.query).value
        visit.parameters["word"] = found.word
        if found.commonest and found.commonest.lemma != found.word.lower():
            visit.parameters.update(word=found.commonest.lemma, pos=found.commonest.pos)
    if "word" not in visit.parameters:
        raise InputError("Type a word in the search box to look it up.")
    try:
        senses = visit.ask("senses", **visit.pick("word", "pos"))
    except InputError:
        # The dictionary lacks the word, and the filter leaves no use of it.
        found = found or visit.ask("readings", word=visit.parameters["word"]).value
        return visit.render("word_not_found.html", found=found)
    total = None if "sense" in visit.parameters else sum(row.uses for row in senses.value)
    uses = tabs.open_tab(visit, visit.selection, total)
    return visit.render("word.html", senses=senses, found=found, **uses)


@blueprint.get("/uses")
def uses() -> str:
    """The uses behind a number on another page."""
    visit = Visit()
    if not visit.selection.names_something:
        raise InputError("Type a word in the search box to see its uses.")
    return visit.render("uses.html", **tabs.open_tab(visit, visit.selection))


@blueprint.get("/class")
def supersense() -> str:
    visit = Visit()
    if "supersense" not in visit.parameters:
        raise InputError("Choose a class of meaning in the overview.")
    name = visit.parameters["supersense"]
    supersenses = {row.supersense: row for row in visit.ask("overview").value.supersenses}
    counted = supersenses.get(name)
    every_sense = as_parameters(visit.filter) | {"supersense": name, "count_by": "sense"}
    return visit.render(
        "class.html",
        counted=counted,
        downloads=visit.downloads("trend", every_sense),
        **tabs.open_tab(visit, visit.selection),
    )


@blueprint.get("/hierarchy")
def hierarchy() -> str:
    visit = Visit()
    ancestor = visit.parameters.get("sense")
    tree = visit.ask("hierarchy", sense=ancestor)
    selection = visit.filter.changed(ancestor=ancestor)
    uses: dict[str, Any] = {"tab": None, "selection": selection}
    if ancestor and "tab" in visit.parameters:
        uses = tabs.open_tab(visit, selection, tree.value.node.uses)
    return visit.render("hierarchy.html", tree=tree, **uses)


@blueprint.get("/kinds")
def kinds() -> str:
    """Every kind of a thing that the documents mention, however deep the dictionary files it."""
    visit = Visit()
    if "sense" not in visit.parameters:
        raise InputError("Look up a word, and choose the kinds of one of its senses.")
    ancestor = visit.parameters["sense"]
    node = visit.ask("hierarchy", sense=ancestor).value.node
    rows = visit.ask_for_rows("trend", ROWS_A_PAGE, ancestor=ancestor, count_by="synset")
    return visit.render("kinds.html", node=node, kinds=rows)


@blueprint.get("/compare")
def compare() -> str:
    visit = Visit()
    rows = problem = None
    if visit.pick("where", "against"):
        options: dict[str, Any] = {"count_by": "meaning"} | visit.pick("against", "count_by", "pos")
        try:
            rows = visit.ask_for_rows("keyness", ROWS_A_PAGE, **options)
        except InputError as error:
            # The form stays, since another choice in it is the remedy.
            problem = wording.for_a_visitor(str(error))
    against = visit.parameters.get("against")
    described = visit.filter.changed(pos=visit.parameters.get("pos"))
    if against is None or against in visit.corpora or "=" not in against:
        other_side = against or "the others"
    else:
        other_side = Selection.of(where=against).in_words()
        if not described.where:
            described = described.changed(where=against.replace("=", "!=", 1))
    return visit.render(
        "compare.html",
        typical=rows,
        problem=problem,
        described=described,
        against=other_side,
        rivals=_rivals(visit),
    )


def _rivals(visit: Visit) -> list[tuple[str, str]]:
    """What the chosen documents can be compared with: other values of their fields, or a corpus."""
    rivals = [(name, f"All of {name}") for name in visit.corpora if name != visit.corpus]
    chosen = dict(visit.filter.where)
    for field in visit.fields:
        if field.name in chosen:
            groups = [group for groups in field.bins.values() for group in groups]
            rivals += [
                (f"{field.name}={value}", f"{field.name}: {wording.group_name(value)}")
                for value in [*groups, *(item.value for item in field.values)]
                if value not in chosen[field.name]
            ]
    return rivals
