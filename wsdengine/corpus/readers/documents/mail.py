"""E-mail: what each message's sender wrote, with its headers as metadata."""

import email
import email.policy
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from email.headerregistry import BaseHeader
from email.message import EmailMessage
from email.utils import parsedate_to_datetime
from functools import lru_cache
from typing import IO, NamedTuple

from wsdengine import files
from wsdengine.corpus.readers.base import MAX_DOCUMENT_BYTES, TOO_LARGE, Input
from wsdengine.corpus.readers.documents import html, quoted_replies
from wsdengine.corpus.readers.documents.flow import description
from wsdengine.corpus.readers.layouts import catalogue
from wsdengine.errors import InputError, first_line
from wsdengine.records import Document

_SEPARATOR = re.compile(rb"From \S* .*\d:\d\d")
_ESCAPED_FROM = re.compile(rb"^>(>*From )", re.MULTILINE)
_FORWARD_SUBJECT = re.compile(r"\s*(\[.*?\]\s*)?(fwd?|wg|tr|rv):", re.IGNORECASE)
_REPLY_SUBJECT = re.compile(r"\s*(\[.*?\]\s*)?(re|aw|sv|antw|r) ?:", re.IGNORECASE)
_SOFT_BREAK = re.compile(r"^(?!>|-- \n)(.*) \n(?!>|\n|-- \n|\Z)", re.MULTILINE)
"""In flowed text, a space ends a line that goes on. A quotation never runs into its answer."""
_ENCRYPTED_TYPES = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_QUOTE_CLASSES = frozenset(["gmail_quote", "yahoo_quoted", "protonmail_quote"])
_HOLDS_MORE_THAN_QUOTATIONS = re.compile(r"<blockquote[^<>]*gmail_quote|-- ?Forwarded [Mm]essage")
"""Such a message has answers between its quotations, or a forward, in an element of that class."""
_SIGNATURE_IN_HTML = re.compile(r"(?m)(^|>)--( |&nbsp;|\xa0)(<|$)")
_LONGEST_ID = 250
_LONGEST_PARSED_HEADER = 4000


class _Kind(NamedTuple):
    """What decides how a message's body is read."""

    is_forward: bool
    is_reply: bool
    marks_signature: bool


def read_message(file: Input) -> Iterator[Document]:
    yield _document(file, file.data())


def read_mailbox(file: Input) -> Iterator[Document]:
    """A message is named by its Message-ID, which stays the same when others are deleted."""
    if not _SEPARATOR.match(file.head().lstrip(b"\xef\xbb\xbf \r\n")):
        raise InputError(
            "it is not a mailbox, as it does not begin with 'From '; name its --format"
        )
    used_ids = {""}
    for position, data in enumerate(_messages(file.stream), 1):
        name = f"{file.name}:{position}"
        try:
            if len(data) > MAX_DOCUMENT_BYTES:
                raise InputError(TOO_LARGE)
            document = _document(file, _ESCAPED_FROM.sub(rb"\1", data))
        except InputError as error:
            file.notes.fail(name, str(error), file.source)
            continue
        except (ValueError, LookupError, RecursionError) as error:
            reason = f"it is damaged ({first_line(error)}); get another copy"
            file.notes.fail(name, reason, file.source)
            continue
        message_id = document.metadata.get("message_id", "")
        if message_id not in used_ids and len(message_id) <= _LONGEST_ID:
            used_ids.add(message_id)
            name = message_id
        yield replace(document, name=name)


def _messages(stream: IO[bytes]) -> Iterator[bytes]:
    """The standard library's mailbox needs a path, which a member of an archive lacks."""
    message = bytearray()
    while line := stream.readline(1 << 20):
        if _SEPARATOR.match(line.removeprefix(b"\xef\xbb\xbf")):
            if message.strip():
                yield bytes(message)
            message.clear()
        elif len(message) <= MAX_DOCUMENT_BYTES:
            message += line
    if message.strip():
        yield bytes(message)


@lru_cache(maxsize=64)
def _parsed_header(name: str, value: str) -> BaseHeader:
    """The standard library parses Content-Type anew at each use, and is slow if it is long."""
    if len(value) > _LONGEST_PARSED_HEADER:
        raise InputError(f"it is damaged, as its {name} header runs on; get another copy")
    header: BaseHeader = email.policy.default.header_factory(name, value)
    return header


_POLICY = email.policy.default.clone(header_factory=_parsed_header)


def _document(file: Input, data: bytes) -> Document:
    if encoding := files.byte_order_mark(data):  # An editor has saved it.
        data = files.decode(data, encoding)[0].encode()
    message = email.message_from_bytes(data, policy=_POLICY)
    if not message.keys():
        raise InputError("it is not an e-mail, as it has no headers; name its --format")
    subject = _header(message, "subject")
    answers_another = _header(message, "in-reply-to") or _header(message, "references")
    kind = _Kind(
        is_forward=bool(_FORWARD_SUBJECT.match(subject)),
        is_reply=bool(answers_another or _REPLY_SUBJECT.match(subject)),
        marks_signature=catalogue.is_on(file.options.layout),
    )
    texts = _body_texts(message, file.options.encoding, kind)
    if kind.marks_signature:
        # A second blank line shows the layout `signature` where such a text ends.
        texts = [text + "\n" if "\n-- \n" in f"\n{text}" else text for text in texts]
    body = "\n\n".join(text for text in texts if text).rstrip("\n")
    return file.document(body, _metadata(message))


