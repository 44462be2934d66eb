"""A page's lines with their size, font and cells, and the style of a paper's running text.

"Script" here means a subscript or a superscript. Distances are in points, or in ems of the line's font size.
"""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby, pairwise
from operator import attrgetter
from statistics import mode

from tui_papers.fulltext.pdf.boxes import Box
from tui_papers.fulltext.pdf.fonts import Font
from tui_papers.fulltext.pdf.line_text import join_words
from tui_papers.fulltext.pdf.pages import PdfPage
from tui_papers.fulltext.pdf.rows import rows_of
from tui_papers.fulltext.pdf.scripts import SCRIPT_RATIO
from tui_papers.fulltext.pdf.stacks import with_stacks_merged
from tui_papers.fulltext.pdf.words import Word
from tui_papers.text.markup.styles import unstyled

_LETTERS = re.compile(r"[^\W\d_]{2,}")
_CELL_GAP_EMS = 0.95  # ems; spaces in justified text are seldom wider


class TextLine:
    """Words on one baseline, with their scripts. Its size and font are those of most of its characters."""

    def __init__(self, words: list[Word], page: int) -> None:
        self.words, self.page = words, page
        self.left, self.right = min([word.left for word in words]), max([word.right for word in words])
        character_counts: dict[tuple[float, Font], int] = {}
        for style, run in groupby(words, attrgetter("size", "font")):
            character_counts[style] = character_counts.get(style, 0) + len(
                "".join([word.text for word in run])
            )
        self._length = sum(character_counts.values())
        self.size, self.font = max(character_counts, key=character_counts.__getitem__)
        self.has_math = any(font.math for _, font in character_counts) or _has_variables(words)
        if len(character_counts) > 1:
            self.size = self._size_without_scripts()
        baselines = sorted([word.baseline for word in words if word.size == self.size])
        self.baseline = baselines[len(baselines) // 2]
        self.margins = self.left, self.right

    def _size_without_scripts(self) -> float:
        """The size of the text on the baseline. Scripts and small capitals may outnumber it."""
        # Some programs enlarge an ordinary bracket or root sign to make a tall one.
        words = [
            w for w in self.words if not w.font.large and w.text.strip("()[]{}|") and w.text[0] != "√"
        ] or self.words
        largest = max(words, key=attrgetter("size"))
        share = self.size / largest.size
        if not self.has_math:
            return largest.size if 0.58 < share < SCRIPT_RATIO and len(words) < 40 else self.size
        is_level = any(w.size == self.size and abs(w.baseline - largest.baseline) < 0.5 for w in words)
        size = self.size if share < 0.45 or (share >= SCRIPT_RATIO and is_level) else largest.size
        # A maths font may be scaled to match the text's, whose size is the one that paragraphs go by.
        prose = [w.size for w in words if not w.font.math and 0.9 < w.size / size < 1.12 and len(w.text) > 2]
        return mode(prose) if prose else size

    @cached_property
    def marked(self) -> str:
        """The line's text, with the style markers of `text.markup.styles`."""
        return join_words(self.words, self.baseline, self.size)

    @cached_property
    def text(self) -> str:
        return unstyled(self.marked)

    @cached_property
    def cells(self) -> list[list[Word]]:
        """The line's words, split into groups at the gaps that are too wide to be spaces."""
        gaps = [b.left - a.right for a, b in pairwise(self.words)]
        if max(gaps, default=0) <= _CELL_GAP_EMS * self.size:
            return [self.words]
        spaces = sorted(gap for gap in gaps if gap > self.size / 8)
        is_loosely_justified = (
            len(spaces) > 2 and spaces[-1] < min(1.6 * spaces[0], 2 * self.size) and self.word_share > 0.7
        )
        cells = [[self.words[0]]]
        for gap, word in zip(gaps, self.words[1:], strict=True):
            if gap > _CELL_GAP_EMS * self.size and not is_loosely_justified:
                cells.append([])
            cells[-1].append(word)
        return cells

    @cached_property
    def word_share(self) -> float:
        """The share of the line's characters that are in ordinary words, rather than numbers or mathematics."""
        script_size = self.size * 0.74
        words = [w.text for w in self.words if not w.font.math and w.size > script_size]
        return len("".join(_LETTERS.findall(" ".join(words)))) / self._length

    @cached_property
    def is_prose(self) -> bool:
        """Whether the line looks like a full line of running text."""
        longest_cell = max(map(len, self.cells))
        return longest_cell >= max(4, 0.7 * len(self.words)) and len(self.text) > 28 and self.word_share > 0.5

    @cached_property
    def fonts(self) -> set[Font]:
        """The fonts of the line's ordinary words."""
        return {w.font for w in self.words if not w.font.math and _LETTERS.search(w.text)}

    @property
    def margins(self) -> tuple[float, float]:
        """The left and right edge of the line's column; its own edges until that is known."""
        return self._margins

    @margins.setter
    def margins(self, margins: tuple[float, float]) -> None:
        start, end = self._margins = margins
        is_overfull = end < self.right < end + 80 and self.left < start + (end - start) / 3
        self.box = Box(  # It is cut at the column's edge if the line is overfull.
            self.left,
            self.baseline - 0.7 * self.size,
            end if is_overfull else self.right,
            self.baseline + 0.15 * self.size,
        )


def _has_variables(words: list[Word]) -> bool:
    """Whether the words are a formula in the text's fonts, as Times sets one: signs and single letters, some italic."""
    return (
        1 < len(words) < 60
        and all(len(word.text) < 3 or not _LETTERS.search(word.text) for word in words)
        and any(word.font.italic and word.text.isalpha() for word in words)
    )


class BodyStyle:
    """The font, size and line spacing of the paper's running text."""

    def __init__(self, lines: Sequence[TextLine]) -> None:
        weights: Counter[tuple[float, Font]] = Counter()
        for index, line in enumerate(lines):
            weight = 10 if line.is_prose else 1
            if index < len(lines) * 0.6:  # References may fill the rest of a short paper.
                weight *= 3
            weights[line.size, line.font] += weight * len(line.text)
        (self.size, self.font), _ = weights.most_common(1)[0]
        leadings = Counter(
            (a.size, round(b.baseline - a.baseline, 0))
            for a, b in pairwise(lines)
            if a.is_prose and a.size == b.size and 0.8 * a.size < b.baseline - a.baseline < 3 * a.size
        )
        self._leadings = {
            size: leading for (size, leading), count in reversed(leadings.most_common()) if count > 2
        }

    def leading(self, size: float) -> float:
        """The usual distance between two baselines in a paragraph of this font size."""
        return self._leadings.get(size) or size * max(1.25, self._leadings.get(self.size, 0) / self.size)


def lines_of(page: PdfPage, number: int) -> list[TextLine]:
    """The page's lines, in the order in which they were drawn."""
    return [TextLine(row, number) for row in rows_of(with_stacks_merged(page))]
