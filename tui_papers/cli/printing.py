"""Print papers, for a terminal or for a pipe."""

import os
import sys
import textwrap
from collections.abc import Iterable
from typing import Any

import click

from tui_papers.cli.output import is_terminal
from tui_papers.describe import byline, details, joined, standing
from tui_papers.paper import Paper
from tui_papers.search.highlight import Highlighter


def _styled(text: str, **style: Any) -> str:
    return click.style(text, **style) if text and is_terminal(1) and not os.environ.get("NO_COLOR") else text


def _width() -> int:
    return max(40, min(os.get_terminal_size(1).columns or 100, 120)) if os.isatty(1) else 100


def _highlighted(text: str, highlighter: Highlighter, **style: bool) -> str:
    parts, done = [], 0
    for start, end in highlighter.spans(text) if is_terminal(1) else ():
        parts += [_styled(text[done:start], **style), _styled(text[start:end], fg="yellow", bold=True)]
        done = end
    return "".join(parts) + _styled(text[done:], **style)


def _wrapped(text: str) -> str:
    wrapper = textwrap.TextWrapper(min(_width(), 100), break_long_words=False, break_on_hyphens=False)
    return "\n".join(map(wrapper.fill, text.split("\n")))


def as_json(papers: Iterable[Paper]) -> None:
    from tui_papers.writers.rows import lines  # Launch does not pay for the writers.

    sys.stdout.writelines(lines(papers, ascii_only=not sys.stdout.encoding.lower().startswith("utf")))


def as_list(papers: Iterable[Paper], highlighter: Highlighter) -> None:
    """Each paper on a line that starts with its id; under it, any matching words that the line does not show."""
    apart = False
    for paper in papers:
        if paper.near and not apart:
            apart = True
            print(_styled("close matches:", dim=True))
        facts = joined(byline(paper, highlighter.spans), "derived title" * paper.title_derived)
        title = "* " * paper.mark.bookmarked + _highlighted(paper.title, highlighter, bold=True)
        aside = _highlighted(f" ({facts})", highlighter, dim=True) if facts else ""
        print(f"{_styled(paper.id, dim=True)}  {title}{aside}")
        indent = len(paper.id) + 2
        for text in (paper.abstract, paper.mark.note):
            if excerpt := highlighter.excerpt(text, _width() - indent - 3, besides=f"{paper.title} {facts}"):
                print(" " * indent + _highlighted(excerpt, highlighter))


def whole(paper: Paper) -> str:
    mark = paper.mark
    heading = [
        _styled(_wrapped(paper.title), bold=True),
        _wrapped(joined(*paper.authors)),
        joined(*standing(paper)),
    ]
    facts = [
        ("marked", joined(*mark.flags)),
        ("tags", joined(*mark.tags)),
        ("note", mark.note),
        *details(paper),
    ]
    table = [
        _styled(f"{name:<10}", dim=True) + text.replace("\n", "\n" + " " * 10) for name, text in facts if text
    ]
    blocks = ("\n".join(filter(None, heading)), _wrapped(paper.abstract), "\n".join(table))
    return "\n\n".join(filter(None, blocks))
