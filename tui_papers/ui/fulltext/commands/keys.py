"""Handle keys, clicks and pastes in an open paper.

Each action here borrows the id of one of the list's actions, and with it that action's keys, so that a user's
remapping holds here too. The id may therefore not describe it: "mark_read" (Space) turns the page.
"""

from collections.abc import Callable
from functools import partial

from tui_papers.core.paper import Paper
from tui_papers.text import one_line
from tui_papers.ui.browse.commands import marking, notes, sharing, tagging
from tui_papers.ui.browse.commands.moving import READER_STEP
from tui_papers.ui.citations.commands import citations
from tui_papers.ui.dialogs.state import Option, picker
from tui_papers.ui.drawing.layout import PaneName, size_of
from tui_papers.ui.fulltext.commands import citing, finding, loading, page_pdf, printed, scrolling
from tui_papers.ui.fulltext.state import FullTextState, SearchInPaper, links_of
from tui_papers.ui.fulltext.views.blocks import Highlights, chosen_cells
from tui_papers.ui.fulltext.views.frame import outline_in_view
from tui_papers.ui.fulltext.views.viewport import Viewport
from tui_papers.ui.keymap import Action
from tui_papers.ui.queue.commands import reading
from tui_papers.ui.window import Window

_SHARED_ACTIONS = ("help", "suspend")  # run exactly as in the list
_KEEP_PRINTED_VIEW = ("filters", "bookmark", "tags", "undo", "copy", "palette")  # The others close it.
_MAX_CLICKABLE_CITATIONS = 100  # citations of one block


def open_paper(window: Window, paper: Paper) -> None:
    loading.open_paper(window, paper, GROUPS)


def attach(window: Window, paper: Paper) -> None:
    loading.attach(window, paper, GROUPS)


def go_on(window: Window) -> None:
    reading.go_on(window, open_paper)


def _finish(window: Window, full_text: FullTextState) -> None:
    reading.offer_next(window, full_text.paper, partial(loading.cancel, window, full_text), open_paper)


def _turn_page(window: Window, full_text: FullTextState) -> None:
    """Page down or, on the last page of a paper in the queue, offer the next paper."""
    position, mark = (full_text.top, full_text.cursor), full_text.paper.mark
    scrolling.scroll_pages(window, full_text, pages=1)
    is_at_end = full_text.is_complete and (full_text.top, full_text.cursor) == position
    if is_at_end and mark.is_kept and not mark.read:
        _finish(window, full_text)


def _action(
    name: str, label: str, run: Callable[[Window, FullTextState], object], *, needs_text: bool = True
) -> Action:
    """An action for this screen. With `needs_text`, it does nothing until the text has loaded."""

    def act(window: Window) -> None:
        if (full_text := window.state.full_text) and (full_text.text.blocks or not needs_text):
            if name not in _KEEP_PRINTED_VIEW:
                full_text.printed = None
            run(window, full_text)

    return Action(name, "", label, act)


def _enter(window: Window, full_text: FullTextState) -> None:
    """Retry a failed load, follow the chosen link, choose the block's first link, or show a float as printed."""
    if full_text.failure:
        loading.load(window, full_text)
    elif full_text.cited:
        citing.follow(window, full_text, full_text.cited)
    elif full_text.text.blocks:
        block = full_text.text.blocks[full_text.cursor]
        if (
            (block.pictures or full_text.lacks_pdf)
            and (block.name or block.kind == "gap")
            and not links_of(block)
        ):
            printed.show(window, full_text)
        else:
            citing.step(window, full_text, 1)


def _left(window: Window, full_text: FullTextState) -> None:
    """Choose the previous citation if one is chosen, and otherwise go back to the list."""
    if full_text.cited:
        citing.step(window, full_text, -1)
    else:
        loading.leave(window, full_text)


def _escape(window: Window, full_text: FullTextState) -> None:
    """Cancel the PDF, or else close the citation, return from a float, clear the search or close the paper."""
    if full_text.awaits_pdf:
        page_pdf.cancel(window, full_text)
    elif full_text.cited:
        full_text.cited = None
    elif full_text.can_return:
        scrolling.jump_back(window, full_text)
    elif full_text.search.phrase and full_text.text.blocks:
        full_text.search = SearchInPaper()
    elif not window.state.count:
        loading.cancel(window, full_text)


def _match_or_note(window: Window, full_text: FullTextState, step: int) -> None:
    """Go to the next or previous match during a search. Otherwise edit the note, in $EDITOR if `step` is -1."""
    if full_text.search.match:
        finding.to_match(window, full_text, step)
    else:
        (notes.note if step > 0 else notes.note_in_editor)(window, window.library.with_mark(full_text.paper))


def _undo(window: Window, _: FullTextState) -> None:
    """Undo the last mark, but leave the list's cursor on this paper."""
    listing, cursor = window.state.listing, window.state.listing.cursor
    loading.save_position(window)
    marking.undo(window)
    if window.state.full_text:  # An undo that switches projects closes the paper.
        listing.cursor, window.pending.search = cursor, None


def _tags(window: Window, full_text: FullTextState) -> None:
    tagging.tags(window, [window.library.with_mark(full_text.paper)])


def _citations(window: Window, full_text: FullTextState) -> None:
    citations(window, [full_text.paper], partial(loading.leave, window, full_text))


def _copy(window: Window, full_text: FullTextState) -> None:
    blocks = full_text.text.blocks
    sharing.copy(
        window, [window.library.with_mark(full_text.paper)], blocks[full_text.cursor].plain if blocks else ""
    )


