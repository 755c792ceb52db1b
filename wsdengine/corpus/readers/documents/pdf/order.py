"""Put a page's lines in reading order.

Most programs draw a page in the order in which it is read, columns and tables included, so that
order is kept unless the positions contradict it.
"""

import math
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from wsdengine.corpus.readers.documents.pdf.page import Line, merged

_PROSE_WORDS = 4
"""Shorter runs that stand side by side are the cells of a table, and are read across."""
_COLUMN_LINES = 2
_BLOCK_GAP = 3
"""In line heights. After a larger gap, a line begins another block."""
_DEEPEST_INDENT = 5
_MOST_BLOCKS = 500


@dataclass
class _Block:
    lines: list[Line]
    box: Line


def reading_order(runs: list[Line]) -> list[Line]:
    for column_edge in _interleaved_columns(runs):
        runs = _left_column_first(runs, column_edge)
    blocks = _blocks(_whole_lines(runs))
    if len(blocks) <= _MOST_BLOCKS:  # More are the labels of a map or a chart, which have no order.
        blocks = _in_order(blocks)
    return [line for block in blocks for line in block.lines]


def _interleaved_columns(runs: list[Line]) -> list[int]:
    """The left edges of columns that were drawn across the page, a line of each in turn."""
    edges: Counter[int] = Counter()
    for before, after in pairwise(runs):
        is_beside = after.left > before.right and abs(after.top - before.top) < 1.5 * after.height
        if is_beside and min(len(before.text.split()), len(after.text.split())) >= _PROSE_WORDS:
            edges[int(after.left)] += 1
    return sorted(edge for edge, count in edges.items() if count >= _COLUMN_LINES)


def _left_column_first(runs: list[Line], edge: int) -> list[Line]:
    """A gap, or a run that crosses the edge, such as a title, ends the columns above it."""
    ordered: list[Line] = []
    right_column: list[Line] = []
    previous_bottom = -math.inf
    for run in runs:
        is_right = run.left >= edge - 1
        crosses = not is_right and run.right > edge
        if crosses or run.top > previous_bottom + _BLOCK_GAP * run.height:
            ordered += right_column
            right_column = []
        (right_column if is_right else ordered).append(run)
        previous_bottom = run.bottom
    return ordered + right_column


def _whole_lines(runs: list[Line]) -> list[Line]:
    rows: list[list[Line]] = []
    for run in runs:
        if rows and run.is_level_with(rows[-1][-1]) and run.left > rows[-1][-1].left:
            rows[-1].append(run)
        else:
            rows.append([run])
    return [merged(row) for row in rows]


def _blocks(lines: list[Line]) -> list[_Block]:
    """Lines that were drawn one under another."""
    blocks: list[_Block] = []
    for line in lines:
        if blocks and _continues(blocks[-1], line):
            block = blocks[-1]
            block.lines.append(line)
            block.box.left = min(block.box.left, line.left)
            block.box.right = max(block.box.right, line.right)
            block.box.bottom = line.bottom
        else:
            blocks.append(_Block([line], Line("", line.left, line.right, line.top, line.bottom)))
    return blocks


def _continues(block: _Block, line: Line) -> bool:
    last = block.lines[-1]
    is_under = last.top < line.top < last.bottom + _BLOCK_GAP * last.height
    return is_under and abs(line.left - last.left) < _DEEPEST_INDENT * line.height


def _in_order(blocks: list[_Block]) -> list[_Block]:
    ordered: list[_Block] = []
    for block in blocks:
        position = len(ordered)
        for index in reversed(range(len(ordered))):
            if _comes_before(ordered[index], block):
                break
            if _comes_before(block, ordered[index]):
                position = index
        ordered.insert(position, block)
    return ordered


def _comes_before(first: _Block, second: _Block) -> bool:
    """Whether it is straight above the other, or is the column on its left."""
    if first.box.overlaps_horizontally(second.box):
        return first.box.bottom <= second.lines[0].top + 1
    is_beside = first.box.top < second.box.bottom and second.box.top < first.box.bottom
    return is_beside and first.box.left < second.box.left
