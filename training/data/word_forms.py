"""Find every entry that a written word could be, in any part of speech.

No tagger chooses among them. So the sense models learn to compare parts of speech themselves, and
do not inherit a tagger's mistakes.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from training.data.inventory import Inventory
from training.data.texts import UNLABELLED, Texts
from wsdengine.text.english.morphology import POS, regular_bases

NO_ENTRY = -1
MOST_ENTRIES = 4
_LONGEST_PHRASE = 3
_WORD = re.compile(r"[^\W_]+")
_SEPARATOR = re.compile(r"[\s-]+")
_GRAMMAR = re.compile(r"a|an|as|at|by|he|i|in|its?|me|of|on|or|s|t|to|who|\d+")
"""Figures, and words that WordNet has only as abbreviations and the like, get no sense."""


class WordForms:
    def __init__(self, inventory: Inventory) -> None:
        self._entry = {
            (_SEPARATOR.sub(" ", lemma), pos): number
            for (lemma, pos), number in inventory.entry_number.items()
        }
        self._entry |= inventory.entry_number
        self._first_words = {lemma.partition(" ")[0] for lemma, _ in self._entry if " " in lemma}
        self._irregular = defaultdict(list)
        for form, (lemma, pos) in sorted(inventory.content.forms):
            self._irregular[form, pos].append(lemma)
        self._known: dict[str, list[int]] = {}
        self._begins_phrase: dict[str, bool] = {}

    def entries(self, words: Sequence[str]) -> np.ndarray:
        """A row per word or phrase, filled up with NO_ENTRY."""
        table = np.full((len(words), MOST_ENTRIES), NO_ENTRY)
        for row, word in zip(table, words, strict=True):
            found = self._entries_of(word)
            row[: len(found)] = found
        return table

    def with_unlabelled(self, texts: Texts) -> Texts:
        """The labelled targets stay, and outrank any word that overlaps them."""
        start, end, entry = np.array(list(self._found(texts.text)), np.int64).reshape(-1, 3).T
        following = np.searchsorted(texts.end, start, "right")
        is_new = np.append(texts.start, len(texts.text))[following] >= end
        order = np.argsort(np.append(texts.start, start[is_new]), kind="stable")
        return replace(
            texts,
            start=np.append(texts.start, start[is_new])[order],
            end=np.append(texts.end, end[is_new])[order],
            entry=np.append(texts.entry, entry[is_new])[order],
            gold=np.append(texts.gold, np.full(is_new.sum(), UNLABELLED))[order],
        )

    def _found(self, text: str) -> Iterator[tuple[int, int, int]]:
        """The start, end and first entry of each word and phrase. They may overlap."""
        words = list(_WORD.finditer(text))
        for at, first in enumerate(words):
            word = first[0].lower()
            longest = _LONGEST_PHRASE if self._may_begin_phrase(word) else 1
            for last in words[at : at + longest]:
                written = text[first.start() : last.end()].lower()
                if "\n" not in written and (entries := self._entries_of(written)):
                    yield first.start(), last.end(), entries[0]

    def _may_begin_phrase(self, word: str) -> bool:
        if word not in self._begins_phrase:
            self._begins_phrase[word] = not self._first_words.isdisjoint(self._bases(word, "v"))
        return self._begins_phrase[word]

    def _entries_of(self, written: str) -> list[int]:
        if written in self._known:
            return self._known[written]
        first, *rest = _SEPARATOR.split(written)
        found = []
        if not _GRAMMAR.fullmatch(written):
            for pos in POS:
                # A verb's phrase inflects its first word, and any other phrase its last.
                if pos == "v" or not rest:
                    lemmas = [[base, *rest] for base in self._bases(first, pos)]
                else:
                    lemmas = [[first, *rest[:-1], base] for base in self._bases(rest[-1], pos)]
                found += [self._entry.get((" ".join(lemma), pos)) for lemma in lemmas]
        entries = [entry for entry in dict.fromkeys(found) if entry is not None][:MOST_ENTRIES]
        # Most phrases are no entry, and there are too many of those to remember.
        if entries or not rest:
            self._known[written] = entries
        return entries

    def _bases(self, word: str, pos: str) -> list[str]:
        irregular = self._irregular.get((word, pos), [])
        return [word, *irregular, *regular_bases(word, POS.index(pos))]
