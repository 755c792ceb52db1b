"""Plain text: one document a file, stored as decoded."""

from collections.abc import Iterator

from wsdengine.corpus.readers.base import Input
from wsdengine.records import Document


def read(file: Input) -> Iterator[Document]:
    yield file.document(file.text())
