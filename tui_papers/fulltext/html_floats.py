"""Gives the captions of a web page their floats: the images, tables and listings that share an element with them.

The reader reports what it passes, with the index of the block that comes next. LaTeXML's CSS classes start with `ltx_`.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import dropwhile, groupby, pairwise
from typing import Any, NamedTuple
from urllib.parse import urljoin

from tui_papers.fulltext import limits
from tui_papers.fulltext.document import Block, Panel, Picture
from tui_papers.fulltext.float_names import CAPTION, caption_name
from tui_papers.fulltext.html_drawings import LINE_HEIGHT, framed_parts, is_word_high, pixels

_FLOAT_CLASSES = frozenset(("ltx_figure", "ltx_table", "ltx_float", "figure", "fig", "table-wrap"))
_ICON_SIZE = 60  # pixels; what is no wider and no taller is part of the text
_USUAL_SIZE = 560.0, 420.0  # pixels, for an image that states none
_ROW_WIDTH = 900.0  # pixels, at which a figure's images wrap
_SPACING = 10.0  # pixels between images
_POINTS_PER_PIXEL = 0.75
_MAX_WIDTH = 500.0  # points, as on a printed page
_IN_A_FIGURE = "Refer to caption"  # the text that LaTeXML gives the images of a figure
_SVG = "it is an SVG drawing"
_UNCONVERTED = "the web page has only its LaTeX"
# How LaTeXML marks an environment that it does not know, if that is a drawing or a table. Its source follows as text.
_UNKNOWN_ENVIRONMENT = re.compile(r"(?i)\{\w*(?:forest|tikz|picture|axis|tabular|tabu|tblr)\w*\*?\}")


class _Image(NamedTuple):
    before: int  # the index of the block that comes next
    source: str
    width: float
    height: float
    row: object  # Images of different rows never stand side by side.
    per_row: int = 0  # how many images the page puts in its row, if it says
    fault: str = ""  # why it cannot be shown
    is_content: bool = False  # Without a caption too, it is a figure of the paper's, and not the site's logo.


class _Span(NamedTuple):
    """The indexes of what one element holds."""

    blocks: range
    images: range


def is_float(element: Any) -> bool:
    return (
        element.tag == "figure"
        or (element.tag == "table" and element.find("caption") is not None)
        or (
            element.tag in ("div", "span") and not _FLOAT_CLASSES.isdisjoint(element.get("class", "").split())
        )
    )


def is_icon(image: Any) -> bool:
    largest = LINE_HEIGHT if image.get("alt") == _IN_A_FIGURE else _ICON_SIZE
    return 0 < max(pixels(image.get(side, "")) for side in ("width", "height")) <= largest


class HtmlFloats:
    """Collects a page's images and floats while it is read. `base` is the address that the page gives as its base."""

    def __init__(self, base: str) -> None:
        self._base = base
        self._images: list[_Image] = []
        self._spans: list[_Span] = []  # inner ones first
        self._starts: list[tuple[int, int]] = []
        self._breaks = 0

    def open(self, block: int) -> None:
        self._starts.append((block, len(self._images)))

    def close(self, block: int) -> None:
        first_block, first_image = self._starts.pop()
        self._spans.append(_Span(range(first_block, block), range(first_image, len(self._images))))

    def note(self, element: Any, block: int) -> None:
        """Remember the element if it is an image or a drawing, or ends a row of images."""
        if element.tag == "br" or "ltx_flex_break" in element.get("class", ""):
            self._breaks += 1
        elif element.tag in ("img", "object"):
            self._add_image(element, block)
        elif element.tag == "svg" and not is_word_high(element) and not framed_parts(element):
            for image in (*element.iter("img"), element):
                self._add_image(image, block)
        elif "ltx_ERROR" in element.get("class", "") and _UNKNOWN_ENVIRONMENT.match(element.text or ""):
            self._images.append(
                _Image(block, "", *_USUAL_SIZE, row=None, fault=_UNCONVERTED, is_content=True)
            )

    def _add_image(self, element: Any, block: int) -> None:
        width, height = (pixels(element.get(side, "")) for side in ("width", "height"))
        if is_icon(element) or min(width, height) == 1:
            return
        if not (width and height):
            scale = width / _USUAL_SIZE[0] or height / _USUAL_SIZE[1] or 1
            width, height = _USUAL_SIZE[0] * scale, _USUAL_SIZE[1] * scale
        source = (element.get("data-src") or element.get("src") or element.get("data") or "").strip()
        fault = "" if source else "the web page lacks its image"
        if element.tag == "svg" or re.search(r"(?i)^data:image/svg|\.svgz?(?:$|[?#])", source[:2000]):
            fault = _SVG
        elif source[:5].lower() != "data:":
            with suppress(ValueError):  # Showing it will say that the address is malformed.
                source = urljoin(self._base, source)
        classes = " ".join(element.xpath("ancestor-or-self::*[position() < 4]/@class"))
        row = self._breaks, element.xpath("ancestor::*[self::tr or contains(@class, 'ltx_tr')][1]")
        share = re.findall(r"ltx_flex_size_(\d)\b", classes)
        per_row = int(share[-1] if share else 0)
        is_latex = re.search(r"ltx_(?:graphics|picture)", element.get("class", ""))
        is_content = bool(is_latex) and not element.xpath("ancestor::*[contains(@class, 'ltx_eqn_table')]")
        self._images.append(_Image(block, source, width, height, row, per_row, fault, is_content))

    def arranged(self, blocks: Sequence[Block]) -> tuple[Block, ...]:
        """The blocks with those of each float named, given its picture and put after its caption."""
        arrangement = _Arrangement(blocks, self._images, self._spans)
        for span in self._spans:
            arrangement.claim_numbered(span)
        for span in reversed(self._spans):
            arrangement.claim_unnumbered(span)
        arrangement.claim_loose()
        return tuple(arrangement.in_order())


