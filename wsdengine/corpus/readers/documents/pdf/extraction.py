"""Open a PDF with PDFium, within the limits on size, and get its pages."""

import mmap
import re
import threading
import zlib
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from wsdengine.corpus.readers.base import MAX_DOCUMENT_BYTES, TOO_LARGE, Budget, Input
from wsdengine.corpus.readers.documents.flow import description
from wsdengine.corpus.readers.documents.pdf.page import Page
from wsdengine.corpus.readers.documents.pdf.words import PageReader
from wsdengine.errors import InputError

_PDFIUM_LOCK = threading.Lock()
"""PDFium crashes if two threads call it at once."""
_DAMAGED = "it is damaged, or is not a PDF; get another copy"
_LOCKED = (pdfium_c.FPDF_ERR_PASSWORD, pdfium_c.FPDF_ERR_SECURITY)
_STREAM = re.compile(rb">>\s*stream\r?\n")
_INFLATE_BYTES = 1 << 12
_DATE = re.compile(r"(?:D:)?(\d{4})(\d\d)(\d\d)")


def extract(file: Input) -> tuple[list[Page], dict[str, str]]:
    """The pages, and the title, author and date."""
    # A file on disk may be large for its pictures, so only its text has a document's limit.
    if file.path:
        with mmap.mmap(file.stream.fileno(), 0, access=mmap.ACCESS_READ) as data:
            _check(data, file.budget)
    else:
        _check(file.data(), file.budget)
    try:
        with (
            _PDFIUM_LOCK,
            closing(pdfium.PdfDocument(file.stream if file.path else file.data())) as pdf,
        ):
            return list(_pages(pdf)), _metadata(pdf)
    except pdfium.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise InputError("it is encrypted; save a copy with no password") from None
        raise InputError(_DAMAGED) from None


def _check(data: bytes | mmap.mmap, budget: Budget) -> None:
    """PDFium would read part of a file that was cut short, and inflate a stream of any size."""
    if data.rfind(b"%%EOF") <= data.rfind(b"endobj"):
        raise InputError(_DAMAGED)
    for stream in _STREAM.finditer(data):
        dictionary = data[max(stream.start() - 2000, 0) : stream.start()].rpartition(b" obj")[2]
        if re.search(rb"/Subtype\s*/Image|/EmbeddedFile", dictionary):
            continue  # Reading text never inflates these.
        inflater = zlib.decompressobj()
        size = 0
        for start in range(stream.end(), len(data), _INFLATE_BYTES):
            try:
                inflated = len(inflater.decompress(data[start : start + _INFLATE_BYTES]))
            except zlib.error:
                break  # It is not deflated.
            budget.spend(inflated)
            size += inflated
            if size > MAX_DOCUMENT_BYTES:
                raise InputError(TOO_LARGE)
            if inflater.eof:
                break


def _metadata(pdf: Any) -> dict[str, str]:
    date = _DATE.match(pdf.get_metadata_value("CreationDate"))
    return description(
        title=pdf.get_metadata_value("Title"),
        author=pdf.get_metadata_value("Author"),
        date="-".join(date.groups()) if date else None,
    )


def _pages(pdf: Any) -> Iterator[Page]:
    characters = 0
    for index in range(len(pdf)):
        with closing(pdf[index]) as source, closing(source.get_textpage()) as text_page:
            characters += text_page.count_chars()
            if characters > MAX_DOCUMENT_BYTES:
                raise InputError(TOO_LARGE)
            yield PageReader(source, text_page).page(index + 1)
