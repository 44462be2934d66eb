"""Finds the region of the page that each caption describes.

Each caption first gets a seed: the nearest frame, rows of cells or drawing on a side where its float can be. Then all
the regions grow, nearest piece first, and never over running text, a caption or each other. So floats side by side,
wrapped in text or across two columns need no rule of their own. Positions are in points from the page's top left.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import filterfalse, pairwise
from math import inf
from typing import Literal, NamedTuple

from tui_papers.fulltext.pdf.boxes import Box, union
from tui_papers.fulltext.pdf.captions import SUBCAPTION, Caption, extent, subcaptions_in
from tui_papers.fulltext.pdf.columns import ABSTRACT_LABEL
from tui_papers.fulltext.pdf.drawing_order import possible_owners
from tui_papers.fulltext.pdf.frames import bands, holds, subcaption_owners, unruled_rows
from tui_papers.fulltext.pdf.lines import BodyStyle, TextLine
from tui_papers.fulltext.pdf.pages import PdfPage

Side = Literal["above", "below", "beside"]
Material = Literal["drawing", "frame", "subcaption", "label", "plot text", "text", "rule"]
_Reach = dict[Material, tuple[float, float]]  # how far a region reaches for a piece, across and down

_TEXTUAL: tuple[Material, ...] = ("subcaption", "label", "plot text", "text")
_SOLID: tuple[Material, ...] = ("drawing", "frame")
_MAX_DRAWINGS = 150  # on a page, once those that touch are merged
_LABEL_SIZE = 7.0  # points; smaller print is likely to belong to a figure
_SANS_SERIF = re.compile("Helvet|Arial|Sans|NimbusSan|Calibri")  # the fonts of plotting programs
_MIN_COLUMN_LINES = 12
_SECTION_NUMBER = re.compile(r"(?:\d{1,2}|[A-Z])(?:\.\d{1,2})*\.? [A-Z][a-z]")
_MAX_PIECES = 1500
_MAX_CAPTIONS = 24
_TABLE_DISTANCE = 36.0  # the most from a table to its caption
_SUBCAPTION_DISTANCE = 20.0
_TEXT_DISTANCE = 34.0  # for a float that is only text
_LISTING_SLACK = 130.0  # from a centred caption to the end of a short line that is flush left
_FIGURE_DISTANCE = 130.0
_FIGURE_REACH: _Reach = {
    "drawing": (150, 70),
    "frame": (150, 25),
    "subcaption": (14, 20),
    "label": (32, 14),
    "plot text": (40, 28),
    "text": (14, 9),
    "rule": (14, 9),
}
_LISTING_REACH: _Reach = {**_FIGURE_REACH, "text": (14, 18), "rule": (14, 18)}
_TABLE_REACH: _Reach = {
    "drawing": (3, 3),
    "frame": (80, 30),
    "subcaption": (4, 16),
    "label": (4, 6.5),
    "plot text": (4, 6.5),
    "text": (4, 6.5),
    "rule": (4, 6.5),
}
# The sides of their captions on which tables and figures may stand, the likeliest first.
_CONVENTIONS: tuple[tuple[Side | None, Side], ...] = (
    (None, "above"),
    ("above", "above"),
    ("below", "above"),
    ("below", "below"),
    (None, "beside"),
)
_SLIGHT_AREA = 1500.0  # square points, such as a logo's
_MISSING_AREA = 50_000.0  # what a caption without a float counts as


class _Piece(NamedTuple):
    box: Box
    material: Material
    column: tuple[float, float] = (-inf, inf)  # the edges of its column, if it stands in one full of text


@dataclass
class _Region:
    caption: Caption
    side: Side
    box: Box
    reach: _Reach

    def distance(self, piece: _Piece) -> float | None:
        """How far off the piece is, or None if it is out of reach or on the wrong side of the caption."""
        middle, caption = (piece.box.top + piece.box.bottom) / 2, self.caption.box
        if (self.side == "above" and middle > caption.top) or (
            self.side == "below" and middle < caption.bottom
        ):
            return None
        if piece.column[0] > max(caption.right, self.box.right) or piece.column[1] < min(
            caption.left, self.box.left
        ):
            return None  # Small print, such as references, is not known to be running text.
        across, down = self.box.gaps(piece.box)
        max_across, max_down = self.reach[piece.material]
        if across > max_across or down > max_down or min(across, down) > 14:
            return None
        return max(across, 0) + max(down, 0)


def regions_of(
    captions: list[Caption], page: PdfPage, lines: list[TextLine], frames: list[Box], body: BodyStyle
) -> dict[Caption, Box]:
    """The box of each caption's float, if one was found. `lines` are those that are no part of a caption."""
    captions = captions[:_MAX_CAPTIONS]
    running = _running_text(lines, frames, body)
    running |= _title_lines(page, lines, [*frames, *(caption.box for caption in captions)], body)
    running -= _boxed_text(running, page.pictures[:_MAX_PIECES], captions)
    regions = _best_regions(captions, page, lines, frames, running, body)
    if any(caption not in regions or regions[caption].height < 3 * body.size for caption in captions):
        # Paragraphs in a box or between rules look like running text until a caption lacks its float.
        thick_rules = [box for box in page.pictures if box.height < 4][:_MAX_DRAWINGS]
        ruled = [
            band for band in bands(page.rules + thick_rules) if any(_adjoins(band, c.box) for c in captions)
        ]
        boxes = [box for box in page.pictures + ruled if box.width > 100 and box.height > 20][:_MAX_DRAWINGS]
        boxes = [box for box in boxes if not any(box.contains(caption.box) for caption in captions)]
        if boxed := {line for line in running if any(holds(box, line) for box in boxes)}:
            return _best_regions(captions, page, lines, frames + ruled, running - boxed, body)
    return regions


