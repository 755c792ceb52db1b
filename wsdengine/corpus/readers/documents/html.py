"""HTML: the text that a browser would show, with a blank line between blocks."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

from lxml import etree

from wsdengine.corpus.readers.base import Input
from wsdengine.corpus.readers.documents.flow import Flow, description
from wsdengine.records import Document

# <head> is not here, because the parser leaves a page's text in it when the page has no <body>.
HIDDEN = frozenset(
    ["del", "iframe", "noscript", "rp", "rt", "script", "style", "svg", "template", "title"]
)
_BLOCKS = frozenset([
    "address", "article", "aside", "blockquote", "body", "button", "caption", "center", "dd",
    "details", "dialog", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form",
    "h1", "h2", "h3", "h4", "h5", "h6", "header", "hgroup", "hr", "legend", "li", "main", "menu",
    "nav", "ol", "option", "p", "pre", "section", "summary", "table", "td", "textarea", "th", "tr",
    "ul",
])  # fmt: skip
_SET_APART = frozenset(["img", "input", "label", "math", "select"])
"""Inline elements that a word never runs into or out of."""
_STYLED_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_META_FIELDS = {
    "author": "author",
    "dc.creator": "author",
    "date": "date",
    "dc.date": "date",
    "article:published_time": "date",
}


def read(file: Input) -> Iterator[Document]:
    page = HtmlReader()
    page.feed(file.text(is_markup=True))
    yield file.document(page.flow.text(), description(**page.fields))


def visible_text(markup: str, hidden: frozenset[str] = HIDDEN) -> str:
    page = HtmlReader(hidden)
    page.feed(markup)
    return page.flow.text()


class HtmlReader:
    """Collects text as lxml parses. No tree is built, so a long page takes little memory."""

    def __init__(self, hidden: frozenset[str] = HIDDEN) -> None:
        self.flow = Flow()
        self.fields: dict[str, str] = {}
        self._hidden = hidden
        self._open_tags: list[str] = []
        self._open_counts: Counter[str] = Counter()
        """Old pages leave thousands of tags open, which would make searching the list slow."""
        self._hidden_depth = 0
        """How many of the open elements are hidden, or are inside a hidden one."""
        self._follows_link = False
        """Links with nothing between them, as in a menu, are separate words."""
        self._has_closed_element = False
        self._is_between_elements = False
        """Whether one element has ended and another begun since the last text."""

    def feed(self, markup: str) -> None:
        parser = etree.HTMLParser(target=self, encoding="utf-8", huge_tree=True)
        parser.feed(markup.encode(errors="replace") or b" ")
        parser.close()

    def is_hidden(self, tag: str, attributes: Mapping[str, str]) -> bool:
        if tag in self._hidden or "hidden" in attributes:
            return True
        return bool(_STYLED_HIDDEN.search(attributes.get("style", "")))

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self._open_tags.append(tag)
        self._open_counts[tag] += 1
        self._is_between_elements = self._has_closed_element
        if self._hidden_depth or self.is_hidden(tag, attributes):
            self._hidden_depth += 1
        elif tag in _BLOCKS:
            self.flow.end_paragraph()
        elif tag == "br":
            self.flow.end_line()
        elif tag == "sup":
            self.flow.begin_superscript()
        elif tag in _SET_APART or (tag == "a" and self._follows_link):
            self.flow.end_word()
        elif tag == "meta":
            self._note_meta(attributes)

    def end(self, tag: str) -> None:
        self._open_counts[self._open_tags.pop()] -= 1
        self._has_closed_element = True
        if self._hidden_depth:
            self._hidden_depth -= 1
        elif tag in _BLOCKS:
            self.flow.end_paragraph()
        elif tag == "sup":
            self.flow.end_superscript()
        elif tag in _SET_APART:
            self.flow.end_word()

    def data(self, text: str) -> None:
        if self._hidden_depth == 1 and self._open_tags[-1] == "title":
            self.fields["title"] = self.fields.get("title", "") + text
        if self._hidden_depth:
            return
        if self._open_counts["pre"]:
            self.flow.add_verbatim(text)
        else:
            # A style sheet may set two elements apart, as it does labels, and that is not read.
            if self._is_between_elements:
                self.flow.end_word_if_whole(text)
            self.flow.add(text)
        self._follows_link = self._open_counts["a"] > 0
        self._has_closed_element = self._is_between_elements = False

    def close(self) -> None:
        """lxml requires this of a parser's target."""

    def _note_meta(self, attributes: Mapping[str, str]) -> None:
        name = attributes.get("name") or attributes.get("property") or ""
        if field := _META_FIELDS.get(name.lower()):
            self.fields.setdefault(field, attributes.get("content", ""))
