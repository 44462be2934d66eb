"""Removes the page furniture, which is no part of the text: headers, footers, page numbers and line numbers.

A "running head" is a header or footer that repeats from page to page. Positions are in points from the top left.
"""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from tui_papers.fulltext.float_names import CAPTION
from tui_papers.fulltext.pdf.boxes import Box
from tui_papers.fulltext.pdf.fonts import Font
from tui_papers.fulltext.pdf.lines import TextLine
from tui_papers.fulltext.pdf.pages import PdfPage
from tui_papers.fulltext.pdf.words import Word

_EDGE_FRACTION = 0.14  # of a page's height, at its top and bottom
_MIN_COVERED_WORDS = 40  # by a watermark
_PAGE_NUMBER = r"(?i)(?:page )?[-–]? ?(?:\d{1,5}|[ivx]{1,4})(?: ?(?:of|/) ?\d{1,4})? ?[-–]?"


def drop_line_numbers(pages: list[PdfPage]) -> None:
    """Drop each page's line numbers, and the numbers that stand where other pages have theirs, however few."""

    def place(word: Word) -> tuple[Font, float, int]:
        return word.font, word.size, round(word.right)

    found = [_line_numbers(page.words) for page in pages]
    if 2 * sum(map(bool, found)) <= len(pages):  # Numbers from 1 on a few pages are those of algorithms.
        found = [[] if any(word.text == "1" for word in numbers) else numbers for numbers in found]
    counts = Counter(where for numbers in found for where in set(map(place, numbers)))
    usual = {where for where, count in counts.items() if count >= max(2, len(pages) / 4)}
    for page, numbers in zip(pages, found, strict=True):
        if usual:
            numbers = numbers + [w for w in page.words if w.text.isdecimal() and place(w) in usual]
        if dropped := set(map(id, numbers)):
            page.words = [word for word in page.words if id(word) not in dropped]


def _line_numbers(words: list[Word]) -> list[Word]:
    """The numbers that count up evenly in a vertical strip that no other words cross."""
    # Numbers by where their left edge (False) or their right edge (True) is, to within 3 points.
    strips: defaultdict[tuple[bool, int], list[Word]] = defaultdict(list)
    for word in words:
        if word.text.isdecimal() and len(word.text) < 5:
            strips[False, round(word.left / 3)].append(word)
            strips[True, round(word.right / 3)].append(word)
    dropped: set[int] = set()
    for strip in (strip for strip in strips.values() if len(strip) >= 5):
        strip.sort(key=lambda word: word.baseline)
        steps = Counter(int(b.text) - int(a.text) for a, b in pairwise(strip))
        step, count = steps.most_common(1)[0]
        if step not in (1, 5) or count < 0.7 * len(strip):
            continue
        left, right = min(word.left for word in strip), max(word.right for word in strip)
        other_words = [word for word in words if not word.text.isdecimal()]
        crossing = sum(word.left < right and word.right > left for word in other_words)
        # Numbered references stand in such a strip too, but not at a steady step.
        distances = Counter(round((b.baseline - a.baseline) / step / 2) for a, b in pairwise(strip))
        distance, evenly_spaced = distances.most_common(1)[0]
        if (
            crossing <= 3
            and distance < 16
            and evenly_spaced >= 0.45 * len(strip)
            and not _is_table_column(strip, words)
        ):
            dropped.update(map(id, strip))
    if not dropped:
        return []
    # A number may stray from its strip, but not from a font that only the numbers use.
    fonts = {(w.font, w.size) for w in words if id(w) in dropped} - {
        (w.font, w.size) for w in words if not w.text.isdecimal()
    }
    return [word for word in words if id(word) in dropped or (word.font, word.size) in fonts]


def _is_table_column(numbers: list[Word], words: list[Word]) -> bool:
    """Whether most of the numbers stand in rows of short cells that are set in their own font size."""
    rows: defaultdict[int, list[Word]] = defaultdict(list)
    for word in words:
        rows[round(word.baseline)].append(word)
    in_cells = 0
    for number in numbers:
        row = sorted((w for w in rows[round(number.baseline)] if w.size == number.size), key=lambda w: w.left)
        gaps = sum(b.left - a.right > 0.9 * number.size for a, b in pairwise(row))
        in_cells += gaps >= 2 and len(row) < 4 * (gaps + 1)
    return in_cells > len(numbers) / 2


