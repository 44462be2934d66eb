"""Downloads a paper's full text: from its own links, and if none gives it, from an open copy elsewhere.

A "look-up" asks an outside service for links to an open copy. A "miss" is a remembered search that found none.
"""

import os
import re
from collections.abc import Iterable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from tui_papers.core.paper import Paper
from tui_papers.core.progress import Progress
from tui_papers.downloads import open_copies, waiting
from tui_papers.downloads.failure import BY_HAND, AccessDenied, Failure, Unavailable
from tui_papers.downloads.full_text_links import Link, links
from tui_papers.downloads.http import Client
from tui_papers.downloads.open_copies import LookUp
from tui_papers.downloads.session import Session
from tui_papers.fulltext import limits
from tui_papers.fulltext.document import Document
from tui_papers.fulltext.extraction import extract_first_pages, kind_of
from tui_papers.fulltext.limits import NoCopy, Unreadable
from tui_papers.fulltext.misses import Misses
from tui_papers.fulltext.ownership import title_appears_near_start

HTML_INTERVAL = 15.0  # seconds between requests, as arXiv's robots.txt asks
INTERVAL = 1.0  # seconds between requests for PDFs from one site


def site_turn(
    pace_folder: Path, host: str, progress: Progress, *, is_page: bool
) -> AbstractContextManager[object]:
    """Wait until the site may be asked for a PDF, or else for a web page or one of its images."""
    name, interval = (f"pages-{host}", HTML_INTERVAL) if is_page else (f"papers-{host}", INTERVAL)
    pace_folder.mkdir(parents=True, exist_ok=True)
    return waiting.turn(pace_folder, name, interval, lambda: progress(f"waiting, as {host} asks", 0, None))


class Fetched(NamedTuple):
    """A download that gave a paper."""

    link: Link
    document: Document
    is_complete: bool  # rather than only the first pages


class _Problem(NamedTuple):
    """Why a link or a look-up gave nothing."""

    reason: str
    is_temporary: bool = False  # A later try could succeed.


