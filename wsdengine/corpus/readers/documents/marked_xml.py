"""The two XML formats of sense-tagged test sets: all-words and lexical sample."""

import re
from collections.abc import Iterator
from html.entities import html5
from pathlib import PurePosixPath
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from wsdengine.corpus.readers.base import Input
from wsdengine.corpus.readers.documents.tokenised import TokenisedText
from wsdengine.errors import InputError
from wsdengine.records import Document, GivenWord
from wsdengine.text.english.morphology import pos_letter
from wsdengine.text.segmenting.tokens import gap_before

_LONGEST_ENTITY = 64
_OTHER_XML = (
    "it is not TEI, all-words or lexical-sample XML; extract its text, or give --format text"
)


def read(file: Input) -> Iterator[Document]:
    is_empty = True
    for element, parent in _elements(file):
        is_empty = False
        if element.tag == "text":
            yield _all_words(element, file)
        else:
            yield _lexical_sample(element, parent, file)
    if is_empty:
        raise InputError(_OTHER_XML)


def _required(element: Element, attribute: str) -> str:
    if value := element.get(attribute):
        return value
    raise InputError(f"a <{element.tag}> has no '{attribute}' attribute; add it")


def _all_words(element: Element, file: Input) -> Document:
    if element.find(".//sentence") is None and len(element):
        raise InputError(_OTHER_XML)
    text = TokenisedText()
    for sentence in element.iter("sentence"):
        tokens = [(token, word) for token in sentence if (word := (token.text or "").strip())]
        for position, (token, word) in enumerate(tokens):
            if position:
                text.append(gap_before(word))
            else:
                text.begin_sentence()
            start = text.append(word)
            source_id = _required(token, "id") if token.tag == "instance" else None
            lemma = token.get("lemma") or word
            pos = pos_letter(token.get("pos", ""))
            text.words.append(
                GivenWord(
                    start, text.length, lemma, pos, is_target=bool(source_id), source_id=source_id
                )
            )
    return text.document(_required(element, "id"), file.source)


def _lexical_sample(instance: Element, lexelt: Element, file: Input) -> Document:
    name = _required(instance, "id")
    context = instance.find("context")
    if context is None or context.find("head") is None:
        raise InputError(f"instance {name} has no <head> in a <context>; mark its target")
    item = _required(lexelt, "item")
    # An item is written bank.n or bank-n, or as a bare lemma with a `pos` attribute.
    dotted = item if "." in item else item.replace("-", ".", 1)
    lemma, _, suffix = dotted.rpartition(".")
    pos = pos_letter(suffix) or pos_letter(lexelt.get("pos", ""))
    if not pos:
        raise InputError(f"the item of instance {name} has no part of speech; write it as bank.n")
    text = (context.text or "").lstrip()
    targets: list[GivenWord] = []
    for child in context:
        word = "".join(child.itertext()).strip()
        tail = child.tail or ""
        # These files have often lost the spaces around <head>.
        if text[-1:].isalnum():
            text += " "
        if tail[:1].isalnum():
            tail = " " + tail
        if child.tag == "head" and word and not targets:
            end = len(text) + len(word)
            targets.append(GivenWord(len(text), end, lemma or suffix, pos, source_id=name))
        text += word + tail
    return Document(name, text.rstrip(), {"item": item}, file.source, given_words=targets)


def _elements(file: Input) -> Iterator[tuple[Element, Element]]:
    """Each finished <text>, and each <instance> of a <lexelt>, with its parent."""
    builder = TreeBuilder()
    parser = expat.ParserCreate()
    open_elements: list[Element] = []
    finished: list[tuple[Element, Element]] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        open_elements.append(builder.start(tag, attributes))

    def end(tag: str) -> None:
        element = builder.end(tag)
        open_elements.pop()
        if not open_elements:
            return
        parent = open_elements[-1]
        if tag == "text" or (tag == "instance" and parent.tag == "lexelt"):
            parent.remove(element)  # The tree never holds more than one document.
            finished.append((element, parent))

    parser.buffer_text = True
    parser.StartElementHandler = start
    parser.EndElementHandler = end
    parser.CharacterDataHandler = builder.data
    _confine_entities(parser, builder, file)
    with file.lines(is_markup=True) as stream:
        try:
            block = stream.read(1 << 16).lstrip()
            while block:
                parser.Parse(block)
                yield from finished
                finished.clear()
                block = stream.read(1 << 16)
            parser.Parse("", True)
        except expat.ExpatError as error:
            raise InputError(f"it is not well-formed XML ({error}); correct it") from None
    yield from finished


def _confine_entities(parser: expat.XMLParserType, builder: TreeBuilder, file: Input) -> None:
    """Entities may only stand for a few characters, and the only other file read is the DTD."""

    def declare(name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        if (
            value is None
            or len(value) > _LONGEST_ENTITY
            or re.search(r"[&%][^\W\d][\w.-]*;", value)
        ):
            raise InputError(
                f"its entity '{name}' is external, nested or long, which is not allowed; "
                "write the text out in its place"
            )

    def read_dtd(context: str | None, base: str | None, system_id: str | None, _: object) -> int:
        name = PurePosixPath(system_id or "").name
        dtd = file.path.parent / name if file.path and name.lower().endswith(".dtd") else None
        if dtd and dtd.is_file() and not dtd.is_symlink():
            parser.ExternalEntityParserCreate(context).Parse(dtd.read_bytes(), True)
        return 1

    def undeclared(name: str, is_parameter: bool) -> None:
        if f"{name};" not in html5:
            raise InputError(f"its entity '&{name};' is not declared; put its DTD beside it")
        builder.data(html5[f"{name};"])

    parser.SetParamEntityParsing(expat.XML_PARAM_ENTITY_PARSING_ALWAYS)
    parser.UseForeignDTD(True)
    parser.EntityDeclHandler = declare
    parser.ExternalEntityRefHandler = read_dtd
    parser.SkippedEntityHandler = undeclared
