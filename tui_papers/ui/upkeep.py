"""Look after the library from inside the app: add a source, refresh downloads, restore marks."""

from collections.abc import Callable
from functools import partial

from tui_papers.errors import PapersError
from tui_papers.library import shelf
from tui_papers.library.downloads.sites import EXAMPLES
from tui_papers.progress import Progress
from tui_papers.ui.browser import Browser, Job
from tui_papers.ui.dialog import Dialog, Option
from tui_papers.ui.draft import Draft


def _in_background(browser: Browser, change: Callable[[list[str], list[str]], None]) -> None:
    """Run a change to the sources, which lists what it has to tell and what went wrong."""
    library = browser.library
    if not library.collection.is_library:
        raise PapersError("This window shows files, not your library; run tui-papers with no path")
    told: list[str] = []
    problems: list[str] = []

    def work(progress: Progress) -> None:
        library.progress = progress
        change(told, problems)

    def done(_: None) -> None:
        (browser.fail if problems else browser.tell)("; ".join(told + problems[:3]))
        embed(browser)

    browser.jobs.append(Job(work, done, background="sources"))


def add_source(browser: Browser) -> None:
    def accept(typed: str) -> None:
        if not typed.strip():
            raise PapersError("Type a source, or take an example with tab")
        _in_background(
            browser,
            lambda told, problems: told.append(shelf.add(browser.library, typed.strip(), problems.append)),
        )

    draft = Draft()
    examples = [Option(example, partial(draft.set, example)) for example in EXAMPLES]
    hints = (("enter", "add"), ("tab", "take the example"), ("esc", "cancel"))
    browser.dialog = Dialog(
        "Add a conference, feed, URL or path", lambda _: examples, accept, "reader", hints, True, draft=draft
    )


def refresh(browser: Browser) -> None:
    def change(told: list[str], problems: list[str]) -> None:
        problems[:0] = shelf.refresh(browser.library, told.append, problems.append)

    _in_background(browser, change)


def embed(browser: Browser) -> None:
    """Embed the papers that are not yet, if the settings ask for search by meaning."""
    if browser.library.settings.semantic:
        browser.jobs.append(Job(browser.library.embed, lambda _: None, background="embedding"))


def restore_marks(browser: Browser) -> None:
    browser.tell(f"Restored: {browser.library.marks.restore()}")
    browser.library.follow_marks()
    browser.marks_changed_elsewhere()
