"""The registry of the file formats that can be read.

To add one, write a module in `readers/` and give it a line in `FORMATS`. Its function takes an
`Input`, and yields `file.document(text)`, or a `Row` for each row of a table. It raises
`InputError` for a file that it cannot use.

Readers are named here and imported only when a file needs them, because `--help` loads this module.
"""

import pkgutil
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any, cast

from wsdengine.errors import missing_extra


@dataclass(frozen=True)
class Format:
    name: str
    """What `--format` calls it."""
    suffixes: tuple[str, ...]
    read: str
    """The reader, as `module:function` in `wsdengine.corpus.readers`."""
    is_binary: bool = False
    """A file that is not text is skipped, unless its format is binary."""
    extra: str | None = None
    """The extra that installs the library that the reader imports."""
    opening: str | None = None
    """A pattern for how such a file begins, if that is a surer sign than its name."""
    is_capped: bool = False
    """Whether it is read in another process, because a small file can take a great deal to read."""
    is_plain_without_layouts: bool = False
    """Release 0.2 read it as plain text, so a corpus that uses no layouts still does."""

    def reader(self) -> Callable[..., Iterable[Any]]:
        """Import the function that reads this format."""
        try:
            function = pkgutil.resolve_name(f"wsdengine.corpus.readers.{self.read}")
        except ModuleNotFoundError:
            if self.extra is None:
                raise
            raise missing_extra(f"Reading {self.name}", self.extra) from None
        return cast(Callable[..., Iterable[Any]], function)


_SENSE_TAGGED_OPENING = r"(?s)\s*(?=<).*?<corpus\b.*<(lexelt|sentence)\b"
_TEI_OPENING = (
    r"(?s)(\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^[>]*(\[.*?\]\s*)?>)*+<(\w+:)?(TEI|teiCorpus)\b"
)
_MAIL_HEADER = r"[\w-]+:.*\n([ \t].*\n)*"
_MESSAGE_OPENING = (
    # There are two headers at least, and one is in a form that only a mail program writes.
    rf"(?i)(?={_MAIL_HEADER}[\w-]+:)({_MAIL_HEADER})*?"
    r"(received: from \S+\s+([(\[]|by\s)"
    r"|(mime-version: 1\.0|message-id: <[^>\n]+>)[ \t]*[(\r\n])"
)
_MAILBOX_OPENING = r"From \S+ .*\d:\d\d.*\n[\w-]+: "

FORMATS = (
    Format("text", (".txt",), "documents.plain:read"),
    Format("markdown", (".md", ".markdown"), "documents.markdown:read"),
    Format("html", (".html", ".htm", ".xhtml"), "documents.html:read"),
    Format("ipynb", (".ipynb",), "documents.notebook:read", is_plain_without_layouts=True),
    Format(
        "latex",
        (".tex", ".ltx"),
        "documents.latex:read",
        is_capped=True,
        is_plain_without_layouts=True,
    ),
    Format("csv", (".csv",), "tables.delimited:read_csv"),
    Format("tsv", (".tsv", ".tab"), "tables.delimited:read_tsv"),
    Format(
        "xlsx", (".xlsx", ".xlsm"), "tables.xlsx:read", is_binary=True, is_capped=True, extra="xlsx"
    ),
    Format("jsonl", (".jsonl", ".ndjson"), "tables.json_rows:read_lines"),
    Format("json", (".json",), "tables.json_rows:read"),
    Format(
        "parquet",
        (".parquet", ".pq"),
        "tables.parquet:read",
        is_binary=True,
        is_capped=True,
        extra="parquet",
    ),
    Format("conllu", (".conllu",), "documents.conllu:read"),
    Format("xml", (".xml",), "documents.marked_xml:read", opening=_SENSE_TAGGED_OPENING),
    Format("tei", (".tei",), "documents.tei:read", is_capped=True, opening=_TEI_OPENING),
    Format(
        "pdf",
        (".pdf",),
        "documents.pdf:read",
        is_binary=True,
        is_capped=True,
        extra="documents",
        opening=r"\s*%PDF-\d",
    ),
    Format("docx", (".docx", ".docm"), "documents.docx:read", is_binary=True, is_capped=True),
    Format(
        "pptx", (".pptx", ".pptm", ".ppsx"), "documents.pptx:read", is_binary=True, is_capped=True
    ),
    Format("odt", (".odt",), "documents.odt:read", is_binary=True, is_capped=True),
    Format(
        "rtf",
        (".rtf",),
        "documents.rtf:read",
        is_binary=True,
        is_capped=True,
        extra="documents",
        opening=r"\{\\rtf",
    ),
    Format("epub", (".epub",), "documents.epub:read", is_binary=True, is_capped=True),
    Format("eml", (".eml",), "documents.mail:read_message", opening=_MESSAGE_OPENING),
    Format("mbox", (".mbox", ".mbx"), "documents.mail:read_mailbox", opening=_MAILBOX_OPENING),
    Format("srt", (".srt",), "documents.subtitles:read_srt", extra="documents"),
    Format(
        "vtt", (".vtt",), "documents.subtitles:read_vtt", extra="documents", opening=r"WEBVTT\s"
    ),
)

BY_NAME = {format.name: format for format in FORMATS}
_BY_SUFFIX = {suffix: format for format in FORMATS for suffix in format.suffixes}


def recognise(file_name: str, opening: str) -> Format:
    """A file's format, by its first characters or else its name. The default is plain text."""
    for format in FORMATS:
        if format.opening and re.match(format.opening, opening):
            return format
    return _BY_SUFFIX.get(PurePosixPath(file_name).suffix.lower(), BY_NAME["text"])
