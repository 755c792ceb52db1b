"""Sentences with parts of speech, names and multiwords, from SemCor, MASC and a teacher."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from training.data.corpus import is_held_out
from training.data.inventory import Inventory
from training.data.labelled import archive_members
from training.tagger.teacher import TaggedToken
from wsdengine.records import Kind
from wsdengine.text.english.morphology import ADJECTIVE, ADVERB, NOUN, VERB, lemma_form
from wsdengine.text.tagging.features import FUNCTION, GROUP, PERSON, PLACE

NAMES = (PERSON, GROUP, PLACE)
_UNIVERSAL = {"NOUN": NOUN, "VERB": VERB, "ADJ": ADJECTIVE, "ADV": ADVERB}
_PENN = {"NN": NOUN, "VB": VERB, "JJ": ADJECTIVE, "RB": ADVERB}
_NAME_CLASSES = {"person": PERSON, "group": GROUP, "location": PLACE}
_TEACHERS_NAMES = {
    "PERSON": (PERSON,), "ORG": (GROUP,), "PRODUCT": (GROUP,), "GPE": (NOUN, PLACE),
    "LOC": (NOUN, PLACE), "NORP": (NOUN, ADJECTIVE), "LANGUAGE": (NOUN,), "DATE": (NOUN,),
}  # fmt: skip
_AUXILIARIES = re.compile(
    r"(?i)am|is|are|was|were|be|been|being|ha(s|ve|d|ving)|do|does|did|'(s|d|m|re|ve)"
)
_MODALS = re.compile(r"(?i)can|could|may|might|must|shall|should|will|would|ought|'ll|ca|wo|cannot")
_TITLE = re.compile(r"(Mr|Mrs|Ms|Dr|Miss|Sir|Gov|Sen|Rep|Gen|Col|Capt|Prof|Rev|Lt)\.? ")


@dataclass(frozen=True)
class Word:
    """A word or multiword. Any of `classes` is right; `lemma` is None where it is not known."""

    text: str
    classes: tuple[int, ...]
    lemma: str | None = None
    shows_multiwords: bool = False
    """Whether its source would have joined it to its neighbours, if they made a multiword."""
    tag: str = ""
    """The teacher's Penn tag."""

    @property
    def is_name(self) -> bool:
        return all(label in NAMES for label in self.classes)


@dataclass
class Tagged:
    words: list[Word]
    held_out: bool = False

    @property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)


def semcor(path: Path, inventory: Inventory) -> Iterator[Tagged]:
    files = archive_members(path, ".data.xml", ".key.txt")
    xml, key = (files[name] for name in sorted(files))
    keys = dict(line.split()[:2] for line in key.decode().splitlines())
    senses = {sense.key: sense for entry in inventory.content.entries.values() for sense in entry}
    for text in ElementTree.fromstring(xml).iter("text"):
        verbs_only = text.get("part") == "brownv"
        for sentence in text.iter("sentence"):
            words = []
            for position, token in enumerate(sentence):
                sense = senses.get(keys.get(token.get("id", ""), ""))
                words.append(_semcor_word(token, sense.kind if sense else 0, position, verbs_only))
            yield Tagged(words, is_held_out(f"{text.get('part')}/{text.get('id')}"))


def _semcor_word(token: ElementTree.Element, kind: int, position: int, verbs_only: bool) -> Word:
    text, pos = token.text or "", _UNIVERSAL.get(token.get("pos", ""), FUNCTION)
    shows = not verbs_only or pos == VERB
    if name := token.get("pn"):
        return Word(text, (_NAME_CLASSES[name],))
    if token.tag == "instance":
        classes = (PERSON,) if kind == Kind.PERSON else (pos,)
        if kind == Kind.BODY:
            classes = (NOUN, PLACE)
        return Word(text, classes, lemma_form(token.get("lemma", "")), shows)
    if pos == VERB and (_AUXILIARIES.fullmatch(text) or _MODALS.fullmatch(text)):
        return Word(text, (FUNCTION,), None, shows)
    if pos == NOUN and text[:1].isupper():
        if _TITLE.match(text):
            return Word(text, (PERSON,))
        return Word(text, (NOUN, *NAMES) if verbs_only or not position else NAMES)
    if token.get("pos") == "NUM" and verbs_only:
        return Word(text, (FUNCTION, ADJECTIVE, NOUN))
    return Word(text, (pos,), None, shows)


def masc(path: Path) -> Iterator[Tagged]:
    for _, data in sorted(archive_members(path, ".txt").items()):
        for line in data.decode(errors="replace").splitlines():
            pairs = [pair.rpartition("_") for pair in line.split()]
            words = [Word(text, _penn_classes(text, tag)) for text, _, tag in pairs if text]
            if 1 < len(words) < 120:
                yield Tagged(words)


def _penn_classes(text: str, tag: str) -> tuple[int, ...]:
    """The tags came from a tagger, so only the choices that it makes well are kept."""
    if tag.startswith("NNP"):
        return (NOUN, VERB, ADJECTIVE, *NAMES)
    if tag.startswith("VB") and _AUXILIARIES.fullmatch(text):
        return (VERB, FUNCTION)
    if tag in ("VBN", "VBG"):
        return (VERB, ADJECTIVE, NOUN) if tag == "VBG" else (VERB, ADJECTIVE)
    if tag in ("CD", "RP", "DT", "PDT", "UH"):
        return (FUNCTION, NOUN, ADJECTIVE, ADVERB)
    return (_PENN.get(tag[:2], FUNCTION),)


def from_teacher(tokens: list[TaggedToken]) -> Tagged:
    words = []
    for position, token in enumerate(tokens):
        classes = _penn_classes(token.text, token.tag)
        if token.tag.startswith("NNP"):
            classes = _teachers_name(token, follows_the=tokens[position - 1].lemma == "the")
        # Its lemmas of nouns come from a rule, which makes every "savings" a "saving".
        lemma = token.lemma.lower() if token.tag.startswith("VB") else None
        words.append(Word(token.text, classes, lemma, tag=token.tag))
    return Tagged(words)


def _teachers_name(token: TaggedToken, follows_the: bool) -> tuple[int, ...]:
    classes = _TEACHERS_NAMES.get(token.name_type, (NOUN, ADJECTIVE, *NAMES))
    # It takes "DNA" and "the Committee" for organisations, and many rare nouns for names.
    is_doubtful = token.text.isupper() or token.text.islower() or follows_the
    return (NOUN, *classes) if is_doubtful else classes
