"""Merges the parts of a formula that have several rows into single words: matrices, cases and labels.

A label stands over a relation sign, or beyond a horizontal brace. A formula's "axis" is the baseline of its tall
brackets. Positions are in points from the page's top left, and multiples of a font size are ems.
"""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby, pairwise, takewhile

from tui_papers.fulltext.doubts import UNKNOWN_GLYPH
from tui_papers.fulltext.pdf.line_text import linear
from tui_papers.fulltext.pdf.scripts import SCRIPT_RATIO
from tui_papers.fulltext.pdf.words import Word
from tui_papers.text.markup.symbols import script

_BRACE_PIECES = re.compile("[⏞︷︸]+")
_RELATION = re.compile("[=≤≥≈∼≡<>∝⇒⇐⇔←→−]+")
_ARROW_ENDS = {"→", "−→", "−", "←−"}
# The pieces that lengthen an arrow. STIX maps its own to "←".
_SHAFT = re.compile("−+(?=→)|(?<=←)−+|←{2,}(?=→)|(?<=←)←+")
_OVERPRINTED = {".=": "≐", "∼=": "≅", "∈/": "∉", "|=": "⊨"}
_MAX_WORDS = 400  # in one array, or under one brace


def with_arrays_merged(words: list[Word]) -> list[Word]:
    """The words, with each array and each labelled part as one word. Fractions and roots are already merged."""
    words = words[:]
    for at in reversed([at for at, word in enumerate(words) if at and word.text[0] in "=/"]):
        _merge_overprinted(words, at)
    for at in reversed([at for at, word in enumerate(words) if at and _RELATION.fullmatch(word.text)]):
        _merge_labelled_relation(words, at)
    for at in reversed([at for at, word in enumerate(words[:-1]) if word.text in _ARROW_ENDS]):
        _merge_arrow_accent(words, at)
    large = "".join([word.text for word in words if word.font.large])
    if not large:
        return words
    words = _with_whole_braces(words) if _BRACE_PIECES.search(large) else words
    braces = [word for word in words if word.text == "⏞"]
    for brace in sorted(braces, key=lambda brace: brace.right - brace.left)[:_MAX_WORDS]:
        _merge_brace(words, brace)
    for at in reversed([at for at, w in enumerate(words) if w.font.large and w.text[-1] in "([{|‖"]):
        _merge_array(words, at)
    return [
        replace(word, text=UNKNOWN_GLYPH) if word.font.large and _BRACE_PIECES.search(word.text) else word
        for word in words
    ]


def _before(words: list[Word], at: int) -> Iterable[Word]:
    return (words[index] for index in range(at - 1, max(-1, at - _MAX_WORDS), -1))


def _merged(base: Word, text: str, parts: list[Word]) -> Word:
    """One word with this text, as wide as the parts and on the baseline of `base`."""
    left, right = min(word.left for word in parts), max(word.right for word in parts)
    font = base.font._replace(math=True, large=False)
    return replace(base, text=text, left=left, right=right, font=font, is_fraction=False)


def _merge_overprinted(words: list[Word], at: int) -> None:
    """Write two glyphs that are drawn one over the other as the sign that they make."""
    first, second = words[at - 1 : at + 1]
    sign = _OVERPRINTED.get(first.text + second.text[0])
    is_over = first.left - first.size / 2 < second.left < first.right - first.size / 8
    if sign and is_over and abs(first.baseline - second.baseline) < 0.7 * first.size:
        words[at - 1 : at + 1] = [_merged(second, sign + second.text[1:], [first, second])]


def _merge_labelled_relation(words: list[Word], at: int) -> None:
    """Write the label over a relation sign as its superscript."""
    sign, last = words[at], words[at - 1]
    if last.size > sign.size * SCRIPT_RATIO or last.right < sign.left + 2:
        return
    label = list(
        takewhile(
            lambda word: (
                word.size < sign.size * SCRIPT_RATIO
                and 0.3 < (sign.baseline - word.baseline) / sign.size < 1.4
                and word.left + last.right > sign.left + sign.right - sign.size
            ),
            _before(words, at),
        )
    )[::-1]
    if label and label[0].left < sign.right:  # Otherwise it ends the line above.
        end = at + 1  # A long arrow is drawn in pieces.
        while words[end:] and _RELATION.fullmatch(words[end].text) and words[end].left < words[end - 1].right:
            end += 1
        signs = _SHAFT.sub("", "".join(word.text for word in words[at:end]))
        merged = _merged(sign, signs + script("^", linear(label, is_script=True)), label + words[at:end])
        words[at - len(label) : end] = [merged]


def _merge_arrow_accent(words: list[Word], at: int) -> None:
    """Write the long arrow that ends with this word as an accent, if it lies over the next word."""
    if at + 1 >= len(words):
        return
    last, base = words[at : at + 2]
    if base.left > last.right - 2 or not 0.3 < (base.baseline - last.baseline) / base.size < 1:
        return
    pieces = [
        *takewhile(lambda w: not w.text.strip("←−→") and w.baseline == last.baseline, _before(words, at + 1))
    ]
    arrow = "".join(piece.text for piece in pieces)
    if arrow.strip("−") and pieces[-1].left - 2 < base.left:
        mark = "\u20d7" if "→" in arrow else "\u20d6"
        words[at + 1 - len(pieces) : at + 2] = [
            _merged(base, "".join(c + mark for c in base.text), [*pieces, base])
        ]


