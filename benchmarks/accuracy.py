"""F1 of each method and peer on the standard test sets."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import wsdengine
from benchmarks.bench import Bench, Row
from benchmarks.speed import peer
from training.corpus import read_corpus
from training.inventory import Inventory
from wsdengine.methods.catalogue import METHODS
from wsdengine.results import keys

_GROUPS = (
    "all", "all but semeval2007", "nouns", "verbs", "adjectives", "adverbs", "senseval2",
    "senseval3", "semeval2007", "semeval2013", "semeval2015", "first sense wrong",
    "sense never counted",
)  # fmt: skip


def _unseen_key(bench: Bench, gold: Path) -> Path:
    """The ambiguous targets whose synset has no label in any training sentence."""
    inventory, path = Inventory(bench.wordnet), bench.work / "unseen.key"
    train = read_corpus(bench.data, inventory, []).train
    seen = {synset for sentence in train for target in sentence.targets for synset in target.gold}
    with path.open("w") as file:
        for instance, own in keys.read_key(gold).items():
            is_ambiguous = len(inventory.candidates[inventory.entry_of_key[own[0]]]) > 1
            if is_ambiguous and seen.isdisjoint(map(inventory.synset_of_key.get, own)):
                print(instance, *own, file=file)
    return path


def _analysis(db: str, path: Path) -> float:
    """The share of gold targets that get the right span, lemma and part of speech."""

    def entry(key: str) -> str:
        return key[: key.index("%") + 2].replace("%5", "%3")

    documents, gold = keys.read_running_text(path)
    right = sum(
        entry(found.sense_key)
        in map(entry, gold.get(keys.span_id(document.name, found.start_char, found.end_char), ()))
        for document in documents
        for found in wsdengine.disambiguate(document.text, method="first-sense", db=db)
    )
    return round(100 * right / len(gold), 2)


def table(bench: Bench) -> Iterator[Row]:
    db, sets = bench.fresh(), bench.data / "all-words"
    xml, gold = sets / "ALL.data.xml", sets / "ALL.gold.key.txt"
    sample = bench.data / "senseval2-lexical-sample"
    wsdengine.load_lexicon(bench.data / "lexicons/oewn-2024.xml.xz", db=db)

    def evaluate(*data: Any, **options: Any) -> Any:
        return wsdengine.evaluate(*data, db=db, **options)

    unseen, analysis = _unseen_key(bench, gold), _analysis(db, sets / "ALL.raw.jsonl")
    for method in METHODS:
        own = {"methods": [method]}
        result = evaluate(xml, **own)
        yield (
            {"system": method}
            | {group: result.f1(group) for group in _GROUPS}
            | {
                "first sense wrong, semeval2015": evaluate(xml, first_sense_wrong=True, **own).f1(
                    "semeval2015"
                ),
                f"unseen in training ({len(keys.read_key(unseen))})": evaluate(
                    xml, gold=unseen, **own
                ).f1(),
                "span, lemma and part of speech": analysis,
                "interval": f"{result.scores[0].f1_low}–{result.scores[0].f1_high}",
                "calibration error": result.scores[0].calibration_error,
                "raw text": evaluate(sets / "ALL.raw.jsonl", **own).scores[0].recall,
                "lexical sample": evaluate(
                    sample / "eng-lex-samp.evaluation.xml",
                    gold=sample / "paper-subset.wn30.key",
                    **own,
                ).f1(),
                "OEWN 2024": evaluate(xml, lexicon="oewn", **own).f1(),
            }
        )
    for name, lexicon in (("NLTK", "omw-en"), ("pywsd", "oewn")):
        answers = bench.work / f"{name}.key"
        answers.write_text(peer(bench, name.lower(), xml).output)
        result = evaluate(gold=gold, answers=[answers], lexicon=lexicon)
        yield {"system": name} | {group: result.f1(group) for group in _GROUPS}
