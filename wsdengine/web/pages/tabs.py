"""The examples, trend and collocates of any selection of uses, which several pages show."""

from typing import Any

from wsdengine.errors import unknown
from wsdengine.results.finding.written import is_pattern
from wsdengine.results.selecting.selection import Selection
from wsdengine.web import templating
from wsdengine.web.questions import as_parameters, near_selection
from wsdengine.web.visit import Visit

_LINES_A_PAGE = 25
_COLLOCATES_A_PAGE = 30
_LINES_SORTED = 2000
"""Sorting reads the context of every line, so a page sorts a sample when there are more."""


def open_tab(visit: Visit, selection: Selection, total: int | None = None) -> dict[str, Any]:
    """What parts/uses.html needs. `total` is the number of uses, if the page has counted them."""
    tab = visit.parameters.get("tab", "examples")
    if tab == "examples":
        shown = _examples(visit, selection, total)
    elif tab == "trend":
        shown = _trend(visit, selection)
    elif tab == "collocates":
        shown = _collocates(visit, selection)
    else:
        raise unknown("tab", tab, ("examples", "trend", "collocates"))
    return {"tab": tab, "selection": selection, **shown}


def _examples(visit: Visit, selection: Selection, total: int | None) -> dict[str, Any]:
    arguments = as_parameters(selection)
    arguments["lemma"] = arguments.pop("word", None)
    near = None
    if "near" in visit.parameters:
        near = near_selection(visit.parameters["near"])
        arguments |= visit.pick("near", "window")
    elif total is None:
        total = sum(row.uses for row in visit.ask("trend", **as_parameters(selection)).value)

    order = visit.pick("sort", "sample", "seed")
    is_sorting_a_sample = False
    if "sort" in order and "sample" not in order:
        if total is None:
            beyond = visit.ask("concordance", **arguments, offset=_LINES_SORTED, limit=1)
            is_sorting_a_sample = bool(beyond.value)
        else:
            is_sorting_a_sample = total > _LINES_SORTED
    download = {"sample": order.get("sample")}
    if is_sorting_a_sample:
        order["sample"] = _LINES_SORTED
    lines = visit.ask_for_rows(
        "concordance", _LINES_A_PAGE, download, **arguments, **order, width=70
    )
    if total is not None:
        lines = lines._replace(total=min(total, int(order.get("sample", total))))
    return {
        "lines": lines,
        "total": total,
        "near": near,
        "sorted_sample": _LINES_SORTED if is_sorting_a_sample else None,
        "glossary": templating.glossary(lines.rows),
    }


def _trend(visit: Visit, selection: Selection) -> dict[str, Any]:
    by, bin = visit.parameters.get("by") or _likeliest_field(visit), visit.parameters.get("bin")
    # Meanings come first. Within a chosen meaning, its senses are told apart.
    is_whole_word = bool(selection.word) and not selection.sense
    has_meanings = is_whole_word and not any(map(is_pattern, selection.word))
    count_by = "meaning" if has_meanings else None
    answer = visit.ask("trend", **as_parameters(selection), by=by, bin=bin, count_by=count_by)
    return {"answer": answer, "by": by, "bin": bin}


def _likeliest_field(visit: Visit) -> str:
    """A year if there is one, else the field with the fewest values, else the document's name."""
    if not visit.fields:
        return "document"
    field = min(visit.fields, key=lambda field: (field.name != "year", field.distinct_values))
    return str(field.name)


def _collocates(visit: Visit, selection: Selection) -> dict[str, Any]:
    options = as_parameters(selection) | visit.pick("window", "measure", "collocate_pos")
    rows = visit.ask_for_rows("collocates", _COLLOCATES_A_PAGE, **options, count_by="meaning")
    return {"collocates": rows}
