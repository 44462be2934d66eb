"""Finds where a passage of running text is printed. Multiples of a font size are ems."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from tui_papers.fulltext.document import Block, Picture
from tui_papers.fulltext.float_names import equation_name
from tui_papers.fulltext.pdf.boxes import Box, union
from tui_papers.fulltext.pdf.captions import extent
from tui_papers.fulltext.pdf.displays import split_equation_number
from tui_papers.fulltext.pdf.lines import TextLine
from tui_papers.fulltext.pdf.pages import PdfPage
from tui_papers.fulltext.pdf.passages import Passage

_TALL_EMS = 1.3  # how far a large bracket or operator may reach beyond a letter
_STACK_EMS = 3.2  # how far a fraction, a limit or a brace's label may reach beyond its line
_SENTENCE_PART = re.compile(r"^(?:where|with|and|for) | [A-Za-z][a-z]+:?$")
_MAX_STRAY_ROWS = 2  # on each side


def placed(blocks: Iterable[Block], passage: Passage, pages: list[PdfPage]) -> Iterator[Block]:
    """The passage's blocks, each with its pictures."""
    for block in blocks:
        yield block._replace(pictures=block.pictures or _text_pictures(passage.lines, pages))


def with_formula_pictures(
    passages: list[Passage], page: PdfPage, page_lines: list[TextLine]
) -> list[Passage]:
    """One page's passages, with a name and a picture for each displayed formula. Its rows share them."""
    formulas = {line for passage in passages if passage.kind == "formula" for line in passage.lines}
    text = set(page_lines) - formulas
    for passage in passages:
        if passage.kind == "formula" and passage.block:
            numbers = (n for line in reversed(passage.lines) if (n := split_equation_number(line)[1]))
            passage.block = passage.block._replace(
                name=equation_name(next(numbers, "")),
                pictures=page.pictures_of(_formula_box(passage.lines, page, text, formulas)),
            )
    return passages


def _text_pictures(lines: list[TextLine], pages: list[PdfPage]) -> tuple[Picture, ...]:
    """A picture for each column that the lines run through."""
    runs = [[line] for line in lines[:1]]
    for above, line in pairwise(lines):
        if line.page != above.page or abs(line.baseline - above.baseline) > 5 * line.size:
            runs.append([])
        runs[-1].append(line)
    return tuple(
        picture
        for run in runs
        for picture in pages[run[0].page].pictures_of(union(map(extent, run)).padded(3, 1.5))
    )


def _formula_box(lines: list[TextLine], page: PdfPage, text: set[TextLine], formulas: set[TextLine]) -> Box:
    """The box of a displayed formula, with its tall symbols and labels as far as the page's other lines allow."""
    lines = _with_stray_rows(lines, text)
    size, box = max(line.size for line in lines), union(map(extent, lines))
    room = box.padded(4, _STACK_EMS * size)
    for line in (text | formulas) - set(lines):
        if room.overlaps(other := extent(line)):
            # Another formula may be tall too, so it gets half of the space between.
            if other.top < box.top:
                edge = (other.bottom + box.top) / 2 if line in formulas else other.bottom + 1
                room = room._replace(top=max(room.top, min(edge, box.top)))
            elif other.bottom > box.bottom:
                edge = (other.top + box.bottom) / 2 if line in formulas else other.top - 1
                room = room._replace(bottom=min(room.bottom, max(edge, box.bottom)))
    # A line has its fractions and limits moved onto its baseline, but the page has them where they are printed.
    printed = [box.padded(4, 2).within(room) or box]
    left, top, right, bottom = room
    for word in [w for w in page.words if top < w.baseline - w.size / 4 < bottom and left < w.left < right]:
        is_page_number = (
            word.text.isdecimal() and word.size > 0.9 * size and word.baseline > box.bottom + 2 * size
        )
        if not is_page_number:
            letters = Box(
                word.left, word.baseline - 0.75 * word.size, word.right, word.baseline + 0.25 * word.size
            )
            printed += [
                letters,
                letters.padded(0, (_TALL_EMS if word.font.large else 0.4) * size).within(room) or box,
            ]
    return union(printed)


def _with_stray_rows(lines: list[TextLine], text: set[TextLine]) -> list[TextLine]:
    """The formula's lines, and the lines of maths beside them that were taken for running text."""
    maths = [
        line
        for line in text
        if line.margins == lines[0].margins
        and line.word_share < 0.4
        and any(word.font.math for word in line.words)
        and not _SENTENCE_PART.search(line.text)
    ]
    for _ in range(_MAX_STRAY_ROWS):
        box = union(map(extent, lines))
        lines = lines + [
            row for row in maths if row not in lines and box.gaps(extent(row))[1] < 1.5 * row.size
        ]
    return lines
