"""Draw what surrounds a paper's text: the title, the search line, the scroll bar, the outline and the key hints."""

from bisect import bisect_right

from rich.cells import cell_len

from tui_papers.fulltext.document import Mention
from tui_papers.text.descriptions import byline, links
from tui_papers.ui.drawing.highlighting import input_line
from tui_papers.ui.drawing.layout import PaneName, layout, size_of
from tui_papers.ui.drawing.lines import (
    NO_STYLE,
    Line,
    clipped,
    left_and_right,
    styled_line,
    width_of,
    with_cursor_band,
)
from tui_papers.ui.drawing.styles import styles_of
from tui_papers.ui.fulltext.state import ChosenCitation, FullTextState, PrintedView, links_of
from tui_papers.ui.fulltext.views.pictures import Slot, support_of
from tui_papers.ui.fulltext.views.printed import PrintedLayout
from tui_papers.ui.fulltext.views.viewport import Viewport
from tui_papers.ui.state import State
from tui_papers.ui.terminal.graphics.images import CellImage
from tui_papers.ui.terminal.graphics.painters import Placement

_Hint = tuple[str, str, int]  # a key or an action, its label, and its rank


def section_of(full_text: FullTextState, block: int) -> int:
    """The index, among the headings, of the heading above this block. The title is heading 0."""
    return bisect_right(full_text.text.headings, block) - 1


def _title_line(state: State, full_text: FullTextState) -> Line:
    styles, width, paper = styles_of(state), state.terminal.width, full_text.paper
    mark_symbols = ("★ " if paper.mark.is_kept else "") + ("✎ " if paper.mark.note else "")
    left = [
        (" ", NO_STYLE),
        (" Preprint " if full_text.is_preprint else " Paper ", styles.tab),
        *styled_line(styles, f" {mark_symbols}", styles.star),
    ]
    left += styled_line(styles, paper.title, styles.bold)
    byline_width = width - width_of(left) - 4
    authors = (
        clipped(styles, styled_line(styles, byline(paper, lambda _: ()), styles.dim), byline_width)
        if byline_width > 16
        else []
    )
    return left_and_right(styles, left, authors, width - 1)


def _search_line(state: State, full_text: FullTextState) -> Line:
    styles, width, search = styles_of(state), state.terminal.width, full_text.search
    text_input, match = search.input, search.match
    count = "no match " if search.phrase and full_text.text.blocks else ""
    if match:
        count = f"{sum(search.counts[: match.block]) + match.nth + 1:,} of {sum(search.counts):,} "
    right = styled_line(styles, count, styles.dim if match else styles.star)
    if search.is_typing:
        start = max(0, text_input.caret - width)
        while (
            start < text_input.caret
            and cell_len(styles.text(text_input.text[start : text_input.caret])) > width - 24
        ):
            start += 1
        left = [("  / ", styles.heading), *input_line(styles, text_input, start=start)]
    else:
        left = [("  / ", styles.dim), *styled_line(styles, text_input.text)]
        left += styled_line(styles, "" if text_input.text else "search in this paper", styles.dim)
    return left_and_right(styles, left, right, width)


def _visible_shares(viewport: Viewport) -> tuple[float, float]:
    """The fractions of the paper that lie above the top and above the bottom of the view."""
    starts, visible_rows = viewport.full_text.text.starts, viewport.in_view()
    first, last = visible_rows[0], visible_rows[-1]

    def share_before(block: int, rows: int) -> float:
        block_length = starts[block + 1] - starts[block]
        return (starts[block] + block_length * rows / viewport.block_height(block)) / starts[-1]

    return share_before(*first), share_before(last.block, last.row + 1)


def percent_read(state: State, full_text: FullTextState) -> int:
    """How much of the paper lies above the bottom of the view, as the rule says; 0 if that is not known."""
    if not (full_text.is_complete and PaneName.PAPER in layout(state)):
        return 0
    return int(_visible_shares(Viewport(state, full_text))[1] * 100)


def _float_label(full_text: FullTextState) -> str:
    """Such as "table 2 (5 of 12)" if the cursor is on a caption, and otherwise empty."""
    captioned, cursor = full_text.text.captioned, full_text.cursor
    if cursor not in captioned:
        return ""
    return f"{full_text.text.blocks[cursor].name} ({captioned.index(cursor) + 1} of {len(captioned)})"


def _printed_label(full_text: FullTextState, printed: PrintedView) -> str:
    name = "" if printed.is_page else _float_label(full_text) or full_text.text.blocks[full_text.cursor].name
    page, zoom = printed.picture.page, printed.zoom
    return " · ".join(
        filter(None, ("as printed", name, f"page {page}" if page else "", f"{zoom:.0%}" if zoom > 1 else ""))
    )


