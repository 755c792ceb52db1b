"""From passages of English to their content words, each with its span and entry."""

import numpy as np

from wsdengine.text.english import acronyms, casing, grammar, names, products, software
from wsdengine.text.entry_index import NONE, EntryIndex
from wsdengine.text.tagging import features, multiwords
from wsdengine.text.tagging.features import TokenisedText
from wsdengine.text.tagging.surroundings import Surroundings
from wsdengine.text.tagging.tagger import Tagger
from wsdengine.text.tagging.units import Units, single_words
from wsdengine.text.tagging.vocabulary import Flag, Vocabulary
from wsdengine.text.words import Words

VERSION = 4
"""Raise it when the rules change, so that stored analyses are redone."""

# A word that is less likely than this to be rightly analysed gets no row.
_LEAST_CERTAINTY = 0.1


class Analyser:
    def __init__(self, index: EntryIndex) -> None:
        self._index = index
        self._tagger = Tagger()
        self._vocabulary = Vocabulary(index, self._tagger.words)
        self._software_terms = software.Terms(index)

    def words(self, text: str, sentence_starts: np.ndarray, passage_starts: np.ndarray) -> Words:
        index = self._index
        tokenised = features.tokenise(self._vocabulary, text, sentence_starts)
        if not len(tokenised.tokens):
            return Words.certain([], [], [], [])
        around = Surroundings(tokenised, self._vocabulary.folded, passage_starts)
        matches = features.possible_multiwords(self._vocabulary, tokenised)
        scores = self._tagger.scores(features.tagger_input(tokenised, matches, index.lemmas))

        units = single_words(tokenised, scores, index)
        multiwords.join(tokenised, around, matches, scores, index, units)
        multiwords.join_open_spellings(tokenised, around, index, units)
        multiwords.join_separated_verbs(tokenised, scores, index, units)
        products.silence(tokenised, around, index, units)
        casing.adopt_common_nouns(tokenised, around, scores, index, units)
        casing.read_case(tokenised, around, index, units)
        names.resolve(tokenised, around, index, units)
        grammar.mend_requests(tokenised, around, units)
        grammar.silence(tokenised, around, index, units)
        acronyms.silence(tokenised, around, index, units)
        self._software_terms.silence(around, units)
        casing.expand_abbreviations(tokenised, around, index, units)
        return _kept_words(tokenised, units)


def _kept_words(text: TokenisedText, units: Units) -> Words:
    """The units that have an entry, and the other known words as context."""
    tokens = text.tokens
    has_entry = (units.entry != NONE) & (units.certainty >= _LEAST_CERTAINTY)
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
