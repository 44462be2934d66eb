"""Decide which blocks show a picture in the flow of the text, and how many cells it takes.

A picture's size is known before it is rendered, so its rows are reserved and the text does not move when it comes.
"""

from collections.abc import Sequence
from itertools import takewhile
from math import ceil
from typing import NamedTuple

from tui_papers.fulltext.document import Block, Picture
from tui_papers.ui.drawing.styles import styles_of
from tui_papers.ui.fulltext.state import PictureRequest
from tui_papers.ui.state import State
from tui_papers.ui.terminal.desktop import over_ssh
from tui_papers.ui.terminal.graphics.kitty import MAX_ROWS
from tui_papers.ui.terminal.graphics.support import Support

_POINTS_A_ROW = 10  # At this scale, a paper's print is about as large as the terminal's.
_ROWS_AROUND_A_FIGURE = 10  # the header, the footer and the start of the caption


class Slot(NamedTuple):
    """The place of some rows of a picture, counted from the corner of the text pane."""

    request: PictureRequest
    rows: range
    x: int
    y: int


def support_of(state: State) -> Support | None:
    """How the terminal shows pictures, or None if it shows none."""
    support = state.terminal.graphics
    return support if support and support.protocol else None


def is_figure(block: Block) -> bool:
    return block.kind == "caption" and block.name.startswith("figure")


def _needs_picture(block: Block) -> bool:
    """Whether the block is a figure's caption, or has missing or doubtful text for which one picture can stand."""
    is_unsure = block.kind == "gap" or (block.is_doubtful and block.kind in ("formula", "table", "code"))
    is_one_piece = bool(block.pictures) and (len(block.pictures) == 1 or not block.pictures[0].page)
    return bool(block.pictures) if is_figure(block) else is_unsure and is_one_piece


def _shows_picture(blocks: Sequence[Block], index: int) -> bool:
    """Whether this block shows its picture. The blocks of a float share one, which only the first in need shows."""
    earlier = (blocks[at] for at in reversed(range(index)))
    sharing = takewhile(lambda other: other.pictures == blocks[index].pictures, earlier)
    return _needs_picture(blocks[index]) and not any(map(_needs_picture, sharing))


def background_of(state: State) -> str:
    """The colour behind the text as #rrggbb, or "" if it is unknown."""
    of_theme = styles_of(state).plain.bgcolor
    return of_theme.get_truecolor().hex if of_theme else state.terminal.background


def fitted_scale(picture: Picture, support: Support, columns: int, rows: int, zoom: float = 1) -> float:
    """The pixels a point at which the picture fits in so many cells, but at most `zoom` times the flow's scale."""
    (width, height), (cell_width, cell_height) = picture.size, support.cell
    return min(
        zoom * cell_height / _POINTS_A_ROW,
        support.usable_columns(columns) * cell_width / max(1, width),
        min(rows, MAX_ROWS) * cell_height / max(1, height),
    )


def request_at(picture: Picture, support: Support, scale: float, background: str) -> PictureRequest:
    """A request for the picture at so many pixels a point, in the fewest cells that hold it."""
    width, height = (max(1, int(points * scale)) for points in picture.size)
    columns, rows = ceil(width / support.cell[0]), ceil(height / support.cell[1])
    return PictureRequest(picture, width, height, columns, rows, support, background)


def request_in_flow(state: State, blocks: Sequence[Block], index: int, width: int) -> PictureRequest | None:
    """The picture of the block at this index, if it has one. A figure fits on the screen; a table may scroll."""
    if not (support := support_of(state)) or not _shows_picture(blocks, index):
        return None
    picture, support = blocks[index].pictures[0], support.economical if over_ssh() else support
    if is_figure(blocks[index]):
        rows = max(4, state.terminal.height - _ROWS_AROUND_A_FIGURE)
        return request_at(picture, support, fitted_scale(picture, support, width, rows), "")
    return request_at(picture, support, fitted_scale(picture, support, width, MAX_ROWS), background_of(state))
