"""Finds the title and the headings among the passages, by their fonts, their numbers and their names.

A passage is a group of lines, such as a paragraph. `body` is the font of the running text, and "bookmarks" are the
titles in the PDF's outline. Font sizes are in points.
"""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from tui_papers.fulltext.document import REFERENCES
from tui_papers.fulltext.pdf.fonts import Font
from tui_papers.fulltext.pdf.lines import BodyStyle, TextLine
from tui_papers.fulltext.pdf.passages import Passage

# Groups: the number, such as "2.1", "B" or "IV", and the punctuation after it.
_SECTION_NUMBER = re.compile(
    r"(?:(?i:appendix) )?((?:\d{1,2}|[A-Z])(?:\.\d{1,2}){0,3}|[IVX]{1,5})([.):]?) (?:\| )?"
    r"(?=[^\sa-z=≤≥≈∼∈←]|[\w-]+[A-Z])"
)
_FIRST_SECTION_NAMES = r"abstract|summary|introduction|background"
_USUAL_NAME = re.compile(
    rf"(?i)(?:{_FIRST_SECTION_NAMES}|related work|(?:materials and )?methods"
    r"|results(?: and discussion)?|discussion|conclusions?|figures|tables"
    r"|limitations|acknowledge?ments?|appendix(?: [A-Z])?|appendices|(?:ethics|impact) statement|broader impacts?):?"
)
_NOT_A_HEADING = re.compile(
    r"(?i)(?:theorem|lemma|corollary|proposition|definition|remark|assumption|example|claim|fig(?:ure|\.)?) [A-Z]?\.?\d"
    r"|proof\.|key ?words ?[:—]|.*(?:@|://|(?:\. ?){4})"
)


class _Appearance(NamedTuple):
    """How a passage is set. A more prominent one compares greater."""

    size: float
    is_upper_case: bool
    is_bold: bool
    is_upright: bool
    font: str


def letters(text: str) -> str:
    """The text's letters alone, in lower case."""
    return re.sub(r"[\W\d_]", "", text.casefold())


def take_title(passages: list[Passage], metadata_title: str, body: BodyStyle) -> list[TextLine]:
    """Remove the title from the passages and return its lines: those matching `metadata_title`, or the largest."""
    first_page = [p for p in passages[:40] if p.lines and p.lines[0].page == 0 and not p.block]

    def score(passage: Passage) -> tuple[bool, bool, float]:
        passage_letters, line = letters(passage.text), passage.lines[0]
        is_large = line.size > body.size + 0.5
        return (
            is_large and len(passage_letters) > 15 and letters(metadata_title).startswith(passage_letters),
            is_large and " " in passage.text and len(passage_letters) > 9,
            line.size,
        )

    best = max((p for p in first_page if len(p.lines) < 7 and letters(p.text)), key=score, default=None)
    if not best or (best.lines[0].size < body.size + 0.5 and not best.lines[0].font.bold):
        return []
    index = next(index for index, passage in enumerate(passages) if passage is best)
    lines = passages.pop(index).lines
    while (
        passages[index:]
        and (next_lines := passages[index].lines)
        and (next_lines[0].size, next_lines[0].font) == (lines[0].size, lines[0].font)
    ):
        if not 0 < next_lines[0].baseline - lines[-1].baseline < 2.1 * lines[0].size or _USUAL_NAME.fullmatch(
            next_lines[0].text
        ):
            break
        lines += passages.pop(index).lines
    return lines


def mark_headings(passages: list[Passage], bookmarks: list[str], body: BodyStyle) -> None:
    """Set the kind and level of the passages that are headings. `bookmarks` are the titles in the PDF's outline."""
    bookmarked = {letters(_unnumbered(text)) for text in bookmarks}
    _join_wrapped(passages, body)
    candidates = [
        passage
        for index, passage in enumerate(passages)
        if _is_heading(
            passage, [p for p in passages[index + 1 : index + 12] if p.lines][:4], bookmarked, body
        )
    ]
    candidates = _with_lookalikes(_without_lists(candidates, passages), passages, body)
    candidates = _without_authors(candidates, passages)
    _assign_levels(candidates, bookmarked, body)


def _without_lists(candidates: list[Passage], passages: list[Passage]) -> list[Passage]:
    """Drop candidates that look alike and have no text between them, since those are the items of a list."""
    alike_neighbours = [
        (a, b)
        for a, b in pairwise(passages)
        if a.lines and b.lines and _appearance(a) == _appearance(b) and not a.lines[0].font.bold
    ]
    ids = set(map(id, candidates))
    in_list = {
        id(p)
        for a, b in alike_neighbours
        if {id(a), id(b)} <= ids and _level_from_number(a) == _level_from_number(b)
        for p in (a, b)
    }
    return [p for p in candidates if id(p) not in in_list or _has_usual_name(p.text)]


