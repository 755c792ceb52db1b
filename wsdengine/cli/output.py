"""Print results, messages and progress. Results go to standard output, the rest to stderr."""

import dataclasses
import json
import math
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from wsdengine import files
from wsdengine.cli.parameters import Format
from wsdengine.records import Progress, no_progress

# A document must not be able to send commands to the terminal.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f]+")


def printable(text: str) -> str:
    return _CONTROLS.sub(" ", text)


def say(message: str) -> None:
    print(printable(message))


def tell(message: str) -> None:
    print(printable(message), file=sys.stderr)


def plain(record: Any) -> dict[str, Any]:
    return record if isinstance(record, dict) else dataclasses.asdict(record)


def records(found: Iterable[Any], format: Format, in_table: Sequence[str] | None = None) -> None:
    """Dataclasses or dicts. A table may show only some of the columns that CSV and JSON have."""
    dicts = list(map(plain, found))
    columns = list(dicts[0]) if dicts else []
    columns = list(in_table) if in_table and format == Format.TABLE else columns
    rows(columns, ([row[column] for column in columns] for row in dicts), format)


def rows(columns: Sequence[str], found: Iterable[Sequence[Any]], format: Format) -> None:
    if format == Format.JSON:
        lead = "["
        for row in found:
            print(lead, as_json(dict(zip(columns, row, strict=True))), sep="\n", end="")
            lead = ","
        print("[]" if lead == "[" else "\n]")
    elif format == Format.CSV:
        print(*map(files.csv_cell, columns), sep=",")
        for row in found:
            print(",".join([files.csv_cell(_flat(value)) for value in row]))
    else:
        print(table(columns, found) or "No rows.")


def table(columns: Sequence[str], found: Iterable[Sequence[Any]], right: Sequence[int] = ()) -> str:
    from tabulate import tabulate

    values = list(found)
    if not values:
        return ""
    align = [
        "right" if n in right or any(type(row[n]) in (int, float) for row in values) else "left"
        for n in range(len(columns))
    ]
    cells = [list(map(_shown, row)) for row in values]
    return tabulate(cells, list(map(printable, columns)), colalign=align, disable_numparse=True)


def _flat(value: Any) -> Any:
    return as_json(value) if isinstance(value, dict | list) else value


def _shown(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.3g}" if 0 < abs(value) < 0.001 else str(round(value, 4))
    return "" if value is None else printable(str(_flat(value)))


def as_json(value: Any) -> str:
    def finite(item: Any) -> Any:
        if isinstance(item, dict):
            return {key: finite(inner) for key, inner in item.items()}
        if isinstance(item, list):
            return list(map(finite, item))
        return None if isinstance(item, float) and not math.isfinite(item) else item

    return json.dumps(finite(value), ensure_ascii=False, default=str)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Drawn only on a terminal, and only once there is progress to show."""
    if not sys.stderr.isatty():
        yield no_progress
        return
    bar: Any = None

    def update(stage: str, done: int, total: int | None) -> None:
        nonlocal bar
        if bar is None:
            import rich.console
            import rich.progress

            bar = rich.progress.Progress(console=rich.console.Console(stderr=True), transient=True)
            bar.start()
        if not bar.tasks or bar.tasks[0].description != stage:
            for task in bar.task_ids:
                bar.remove_task(task)
            bar.add_task(stage, total=total)
        bar.update(bar.task_ids[0], completed=done)

    try:
        yield update
    finally:
        if bar:
            bar.stop()
