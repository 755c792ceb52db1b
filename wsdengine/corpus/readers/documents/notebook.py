"""Jupyter notebooks: the prose of their Markdown cells."""

import json
from collections.abc import Iterator

from wsdengine.corpus.readers.base import Input
from wsdengine.corpus.readers.documents import markdown
from wsdengine.errors import InputError, first_line
from wsdengine.records import Document


def read(file: Input) -> Iterator[Document]:
    try:
        notebook = json.loads(file.text())
        # Before version 4 of the format, the cells were in worksheets.
        cells = [
            cell for sheet in notebook.get("worksheets", [notebook]) for cell in sheet["cells"]
        ]
        prose = [cell for cell in cells if cell["cell_type"] in ("markdown", "heading")]
        sources = ["".join(cell["source"]) for cell in prose]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise InputError(
            f"it is not a valid notebook ({first_line(error)}); save it again from Jupyter"
        ) from None
    yield file.document("\n\n".join(filter(None, map(markdown.prose, sources))))
