"""Tells apart what LaTeXML writes as inline SVG: a word in a frame, a frame around paragraphs, and a real drawing."""

import re
from typing import Any

LINE_HEIGHT = 26  # pixels
_MAX_FRAMED_PARTS = 3  # a title, and the upper and lower halves of a box
_MAX_FRAME_LINES = 2  # Arrows and axes are lines, but a frame is mostly filled shapes.
_PARAGRAPH = "*[contains(concat(' ', @class, ' '), ' ltx_p ')]"
_MIN_PROSE_LENGTH = 40  # characters, up to which a drawing's text is only a label


def pixels(length: str) -> float:
    """A width or height as an attribute gives it, or 0 if it is not in pixels."""
    found = re.fullmatch(r"\s*(\d{1,5}(?:\.\d+)?)(?:px)?\s*", length)
    return float(found[1]) if found else 0.0


def is_word_high(svg: Any) -> bool:
    """Whether it is no taller than a line of text, as a word in a frame is."""
    return 0 < pixels(svg.get("height", "")) <= LINE_HEIGHT


def framed_parts(svg: Any) -> list[Any]:
    """The title and body of a box around text, such as a prompt or a theorem; none if it is a real drawing."""
    parts = [part for part in svg.iter("foreignobject") if _drawing_of(part) is svg]
    has_blocks = any(
        part.xpath(
            f".//{_PARAGRAPH} | .//*[contains(@class, 'ltx_listing') or contains(@class, 'ltx_tabular')]"
        )
        for part in parts
    )
    lines = [path for path in svg.xpath(".//path[contains(@style, 'fill:none')]") if _drawing_of(path) is svg]
    return parts if has_blocks and len(parts) <= _MAX_FRAMED_PARTS and len(lines) <= _MAX_FRAME_LINES else []


def prose_in(svg: Any) -> list[Any]:
    """The paragraphs of a drawing that are worth reading without it."""
    paragraphs = svg.xpath(f".//{_PARAGRAPH}[not(.//{_PARAGRAPH})]")
    return [paragraph for paragraph in paragraphs if len("".join(paragraph.itertext())) > _MIN_PROSE_LENGTH]


def _drawing_of(element: Any) -> Any:
    return next(element.iterancestors("svg"), None)
