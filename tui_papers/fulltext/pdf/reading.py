"""Reads a PDF into a `Document`, by calling the other modules of this folder in order.

1. `pages` and `words` get the words with their fonts, `stacks` merges fractions and the like, and `rows` and `lines`
   make lines.
2. `furniture` drops line numbers, page numbers and running heads, and `contents` a table of contents.
3. `floats` takes out captions, tables and the labels of figures, `far_floats` pairs those on different pages, and
   `loose_figures` finds drawings without a caption.
4. `columns` puts the rest in reading order, and `passages` groups it into paragraphs, list items and `displays`.
5. `headings` finds the title and the headings, and `reference_list` the references.
6. This module rejoins paragraphs that were cut, moves footnotes and floats next to the text that mentions them,
   and turns each passage into blocks.

A passage is a group of lines that becomes one block. A "float" is a caption, table or algorithm, and a "running head"
is a page's header or footer. Positions are in points, and multiples of a font size are ems.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import accumulate, chain
from pathlib import Path

from tui_papers.fulltext.blocks import from_marked, gap, with_plain_letters
from tui_papers.fulltext.document import Block, Document
from tui_papers.fulltext.doubts import UNKNOWN_GLYPH, with_doubts_marked
from tui_papers.fulltext.float_names import mentions_in
from tui_papers.fulltext.limits import MAX_PAGES, NoText, Unreadable
from tui_papers.fulltext.pdf import captions, columns, floats, furniture, headings, places, reference_list
from tui_papers.fulltext.pdf.contents import without_contents
from tui_papers.fulltext.pdf.far_floats import pair_across_pages
from tui_papers.fulltext.pdf.floats import Float
from tui_papers.fulltext.pdf.fonts import LINE_END_HYPHEN
from tui_papers.fulltext.pdf.frames import long_rules
from tui_papers.fulltext.pdf.hyphens import LineJoiner
from tui_papers.fulltext.pdf.lines import BodyStyle, TextLine, lines_of
from tui_papers.fulltext.pdf.loose_figures import with_loose_figures
from tui_papers.fulltext.pdf.pages import read_pages
from tui_papers.fulltext.pdf.passages import BULLET, NUMBERING, Passage, ends_sentence, passages
from tui_papers.text.markup.styles import unstyled

_ABSTRACT_LABEL = r"(?i)abstract ?[-—–:.]? ?(?=(?-i:[A-Z]))"
_SAMPLED_LINES = 20  # at a passage's end, which tell whether it is prose
_MAX_STRAY_LENGTH = 11
# A number or a sign that is left over from a figure or the margin: it has no word, and states nothing.
_STRAY = re.compile(rf"(?!.*[^\W\d]{{2}})[^=<>≤≥{{}}]{{0,{_MAX_STRAY_LENGTH}}}")
_MAX_PASSAGES_BETWEEN = 40  # passages that may stand between the halves of a paragraph


def read_pdf(path: Path, report_page: Callable[[int, int], None], max_pages: int = MAX_PAGES) -> Document:
    """Read the first `max_pages` pages, calling `report_page(done, total)` before each. Raises `Unreadable`."""
    metadata_title, bookmarks, pages = read_pages(path, report_page, max_pages)
    furniture.drop_line_numbers(pages)
    lines = [
        columns.split_at_gutters(without_contents(lines_of(page, number)))
        for number, page in enumerate(pages)
    ]
    furniture.drop_running_drawings(pages)
    lines = furniture.without_running_heads(pages, lines)
    lines = [captions.split_at_captions(each, page.rules) for page, each in zip(pages, lines, strict=True)]
    all_lines = [line for page_lines in lines for line in page_lines]
    _check_text(all_lines, len(pages))
    body, join = BodyStyle(all_lines), LineJoiner(all_lines)
    for page_lines in lines:
        columns.set_margins(page_lines)
    parts = [floats.extract_floats(page, each, body, join) for page, each in zip(pages, lines, strict=True)]
    pair_across_pages(pages, parts)
    parts = with_loose_figures(pages, parts, body)
    all_passages: list[Passage] = []
    for page, page_lines, (text_lines, page_floats) in zip(pages, lines, parts, strict=True):
        title_lines = columns.title_area(text_lines) if page is pages[0] else []
        items: list[TextLine | Float] = [
            *(line for line in text_lines if line not in title_lines),
            *page_floats,
        ]
        bands = columns.split_at_references(items, text_lines, long_rules(page.rules))
        on_page = passages([*title_lines, *chain(*map(columns.in_reading_order, bands))], page, body)
        all_passages += places.with_formula_pictures(list(on_page), page, page_lines)
        if page.rotated_words > max(40, len(page.words)) and page.whole:
            all_passages.append(Passage("gap", [], gap("sideways page")._replace(pictures=(page.whole,))))
    title = from_marked("heading", join(headings.take_title(all_passages, metadata_title, body))).text
    headings.mark_headings(all_passages, bookmarks, body)
    all_passages = _rejoin_paragraphs(reference_list.with_references(all_passages, body), body)
    _mark_notes(all_passages, body)
    all_passages = _place_floats(_place_footnotes(all_passages))
    blocks = [
        with_doubts_marked(with_plain_letters(block))
        for passage in all_passages
        for block in places.placed(_blocks(passage, join), passage, pages)
    ]
    return Document(title.rstrip("*∗†‡ ") or metadata_title, tuple(blocks))


def _check_text(lines: list[TextLine], pages: int) -> None:
    """Refuse a scan, and a PDF whose glyphs do not map to letters."""
    text = "".join(line.text for line in lines)
    if len(text) < 20 * pages:
        raise NoText("it is a scan or a picture, without text")
    if (
        text.count(UNKNOWN_GLYPH) > len(text) / 5
        or sum(map(str.isalpha, text[:20_000])) < len(text[:20_000]) / 4
    ):
        raise Unreadable("its fonts do not say which letters they show")


def _rejoin_paragraphs(all_passages: list[Passage], body: BodyStyle) -> list[Passage]:
    """Rejoin paragraphs that a column's end, a float or a footnote cut in two. The interruption moves after them."""
    joined: list[Passage] = []
    for passage in all_passages:
        start = _first_half(passage, joined, body) if passage.kind == "paragraph" else None
        if start:
            start.lines += passage.lines
        else:
            joined.append(passage)
    return joined


