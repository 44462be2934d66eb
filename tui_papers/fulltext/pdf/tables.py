"""Builds a table, with its header and its wide and bold cells, or a listing, from its lines.

A "rule" is a thin drawn line. Positions are in points from the page's top left, and multiples of a font size are ems.
"""

import re
from itertools import pairwise

from tui_papers.fulltext.document import Block
from tui_papers.fulltext.pdf.boxes import Box, union
from tui_papers.fulltext.pdf.fonts import LINE_END_HYPHEN
from tui_papers.fulltext.pdf.line_text import join_words
from tui_papers.fulltext.pdf.lines import TextLine
from tui_papers.fulltext.pdf.pages import PdfPage
from tui_papers.fulltext.pdf.table_columns import NARROW_GAP, Column
from tui_papers.fulltext.pdf.table_corners import add_corner, take_corner
from tui_papers.fulltext.pdf.table_grid import Cell, Row, grid_of, is_ruled_between
from tui_papers.fulltext.pdf.table_headers import header_rows_of, widen_headings
from tui_papers.fulltext.pdf.table_labels import add_turned_labels
from tui_papers.fulltext.pdf.words import Word
from tui_papers.text.cleaning import to_nfc
from tui_papers.text.markup.styles import unstyled

_MAX_RULES = 2_000
_LONG_CELL = 30  # characters; a shorter cell at the top may be a heading over others
_IMAGE_REACH = 10.0  # points from a table's text to an image in its first or last row
_LOWERED_SPREAD = re.compile(r"(?<=\d)_\((±[\d. ]+)\)")
_TWO_FIGURES = re.compile(r"[−-]?\d+\.\d+%? [−-]?\d+\.\d+%?(?: |$)")


def table(lines: list[TextLine], page: PdfPage) -> Block:
    """The lines as a table, or as a listing if they have no columns. It is doubtful if a cell may be out of place.

    The lines of a wrapped cell stay apart, for `LineJoiner.with_cells_joined`.
    """
    box = union(line.box._replace(right=line.right) for line in lines)
    rules = [rule for rule in page.rules if box.padded(0, 9).overlaps(rule)][:_MAX_RULES]
    diagonals = [*filter(box.overlaps, page.diagonals)]
    plain_lines, corner = take_corner(lines, diagonals)
    rows, columns = grid_of(plain_lines, rules)
    if sum(len(row.cells) == 1 and row.cells[0].first == 0 for row in rows) > 0.6 * len(rows):
        is_text = sum(line.is_prose for line in lines) > len(lines) / 3
        if is_text or len(columns) == 1:
            return listing(lines)._replace(is_doubtful=not is_text)
    area = union([box, *(rule for rule in rules if rule.width < box.width + 60)]).padded(12, 4)
    has_all_labels = add_turned_labels(area, page, rows, columns)
    has_all_labels &= add_corner(corner, rows, columns) if corner else not diagonals
    full_rules = _full_rules(rules, columns)
    rows = _with_wrapped_cells_joined(rows, columns, full_rules, min_length=_LONG_CELL)
    header_rows = header_rows_of(rows, full_rules)
    for at, (row, below) in reversed(list(enumerate(pairwise(rows)))):
        if at < header_rows - 1 or (at > header_rows and _repeats_header(rows[at : at + 3])):
            widen_headings(row, below, columns, rules)
    for row, below in pairwise(rows[header_rows:]):
        _widen_title(row, below, columns, box)
    is_doubtful = (
        any(map(_is_misaligned, rows))
        or any(_has_run_together(row, []) for row in rows[:header_rows][-1:])
        or any(_has_run_together(row, []) for row in rows[header_rows:] if len(row.cells) > 1)
        or any(_has_run_together(row, below.cells) for row, below in pairwise(rows[:header_rows]))
        or any(_has_stray_cell(row, columns) for row in rows[header_rows:])
        or _has_split_column(rows[:header_rows], columns)
        or (not header_rows and rows[0].has_figures)
        or _has_drawings(box, lines, page)
        or not has_all_labels
    )
    _raise_group_labels(rows[header_rows:], _full_rules(rules, columns[1:] or columns))
    rows = rows[:header_rows] + _with_wrapped_cells_joined(rows[header_rows:], columns, full_rules)
    return _block(rows, len(columns))._replace(header_rows=header_rows, is_doubtful=is_doubtful)