def _title_lines(page: PdfPage, lines: list[TextLine], floats: list[Box], body: BodyStyle) -> set[TextLine]:
    """The authors and links above a figure that stands under the title."""
    if not lines or lines[0].page:
        return set()
    top = min(box.top for box in floats + [box for box in page.pictures if box.height > 30])
    if not any(line.baseline > top and ABSTRACT_LABEL.match(line.text) for line in lines):
        return set()
    above = (line for line in lines if line.baseline < top and line.size > body.size - 1.2)
    return {line for line in above if _material(line, body) != "plot text"}


def _boxed_text(running: set[TextLine], drawings: list[Box], captions: list[Caption]) -> set[TextLine]:
    """The paragraphs inside a box next to a caption. An image's blank margin covers only a part of one."""
    boxed: set[TextLine] = set()
    for box in drawings:
        if box.width > 100 and box.height > 20 and any(_adjoins(box, caption.box) for caption in captions):
            inside = {line for line in running if box.padded(-2, 0).contains(extent(line))}
            if not any(box.padded(0, 3).overlaps(extent(line)) for line in running - inside):
                boxed |= inside
    return boxed


def _adjoins(band: Box, caption: Box) -> bool:
    across, down = band.gaps(caption)
    return across < 0 and -1 < down < _TABLE_DISTANCE


