"""Separates a page's floats (figures, tables and algorithms, with their captions) from its running text.

`captions` finds the captions, `frames` what lies between a table's rules, and `regions` the part of the page that
each caption describes. The labels inside a figure are dropped, but its tables and sentences are kept.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from tui_papers.fulltext.blocks import from_marked, gap
from tui_papers.fulltext.document import Block, Picture
from tui_papers.fulltext.pdf.boxes import Box, union
from tui_papers.fulltext.pdf.captions import Caption, captions_in, extent, subcaptions_in
from tui_papers.fulltext.pdf.fonts import LINE_END_HYPHEN
from tui_papers.fulltext.pdf.frames import (
    holds,
    long_rules,
    rows_beyond,
    ruled_frames,
    singly_ruled_frames,
    split_between_frames,
    subcaption_owners,
)
from tui_papers.fulltext.pdf.hyphens import LineJoiner
from tui_papers.fulltext.pdf.lines import BodyStyle, TextLine
from tui_papers.fulltext.pdf.pages import PdfPage
from tui_papers.fulltext.pdf.regions import regions_of
from tui_papers.fulltext.pdf.tables import listing, table

_PUNCTUATION = re.compile(r"[^\d\s][.,:;?!](?:\W|$)")
_MARGIN = 2.0  # points around a float's picture


class Float(NamedTuple):
    """A caption, table or algorithm, with its position on the page."""

    box: Box
    block: Block
    name: str  # of its caption, such as "table 2"; "" if it has none


def extract_floats(
    page: PdfPage, lines: list[TextLine], body: BodyStyle, join: LineJoiner
) -> tuple[list[TextLine], list[Float]]:
    """Returns the lines of running text that are left, and the floats."""
    columns = {line.margins for line in lines if line.is_prose}
    captions = captions_in(lines, page.rules, body)
    taken = {line for caption in captions for line in caption.lines}
    lines = [line for line in lines if line not in taken]
    frames = ruled_frames(page, lines, captions, body.size)
    if any(caption.kind == "table" for caption in captions):
        frames += singly_ruled_frames(page.rules, lines, frames)
    regions = regions_of(captions, page, lines, frames, body) if captions else {}
    floats = []
    for caption in captions:
        blocks = [from_marked("caption", join(list(caption.lines)))]
        pictures: tuple[Picture, ...] = ()
        if region := regions.get(caption):
            inside = [line for line in lines if line not in taken and _is_in(region, line)]
            taken.update(inside)
            blocks += _contents(caption, page, inside, [f for f in frames if region.padded(1, 1).contains(f)])
            pictures = page.pictures_of(_with_margin(region, caption.box))
        floats += [
            Float(caption.box, block._replace(name=caption.name, pictures=pictures), caption.name)
            for block in blocks
        ]
    for box in frames + long_rules(page.rules):
        if any(region.contains(box) for region in regions.values()):
            continue
        if rows := _uncaptioned_rows(box, [line for line in lines if line not in taken]):
            box = union([box, *map(extent, rows)])
            pictures = page.pictures_of(box.padded(_MARGIN, _MARGIN))
            floats.append(Float(box, table(rows, page)._replace(pictures=pictures), ""))
            taken.update(rows)
    return [line for line in lines if line not in taken], [
        found._replace(box=_trim_to_column(found.box, columns)) for found in floats
    ]


def _uncaptioned_rows(box: Box, lines: list[TextLine]) -> list[TextLine]:
    """The lines of the table that this frame is part of, or whose head this rule underlines; or none."""
    inside = [line for line in lines if holds(box, line)]
    above, below = (rows_beyond(box, lines, direction) for direction in (-1, 1))
    if not (_has_columns(inside) or (above and below and all(len(line.cells) > 1 for line in inside))):
        return []
    rows = {*above, *inside, *below}
    return [line for line in lines if line in rows]


def _is_in(region: Box, line: TextLine) -> bool:
    return region.padded(3, 3).contains(extent(line))


def _has_columns(lines: list[TextLine]) -> bool:
    return len(lines) > 1 and sum(len(line.cells) > 2 for line in lines) > len(lines) / 2


def _is_only_ruled(page: PdfPage, lines: list[TextLine]) -> bool:
    """Whether these lines have a rule among them and no drawing, as a table has that is captioned as a figure."""
    box = union(map(extent, lines))
    drawings = (drawn for drawn in page.pictures if drawn.width > 2.5)  # Thinner ones are upright rules.
    return any(box.overlaps(rule) and rule.width > 0.8 * box.width for rule in page.rules) and not any(
        map(box.overlaps, drawings)
    )


def _contents(caption: Caption, page: PdfPage, lines: list[TextLine], frames: list[Box]) -> Iterator[Block]:
    """The text in a caption's region, as blocks."""
    if caption.kind == "algorithm":
        yield listing(lines) if lines else gap("algorithm")
    elif caption.kind == "table":
        yield from _tables(page, lines, frames)
    elif _has_columns(lines) and len(frames) < 2 and _is_only_ruled(page, lines):
        yield table(lines, page)
    else:
        for frame in frames:
            if _has_columns(inside := [line for line in lines if holds(frame, line)]):
                lines = [line for line in lines if line not in inside]
                if (block := table(inside, page)).rows:
                    yield block
        has_sentences = any(_PUNCTUATION.search(line.text) for line in lines)  # A plot's titles have none.
        prose = [line for line in lines if line.is_prose and has_sentences]
        is_code = len(lines) > 1 and sum(line.font.mono for line in lines) > len(lines) / 2
        is_mostly_prose = 2 * sum(len(line.text) for line in prose) > sum(len(line.text) for line in lines)
        if (
            is_code
            or (is_mostly_prose and 1 < len(lines) <= 5 * len(prose))
            or len(prose) > max(2, len(lines) / 3)
        ):
            yield listing(lines)
        elif prose:
            yield _note(prose)