def _repeats_header(rows: list[Row]) -> bool:
    """Whether these are two rows of headings and one of figures, as where a table starts again."""
    if len(rows) < 3 or len(rows[0].cells) >= len(rows[1].cells) or not rows[2].has_figures:
        return False
    return not any(cell.is_measurement for row in rows[:2] for cell in row.cells)


def _block(rows: list[Row], width: int) -> Block:
    grid = [[""] * width for _ in rows]
    cells = [(at, cell) for at, row in enumerate(rows) for cell in row.cells]
    for at, cell in cells:
        text = "\n".join(to_nfc(" ".join(piece.text.split())) for piece in cell.pieces)
        text = _LOWERED_SPREAD.sub(r"\1", text)
        grid[at][cell.first] = f"{grid[at][cell.first]} {text}".strip()
    return Block(
        "table",
        "",
        rows=tuple(map(tuple, grid)),
        bold_cells=tuple((at, cell.first) for at, cell in cells if cell.is_bold),
        wide_cells=tuple((at, c.first, c.last - c.first + 1) for at, c in cells if c.last > c.first),
    )


def _full_rules(rules: list[Box], columns: list[Column]) -> list[float]:
    """The heights at which rules run under all the columns. Word draws a rule cell by cell."""
    reach: dict[int, float] = {}  # by height, how far the rule goes that starts in the first column
    for rule in sorted(rules):
        if rule.left < reach.get(round(rule.top), columns[0].middle) + 1.5:
            reach[round(rule.top)] = max(rule.right, reach.get(round(rule.top), 0))
    return sorted(height for height, right in reach.items() if right > columns[-1].middle)


def _widen_title(row: Row, below: Row, columns: list[Column], box: Box) -> None:
    """Give all the columns to a row's only cell, if it is a title for the rows below."""
    cell = row.cells[0]
    middles = (columns[0].left + columns[-1].right) / 2, (box.left + box.right) / 2  # A heading may overhang.
    is_centred = any(abs(cell.middle - middle) < cell.size for middle in middles)
    may_be_title = len(columns) > 3 or (len(columns) == 3 and any(c.is_measurement for c in below.cells[1:]))
    if len(row.cells) == 1 and (
        cell.first < cell.last or (is_centred and may_be_title and not cell.is_number)
    ):
        cell.first, cell.last = 0, len(columns) - 1


def _is_misaligned(row: Row) -> bool:
    """Whether two cells share a column, or a figure is in two columns or in one cell with another."""
    return any(a.last >= b.first for a, b in pairwise(row.cells)) or any(
        _TWO_FIGURES.match(cell.pieces[0].text)
        or (cell.first < cell.last and cell.is_number and row.has_figures)
        for cell in row.cells
    )


def _has_run_together(row: Row, subheadings: list[Cell]) -> bool:
    """Whether a cell over several columns, but over no subheading, has a gap that may be a gutter between two cells."""
    return any(
        b.left - a.right > NARROW_GAP * cell.size and not a.font.mono and not a.text.endswith(",")
        for cell in row.cells
        if cell.first < cell.last and not any(cell.first <= below.first <= cell.last for below in subheadings)
        for a, b in pairwise(cell.pieces[0].words)
    )


def _has_stray_cell(row: Row, columns: list[Column]) -> bool:
    """Whether a cell stands well outside its columns, in one of its own that was missed."""
    return len(row.cells) > 1 and any(
        max(columns[cell.first].left - cell.right, cell.left - columns[cell.last].right) > cell.size
        for cell in row.cells
    )


def _has_split_column(header: list[Row], columns: list[Column]) -> bool:
    """Whether a column without a heading is only a space away from the one before it, of which it may be a part."""
    cells = [cell for row in header for cell in row.cells]
    headed = {at for cell in cells for at in range(cell.first, cell.last + 1)}
    return bool(cells) and any(
        at not in headed and column.left - before.right < 0.6 * cells[0].size
        for at, (before, column) in enumerate(pairwise(columns), 1)
    )


