"""WordNet as training needs it: numbered synsets, candidates and relatives."""

from collections import defaultdict
from pathlib import Path

import wn.lmf
import wn.project

from wsdengine.lexicon.content import HYPERNYMS, BaseWords, Content, flatten


class Inventory:
    def __init__(self, path: Path) -> None:
        for package in wn.project.iterpackages(path):
            lmf = wn.lmf.load(package.resource_file(), progress_handler=None)
        self.content: Content = flatten(dict(lmf["lexicons"][0]), BaseWords())
        self.synsets = list(self.content.synsets.values())
        number = {synset.name: index for index, synset in enumerate(self.synsets)}
        senses = [sense for entry in self.content.entries.values() for sense in entry]
        self.synset_of_key = {sense.key: number[sense.synset] for sense in senses}
        self.entry_of_key = {
            sense.key: entry
            for entry, of_entry in self.content.entries.items()
            for sense in of_entry
        }
        self.candidates = {
            entry: [number[sense.synset] for sense in of_entry]
            for entry, of_entry in self.content.entries.items()
        }
        self.entry_number = {entry: number for number, entry in enumerate(self.candidates)}
        self.ambiguous = sorted(
            {synset for rivals in self.candidates.values() if len(rivals) > 1 for synset in rivals}
        )
        number |= {sense.name: number[sense.synset] for sense in senses}
        self.hypernyms: dict[int, list[int]] = defaultdict(list)
        self.relatives: dict[int, list[int]] = defaultdict(list)
        for source, kind, target in self.content.synset_relations + self.content.sense_relations:
            links = self.hypernyms if kind in HYPERNYMS else self.relatives
            links[number[source]].append(number[target])
            # A satellite adjective's head stands in for a hypernym.
            if kind == "similar" and source.endswith("-s"):
                self.hypernyms[number[source]].append(number[target])

    def keys_of(self, entry: tuple[str, str], synsets: list[int]) -> frozenset[str]:
        """The keys of those senses of an entry that are in some synsets."""
        senses = zip(self.content.entries[entry], self.candidates[entry], strict=True)
        return frozenset(sense.key for sense, synset in senses if synset in synsets)
