"""Tell whether two runs of letters are separate English words, where a file does not say."""

import re
from functools import cache
from importlib import resources

_INFLECTION = re.compile(r"(e?s|e?d|ing|ly)$")
_SUFFIXES = frozenset(
    ["able", "age", "ally", "ant", "ate", "est", "ing", "ion", "ions", "less", "ness", "ship"]
)
"""These are listed as words too, but are far more often endings."""
SHORTEST_WORD = 3
"""A shorter run of letters is as likely to be part of a word."""


def are_two_words(head: str, tail: str) -> bool:
    """Whether each is a common word, and together they are not one. Both are in lower case."""
    if is_common(head + tail) or min(len(head), len(tail)) < SHORTEST_WORD or tail in _SUFFIXES:
        return False
    return head in _listed_words() and is_common(tail)


def is_common(word: str) -> bool:
    stem = _INFLECTION.sub("", word)
    return word in _listed_words() or (len(stem) > SHORTEST_WORD and stem in _listed_words())


@cache
def _listed_words() -> frozenset[str]:
    """The tagger's English vocabulary serves, as no lexicon is open while files are read."""
    listing = resources.files("wsdengine") / "models" / "tagger" / "words.txt"
    return frozenset(listing.read_text(encoding="utf-8").split("\n"))