def _first_half(rest: Passage, joined: list[Passage], body: BodyStyle) -> Passage | None:
    """The earlier passage that `rest` continues, or None if `rest` starts a paragraph."""
    first = rest.lines[0]
    starts_in_lower_case = first.text[0].islower()
    if not (rest.follows_break or starts_in_lower_case):
        return None
    for earlier in reversed(joined[-_MAX_PASSAGES_BETWEEN:]):
        if not earlier.lines or earlier.kind == "table":
            continue
        last = (
            max(earlier.lines, key=lambda line: line.size) if earlier.kind == "formula" else earlier.lines[-1]
        )
        is_smaller_print = last.size < first.size - 0.4
        if earlier.kind == "heading" and last.size > 0.85 * first.size:
            return None
        if is_smaller_print or (
            starts_in_lower_case
            and earlier.kind == "paragraph"
            and not any(line.is_prose for line in earlier.lines[-_SAMPLED_LINES:])
            and earlier.follows_break
            and not 1.01 < last.size / first.size < 1.12  # a display, in fonts that are scaled up a little
        ):
            continue
        if earlier.kind not in ("paragraph", "item") or last.size > first.size + 0.4:
            return None
        is_full = last.right > last.margins[1] - 6 * last.size and len(last.text) > 20
        if not ends_sentence(last):
            is_full = is_full or (last.is_prose and last.text.endswith(("-", LINE_END_HYPHEN)))
            return earlier if starts_in_lower_case or (is_full and not first.words[0].font.bold) else None
        is_flush = first.left < first.margins[0] + 0.5 * first.size and first.words[0].font == body.font
        looks_continued = (
            is_flush and last.right > last.margins[1] - last.size / 2 and earlier.kind == "paragraph"
        )
        return earlier if rest.follows_break and (starts_in_lower_case or looks_continued) else None
    return None


def _place_footnotes(all_passages: list[Passage]) -> list[Passage]:
    """Move each footnote after the passage that has its mark, but never between a formula and its sentence."""
    text_indexes = [
        index for index, passage in enumerate(all_passages) if passage.kind != "note" or passage.name
    ]
    front_matter = "".join(passage.text for passage in all_passages[: text_indexes[0] if text_indexes else 0])
    sort_keys: list[tuple[int, int]] = []  # the passage to follow, and 1 for a footnote
    for index, passage in enumerate(all_passages):
        if passage.kind != "note" or passage.name:
            sort_keys.append((index, 0))
            continue
        anchor = bisect_left(text_indexes, index) - 1  # where in `text_indexes` the passage to follow is
        if mark := re.match("[⁰¹²³⁴-⁹]+", passage.text):
            mark_pattern = re.compile(f"(?:[a-z]{{3}}|[.,;:”’]){mark[0]}(?![⁰¹²³⁴-⁹])")
            for candidate in range(anchor, max(-1, anchor - _MAX_PASSAGES_BETWEEN), -1):
                same_page_lines = (
                    line
                    for line in all_passages[text_indexes[candidate]].lines
                    if line.page == passage.lines[0].page
                )
                anchor = (
                    candidate if any(mark_pattern.search(line.text) for line in same_page_lines) else anchor
                )
        elif passage.text[0] in "*∗†‡" and passage.text[0] in front_matter and not passage.lines[0].page:
            anchor = -1
        elif index and all_passages[index - 1].kind == "note":
            sort_keys.append(sort_keys[-1])
            continue
        while 0 <= anchor < len(text_indexes) - 1 and _continues_text(all_passages[text_indexes[anchor + 1]]):
            anchor += 1
        sort_keys.append((text_indexes[anchor] if anchor >= 0 else -1, 1))
    return [all_passages[index] for index in sorted(range(len(all_passages)), key=sort_keys.__getitem__)]