def _best_regions(
    captions: list[Caption],
    page: PdfPage,
    lines: list[TextLine],
    frames: list[Box],
    running: set[TextLine],
    body: BodyStyle,
) -> dict[Caption, Box]:
    """The regions under the convention for captions that leaves least of the page unexplained."""
    obstacles = [box.padded(-1, -1.5) for box in (*sorted(map(extent, running)), *(c.box for c in captions))]
    loose = [line for line in lines if line not in running]
    drawings = (_clear_of(box, obstacles) for box in _merged(page.pictures))
    heads = [caption.box.padded(0, 6) for caption in captions if caption.kind == "algorithm"]
    rules = [rule for rule in page.rules if not any(map(rule.overlaps, heads))]
    prose_counts = Counter(line.margins for line in lines if line.is_prose)
    columns = {margins for margins, count in prose_counts.items() if count >= _MIN_COLUMN_LINES}
    pieces = [
        *(_Piece(box, "drawing" if min(box.width, box.height) > 8 else "text") for box in drawings if box),
        *(_Piece(box, "frame") for box in _with_subcaptions(frames, loose)),
        *(
            _Piece(
                extent(line), _material(line, body), line.margins if line.margins in columns else (-inf, inf)
            )
            for line in loose
        ),
        *(_Piece(box, "label") for box in page.rotated_text),
        *(_Piece(box, "rule") for box in rules),
    ][:_MAX_PIECES]
    solid = {piece.box for piece in pieces if piece.material in _SOLID}
    owners = possible_owners(list(solid), captions, page)
    unframed = [line for line in loose if not any(holds(frame, line) for frame in frames)]
    best: dict[Caption, Box] = {}
    least, explained = inf, set[Box]()
    for table_side, figure_side in _CONVENTIONS:
        regions = _Layout(pieces, obstacles, owners).regions_of(captions, unframed, table_side, figure_side)
        left_over = {box for box in solid if not any(region.contains(box) for region in regions.values())}
        cost = _MISSING_AREA * (len(captions) - len(regions)) + _area(left_over)
        # A likelier convention's float is not given up for one that is merely larger.
        if cost + 10 * _area(left_over & explained) < least - _SLIGHT_AREA:
            best, least, explained = regions, cost, solid - left_over
        if least < _SLIGHT_AREA:
            break
    return best


def _with_subcaptions(frames: list[Box], lines: list[TextLine]) -> list[Box]:
    """The frames' boxes, each extended over its subcaption, which would otherwise part it from its caption."""
    outside = [line for line in lines if not any(holds(frame, line) for frame in frames)]
    owners = subcaption_owners(subcaptions_in(outside), frames, _SUBCAPTION_DISTANCE)
    return [union([frame, *(extent(line) for line in owners if owners[line] == frame)]) for frame in frames]


def _material(line: TextLine, body: BodyStyle) -> Material:
    if SUBCAPTION.match(line.text):
        return "subcaption"
    if _SANS_SERIF.search(line.font.name) and not _SANS_SERIF.search(body.font.name):
        return "plot text"
    is_apart = line.left > line.margins[0] + 3 * line.size or line.margins == (line.left, line.right)
    is_title = is_apart and line.word_share > 0.6 and not line.font.bold
    return "label" if (line.size < _LABEL_SIZE or is_title) and len(line.text) < 30 else "text"


def _is_box_of_text(piece: _Piece, lines: list[TextLine]) -> bool:
    return piece.material == "drawing" and sum(line.is_prose and holds(piece.box, line) for line in lines) > 1


def _area(boxes: set[Box]) -> float:
    return sum(box.width * box.height for box in boxes)


