"""Everything labelled, split into what is trained on and what is tuned on."""

import logging
import random
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from training.data import labelled, modern
from training.data.inventory import Inventory
from training.data.labelled import Sentence

log = logging.getLogger(__name__)

HOLD_OUT_EVERY = 15


@dataclass
class Corpus:
    train: list[Sentence]
    tuning: list[Sentence]
    """SemCor's held-out documents, semeval2007, and the held-out excerpts of modern text."""
    test_texts: list[str]
    """The test sets' sentences. They are read only so that training can leave them out."""


def is_held_out(document: str) -> bool:
    """One in fifteen of SemCor's fully tagged documents is kept for tuning."""
    part, _, name = document.partition("/")
    return part in ("brown1", "brown2") and int(name[1:]) % HOLD_OUT_EVERY == 7


def _is_tuned_on(sentence: Sentence) -> bool:
    if sentence.source == "modern":
        return modern.is_held_out(sentence.text)
    return sentence.source == "semeval2007" or is_held_out(sentence.document)


def _all_words(data: Path, name: str, inventory: Inventory) -> list[Sentence]:
    xml = (data / f"all-words/{name}.data.xml").read_bytes()
    key = (data / f"all-words/{name}.gold.key.txt").read_bytes()
    return list(labelled.all_words(name, xml, key, inventory))


def read_test_texts(data: Path, inventory: Inventory) -> list[str]:
    """The sentences of ALL and of the lexical sample, and the passages of the modern test set."""
    texts = [sentence.text for sentence in _all_words(data, "ALL", inventory)]
    sample = data / "senseval2-lexical-sample/eng-lex-samp.evaluation.xml"
    texts += [
        re.sub(r"<[^>]*>", " ", line)
        for line in sample.read_text("latin-1").splitlines()
        if "<head>" in line
    ]
    for half in (modern.TUNING, modern.TEST):
        texts += [passage.text for passage in modern.evaluation_passages(data, half)]
    return texts


def read_corpus(data: Path, inventory: Inventory) -> Corpus:
    sentences = list(labelled.semcor(data / "training/semcor.tar.xz", inventory))
    sentences += _all_words(data, "semeval2007", inventory)
    sentences += labelled.our_labels("modern", modern.labelled_uses(data), inventory)
    sentences += labelled.our_labels("written", modern.written_examples(), inventory)
    sentences += [one for one in labelled.wordnet_examples(inventory) if one.targets]
    glosses = [
        sentence
        for path in sorted(data.glob("training/gloss-corpus-*.xml.gz"))
        for sentence in labelled.tagged_glosses(path, inventory)
    ]
    defined = {t.gold[0] for sentence in glosses for t in sentence.targets if t.start == 0}
    sentences += glosses
    sentences += labelled.definitions(inventory, sorted(set(inventory.ambiguous) - defined))

    tests = read_test_texts(data, inventory)
    train = [sentence for sentence in sentences if not _is_tuned_on(sentence)]
    clean = labelled.without_overlap(train, tests)
    log.info("dropped %d sentences that overlap a test set", len(train) - len(clean))
    log.info("labels: %s", Counter(s.source for s in clean for _ in s.targets))
    return Corpus(clean, list(filter(_is_tuned_on, sentences)), tests)


def plain_sample(data: Path, corpus: Corpus, words: int) -> list[Sentence]:
    """Random passages of unlabelled text. A larger sample begins with any smaller one."""
    if not words:
        return []
    passages = [
        passage
        for document in modern.source_documents(data).values()
        if not modern.is_set_aside(document)
        for passage in labelled.plain_passages(document)
    ]
    random.Random(0).shuffle(passages)
    sample = _first_words(passages, words)
    held_out = [sentence.text for sentence in corpus.tuning]
    return labelled.without_overlap(sample, corpus.test_texts + held_out)


def richest(sentences: list[Sentence], words_of_source: Mapping[str, int]) -> list[Sentence]:
    """Of each source, about so many words of the passages that have most labels for their length.

    A larger sample holds all of any smaller one.
    """
    sample: list[Sentence] = []
    for source, words in words_of_source.items():
        of_source = [sentence for sentence in sentences if sentence.source == source]
        passages = [list(run) for _, run in groupby(of_source, lambda one: one.document)]
        passages.sort(key=_labels_a_word, reverse=True)
        sample += _first_words(passages, words)
    return sample


def _labels_a_word(passage: list[Sentence]) -> float:
    return sum(len(sentence.targets) for sentence in passage) / max(_word_count(passage), 1)


def _word_count(passage: list[Sentence]) -> int:
    return sum(len(sentence.text.split()) for sentence in passage)


def _first_words(passages: list[list[Sentence]], words: int) -> list[Sentence]:
    """The sentences of as many whole passages as it takes to reach so many words."""
    sample: list[Sentence] = []
    for passage in passages:
        if words <= 0:
            break
        sample += passage
        words -= _word_count(passage)
    return sample
