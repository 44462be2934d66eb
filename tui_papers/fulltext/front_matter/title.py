"""Finds the title: the most prominent block of text that is no journal's banner, and that has authors under it.

A "block" is a run of adjacent lines in one font size; the largest few are the candidates. A "banner" is a journal's
name or notice, and the "byline" is the list of authors. Multiples of a line's `size` are ems.
"""

import re
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from tui_papers.fulltext.doubts import UNKNOWN_GLYPH
from tui_papers.fulltext.front_matter.abstract import is_abstract_label
from tui_papers.fulltext.front_matter.authors import Byline, byline_under, is_list_of_names
from tui_papers.fulltext.front_matter.page import (
    FOOTNOTE_SIGNS,
    FrontPage,
    is_directly_below,
    is_long_line_of_words,
    is_superscript,
    letters_only,
    overlap,
    starts_the_body,
)
from tui_papers.fulltext.pdf.fonts import LINE_END_HYPHEN
from tui_papers.fulltext.pdf.lines import TextLine
from tui_papers.fulltext.pdf.scripts import SCRIPT_RATIO
from tui_papers.text.english import word_set

_MAX_CANDIDATES = 5  # blocks that are tried as the title
_MAX_LINES = 7  # in a title
_MAX_TITLE_LENGTH = 350  # characters in a title
_LARGE_FONT_RATIO = 1.12  # times the size of the body's text
# Matched with a line's letters alone, since banners are often letter-spaced.
_KIND_OF_ARTICLE = re.compile(
    r"(?:(?:original|research|regular|review|full|length|short|brief|rapid|invited|technical|special|issue|open|access"
    r"|articles?|papers?|reports?|letters?|communications?|notes?|case|study|protocol|investigation|contribution|mini"
    r"|editorial|perspectives?|accepted|author|manuscript|journal|preproofs?|preprint|draft|submission|inpress|working"
    r"|hhs|nih|public|checkforupdates|crossmark|sciencedirect|elsevier|springer|researchgate|series|no|nber|hal"
    r"|openscience|contents|references|highlights|graphicalabstract|info|forpeerreview|only|confidential|correspondence"
    r"|authors|affiliations?|inbrief|titlepage)\d*)+"
)
_BANNER = re.compile(
    r"(?i)https?:|www\.|@\w+\.\w|arxiv:|\bdoi\b|\bissn\b|©|\bvol\b\.? ?\d|^(?:the )?(?:\w+ ){0,2}"
    r"(?:journal|proceedings|annals) (?:of|on|for)\b|^(?:ieee|acm) trans"
    r"|^(?:published|submitted|accepted|under review|to appear) (?:as|in|to|at|for)\b"
    r"|^contents lists|^available online|^draft version|^(?:preprint )?typeset using"
    r"|^this is .*(?:version|copy|manuscript)|^running (?:head|title)|manuscript no\b"
    r"|^chapter \d+$|^\S*\d{3}\S*$"
    r"|^(?:the )?(?:university|department|faculty|school) of [\w ]+$|^european organi[sz]ation for"
)
_SMALL_WORDS = word_set("a an the and or but nor as at by for from in into of on to via with over under vs")


class Heading(NamedTuple):
    """A title and the authors under it."""

    title: str
    lines: list[TextLine]
    byline: Byline
    is_confirmed: bool  # The PDF's Title property agrees with it.


def heading_of(page: FrontPage, title_property: str) -> Heading | None:
    """The page's title and authors. The PDF's Title property counts only if the page shows the same words."""
    blocks = _candidate_blocks(page)
    if not blocks:
        return None
    if confirmed := _heading_matching_property(blocks, page, title_property):
        return confirmed
    for block in blocks:
        if block[0].size < 0.6 * blocks[0][0].size and len(_title_text(blocks[0], page).split()) > 3:
            break
        byline = byline_under(block[-1], page)
        if byline.names and not _has_title_between(block, byline.lines[0], blocks, page):
            return Heading(
                _title_text(_with_subtitle(block, byline, page), page), block, byline, is_confirmed=False
            )
        if len(_title_text(block, page).split()) > 4 and not byline.names:  # too long for a journal's name
            break
    large = (block for block in blocks[:2] if block[0].size > 1.25 * page.body_size)
    # Skip short blocks, which may be a journal's logo.
    first = next((block for block in large if len(_title_text(block, page)) > 15), blocks[0])
    is_prominent = (
        first[0].size > _LARGE_FONT_RATIO * page.body_size or first[0].font.bold or first[0].text.isupper()
    )
    return Heading(_title_text(first, page), first, Byline(), is_confirmed=False) if is_prominent else None


