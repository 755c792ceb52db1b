"""PDF: its text in reading order, with a part for each page.

A PDF holds letters at positions, and no paragraphs. `extraction` opens it, `words` gets each
page's lines, `line_numbers` drops any numbers beside them, `order` puts them in order, `margins`
takes out running heads and footnotes, and `paragraphs` joins what is left.
"""

from collections.abc import Iterator

from wsdengine.corpus.readers.base import Input
from wsdengine.corpus.readers.documents.pdf import extraction, margins, order, paragraphs
from wsdengine.errors import InputError
from wsdengine.records import Document, Problem

_USE_OCR = "give it a layer of text with an OCR program, such as OCRmyPDF"
_MOST_UNMAPPED = 0.3
_LISTED_PAGES = 10


def read(file: Input) -> Iterator[Document]:
    pages, metadata = extraction.extract(file)
    for page in pages:
        page.lines = order.reading_order(page.lines)
    margins.remove_running_lines(pages)
    scanned = [page.number for page in pages if page.is_picture and not page.lines]
    if scanned and not any(page.lines for page in pages):
        raise InputError(f"it is scanned, and has pictures of its text; {_USE_OCR}")
    margins.set_footnotes_aside(pages)
    text, parts = paragraphs.join(pages)
    if text.count("\ufffd") > _MOST_UNMAPPED * len(text):
        raise InputError(f"its fonts do not say which letters they draw; {_USE_OCR}")
    if scanned:
        listed = ", ".join(map(str, scanned[:_LISTED_PAGES]))
        more = " and more" if len(scanned) > _LISTED_PAGES else ""
        reason = f"scanned, or only a picture: page {listed}{more}"
        file.notes.skipped.append(Problem(f"part of {file.name}", reason))
    yield file.document(text, metadata, parts)
