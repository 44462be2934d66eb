"""Groups a page's words, in the order in which they are drawn, into rows that will each be one line.

"Script" here means a subscript or a superscript, and a "limit" is the script under or over an operator such as ∑.
Distances are in points, or in ems of the row's font size.
"""

import re
from dataclasses import replace
from itertools import chain, takewhile

from tui_papers.fulltext.doubts import UNKNOWN_GLYPH
from tui_papers.fulltext.pdf.line_text import linear
from tui_papers.fulltext.pdf.scripts import OPERATORS, SCRIPT_RATIO, base_word
from tui_papers.fulltext.pdf.words import Word

EQUATION_NUMBER = r"\((?:(?:[A-Z]\.?)?\d{1,3}(?:\.\d{1,3}){0,2}[a-z]?|[⋆∗†]{1,2})\)"
_TAKES_LIMITS = re.compile(f"(?:[{OPERATORS}𝔼]|max|min|lim|sup|inf|imi[sz]e|^E|^Pr)$")
_CLOSING_BRACKETS = tuple(")]}⟩⌋⌉|∣‖∥")
_WANTS_OPERAND = tuple("=≤≥≈∼≡≔+−×·")
_MAX_LIMIT_WORDS = 40
_MAX_INTERRUPTING_ROWS = 8

Row = list[Word]


def rows_of(words: list[Word]) -> list[Row]:
    rows: list[Row] = []
    baseline = size = right = 0.0  # of the row that is being built
    base: Word | None = None  # the last word that was no script
    scripts_end = 0  # The words before this index are known to be scripts of `base`.
    for at, word in enumerate(words):
        if word.size == size and word.baseline == baseline and word.left > right:  # as most words are
            rows[-1].append(word)
            right, base = word.right, word
            continue
        vertical_offset, em = abs(word.baseline - baseline), max(size, word.size)
        starts_unknown = bool(base and _is_unknown(base) and base is rows[-1][0])
        if (starts_unknown or _is_unknown(word)) and -1.5 * em < word.left - right < 3 * em:
            joins = vertical_offset < 1.8 * em  # On a line of its own, the doubt would be lost.
        elif base and word.size < size * SCRIPT_RATIO:
            joins = at < scripts_end or _is_script_of(base, word, baseline, size, right)
            if not joins:
                scripts_end = at + _far_scripts(rows[-1], words[at : at + _MAX_LIMIT_WORDS], baseline, size)
                joins = at < scripts_end
        elif size < word.size * SCRIPT_RATIO and sum(len(w.text) for row in rows[-1:] for w in row) < 12:
            # The row so far is short and small, so it may be a script that is drawn before its base.
            joins = vertical_offset < (1.5 if word.font.large else 0.6) * em and word.left > right - 3 * em
        else:
            step_back_ems = 6 if word.text in OPERATORS else 2  # under its upper limit, which may be wide
            joins = vertical_offset < 0.55 * em and word.left > right - step_back_ems * em
        if not (rows and joins):
            rows.append([])
            baseline, size, right = word.baseline, word.size, word.right
        elif (
            word.size >= size * SCRIPT_RATIO
            and vertical_offset < em * 1.5
            and (word.size * SCRIPT_RATIO > size or vertical_offset < em / 5 or starts_unknown)
        ):
            baseline, size = word.baseline, max(size, word.size)
        rows[-1].append(word)
        right = max(right, word.right)
        base = word if word.size >= size * SCRIPT_RATIO else base
    return _with_left_numbers_first(_with_interruptions_marked(rows))


def _is_unknown(word: Word) -> bool:
    """Whether the word is an unknown symbol. It may hang from its origin, which then says little about its row."""
    return word.font.math and not word.text.strip(UNKNOWN_GLYPH)


def _is_script_of(base: Word, word: Word, baseline: float, em: float, right: float) -> bool:
    """Whether a small word is a script or a limit in the row that has this baseline and ends at `right`."""
    vertical_offset = abs(word.baseline - baseline)
    is_limit = word.baseline > baseline + 0.65 * em
    is_upper_limit = word.may_be_math and word.baseline < baseline - 0.9 * em
    return (
        bool(not is_limit or base.font.large or _is_unknown(base) or _TAKES_LIMITS.search(base.text))
        and vertical_offset < (2.5 if is_limit or abs(word.left - right) < em / 2 else 1.6) * em
        and right - 7 * em
        < word.left
        < right + (40 if vertical_offset < em / 2 else 4 if is_upper_limit else 2) * em
    )


