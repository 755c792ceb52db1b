"""TEI: the edited reading of each text, described by its header."""

import math
import re
from collections.abc import Iterator

from wsdengine.corpus.readers.base import Input
from wsdengine.corpus.readers.documents import xml_flow
from wsdengine.corpus.readers.documents.flow import description
from wsdengine.corpus.readers.documents.xml_flow import Element, Walker, attribute, local_name
from wsdengine.errors import InputError
from wsdengine.records import Document

_EDITED_READINGS = ("corr", "reg", "expan", "lem")
_BREAKS = ("lb", "pb", "cb")
_HYPHENS = "-¬\xad"
_WITHIN_WORDS = frozenset([
    "abbr", "add", "am", "anchor", "app", "c", "cb", "choice", "corr", "damage", "del", "emph",
    "ex", "expan", "fw", "g", "hi", "lb", "m", "milestone", "mod", "orig", "pb", "pc", "reg",
    "seg", "sic", "subst", "supplied", "unclear",
])  # fmt: skip
"""These may mark part of a word. Any other two elements that touch hold separate words."""
_CITATIONS = ("{*}bibl", "{*}biblStruct", "{*}biblFull")
_DATES_OF_OTHER_THINGS = (
    "{*}author", "{*}editor", "{*}note", "{*}person", "{*}persName", "{*}respStmt", "{*}title",
    "{*}acquisition", "{*}provenance", "{*}additional",
)  # fmt: skip
_YEAR = re.compile(r"-?\d{4}")


def read(file: Input) -> Iterator[Document]:
    root = xml_flow.parse(file.text(is_markup=True).lstrip().encode(), "utf-8")
    if root.find(".//{*}text//{http://www.w3.org/2001/XInclude}include") is not None:
        raise InputError("its text includes other files; merge them, as `xmllint --xinclude` does")
    works = [work for work in root.iter("{*}TEI", "{*}TEI.2") if work.find("{*}text") is not None]
    if not works:
        file.skip("without a TEI <text>")
    for number, work in enumerate(works, 1):
        name = file.name if work is root else f"{file.name}:{attribute(work, 'id') or number}"
        body = work.find("{*}text")
        _mend_broken_words(body)
        yield Document(name, _TeiWalker().text(body), _metadata(work), file.source)


def _metadata(work: Element) -> dict[str, str]:
    header = work.find("{*}teiHeader")
    if header is None:
        return {}
    titles = header.findall("{*}fileDesc/{*}titleStmt/{*}title")
    authors = header.findall("{*}fileDesc/{*}titleStmt/{*}author")
    return description(
        title=_HeaderWalker().text(titles[0]) if titles else None,
        author="; ".join(_HeaderWalker().text(author) for author in authors),
        date=_date(work, header),
    )


def _date(work: Element, header: Element) -> str | None:
    """When the work was written or first printed. The file's own publication is not used."""
    dates = header.findall(".//{*}creation//{*}date")
    first_edition: list[Element] = []
    for date in header.iterfind(".//{*}sourceDesc//*"):
        if local_name(date) not in ("date", "origDate"):
            continue
        kinds = [citation.get("type", "").lower() for citation in date.iterancestors(*_CITATIONS)]
        kind = next(filter(None, kinds), "")
        is_of_other_thing = next(date.iterancestors(*_DATES_OF_OTHER_THINGS), None) is not None
        if not is_of_other_thing and not kind.startswith(("digital", "electronic")):
            (first_edition if kind == "firstedition" else dates).append(date)
    dates += work.findall("{*}text/{*}front//{*}docDate")
    dates += work.findall("{*}standOff//{*}event[@type='print']")
    written = list(filter(None, map(_date_text, first_edition)))
    return min(written or filter(None, map(_date_text, dates)), key=_year, default=None)


def _date_text(date: Element) -> str:
    text = date.get("when") or _HeaderWalker().text(date)
    return str(text or date.get("from") or date.get("notBefore") or "")


def _year(date: str) -> float:
    year = _YEAR.match(date) or _YEAR.search(date.replace("-", " "))
    return int(year[0]) if year else math.inf


def _mend_broken_words(body: Element) -> None:
    """`<lb break="no"/>` stands inside a word, so the hyphen and the spaces around it go."""
    for mark in body.iterfind(".//*[@break='no']"):
        mark.tail = (mark.tail or "").lstrip()
        previous = mark.getprevious()
        if previous is None:
            parent = mark.getparent()
            parent.text = (parent.text or "").rstrip().rstrip(_HYPHENS)
        else:
            previous.tail = (previous.tail or "").rstrip().rstrip(_HYPHENS)


class _TeiWalker(Walker):
    # `fw` is a running head, page number or catchword.
    left_out = frozenset([
        "binaryObject", "del", "desc", "figDesc", "formula", "fw", "index", "interpGrp",
        "metamark", "spanGrp", "surplus", "wit", "witDetail",
    ])  # fmt: skip
    paragraphs = frozenset([
        "ab", "argument", "byline", "castItem", "cell", "closer", "dateline", "div", "docAuthor",
        "docImprint", "epigraph", "head", "item", "label", "lg", "listBibl", "opener", "p",
        "salute", "signed", "sp", "speaker", "stage", "titlePart", "trailer", "u",
    ])  # fmt: skip
    boxes = frozenset(["figure"])

    def visit(self, element: Element, name: str) -> None:
        if _touches_another_word(element, name):
            self.flow.end_word()
        if name == "note":
            self.add_note(element)
        elif name in ("choice", "app"):
            self._read_one_of(element)
        elif name == "subst":
            for addition in element.iterfind("{*}add"):
                self.read_content(addition)
        elif name in _BREAKS:
            if element.get("break") != "no":
                self.flow.add(" ")
        elif name in ("bibl", "biblStruct") and local_name(element.getparent()) == "listBibl":
            self.read_content(element)
            self.end_paragraph()
        elif name == "l":
            self.read_content(element)
            self.flow.add(" ")
        elif name in ("w", "s", "gap", "space", "bibl"):
            self.flow.end_word()
            self.read_content(element)
        elif name == "hi" and "sup" in (element.get("rend") or element.get("rendition") or ""):
            self.read_raised(element)
        else:
            super().visit(element, name)

    def _read_one_of(self, alternatives: Element) -> None:
        readings = list(_readings(alternatives))
        edited = [reading for reading in readings if local_name(reading) in _EDITED_READINGS]
        if readings:
            self.read_content((edited or readings)[0])


class _HeaderWalker(_TeiWalker):
    # An author's entry also holds the person's ids and notes, which are not part of the name.
    left_out = _TeiWalker.left_out | {"affiliation", "email", "idno", "note"}


def _readings(alternatives: Element) -> Iterator[Element]:
    """The readings of a <choice> or an <app>, with those that are in groups."""
    for child in alternatives.iterfind("*"):
        if local_name(child) in ("rdgGrp", "choice"):
            yield from _readings(child)
        elif local_name(child) not in ("note", "wit", "witDetail"):
            yield child


def _touches_another_word(element: Element, name: str) -> bool:
    previous = element.getprevious()
    if previous is None or previous.tail or not isinstance(previous.tag, str):
        return False
    return name not in _WITHIN_WORDS and local_name(previous) not in _WITHIN_WORDS