def _with_whole_braces(words: list[Word]) -> list[Word]:
    """The words, with the four pieces of each horizontal brace as one "⏞". Some fonts map them to "|", "{" and "}"."""
    merged: list[Word] = []
    # newtx fills the gaps between the pieces with a glyph where other fonts have a rule.
    words = [
        word
        for before, word, after in zip([words[-1], *words], words, [*words[1:], words[0]], strict=False)
        if not (word.font.large and before.text[-1] == after.text[0] == "⏞" and "⏞" not in word.text)
    ]
    for may_be_brace, group in groupby(words, lambda w: w.font.large and not w.text.strip("⏞︷︸|{}")):
        run = list(group)
        while may_be_brace and run:
            count = next((n for n in range(1, 5) if sum(len(word.text) for word in run[:n]) == 4), 1)
            pieces = run[:count]
            is_level = all(abs(word.baseline - run[0].baseline) < 0.35 * word.size for word in pieces)
            if is_level and _BRACE_PIECES.search("".join(word.text for word in pieces)):
                merged.append(replace(pieces[0], text="⏞", right=pieces[-1].right))
                del run[:count]
            else:
                merged.append(run.pop(0))
        merged += run
    return merged


def _merge_brace(words: list[Word], brace: Word) -> None:
    """Write what a horizontal brace spans in brackets, with its label as a script."""
    at = next((at for at, word in enumerate(words) if word is brace), None)
    if at is None:
        return

    def adjoins(word: Word, direction: int) -> bool:
        distance = direction * (word.baseline - brace.baseline) / brace.size
        if brace.left - 1.5 < word.left and word.right < brace.right + 1.5:
            return -0.1 < distance < (3.5 if direction < 0 or word.size < brace.size * SCRIPT_RATIO else 2.2)
        return word.size < brace.size * SCRIPT_RATIO and 0.4 < distance < 2.2 and direction > 0

    above = list(takewhile(lambda word: adjoins(word, -1), _before(words, at)))[::-1]
    below = list(takewhile(lambda word: adjoins(word, 1), words[at + 1 : at + _MAX_WORDS]))
    is_under = max((w.size for w in above), default=0) >= max((w.size for w in below), default=0)
    content, label = (above, below) if is_under else (below, above)
    if not content:
        return
    start, text = at - len(above), f"({linear(content)})"
    if text[1] in "+−" and start and words[start - 1].text[-1] not in "=+−([{":  # a term, not a factor
        text = f"+ {text}"
    if label:
        text += script("_" if is_under else "^", linear(label, is_script=True))
    base = max(content, key=lambda word: (not word.font.large, word.size))
    words[start : at + 1 + len(below)] = [_merged(base, text, [brace])]


def _merge_array(words: list[Word], at: int) -> None:
    """Write the rows after a tall bracket as "[a, b; c, d]", if there are several."""
    opener = words[at]
    rows = _rows_after(opener, words[at + 1 : at + _MAX_WORDS])
    if len(rows) < 2:
        return
    end = at + 1 + sum(map(len, rows))
    closer = next((w for w in words[end : end + 1] if w.font.large and w.text[0] in ")]}|‖"), None)
    if closer and abs(closer.baseline - opener.baseline) > 2:
        closer = None
    cells = [_cells(row) for row in rows]
    grid = [[linear(cell).rstrip(",") for cell in row] for row in cells]
    is_cases = opener.text[-1] == "{" and not closer
    text = "; ".join(", ".join(row) for row in grid)
    row_distance = (rows[1][0].baseline - rows[0][0].baseline) / rows[0][0].size
    if opener.text == "(" and list(map(len, grid)) == [1, 1] and 1.3 < row_distance < 1.4:
        text = f"C({grid[0][0]}, {grid[1][0]}"  # An array's rows are closer than a binomial coefficient's.
    else:
        text = opener.text + text
    is_certain = is_cases or (closer and _is_full_grid(cells))
    text += (closer.text if closer else "}" if is_cases else "") + ("" if is_certain else UNKNOWN_GLYPH)
    end += bool(closer)
    words[at:end] = [_merged(replace(opener, size=max(w.size for w in rows[0])), text, words[at:end])]


def _is_full_grid(rows: list[list[list[Word]]]) -> bool:
    """Whether every row has a cell in every column, and so none has been left empty."""
    return len(set(map(len, rows))) == 1 and all(
        max(cell[0].left for cell in column) < min(max(word.right for word in cell) for cell in column)
        for column in zip(*rows, strict=True)
    )


def _rows_after(opener: Word, following: list[Word]) -> list[list[Word]]:
    """The rows that lie evenly above and below the bracket's axis, or none."""
    em, axis = opener.size, opener.baseline
    first = next((word for word in following if word.size > em * SCRIPT_RATIO), None)
    if not first or first.baseline > axis - 0.35 * em:
        return []
    rows: list[list[Word]] = [[]]
    baseline, lowest = first.baseline, 2 * axis - first.baseline + 0.9 * em
    for word in following:
        is_script, drop = word.size <= em * SCRIPT_RATIO, (word.baseline - baseline) / em
        if word.left < opener.right - 2 or (not is_script and (drop < -0.35 or word.baseline > lowest)):
            break
        if is_script and abs(drop) > 1.5:
            return []
        if not is_script and drop > 0.8:
            rows.append([])
            baseline = word.baseline
        rows[-1].append(word)
    return rows if baseline > axis + 0.2 * em and rows[0] else []


def _cells(row: list[Word]) -> list[list[Word]]:
    cells, right, em = [[row[0]]], row[0].right, max(word.size for word in row)
    for before, word in pairwise(row):
        right = max(right, before.right)
        if word.left - right > 0.7 * em:
            cells.append([])
        cells[-1].append(word)
    return cells
