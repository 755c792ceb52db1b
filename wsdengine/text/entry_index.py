"""Find a lexicon's entries in text: single words by their inflections, multiwords by a trie."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from wsdengine.packing import pack_strings, unpack_strings
from wsdengine.records import Kind
from wsdengine.text.english.morphology import ADJECTIVE, NOUN, POS, VERB, fold, lemma_form
from wsdengine.text.english.stopwords import TITLES
from wsdengine.text.segmenting import tokens

VERSION = 3
"""Raise it when `build_index` would give other arrays for the same lexicon."""

NONE = -1
EVERYDAY_WEIGHT = 4
"""An entry with a lower weight was seen at most once or twice in WordNet's tagged text."""

# The three variants of a word by which a multiword is matched.
AS_WRITTEN, AS_PLURAL, AS_VERB_FORM = range(3)
# For each variant that was used, the parts of speech that the multiword can have.
_POS_OF_VARIANT = np.array(
    [[True, True, True, True], [True, False, False, False], [False, True, False, False]]
)
_BARRIER = [NONE, NONE, NONE]
_ENDS_OF_INFLECTIONS = "sdgrtnh"
# Forms that WordNet's exception lists lack.
_EXTRA_FORMS = {
    "'s": "be", "'m": "be", "'re": "be", "'ve": "have", "hath": "have", "hast": "have",
    "doth": "do", "dost": "do", "saith": "say", "spake": "speak",
}  # fmt: skip


class Entry(NamedTuple):
    id: int
    lemma: str
    pos: str
    kinds: int
    weight: int
    """How common it is: its tag count plus its number of senses."""


class Matches(NamedTuple):
    """Multiwords: first and last token, and the entry for each part of speech."""

    first: np.ndarray
    last: np.ndarray
    entries: np.ndarray


class _Spelling(NamedTuple):
    words: list[str]
    entry: Entry
    is_lemma: bool


def build_index(entries: list[Entry], forms: Iterable[tuple[str, int]]) -> dict[str, np.ndarray]:
    """The arrays of an EntryIndex. `forms` pairs an irregular form with its entry's id."""
    spellings = _spellings(entries, forms)
    in_order = sorted({word for spelling in spellings for word in spelling.words})
    words = {word: number for number, word in enumerate(in_order)}

    # The first nodes of the trie are the words themselves. An edge's key is its node and its word.
    edges: dict[int, int] = {}
    exact: dict[tuple[int, int], int] = {}
    irregular: dict[tuple[int, int], int] = {}
    for spelling in spellings:
        node = words[spelling.words[0]]
        for word in spelling.words[1:]:
            node = edges.setdefault(node * len(words) + words[word], len(words) + len(edges))
        cells = exact if spelling.is_lemma or len(spelling.words) > 1 else irregular
        cells[node, POS.index(spelling.entry.pos)] = spelling.entry.id

    by_id = {entry.id: entry for entry in entries}
    absent = Entry(NONE, "", "n", 0, 0)
    every_id = [by_id.get(number, absent) for number in range(max(by_id, default=0) + 1)]
    keys = sorted(edges)
    # The arrays with an extra last cell answer for NONE, or for a key that is past every edge.
    return {
        "words": pack_strings(words),
        "edge_keys": np.array([*keys, np.iinfo(np.int64).max]),
        "edge_nodes": np.array([*(edges[key] for key in keys), NONE], np.int32),
        "exact": _entry_table(exact, len(words) + len(edges)),
        "irregular": _entry_table(irregular, len(words)),
        "lemmas": pack_strings(entry.lemma for entry in every_id),
        "pos": np.array([POS.index(entry.pos) for entry in every_id], np.int8),
        "kinds": np.array([*(entry.kinds for entry in every_id), 0], np.int8),
        "weights": np.array([*(entry.weight for entry in every_id), 0], np.int32),
    }


def _spellings(entries: list[Entry], forms: Iterable[tuple[str, int]]) -> list[_Spelling]:
    """Every way of writing an entry. Where two are spelt alike, the one that should win is last.

    A lemma wins over an irregular form, and otherwise the commoner entry wins.
    """
    by_id = {entry.id: entry for entry in entries}
    verbs = {entry.lemma: entry.id for entry in entries if entry.pos == "v"}
    extra = [(form, verbs[lemma]) for form, lemma in _EXTRA_FORMS.items() if lemma in verbs]
    spellings = [_Spelling(tokens.parts(fold(entry.lemma)), entry, True) for entry in entries]
    for form, entry_id in [*forms, *extra]:
        spellings.append(_Spelling(tokens.parts(fold(form)), by_id[entry_id], False))
    spellings.sort(key=lambda one: (one.is_lemma, one.entry.weight, one.entry.lemma))
    return [spelling for spelling in spellings if spelling.words]