def _rule(state: State, viewport: Viewport) -> Line:
    """The rule above the text, which says how far the user has read, and in which section."""
    styles, width, full_text, regions = (
        viewport.styles,
        state.terminal.width,
        viewport.full_text,
        layout(state),
    )
    label = ""
    if full_text.printed:
        label = _printed_label(full_text, full_text.printed)
    elif viewport.blocks and PaneName.PAPER in regions:
        heading = viewport.blocks[full_text.text.headings[section_of(full_text, full_text.cursor)]]
        label = f"{int(_visible_shares(viewport)[1] * 100)}%" if full_text.is_complete else "first pages"
        if float_label := _float_label(full_text):
            label += f" · {float_label}"
        if heading.level and PaneName.OUTLINE not in regions:
            label += f" · {heading.plain}"
    left = clipped(styles, styled_line(styles, label and f"── {label} ", styles.dim), width - 2)
    junction = regions[PaneName.BAR].x - width_of(left) if PaneName.OUTLINE in regions else 0
    rest = ("─" * junction + "┬" if junction else "").ljust(width - width_of(left), "─")
    return [*left, *styled_line(styles, rest, styles.dim)]


def _scroll_bar(state: State, viewport: Viewport) -> list[Line]:
    """The scroll bar."""
    styles, height = viewport.styles, size_of(state, PaneName.BAR).height
    top_share, bottom_share = (
        _visible_shares(viewport) if viewport.blocks and viewport.full_text.is_complete else (0, 1)
    )
    thumb_height = 0 if bottom_share - top_share == 1 else max(1, height // 12)
    thumb_top = round((height - thumb_height) * top_share / max(1e-9, 1 - bottom_share + top_share))
    has_track = thumb_height or PaneName.OUTLINE in layout(state)
    track, thumb = (
        styled_line(styles, "│" if has_track else "", styles.dim),
        styled_line(styles, "┃", styles.accent),
    )
    return [thumb if thumb_top <= row < thumb_top + thumb_height else track for row in range(height)]


def outline_in_view(state: State, full_text: FullTextState) -> list[int]:
    """Return the block indexes of the outline's visible headings. It scrolls by half pages, to redraw less."""
    height, headings = size_of(state, PaneName.OUTLINE).height, full_text.text.headings
    half = max(1, height // 2)
    top = max(
        0, min((section_of(full_text, full_text.cursor) - half // 2) // half * half, len(headings) - height)
    )
    return headings[top : top + height]


def outline_label(full_text: FullTextState, block_index: int) -> str:
    """Return the outline's text for the heading at this block index, indented by its level."""
    block = full_text.text.blocks[block_index]
    return "  " * min(3, block.level - 1) + block.plain if block_index else "Top"


def _outline(state: State, full_text: FullTextState) -> list[Line]:
    styles, width, lines = styles_of(state), size_of(state, PaneName.OUTLINE).width, list[Line]()
    for block_index in outline_in_view(state, full_text):
        is_current_section = block_index == full_text.text.headings[section_of(full_text, full_text.cursor)]
        style = (
            styles.bold
            if is_current_section
            else NO_STYLE
            if full_text.text.blocks[block_index].level == 1
            else styles.dim
        )
        line = clipped(
            styles,
            [("  ", NO_STYLE), *styled_line(styles, outline_label(full_text, block_index), style)],
            width - 1,
        )
        lines.append(with_cursor_band(styles, line, width) if is_current_section else line)
    return lines


def pane_lines(state: State, full_text: FullTextState, pane: PaneName) -> list[Line]:
    """The lines of one pane of this screen."""
    viewport = Viewport(state, full_text)
    match pane:
        case PaneName.TOP:
            return [_title_line(state, full_text), _search_line(state, full_text)]
        case PaneName.RULE:
            return [_rule(state, viewport)]
        case PaneName.BASE:
            regions = layout(state)
            junction = "─" * regions[PaneName.BAR].x + "┴" if PaneName.OUTLINE in regions else ""
            return [
                styled_line(viewport.styles, junction.ljust(state.terminal.width, "─"), viewport.styles.dim)
            ]
        case PaneName.BAR:
            return _scroll_bar(state, viewport)
        case PaneName.OUTLINE:
            return _outline(state, full_text)
    return PrintedLayout(state, full_text, full_text.printed).draw() if full_text.printed else viewport.draw()


def slots(state: State, full_text: FullTextState) -> list[Slot]:
    """The places of the pictures in the text pane, whether or not they are rendered yet."""
    if not support_of(state) or not full_text.text.blocks or PaneName.PAPER not in layout(state):
        return []
    if full_text.printed:
        return [PrintedLayout(state, full_text, full_text.printed).slot]
    return Viewport(state, full_text).slots()


def placements(state: State, footer_top: int) -> list[Placement]:
    """The rendered pictures on the screen. They end above the footer, which a long message makes taller."""
    if not (full_text := state.full_text) or not (area := layout(state).get(PaneName.PAPER)):
        return []
    height = min(area.height, footer_top - area.y)
    return [
        Placement(image, rows[: height - y], area.x + x, area.y + y)
        for request, rows, x, y in slots(state, full_text)
        if y < height and isinstance(image := full_text.pictures.get(request), CellImage)
    ]


def hints(state: State, full_text: FullTextState) -> list[_Hint]:
    """The footer's keys, each with its label and its rank. The highest ranks are dropped first if they do not fit."""
    if full_text.search.is_typing:
        return [("enter", "to the text", 0), ("up down", "other matches", 1), ("esc", "cancel", 0)]
    opening = "open the link" if links(full_text.paper) or full_text.paper.pdf else "search the web"
    if full_text.failure:
        actions = [("open", opening, 1), ("attach", "attach a file", 1), ("read", "try again", 2)]
        actions += [*_finish_action(full_text), ("back", "list", 0)]
    elif not full_text.text.blocks:
        actions = [("back", "cancel", 0), ("list", "browse meanwhile", 1), ("open", opening, 2)]
    elif full_text.printed:
        return _printed_hints(state, full_text, full_text.printed)
    elif full_text.cited:
        actions = _citation_actions(full_text.cited)
    else:
        actions = _reading_actions(full_text)
    keymap = state.config.keymap
    return [  # An empty action id stands for the left and right arrows.
        (keymap.key(action) if action else "left right", label, rank)
        for action, label, rank in [*actions, ("help", "help", 0)]
        if not action or keymap.keys(action)
    ]


def _printed_hints(state: State, full_text: FullTextState, printed: PrintedView) -> list[_Hint]:
    key = state.config.keymap.key
    hints = [(key("back"), "text", 0), ("+ -", "zoom", 0)]
    if printed.zoom > 1:
        hints.append(("arrows", "move", 1))
    if full_text.lacks_pdf or any(picture.page for picture in full_text.text.pictures_of(full_text.cursor)):
        hints.append((key("other_pane"), "this part" if printed.is_page else "whole page", 1))
    hints.append((key("mark_read"), "next", 2))
    if full_text.text.captioned:
        hints.append((f"{key('filters')} F", "figures", 2))
    return [*hints, (key("open"), "open or save", 2)]


def _finish_action(full_text: FullTextState) -> list[_Hint]:
    return [("go_on", "finish", 3)] if full_text.paper.mark.is_kept else []


def _citation_actions(cited: ChosenCitation) -> list[_Hint]:
    if cited.target is not None:
        return [("read", "go to it", 1), ("", "other links", 2), ("back", "close", 0)]
    actions = []
    if cited.paper or cited.source:
        actions.append(("read", "go to it" if cited.paper else "add it", 1))
        actions.append(
            ("bookmark", "unkeep it" if cited.paper and cited.paper.mark.is_kept else "keep it", 1)
        )
    return [*actions, ("open", "open it", 3), ("", "other citations", 2), ("back", "close", 0)]


def _block_actions(full_text: FullTextState) -> list[_Hint]:
    """The keys for the links and pictures of the block under the cursor, and for the paper's figures."""
    block, actions = full_text.text.blocks[full_text.cursor], []
    if first := next(iter(links_of(block)), None):
        actions.append(("read", first.name if isinstance(first, Mention) else "citation", 2))
    if block.pictures or full_text.lacks_pdf:
        actions.append(("compact", "as printed", 1 if block.name or block.is_doubtful else 5))
    if full_text.cursor in full_text.text.captioned:
        actions.append(("filters", "next figure (F previous)", 1))
    elif full_text.text.captioned:
        actions.append(("filters", "figures", 2))
    return actions


def _reading_actions(full_text: FullTextState) -> list[_Hint]:
    search, actions = full_text.search, []
    if search.match:
        actions += [("note", "next match", 1), ("note_in_editor", "previous", 3)]
    back = "back" if full_text.can_return else "clear" if search.phrase else "list"
    if full_text.awaits_pdf:
        back = "cancel the PDF"
    actions += [("back", back, 0), ("mark_read", "page", 4)]
    actions += [("other_pane", "outline", 1), ("search", "search", 2)]
    actions += _block_actions(full_text)
    actions += [
        ("select", "quote", 3),
        ("bookmark", "unkeep" if full_text.paper.mark.is_kept else "keep", 4),
    ]
    if not search.match:
        actions.append(("note", "note", 6))
    actions += _finish_action(full_text)
    if full_text.jumps:
        actions.append(("earlier", "jump back", 5))
    return [*actions, ("next_view", "next section", 7)]
