"""Hide what is in a text but no part of its prose. Every character keeps its offset."""

import re

import numpy as np

WORD_JOINER = "\u2060"
"""Stands in for the line break inside a hyphenated word. Folding a word removes it."""

_NAME = r"[A-Za-z][\w:\-]{0,30}"
_VALUE = r"""(?:"[^"<>\n]{0,2000}"|'[^'<>\n]{0,2000}'|[^\s"'<>]{1,2000})"""
_TAG = re.compile(
    r"<(?:!--[^<\n]{0,2000}?--"
    r"|(?i:(script|style|code)\b)[^<>\n]{0,200}>[^<\n]{0,2000}</(?i:\1)"
    rf"|/?{_NAME}(?: +{_NAME}={_VALUE}(?: +{_NAME}(?:={_VALUE})?){{0,30}})? */?"
    r")>"
)
_CODE_SPAN = re.compile(r"`(?<![\w`]`)`?(?:[A-Za-z0-9][^`'’\n]{0,80}|'[^`'\n]{1,80}')`(?!\w)")
_NOT_IN_NAME = re.compile(r"[^A-Za-z`]")
_LINE_END_HYPHEN = re.compile(r"[\-‐\u00ad](?<=[^\W\d_].)([ \t]{0,3}\r?\n[ \t]{0,40})(?=[^\W\d_])")


def readable(text: str, sentence_starts: np.ndarray) -> str:
    """The text with HTML tags blanked, `quoted code` unspaced, and broken words made whole.

    The long s of old books becomes a plain one, which is all that any tagger has learned.
    """

    def blanked(tag: re.Match[str]) -> str:
        return " " * len(tag[0])

    def mended(hyphen: re.Match[str]) -> str:
        # A sentence may begin another document, which must not change this one's last word.
        if _is_among(hyphen.end(), sentence_starts):
            return hyphen[0]
        return hyphen[0][0] + WORD_JOINER * len(hyphen[1])

    def as_one_token(code: re.Match[str]) -> str:
        return "`" + _NOT_IN_NAME.sub("x", code[0][1:-1]) + "`"

    text = _TAG.sub(blanked, text.replace("ſ", "s"))
    text = _CODE_SPAN.sub(as_one_token, text)
    return _LINE_END_HYPHEN.sub(mended, text)


def _is_among(position: int, ordered: np.ndarray) -> bool:
    place = np.searchsorted(ordered, position)
    return bool(place < len(ordered) and ordered[place] == position)
