"""Draw a trend as a figure for a paper."""

import math
import textwrap
import warnings
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator

from wsdengine.errors import InputError
from wsdengine.results.selecting import metadata
from wsdengine.results.statistics import fonts
from wsdengine.results.statistics.trend import TrendRow

# Okabe and Ito's colours stay apart for colour-blind readers, and the markers do in grey print.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#000000")
_MARKERS = ("o", "s", "^", "D", "v", "P")
_MOST_CATEGORIES = 60
_MOST_TICKS = 8
_MOST_WITH_BARS = 12
_NEGLIGIBLE = 0.02
_HALF_A_LEGEND = 46
_WIDTH_INCHES = 6.5  # a page's text
_STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": "#e3e3e3",
    "axes.axisbelow": True,
    "text.parse_math": False,  # a $ in a user's metadata is only a $
    "svg.fonttype": "none",  # text stays editable
    "pdf.fonttype": 42,  # publishers refuse the default, Type 3
}
_RATE = "Uses per million words, with 95% intervals"
_UNAUDITED = "The counts are the tagger's, and the intervals do not allow for its errors."
_AUDITED = "Corrected for the tagger's errors by an audit. Hollow marks are uncorrected."
_PARTLY_AUDITED = (
    "* Corrected for the tagger's errors by an audit. The rest, and hollow marks, are uncorrected."
)


class _Rates(NamedTuple):
    """What is drawn for one item, with a value for each group."""

    rate: Any
    low: Any
    high: Any


def _is_audited(rows: list[TrendRow]) -> bool:
    return rows[0].corrected_per_million is not None


def _rates(rows: list[TrendRow]) -> _Rates:
    if _is_audited(rows):
        values = [
            (row.corrected_per_million, row.corrected_low, row.corrected_high) for row in rows
        ]
        return _Rates(*zip(*values, strict=True))
    return _Rates(*zip(*((row.per_million, row.low, row.high) for row in rows), strict=True))


def _note(series: list[list[TrendRow]]) -> str:
    """Say whether the counts are the tagger's or audited. Written words need no such note."""
    firsts = [rows[0] for rows in series if not _is_audited(rows)]
    has_tagged = any(row.lemma or row.synset or row.supersense or row.other for row in firsts)
    if len(firsts) == len(series):
        return _UNAUDITED if has_tagged else ""
    return _PARTLY_AUDITED if firsts else _AUDITED


def _chosen(series: list[list[TrendRow]]) -> list[list[TrendRow]]:
    """The commonest items, but first one for each word, so that no word asked for is left out.

    A word's other uses are drawn only if they are enough to be seen.
    """
    uses = [sum(row.uses for row in rows) for rows in series]
    first_of_word: dict[str, int] = {}
    for position, (row, *_) in enumerate(series):
        if not row.other:
            first_of_word.setdefault(row.lemma or row.label, position)
    leading = list(first_of_word.values()) if len(first_of_word) <= len(_COLOURS) else []
    visible = [
        position
        for position, rows in enumerate(series)
        if not rows[0].other or uses[position] >= _NEGLIGIBLE * sum(uses)
    ]
    kept = list(dict.fromkeys(leading + visible))[: len(_COLOURS)]
    return [series[position] for position in sorted(kept)]


def draw(rows: Sequence[TrendRow], field: str | None, path: Path) -> None:
    """Draw the commonest items: as lines if the groups are numbers or dates, else as dots."""
    if not rows:
        raise InputError("There is nothing to plot: the selected documents never use it.")
    named = {row.group for row in rows if row.group is not None}
    is_ordered = len(named) > 2 and all(metadata.number_in(group) is not None for group in named)
    by_item = defaultdict(list)
    for row in rows:
        if row.group is not None or not is_ordered:
            by_item[row.label, row.sense_key, row.pos].append(row)
    series = _chosen(list(by_item.values()))

    with rc_context(_STYLE), warnings.catch_warnings():
        # Only an SVG can still lack a letter here, and its viewer finds a font for that.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        figure = Figure(layout="constrained")
        axes = figure.add_subplot()
        if is_ordered:
            height = _draw_lines(axes, series)
            axes.set(xlabel=field, ylabel=_RATE)
        else:
            height = _draw_dots(axes, series, "(no value)" if field else "all documents")
            axes.set(xlabel=_RATE, ylabel=field)
        items = sum(not rows[0].other for rows in by_item.values())
        drawn = sum(not rows[0].other for rows in series)
        axes.set_title(_note(series), loc="left", fontsize=8, color="#555555")
        is_mixed = _note(series) == _PARTLY_AUDITED
        labels = ["* " * (is_mixed and _is_audited(rows)) + _legend(rows[0]) for rows in series]
        columns = 2 if max(map(len, labels)) <= _HALF_A_LEGEND else 1
        figure.legend(
            # Given by name, even a label that begins with _ is shown.
            [line for line in axes.lines if line.get_fillstyle() != "none"],
            labels,
            loc="outside lower left",
            ncols=columns,
            frameon=False,
            alignment="left",
            title=f"The {drawn} commonest of {items:,}" if drawn < items else None,
        )
        figure.set_size_inches(_WIDTH_INCHES, height + 0.19 * math.ceil(len(series) / columns))
        fonts.fit(figure.findobj(Text), is_svg=path.suffix.lower() == ".svg")
        figure.savefig(path, dpi=300)


