"""Make documents fit to store, and gather them into groups of a size for one transaction."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from wsdengine import files
from wsdengine.corpus import places
from wsdengine.corpus.corpora import LONGEST_NAME, storable
from wsdengine.corpus.plan import Incoming
from wsdengine.corpus.readers.base import MAX_DOCUMENT_BYTES, TOO_LARGE
from wsdengine.records import Document, DocumentSource, GivenWord, SourceKind

GROUP_CHARACTERS = 2_000_000
GROUP_DOCUMENTS = 2000


class AddedFields(NamedTuple):
    """What patterns and a table say of one document."""

    every: Mapping[str, str] = {}
    asked_for: Mapping[str, str] = {}
    """Those that this command's own options give. Only these may replace a stored value."""


class Prepared(NamedTuple):
    """A document that is ready to be stored, with what identifies it and its metadata."""

    incoming: Incoming
    document: Document
    metadata: dict[str, Any]
    added_metadata: AddedFields


MetadataFinder = Callable[[Incoming], AddedFields]


def groups(
    documents: Iterable[Document], finder: MetadataFinder | None = None
) -> Iterator[list[Prepared]]:
    group: list[Prepared] = []
    characters = 0
    for document in documents:
        group.append(_prepared(document, finder))
        characters += len(document.text)
        if characters >= GROUP_CHARACTERS or len(group) >= GROUP_DOCUMENTS:
            yield group
            group, characters = [], 0
    if group:
        yield group


def _prepared(document: Document, finder: MetadataFinder | None) -> Prepared:
    document = with_storable_text(document)
    name, source = storable(document.name), document.source
    if isinstance(source, str):
        source = DocumentSource(SourceKind.PYTHON, storable(source))
    incoming = Incoming(name, source, places.key_in_source(name, source), _digest(document))
    added = finder(incoming) if finder else AddedFields()
    return Prepared(incoming, document, plain(document.metadata), added)


def with_storable_text(document: Document) -> Document:
    if any(part.speaker for part in document.parts):
        parts = [part._replace(speaker=plain(part.speaker)) for part in document.parts]
        document = replace(document, parts=parts)
    text = storable(document.text)
    return document if text == document.text else replace(document, text=text)


def is_empty(document: Document) -> bool:
    return not document.text or document.text.isspace()


def refusal(document: Document) -> str | None:
    """Why a document cannot be stored, if it cannot."""
    text = document.text
    # A character takes four bytes at most, so most texts need not be encoded to be sure.
    if len(text) > MAX_DOCUMENT_BYTES // 4 and len(text.encode()) > MAX_DOCUMENT_BYTES:
        return TOO_LARGE
    if len(document.name) > LONGEST_NAME:
        return f"its id is over {LONGEST_NAME} characters long; choose another --id-column"
    return None


def _digest(document: Document) -> str:
    """A digest of the text, of any tags that came with it, and of its frame.

    Digests are stored. If they were computed differently, every stored document would seem edited.
    """
    words = document.given_words
    if words and any(word.particle for word in words):
        # Release 0.1 knew no particles, and took every word of such a text for a target.
        words = [word._replace(is_target=True) for word in words]
    tagging = "None" if words is None else f"[{', '.join(map(_spelled, words))}]"
    digest = files.digest(document.text, f"({document.sentence_starts}, {tagging})")
    if document.frame:
        # It is added at the end, so that corpus/heirs.sql can see that the text is the same.
        digest += files.digest(str([tuple(span) for span in document.frame]))
    return digest


def _spelled(word: GivenWord) -> str:
    return (
        f"Mark(start={word.start}, end={word.end}, lemma={word.lemma!r}, pos={word.pos!r}, "
        f"is_target={word.is_target}, source_id={word.source_id!r}, is_name={word.is_name})"
    )


def plain(value: Any) -> Any:
    """A value as JSON can hold it on both databases."""
    if isinstance(value, str):
        return storable(value)
    if isinstance(value, dict | Mapping):  # The first is far quicker to test.
        return {storable(str(key)): plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if value is None or isinstance(value, int):
        return value
    is_numpy = hasattr(value, "tolist")
    return plain(value.tolist() if is_numpy else str(value))