def _with_lookalikes(candidates: list[Passage], passages: list[Passage], body: BodyStyle) -> list[Passage]:
    """Add the numbered passages that are set like several numbered candidates, whatever their words and neighbours."""

    def look(passage: Passage) -> tuple[int, float, Font]:
        number = passage.lines[0].words[0]
        return _level_from_number(passage), number.size, number.font

    ids = set(map(id, candidates))
    counts = Counter(look(p) for p in candidates if _level_from_number(p) and _stands_out(p, body))
    return [
        p
        for p in passages
        if id(p) in ids
        or (
            p.kind in ("paragraph", "item")
            and len(p.lines) < 3
            and counts[look(p)] > 1
            and _is_title_like(p, body)
        )
    ]


def _is_title_like(passage: Passage, body: BodyStyle) -> bool:
    """Whether a numbered passage is no sentence, and is bold, large or mostly in capitals."""
    text, first = passage.text, passage.lines[0]
    is_upper_case = sum(map(str.isupper, text)) > 0.8 * len(letters(text)) > 3
    is_marked = is_upper_case or first.font.bold or first.size > body.size + 0.9
    return is_marked and text[-1] not in ".,;:" and len(first.cells) < 3 and not passage.is_boxed


def _without_authors(candidates: list[Passage], passages: list[Passage]) -> list[Passage]:
    """Drop the first page's candidates above the abstract or the first paragraph, since those name the authors."""
    early = (p for p in candidates if p.lines[0].page < 2)
    opening = next(
        (p for p in early if re.fullmatch(_FIRST_SECTION_NAMES, letters(_unnumbered(p.text)))), None
    )
    paragraph = next((p for p in passages if sum(line.is_prose for line in p.lines) > 3), None)
    indexes = {id(passage): index for index, passage in enumerate(passages)}
    start = min(
        indexes[id(opening)] if opening else len(passages), indexes[id(paragraph)] - 1 if paragraph else 0
    )
    return [
        p
        for p in candidates
        if indexes[id(p)] > start
        or p is opening
        or p.lines[0].page
        or (indexes[id(p)] == start and _level_from_number(p))
    ]


def _assign_levels(candidates: list[Passage], bookmarked: set[str], body: BodyStyle) -> None:
    """Accept the candidates that are known by name, look like others or are large, and give each its level."""
    appearance_counts = Counter(map(_appearance, candidates))
    level_by_appearance = {
        _appearance(p): _level_from_number(p) for p in reversed(candidates) if _level_from_number(p)
    }
    is_numbered = sum(bool(_level_from_number(p)) for p in candidates) > 3
    recurring = [appearance for appearance in appearance_counts if appearance_counts[appearance] > 1]
    open_levels: list[int] = []  # of the sections that the current heading is inside, and its own
    sections = [p for p in candidates if _level_from_number(p) == 1 and p.text[0].isdecimal()]
    # A list of bold items, such as a checklist, counts from 1 again in another font.
    restarts = (
        b for a, b in pairwise(sections) if b.text[:2] in ("1.", "1 ") and _appearance(a) != _appearance(b)
    )
    lists = {_appearance(p) for p in restarts} - {_appearance(p) for p in sections[:3]}
    for passage in candidates:
        appearance, is_usual = _appearance(passage), _has_usual_name(passage.text)
        is_alike = appearance in level_by_appearance or (
            appearance_counts[appearance] > 1 and (appearance.is_bold or not is_numbered)
        )
        is_alike = is_alike or (
            is_numbered and _level_from_number(passage) > 1 and _is_title_like(passage, body)
        )
        if is_usual or letters(passage.text) in bookmarked or is_alike or appearance.size > body.size + 0.9:
            rank = 1 + sum(other > appearance for other in recurring)
            heading_level = (
                _level_from_number(passage)
                or level_by_appearance.get(appearance)
                or (1 if is_usual else rank)
            )
            if appearance in lists and passage.text[0].isdecimal() and heading_level == 1:
                heading_level = 2
            open_levels = [level for level in open_levels if level < heading_level] + [heading_level]
            passage.kind, passage.level = "heading", min(3, len(open_levels))


