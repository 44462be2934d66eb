"""Lists the pieces that a page's floats can be made of: drawings, frames, rules and lines outside the running text.

A "frame" is the area between a table's rules. Positions are in points from the page's top left.
"""

import re
from collections import Counter
from math import inf
from typing import Literal, NamedTuple

from tui_papers.fulltext.pdf.boxes import Box, union
from tui_papers.fulltext.pdf.captions import SUBCAPTION, Caption, extent, subcaptions_in
from tui_papers.fulltext.pdf.frames import holds, subcaption_owners
from tui_papers.fulltext.pdf.lines import BodyStyle, TextLine
from tui_papers.fulltext.pdf.pages import PdfPage

Material = Literal["drawing", "frame", "subcaption", "label", "plot text", "text", "rule"]

MAX_DRAWINGS = 150  # on a page, once those that touch are merged
_LABEL_SIZE = 7.0  # points; smaller print is likely to belong to a figure
_SANS_SERIF = re.compile("Helvet|Arial|Sans|NimbusSan|Calibri")  # the fonts of plotting programs
_MIN_COLUMN_LINES = 12
MAX_PIECES = 1500
_SUBCAPTION_DISTANCE = 20.0


class Piece(NamedTuple):
    box: Box
    material: Material
    column: tuple[float, float] = (-inf, inf)  # the edges of its column, if it stands in one full of text


def pieces_of(
    page: PdfPage,
    lines: list[TextLine],
    running: set[TextLine],
    frames: list[Box],
    captions: list[Caption],
    obstacles: list[Box],
    body: BodyStyle,
) -> list[Piece]:
    """The page's pieces. Drawings are cut back to be clear of the obstacles, which are running text and captions."""
    loose = [line for line in lines if line not in running]
    drawings = (_clear_of(box, obstacles) for box in merged(page.pictures))
    heads = [caption.box.padded(0, 6) for caption in captions if caption.kind == "algorithm"]
    rules = [rule for rule in page.rules if not any(map(rule.overlaps, heads))]
    prose_counts = Counter(line.margins for line in lines if line.is_prose)
    columns = {margins for margins, count in prose_counts.items() if count >= _MIN_COLUMN_LINES}
    return [
        *(Piece(box, "drawing" if min(box.width, box.height) > 8 else "text") for box in drawings if box),
        *(Piece(box, "frame") for box in _with_subcaptions(frames, loose)),
        *(
            Piece(
                extent(line),
                material_of(line, body),
                line.margins if line.margins in columns else (-inf, inf),
            )
            for line in loose
        ),
        *(Piece(box, "label") for box in page.rotated_text),
        *(Piece(box, "rule") for box in rules),
    ][:MAX_PIECES]


def _with_subcaptions(frames: list[Box], lines: list[TextLine]) -> list[Box]:
    """The frames' boxes, each extended over its subcaption, which would otherwise part it from its caption."""
    outside = [line for line in lines if not any(holds(frame, line) for frame in frames)]
    owners = subcaption_owners(subcaptions_in(outside), frames, _SUBCAPTION_DISTANCE)
    return [union([frame, *(extent(line) for line in owners if owners[line] == frame)]) for frame in frames]


def material_of(line: TextLine, body: BodyStyle) -> Material:
    if SUBCAPTION.match(line.text):
        return "subcaption"
    if _SANS_SERIF.search(line.font.name) and not _SANS_SERIF.search(body.font.name):
        return "plot text"
    is_apart = line.left > line.margins[0] + 3 * line.size or line.margins == (line.left, line.right)
    is_title = is_apart and line.word_share > 0.6 and not line.font.bold
    return "label" if (line.size < _LABEL_SIZE or is_title) and len(line.text) < 30 else "text"


def merged(boxes: list[Box], margin: float = 0.5) -> list[Box]:
    """Join the boxes that touch. Where that leaves too many, as in a scatter plot, join those that are near."""
    joined: list[Box] = []
    for box in boxes:
        if joined and joined[-1].contains(box):
            continue
        near = box.padded(margin, margin)
        touching = [other for other in joined if near.overlaps(other)]
        joined = [other for other in joined if other not in touching] + [union([box, *touching])]
        if len(joined) > MAX_DRAWINGS:
            return merged(boxes, margin * 4)
    return joined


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
