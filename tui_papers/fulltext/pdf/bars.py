"""Merges the words at each of a formula's bars into one: a fraction, a root, or what is overlined or underlined.

A "bar" is a short horizontal rule. Positions are in points from the page's top left, and multiples of a font size are
ems.
"""

import re
from dataclasses import replace
from itertools import groupby, pairwise

from tui_papers.fulltext.bold_symbols import BOLD_LETTERS
from tui_papers.fulltext.doubts import UNKNOWN_GLYPH
from tui_papers.fulltext.pdf.boxes import Box
from tui_papers.fulltext.pdf.line_text import denominator, join_words, numerator, radicand
from tui_papers.fulltext.pdf.words import MAX_BARS, Word
from tui_papers.text.markup.styles import unstyled

LETTER = re.compile(".[\u0300-\u036f\u20d7]*")  # with its accents
_MAX_BAR_LENGTH, _MAX_UNDERSCORE = 450.0, 8.0
_DECIMAL = re.compile(r"\d\.\d")
_OVERLINE, _UNDERLINE = "\u0305", "\u0332"


def with_bars_merged(words: list[Word], rules: list[Box]) -> list[Word]:
    words, bars = words[:], [rule for rule in rules if rule.width < _MAX_BAR_LENGTH]
    # Inner fractions and roots have shorter bars, and go first, as does the lower of two overlines.
    for bar in sorted(bars, key=lambda bar: (round(bar.width, 1), -bar.top)) if len(bars) <= MAX_BARS else ():
        if not _merge_underscore(words, bar):
            _merge_at_bar(words, bar, rules)
    return words


def _merge_at_bar(words: list[Word], bar: Box, rules: list[Box]) -> None:
    """Replace the words of the root, fraction or overline that has this bar, if there is one, by one word."""
    y, left, right = (bar.top + bar.bottom) / 2, bar.left - 1, bar.right + 1.5
    top, bottom = y - 32, y + 45
    near = [
        at
        for at, w in enumerate(words)
        if top < w.baseline < bottom and left < w.left and (w.right < right or _slants_past(w, bar))
    ]
    # TeX draws a stack's words one after the other, so try each such run.
    for _, group in groupby(enumerate(near), lambda pair: pair[1] - pair[0]):
        run = [at for _, at in group]
        middle = next((at for at in run if words[at].baseline >= y), None)
        for at in _underlined(words, run, bar) if middle is None else ():
            words[at] = replace(words[at], text=LETTER.sub(rf"\g<0>{_UNDERLINE}", words[at].text))
        if middle is None or words[middle].baseline - y > 22:
            continue
        above = _level_with_first(words[run[0] : middle][::-1], least_size=8)[::-1]
        below = _level_with_first(words[middle : run[-1] + 1], least_size=6.5)
        start, end = middle - len(above), middle + len(below)
        before = words[start - 1] if start else None
        if above:
            merged = _fraction(above, below, bar, words[max(0, start - 1) : end + 1], rules)
        elif before and before.text.endswith(("√", UNKNOWN_GLYPH)) and abs(before.right - bar.left) < 2:
            merged, start = _root(before, below, bar, words[end : end + 1]), start - 1
        elif _underlines(bar, [words[at] for at in near]):
            continue
        else:
            merged = _overlined(below, bar, words[max(0, start - 1) : end + 1])
        if merged:
            words[start:end] = [merged]
            return


def _slants_past(word: Word, bar: Box) -> bool:
    """Whether the word is an italic letter just under the bar, whose slant takes it past the bar's end."""
    is_under = 0 < word.baseline - bar.top < word.size
    return len(word.text) == 1 and is_under and word.left + 3 < bar.right > word.right - 3


def _merge_underscore(words: list[Word], bar: Box) -> bool:
    """Write the bar as "_" if it lies on the baseline between two words, as LaTeX draws one by default."""
    if bar.width > _MAX_UNDERSCORE:
        return False
    for at in [at for at, word in enumerate(words[:-1]) if -1.2 < bar.left - word.right < 1.5]:
        before, after = words[at : at + 2]
        is_on_baseline = all(-0.1 < (word.baseline - bar.top) / word.size < 0.2 for word in (before, after))
        if is_on_baseline and 0.2 < bar.width / before.size < 0.5 and abs(after.left - bar.right) < 1.2:
            words[at : at + 2] = [
                replace(before, text=before.text + "_", right=after.left),
                replace(after, spaced=False),
            ]
            return True
    return False