def _tables(page: PdfPage, lines: list[TextLine], frames: list[Box]) -> Iterator[Block]:
    """A table for each frame, with the rows that adjoin it, and after each its notes and subcaptions."""
    if not lines:
        yield gap("table")
    elif not frames:
        yield table(lines, page)
    else:
        lines = split_between_frames(lines, frames)
        outside = [line for line in lines if not any(holds(frame, line) for frame in frames)]
        owners = subcaption_owners(subcaptions_in(outside), frames, page.height)
        groups: dict[Box, list[TextLine]] = {frame: [] for frame in _by_rows(frames)}
        for line in lines:
            aligned = [frame for frame in frames if frame.gaps(extent(line))[0] < 0]
            nearest = min(aligned or frames, key=lambda frame: max(frame.gaps(extent(line))))
            groups[owners.get(line, nearest)].append(line)
        for frame, group in groups.items():
            notes = [line for line in group if line in owners or (line in outside and _is_note(line, frame))]
            if rows := [line for line in group if line not in notes]:
                yield table(rows, page)
            if notes:
                yield _note(notes)


def _by_rows(frames: list[Box]) -> list[Box]:
    """The frames from top to bottom, and those side by side from left to right."""
    return sorted(frames, key=lambda f: (min(other.top for other in frames if f.gaps(other)[1] < 0), f.left))


def _is_note(line: TextLine, frame: Box) -> bool:
    """Whether a line outside a table's frame is a note, rather than a row."""
    return line.is_prose or (len(line.cells) == 1 and line.word_share >= 0.2 and line.baseline > frame.bottom)


def _note(lines: list[TextLine]) -> Block:
    return from_marked("note", " ".join(line.text for line in lines).replace(f"{LINE_END_HYPHEN} ", ""))


def _with_margin(region: Box, caption: Box) -> Box:
    """The region with a margin, which must not show the edge of its caption."""
    box = region.padded(_MARGIN, _MARGIN)
    if not box.overlaps(caption):
        return box
    if region.top < caption.top:
        return box._replace(bottom=max(region.bottom, caption.top - 0.5))
    return box._replace(top=min(region.top, caption.bottom + 0.5))


def _trim_to_column(box: Box, columns: set[tuple[float, float]]) -> Box:
    """The box cut at its column's right edge, if it overhangs only a little."""
    ends = (end for start, end in columns if box.left < start + 20 and end < box.right < end + 60)
    return box._replace(right=max(ends, default=box.right))
