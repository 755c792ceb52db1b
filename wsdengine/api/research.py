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
    """Score methods, stored runs or other systems' answers against a gold key.

    Methods choose among WordNet's senses alone, unless the key names some of the supplement's.

    Args:
        data: A test set: all-words or lexical-sample XML, or JSON Lines of running text.
        gold: The gold key. Default: X.gold.key.txt for X.data.xml.
        methods: The methods to run on it. Default: the default method, unless runs or answers are
            given.
        options: The method's options, such as {"model": "large"}.
        runs: The numbers of stored runs to score.
        answers: Other systems' key files.
        by: How to divide the scores: any of "pos", "set", "rarity" and "lemma".
        coarse: Count the senses of one group as the same: "supersense", or a sense map's path.
        first_sense_wrong: Score only the words whose first sense is wrong.
        db: The database that holds the wordnet. Default: the usual one if it exists, else one in
            your data folder.
        lexicon: The wordnet, such as "omw-en:2.0". Default: the first English one.
        progress: Called now and then with the name of a stage, the work done and the total.

    Returns:
        An `Evaluation`, with a `Score` for each system and each group of words.

    Example:
        >>> wsdengine.evaluate("ALL.data.xml", methods=["hybrid", "dfr"]).f1()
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
    gold_key = studies.gold_key(data, gold)

    systems = [Answers(Path(path).name, keys.read_key(path)) for path in answers]
    for run in runs:
        with stored_run(db, None, run) as stored:
            systems.append(of_stored_run(stored))
            lexicon = lexicon or stored.lexicon.name
    with open_workbench(db, lexicon, progress, studies.senses_for(gold_key)) as bench:
        if data is None:
            marker = Marker(bench.lexicon, gold_key, sense_groups)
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
    """Evaluate every combination of some values of a method's options.

    Args:
        data: A test set.
        grid: The values to try for each option.
        method: The method whose options vary.
        options: Options that stay the same.
        gold: The gold key. Default: X.gold.key.txt for X.data.xml.
        db: The database that holds the wordnet. Default: the usual one if it exists, else one in
            your data folder.
        lexicon: The wordnet, such as "omw-en:2.0". Default: the first English one.
        progress: Called now and then with the name of a stage, the work done and the total.

    Returns:
        A dict of options and scores for each combination, the best first.

    Example:
        >>> wsdengine.sweep("ALL.data.xml", {"window": [1, 2, 5]})
    """
    points = studies.grid_points(method, options or {}, grid)
    senses = studies.senses_for(studies.gold_key(data, gold))
    with (
        open_workbench(db, lexicon, progress, senses) as bench,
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
    """Rerun Table 1 of Fragos and Skourlas.

    Args:
        data: The Senseval-2 English lexical sample.
        gold: The gold key. Default: X.gold.key.txt for X.data.xml.
        db: The database that holds the wordnet. Default: the usual one if it exists, else one in
            your data folder.
        lexicon: The wordnet, such as "omw-en:2.0". Default: the first English one.
        progress: Called now and then with the name of a stage, the work done and the total.

    Returns:
        A dict for each row, with our figures beside theirs.

    Example:
        >>> rows = wsdengine.table1("lexical-sample.xml", gold="lexical-sample.key")
    """
    existing(data)
    with (
        open_workbench(db, lexicon, progress) as bench,
        studies.trial(bench, data, gold) as trial,
    ):
        return studies.table_1(trial)
