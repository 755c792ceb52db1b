"""EPUB: a book's chapters in reading order, as one document."""

import posixpath
import zipfile
from collections.abc import Iterator, Mapping
from urllib.parse import unquote

from wsdengine import files
from wsdengine.corpus.readers import packages
from wsdengine.corpus.readers.base import MAX_DOCUMENT_BYTES, TOO_LARGE, Input
from wsdengine.corpus.readers.documents import html
from wsdengine.corpus.readers.documents.flow import description
from wsdengine.corpus.readers.documents.xml_flow import Element
from wsdengine.errors import InputError
from wsdengine.records import Document

_ENCRYPTION = "META-INF/encryption.xml"
_NAVIGATION = frozenset(["backlink", "landmarks", "noteref", "page-list", "pagebreak", "toc"])


def read(file: Input) -> Iterator[Document]:
    package = packages.open_package(file)
    root_file = packages.parse_member(package, "META-INF/container.xml").find(".//{*}rootfile")
    index_path = "content.opf" if root_file is None else root_file.get("full-path", "")
    index = packages.parse_member(package, index_path)
    chapters = _chapters(index, posixpath.dirname(index_path))
    if _encrypted_members(package).intersection(chapters):
        raise InputError("it is encrypted (DRM); get a copy that is not")
    book = _Book()
    size = 0
    for chapter in chapters:
        data = packages.read_member(package, chapter)
        size += len(data)
        if size > MAX_DOCUMENT_BYTES:
            raise InputError(TOO_LARGE)
        book.feed(files.decode(data, declared=files.declared_encoding(data))[0])
    authors = [creator.text or "" for creator in index.iterfind(".//{*}creator")]
    metadata = description(
        title=index.findtext(".//{*}title"),
        author="; ".join(authors),
        date=index.findtext(".//{*}date"),
    )
    yield file.document(book.flow.text(), metadata)


def _chapters(index: Element, folder: str) -> list[str]:
    """The members to read. Those outside the main order, such as notes, come last."""
    paths = {
        item.get("id"): posixpath.normpath(posixpath.join(folder, unquote(item.get("href", ""))))
        for item in index.iterfind("{*}manifest/{*}item")
        if "html" in item.get("media-type", "html")
    }
    spine = sorted(index.iterfind("{*}spine/{*}itemref"), key=lambda ref: ref.get("linear") == "no")
    return [paths[ref.get("idref")] for ref in spine if ref.get("idref") in paths]


def _encrypted_members(package: zipfile.ZipFile) -> set[str]:
    """Many books encrypt only their fonts."""
    if _ENCRYPTION not in package.namelist():
        return set()
    references = packages.parse_member(package, _ENCRYPTION).iterfind(".//{*}CipherReference")
    return {unquote(reference.get("URI", "")) for reference in references}


class _Book(html.HtmlReader):
    def is_hidden(self, tag: str, attributes: Mapping[str, str]) -> bool:
        roles = attributes.get("epub:type", "").split()
        return bool(_NAVIGATION.intersection(roles)) or super().is_hidden(tag, attributes)
