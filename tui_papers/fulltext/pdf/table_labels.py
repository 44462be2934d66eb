"""Puts a table's labels that are turned on their side into its cells.

Such a label heads a narrow column, or names a group of rows. Positions are in points from the page's top left.
"""

import unicodedata

from tui_papers.fulltext.doubts import UNKNOWN_GLYPH
from tui_papers.fulltext.pdf.boxes import Box, union
from tui_papers.fulltext.pdf.lines import TextLine
from tui_papers.fulltext.pdf.pages import PdfPage
from tui_papers.fulltext.pdf.table_columns import Column, span_of
from tui_papers.fulltext.pdf.table_grid import Cell, Row
from tui_papers.fulltext.pdf.words import Word

_MAX_LABELS = 100


def add_turned_labels(area: Box, page: PdfPage, rows: list[Row], columns: list[Column]) -> bool:
    """Add the rotated labels that reach into this area to the rows, and return whether all of them found a place."""
    labels = [(box, text) for box, text in _labels(page) if area.overlaps(box)]
    if len(labels) > _MAX_LABELS or not all(text.isascii() and text.isprintable() for _, text in labels):
        return False
    if beside := [box for box, _ in labels if box.right < columns[0].left]:
        columns.insert(0, Column(union(beside).left, union(beside).right))
        for cell in (cell for row in rows for cell in row.cells):
            cell.first, cell.last = cell.first + 1, cell.last + 1
    placed = [_add(box, text, rows, columns) for box, text in labels]
    return all(placed)


def _labels(page: PdfPage) -> list[tuple[Box, str]]:
    """The page's rotated words, joined where one goes on from another. A slanted one is an unknown glyph."""
    labels: list[tuple[Box, str]] = []
    for box in page.rotated_text:
        text = unicodedata.normalize("NFKC", page.rotated_spellings.get(box, UNKNOWN_GLYPH))
        across, down = labels[-1][0].gaps(box) if labels else (0, 0)
        if across < -box.width / 2 and down < 0.6 * box.width:
            labels[-1] = union([labels[-1][0], box]), f"{labels[-1][1]} {text}"
        else:
            labels.append((box, text))
    return labels


def _add(box: Box, text: str, rows: list[Row], columns: list[Column]) -> bool:
    """Add a label to the row that it stands on if it heads a column, and else to the row at its middle."""
    first, last = span_of(box.left, box.right, columns)
    sample = rows[-1].cells[0].pieces[0]
    under = [cell.baseline for row in rows for cell in row.cells if cell.first == first]
    is_heading = bool(under) and box.bottom < min(under)
    baseline = box.bottom if is_heading else (box.top + box.bottom) / 2 + sample.size / 4
    font = sample.font._replace(bold=False, math=False)
    piece = TextLine(
        [Word(text, box.left, box.right, baseline, sample.size, font, spaced=False)], sample.page
    )
    row = min(rows, key=lambda row: abs(row.baseline - baseline))
    if is_heading and any(cell.first == first for cell in row.cells):
        rows.insert(0, row := Row([]))
    row.cells = sorted([*row.cells, Cell([piece], first, last)], key=lambda cell: cell.left)
    return box.left < columns[first].right + sample.size and columns[first].left - sample.size < box.right
