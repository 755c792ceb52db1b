"""Everything labelled, split into what is trained on and what is tuned on."""

import logging
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from training import labelled
from training.inventory import Inventory
from training.labelled import Sentence
from wsdengine.results import keys

log = logging.getLogger(__name__)

HOLD_OUT_EVERY = 15
OWN_REPEATS = 4
"""A user's labels are few, and describe the very text that the model is for."""


@dataclass
class Corpus:
    train: list[Sentence]
    held_out: list[Sentence]
    semeval2007: list[Sentence]
    test_texts: list[str]


def is_held_out(document: str) -> bool:
    """One in fifteen of SemCor's fully tagged documents is kept for tuning."""
    part, _, name = document.partition("/")
    return part in ("brown1", "brown2") and int(name[1:]) % HOLD_OUT_EVERY == 7


def read_pair(source: str, xml: Path, inventory: Inventory) -> list[Sentence]:
    key = keys.beside(xml)
    return list(labelled.all_words(source, xml.read_bytes(), key.read_bytes(), inventory))


def read_corpus(data: Path, inventory: Inventory, own_labels: list[Path]) -> Corpus:
    semcor = list(labelled.semcor(data / "training/semcor.tar.xz", inventory))
    train = [sentence for sentence in semcor if not is_held_out(sentence.document)]
    train += labelled.wordnet_examples(inventory)
    train += labelled.masc(data / "training/masc-senses.tar.xz", inventory)
    for path in sorted(data.glob("training/gloss-corpus-*.xml.gz")):
        train += labelled.tagged_glosses(path, inventory)
    for path in own_labels:
        train += OWN_REPEATS * read_pair("own", path, inventory)

    tests = [s.text for s in read_pair("test", data / "all-words/ALL.data.xml", inventory)]
    sample = data / "senseval2-lexical-sample/eng-lex-samp.evaluation.xml"
    tests += [
        re.sub(r"<[^>]*>", " ", line)
        for line in sample.read_text("latin-1").splitlines()
        if "<head>" in line
    ]
    clean = labelled.without_overlap(train, tests)
    log.info("dropped %d sentences that overlap a test set", len(train) - len(clean))
    log.info("labels: %s", Counter(s.source for s in clean for _ in s.targets))
    return Corpus(
        train=clean,
        held_out=[sentence for sentence in semcor if is_held_out(sentence.document)],
        semeval2007=read_pair("test", data / "all-words/semeval2007.data.xml", inventory),
        test_texts=tests,
    )
