"""Load a paper's text in the background, save the reading position, and attach a file as a paper's text."""

import os
import time
from bisect import bisect
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from tui_papers.core.errors import AlreadyAttachedError, FullTextError, PapersError
from tui_papers.core.paper import Paper
from tui_papers.core.progress import Cancelled, Progress
from tui_papers.fulltext.document import Block, Document
from tui_papers.query.syntax import Filter, parse
from tui_papers.ui.browse.commands.source_changes import paths_from
from tui_papers.ui.dialogs.state import Option, Prompt, question
from tui_papers.ui.fulltext.commands import finding, page_pdf
from tui_papers.ui.fulltext.state import FullTextState, LoadedText, TextRow
from tui_papers.ui.fulltext.views.frame import percent_read
from tui_papers.ui.keymap import Action
from tui_papers.ui.queue.commands import progress as queue_progress
from tui_papers.ui.text_input import TextInput
from tui_papers.ui.window import Job, Window

_KEY_WAIT_SECONDS = 1.5  # seconds for which keys typed ahead wait while a local file loads
_DRAWING_SECONDS = 0.05  # The rest of a paper waits, or it would delay the first screen.
_SCREENFUL_CHARACTERS = 1_500
Loaded = tuple[Document, bool]  # a document, and whether it is complete and not just the first pages


def _find_loading(window: Window, paper: Paper) -> FullTextState | None:
    """Return the paper's full-text state if its text is still loading."""
    current_record = window.library.with_mark
    return next(
        (
            full_text
            for full_text in window.pending.loading_texts
            if current_record(full_text.paper).id == current_record(paper).id
        ),
        None,
    )


def open_paper(window: Window, paper: Paper, groups: Mapping[str, Sequence[Action]]) -> None:
    """Show the paper, and start loading it unless that is under way."""
    if not (full_text := _find_loading(window, paper)):
        full_text = FullTextState(paper, groups, saved_position=window.library.full_texts.position(paper))
        percent = int(window.library.with_mark(paper).mark.progress or 0)
        if percent > window.library.full_texts.percent_read().get(paper.id, 0):
            full_text.percent_elsewhere = percent
        full_text.search.input.set(next(iter(parse(window.query).values(Filter.TEXT)), ""))
        load(window, full_text)
    window.library.record_viewed([paper])
    window.state.open(full_text)


def load(window: Window, full_text: FullTextState) -> None:
    """Load the first pages and then the rest, or everything at once if reading starts further in."""
    full_texts, paper = window.library.full_texts, full_text.paper
    retry, full_text.failure = bool(full_text.failure), ""
    starts_further_in = any(full_text.position) or full_text.percent_elsewhere or full_text.search.phrase
    if starts_further_in or full_text.text.blocks:
        _start(window, full_text, lambda progress: (full_texts.read(paper, progress, retry=retry), True))
    else:
        _start(window, full_text, partial(full_texts.read_first_pages, paper, retry=retry))


def _start(window: Window, full_text: FullTextState, read: Callable[[Progress], Loaded]) -> None:
    """Run `read` in a background job that stops if the user cancels, and pass its outcome to `_finish`."""
    is_reading = bool(full_text.text.blocks)  # Progress would then hide the footer's keys.

    def work(progress: Progress) -> Loaded | FullTextError | None:
        def report(label: str, done: int, total: int | None) -> None:
            if full_text.is_cancelled:
                raise Cancelled
            progress("" if is_reading else label, done, total)

        if is_reading:
            time.sleep(_DRAWING_SECONDS)
        try:
            report("", 0, None)
            return read(report)
        except Cancelled:
            return None
        except FullTextError as error:
            return error

    window.pending.loading_texts.add(full_text)
    is_local = not is_reading and window.library.full_texts.is_local(full_text.paper)
    done = partial(_finish, window, full_text)
    window.start_job(Job(work, done, f"full text {full_text.paper.id}", _KEY_WAIT_SECONDS if is_local else 0))


def _finish(window: Window, full_text: FullTextState, outcome: Loaded | FullTextError | None) -> None:
    """Show the loaded text or the error. An outcome of None means that loading was cancelled."""
    if outcome is None or full_text.is_cancelled:
        return
    window.pending.loading_texts.discard(full_text)
    is_open = full_text in window.state.modes
    if not isinstance(outcome, FullTextError):
        _show_document(window, full_text, *outcome)
        if not is_open and full_text.is_complete:
            window.show_message(f"Ready to read: {full_text.paper.title}")
    elif is_open and not full_text.text.blocks:
        full_text.failure = outcome.reason[:1].upper() + outcome.reason[1:]
    else:
        window.show_error(outcome)


