"""Each option of the papers' methods against a plain transcription of what the docs say it does."""

import math
import random
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import pytest
import snowballstemmer
from scipy import stats
from scipy.spatial.distance import jensenshannon

import wsdengine
from tests.conftest import rows
from tests.support import wordnets
from tests.support.wordnets import DEFINITION, LEMMAS, LINKS, senses_of
from wsdengine.methods import catalogue
from wsdengine.methods.papers.dfr import Dfr
from wsdengine.methods.papers.lesk import Lesk
from wsdengine.text.english.stopwords import STOP_WORDS

TAGS = {"n": "NOUN", "v": "VERB", "a": "ADJ", "r": "ADV"}
WORDS = sorted(
    {(lemma.lower(), wordnets.pos_of(s)[0]) for s in LEMMAS for lemma in LEMMAS[s]}
    - {("hot_dog", "n")}
)
KNOWN = {lemma for lemma, _ in WORDS}
# The inflected words in the tiny wordnet's definitions.
INFLECTED = {
    "moves": "move", "eats": "eat", "runs": "run", "keeps": "keep", "loans": "loan",
    "things": "thing",
}  # fmt: skip
SENTENCES_A_PARAGRAPH = 3


def random_document(seed, words=WORDS):
    """Sentences of (lemma, part of speech)."""
    rng = random.Random(seed)
    ambiguous = [word for word in WORDS if len(senses_of(*word)) > 1]
    return [rng.choices(words + 2 * ambiguous, k=rng.randint(1, 7)) for _ in range(18)]


def write_conllu(path, sentences):
    lines = []
    for number, sentence in enumerate(sentences):
        if number % SENTENCES_A_PARAGRAPH == 0:
            lines.append("# newpar")
        for place, (lemma, pos) in enumerate(sentence, 1):
            lines.append(f"{place}\t{lemma}\t{lemma}\t{TAGS[pos]}\t_\t_\t_\t_\t_\t_")
        lines.append("")
    Path(path).write_text("\n".join(lines) + "\n")


@pytest.fixture
def scores_of(sqlite, monkeypatch):
    """Annotates tagged documents, and gives the score of each candidate of each ambiguous word."""

    def annotate(method, options, *documents):
        recorded, score = [], method.score

        def recording(self, batch):
            scores = score(self, batch)
            recorded.extend(scores.values.tolist())
            return scores

        monkeypatch.setattr(method, "score", recording)
        Path("tagged").mkdir()
        for number, sentences in enumerate(documents):
            write_conllu(f"tagged/{number}.conllu", sentences)
        wsdengine.annotate("tagged", method=method.name, options=options)
        assert recorded
        return recorded

    return annotate


def parsed(text):
    return dict(option.split("=") for option in text.split())


def related(synset, relations):
    return {
        target
        for kind, target in LINKS[synset]
        if relations == "all" or kind.removeprefix("instance_") in relations.split("+")
    }


def words_of(*texts):
    return re.findall("[a-z]+", " ".join(texts).lower())


def content_lemmas(text):
    words = [word for word in words_of(text) if len(word) > 1 and word not in STOP_WORDS]
    return {INFLECTED.get(word, word) for word in words}


def dfr_items(synset, relations, bag):
    relatives = related(synset, relations)
    if bag == "synonyms":
        return [word for s in relatives for word in content_lemmas(" ".join(LEMMAS[s]))]
    if bag == "glosses":
        return [word for s in relatives for word in content_lemmas(DEFINITION[s])]
    return list(relatives)


