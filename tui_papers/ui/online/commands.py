"""Send the query to outside services such as arXiv, and show their replies as they arrive.

When the user keeps (bookmarks, tags or annotates) a result that came without an abstract, its abstract is fetched.
"""

from collections.abc import Sequence
from functools import partial

from tui_papers.core.errors import NothingToAskError
from tui_papers.core.paper import Paper
from tui_papers.core.progress import Progress
from tui_papers.ui.browse.commands import searching
from tui_papers.ui.browse.commands.source_changes import SOURCES
from tui_papers.ui.browse.state import SearchRequest
from tui_papers.ui.online.state import OnlineView
from tui_papers.ui.state import Focus
from tui_papers.ui.window import Job, Notice, Window

_MAX_OPEN_SEARCHES = 10  # how many earlier online searches stay open, for Esc to go back to


def search(window: Window) -> None:
    """Search online for the query. In an online list, the failed services are asked again."""
    state, previous_view = window.state, window.state.listing.online
    searching.require_full_index(window)
    if not window.query.strip():
        raise Notice(f"Type what to look for after {window.key('search')}, then press {window.key('online')}")
    try:
        started = window.library.online.start(window.query)
    except NothingToAskError as error:
        raise Notice(str(error)) from None
    if previous_view:
        searching.close_online(window, [previous_view])
        view = previous_view._replace(search=started)
    else:
        view = OnlineView(started, window.query, window.position.paper, len(window.history.trail))
    state.online.append(view)
    searching.close_online(window, state.online[:-_MAX_OPEN_SEARCHES])
    state.focus_on(Focus.LIST)
    window.history.last_views.add(window.query)
    window.search(SearchRequest(window.query))
    _await_reply(window, view, explains_failures=bool(previous_view))


def _await_reply(window: Window, view: OnlineView, *, explains_failures: bool) -> None:
    """Wait in a job for the next reply or failure, update the list, and repeat while any service is pending."""

    def done(_: None) -> None:
        if view not in window.state.online:
            return
        status = view.search.status
        _refresh(window, view)
        if status.waiting:
            _await_reply(window, view, explains_failures=explains_failures)
            return
        messages = [*_failures(window, view, in_full=explains_failures), *view.search.notes]
        if messages and window.state.listing.online is view:
            window.show_message("; ".join(messages))

    window.start_job(Job(view.search.advance, done, background=f"online {id(view)}"))


def _failures(window: Window, view: OnlineView, *, in_full: bool) -> list[str]:
    """Return each failed service's cause if `in_full`. Otherwise return a message only if no service answered."""
    status = view.search.status
    if in_full:
        return list(status.failures.values())
    return [] if status.replies else [f"No service answered; {window.key('online')} tries again"]


def _refresh(window: Window, view: OnlineView) -> None:
    """Show the search's papers as they are now, if its list is open. A pending search will do so by itself."""
    if not window.pending.search and searching.online_view(window.state.online, window.query) is view:
        window.pending.search = SearchRequest(window.query, keeps_cursor=True)


def complete_kept(window: Window, papers: Sequence[Paper]) -> None:
    """Fetch the missing abstracts of papers that the user has just kept from an online search."""
    library, views = window.library, list(window.state.online)
    problems: list[str] = []

    def work(lacking: list[Paper], progress: Progress) -> int:
        if fetched_count := library.fetch_online_abstracts(lacking, progress, problems.append):
            library.loader.reload_sources(progress)
            for view in views:
                view.search.reindex()
        return fetched_count

    def done(fetched_count: int) -> None:
        for view in views if fetched_count else ():
            _refresh(window, view)
        if problems:
            window.show_message(problems[0][0].upper() + problems[0][1:])

    if lacking := library.online.lacking_abstracts(papers):
        window.start_job(Job(partial(work, lacking), done, background=SOURCES))
