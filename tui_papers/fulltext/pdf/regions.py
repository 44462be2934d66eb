"""Finds the region of the page that each caption describes.

Each caption first gets a seed: the nearest frame, rows of cells or drawing on a side where its float can be. Then all
the regions grow, nearest piece first, and never over running text, a caption or each other. So floats side by side,
wrapped in text or across two columns need no rule of their own. Positions are in points from the page's top left.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import filterfalse
from math import inf
from typing import Literal

from tui_papers.fulltext.pdf.boxes import Box, union
from tui_papers.fulltext.pdf.captions import Caption, extent
from tui_papers.fulltext.pdf.drawing_order import possible_owners
from tui_papers.fulltext.pdf.frames import bands, holds, unruled_rows
from tui_papers.fulltext.pdf.lines import BodyStyle, TextLine
from tui_papers.fulltext.pdf.pages import PdfPage
from tui_papers.fulltext.pdf.pieces import MAX_DRAWINGS, Material, Piece, pieces_of
from tui_papers.fulltext.pdf.running_text import adjoins, running_text

Side = Literal["above", "below", "beside"]
_Reach = dict[Material, tuple[float, float]]  # how far a region reaches for a piece, across and down

_TEXTUAL: tuple[Material, ...] = ("subcaption", "label", "plot text", "text")
_SOLID: tuple[Material, ...] = ("drawing", "frame")
_MAX_CAPTIONS = 24
_TABLE_DISTANCE = 36.0  # the most from a table to its caption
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


@dataclass
class _Region:
    caption: Caption
    side: Side
    box: Box
    reach: _Reach

    def distance(self, piece: Piece) -> float | None:
        """How far off the piece is, or None if it is out of reach or on the wrong side of the caption."""
        middle, caption = (piece.box.top + piece.box.bottom) / 2, self.caption.box
        if (self.side == "above" and middle > caption.top) or (
            self.side == "below" and middle < caption.bottom
        ):
            return None
        left, right = piece.column
        if left > max(caption.right, self.box.right) or right < min(caption.left, self.box.left):
            return None  # It may be running text in small print, such as references.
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
    running = running_text(page, lines, frames, captions, body)
    regions = _best_regions(captions, page, lines, frames, running, body)
    if any(caption not in regions or regions[caption].height < 3 * body.size for caption in captions):
        # Paragraphs in a box or between rules look like running text until a caption lacks its float.
        thick_rules = [box for box in page.pictures if box.height < 4][:MAX_DRAWINGS]
        ruled = [
            band for band in bands(page.rules + thick_rules) if any(adjoins(band, c.box) for c in captions)
        ]
        boxes = [box for box in page.pictures + ruled if box.width > 100 and box.height > 20][:MAX_DRAWINGS]
        boxes = [box for box in boxes if not any(box.contains(caption.box) for caption in captions)]
        if boxed := {line for line in running if any(holds(box, line) for box in boxes)}:
            return _best_regions(captions, page, lines, frames + ruled, running - boxed, body)
    return regions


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
    pieces = pieces_of(page, lines, running, frames, captions, obstacles, body)
    solid = {piece.box for piece in pieces if piece.material in _SOLID}
    owners = possible_owners(list(solid), captions, page)
    unframed = [
        line for line in lines if line not in running and not any(holds(frame, line) for frame in frames)
    ]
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


def _is_box_of_text(piece: Piece, lines: list[TextLine]) -> bool:
    return piece.material == "drawing" and sum(line.is_prose and holds(piece.box, line) for line in lines) > 1


def _area(boxes: set[Box]) -> float:
    return sum(box.width * box.height for box in boxes)


class _Layout:
    """The regions of one page while they are found."""

    def __init__(
        self, pieces: list[Piece], obstacles: list[Box], owners: dict[Box, tuple[Caption, ...]]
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
                is_tabular = caption.kind != "figure" and Piece(nearest[2], "frame") in self._pieces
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
