"""Tells which words of a line stand on its baseline, and which are its superscripts and subscripts ("scripts").

Height decides more than size does: a script's own scripts stop shrinking, some fonts have tall brackets in one size
only, and a formula may mix fonts that are scaled differently. Distances are in ems of the line's font size.
"""

from collections.abc import Sequence

from tui_papers.fulltext.pdf.words import Word

SCRIPT_RATIO = 0.86  # the usual largest size of a script, relative to its line's
SMALLEST_SIZE = 6.9  # points; below it, a script is as large as its base
OPERATORS = "∑∏∫⋃⋂⋀⋁⨁⨂⨀⨄⨆∐"
_MAX_NESTED_SHIFT = 0.36  # between a script and its own scripts; a superscript is further from a subscript

Script = tuple[Word, str]  # a word with its sign, "^" or "_"


def base_word(words: Sequence[Word]) -> Word:
    """A word whose baseline and size are those of the whole formula."""
    least = 0.92 * max(word.size for word in words)  # Fonts that are mixed may be scaled a little.
    largest = min((word for word in words if word.size > least), key=_is_enlarged)
    if not _is_enlarged(largest):
        return largest
    level = (
        word
        for word in words
        if not _is_enlarged(word) and -0.05 < (largest.baseline - word.baseline) / largest.size < 0.14
    )
    return max(level, key=lambda word: word.size, default=largest)


def _is_enlarged(word: Word) -> bool:
    """Whether the word is an operator or a bracket, which may be larger than the rest and stand a little lower."""
    return word.font.large or word.text in OPERATORS or not word.text.strip("()[]{}⟨⟩|‖∣∥")


def script_signs(words: Sequence[Word], baseline: float, size: float) -> list[str]:
    """For each word, "^" if it is part of a superscript, "_" of a subscript, and "" if it is on the baseline."""
    signs, sign = [], ""
    first = words[0]  # of the script that is being read
    for word in words:
        rise = (baseline - word.baseline) / size
        is_small = word.size <= size * (1.01 if size < SMALLEST_SIZE else SCRIPT_RATIO)
        if not (sign and _continues(first, word, rise, size)):
            if is_small or _is_large_script(word, rise, size):
                sign, first = "" if -0.08 < rise < 0.15 else "^" if rise > 0 else "_", word
            else:
                sign = ""
        signs.append(sign)
    return signs


def _is_large_script(word: Word, rise: float, size: float) -> bool:
    """Whether a word is a script, though its font is scaled up or, for an operator, has no smaller size."""
    if word.font.large:
        return word.text in OPERATORS and 0.25 < rise < 0.6
    return word.size < 0.96 * size and abs(rise) > 0.12


def _continues(first: Word, word: Word, rise: float, size: float) -> bool:
    """Whether the word is part of the script that starts with `first`. `rise` is its height over the line."""
    if word.size < 0.9 * first.size:  # A script's own script may be at any height.
        return True
    shift = abs(word.baseline - first.baseline) / size
    if word.size > 1.1 * first.size:  # a bracket or an operator that has no smaller size
        return shift < 0.12 and not -0.18 < rise < 0.12 and (word.is_fraction or not word.text[0].isalnum())
    return shift < _MAX_NESTED_SHIFT and abs(rise) > 0.02 and first.size < SMALLEST_SIZE


def in_columns(scripts: list[Script]) -> list[list[Script]]:
    """The scripts, split wherever a subscript follows a superscript without standing under it, as a tensor's do."""
    columns = [[scripts[0]]]
    for word, sign in scripts[1:]:
        column = columns[-1]
        last, right = column[-1], max(other.right for other, _ in column)
        starts_beside = word.left > max(right - 0.2 * word.size, column[0][0].left + 0.3 * word.size)
        if sign == "_" and last[1] == "^" and starts_beside:
            columns.append([])
        columns[-1].append((word, sign))
    return columns
