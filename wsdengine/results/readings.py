"""What somebody who types a word most likely means, judged by how a corpus uses that spelling."""

import difflib
import re
from collections import Counter
from dataclasses import dataclass

from wsdengine.corpus import word_index
from wsdengine.errors import InputError
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.results.finding.uses import code_of, searches
from wsdengine.results.finding.written import is_pattern
from wsdengine.results.selecting import words
from wsdengine.results.selecting.selection import Other, Selection
from wsdengine.results.selecting.texts import SelectedTexts

_FIRST_TO_LAST_LETTER = re.compile(r"[\w*](.*[\w*])?")
_POSSESSIVE = re.compile(r"['’]s$", re.IGNORECASE)
_MEANING = re.compile(r".+ \(.+\)")
_SUGGESTIONS = 5
_LEAST_LIKENESS = 0.75


@dataclass(frozen=True)
class Reading:
    """A word of the dictionary that a spelling stands for."""

    lemma: str
    pos: str
    uses: int
    """How many uses of the spelling are this word."""


@dataclass(frozen=True)
class Readings:
    """How a corpus uses one spelling."""

    word: str
    """What was typed, without quotes and punctuation around it."""
    uses: int
    """Of just this spelling, with a sense or without."""
    without_sense: int
    """How many of those have no sense, and are not inside a multiword either."""
    in_multiwords: int
    """How many of those are inside a multiword, which has the sense in their place."""
    readings: list[Reading]
    """The commonest comes first. A pattern has none."""
    suggestions: list[str]
    """If the spelling is never used, those like it that are."""

    @property
    def commonest(self) -> Reading | None:
        """None if there is none, or if more uses have no sense at all."""
        if self.readings and self.readings[0].uses >= self.without_sense:
            return self.readings[0]
        return None


def readings(texts: SelectedTexts, lexicon: Lexicon, typed: str) -> Readings:
    word = _cleaned(texts, lexicon, typed)
    (search,) = searches(texts.session, lexicon, Selection.of(words.AS_WRITTEN + word))
    found = search.uses(texts).sense
    by_sense = Counter(found[found > 0].tolist())
    by_entry: Counter[tuple[str, str]] = Counter()
    if not is_pattern(word):
        for sense_id, sense in lexicon.details(by_sense).items():
            by_entry[sense.lemma, sense.pos] += by_sense[sense_id]
    listed = [Reading(lemma, pos, uses) for (lemma, pos), uses in sorted(by_entry.items())]
    listed.sort(key=lambda reading: -reading.uses)
    return Readings(
        word=word,
        uses=len(found),
        without_sense=int((found == code_of(Other.NONE)).sum()),
        in_multiwords=int((found == code_of(Other.MULTIWORD)).sum()),
        readings=listed,
        suggestions=[] if len(found) else _spelt_like(texts, word),
    )


def _cleaned(texts: SelectedTexts, lexicon: Lexicon, typed: str) -> str:
    typed = " ".join(typed.split())
    match = _FIRST_TO_LAST_LETTER.search(typed)
    if match is None or not any(character.isalnum() for character in typed):
        raise InputError(f"“{typed}” has no letters or digits to look for. Type a word.")
    # The full stop of "U.S." and the bracket of "bank (money)" are part of the name.
    with_next = typed[match.start() : match.end() + 1]
    if _MEANING.fullmatch(with_next):
        return with_next
    is_abbreviation = with_next.endswith(".") and "." in match[0]
    if is_abbreviation and words.entry_ids(texts.session, lexicon, with_next):
        return with_next
    # In "nation's" the sense belongs to "nation", but "Alzheimer's" is a word as it stands.
    for word in (match[0], _POSSESSIVE.sub("", match[0])):
        if words.entry_ids(texts.session, lexicon, word):
            return word
    return match[0]


def _spelt_like(texts: SelectedTexts, word: str) -> list[str]:
    spellings: set[str] = set()
    for block in word_index.read(texts.session.connection, texts.corpus.id, texts.text_ids):
        spellings.update(block.vocabulary)
    if word.lower() in spellings:  # Only the filter hides it, so it is no slip.
        return []
    of_like_length = [other for other in spellings if abs(len(other) - len(word)) <= 2]
    return difflib.get_close_matches(word.lower(), of_like_length, _SUGGESTIONS, _LEAST_LIKENESS)