def _draw_lines(axes: Axes, series: list[list[TrendRow]]) -> float:
    """Draw a line for each item, with bars or a band. Returns the height needed, in inches."""
    groups = [str(row.group) for row in series[0]]
    numbers = [metadata.number_in(group) for group in groups]
    # Dates within one year share their number, so they are spaced evenly instead.
    is_to_scale = len(set(numbers)) == len(numbers)
    places = np.array(numbers, float) if is_to_scale else np.arange(len(groups))
    # Bands hide each other, so a few groups get bars that stand side by side.
    has_bars = len(groups) <= _MOST_WITH_BARS
    offsets = (np.arange(len(series)) - (len(series) - 1) / 2) * has_bars * np.ptp(places) / 70
    for rows, offset, colour, marker in zip(series, offsets, _COLOURS, _MARKERS, strict=False):
        rate, low, high = _rates(rows)
        if has_bars:
            axes.vlines(places + offset, low, high, color=colour, linewidth=0.8)
        else:
            axes.fill_between(places, low, high, color=colour, alpha=0.14, linewidth=0)
        axes.plot(
            places + offset,
            rate,
            color=colour,
            linestyle=":" if rows[0].other else "-",
            marker=marker,
            markersize=4 if len(groups) < 30 else 2.5,
            linewidth=1.2,
            clip_on=False,
        )
        if _is_audited(rows):
            uncorrected = [row.per_million for row in rows]
            _mark_uncorrected(axes, places + offset, uncorrected, colour, marker)
    if is_to_scale and len(groups) > _MOST_TICKS and ".." not in groups[0]:
        axes.xaxis.set_major_locator(MaxNLocator(_MOST_TICKS, integer=True, steps=[1, 2, 5, 10]))
        axes.ticklabel_format(axis="x", style="plain", useOffset=False)
    else:
        step = math.ceil(len(groups) / _MOST_TICKS)
        axes.set_xticks(places[::step], [_group_label(group, 12) for group in groups[::step]])
    axes.set_ylim(bottom=0)
    axes.grid(axis="y")
    return 3.6


def _draw_dots(axes: Axes, series: list[list[TrendRow]], unnamed: str) -> float:
    """Draw a dot with a bar for each item and group. Returns the height needed, in inches."""
    groups = [unnamed if row.group is None else row.group for row in series[0]]
    if len(groups) > _MOST_CATEGORIES:
        raise InputError(
            f"{len(groups):,} groups do not fit in a plot. Choose at most {_MOST_CATEGORIES} "
            "with --where."
        )
    places = np.arange(len(groups))
    offsets = np.linspace(-0.4, 0.4, len(series) + 2)[1:-1]
    for rows, offset, colour, marker in zip(series, offsets, _COLOURS, _MARKERS, strict=False):
        rate, low, high = _rates(rows)
        axes.hlines(places + offset, low, high, color=colour, linewidth=1)
        axes.plot(
            rate,
            places + offset,
            linestyle="none",
            color=colour,
            marker=marker,
            markersize=4,
            clip_on=False,
        )
        if _is_audited(rows):
            _mark_uncorrected(
                axes, [row.per_million for row in rows], places + offset, colour, marker
            )
    axes.set_yticks(places, [_group_label(group, 30) for group in groups])
    axes.set_ylim(len(groups) - 0.5, -0.5)
    axes.set_xlim(left=0)
    axes.grid(axis="x")
    return 1 + len(groups) * (0.14 + 0.07 * len(series))


def _mark_uncorrected(axes: Axes, x: Any, y: Any, colour: str, marker: str) -> None:
    axes.plot(x, y, linestyle="none", color=colour, marker=marker, markersize=4, fillstyle="none")


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in text)


def _group_label(group: str, width: int) -> str:
    label = _printable(group).replace("..", "–")
    return label if len(label) <= width else label[: width - 1] + "…"


def _legend(row: TrendRow) -> str:
    # A meaning's name says enough, and the definition would be that of only one of its senses.
    text = f"{row.label}: {row.definition}" if row.synset and row.definition else row.label
    lines = textwrap.wrap(_printable(text), 86)
    return "".join(lines[:1]) + " …" * (len(lines) > 1)
