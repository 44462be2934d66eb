"""Merges what a formula stacks into single words: tall brackets and accents here, and the rest by `bars` and `arrays`.

Positions are in points from the page's top left, and multiples of a font size are ems.
"""

import re
from dataclasses import replace
from itertools import groupby
from operator import attrgetter
from statistics import mode

from tui_papers.fulltext.bold_symbols import in_bold_letters
from tui_papers.fulltext.doubts import UNKNOWN_GLYPH
from tui_papers.fulltext.pdf.arrays import with_arrays_merged
from tui_papers.fulltext.pdf.bars import LETTER, with_bars_merged
from tui_papers.fulltext.pdf.fonts import ACCENTS
from tui_papers.fulltext.pdf.pages import PdfPage
from tui_papers.fulltext.pdf.scripts import OPERATORS
from tui_papers.fulltext.pdf.words import Word

# Each tall bracket, by its top and bottom pieces.
_TALL_BRACKETS = {"⎛⎝": "(", "⎞⎠": ")", "⎡⎣": "[", "⎤⎦": "]", "⎧⎩": "{", "⎫⎭": "}", "⎡⎢": "⌈", "⎤⎥": "⌉", "⎢⎣": "⌊",
                  "⎥⎦": "⌋", "||": "|", "‖‖": "‖", "∣∣": "|", "∥∥": "‖", "⎷⎷": "√"}  # fmt: skip
_PIECE = re.compile("[\u239b-\u23b3⎷]")
_BOLD_SYMBOL = re.compile(r"(?:[^\W\d_][\u0300-\u036f\u20d7]*){1,3}|[01]")
_UNMERGED = re.compile("√$|^[\u0300-\u0337\u20d6\u20d7]")  # a root sign or an accent without its symbol
_MAX_LETTERS_BAR = 20.0
_LOOSE_ACCENTS = "^ˆ˜¯˙¨ˇ˘˚\u20d7"
_WIDE_ACCENTS = {"ˆ": "hat", "˜": "tilde"}


def with_stacks_merged(page: PdfPage) -> list[Word]:
    """The page's words, with each stack as one word. What cannot be merged is marked with `UNKNOWN_GLYPH`."""
    # A formula's letters may come from the text font, so a short bar, "=" or "+" may be its only sign.
    has_signs = any(word.font.math or word.text in ("=", "+") for word in page.words)
    if not has_signs and all(rule.width > _MAX_LETTERS_BAR for rule in page.rules):
        return page.words
    words = _with_stacked_glyphs_merged(_with_operators_at_text_size(_with_bold_symbols(page.words)))
    return with_arrays_merged(_with_leftovers_marked(with_bars_merged(words, page.rules)))


def _with_leftovers_marked(words: list[Word]) -> list[Word]:
    """The words, with a doubt at each accent and root sign that has no symbol. A root sign on its own is a tick."""
    words = words[:]
    for at in [at for at, word in enumerate(words) if word.font.math and _UNMERGED.search(word.text)]:
        word = words[at]
        is_tick = word.text == "√" and not any(
            abs(other.left - word.right) < 0.2 * word.size for other in words[at + 1 : at + 2]
        )
        words[at] = word if is_tick and not word.font.large else replace(word, text=word.text + UNKNOWN_GLYPH)
    return words


def _with_bold_symbols(words: list[Word]) -> list[Word]:
    """The words, with the bold symbols of formulas in the letters of `bold_symbols`.

    TeX takes upright bold letters from a text font, so those count only next to mathematics, and not next to bold text.
    """
    words = words[:]
    for at, word in [(at, word) for at, word in enumerate(words) if word.font.bold]:
        if not word.font.math:
            beside = [
                other
                for other in words[max(0, at - 2) : at + 3]
                if abs(other.baseline - word.baseline) < 1.5 * word.size
                and max(other.left - word.right, word.left - other.right) < 2 * word.size
            ]
            if not (
                _BOLD_SYMBOL.fullmatch(word.text)
                and any(other.font.math or other.text in ("=", "+") for other in beside)
                and not any(other.font.bold and len(other.text) > 3 for other in beside)
            ):
                continue
        words[at] = replace(word, text=in_bold_letters(word.text))
    return words


def _with_operators_at_text_size(words: list[Word]) -> list[Word]:
    """The words, with each ∑ or ∫ that is an enlarged ordinary glyph made like one from TeX's large symbols."""
    enlarged = [at for at, word in enumerate(words) if word.text in OPERATORS and not word.font.large]
    words, text_size = words[:], mode(word.size for word in words) if enlarged else 0
    for at in enlarged:
        operator = words[at]
        size = max(
            (w.size for w in words[max(0, at - 8) : at + 12] if w.text not in OPERATORS),
            default=operator.size,
        )
        if max(size, text_size) < operator.size:
            baseline = operator.baseline - 0.33 * operator.size + size / 4
            words[at] = replace(
                operator, size=size, baseline=baseline, font=operator.font._replace(large=True)
            )
    return words


def _with_stacked_glyphs_merged(words: list[Word]) -> list[Word]:
    """The words with each tall bracket in one piece, and each accent that is still loose on its symbol."""
    merged: list[Word] = []
    for is_large, run in groupby(words, attrgetter("font.large")):
        merged += (
            [_tall_bracket(list(p)) for _, p in groupby(run, lambda w: round(w.left))] if is_large else run
        )
    for index in reversed(
        [index for index, word in enumerate(merged[:-1]) if word.text[-1] in _LOOSE_ACCENTS]
    ):
        accent, base = merged[index : index + 2]
        if (
            base.left < accent.right - base.size / 5 < base.right + base.size
            and (accent.text[-1] != "^" or accent.font.math)
            and abs(base.baseline - accent.baseline) < 1.5 * base.size
        ):
            before = [replace(accent, text=accent.text[:-1], right=base.left)] if accent.text[:-1] else []
            merged[index : index + 2] = [*before, _accented(base, accent, merged[index + 2 : index + 5])]
    return merged


def _tall_bracket(pieces: list[Word]) -> Word:
    """The large glyphs that stand one above the other, as one."""
    top, bottom = pieces[0], pieces[-1]
    if len(pieces) == 1:
        return replace(top, text=_PIECE.sub(UNKNOWN_GLYPH, top.text))
    text = _TALL_BRACKETS.get(top.text + bottom.text, UNKNOWN_GLYPH)
    return replace(top, text=text, baseline=(top.baseline + bottom.baseline) / 2)


def _accented(word: Word, accent: Word, following: list[Word]) -> Word:
    """The word with the accent on the letters under it. It is in doubt if the accent also spans a following word."""
    sign, letters, count = accent.text[-1].replace("^", "ˆ"), LETTER.findall(word.text), 1
    if accent.font.large:  # A wide accent is centred over its letters, and may be narrower than they are.
        share = (accent.left + accent.right - 2 * word.left) / max(1.0, word.right - word.left)
        count = max(1, min(round(len(letters) * share), len(LETTER.findall(word.text.rstrip("+−,.")))))
    under, rest = "".join(letters[:count]), "".join(letters[count:])
    is_wide = len(letters[:count]) > 1 and sign in _WIDE_ACCENTS
    text = f"{_WIDE_ACCENTS[sign]}({under})" if is_wide else under + ACCENTS[sign]
    if any(w.size >= word.size and word.left < w.left < accent.right - w.size / 3 for w in following):
        text += UNKNOWN_GLYPH
    return replace(word, text=text + rest)
