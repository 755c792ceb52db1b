"""Run a method's sources over the tuning text, and keep their features beside the right answers.

The text goes through the product as raw text, so the mistakes of the analysis are there too.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from training.data.inventory import Inventory
from training.data.labelled import Sentence
from training.data.modern import TestPassage
from training.weights.closeness import Closeness
from wsdengine import Disambiguator, Document
from wsdengine.methods.batch import Batch
from wsdengine.methods.log_linear import LogLinear, same_uses
from wsdengine.scoring.groups import Groups


class Label(NamedTuple):
    start: int
    end: int
    keys: frozenset[str]


class TuningText(NamedTuple):
    text: str
    labels: list[Label]
    source: str


@dataclass
class Table:
    features: dict[str, dict[str, np.ndarray]]
    """By source, then by name. These and the next four have a value per candidate."""
    log_chances: np.ndarray
    uses: np.ndarray
    pos: np.ndarray
    is_right: np.ndarray
    targets: Groups
    """The rest have a value per target."""
    certainty: np.ndarray
    source: np.ndarray


def tuning_texts(sentences: Iterable[Sentence], inventory: Inventory) -> dict[str, TuningText]:
    """Whole documents, by name."""
    by_document = defaultdict(list)
    for sentence in sentences:
        by_document[sentence.document].append(sentence)
    texts = {}
    for name, of_document in by_document.items():
        labels, position = [], 0
        for sentence in of_document:
            for target in sorted(sentence.targets, key=lambda target: target.start):
                keys = inventory.keys_of(target.entry, target.gold)
                labels.append(Label(position + target.start, position + target.end, keys))
            position += len(sentence.text) + 1
        text = " ".join(sentence.text for sentence in of_document)
        texts[name] = TuningText(text, labels, of_document[0].source)
    return texts


def running_texts(passages: Iterable[TestPassage]) -> dict[str, TuningText]:
    """The tuning half of the modern test set."""
    texts = {}
    for passage in passages:
        labels = [Label(word.start, word.end, word.right) for word in passage.words]
        texts[passage.name] = TuningText(passage.text, labels, "running")
    return texts


def tabulate(disambiguator: Disambiguator, texts: dict[str, TuningText]) -> tuple[Table, Table]:
    """The labelled targets as they are, and with the right sense and its close relatives hidden."""
    bench = disambiguator._workbench
    closeness = Closeness(bench.lexicon)
    ordinary, hidden = [], []
    with disambiguator._holding(Document(name, text.text) for name, text in texts.items()):
        method = bench.method(disambiguator._settings)
        assert isinstance(method, LogLinear)
        for narrow in bench.batches(method):
            whole = method.candidates(narrow)
            labels = _labels(whole, texts)
            is_labelled = np.array([keys is not None for keys in labels])
            is_labelled &= whole.candidates.sizes > 0
            batch = whole.only(is_labelled)
            table = _table(method, batch, labels[is_labelled], texts)
            ordinary.append(table)
            hidden.append(_hiding(table, _is_close_to_right(batch, table.is_right, closeness)))
    return _joined(ordinary), _joined(hidden)


def _labels(batch: Batch, texts: dict[str, TuningText]) -> np.ndarray:
    """Per target, the keys of the first label that it overlaps, or else None."""
    targets = batch.targets
    labels = np.full(len(targets), None)
    for number, passage in enumerate(batch.passages):
        of_text = texts[passage.document].labels
        ends = [label.end for label in of_text]
        for target in np.flatnonzero(targets.passage == number):
            start = targets.start[target]
            end = start + len(targets.word[target])
            place = np.searchsorted(ends, start, "right")
            if place < len(of_text) and of_text[place].start < end:
                labels[target] = of_text[place].keys
    return labels


def _table(
    method: LogLinear, batch: Batch, labels: np.ndarray, texts: dict[str, TuningText]
) -> Table:
    candidates = batch.candidates
    details = method.lexicon.details(batch.sense.tolist())
    keys = [details[sense].sense_key for sense in batch.sense.tolist()]
    documents = np.array([passage.document for passage in batch.passages])[batch.targets.passage]
    is_right = [key in right for key, right in zip(keys, candidates.spread(labels), strict=True)]

    # WordNet's counts, and so its ranks, come from SemCor. A document's own labels are taken out.
    counted = Counter(
        (name, key)
        for name, text in texts.items()
        if text.source == "semcor"
        for label in text.labels
        for key in label.keys
    )
    taken = np.array(
        [counted[pair] for pair in zip(candidates.spread(documents), keys, strict=True)]
    )
    batch.count = np.maximum(batch.count - taken, 0)
    batch.rank = _fair_ranks(batch, taken)
    return Table(
        features={source.name: source.features(batch) for source in method.evidence_sources},
        log_chances=method.log_chances(batch),
        uses=same_uses(batch) + (batch.passages[0].id << 32),
        pos=candidates.spread(method.lexicon.index.pos[batch.targets.entry]),
        is_right=np.array(is_right),
        targets=candidates,
        certainty=batch.targets.certainty,
        source=np.array([texts[name].source for name in documents]),
    )


def _fair_ranks(batch: Batch, taken: np.ndarray) -> np.ndarray:
    """Ranks by the lowered counts. Senses that only this document had parted share a rank."""
    ranks = batch.rank.astype(float)
    for target in np.flatnonzero(batch.candidates.sum(taken)):
        span = batch.candidates.span(target)
        counts = batch.count[span]
        for count in np.unique(counts):
            is_tied = counts == count
            places = (counts > count).sum() + np.arange(1, is_tied.sum() + 1)
            ranks[span][is_tied] = places.mean() if taken[span][is_tied].any() else places
    return ranks


def _is_close_to_right(batch: Batch, is_right: np.ndarray, closeness: Closeness) -> np.ndarray:
    """Flags the candidates within two links of a right one, and all where none is right."""
    is_close = np.ones(len(is_right), bool)
    for target in np.flatnonzero(batch.candidates.sum(is_right)):
        span = batch.candidates.span(target)
        synsets = batch.synset[span]
        is_close[span] = closeness.are_close(synsets[is_right[span]], synsets)
    return is_close


def _hiding(table: Table, is_hidden: np.ndarray) -> Table:
    """Without some candidates, and without the targets that this leaves with none."""
    sizes = table.targets.sum(~is_hidden).astype(np.int64)
    targets = Groups(sizes[sizes > 0])
    features = {
        source: {name: values[~is_hidden] for name, values in of_source.items()}
        for source, of_source in table.features.items()
    }
    # These are what the sources would have given, had the lexicon lacked those senses.
    features["counts"]["rank"] = np.log(targets.counting_from(np.ones(len(targets), np.int64)))
    for source in ("glosses", "domains"):
        for values in features.get(source, {}).values():
            values[targets.spread(targets.sizes == 1)] = 0
    return Table(
        features=features,
        log_chances=table.log_chances[~is_hidden],
        uses=np.arange(targets.bounds[-1]),
        pos=table.pos[~is_hidden],
        is_right=table.is_right[~is_hidden],
        targets=targets,
        certainty=table.certainty[sizes > 0],
        source=table.source[sizes > 0],
    )


def _joined(tables: Sequence[Table]) -> Table:
    features = {
        source: {
            name: np.concatenate([table.features[source][name] for table in tables])
            for name in names
        }
        for source, names in tables[0].features.items()
    }
    arrays = {
        name: np.concatenate([getattr(table, name) for table in tables])
        for name in ("log_chances", "uses", "pos", "is_right", "certainty", "source")
    }
    sizes = np.concatenate([table.targets.sizes for table in tables])
    return Table(features=features, targets=Groups(sizes), **arrays)