def _has_drawings(box: Box, lines: list[TextLine], page: PdfPage) -> bool:
    """Whether the table has small drawings such as ticks, or an image. What lies behind its text is only shading."""
    for drawn in filter(box.padded(0, _IMAGE_REACH).overlaps, page.pictures):
        if 3 < drawn.width < 14 and 3 < drawn.height < 14 and box.overlaps(drawn):
            return True
        if min(drawn.width, drawn.height) > 28 and (
            box.overlaps(drawn) or any(0 <= drawn.top - rule.top < _IMAGE_REACH for rule in page.rules)
        ):
            words = (
                word for line in lines if drawn.top < line.baseline < drawn.bottom for word in line.words
            )
            if not any(drawn.left < word.right and word.left < drawn.right for word in words):
                return True
    return False


def _raise_group_labels(rows: list[Row], full_rules: list[float]) -> None:
    """Move a label that is centred beside all the rows between two rules to the first of them."""
    starts = [at for at, pair in enumerate(pairwise(rows), 1) if is_ruled_between(*pair, full_rules)]
    for start, end in pairwise([0, *starts, len(rows)]):
        labelled = [row for row in rows[start:end] if row.cells[0].first == 0]
        if len(labelled) == 1 and labelled[0].cells[1:]:
            label = labelled[0].cells[0]
            if abs(2 * label.baseline - rows[start].baseline - rows[end - 1].baseline) < 1.1 * label.size:
                rows[start].cells.insert(0, labelled[0].cells.pop(0))


def _with_wrapped_cells_joined(
    rows: list[Row], columns: list[Column], full_rules: list[float], min_length: int = 0
) -> list[Row]:
    """The rows, with each line that only continues the cells above it joined to them, if those are long enough."""
    joined = rows[:1]
    for previous, row in pairwise(rows):
        above = {cell.first: cell for cell in joined[-1].cells}
        continues = len(row.cells) < len(columns) and all(
            cell.first in above
            and cell.last <= above[cell.first].last
            and len(above[cell.first].text) >= min_length
            and _continues(above[cell.first], cell, columns[cell.last])
            for cell in row.cells
        )
        if continues and not is_ruled_between(previous, row, full_rules):
            for cell in row.cells:
                above[cell.first].pieces += cell.pieces
        else:
            joined.append(row)
    return joined


def _continues(start: Cell, rest: Cell, column: Column) -> bool:
    """Whether a cell is text that stops in mid-sentence, or for lack of room, and goes on in the one below."""
    end, word = start.pieces[-1], rest.pieces[0].words[0]
    if start.is_number and rest.is_number:
        return False
    is_full = end.right + word.right - word.left + end.size > column.right
    is_wrapped = is_full and rest.first > 0 and " " in start.text
    if word.text[0].islower() or word.text[0] == "(":
        return end.text.endswith(LINE_END_HYPHEN) or len(start.text) > 25 or is_wrapped
    spaces = start.text.count(" ")
    return is_wrapped and (spaces > 1 if start.text.endswith(".") else spaces > 2 and len(start.text) > 20)


def listing(lines: list[TextLine]) -> Block:
    """The lines as a block of code, which keeps their breaks and indents."""
    left = min(line.left for line in lines)
    rows = []
    for line in lines:
        text = ""
        for cell in line.cells:
            column = min(round((cell[0].left - left) / line.size * 1.8), len(text) + 24)
            text = (f"{text} " if text else "").ljust(column) + _code_text(cell, line)
        rows.append(text.replace(LINE_END_HYPHEN, "-"))
    return Block("code", "\n".join(rows))


def _code_text(words: list[Word], line: TextLine) -> str:
    """The words as text. The `listings` package sets code a little apart, even where it has no space."""
    if not all(word.font.mono and word.size == line.size for word in words[words[0].text.isdecimal() :]):
        return unstyled(join_words(words, line.baseline, line.size))
    gaps = (b.left - a.right for a, b in pairwise(words))
    rest = (
        f" {word.text}" if gap > 0.4 * line.size else word.text
        for gap, word in zip(gaps, words[1:], strict=True)
    )
    return words[0].text + "".join(rest)
