"""Gets a page's words from PDFium, with their fonts and places, in points from the top left of the page.

PDFium lists a page's "glyphs" (drawn characters) by index, and groups them in "text objects", each of which has one
font and baseline. A call costs a microsecond, so it is asked about whole lines and words, and seldom about a glyph.
A "bar" is a short horizontal rule, such as a root's.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from ctypes import c_double, c_ushort, create_string_buffer
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from operator import itemgetter
from typing import Any, NamedTuple

from pypdfium2 import raw

from tui_papers.fulltext.doubts import UNKNOWN_GLYPH
from tui_papers.fulltext.pdf.accents import loose_accents
from tui_papers.fulltext.pdf.boxes import Box
from tui_papers.fulltext.pdf.fonts import (
    LINE_END_HYPHEN,
    Font,
    decode_glyphs,
    font_named,
    glyph_with_code,
    is_code,
)
from tui_papers.fulltext.pdf.glyph_codes import KEYBOARD_SIGNS, MISTAKEN_BY_GHOSTSCRIPT, code_by_shape

_ITALIC_FLAG = 64
_SPACES = " \r\t\xa0\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\ufffe"
_WORD = re.compile(f"[^\n{_SPACES}]+\ufffe?|\ufffe")
# PDFium writes U+FFFE for a hyphen at a line's end, so that character ends a line and a word.
_LINE = re.compile("[^\r\n\ufffe]+\ufffe?|\ufffe")
_RUNNING_TEXT = re.compile(" [a-z]+,? [a-z]+,? [a-z]{2}")
_KEYBOARD_SIGN = re.compile(f"[{''.join(KEYBOARD_SIGNS)}]")
# What PDFium may give for a glyph of TeX's. It also writes U+FFFE for a glyph that is mapped to nothing.
_SUSPECT = f"{_KEYBOARD_SIGN.pattern}|[♣¶♢\0\t\ufffe]|\r(?!\n)|\n(?<!\r\n)"
# By encoding, the characters of Latin-1 that a TeX font lacks.
_LACKED = {
    "symbols": re.compile(r"(?![A-Z{|}\\·×÷±¬§¶])[!-\xff]"),
    "math italic": re.compile("(?!µ)[\x80-\xff]"),
    "AMS symbols": re.compile("[⇋⇌⋒⋓⊲⊳]"),  # It has these, but Ghostscript swaps them.
}
MAX_BARS = 400  # on a page; a page with more shows a chart
_MAX_BAR_LENGTH = 150.0
_LETTER_TWICE = re.compile("(\ud835[\udc00-\udfff]|[\U0001d400-\U0001d7ff])(\\1)")
_PHIS = frozenset("φϕ")
_THREE_LETTERS = re.compile("[a-z]{3}")

_Span = tuple[int, int]  # the indexes at which some glyphs start and end


@dataclass(slots=True)
class Word:
    """A run of glyphs in one font, with no space among them."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    font: Font
    spaced: bool  # a space comes before it
    is_fraction: bool = False  # It is written as "a/b", and its neighbours decide whether it needs brackets

    @property
    def may_be_math(self) -> bool:
        """Whether it may be a formula's symbol. Times and Palatino take those from the text's italic."""
        return self.font.math or (self.font.italic and len(self.text) <= 2)


class _Style(NamedTuple):
    """What a text object's glyphs have in common."""

    baseline: float
    size: float
    font: Font


def turns_needed(matrix: Any, font_size: float) -> int:
    """How many clockwise quarter turns make text upright. A negative font size is a half turn itself."""
    if abs(matrix.b) > abs(matrix.a) / 10:
        return 1 if matrix.b * font_size > 0 else 3
    return 2 if matrix.a * font_size < 0 and matrix.d * font_size < 0 else 0