def is_unmistakable(heading: Heading, page: FrontPage) -> bool:
    """Whether a heading is a title even without authors or an abstract: long, large, and above running text."""
    is_large = bool(heading.lines) and heading.lines[0].size >= 1.2 * page.body_size
    is_high = is_large and heading.lines[0].baseline < page.height / 3
    is_section = re.match(r"(?:\d+|[IVX]+|[A-Z])[.\d]* ", heading.title) and not heading.title.startswith(
        "A "
    )
    return (
        is_high
        and not is_section
        and heading.title.count(" ") > 2
        and sum(is_long_line_of_words(line) for line in page.lines) > 10
    )


def _heading_matching_property(
    blocks: list[list[TextLine]], page: FrontPage, title_property: str
) -> Heading | None:
    """The block whose letters equal the PDF's Title property, if need be with one or two more lines; or None."""
    wanted = letters_only(title_property)
    for block in blocks if len(wanted) > 10 else ():
        after = page.lines[page.lines.index(block[-1]) + 1 :]
        for lines in (block, block + after[:1], block + after[:2]):
            if letters_only(text := _title_text(lines, page)) != wanted:
                continue
            byline = byline_under(lines[-1], page)
            if block is blocks[0] or (
                byline.names and not _has_title_between(block, byline.lines[0], blocks, page)
            ):
                is_better_spelled = lines is not block or all(line.text.isupper() for line in lines)
                title = title_property if is_better_spelled and not title_property.isupper() else text
                return Heading(title, lines, byline, is_confirmed=True)
    return None


def _candidate_blocks(page: FrontPage) -> list[list[TextLine]]:
    """The blocks of lines that could be the title, the largest first."""
    ends = (line.baseline for line in page.lines if is_abstract_label(line) or starts_the_body(line))
    # Near the top, "Abstract" or "Introduction" is a journal's name for a kind of article, and ends nothing.
    bottom = min([0.7 * page.height, *(end for end in ends if end > 0.12 * page.height)])
    blocks: list[list[TextLine]] = []
    for line in page.lines:
        if line.baseline >= bottom or line.size < 0.9 * page.body_size:
            continue
        if blocks and _continues_block(blocks[-1][-1], line, page):
            blocks[-1].append(line)
        elif not _KIND_OF_ARTICLE.fullmatch(letters_only(line.text)):
            blocks.append([line])
    likely = [block for block in blocks if len(block) <= _MAX_LINES and _may_be_title(block, page)]
    likely.sort(key=lambda block: (-round(block[0].size), not block[0].font.bold, block[0].baseline))
    return likely[:_MAX_CANDIDATES]


def _continues_block(above: TextLine, line: TextLine, page: FrontPage) -> bool:
    """Whether `line` continues the block that ends with `above`: close below it, in the same style, and no byline."""
    sizes = [
        max(word.size for word in one.words if not word.font.large or word is one.words[0])
        for one in (above, line)
    ]
    is_small_capitals = above.text.isupper() and line.text.isupper() and 0.78 < sizes[1] / sizes[0] < 0.82
    is_same_size = abs(above.size - line.size) < 0.4 or abs(sizes[0] - sizes[1]) < 0.4
    is_same_size |= is_small_capitals and line.size in {word.size for word in above.words}
    if not is_same_size or not is_directly_below(line, above, 2.5 if line.size < 15 else 2.1):
        return False
    if (
        above.fonts
        and line.fonts
        and above.font.bold != line.font.bold
        and above.fonts.isdisjoint(line.fonts)
    ):
        return False
    is_set_apart = line.font != above.font or not is_directly_below(line, above, 1.5)
    may_be_names = is_set_apart or (line.size < 1.3 * page.body_size and re.search(r",|\b[A-Z]\.", line.text))
    return not (may_be_names and is_list_of_names(line, page)) and not _BANNER.search(above.text)


def _may_be_title(block: list[TextLine], page: FrontPage) -> bool:
    first = block[0]
    if first.size < _LARGE_FONT_RATIO * page.body_size and not (first.font.bold or first.text.isupper()):
        # A manuscript may have one font throughout, so accept a plain line near the top with names under it.
        under = (
            page.below(block[-1])[:1]
            if first.baseline < page.height / 4 and first.text.count(" ") > 2
            else []
        )
        if not (under and is_list_of_names(under[0], page)):
            return False
    footnote_marks = sum(
        is_superscript(word, first) and word.text[0].isdecimal() for word in first.words[:-3]
    )
    may_be_names = footnote_marks or (first.size < 1.25 * page.body_size and first.text.count(",") > 1)
    if footnote_marks > 2 or (may_be_names and is_list_of_names(first, page)):
        return False
    text = " ".join(line.text for line in block)
    letter_count = sum(map(str.isalpha, text))
    if letter_count < max(4, len(text) / 2) or len(text) > _MAX_TITLE_LENGTH or _BANNER.search(text):
        return False
    return UNKNOWN_GLYPH not in text[:-2] and not (len(text) < 90 and _names_the_journal(block, text, page))


