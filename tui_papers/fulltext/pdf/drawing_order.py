"""Tells which captions a drawing may belong to, from the order in which a page is drawn.

TeX draws a float in one go, so no other caption comes between a drawing and its own. Other programs may draw all the
images first or last, and then the order tells nothing.
"""

from bisect import bisect_left

from tui_papers.fulltext.pdf.boxes import Box
from tui_papers.fulltext.pdf.captions import Caption, extent
from tui_papers.fulltext.pdf.pages import PdfPage

_MAX_DRAWINGS = 600  # that are looked at, spread over the page's


def possible_owners(
    boxes: list[Box], captions: list[Caption], page: PdfPage
) -> dict[Box, tuple[Caption, ...]]:
    """For the box of each drawing or frame, the captions drawn just before and after it, if the order is a guide."""
    ranked: dict[int, Caption] = {}
    for caption in captions:
        first = extent(caption.lines[0])
        if found := [order for box, order in page.caption_order.items() if first.overlaps(box)]:
            ranked[min(found)] = caption
    if len(ranked) < max(2, len(captions)):
        return {}
    orders = sorted(ranked)
    drawings = list(page.drawing_order.items())
    drawings = drawings[:: 1 + len(drawings) // _MAX_DRAWINGS]
    owners = {}
    for box in boxes:
        near = box.padded(1, 1)
        if gaps := {bisect_left(orders, order) for drawn, order in drawings if near.contains(drawn)}:
            owners[box] = tuple(ranked[order] for order in orders[max(0, min(gaps) - 1) : max(gaps) + 1])
    return owners if {caption for own in owners.values() for caption in own} == set(captions) else {}
