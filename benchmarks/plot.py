"""Accuracy against speed."""

from pathlib import Path

from matplotlib.figure import Figure

from benchmarks.bench import Row


def draw(speed: list[Row], accuracy: list[Row], path: Path) -> None:
    rates = {row["system"]: row["words/s"] for row in speed}
    figure = Figure((7, 4), dpi=110, layout="constrained")
    axes = figure.subplots()
    for row in accuracy:
        point, is_peer = (rates[row["system"]], row["all"]), row["system"] in ("NLTK", "pywsd")
        axes.scatter(
            *point, s=50, color="#777" if is_peer else "#2563a8", marker="s" if is_peer else "o"
        )
        axes.annotate(row["system"], point, (-8, -3), textcoords="offset points", ha="right")
    axes.set(xscale="log", xlabel="Words a second on one core", ylabel="F1 on ALL")
    axes.margins(0.14, 0.1)
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path)
