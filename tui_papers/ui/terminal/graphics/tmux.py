"""Reach the terminal that a tmux session is attached to, and ask tmux where this pane stands on it."""

import os
from contextlib import suppress
from subprocess import DEVNULL, SubprocessError, check_output
from typing import NamedTuple

_PASSTHROUGH = "\x1bPtmux;"
_RESET_BYTES = 80  # with which tmux resets the terminal's modes after each sequence that it passes on
_MIN_REDRAW_BYTES = 200  # Two lines of text on an empty screen take more.
_FORMATS = (
    "#{client_tty}",
    "#{client_pid}",
    "#{client_written}",
    "#{client_termfeatures}",
    "#{m:XTerm*,#{client_termtype}}",
    "#{client_flags}",
    "#{allow-passthrough}",
    "#{pane_active}",
    "#{window_active}#{?pane_in_mode,0,1}#{?window_zoomed_flag,#{pane_active},1}#{?window_bigger,0,1}",
    "#{pane_left}",
    "#{pane_top}",
    "#{?#{==:#{status-position},top},#{status},off}",
)


class TmuxPane(NamedTuple):
    """What tmux says of the app's pane, and of the client that shows it."""

    tty: str  # the client's terminal, or "" if the session is detached
    client: str  # the client's process id
    written: int  # how many bytes tmux has sent to the client
    outer_has_sixel: bool
    outer_is_xterm: bool
    is_client_focused: bool
    allows_passthrough: bool
    has_keys: bool  # The terminal's replies would come to this pane, and not to another program.
    is_visible: bool
    left: int  # on the client's terminal
    top: int

    @property
    def place(self) -> tuple[int, int] | None:
        return (self.left, self.top) if self.is_visible else None

    def has_dropped(self, sent: str, before: "TmuxPane") -> bool:
        """Whether the client cannot have got all the wrapped sequences that were `sent` since the look `before`.

        tmux drops them while the pane is hidden, a message shows, or a redraw is due.
        """
        return bool(sent) and (not self.is_visible or self.written - before.written < _unwrapped_size(sent))

    def may_have_redrawn(self, sent: str, before: "TmuxPane") -> bool:
        """Whether the client got more than was `sent`. That is a redraw, which erases pictures, or any other output."""
        own = _unwrapped_size(sent) + _RESET_BYTES * sent.count(_PASSTHROUGH)
        return self.written - before.written > own + _MIN_REDRAW_BYTES


def _unwrapped_size(wrapped: str) -> int:
    return len(wrapped.replace("\x1b\x1b", "e").replace(_PASSTHROUGH, "").replace("\x1b\\", ""))


def passed_through(sequence: str) -> str:
    """Wrap a sequence so that tmux hands it to the outer terminal, if its `allow-passthrough` is on."""
    return _PASSTHROUGH + sequence.replace("\x1b", "\x1b\x1b") + "\x1b\\"


def is_wrapped(sequence: str) -> bool:
    return sequence.startswith(_PASSTHROUGH)


def own_pane() -> TmuxPane | None:
    """Ask tmux about this pane. Return None if tmux is out of reach, as when it runs on the other side of SSH."""
    if not (pane := os.environ.get("TMUX_PANE")):
        return None
    with suppress(OSError, SubprocessError, ValueError):
        command = ["tmux", "display-message", "-p", "-t", pane, "|".join(_FORMATS)]
        fields = check_output(command, stdin=DEVNULL, stderr=DEVNULL, text=True, timeout=9).strip().split("|")
        tty, client, written, features, is_xterm, flags, passthrough, active, visible, left, top, status = (
            fields
        )
        is_visible = bool(tty) and "0" not in visible
        return TmuxPane(
            tty,
            client,
            int(written or 0),
            "sixel" in features,
            is_xterm == "1",
            "focused" in flags,
            passthrough not in ("0", "off"),  # Before 3.3 there is no such option, and everything passes.
            is_visible and active == "1",
            is_visible,
            int(left),
            int(top) + int({"off": "0", "on": "1"}.get(status, status)),
        )
    return None


def write_to_client(pane: TmuxPane, sequence: str) -> None:
    """Write straight to the client's terminal, since tmux passes nothing on for a pane that is hidden."""
    with suppress(OSError), open(os.open(pane.tty, os.O_WRONLY | os.O_NOCTTY), "w") as terminal:
        terminal.write(sequence)
