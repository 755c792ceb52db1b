"""TEI: the edited reading of each text, described by its header."""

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
_END_OF_BROKEN_WORD = re.compile(r"[-¬\xad]?\s*\Z")
_DATE_PATHS = (
    ".//{*}creation//{*}date",
    ".//{*}sourceDesc//{*}date",
    ".//{*}publicationStmt//{*}date",
)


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
    # When the work was written says more than when it was encoded.
    dates = [date for path in _DATE_PATHS for date in header.findall(path)]
    return description(
        title=_TeiWalker().text(titles[0]) if titles else None,
        author="; ".join(_TeiWalker().text(author) for author in authors),
        date=(dates[0].get("when") or _TeiWalker().text(dates[0])) if dates else None,
    )


def _mend_broken_words(body: Element) -> None:
    """`<lb break="no"/>` stands inside a word, so the hyphen and the spaces around it go."""
    for mark in body.iterfind(".//*[@break='no']"):
        mark.tail = (mark.tail or "").lstrip()
        previous = mark.getprevious()
        if previous is None:
            parent = mark.getparent()
            parent.text = _END_OF_BROKEN_WORD.sub("", parent.text or "")
        else:
            previous.tail = _END_OF_BROKEN_WORD.sub("", previous.tail or "")


class _TeiWalker(Walker):
    # `fw` is a running head, page number or catchword.
    left_out = frozenset([
        "binaryObject", "del", "desc", "figDesc", "formula", "fw", "index", "interpGrp",
        "metamark", "spanGrp", "surplus",
    ])  # fmt: skip
    paragraphs = frozenset([
        "ab", "argument", "byline", "castItem", "cell", "closer", "dateline", "div", "docAuthor",
        "docImprint", "epigraph", "head", "item", "label", "lg", "opener", "p", "salute", "signed",
        "sp", "speaker", "stage", "titlePart", "trailer", "u",
    ])  # fmt: skip
    boxes = frozenset(["figure"])

    def visit(self, element: Element, name: str) -> None:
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
        elif name == "l":
            self.read_content(element)
            self.flow.add(" ")
        elif name in ("w", "s", "gap", "space", "forename", "surname"):
            self.flow.end_word()
            self.read_content(element)
        elif name == "hi" and "sup" in (element.get("rend") or element.get("rendition") or ""):
            self.read_raised(element)
        else:
            super().visit(element, name)

    def _read_one_of(self, alternatives: Element) -> None:
        edited = [child for child in alternatives if local_name(child) in _EDITED_READINGS]
        if readings := edited or list(alternatives):
            self.read_content(readings[0])
