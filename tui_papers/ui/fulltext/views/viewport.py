"""Lay out and draw the visible part of an open paper.

The text is a sequence of blocks (paragraphs, headings and so on). Only the visible blocks are wrapped, so a long
paper draws as fast as a short one.
"""

from collections.abc import Iterator
from itertools import groupby, islice

from tui_papers.fulltext.document import has_gap
from tui_papers.text.descriptions import links
from tui_papers.ui.drawing.layout import PaneName, paper_margin, size_of
from tui_papers.ui.drawing.lines import NO_STYLE, Line, clipped, indented, styled_line, wrapped, wrapped_to
from tui_papers.ui.drawing.styles import styles_of
from tui_papers.ui.fulltext.state import ChosenCitation, FullTextState, PictureRequest, TextRow
from tui_papers.ui.fulltext.views.blocks import Highlights, block_lines
from tui_papers.ui.fulltext.views.pictures import Slot, is_figure, request_in_flow
from tui_papers.ui.state import State

_UNSPACED_KINDS = {("item", "item"), ("reference", "reference")}  # neighbouring kinds with no gap


class Viewport:
    """The paper's geometry at the screen's present size. A block's rows include the empty one after it."""

    def __init__(self, state: State, full_text: FullTextState) -> None:
        self.full_text, self.blocks, self.styles = full_text, full_text.text.blocks, styles_of(state)
        width, self._height = size_of(state, PaneName.PAPER)
        self._state, self._key = state, state.config.keymap.key
        self._requests: dict[int, PictureRequest | None] = {}
        self.margin = paper_margin(width)
        self.width = max(4, width - 2 * self.margin)

    @property
    def height(self) -> int:
        """The rows available for the text."""
        return max(1, self._height - len(self.reference_card()))

    def lines(self, block_index: int, highlights: Highlights | None = None) -> list[Line]:
        """The wrapped lines of the block at this index. A row of its picture ends where the picture starts."""
        block, request = self.blocks[block_index], self._request(block_index)
        text, match = self._text_lines(block_index, highlights), self.full_text.search.match
        if block.is_doubtful:
            has_print = (block.pictures or self.full_text.lacks_pdf) and not request
            advice = f": {self._key('compact')} shows it as printed" if has_print else ""
            text = [*text, *self._note(f"may be misread{advice}")]
        if not request:
            has_picture = is_figure(block) and block.pictures
            return (
                [*self._note(f"picture: {self._key('compact')} opens or saves it"), *text]
                if has_picture
                else text
            )
        outcome = self.full_text.pictures.get(request)
        if isinstance(outcome, str):
            return [*self._note(f"picture not shown: {outcome}{self._pdf_advice()}"), *text]
        rows: list[Line] = [[(" " * self._indent(request), NO_STYLE)]] * request.rows
        if not outcome:
            rows[0] = self._waiting_line(request)
        return [*rows, *text] if is_figure(block) or (match and match.block == block_index) else rows

    def _waiting_line(self, request: PictureRequest) -> Line:
        """The first row of a picture that is not rendered yet."""
        document, indent = self.full_text.document, self._indent(request)
        is_online = request.picture.panels and document and document.url
        text = f"… getting its images at the site's pace{self._pdf_advice()}" if is_online else "…"
        if is_online and self.full_text.pdf_load:
            text = "… getting it from the PDF"
        return clipped(
            self.styles, styled_line(self.styles, " " * indent + text, self.styles.dim), self.width
        )

    def _pdf_advice(self) -> str:
        full_text, key = self.full_text, self._key("compact")
        if full_text.pdf_load:
            return "; getting it from the PDF…"
        if full_text.pdf_failure:
            return f"; no PDF: {full_text.pdf_failure}; {key} tries again"
        return f"; {key} gets it from the PDF" if full_text.lacks_pdf else ""

    def _note(self, text: str) -> list[Line]:
        return wrapped(styled_line(self.styles, f"[{text}]", self.styles.dim), self.width)

    def _request(self, block_index: int) -> PictureRequest | None:
        if block_index not in self._requests:
            self._requests[block_index] = request_in_flow(self._state, self.blocks, block_index, self.width)
        return self._requests[block_index]

    def _indent(self, request: PictureRequest) -> int:
        return (self.width - request.columns) // 2

    def slots(self) -> list[Slot]:
        """The places of the pictures in view."""
        slots = []
        for block_index, group in groupby(enumerate(self.in_view()), lambda pair: pair[1].block):
            request = self._request(block_index)
            if request and not isinstance(self.full_text.pictures.get(request), str):
                (y, first), *rest = group
                if rows := range(request.rows)[first.row : first.row + 1 + len(rest)]:
                    slots.append(Slot(request, rows, self.margin + self._indent(request), y))
        return slots

    def has_missing_figure(self) -> bool:
        """Whether a part of a figure is in view for which a web page has no image, or one that failed."""
        for index in dict.fromkeys(row.block for row in self.in_view()):
            if self.blocks[index].name.startswith("figure"):
                request = self._request(index)
                has_failed = request and isinstance(self.full_text.pictures.get(request), str)
                if has_failed or has_gap(self.blocks, index):
                    return True
        return False

    def coming_pictures(self) -> list[PictureRequest]:
        """The pictures of this screen and the next."""
        rows = islice(self.rows_from(self.full_text.top), 2 * self.height)
        return [
            request for index in dict.fromkeys(row.block for row in rows) if (request := self._request(index))
        ]

    def _text_lines(self, block_index: int, highlights: Highlights | None) -> list[Line]:
        match, cited = self.full_text.search.match, self.full_text.cited
        highlights = highlights or Highlights(
            self.full_text.search.phrase,
            match.nth if match and match.block == block_index else None,
            cited.nth if cited and block_index == self.full_text.cursor else None,
        )
        block = self.blocks[block_index]
        if block.kind == "gap" and not block.pictures and self.full_text.lacks_pdf:
            block = block._replace(text=f"{block.text[:-1]}{self._pdf_advice()}]")
        return block_lines(self.styles, block, self.width, highlights)

    def block_height(self, block_index: int) -> int:
        """How many rows the block takes, with any empty row after it."""
        kinds = tuple(block.kind for block in self.blocks[block_index : block_index + 2])
        return len(self.lines(block_index)) + (len(kinds) > 1 and kinds not in _UNSPACED_KINDS)

    def rows_from(self, start: TextRow) -> Iterator[TextRow]:
        for block_index in range(start.block, len(self.blocks)):
            first = start.row if block_index == start.block else 0
            yield from (TextRow(block_index, row) for row in range(first, self.block_height(block_index)))

    def in_view(self) -> list[TextRow]:
        return list(islice(self.rows_from(self.full_text.top), self.height))

    def offset_row(self, start: TextRow, rows: int) -> TextRow:
        """The row that is `rows` below `start` (above, if negative), within the paper."""
        block_index, row = start.block, start.row + rows
        while row < 0 and block_index:
            block_index -= 1
            row += self.block_height(block_index)
        while row >= self.block_height(block_index) and block_index + 1 < len(self.blocks):
            row -= self.block_height(block_index)
            block_index += 1
        return TextRow(block_index, max(0, min(row, self.block_height(block_index) - 1)))

    def end_of(self, block_index: int) -> TextRow:
        """The last row of the block's text."""
        return TextRow(block_index, len(self.lines(block_index)) - 1)

    def reference_card(self) -> list[Line]:
        """The lines under the text that show the chosen citation's reference, or the chosen mention's caption."""
        if not (cited := self.full_text.cited):
            return []
        styles, max_rows = self.styles, max(1, self._height // 2 - 2)
        return [
            styled_line(styles, "─" * self.width, styles.dim),
            *wrapped_to(styles, styled_line(styles, cited.reference.plain), self.width, max_rows),
            *(wrapped_to(styles, self._library_status(cited), self.width, 1) if cited.target is None else ()),
        ]

    def _library_status(self, cited: ChosenCitation) -> Line:
        styles = self.styles
        if not cited.paper:
            return styled_line(
                styles, f"Not in your library · {cited.source or 'no arXiv id or DOI'}", styles.dim
            )
        star = styled_line(styles, "★ " if cited.paper.mark.is_kept else "", styles.star)
        return [
            *star,
            ("In your library: ", styles.tag),
            *styled_line(styles, cited.paper.title, styles.bold),
        ]

    def _placeholder(self) -> list[Line]:
        """What is shown until there is a text: the title, the progress or the failure, and the abstract."""
        styles, full_text, paper = self.styles, self.full_text, self.full_text.paper
        link = next(iter(links(paper)), paper.pdf)
        keys = f"{self._key('back')} cancels, and {self._key('list')} browses meanwhile"
        parts = (
            styled_line(styles, paper.title, styles.heading),
            styled_line(styles, f"! {full_text.failure}", styles.error)
            if full_text.failure
            else styled_line(styles, f"Getting the whole paper… {keys}", styles.quiet_accent),
            styled_line(styles, link if full_text.failure else "", styles.quiet_accent),
            styled_line(styles, paper.abstract[:5000], styles.dim),
        )
        return [line for part in parts if part for line in (*wrapped(part, self.width), [])]

    def draw(self) -> list[Line]:
        """The lines of the text pane."""
        if not self.blocks:
            return indented(self._placeholder()[: self._height], self.margin)
        cursor_gutter: Line = [
            (" " * (self.margin - 2), NO_STYLE),
            (self.styles.text("▌ ")[: self.margin], self.styles.accent),
        ]
        empty_gutter: Line = [(" " * (self.margin - 2), NO_STYLE), ("  "[: self.margin], NO_STYLE)]
        rows = [
            [*(cursor_gutter if block_index == self.full_text.cursor else empty_gutter), *lines[row]]
            if row < len(lines)
            else []
            for block_index, row in self.in_view()
            for lines in [self.lines(block_index)]
        ]
        reference_card = indented(self.reference_card(), self.margin)
        return [*rows, *[[]] * (self.height - len(rows)), *reference_card] if reference_card else rows
