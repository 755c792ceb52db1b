"""Spend a budget of answers on a corpus. It learns after each round, which guides the next."""

from collections.abc import Callable
from dataclasses import dataclass, field

from wsdengine.corpus import corpora
from wsdengine.db.database import Database, Session, retry
from wsdengine.db.rows import CorpusRow
from wsdengine.errors import InputError
from wsdengine.feedback import corrections, review
from wsdengine.feedback.changes import ChangedRows, Shift
from wsdengine.feedback.learning import Learner
from wsdengine.feedback.questions import Answer
from wsdengine.feedback.teacher import answers
from wsdengine.feedback.teacher.asking import Asked, Asker, Plan
from wsdengine.feedback.teacher.prompts import Prompt, prompts
from wsdengine.feedback.teacher.server import Server
from wsdengine.lexicon.lexicon import Lexicon
from wsdengine.methods.learning import lessons
from wsdengine.records import Progress
from wsdengine.results.stored import Stored
from wsdengine.runs import registry

_ROUNDS = 3
_SMALLEST_ROUND = 100


@dataclass(frozen=True)
class Teaching:
    """What `teach` did or, in a dry run, would do."""

    corpus: str
    plan: Plan
    earlier_answers: int
    """Those that the model had given before. They count toward the budget."""
    asked: Asked = field(default_factory=Asked)
    run: int | None = None
    rows_changed: int = 0
    """By learning, among the rows that were not asked about."""
    shifts: list[Shift] = field(default_factory=list)
    proposed_senses: int = 0
    """How many definitions are stored for uses that no sense fits."""


class Course:
    """One `teach` command."""

    def __init__(
        self, database: Database, corpus: CorpusRow, server: Server, uses: int, progress: Progress
    ) -> None:
        self._database, self._corpus, self._server = database, corpus, server
        self._progress = progress
        self._lexicon = Lexicon(database, corpus.lexicon_id, progress, corpus.id)
        self._asked_about: set[tuple[str, int]] = set()
        with database.read() as session:
            self._first_run = Stored(session, self._lexicon, corpus).run
            self._stored = answers.stored_answers(session, corpus.id)
            self._old_runs = {info.run for info in registry.listing(session)}
        self._last_run = self._first_run.id
        settings = registry.stored_settings(self._first_run)
        if not settings.method.gives_probabilities:
            raise InputError(
                f"The senses of {corpus.name} come from {settings.name}, which cannot learn. "
                f"First run: wsdengine run {corpus.name} --method hybrid (or gloss-dfr)"
            )
        self._earlier_answers = sum(answer.model == server.model for answer in self._stored)
        self._rounds = _rounds(uses, self._earlier_answers)

    def dry_run(self) -> Teaching:
        first = self._prompts(self._rounds[0]) if self._rounds else []
        return Teaching(self._corpus.name, self._plan(first), self._earlier_answers)

    def teach(self, workers: int, announce: Callable[[Plan], None]) -> Teaching:
        """The server must be open."""
        asker = Asker(self._server, self._store, workers, self._progress)
        if self._has_unlearned_answers():
            self._learn()
        requests = self._prompts(self._rounds[0]) if self._rounds else []
        plan = self._plan(requests)
        announce(plan)
        for number, size in enumerate(self._rounds):
            requests = self._prompts(size) if number else requests
            if not requests:
                break
            asker.ask(requests, plan.uses)
            self._learn()
        return retry(lambda: self._result(plan, asker.asked))

    def _has_unlearned_answers(self) -> bool:
        """They are left by a command that was interrupted."""
        learned = lessons.from_json(self._first_run.lessons)
        by_models = sum(bool(one.model) and one.corpus == self._corpus.name for one in learned)
        return by_models != len(self._stored)

    def _plan(self, first: list[Prompt]) -> Plan:
        in_first = sum(len(prompt.questions) for prompt in first)
        most = in_first + sum(self._rounds[1:])
        uses = self._database.fetch(lambda session: review.open_uses(self._shown(session), most))
        return Plan.of(self._server, first, uses)

    def _shown(self, session: Session) -> Stored:
        """The corpus's rows as they are now. Each round makes another run current."""
        return Stored(session, self._lexicon, corpora.find(session, self._corpus.name))

    def _prompts(self, size: int) -> list[Prompt]:
        def choose(session: Session) -> list[Prompt]:
            questions = review.queue(
                self._shown(session), None, size, every_sense=True, passed_over=self._asked_about
            )
            return prompts(session, self._lexicon.id, questions)

        self._progress("Choosing uses", 0, None)
        chosen = self._database.fetch(choose)
        for prompt in chosen:
            self._asked_about.update((one.document, one.start_char) for one in prompt.questions)
        return chosen

    def _store(self, given: list[Answer]) -> None:
        indexes = {self._lexicon.id: self._lexicon.index}
        with self._database.write() as session:
            corrections.apply(session, given, self._corpus.name, indexes)

    def _learn(self) -> None:
        """Only the last round's run is kept, since each takes as much room as the first."""
        learner = retry(lambda: Learner(self._database, self._corpus, None, self._progress))
        learned = retry(lambda: learner.learn([], None, None))
        if self._last_run not in (*self._old_runs, learned.run):
            retry(self._drop_last_run)
        self._last_run = learned.run or self._last_run

    def _drop_last_run(self) -> None:
        with self._database.write() as session:
            if any(info.run == self._last_run for info in registry.listing(session)):
                registry.drop(session, self._last_run)

    def _result(self, plan: Plan, asked: Asked) -> Teaching:
        corpus_id = self._corpus.id
        with self._database.read() as session:
            run = self._shown(session).run
            changed = ChangedRows(session, self._lexicon, corpus_id, run.id, self._first_run.id)
            proposed = answers.proposed_senses(session, corpus_id)
        shifts = changed.shifts()
        return Teaching(
            corpus=self._corpus.name,
            plan=plan,
            earlier_answers=self._earlier_answers,
            asked=asked,
            run=run.id,
            rows_changed=sum(shift.rows for shift in shifts),
            shifts=shifts,
            proposed_senses=len(proposed),
        )


def _rounds(budget: int, spent: int) -> list[int]:
    """The sizes of the rounds that are left. An interrupted round is finished first."""
    count = min(max(budget // _SMALLEST_ROUND, 1), _ROUNDS)
    ends = [budget * number // count for number in range(1, count + 1)]
    ends = [end for end in ends if end > spent]
    return [end - start for start, end in zip([spent, *ends], ends, strict=False)]
