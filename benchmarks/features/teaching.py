"""The features that overrule and teach: corrections, review, rules and learning."""

import csv
from collections.abc import Iterator
from functools import partial
from itertools import cycle

import wsdengine
from benchmarks import corpora, measuring
from benchmarks.bench import Bench, Row
from benchmarks.features.feature import Feature, Subject

_TAUGHT_NOUNS = ("power", "land", "head", "line", "way")
_CORRECTIONS_OF_A_NOUN = 5
_RULED_LEMMA = "time"
_RULED_SENSE = "time.n.01"


def features(subject: Subject) -> Iterator[Feature]:
    """They leave the corpus with its corrections, and with a second run that learned from them."""
    corrections = _corrections(subject)
    yield _review(subject, corrections[0])
    yield _correct(subject, corrections)
    yield from _rules(subject)
    yield _learn(subject)


def learn_time(bench: Bench) -> Iterator[Row]:
    """Seconds of processor time for the command `learn`, with the default method."""
    for words in bench.choices.feature_words:
        subject = Subject(bench.fresh_database(), "main", "", bench.scratch)
        wsdengine.annotate(corpora.of_size(bench, words), db=subject.db, corpus="main")
        corrections = _corrections(subject)
        subject.call(wsdengine.correct, corrections)()
        seconds = measuring.command("learn", "--db", subject.db).cpu_seconds
        yield {"words": words, "corrections": len(corrections), "CPU s": round(seconds, 2)}


def _corrections(subject: Subject) -> list[wsdengine.Correction]:
    """Some uses of each noun get the sense that came second."""
    return [
        wsdengine.Correction(row["document"], row["start_char"], row["second_sense_key"])
        for noun in _TAUGHT_NOUNS
        for row in subject.select(
            "document, start_char, second_sense_key",
            f"AND lemma = '{noun}' AND pos = 'n' AND second_sense_key IS NOT NULL "
            f"ORDER BY document, start_char LIMIT {_CORRECTIONS_OF_A_NOUN}",
        )
    ]


def _review(subject: Subject, correction: wsdengine.Correction) -> Feature:
    """The queue is timed just after a change, when nothing about it can be remembered."""
    place = (correction.document, correction.start_char)
    changes = cycle([correction, wsdengine.Correction(*place, "none")])
    sheet = subject.folder / "review.csv"
    return Feature(
        "review",
        command=subject.command(f"review '{sheet}' --overwrite"),
        call=subject.call(wsdengine.review, sheet, overwrite=True),
        request=subject.request("api/review"),
        prepare=lambda: subject.call(wsdengine.correct, next(changes))(),
    )


def _correct(subject: Subject, corrections: list[wsdengine.Correction]) -> Feature:
    records = [
        {"document": one.document, "start_char": one.start_char, "sense": one.sense}
        for one in corrections
    ]
    table = subject.folder / "corrections.csv"
    with table.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(records[0]))
        writer.writeheader()
        writer.writerows(records)
    undoing = [wsdengine.Correction(one.document, one.start_char, "undo") for one in corrections]

    def undo_all() -> None:
        subject.call(wsdengine.correct, corrections)()  # Only what is there can be undone.
        subject.call(wsdengine.correct, undoing)()

    return Feature(
        f"correct {len(corrections)} rows",
        command=subject.command(f"correct --file '{table}'"),
        call=subject.call(wsdengine.correct, corrections),
        request=subject.request("api/correct", {"corrections": records}),
        prepare=undo_all,
    )


def _rules(subject: Subject) -> Iterator[Feature]:
    add = subject.call(wsdengine.add_rule, _RULED_LEMMA, _RULED_SENSE)
    drop = subject.call(wsdengine.drop_rule, _RULED_LEMMA)
    list_rules = subject.call(wsdengine.list_rules)
    yield Feature(
        "rules add",
        command=subject.command(f"rules add {_RULED_LEMMA} {_RULED_SENSE}"),
        call=add,
        prepare=lambda: list_rules() and drop(),
    )
    yield Feature("rules list", command=subject.command("rules list"), call=list_rules)
    yield Feature(
        "rules drop", command=subject.command(f"rules drop {_RULED_LEMMA}"), call=drop, prepare=add
    )


def _learn(subject: Subject) -> Feature:
    return Feature(
        "learn",
        command=subject.command("learn"),
        call=subject.call(wsdengine.learn),
        request=subject.request("api/learn", {}),
        prepare=partial(_forget_lessons, subject),
    )


def _forget_lessons(subject: Subject) -> None:
    first, *later = subject.runs()
    wsdengine.use_run(first, db=subject.db)
    for run in later:
        wsdengine.drop_run(run, db=subject.db)
