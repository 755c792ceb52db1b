"""Run methods on a test set: one method, a grid of options, or Fragos and Skourlas's Table 1."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

from wsdengine import files
from wsdengine.corpus import reading
from wsdengine.corpus.notes import Notes
from wsdengine.corpus.readers.base import ReadOptions
from wsdengine.errors import InputError
from wsdengine.evaluation import answers, keys
from wsdengine.evaluation.answers import Answers
from wsdengine.evaluation.keys import Key, Span
from wsdengine.evaluation.marking import Marker
from wsdengine.lexicon.dictionary import SUPPLEMENT
from wsdengine.methods import catalogue
from wsdengine.methods.catalogue import MethodName, Settings
from wsdengine.records import ALL_SENSES, WORDNET_ONLY
from wsdengine.results.instances import gold_key_path
from wsdengine.runs.workbench import Workbench

# Fragos and Skourlas 2006, Table 1.
_PUBLISHED = {
    "normal": {"nouns": 31.5, "verbs": 17.5, "adjectives": 31.8, "all": 25.7},
    "poisson": {"nouns": 30.9, "verbs": 17.2, "adjectives": 31.8, "all": 25.3},
    "binomial": {"nouns": 30.9, "verbs": 17.5, "adjectives": 29.1, "all": 24.9},
}


@dataclass(frozen=True)
class Trial:
    """A test set that has been analysed once, for any number of methods to answer."""

    bench: Workbench
    gold: Key
    gold_spans: list[Span] | None = None
    """Only a test set of running text has them."""

    def answers(self, settings: Settings) -> Answers:
        rows = self.bench.assignments(settings)
        if self.gold_spans is None:
            return answers.of_given_targets(settings.name, rows)
        return answers.of_running_text(settings.name, rows, self.gold_spans)

    def first_senses(self) -> Answers:
        return self.answers(catalogue.settings("first-sense", None))


def gold_key(data: files.PathLike | None, gold: files.PathLike | None) -> Key:
    """The key that is named, else the one that the test set holds or has beside it."""
    if gold is not None:
        return keys.read_key(gold)
    assert data is not None
    path = files.existing(data)
    if path.suffix == ".jsonl":
        return keys.read_running_text(path).gold
    beside = gold_key_path(path)
    if not beside.is_file():
        raise InputError(f"There is no {beside.name} beside {data}. Name the key with --gold.")
    return keys.read_key(beside)


def senses_for(gold: Key) -> str:
    """A key that was made without the supplement would mark each of its senses wrong."""
    names = (name for names in gold.values() for name in names)
    return ALL_SENSES if any(f":{SUPPLEMENT}:" in name for name in names) else WORDNET_ONLY


@contextmanager
def trial(bench: Workbench, data: files.PathLike, gold: files.PathLike | None) -> Iterator[Trial]:
    path = files.existing(data)
    if path.suffix == ".jsonl" and gold is None:
        test_set = keys.read_running_text(path)
        with bench.holding(test_set.documents):
            yield Trial(bench, test_set.gold, test_set.spans)
        return
    key = gold_key(path, gold)
    notes = Notes()
    with bench.holding(reading.read_paths([path], ReadOptions(), notes), notes):
        yield Trial(bench, key)


class GridPoint(NamedTuple):
    """One combination of a grid's values."""

    values: dict[str, Any]
    settings: Settings


def grid_points(
    method: MethodName, fixed: Mapping[str, Any], grid: Mapping[str, Sequence[Any]]
) -> list[GridPoint]:
    """Every combination, checked. A key such as "a+b" gives two options the same value."""
    if not grid or not all(grid.values()):
        raise InputError("There is nothing to vary. Give --grid KEY=VALUE,VALUE.")
    points = []
    for combination in product(*grid.values()):
        values = dict(zip(grid, combination, strict=True))
        varied = {option: value for key, value in values.items() for option in key.split("+")}
        points.append(GridPoint(values, catalogue.settings(method, {**fixed, **varied})))
    return points


def sweep(test_set: Trial, points: list[GridPoint]) -> list[dict[str, Any]]:
    """A row for each point, the best first."""
    lexicon = test_set.bench.lexicon
    marker = Marker(lexicon, test_set.gold)
    baseline = test_set.first_senses()
    rows = []
    for number, point in enumerate(points):
        lexicon.progress("Sweeping", number, len(points))
        overall, *by_pos = marker.scores(test_set.answers(point.settings), baseline, ["pos"])
        figures = {"f1": overall.f1, "f1_low": overall.f1_low, "f1_high": overall.f1_high}
        rows.append(point.values | figures | {score.group: score.f1 for score in by_pos})
    return sorted(rows, key=lambda row: -row["f1"])


def table_1(test_set: Trial) -> list[dict[str, Any]]:
    """For each of the paper's random models, a row of our figures and a row of its own."""
    swept = sweep(test_set, grid_points("dfr", {}, {"model": list(_PUBLISHED)}))
    measured = {row["model"]: row | {"all": row["f1"]} for row in swept}
    rows: list[dict[str, Any]] = []
    for model, published in _PUBLISHED.items():
        ours = {group: measured[model].get(group) for group in published}
        rows.append({"model": model, "source": "wsdengine", **ours})
        rows.append({"model": model, "source": "paper", **published})
    return rows
