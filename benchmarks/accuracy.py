"""F1 of each method and peer on the standard test sets."""

from collections.abc import Iterator
from typing import Any

import wsdengine
from benchmarks.bench import Bench, Row
from benchmarks.speed import peer
from wsdengine.methods.catalogue import METHODS

_GROUPS = (
    "all", "all but semeval2007", "nouns", "verbs", "adjectives", "adverbs", "senseval2",
    "senseval3", "semeval2007", "semeval2013", "semeval2015", "first sense wrong",
    "sense never counted",
)  # fmt: skip


def table(bench: Bench) -> Iterator[Row]:
    db, sets = bench.fresh(), bench.data / "all-words"
    xml, gold = sets / "ALL.data.xml", sets / "ALL.gold.key.txt"
    sample = bench.data / "senseval2-lexical-sample"
    wsdengine.load_lexicon(bench.data / "lexicons/oewn-2024.xml.xz", db=db)

    def evaluate(*data: Any, **options: Any) -> Any:
        return wsdengine.evaluate(*data, db=db, **options)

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