class _Layout:
    """The regions of one page while they are found."""

    def __init__(
        self, pieces: list[_Piece], obstacles: list[Box], owners: dict[Box, tuple[Caption, ...]]
    ) -> None:
        """`owners` has the only captions that some of the pieces may belong to."""
        self._pieces, self._obstacles, self._owners = pieces, obstacles, owners
        self._regions: list[_Region] = []

    def regions_of(
        self, captions: list[Caption], lines: list[TextLine], table_side: Side | None, figure_side: Side
    ) -> dict[Caption, Box]:
        """The regions if floats stand on these sides of their captions wherever they can. None means the nearer."""
        tables = [caption for caption in captions if caption.kind != "figure"]
        figures = [caption for caption in captions if caption.kind == "figure"]
        for caption in tables:
            if table_side and caption.kind == "table":
                self._seed_table(caption, lines, (table_side,), _FIGURE_DISTANCE)
        for caption in tables:
            self._seed_table(caption, lines, ("above", "below"), _TABLE_DISTANCE)
        self._seed(figures, (figure_side,), _SOLID)
        self._seed(figures, (figure_side,), _TEXTUAL)
        self._seed(tables, ("above", "below", "beside"), _SOLID)
        self._grow()
        self._seed(figures, ("above", "below", "beside"), _SOLID)
        self._seed(captions, ("above", "below"), _TEXTUAL, slack=_LISTING_SLACK)
        self._grow()
        return {r.caption: r.box for r in self._regions if min(r.box.width, r.box.height) > 6}

    def _may_own(self, caption: Caption, box: Box) -> bool:
        return box not in self._owners or any(owner is caption for owner in self._owners[box])

    def _has_region(self, caption: Caption) -> bool:
        return any(region.caption is caption for region in self._regions)

    def _seed_table(
        self, caption: Caption, lines: list[TextLine], sides: tuple[Side, ...], reach: float
    ) -> None:
        """Seed a caption with a frame, or else rows. Call it from the top down, so that stacked tables pair up."""
        rows = (unruled_rows(caption.span, lines, direction) for direction in (-1, 1))
        for boxes in (
            [
                piece.box
                for piece in self._pieces
                if piece.material == "frame" or _is_box_of_text(piece, lines)
            ],
            [union(map(extent, found)) for found in rows if found],
        ):
            seeds = list(self._seeds(caption, boxes, sides, reach))
            if seeds and not self._has_region(caption):
                # What is still free above a caption has no other caption left to belong to.
                bias = 12 if caption.kind == "table" else 0
                _, side, box = min(seeds, key=lambda seed: seed[0] - (bias if seed[1] == "above" else 0))
                self._add(caption, side, box, _TABLE_REACH)

    def _seed(
        self,
        captions: list[Caption],
        sides: tuple[Side, ...],
        materials: tuple[Material, ...],
        slack: float = 0,
    ) -> None:
        """Seed each caption that has no region yet with the nearest piece of these materials."""
        boxes = [piece.box for piece in self._pieces if piece.material in materials]
        reach = _TEXT_DISTANCE if "text" in materials else _FIGURE_DISTANCE
        for caption in filterfalse(self._has_region, captions):
            if nearest := min(self._seeds(caption, boxes, sides, reach, slack), default=None):
                is_tabular = caption.kind != "figure" and _Piece(nearest[2], "frame") in self._pieces
                usual = _LISTING_REACH if "text" in materials else _FIGURE_REACH
                self._add(caption, *nearest[1:], _TABLE_REACH if is_tabular else usual)

    def _seeds(
        self, caption: Caption, boxes: list[Box], sides: tuple[Side, ...], reach: float, slack: float = 0
    ) -> Iterator[tuple[float, Side, Box]]:
        """The boxes on these sides of the caption that nothing parts from it, each with its distance and side.

        A box above or below may lie `slack` points off to one side.
        """
        own = caption.box
        for box in boxes:
            across, down = own.gaps(box)
            side: Side = "beside" if down < -4 else "above" if box.top < own.top else "below"
            if side == "beside":
                is_near, path = 0 < across < 1.6 * reach, union([box, own])
            else:
                if caption.span.gaps(box)[0] < 0 < across:
                    across = min(across, 5)
                    is_near = down < reach
                else:
                    is_near = across < max(slack, 0 if own.width > 150 else 40) and down < reach
                path = box._replace(top=min(box.top, own.bottom), bottom=max(box.bottom, own.top))
            if side in sides and is_near and self._may_own(caption, box) and self._is_free(path, but=own):
                yield max(across, 0) * 3 + max(down, 0), side, box

    def _add(self, caption: Caption, side: Side, box: Box, reach: _Reach) -> None:
        """Start a region with the box and whatever lies between it and its caption, such as a subcaption."""
        own = caption.box
        between = box._replace(top=min(box.top, own.bottom - 1), bottom=max(box.bottom, own.top + 1))
        for piece in self._pieces if side != "beside" else ():
            is_between = (
                between.overlaps(piece.box)
                and between.top <= piece.box.top
                and piece.box.bottom <= between.bottom
            )
            if (
                is_between
                and not box.contains(piece.box)
                and self._is_free(larger := union([box, piece.box]))
            ):
                box = larger
        self._regions.append(_Region(caption, side, box, reach))

    def _is_free(self, box: Box, but: Box | None = None) -> bool:
        """Whether the box is clear of all obstacles and regions, other than those that lie in `but`."""
        others = (*self._obstacles, *(region.box.padded(-1, -1) for region in self._regions))
        return not any(box.overlaps(other) and not (but and but.contains(other)) for other in others)

    def _grow(self) -> None:
        pieces, refused = self._pieces, set[tuple[int, Box]]()
        while pieces := [
            p for p in pieces if not any(region.box.contains(p.box) for region in self._regions)
        ]:
            options = sorted(
                (distance, index, piece.box)
                for index, region in enumerate(self._regions)
                for piece in pieces
                if (index, piece.box) not in refused and (distance := region.distance(piece)) is not None
            )
            if not options:
                return
            for distance, index, box in options:
                region = self._regions[index]
                larger = union([region.box, box])
                if not (self._may_own(region.caption, box) and self._is_free(larger, but=region.box)):
                    refused.add((index, box))
                    continue
                region.box = larger
                if distance:  # Other pieces are nearer now.
                    break


