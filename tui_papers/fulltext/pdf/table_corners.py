"""Reads a table's corner: the header cell that a diagonal divides between a name for the rows and one for the columns.

Positions are in points from the page's top left.
"""

from dataclasses import replace
from typing import NamedTuple

from tui_papers.fulltext.pdf.boxes import Box
from tui_papers.fulltext.pdf.lines import TextLine
from tui_papers.fulltext.pdf.table_columns import Column, span_of
from tui_papers.fulltext.pdf.table_grid import Cell, Row
from tui_papers.fulltext.pdf.words import Word


class Corner(NamedTuple):
    box: Box
    label: Word  # both names, as in "Model \ Depth"


def take_corner(lines: list[TextLine], diagonals: list[Box]) -> tuple[list[TextLine], Corner | None]:
    """The table's lines without the words of its corner, and the corner, if one diagonal plainly divides it."""
    if len(diagonals) != 1:
        return lines, None
    [box] = diagonals
    inside = [[word for word in line.words if _is_in(box, word)] for line in lines]
    others = [[word for word in line.words if not _is_in(box, word)] for line in lines]
    words = [word for own in inside for word in own]
    if not words or not any(others) or min(line.baseline for line in lines) < box.top:
        return lines, None
    falls = min(abs(_offset(box, w, falls=True)) for w in words) >= min(
        abs(_offset(box, w, falls=False)) for w in words
    )
    names = (
        " ".join(
            TextLine(part, lines[0].page).text
            for own in inside
            if (part := [word for word in own if (_offset(box, word, falls=falls) > 0) == is_right])
        )
        for is_right in (False, True)
    )
    text = (" \\ " if falls else " / ").join(filter(None, names))
    font = words[0].font._replace(math=False, italic=False)
    label = Word(text, box.left, box.right, box.bottom, words[0].size, font, spaced=False)
    rest = [TextLine(own, lines[0].page) for own in others if own]
    return rest, Corner(box, label)


def add_corner(corner: Corner, rows: list[Row], columns: list[Column]) -> bool:
    """Put the corner in the lowest row that is level with it, and return whether it heads one free column."""
    level = [row for row in rows if row.baseline < corner.box.bottom]
    row = level[-1] if level else rows[0]
    first, last = span_of(corner.box.left, corner.box.right, columns)
    is_free = all(cell.last < first or cell.first > last for cell in row.cells)
    label = replace(corner.label, baseline=row.baseline)
    cell = Cell([TextLine([label], row.cells[0].pieces[0].page)], first, last)
    row.cells = sorted([*row.cells, cell], key=lambda cell: cell.left)
    return bool(level) and is_free and first == last


def _is_in(box: Box, word: Word) -> bool:
    return box.top < word.baseline < box.bottom + 1 and box.left < (word.left + word.right) / 2 < box.right


def _offset(box: Box, word: Word, *, falls: bool) -> float:
    """How far a word lies to the right of the diagonal, as a share of the box's width."""
    across = ((word.left + word.right) / 2 - box.left) / box.width
    down = (word.baseline - word.size / 3 - box.top) / box.height
    return across - (down if falls else 1 - down)
