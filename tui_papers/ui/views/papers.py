"""Draw the list of papers and the reader."""

from collections.abc import Callable
from functools import lru_cache

from rich.style import Style

from tui_papers.describe import byline, details, joined, slot, standing, when
from tui_papers.paper import Paper
from tui_papers.search.highlight import Highlighter
from tui_papers.search.query import parse
from tui_papers.text import styled
from tui_papers.ui.browser import Browser
from tui_papers.ui.lines import (
    NO_STYLE,
    Line,
    Piece,
    clipped,
    indented,
    painted,
    sliced,
    spread,
    width_of,
    wrapped,
)
from tui_papers.ui.look import Look

PROSE_WIDTH = 88
_GUTTER = 4
_BLANK = (" ", NO_STYLE)
_MOST_AUTHORS = 30
_NO_TIME = "no time given"


def _marked(
    browser: Browser, look: Look, text: str, base: Style = NO_STYLE, source: str = "", shortest: int = 1
) -> Line:
    """Text with the styles of its `source`, the user's standing interests, and the query's matches."""
    rendered = styled(source)
    spans = [(a, b, look.markup[style]) for a, b, style in rendered.spans] if rendered.text == text else []
    spans += [(a, b, look.interest) for a, b in browser.interests.spans(text)]
    spans += [
        (a, b, look.quiet_match if base is look.dim else look.match)
        for a, b in browser.results.highlighter.spans(text, shortest_prefix=shortest)
    ]
    return painted(look, text, base, spans)


@lru_cache(256)
def _why(highlighter: Highlighter, title: str, others: tuple[str, ...], width: int) -> str:
    """The words that matched, where the title does not show them all."""
    if highlighter.covers(title):
        return ""
    return next(filter(None, (highlighter.excerpt(text, width, besides=title) for text in others)), "")


def why(browser: Browser, paper: Paper, width: int) -> str:
    results = browser.results
    if results.reason:
        return results.reason(paper)
    others = (paper.abstract, paper.mark.note, ", ".join(paper.keywords))
    return _why(results.highlighter, " ".join((paper.title, *paper.authors[:200])), others, width)


def rows_are_tall(browser: Browser, height: int) -> bool:
    """With room for it, a search or a schedule gives each paper a second line."""
    results = browser.results
    return height >= 16 and bool(results.highlighter or results.reason or "sort:" in results.query)


def _sign(look: Look, paper: Paper) -> Piece:
    mark = paper.mark
    signs = (
        (mark.bookmarked, "★", look.star),
        (mark.dismissed, "×", look.error),
        (mark.read, "·", look.dim),
        (paper.new, "+", look.tag),
    )
    return next(((look.text(sign), style) for holds, sign, style in signs if holds), _BLANK)