def _show_document(window: Window, full_text: FullTextState, document: Document, is_complete: bool) -> None:
    """Show the loaded document. If it replaces its own first pages, the view stays at the same words."""
    old_blocks, blocks = full_text.text.blocks, (Block("heading", document.title), *document.blocks)

    def new_index(index: int) -> int:
        """Return the index of the new block that starts like this old block, or else the nearest valid index."""
        if not old_blocks:
            return max(0, min(index, len(blocks) - 1))
        candidates = (
            new for new, block in enumerate(blocks) if block.text[:60] == old_blocks[index].text[:60]
        )
        return min(candidates, key=lambda new: abs(new - index), default=min(index, len(blocks) - 1))

    top, cursor = map(new_index, full_text.position)
    full_text.jumps = [
        (TextRow(new_index(old.block), old.row), new_index(index)) for old, index in full_text.jumps
    ]
    if full_text.visited_float is not None:
        full_text.visited_float = new_index(full_text.visited_float)
    full_text.top, full_text.cursor, full_text.cited = TextRow(top, full_text.top.row), cursor, None
    full_text.text, full_text.is_complete = LoadedText(blocks), is_complete
    full_text.is_preprint, full_text.document = document.is_preprint, document
    if full_text.percent_elsewhere and not old_blocks:
        _go_to_percent(full_text, full_text.percent_elsewhere)
    if full_text.printed and full_text.printed.picture not in full_text.text.block_of_picture:
        pictures = full_text.text.pictures_of(cursor)
        full_text.printed = full_text.printed._replace(picture=pictures[0]) if pictures else None
    finding.count(full_text)
    if not old_blocks and window.state.full_text is full_text:
        finding.show(window.state, full_text)
        if document.notice:
            window.show_message(document.notice)
    if not is_complete:
        load(window, full_text)
    page_pdf.add_if_local(window, full_text)


def _go_to_percent(full_text: FullTextState, percent: int) -> None:
    """Show about the last screenful that was read. Another machine's file may have other blocks than this one."""
    starts = full_text.text.starts
    block = max(0, bisect(starts, starts[-1] * percent / 100 - _SCREENFUL_CHARACTERS) - 1)
    full_text.top, full_text.cursor = TextRow(block), block
    full_text.saved_position = full_text.position


def save_position(window: Window) -> None:
    """Store the exact position on this machine and, for a kept paper, the progress with its marks, which sync."""
    if (full_text := window.state.full_text) and full_text.position != full_text.saved_position:
        full_text.saved_position = full_text.position
        percent, library = percent_read(window.state, full_text), window.library
        library.full_texts.save_position(full_text.paper, full_text.position, percent)
        if percent:
            queue_progress.store(library, [full_text.paper])


def leave(window: Window, full_text: FullTextState) -> None:
    """Go back to the list. A paper that is loading goes on loading."""
    save_position(window)
    window.state.close(full_text)


def cancel(window: Window, full_text: FullTextState) -> None:
    """Go back to the list, and stop any loading."""
    full_text.is_cancelled = True
    window.pending.loading_texts.discard(full_text)
    leave(window, full_text)


def attach(window: Window, paper: Paper, groups: Mapping[str, Sequence[Action]]) -> None:
    """Ask for a file, attach it to the paper, and open it."""
    text_input = TextInput()

    def options(typed: str) -> list[Option]:
        paths = (
            path for path in paths_from(typed) if path.lower().endswith((os.sep, ".pdf", ".html", ".htm"))
        )
        return [Option(path, partial(text_input.set, path)) for path in paths]

    def done(warning: str) -> None:
        for full_text in filter(None, (window.state.full_text, _find_loading(window, paper))):
            # The position is in the old file. Marking it as saved stops `cancel` from saving it.
            full_text.saved_position = full_text.position
            cancel(window, full_text)
        open_paper(window, paper, groups)
        window.show_message(
            f"Attached, but {warning}" if warning else "Attached a copy of the file", is_error=bool(warning)
        )

    def accept(typed: str) -> None:
        path = _typed_path(typed)
        if not os.path.isfile(path):
            raise PapersError("There is no such file; type the path of a PDF or a saved web page")
        window.start_job(Job(partial(try_attaching, path), partial(done_or_ask, path)))

    def try_attaching(path: Path, progress: Progress) -> str | None:
        """Attach the file and return a warning, which may be empty; or None if a file is already attached."""
        with suppress(AlreadyAttachedError):
            return window.library.full_texts.attach(paper, path, progress)
        return None

    def done_or_ask(path: Path, warning: str | None) -> None:
        if warning is not None:
            done(warning)
            return
        replace = Job(partial(window.library.full_texts.attach, paper, path, replace=True), done)
        window.state.open(question("Replace the file that is attached?", partial(window.start_job, replace)))

    hints = (("enter", "attach"), ("tab", "complete"), ("esc", "cancel"))
    title = "Attach a PDF or a saved web page"
    window.state.open(Prompt(title, options, accept=accept, covers="reader", hints=hints, input=text_input))


def _typed_path(typed: str) -> Path:
    """The path that was typed. A file that is dropped on a terminal comes quoted, or with its spaces escaped."""
    spellings = (typed, typed.strip(), typed.strip().strip("'\""), typed.strip().replace("\\ ", " "))
    paths = [os.path.expanduser(spelling) for spelling in spellings]
    return Path(next(filter(os.path.isfile, paths), paths[0]))
