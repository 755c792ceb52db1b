"""What the lexicon says about a word, for turning other people's tags into the tagger's classes."""

from functools import cache

import numpy as np

from wsdengine.db import tables
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.records import Kind
from wsdengine.text.english.morphology import ADJECTIVE, NOUN, POS, VERB, fold
from wsdengine.text.english.stopwords import TITLES
from wsdengine.text.entry_index import EVERYDAY_WEIGHT
from wsdengine.text.tagging.features import PERSON, PROPER
from wsdengine.text.words import CAPITALISED

_KINDS_OF_CLASS = {NOUN: Kind.COMMON, PROPER: CAPITALISED, PERSON: Kind.PERSON}


def _classes(pos: int, kinds: int) -> tuple[int, ...]:
    if pos != NOUN:
        return (pos,)
    return tuple(label for label, of_class in _KINDS_OF_CLASS.items() if kinds & of_class)


class TrainingLexicon:
    """A lexicon with its supplement. Only `wordnet_index` is without it."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.index = lexicon.index
        self.wordnet_index = lexicon.without_supplement().index
        senses = zip(*lexicon.table_columns(tables.senses, "key", "entry_id", "kind"), strict=True)
        self.classes_of_sense = {
            key: _classes(self.index.pos.item(entry), kind) for key, entry, kind in senses
        }
        self.classes_of = cache(self._classes_of)

    def _classes_of(self, written: str) -> tuple[int, ...]:
        """The classes in which a word or phrase has a sense."""
        classes: set[int] = set()
        for entry in self.index.all_entries(written):
            classes.update(_classes(self.index.pos.item(entry), self.index.kinds.item(entry)))
        return tuple(sorted(classes))

    def nearest_classes(self, written: str, pos: int) -> tuple[int, ...]:
        """The class for a part of speech, or for its stand-in if the lexicon lacks it.

        The noun "labeling" takes the verb's sense, and the adjective "chicken" the noun's. "A
        commit" stays a noun, and so gets no row unless some lexicon adds that noun.
        """
        offered = self.classes_of(written)
        if pos in offered or pos not in (NOUN, ADJECTIVE):
            return (pos,)
        stand_ins = [NOUN, PROPER, ADJECTIVE]
        if written.endswith(("ed", "ing", "en")):
            stand_ins.append(VERB)
        return tuple(label for label in stand_ins if label in offered) or (pos,)

    def lemma_count(self, written: str, pos: str) -> int:
        """How many entries in one part of speech a word or phrase may be."""
        return sum(POS[self.index.pos[entry]] == pos for entry in self.index.all_entries(written))

    def names_one_person(self, written: str) -> bool:
        entry = self.index.exact_entry(written, "n")
        return self.index.names_one_person(entry)

    def is_title(self, written: str) -> bool:
        return fold(written).removesuffix(".") in TITLES

    def everyday_words(self, pos: int) -> list[str]:
        index = self.index
        is_everyday = (index.kinds == Kind.COMMON) & (index.weights >= EVERYDAY_WEIGHT)
        entries = np.flatnonzero(is_everyday[:-1] & (index.pos == pos))
        return [index.lemmas[entry] for entry in entries if index.lemmas[entry].isalpha()]
