"""Markdown: its prose, without front matter, code blocks, TeX or the labels of footnotes."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

from wsdengine.corpus.readers.base import Input
from wsdengine.corpus.readers.documents import html
from wsdengine.corpus.readers.documents.flow import description
from wsdengine.records import Document

_HIDDEN = html.HIDDEN | {"pre"}
_FENCED_OPENING = re.compile(r"(---|\+\+\+)[ \t]*\n(.*?\n)(?:\1|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
_SETTING = re.compile(r"""["']?([\w.:-]+(?: [\w-]+){0,2})["']?\s*(?::(?=\s|$)|=)(.*)""")
_GOES_ON = re.compile(r"$|\s|- |#|[\[\]{}]")
"""A line of front matter that is not a setting: blank, indented, an item, a comment or a table."""
_DESCRIPTIVE_FIELDS = ("title", "author", "date")
_BRACKETED_TEX = re.compile(
    r"\\\((?=[^\n]{0,500}?[\\^_=])[^\n]{0,500}?\\\)|^\\\[\s*$.{0,2000}?^\\\]", re.M | re.S
)
_PRICE = re.compile(r"\d[^\\^_{=]*")
_VARIABLE = re.compile(r"[^\\^]*[-/:;,.=+|@&_]|[A-Za-z]{3}\w*|\{\w+\}\w*")
"""A shell variable, and what joins it to the next one."""
_VARIABLE_START = re.compile(r"[\w{(]")
_TAG_NAME = re.compile(r"</?([\w-]+)")
_CLOSING_TAG = re.compile(r"</([\w-]+)")
_NEVER_CLOSED = frozenset(["br", "dd", "dt", "hr", "li", "p", "td", "th", "tr", "wbr"])
"""HTML's elements that need neither an attribute nor a closing tag."""
_NOT_PROSE = (
    "amsmath", "footnote_anchor", "footnote_ref", "footnote_reference_close",
    "footnote_reference_open", "math_block", "math_block_label", "math_inline_double",
)  # fmt: skip


def read(file: Input) -> Iterator[Document]:
    fields, body = _split_front_matter(file.text().replace("\r\n", "\n").replace("\r", "\n"))
    yield file.document(prose(body), description(**fields))


def prose(source: str) -> str:
    closed_tags = {name.lower() for name in _CLOSING_TAG.findall(source)}
    page = _parser().render(_BRACKETED_TEX.sub("", source), {"closed_tags": closed_tags})
    return html.visible_text(page, _HIDDEN)


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    # Moving notes to the end would drop those that nothing refers to.
    parser.use(footnote_plugin, inline=False, move_to_end=False, always_match_refs=True)
    # These limits keep "from $5 to $10" as prose.
    parser.use(dollarmath_plugin, allow_space=False, allow_digits=False, allow_blank_lines=False,
               double_inline=True)  # fmt: skip
    parser.use(amsmath_plugin)
    for kind in _NOT_PROSE:
        parser.add_render_rule(kind, _render_nothing)
    parser.add_render_rule("math_inline", _render_inline_math)
    parser.add_render_rule("html_inline", _render_inline_tag)
    return parser


def _render_nothing(*_: object) -> str:
    return ""


def _render_inline_math(_: object, tokens: Sequence[Token], index: int, *__: object) -> str:
    """What lies between two prices ("$10, or US$ 3") or variables ("$HOME:$PATH") is prose."""
    content = tokens[index].content
    following = tokens[index + 1].content if index + 1 < len(tokens) else ""
    is_variable = _VARIABLE.fullmatch(content) and _VARIABLE_START.match(following)
    return escape(f"${content}$") if is_variable or _PRICE.fullmatch(content) else ""


def _render_inline_tag(
    _: object, tokens: Sequence[Token], index: int, __: object, environment: Mapping[str, Any]
) -> str:
    """In a sentence, <title> is being talked about, and List<String> or <your name> is no tag."""
    tag = tokens[index].content
    named = _TAG_NAME.match(tag)
    if not named:
        return tag  # It is a comment.
    name = named[1].lower()
    is_markup = name in environment["closed_tags"] or name in _NEVER_CLOSED
    is_markup = is_markup or "=" in tag or tag.endswith("/>")
    return tag if is_markup and name not in _HIDDEN | {"textarea"} else escape(tag)


def _split_front_matter(text: str) -> tuple[dict[str, str], str]:
    """The title, author and date, and the text after them. Prose between two rules is kept."""
    opening = _FENCED_OPENING.match(text)
    if not opening:
        return {}, text
    settings = {}
    for line in opening[2].splitlines():
        if setting := _SETTING.match(line):
            settings[setting[1]] = setting[2].strip().strip("\"'")
        elif not _GOES_ON.match(line):
            return {}, text
    if all(_reads_as_sentence(name, value) for name, value in settings.items()):
        return {}, text
    fields = {name.lower(): value for name, value in settings.items()}
    return {name: fields.get(name, "") for name in _DESCRIPTIVE_FIELDS}, text[opening.end() :]


def _reads_as_sentence(name: str, value: str) -> bool:
    """As "Note: the bank is shut." does, although it is also YAML."""
    return name[0].isupper() and name.lower() not in _DESCRIPTIVE_FIELDS and " " in value
