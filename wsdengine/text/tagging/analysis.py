"""From passages of English to their content words, each with its span and entry."""

import numpy as np

from wsdengine.text.english import abbreviations, acronyms, casing, people
from wsdengine.text.entry_index import NONE, EntryIndex
from wsdengine.text.tagging import features, multiwords, readings
from wsdengine.text.tagging.features import TokenisedText
from wsdengine.text.tagging.surroundings import Surroundings
from wsdengine.text.tagging.tagger import Tagger
from wsdengine.text.tagging.units import Units
from wsdengine.text.tagging.vocabulary import Flag, Vocabulary
from wsdengine.text.words import Words

VERSION = 5
"""Raise it when the rules change, so that stored analyses are redone."""


class Analyser:
    """Finds the content words of English text, with the shipped tagger."""

    def __init__(self, index: EntryIndex) -> None:
        self._index = index
        self._tagger = Tagger()
        self._vocabulary = Vocabulary(index, self._tagger.words)

    def words(self, text: str, sentence_starts: np.ndarray, passage_starts: np.ndarray) -> Words:
        """The words of some passages, which stand end to end in `text`."""
        index = self._index
        tokenised = features.tokenise(self._vocabulary, text, sentence_starts)
        if not len(tokenised.tokens):
            return Words.certain([], [], [], [])
        around = Surroundings(tokenised, self._vocabulary.folded, passage_starts)
        matches = features.possible_multiwords(self._vocabulary, tokenised)
        scores = self._tagger.scores(features.tagger_input(tokenised, matches, index.lemmas))

        units = readings.single_words(tokenised, scores, index)

        # Spans come first, since all later steps look at whole units. The lexicon's own spellings
        # have the first claim on a word, so the other two steps take only words that are left.
        multiwords.join(tokenised, matches, scores, index, units)
        multiwords.join_open_spellings(tokenised, around, index, units)
        multiwords.join_separated_verbs(tokenised, scores, index, units)

        # The tagger sees one sentence. These two steps use the rest of the passage, in any order.
        people.resolve(tokenised, around, units)
        acronyms.drop(tokenised, around, index, units)

        # Which senses agree with a word's case depends on its entry, which is now known.
        casing.read_case(tokenised, around, index, units)
        # A short form beside a number has one meaning, which overrules all that went before.
        abbreviations.expand(tokenised, around, index, units)
        return _kept_words(tokenised, units)


def _kept_words(text: TokenisedText, units: Units) -> Words:
    """The units that have an entry, and the other known words as context."""
    tokens = text.tokens
    has_entry = units.entry != NONE
    is_context = tokens.has(Flag.KNOWN) & ~tokens.has(Flag.STOP) & units.is_single
    kept = np.flatnonzero((units.is_unit & has_entry) | is_context)
    has_entry = has_entry[kept]
    return Words(
        start=tokens.start[kept],
        end=tokens.end[units.last[kept]],
        entry=np.where(has_entry, units.entry[kept], NONE),
        kinds=np.where(has_entry, units.kinds[kept], 0),
        letter_case=units.letter_case[kept],
        certainty=units.certainty[kept].astype(float),
        other_entry=np.where(has_entry, units.other_entry[kept], NONE),
        other_share=units.other_share[kept],
    )
