"""Groups a page's lines, in reading order, into passages: paragraphs, list items, formulas, code and tables.

A "float" is a caption, table or algorithm that has already been taken out of the running text. `body` is the running
text's font and line spacing ("leading"). Positions are in points, and multiples of a font size are ems.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from tui_papers.fulltext.document import Block, Kind
from tui_papers.fulltext.pdf import displays, tables
from tui_papers.fulltext.pdf.floats import Float
from tui_papers.fulltext.pdf.lines import BodyStyle, TextLine
from tui_papers.fulltext.pdf.pages import PdfPage

# A line may also start with a formula's minus or dot, so those count only before a word.
BULLET = re.compile(r"[•◦▪■●‣–-] |[•◦▪●]|[∙·⋆−] (?=[A-Z][a-z]|[a-z]{2,} [a-z]{2})")
NUMBERING = re.compile(r"(?:\(?(?:\d{1,2}|[a-z]|[ivx]{1,4})\)|(?:\d{1,2}|[a-z])\.) ")
_MAX_BOXES = 50
_SENTENCE_END = re.compile(r"(?:[.?!:。][\"”’')\]]*[⁰¹²³⁴-⁹,]*|[□∎■])$")


@dataclass
class Passage:
    """Lines that will become one block of the document."""

    kind: Kind
    lines: list[TextLine]
    block: Block | None = None  # set for a passage that needs no more work, such as a table
    follows_break: bool = False  # it is the first of a column, or comes after a float
    is_boxed: bool = False  # It stands in a drawn box, as a prompt or an example does.
    level: int = 0  # of a heading
    name: str = ""  # of the float that it is part of, such as "table 2"

    @property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)


def ends_sentence(line: TextLine) -> bool:
    return bool(_SENTENCE_END.search(line.text[-12:]))


def passages(items: Sequence[TextLine | Float], page: PdfPage, body: BodyStyle) -> Iterator[Passage]:
    """The passages of one page, from its lines and floats in reading order."""
    last: TextLine | None = None
    boxes = [box for box in page.pictures if box.width > 100 and 30 < box.height < 0.9 * page.height][
        :_MAX_BOXES
    ]
    for kind, group in groupby(_with_kinds(items, body), lambda pair: pair[0]):
        members = [item for _, item in group]
        lines = [item for item in members if isinstance(item, TextLine)]
        if not lines:
            yield from (
                Passage(item.block.kind, [], item.block, name=item.name)
                for item in members
                if isinstance(item, Float)
            )
        elif kind == "formula":
            yield from (Passage("formula", rows, block) for rows, block in displays.formulas(lines))
        elif kind != "paragraph":
            yield Passage(
                kind, lines, tables.table(lines, page) if kind == "table" else tables.listing(lines)
            )
        else:
            for run in _evenly_spaced_runs(lines, body):
                for passage in _paragraphs(run):
                    first = passage.lines[0]
                    passage.follows_break = (
                        not last or first.baseline < last.baseline or abs(first.size - last.size) > 0.4
                    )
                    passage.is_boxed = any(box.contains(first.box) for box in boxes)
                    last = passage.lines[-1]
                    yield passage
        last = lines[-1] if lines else None


def _with_kinds(items: Sequence[TextLine | Float], body: BodyStyle) -> list[tuple[Kind, TextLine | Float]]:
    """Pair each item with the kind of passage that it is part of, judged by itself and its neighbours."""
    kinds: list[Kind] = []
    for before, item in zip([None, *items], items, strict=False):
        follows_full_line = (
            isinstance(before, TextLine)
            and isinstance(item, TextLine)
            and kinds[-1] == "paragraph"
            and before.right > before.margins[1] - before.size
            and item.left < before.left + 2 * item.size
            and 0
            < item.baseline - before.baseline
            < (1.7 if _fills_column(item) else 1.25) * body.leading(item.size)
        )
        kinds.append("caption" if isinstance(item, Float) else _kind_of_line(item, follows_full_line, body))
    # Fewer than three rows are no table.
    index = 0
    for kind, group in groupby(kinds[:]):
        count = len(list(group))
        if kind == "table" and count < 3:
            kinds[index : index + count] = ["paragraph"] * count
        index += count
    # Indented lines next to a formula, such as a sum's limits, belong to it. Scan forwards, then backwards.
    for order in (range(1, len(items)), range(len(items) - 2, -1, -1)):
        for index in order:
            item, neighbour = items[index], items[index - order.step]
            if (
                kinds[index - order.step] == "formula"
                and isinstance(item, TextLine)
                and isinstance(neighbour, TextLine)
                and displays.adjoins(item, neighbour, body)
            ):
                kinds[index] = "formula"
    return list(zip(kinds, items, strict=True))


def _fills_column(line: TextLine) -> bool:
    """Whether the line is justified like running text, which a tall inline formula may push down."""
    is_justified = abs(line.left - line.margins[0]) < 1 and abs(line.right - line.margins[1]) < 2
    return is_justified and not displays.split_equation_number(line)[1]


def _kind_of_line(line: TextLine, follows_full_line: bool, body: BodyStyle) -> Kind:
    """The kind of passage that a line looks like. `follows_full_line` means directly after a full line of prose."""
    if line.font.mono and not body.font.mono and _is_typewritten(line):
        return "paragraph" if follows_full_line or "://" in line.text or "@" in line.text else "code"
    is_math = line.has_math or "=" in line.text
    if (
        displays.split_equation_number(line)[1]
        and (is_math or line.word_share < 0.5)
        and line.word_share < 0.75
        and not follows_full_line
    ):
        return "formula"
    if is_math and not follows_full_line and not BULLET.match(line.text):
        indent_ems = (line.left - line.margins[0]) / body.size
        has_relation_sign = displays.RELATION_SIGN.search(line.text)
        if (
            line.word_share
            < (0.6 if indent_ems > 3 and has_relation_sign else 0.35 if indent_ems > 2 else 0.1)
            and len(line.cells) < 5
        ):
            return "formula"
    return "table" if len(line.cells) > 2 and not follows_full_line else "paragraph"


def _is_typewritten(line: TextLine) -> bool:
    """Whether the whole line is in a monospaced font, but for a line number."""
    return all(word.font.mono for word in line.words[line.words[0].text.isdecimal() :])


def _evenly_spaced_runs(lines: list[TextLine], body: BodyStyle) -> list[list[TextLine]]:
    """Split the lines wherever the spacing grows, or the size or style changes."""
    runs = [[lines[0]]]
    for above, line in pairwise(lines):
        baseline_gap = line.baseline - above.baseline
        # An inline formula may push the lines of one sentence apart.
        is_mid_sentence = not ends_sentence(above) and (
            (line.text[:1].islower() and above.is_prose)
            or (
                abs(above.size - line.size) < 0.5
                and above.right > above.margins[1] - 2
                and (above.has_math or line.has_math)
            )
        )
        is_near = (
            -1 < baseline_gap < body.leading(above.size) * (1.7 if is_mid_sentence else 1.17) + 0.6
            and line.left < above.right + 2 * above.size
        )
        is_alike = abs(above.size - line.size) < 0.5 or (
            is_mid_sentence and abs(above.size - line.size) < 1.1
        )
        if not (is_near and is_alike) or _changes_style(runs[-1], line, body):
            runs.append([])
        runs[-1].append(line)
    return runs


def _changes_style(run: list[TextLine], line: TextLine, body: BodyStyle) -> bool:
    """Whether a change of font shows that a heading ends or starts at this line."""
    last = run[-1]
    if last.font == line.font:
        return (
            line.font.bold
            and len(run) <= 3
            and bool(re.match(r"(?:\d{1,2}|[A-Z])(?:\.\d{1,2})+\.? [A-Z]", line.text))
        )
    if not last.fonts or not line.fonts:
        return False
    if len(run) <= 3 and body.font not in last.fonts and not line.text[0].islower():
        return last.right < last.margins[1] - last.size and all(other.font == last.font for other in run)
    return ends_sentence(last) and last.fonts.isdisjoint(line.fonts) and line.font.bold


def _paragraphs(run: list[TextLine]) -> Iterator[Passage]:
    """Split evenly spaced lines into paragraphs and list items, by indents, short lines and bullets."""
    passage = Passage(_kind_started_by(run[0], may_start_item=True), [run[0]])
    for index, (above, line) in enumerate(pairwise(run)):
        em, nearby_lines = above.size, run[max(0, index - 2) : index + 4]
        right = (
            max(other.right for other in nearby_lines) if len(run) > 2 else max(above.margins[1], above.right)
        )
        next_word_would_fit = above.right + (line.words[0].right - line.left) + 1.5 * em < right
        is_centred = abs(above.left + above.right - line.left - line.right) < em < abs(above.left - line.left)
        is_hanging = len(passage.lines) == 1 and passage.kind == "item"
        shift_ems = (line.left - above.left) / em
        indent_changes = (shift_ems > 0.6 and not is_hanging) or (shift_ems < -0.6 and len(passage.lines) > 1)
        ends_paragraph = (
            ends_sentence(above) and (next_word_would_fit or indent_changes) and not line.text[0].islower()
        )
        stops_far_short = (
            next_word_would_fit
            and above.right < right - 8 * em
            and not is_centred
            and not line.text[0].islower()
            and above.font == line.font
            and not above.font.bold
        )
        may_start_item = (
            next_word_would_fit
            or (ends_sentence(above) and (indent_changes or passage.kind == "item"))
            or (passage.kind == "item" and shift_ems < -0.6)
        )
        kind = _kind_started_by(line, may_start_item)
        if ends_paragraph or stops_far_short or kind == "item":
            yield passage
            passage = Passage(kind, [])
        passage.lines.append(line)
    yield passage


def _kind_started_by(line: TextLine, may_start_item: bool) -> Kind:
    """Whether the line starts a list item or a paragraph. A number or dash counts only if `may_start_item` is set."""
    is_marked = BULLET.match(line.text) or NUMBERING.match(line.text)
    return "item" if line.text[0] in "•▪●" or (is_marked and may_start_item) else "paragraph"