class _Arrangement:
    """Hands out a page's blocks and images to floats, each at most once. They are known by their indexes."""

    def __init__(self, blocks: Sequence[Block], images: list[_Image], spans: list[_Span]) -> None:
        self._blocks, self._images = blocks, images
        # The innermost element that holds each block, and each image.
        self._span_of_block = {index: span for span in reversed(spans) for index in span.blocks}
        self._span_of_image = {index: span for span in reversed(spans) for index in span.images}
        self._free_blocks, self._free_images = set(range(len(blocks))), set(range(len(images)))
        self._floats: defaultdict[int, list[Block]] = defaultdict(list)  # by the block that they precede

    def claim_numbered(self, span: _Span) -> None:
        """Share the element's contents among its numbered captions.

        What stands between two captions goes to the later one, unless the earlier one has nothing before it.
        """
        inside, images = self._contents(span)
        captions = [
            i for i in inside if self._blocks[i].kind == "caption" and caption_name(self._blocks[i].text)
        ]
        repeats = set(captions) - {*{self._blocks[i].text: i for i in reversed(captions)}.values()}
        self._free_blocks -= repeats
        inside, captions = ([i for i in indexes if i not in repeats] for indexes in (inside, captions))
        if len(inside) == len(captions) == 1 and not images:
            self._claim(captions[0], *self._beside(captions[0]))
            return
        start, last = -1, len(self._blocks)
        for caption, following in pairwise([*captions, last]):
            first = bisect_right(inside, start)
            has_content = first < bisect_left(inside, caption) or self._between(images, start, caption)
            end = caption if has_content and following < last else following
            body = [i for i in inside[first : bisect_left(inside, end)] if i != caption]
            self._claim(caption, body, self._between(images, start, end))
            start = end

    def _beside(self, caption: int) -> tuple[list[int], list[int]]:
        r"""The table or the images next to a caption that is alone in its element, as `\captionof` leaves it."""

        def is_unowned(span: _Span | None) -> bool:
            return span is None or caption in span.blocks

        if not caption_name(self._blocks[caption].text).startswith("figure"):
            for index in (caption + 1, caption - 1):
                is_free = index in self._free_blocks and is_unowned(self._span_of_block.get(index))
                if is_free and self._blocks[index].kind in ("table", "code"):
                    return [index], []
        for before in (caption, caption + 1):
            near = self._between(range(len(self._images)), before - 1, before)
            if images := [
                i for i in near if i in self._free_images and is_unowned(self._span_of_image.get(i))
            ]:
                return [], images
        return [], []

    def claim_unnumbered(self, span: _Span) -> None:
        inside, images = self._contents(span)
        if images:
            captions = [i for i in inside if self._blocks[i].kind == "caption"]
            self._claim(captions[-1] if captions else None, captions[:-1], images)

    def claim_loose(self) -> None:
        """Take a paragraph that follows images and reads like a caption as one. Other images stand by themselves."""
        for index, group in groupby(sorted(self._free_images), lambda image: self._images[image].before):
            images = list(group)
            if (
                index in self._free_blocks
                and (label := CAPTION.match(self._blocks[index].text))
                and label["mark"]
            ):
                self._claim(index, [], images)
            elif content := [image for image in images if self._images[image].is_content]:
                self._claim(None, [], content)

    def in_order(self) -> Iterator[Block]:
        for index in range(len(self._blocks) + 1):
            yield from self._floats.get(index, ())
            if index in self._free_blocks:
                yield self._blocks[index]

    def _contents(self, span: _Span) -> tuple[list[int], list[int]]:
        """The element's free blocks and images, up to a heading after its caption, in case it is never closed."""
        from_caption = dropwhile(lambda i: self._blocks[i].kind != "caption", span.blocks)
        end = next((i for i in from_caption if self._blocks[i].kind == "heading"), span.blocks.stop)
        images = [i for i in span.images if i in self._free_images and self._images[i].before <= end]
        return [i for i in range(span.blocks.start, end) if i in self._free_blocks], images

    def _between(self, images: Sequence[int], start: int, end: int) -> list[int]:
        first, last = (bisect_right(images, at, key=lambda i: self._images[i].before) for at in (start, end))
        return list(images[first:last])

    def _claim(self, caption: int | None, body: list[int], images: list[int]) -> None:
        own = body if caption is None else [caption, *body]
        self._floats[min(own) if own else self._images[images[0]].before] += _float(
            None if caption is None else self._blocks[caption],
            [self._blocks[index] for index in body],
            [self._images[index] for index in images],
        )
        self._free_blocks.difference_update(own)
        self._free_images.difference_update(images)


