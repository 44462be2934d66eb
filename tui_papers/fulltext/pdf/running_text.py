"""Tells which of a page's lines are running text, which no float may cover. Positions are in points."""

import re
from itertools import pairwise

from tui_papers.fulltext.pdf.boxes import Box
from tui_papers.fulltext.pdf.captions import SUBCAPTION, Caption, extent
from tui_papers.fulltext.pdf.columns import ABSTRACT_LABEL
from tui_papers.fulltext.pdf.frames import holds
from tui_papers.fulltext.pdf.lines import BodyStyle, TextLine
from tui_papers.fulltext.pdf.pages import PdfPage
from tui_papers.fulltext.pdf.pieces import MAX_PIECES, material_of

_SECTION_NUMBER = re.compile(r"(?:\d{1,2}|[A-Z])(?:\.\d{1,2})*\.? [A-Z][a-z]")
_CAPTION_DISTANCE = 36.0  # the most from a box of text to its caption


def running_text(
    page: PdfPage, lines: list[TextLine], frames: list[Box], captions: list[Caption], body: BodyStyle
) -> set[TextLine]:
    """The lines of the page's paragraphs, headings and authors, but for those in a frame or a captioned box."""
    running = _paragraph_lines(lines, frames, body)
    running |= _title_lines(page, lines, [*frames, *(caption.box for caption in captions)], body)
    return running - _boxed_text(running, page.pictures[:MAX_PIECES], captions)


def _paragraph_lines(lines: list[TextLine], enclosures: list[Box], body: BodyStyle) -> set[TextLine]:
    """The lines of the page's paragraphs and headings, outside the enclosures."""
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


def _title_lines(page: PdfPage, lines: list[TextLine], floats: list[Box], body: BodyStyle) -> set[TextLine]:
    """The authors and links above a figure that stands under the title."""
    if not lines or lines[0].page:
        return set()
    top = min(box.top for box in floats + [box for box in page.pictures if box.height > 30])
    if not any(line.baseline > top and ABSTRACT_LABEL.match(line.text) for line in lines):
        return set()
    above = (line for line in lines if line.baseline < top and line.size > body.size - 1.2)
    return {line for line in above if material_of(line, body) != "plot text"}


def _boxed_text(running: set[TextLine], drawings: list[Box], captions: list[Caption]) -> set[TextLine]:
    """The paragraphs inside a box next to a caption. An image's blank margin covers only a part of one."""
    boxed: set[TextLine] = set()
    for box in drawings:
        if box.width > 100 and box.height > 20 and any(adjoins(box, caption.box) for caption in captions):
            inside = {line for line in running if box.padded(-2, 0).contains(extent(line))}
            if not any(box.padded(0, 3).overlaps(extent(line)) for line in running - inside):
                boxed |= inside
    return boxed


def adjoins(band: Box, caption: Box) -> bool:
    """Whether a box lies just above or below a caption."""
    across, down = band.gaps(caption)
    return across < 0 and -1 < down < _CAPTION_DISTANCE
