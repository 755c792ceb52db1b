"""PowerPoint: each slide's text and then its notes, with a part for each slide."""

import zipfile
from collections.abc import Iterator

from wsdengine.corpus.readers import packages
from wsdengine.corpus.readers.base import Input
from wsdengine.corpus.readers.documents.xml_flow import Element, Walker
from wsdengine.errors import InputError
from wsdengine.records import Document, Part

_ON_EVERY_SLIDE = ("dt", "ftr", "hdr", "sldNum")
"""The placeholders for the date, the footer, the header and the slide's number."""


def read(file: Input) -> Iterator[Document]:
    package = packages.open_package(file)
    main_part = packages.parts_by_role(package, "").get("officeDocument", "ppt/presentation.xml")
    presentation = packages.parse_member(package, main_part)
    if not presentation.tag.endswith("presentation"):
        raise InputError("it is not a presentation; correct its name, or name its --format")
    members = {relation.id: relation.member for relation in packages.relations(package, main_part)}
    texts = []
    parts: list[Part] = []
    for number, slide in enumerate(presentation.iterfind("{*}sldIdLst/{*}sldId"), 1):
        # Of a slide's two ids, the one with a namespace refers to its file.
        relation = next((value for key, value in slide.items() if key.endswith("}id")), "")
        if text := _slide_text(package, members.get(relation, f"slide {number}")):
            start = parts[-1].end + len("\n\n") if parts else 0
            parts.append(Part(start, start + len(text), page=number))
            texts.append(text)
    yield file.document("\n\n".join(texts), packages.office_description(package), parts)


def _slide_text(package: zipfile.ZipFile, member: str) -> str:
    slide = packages.parse_member(package, member)
    if slide.get("show") in ("0", "false"):
        return ""
    roots = [slide]
    related = packages.relations(package, member)
    for role in ("diagramData", "notesSlide"):  # The first holds the words of SmartArt.
        roots += [packages.parse_member(package, one.member) for one in related if one.role == role]
    return "\n\n".join(filter(None, (_SlideWalker().text(root) for root in roots)))


class _SlideWalker(Walker):
    # `Fallback` repeats a shape for old programs, and `fld` is a field such as a slide's number.
    left_out = frozenset(["Fallback", "fld", "oMath", "timing"])
    paragraphs = frozenset(["p"])

    def read_characters(self, characters: str | None) -> None:
        """Only <t> holds text."""

    def visit(self, element: Element, name: str) -> None:
        if name == "t":
            self.flow.add(element.text or "")
        elif name == "br":
            self.flow.end_line()
        elif name == "r" and _is_raised(element):
            self.read_raised(element)
        elif name not in ("sp", "grpSp", "graphicFrame") or _is_slides_own(element):
            super().visit(element, name)


def _is_raised(run: Element) -> bool:
    properties = run.find("{*}rPr")
    return properties is not None and properties.get("baseline", "0")[:1] not in "-0"


def _is_slides_own(shape: Element) -> bool:
    """Whether a shape is shown, and is not one that every slide repeats."""
    placeholder = shape.find("*/{*}nvPr/{*}ph")
    is_repeated = placeholder is not None and placeholder.get("type") in _ON_EVERY_SLIDE
    return not is_repeated and shape.find("*/{*}cNvPr[@hidden='1']") is None
