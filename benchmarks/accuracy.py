"""F1 of each system and peer on the standard test sets."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import wsdengine
from benchmarks import speed
from benchmarks.bench import Bench, Row
from wsdengine.api.research import open_workbench
from wsdengine.evaluation import studies
from wsdengine.evaluation.answers import Answers
from wsdengine.evaluation.marking import SUPERSENSE, Marker
from wsdengine.evaluation.metrics import Score
from wsdengine.evaluation.studies import Trial
from wsdengine.methods import catalogue
from wsdengine.records import no_progress

_DIVISIONS = ("set", "pos", "rarity")


@contextmanager
def trial_of(bench: Bench, path: Path) -> Iterator[Trial]:
    with (
        open_workbench(bench.lexicon_database, None, no_progress) as workbench,
        studies.trial(workbench, path, None) as trial,
    ):
        yield trial


def on_all_words(bench: Bench) -> Iterator[Row]:
    """A row for each figure, and a column for each system."""
    table: dict[str, Row] = {}
    for suffix, figures_of in (("data.xml", _with_given_lemmas), ("raw.jsonl", _from_raw_text)):
        with trial_of(bench, bench.all_words(suffix)) as trial:
            baseline = trial.first_senses()
            for system in bench.systems:
                answers = trial.answers(catalogue.settings(system.method, system.options))
                for figure, value in figures_of(trial, answers, baseline).items():
                    table.setdefault(figure, {"figure": figure})[system.name] = value
    yield from table.values()


def _scores(marker: Marker, answers: Answers, baseline: Answers) -> dict[str, Score]:
    return {score.group: score for score in marker.scores(answers, baseline, _DIVISIONS)}


def _with_given_lemmas(trial: Trial, answers: Answers, baseline: Answers) -> Row:
    marker = Marker(trial.bench.lexicon, trial.gold)
    scores = _scores(marker, answers, baseline)
    figures: Row = {group: score.f1 for group, score in scores.items()}
    figures["interval"] = f"{scores['all'].f1_low}–{scores['all'].f1_high}"
    figures["calibration error"] = scores["all"].calibration_error
    figures["meaning"] = scores["all"].meaning_f1
    marker.keep_where_first_sense_is_wrong()
    if specialist_text := _scores(marker, answers, baseline).get("semeval2015"):
        figures["first sense wrong, semeval2015"] = specialist_text.f1
    return figures


def _from_raw_text(trial: Trial, answers: Answers, baseline: Answers) -> Row:
    lexicon = trial.bench.lexicon
    (fine,) = Marker(lexicon, trial.gold).scores(answers, baseline, by=[])
    (coarse,) = Marker(lexicon, trial.gold, SUPERSENSE).scores(answers, baseline, by=[])
    right_entries = sum(
        _entry(answers.key[instance][0]) in map(_entry, senses)
        for instance, senses in trial.gold.items()
        if instance in answers.key
    )
    return {
        "raw text: span and sense": fine.recall,
        "raw text: span and supersense": coarse.recall,
        "raw text: span, lemma and part of speech": round(100 * right_entries / len(trial.gold), 2),
        "raw text: calibration error": fine.calibration_error,
    }


def _entry(sense_key: str) -> tuple[str, str]:
    """The lemma and part of speech in a key. Types 3 and 5 are both adjectives."""
    lemma, _, rest = sense_key.partition("%")
    return lemma, rest[0].replace("5", "3")


def transfer(bench: Bench) -> Iterator[Row]:
    """F1 on another kind of test set, and on another wordnet."""
    db = bench.fresh_database()
    wsdengine.load_lexicon(bench.data / "lexicons/oewn-2024.xml.xz", db=db)
    sample = bench.data / "senseval2-lexical-sample"
    for system in bench.systems:
        on_sample = wsdengine.evaluate(
            sample / "eng-lex-samp.evaluation.xml",
            gold=sample / "paper-subset.wn30.key",
            methods=[system.method],
            options=system.options,
            db=db,
        )
        on_oewn = wsdengine.evaluate(
            bench.all_words("data.xml"),
            methods=[system.method],
            options=system.options,
            db=db,
            lexicon="oewn",
        )
        yield {"system": system.name, "lexical sample": on_sample.f1(), "OEWN 2024": on_oewn.f1()}


def peers(bench: Bench) -> Iterator[Row]:
    """In the shape of `on_all_words`. pywsd answers with the synsets of OEWN 2024."""
    db = bench.fresh_database()
    wsdengine.load_lexicon(bench.data / "lexicons/oewn-2024.xml.xz", db=db)
    table: dict[str, Row] = {}
    for peer, lexicon in (("NLTK", "omw-en"), ("pywsd", "oewn")):
        key_file = bench.scratch / f"{peer}.key"
        key_file.write_text(speed.run_peer(bench, peer, bench.all_words("data.xml")).output)
        evaluation = wsdengine.evaluate(
            gold=bench.all_words("gold.key.txt"), answers=[key_file], db=db, lexicon=lexicon
        )
        for score in evaluation.scores:
            table.setdefault(score.group, {"figure": score.group})[peer] = score.f1
    yield from table.values()
