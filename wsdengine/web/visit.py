"""One request for a page: its filter and parameters, its questions, and the links that it makes."""

from collections.abc import Mapping
from functools import cache, cached_property
from typing import Any, NamedTuple
from urllib.parse import urlencode

import jinja2
from flask import g, request, url_for

from wsdengine.errors import InputError, unknown
from wsdengine.results.selecting.selection import Other, Selection
from wsdengine.web import templating, wording
from wsdengine.web.questions import QUESTIONS, as_parameters
from wsdengine.web.site import current_site, given_parameters


class Downloads(NamedTuple):
    csv: str
    json: str


class Answer(NamedTuple):
    value: Any
    downloads: Downloads


class Rows(NamedTuple):
    """The part of a long table that a page shows."""

    rows: list[Any]
    downloads: Downloads
    offset: int
    size: int
    has_more: bool
    total: int | None


class Visit:
    def __init__(self) -> None:
        self.site = current_site()
        self.parameters = given_parameters()
        self._versions = self.site.versions()
        self.corpora = list(self._versions)
        if not self.corpora:
            raise InputError("The database has no senses yet. Annotate some documents first.")
        self.corpus: str = self.parameters.setdefault("corpus", self.site.corpus or self.corpora[0])
        if self.corpus not in self.corpora:
            raise unknown("corpus", self.corpus, self.corpora)
        self.query: str | None = self.parameters.pop("q", None)
        """What was typed in the search box. No link carries it on."""
        self.filter = self.selection.of_documents()
        """What every link carries, and every question that can is asked with."""
        g.visit = self

    @property
    def selection(self) -> Selection:
        """The filter, with the words and senses that the address names."""
        return Selection.from_query(urlencode(self.parameters, doseq=True))

    def ask(self, name: str, download: Mapping[str, Any] | None = None, **given: Any) -> Answer:
        """Ask with the filter and `given`. `download` changes those for downloads."""
        accepted = QUESTIONS[name].parameters
        filters = as_parameters(self.filter)
        arguments = {key: value for key, value in filters.items() if key in accepted}
        arguments = {key: value for key, value in (arguments | given).items() if value is not None}
        downloads = self.downloads(name, {**arguments, **(download or {})})
        return Answer(self.site.ask(name, arguments, self._versions), downloads)

    def ask_for_rows(
        self, name: str, size: int, download: Mapping[str, Any] | None = None, **given: Any
    ) -> Rows:
        """Ask for the rows that follow the address's `offset`. The downloads have every row."""
        offset = self.whole_number("offset", 0)
        whole = {"limit": 0, "offset": None, **(download or {})}
        # One more row than fits tells whether there is a next page.
        if "offset" in QUESTIONS[name].parameters:
            answer = self.ask(name, whole, **given, offset=offset, limit=size + 1)
            rows = answer.value
        else:
            answer = self.ask(name, whole, **given, limit=offset + size + 1)
            rows = answer.value[offset:]
        total = getattr(answer.value, "total", None)
        return Rows(rows[:size], answer.downloads, offset, size, len(rows) > size, total)

    def downloads(self, name: str, arguments: Mapping[str, Any]) -> Downloads:
        return Downloads(
            csv=url_for("api.answer_as_csv", name=name, **arguments),
            json=url_for("api.answer_as_json", name=name, **arguments),
        )

    def pick(self, *names: str) -> dict[str, Any]:
        return {name: self.parameters[name] for name in names if name in self.parameters}

    def whole_number(self, name: str, default: int) -> int:
        text = self.parameters.get(name, str(default))
        if not text.isdecimal() or len(text) > 9:
            raise InputError(f"Cannot use {name}. Give a whole number.")
        return int(text)

    @cached_property
    def fields(self) -> list[Any]:
        """The metadata fields that tell some documents from others."""
        return [field for field in self.ask("fields").value if field.distinct_values > 1]

    @property
    def can_correct(self) -> bool:
        return not self.site.read_only

    def labels(self, selection: Selection) -> dict[str, str]:
        """Plain names for the senses and classes that a selection names."""
        labels = {name: f"“{wording.supersense(name)}”" for name in selection.supersense}
        for name in selection.sense:
            if name.endswith(")"):
                labels[name] = f"“{wording.meaning_without_pos(name)}”"
            elif name not in list(Other):
                labels[name] = f"“{wording.shortened(self._described(name).definition or name)}”"
        for name in selection.ancestor:
            labels[name] = f"“{self._described(name).written}”"
        return labels

    def _described(self, sense: str) -> Any:
        return self.ask("expand", sense=sense).value[0]

    def in_words(self, selection: Selection) -> str:
        """A selection as a phrase for a heading. The page's top already names the corpus."""
        return selection.changed(corpus=None).in_words(self.labels(selection))

    def render(self, template: str, **context: Any) -> str:
        return templates().get_template(template).render(visit=self, **context)


def link(page: str, selection: Selection | None = None, **parameters: Any) -> str:
    """The address of another page. It carries the filter, unless it is given a `selection`."""
    if selection is None:
        selection = g.visit.filter if "visit" in g else Selection()
    return url_for(f"pages.{page}", **as_parameters(selection) | parameters)


def changed(**changes: Any) -> str:
    """The address of this page with other parameters. It starts again at the first row."""
    parameters = {**g.visit.parameters, "offset": None, **changes}
    present = {name: value for name, value in parameters.items() if value is not None}
    return f"?{urlencode(present, doseq=True)}"


def refiltered(new_filter: Selection) -> str:
    """The address of this page with another filter."""
    return changed(**{"where": None, "min_confidence": None} | as_parameters(new_filter))


@cache
def templates() -> jinja2.Environment:
    environment = templating.environment()
    environment.globals.update(
        link=link, changed=changed, refiltered=refiltered, request=request, Selection=Selection
    )
    return environment
