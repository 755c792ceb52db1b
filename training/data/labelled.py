"""Readers of the sense-labelled sentences that the sense model learns from."""

import gzip
import re
import tarfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Protocol, TypeVar
from xml.etree import ElementTree

from training.data.inventory import Inventory
from training.data.modern import LabelledUse, SourceDocument
from wsdengine.text.english.morphology import POS, lemma_form, regular_bases
from wsdengine.text.segmenting import sentences as splitting
from wsdengine.text.segmenting.tokens import gap_before

DEFINITION_WORDS = 14
PLAIN_PASSAGE_WORDS = 75


class HasText(Protocol):
    @property
    def text(self) -> str: ...


Text = TypeVar("Text", bound=HasText)


@dataclass
class LabelledWord:
    start: int
    end: int
    entry: tuple[str, str]
    gold: list[int]
    """Synsets, any of which is right. There is none if no sense of the entry fits."""


@dataclass
class Sentence:
    source: str
    document: str
    text: str = ""
    targets: list[LabelledWord] = field(default_factory=list)

    def append(self, word: str, keys: Iterable[str], inventory: Inventory) -> None:
        word = word.replace("_", " ")
        if self.text:
            self.text += gap_before(word)
        start = len(self.text)
        self.text += word
        self.label(start, len(self.text), keys, inventory)

    def label(self, start: int, end: int, keys: Iterable[str], inventory: Inventory) -> None:
        known = [key for key in keys if key in inventory.entry_of_key]
        if known:
            entry = inventory.entry_of_key[known[0]]
            labels = {inventory.synset_of_key[key] for key in known}
            gold = [synset for synset in inventory.candidates[entry] if synset in labels]
            self.targets.append(LabelledWord(start, end, entry, gold))


def archive_members(path: Path, *suffixes: str) -> dict[str, bytes]:
    with tarfile.open(path) as archive:
        return {
            member.name: stream.read()
            for member in archive
            if member.name.endswith(suffixes) and (stream := archive.extractfile(member))
        }


def all_words(source: str, xml: bytes, key: bytes, inventory: Inventory) -> Iterator[Sentence]:
    """A corpus in the all-words format. SemCor's names, tagged as mere persons, are left out."""
    gold = {line.split()[0]: line.split()[1:] for line in key.decode().splitlines() if line}
    for text in ElementTree.fromstring(xml).iter("text"):
        for element in text.iter("sentence"):
            sentence = Sentence(source, f"{text.get('part', source)}/{text.get('id')}")
            for token in element:
                keys = () if token.get("pn") else gold.get(token.get("id", ""), ())
                sentence.append(token.text or "", keys, inventory)
            yield sentence


def semcor(path: Path, inventory: Inventory) -> Iterator[Sentence]:
    files = archive_members(path, ".data.xml", ".key.txt")
    xml, key = (files[name] for name in sorted(files))
    return all_words("semcor", xml, key, inventory)


def tagged_glosses(path: Path, inventory: Inventory) -> Iterator[Sentence]:
    """Definitions from the Princeton gloss corpus, each led by the word that it defines."""
    with gzip.open(path) as stream:
        root = ElementTree.parse(stream).getroot()
    for synset in root.iter("synset"):
        sentence = Sentence("glosses", synset.get("id", ""))
        term, key = synset.findtext("terms/term", ""), synset.findtext("keys/sk", "")
        sentence.append(term, [key], inventory)
        sentence.append(":", (), inventory)
        for token in synset.iterfind("gloss/def//*"):
            if token.tag in ("wf", "cf") and (word := "".join(token.itertext()).strip()):
                keys = [label.get("sk", "") for label in token.findall("id")]
                sentence.append(word, keys if token.tag == "wf" else (), inventory)
        yield sentence


def wordnet_examples(inventory: Inventory) -> Iterator[Sentence]:
    """Each example sentence, with the word that it illustrates as the target."""
    irregular = defaultdict(list)
    for form, (lemma, pos) in sorted(inventory.content.forms):
        irregular[form, pos].append(lemma)
    for number, synset in enumerate(inventory.synsets):
        lemmas = [lemma.lower() for lemma in synset.lemmas]
        for position, example in enumerate(synset.examples):
            sentence = Sentence("examples", f"{synset.name} {position}", example)
            for match in re.finditer(r"(?=\b(([\w-]+)( [\w-]+)?))", example.lower()):
                word, rest = match[2], match[3] or ""
                bases = [word, *irregular[word, synset.pos]]
                bases += regular_bases(word, POS.index(synset.pos))
                spans = [(base + rest, match.end(1)) for base in bases]
                spans += [(base, match.end(2)) for base in bases]
                lemma, end = next((span for span in spans if span[0] in lemmas), ("", 0))
                if number in inventory.candidates.get((lemma, synset.pos), ()):
                    sentence.targets = [
                        LabelledWord(match.start(), end, (lemma, synset.pos), [number])
                    ]
            yield sentence


def definitions(inventory: Inventory, synsets: Iterable[int]) -> Iterator[Sentence]:
    """Each synset's definition, led by its first lemma that has other senses too."""
    for number in synsets:
        synset = inventory.synsets[number]
        entries = [(lemma_form(lemma), synset.pos) for lemma in synset.lemmas]
        sizes = [len(inventory.candidates[entry]) for entry in entries]
        chosen = next((at for at, size in enumerate(sizes) if size > 1), 0)
        lemma = synset.lemmas[chosen]
        words = (synset.definition or "").split()[:DEFINITION_WORDS]
        target = LabelledWord(0, len(lemma), entries[chosen], [number])
        yield Sentence("definitions", synset.name, f"{lemma}: {' '.join(words)}", [target])


def our_labels(source: str, uses: Iterable[LabelledUse], inventory: Inventory) -> list[Sentence]:
    """A sentence for each excerpt, with all the uses that are labelled in it."""
    sentences: dict[str, Sentence] = {}
    for use in uses:
        entry = use.lemma, use.pos
        if use.senses or entry in inventory.candidates:
            sentence = sentences.setdefault(use.excerpt, Sentence(source, use.excerpt, use.text))
            if use.senses:
                sentence.label(use.start, use.end, use.senses, inventory)
            else:
                sentence.targets.append(LabelledWord(use.start, use.end, entry, []))
    return list(sentences.values())


def plain_passages(document: SourceDocument) -> list[list[Sentence]]:
    """Unlabelled prose, in passages that are about as long as the student's window."""
    text = document.text
    starts = splitting.sentence_starts(text, splitting.paragraph_starts(text))
    passages: list[list[Sentence]] = []
    size = PLAIN_PASSAGE_WORDS
    for start, end in pairwise([*starts, len(text)]):
        words = text[start:end].split()
        if size + len(words) >= PLAIN_PASSAGE_WORDS:
            passages.append([])
            size = 0
        size += len(words)
        name = f"{document.digest} {len(passages)}"
        passages[-1].append(Sentence("plain", name, " ".join(words)))
    return passages


def without_overlap(sentences: Iterable[Text], tests: Iterable[str]) -> list[Text]:
    """Drop what repeats a test sentence of four words or more, or shares ten words in a row."""

    def runs(text: str) -> set[str]:
        words = re.findall(r"[a-z0-9]+", text.lower().replace("n't", " nt"))
        starts = range(max(len(words) - 9, 1) if len(words) > 3 else 0)
        return {" ".join(words[start : start + 10]) for start in starts}

    forbidden = set().union(*map(runs, tests))
    return [sentence for sentence in sentences if forbidden.isdisjoint(runs(sentence.text))]