def _metadata(message: EmailMessage) -> dict[str, str]:
    subject = _header(message, "subject")
    sender = _header(message, "from")
    date = _header(message, "date")
    try:
        date = parsedate_to_datetime(date).isoformat()
    except (ValueError, OverflowError):
        date = ""
    attachments = [part.get_filename() or "" for part in message.walk()]
    fields = {
        "title": subject,
        "author": sender,
        "date": date,
        "subject": subject,
        "from": sender,
        "to": _header(message, "to"),
        "cc": _header(message, "cc"),
        "message_id": _header(message, "message-id").strip().strip("<>"),
        "in_reply_to": _header(message, "in-reply-to").strip().strip("<>"),
        "attachments": "; ".join(name for name in attachments if name),
    }
    return description(**fields)


def _header(message: EmailMessage, name: str) -> str:
    """Decoded, but not parsed as an address or an id, which fails on much real mail."""
    for key, value in message.raw_items():
        if key.lower() == name:
            text = " ".join(files.decode(value.encode(errors="surrogateescape"))[0].split())
            if "=?" not in text:  # Nothing is encoded, and the parser is slow on a long header.
                return text
            return str(email.policy.default.header_factory("comments", text))
    return ""


def _body_texts(part: EmailMessage, encoding: str | None, kind: _Kind) -> list[str]:
    """The text that a mail program would show. Attachments are not read."""
    content_type = part.get_content_type()
    if content_type in _ENCRYPTED_TYPES:
        raise InputError("it is encrypted; save it decrypted from your mail program")
    if part.is_attachment():
        return []
    if not part.is_multipart():
        if content_type.startswith("multipart/"):
            raise InputError("it is damaged, as its parts cannot be told apart; get another copy")
        return _texts(part, encoding, kind) if content_type in ("text/plain", "text/html") else []
    children = [child for child in part.get_payload() if isinstance(child, EmailMessage)]
    bodies = [_body_texts(child, encoding, kind) for child in children]
    if content_type == "multipart/alternative":
        # The plainest comes first, but some senders leave it blank.
        return next((texts for texts in bodies if any(texts)), [])
    return [text for texts in bodies for text in texts]


def _texts(part: EmailMessage, encoding: str | None, kind: _Kind) -> list[str]:
    data = part.get_payload(decode=True)
    assert isinstance(data, bytes)
    charset = files.encoding_of_label(part.get_content_charset())
    # These two are made of ASCII's bytes, so they would pass for UTF-8.
    if (part.get_content_charset() or "").startswith(("iso-2022-jp", "utf-16")):
        encoding = encoding or part.get_content_charset()
    text = files.decode(data, encoding, charset)[0].replace("\r\n", "\n").replace("\r", "\n")
    if part.get_content_type() == "text/html":
        page = html.HtmlReader() if kind.is_forward else _Reply(text)
        page.feed(text)
        has_signature = kind.marks_signature and _SIGNATURE_IN_HTML.search(text)
        text = page.flow.text()
        if has_signature:  # HTML's layout has dropped the space that tells it from a rule.
            text = re.sub(r"(?m)^--\xa0?$", "-- ", text)
    elif str(part.get_param("format")).lower() == "flowed":
        joint = "" if str(part.get_param("delsp")).lower() == "yes" else " "
        text = _SOFT_BREAK.sub(rf"\1{joint}", text)
        # A space before ">" says that the line is not quoted. A second one keeps it so.
        text = text.replace("\n >", "\n  >")
    if "-----BEGIN PGP MESSAGE-----" in text[:200]:
        raise InputError("it is encrypted; save it decrypted from your mail program")
    if kind.is_forward:
        return quoted_replies.forwarded_texts(text)
    return quoted_replies.new_texts(text, kind.is_reply)


class _Reply(html.HtmlReader):
    """Each quotation becomes a line of ">", as it would be in plain text."""

    def __init__(self, markup: str) -> None:
        super().__init__()
        self._trusts_any_tag = not _HOLDS_MORE_THAN_QUOTATIONS.search(markup)

    def is_hidden(self, tag: str, attributes: Mapping[str, str]) -> bool:
        classes = attributes.get("class", "").split()
        has_quote_class = not _QUOTE_CLASSES.isdisjoint(classes)
        is_quote = has_quote_class and (self._trusts_any_tag or tag == "blockquote")
        if is_quote or attributes.get("type") == "cite":
            self.flow.add_verbatim("\n>\n")
            return True
        return super().is_hidden(tag, attributes)
