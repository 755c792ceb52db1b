"""OpenDocument text, as it reads with all tracked changes accepted."""

import re
import zipfile
from collections.abc import Iterator

from wsdengine.corpus.readers import packages
from wsdengine.corpus.readers.base import Input
from wsdengine.corpus.readers.documents.flow import description
from wsdengine.corpus.readers.documents.xml_flow import Element, Walker, attribute
from wsdengine.errors import InputError
from wsdengine.records import Document

_MANIFEST = "META-INF/manifest.xml"
_DEEPEST_STYLE = 20
_RAISED = re.compile(r"super|[1-9]")
"""A text position is `super`, `sub`, or how far above the line it is."""


def read(file: Input) -> Iterator[Document]:
    package = packages.open_package(file)
    if _MANIFEST in package.namelist():
        manifest = packages.parse_member(package, _MANIFEST)
        if manifest.find(".//{*}encryption-data") is not None:
            raise InputError("it is encrypted; save it again with no password")
    content = packages.parse_member(package, "content.xml")
    body = content.find("{*}body/{*}text")
    if body is None:
        raise InputError("it is not a text document; correct its name, or name its --format")
    has_named_styles = "styles.xml" in package.namelist()
    named = [packages.parse_member(package, "styles.xml")] if has_named_styles else []
    yield file.document(
        _OdtWalker(_text_properties([*named, content])).text(body), _metadata(package)
    )


def _metadata(package: zipfile.ZipFile) -> dict[str, str]:
    if "meta.xml" not in package.namelist():
        return {}
    meta = packages.parse_member(package, "meta.xml")
    return description(
        title=meta.findtext(".//{*}title"),
        author=meta.findtext(".//{*}initial-creator") or meta.findtext(".//{*}creator"),
        date=meta.findtext(".//{*}creation-date") or meta.findtext(".//{*}date"),
    )


def _text_properties(parts: list[Element]) -> dict[str | None, dict[str, str]]:
    """For each style, its properties by their local names, with those that it inherits."""
    styles = {
        attribute(style, "name") or "unnamed": style
        for part in parts
        for style in part.iterfind("*/{*}style")
    }
    properties: dict[str | None, dict[str, str]] = {}
    for name, style in styles.items():
        inherited = properties[name] = {}
        for _ in range(_DEEPEST_STYLE):
            for own in style.iterfind("{*}text-properties"):
                for key, value in own.items():
                    inherited.setdefault(key.rpartition("}")[2], value)
            style = styles.get(attribute(style, "parent-style-name") or "")
            if style is None:
                break
    return properties


class _OdtWalker(Walker):
    # Deleted text is kept in `tracked-changes`. `title` is not here, as a field shares the name.
    left_out = frozenset([
        "annotation", "binary-data", "covered-table-cell", "desc", "forms", "index-title-template",
        "math", "note-citation", "number", "placeholder", "ruby-text", "script", "tracked-changes",
    ])  # fmt: skip
    paragraphs = frozenset(["h", "p"])
    boxes = frozenset(["custom-shape", "frame"])

    def __init__(self, styles: dict[str | None, dict[str, str]]) -> None:
        super().__init__()
        self._styles = styles

    def visit(self, element: Element, name: str) -> None:
        style = self._styles.get(attribute(element, "style-name"), {})
        is_hidden = "none" in (style.get("display"), attribute(element, "display"))
        is_picture_title = name == "title" and "svg" in element.tag
        if is_hidden or is_picture_title:
            return
        if name in ("s", "tab"):
            self.flow.add(" ")
        elif name == "line-break":
            self.flow.end_line()
        elif name == "note":
            self.add_note(element)
        elif name == "span" and _RAISED.match(style.get("text-position", "")):
            self.read_raised(element)
        else:
            super().visit(element, name)