def _running_text(lines: list[TextLine], enclosures: list[Box], body: BodyStyle) -> set[TextLine]:
    """The lines of the page's paragraphs and headings, which no float may cover."""
    lines = [line for line in lines if not any(holds(box, line) for box in enclosures)]
    paragraphs = [[line] for line in lines[:1]]
    for above, line in pairwise(lines):
        if not (
            0 < line.baseline - above.baseline < 1.3 * body.leading(above.size)
            and abs(line.size - above.size) < 0.6
            and abs(line.left - above.left) < 3 * line.size
            and above.is_prose
        ):
            paragraphs.append([])
        paragraphs[-1].append(line)
    running: set[TextLine] = set()
    for paragraph in paragraphs:
        first = paragraph[0]
        is_flush = first.left < first.margins[0] + 2 and first.margins != (first.left, first.right)
        if first.font.bold and first.size > body.size + 0.6 and _SECTION_NUMBER.match(first.text):
            is_running = True  # A page of floats has no text to show where its margins are.
        elif first.is_prose and abs(first.size - body.size) < 0.6:
            is_running = (is_flush or len(paragraph) > 1) and not SUBCAPTION.match(first.text)
        else:
            is_heading = first.font.bold or first.size > body.size + 0.6 or first.font == body.font
            is_running = (
                is_flush
                and is_heading
                and first.size > body.size - 0.6
                and first.word_share > 0.5
                and len(first.cells) < 3
            )
        if is_running and (body.font.mono or not all(line.font.mono for line in paragraph)):
            running.update(paragraph)
    return running


def _merged(boxes: list[Box], margin: float = 0.5) -> list[Box]:
    """Join the boxes that touch. Where that leaves too many, as in a scatter plot, join those that are near."""
    merged: list[Box] = []
    for box in boxes:
        if merged and merged[-1].contains(box):
            continue
        near = box.padded(margin, margin)
        touching = [other for other in merged if near.overlaps(other)]
        merged = [other for other in merged if other not in touching] + [union([box, *touching])]
        if len(merged) > _MAX_DRAWINGS:
            return _merged(boxes, margin * 4)
    return merged


def _clear_of(drawing: Box, obstacles: list[Box]) -> Box | None:
    """The largest part of a drawing beside the text that it overlaps, as an image's blank margin may."""
    for text in obstacles:
        if drawing.overlaps(text):
            parts = (
                drawing._replace(bottom=text.top - 2),
                drawing._replace(top=text.bottom + 2),
                drawing._replace(right=text.left - 2),
                drawing._replace(left=text.right + 2),
            )
            drawing = max(parts, key=lambda part: part.width * part.height)
            if min(drawing.width, drawing.height) <= 0:
                return None
    return drawing
