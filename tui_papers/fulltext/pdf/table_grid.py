"""Finds a table's rows and cells, from where its text stands and the order in which it is drawn.

TeX and word processors draw a table row by row, and each cell whole before the next. So the order shows which row a
wrapped line or a label beside several rows belongs to. A "piece" is one line of a cell, and a "rule" a thin drawn line.
Positions are in points from the page's top left, and multiples of a font size are ems.
"""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from math import inf
from statistics import median_low

from tui_papers.fulltext.pdf.boxes import Box
from tui_papers.fulltext.pdf.lines import TextLine
from tui_papers.fulltext.pdf.table_columns import Column, pieces_and_columns, span_of

_NUMBER = re.compile(r"[^\w\s]{0,2} ?\d[\d.,]*(?![\w-])")
_MAX_STACKED_NUMBERS = 2  # in one cell, such as a mean over its error


@dataclass
class Cell:
    pieces: list[TextLine]
    first: int  # of the columns that it spans
    last: int

    @property
    def text(self) -> str:
        return " ".join([piece.text for piece in self.pieces])

    @property
    def left(self) -> float:
        return min([piece.left for piece in self.pieces])

    @property
    def right(self) -> float:
        return max([piece.right for piece in self.pieces])

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    @property
    def baseline(self) -> float:
        """Halfway between the baselines of its first and its last line."""
        return (self.pieces[0].baseline + self.pieces[-1].baseline) / 2

    @property
    def size(self) -> float:
        return self.pieces[0].size

    @cached_property
    def is_number(self) -> bool:
        return bool(_NUMBER.match(self.pieces[0].text))

    @property
    def is_measurement(self) -> bool:
        """Whether it is a number with decimals. A header may have whole numbers."""
        return self.is_number and "." in self.text

    @property
    def is_bold(self) -> bool:
        words = [word for piece in self.pieces for word in piece.words]
        if self.is_number:  # Often only the mean of "9.1 ± 0.2" is bold.
            return next((word.font.bold for word in words if re.search(r"\d", word.text)), False)
        return sum(len(w.text) for w in words if w.font.bold) > 0.8 * sum(len(w.text) for w in words)


@dataclass
class Row:
    cells: list[Cell]

    @property
    def baseline(self) -> float:
        """The baseline that most of its cells have. A label that is centred beside several rows has another."""
        return median_low([cell.baseline for cell in self.cells[len(self.cells) > 1 :]])

    @property
    def has_figures(self) -> bool:
        """Whether a good part of its cells are measurements."""
        return sum(cell.is_measurement for cell in self.cells) > len(self.cells) / 3


def grid_of(lines: list[TextLine], rules: list[Box]) -> tuple[list[Row], list[Column]]:
    """The rows from top to bottom, with each cell in the columns that it overlaps, or else in the nearest."""
    pieces, columns = pieces_and_columns(lines)
    rows = _rows(_cells(pieces, columns, rules))
    stacks = (cell.pieces for row in rows for cell in row.cells)
    if any(sum(bool(_NUMBER.fullmatch(p.text)) for p in stack) > _MAX_STACKED_NUMBERS for stack in stacks):
        # It is drawn column by column, so only the positions count.
        rows = [Row([Cell([piece], *span_of(piece.left, piece.right, columns))]) for piece in pieces]
    return _with_level_rows_joined(sorted(rows, key=lambda row: row.baseline)), columns


def _cells(pieces: list[TextLine], columns: list[Column], rules: list[Box]) -> list[Cell]:
    """The cells in the order in which they are drawn.

    Pieces that follow one another down a column are one cell if the drawing goes back up to the next cell afterwards,
    or as far as they are level with the cells before them.
    """
    stacks: list[list[Cell]] = []
    for piece in pieces:
        cell = Cell([piece], *span_of(piece.left, piece.right, columns))
        if stacks and _goes_on(stacks[-1][-1], cell, rules):
            stacks[-1].append(cell)
        else:
            stacks.append([cell])
    cells: list[Cell] = []
    row_start = 0
    for stack, following in zip(stacks, [*stacks[1:], None], strict=True):
        top, em = stack[0], stack[0].size
        if cells and top.first <= cells[-1].last:
            row_start = len(cells)
        if (
            following
            and following[0].first > top.last
            and following[0].baseline < stack[-1].baseline - 0.3 * em
        ):
            bottom = inf
        elif len(stack) > 1 and row_start < len(cells):
            lowest = max(cell.pieces[-1].baseline for cell in cells[row_start:])
            bottom = max(lowest, 2 * cells[-1].baseline - top.baseline) + 0.3 * em
        else:
            bottom = top.baseline
        cells.append(top)
        for cell in stack[1:]:
            if cell.baseline < bottom:
                top.pieces += cell.pieces
                top.last = max(top.last, cell.last)
            else:
                cells.append(cell)
    return cells


def _goes_on(above: Cell, below: Cell, rules: list[Box]) -> bool:
    """Whether one piece could be the next line of the other's cell."""
    return (
        (above.first, above.last) == (below.first, below.last)
        and 0.5 * below.size < below.baseline - above.baseline < 1.6 * max(above.size, below.size)
        and not any(
            above.baseline < rule.top < below.baseline
            and rule.left < min(above.left, below.left) - 1
            and rule.right > above.middle
            for rule in rules
        )
    )


def _rows(cells: list[Cell]) -> list[Row]:
    """The cells in rows. A row ends where the drawing goes back to the left, or down for good."""
    tops = [cell.pieces[0].baseline for cell in cells]
    highest_later = [*accumulate(reversed(tops), min, initial=inf)][-2::-1]
    rows = [Row(cells[:1])]
    for at, (before, cell) in enumerate(pairwise(cells), 1):
        em, top = cell.size, tops[at]
        goes_left = cell.first < before.first + (abs(top - before.baseline) > 0.3 * em)
        # A label beside several rows is drawn with the first, and the next row then starts above it or level with it.
        goes_down = top > before.pieces[-1].baseline + 0.95 * em
        is_label = goes_down and (
            highest_later[at] < top - 0.3 * em
            or any(
                later.first < cell.first and later.baseline < top + 0.3 * em
                for later in cells[at + 1 : at + 4]
            )
        )
        # The second of two tables side by side starts from the top again.
        goes_up = len(rows) > 1 and top < min(before.baseline - em, rows[-2].baseline + 0.3 * em)
        if goes_left or (goes_down and not is_label) or goes_up:
            rows.append(Row([]))
        rows[-1].cells.append(cell)
    return rows


def _with_level_rows_joined(rows: list[Row]) -> list[Row]:
    """The rows, with those joined that are level, or that only hold labels which are centred between two rows."""
    joined = rows[:1]
    for row in rows[1:]:
        above = joined[-1]
        step = (row.baseline - above.baseline) / row.cells[0].size
        taken = {at for cell in above.cells for at in range(cell.first, cell.last + 1)}
        if step < 0.3 or (step < 0.85 and taken.isdisjoint(cell.first for cell in row.cells)):
            above.cells = sorted(above.cells + row.cells, key=lambda cell: cell.left)
        else:
            joined.append(row)
    return joined


def is_ruled_between(above: Row, below: Row, heights: list[float]) -> bool:
    """Whether a rule at one of these heights parts the rows."""
    top, bottom = above.baseline, below.baseline
    return any(top < height < bottom for height in heights)
