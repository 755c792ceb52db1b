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
    yield file.document(_OdtWalker(content).text(body), _metadata(package))


def _metadata(package: zipfile.ZipFile) -> dict[str, str]:
    if "meta.xml" not in package.namelist():
        return {}
    meta = packages.parse_member(package, "meta.xml")
    return description(
        title=meta.findtext(".//{*}title"),
        author=meta.findtext(".//{*}initial-creator") or meta.findtext(".//{*}creator"),
        date=meta.findtext(".//{*}creation-date") or meta.findtext(".//{*}date"),
    )


class _OdtWalker(Walker):
    # Deleted text is kept in `tracked-changes`. `title` is not here, as a field shares the name.
    left_out = frozenset([
        "annotation", "binary-data", "covered-table-cell", "desc", "forms", "index-title-template",
        "math", "note-citation", "number", "placeholder", "ruby-text", "script", "tracked-changes",
    ])  # fmt: skip
    paragraphs = frozenset(["h", "p"])
    boxes = frozenset(["custom-shape", "frame"])

    def __init__(self, content: Element) -> None:
        super().__init__()
        self._hidden_styles = set()
        self._raised_styles = set()
        for properties in content.iterfind("{*}automatic-styles/{*}style/{*}text-properties"):
            style = attribute(properties.getparent(), "name") or "unnamed"
            if attribute(properties, "display") == "none":
                self._hidden_styles.add(style)
            if _RAISED.match(attribute(properties, "text-position") or ""):
                self._raised_styles.add(style)

    def visit(self, element: Element, name: str) -> None:
        style = attribute(element, "style-name")
        is_hidden = style in self._hidden_styles or attribute(element, "display") == "none"
        is_picture_title = name == "title" and "svg" in element.tag
        if is_hidden or is_picture_title:
            return
        if name in ("s", "tab"):
            self.flow.add(" ")
        elif name == "line-break":
            self.flow.end_line()
        elif name == "note":
            self.add_note(element)
        elif name == "span" and style in self._raised_styles:
            self.read_raised(element)
        else:
            super().visit(element, name)
