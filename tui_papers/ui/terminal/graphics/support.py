"""Ask the terminal how it can show pictures, and how large its cells are.

The questions go in rounds. Each round ends by asking for the device attributes, which every terminal gives, so a
question that a terminal ignores costs no waiting. A round asks only what the earlier replies show to be harmless.
"""

import re
import struct
import sys
from collections.abc import Callable, Generator
from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple

from tui_papers.ui.terminal.graphics import tmux

_ATTRIBUTES = "\x1b[c"
_NAME_AND_CELL = "\x1b[>q\x1b[16t"
_KITTY = "\x1b_Gi=1,a=q,s=1,v=1,f=24;AAAA\x1b\\"
_SIXEL_COLOURS = "\x1b[?1;1;0S"
_FIRST_WITH_PLACEHOLDERS = (0, 28)  # of kitty's versions
_BEST_BY_ITERM2 = ("iTerm2", "WezTerm")  # No question finds this protocol.
_USUAL_CELL = (10, 20)  # in pixels
_DENSE_CELL_HEIGHT = 30
XTERM_MAX_SIDE = 1000  # pixels; xterm cuts off or drops a larger image


class Protocol(Enum):
    PLACEHOLDERS = auto()  # kitty's, with the picture shown wherever certain characters stand
    KITTY = auto()  # kitty's, with the picture placed over the text
    ITERM2 = auto()
    SIXEL = auto()


class Support(NamedTuple):
    """How this terminal shows pictures, or why it does not."""

    protocol: Protocol | None = None
    cell: tuple[int, int] = _USUAL_CELL  # width and height in pixels
    colours: int = 256
    through_tmux: bool = False  # The sequences must be wrapped for tmux to pass them on.
    kept_by_tmux: bool = False  # tmux stores the sixel itself, and draws it with the text.
    max_width: int = 0  # of a picture in pixels, if the terminal has a limit that tiles cannot get round
    tmux_client: str = ""  # the process id of the client whose terminal was asked
    obstacle: str = "this terminal shows no pictures"

    def usable_columns(self, columns: int) -> int:
        """How many of these columns one picture may take."""
        return min(columns, self.max_width // self.cell[0]) if self.max_width else columns

    @property
    def economical(self) -> "Support":
        """The same with half the pixels each way, if the screen is dense and the terminal scales pictures to cells."""
        if self.protocol is Protocol.SIXEL or self.cell[1] < _DENSE_CELL_HEIGHT:
            return self
        return self._replace(cell=(self.cell[0] // 2, self.cell[1] // 2))


class _Replies(NamedTuple):
    """What a terminal has said about itself."""

    name: str
    level: int  # 62 or more for a VT220 and its successors
    has_sixel: bool
    cell: tuple[int, int] | None


# Yields a round of questions, and is sent its replies.
Conversation = Generator[str, str, Support]


def measured_cell() -> tuple[int, int] | None:
    """The size of a cell by the window's size in pixels, which SSH and tmux pass on, if the terminal has set it."""
    if sys.platform != "win32":
        import fcntl
        import termios

        with suppress(OSError, ZeroDivisionError):
            rows, columns, width, height = struct.unpack("4H", fcntl.ioctl(0, termios.TIOCGWINSZ, bytes(8)))
            return _plausible(width // columns, height // rows)
    return None


def _plausible(width: int, height: int) -> tuple[int, int] | None:
    return (width, height) if 3 <= width <= 100 and 6 <= height <= 200 else None


def _parse(replies: str) -> _Replies:
    name = re.search(r"\x1bP>\|([^\x1b]*)", replies)
    attributes = re.search(r"\x1b\[\?([\d;]*)c", replies)
    level, *features = attributes[1].split(";") if attributes else [""]
    cell = re.search(r"\x1b\[6;(\d+);(\d+)t", replies)
    return _Replies(
        name[1] if name else "",
        int(level or 0),
        "4" in features,
        _plausible(int(cell[2]), int(cell[1])) if cell else None,
    )


def _has_placeholders(name: str) -> bool:
    """Whether a terminal of this name has Unicode placeholders. Others accept the request, but then draw boxes."""
    if version := re.match(r"kitty\((\d+)\.(\d+)", name):
        return (int(version[1]), int(version[2])) >= _FIRST_WITH_PLACEHOLDERS
    return name.startswith("ghostty")


def _best_protocol(terminal: _Replies, wrap: Callable[[str], str]) -> Conversation:
    """Ask about the protocols, and choose the one that sends the least."""
    cell = terminal.cell or measured_cell()
    if terminal.name.startswith(_BEST_BY_ITERM2):
        return Support(Protocol.ITERM2, cell or _USUAL_CELL)
    if not terminal.name and terminal.level < 62 and not terminal.has_sixel:
        return Support()  # Some of these would print kitty's question, or take it for a title.
    replies = yield wrap(_KITTY + (_SIXEL_COLOURS if terminal.has_sixel else "") + _ATTRIBUTES)
    if "\x1b_Gi=1;OK" in replies:
        protocol = Protocol.PLACEHOLDERS if _has_placeholders(terminal.name) else Protocol.KITTY
        return Support(protocol, cell or _USUAL_CELL)
    if not terminal.has_sixel:
        return Support()
    if not cell:  # Sixel is not scaled to cells, so a guess could cover the text.
        return Support(obstacle="this terminal does not tell the size of its characters")
    colours = re.search(r"\x1b\[\?1;0;(\d+)S", replies)
    return Support(Protocol.SIXEL, cell, max(2, min(256, int(colours[1]))) if colours else 16)


def _behind_tmux(inner: _Replies, meanwhile: Callable[[Support], object]) -> Conversation:
    """Ask the terminal outside tmux. It never replies if tmux passes nothing on, so report that `meanwhile`."""
    pane = tmux.own_pane()
    own_sixel = Support(Protocol.SIXEL, inner.cell or measured_cell() or _USUAL_CELL, 16, kept_by_tmux=True)
    fallback = Support(obstacle="for pictures: tmux set -g allow-passthrough on, and reopen")
    if inner.has_sixel and pane and pane.outer_has_sixel:
        fallback = own_sixel._replace(max_width=XTERM_MAX_SIDE if pane.outer_is_xterm else 0)
    if pane and not (pane.allows_passthrough and pane.has_keys):
        return fallback
    meanwhile(fallback)
    outer = _parse((yield tmux.passed_through(_NAME_AND_CELL + _ATTRIBUTES)))
    if outer.name.startswith("tmux"):
        return Support(obstacle="pictures do not pass through nested tmux")
    support = yield from _best_protocol(outer, tmux.passed_through)
    needs_tiles = outer.name.startswith("XTerm")  # which tmux would not keep side by side
    if support.protocol is Protocol.SIXEL and inner.has_sixel and not (pane and needs_tiles):
        return support._replace(kept_by_tmux=True, max_width=XTERM_MAX_SIDE if needs_tiles else 0)
    if support.protocol not in (None, Protocol.PLACEHOLDERS) and not pane:
        return Support(obstacle="for pictures in this terminal, run tmux beside the app")
    return support._replace(through_tmux=True, tmux_client=pane.client if pane else "")


def conversation(meanwhile: Callable[[Support], object]) -> Conversation:
    """Find out what the terminal supports. `meanwhile` is given what holds if the next round gets no reply."""
    terminal = _parse((yield _NAME_AND_CELL + _ATTRIBUTES))
    if terminal.name.startswith("tmux"):
        return (yield from _behind_tmux(terminal, meanwhile))
    return (yield from _best_protocol(terminal, str))
