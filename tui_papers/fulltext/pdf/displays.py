"""Turns the lines of displayed formulas into blocks, each with its equation number.

Positions are in points, and multiples of a font size are ems.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from tui_papers.fulltext.document import Block
from tui_papers.fulltext.doubts import UNKNOWN_GLYPH
from tui_papers.fulltext.pdf.fonts import LINE_END_HYPHEN
from tui_papers.fulltext.pdf.line_text import join_words, with_empty_brackets
from tui_papers.fulltext.pdf.lines import BodyStyle, TextLine
from tui_papers.fulltext.pdf.rows import EQUATION_NUMBER
from tui_papers.fulltext.pdf.scripts import OPERATORS
from tui_papers.text.cleaning import to_nfc
from tui_papers.text.markup.styles import unstyled

_OPERATOR_SIGNS = "+−×·⋅∙◦∘⋆∗⊗⊕⊙"  # A row of a formula may start with one.
RELATION_SIGN = re.compile("[=≤≥≈∼∈←→∝<>]")


def split_equation_number(line: TextLine) -> tuple[str, str]:
    """The line's text without its equation number at either margin, and that number or ""."""
    if not (line.text.endswith(")") or line.text.startswith("(")):
        return line.text, ""
    last, first = (
        re.search(rf" ?({EQUATION_NUMBER})$", line.text),
        re.match(rf"({EQUATION_NUMBER})(?: |$)", line.text),
    )
    is_apart = len(line.cells[-1]) <= 3 or (line.word_share < 0.3 and line.left > line.margins[0] + 1)
    if last and is_apart and line.right > line.margins[1] - 9:
        return line.text[: last.start()], last[1]
    if first and line.left < line.margins[0] + 3 and _is_numbered_at_left(line):
        return line.text[first.end() :], first[1]
    return line.text, ""


def _is_numbered_at_left(line: TextLine) -> bool:
    """Whether the number that starts a line is an equation's. A list item's is indented, and nearer to its text."""
    if len(line.cells[0]) <= 3 and line.word_share < 0.4:
        return True
    gap = next((b.left - a.right for a, b in pairwise(line.words[:4]) if a.text.endswith(")")), 0)
    return (
        gap > 0.7 * line.size
        and line.left < line.margins[0] + 1
        and not line.is_prose
        and bool(RELATION_SIGN.search(line.text))
    )


def adjoins(line: TextLine, formula: TextLine, body: BodyStyle) -> bool:
    """Whether a line belongs to the formula next to it, as a sum's limits or "subject to x ≤ 1" do."""
    indent, distance = (
        (line.left - line.margins[0]) / body.size,
        abs(line.baseline - formula.baseline) / body.size,
    )
    has_sign = bool(RELATION_SIGN.search(line.text)) or any(word.font.large for word in line.words)
    if (
        line.text[0] in _OPERATOR_SIGNS
        and line.baseline > formula.baseline
        and not line.is_prose
        and indent > 2
    ):
        return distance < 3.2
    is_numbered_by_it = formula.baseline > line.baseline and not split_equation_number(formula)[0]
    if has_sign and line.word_share < 0.5 and (indent > 0.3 or is_numbered_by_it):
        return distance < 3.2
    is_label = line.size < 0.8 * body.size
    return indent > 2.5 and not line.is_prose and distance < (2.1 if is_label else 1.6)


def formulas(lines: list[TextLine]) -> Iterator[tuple[list[TextLine], Block]]:
    """Each block of a display, with the lines of its equation."""
    numbered = [at for at, line in enumerate(lines) if split_equation_number(line)[1]]
    cuts = [0]
    for number, next_number in pairwise(numbered):
        cuts.append(_end_of_equation(lines, cuts[-1], number, next_number))
    for start, end in pairwise([*cuts, len(lines)]):
        yield from ((lines[start:end], block) for block in _blocks(lines[start:end]))


def _end_of_equation(lines: list[TextLine], start: int, number: int, next_number: int) -> int:
    """The index at which an equation ends, from those of its first line, its number and the next number.

    A number on the right stands in the last row. One on the left stands in the first row, or halfway down.
    """
    line = lines[number]
    if not (line.text.startswith(split_equation_number(line)[1]) and line.left < line.margins[0] + 3):
        return number + 1
    bottom = 2 * line.baseline - lines[start].baseline + line.size
    below = (at for at in range(number + 1, next_number) if lines[at].baseline > bottom)
    return next(below, next_number) if number > start else next_number


def _blocks(lines: list[TextLine]) -> Iterator[Block]:
    """A block for each row of an equation; one for all of them if it is in doubt, since one picture shows them."""
    parts = [(line, *split_equation_number(line)) for line in lines]
    parts = [(line, _with_statements_apart(line, text), number) for line, text, number in parts]
    numbers = [number for _, _, number in parts if number]
    rows = [
        (line, to_nfc(text).replace(LINE_END_HYPHEN, "−"), number) for line, text, number in parts if text
    ]
    text = rows[0][1] if rows else UNKNOWN_GLYPH
    for (above, above_text, _), (line, row_text, _) in pairwise(rows):
        is_stacked = line.baseline - above.baseline < 0.95 * max(above.size, line.size)
        is_fragment = min(len(above_text), len(row_text)) < 3
        is_unconnected = not RELATION_SIGN.search(text + row_text) and not re.search(
            "[+−·×,]", above_text[-1] + row_text[0]
        )
        text += (
            f" {UNKNOWN_GLYPH} {row_text}" if is_stacked or is_fragment or is_unconnected else f" {row_text}"
        )
    if len(text) < 3 or sum(map(text.count, "([{⟨")) != sum(map(text.count, ")]}⟩")):
        text += UNKNOWN_GLYPH
    if UNKNOWN_GLYPH in text:
        yield Block("formula", text, label="".join(numbers[-1:]))
        return
    for line, row_text, number in rows:
        is_last_without_number = len(rows) < len(lines) and line is rows[-1][0]
        yield Block("formula", row_text, label=number or (numbers[-1] if is_last_without_number else ""))


def _with_statements_apart(line: TextLine, text: str) -> str:
    """The line's text with a comma between equations that stand side by side, which would read as a product."""
    cells = (
        [unstyled(join_words(cell, line.baseline, line.size)) for cell in line.cells]
        if line.cells[1:]
        else []
    )
    for left, right in pairwise(cells):
        are_statements = all(re.search(r".[=≤≥←∈∼≈<>].", with_empty_brackets(part)) for part in (left, right))
        if are_statements and left[-1] not in ",;.:+−×·" and right[0] not in OPERATORS:
            text = text.replace(f"{left} {right}", f"{left}, {right}")
    return text
