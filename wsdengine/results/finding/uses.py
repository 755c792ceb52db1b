"""Every use of what a `Selection` asks for: the rows with its senses, and its other uses."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wsdengine.db.database import Session
from wsdengine.errors import InputError
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.results.finding import rows, written
from wsdengine.results.finding.rows import Rows
from wsdengine.results.finding.spans import Spans, joined, overlapping
from wsdengine.results.finding.written import Phrase
from wsdengine.results.selecting import words
from wsdengine.results.selecting.selection import Other, Selection
from wsdengine.results.selecting.senses import sense_mask, with_meanings_in_full
from wsdengine.results.selecting.texts import SelectedTexts
from wsdengine.text.segmenting.written import phrase_of

OTHERS = tuple(Other)
"""A use without a sense of its word has, in place of a sense id, -1 less its index here."""


def code_of(other: Other) -> int:
    return -1 - OTHERS.index(other)


class Uses(NamedTuple):
    """Uses in reading order, each with its sense's id or the `code_of` an `Other`."""

    start: np.ndarray
    end: np.ndarray
    sense: np.ndarray

    @property
    def spans(self) -> Spans:
        return Spans(self.start, self.end)

    def take(self, which: np.ndarray) -> "Uses":
        return Uses._make(column[which] for column in self)


class Standing(NamedTuple):
    """How some spans stand to the rows around them."""

    row: Rows
    """For each span, the row that holds all of it. Its sense is 0 if there is none."""
    is_exact: np.ndarray
    """Whether that row is the span itself, and not a longer multiword."""


def standing(texts: SelectedTexts, spans: Spans) -> Standing:
    near = rows.overlapping(texts, spans)
    with_blank = Rows._make(np.concatenate([[0], column]) for column in near)
    before = np.searchsorted(near.start, spans.start, "right")
    row = with_blank.take(np.where(with_blank.end[before] >= spans.end, before, 0))
    # A row may include the full stop of "Mr.", which a written word does not.
    return Standing(row, (row.start == spans.start) & (row.end - spans.end <= 1))


@dataclass(frozen=True)
class Search:
    """What to look for: one word of a selection, or its senses if it names no word."""

    word: str | None
    own_senses: np.ndarray | None
    """The senses of the word, as a mask. It is None for a pattern or an unknown word."""
    phrases: list[Phrase]
    """How the word is written: as it was typed, and then in its other forms."""
    wanted_senses: np.ndarray
    """The senses that the rest of the selection allows."""
    wanted_others: frozenset[Other]
    is_narrowed: bool
    """Whether the rest of the selection says anything about senses."""

    def spans(self, texts: SelectedTexts) -> Spans:
        """Where the uses are. This can be far quicker than `uses`."""
        if self.own_senses is None and not self.is_narrowed:
            return joined(written.search(texts, self.phrases))
        return self.uses(texts).spans

    def uses(self, texts: SelectedTexts) -> Uses:
        if self.own_senses is None:
            return self._written_uses(texts)
        own = rows.with_senses(texts, self.own_senses & self.wanted_senses)
        uses = Uses(own.start, own.end, own.sense)
        if not (self.phrases and self.wanted_others):
            return uses
        others = self._other_uses(texts, own.spans, self.own_senses)
        both = Uses._make(map(np.concatenate, zip(uses, others, strict=True)))
        return both.take(np.argsort(both.start, kind="stable"))

    def _written_uses(self, texts: SelectedTexts) -> Uses:
        spans = joined(written.search(texts, self.phrases))
        row, is_exact = standing(texts, spans)
        uses = Uses(*spans, np.where(is_exact, row.sense, _outside_or_inside(row)))
        has_wanted_sense = is_exact & self.wanted_senses[row.sense] & row.are_sure(texts)
        return uses.take(has_wanted_sense | self._is_wanted_other(uses))

    def _other_uses(self, texts: SelectedTexts, own: Spans, own_senses: np.ndarray) -> Uses:
        typed, *inflected = written.search(texts, self.phrases)
        spans = joined([typed, *inflected])
        spans = spans.take(~overlapping(spans, own))
        row, is_exact = standing(texts, spans)
        uses = Uses(*spans, np.where(is_exact, code_of(Other.OTHER_WORD), _outside_or_inside(row)))
        # Whoever asks for "leaf" does not want "leaves" where it is a form of "leave".
        is_unrelated = is_exact & ~np.isin(spans.start, typed.start)
        return uses.take(self._is_wanted_other(uses) & ~is_unrelated & ~own_senses[row.sense])

    def _is_wanted_other(self, uses: Uses) -> np.ndarray:
        return np.isin(uses.sense, [code_of(other) for other in self.wanted_others])


def _outside_or_inside(row: Rows) -> np.ndarray:
    return np.where(row.sense == 0, code_of(Other.NONE), code_of(Other.MULTIWORD))


def searches(session: Session, lexicon: Lexicon, selection: Selection) -> list[Search]:
    """One search for each word of the selection, or a single one if it names none."""
    selection = with_meanings_in_full(session, lexicon, selection)
    wanted = sense_mask(session, lexicon, selection.changed(word=None))
    others = frozenset(Other(name) for name in selection.sense if name in OTHERS)
    if not selection.word:
        if others:
            raise InputError(f"--sense {min(others)} chooses among the uses of a word. Name one.")
        return [Search(None, wanted, [], wanted, others, is_narrowed=True)]
    # Uses without a sense have no class, part of speech or confidence either.
    if selection.ancestor or selection.supersense or selection.pos or selection.min_confidence:
        others = frozenset()
    elif not selection.sense:
        others = frozenset(OTHERS)
    is_narrowed = bool(selection.sense) or not others
    found = []
    for word in selection.word:
        reading = words.read(session, lexicon, word)
        phrases = [phrase for phrase in dict.fromkeys(map(phrase_of, reading.forms)) if phrase]
        if reading.senses is None and not phrases:
            raise InputError(f"'{word}' has no letters or digits to look for.")
        found.append(Search(word, reading.senses, phrases, wanted, others, is_narrowed))
    return found


def all_spans(texts: SelectedTexts, wanted: list[Search]) -> Spans:
    return joined([search.spans(texts) for search in wanted])