def _entry_table(cells: dict[tuple[int, int], int], nodes: int) -> np.ndarray:
    """A row per node, and a column per part of speech."""
    table = np.full((nodes, len(POS)), NONE, np.int32)
    if cells:
        node, pos = np.array(list(cells)).T
        table[node, pos] = list(cells.values())
    return table


class EntryIndex:
    """Looks up the entries that a word or phrase may stand for.

    The arrays `lemmas`, `pos`, `kinds` and `weights` are indexed by an entry's id.
    """

    def __init__(
        self, arrays: Mapping[str, np.ndarray], regular_bases: Callable[[str, int], list[str]]
    ) -> None:
        words = unpack_strings(arrays["words"])
        self.words = dict(zip(words, range(len(words)), strict=True))
        self.lemmas = unpack_strings(arrays["lemmas"])
        self.pos, self.kinds, self.weights = arrays["pos"], arrays["kinds"], arrays["weights"]
        self.has_own_entries = bool((self.kinds & Kind.OWN).any())
        self._edge_keys, self._edge_nodes = arrays["edge_keys"], arrays["edge_nodes"]
        self._exact, self._irregular = arrays["exact"], arrays["irregular"]
        self._regular_bases = regular_bases

    def readings(self, word: str) -> tuple[list[int], list[list[int]]]:
        """For each part of speech, a folded word's own entry and the entries it may inflect."""
        number = self.words.get(word)
        if number is None:
            exact, irregular = [NONE] * len(POS), [NONE] * len(POS)
        else:
            exact, irregular = self._exact[number].tolist(), self._irregular[number].tolist()
        bases = [[] if entry == NONE else [entry] for entry in irregular]
        # The exception list makes "stamina" a plural of "stamen"; only a far commoner base counts.
        if bases[NOUN] and self.weights[irregular[NOUN]] <= 2 * self.weights[exact[NOUN]]:
            bases[NOUN] = []
        if word[-1:] in _ENDS_OF_INFLECTIONS:
            for pos in (NOUN, VERB, ADJECTIVE):
                self._add_regular_bases(bases[pos], word, pos)
        return exact, bases

    def _add_regular_bases(self, entries: list[int], word: str, pos: int) -> None:
        for base in self._regular_bases(word, pos):
            if (number := self.words.get(base)) is not None:
                entry = self._exact.item(number, pos)
                is_new = entry != NONE and entry not in entries
                if is_new and self.kinds.item(entry) != Kind.PERSON:
                    entries.append(entry)
        if len(entries) > 1:
            entries.sort(key=lambda entry: -self.weights[entry])

    def all_entries(self, written: str) -> list[int]:
        """Every entry that a word or phrase could be, under any part of speech."""
        return self.entries_of_each([written])[0]

    def entries_of_each(self, phrases: Iterable[str]) -> list[list[int]]:
        """`all_entries` for many at once, which is far quicker where some have several words."""
        found: list[set[int]] = []
        variants: list[list[int]] = []
        phrase_by_span: dict[tuple[int, int], int] = {}
        for number, written in enumerate(phrases):
            words = tokens.parts(fold(written))
            if len(words) == 1:
                exact, bases = self.readings(words[0])
                found.append(set(exact).union(*bases))
            else:
                found.append(set())
                phrase_by_span[len(variants), len(variants) + len(words) - 1] = number
                variants += [*map(self.variants, words), _BARRIER]
        if variants:
            matches = self.multiwords(np.array(variants))
            for first, last, entries in zip(*(column.tolist() for column in matches), strict=True):
                if (first, last) in phrase_by_span:
                    found[phrase_by_span[first, last]].update(entries)
        return [sorted(entries - {NONE}) for entries in found]

    def variants(self, word: str, bases: list[list[int]] | None = None) -> list[int]:
        """The trie's numbers for a folded word as it stands, as a plural, and as a verb form."""
        bases = bases or self.readings(word)[1]
        numbers = [self.words.get(word, NONE)]
        if not any(bases) and word[-1:] not in _ENDS_OF_INFLECTIONS:
            return [*numbers, NONE, NONE]
        for pos in (NOUN, VERB):
            lemmas = [self.lemmas[entry] for entry in bases[pos]] or self._regular_bases(word, pos)
            in_trie = [self.words[lemma] for lemma in lemmas if lemma in self.words]
            numbers.append(in_trie[0] if in_trie else NONE)
        return numbers

    def multiwords(self, variants: np.ndarray) -> Matches:
        """The longest multiword at each position. A row of NONE is a barrier.

        All paths through the trie take one step at a time. At most one word of each is inflected.
        """
        first, inflection = np.nonzero(variants != NONE)
        nodes = variants[first, inflection]
        variants = np.vstack([variants, _BARRIER])
        longest = np.zeros(len(variants), np.int64)
        entries = np.full((len(variants), len(POS)), NONE, np.int32)
        length = 1
        while len(first):
            following = variants.take(first + length, 0)
            following[inflection != AS_WRITTEN, AS_PLURAL:] = NONE
            path, variant = np.nonzero(following != NONE)
            nodes = self._step(nodes[path], following[path, variant])
            goes_on = np.flatnonzero(nodes != NONE)
            if not len(goes_on):
                break
            path, variant, nodes = path[goes_on], variant[goes_on], nodes[goes_on]
            first, inflection = first[path], np.maximum(inflection[path], variant)
            length += 1

            reached = np.where(
                _POS_OF_VARIANT.take(inflection, 0), self._exact.take(nodes, 0), NONE
            )
            path, pos = np.nonzero(reached != NONE)
            longest[first[path]] = length
            entries[first[path]] = NONE
            for way in (AS_VERB_FORM, AS_PLURAL, AS_WRITTEN):  # the last one wins
                row, column = path[inflection[path] == way], pos[inflection[path] == way]
                entries[first[row], column] = reached[row, column]
        starts = np.flatnonzero(longest)
        return Matches(starts, starts + longest[starts] - 1, entries[starts])

    def two_word_verbs(self, first_words: np.ndarray, second_words: np.ndarray) -> np.ndarray:
        """The verb that each pair of the trie's words makes, or NONE."""
        nodes = self._step(first_words, second_words)
        return np.where(nodes != NONE, self._exact[nodes, VERB], NONE)

    def _step(self, nodes: np.ndarray, words: np.ndarray) -> np.ndarray:
        """Where each word leads from each node, or NONE."""
        keys = nodes.astype(np.int64) * len(self.words) + words
        edges = np.searchsorted(self._edge_keys, keys)
        is_edge = (self._edge_keys[edges] == keys) & (words != NONE)
        return np.where(is_edge, self._edge_nodes[edges], NONE)

    def spelt(self, written: str, pos: str) -> int:
        """The entry that is spelt so, or NONE. Unlike `exact_entry`, it builds no table first."""
        first, *others = tokens.parts(written.replace("_", " "))
        node = np.array([self.words.get(first, NONE)])
        for word in others:
            node = self._step(node, np.array([self.words.get(word, NONE)]))
        return NONE if node[0] == NONE else int(self._exact[node[0], POS.index(pos)])

    def exact_entry(self, lemma: str, pos: str) -> int:
        """The entry with just this lemma, or NONE."""
        return self._by_lemma.get((lemma_form(lemma), POS.index(pos)), NONE)

    def entry(self, lemma: str, pos: str) -> int:
        """The entry for a given lemma; failing its exact spelling, one that differs in hyphens."""
        if (entry := self.exact_entry(lemma, pos)) != NONE:
            return entry
        others = self.all_entries(lemma_form(lemma))
        return next((entry for entry in others if POS[self.pos[entry]] == pos), NONE)

    @cached_property
    def _by_lemma(self) -> dict[tuple[str, int], int]:
        keys = zip(self.lemmas, self.pos.tolist(), strict=True)
        return {key: number for number, key in enumerate(keys) if key[0]}

    def rival_entries(self) -> np.ndarray:
        """The entries that share a form with another of their part of speech, as "arms" does."""
        rivals: set[int] = set()
        for word in self.words:
            exact, bases = self.readings(word)
            for pos in range(len(POS)):
                entries = {exact[pos], *bases[pos]} - {NONE}
                if len(entries) > 1:
                    rivals |= entries
        return np.array(sorted(rivals), np.int64)

    def names_one_person(self, entry: int) -> bool:
        """Whether a lone name can mean only one person, as Shakespeare can and Smith cannot."""
        return bool(self.kinds[entry] & Kind.PERSON) and self._namesakes[self.lemmas[entry]] <= 1

    @cached_property
    def _namesakes(self) -> Counter[str]:
        """How many different given names go with a surname. Any given name counts as many."""
        people = [self.lemmas[entry].split() for entry in np.flatnonzero(self.kinds & Kind.PERSON)]
        pairs = {(words[0], words[-1]) for words in people if len(words) > 1}
        counts = Counter(surname for given, surname in pairs if given not in TITLES)
        for given, _ in pairs:
            counts[given] += 2
        return counts
