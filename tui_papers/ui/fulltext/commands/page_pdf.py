"""Give a paper that is read from a web page the pictures of its PDF, in the background."""

from collections.abc import Callable, Iterator
from functools import partial

from tui_papers.core.errors import FullTextError, PapersError
from tui_papers.core.progress import Cancelled, Progress
from tui_papers.fulltext.document import Document
from tui_papers.ui.drawing.layout import PaneName, layout
from tui_papers.ui.fulltext.commands import finding, scrolling
from tui_papers.ui.fulltext.state import FullTextState, LoadedText, PdfLoad
from tui_papers.ui.fulltext.views.pictures import support_of
from tui_papers.ui.fulltext.views.viewport import Viewport
from tui_papers.ui.state import State
from tui_papers.ui.window import IdleTask, Job, Window

_REST_SECONDS = 0.4  # longer than a held key takes to repeat, over SSH too


def idle_tasks(state: State, full_text: FullTextState) -> Iterator[IdleTask]:
    if _may_load(state, full_text):
        yield _REST_SECONDS, partial(_load_for_missing_figure, full_text=full_text)


def _may_load(state: State, full_text: FullTextState) -> bool:
    """Whether an arXiv page is shown with pictures, and its PDF has not been tried."""
    page = full_text.document
    if full_text.has_tried_pdf or not (page and page.lacks_pdf and page.is_arxiv_page):
        return False
    is_shown = state.full_text is full_text and PaneName.PAPER in layout(state) and not full_text.printed
    return bool(is_shown and support_of(state))


def _load_for_missing_figure(window: Window, full_text: FullTextState) -> None:
    if _may_load(window.state, full_text) and Viewport(window.state, full_text).has_missing_figure():
        _load(window, full_text)


def add_if_local(window: Window, full_text: FullTextState) -> None:
    """Use the PDF if it is on this machine."""
    page = full_text.document
    if (
        page
        and window.state.full_text is full_text
        and window.library.full_texts.has_pdf(full_text.paper, page)
    ):
        _load(window, full_text)


def request(window: Window, full_text: FullTextState, then: Callable[[], object]) -> None:
    """Get the PDF, and run `then` unless the user has gone on meanwhile. Asking again only replaces `then`."""
    load = full_text.pdf_load or _load(window, full_text)
    load.then, load.cursor, load.printed = then, full_text.cursor, full_text.printed


def cancel(window: Window, full_text: FullTextState) -> None:
    with scrolling.keeping_place(window.state, full_text):
        full_text.pdf_load = None


def _load(window: Window, full_text: FullTextState) -> PdfLoad:
    """Start the job, which stops when the paper is closed. It shows progress only while the user waits for it."""
    load, page, advice = PdfLoad(), full_text.document, f"{window.key('back')} cancels"
    with scrolling.keeping_place(window.state, full_text):
        full_text.pdf_load, full_text.has_tried_pdf, full_text.pdf_failure = load, True, ""

    def work(progress: Progress) -> Document | PapersError | None:
        def report(label: str, done: int, total: int | None) -> None:
            if full_text.pdf_load is not load or full_text not in window.state.modes:
                raise Cancelled
            progress(f"Getting the PDF ({advice}): {label}" if load.then else "", done, total)

        try:
            report("", 0, None)
            return page and window.library.full_texts.with_pdf(full_text.paper, page, report)
        except Cancelled:
            return None
        except PapersError as error:
            return error

    window.start_job(Job(work, partial(_finish, window, full_text, load), f"PDF of {full_text.paper.id}"))
    return load


def _finish(
    window: Window, full_text: FullTextState, load: PdfLoad, outcome: Document | PapersError | None
) -> None:
    if not outcome or full_text.pdf_load is not load or window.state.full_text is not full_text:
        return
    is_waiting = (full_text.cursor, full_text.printed) == (load.cursor, load.printed)
    with scrolling.keeping_place(window.state, full_text):
        full_text.pdf_load = None
        if isinstance(outcome, PapersError):
            full_text.pdf_failure = outcome.reason if isinstance(outcome, FullTextError) else str(outcome)
        else:
            _adopt(full_text, outcome)
    if not load.then:
        return
    if isinstance(outcome, PapersError):
        raise outcome
    if is_waiting and not (window.state.dialog or full_text.search.is_typing):
        load.then()
    else:
        window.show_message(f"The PDF is here: {window.key('compact')} shows any part as printed")


def replace_failed_images(window: Window, full_text: FullTextState) -> None:
    """Show the PDF's picture in place of each of the page's images that has turned out to be damaged."""
    if (page := full_text.document) and page.pdf_path and window.state.full_text is full_text:
        with scrolling.keeping_place(window.state, full_text):
            _adopt(full_text, page)


def _adopt(full_text: FullTextState, document: Document) -> None:
    """Show the same blocks with their new pictures, leaving out the page's images that have failed."""
    failed = {
        wanted.picture.panels for wanted, outcome in full_text.pictures.items() if isinstance(outcome, str)
    } - {()}
    blocks = (
        block._replace(pictures=block.pictures[1:])
        if len(block.pictures) > 1 and block.pictures[0].panels in failed
        else block
        for block in document.blocks
    )
    full_text.document = document._replace(blocks=tuple(blocks))
    full_text.text = LoadedText((full_text.text.blocks[0], *full_text.document.blocks))
    if (printed := full_text.printed) and printed.picture not in full_text.text.block_of_picture:
        full_text.printed = printed._replace(picture=full_text.text.pictures_of(full_text.cursor)[0])
    search, match = full_text.search, full_text.search.match
    finding.count(full_text)  # The text of a gap has changed.
    if match and match.nth < search.counts[match.block]:
        search.match = match
