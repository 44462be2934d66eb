"""Splits a table's lines into pieces, one for each line of a cell, and finds the columns that these stand in.

Positions are in points from the page's top left, and multiples of a font size are ems.
"""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from tui_papers.fulltext.pdf.lines import TextLine
from tui_papers.fulltext.pdf.words import Word

_WIDE_GAP = 0.95  # ems; only justified text has wider spaces
NARROW_GAP = 0.36  # ems; most fonts' spaces are narrower
# Computer Modern and its successors have wider spaces in bold and below 9 points, and their names state the size.
_COMPUTER_MODERN = re.compile("CM|SF|LM|EC|MS")
_NORMAL_SIZE = re.compile(r"(?:9|1\d)(?:00|95)?(?!\d)")
_NUMBER = re.compile(r"[−+-]?[\d.,]*\d%?")
_JOINING_SIGNS = ("/", "±")
_STOPS = (".", ",", ":", ";", "?")  # TeX widens the space after these
_SAMPLED_LINES = 40


class Column(NamedTuple):
    left: float
    right: float

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2


def pieces_and_columns(lines: list[TextLine]) -> tuple[list[TextLine], list[Column]]:
    """The pieces in the order in which they are drawn, and the columns from left to right."""
    sample = lines[:_SAMPLED_LINES]
    words = [word for line in sample for word in line.words]
    lefts, rights = sorted([word.left for word in words]), sorted([word.right for word in words])

    def crossings(x: float) -> float:
        """The share of the lines that have a word at this position."""
        return (bisect(lefts, x) - bisect(rights, x)) / len(sample)

    runs_by_line = [_split_at_gaps(line, crossings) for line in lines]
    for at in reversed(range(len(lines) - 1)):
        if 0 < lines[at + 1].baseline - lines[at].baseline < 1.6 * lines[at].size:
            goes_back_up = any(line.baseline < lines[at + 1].baseline - 2 for line in lines[at + 2 : at + 3])
            runs_by_line[at] = _with_justified_text_joined(
                runs_by_line[at], runs_by_line[at + 1], (lambda _: 1.0) if goes_back_up else crossings
            )
    runs = [(line, run) for line, own in zip(lines, runs_by_line, strict=True) for run in own]
    rows: list[list[Column]] = []
    baseline = -100.0
    for line, run in sorted(runs, key=lambda pair: pair[0].baseline):
        if line.baseline - baseline > 0.3 * line.size:
            rows.append([])
            baseline = line.baseline
        rows[-1].append(_edges(run))
    columns = _columns(rows)
    parts = (part for own in runs_by_line for part in _fitted(own, columns))
    return [TextLine(part, lines[0].page) for part in parts], columns


def span_of(left: float, right: float, columns: list[Column]) -> tuple[int, int]:
    """The first and the last of the columns that this range overlaps, or else the nearest column twice."""
    overlaps = [min(column.right, right) - max(column.left, left) for column in columns]
    overlapped = [at for at, overlap in enumerate(overlaps) if overlap > 0] or [overlaps.index(max(overlaps))]
    return overlapped[0], overlapped[-1]


def _edges(run: list[Word]) -> Column:
    return Column(run[0].left, max([word.right for word in run]))


def _are_numbers(before: Word, after: Word) -> bool:
    return bool(_NUMBER.fullmatch(before.text) and _NUMBER.fullmatch(after.text))


def _widest_space(before: Word, after: Word) -> float:
    """In ems, the widest gap between these words that may be an unstretched space."""
    font = before.font
    if font.mono or after.font.mono:
        return 0.65
    if _are_numbers(before, after):
        return NARROW_GAP
    is_wide = _COMPUTER_MODERN.match(font.name) and (font.bold or not _NORMAL_SIZE.search(font.name))
    is_remark = after.text.startswith("(") and _NUMBER.fullmatch(before.text)  # as in "9.1 (+0.2)"
    space = 0.44 if is_wide or is_remark or font.italic else NARROW_GAP
    return space + 0.12 if before.text.endswith(_STOPS) else space


def _split_at_gaps(line: TextLine, crossings: Callable[[float], float]) -> list[list[Word]]:
    """Split a line at its wide gaps. Any gap but a space counts too if hardly any of the table's words crosses it."""
    runs = [[line.words[0]]]
    widths = [(b.left - a.right) / line.size for a, b in pairwise(line.words)]
    least = NARROW_GAP
    if sum(word.text.isalpha() and word.text.islower() for word in line.words) > max(4, len(widths) / 2):
        least = max(least, min(0.7, 1.4 * median(widths)))  # A sentence's spaces may be stretched.
    for width, (before, word) in zip(widths, pairwise(line.words), strict=True):
        if width > _WIDE_GAP or (
            width > least
            and width > _widest_space(before, word)
            and not (before.text in _JOINING_SIGNS or word.text in _JOINING_SIGNS)
            and (_are_numbers(before, word) or crossings((word.left + before.right) / 2) <= 1 / 6)
        ):
            runs.append([])
        runs[-1].append(word)
    return runs


