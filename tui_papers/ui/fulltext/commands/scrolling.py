"""Move the cursor through an open paper, and scroll its text.

The cursor goes from block to block (a paragraph, heading, table and so on). The text scrolls only when the cursor
would leave the view, and then by a large step, since each scroll redraws the pane, which is slow over SSH.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from tui_papers.ui.dialogs.state import Option, Picker, filter_options
from tui_papers.ui.drawing.layout import PaneName, layout
from tui_papers.ui.fulltext.state import FullTextState, TextRow
from tui_papers.ui.fulltext.views.blocks import chosen_cells
from tui_papers.ui.fulltext.views.frame import outline_label, section_of
from tui_papers.ui.fulltext.views.pictures import is_figure, support_of
from tui_papers.ui.fulltext.views.viewport import Viewport
from tui_papers.ui.state import State
from tui_papers.ui.window import Notice, Window

_MAX_REPEATS = 200  # of one key, by a typed count
_MAX_JUMP_HISTORY = 100  # positions that `jump_back` can return to


def fit(state: State, full_text: FullTextState) -> None:
    """After each input, scroll so that the text fills the pane, with the cursor and any chosen citation in view."""
    if not support_of(state):
        full_text.printed = None
    if not full_text.text.blocks or PaneName.PAPER not in layout(state):
        return
    viewport = Viewport(state, full_text)
    full_text.top = full_text.top._replace(
        row=min(full_text.top.row, viewport.block_height(full_text.top.block) - 1)
    )
    if empty_rows := viewport.height - len(viewport.in_view()):
        full_text.top = viewport.offset_row(full_text.top, -empty_rows)
    if full_text.cited or full_text.cursor not in _blocks_in_view(viewport):
        reveal(viewport)


@contextmanager
def keeping_place(state: State, full_text: FullTextState) -> Iterator[None]:
    """Keep the cursor on its row of the screen while blocks change in height, also for each jump back."""
    places, before = [*full_text.jumps, (full_text.top, full_text.cursor)], Viewport(state, full_text)
    # The rows from the top down to the cursor's block or, if that starts above the top, down to its end. A picture
    # comes before its caption, so a block's text keeps its distance from the end.
    distances = [
        sum(map(before.block_height, range(top.block, cursor + (TextRow(cursor) < top)))) - top.row
        for top, cursor in places
    ]
    yield
    after = Viewport(state, full_text)
    *full_text.jumps, (full_text.top, _) = (
        (
            TextRow(cursor, max(0, after.block_height(cursor) - distance))
            if TextRow(cursor) < top
            else after.offset_row(TextRow(cursor), -distance),
            cursor,
        )
        for (top, cursor), distance in zip(places, distances, strict=True)
    )


def _blocks_in_view(viewport: Viewport) -> list[int]:
    """Return the block index of each visible row of text, or the top block's if only empty rows are visible."""
    return [index for index, row in viewport.in_view() if row < len(viewport.lines(index))] or [
        viewport.full_text.top.block
    ]


