"""Builds a table block from a web page's table, with its header rows, bold cells and wide cells.

LaTeXML writes a table inside a line or a scaled box as `span` elements, and gives their spans as CSS classes.
"""

import re
from collections.abc import Callable
from typing import Any

from tui_papers.fulltext.blocks import from_marked, gap
from tui_papers.fulltext.document import Block

_MAX_COLUMNS = 60
_MAX_HEADER_ROWS = 4
_ROWS = "tr | */tr | *[contains(@class, 'ltx_tr')] | */span[contains(@class, 'ltx_tr')]"
_BOLD_FORMULA = re.compile(r"\{?\\(?:mathbf|bm|boldsymbol|textbf|bf)\b\W*\d")


def table(element: Any, marked_text: Callable[[Any], str]) -> Block | None:
    """The table, or None if it is empty. `marked_text` gives a cell's text with style markers."""
    rows: list[list[str]] = []
    row_elements, bold, wide = [], [], []
    occupied_until: dict[int, int] = {}  # by column, the first row that a cell from above no longer spans
    for number, row in enumerate(element.xpath(_ROWS)):
        texts: list[str] = []
        for cell in row:
            while occupied_until.get(len(texts), 0) > number:
                texts.append("")
            content, columns = from_marked("table", marked_text(cell)), span(cell, "colspan")
            if content.text and _is_bold(cell, content):
                bold.append((len(rows), len(texts)))
            if content.text and columns > 1:
                wide.append((len(rows), len(texts), columns))
            occupied_until |= {len(texts) + at: number + span(cell, "rowspan") for at in range(columns)}
            texts += [content.text, *[""] * (columns - 1)]
            if len(texts) > _MAX_COLUMNS:
                return gap("table")
        if any(texts):
            rows.append(texts)
            row_elements.append(row)
    if not rows:
        return None
    width = max(map(len, rows))
    return Block(
        "table",
        "",
        rows=tuple((*row, *[""] * (width - len(row))) for row in rows),
        header_rows=_header_rows(row_elements, {row for row, _, columns in wide if columns < width}),
        bold_cells=tuple(bold),
        wide_cells=tuple(wide),
    )


def span(cell: Any, name: str) -> int:
    """The cell's "colspan" or "rowspan"."""
    number = re.search(
        rf"(?:^|ltx_{name}_)(\d{{1,3}})", cell.get(name, "").strip() or f" {cell.get('class', '')}"
    )
    return min(max(1, int(number[1])), _MAX_COLUMNS) if number else 1


def _is_bold(cell: Any, content: Block) -> bool:
    """Whether the cell starts in bold with a number, as in "9.1 ± 0.2", or is mostly bold."""
    bold = [(start, end) for start, end, style in content.spans if style == "bold"]
    if not re.search(r"\d|\w{3}", content.text) and cell.xpath(".//@alttext"):
        bold = []  # A vector is bold for a reason of its own.
    return (
        "ltx_font_bold" in cell.get("class", "")
        or sum(end - start for start, end in bold) > len(content.text) / 2
        or any(start == 0 and re.match(r"\W?\d", content.text) for start, _ in bold)
        or any(map(_BOLD_FORMULA.match, cell.xpath(".//@alttext")[:1]))
    )


def _header_rows(rows: list[Any], with_wide_cells: set[int]) -> int:
    """How many rows the header has: those above the first rule or so marked, and the row under wide cells."""
    marked = sum(
        row.getparent().tag == "thead" or "ltx_thead" in row.getparent().get("class", "") for row in rows
    )
    ruled = (
        at
        for at, row in enumerate(rows[1 : _MAX_HEADER_ROWS + 1], 1)
        if all(re.search(r"ltx_border_tt?\b", cell.get("class", "")) for cell in row)
    )
    count = next(ruled, marked if 0 < marked < len(rows) else 1)
    while count - 1 in with_wide_cells and count < min(_MAX_HEADER_ROWS, len(rows) - 1):
        if any(re.fullmatch(r"\W?\d+\.\d+", "".join(cell.itertext()).strip()) for cell in rows[count]):
            break
        count += 1
    return count