def _float(caption: Block | None, body: list[Block], images: list[_Image]) -> list[Block]:
    """One float's blocks: its caption, its text, and a gap for each reason that something cannot be shown."""
    name = (caption and caption_name(caption.text)) or "figure"
    shown = [image for image in images if not image.fault]
    faults = list(dict.fromkeys(image.fault for image in images if image.fault))
    if len(shown) > limits.MAX_PANELS:
        faults.append(f"it has {len(shown)} images, and the limit is {limits.MAX_PANELS}")
    pictures = (_picture(shown[: limits.MAX_PANELS]),) if shown else ()
    body = [block._replace(kind="note") if block.kind == "caption" else block for block in body]
    kind = name.partition(" ")[0]
    if _UNCONVERTED in faults:
        body = [block for block in body if block.kind != "paragraph"]
    has_text = any(block.kind != "note" for block in body)
    if not (images or has_text):
        faults.append("the web page lacks it")
    what = f"part of the {kind}" if shown or has_text else kind
    body += [Block("gap", f"[{what} not shown: {fault}]") for fault in faults]
    if pictures and (not caption or (kind != "figure" and has_text)):  # The images are not the whole float.
        body.append(Block("gap", "[images]" if len(shown) > 1 else "[image]", pictures=pictures))
        pictures = ()
    head = [caption._replace(kind="caption", pictures=pictures)] if caption else []
    return [block._replace(name=name) for block in (*head, *body)]


def _picture(images: list[_Image]) -> Picture:
    """The images in centred rows, as the page lays them out."""
    rows: list[list[_Image]] = []
    for image in images:
        row = rows[-1] if rows else []
        width = sum(other.width for other in row) + image.width
        has_room = len(row) < image.per_row if image.per_row else width <= _ROW_WIDTH
        if row and has_room and row[-1].row == image.row:
            row.append(image)
        else:
            rows.append([image])
    widths = [sum(image.width + _SPACING for image in row) - _SPACING for row in rows]
    scale = min(_POINTS_PER_PIXEL, _MAX_WIDTH / max(widths))
    panels: list[Panel] = []
    bottom = 0.0
    for row, row_width in zip(reversed(rows), reversed(widths), strict=True):
        left, placed = (max(widths) - row_width) / 2, []
        for image in row:
            x0, y0, x1, y1 = (
                scale * edge for edge in (left, bottom, left + image.width, bottom + image.height)
            )
            placed.append(Panel(image.source, (x0, y0, x1, y1)))
            left += image.width + _SPACING
        panels[:0] = placed
        bottom += max(image.height for image in row) + _SPACING
    box = 0.0, 0.0, scale * max(widths), scale * (bottom - _SPACING)
    return Picture(0, box, box, panels=tuple(panels))
