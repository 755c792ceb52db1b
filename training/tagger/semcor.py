"""SemCor's sentences, labelled with the tagger's classes."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from training.data.corpus import is_held_out
from training.data.labelled import archive_members
from training.tagger.lexicon import TrainingLexicon
from training.tagger.words import ANY_CLASS, UNLISTED_NAME, Tagged, Word
from wsdengine.text.english.morphology import ADJECTIVE, ADVERB, NOUN, VERB, lemma_form
from wsdengine.text.english.stopwords import STOP_WORDS
from wsdengine.text.segmenting.tokens import gap_before
from wsdengine.text.tagging.features import FUNCTION, NAME, PERSON, PROPER, STRANGER

_PARTS_OF_SPEECH = {"NOUN": NOUN, "VERB": VERB, "ADJ": ADJECTIVE, "ADV": ADVERB}
_AUXILIARY = re.compile(r"(?i)am|is|are|was|were|be|been|being|ha(s|ve|d|ving)|do|does|did|'\w+")


def sentences(path: Path, lexicon: TrainingLexicon) -> Iterator[tuple[Tagged, bool]]:
    """Each sentence, and whether it is held out."""
    files = archive_members(path, ".data.xml", ".key.txt")
    xml, key = (files[name] for name in sorted(files))
    keys = dict(line.split()[:2] for line in key.decode().splitlines())
    for text in ElementTree.fromstring(xml).iter("text"):
        verbs_only = text.get("part") == "brownv"
        for sentence in text.iter("sentence"):
            words = []
            for token in sentence:
                written, key = token.text or "", keys.get(token.get("id", ""), "")
                shows_multiwords = not verbs_only or token.get("pos") == "VERB"
                word = Word(written, touches_previous=not gap_before(written), touches_next=True)
                if kind := token.get("pn"):
                    words += _name(word, kind, lexicon)
                elif key in lexicon.classes_of_sense:
                    classes, lemma = lexicon.classes_of_sense[key], lemma_form(token.get("lemma"))
                    words.append(word._replace(classes=classes, lemma=lemma, shows_multiwords=True))
                else:
                    classes = _without_sense(written, token.get("pos", ""), verbs_only, lexicon)
                    words.append(word._replace(classes=classes, shows_multiwords=shows_multiwords))
            yield Tagged(words), is_held_out(f"{text.get('part')}/{text.get('id')}")


def _name(word: Word, kind: str, lexicon: TrainingLexicon) -> list[Word]:
    """SemCor calls many names a mere person, group or location, though WordNet has them."""
    offered = lexicon.classes_of(word.text)
    if kind != "person":
        return [word._replace(classes=(NAME, PROPER) if PROPER in offered else (NAME,))]
    title, _, rest = word.text.partition(" ")
    if rest and lexicon.is_title(title):
        return [Word(title, (NOUN, PROPER, FUNCTION)), Word(rest, (STRANGER,), touches_next=True)]
    may_be_known = lexicon.names_one_person(word.text)
    return [word._replace(classes=(PERSON, STRANGER) if may_be_known else (STRANGER,))]


def _without_sense(
    written: str, tag: str, verbs_only: bool, lexicon: TrainingLexicon
) -> tuple[int, ...]:
    """A tagger gave these words their parts of speech, so only its surer choices are kept."""
    pos = _PARTS_OF_SPEECH.get(tag, FUNCTION)
    if pos == VERB and _AUXILIARY.fullmatch(written):
        return (FUNCTION, VERB)
    if pos != FUNCTION and (written.lower() in STOP_WORDS or " " in written):
        return ANY_CLASS if pos != ADVERB else (ADVERB, FUNCTION)
    if pos in (NOUN, ADJECTIVE) and written[:1].isupper():
        return (*lexicon.classes_of(written), *UNLISTED_NAME)
    if tag == "NUM" and verbs_only:
        return (FUNCTION, ADJECTIVE, NOUN)
    if pos in (NOUN, ADJECTIVE) and written.endswith(("ed", "ing")):
        return (pos, VERB)
    return lexicon.nearest_classes(written, pos)