def dfr_divergence(counts, total, distinct, model, divergence):
    q = {
        "normal": lambda x: stats.norm.pdf(x),
        "poisson": lambda x: stats.poisson.pmf(x, total / distinct),
        "binomial": lambda x: stats.binom.pmf(x, total, 1 / distinct),
        "geom(1/mean)": lambda x: stats.geom.pmf(x, distinct / total),
        "nbinom(3,0.5)": lambda x: stats.nbinom.pmf(x, 3, 0.5),
    }[model]
    if divergence in ("kl+1", "kl"):
        added = 1 if divergence == "kl+1" else 0
        return sum(x / total * math.log(x / total / (q(x) + added)) for x in counts if x)
    if not any(counts):
        return math.inf
    ps = [x / sum(counts) for x in counts]
    qs = [q(x) / sum(map(q, counts)) for x in counts]
    if divergence == "jensen-shannon":
        return jensenshannon(ps, qs) ** 2
    if divergence == "hellinger":
        return math.dist(map(math.sqrt, ps), map(math.sqrt, qs)) / math.sqrt(2)
    return sum((p - q) ** 2 / q for p, q in zip(ps, qs, strict=True))


def dfr_scores(sentences, options):
    family, window = "hypernym+hyponym+antonym", int(options.get("window", 1))
    bag = options.get("bag", "synsets")
    relations = {
        "n": options.get("noun_relations", family),
        "v": options.get("verb_relations", family),
        "a": options.get("adjective_relations", "antonym+similar"),
    }
    for number, sentence in enumerate(sentences):
        for lemma, pos in sentence:
            if len(senses_of(lemma, pos)) == 1:
                continue
            nearby = sentences[max(number - window, 0) : number + window + 1]
            context = [word for words in nearby for word, _ in words]
            if options.get("include_target") == "false":
                context.remove(lemma)
            synsets = [s for word in context for tag in TAGS for s in senses_of(word, tag)]
            context_bag = Counter()
            for synset in synsets:
                context_bag.update(dfr_items(synset, options.get("context_relations", family), bag))
            for synset in senses_of(lemma, pos):
                yield -dfr_divergence(
                    [context_bag[item] for item in set(dfr_items(synset, relations[pos], bag))],
                    context_bag.total(),
                    len(context_bag),
                    options.get("model", "normal"),
                    options.get("divergence", "kl+1"),
                )


@pytest.mark.parametrize(
    "options",
    [
        "", "model=poisson", "model=binomial", "model=geom(1/mean)", "model=nbinom(3,0.5)",
        "divergence=kl", "divergence=jensen-shannon", "divergence=hellinger",
        "divergence=chi-square model=poisson", "window=0", "window=4",
        "include_target=false model=poisson", "bag=synonyms", "bag=glosses",
        "context_relations=all", "noun_relations=hyponym", "verb_relations=none",
        "adjective_relations=antonym",
    ],
)  # fmt: skip
def test_dfr(scores_of, options):
    sentences, options = random_document(1), parsed(options)
    wanted = list(dfr_scores(sentences, options))
    assert scores_of(Dfr, options, sentences) == pytest.approx(wanted, rel=1e-6, abs=1e-7)


