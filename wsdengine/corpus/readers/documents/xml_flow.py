"""Gather the text of an XML document, in reading order. docx, odt and TEI build on this."""

from html.entities import html5
from typing import Any, TypeAlias

from lxml import etree

from wsdengine.corpus.readers.documents.flow import Flow
from wsdengine.errors import InputError, first_line

Element: TypeAlias = Any
"""An element of lxml, which has no type annotations."""


def parse(data: bytes, encoding: str | None = None) -> Element:
    """Entities are not expanded, and no other file or address is read."""
    parser = etree.XMLParser(
        encoding=encoding,
        resolve_entities=False,
        no_network=True,
        huge_tree=True,
        collect_ids=False,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        return etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        raise InputError(
            f"its XML is damaged ({first_line(error)}); correct it, or save it again"
        ) from None


def local_name(element: Element) -> str:
    """The tag without its namespace, which differs between versions of a format."""
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element, name: str) -> str | None:
    """An attribute by its local name. The element may be None."""
    if element is not None:
        for key, value in element.items():
            if key.rpartition("}")[2] == name:
                return str(value)
    return None


class Walker:
    """A subclass names its format's elements, and overrides `visit` for the special ones."""

    left_out: frozenset[str] = frozenset()
    paragraphs: frozenset[str] = frozenset()
    boxes: frozenset[str] = frozenset()
    """These float beside a paragraph, and are read after it so that they cut no sentence."""

    def __init__(self) -> None:
        self.flow = Flow()
        self.notes: list[Element] = []
        """Footnotes and endnotes are read last."""
        self._waiting_boxes: list[Element] = []
        self._entities: dict[str, str] = {}

    def text(self, body: Element) -> str:
        self.read_content(body)
        self.end_paragraph()
        for note in self.notes:  # A note may add another.
            self.read_content(note)
            self.end_paragraph()
        return self.flow.text()

    def visit(self, element: Element, name: str) -> None:
        if name in self.paragraphs:
            self.flow.end_paragraph()
            self.read_content(element)
            self.end_paragraph()
        elif name in self.boxes:
            self._waiting_boxes.append(element)
        else:
            self.read_content(element)

    def read_content(self, element: Element) -> None:
        self.read_characters(element.text)
        for child in element:
            if child.tag is etree.Entity:
                if child.name not in self._entities:
                    self._entities[child.name] = _entity_text(child)
                self.flow.add(self._entities[child.name])
            elif (name := local_name(child)) not in self.left_out:
                self.visit(child, name)
            self.read_characters(child.tail)

    def read_characters(self, characters: str | None) -> None:
        if characters:
            self.flow.add(characters)

    def read_raised(self, element: Element) -> None:
        self.flow.begin_superscript()
        self.read_content(element)
        self.flow.end_superscript()

    def add_note(self, note: Element) -> None:
        self.notes.append(note)
        self.flow.end_word()

    def end_paragraph(self) -> None:
        self.flow.end_paragraph()
        boxes, self._waiting_boxes = self._waiting_boxes, []
        for box in boxes:
            self.read_content(box)
            self.end_paragraph()


def _entity_text(entity: Element) -> str:
    """An entity may stand for a little plain text, declared in the file or known from HTML."""
    declarations = entity.getroottree().docinfo.internalDTD
    for declared in declarations.iterentities() if declarations is not None else ():
        text = declared.content or ""
        if declared.name == entity.name and 0 < len(text) <= 200 and not set(text) & set("<&"):
            return str(text)
    if f"{entity.name};" in html5:
        return html5[f"{entity.name};"]
    raise InputError(
        f"its entity '&{entity.name};' is undeclared, external, nested or long; "
        "write the text out in its place"
    )