def _place_floats(all_passages: list[Passage]) -> list[Passage]:
    """Move each float, caption first, after the first passage within two pages that mentions it."""
    mentions: defaultdict[str, list[int]] = defaultdict(list)
    names = {passage.name for passage in all_passages}
    pages = list(accumulate((p.lines[-1].page if p.lines else 0 for p in all_passages), max))
    for index, passage in enumerate(all_passages):
        for mention in mentions_in(passage.text, names) if passage.kind in ("paragraph", "item") else ():
            mentions[mention.name].append(index)
    sort_keys: dict[tuple[str, int], int] = {}

    def sort_key(index: int) -> tuple[int, int]:
        name = all_passages[index].name
        if not name:
            return index, -1
        if (name, pages[index]) not in sort_keys:
            anchor = next((other for other in mentions[name] if abs(pages[other] - pages[index]) <= 2), index)
            while anchor + 1 < len(all_passages) and _continues_text(all_passages[anchor + 1]):
                anchor += 1
            sort_keys[name, pages[index]] = anchor
        captions = (
            other
            for other in range(index, max(-1, index - 30), -1)
            if all_passages[other].name == name and all_passages[other].kind == "caption"
        )
        return sort_keys[name, pages[index]], next(captions, index)

    return [all_passages[index] for index in sorted(range(len(all_passages)), key=sort_key)]


def _continues_text(passage: Passage) -> bool:
    """Whether the passage belongs so closely to the one before it that nothing may be put between them."""
    return passage.kind in ("formula", "item") or (passage.kind == "paragraph" and passage.text[0].islower())


def _mark_notes(all_passages: list[Passage], body: BodyStyle) -> None:
    """Mark as notes the passages in small print (unless they follow a heading) and those above the abstract."""
    opening = (
        index
        for index, p in enumerate(all_passages)
        if p.kind == "heading" or re.match(_ABSTRACT_LABEL, p.text)
    )
    start, text_size = next(opening, 0), body.size
    for index, passage in enumerate(all_passages):
        if passage.kind in ("paragraph", "item"):
            first = passage.lines[0]
            if index == start or (index and all_passages[index - 1].kind == "heading"):
                text_size = min(first.size, body.size)
            elif first.size < text_size - 0.7 or (
                index < start and not first.page and len(passage.lines) < 5
            ):
                passage.kind = "note"


def _blocks(passage: Passage, join: LineJoiner) -> Iterator[Block]:
    """The passage as blocks: usually one, two for a run-in abstract, and none for a stray number or sign."""
    if passage.block:
        yield join.with_cells_joined(passage.block)
        return
    marked, kind, label = join(passage.lines), passage.kind, ""
    text = unstyled(marked)
    if kind == "heading":
        yield from_marked(
            kind, "Abstract" if headings.letters(text) == "abstract" else text, level=passage.level
        )
        return
    patterns = {"item": (BULLET, NUMBERING), "reference": (reference_list.LABEL,)}.get(kind, ())
    if label_match := next(filter(None, (pattern.match(text) for pattern in patterns)), None):
        label = label_match[0].strip()
        if label_match.re is BULLET and label not in "−·∙◦⋆":  # These stay, in case they are a formula's.
            label = "•"
        marked = re.sub(r"[^\x01-\x15]", "", marked, count=label_match.end())
    elif kind == "paragraph" and passage.lines[0].page < 2 and (opening := re.match(_ABSTRACT_LABEL, text)):
        yield Block("heading", "Abstract", level=1)
        marked = re.sub(r"[^\x01-\x15]", "", marked, count=opening.end())
    elif kind in ("paragraph", "note") and _STRAY.fullmatch(text):
        return
    if text.count(UNKNOWN_GLYPH) <= len(text) / 4:
        yield from_marked(kind, marked, label, level=int(kind == "item"))
    elif len(text) > _MAX_STRAY_LENGTH:
        yield gap("text")