def _with_justified_text_joined(
    runs: list[list[Word]], following: list[list[Word]], crossings: Callable[[float], float]
) -> list[list[Word]]:
    """A line's runs, with the last ones joined if they are evenly stretched words that wrap to the following line."""
    left, right = following[0][0].left, runs[-1][-1].right
    start = next((at for at, run in enumerate(runs) if abs(run[0].left - left) < 0.5), len(runs))
    if (
        len(runs) - start < 2
        or following[0][-1].right > right + 1
        or any(r[0].left < right for r in following[1:])
    ):
        return runs
    words = [word for run in runs[start:] for word in run]
    spaces = [b.left - a.right for a, b in pairwise(words) if b.spaced and not a.text.endswith(_STOPS)]
    is_even = not spaces or max(spaces) < 1.1 * min(spaces)
    is_text = 2 * sum(word.text[0].isalpha() for word in words) > len(words)
    are_spaces = any(
        a[-1].text.endswith(_STOPS) or crossings((a[-1].right + b[0].left) / 2)
        for a, b in pairwise(runs[start:])
    )
    return [*runs[:start], words] if is_even and is_text and are_spaces else runs


def _columns(rows: list[list[Column]]) -> list[Column]:
    """The columns of the rows that have the most pieces, widened by the other rows and with any that only these fill.

    A piece that would narrow a gutter much lies across columns, as a heading for several does. Such headings are
    at the top, so the other rows are taken from the bottom up.
    """
    counts = Counter(map(len, rows))
    most = max((count for count in counts if counts[count] > 1 and count > 1), default=max(counts))
    gaps = [b.left - a.right for row in rows for a, b in pairwise(sorted(row))]
    gutter = min((gap for gap in gaps if gap > 0), default=0.0)
    columns: list[Column] = []
    full = [
        len(row) > most or (len(row) == most and (at > 0 or counts[most] < 3)) for at, row in enumerate(rows)
    ]

    def order(at: int) -> tuple[bool, bool, float]:
        widest = max(piece.right - piece.left for piece in rows[at])
        return not full[at], len(rows[at]) > most, widest if full[at] else -at

    for at in sorted(range(len(rows)), key=order):
        room = 0 if full[at] else 0.6 * gutter
        for piece in rows[at] if len(rows[at]) > 1 or most == 1 else ():
            near = [c for c in columns if c.left - room < piece.right and piece.left < c.right + room]
            if not near:
                columns.append(piece)
            elif len(near) == 1 and near[0].left < piece.right and piece.left < near[0].right:
                columns.remove(near[0])
                columns.append(Column(min(near[0].left, piece.left), max(near[0].right, piece.right)))
        columns.sort()
        gutter = min([gutter, *(b.left - a.right for a, b in pairwise(columns))])
    return columns


def _fitted(runs: list[list[Word]], columns: list[Column]) -> list[list[Word]]:
    """A line's runs, split between the columns, and rejoined where only a stretched space parts them within one."""
    fitted: list[list[Word]] = []
    for run in runs:
        for part in _split_between(run, columns):
            end = fitted[-1][-1] if fitted else None
            if (
                end
                and part[0].left - end.right < _WIDE_GAP * end.size
                and span_of(end.left, end.right, columns) == span_of(part[0].left, part[0].right, columns)
            ):
                fitted[-1] = fitted[-1] + part
            else:
                fitted.append(part)
    return fitted


def _split_between(run: list[Word], columns: list[Column]) -> list[list[Word]]:
    """Split words over two columns at a gap between the columns that is too wide for a space, or fills the gutter."""
    gaps = [b.left - a.right for a, b in pairwise(run)]
    parts = [[run[0]]]
    for gap, (before, word) in zip(gaps, pairwise(run), strict=True):
        if gap > 0.3 * word.size and any(
            parts[-1][0].left < a.right < word.left + 1
            and before.right - 1 < b.left < run[-1].right
            and (
                gap > _widest_space(before, word) * word.size
                or (before.right < a.right + 0.1 and b.left - 0.1 < word.left)
            )
            for a, b in pairwise(columns)
        ):
            parts.append([])
        parts[-1].append(word)
    return parts