def reveal(viewport: Viewport) -> None:
    """Bring the chosen match or citation into view, or else the cursor's first row. A caption brings its figure."""
    full_text = viewport.full_text
    cells = chosen_cells(viewport.lines(full_text.cursor))
    target = TextRow(full_text.cursor, cells[0][0] if cells else 0)
    if target not in viewport.in_view():
        full_text.top = viewport.offset_row(target, -(viewport.height // 3))
        if is_figure(viewport.blocks[target.block]) and target.row < viewport.height:
            full_text.top = min(full_text.top, TextRow(target.block))


def _repeats(window: Window) -> range:
    """One item for each repeat that a typed count asks for, as in 5j."""
    return range(min(max(1, window.state.count), _MAX_REPEATS))


def down(window: Window, full_text: FullTextState) -> None:
    """Move to the next block, but first scroll through the rest of a block that runs out of view."""
    full_text.cited, viewport = None, Viewport(window.state, full_text)
    for _ in _repeats(window):
        if viewport.end_of(full_text.cursor) <= viewport.in_view()[-1]:
            full_text.cursor = min(full_text.cursor + 1, len(viewport.blocks) - 1)
        if viewport.end_of(full_text.cursor) > (last := viewport.in_view()[-1]):
            has_heading = full_text.cursor and viewport.blocks[full_text.cursor - 1].kind == "heading"
            starts = (
                TextRow(full_text.cursor - 1 if has_heading else full_text.cursor),
                TextRow(full_text.cursor),
            )
            full_text.top = next((start for start in starts if start > full_text.top), last)
            full_text.top = max(full_text.top, viewport.offset_row(starts[1], 1 - viewport.height))


def up(window: Window, full_text: FullTextState) -> None:
    """Move to the previous block, but first scroll back to the start of the present one."""
    full_text.cited, viewport = None, Viewport(window.state, full_text)
    for _ in _repeats(window):
        if TextRow(full_text.cursor) >= full_text.top:
            full_text.cursor = max(0, full_text.cursor - 1)
        if TextRow(full_text.cursor) < full_text.top:
            end = min(viewport.end_of(full_text.cursor), full_text.top)
            full_text.top = min(
                viewport.offset_row(end, 1 - viewport.height), viewport.offset_row(full_text.top, -1)
            )


def scroll(state: State, full_text: FullTextState, rows: int) -> None:
    """Scroll by rows. The cursor moves only if it would leave the view, or if the text can scroll no further."""
    full_text.cited, viewport = None, Viewport(state, full_text)
    old_top, last_block = full_text.top, len(viewport.blocks) - 1
    full_text.top = min(
        viewport.offset_row(old_top, rows),
        viewport.offset_row(viewport.end_of(last_block), 1 - viewport.height),
    )
    visible_blocks = _blocks_in_view(viewport)
    if full_text.top == old_top:
        full_text.cursor = visible_blocks[-1 if rows > 0 else 0]
    elif full_text.cursor not in visible_blocks or (rows > 0 and TextRow(full_text.cursor) < full_text.top):
        full_text.cursor = next(
            (index for index in visible_blocks if TextRow(index) >= full_text.top), visible_blocks[0]
        )


def scroll_pages(window: Window, full_text: FullTextState, pages: float) -> None:
    """Scroll by pages, backwards if negative."""
    full_text.cited = None
    rows = max(1, int((Viewport(window.state, full_text).height - 2) * abs(pages))) * len(_repeats(window))
    scroll(window.state, full_text, rows if pages > 0 else -rows)


def record_jump(full_text: FullTextState) -> None:
    """Remember the present position, for `jump_back`."""
    full_text.visited_float = None
    if full_text.jumps[-1:] != [(full_text.top, full_text.cursor)]:
        full_text.jumps[:] = [*full_text.jumps[-_MAX_JUMP_HISTORY:], (full_text.top, full_text.cursor)]


def jump(full_text: FullTextState, block: int) -> None:
    """Go to this block, and remember from where."""
    record_jump(full_text)
    go_to(full_text, block)


def look_at(full_text: FullTextState, block: int) -> None:
    """Jump to a float, from where Esc comes back."""
    jump(full_text, block)
    full_text.visited_float = block


def go_to(full_text: FullTextState, block: int) -> None:
    """Put this block at the top, with the cursor on it."""
    full_text.cursor = max(0, min(block, len(full_text.text.blocks) - 1))
    full_text.top, full_text.cited = TextRow(full_text.cursor), None


def jump_to_share(full_text: FullTextState, share: float) -> None:
    """Jump to this fraction of the paper's length."""
    jump(full_text, bisect_right(full_text.text.starts, share * full_text.text.starts[-1]) - 1)


def jump_back(_: Window, full_text: FullTextState) -> None:
    if not full_text.jumps:
        raise Notice("There is no jump to go back from")
    (full_text.top, full_text.cursor), full_text.cited = full_text.jumps.pop(), None
    full_text.visited_float = None


def to_section(_: Window, full_text: FullTextState, step: int) -> None:
    """Jump to the next (`step` is 1) or previous (-1) heading."""
    headings = full_text.text.headings
    index = (
        bisect_right(headings, full_text.cursor) if step > 0 else bisect_left(headings, full_text.cursor) - 1
    )
    if not 0 <= index < len(headings):
        raise Notice("This is the last section" if step > 0 else "This is the top")
    jump(full_text, headings[index])


def outline(window: Window, full_text: FullTextState) -> None:
    """Open a picker of the paper's headings."""
    starts = full_text.text.starts
    options = [
        Option(
            outline_label(full_text, index),
            partial(jump, full_text, index),
            f"{100 * starts[index] // starts[-1]}%",
        )
        for index in full_text.text.headings
    ]
    picker = Picker(
        "Outline",
        lambda typed: filter_options(typed, options),
        covers="reader",
        typing=True,
        hints=(("enter", "jump"), ("up down", "move"), ("esc", "cancel")),
    )
    picker.move(section_of(full_text, full_text.cursor))
    window.state.open(picker)
