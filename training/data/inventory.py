"""WordNet and our supplement as training needs them: numbered synsets, candidates and relatives."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import wn.lmf
import wn.project

from wsdengine.lexicon import dictionary
from wsdengine.lexicon.content import HYPERNYMS, BaseWords, Content, Synset, flatten
from wsdengine.text.english.morphology import lemma_form

Entry = tuple[str, str]
"""A lemma and its part of speech."""


class Inventory:
    """`content` is WordNet alone. All the rest has the supplement too."""

    def __init__(self, path: Path) -> None:
        for package in wn.project.iterpackages(path):
            lmf = wn.lmf.load(package.resource_file(), progress_handler=None)
        self.content: Content = flatten(dict(lmf["lexicons"][0]), BaseWords())
        self.synsets = list(self.content.synsets.values())
        self.keys: dict[Entry, list[str]] = {}
        self.candidates: dict[Entry, list[int]] = {}
        self.synset_of_key: dict[str, int] = {}
        self.entry_of_key: dict[str, Entry] = {}
        self.count_of_key: dict[str, int] = {}
        self.key_of_alias: dict[str, str] = {}
        """Our keys, by Open English WordNet's keys for the same senses."""
        self.hypernyms: dict[int, list[int]] = defaultdict(list)
        self.relatives: dict[int, list[int]] = defaultdict(list)
        self._add_wordnet()
        self._add_supplement()
        self.entry_number = {entry: number for number, entry in enumerate(self.candidates)}
        self.ambiguous = sorted(
            {synset for rivals in self.candidates.values() if len(rivals) > 1 for synset in rivals}
        )

    def keys_of(self, entry: Entry, synsets: Iterable[int]) -> frozenset[str]:
        """The keys of those senses of an entry that are in some synsets."""
        return frozenset(key for key in self.keys[entry] if self.synset_of_key[key] in synsets)

    def _add_sense(self, entry: Entry, key: str, synset: int, count: int) -> None:
        self.keys.setdefault(entry, []).append(key)
        self.candidates.setdefault(entry, []).append(synset)
        self.synset_of_key[key] = synset
        self.entry_of_key[key] = entry
        self.count_of_key[key] = count

    def _add_wordnet(self) -> None:
        number = {synset.name: index for index, synset in enumerate(self.synsets)}
        for entry, senses in self.content.entries.items():
            for sense in senses:
                self._add_sense(tuple(entry), sense.key, number[sense.synset], sense.count)
                number[sense.name] = number[sense.synset]
        for source, kind, target in self.content.synset_relations + self.content.sense_relations:
            links = self.hypernyms if kind in HYPERNYMS else self.relatives
            links[number[source]].append(number[target])
            # A satellite adjective's head stands in for a hypernym.
            if kind == "similar" and source.endswith("-s"):
                self.hypernyms[number[source]].append(number[target])

    def _add_supplement(self) -> None:
        for sense in dictionary.new_senses():
            parent = self.synset_of_key.get(sense.parent)
            if parent is None:
                continue
            number = len(self.synsets)
            supersense = self.synsets[parent].supersense
            synset = Synset(sense.name, None, sense.pos, supersense, sense.definition)
            synset.lemmas.append(sense.lemma)
            self.synsets.append(synset)
            self.hypernyms[number].append(parent)
            self._add_sense((lemma_form(sense.lemma), sense.pos), sense.key, number, 0)
            self.key_of_alias |= dict.fromkeys(sense.oewn.split(), sense.key)
