"""Our own labels as the tagger's classes. Each is of one word, or a few, in its sentence."""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from training.data.modern import LabelledUse
from training.tagger.lexicon import TrainingLexicon
from training.tagger.words import ANY_CLASS, UNLISTED_NAME, Tagged, Word
from wsdengine.text.english.morphology import NOUN, POS, lemma_form
from wsdengine.text.segmenting import sentences
from wsdengine.text.tagging.features import FUNCTION, NAME, PERSON, PROPER, STRANGER

SENTENCES_FILE = Path(__file__).with_name("sentences.txt")
WEIGHT = 3.0
"""How many of the teacher's labels one of ours outweighs."""

_CLASS_OF_MARK = {
    **{letter: pos for pos, letter in enumerate(POS)},
    **{"x": FUNCTION, "p": FUNCTION, "P": PROPER, "H": PERSON, "N": NAME, "S": STRANGER},
}
_MARKED_WORD = re.compile(rf"(\w+)/([{''.join(_CLASS_OF_MARK)}])\b")


def from_uses(uses: list[LabelledUse], lexicon: TrainingLexicon) -> Iterator[Tagged]:
    """The sentences of one excerpt that hold a labelled use."""
    text = uses[0].text
    starts = sentences.sentence_starts(text, sentences.paragraph_starts(text))
    for done, end in pairwise([*starts, len(text)]):
        words = []
        for use in sorted(uses, key=lambda use: use.start):
            written = text[use.start : use.end]
            if done <= use.start and use.end <= end and (classes := _classes(use, lexicon)):
                lemma = lemma_form(use.senses[0].partition("%")[0]) if use.senses else None
                words += [Word(text[done : use.start]), Word(written, classes, lemma)]
                done = use.end
        if words:
            yield _joined([*words, Word(text[done:end].rstrip())])


def _classes(use: LabelledUse, lexicon: TrainingLexicon) -> tuple[int, ...]:
    """The classes that a label allows, or none if it says nothing of the word's class."""
    written = use.text[use.start : use.end]
    if use.senses:
        known = lexicon.classes_of_sense
        return tuple(sorted({label for key in use.senses for label in known.get(key, ())}))
    if use.why == "name":
        return UNLISTED_NAME
    # A verb with a wrongly joined particle, which stands apart from it, is still a verb.
    if use.lemma and " " in lemma_form(use.lemma) and written.isalpha():
        return ()
    if use.why == "grammar":
        return (FUNCTION,)
    if use.why == "other word" and use.pos and lexicon.lemma_count(written, use.pos) == 1:
        wrong = (NOUN, PROPER) if use.pos == POS[NOUN] else (POS.index(use.pos),)
        return tuple(label for label in ANY_CLASS if label not in wrong)
    return ()


def written_sentences() -> Iterator[Tagged]:
    """The sentences that were written for the tagger. The file's first lines explain its marks."""
    for line in SENTENCES_FILE.read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            words, done = [], 0
            for marked in _MARKED_WORD.finditer(line):
                words.append(Word(line[done : marked.start()]))
                written, mark = marked[1].replace("_", " "), marked[2]
                tag = "RP" if mark == "p" else ""
                words.append(Word(written, (_CLASS_OF_MARK[mark],), shows_multiwords=True, tag=tag))
                done = marked.end()
            yield _joined([*words, Word(line[done:])])


def _joined(words: list[Word]) -> Tagged:
    """The stretches between the labelled words hold all the spaces."""
    touching = [word._replace(touches_previous=True, touches_next=True) for word in words]
    return Tagged([word for word in touching if word.text], WEIGHT)
