"""Everything labelled, split into what is trained on and what is tuned on."""

import logging
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from training.data import labelled
from training.data.inventory import Inventory
from training.data.labelled import Sentence

log = logging.getLogger(__name__)

HOLD_OUT_EVERY = 15


@dataclass
class Corpus:
    train: list[Sentence]
    tuning: list[Sentence]
    """SemCor's held-out documents, then semeval2007."""
    test_texts: list[str]
    """The test sets' sentences. They are read only so that training can leave them out."""


def is_held_out(document: str) -> bool:
    """One in fifteen of SemCor's fully tagged documents is kept for tuning."""
    part, _, name = document.partition("/")
    return part in ("brown1", "brown2") and int(name[1:]) % HOLD_OUT_EVERY == 7


def _all_words(data: Path, name: str, inventory: Inventory) -> list[Sentence]:
    xml = (data / f"all-words/{name}.data.xml").read_bytes()
    key = (data / f"all-words/{name}.gold.key.txt").read_bytes()
    return list(labelled.all_words(name, xml, key, inventory))


def read_test_texts(data: Path, inventory: Inventory) -> list[str]:
    """The sentences of ALL and of the lexical sample."""
    texts = [sentence.text for sentence in _all_words(data, "ALL", inventory)]
    sample = data / "senseval2-lexical-sample/eng-lex-samp.evaluation.xml"
    texts += [
        re.sub(r"<[^>]*>", " ", line)
        for line in sample.read_text("latin-1").splitlines()
        if "<head>" in line
    ]
    return texts


def read_corpus(data: Path, inventory: Inventory) -> Corpus:
    semcor = list(labelled.semcor(data / "training/semcor.tar.xz", inventory))
    train = [sentence for sentence in semcor if not is_held_out(sentence.document)]
    train += labelled.wordnet_examples(inventory)
    train += labelled.masc(data / "training/masc-senses.tar.xz", inventory)
    glosses = [
        sentence
        for path in sorted(data.glob("training/gloss-corpus-*.xml.gz"))
        for sentence in labelled.tagged_glosses(path, inventory)
    ]
    defined = {t.gold[0] for sentence in glosses for t in sentence.targets if t.start == 0}
    train += glosses
    train += labelled.definitions(inventory, sorted(set(inventory.ambiguous) - defined))

    tests = read_test_texts(data, inventory)
    clean = labelled.without_overlap(train, tests)
    log.info("dropped %d sentences that overlap a test set", len(train) - len(clean))
    log.info("labels: %s", Counter(s.source for s in clean for _ in s.targets))
    held_out = [sentence for sentence in semcor if is_held_out(sentence.document)]
    return Corpus(clean, held_out + _all_words(data, "semeval2007", inventory), tests)
