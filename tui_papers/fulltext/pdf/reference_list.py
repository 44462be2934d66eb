"""Finds the list of references among the passages, and splits it into entries.

A passage is a group of lines, such as a paragraph. `body` is the font and line spacing of the running text.
"""

import re
from collections import Counter
from itertools import pairwise

from tui_papers.fulltext.document import REFERENCES
from tui_papers.fulltext.pdf.lines import BodyStyle, TextLine
from tui_papers.fulltext.pdf.passages import Passage

LABEL = re.compile(r"\[[^\[\]]{1,14}\] ?|\d{1,3}\.(?: |(?=[^\W\d]))|\(?\d{1,3}\)? |[⁰¹²³⁴-⁹]{1,3} ?")
_YEAR = re.compile(r"(?:19|20)\d\d")
_FROM_SUPERSCRIPT = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")


def with_references(passages: list[Passage], body: BodyStyle) -> list[Passage]:
    """The passages, with each list of references replaced by one passage for each entry."""
    after_headings = [
        index + 1
        for index, p in enumerate(passages)
        if p.kind == "heading" and re.fullmatch(REFERENCES, p.text)
    ]
    # Physics journals give the list no heading.
    without_heading = [
        index for index, p in enumerate(passages) if re.match(r"\[1\] |1\. |¹ ?[A-Z]", p.text)
    ][-1:]
    for starts, min_dated in ((after_headings, 1), (without_heading, 3)):
        if sum(_split_into_entries(passages, start, min_dated, body) for start in reversed(starts)):
            break
    return passages


def _split_into_entries(passages: list[Passage], start: int, min_dated: int, body: BodyStyle) -> bool:
    """Replace the passages from `start` to the next heading with entries, and return whether that was done.

    At least `min_dated` of the entries, and a third of them, must have a year.
    """
    end = next(
        (index for index in range(start, len(passages)) if passages[index].kind == "heading"), len(passages)
    )
    lines = [line for passage in passages[start:end] for line in passage.lines]
    if not lines:
        return False
    dated = [line for line in lines if _YEAR.search(line.text)]  # A stray table may stand among the first.
    size = Counter(line.size for line in (dated[:10] or lines)).most_common(1)[0][0]
    list_passages = [p for p in passages[start:end] if p.lines and abs(p.lines[0].size - size) < 0.7]
    entries = [
        Passage("reference", entry)
        for entry in _entries([line for p in list_passages for line in p.lines], body)
    ]
    if sum(bool(_YEAR.search(entry.text)) for entry in entries) < max(min_dated, len(entries) / 3):
        return False
    taken = set(map(id, list_passages))
    passages[start:end] = entries + [p for p in passages[start:end] if id(p) not in taken]
    return True


def _entries(lines: list[TextLine], body: BodyStyle) -> list[list[TextLine]]:
    """Split the list's lines into entries: by their labels, or else by hanging indents, or else by spacing."""
    starts = _starts_by_label(lines) or _starts_by_indent(lines) or _starts_by_spacing(lines, body)
    return [lines[a:b] for a, b in pairwise([*sorted({0, *starts}), len(lines)]) if a < b]


def _starts_by_label(lines: list[TextLine]) -> list[int]:
    """The indexes of the lines that start with the next label, such as "[12]"; none if the list has no labels."""
    starts: list[int] = []
    number = 0
    for index, line in enumerate(lines):
        if label := LABEL.match(line.text):
            name = label[0].translate(_FROM_SUPERSCRIPT).strip("[](). ")
            if name.isdecimal() and number < int(name) <= number + (
                3 if line.text[0] == "[" else 2 if number else 1
            ):
                number = int(name)
                starts.append(index)
            elif line.text[0] == "[" and not number and re.search(r"\d", name):
                starts.append(index)
    reaches_end = len(starts) > 8 and len(lines) - starts[-1] < 15  # An entry may have hundreds of authors.
    return starts if starts and starts[0] < 3 and (reaches_end or len(starts) > len(lines) / 15) else []


def _starts_by_indent(lines: list[TextLine]) -> list[int]:
    """The indexes of the unindented lines; none unless the list has hanging indents."""
    columns: list[list[int]] = []
    for index, line in enumerate(lines):
        if (
            not index
            or line.page != lines[index - 1].page
            or line.baseline < lines[index - 1].baseline - line.size
        ):
            columns.append([])
        columns[-1].append(index)
    starts, indented_count = [], 0
    for column in columns:
        left = min(lines[index].left for index in column)
        flush = [index for index in column if lines[index].left < left + 0.4 * lines[index].size]
        # A column without indents is the rest of an entry if it is short, or lists hundreds of authors.
        dated = sum(bool(_YEAR.search(lines[index].text)) for index in column)
        if len(flush) == len(column) and indented_count and (len(column) < 6 or dated < 2):
            flush = []
        indented_count += len(column) - len(flush)
        starts += flush
    return starts if indented_count > len(lines) / 5 else []


def _starts_by_spacing(lines: list[TextLine], body: BodyStyle) -> list[int]:
    """The indexes of the lines that follow a vertical gap or a short line.

    No gap shows at the top of a column, so there an entry starts if the parts on both sides have a year.
    """
    pairs = list(enumerate(pairwise(lines), 1))
    starts = [
        index
        for index, (a, b) in pairs
        if b.baseline - a.baseline > 1.15 * body.leading(a.size) or a.right < a.margins[1] - 6 * a.size
    ]
    for index, (a, b) in pairs:
        if (b.baseline < a.baseline or b.page > a.page) and a.text.endswith("."):
            start = max((at for at in starts if at <= index), default=0)
            end = min((at for at in starts if at > index), default=len(lines))
            if all(
                any(_YEAR.search(line.text) for line in part)
                for part in (lines[start:index], lines[index:end])
            ):
                starts.append(index)
    return starts
