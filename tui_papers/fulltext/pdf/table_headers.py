"""Finds a table's header, and the columns that each of its headings stands for.

A "rule" is a thin drawn line, and a "full" one runs under all the columns. Positions are in points from the page's top
left, and multiples of a font size are ems.
"""

from collections.abc import Iterator
from itertools import pairwise

from tui_papers.fulltext.pdf.boxes import Box
from tui_papers.fulltext.pdf.table_columns import Column
from tui_papers.fulltext.pdf.table_grid import Cell, Row, is_ruled_between

_MAX_HEADER_ROWS = 4
_MAX_HEADER_CELL = 60  # characters
_MAX_SPAN = 24  # columns
# Choices of spans are compared by how many ems their headings are off centre, and these costs in the same unit.
_SKIPPED_COLUMN_COST = (
    0.5  # for a column that is left without a heading, to the right of one that has a heading
)
_LEADING_COLUMN_COST = 0.1  # for such a column to the left of all headings
_MAX_COST = 1.2  # for a heading that is not centred

_Span = tuple[int, int]  # the first and the last column


def header_rows_of(rows: list[Row], full_rules: list[float]) -> int:
    """How many rows the header has: those above the first full rule, and any further rows of words."""
    if len(rows) == 1 or [(cell.first, cell.is_bold) for cell in rows[0].cells] == [(0, True), (1, False)]:
        return 0
    if rows[0].has_figures and rows[0].cells[0].first == 0 and len(rows[0].cells) > 2:
        is_ruled_off = is_ruled_between(rows[0], rows[1], full_rules)
        return int(is_ruled_off and not is_ruled_between(rows[1], rows[min(2, len(rows) - 1)], full_rules))
    if any(len(cell.text) > _MAX_HEADER_CELL for cell in rows[0].cells):
        return 0
    top = rows[: _MAX_HEADER_ROWS + 1]
    count = next((at for at, pair in enumerate(pairwise(top), 1) if is_ruled_between(*pair, full_rules)), 1)
    if any(row.has_figures and row.cells[0].first == 0 for row in rows[1 : count - 1]):
        count = 1
    first_figures = next((at for at, row in enumerate(top) if row.has_figures), 0)
    is_ruled_off = is_ruled_between(rows[first_figures - 1], rows[first_figures], full_rules)
    if (
        first_figures > count
        and (is_ruled_off or not is_ruled_between(rows[count - 1], rows[count], full_rules))
        and all(len(row.cells) > 2 and all(map(_is_name, row.cells)) for row in rows[count:first_figures])
    ):
        return first_figures
    if count == 1 and len(rows) > 2 and not is_ruled_between(rows[0], rows[1], full_rules):
        groups_columns = len(rows[0].cells) < len(rows[1].cells) - 1
        return 2 if groups_columns and not any(cell.is_number for cell in rows[1].cells) else 1
    return count


def _is_name(cell: Cell) -> bool:
    """Whether a cell has words that are no sentence."""
    text = cell.text
    return text.strip("(#")[:1].isalpha() and not (text.endswith(".") and text.count(" ") > 1)


def widen_headings(row: Row, below: Row, columns: list[Column], rules: list[Box]) -> None:
    """Give each heading the columns that its own rule underlines, or else those that it is centred over.

    Several spans may have the same centre, so the spans are chosen together, to leave the fewest columns out.
    """
    filled = {at for cell in below.cells for at in range(cell.first, cell.last + 1)}
    top, bottom = row.baseline, below.baseline
    rules = [rule for rule in rules if top < rule.top < bottom]
    best: dict[int, tuple[float, list[_Span]]] = {
        0: (0.0, [])
    }  # the cheapest spans, by the column after them
    is_leading = True
    for cell in row.cells:
        underlined = _underlined_span(cell, row, columns, rules)
        options = [(0.0, underlined)] if underlined else list(_centred_spans(cell, filled, columns))
        skipping = _LEADING_COLUMN_COST if is_leading else _SKIPPED_COLUMN_COST
        is_leading = is_leading and (cell.first == 0 or cell.first not in filled)
        extended: dict[int, tuple[float, list[_Span]]] = {}
        for start, (cost, spans) in best.items():
            for offset, (first, last) in options:
                if first >= start:
                    choice = cost + offset + skipping * (first - start), [*spans, (first, last)]
                    extended[last + 1] = min(choice, extended.get(last + 1, choice))
        if not (best := extended):
            return
    _, spans = min(
        (cost + _SKIPPED_COLUMN_COST * (len(columns) - end), spans) for end, (cost, spans) in best.items()
    )
    for cell, span in zip(row.cells, spans, strict=True):
        cell.first, cell.last = span


def _underlined_span(cell: Cell, row: Row, columns: list[Column], rules: list[Box]) -> _Span | None:
    """The columns over a rule that underlines this heading and no other."""
    for rule in rules:
        over = [other for other in row.cells if rule.left < other.middle < rule.right]
        underlined = [at for at, column in enumerate(columns) if rule.left < column.middle < rule.right]
        if over == [cell] and underlined and not (len(underlined) == len(columns) and cell.first):
            return underlined[0], underlined[-1]
    return None


def _centred_spans(cell: Cell, filled: set[int], columns: list[Column]) -> Iterator[tuple[float, _Span]]:
    """The spans that a heading may have, each with how far it is off their centre. `filled` have a heading below."""
    yield _MAX_COST, (cell.first, cell.last)
    firsts, lasts = [cell.first], [cell.last]
    if cell.first in filled and cell.last > 0:
        while firsts[-1] - 1 in filled and firsts[-1] > 1 and len(firsts) < _MAX_SPAN / 2:
            firsts.append(firsts[-1] - 1)
        while lasts[-1] + 1 in filled and len(lasts) < _MAX_SPAN / 2:
            lasts.append(lasts[-1] + 1)
    middle, width = cell.middle, cell.right - cell.left
    for first in firsts:
        for last in lasts:
            left, right = columns[first].left, columns[last].right
            # TeX widens the last column for a heading that needs more room than its columns.
            offset = abs((left + max(right, left + width)) / 2 - middle) / cell.size
            if (offset := min(offset, abs((left + right) / 2 - middle) / cell.size)) < _MAX_COST:
                yield offset, (first, last)
