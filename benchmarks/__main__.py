"""Time every feature beside the peers: python -m benchmarks DATA. See docs/figures.md."""

import json
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer
from tabulate import tabulate

from benchmarks import accuracy, features, plot, scale, speed
from benchmarks.bench import Bench

SECTIONS = {
    "speed": speed.methods,
    "accuracy": accuracy.table,
    "options": speed.options,
    "lexicons": features.lexicons,
    "readers": features.readers,
    "features": features.verbs,
    "scale": scale.sizes,
    "workers": scale.workers,
}


def main(
    data: Annotated[Path, typer.Argument(exists=True, help="The folder of public data.")],
    only: Annotated[str, typer.Option(help="Sections to run.")] = ",".join(SECTIONS),
    output: Annotated[Path, typer.Option(help="For the JSON and the plot.")] = Path("build"),
) -> None:
    output.mkdir(parents=True, exist_ok=True)
    results = {}
    with TemporaryDirectory() as folder, closing(Bench(data.resolve(), Path(folder))) as bench:
        for name in only.split(","):
            results[name] = list(SECTIONS[name](bench))
            print(f"\n## {name}\n\n{tabulate(results[name], 'keys', 'github')}", flush=True)
            (output / "benchmarks.json").write_text(json.dumps(results, indent=1))
    if {"speed", "accuracy"} <= results.keys():
        plot.draw(results["speed"], results["accuracy"], output / "accuracy-speed.png")


typer.run(main)