def _far_scripts(row: Row, following: list[Word], baseline: float, em: float) -> int:
    """How many of the following words are scripts of a tall bracket that ends the row, or a limit under its end."""
    small = list(takewhile(lambda word: word.size < 0.8 * em, following))
    last = next((word for word in reversed(row) if word.size >= em * SCRIPT_RATIO), None)
    if not (small and last and any(word.may_be_math for word in [*row[-3:], *small])):
        return 0
    if last.text.endswith(_CLOSING_BRACKETS) and abs(small[0].left - last.right) < 0.3 * em:
        return len(
            list(takewhile(lambda w: abs(w.baseline - baseline) < 5 * em and w.left > last.left, small))
        )
    limit = list(takewhile(lambda word: 0.3 < (word.baseline - baseline) / em < 1.9, small))
    if not (limit and last is row[-1] and limit[0].baseline - baseline < 0.97 * em):
        return 0
    twice_centre = min(word.left for word in limit) + max(word.right for word in limit)
    is_centred = any(abs(word.left + last.right - twice_centre) < 0.25 * em for word in row[-4:])
    return len(limit) if is_centred and not re.search(r"[\d)%]$", last.text) else 0


def _with_interruptions_marked(rows: list[Row]) -> list[Row]:
    """The rows, where those that stand inside another, such as a matrix's, have become a doubtful part of it."""
    joined: list[Row] = []
    at = 0
    while at < len(rows):
        following = rows[at : at + _MAX_INTERRUPTING_ROWS]
        count = _interrupting_rows(joined[-1], following) if joined else 0
        if not count:
            joined.append(rows[at])
            at += 1
            continue
        base, inside = base_word(joined[-1]), following[:count]
        text = UNKNOWN_GLYPH + "; ".join(map(linear, inside))
        left, right = joined[-1][-1].right + base.size / 4, max(word.right for word in chain(*inside))
        font = base.font._replace(math=True, large=False)
        joined[-1].append(
            replace(base, text=text, left=left, right=max(left, right), font=font, is_fraction=False)
        )
        at += count
        if at < len(rows) and _resumes(joined[-1], rows[at], base):
            joined[-1] += rows[at]
            at += 1
    return joined


def _interrupting_rows(row: Row, following: list[Row]) -> int:
    """How many of the following rows stand in the middle of this one, or in place of its last operand."""
    end, first = row[-1], following[0][0]
    if not -8 * end.size < first.left - end.right < 3 * end.size or first.left < row[0].left:
        return 0
    if first.size >= end.size * SCRIPT_RATIO and first.left < end.left - end.size and not first.font.math:
        return 0  # the next line of a paragraph
    base, em = base_word(row), base_word(row).size
    near = list(takewhile(lambda other: abs(base_word(other).baseline - base.baseline) < 4 * em, following))
    for count in range(1, len(near)):
        inside = list(chain(*near[:count]))
        left = min(word.left for word in inside)
        is_formula = any(word.may_be_math for word in [*row[-3:], *inside]) or left > end.right
        if (
            is_formula
            and row[0].left - em < left < end.right + 0.5 * em
            and _resumes([end, *inside], near[count], base)
        ):
            return count
    rise = base.baseline - base_word(following[0]).baseline
    if not (end.text.endswith(_WANTS_OPERAND) and rise > 0.3 * em):
        return 0
    lowest = base.baseline + rise + 0.6 * em
    beside = list(takewhile(lambda other: other[0].left > end.right - 1 and other[0].baseline < lowest, near))
    is_flush = any(other[0].left < end.right + 0.9 * em for other in beside)
    return len(beside) if is_flush else 0


def _is_level(row: Row, base: Word) -> bool:
    return abs(base_word(row).baseline - base.baseline) < 0.05 * base.size


def _resumes(before: list[Word], row: Row, base: Word) -> bool:
    """Whether the row goes on along the baseline of `base`, a space or less after the words before it."""
    gap = row[0].left - max(word.right for word in before)
    return _is_level(row, base) and -0.3 < gap / base.size < 0.6


def _with_left_numbers_first(rows: list[Row]) -> list[Row]:
    """The rows, with each equation number that is drawn after its row, but to the left of it, at that row's start."""
    joined: list[Row] = []
    for row in rows:
        if (
            joined
            and len(row) <= 3
            and re.fullmatch(EQUATION_NUMBER, "".join(word.text for word in row))
            and row[-1].right < joined[-1][0].left
            and any(abs(word.baseline - row[0].baseline) < 0.5 for word in joined[-1])
        ):
            joined[-1] = row + joined[-1]
        else:
            joined.append(row)
    return joined
