"""Finds the drawings that no caption describes, such as a plot between two paragraphs, so that they can be shown.

Positions are in points from the page's top left.
"""

from collections import defaultdict

from tui_papers.fulltext.document import Block, Picture
from tui_papers.fulltext.pdf.boxes import Box, union
from tui_papers.fulltext.pdf.captions import extent
from tui_papers.fulltext.pdf.far_floats import PageParts
from tui_papers.fulltext.pdf.floats import Float
from tui_papers.fulltext.pdf.lines import BodyStyle, TextLine
from tui_papers.fulltext.pdf.pages import PdfPage
from tui_papers.fulltext.pdf.pieces import MAX_PIECES, material_of, merged

_MIN_WIDTH, _MIN_HEIGHT = 100.0, 70.0  # A logo is smaller.
_PART_DISTANCE = 8.0  # between the strokes of one drawing
_LABEL_REACH = 22.0
_MAX_LABEL_HEIGHT = 40.0  # A watermark is larger.
_MAX_LABEL_LENGTH = 40  # characters
_MAX_TEXT_SHARE = 0.12  # of a drawing's area; one with more is a box or shading behind text


def with_loose_figures(pages: list[PdfPage], parts: list[PageParts], body: BodyStyle) -> list[PageParts]:
    """Each page's text and floats, with a placeholder in place of each large drawing that is in no float's picture."""
    pictures: defaultdict[int, set[Picture]] = defaultdict(set)
    for picture in (picture for _, floats in parts for found in floats for picture in found.block.pictures):
        pictures[picture.page].add(picture)
    result = []
    for page, (lines, floats) in zip(pages, parts, strict=True):
        for drawing in _free_drawings(page, pictures[page.whole.page]) if page.whole else ():
            if not _is_behind_text(drawing, lines, body):
                box = _with_labels(drawing, page, lines, body)
                if shown := page.pictures_of(box.padded(2, 2)):
                    floats = [*floats, Float(box, Block("gap", "[image]", pictures=shown), "")]
                    lines = [line for line in lines if not box.contains(extent(line))]
        result.append((lines, floats))
    return result


def _free_drawings(page: PdfPage, pictures: set[Picture]) -> list[Box]:
    """The large drawings that are clear of these pictures. A page that was turned for its float has none."""
    if not page.whole or page.whole.turns:
        return []
    top = page.whole.box[3]
    taken = [Box(x0, top - y1, x1, top - y0) for x0, y0, x1, y1 in (picture.box for picture in pictures)]
    free = [box for box in page.pictures[:MAX_PIECES] if not any(map(box.overlaps, taken))]
    return [
        drawing
        for drawing in (merged(free + page.rules[:MAX_PIECES], _PART_DISTANCE) if free else ())
        if drawing.width > _MIN_WIDTH
        and drawing.height > _MIN_HEIGHT
        and any(map(drawing.contains, free))
        and not any(map(drawing.overlaps, taken))
    ]


def _is_behind_text(drawing: Box, lines: list[TextLine], body: BodyStyle) -> bool:
    covered = [(line, part) for line in lines if (part := extent(line).within(drawing))]
    area = sum(part.width * part.height for _, part in covered)
    return area > _MAX_TEXT_SHARE * drawing.width * drawing.height or not all(
        _is_label(line, body) for line, _ in covered
    )


def _is_label(line: TextLine, body: BodyStyle) -> bool:
    is_text = line.is_prose or (len(line.text) > _MAX_LABEL_LENGTH and line.word_share > 0.5)
    return not (is_text or line.font.mono or line.has_math) and (
        line.size < body.size - 1.5 or not line.word_share or material_of(line, body) == "plot text"
    )


def _with_labels(drawing: Box, page: PdfPage, lines: list[TextLine], body: BodyStyle) -> Box:
    """The drawing's box with its ticks' labels, and then its axes' titles, as far as it stays clear of other text."""
    turned = (box for box in page.rotated_text if min(box.width, box.height) < _MAX_LABEL_HEIGHT)
    labels = [*(extent(line) for line in lines if _is_label(line, body)), *turned][:MAX_PIECES]
    text = [extent(line) for line in lines if not _is_label(line, body)]
    for _ in range(2):
        larger = union([drawing, *filter(drawing.padded(_LABEL_REACH, _LABEL_REACH).overlaps, labels)])
        if not any(map(larger.overlaps, text)):
            drawing = larger
    return drawing
