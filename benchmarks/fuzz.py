"""Feed damaged files to every reader, and odd text to the analysis: python -m benchmarks.fuzz.

A damaged file has a few random edits. A swollen file or text has one stretch repeated many times,
which shows up code that takes quadratic time.
tests/corpus/readers/test_fuzzing.py tries a few damaged files.
"""

import os
import random
import shutil
import signal
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from typer import Option

import wsdengine
from benchmarks.databases import KINDS, Databases
from tests.support import fuzzing, wordnets
from tests.support.samples import SAMPLES

_TEXTS_PER_SWOLLEN = 10
_FILES_TO_ANNOTATE = 50
_SWOLLEN_BYTES = 20_000
_SWOLLEN_CHARACTERS = 3000
"""A text is smaller than a file, because analysing is slower than reading."""
_WORTH_A_LOOK_SECONDS = 0.03
_GROWTH = 4
_MOST_SLOWDOWN = 9
"""For four times the input. A linear pattern takes four times as long, and a quadratic sixteen."""
_HANG_SECONDS = 2


class _Hang(BaseException):
    """Readers catch every Exception."""


def main(
    files: Annotated[int, Option(help="How many files to make of each sample.")] = 200,
    texts: Annotated[int, Option(help="How many odd texts to analyse.")] = 5000,
    db: Annotated[
        str | None, Option(help="A database with a wordnet for those texts. Default: a tiny one.")
    ] = None,
    seed: int = 0,
    only: Annotated[list[str] | None, Option(help="A sample, such as a.csv. Repeatable.")] = None,
    output: Annotated[Path, Option(help="A folder for the files at fault.")] = Path("build/fuzz"),
) -> None:
    names = only or list(SAMPLES)
    output.mkdir(parents=True, exist_ok=True)
    signal.signal(signal.SIGPROF, _raise_hang)
    faults = 0
    with TemporaryDirectory() as scratch, closing(Databases(Path(scratch))) as databases:
        os.environ["XDG_CACHE_HOME"] = scratch
        wordnet = Path(scratch, "wordnet.xml")
        wordnet.write_text(wordnets.english())
        dbs = [databases.empty(kind) for kind in KINDS]
        for scratch_db in dbs:
            wsdengine.load_lexicon(wordnet, db=scratch_db)
        disambiguator = wsdengine.Disambiguator(db=db or dbs[0], method="gloss-dfr", language="en")
        disambiguator("The models are loaded now.")
        searches = [_in_texts(texts, seed, disambiguator)]
        for name in names:
            searches.append(_in_damaged(name, files, seed, Path(scratch), output, dbs))
            searches.append(_in_swollen(name, files, seed, output))
        for fault in chain(*searches):
            print(fault, flush=True)
            faults += 1
    print(
        f"{len(names) * files} damaged files, as many swollen ones and {texts} odd texts: "
        f"{faults} faults."
    )
    sys.exit(1 if faults else 0)


def _in_texts(count: int, seed: int, disambiguator: wsdengine.Disambiguator) -> Iterator[str]:
    rng = random.Random(seed)
    yield from fuzzing.analysis_faults([fuzzing.odd_text(rng) for _ in range(count)], disambiguator)

    def analyse(stretch: str, size: int) -> list[str]:
        disambiguator(stretch * (size // len(stretch)))
        return []

    for _ in range(count // _TEXTS_PER_SWOLLEN):
        stretch = fuzzing.odd_text(rng)[: rng.choice([1, 2, 3, 6, 20])] or "a"
        for fault in _as_it_grows(partial(analyse, stretch), _SWOLLEN_CHARACTERS):
            yield f"{stretch!r}, repeated: {fault}"


def _in_damaged(
    name: str, count: int, seed: int, scratch: Path, output: Path, dbs: list[str]
) -> Iterator[str]:
    folder = scratch / name.replace(".", "-")
    folder.mkdir()
    (folder / name).write_bytes(SAMPLES[name])
    for number in range(count):
        path = folder / f"{number}-{name}"
        path.write_bytes(fuzzing.damaged(name, random.Random(f"{seed} {number}")))
        for fault in fuzzing.reading_faults(path):
            yield f"{shutil.copy(path, output)}: {fault}"
        if number >= _FILES_TO_ANNOTATE:
            path.unlink()
    for db in dbs:
        yield from fuzzing.annotation_faults(folder, db)


def _in_swollen(name: str, count: int, seed: int, output: Path) -> Iterator[str]:
    def read(path: Path, number: int, size: int) -> Iterable[str]:
        path.write_bytes(fuzzing.swollen(name, random.Random(f"{seed} {number}"), size))
        return fuzzing.reading_faults(path)

    for number in range(count):
        path = output / f"swollen-{number}-{name}"
        faults = _as_it_grows(partial(read, path, number), _SWOLLEN_BYTES)
        yield from (f"{path}: {fault}" for fault in faults)
        if not faults:
            path.unlink()


def _as_it_grows(find_faults: Callable[[int], Iterable[str]], size: int) -> list[str]:
    """`find_faults` takes a size. A larger one is tried only if the first was slow."""
    seconds, faults = _timed(find_faults, size)
    if faults or seconds < _WORTH_A_LOOK_SECONDS:
        return faults
    more_seconds, faults = _timed(find_faults, _GROWTH * size)
    if more_seconds > _MOST_SLOWDOWN * seconds:
        faults.append(f"{more_seconds:.2f} s, and {seconds:.2f} s for a quarter of it")
    return faults


def _timed(find_faults: Callable[[int], Iterable[str]], size: int) -> tuple[float, list[str]]:
    """The seconds of CPU time, and the faults."""
    started = time.process_time()
    signal.setitimer(signal.ITIMER_PROF, _HANG_SECONDS)
    try:
        faults = list(find_faults(size))
    except _Hang:
        faults = [f"it takes over {_HANG_SECONDS} s"]
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    return time.process_time() - started, faults


def _raise_hang(*_: object) -> None:
    raise _Hang


if __name__ == "__main__":
    typer.run(main)