def _level_with_first(words: list[Word], least_size: float) -> list[Word]:
    """The words up to the first one that is a line away from the first word. Smaller words are scripts."""
    size, baseline = 0.0, 0.0
    for index, word in enumerate(words):
        if word.size > size + 0.1:
            size, baseline = word.size, word.baseline
        elif (
            word.size > size - 0.1 and abs(word.baseline - baseline) > 0.95 * size and word.size > least_size
        ):
            return words[:index]
    return words


def _root(sign: Word, below: list[Word], bar: Box, following: list[Word]) -> Word:
    text = radicand(below)
    if text[0] != "(" and any(-1.5 <= w.left - bar.right < 1.5 and w.text[0].isalnum() for w in following):
        text = f"({text})"
    if any(bar.left < w.left < bar.right - 2 and 0 < w.baseline - bar.top < 1.5 * w.size for w in following):
        text += UNKNOWN_GLYPH
    baseline = max(below, key=lambda word: word.size).baseline
    return replace(
        sign, text=sign.text + text, right=bar.right, baseline=baseline, font=sign.font._replace(large=False)
    )


def _overlined(below: list[Word], bar: Box, with_neighbours: list[Word]) -> Word | None:
    """The words with a line over them, if the bar is just above them and as wide. A table's rule is wider."""
    base = max(below, key=lambda word: word.size)
    if _DECIMAL.search(base.text):  # The bar underlines the figure above it.
        return None
    slack = 3 if len(below[-1].text) == 1 else 2
    is_as_wide = abs(below[0].left - bar.left) < 1.3 and abs(max(w.right for w in below) - bar.right) < slack
    is_symbol = len(LETTER.findall(base.text)) <= (3 if base.font.italic else 1) or any(
        (word.font.math or word.text in ("=", "+"))
        and abs(word.baseline - base.baseline) < word.size
        and max(word.left - bar.right, bar.left - word.right) < word.size / 2
        for word in with_neighbours
    )
    is_tall = any(w.is_fraction or w.font.large or re.search(f"{_OVERLINE}|bar\\(|√", w.text) for w in below)
    if not (is_as_wide and is_symbol and base.baseline - bar.bottom < (1.8 if is_tall else 1.1) * base.size):
        return None
    text = unstyled(join_words(below, base.baseline, base.size))
    under = text.rstrip(",.")  # In a script, a comma is too narrow to be told from the bar's end.
    is_one_symbol = len(base.text.rstrip(",.")) == 1 and all(
        word.size < base.size or word.text in ",." for word in below[1:]
    )
    text = (under[:1] + _OVERLINE + under[1:] if is_one_symbol else f"bar({under})") + text[len(under) :]
    return replace(base, text=text, left=bar.left, right=bar.right, is_fraction=False)


def _underlines(bar: Box, near: list[Word]) -> bool:
    """Whether words stand on the bar and fill it, as a table's second best figure does."""
    on_it = [word for word in near if 0 < bar.top - word.baseline < 0.4 * word.size]
    return bool(on_it) and abs(on_it[0].left - bar.left) + abs(on_it[-1].right - bar.right) < 1


def _underlined(words: list[Word], run: list[int], bar: Box) -> list[int]:
    """Which of the indexes in `run` are of symbols that the bar underlines. Prose and figures do not count."""
    if any(
        abs(w.right - bar.left) < 2.5 and (w.font.large or "√" in w.text)
        for w in words[run[0] : run[-1] + 40]
    ):
        return []  # The bar belongs to a root or a brace below.
    if _is_underlined_symbol(words, run[-1], bar):
        return run[-1:]
    on_bar = [at for at in run if bar.top - words[at].baseline < 0.6 * words[at].size]
    formula = [words[at] for at in on_bar]
    is_formula = (
        any(w.may_be_math and w.text.isalpha() for w in formula)
        and any(w.font.math or w.text in ("+", "=") for w in formula)
        and not any(re.search("[A-Za-z]{3}", w.text) for w in formula)
    )
    is_as_wide = is_formula and abs(formula[0].left - bar.left) + abs(formula[-1].right - bar.right) < 2
    return on_bar if is_as_wide else []


