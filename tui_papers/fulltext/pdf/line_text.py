"""Writes a line's words as linear text, with its subscripts and superscripts, and marks where that is in doubt.

"Script" here means a subscript or a superscript, and a "limit" is the script under or over an operator such as ∑.
Distances are in points, or in ems of the line's font size.
"""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise

from tui_papers.fulltext.bold_symbols import in_plain_letters
from tui_papers.fulltext.doubts import UNKNOWN_GLYPH
from tui_papers.fulltext.pdf.fonts import LINE_END_HYPHEN, Font
from tui_papers.fulltext.pdf.scripts import (
    OPERATORS,
    SCRIPT_RATIO,
    SMALLEST_SIZE,
    base_word,
    in_columns,
    script_signs,
)
from tui_papers.fulltext.pdf.words import Word
from tui_papers.text.markup.styles import END, START, Style, unstyled
from tui_papers.text.markup.symbols import script

_RELATIONS = "=≤≥≈∼∈←→"
_FUNCTIONS = ("log", "exp", "ln", "sin", "cos", "tan", "arg")
_SCRIPTS = r"(?:[_^](?:\w+|\(\))|[²³¹ʰ-ˣᴬ-ᵪᶜᶠᶻⱼ⁰-ₜ′∗*!\u0300-\u036f\u20d7])*"
_SYMBOL = r"[\d.]+|[^\W\d][\u0300-\u036f]?(?:_\w+|[ᵢ-ᵪⱼ₀-ₜ])*"
# One factor, in text whose bracketed parts are emptied: a number, a symbol, a function's value or a bracketed part.
_FACTOR = re.compile(rf"[\d.]+|[√∂∇]?(?:[^\W\d]{_SCRIPTS}(?:\(\))?|(?:exp|log|ln) ?\(\)|\(\){_SCRIPTS})|∂")
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|\|[^|()]*\||[‖∥][^‖∥]*[‖∥]")
# TeX draws these symbols in pieces.
_COMPOSED = {"↦→": "↦", "=⇒": "⟹", "⇐⇒": "⟺", "⇐=": "⟸", "−→": "⟶", "←−": "⟵", "←→": "⟷", "↦−→": "⟼",
             "/∈": "∉", "∼=": "≅", ",→": "↪", "↩→": "↪", "←↪": "↩", "ħh": "ℏ",
             "▷◁": "⋈", "· · ·": "⋯", "···": "⋯"}  # fmt: skip
_PIECES = re.compile("|".join(_COMPOSED))


def join_words(words: Sequence[Word], baseline: float, size: float, is_script: bool = False) -> str:
    """The words as one string, with style markers and with scripts raised or lowered."""
    if not is_script and (text := _as_plain_prose(words, size)):
        return text
    writer = _LineWriter(words[0].left, baseline, size, is_script)
    signs = script_signs(words, baseline, size)
    if not any(signs):
        writer.add_words(words, None)
    else:
        runs = [list(run) for _, run in groupby(zip(words, signs, strict=True), lambda pair: bool(pair[1]))]
        for run, following in zip(runs, [*runs[1:], None], strict=True):
            next_word = following[0][0] if following else None
            if run[0][1]:
                *staggered, last = in_columns(run)
                for column in staggered:
                    writer.add_scripts(column, None)
                writer.add_scripts(last, next_word)
            else:
                writer.add_words([word for word, _ in run], next_word)
    text = writer.text()
    if (
        "= " in text or "+ " in text
    ):  # A sign that is drawn in one go with the text before it hides its space.
        text = re.sub(r"(?<=[)\]])([=+] )", r" \1", text)
    if text.isascii():
        return text
    if "\u0338" in text:  # TeX draws a negating slash before its symbol.
        text = re.sub("(?<![=∈≡⊂⊆∼≈≤≥<>→⊥⟂⊃⊇≺≻⪯⪰∝⇒↔⊢|∣∥≃≅≪≫∃])\u0338([ \x01-\x15]*)(.)", "\\1\\2\u0338", text)
    text = _PIECES.sub(lambda pieces: _COMPOSED[pieces[0]], text)
    return re.sub(f"{LINE_END_HYPHEN}(?=.*\\w)", "-", text) if LINE_END_HYPHEN in text else text


def _as_plain_prose(words: Sequence[Word], size: float) -> str:
    """The text of spaced words in one regular font, as most lines are; "" for any others. This is for speed."""
    font = words[0].font
    if font.math or _font_style(font):
        return ""
    right = words[0].left - size
    for word in words:
        if word.font is not font or word.size != size or word.left - right <= 0.16 * size:
            return ""
        right = word.right
    text = " ".join([word.text for word in words])
    return "" if LINE_END_HYPHEN in text[:-1] else text


def numerator(words: Sequence[Word]) -> str:
    """The words in brackets, unless they are a single factor."""
    text = linear(words)
    return text if _FACTOR.fullmatch(with_empty_brackets(text)) else f"({text})"


def denominator(words: Sequence[Word]) -> str:
    """The words in brackets, unless they are a single factor that no one would take for two, as one would n(n − 1)."""
    text = numerator(words)
    return f"({text})" if re.match(r"[^(√|‖\[]+\([^()]*[+−]", text) else text


