"""Subclasses that use Textual's private API, which is why Textual is pinned to one minor version.

Textual has no public way to write a raw sequence, to read its reply, to show the cursor, to learn what a frame drew,
to end without printing a traceback, or to survive a terminal that vanishes or sends stray bytes.
"""

import os
import re
import select
import signal
import sys
import time
from codecs import getincrementaldecoder
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress

from rich.console import RenderableType
from textual import events
from textual._compositor import ChopsUpdate
from textual._xterm_parser import XTermParser
from textual.app import App
from textual.driver import Driver
from textual.geometry import Offset
from textual.message import Message
from textual.screen import Screen

from tui_papers.ui.terminal.frames import ENTER_SCREEN, compact_escapes

_ESCAPE_SECONDS = 0.04  # How long the rest of an escape sequence may take to follow.
_REPLY_ESCAPE_SECONDS = 0.5  # The same, while a reply is due.
_REPLY_SECONDS = 2  # How long a reply stays due.
_ESCAPE_KEY = re.compile(r"\x1b(?![\[O])")
_SHOW_CURSOR, _HIDE_CURSOR = "\x1b[?25h", "\x1b[?25l"
_NO_FOCUS_REPORTS = "\x1b[?1004l"
_ONLY_CLICK_REPORTS = "\x1b[?1003l\x1b[?1000h"  # clicks and the wheel, but not every movement
_QUERY_BACKGROUND = "\x1b]11;?\a"
_BACKGROUND_REPLY = re.compile(r"\x1b\]11;(?:rgba?:(\w+)/(\w+)/(\w+))?[^\a\x1b]*(?:\a|\x1b\\)")
# Kitty's answer about pictures, the terminal's name, its attributes or colours, a cell's size, and a change of focus.
_REPLY = re.compile(r"\x1b(?:(?:_Gi=|P>\|)[^\x1b]*\x1b\\|\[\?[\d;]*[cS]|\[6;\d+;\d+t|\[[IO])")
# A lone escape, or the start of a reply, at the end of the input.
_UNFINISHED = re.compile(
    r"\x1b(?:(?:\]11;|_Gi=|P>\|)[^\a\x1b]{0,200}\x1b?|\]1?1?|_(?:Gi?)?|P>?|\[(?:[?6][\d;]*)?)?\Z"
)

# The row, first column and end column of each part of the screen that a frame has drawn; None for the whole screen.
Damage = Sequence[tuple[int, int, int]] | None


class BackgroundColour(Message):
    """The terminal has reported its background colour, as #rrggbb."""

    def __init__(self, colour: str) -> None:
        super().__init__()
        self.colour = colour


class TerminalReply(Message):
    """The terminal has answered one of the questions of `QuietApp.ask`."""

    def __init__(self, text: str) -> None:
        super().__init__()
        self.text = text


class QuietApp(App[None], inherit_bindings=False):
    """An app that stores a crash in `failure` instead of printing it, and can show the terminal's own cursor."""

    failure: Exception | None = None
    after_frame: Callable[[Damage], None] | None = None
    before_leaving: Callable[[], None] | None = None  # the terminal, to quit or to suspend
    reply_deadline = 0.0  # The input thread clears it when the last reply has come.
    _shown_cursor: tuple[int, int] | None = None

    def disable_pop_ups(self) -> None:
        self._disable_tooltips = self._disable_notifications = True

    def _handle_exception(self, error: Exception) -> None:
        """Store the error and exit. The command line reports and logs it."""
        self.failure = self.failure or getattr(error, "error", error)
        self.exit()

    def write(self, sequence: str) -> None:
        if self._driver:
            self._driver.write(sequence)

    def ask(self, questions: str) -> None:
        """Send questions, of which the last asks for the device attributes. Each reply comes as a `TerminalReply`."""
        self.reply_deadline = time.monotonic() + _REPLY_SECONDS
        self.write(questions)

    @property
    def can_ask(self) -> bool:
        """The Linux console would print a question, and Textual's driver for Windows would take a reply for keys."""
        return sys.platform != "win32" and os.environ.get("TERM") != "linux"

    @property
    def awaits_reply(self) -> bool:
        return time.monotonic() < self.reply_deadline

    def _display(self, screen: Screen[object], renderable: RenderableType | None) -> None:
        super()._display(screen, renderable)
        if self.after_frame and renderable:
            self.after_frame(renderable.spans if isinstance(renderable, ChopsUpdate) else None)

    def place_cursor(self, position: tuple[int, int] | None, *, force: bool = False) -> None:
        """Show the terminal's cursor at this column and row, where input methods look for it, or hide it.

        `force` sends the sequence even if the cursor has not moved.
        """
        if position != self._shown_cursor or force:
            self._shown_cursor, self.cursor_position = position, Offset(*position or (0, 0))
            self.write(
                f"\x1b[{position[1] + 1};{position[0] + 1}H{_SHOW_CURSOR}" if position else _HIDE_CURSOR
            )

    def _begin_update(self) -> None:
        super()._begin_update()
        if self._shown_cursor:  # On a slow link, the cursor would visibly follow the drawing.
            self.write(_HIDE_CURSOR)

    def _end_update(self) -> None:
        if self._shown_cursor:
            self.write(_SHOW_CURSOR)
        super()._end_update()