class PlainLesk:
    def __init__(self, options, documents):
        self.options = options
        self.documents = [{lemma for words in d for lemma, _ in words} for d in documents]
        self.used = set().union(*self.documents)

    def gloss(self, synset):
        words = words_of(*LEMMAS[synset], DEFINITION[synset])
        words = [word for word in words if len(word) >= int(self.options.get("min_length", 4))]
        if "stop_words" in self.options:
            words = [word for word in words if word not in STOP_WORDS]
        if self.options.get("stop_words") == "collection":  # It has under 100 different words.
            words = [word for word in words if INFLECTED.get(word, word) not in self.used]
        if self.options.get("content_only"):
            words = [word for word in words if INFLECTED.get(word, word) in KNOWN]
        if self.options.get("word_form") == "lemma":
            return [INFLECTED.get(word, word) for word in words]
        if self.options.get("word_form") == "stem":
            return snowballstemmer.stemmer("english").stemWords(words)
        return words

    def weight(self, word, count):
        if self.options.get("tfidf") == "glosses":
            glosses = [self.gloss(synset) for synset in LEMMAS]
            having = sum(word in gloss for gloss in glosses)
            return count * math.log((len(glosses) + 1) / (having + 1))
        if self.options.get("tfidf") == "collection":
            having = sum(INFLECTED.get(word, word) in lemmas for lemmas in self.documents)
            return count * (1 + math.log((len(self.documents) + 1) / (having + 1)))
        return 1

    def signature(self, synset):
        synsets = {synset}
        for _ in range(int(self.options.get("depth", 2))):
            relations = self.options.get("relations", "hypernym")
            synsets |= {relative for s in synsets for relative in related(s, relations)}
        counts = Counter(word for s in synsets for word in self.gloss(s))
        return {word: self.weight(word, count) for word, count in counts.items()}

    def overlap(self, one, other):
        shared = sum(one[word] * other[word] for word in one.keys() & other.keys())
        size, other_size = (sum(weight**2 for weight in s.values()) for s in (one, other))
        if not shared:
            return 0
        return {
            "count": shared,
            "cosine": shared / math.sqrt(size * other_size),
            "jaccard": shared / (size + other_size - shared),
            "dice": 2 * shared / (size + other_size),
        }[self.options.get("overlap", "count")]

    def neighbours(self, words, target):
        """`words` are (sentence number, lemma, part of speech), and `target` is a position."""
        before = [word for word in words[:target] if word[2] != "r"]
        after = [word for word in words[target + 1 :] if word[2] != "r"]
        frame = self.options.get("frame", "words")
        if frame == "words":
            reach = int(self.options.get("neighbours", 5))
            return before[-reach:] + after[:reach]
        size = 1 if frame == "sentence" else SENTENCES_A_PARAGRAPH
        return [word for word in before + after if word[0] // size == words[target][0] // size]

    def scores(self, sentences):
        signatures = {synset: self.signature(synset) for synset in LEMMAS}
        words = [(number, *word) for number, sentence in enumerate(sentences) for word in sentence]
        for target, (_, lemma, pos) in enumerate(words):
            if len(senses_of(lemma, pos)) == 1:
                continue
            for synset in senses_of(lemma, pos):
                signature = signatures[synset]
                total = sum(
                    max(self.overlap(signature, signatures[s]) for s in senses_of(*neighbour[1:]))
                    for neighbour in self.neighbours(words, target)
                )
                yield total / len(signature) if self.options.get("by_length") else total


@pytest.mark.parametrize(
    "options",
    [
        "", "relations=all", "depth=0", "min_length=1", "stop_words=standard",
        "stop_words=collection", "word_form=stem", "word_form=lemma", "content_only=true",
        "frame=sentence", "frame=paragraph", "neighbours=1", "tfidf=glosses", "tfidf=collection",
        "by_length=true", "overlap=cosine", "overlap=jaccard", "overlap=dice",
    ],
)  # fmt: skip
def test_lesk(scores_of, options):
    documents, options = [random_document(2), random_document(3, WORDS[:9])], parsed(options)
    plain = PlainLesk(options, documents)
    wanted = [score for sentences in documents for score in plain.scores(sentences)]
    assert scores_of(Lesk, options, *documents) == pytest.approx(wanted, rel=1e-5)


@pytest.mark.parametrize(
    ("options", "wanted"),
    [
        ({}, [2, 0]),  # The lender's example shares "food" and "milk" with cheese.
        ({"examples": False}, [0, 0]),
        ({"any_pos": True}, [2, 0, 1]),  # The verb's definition has "food".
    ],
)
def test_lesk_with_examples_and_other_parts_of_speech(scores_of, options, wanted):
    extended = wordnets.english("more").replace(
        "gives loans</Definition>", "gives loans</Definition><Example>food or milk</Example>"
    )
    # An example must follow its synset's relations.
    extended = re.sub("(<Example>.*?</Example>)(.*?)(</Synset>)", r"\2\1\3", extended)
    verb = (
        '<LexicalEntry id="more-bank-v"><Lemma writtenForm="bank" partOfSpeech="v"/>'
        '<Sense id="more-bank-eat" synset="more-eat"/></LexicalEntry>'
    )
    extended = extended.replace("<Synset ", f"{verb}<Synset ", 1).replace(" such as cheese", "")
    Path("more.xml").write_text(extended)
    Path("wsdengine.db").unlink()
    wsdengine.load_lexicon("more.xml")
    sentences = [[("bank", "n"), ("cheese", "n")]]
    assert scores_of(Lesk, {"depth": 0, **options}, sentences) == wanted


def test_random_is_even_and_each_seed_draws_anew(sqlite):
    write_conllu("banks.conllu", [[("bank", "n")] * 10] * 100)

    def draws(seed):
        wsdengine.annotate("banks.conllu", method="random", options={"seed": seed})
        return [key == wordnets.key("bank", "shore") for (key,) in rows(sqlite, "sense_key")]

    first, second = draws(0), draws(5)
    agreements = sum(one == other for one, other in zip(first, second, strict=True))
    # Three standard deviations of 1,000 tosses of a coin are 47.
    assert [sum(first), sum(second), agreements] == pytest.approx([500] * 3, abs=47)


@pytest.mark.parametrize(
    ("method", "given", "name", "wanted"),
    [
        ("gloss-dfr", {"prior": 0.00001}, "prior", 0.00001),
        ("gloss-dfr", {"prior": "1e-5"}, "prior", 0.00001),
        ("dfr", {"window": "3"}, "window", 3),
        ("dfr", {"include-target": "No"}, "include_target", False),
        ("dfr", {"model": stats.geom(0.5)}, "model", "geom(0.5)"),
        ("lesk", {"relations": "similar, Hypernym"}, "relations", "hypernym+similar"),
        ("lesk", {"relations": []}, "relations", "none"),
    ],
)
def test_options_are_recorded_in_one_form(method, given, name, wanted):
    assert catalogue.settings(method, given).described()[name] == wanted


@pytest.mark.parametrize(
    ("method", "given", "message"),
    [
        ("gloss-dfr", {"prior": "nan"}, "prior of gloss-dfr cannot be 'nan': give a number from 0"),
        ("dfr", {"window": 1.5}, "give a whole number from 0 to 10"),
        ("dfr", {"window": 11}, "give a whole number from 0 to 10"),
        ("dfr", {"bag": "words"}, "should be 'synsets', 'synonyms' or 'glosses'"),
        ("dfr", {"include_target": "maybe"}, "give true or false"),
        ("dfr", {"model": "geom"}, r"write it as geom\(p\)"),
        ("dfr", {"divergence": "far"}, "choose from kl\\+1, kl"),
        ("dfr", {"divergence": "nowhere:far"}, "Cannot import nowhere:far"),
    ],
)
def test_a_bad_option_is_told_what_would_be_valid(method, given, message):
    with pytest.raises(wsdengine.InputError, match=message):
        catalogue.settings(method, given)


class Nth(wsdengine.Method):
    name = "nth"

    @dataclass(frozen=True)
    class Options:
        rank: int = 1
        weight: float = 1
        loose: Any = 3
        sizes: tuple[int, ...] = (1, 2)
        table: Path | None = None
        side: Literal["Left", "Right"] = "Left"

        def __post_init__(self):
            if self.rank < 1:
                raise ValueError("rank starts at 1")

    def score(self, batch):
        return wsdengine.Scores(self.options.weight * (batch.rank == self.options.rank))


def test_a_users_method_declares_options_in_a_plain_dataclass(sqlite):
    given = {"rank": "2", "weight": "0.5", "loose": "4", "table": "t.csv", "side": "Right"}
    wsdengine.annotate([("a", "The bank.")], method=Nth, options=given)
    assert rows(sqlite, "sense_key") == [(wordnets.key("bank", "shore"),)]
    assert wsdengine.list_runs()[0].options == {
        "rank": 2, "weight": 0.5, "loose": 4, "sizes": [1, 2], "table": "t.csv", "side": "Right",
    }  # fmt: skip
    with pytest.raises(wsdengine.InputError, match="rank starts at 1"):
        wsdengine.run(method=Nth, options={"rank": 0})
