"""Whether confidence falls when the wordnet has no sense that fits.

Each instance of a running-text test set is scored again by a method whose lexicon lacks the right
sense and its close relatives. Whatever it then answers is wrong, so it should not be confident.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from benchmarks.accuracy import trial_of
from benchmarks.bench import Bench, Row
from training.weights.closeness import Closeness
from wsdengine.db import tables
from wsdengine.evaluation.keys import Span
from wsdengine.evaluation.studies import Trial
from wsdengine.lexicon.lexicon import Lexicon, Senses
from wsdengine.methods import catalogue
from wsdengine.methods.base import Method
from wsdengine.methods.batch import Batch
from wsdengine.methods.catalogue import Settings
from wsdengine.methods.deciding import decide
from wsdengine.records import NO_SENSE

_CONFIDENT = 0.7

IsClose = Callable[[int, np.ndarray], np.ndarray]
"""Flags those of some synsets that are close to one synset, or are that synset."""


class _Case(NamedTuple):
    span: Span
    entry: int
    hidden: frozenset[int]
    """Positions in the lexicon's `Senses`."""


def confident_rows(bench: Bench) -> Iterator[Row]:
    with trial_of(bench, bench.all_words("raw.jsonl")) as trial:
        lexicon = trial.bench.lexicon
        situations = {
            "hidden, with senses within two links": _rounds(trial, _within_two_links(lexicon)),
            "hidden, with its whole supersense": _rounds(trial, _same_supersense(lexicon)),
        }
        for system in bench.systems:
            settings = catalogue.settings(system.method, system.options)
            if not settings.method.gives_probabilities:
                continue
            yield _row(system.name, "present", _confidences_at_instances(trial, settings))
            method = trial.bench.method(settings)
            for situation, rounds in situations.items():
                confidences = []
                for cases in rounds:
                    confidences += _confidences_without_senses(trial, method, cases)
                yield _row(system.name, situation, confidences)


def _row(system: str, situation: str, confidences: list[float]) -> Row:
    confident = sum(value >= _CONFIDENT for value in confidences)
    return {
        "system": system,
        "the right sense is": situation,
        "rows": len(confidences),
        f"% with confidence ≥ {_CONFIDENT}": round(100 * confident / len(confidences), 1),
        "mean confidence": round(float(np.mean(confidences)), 3),
    }


def _within_two_links(lexicon: Lexicon) -> IsClose:
    closeness = Closeness(lexicon)
    return lambda synset, others: closeness.are_close(np.array([synset]), others)


def _same_supersense(lexicon: Lexicon) -> IsClose:
    ids, names = lexicon.table_columns(tables.synsets, "id", "supersense")
    supersense = dict(zip(ids, names, strict=True))
    return lambda synset, others: np.array([supersense[o] == supersense[synset] for o in others])


def _rounds(trial: Trial, is_close: IsClose) -> list[list[_Case]]:
    """The cases that leave a word some sense, grouped so that one lexicon serves each group.

    Two uses of a word that have different right senses must be in different groups.
    """
    lexicon = trial.bench.lexicon
    senses = lexicon.senses
    position_of_id = {sense_id: position for position, sense_id in enumerate(senses.id.tolist())}
    ids, sense_keys = lexicon.table_columns(tables.senses, "id", "key")
    position_of_key = {key: position_of_id.get(i) for i, key in zip(ids, sense_keys, strict=True)}

    rounds: defaultdict[int, list[_Case]] = defaultdict(list)
    variants: defaultdict[int, list[frozenset[int]]] = defaultdict(list)
    for span in trial.gold_spans or ():
        right = [position_of_key[key] for key in trial.gold[span.instance]]
        entry = int(senses.entry[right[0]])
        positions = np.arange(senses.first[entry], senses.first[entry + 1])
        closeness = [is_close(senses.synset[sense], senses.synset[positions]) for sense in right]
        hidden = frozenset(positions[np.any(closeness, axis=0)].tolist())
        if len(hidden) < len(positions):
            if hidden not in variants[entry]:
                variants[entry].append(hidden)
            rounds[variants[entry].index(hidden)].append(_Case(span, entry, hidden))
    return list(rounds.values())


def _without(senses: Senses, hidden: set[int]) -> Senses:
    kept = ~np.isin(np.arange(len(senses.id)), list(hidden))
    columns = {name: column[kept] for name, column in senses._asdict().items() if name != "first"}
    return Senses(first=np.searchsorted(columns["entry"], np.arange(len(senses.first))), **columns)


def _confidences_at_instances(trial: Trial, settings: Settings) -> list[float]:
    answers = trial.answers(settings)
    return [answers.confidences[name][0] for name in trial.gold if name in answers.key]


def _confidences_without_senses(trial: Trial, method: Method, cases: list[_Case]) -> list[float]:
    """Of the rows at these cases, where the analysis found the right span and lemma."""
    lexicon, all_senses = trial.bench.lexicon, method.senses
    hidden = {position for case in cases for position in case.hidden}
    wanted = {(case.span, case.entry) for case in cases}
    confidences = []
    method.senses = lexicon.senses = _without(all_senses, hidden)
    try:
        for batch in trial.bench.batches(method):
            is_case = np.array([target in wanted for target in _spans_and_entries(batch)], bool)
            if is_case.any():
                decisions = decide(method, batch.only(is_case))
                confidences += decisions.confidence[decisions.sense != NO_SENSE].tolist()
    finally:
        method.senses = lexicon.senses = all_senses
    return confidences


def _spans_and_entries(batch: Batch) -> Iterator[tuple[Span, int]]:
    targets = batch.targets
    for passage, start, word, entry in zip(
        targets.passage, targets.start.tolist(), targets.word, targets.entry.tolist(), strict=True
    ):
        yield Span(batch.passages[passage].document, start, start + len(word)), entry