def _is_underlined_symbol(words: list[Word], at: int, bar: Box) -> bool:
    word = words[at]
    if (
        not word.font.math
        and any(  # Underlined text may have a rule for each syllable.
            a.font == b.font and a.size == b.size and abs(b.left - a.right) < 1
            for a, b in pairwise(words[max(0, at - 1) : at + 2])
        )
    ):
        return False
    is_as_wide = abs(word.left - bar.left) < 1 and abs(word.right - bar.right) < 1.5
    letters = word.text.replace(_UNDERLINE, "")
    is_symbol = letters.isalpha() and (
        word.font.math or bool(BOLD_LETTERS.match(letters)) or (word.font.italic and len(letters) <= 2)
    )
    depth_ems = 0.45 if letters == word.text else 0.75
    return is_symbol and is_as_wide and bar.top - word.baseline < depth_ems * word.size


def _fraction(
    above: list[Word], below: list[Word], bar: Box, with_neighbours: list[Word], rules: list[Box]
) -> Word | None:
    """The fraction, if the words are centred on the bar and fill it. It is marked as doubtful if they only fill it."""
    y = (bar.top + bar.bottom) / 2
    edges = [(min(w.left for w in part), max(w.right for w in part)) for part in (above, below)]
    if all(left - bar.left > 2.5 for left, _ in edges) or y - above[-1].baseline > 22:
        return None
    is_centred = all(abs(left + right - bar.left - bar.right) < 5 for left, right in edges)
    is_certain = is_centred and all(
        b.left - a.right < 1.3 * a.size for a, b in pairwise(above) if a.size == b.size
    )
    on_axis = [
        word
        for word in (with_neighbours[0], with_neighbours[-1])
        if abs(word.baseline - word.size / 4 - y) < 1
        and max(word.left - bar.right, bar.left - word.right) < word.size
    ]
    if not is_certain and not (on_axis and any(word.font.math for word in with_neighbours)):
        return None
    slack = (
        2 if any(word.font.math for word in above + below) else 1.2
    )  # Some brackets have room around them.
    fits_exactly = any(
        abs(left - bar.left) + abs(right - bar.right) < slack for left, right in edges
    ) and all(abs(b.left - a.right) < 0.6 * a.size for part in (above, below) for a, b in pairwise(part))
    long_words = [w for w in above + below if not w.font.math and re.search("[A-Za-z]{4}", w.text)]
    if len(long_words) > 2 and not (on_axis or fits_exactly):
        return None  # A table's rule may be as wide as the caption over it.
    is_in_formula = any(word.font.math or word.text in ("=", "+") for word in on_axis)
    if not is_in_formula and _may_be_cells(above + below) and _is_among_table_rules(bar, rules):
        return None
    # Its parts are as large as the fraction in a display, and one size smaller elsewhere.
    largest = max(w.size for w in with_neighbours if abs(w.baseline - y) < 2 * w.size or w is below[0])
    size = on_axis[0].size if on_axis else min(largest, 1.45 * max(w.size for w in above + below))
    text = f"{numerator(above)}/{denominator(below)}{'' if is_certain else UNKNOWN_GLYPH}"
    font = above[0].font._replace(math=True, large=False)
    return Word(text, bar.left, bar.right, y + size / 4, size, font, spaced=False, is_fraction=True)


def _may_be_cells(words: list[Word]) -> bool:
    """Whether the words could be a table's: headings without a formula's letters, or rows of figures."""
    is_formula = any((w.may_be_math and w.text.isalpha()) or w.text in ("+", "−", "×") for w in words)
    is_text = not is_formula and any(re.search("[A-Za-z]{2}", word.text) for word in words)
    return is_text or sum(bool(_DECIMAL.search(word.text)) for word in words) > 3


def _is_among_table_rules(bar: Box, rules: list[Box]) -> bool:
    """Whether another rule is just as wide, or near and much wider. A root's or outer fraction's is a little wider."""
    spanning = (r for r in rules if r is not bar and r.left - 0.5 < bar.left < bar.right < r.right + 0.5)
    return any(
        rule.width < bar.width + 0.5 or (rule.width > bar.width + 20 and abs(rule.top - bar.top) < 30)
        for rule in spanning
    )