class Fetcher:
    """Fetches one paper or a batch. A look-up that is down or refuses us is not tried again within the batch.

    `pace_folder` holds the files that keep each site's rate limit. With `retry`, remembered misses are ignored.
    """

    def __init__(self, pace_folder: Path, misses: Misses, *, retry: bool = False) -> None:
        self._pace_folder, self._misses, self._retry = pace_folder, misses, retry
        self._outages: dict[LookUp, _Problem] = {}

    def fetch(self, paper: Paper, into: Path, progress: Progress) -> Fetched:
        """Save the paper's file as `into`. Raises `Unreadable`, which is `NoCopy` if there was nothing to download."""
        tried: dict[str, _Problem] = {}  # by URL
        if fetched := self._first_readable(links(paper), "", tried, into, progress):
            return fetched
        own_link_problems = list(tried.values())
        look_ups = open_copies.look_ups(paper.original)
        is_known_miss = not self._retry and paper in self._misses
        outages: list[_Problem] = []
        for look_up in [] if is_known_miss else look_ups:
            result = self._look_up(look_up, paper, progress)
            if isinstance(result, _Problem):
                outages.append(result)
            elif fetched := self._first_readable(
                result, paper.original.title and paper.title, tried, into, progress
            ):
                return fetched
        copy_problems = list(tried.values())[len(own_link_problems) :]
        if not is_known_miss and look_ups and not outages and not any(p.is_temporary for p in tried.values()):
            self._misses.add(paper)
        reasons = (
            _own_reason(paper, own_link_problems),
            _search_reason(look_ups, outages, copy_problems, was_missed=is_known_miss),
        )
        reason = (
            ", and ".join(filter(None, reasons)) or "it has no link, and no DOI or title to find a copy by"
        )
        raise Unreadable(reason) if tried or outages or paper.files else NoCopy(reason)

    def fetch_pdf(self, candidates: list[Link], into: Path, progress: Progress) -> Link:
        """Save the first of these links that gives a PDF as `into`, and return it. Raises `Unreadable`."""
        tried: dict[str, _Problem] = {}
        for link in candidates:
            if self._first_readable([link], "", tried, into, progress):
                if kind_of(into) == "pdf":
                    return link
                tried[link.url] = _Problem("its link gave a web page")
        raise Unreadable(_main_reason(list(tried.values())))

    def _look_up(self, look_up: LookUp, paper: Paper, progress: Progress) -> list[Link] | _Problem:
        if look_up in self._outages:
            return self._outages[look_up]
        try:
            with Session(
                f"asking {look_up.service} for an open copy", self._pace_folder, progress
            ) as session:
                return look_up.find(paper.original, session)
        except Failure as failure:
            reason = _problem(failure).reason
            problem = _Problem(
                reason if look_up.service in reason else f"{look_up.service}: {reason}", is_temporary=True
            )
            if isinstance(failure, AccessDenied | Unavailable):
                self._outages[look_up] = problem
            return problem

    def _first_readable(
        self,
        candidates: Iterable[Link],
        title: str,
        tried: dict[str, _Problem],
        into: Path,
        progress: Progress,
    ) -> Fetched | None:
        """Download links until one gives a paper that starts with `title`. Each failure is noted in `tried`.

        A damaged web page is taken only if no later link gives the paper.
        """
        damaged: tuple[Fetched, bytes] | None = None
        for link in candidates:
            if link.url in tried:
                continue
            try:
                self._download(link, into, progress)
                document, is_complete = extract_first_pages(into, progress)
            except Failure as failure:
                tried[link.url] = _problem(failure)
            except Unreadable as reason:
                tried[link.url] = _Problem(str(reason))
            else:
                if not title_appears_near_start(document, title):
                    tried[link.url] = _Problem("the file has another title")
                elif document.damage:
                    damaged = Fetched(link, document, is_complete), into.read_bytes()
                else:
                    return Fetched(link, document, is_complete)
        if not damaged:
            return None
        into.write_bytes(damaged[1])
        return damaged[0]

    def _download(self, link: Link, into: Path, progress: Progress) -> None:
        try:
            host = re.sub(r"[^\w.-]", "-", urlsplit(link.url).hostname or "")[:100]
        except ValueError:
            raise Unreadable("its link is malformed") from None
        max_bytes = limits.LARGEST_PAGE if link.is_page else limits.LARGEST
        mirror = os.environ.get("TUI_PAPERS_MIRROR", "")
        client = Client(f"fetching from {host}", progress, self._pace_folder, mirror, max_bytes)
        with site_turn(self._pace_folder, host, progress, is_page=link.is_page), into.open("wb") as file:
            client.get(link.url, file, is_page=link.is_page)


def _problem(failure: Failure) -> _Problem:
    """Describe a failed download, with its advice unless that advice was written for downloading a list of papers."""
    if failure.advice == BY_HAND or failure.status in (404, 410):
        return _Problem(str(failure), is_temporary=isinstance(failure, Unavailable) or failure.status == 406)
    return _Problem(f"{failure} ({failure.advice})", is_temporary=True)


def _own_reason(paper: Paper, problems: list[_Problem]) -> str:
    """Why the paper's own links and files gave nothing; "" if it has none."""
    if problems:
        return _main_reason(problems)
    return f"the file that its source names is not there ({paper.files[0]})" if paper.files else ""


def _search_reason(
    look_ups: list[LookUp], outages: list[_Problem], copies: list[_Problem], *, was_missed: bool
) -> str:
    """Why the search for an open copy gave nothing; "" if there was no search."""
    if copies:
        return f"an open copy was found but cannot be read: {_main_reason(copies)}"
    if outages:
        return "the search for an open copy failed: " + ", and ".join(
            dict.fromkeys(p.reason for p in outages)
        )
    if not look_ups:
        return ""
    asked = " or ".join(sorted({look_up.service for look_up in look_ups}, key=str.lower))
    return f"no open copy was found at {asked}{' when last asked' if was_missed else ''}"


def _main_reason(problems: list[_Problem]) -> str:
    """The first temporary problem's reason, since the user can try again; otherwise the last link's reason."""
    return next((problem for problem in problems if problem.is_temporary), problems[-1]).reason
