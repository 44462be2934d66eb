"""Finds the figure or table of a caption that has none on its own page. Positions are in points from the top left.

A journal prints the caption of a full-page figure on the page before or after it, and a word processor may break the
page between a table and its caption.
"""

from tui_papers.fulltext.document import Picture
from tui_papers.fulltext.pdf.boxes import Box, union
from tui_papers.fulltext.pdf.captions import extent
from tui_papers.fulltext.pdf.floats import Float
from tui_papers.fulltext.pdf.lines import TextLine
from tui_papers.fulltext.pdf.pages import PdfPage

_MIN_FIGURE_SIDE = 150.0
_LABEL_REACH = 24.0
_MAX_LINES_BETWEEN = 1  # a page number or a running head that was not recognised

PageParts = tuple[list[TextLine], list[Float]]  # a page's running text and its floats


def pair_across_pages(pages: list[PdfPage], parts: list[PageParts]) -> None:
    """Give each caption that lacks a picture the one that no caption has claimed on a neighbouring page."""
    claimed: set[int] = set()  # the pages whose drawings have been given away
    for number, (_, floats) in enumerate(parts):
        for at, caption in enumerate(floats):
            if caption.block.kind != "caption" or caption.block.pictures:
                continue
            pictures: tuple[Picture, ...] = ()
            if caption.name.startswith("table") and number + 1 < len(pages):
                pictures = _table_overleaf(caption, parts[number][0], parts[number + 1])
            elif caption.name.startswith("figure"):
                for other in (number - 1, number + 1):
                    is_free = 0 <= other < len(pages) and other not in claimed
                    if is_free and (box := _lone_drawing(pages[other], parts[other])):
                        pictures = pages[other].pictures_of(box)
                        claimed.add(other)
                        lines = parts[other][0]
                        lines[:] = [line for line in lines if line.is_prose or not box.contains(extent(line))]
                        break
            floats[at] = caption._replace(block=caption.block._replace(pictures=pictures))


def _table_overleaf(caption: Float, lines: list[TextLine], next_page: PageParts) -> tuple[Picture, ...]:
    """The picture of the table without a caption that opens the next page, if this caption ends its own."""
    next_lines, next_floats = next_page
    first = min(next_floats, key=lambda found: found.box.top, default=None)
    if not first or first.name:
        return ()
    below = sum(line.baseline > caption.box.bottom for line in lines)
    above = sum(line.baseline < first.box.top for line in next_lines)
    return first.block.pictures if max(below, above) <= _MAX_LINES_BETWEEN else ()


def _lone_drawing(page: PdfPage, parts: PageParts) -> Box | None:
    """The box of a page's drawings with their labels, if it is large and the page has no caption or text among them."""
    lines, floats = parts
    if not page.pictures or any(found.name for found in floats):
        return None
    drawing = union(page.pictures)
    if min(drawing.width, drawing.height) < _MIN_FIGURE_SIDE:
        return None
    if sum(line.is_prose and drawing.overlaps(extent(line)) for line in lines) > 2:
        return None
    labels = [*(extent(line) for line in lines if not line.is_prose), *page.rotated_text, *page.rules]
    near = drawing.padded(_LABEL_REACH, _LABEL_REACH)
    return union([drawing, *filter(near.overlaps, labels)]).padded(2, 2)
