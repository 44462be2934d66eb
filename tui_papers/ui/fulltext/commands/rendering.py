"""Render the pictures in view, and then those of the next screen, in the background once the cursor rests."""

from collections.abc import Iterator
from functools import partial

from tui_papers.core.errors import FullTextError
from tui_papers.core.progress import Cancelled, Progress
from tui_papers.ui.fulltext.commands import page_pdf
from tui_papers.ui.fulltext.state import FullTextState, PictureRequest
from tui_papers.ui.fulltext.views.frame import slots
from tui_papers.ui.fulltext.views.pictures import support_of
from tui_papers.ui.fulltext.views.viewport import Viewport
from tui_papers.ui.state import State
from tui_papers.ui.terminal.graphics.images import CellImage, cell_image
from tui_papers.ui.window import IdleTask, Job, Window

_MAX_PICTURES = 48  # kept in memory for one paper


def _next_request(state: State, full_text: FullTextState) -> PictureRequest | None:
    """The first picture that is missing. One from the network waits until it is in view."""
    wanted = [slot.request for slot in slots(state, full_text)]
    if not full_text.printed:
        wanted += [
            request for request in Viewport(state, full_text).coming_pictures() if request.picture.page
        ]
    if full_text.pdf_load:  # The site takes one request at a time, and the PDF will have these too.
        wanted = [request for request in wanted if not request.picture.panels]
    return next((request for request in wanted[:_MAX_PICTURES] if request not in full_text.pictures), None)


def idle_tasks(state: State, full_text: FullTextState) -> Iterator[IdleTask]:
    if not support_of(state):
        return
    rendering, wanted = full_text.rendering, _next_request(state, full_text)
    if wanted and not rendering:
        yield 0.03, partial(_render_next, full_text=full_text)
    elif rendering and rendering.picture.panels and not full_text.is_rendering_unwanted:
        is_in_the_way = wanted.picture.panels != rendering.picture.panels if wanted else full_text.pdf_load
        if is_in_the_way:
            yield 0.03, partial(_give_up, full_text=full_text)


def _give_up(_: Window, full_text: FullTextState) -> None:
    """Stop waiting for a web page's images, which can take minutes. Those that have come are stored."""
    full_text.is_rendering_unwanted = True


def _render_next(window: Window, full_text: FullTextState) -> None:
    document, request = full_text.document, _next_request(window.state, full_text)
    if full_text.rendering or not document or not request:
        return

    def work(progress: Progress) -> CellImage | str | None:
        def report(*_: object) -> None:
            progress("", 0, None)  # This stops the job when the app quits, and leaves the footer alone.
            if full_text.is_rendering_unwanted or full_text not in window.state.modes:
                raise Cancelled

        try:
            bitmap = window.library.full_texts.render(
                document, request.picture, request.width, request.height, report
            )
        except FullTextError as error:
            return error.reason
        except Cancelled:
            return None
        return cell_image(bitmap, request.columns, request.rows, request.support, request.background)

    full_text.rendering, full_text.is_rendering_unwanted = request, False
    window.start_job(Job(work, partial(_finish, window, full_text, request), background="pictures"))


def _finish(
    window: Window, full_text: FullTextState, request: PictureRequest, outcome: CellImage | str | None
) -> None:
    """Keep the picture, or the reason why it failed. An outcome of None means that it was given up."""
    full_text.rendering = None
    if outcome:
        in_view = {slot.request for slot in slots(window.state, full_text)}
        for old in set(list(full_text.pictures)[:-_MAX_PICTURES]) - in_view:
            del full_text.pictures[old]
        full_text.pictures[request] = outcome
    if isinstance(outcome, str):
        page_pdf.replace_failed_images(window, full_text)
