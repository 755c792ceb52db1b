"""Kill one scenario's command again and again, and compare what it leaves."""

import os
import random
import signal
import time
from collections import Counter, defaultdict
from contextlib import suppress
from enum import StrEnum

import psutil

import wsdengine
from benchmarks.databases import POSTGRES, Databases
from benchmarks.kills import snapshots
from benchmarks.kills.cluster import Cluster
from benchmarks.kills.command import Command
from benchmarks.kills.scenarios import ANSWERS, Place, Scenario
from benchmarks.kills.snapshots import Rows

_LONGEST_DELAY_SECONDS = 0.005
"""Half the kills come exactly at their step, where a missing transaction would show. The others
come up to this long after it, so that they may fall inside a statement or a commit."""


class Victim(StrEnum):
    COMMAND = "the command"
    WORKER = "a worker"
    SERVER = "Postgres"


class Trial:
    def __init__(self, scenario: Scenario, databases: Databases, cluster: Cluster) -> None:
        """The rows to expect come from this process, with batches of the usual size."""
        self.scenario = scenario
        self._databases = databases
        self._cluster = cluster
        self.kills: Counter[Victim] = Counter()
        self.lost = 0
        self.extra = 0
        self.faults: list[str] = []
        self._history: list[str] = []
        """What has happened to the present copy of the database."""

        db = databases.copy(scenario.start)
        before = self._atomic_part(db)
        scenario.action(db=db)
        self._whole_states = [before, self._atomic_part(db)]
        self.expected = snapshots.everything(db)
        databases.discard(db)

    def run(self, kills: int, rng: random.Random) -> None:
        db = self._databases.copy(self.scenario.start)
        undisturbed = self._start(db)
        undisturbed.finish()
        self._judge(db, undisturbed)
        while self.kills.total() < kills and not undisturbed.error:
            self._history = []
            db = self._databases.copy(self.scenario.start)
            while True:
                step = rng.randint(1, undisturbed.steps) if self.kills.total() < kills else None
                command = self._start(db, pause_at=step)
                self._disturb(command, step, rng)
                if not command.was_cut_short:
                    break
                self._check_interrupted(db)
            self._judge(db, command)

    def _atomic_part(self, db: str) -> Rows | None:
        return self.scenario.atomic_part(db) if self.scenario.atomic_part else None

    def _check_interrupted(self, db: str) -> None:
        if self._atomic_part(db) not in self._whole_states:
            self._fault("readers saw part of the work")

    def _start(self, db: str, pause_at: int | None = None) -> Command:
        has_workers = self.scenario.place != Place.ONE_PROCESS
        return Command(self.scenario.action, db, has_workers, pause_at)

    def _disturb(self, command: Command, step: int | None, rng: random.Random) -> None:
        """Kill something at this step, if the command gets so far, and wait for its end."""
        victim = rng.choice(self._victims())
        delay = rng.choice([0, rng.uniform(0, _LONGEST_DELAY_SECONDS)])
        was_hit = False
        if step is not None:
            command.wait_for_step(step)
            if delay:
                command.resume()
                time.sleep(delay)
            was_hit = command.is_working() and self._kill(victim, command, rng)
            command.resume()
        command.finish()
        if was_hit and (victim != Victim.COMMAND or command.was_cut_short):
            self.kills[victim] += 1
            self._history.append(f"{victim} at step {step}")

    def _victims(self) -> list[Victim]:
        """Each stands here as often as it should be chosen."""
        victims = [Victim.COMMAND] * 4
        if self.scenario.place != Place.ONE_PROCESS:
            victims += [Victim.WORKER] * 4
        if self.scenario.kind == POSTGRES:
            victims.append(Victim.SERVER)
        return victims

    def _kill(self, victim: Victim, command: Command, rng: random.Random) -> bool:
        """Whether the victim was there. A command's workers are left to notice its death."""
        if victim == Victim.SERVER:
            self._databases.server.control("restart", mode="immediate")
            return True
        with suppress(ProcessLookupError, psutil.NoSuchProcess):
            if victim == Victim.COMMAND:
                os.kill(command.pid, signal.SIGKILL)
                return True
            is_on_cluster = self.scenario.place == Place.DASK
            if workers := _workers_of(
                self._cluster.supervisor.pid if is_on_cluster else command.pid
            ):
                rng.choice(workers).kill()
                return True
        return False

    def _judge(self, db: str, command: Command) -> None:
        """A command that was not itself killed must succeed, whatever died around it."""
        if command.error:
            self._fault(command.error)
        else:
            self._check_finished(db)
            for problem in wsdengine.check_db(db=db):
                self._fault(problem)
        self._databases.discard(db)

    def _check_finished(self, db: str) -> None:
        self._compare(self.expected, snapshots.everything(db))

    def _compare(self, expected: Rows, actual: Rows) -> None:
        lost, extra = expected - actual, actual - expected
        self.lost += lost.total()
        self.extra += extra.total()
        if lost or extra:
            self._fault(f"lost {snapshots.summary(lost)}, and gained {snapshots.summary(extra)}")

    def _fault(self, description: str) -> None:
        scenario = self.scenario
        kills = ", then ".join(self._history) or "nothing"
        self.faults.append(
            f"{scenario.name} ({scenario.kind}, {scenario.place}), after killing {kills}: "
            f"{description}"
        )


class TeachingTrial(Trial):
    """A repeated `teach` first learns from the answers that it has, so it may ask about other uses.

    It must keep every stored answer, spend exactly its budget, and end with the rows that `learn`
    gives for its answers.
    """

    def __init__(self, scenario: Scenario, databases: Databases, cluster: Cluster) -> None:
        super().__init__(scenario, databases, cluster)
        self._stored: defaultdict[str, set[wsdengine.Answer]] = defaultdict(set)
        """By database, the answers that it had at some kill."""

    def _check_interrupted(self, db: str) -> None:
        self._stored[db].update(snapshots.model_answers(db))

    def _check_finished(self, db: str) -> None:
        answers = snapshots.model_answers(db)
        if len(answers) != ANSWERS or not self._stored[db].issubset(answers):
            self._fault(f"it has {len(answers)} of {ANSWERS} answers, or has lost a stored one")
        replayed = self._databases.copy(self.scenario.start)
        wsdengine.correct(answers, db=replayed)
        wsdengine.learn(db=replayed)
        self._compare(snapshots.shown(replayed), snapshots.shown(db))
        self._databases.discard(replayed)


def _workers_of(parent: int) -> list[psutil.Process]:
    """A process's live children, but for those that Python starts to clean up after pools."""
    children = psutil.Process(parent).children()
    return [
        child
        for child in children
        if child.status() != psutil.STATUS_ZOMBIE
        and "resource_tracker import" not in " ".join(child.cmdline())
    ]