class WordReader:
    """Reads the words of one of PDFium's text pages."""

    def __init__(self, text_page: Any, page_top: float, producer: str) -> None:
        """`producer` names the program that wrote the PDF."""
        self._text_page, self._page_top = text_page, page_top
        self._has_tex_codes = (
            "Distiller" not in producer
        )  # It numbers the glyphs anew, in the order of their use.
        self._may_map_wrongly = "Ghostscript" in producer
        self._tests_spaces = False  # whether they are glyphs
        self._fonts: dict[bytes, Font] = {}
        self._outputs = raw.FS_MATRIX(), c_double(), c_double()  # PDFium writes its answers into these.
        self._box = raw.FS_RECTF()
        self.rotated: list[_Span] = []  # the words that do not run from left to right

    def read(self, text_objects: dict[bytes, int], rules: list[Box], *, as_phrases: bool) -> list[Word]:
        """The words of these text objects, which are given by address with their drawing order.

        With `as_phrases`, neighbouring words of running text in one text object become one `Word`.
        """
        bar_ends, styles = _bar_ends(rules), dict[bytes, _Style | None]()
        runs: list[tuple[int, list[Word]]] = []
        for text_object, spans in self._runs(as_phrases=as_phrases):
            if text_object not in text_objects:
                continue
            if text_object not in styles:
                styles[text_object] = self._style_at(spans[0][0])
            if style := styles[text_object]:
                edges = bar_ends.get(int(style.baseline))
                parts = [part for span in spans for part in self._cut(span, style, edges)] if edges else spans
                runs.append((text_objects[text_object], self._words(parts, style)))
            else:
                self.rotated += spans
        is_by_tex = any(font.encoding for font in self._fonts.values())
        if is_by_tex and len(styles) < len(text_objects) and not (self._tests_spaces or as_phrases):
            # TeX draws no spaces, so an object without words has a symbol at the code of one, such as "⇝".
            self._tests_spaces, self.rotated = True, []
            del self.glyphs
            return self.read(text_objects, rules, as_phrases=False)
        # PDFium sorts what is nearly level from left to right, which mixes a numerator with the root sign below it.
        if any(font.math for font in self._fonts.values()):
            runs.sort(key=itemgetter(0))
        return [word for _, words in runs for word in words]

    def _runs(self, *, as_phrases: bool) -> Iterator[tuple[bytes, list[_Span]]]:
        """The address of each text object in each line, with the spans of its words."""
        for line in _LINE.finditer(self.glyphs):
            if spans := list(map(re.Match.span, _WORD.finditer(self.glyphs, *line.span()))):
                may_merge = as_phrases and _RUNNING_TEXT.search(line[0])
                ends = self._object_at(spans[0][0]), self._object_at(spans[-1][1] - 1)
                for text_object, run in self._by_object(spans, *ends):
                    yield text_object, [(run[0][0], run[-1][1])] if may_merge and len(run) > 2 else run

    def _by_object(self, spans: list[_Span], first: bytes, last: bytes) -> list[tuple[bytes, list[_Span]]]:
        """Group the spans by text object, given the objects of the first and the last glyph, by halving them."""
        if first == last:
            return [(first, spans)]
        if len(spans) == 1:
            start, end = spans[0]
            objects = [first, *map(self._object_at, range(start + 1, end - 1)), last]
            cuts = [at for at, (a, b) in enumerate(pairwise(objects), start + 1) if a != b]
            return [(objects[span[0] - start], [span]) for span in pairwise([start, *cuts, end])]
        left, right = spans[: len(spans) // 2], spans[len(spans) // 2 :]
        end_of_left = self._object_at(left[-1][1] - 1) if left[-1][1] - left[0][0] > 1 else first
        start_of_right = last if end_of_left == last else self._object_at(right[0][0])
        return self._by_object(left, first, end_of_left) + self._by_object(right, start_of_right, last)

    def _object_at(self, index: int) -> bytes:
        return bytes(raw.FPDFText_GetTextObject(self._text_page.raw, index))

    def _words(self, spans: list[_Span], style: _Style) -> list[Word]:
        text, glyphs, accents = self._text_page.raw, self.glyphs, self._accents
        box_at, box = raw.FPDFText_GetLooseCharBox, self._box
        _, size, font = style
        drawn = glyphs[spans[0][0] : spans[-1][1]]
        has_accents = bool(accents) and not accents.keys().isdisjoint(range(spans[0][0], spans[-1][1]))
        is_plain = not (font.math or has_accents) and drawn.isascii() and drawn.isprintable()
        words = []
        for start, end in spans:
            word = glyphs[start:end] if is_plain else self._decoded(start, end, font)
            first, last = self._without_accents(start, end) if has_accents else (start, end - 1)
            box_at(text, first, box)
            left = box.left
            if last > first:
                box_at(text, last, box)
                if box.right < left - size and (cut := self._step_back(start, end, size)):
                    # TeX steps back to an equation's number or a row's label without ending the word.
                    words += self._words([(start, cut), (cut, end)], style)
                    continue
            if word == "/0" and box.right - left < 0.55 * size:
                word = "∅"  # Times has no such sign, so TeX prints one glyph over the other.
            baseline = style.baseline
            if font.large or word == "√":  # These hang from their origin, so use their middle.
                _, bottom, _, top = self._text_page.get_charbox(start)
                baseline = self._page_top - (top + bottom) / 2 + size / 4
            if word:
                is_spaced = glyphs[start - 1 : start] in _SPACES
                words.append(Word(word, left, max(left, box.right), baseline, size, font, is_spaced))
        return words

    def _step_back(self, start: int, end: int, size: float) -> int:
        """The index of the first glyph between these that stands well to the left of the one before it, or 0."""
        lefts = (self._text_page.get_charbox(index)[0] for index in range(start, end))
        return next((at for at, (a, b) in enumerate(pairwise(lefts), start + 1) if b < a - 2 * size), 0)

    def _without_accents(self, start: int, end: int) -> _Span:
        """The indexes of a word's first and last glyph. An accent does not count, since it may have no width."""
        letters = [index for index in range(start, end) if self._accents.get(index, "") is not None]
        return (letters[0], letters[-1]) if letters else (start, end - 1)

    def _decoded(self, start: int, end: int, font: Font) -> str:
        """The characters that the glyphs between these indexes show, with their accents."""
        drawn = self._math_glyphs(start, end, font) if font.math else self.glyphs[start:end]
        if font.math and len(drawn) > 1 and (doubled := self._doubled(start, end)):
            return (
                decode_glyphs("".join(g for at, g in enumerate(drawn, start) if at not in doubled), font)
                + UNKNOWN_GLYPH
            )
        if not self._has_tex_codes:
            drawn = "".join(UNKNOWN_GLYPH if is_code(glyph) else glyph for glyph in drawn)
        if self._accents.keys().isdisjoint(range(start, end)):
            return decode_glyphs(drawn, font)
        marks = [(glyph, self._accents.get(index, "")) for index, glyph in enumerate(drawn, start)]
        return decode_glyphs(
            "".join(glyph.replace("ı", "i") + mark for glyph, mark in marks if mark is not None), font
        )

    def _doubled(self, start: int, end: int) -> set[int]:
        """The indexes of the second copies of maths letters.

        Word maps a glyph to two copies of a letter, and that may be the first letter of its name: "TP" gives "TTTT".
        """
        box_of = self._text_page.get_charbox
        pairs = _LETTER_TWICE.finditer(self.glyphs, start, end)
        return {
            at
            for pair in pairs
            if box_of(pair.start()) == box_of(pair.start(2))
            for at in range(*pair.span(2))
        }

    def _cut(self, span: _Span, style: _Style, bar_ends: list[float]) -> list[_Span]:
        """Split a word where a bar over it starts or ends. TeX draws the "πσ" of "√(2π)σ" in one go."""
        (start, end), box = span, self._box
        if end - start < 2 or (not style.font.math and _THREE_LETTERS.search(self.glyphs, start, end)):
            return [span]

        def left_of(index: int) -> float:
            raw.FPDFText_GetLooseCharBox(self._text_page.raw, index, box)
            return float(box.left)

        inner = bar_ends[
            bisect_left(bar_ends, left_of(start) + 1) : bisect_left(bar_ends, left_of(end - 1) + 1)
        ]
        cuts = {
            cut
            for edge in inner
            if abs(left_of(cut := bisect_left(range(end), edge - 1, start, end - 1, key=left_of)) - edge)
            < 2.5
        }
        return list(pairwise(sorted({start, end, *cuts})))

    @cached_property
    def glyphs(self) -> str:
        """The page's glyphs, one for each PDFium index, with codes in place of TeX's wrongly mapped ones."""
        text = self._text
        # The largest "(" has the code of a space, and its ")" the code of "!". Spaces are too many to test always.
        tests_spaces = self._tests_spaces or "!" in text or _KEYBOARD_SIGN.search(text)
        suspects = f"{_SUSPECT}| " if tests_spaces else _SUSPECT
        return re.sub(suspects, self._recovered_glyph, text)

    def _recovered_glyph(self, found: re.Match[str]) -> str:
        """The glyph that is really drawn where PDFium gives this suspect character."""
        text, index, glyph = self._text_page.raw, found.start(), found[0]
        if (
            raw.FPDFText_GetUnicode(text, index)
            if glyph == LINE_END_HYPHEN
            else raw.FPDFText_IsGenerated(text, index)
        ):
            return glyph
        is_unmapped = glyph in ("\0", LINE_END_HYPHEN)
        style = self._style_at(index)
        is_tex_font = style and (style.font.encoding or style.font.name.startswith("MSBM"))
        if not (style and is_tex_font) or (glyph == " " and not style.font.math):
            return UNKNOWN_GLYPH if is_unmapped else glyph
        if style.font.encoding == "AMS symbols" and glyph == "✓":  # That font really has it.
            return glyph
        if glyph in MISTAKEN_BY_GHOSTSCRIPT:
            left, bottom, right, top = self._text_page.get_charbox(index)
            is_narrow = style.font.encoding == "symbols" and right - left < 0.45 * (top - bottom)
            return MISTAKEN_BY_GHOSTSCRIPT[glyph] if is_narrow else glyph
        if not is_unmapped:
            return glyph_with_code(KEYBOARD_SIGNS.get(glyph, ord(glyph)))
        # PDFium also gives nothing for code 0. If it gives code 1 as it is, no other code is lost.
        code = 0 if "\x01" in found.string else code_by_shape(self._text_page, index, style.size)
        return UNKNOWN_GLYPH if code is None else glyph_with_code(code)

    @cached_property
    def _text(self) -> str:
        """The page's text with exactly one character for each PDFium index, which `get_text_range` does not promise."""
        page, count = self._text_page.raw, max(0, self._text_page.count_chars())
        units = (c_ushort * (2 * count + 1))()
        if raw.FPDFText_GetText(page, 0, count, units) - 1 == count:
            text = bytes(units)[: 2 * count].decode("utf-16-le", "surrogatepass")
            return text if len(text) == count else "".join(map(chr, units[:count]))
        codes = (min(raw.FPDFText_GetUnicode(page, index), 0x10FFFF) for index in range(count))
        return "".join(
            "\ufffe" if code == 2 and raw.FPDFText_IsHyphen(page, index) else chr(code)
            for index, code in enumerate(codes)
        )

    def _math_glyphs(self, start: int, end: int, font: Font) -> str:
        """The glyphs between these indexes, with codes for those that the maths font maps to no character."""
        glyphs = self.glyphs[start:end]
        is_newtx = font.name.endswith("sys")  # It has more symbols.
        if not _PHIS.isdisjoint(glyphs):
            glyphs = "".join(self._phi_at(at) if g in _PHIS else g for at, g in enumerate(glyphs, start))
        if self._may_map_wrongly and font.encoding in _LACKED and not is_newtx:
            glyphs = _LACKED[font.encoding].sub(lambda sign: self._if_unmapped(start + sign.start()), glyphs)
        # Only "." and "/" are both codes and characters in this font. "~" is a vector's arrow, which is drawn first.
        if font.encoding == "math italic" and "." not in glyphs and "/" not in glyphs:
            return re.sub("~(.)", r"\1~", glyphs) if "~" in glyphs else glyphs
        has_only_codes = (font.large or "\\" in glyphs) and self._was_saved_by_macos
        return "".join(
            glyph_with_code(ord(glyph))
            if glyph <= "\xff"
            and (has_only_codes or raw.FPDFText_HasUnicodeMapError(self._text_page.raw, index))
            else glyph
            for index, glyph in enumerate(glyphs, start)
        )

    def _phi_at(self, index: int) -> str:
        """Which of the two forms of phi is drawn, told by its height. Their names mean the opposite in TeX's fonts."""
        _, bottom, _, top = self._text_page.get_charbox(index)
        style = self._style_at(index)
        return "ϕ" if style and top - bottom > 0.78 * style.size else "φ"

    def _if_unmapped(self, index: int) -> str:
        """The glyph if it is a bare code, and `UNKNOWN_GLYPH` if it is mapped to a sign that its font lacks."""
        return (
            self.glyphs[index]
            if raw.FPDFText_HasUnicodeMapError(self._text_page.raw, index)
            else UNKNOWN_GLYPH
        )

    @cached_property
    def _was_saved_by_macos(self) -> bool:
        return any(is_code(self.glyphs[sign.start()]) for sign in _KEYBOARD_SIGN.finditer(self._text))

    def _style_at(self, index: int) -> _Style | None:
        """The style of the text object that has this glyph, or None if it is rotated."""
        text, (matrix, x, y) = self._text_page.raw, self._outputs
        raw.FPDFText_GetMatrix(text, index, matrix)
        font_size = raw.FPDFText_GetFontSize(text, index)
        if turns_needed(matrix, font_size):
            return None
        size = abs(font_size * matrix.d)  # Microtype stretches the other way.
        raw.FPDFText_GetCharOrigin(text, index, x, y)
        handle = raw.FPDFTextObj_GetFont(raw.FPDFText_GetTextObject(text, index))
        if not (font := self._fonts.get(bytes(handle))):
            name = create_string_buffer(256)
            raw.FPDFFont_GetBaseFontName(handle, name, len(name))
            is_italic = bool(max(0, raw.FPDFFont_GetFlags(handle)) & _ITALIC_FLAG)
            font = self._fonts[bytes(handle)] = font_named(name.value.decode("latin-1"), is_italic)
        if size < 2:  # A bitmap font states no size of its own.
            size = 10.0 if not font.name else 2.0
        return _Style(self._page_top - y.value, round(size, 1), font)

    @cached_property
    def _accents(self) -> dict[int, str | None]:
        return loose_accents(self._text_page, self.glyphs)


def _bar_ends(rules: list[Box]) -> dict[int, list[float]]:
    """By baseline, from left to right, the ends of the rules that may be bars over its text."""
    ends: dict[int, list[float]] = {}
    for bar in [rule for rule in rules if rule.width < _MAX_BAR_LENGTH][:MAX_BARS]:
        for baseline in range(int(bar.top) + 3, int(bar.top) + 16):
            ends.setdefault(baseline, []).extend((bar.left, bar.right))
    return {baseline: sorted(edges) for baseline, edges in ends.items()}