class _Output:
    """The driver's output file. It ignores errors, which would kill Textual's writer thread and hang the app."""

    def write(self, text: str) -> None:
        data = compact_escapes(text).encode(errors="replace")
        with suppress(OSError):
            while data:
                data = data[os.write(2, data) :]

    def flush(self) -> None:
        """Nothing is buffered."""


def driver_class(*, mouse: bool, first_frame: ExitStack | None) -> type[Driver] | None:
    """Return a subclass of Textual's Unix driver that copes with slow links, stray bytes and vanished terminals.

    If a `first_frame` is on the screen, the driver closes that stack as it starts, and draws over the frame.
    On Windows, return None, which selects Textual's own driver.
    """
    if sys.platform == "win32":
        return None
    from textual.drivers.linux_driver import LinuxDriver

    class RobustDriver(LinuxDriver):
        has_queried_background = os.environ.get("TERM") == "linux"  # The Linux console would print the query.
        is_on_screen = first_frame is not None

        def write(self, data: str) -> None:
            if self.is_on_screen and data == ENTER_SCREEN:  # Entering again would blank the first frame.
                self.is_on_screen = False
            else:
                super().write(data)

        def start_application_mode(self) -> None:
            if first_frame:
                first_frame.close()
            self._file = _Output()  # type: ignore[assignment]
            super().start_application_mode()  # type: ignore[no-untyped-call]

            self.write(_NO_FOCUS_REPORTS + (_ONLY_CLICK_REPORTS if mouse else ""))
            if not self.has_queried_background:
                self.has_queried_background = True
                self.write(_QUERY_BACKGROUND)

        _app: QuietApp

        def stop_application_mode(self) -> None:
            if self._app.before_leaving:
                self._app.before_leaving()
            super().stop_application_mode()

        def run_input_thread(self) -> None:
            app = (
                self._app
            )  # A reply that is due is awaited, or the shell or editor would take it for typing.
            _read_input(self, app, self.fileno, lambda: self.exit_event.is_set() and not app.awaits_reply)

    return RobustDriver


def _messages(parser: XTermParser, text: str) -> Iterator[Message]:
    """Parse terminal input into key and mouse events, and the terminal's replies."""
    yield from map(TerminalReply, _REPLY.findall(text))
    text = _REPLY.sub("", text)
    for channels in _BACKGROUND_REPLY.findall(text):
        with suppress(ValueError):
            yield BackgroundColour("#" + "".join(f"{int((channel * 2)[:2], 16):02x}" for channel in channels))
    # Textual reads Esc quickly followed by a letter as Alt+letter. The app has no Alt keys, so split them.
    for position, part in enumerate(_ESCAPE_KEY.split(_BACKGROUND_REPLY.sub("", text))):
        if position:
            yield events.Key("escape", None)
        yield from parser.feed(part) if part else ()


def _read_input(driver: Driver, app: QuietApp, descriptor: int, should_stop: Callable[[], bool]) -> None:
    """Pass terminal input to the driver until `should_stop`, holding back an escape sequence until it is complete."""
    parser, decode = XTermParser(), getincrementaldecoder("utf-8")("ignore").decode
    held = ""  # input that may be the start of an escape sequence
    is_typed_ahead = bool(select.select([descriptor], [], [], 0)[0])
    while not should_stop():
        messages = list(parser.tick())
        is_reply = len(held) > 3  # a partial reply, which must never time out and be read as keys
        patience = _REPLY_ESCAPE_SECONDS if app.awaits_reply else _ESCAPE_SECONDS
        if select.select([descriptor], [], [], patience if held and not is_reply else 0.1)[0]:
            data = b""
            with suppress(OSError):
                data = os.read(descriptor, 4096)
            if not data:  # The connection has died, and no SIGHUP may come.
                return os.kill(os.getpid(), signal.SIGHUP)
            # In keys typed before the app started, the terminal has turned each Enter into a line feed.
            text, is_typed_ahead = (
                held + decode(data.replace(b"\n", b"\r") if is_typed_ahead else data),
                False,
            )
            held = found[0] if (found := _UNFINISHED.search(text)) else ""
            messages += _messages(parser, text.removesuffix(held))
        elif held and not is_reply:
            messages += _messages(parser, held)
            held = ""
        for message in messages:
            if isinstance(message, TerminalReply) and message.text.endswith("c"):
                app.reply_deadline = 0
            driver.process_message(message)
    return None
