"""Files that are one document each: plain text, Markdown and HTML."""

import re
import warnings
from collections.abc import Iterator
from html import escape
from typing import Any

from wsdengine.corpus.readers.base import Input
from wsdengine.records import Document

_HIDDEN = frozenset(["head", "title", "script", "style", "template", "noscript", "svg", "iframe"])
_BLOCKS = frozenset(
    [
        "address",
        "article",
        "aside",
        "blockquote",
        "button",
        "caption",
        "dd",
        "details",
        "div",
        "dl",
        "dt",
        "figcaption",
        "figure",
        "footer",
        "form",
        "h1",
        "h2",
        "h3",
        "h4",
        "h5",
        "h6",
        "header",
        "hr",
        "li",
        "main",
        "nav",
        "ol",
        "option",
        "p",
        "pre",
        "section",
        "summary",
        "table",
        "td",
        "th",
        "tr",
        "ul",
    ]
)
_STYLED_HIDDEN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_FRONT_MATTER = re.compile(r"\A---\s*\n(?=[\w-]+\s*:).*?\n(?:---|\.\.\.)\s*\n", re.DOTALL)


def plain_text(file: Input) -> Iterator[Document]:
    yield Document(file.name, file.text(), source=file.source)


def html(file: Input) -> Iterator[Document]:
    yield Document(file.name, visible_text(file.text(is_markup=True)), source=file.source)


def markdown(file: Input) -> Iterator[Document]:
    from markdown_it import MarkdownIt

    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.add_render_rule("html_inline", _inline_tag)
    page = parser.render(_FRONT_MATTER.sub("", file.text()))
    yield Document(file.name, visible_text(page, _HIDDEN | {"pre"}), source=file.source)


def _inline_tag(_: object, tokens: Any, at: int, *__: object) -> str:
    """A tag such as <title> in the middle of a sentence is being talked about."""
    tag: str = tokens[at].content
    name = re.match(r"</?(\w+)", tag)
    return escape(tag) if name and name[1].lower() in _HIDDEN | {"pre", "textarea"} else tag


def visible_text(page: str, hidden: frozenset[str] = _HIDDEN) -> str:
    """What a browser would show, with a blank line between blocks."""
    from bs4 import BeautifulSoup, Tag, UnusualUsageWarning
    from bs4.element import NavigableString

    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UnusualUsageWarning)
        stack: list[tuple[object, bool]] = [(BeautifulSoup(page, "lxml"), False)]
    pieces = []
    while stack:
        node, is_preformatted = stack.pop()
        if isinstance(node, Tag):
            style = str(node.get("style", ""))
            if node.name in hidden or node.has_attr("hidden") or _STYLED_HIDDEN.search(style):
                continue
            gap = "\n\n" if node.name in _BLOCKS else "\n" if node.name == "br" else ""
            pieces.append(gap)
            stack.append((gap * (node.name != "br"), True))
            inside = is_preformatted or node.name == "pre"
            stack += [(child, inside) for child in reversed(node.contents)]
        elif type(node) in (str, NavigableString):  # not comments or declarations
            pieces.append(str(node) if is_preformatted else re.sub(r"[ \t\r\n\f]+", " ", str(node)))
    lines = (line.strip(" ") for line in "".join(pieces).split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()
