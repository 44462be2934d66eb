"""Give a paper that is read from a web page the pictures of its PDF, in the background."""

from collections.abc import Callable
from functools import partial

from tui_papers.core.errors import FullTextError
from tui_papers.core.progress import Progress
from tui_papers.fulltext.document import Document
from tui_papers.ui.fulltext.state import FullTextState, LoadedText, PdfRequest
from tui_papers.ui.window import Job, Window


class _Cancelled(Exception):
    """Raised in the job's thread to stop it."""


def add_if_local(window: Window, full_text: FullTextState) -> None:
    """Use the PDF if it is on this machine. If that fails, asking for it will say why."""
    page, full_texts = full_text.document, window.library.full_texts
    if not (page and full_texts.has_pdf(full_text.paper, page)):
        return

    def work(progress: Progress) -> Document | None:
        def report(*_: object) -> None:
            progress("", 0, None)  # This stops the job when the app quits, and leaves the footer alone.
            if full_text.is_cancelled:
                raise _Cancelled

        try:
            return full_texts.with_pdf(full_text.paper, page, report)
        except (_Cancelled, FullTextError):
            return None

    window.start_job(Job(work, partial(_adopt, full_text), _job(full_text)))


def request(window: Window, full_text: FullTextState, then: Callable[[], object]) -> None:
    """Get the PDF, and run `then` unless the user has gone on meanwhile. Asking again only replaces `then`."""
    is_under_way, page = bool(full_text.pdf_request), full_text.document
    asked = full_text.pdf_request = full_text.pdf_request or PdfRequest()
    asked.then, asked.cursor, asked.printed = then, full_text.cursor, full_text.printed
    advice = f"{window.key('back')} cancels"
    if is_under_way or not page:
        return

    def work(progress: Progress) -> Document | FullTextError | None:
        def report(label: str, done: int, total: int | None) -> None:
            if full_text.pdf_request is not asked or full_text.is_cancelled:
                raise _Cancelled
            progress(
                f"Getting the PDF ({advice}): {label}" if full_text in window.state.modes else "", done, total
            )

        try:
            return window.library.full_texts.with_pdf(full_text.paper, page, report)
        except _Cancelled:
            return None
        except FullTextError as error:
            return error

    window.start_job(Job(work, partial(_finish, window, full_text, asked), _job(full_text)))


def _finish(
    window: Window, full_text: FullTextState, asked: PdfRequest, outcome: Document | FullTextError | None
) -> None:
    if full_text.pdf_request is not asked:
        return
    full_text.pdf_request = None
    if isinstance(outcome, FullTextError):
        raise outcome
    is_waiting = (full_text.cursor, full_text.printed) == (asked.cursor, asked.printed)
    _adopt(full_text, outcome)
    if not outcome or window.state.full_text is not full_text:
        return
    if is_waiting and not (window.state.dialog or full_text.search.is_typing):
        asked.then()
    else:
        window.show_message(f"The PDF is here: {window.key('compact')} shows any part as printed")


def _job(full_text: FullTextState) -> str:
    return f"PDF of {full_text.paper.id}"


def _adopt(full_text: FullTextState, document: Document | None) -> None:
    """Show the same blocks with their new pictures."""
    if not document:
        return
    full_text.document = document
    full_text.text = LoadedText((full_text.text.blocks[0], *document.blocks))
    if (printed := full_text.printed) and printed.picture not in full_text.text.block_of_picture:
        full_text.printed = printed._replace(picture=full_text.text.pictures_of(full_text.cursor)[0])
