"""Finds the letter under each accent that a PDF draws as a glyph of its own.

`text_page` is PDFium's, and `glyphs` has one character for each of its indexes. Distances are in points, upwards.
"""

import re
from typing import Any

from tui_papers.fulltext.doubts import UNKNOWN_GLYPH
from tui_papers.fulltext.pdf.fonts import ACCENTS, is_code

_ACCENT = re.compile(f"[{''.join(ACCENTS)}]")
_NEGATION = "\u0338"


def loose_accents(text_page: Any, glyphs: str) -> dict[int, str | None]:
    """A letter's index maps to its combining marks, and an accent's to None."""
    marks: dict[int, str | None] = {}
    over: dict[int, list[tuple[float, str]]] = {}  # by a letter's index, its accents' heights and marks
    for found in _ACCENT.finditer(glyphs):
        index = found.start()
        left, bottom, right, top = text_page.get_charbox(index)
        reach = 7 if _is_over_accent(text_page, glyphs, index) else 4
        nearby = range(max(0, index - 120), min(len(glyphs), index + 4))
        for letter in sorted(nearby, key=lambda at: abs(at - index - 0.1)):
            if not _takes_accent(glyphs[letter], found[0]):
                continue
            letter_left, letter_bottom, letter_right, letter_top = text_page.get_charbox(letter)
            is_level = bottom - reach < letter_top and letter_bottom < top + 1
            if is_level and letter_left - 0.5 < (left + right) / 2 < letter_right + 0.5:
                # newtx maps its three dots to the character for two.
                is_three_dots = ACCENTS[found[0]] == "\u0308" and right - left > 4.2 * (top - bottom)
                spans_others = right - left > max(8, letter_right - letter_left + 4)
                over.setdefault(letter, []).append(
                    (bottom, UNKNOWN_GLYPH if spans_others or is_three_dots else ACCENTS[found[0]])
                )
                marks[index] = None
                break
    return marks | {letter: "".join(mark for _, mark in sorted(own)) for letter, own in over.items()}


def _takes_accent(glyph: str, accent: str) -> bool:
    is_letter = glyph.isalpha() or "\udc00" <= glyph <= "\udfff" or is_code(glyph)
    return glyph not in ACCENTS and (is_letter or (accent == _NEGATION and glyph > " "))


def _is_over_accent(text_page: Any, glyphs: str, index: int) -> bool:
    """Whether the accent at this index stands on another one, which is drawn next to it."""
    left, bottom, right, _ = text_page.get_charbox(index)
    boxes = (
        text_page.get_charbox(other)
        for other in range(max(0, index - 3), min(len(glyphs), index + 4))
        if other != index and glyphs[other] in ACCENTS
    )
    return any(box[0] < right and left < box[2] and 0 < bottom - box[1] < 4 for box in boxes)