def without_running_heads(pages: list[PdfPage], lines: list[list[TextLine]]) -> list[list[TextLine]]:
    """Drop the lines at a page's top or bottom that are page numbers, or recur on other pages apart from digits."""
    top, bottom = _text_area(pages, lines)
    edge_lines_by_page = [
        [
            line
            for line in _outermost(page, page_lines)
            if not (top <= line.baseline <= bottom or CAPTION.match(line.text))
        ]
        for page, page_lines in zip(pages, lines, strict=True)
    ]
    lines_by_letters: defaultdict[str, list[TextLine]] = defaultdict(list)
    for line in (line for edge_lines in edge_lines_by_page for line in edge_lines):
        lines_by_letters[re.sub(r"[\W\d]", "", line.text.lower())].append(line)
    dropped = set()
    for letters, alike in lines_by_letters.items():
        heights = Counter(round(line.baseline) for line in alike)
        for line in alike:
            repeats = sum(heights[round(line.baseline) + offset] for offset in (-1, 0, 1))
            is_repeated = repeats >= (2 if len(letters) > 8 or len(pages) < 5 else 3)
            if is_repeated or re.fullmatch(_PAGE_NUMBER, line.text):
                dropped.add(line)
    # A head whose text does not recur, such as a section's name, still has the others' height and size.
    positions = Counter((round(line.baseline), line.size) for line in dropped)
    usual_positions = {position for position, count in positions.items() if count >= max(2, len(pages) / 3)}
    dropped |= {
        line
        for edge_lines in edge_lines_by_page[1:]
        for line in edge_lines
        if (round(line.baseline), line.size) in usual_positions
    }
    # Proceedings stamp a second page number beyond the paper's own.
    for page_lines in lines:
        text = [line.baseline for line in page_lines if not (line in dropped or line.text.isdecimal())]
        start, end = min([top, *text]) - 12, max([bottom, *text]) + 12
        dropped |= {line for line in page_lines if line.text.isdecimal() and not start < line.baseline < end}
    return [[line for line in page_lines if line not in dropped] for page_lines in lines]


def drop_running_drawings(pages: list[PdfPage]) -> None:
    """Drop the rules and logos that most pages have near their top or bottom, and a watermark behind their text."""

    def place(box: Box) -> tuple[int, int, int]:
        return round(box.top), round(box.height), round(box.width)

    def is_furniture(box: Box, page: PdfPage) -> bool:
        edge = _EDGE_FRACTION * page.height
        if box.bottom < edge or box.top > page.height - edge:
            return True
        covered = (
            w for w in page.words if box.top < w.baseline < box.bottom and box.left < w.left < box.right
        )
        return len(pages) > 5 and box.height > 100 and sum(1 for _ in covered) > _MIN_COVERED_WORDS

    drawings = [
        {place(box): box for box in (*page.rules, *page.pictures, *page.rotated_text)} for page in pages
    ]
    counts, least = Counter(where for own in drawings for where in own), max(3, len(pages) / 2)
    counts = Counter(
        where
        for page, own in zip(pages, drawings, strict=True)
        for where, box in own.items()
        if counts[where] >= least and is_furniture(box, page)
    )
    if running := {where for where, count in counts.items() if count >= least}:
        for page in pages:
            for boxes in (page.rules, page.pictures, page.rotated_text):
                boxes[:] = [box for box in boxes if place(box) not in running]


def _text_area(pages: list[PdfPage], lines: list[list[TextLine]]) -> tuple[float, float]:
    """The top and the bottom of the running text and the figures on a typical page."""
    sizes = Counter(line.size for page_lines in lines for line in page_lines if line.is_prose)
    body_size = max(sizes, key=sizes.__getitem__, default=0.0)
    tops, bottoms = [], []
    for page, page_lines in zip(pages, lines, strict=True):
        prose = [line for line in page_lines if line.is_prose and line.size == body_size]
        pairs = [
            (a.baseline, b.baseline) for a, b in pairwise(prose) if 0 < b.baseline - a.baseline < 1.5 * a.size
        ]
        figures = (box for box in page.pictures if box.width > 100 and 50 < box.height < 0.7 * page.height)
        if pairs := pairs + [(box.top + body_size, box.bottom - body_size) for box in figures]:
            tops.append(min(pairs)[0] - 4)
            bottoms.append(max(last for _, last in pairs) + 4)
    outliers = len(tops) // 8  # Floats leave few pages with text from top to bottom.
    return (sorted(tops)[outliers], sorted(bottoms)[-1 - outliers]) if tops else (0.0, 0.0)


def _outermost(page: PdfPage, lines: list[TextLine]) -> list[TextLine]:
    """The page's first and last few lines, if they lie near its edge and a gap separates them from the rest."""
    found: list[TextLine] = []
    for direction in (1, -1):  # from the top, then from the bottom
        inward = sorted(lines, key=lambda line: direction * line.baseline)[:8]
        for index, (line, after) in enumerate(zip(inward, [*inward[1:], None], strict=False)):
            if (after and _are_table_rows(line, after)) or _is_inside_rule(line, page.rules, direction):
                break
            distance_from_edge = line.baseline if direction == 1 else page.height - line.baseline
            gap = abs(after.baseline - line.baseline) if after else page.height
            is_lone = (
                abs(line.baseline - inward[0].baseline) < 3
                and distance_from_edge < 2 * _EDGE_FRACTION * page.height
            )
            if gap > 1.5 * line.size and (distance_from_edge < _EDGE_FRACTION * page.height or is_lone):
                found += [line for line in inward[: index + 1] if line not in found]
    return found


def _is_inside_rule(line: TextLine, rules: list[Box], direction: int) -> bool:
    """Whether a rule runs along the line on the side of the page's edge, as at a table's top (1) or bottom (-1)."""
    return any(
        0 < direction * (line.baseline - rule.top) < 2.5 * line.size
        and rule.left < line.left + 1
        and line.right < rule.right + 1
        and rule.width > line.right - line.left + line.size
        for rule in rules
    )


def _are_table_rows(a: TextLine, b: TextLine) -> bool:
    """Whether two lines have three or more cells each, which stand under one another."""
    return (
        a.size == b.size
        and len(a.cells) == len(b.cells) > 2
        and all(
            x[0].left < y[-1].right and y[0].left < x[-1].right for x, y in zip(a.cells, b.cells, strict=True)
        )
    )
