"""Joins a paragraph's lines, dropping the hyphens that only a line break put there."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from tui_papers.fulltext.document import Block
from tui_papers.fulltext.pdf.fonts import LINE_END_HYPHEN
from tui_papers.fulltext.pdf.lines import TextLine
from tui_papers.text.english import word_set
from tui_papers.text.markup.styles import unstyled

_MARKERS = "\x01-\x05\x11-\x15"  # the control characters that start and end a style
# Groups: the last word, its hyphen, and any style markers after the hyphen.
_HYPHENATED_LINE_END = re.compile(rf"((?:[^\W_]|[{_MARKERS}])*)([-‐{LINE_END_HYPHEN}])([{_MARKERS}]*)$")
_LINE_END = re.compile(f"[\n{LINE_END_HYPHEN}]")
_FIRST_WORD = re.compile(rf"[{_MARKERS}]*([^\W_]*)(-?)")  # groups: the word, and any hyphen after it
_UNFINISHED_URL = re.compile(
    rf"(?:https?:|www\.|doi\.org|\b10\.\d{{4,}})\S*(?<=[/.:_=-])[{_MARKERS}]*$|https?:$"
)
# Words that usually take a hyphen after them, or before them.
_HYPHENATED_PREFIXES = word_set(
    "self well non cross low high long short large small fine zero few real state end"
)
_HYPHENATED_SUFFIXES = word_set("""
    based specific like free wise level scale driven aware dependent related agnostic term shot dimensional
    known art world time order step up out off
""")
# Words that usually join the next without a hyphen.
_UNHYPHENATED_PREFIXES = word_set(
    "in un re de pre pro con com dis ex be an at as on or to for per over under out with there where"
)


class LineJoiner:
    """Decides about each hyphen by how the paper spells that word elsewhere, so it needs no dictionary."""

    def __init__(self, lines: Iterable[TextLine]) -> None:
        lines = list(lines)
        text = " ".join(line.text for line in lines).lower()
        broken = len(re.findall(f"[a-z][-{LINE_END_HYPHEN}] ", text))
        self._hyphenates_line_ends = broken > len(lines) / 60  # Word processors seldom hyphenate.
        text = re.sub(rf"(?<!\w)\w++[-{LINE_END_HYPHEN}] \w+", " ", text)
        self._word_counts = Counter(re.findall(r"\w+", text))
        compounds = " ".join([word for word in text.split() if "-" in word or "‐" in word])
        self._hyphenated_counts = Counter(re.findall(r"(?<!\w)(?=(\w+)[-‐](\w+))", compounds))

    def __call__(self, lines: Sequence[TextLine]) -> str:
        """The lines as one text, with style markers."""
        return self._joined([line.marked for line in lines])

    def with_cells_joined(self, block: Block) -> Block:
        """The block with each cell of its table on one line."""
        rows = (
            tuple(self._joined(cell.split("\n")) if _LINE_END.search(cell) else cell for cell in row)
            for row in block.rows
        )
        return block._replace(rows=tuple(rows))

    def _joined(self, parts: list[str]) -> str:
        for at, next_line in enumerate(parts[1:]):
            parts[at] = self._with_ending(parts[at], next_line)
        # A style that ends on one line and starts again on the next becomes one span.
        return re.sub("\x11( ?)\x01|\x12( ?)\x02|\x14( ?)\x04", r"\1\2\3", "".join(parts)).replace(
            LINE_END_HYPHEN, "-"
        )

    def _with_ending(self, line: str, next_line: str) -> str:
        """The line ready to be joined to `next_line`: with a space added, without its hyphen, or unchanged."""
        tail, start = line[line.rfind(" ") + 1 :][-200:], _FIRST_WORD.match(next_line)
        assert start
        if (ending := _HYPHENATED_LINE_END.search(tail)) and (first := unstyled(ending[1])):
            if start[0] in ("and", "or") and not self._word_counts[first.lower() + start[1]]:
                return line + " "  # as in "pre- and post-"
            keeps_hyphen = "/" in tail or self._keeps_hyphen(
                first, start[1], "-" in tail[: ending.start()] or bool(start[2])
            )
            return line if keeps_hyphen else line[: -len(ending[0])] + ending[1] + ending[3]
        if _UNFINISHED_URL.search(tail) and not (tail.rstrip("\x14").endswith(".") and start[1].istitle()):
            return line
        is_closed_up = re.search(r"\S[–—/]$|[\u3000-\u9fff\uff00-\uffef]$", tail)
        return line if is_closed_up else line + " "

    def _keeps_hyphen(self, first: str, last: str, in_compound: bool) -> bool:
        """Whether `first`-`last` is a hyphenated word, rather than one word broken over two lines."""
        if (
            not (first.isalpha() and last.isalpha())
            or first[-1].isupper() != last[0].isupper()
            or len(first) < 2
        ):
            return not self._word_counts[(first + last).lower()]
        first, last = first.lower(), last.lower()
        closed_uses, hyphenated_uses = self._word_counts[first + last], self._hyphenated_counts[first, last]
        if closed_uses or hyphenated_uses:
            return hyphenated_uses > closed_uses
        if first in _HYPHENATED_PREFIXES or last in _HYPHENATED_SUFFIXES or not self._hyphenates_line_ends:
            return last not in ("ing", "ed", "er", "ly", "ness", "ment", "tion")
        are_words = (
            self._word_counts[first] and self._word_counts[last] and first not in _UNHYPHENATED_PREFIXES
        )
        return bool(are_words and (in_compound or min(len(first), len(last)) > 3))
