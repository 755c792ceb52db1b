"""Word documents, as they read with all tracked changes accepted."""

import zipfile
from collections.abc import Iterator

from wsdengine.corpus.readers import packages
from wsdengine.corpus.readers.base import Input
from wsdengine.corpus.readers.documents.word_styles import Formatting, Styles, is_hidden, is_on
from wsdengine.corpus.readers.documents.xml_flow import Element, Walker, attribute, local_name
from wsdengine.errors import InputError
from wsdengine.records import Document

_CHARACTERS = {"tab": " ", "ptab": " ", "sym": " ", "noBreakHyphen": "-"}


def read(file: Input) -> Iterator[Document]:
    package = packages.open_package(file)
    main_part = packages.parts_by_role(package, "").get("officeDocument", "word/document.xml")
    body = packages.parse_member(package, main_part).find("{*}body")
    if body is None:
        raise InputError("it is not a Word document; correct its name, or name its --format")
    related = packages.parts_by_role(package, main_part)
    styles = packages.parse_member(package, related["styles"]) if "styles" in related else None
    text = _WordWalker(_notes(package, related), Styles(styles)).text(body)
    yield file.document(text, packages.office_description(package))


def _notes(
    package: zipfile.ZipFile, related: dict[str, str]
) -> dict[tuple[str, str | None], Element]:
    """Each note, by the tag and the id that refer to it."""
    notes = {}
    for role in ("footnotes", "endnotes"):
        for note in packages.parse_member(package, related[role]) if role in related else ():
            notes[f"{local_name(note)}Reference", attribute(note, "id")] = note
    return notes


class _WordWalker(Walker):
    # `Fallback` repeats a text box for old programs, and `rt` is a pronunciation guide.
    left_out = frozenset(["Fallback", "del", "moveFrom", "oMath", "pPr", "rPr", "rt", "sdtPr"])
    boxes = frozenset(["txbxContent"])

    def __init__(self, notes: dict[tuple[str, str | None], Element], styles: Styles) -> None:
        super().__init__()
        self._styles = styles
        self._paragraph: Formatting = {}
        self._unread_notes = notes

    def read_characters(self, characters: str | None) -> None:
        """Only <t> holds text. What stands elsewhere is a field's code or a measurement."""

    def visit(self, element: Element, name: str) -> None:
        if name == "t":
            self.flow.add(element.text or "")
        elif name == "r":
            self._read_run(element)
        elif name == "p":
            self._read_paragraph(element)
        elif name == "symEx":  # An emoji, by its code point.
            self.flow.add(chr(int(attribute(element, "char") or "20", 16)))
        elif name in _CHARACTERS:
            self.flow.add(_CHARACTERS[name])
        elif name in ("br", "cr"):
            self.flow.end_line()
        elif name in ("footnoteReference", "endnoteReference"):
            note = self._unread_notes.pop((name, attribute(element, "id")), None)
            if note is not None:
                self.add_note(note)
        elif name == "altChunk":
            raise InputError("its text is in an embedded file; open it in Word and save it again")
        elif not _is_unwritten(element, name):
            super().visit(element, name)

    def _read_paragraph(self, paragraph: Element) -> None:
        self._paragraph = self._styles.of_paragraph(paragraph)
        # Word keeps a large initial letter in a paragraph of its own.
        is_initial = self._paragraph.get("dropCap") in ("drop", "margin")
        self.read_content(paragraph)
        is_end_deleted = paragraph.find("{*}pPr/{*}rPr/{*}del") is not None
        if not is_initial and not is_end_deleted:
            self.end_paragraph()

    def _read_run(self, run: Element) -> None:
        formatting = self._styles.of_run(run, self._paragraph)
        if is_hidden(formatting):
            return
        if formatting.get("vertAlign") == "superscript":
            self.read_raised(run)
        else:
            self.read_content(run)


def _is_unwritten(element: Element, name: str) -> bool:
    """A deleted row of a table, or a form's prompt such as "Click here to enter text"."""
    if name == "tr":
        return element.find("{*}trPr/{*}del") is not None
    return name == "sdt" and is_on(element.find("{*}sdtPr/{*}showingPlcHdr"))
