"""Finds a page's columns, and puts its lines and floats in reading order.

The order comes from recursive cuts: at a gutter (the blank strip between two columns) where one runs the full height,
and otherwise into horizontal bands, each of which may have a gutter of its own.

A "float" is a caption, table or algorithm. Positions are in points from the page's top left.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Protocol, TypeVar

from tui_papers.fulltext.pdf.boxes import Box
from tui_papers.fulltext.pdf.lines import TextLine

ABSTRACT_LABEL = re.compile(r"(?i)a ?bstract\b")
_MIN_GUTTER_WIDTH = 6.0  # points
_MIN_COLUMN_WIDTH = 70.0  # points
_BUCKET_WIDTH = 4  # points; left edges this close count as the same position


class HasBox(Protocol):
    @property
    def box(self) -> Box: ...


Item = TypeVar("Item", bound=HasBox)


def split_at_gutters(lines: list[TextLine]) -> list[TextLine]:
    """Split the lines that span two columns, which some programs draw in one go."""

    def second_column_starts(line: TextLine) -> list[int]:
        """The buckets in which long runs of words start after a wide gap in this line."""
        pairs = zip(line.cells, line.cells[1:], strict=False)
        return [
            round(b[0].left / _BUCKET_WIDTH)
            for a, b in pairs
            if len(a) > 4 < len(b) and line.word_share > 0.7
        ]

    counts = Counter(start for line in lines for start in second_column_starts(line))
    if not counts:
        return lines
    bucket, count = counts.most_common(1)[0]
    if count < max(5, len(lines) / 5):
        return lines
    gutter = (bucket - 1) * _BUCKET_WIDTH
    split = []
    for line in lines:
        left = [word for word in line.words if word.left < gutter]
        right = [word for word in line.words if word.left >= gutter]
        is_row = len(line.cells) > 2 and line.word_share < 0.5  # of a table across both columns
        if left and right and not is_row and right[0].left - left[-1].right > _MIN_GUTTER_WIDTH:
            split += [TextLine(left, line.page), TextLine(right, line.page)]
        else:
            split.append(line)
    return split


def set_margins(lines: list[TextLine]) -> None:
    """Set each line's `margins` to the left and right edges of its column."""
    prose_lines = [line for line in lines if line.is_prose]
    starts = Counter(round(line.left) for line in prose_lines)
    lefts: list[int] = []
    for left in sorted(starts):
        if starts[left] + starts[left + 1] >= 2 and (not lefts or left > lefts[-1] + _MIN_COLUMN_WIDTH * 1.5):
            lefts.append(left)
    columns = []
    for left in lefts:
        rights = sorted(line.right for line in prose_lines if -2 < line.left - left < 40)
        columns.append((float(left), rights[len(rights) * 2 // 3]))
    for line in lines:
        containing = [column for column in columns if column[0] - 25 < line.left < column[1]]
        line.margins = containing[-1] if containing else line.margins


def title_area(lines: list[TextLine]) -> list[TextLine]:
    """The lines above the abstract, in drawing order, so that authors side by side are not read as columns."""
    abstract_label = next((line for line in lines if ABSTRACT_LABEL.match(line.text)), None)
    if not abstract_label:
        return []
    beside = (
        line
        for line in lines
        if line.is_prose and abstract_label.right < line.margins[0] and line.left < line.margins[0] + 2
    )
    top = min(line.box.top for line in (abstract_label, *beside))
    return [line for line in lines if line.baseline < top - 2 * line.size / 3]


def split_at_references(
    items: Sequence[Item], lines: list[TextLine], rules: list[Box]
) -> list[Sequence[Item]]:
    """The items above and below the rule across the gutter with which physics journals start their references."""
    for first in (line for line in lines if line.text.startswith("[1] ")):
        for rule in rules:
            if (
                0 < first.box.top - rule.top < 4 * first.size
                and first.left + 40 < rule.left < rule.right - 150
            ):
                return [
                    [i for i in items if i.box.top < rule.top],
                    [i for i in items if i.box.top >= rule.top],
                ]
    return [items]


def in_reading_order(items: Sequence[Item], depth: int = 0) -> list[Item]:
    """The items by columns from left to right where a gutter runs the full height; otherwise by bands."""
    if len(items) < 2 or depth > 12:
        return list(items)
    if (gutter := _find_gutter(items)) is not None:
        parts = [[i for i in items if i.box.left < gutter], [i for i in items if i.box.left >= gutter]]
        parts = _with_wrapped_text_last(*parts)
    else:
        rows = _group_into_rows(items)
        parts = _merge_into_bands(rows)
        if len(parts) == len(rows) or len(parts) == 1:
            return [item for row in rows for item in row]
    return [item for part in parts for item in in_reading_order(part, depth + 1)]


def _with_wrapped_text_last(left: list[Item], right: list[Item]) -> list[list[Item]]:
    """Two columns in order. Where text wraps around a float on the left, its line under that float comes last."""
    bottom = max(item.box.bottom for item in right)
    beside, below = [i for i in left if i.box.top < bottom], [i for i in left if i.box.top >= bottom]
    if beside and len(below) == 1 and not any(isinstance(item, TextLine) for item in beside):
        return [beside, right, below]
    return [left, right]


def _merge_intervals(boxes: list[tuple[float, float]]) -> list[tuple[float, float]]:
    """Merge horizontal intervals that overlap, or are less than a gutter apart."""
    merged: list[tuple[float, float]] = []
    for left, right in sorted(boxes):
        if merged and left < merged[-1][1] + _MIN_GUTTER_WIDTH:
            merged[-1] = merged[-1][0], max(right, merged[-1][1])
        else:
            merged.append((left, right))
    return merged


def _find_gutter(items: Sequence[Item]) -> float | None:
    """The left edge of the second column, or None if no gutter runs past all the items."""
    spans = _merge_intervals([(item.box.left, item.box.right) for item in items])
    wide = [left for left, right in spans if right - left > _MIN_COLUMN_WIDTH]
    if len(wide) < 2 or len(items) <= 3:
        return None
    left, right = [i for i in items if i.box.left < wide[1]], [i for i in items if i.box.left >= wide[1]]
    # The rows of a derivation may all start to the right of a short line of text above or below them.
    is_display = all(isinstance(item, TextLine) and item.word_share < 0.5 for item in right) and not any(
        a.box.top < b.box.bottom and b.box.top < a.box.bottom for a in left for b in right
    )
    return None if is_display else wide[1]


def _group_into_rows(items: Sequence[Item]) -> list[list[Item]]:
    """Group the items that stand side by side, from top to bottom. Each row keeps its drawing order."""
    rows: list[list[int]] = []
    bottom = 0.0
    for index in sorted(range(len(items)), key=lambda index: items[index].box.top):
        box = items[index].box
        if not rows or box.top > bottom - 1:
            rows.append([])
            bottom = box.bottom
        rows[-1].append(index)
        bottom = max(bottom, box.bottom)
    return [[items[index] for index in sorted(row)] for row in rows]


def _merge_into_bands(rows: list[list[Item]]) -> list[list[Item]]:
    """Merge neighbouring rows that leave the page's main gutter free."""
    boxes = [item.box for row in rows for item in row]
    left, right = min(box.left for box in boxes), max(box.right for box in boxes)

    # The best gutter has the most items wholly on each side of it, and then the fewest across it: the indented lines
    # of a list of references mark a false gutter, which its unindented lines cross.
    def score(x: float) -> tuple[int, int]:
        before, after = sum(box.right < x for box in boxes), sum(box.left > x for box in boxes)
        return min(before, after), before + after

    starts = Counter(int(box.left) for box in boxes if box.right - box.left > _MIN_COLUMN_WIDTH)
    candidates = [
        x - _MIN_GUTTER_WIDTH / 2
        for x, _ in starts.most_common(6)
        if left + _MIN_COLUMN_WIDTH < x < right - _MIN_COLUMN_WIDTH
    ]
    gutter = max(candidates, key=score, default=None)
    if gutter is None or score(gutter)[0] < 1:
        return rows
    bands: list[list[Item]] = []
    was_free = False
    for row in rows:
        is_free = not any(item.box.left < gutter < item.box.right for item in row)
        if is_free and was_free:
            bands[-1] = bands[-1] + row
        else:
            bands.append(row)
        was_free = is_free
    return bands