def _row(browser: Browser, look: Look, place: int, width: int, tall: bool) -> list[Line]:
    paper = browser.results[place]
    mark, here = paper.mark, place == browser.cursor
    bar = (look.text("▌"), look.dim if browser.focus == "reader" else look.accent) if here else _BLANK
    gutter = [bar, _sign(look, paper), _BLANK, ("~", look.dim) if paper.title_derived else _BLANK]
    base = look.heading if here else look.dim if mark.read or mark.dismissed else NO_STYLE
    title = _marked(browser, look, paper.title, base)
    labels = " ".join([*("✎" * bool(mark.note)), *(f"#{tag}" for tag in mark.tags)])
    tags = clipped(look, painted(look, labels, look.tag), width // 3)
    is_schedule = "sort:time" in browser.results.query
    if not tall:
        time = painted(look, joined(when(paper), paper.place) or _NO_TIME, look.dim)
        return [
            spread(look, gutter + title, clipped(look, time, width // 2) if is_schedule else tags, width - 1)
        ]

    room = width - _GUTTER - 1
    matches = browser.results.highlighter.spans
    text = (slot(paper) or _NO_TIME) if is_schedule else why(browser, paper, room - 2)
    if not text and width_of(title) > room and matches(paper.title) and not matches(" ".join(paper.authors)):
        first = wrapped(title, room - 1)[0]  # The title is why it matched, so all of it is worth the room.
        title, second = first, sliced(title, sum(len(part) for part, _ in first), len(paper.title) * 10)
    else:
        second = _marked(browser, look, text or byline(paper, matches), look.dim, shortest=3)
    below = [bar, (" " * (_GUTTER - 1), NO_STYLE), *second]
    return [clipped(look, gutter + title, width - 1), spread(look, below, tags, width - 1)]


def paper_list(browser: Browser, look: Look, width: int, height: int) -> list[Line]:
    results = browser.results
    browser.drawn_rows = []
    if not results:
        return _advice(browser, look, width)
    tall = rows_are_tall(browser, height)
    rows = browser.page_rows = max(1, (height - bool(results.near)) // (1 + tall))
    if not 0 <= browser.top <= browser.cursor < browser.top + rows:
        browser.top = browser.cursor - rows // 2  # In jumps: scrolling by one row would send every row anew.
    browser.top = max(0, min(browser.top, len(results) - rows))
    lines: list[Line] = []
    for place in range(browser.top, min(len(results), browser.top + rows)):
        if place == max(results.count, browser.top) and height > 1:
            label = "close matches" if results.count else "no paper has every word; close matches"
            lines.append(clipped(look, painted(look, f" ── {label} ──", look.dim), width))
        lines += _row(browser, look, place, width, tall)
        browser.drawn_rows += [place] * (len(lines) - len(browser.drawn_rows))
    return lines


def _advice(browser: Browser, look: Look, width: int) -> list[Line]:
    """What to do when the list is empty."""
    key: Callable[[str], str] = browser.keymap.key
    query = browser.results.query.strip()
    back = f"{key('back')} goes back."
    if not len(browser.library.scope.index):
        heading, steps = (
            "Your library is empty",
            f"Press {key('palette')} and choose “add”, or quit and run:\ntui-papers add bundled",
        )
    elif query == "is:bookmarked" or (
        "like:bookmarks" in query and not browser.library.scope.marked["bookmarked"]
    ):
        heading, steps = "No bookmarks yet", f"Press {key('bookmark')} on a paper to keep it. {back}"
    elif not query:
        heading, steps = (
            "Every paper is dismissed",
            f"Press {key('search')} and type is:dismissed to see them.",
        )
    else:
        fewer = "fewer words" if parse(query).is_plain else "fewer words or filters"
        clear = "ctrl+u clears the search." if browser.focus == "search" else back
        heading, steps = "No matches", f"{browser.results.hint or f'Try {fewer}.'}\n{clear}"
    text = [*painted(look, f"\n{heading}\n", look.bold), *painted(look, steps, look.dim)]
    return indented(wrapped(text, width - 4), 3)


def reader(browser: Browser, look: Look, width: int, *, explain: bool) -> list[Line]:
    """The whole paper. `explain` puts the matching words on top, where the list has no room for them."""
    paper = browser.paper
    if not paper:
        return []
    margin = 2 if width > 50 else 1
    width = min(width - 2 * margin, PROSE_WIDTH)
    authors = ", ".join(paper.authors[:_MOST_AUTHORS])
    if len(paper.authors) > _MOST_AUTHORS:
        authors += f" and {len(paper.authors) - _MOST_AUTHORS} more"
    mark = paper.mark
    marks = [
        ("★ bookmarked" * mark.bookmarked, look.star),
        ("✓ read" * mark.read, look.dim),
        ("× dismissed" * mark.dismissed, look.error),
    ]
    marks += [(f"#{tag}", look.tag) for tag in mark.tags]
    facts = " · ".join(standing(paper)).replace("title derived", "~ title derived")

    heading = [
        _marked(
            browser,
            look,
            paper.title,
            look.heading if browser.focus == "reader" else look.bold,
            paper.original.title,
        ),
        _marked(browser, look, authors, shortest=3),
        painted(look, facts, look.dim),
        painted(look, slot(paper), look.dim),
        [piece for text, style in marks if text for piece in painted(look, f"{text}  ", style)],
        _marked(browser, look, mark.note and f"✎ {mark.note}", look.tag, shortest=3),
        _marked(browser, look, why(browser, paper, width - 2), look.dim, shortest=3) if explain else [],
    ]
    lines = [line for part in heading if part for line in wrapped(part, width)]
    abstract = _marked(browser, look, paper.abstract, source=paper.original.abstract, shortest=3)
    lines += [[], *wrapped(abstract or painted(look, "The source has no abstract.", look.dim), width), []]
    topics = ", ".join(browser.library.scope.topics.of(paper))
    for name, value in [("topics", topics)] * bool(topics) + details(paper):
        style = look.accent if value.startswith("http") else look.dim
        first, *rest = wrapped(
            _marked(browser, look, value, style, shortest=3)
            if name == "keywords"
            else painted(look, value, style),
            width - 9,
        )
        lines += [[(f"{name:<9}", look.dim), *first], *indented(rest, 9)]
    return indented(lines, margin)
