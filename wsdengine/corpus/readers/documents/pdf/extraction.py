"""Open a PDF with PDFium, and get its pages."""

import mmap
import re
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as pdfium_c

from wsdengine.corpus.readers.base import MAX_DOCUMENT_BYTES, TOO_LARGE, Input
from wsdengine.corpus.readers.documents.flow import description
from wsdengine.corpus.readers.documents.pdf.line_numbers import LineNumbers
from wsdengine.corpus.readers.documents.pdf.page import Line, Page
from wsdengine.corpus.readers.documents.pdf.words import PageReader
from wsdengine.errors import InputError

_DAMAGED = "it is damaged, or is not a PDF; get another copy"
_LOCKED = (pdfium_c.FPDF_ERR_PASSWORD, pdfium_c.FPDF_ERR_SECURITY)
_DATE = re.compile(r"(?:D:)?(\d{4})(\d\d)(\d\d)")


def extract(file: Input) -> tuple[list[Page], dict[str, str]]:
    """The pages, and the title, author and date."""
    if _is_cut_short(file):
        raise InputError(_DAMAGED)
    try:
        with closing(pdfium.PdfDocument(file.stream)) as pdf:
            return list(_pages(pdf, file)), _metadata(pdf)
    except pdfium.PdfiumError as error:
        if error.err_code in _LOCKED:
            raise InputError("it is encrypted; save a copy with no password") from None
        raise InputError(_DAMAGED) from None


def _is_cut_short(file: Input) -> bool:
    """PDFium would read such a file in part, and say nothing."""
    with mmap.mmap(file.stream.fileno(), 0, access=mmap.ACCESS_READ) as data:
        return data.rfind(b"%%EOF") <= data.rfind(b"endobj")


def _metadata(pdf: Any) -> dict[str, str]:
    date = _DATE.match(pdf.get_metadata_value("CreationDate"))
    return description(
        title=pdf.get_metadata_value("Title"),
        author=pdf.get_metadata_value("Author"),
        date="-".join(date.groups()) if date else None,
    )


def _pages(pdf: Any, file: Input) -> Iterator[Page]:
    line_numbers = LineNumbers()

    def without_line_numbers(words: list[Line]) -> list[Line]:
        kept = line_numbers.remove(words)
        return kept if len(kept) < len(words) and file.uses_layout("numbered lines") else words

    characters = 0
    for index in range(len(pdf)):
        with closing(pdf[index]) as source, closing(source.get_textpage()) as text_page:
            characters += text_page.count_chars()
            if characters > MAX_DOCUMENT_BYTES:
                raise InputError(TOO_LARGE)
            yield PageReader(source, text_page).page(index + 1, without_line_numbers)
