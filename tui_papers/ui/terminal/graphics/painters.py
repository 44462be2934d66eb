"""Keep the pictures on the terminal in step with those that the screen should have, one painter a kind of protocol."""

import random
from collections.abc import Callable, Sequence
from itertools import cycle
from typing import NamedTuple

from rich.style import Style

from tui_papers.ui.terminal.graphics import kitty, tmux
from tui_papers.ui.terminal.graphics.images import CellImage
from tui_papers.ui.terminal.graphics.support import XTERM_MAX_SIDE, Protocol, Support
from tui_papers.ui.terminal.private_textual import Damage

_MAX_STORED = 48  # images that the terminal is asked to keep


class Placement(NamedTuple):
    """Some rows of an image, and the cell at which the first of them starts."""

    image: CellImage
    rows: range
    x: int
    y: int

    def is_touched_by(self, damage: Damage) -> bool:
        return damage is None or any(
            0 <= y - self.y < len(self.rows) and left < self.x + self.image.columns and right > self.x
            for y, left, right in damage
        )


class Painter:
    """Turns placements into sequences for the terminal. The subclasses remember what the terminal has."""

    def __init__(self, support: Support) -> None:
        self.support = support
        self.origin = (0, 0)  # of the app's tmux pane on the outer terminal
        self._shown: set[Placement] = set()
        self._doubted: set[Placement] = set()

    def cells(self, placement: Placement, row: int, *, settled: bool) -> tuple[str, Style]:
        """The text under one row of the image.

        It is blank, with an invisible style that differs for each row. So a pane redraws it when the picture moves,
        which erases pixels that were painted into the cells.
        """
        return " " * placement.image.columns, Style(meta={"picture": (id(placement.image), row)})

    def after_frame(self, wanted: Sequence[Placement], damage: Damage) -> str:
        """What must follow a frame of text at once. It is always short."""
        return ""

    def encode(self, wanted: Sequence[Placement]) -> None:
        """Do the slow part of `at_rest` in advance. This may run in a thread."""

    def at_rest(self, wanted: Sequence[Placement]) -> str:
        """What to send once the cursor rests."""
        raise NotImplementedError

    def doubt(self) -> None:
        """Note that the pictures now on the screen may have been erased."""
        self._doubted = set(self._shown)

    def drop_doubted(self) -> bool:
        """Have the doubted pictures painted again. Return whether there are any."""
        doubted, self._doubted = self._doubted & self._shown, set()
        self._shown -= doubted
        return bool(doubted)

    def forget(self) -> list[str]:
        """Assume that the terminal has lost the pictures. Return the unwrapped sequences that make sure of it."""
        self._shown.clear()
        return []

    def wrapped(self, sequences: Sequence[str]) -> str:
        return "".join(map(tmux.passed_through, sequences) if self.support.through_tmux else sequences)

    def _at(self, x: int, y: int, sequence: str) -> str:
        """Send a sequence with the cursor on this cell, and put the cursor back."""
        return self.wrapped([f"\x1b7\x1b[{self.origin[1] + y + 1};{self.origin[0] + x + 1}H{sequence}\x1b8"])


class _StoringPainter(Painter):
    """Sends each image once, for the terminal to keep under an id."""

    def __init__(self, support: Support) -> None:
        super().__init__(support)
        self._stored: dict[CellImage, int] = {}  # the one that was wanted last comes last
        # Other programs in the same tmux share the terminal's ids.
        self._ids = cycle(random.sample(kitty.IDS, len(kitty.IDS)))

    def at_rest(self, wanted: Sequence[Placement]) -> str:
        sequences = []
        for image in (placement.image for placement in wanted):
            if not (image_id := self._stored.pop(image, 0)):
                image_id = next(free for free in self._ids if free not in self._stored.values())
                for_placeholders = self.support.protocol is Protocol.PLACEHOLDERS
                sequences += kitty.transmit(image_id, image, for_placeholders=for_placeholders)
            self._stored[image] = image_id
        for image in list(self._stored)[: -max(_MAX_STORED, len(wanted))]:
            sequences.append(kitty.delete(self._stored.pop(image)))
        return self.wrapped(sequences) + self.after_frame(wanted, ())

    def forget(self) -> list[str]:
        stored, self._stored = self._stored, {}
        return [*super().forget(), *map(kitty.delete, stored.values())]


