"""Gather a formatted file's text, so that one passage is spelled the same in every format."""

import io
import re

from wsdengine.corpus.readers.documents.common_words import SHORTEST_WORD, are_two_words, is_common

_SPACES = re.compile(r"[ \t\r\n\f]{2,}|[\t\r\n\f]")
_SPACES_AT_BREAK = re.compile(r"(?<! ) *\n *|\n *")
_EXTRA_BREAKS = re.compile(r"\n{3,}")
_TYPOGRAPHY = {
    "\xad": "",  # A soft hyphen only says where a line may break.
    "\u2060": "",
    "\ufeff": "",
    "\u2010": "-",
    "\u2011": "-",
    "ﬀ": "ff",
    "ﬁ": "fi",
    "ﬂ": "fl",
    "ﬃ": "ffi",
    "ﬄ": "ffl",
    "ﬅ": "st",
    "ﬆ": "st",
}
_NOTE_MARK = re.compile(r"[\d\s,–\-*†‡§]+|[a-z](,\s?[a-z])*|[ivx]+|(\[[^\]]*\][\s,]*)+|\(\w{1,3}\)")
_TAKES_NOTE = re.compile(r"([^\W\d]{3}|[.,;:!?\"'”’)\]])$")
"""The end of a word or a clause. After a number or a short symbol, a superscript is a power."""
WORD_ENDINGS = frozenset(["st", "nd", "rd", "th", "r", "rs", "me", "lle", "®", "™"])
_LONGEST_WORD = 30
_LAST_RUN = re.compile(r"(?<!\d)\d+$|(?<![^\W\d])[^\W\d]+$")
_FIRST_RUN = re.compile(r"\d+|[^\W\d]+")
"""A run is of digits or of letters."""


class Flow:
    """Running text. White space collapses, and paragraphs are parted by a blank line."""

    def __init__(self) -> None:
        self._buffer = io.StringIO()
        self._ending = "\n\n"
        """The last few characters written."""
        self._superscript: str | None = None
        self._needs_gap = False

    def add(self, text: str) -> None:
        text = _SPACES.sub(" ", text)
        if self._superscript is not None:
            self._superscript += text
        elif self._ending.endswith((" ", "\n")):
            self.add_verbatim(text.lstrip(" "))
        else:
            self.add_verbatim(text)

    def add_verbatim(self, text: str) -> None:
        if not text:
            return
        if self._needs_gap and text[0].isalnum() and not self._ending[-1].isspace():
            text = " " + text
        self._needs_gap = False
        self._buffer.write(text)
        self._ending = (self._ending + text[-_LONGEST_WORD:])[-_LONGEST_WORD:]

    def end_word(self) -> None:
        """Whatever comes next is not part of the last word."""
        self._needs_gap = True

    def end_word_if_whole(self, following: str) -> None:
        """For a place where markup may part two words, or may only change a word's style."""
        tail = _FIRST_RUN.match(following)
        head = tail and _LAST_RUN.search(self._ending)
        if tail and head and _are_separate(head[0], tail[0]):
            self.end_word()

    def end_line(self) -> None:
        self.end_superscript()
        self.add_verbatim("\n")

    def end_paragraph(self) -> None:
        self.end_superscript()
        if not self._ending.endswith("\n\n"):
            self.add_verbatim("\n\n")

    def begin_superscript(self) -> None:
        self._superscript = self._superscript or ""

    def end_superscript(self) -> None:
        """The mark of a note is dropped, "1st" stays whole, and anything else is its own word."""
        if self._superscript is None:
            return
        raised, self._superscript = self._superscript, None
        if raised.strip() in WORD_ENDINGS:
            self.add(raised)
            return
        self.end_word()
        if not is_note_mark(raised.strip(), self._ending):
            self.add(raised)
            self.end_word()

    def text(self) -> str:
        self.end_superscript()
        text = _SPACES_AT_BREAK.sub("\n", plain_letters(self._buffer.getvalue()))
        return _EXTRA_BREAKS.sub("\n\n", text).strip()


def _are_separate(head: str, tail: str) -> bool:
    """As "12|comments", "Rome|Paris" and "mice|cheese" are, but not "1|st" or "ot|ter"."""
    if head.isdigit() or tail.isdigit():
        word = tail if head.isdigit() else head
        return len(word) > SHORTEST_WORD and is_common(word.lower())
    if len(head) >= SHORTEST_WORD and head[-1].islower() and tail[0].isupper():
        return not is_common((head + tail).lower())
    return are_two_words(head.lower(), tail.lower())


def is_note_mark(raised: str, before: str) -> bool:
    """Whether raised text refers to a note, given the text that it follows."""
    if not _NOTE_MARK.fullmatch(raised):
        return False
    return raised.startswith("[") or bool(_TAKES_NOTE.search(before))


def plain_letters(text: str) -> str:
    """Without the ligatures and special hyphens of typesetting, which no lexicon has."""
    for special, plain in _TYPOGRAPHY.items():
        text = text.replace(special, plain)
    return text


def description(**fields: str | None) -> dict[str, str]:
    """Metadata such as `title`, `author` and `date`, without the fields that are blank."""
    tidied = {name: " ".join((value or "").split()) for name, value in fields.items()}
    return {name: value for name, value in tidied.items() if value}
