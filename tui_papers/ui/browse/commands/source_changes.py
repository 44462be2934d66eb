"""Add, remove, refresh and index sources in the background, and restore marks from a backup.

A source is a file, folder or download that the library reads papers from.
"""

import glob
import os
from collections.abc import Callable
from functools import partial
from itertools import islice

from tui_papers.core.progress import MessageCallback, Progress
from tui_papers.library import Source
from tui_papers.query.editing import spell
from tui_papers.query.syntax import Filter
from tui_papers.ui.browse.commands.searching import reload_marks, show_warnings
from tui_papers.ui.browse.state import SearchRequest
from tui_papers.ui.dialogs.state import Option, Prompt, picker, question
from tui_papers.ui.state import Focus
from tui_papers.ui.text_input import TextInput
from tui_papers.ui.window import Job, Notice, Window

SOURCES = "sources"  # Jobs that change the sources share this name, and so run one at a time.
_MAX_PATH_COMPLETIONS = 200
_HOME = os.path.join("~", "")
_NAME_THE_PATH = "Go on to name the folder or file; tab completes it"
_SOURCE_EXAMPLES = {
    "neurips:2026": "a conference: NeurIPS, ICML, ICLR, CVPR",
    "arxiv:cs.LG": "a feed of new papers",
    _HOME: "my PDFs, or a file such as refs.bib",
    "zotero": "my Zotero library",
    "acl:2024.acl-long": "a volume of the ACL Anthology",
    "pmlr:v235": "a volume of PMLR",
}


def require_library(window: Window) -> None:
    """Refuse a command that changes the library if the window is showing files that were opened by path."""
    if window.library.shows_files:
        raise Notice("This window shows files, not your library; run tui-papers with no path")


def _change_sources(
    window: Window,
    change: Callable[[Progress, MessageCallback], str],
    then: Callable[[], None] = lambda: None,
) -> None:
    """Start a job that changes the sources, and show its summary and first problems when it ends.

    `change` takes callbacks for progress and for problems, and returns the summary.
    """
    problems: list[str] = []

    def work(progress: Progress) -> str:
        return change(progress, problems.append)

    def done(outcome: str) -> None:
        window.show_message("; ".join(filter(None, [*problems[:3], outcome])), is_error=bool(problems))
        then()

    window.start_job(Job(work, done, background=SOURCES))


def paths_from(typed: str) -> list[str]:
    """Return the paths that start with the typed text, with `~/` left as typed; folders end with a separator."""
    found = islice(glob.iglob(glob.escape(os.path.expanduser(typed)) + "*"), _MAX_PATH_COMPLETIONS)
    paths = (os.path.join(path, "") if os.path.isdir(path) else path for path in found)
    if typed.startswith(_HOME):
        paths = (_HOME + path.removeprefix(os.path.expanduser(_HOME)) for path in paths)
    return sorted(filter(str.isprintable, paths))


def _show_added(window: Window, start: SearchRequest, old_sources: list[Source]) -> None:
    """Move the cursor to the first paper of a new source, if the user is in All and has not moved since `start`."""
    if start.query or window.position != start or window.state.modes != [Focus.LIST]:
        return
    for source in window.library.sources:
        if source not in old_sources and (
            papers := window.library.results(spell(Filter.SOURCE, source.label))
        ):
            window.search(SearchRequest("", papers[0].id))


def add_source(window: Window) -> None:
    require_library(window)
    text_input = TextInput()

    def start_from(example: str) -> None:
        text_input.set(example)
        window.show_message(_NAME_THE_PATH if example == _HOME else "Enter adds it, or change it first")

    def options(typed: str) -> list[Option]:
        """Offer only what extends the typed text, so that Tab never replaces a path with a download."""
        if not typed:
            return [Option(kind, partial(start_from, text), text) for text, kind in _SOURCE_EXAMPLES.items()]
        paths = paths_from(typed)
        examples = [example for example in _SOURCE_EXAMPLES if example.startswith(typed)]
        return [
            Option(text, partial(text_input.set, text), _SOURCE_EXAMPLES.get(text, ""))
            for text in paths or examples
        ]

    def accept(typed: str) -> None:
        if typed.strip() in ("", _HOME):
            raise Notice(_NAME_THE_PATH)
        show = partial(_show_added, window, window.position, list(window.library.sources))
        _change_sources(window, partial(window.library.loader.add_source, typed.strip()), show)

    hints = (("enter", "add"), ("tab", "complete"), ("esc", "cancel"))
    title = "Add papers: choose a kind, or type a path or URL"
    window.state.open(
        Prompt(
            title, options, accept=accept, covers="reader", hints=hints, input=text_input, has_examples=True
        )
    )


def remove(window: Window, spec: str) -> None:
    _change_sources(window, lambda progress, _: window.library.loader.remove_source(spec, progress))


def remove_source(window: Window) -> None:
    require_library(window)

    def confirm(spec: str, label: str) -> None:
        window.state.open(question(f"Remove {label}? Your marks stay.", partial(remove, window, spec)))

    options = [
        Option(source.label, partial(confirm, source.source, source.label))
        for source in window.library.sources
    ]
    window.state.open(picker("Remove the source", options))


def refresh_if_due(window: Window) -> None:
    if window.library.settings.auto_refresh and window.library.inbox.is_refresh_due:
        refresh(window, if_due=True)


def refresh(window: Window, *, if_due: bool = False) -> None:
    require_library(window)

    def change(progress: Progress, warn: MessageCallback) -> str:
        if if_due and not window.library.inbox.is_refresh_due:  # An earlier job has just refreshed.
            return ""
        reports: list[str] = []
        warnings: list[str] = []
        failures = window.library.loader.refresh(progress, reports.append, warnings.append)
        for problem in failures + warnings:
            warn(problem)
        return "; ".join(reports)

    _change_sources(window, change)


def reload_sources(window: Window) -> None:
    """Load the sources again, after another process has added or removed some."""
    library = window.library

    def change(progress: Progress, _: MessageCallback) -> str:
        library.loader.reload_sources(progress)
        return "The library's sources have changed"

    if window.state.online:  # Probably keeping an online result changed the sources, so stay silent.
        window.start_job(Job(library.loader.reload_sources, lambda _: None, background=SOURCES))
    else:
        _change_sources(window, change)


def index_the_rest(window: Window) -> None:
    """Replace the preview, an index of the first papers only, with the full index.

    Unless the user has moved meanwhile, then go to the inbox or to the view that the last run ended on.
    """
    start = window.position

    def done(_: None) -> None:
        state = window.state
        if window.position == start and state.modes == [Focus.LIST] and not window.pending.search:
            inbox, last_view = window.library.inbox, SearchRequest(*window.history.last_views.view)
            window.search(
                SearchRequest(inbox.query) if inbox.count and not state.config.picking else last_view
            )
        show_warnings(window)

    window.start_job(Job(window.library.loader.reload_sources, done, background=SOURCES, is_cpu_bound=True))


def restore_marks(window: Window) -> None:
    window.show_message(f"Restored: {window.library.stored_marks.restore()}")
    reload_marks(window)