def radicand(words: Sequence[Word]) -> str:
    """The words in brackets, unless they are a number or one symbol."""
    text = linear(words)
    return text if re.fullmatch(_SYMBOL, text) else f"({text})"


def linear(words: Sequence[Word], is_script: bool = False) -> str:
    """The words as unstyled text, on the baseline of their `base_word`."""
    base = base_word(words)
    return unstyled(join_words(words, base.baseline, base.size, is_script or base.size < SMALLEST_SIZE))


def with_empty_brackets(text: str) -> str:
    count = 1
    while count:
        text, count = _BRACKETED.subn("\0", text)
    return text.replace("\0", "()")


class _LineWriter:
    """Builds a line's text from left to right, and infers its spaces from the gaps between words."""

    def __init__(self, left: float, baseline: float, size: float, is_script: bool) -> None:
        self._baseline, self._size, self._is_script = baseline, size, is_script
        self._pieces: list[str] = []
        self._right = left  # where the text so far ends
        self._style: Style | None = None
        self._last: Word | None = None  # the last word on the baseline
        self._last_script = ""  # the script that the text so far ends with
        self._ends_in_limit = False  # whether that script is a limit, which a space must follow
        self._upper_limit: list[Word] = []  # It is drawn before its operator, and written after it.

    def text(self) -> str:
        return "".join(self._pieces).lstrip(" ") + (END[self._style] if self._style else "")

    def add_scripts(self, run: list[tuple[Word, str]], next_word: Word | None) -> None:
        """Write a run of scripts, each with its sign. `next_word` is the word on the baseline that follows them."""
        size, pieces, first = self._size, self._pieces, run[0][0]
        below, raised = ([word for word, sign in run if sign == wanted] for wanted in "_^")
        start = self._start_of_upper_limit(raised, next_word)
        above, self._upper_limit = self._upper_limit + raised[:start], raised[start:]
        is_detached = not pieces or first.left - self._right > size / 4
        if (below or above) and is_detached:
            pieces.append(" ")
        if below and above and pieces[-1:] == ["("] and next_word and next_word.text[0] == ")":
            # A small matrix has a thin space inside its brackets, and a binomial coefficient has none.
            is_matrix = _has_columns(above) or min(below[0].left, above[0].left) - self._right > 0.13 * size
            pieces[-1] = f"{UNKNOWN_GLYPH if is_matrix else 'C'}({linear(above)}, {linear(below)}"
        elif below and above and (is_detached or self._opens_column(below + above) or _has_columns(above)):
            pieces.append(f"{UNKNOWN_GLYPH}{linear(above)}; {linear(below)}")  # a small matrix
        else:
            pieces.append(_format_script("_", below) + _format_script("^", above))
            if above and next_word and _stands_over(above[-1], next_word):
                pieces[-1] += UNKNOWN_GLYPH
        self._last_script = pieces[-1] or " "
        self._right = max([self._right, *(word.right for word in below + above)])
        self._ends_in_limit = abs(first.baseline - self._baseline) > 0.65 * size and not self._upper_limit

    def _opens_column(self, rows: list[Word]) -> bool:
        """Whether the text so far ends with a bracket or sign before these rows. Its own scripts are flush with it."""
        is_apart = min(word.left for word in rows) - self._right > 0.08 * self._size
        return self._pieces[-1].endswith(tuple("([{⟨⌊⌈+−|∣‖∥" if is_apart else "([{⟨⌊⌈"))

    @staticmethod
    def _start_of_upper_limit(raised: list[Word], operator: Word | None) -> int:
        """Where among the raised words the limit starts that stands over the word which follows them."""
        if not operator or operator.text not in OPERATORS:
            return len(raised)
        limit = (
            at
            for at, word in enumerate(raised)
            if operator.baseline - word.baseline > 0.7 * operator.size
            and abs(word.left + raised[-1].right - operator.left - operator.right) < 0.5 * operator.size
        )
        return next(limit, len(raised))

    def add_words(self, words: Sequence[Word], next_script: Word | None) -> None:
        """Write a run of words on the baseline. `next_script` is the script that follows them."""
        pieces = self._pieces
        for index, word in enumerate(words, 1):
            text, gap = word.text, (word.left - self._right) / self._size
            style = self._style if word.font.math else _font_style(word.font)
            if style != self._style and self._style:
                pieces.append(END[self._style])
            last = self._last
            if word.font.math or self._last_script or (last and (last.font.math or last.text in _FUNCTIONS)):
                is_spaced = self._is_spaced_in_formula(word, gap)
                if word.is_fraction and self._needs_brackets(
                    word, words[index] if index < len(words) else next_script
                ):
                    text = f"({text})"
                if self._is_out_of_line(word, gap):
                    text = UNKNOWN_GLYPH + text
            else:
                is_spaced = gap > 0.16 or (word.spaced and gap > -0.25)
            if is_spaced:
                pieces.append(", " if 0.85 < gap < 2.2 and self._starts_item(word) else " ")
            if style != self._style and style:
                pieces.append(START[style])
            pieces.append(text)
            self._right, self._style, self._last, self._last_script = word.right, style, word, ""
            self._ends_in_limit = False
            if self._upper_limit and (index < len(words) or not next_script):  # It has no lower limit.
                pieces.append(_format_script("^", self._upper_limit) + " ")
                self._upper_limit = []

    def _is_spaced_in_formula(self, word: Word, gap: float) -> bool:
        last, first = self._last, word.text[0]
        if self._last_script:  # "W_qx" would read as one subscript.
            is_open = bool(re.search(r"[_^][^()]*$", self._last_script))
            return (
                gap > 0.16 or (is_open and first.isalnum()) or (self._ends_in_limit and first not in ",.)]")
            )
        if last and gap < 0.22 and last.font.math and last.text[-1].isalpha() and first in "()[].,;":
            return False  # The gap makes room for an italic letter's slant.
        if last and gap > 0.05 and first.isalpha() and last.text.endswith(_FUNCTIONS):
            return True
        is_at_relation = first in _RELATIONS or bool(last and last.text[-1] in _RELATIONS + ",")
        if is_at_relation and not self._is_script and gap > 0.08:
            return True
        return gap > 0.16 or (word.spaced and gap > -0.25 and not word.font.math)

    def _starts_item(self, word: Word) -> bool:
        """Whether a wide gap parts two statements or a row vector's entries. With a space, they would be a product."""
        last, first = self._last, word.text[0]
        if not last or self._ends_in_limit:
            return False
        if any(not w.font.math and re.match("[A-Za-z]{2}", w.text) for w in (last, word)):
            return False  # a word such as "if" or "log"
        ends_operand = self._last_script or last.text[-1].isalnum() or last.text[-1] in ")]⋯"
        if re.search(r"[(\[][^()\[\]]*$", _BRACKETED.sub("x", "".join(self._pieces))):
            return bool(ends_operand) and (first.isalnum() or first in "−(√·⋯")
        is_numbering = len(self._pieces) < 4
        return bool(ends_operand) and not is_numbering and word.may_be_math and first.isalpha()

    def _needs_brackets(self, fraction: Word, after: Word | None) -> bool:
        """Whether a neighbour could be taken for a part of the fraction, as "log" or a factor after it could."""
        reach, before = 0.6 * self._size, None if self._ends_in_limit else self._last
        if before and fraction.left - self._right < reach and re.search(r"(?:[a-z]{2}|[\d/])$", before.text):
            return True
        return bool(
            after
            and after.left - fraction.right < (4 * reach if after.font.math else 1.5 * reach)
            and after.text[0] not in ")]}⌋⌉⟩,.;+−±<>·×" + _RELATIONS
        )

    def _is_out_of_line(self, word: Word, gap: float) -> bool:
        """Whether a word of a formula is raised, lowered or set back in a way that linear text would hide."""
        last = self._last
        if not last or not (word.font.math or last.font.math) or word.text == "√":
            return False
        rise = (self._baseline - word.baseline) / self._size
        if word.font.large or word.text in ("|", "‖", "∥"):  # It may open a superscript at its full size.
            return 0.25 < rise < 0.6 and gap < 0.1 and last.text[-1].isalnum() and not self._last_script
        if self._last_script and word.size < SCRIPT_RATIO * self._size and last.text[-1] in "([{|":
            return True  # the middle row of a small matrix
        return abs(rise) > 0.3 or (gap < -0.9 and not self._ends_in_limit)


