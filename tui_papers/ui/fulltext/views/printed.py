"""Draw a block or its page as printed, filling the text pane, with its caption under it."""

from tui_papers.ui.drawing.lines import NO_STYLE, Line, indented, styled_line, wrapped_to
from tui_papers.ui.drawing.styles import styles_of
from tui_papers.ui.fulltext.state import FullTextState, PrintedView
from tui_papers.ui.fulltext.views.pictures import Slot, fitted_scale, request_at, support_of
from tui_papers.ui.state import State
from tui_papers.ui.terminal.graphics.kitty import MAX_ROWS
from tui_papers.ui.terminal.graphics.support import Support

_MAX_ENLARGEMENT = 2.5  # of a small block before any zoom, compared with the flow
_ROWS_AROUND = 5  # the header, the rule and the footer
_MAX_CAPTION_WIDTH = 110


class PrintedLayout:
    """The geometry of the printed view. It follows the terminal's size alone, so a menu does not resize the picture."""

    def __init__(self, state: State, full_text: FullTextState, printed: PrintedView) -> None:
        self._full_text, self._styles = full_text, styles_of(state)
        support = support_of(state) or Support()
        self._width, height = max(4, state.terminal.width - 2), max(1, state.terminal.height - _ROWS_AROUND)
        self._caption = [] if printed.is_page else self._caption_lines(height // 4)
        rows = min(MAX_ROWS, max(1, height - len(self._caption)))
        columns = support.usable_columns(self._width)
        picture = printed.picture.whole_page if printed.is_page else printed.picture
        scale = printed.zoom * fitted_scale(picture, support, self._width, rows, _MAX_ENLARGEMENT)
        # The fractions of the picture's width and height that are in view, and the middle of that part.
        self.shares = tuple(
            min(1, round(cells * pixels / max(1, points * scale), 4))
            for cells, pixels, points in zip((columns, rows), support.cell, picture.size, strict=True)
        )
        self.centre = x, y = self.within(*printed.centre)
        if min(self.shares) < 1:
            across, down = (share / 2 for share in self.shares)
            picture = picture.part(x - across, y - down, x + across, y + down)
        scale = min(scale, fitted_scale(picture, support, self._width, rows, float("inf")))
        request = request_at(picture, support, scale, "")
        self.slot = Slot(request, range(request.rows), 1 + (self._width - request.columns) // 2, 0)

    def within(self, x: float, y: float) -> tuple[float, float]:
        """The nearest centre at which the view stays inside the picture."""
        across, down = (share / 2 for share in self.shares)
        return min(max(x, across), 1 - across), min(max(y, down), 1 - down)

    def _caption_lines(self, max_rows: int) -> list[Line]:
        text, styles = self._full_text.text, self._styles
        caption = text.blocks[text.start_of_float(self._full_text.cursor)]
        if caption.kind != "caption" or not max_rows:
            return []
        width = min(self._width - 2, _MAX_CAPTION_WIDTH)
        lines = wrapped_to(styles, styled_line(styles, caption.text, styles.quiet_accent), width, max_rows)
        return [[], *indented(lines, 1 + (self._width - width) // 2)]

    def draw(self) -> list[Line]:
        """The lines of the text pane. Each row of the picture ends where the picture starts."""
        styles, outcome = self._styles, self._full_text.pictures.get(self.slot.request)
        lines: list[Line] = [[(" " * self.slot.x, NO_STYLE)] for _ in self.slot.rows]
        if isinstance(outcome, str):
            lines = indented(
                wrapped_to(styles, styled_line(styles, f"! {outcome}", styles.error), self._width, 3), 1
            )
        elif not outcome:
            lines[0] += styled_line(styles, "…", styles.dim)
        return [*lines, *self._caption]