class _PlaceholderPainter(_StoringPainter):
    """Shows stored images by characters in the text, so that they move and vanish with it, even in tmux."""

    def cells(self, placement: Placement, row: int, *, settled: bool) -> tuple[str, Style]:
        # A placeholder takes four bytes, so a picture that moves under a held key stays blank.
        if placement.image in self._stored and (settled or placement in self._shown):
            self._shown.add(placement)
            return kitty.placeholders(self._stored[placement.image], placement.image, row)
        return super().cells(placement, row, settled=settled)

    def after_frame(self, wanted: Sequence[Placement], damage: Damage) -> str:
        self._shown.intersection_update(wanted)
        return ""

    def doubt(self) -> None:
        """Whatever redraws the text redraws these pictures."""


class _PlacingPainter(_StoringPainter):
    """Places stored images over the text, and moves them with each frame."""

    def after_frame(self, wanted: Sequence[Placement], damage: Damage) -> str:
        before, self._shown = self._shown, {each for each in wanted if each.image in self._stored}
        gone = {each.image for each in before} - {each.image for each in self._shown}
        return self.wrapped([kitty.hide(self._stored[image]) for image in gone]) + "".join(
            self._at(x, y, kitty.place(self._stored[image], image, rows))
            for image, rows, x, y in self._shown - (set() if damage is None else before)
        )


class _PixelPainter(Painter):
    """Paints pixels into the cells, again whenever the picture has moved or text has been drawn over it."""

    def __init__(self, support: Support) -> None:
        super().__init__(support)
        self._tiles: dict[Placement, list[tuple[int, int, str]]] = {}

    def after_frame(self, wanted: Sequence[Placement], damage: Damage) -> str:
        self._shown = {each for each in self._shown if each in wanted and not each.is_touched_by(damage)}
        return ""

    def _encoder(self) -> Callable[[CellImage, range, range], str]:
        if self.support.protocol is Protocol.ITERM2:
            from tui_papers.ui.terminal.graphics import iterm2

            return iterm2.encode
        from tui_papers.ui.terminal.graphics import sixel

        return sixel.encode

    def _tiles_of(self, placement: Placement) -> list[tuple[int, int, str]]:
        """The column, row and sequence of each tile. Six rows of cells make whole bands of sixels."""
        image, rows, x, y = placement
        width, height = (XTERM_MAX_SIDE // pixels for pixels in self.support.cell)
        if self.support.kept_by_tmux:  # It keeps only the last of the images that share a row.
            width = image.columns
        columns, height, encode = range(image.columns), max(6, height // 6 * 6), self._encoder()
        return self._tiles.get(placement) or [
            (x + left, y + top, encode(image, columns[left : left + width], rows[top : top + height]))
            for top in range(0, len(rows), height)
            for left in columns[::width]
        ]

    def encode(self, wanted: Sequence[Placement]) -> None:
        self._tiles = {placement: self._tiles_of(placement) for placement in wanted}

    def at_rest(self, wanted: Sequence[Placement]) -> str:
        before, self._shown = self._shown, set(wanted)
        self._doubted &= before
        return "".join(
            self._at(*tile) for each in wanted if each not in before for tile in self._tiles_of(each)
        )


def painter_for(support: Support) -> Painter | None:
    match support.protocol:
        case None:
            return None
        case Protocol.PLACEHOLDERS:
            return _PlaceholderPainter(support)
        case Protocol.KITTY:
            return _PlacingPainter(support)
    return _PixelPainter(support)
