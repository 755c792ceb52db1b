"""Recognise what wsdengine itself wrote, so that `annotate .` does not take it for documents."""

import re
from collections.abc import Iterable

from wsdengine.corpus.readers.tables.rows import column_key

REASON = "wsdengine's own output, which is read only when named"

_OPENINGS = re.compile(
    r"""
      <meta\ name="generator"\ content="wsdengine">    # a report
    | ·\ wsdengine</title>
    | \A\#\ generator\ =\ wsdengine                    # a CoNLL-U export
    | \tSense=[^|\n]+\|Synset=
    | <corpus\ [^>]*source="wsdengine"                 # a test set made of corrections
    | \A<corpus\ lang=(?s:.*)<wf\ pos="X">
    """,
    re.VERBOSE,
)
_MARKED_SUFFIXES = (".html", ".htm", ".conllu", ".xml")
_KEY_SUFFIXES = (".key", ".key.txt")
_KEY_LINE = re.compile(r"(\S+ ){1,2}\S*[%\d]\S*(\s|$)")


def is_file(name: str, head: str) -> bool:
    """Judged by the file's name and first characters."""
    if name.lower().endswith(_KEY_SUFFIXES):
        return bool(_KEY_LINE.match(head))
    return name.lower().endswith(_MARKED_SUFFIXES) and bool(_OPENINGS.search(head))


def is_table(columns: Iterable[object], has_text: bool) -> bool:
    """An export, a sheet of corrections, or, if it has no text, the saved answer of a command."""
    keys = set(map(column_key, columns))
    if keys >= {"corpus", "document", "version", "removed"}:  # a feed of changes
        return True
    return "sense_key" in keys and ("start_char" in keys or not has_text)
