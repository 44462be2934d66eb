"""Put pictures on the running app's terminal: decide when to ask it, when to paint, and when to clean up."""

import asyncio
import time
from collections.abc import Callable, Sequence
from functools import partial

from textual.worker import Worker, WorkType

from tui_papers.ui.terminal.graphics import tmux
from tui_papers.ui.terminal.graphics.painters import Painter, Placement, painter_for
from tui_papers.ui.terminal.graphics.support import (
    Conversation,
    Protocol,
    Support,
    conversation,
    measured_cell,
)
from tui_papers.ui.terminal.pane import Line
from tui_papers.ui.terminal.private_textual import Damage, QuietApp

_REST_SECONDS = 0.1  # without a drawing, after which pictures are sent
_TMUX_SECONDS = 0.4  # between looks at tmux, which tells a pane nothing when it is hidden, moved or redrawn
_REPAINT_BYTES_A_SECOND = (
    8000  # for pictures that tmux may have erased, beside a pane that never stops writing
)
_ASK_AGAIN_SECONDS = 2
_REPORT_FOCUS, _FOCUS_GAINED, _FOCUS_LOST = "\x1b[?1004h", "\x1b[I", "\x1b[O"


class Canvas:
    """The pictures on the screen. `changed` is called when the support is known, or the text must be drawn again."""

    def __init__(self, app: QuietApp, changed: Callable[[], object]) -> None:
        self._app, self._changed = app, changed
        self.support = Support()
        self._painter: Painter | None = None
        self._wanted: Sequence[Placement] = ()
        self._is_settled = True
        self._asked_for: object = None
        self._conversation: Conversation | None = None
        self._replies = self._last_replies = ""  # of this round, and of the round before
        self._repeats = 0  # rounds that were asked again, and so may be answered twice
        self._asking: Worker[None] | None = None
        self._measured_cell = measured_cell()
        self._pane: tmux.TmuxPane | None = None  # at the last look
        self._sent = ""  # through tmux since then
        self._next_repaint = 0.0
        self._hears_focus = self._has_lost_focus = False
        self._resting: Worker[None] | None = None
        app.after_frame, app.before_leaving = self._after_frame, self._leave

    def ask(self, occasion: object) -> None:
        """Ask the terminal what it can do, once for each occasion, such as a paper that is opened."""
        if occasion is self._asked_for or not self._app.can_ask:
            return
        self._asked_for = occasion
        if not self._app.awaits_reply:
            self._replies = self._last_replies = ""
            self._conversation = conversation(self._adopt_meanwhile)
            self._ask_round(next(self._conversation))

    def _ask_round(self, questions: str) -> None:
        self._stop_asking()
        self._app.ask(questions)
        if tmux.is_wrapped(questions):
            work: WorkType[None] = partial(self._keep_asking, questions)
            self._asking = self._app.run_worker(work, group="pictures")

    async def _keep_asking(self, questions: str) -> None:
        """Repeat a round a few times until it is answered, since tmux may have dropped it."""
        for _ in range(5):
            await asyncio.sleep(_ASK_AGAIN_SECONDS)
            if (pane := await asyncio.to_thread(tmux.own_pane)) and pane.has_keys:
                self._repeats += 1
                self._app.ask(questions)

    def _stop_asking(self) -> None:
        if self._asking:
            self._asking.cancel()

    def take_reply(self, reply: str) -> None:
        if reply in (_FOCUS_GAINED, _FOCUS_LOST):
            self._has_lost_focus = reply == _FOCUS_LOST
            return
        if not self._conversation:
            return
        self._replies += reply
        if reply.endswith("c"):  # the device attributes, which end a round
            replies, self._replies = self._replies, ""
            if self._repeats and replies == self._last_replies:
                self._repeats -= 1
                return
            self._last_replies = replies
            try:
                self._ask_round(self._conversation.send(replies))
            except StopIteration as end:
                self._stop_asking()
                self._conversation, self._repeats = None, 0
                self._adopt(end.value)

    def _adopt_meanwhile(self, support: Support) -> None:
        if not self._painter:
            self._adopt(support)

    def _adopt(self, support: Support) -> None:
        if support != self.support:
            self._clear()
            self.support, self._painter, self._pane = support, painter_for(support), None
            self._changed()

    def resized(self) -> None:
        """Start afresh, since a terminal may drop or move pictures on a resize, and its font may have changed."""
        self._clear()
        before, self._measured_cell = self._measured_cell, measured_cell()
        if not self._measured_cell:
            self._asked_for = None
        elif self._measured_cell != before:
            self._adopt(self.support._replace(cell=self._measured_cell))

    def show(self, placements: Sequence[Placement], lines: list[Line], top: int, *, settled: bool) -> None:
        """Make these the screen's pictures, and append their cells to the lines of the pane that starts at `top`."""
        if placements != self._wanted:  # tmux does not always report that the focus is back.
            self._has_lost_focus = False
        self._wanted, self._is_settled = placements, settled
        if painter := self._painter:
            for placement in placements:
                for at, row in enumerate(placement.rows, placement.y - top):
                    lines[at] = [*lines[at], painter.cells(placement, row, settled=settled)]
        self._start_resting()

    @property
    def _is_visible(self) -> bool:
        """Whether the terminal that was asked shows the app. In tmux, it may not."""
        return not self._pane or (self._pane.is_visible and self._pane.client == self.support.tmux_client)

    def _after_frame(self, damage: Damage) -> None:
        if self._painter and self._is_visible:
            self._write(self._painter.after_frame(self._wanted, damage))
        self._start_resting()

    def _start_resting(self) -> None:
        if self._resting:
            self._resting.cancel()
        if self._painter and self._wanted and self._is_settled:
            work: WorkType[None] = partial(self._paint_at_rest, self._painter)
            self._resting = self._app.run_worker(work, group="pictures")

    async def _paint_at_rest(self, painter: Painter) -> None:
        """Paint after a pause. In tmux, go on to follow the pane for as long as it has pictures."""
        await asyncio.sleep(_REST_SECONDS)
        await asyncio.to_thread(painter.encode, self._wanted)
        while True:
            pane = await asyncio.to_thread(tmux.own_pane) if self.support.tmux_client else None
            if not (pane and self._is_under_popup(pane)):
                if pane:
                    self._follow(painter, pane)
                if painter is self._painter and self._is_visible:
                    self._paint(painter)
            if not self.support.tmux_client:
                return
            await asyncio.sleep(_TMUX_SECONDS)

    def _is_under_popup(self, pane: tmux.TmuxPane) -> bool:
        """Whether tmux shows a popup or a menu, over which nothing may be painted.

        The only sign, from tmux 3.6 on, is that the pane loses the focus although it and its terminal are active.
        """
        if not self._hears_focus:
            self._hears_focus = True
            self._app.write(_REPORT_FOCUS)
        if not (pane.has_keys and pane.is_client_focused):
            self._has_lost_focus = False
        return self._has_lost_focus

    def _paint(self, painter: Painter) -> None:
        is_repaint = time.monotonic() >= self._next_repaint and painter.drop_doubted()
        sequence = painter.at_rest(self._wanted)
        self._write(sequence)
        if is_repaint:
            self._next_repaint = time.monotonic() + len(sequence) / _REPAINT_BYTES_A_SECOND
        if sequence and self.support.protocol is Protocol.PLACEHOLDERS:
            self._changed()

    def _follow(self, painter: Painter, pane: tmux.TmuxPane) -> None:
        """Catch up with whatever tmux has done since the last look, however long ago that was.

        A picture counts as intact only if the client has got what the app sent for it, and nothing else.
        """
        before, self._pane, painter.origin = self._pane or pane, pane, (pane.left, pane.top)
        sent, self._sent = self._sent, ""
        if pane.client != self.support.tmux_client:
            painter.forget()
            if pane.has_keys:  # Until then, the new terminal's replies would go to another program.
                self._asked_for = None
                self._adopt(Support())
        elif self.support.protocol is not Protocol.PLACEHOLDERS and pane.place != before.place:
            tmux.write_to_client(pane, "".join(painter.forget()))
        elif pane.has_dropped(sent, before):
            self._clear()
        elif pane.may_have_redrawn(sent, before):
            painter.doubt()

    def _write(self, sequence: str) -> None:
        if sequence:
            self._app.write(sequence)
            if self._pane:
                self._sent += sequence

    def _clear(self) -> None:
        if self._painter:
            self._write(self._painter.wrapped(self._painter.forget()))

    def _leave(self) -> None:
        """Take the pictures away before the app gives up the terminal, for a while or for good."""
        if self._conversation:  # Its next round would be answered to another program.
            self._conversation = self._asked_for = None
            self._stop_asking()
        self._wanted, self._hears_focus = (), False
        self._start_resting()
        self._clear()
