"""Make a corpus's current run one that has learned from corrections."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from wsdengine.db.database import Database
from wsdengine.db.rows import CorpusRow, RunRow
from wsdengine.errors import InputError
from wsdengine.feedback import making_lessons
from wsdengine.feedback.changes import ChangedRows, Shift
from wsdengine.methods.base import Method
from wsdengine.methods.catalogue import MethodName, Settings
from wsdengine.methods.learning import lessons
from wsdengine.methods.learning.lessons import Lesson
from wsdengine.methods.learning.taught import Taught
from wsdengine.records import Problem, Progress
from wsdengine.runs import registry
from wsdengine.runs.identity import Ingredients
from wsdengine.runs.pipeline import Outcome, Pipeline
from wsdengine.runs.rescoring import Rescoring
from wsdengine.runs.worker import Worker


@dataclass(frozen=True)
class Learned:
    """What `learn` did."""

    corpus: str
    run: int | None
    previous_run: int | None
    lessons: int
    lemmas: int
    unused_corrections: int
    """Those of this corpus that teach nothing, as no run scores just their words."""
    rows_changed: int
    """Among the rows that no correction or rule settles."""
    right_before: int
    """How many of the lessons the method gets right with no lesson."""
    right_after: int
    """How many it gets right when each is left out in turn, and it learns from the others."""
    failed: list[Problem]
    seconds: float
    shifts: list[Shift]
    """The changed rows, counted by their word and their old and new sense, the most first."""


class Learner:
    def __init__(
        self, database: Database, corpus: CorpusRow, workers: int | None, progress: Progress
    ) -> None:
        self._started = time.perf_counter()
        self._database, self._corpus = database, corpus
        self._workers, self._progress = workers, progress
        self._worker = Worker.for_corpus(database, corpus, progress)
        with database.read() as session:
            self._earlier = registry.current(session, corpus.id)

    def learn(
        self, lenders: Sequence[CorpusRow], method: MethodName, options: Mapping[str, Any] | None
    ) -> Learned:
        settings = self._untaught_settings(method, options)
        self._progress("Reading the corrections", 0, None)
        untaught = self._build(settings, self._corpus, self._worker)
        own_lessons = self._lessons_of(self._corpus, untaught)
        with self._database.read() as session:
            corrections = session.value("feedback/count_applied", name=self._corpus.name)
        stored = lessons.to_json([*own_lessons, *self._borrowed(lenders, settings)])
        if stored is None and not (self._earlier and self._earlier.lessons):
            raise _nothing_to_learn(self._corpus, corrections)

        settings = replace(settings, lessons=stored)
        self._note_origin(settings)
        outcome = self._switch_to(settings)

        taught = self._method(settings, self._corpus, self._worker)
        words = list(taught.words.values()) if isinstance(taught, Taught) else []
        used = [lesson for word in words for lesson in word.lessons]
        return replace(
            self._result(outcome, used),
            unused_corrections=corrections - sum(one.corpus == self._corpus.name for one in used),
            right_before=sum(lesson.was_right for lesson in used),
            right_after=sum(word.right_when_left_out() for word in words),
            seconds=time.perf_counter() - self._started,
        )

    def undo(self) -> Learned:
        """Go back to what the current run learned from or, if that is unknown, to no lessons."""
        run = self._earlier
        if run is None or not (run.lessons or run.learned_from):
            raise InputError(
                f"{self._corpus.name} has learned nothing, so there is nothing to undo."
            )
        if run.learned_from is None:
            settings = replace(registry.stored_settings(run), lessons=None)
        else:
            with self._database.read() as session:
                settings = registry.stored_settings(registry.find(session, run.learned_from))
        outcome = self._switch_to(settings)
        with self._database.write() as session:
            registry.set_learned_from(session, run.id, None)
        return self._result(outcome, lessons.from_json(settings.lessons))

    def forget_models(self) -> None:
        """Leave out the lessons that language models gave to this corpus, and keep the others."""
        before = lessons.from_json(self._earlier.lessons if self._earlier else None)
        kept = [one for one in before if not one.model or one.corpus != self._corpus.name]
        if self._earlier and kept != before:
            settings = registry.stored_settings(self._earlier)
            self._switch_to(replace(settings, lessons=lessons.to_json(kept)))

    def _note_origin(self, settings: Settings) -> None:
        """This comes first, because a repeated command no longer knows which run was current."""
        with self._database.write() as session:
            run = registry.find_or_start(session, self._corpus.id, settings, self._worker)
            if self._earlier and run.id != self._earlier.id:
                registry.set_learned_from(session, run.id, self._earlier.id)

    def _switch_to(self, settings: Settings) -> Outcome:
        """Make the run that has these settings whole and current, with as little work as can be."""
        pipeline = self._pipeline(self._corpus, self._worker)
        if self._earlier and self._differs_only_in_lessons(settings, self._earlier):
            with self._database.write() as session:
                run = registry.find_or_start(session, self._corpus.id, settings, self._worker)
            pipeline.complete_here(Rescoring.of(run, self._earlier, self._worker))
        return pipeline.annotate(settings)

    def _result(self, outcome: Outcome, used: list[Lesson]) -> Learned:
        """Without the figures that only learning afresh can give."""
        shifts = self._shifts(outcome.run)
        return Learned(
            corpus=self._corpus.name,
            run=outcome.run,
            previous_run=outcome.previous_run,
            lessons=len(used),
            lemmas=len({lesson.lemma for lesson in used}),
            unused_corrections=0,
            rows_changed=sum(shift.rows for shift in shifts),
            right_before=0,
            right_after=0,
            failed=outcome.failed,
            seconds=time.perf_counter() - self._started,
            shifts=shifts,
        )

    def _untaught_settings(self, method: MethodName, options: Mapping[str, Any] | None) -> Settings:
        """The current run's method and options, with those changed that the user names."""
        settings = registry.settings_for(self._earlier, method, options, self._worker.language)
        if not settings.method.gives_probabilities:
            raise InputError(
                f"{settings.name} gives no probabilities, so it cannot learn. "
                "Add --method hybrid or --method gloss-dfr."
            )
        return replace(settings, lessons=None)

    def _pipeline(self, corpus: CorpusRow, worker: Worker) -> Pipeline:
        return Pipeline(worker, corpus.id, self._progress, self._workers)

    def _build(self, settings: Settings, corpus: CorpusRow, worker: Worker) -> Method:
        """The corpus is analysed first, as own senses may have been loaded since it last was."""
        settings.method.check_lexicon(worker.lexicon)
        self._pipeline(corpus, worker).analyse()
        return self._method(settings, corpus, worker)

    def _method(self, settings: Settings, corpus: CorpusRow, worker: Worker) -> Method:
        with self._database.read() as session:
            statistics = registry.collection_statistics(session, corpus.id, settings)
        return worker.method_for(settings, statistics)

    def _lessons_of(self, corpus: CorpusRow, untaught: Method) -> list[Lesson]:
        with self._database.read() as session:
            return making_lessons.lessons_of(session, corpus, untaught)

    def _borrowed(self, lenders: Sequence[CorpusRow], settings: Settings) -> list[Lesson]:
        """What was borrowed before stays. What is borrowed again replaces its earlier copy."""
        by_corpus = _by_corpus(self._earlier)
        for lender in lenders:
            if lender.id == self._corpus.id:
                raise InputError(f"{lender.name} learns from itself anyway. Leave out --from.")
            with self._database.read() as session:
                lent = _by_corpus(registry.current(session, lender.id))
            worker = Worker.for_corpus(self._database, lender, self._progress)
            untaught = self._build(settings, lender, worker)
            lent[lender.name] = self._lessons_of(lender, untaught)
            if not any(lent.values()):
                raise InputError(f"{lender.name} has no corrections to lend. Name another corpus.")
            # A lender's copy of a third corpus's lessons may be older than ours.
            by_corpus = {**lent, **by_corpus, lender.name: lent[lender.name]}
        by_corpus.pop(self._corpus.name, None)
        return [lesson for name in sorted(by_corpus) for lesson in by_corpus[name]]

    def _differs_only_in_lessons(self, settings: Settings, earlier: RunRow) -> bool:
        if earlier.ingredients is None or earlier.statistics is not None:
            return False
        ingredients = Ingredients.of(settings, self._worker, statistics=None)
        return ingredients.differs_only_in_lessons(Ingredients(**earlier.ingredients))

    def _shifts(self, run_id: int | None) -> list[Shift]:
        if self._earlier is None or run_id is None or self._earlier.id == run_id:
            return []
        lexicon, earlier_id = self._worker.lexicon, self._earlier.id
        with self._database.read() as session:
            return ChangedRows(session, lexicon, self._corpus.id, run_id, earlier_id).shifts()


def _by_corpus(run: RunRow | None) -> dict[str, list[Lesson]]:
    grouped: dict[str, list[Lesson]] = {}
    for lesson in lessons.from_json(run.lessons if run else None):
        grouped.setdefault(lesson.corpus, []).append(lesson)
    return grouped


def _nothing_to_learn(corpus: CorpusRow, corrections: int) -> InputError:
    if corrections:
        return InputError(
            f"The corrections of {corpus.name} apply, but teach nothing: each changes a span, or "
            "is of a word that runs do not score. Correct some words that have a row."
        )
    return InputError(
        f"{corpus.name} has no corrections to learn from. Make some with `wsdengine review` and "
        "`wsdengine correct`, or borrow another corpus's with --from."
    )