def _join_wrapped(passages: list[Passage], body: BodyStyle) -> None:
    """Rejoin a long heading whose lines were taken for two passages."""
    for a, b in reversed(list(pairwise(passages))):
        if a.lines and b.lines and not (a.block or b.block) and len(a.lines) + len(b.lines) < 4:
            last, first = a.lines[-1], b.lines[0]
            # A line of small capitals may have no large one.
            is_smaller_capitals = (
                _appearance(a)[1:] == _appearance(b)[1:]
                and b.text.isupper()
                and 0.7 < first.size / last.size < 1
            )
            is_close = 0 < first.baseline - last.baseline < 1.45 * last.size and (
                _appearance(a) == _appearance(b) or is_smaller_capitals
            )
            is_unfinished = len(a.text) > 20 or re.fullmatch("APPENDIX [A-Z]", a.text)
            if is_close and is_unfinished and _stands_out(a, body) and not _SECTION_NUMBER.match(b.text):
                a.lines, b.lines = a.lines + b.lines, []
    passages[:] = [passage for passage in passages if passage.lines or passage.block]


def _is_heading(passage: Passage, following: list[Passage], bookmarked: set[str], body: BodyStyle) -> bool:
    """Whether the passage could be a heading, judged by itself and the few that follow it."""
    text, lines = passage.text, passage.lines
    if (
        passage.block
        or len(lines) > (4 if _level_from_number(passage) else 3)
        or len(text) > 170
        or _NOT_A_HEADING.match(text)
        or not following
    ):
        return False
    name = _unnumbered(text)  # differs from `text` only if the heading has a number
    if (
        len(letters(name)) < 3
        or (len(lines[0].cells) > 2 and name == text)
        or text[-1] in ",;"
        or name[0] in "([•"
    ):
        return False
    if _has_usual_name(text) and not name[0].islower():
        return True
    is_bookmarked = letters(name) in bookmarked
    if passage.is_boxed and not is_bookmarked:
        return False
    if not _stands_out(passage, body):
        is_numbered_subsection = (
            _level_from_number(passage) > 1 and len(lines) == 1 and text[-1] not in ".:" and len(text) < 70
        )
        return (is_bookmarked and text[-1] != ".") or (
            is_numbered_subsection and following[0].lines[0].is_prose
        )
    if is_bookmarked:
        return True
    following_prose_size = next(
        (line.size for p in following for line in p.lines[:2] if line.is_prose),
        body.size if name != text else 0,
    )
    is_mostly_words = lines[0].word_share >= 0.45 or (
        _level_from_number(passage) > 1
        and not any(word.font.math for word in lines[0].words)
        and name[0].isalpha()
    )
    if (
        not following_prose_size
        or lines[0].size < following_prose_size - 1.1
        or name.split()[0].islower()
        or not is_mostly_words
    ):
        return False
    is_bold_or_large = lines[0].font.bold or lines[0].size > body.size + 0.9
    if name != text and name.isupper() and _level_from_number(passage) > 1:
        return True
    if text[-1] in ".:" and not (is_bold_or_large and (name != text or lines[0].size > body.size + 0.9)):
        return False
    return (
        is_bold_or_large
        or name != text
        or (len(lines) < 3 and not following[0].text[0].islower() and following[0].lines[0].is_prose)
    )


def _stands_out(passage: Passage, body: BodyStyle) -> bool:
    """Whether the passage is larger than the running text, in capitals, or in another font."""
    fonts = {font for line in passage.lines for font in line.fonts}
    if passage.lines[0].size > body.size + 0.9 or _unnumbered(passage.text).isupper():
        return True
    family = re.sub(r"\d+", "", body.font.name)
    return (
        bool(fonts)
        and all(re.sub(r"\d+", "", font.name) != family or font.bold > body.font.bold for font in fonts)
        and not passage.lines[0].font.mono
    )


def _has_usual_name(text: str) -> bool:
    """Whether the text is a heading that most papers have, such as "2 Methods"."""
    return bool(
        _USUAL_NAME.fullmatch(_unnumbered(text))
        or re.fullmatch(REFERENCES, text)
        or letters(text) == "abstract"
    )


def _appearance(passage: Passage) -> _Appearance:
    line = passage.lines[0]
    return _Appearance(
        round(line.size * 2) / 2,
        passage.text.isupper(),
        line.font.bold,
        not line.font.italic,
        line.font.name,
    )


def _unnumbered(text: str) -> str:
    number = _SECTION_NUMBER.match(text)
    return text[number.end() :] if number else text


def _level_from_number(passage: Passage) -> int:
    """The level that the passage's number implies: 2 for "2.1" or for the "B." under a "II."; 0 without a number."""
    if not (number := _SECTION_NUMBER.match(passage.text)):
        return 0
    is_lettered = number[1].isalpha() and number[2] == "." and not passage.text.isupper()
    depth = number[1].count(".") + 1
    if is_lettered and (passage.lines[0].font.italic or passage.lines[0].size < 10.5):  # not an appendix
        return depth + 1
    return depth + 2 if number[2] == ")" else depth
