"""Collect the idle tasks: commands that run once no input has come for a while.

The app asks for the tasks after each drawing, and starts a timer for each. The next drawing cancels the timers.
"""

from collections.abc import Iterator

from tui_papers.ui.browse.commands import completion, lingering, meaning, searching
from tui_papers.ui.explore.commands import mining
from tui_papers.ui.projects.commands import upkeep
from tui_papers.ui.recommend import commands as recommend
from tui_papers.ui.state import State
from tui_papers.ui.window import IdleTask


def tasks(state: State) -> Iterator[IdleTask]:
    """Yield each task that is due as a pair: the seconds without input to wait for, and the command to run then."""
    for feature in (recommend, completion, mining, upkeep, searching, meaning):
        yield from feature.idle_tasks(state)
    if (links := state.listing.results.links) and links.unread and not state.listing.is_reading_references:
        from tui_papers.ui.citations.commands import read_reference_lists

        yield 0.1, read_reference_lists
    if state.dialog:
        from tui_papers.ui.explore.commands import explorer

        yield from explorer.idle_tasks(state)
    if state.full_text:
        from tui_papers.ui.fulltext.commands import page_pdf, rendering

        yield from rendering.idle_tasks(state, state.full_text)
        yield from page_pdf.idle_tasks(state, state.full_text)
    if state.full_text and state.full_text.position != state.full_text.saved_position:
        from tui_papers.ui.fulltext.commands.loading import save_position

        yield 2, save_position
    yield from lingering.idle_tasks(state)
