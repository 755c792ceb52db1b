"""Pack the windows of many lessons into rows of one width, so that every step has one shape."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from training.data.texts import Texts
from wsdengine.methods.neural import pieces
from wsdengine.scoring.groups import Groups

ROW_WIDTH = 96
WINDOW = ROW_WIDTH - 2
"""A window is framed by two more pieces."""


class Rows(NamedTuple):
    """One step's input. The first three have a cell per piece, and the rest a value per target."""

    pieces: np.ndarray
    capitals: np.ndarray
    window: np.ndarray
    target: np.ndarray
    """Its number among all the shards' targets."""
    first: np.ndarray
    last: np.ndarray
    """Its cells, counted through all the rows."""


class Windows:
    """The shards in word pieces, end to end."""

    def __init__(self, shards: Sequence[Texts], splitter: pieces.PieceSplitter) -> None:
        self._opening, self._closing = splitter.opening, splitter.closing
        ids, capitals, firsts, lasts, sentences, passages = [], [], [], [], [], []
        shift = 0
        for texts in shards:
            split = splitter.split(texts.text)
            first, last = split.covering(texts.start, texts.end)
            ids.append(split.id.astype(np.int32))
            capitals.append(split.is_capital.astype(np.int8))
            firsts.append(first + shift)
            lasts.append(last + shift)
            sentences.append(np.searchsorted(split.start, texts.sentence_starts) + shift)
            passages.append(np.searchsorted(split.start, texts.passage_starts) + shift)
            shift += len(split.id)
        self._id, self._capital = np.concatenate(ids), np.concatenate(capitals)
        self._first, self._last = np.concatenate(firsts), np.concatenate(lasts)
        self._sentences, self._passages = np.concatenate(sentences), np.concatenate(passages)

    def steps(self, rows_a_step: int, rng: np.random.Generator, breaks: float) -> Iterator[Rows]:
        """One pass, shuffled. A share `breaks` of the sentences begin a window needlessly."""
        extra = self._sentences[rng.random(len(self._sentences)) < breaks]
        bounds = pieces.window_bounds(
            self._sentences, np.append(self._passages, extra), len(self._id), WINDOW
        )
        shuffled = rng.permutation(len(bounds) - 1)
        cells, row_count = _best_fit((np.diff(bounds)[shuffled] + 2).tolist())
        cells = rng.permutation(row_count)[cells // ROW_WIDTH] * ROW_WIDTH + cells % ROW_WIDTH
        order = np.argsort(cells)
        windows, cells = shuffled[order], cells[order]
        step_cells = rows_a_step * ROW_WIDTH
        for top in range(0, row_count * ROW_WIDTH, step_cells):
            inside = slice(*np.searchsorted(cells, [top, top + step_cells]))
            begins, ends = bounds[windows[inside]], bounds[windows[inside] + 1]
            rows = self._rows(begins, ends, cells[inside] - top, step_cells)
            if len(rows.target):
                yield rows

    def _rows(self, begins: np.ndarray, ends: np.ndarray, cells: np.ndarray, size: int) -> Rows:
        ids, capitals, window = np.zeros((3, size), np.int32)
        by_window = Groups(ends - begins)
        sources, places = by_window.counting_from(begins), by_window.counting_from(cells + 1)
        ids[places], capitals[places] = self._id[sources], self._capital[sources]
        ids[cells], ids[cells + by_window.sizes + 1] = self._opening, self._closing
        framed = Groups(by_window.sizes + 2)
        window[framed.counting_from(cells)] = framed.owner + 1

        low, high = np.searchsorted(self._first, begins), np.searchsorted(self._first, ends)
        of_window = Groups(high - low)
        target = of_window.counting_from(low)
        shift = of_window.spread(cells + 1 - begins)
        last = np.minimum(self._last[target], of_window.spread(ends) - 1)
        return Rows(
            pieces=ids.reshape(-1, ROW_WIDTH),
            capitals=capitals.reshape(-1, ROW_WIDTH).astype(np.int8),
            window=window.reshape(-1, ROW_WIDTH).astype(np.int16),
            target=target,
            first=self._first[target] + shift,
            last=last + shift,
        )


def _best_fit(sizes: list[int]) -> tuple[np.ndarray, int]:
    """Each window's first cell, in the fullest row that has room; and the number of rows."""
    rows_with_room: list[list[int]] = [[] for _ in range(ROW_WIDTH + 1)]
    cells, count = [], 0
    for size in sizes:
        room = next((room for room in range(size, ROW_WIDTH) if rows_with_room[room]), ROW_WIDTH)
        if room == ROW_WIDTH:
            row = count
            count += 1
        else:
            row = rows_with_room[room].pop()
        cells.append((row + 1) * ROW_WIDTH - room)
        rows_with_room[room - size].append(row)
    return np.array(cells), count