def _names_the_journal(block: list[TextLine], text: str, page: FrontPage) -> bool:
    """Whether the page also has this text before a volume's number, or right above the journal's web address."""
    if re.search(rf"(?im)^{re.escape(text)}[,| ]+(?:\(\d{{4}}\)|vol|(?:\d+|x+) ?[(,:;])", page.text):
        return True
    under = next((line for line in page.below(block[-1]) if overlap(line, block[-1])), None)
    return bool(under and re.match("journalhomepage|www", letters_only(under.text)))


def _has_title_between(
    block: list[TextLine], first_author_line: TextLine, blocks: list[list[TextLine]], page: FrontPage
) -> bool:
    """Whether the block is a banner, with the real title between it and the authors. A subtitle would be nearer."""
    for other in blocks:
        if (
            block[-1].baseline < other[0].baseline < first_author_line.baseline - 2
            and other[0].size > first_author_line.size
        ):
            is_far = other[0].baseline - block[-1].baseline > 2.6 * other[0].size
            if (
                is_far
                and len(_title_text(other, page)) > len(_title_text(block, page))
                and other[0].size > _LARGE_FONT_RATIO * page.body_size
            ):
                return True
    return False


def _with_subtitle(block: list[TextLine], byline: Byline, page: FrontPage) -> list[TextLine]:
    """The block, plus the lines of its subtitle if it ends in a colon."""
    if not block[-1].text.endswith(":"):
        return block
    under = [line for line in page.below(block[-1]) if line.baseline < byline.lines[0].baseline - 2]
    return block + list(takewhile(lambda line: line.size == under[0].size, under))


def _title_text(lines: list[TextLine], page: FrontPage) -> str:
    """The title in these lines, without footnote marks, and in mixed case if it is set in capitals."""
    lines = [_without_badge(lines[0]), *lines[1:]]
    words = lines[-1].words
    while len(words) > 1 and is_superscript(words[-1], lines[-1]):
        words = words[:-1]
    lines[-1] = TextLine(words, 0)
    if all(line.text.isupper() or not line.fonts for line in lines):
        size = max(word.size for line in lines for word in line.words)
        lines = [_small_capitals_lowered(line, size) for line in lines]
    is_hyphenated = any(line.text.endswith(("-", "–", "—", "/", LINE_END_HYPHEN)) for line in lines)
    text = page.joined(lines) if is_hyphenated else " ".join(line.text for line in lines)
    text = re.sub(r"(?i)^(?:full )?title: ", "", text).rstrip(f"{FOOTNOTE_SIGNS[:-1]}{UNKNOWN_GLYPH}^, ")
    return _in_mixed_case(text, page) if text.isupper() else text


def _without_badge(line: TextLine) -> TextLine:
    """The line without a smaller label beside the title, such as "OPEN"."""
    badge = list(takewhile(lambda word: word.size < SCRIPT_RATIO * line.size, line.words))
    is_badge = _KIND_OF_ARTICLE.fullmatch(letters_only("".join(word.text for word in badge)))
    return TextLine(line.words[len(badge) :], 0) if is_badge else line


def _small_capitals_lowered(line: TextLine, size: float) -> TextLine:
    words = [
        replace(word, text=word.text.lower(), size=size)
        if word.size < SCRIPT_RATIO * size and abs(word.baseline - line.baseline) < 0.5
        else word
        for word in line.words
    ]
    return TextLine(words, 0)


def _in_mixed_case(title: str, page: FrontPage) -> str:
    """Capitalise each main word, but spell an acronym or a method's name as the page's sentences do."""
    sentences = " ".join(line.text for line in page.lines if not line.text.isupper())
    spellings = {word.upper(): word for word in re.findall(r"\b\w+[A-Z]\w*", sentences)}

    def cased(found: re.Match[str]) -> str:
        word, is_first = found[0], not found.start() or title[: found.start()].endswith((": ", ". ", "? "))
        if word.lower() in _SMALL_WORDS:
            return word.capitalize() if is_first else word.lower()
        if word in spellings and word.lower() not in page.ordinary_words:
            return str(spellings[word])
        return (
            word if re.fullmatch(r"[IVX]+|[^AEIOUY]+|.*\d.*", word) and word.isascii() else word.capitalize()
        )

    return re.sub(r"\w+(?:['’]\w+)?", cased, title)
