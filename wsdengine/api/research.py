"""Functions that test methods. None of them stores text or changes the current run."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from wsdengine.api.disambiguator import Disambiguator
from wsdengine.api.opening import stored_run
from wsdengine.db.urls import Address
from wsdengine.errors import InputError, unknown
from wsdengine.evaluation import keys, studies
from wsdengine.evaluation.answers import Answers, of_stored_run
from wsdengine.evaluation.marking import DIVISIONS, SUPERSENSE, Evaluation, Marker
from wsdengine.files import PathLike, existing
from wsdengine.methods import catalogue
from wsdengine.methods.catalogue import MethodName
from wsdengine.records import WORDNET_ONLY, Progress, no_progress
from wsdengine.runs.workbench import Workbench


def evaluate(
    data: PathLike | None = None,
    *,
    gold: PathLike | None = None,
    methods: Sequence[MethodName] = (),
    options: Mapping[str, Any] | None = None,
    runs: Sequence[int] = (),
    answers: Sequence[PathLike] = (),
    by: Sequence[str] = ("pos", "set", "rarity"),
    coarse: PathLike | None = None,
    first_sense_wrong: bool = False,
    db: Address = None,
    lexicon: str | None = None,
    progress: Progress = no_progress,
) -> Evaluation:
    """Score methods on `data`, stored runs, or other systems' key files, against a gold key.

    `coarse` is "supersense" or the path of a sense map.
    """
    if isinstance(methods, str | type):
        methods = [methods]
    if not (methods or runs or answers):
        methods = [None]  # This stands for the default method.

    # Mistakes are reported before the lexicon loads, which can take a while.
    if data is None and (methods or gold is None):
        raise InputError("Give a test set to run on, or --gold with --run or --answers.")
    for division in by:
        if division not in DIVISIONS:
            raise unknown("division", division, DIVISIONS)
    for method in methods:
        catalogue.settings(method, options)
    for path in (data, gold):
        if path is not None:
            existing(path)
    sense_groups = _sense_groups(coarse)

    systems = [Answers(Path(path).name, keys.read_key(path)) for path in answers]
    for run in runs:
        with stored_run(db, None, run) as stored:
            systems.append(of_stored_run(stored))
            lexicon = lexicon or stored.lexicon.name
    with open_workbench(db, lexicon, progress) as bench:
        if data is None:
            assert gold is not None
            marker = Marker(bench.lexicon, keys.read_key(gold), sense_groups)
            baseline = marker.first_senses()
        else:
            with studies.trial(bench, data, gold) as trial:
                marker = Marker(bench.lexicon, trial.gold, sense_groups)
                baseline = trial.first_senses()
                for number, method in enumerate(methods):
                    progress("Scoring", number, len(methods))
                    settings = catalogue.settings(method, options, bench.language)
                    systems.append(trial.answers(settings))
        if first_sense_wrong:
            marker.keep_where_first_sense_is_wrong()
        scores = [score for system in systems for score in marker.scores(system, baseline, by)]
    return Evaluation(scores, marker.notes)


@contextmanager
def open_workbench(
    db: Address, lexicon: str | None, progress: Progress, senses: str = WORDNET_ONLY
) -> Iterator[Workbench]:
    """Open a `Disambiguator`'s workbench, so that what is measured is what users get."""
    disambiguator = Disambiguator(
        db=db, lexicon=lexicon, senses=senses, method="first-sense", progress=progress
    )
    with disambiguator:
        yield disambiguator._workbench


def _sense_groups(coarse: PathLike | None) -> Mapping[str, str] | str | None:
    if coarse is None:
        return None
    return SUPERSENSE if coarse == SUPERSENSE else keys.read_sense_map(coarse)


def sweep(
    data: PathLike,
    grid: Mapping[str, Sequence[Any]],
    *,
    method: MethodName = "dfr",
    options: Mapping[str, Any] | None = None,
    gold: PathLike | None = None,
    db: Address = None,
    lexicon: str | None = None,
    progress: Progress = no_progress,
) -> list[dict[str, Any]]:
    """Evaluate every combination of the values in `grid`. The best comes first."""
    points = studies.grid_points(method, options or {}, grid)
    existing(data)
    with (
        open_workbench(db, lexicon, progress) as bench,
        studies.trial(bench, data, gold) as trial,
    ):
        return studies.sweep(trial, points)


def table1(
    data: PathLike,
    *,
    gold: PathLike | None = None,
    db: Address = None,
    lexicon: str | None = None,
    progress: Progress = no_progress,
) -> list[dict[str, Any]]:
    """Table 1 of Fragos and Skourlas on the Senseval-2 lexical sample, beside their figures."""
    existing(data)
    with (
        open_workbench(db, lexicon, progress) as bench,
        studies.trial(bench, data, gold) as trial,
    ):
        return studies.table_1(trial)