def _stands_over(raised: Word, following: Word) -> bool:
    """Whether a raised word is a label over the following word, and no script of the one before."""
    is_over = following.left + following.size / 4 < raised.right and raised.left < following.right
    return is_over and following.text[0] not in "√/.,"


def _has_columns(script_words: list[Word]) -> bool:
    """Whether the words have a gap, which TeX leaves in a small matrix but not in a script."""
    return any(b.left - a.right > 0.3 * a.size and a.size == b.size for a, b in pairwise(script_words))


def _format_script(sign: str, words: list[Word]) -> str:
    """The words as a superscript (`sign` is "^") or a subscript ("_")."""
    if not words:
        return ""
    rows = [[words[0]]]  # A limit may have several.
    for word in words[1:]:
        first = rows[-1][0]
        if word.baseline - first.baseline > 0.75 * first.size and word.left < rows[-1][-1].right - 1:
            rows.append([])
        rows[-1].append(word)
    text = in_plain_letters(", ".join(linear(row, is_script=True) for row in rows))
    if sign == "^" and re.fullmatch(r"[\d,*∗†‡ ]+", text):  # the marks after a name or a sentence
        return "".join(script(sign, part) if part.isdecimal() else part for part in re.split(r"(\d+)", text))
    if sign == "^" and text in ("◦", "∘", "⊺"):
        return "ᵀ" if text == "⊺" else "°"
    is_raised_sign = sign == "^" and not text.strip("′″‴*∗⋆†‡")
    return text if is_raised_sign else script(sign, text)


def _font_style(font: Font) -> Style | None:
    return "code" if font.mono else "bold" if font.bold else "italic" if font.italic else None
