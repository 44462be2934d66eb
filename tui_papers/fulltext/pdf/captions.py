"""Finds the captions on a page by their labels, such as "Table 2:". Multiples of a font size are ems."""

import re
from typing import NamedTuple

from tui_papers.fulltext.float_names import CAPTION, LABEL, name_of
from tui_papers.fulltext.pdf.boxes import Box, union
from tui_papers.fulltext.pdf.lines import BodyStyle, TextLine

SUBCAPTION = re.compile(r"\(?[a-z]\) ")
_MIN_FULL_LINE = 90.0  # points
_FIRST_WORD = re.compile("[FTASLE]")  # a quick test for a label
MIN_RULE_LENGTH = 35.0  # points; a shorter rule is no part of a table


class Caption(NamedTuple):
    name: str  # such as "table 2"
    lines: tuple[TextLine, ...]
    box: Box

    @property
    def kind(self) -> str:
        return self.name.partition(" ")[0]

    @property
    def span(self) -> Box:
        """The box that its float is centred on. For one line that is flush left, that is as wide as its column."""
        left, right = self.lines[0].margins
        is_flush = len(self.lines) == 1 and self.box.left < left + 2
        return self.box._replace(right=max(right, self.box.right)) if is_flush else self.box


def extent(line: TextLine) -> Box:
    """The box of a line's letters, from their ascenders to their descenders."""
    return Box(line.left, line.baseline - 0.75 * line.size, line.right, line.baseline + 0.22 * line.size)


def split_at_captions(lines: list[TextLine], rules: list[Box]) -> list[TextLine]:
    """Split each line in which a caption has run together with the text, the caption or the table beside it."""
    split = []
    for line in lines:
        parts = [line.cells[0]]
        is_caption = len(line.cells) > 1 and CAPTION.match(line.text)
        for cell in line.cells[1:]:
            label = _FIRST_WORD.match(cell[0].text) and CAPTION.match(TextLine(cell, line.page).text)
            starts_table = is_caption and any(
                parts[-1][-1].right < rule.left < cell[0].left + 2
                and abs(rule.top - line.baseline) < 2 * line.size
                and rule.width > 2 * MIN_RULE_LENGTH
                for rule in rules
            )
            if starts_table or (label and (label["mark"] or is_caption)):
                parts.append(cell)
            else:
                parts[-1] = parts[-1] + cell
        split += [TextLine(words, line.page) for words in parts] if len(parts) > 1 else [line]
    return split


def captions_in(lines: list[TextLine], rules: list[Box], body: BodyStyle) -> list[Caption]:
    """The page's captions, from top to bottom."""
    captions = []
    for index, line in enumerate(lines):
        if not (label := CAPTION.match(line.text) or _bold_label(line)):
            continue
        is_styled = line.words[0].font.bold or line.size < body.size - 0.4 or line.text[:3].isupper()
        is_label_alone = label.end() >= len(line.text)
        if index and _continues_paragraph(lines[index - 1], line, rules):
            continue
        if is_styled or label.groupdict().get("mark") or is_label_alone:
            own = [line]
            for following in lines[index + 1 :]:
                if not _continues_caption(own, following, rules, body, is_label_alone and len(own) == 1):
                    break
                own.append(following)
            captions.append(Caption(name_of(label), tuple(own), union(map(extent, own))))
    return sorted(captions, key=lambda caption: caption.box.top)


def subcaptions_in(lines: list[TextLine]) -> list[list[TextLine]]:
    """The lines of each paragraph that starts with a label such as "(a)"."""
    found: list[list[TextLine]] = []
    for above, line in zip([None, *lines], lines, strict=False):
        if SUBCAPTION.match(line.text):
            found.append([line])
        elif (
            above
            and found
            and found[-1][-1] is above
            and len(above.words) > 2
            and 0 < line.baseline - above.baseline < 1.35 * above.size
            and abs(line.size - above.size) < 0.6
            and above.left - above.size < line.left < above.right
            and (len(line.cells) == 1 or line.word_share > 0.8)
        ):
            found[-1].append(line)
    return found


def _bold_label(line: TextLine) -> re.Match[str] | None:
    """The line's label if it alone is bold, which marks a caption even before a word in lower case."""
    is_marked = len(line.words) > 2 and [word.font.bold for word in line.words[:3]] == [True, True, False]
    return LABEL.match(line.text) if is_marked else None


def _continues_paragraph(before: TextLine, line: TextLine, rules: list[Box]) -> bool:
    is_full = before.left < line.margins[0] + 2 and abs(before.right - line.margins[1]) < 1
    is_flush = line.left < line.margins[0] + 2 and not line.words[0].font.bold
    return (
        (before.is_prose or (is_full and is_flush))
        and 0 < line.baseline - before.baseline < 1.45 * line.size
        and before.size == line.size
        and before.left < line.left + 3 * line.size
        and line.left < before.right
        and not (line.left > before.left + 3 and abs(line.left + line.right - before.left - before.right) < 3)
        and not _has_rule_between(before, line, rules)
    )


def _continues_caption(
    caption: list[TextLine], line: TextLine, rules: list[Box], body: BodyStyle, is_label_alone: bool
) -> bool:
    last = caption[-1]
    if not is_label_alone and last.right - last.left < _MIN_FULL_LINE and abs(line.left - last.left) > 2:
        return False  # Only a caption in the margin wraps so early, and it is flush left.
    if is_label_alone:
        max_gap = 2.1 * last.size
    elif caption[0].text[0] == "F" and last.size < body.size - 0.4 and line.is_prose and len(caption) > 1:
        max_gap = 1.9 * last.size  # A figure's caption in small print may have several paragraphs.
    elif len(caption) < 2:
        max_gap = 1.22 * body.leading(last.size)
    else:
        max_gap = 1.15 * (last.baseline - caption[-2].baseline)
    return (
        0 < line.baseline - last.baseline < max_gap
        and line.left < last.right
        and line.right > last.left
        and (abs(line.size - last.size) < 1.1 or is_label_alone)
        and len(line.cells) <= 2
        and not _has_rule_between(last, line, rules)
        and not CAPTION.match(line.text)
    )


def _has_rule_between(above: TextLine, below: TextLine, rules: list[Box]) -> bool:
    """Whether a rule parts the lines. An underline does not, as it is shorter than its line."""
    return any(
        above.baseline < rule.top < below.baseline
        and rule.width > max(MIN_RULE_LENGTH, 0.8 * min(above.right - above.left, below.right - below.left))
        and rule.left < below.right
        and rule.right > below.left
        for rule in rules
    )
