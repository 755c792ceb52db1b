"""Take the earlier messages that an e-mail quotes out of its text."""

import re

_QUOTED_LINE = re.compile(r"^ ?>.*\n?", re.MULTILINE)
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
_EMBEDDED_HEADERS = re.compile(
    r"""
    ^(?:
        [ ]*-{2,}[ ]*(?:Original|Forwarded)[ ](?:message|by)\b.*\n\s*
      | Begin[ ]forwarded[ ]message:[ ]*\n\s*
      | (?:_{10,}\s*)?
        (?=\*?(?:From|Von|De|Da|Van)[ ]?:.*\n(?:.+\n){0,2}?
           \*?(?:Sent|Date|Gesendet|Envoyé|Enviado|Inviato|Verzonden)[ ]?:.*\d)
    )
    (?:[ ]*\*?[\w-]+[ ]?:.*\n(?:[ \t]+\S.*\n)*)*
    """,
    re.MULTILINE | re.VERBOSE | re.IGNORECASE,
)
"""The headers with which Outlook and others introduce a message that they copy whole."""
_BLANK_LINES = re.compile(r"\n\s*\n")


def new_text(body: str) -> str:
    """What the sender wrote, whether above, between or below the quotations."""
    body += "\n"
    forwarded = ""
    if copied := _EMBEDDED_HEADERS.search(body):
        if "forwarded" in copied[0].partition("\n")[0].lower():
            forwarded = forwarded_text(body[copied.start() :])
        body = body[: copied.start()]
    written = _QUOTED_LINE.sub("\n", _ATTRIBUTION.sub("", body))
    return _tidied(f"{written}\n\n{forwarded}")


def forwarded_text(body: str) -> str:
    """A forwarded message is the point of the e-mail, so only its headers are taken out."""
    unquoted = _QUOTE_MARKS.sub("", _ATTRIBUTION.sub("", body + "\n"))
    return _tidied(_EMBEDDED_HEADERS.sub("\n", unquoted))


def _tidied(text: str) -> str:
    return _BLANK_LINES.sub("\n\n", text).strip()