def _palette(window: Window, _: FullTextState) -> None:
    keys = window.state.config.keymap.keys
    options = [
        Option(action.label, partial(action.run, window), " ".join(keys(action.id)[:1]))
        for action in ACTIONS.values()
        if action.id != "palette"
    ]
    window.state.open(picker("Commands", options))


GROUPS = {
    "In a paper": (
        _action("down", "next paragraph", scrolling.down),
        _action("up", "previous paragraph", scrolling.up),
        _action("mark_read", "page down", _turn_page),
        _action("page_down", "page down", partial(scrolling.scroll_pages, pages=1)),
        _action("page_up", "page up", partial(scrolling.scroll_pages, pages=-1)),
        _action("scroll_down", "half a page down", partial(scrolling.scroll_pages, pages=0.5)),
        _action("scroll_up", "half a page up", partial(scrolling.scroll_pages, pages=-0.5)),
        _action("first", "top", lambda _, full_text: scrolling.jump_to_share(full_text, 0)),
        _action("last", "end", lambda _, full_text: scrolling.jump_to_share(full_text, 1)),
    ),
    "Find": (
        _action("other_pane", "outline", scrolling.outline),
        _action("next_view", "next section", partial(scrolling.to_section, step=1)),
        _action("previous_view", "previous section", partial(scrolling.to_section, step=-1)),
        _action("earlier", "back from a jump", scrolling.jump_back),
        _action("search", "search in it", finding.start, needs_text=False),
        _action("note", "next match, or note", partial(_match_or_note, step=1), needs_text=False),
        _action("note_in_editor", "previous, or $EDITOR", partial(_match_or_note, step=-1), needs_text=False),
        _action("read", "citation or mention", _enter, needs_text=False),
        _action("filters", "next figure; F back", partial(printed.to_float, step=1)),
        _action("compact", "as printed, and zoom", printed.show),
        _action("citations", "references, citations", _citations, needs_text=False),
    ),
    "Take further": (
        _action("select", "quote in my note", citing.quote),
        _action("bookmark", "keep, or unkeep", citing.bookmark, needs_text=False),
        _action("tags", "tags", _tags, needs_text=False),
        _action("undo", "undo", _undo, needs_text=False),
        _action("open", "open a link", citing.open_link, needs_text=False),
        _action("copy", "copy", _copy, needs_text=False),
        _action(
            "attach",
            "attach a file",
            lambda window, full_text: attach(window, full_text.paper),
            needs_text=False,
        ),
    ),
    "Leave": (
        _action("go_on", "finish, and read the next", _finish, needs_text=False),
        _action("palette", "all commands", _palette, needs_text=False),
        _action("list", "to the list", _left, needs_text=False),
        _action("whole", "to the list", loading.leave, needs_text=False),
        _action("back", "back, or cancel", _escape, needs_text=False),
        _action("quit", "close the paper", loading.cancel, needs_text=False),
    ),
}
ACTIONS = {action.id: action for group in GROUPS.values() for action in group}


def press(window: Window, full_text: FullTextState, key: str) -> None:
    keymap = window.state.config.keymap
    action = keymap.action(key)
    if full_text.printed and printed.press(window, full_text, full_text.printed, key):
        return
    if key == "F" and action not in ACTIONS and full_text.text.blocks:
        printed.to_float(window, full_text, -1)
    elif full_text.cited and action == "read" and key in ("l", "right"):
        citing.step(window, full_text, 1)
    elif action in ACTIONS:
        ACTIONS[action].run(window)
    elif action in _SHARED_ACTIONS:
        keymap.actions[action].run(window)


def paste(window: Window, full_text: FullTextState, text: str) -> None:
    full_text.printed = None
    if not full_text.search.is_typing:
        finding.start(window, full_text)
    full_text.search.input.insert(one_line(text))
    finding.search_again(window.state, full_text)


def wheel(window: Window, full_text: FullTextState, direction: int) -> None:
    if full_text.printed:
        printed.wheel(window, full_text, full_text.printed, direction)
    elif full_text.text.blocks:
        scrolling.scroll(window.state, full_text, direction * READER_STEP)


def click(window: Window, full_text: FullTextState, pane: PaneName, column: int, row: int) -> None:
    """Handle a click on the search line, the scroll bar, a heading of the outline, or the text and its citations."""
    state = window.state
    if not full_text.text.blocks or full_text.printed:
        return
    full_text.search.is_typing = False
    if pane is PaneName.TOP and row:
        finding.start(window, full_text)
    elif pane is PaneName.BAR:
        scrolling.jump_to_share(full_text, row / max(1, size_of(state, pane).height - 1))
    elif pane is PaneName.OUTLINE and (headings := outline_in_view(state, full_text)[row:]):
        scrolling.jump(full_text, headings[0])
    elif pane is PaneName.PAPER and (text_rows := (viewport := Viewport(state, full_text)).in_view()[row:]):
        (full_text.cursor, row), full_text.cited = text_rows[0], None
        for nth in range(min(len(links_of(viewport.blocks[full_text.cursor])), _MAX_CLICKABLE_CITATIONS)):
            cells = chosen_cells(viewport.lines(full_text.cursor, Highlights(citation=nth)))
            if any(row == cell_row and column - viewport.margin in columns for cell_row, columns in cells):
                citing.choose(window, full_text, nth)
                break


def reload_marks(window: Window, full_text: FullTextState) -> None:
    """Refresh the marks of the open paper and the cited paper, before drawing."""
    full_text.paper = window.library.with_mark(full_text.paper)
    if full_text.cited and full_text.cited.paper:
        full_text.cited = full_text.cited._replace(paper=window.library.with_mark(full_text.cited.paper))
