"""The two papers' methods against plain transcriptions of them."""

import math
import random
import re
from collections import Counter
from itertools import product

import numpy as np
import pytest
from scipy import stats

import wsdengine
from tests.conftest import rows
from tests.support import wordnets
from tests.support.wordnets import DEFINITION, LEMMAS, LINKS, senses_of
from wsdengine.api.opening import lexicon_only
from wsdengine.methods import catalogue
from wsdengine.records import no_progress

WORDS = sorted(
    {
        (lemma.lower(), wordnets.pos_of(s)[0])
        for s, own in LEMMAS.items()
        for lemma in own
        if "_" not in lemma
    }
)
TAGS = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV"}
FAMILY = {"hypernym", "hyponym", "instance_hypernym", "instance_hyponym", "antonym"}


def write_sentences(path, seed):
    rng = random.Random(seed)
    sentences = [rng.choices(WORDS, k=rng.randint(1, 9)) for _ in range(40)]
    lines = [
        "".join(
            f"{n}\t{w}\t{w}\t{TAGS[pos]}\t_\t_\t_\t_\t_\t_\n" for n, (w, pos) in enumerate(words, 1)
        )
        for words in sentences
    ]
    path.write_text("\n".join(lines))
    return sentences


def related(synset, kinds):
    return {target for kind, target in LINKS[synset] if kind in kinds}


def paper_dfr(context, lemma, pos, model):
    bag = Counter(
        other
        for word in context
        for any_pos in "nvar"
        for s in senses_of(word, any_pos)
        for other in related(s, FAMILY)
    )
    total, distinct = bag.total(), len(bag)
    q = {
        "normal": stats.norm.pdf,
        "poisson": lambda x: stats.poisson.pmf(x, total / distinct),
        "binomial": lambda x: stats.binom.pmf(x, total, 1 / distinct),
    }[model]

    def divergence(synset):
        seen = [
            bag[s]
            for s in related(synset, FAMILY if pos in "nv" else {"antonym", "similar"})
            if bag[s]
        ]
        return round(sum(x / total * math.log(x / total / (q(x) + 1)) for x in seen), 11)

    return min(senses_of(lemma, pos), key=divergence)


@pytest.mark.parametrize("model", ["normal", "poisson", "binomial"])
def test_dfr_agrees_with_the_pseudo_code(db, tmp_path, model):
    sentences = write_sentences(tmp_path / "s.conllu", model)
    wsdengine.annotate("s.conllu", db=db, method="dfr", options={"model": model})
    wanted = [
        wordnets.key(
            lemma,
            paper_dfr(
                [w for s in sentences[max(n - 1, 0) : n + 2] for w, _ in s], lemma, pos, model
            ),
        )
        for n, sentence in enumerate(sentences)
        for lemma, pos in sentence
    ]
    assert [key for (key,) in rows(db, "sense_key")] == wanted


def signature(synset):
    above = related(synset, {"hypernym", "instance_hypernym"})
    synsets = {
        synset,
        *above,
        *(s for own in above for s in related(own, {"hypernym", "instance_hypernym"})),
    }
    text = " ".join(f"{' '.join(LEMMAS[s])} {DEFINITION[s]}" for s in synsets)
    return {word for word in re.findall("[a-z]+", text.lower()) if len(word) >= 4}


def test_lesk_agrees_with_enumerating_every_combination(db, tmp_path):
    words = [word for sentence in write_sentences(tmp_path / "s.conllu", 7) for word in sentence]
    wsdengine.annotate("s.conllu", db=db, method="lesk")
    signatures, wanted = {synset: signature(synset) for synset in LEMMAS}, []
    for n, (lemma, pos) in enumerate(words):
        before, after = ([w for w in side if w[1] != "r"] for side in (words[:n], words[n + 1 :]))
        combinations = list(product(*(senses_of(*word) for word in before[-5:] + after[:5])))
        best = {
            synset: max(
                sum(len(signatures[synset] & signatures[s]) for s in own) for own in combinations
            )
            for synset in senses_of(lemma, pos)
        }
        wanted.append(wordnets.key(lemma, max(best, key=best.get)))
    assert [key for (key,) in rows(db, "sense_key")] == wanted


def test_the_signature_of_contact_has_the_32_words_that_the_paper_prints(wordnet):
    (sense,) = wsdengine.query(
        "SELECT synset_id FROM senses WHERE key = 'contact%1:06:00::'", db=wordnet
    )
    with lexicon_only(wordnet, None, no_progress) as lexicon:
        signatures = catalogue.settings("lesk", None).build(lexicon).signatures
        words = signatures.words(signatures.of(np.array([sense["synset_id"]])).indices)
    assert len(words) == 32
    assert {"contact", "tangency", "electronics", "junction", "connecter"} <= set(words)
