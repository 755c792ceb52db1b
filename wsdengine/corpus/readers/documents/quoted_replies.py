"""Take the earlier messages that an e-mail quotes out of its text.

Text is dropped only where a mail program has marked it as quoted. A memo or an itinerary also has
lines such as "From:" and "Date:", and is kept.
"""

import re
from collections.abc import Iterator

_QUOTED_LINES = re.compile(r"(?:^ ?>.*\n?)+", re.MULTILINE)
_NOT_A_QUOTATION = re.compile(r" ?>(=|[$£€]?\d|From ).*\n?")
"""A single line such as ">5 mg is too much"."""
_QUOTE_MARKS = re.compile(r"^ ?>[> ]*", re.MULTILINE)
_ATTRIBUTION = re.compile(
    r"""
    ^(?:
        (?:On|Am|Le|El|Il|Em|Op)\ [^\n\d]*\d[^\n]*\n(?=[^\n]*@|wrote:)[^\n]*  # wrapped in two
      | (?:On|Am|Le|El|Il|Em|Op)\ (?=[^\n]*(?:@|\d:\d\d))[^\n]*
      | [^\n]*\b(?:wrote|writes)
    ):[ ]*\n\s*(?=^[ ]?>|\Z)
    """,
    re.MULTILINE | re.VERBOSE,
)
"""A line such as "On Monday, Ann wrote:", before a quotation."""
_HEADER_BLOCK = re.compile(
    r"""
    ^(?:
        (?P<banner>
            [ ]*-{2,}+[ ]*(?:Original[ ]message[ ]*-|Forwarded[ ](?:message|by)\b).*
          | Begin[ ]forwarded[ ]message:[ ]*
        )\n\s*
      | (?:_{10,}+\s*+)?(?=\*?(?:From|Von|De|Da|Van)[ ]?:)
    )
    (?:[ ]*\*?[\w-]+(?:[ ]el)?[ ]?:.*\n(?:[ \t]+\S.*\n)*)*
    """,
    re.MULTILINE | re.VERBOSE | re.IGNORECASE,
)
"""Lines that may be the headers with which Outlook and others introduce a copied message."""
_SUBJECT = re.compile(r"(?im)^\W{0,9}(Subject|Betreff|Objet|Asunto|Oggetto|Onderwerp) ?:")
_SENT = re.compile(r"(?im)^\W{0,9}(Sent|Gesendet|Envoyé|Enviado( el)?|Inviato|Verzonden) ?:.*\d")
_DATE_AND_TIME = re.compile(r"(?im)^\W{0,9}(Date|Datum|Fecha|Data) ?:.*\d:\d\d")
_BLANK_LINES = re.compile(r"\n\s*\n")


def new_texts(body: str, is_reply: bool) -> list[str]:
    """What the sender wrote above, between or below the quotations, and then what they forward."""
    body += "\n"
    forwarded: list[str] = []
    if copied := next(_copied_headers(body, is_reply), None):
        before, after = body[: copied.start()], body[copied.end() :]
        if "forwarded" in (copied["banner"] or "").lower():
            body, forwarded = before, forwarded_texts(body[copied.start() :])
        elif after.lstrip().startswith(">"):  # The copy is marked line by line, so answers show.
            body = f"{before}\n{after}"
        else:
            body = before
    written = _QUOTED_LINES.sub(_unless_quoted, _ATTRIBUTION.sub("", body))
    return [_tidied(written), *forwarded]


def forwarded_texts(body: str) -> list[str]:
    """The messages in a forward. They are its point, so only their headers are taken out."""
    unquoted = _QUOTE_MARKS.sub("", _ATTRIBUTION.sub("", body + "\n"))
    texts = []
    start = 0
    for headers in _copied_headers(unquoted, is_reply=True):
        texts.append(unquoted[start : headers.start()])
        start = headers.end()
    return [_tidied(text) for text in [*texts, unquoted[start:]]]


def _copied_headers(body: str, is_reply: bool) -> Iterator[re.Match[str]]:
    """The blocks of headers that a mail program surely wrote."""
    for block in _HEADER_BLOCK.finditer(body):
        if is_reply:
            says_when = _SENT.search(block[0]) or _DATE_AND_TIME.search(block[0])
        else:  # A message that only pastes another has nothing else to say.
            says_when = _SENT.search(block[0]) if block.start() else None
        if block["banner"] or (says_when and _SUBJECT.search(block[0])):
            yield block


def _unless_quoted(lines: re.Match[str]) -> str:
    return lines[0] if _NOT_A_QUOTATION.fullmatch(lines[0]) else "\n"


def _tidied(text: str) -> str:
    return _BLANK_LINES.sub("\n\n", text).strip()
