"""What users wait for before the first answer."""

import os
from collections.abc import Iterator
from pathlib import Path
from unittest.mock import patch

from benchmarks import measuring
from benchmarks.bench import Bench, Row
from benchmarks.databases import SQLITE
from benchmarks.measuring import Measured

SENTENCE = "They pulled the canoe up on the muddy bank of the river."


def waits(bench: Bench) -> Iterator[Row]:
    """For a user with nothing cached, beside the time that `wn` takes to load the same file."""
    home = bench.scratch / "new-user"
    home.mkdir()
    note = bench.scratch / "note.txt"
    note.write_text(SENTENCE)
    environment = {
        "XDG_DATA_HOME": str(home / "data"),
        "XDG_CACHE_HOME": str(home / "cache"),
        "WN_DATA_DIR": str(home / "wn"),
    }
    with patch.dict(os.environ, environment):
        add = f"import wn; wn.add({str(bench.wordnet)!r}, progress_handler=None)"
        yield _row("wn.add", measuring.python("-c", add))
        for kind in bench.choices.databases:
            for which in ("first", "second"):
                db = bench.databases.empty(kind)
                run = measuring.command("annotate", note, "--lexicon", bench.wordnet, "--db", db)
                row = _row(f"annotate one sentence into a {which} {kind} database", run)
                if kind == SQLITE:
                    row["file MB"] = round(Path(db).stat().st_size / 1e6)
                yield row
            yield _row(
                f"disambiguate, {kind}", measuring.command("disambiguate", SENTENCE, "--db", db)
            )
    yield _row("--help", measuring.command("--help"))


def _row(step: str, run: Measured) -> Row:
    seconds, cpu_seconds = round(run.seconds, 2), round(run.cpu_seconds, 2)
    return {"step": step, "s": seconds, "CPU s": cpu_seconds, "MB": run.megabytes}
