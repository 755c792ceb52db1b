"""python -m benchmarks.kills. It needs Postgres and this clone's history, and no data."""

import os
import random
import sys
from contextlib import ExitStack, closing
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from tabulate import tabulate
from typer import Option

from benchmarks.databases import KINDS, Databases
from benchmarks.kills import command, scenarios
from benchmarks.kills.cluster import Cluster
from benchmarks.kills.scenarios import Place, Scenario
from benchmarks.kills.trial import TeachingTrial, Trial, Victim
from tests.support.chat_server import ChatServer

_SHARES = {Place.ONE_PROCESS: 3, Place.POOL: 2, Place.DASK: 3}
"""A pool gets fewer kills, because it must be started again after each."""


def main(
    kills: Annotated[int, Option(help="How many must hit a working command.")] = 200,
    seed: int = 0,
    only: Annotated[str, Option(help="Such as 'learn', 'Dask' or 'run SQLite'.")] = "",
) -> None:
    """Kill commands at random moments. The exit status is 1 if any row is lost or doubled."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory()))
        for variable in ("XDG_CACHE_HOME", "XDG_DATA_HOME", "WN_DATA_DIR"):
            os.environ[variable] = str(folder / variable)
        # The helper that cleans up after a killed pool would warn each time.
        os.environ["PYTHONWARNINGS"] = "ignore:resource_tracker"
        # Only processes die here, and not the machine, so nothing needs to reach the disk.
        databases = stack.enter_context(closing(Databases(folder, "fsync = off")))
        cluster = stack.enter_context(closing(Cluster()))
        stack.callback(command.kill_all)
        model = stack.enter_context(closing(ChatServer()))
        prepared = scenarios.prepare(folder, databases, list(KINDS), cluster.address, model)
        trials = [
            (TeachingTrial if one.chooses_uses else Trial)(one, databases, cluster)
            for one in prepared
            if _matches(one, only)
        ]
        if not trials:
            raise typer.BadParameter("no scenario has all those words", param_hint="--only")
        turns = _turns(trials, kills)
        for number, trial in enumerate(trials):
            if trial in turns:
                trial.run(turns.count(trial), random.Random(f"{seed} {number}"))
            print(*trial.faults, f"{number + 1} of {len(trials)} done.", sep="\n", file=sys.stderr)
    print(tabulate(map(_row, trials), "keys", "github"))
    faults = sum(len(trial.faults) for trial in trials)
    print(f"\n{sum(trial.kills.total() for trial in trials)} kills, {faults} faults.")
    sys.exit(1 if faults else 0)


def _matches(scenario: Scenario, words: str) -> bool:
    description = f"{scenario.name} {scenario.kind} {scenario.place}"
    return set(words.split()) <= set(description.split())


def _turns(trials: list[Trial], kills: int) -> list[Trial]:
    """The trial that gets each kill."""
    one_round = [
        trial
        for turn in range(max(_SHARES.values()))
        for trial in trials
        if turn < _SHARES[trial.scenario.place]
    ]
    return list(islice(cycle(one_round), kills))


def _row(trial: Trial) -> dict[str, object]:
    return {
        "command": trial.scenario.name,
        "database": trial.scenario.kind,
        "in": trial.scenario.place,
        **{f"kills of {victim}": trial.kills[victim] for victim in Victim},
        "rows compared": trial.expected.total(),
        "lost": trial.lost,
        "doubled or changed": trial.extra,
        "faults": len(trial.faults),
    }


if __name__ == "__main__":
    typer.run(main)
