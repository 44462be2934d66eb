"""Step through a paper's figures and tables, and show a block or its page as printed, with zoom."""

from functools import partial

from tui_papers.fulltext.document import Picture, lacks_picture
from tui_papers.ui.fulltext.commands import page_pdf, picture_files, scrolling
from tui_papers.ui.fulltext.state import FullTextState, PrintedView
from tui_papers.ui.fulltext.views.pictures import support_of
from tui_papers.ui.fulltext.views.printed import PrintedLayout
from tui_papers.ui.window import Notice, Window

_ZOOMS = (1, 1.5, 2.25, 3.5, 5, 8)
_PAN_SHARE = 0.6  # of the view, for each key
_NOT_IN_PDF = "This part was not found in the PDF; try the text beside it, and then its whole page"


def _picture_at_cursor(full_text: FullTextState) -> Picture:
    if not (pictures := full_text.text.pictures_of(full_text.cursor)):
        is_web_page = full_text.document and full_text.document.is_web_page
        raise Notice(_NOT_IN_PDF if is_web_page else "This part has no picture")
    return pictures[0]


def _needs_pdf(window: Window, full_text: FullTextState) -> bool:
    """Whether the block is a web page's, and lacks images. One PDF comes sooner than images at the site's pace."""
    page, blocks = full_text.document, full_text.text.blocks
    if not (page and page.lacks_pdf):
        return False
    if lacks_picture(blocks, full_text.cursor):
        return True
    return not window.library.full_texts.is_picture_local(page, blocks[full_text.cursor].pictures[0])


def show(window: Window, full_text: FullTextState) -> None:
    """Show the block under the cursor as printed or, where pictures cannot be shown, offer to open or save it."""
    if _needs_pdf(window, full_text):
        page_pdf.request(window, full_text, partial(show, window, full_text))
        return
    picture, full_text.cited = _picture_at_cursor(full_text), None
    if support_of(window.state):
        full_text.printed = PrintedView(picture)
        return
    support = window.state.terminal.graphics
    reason = support.obstacle if support else "this terminal shows no pictures"
    picture_files.offer(
        window, full_text, picture, reason if window.library.settings.pictures else "pictures are off"
    )


def to_float(window: Window, full_text: FullTextState, step: int) -> None:
    """Go to the next (`step` is 1) or previous (-1) figure, table or algorithm, wrapping around the end."""
    text = full_text.text
    takes_any = not full_text.printed or full_text.lacks_pdf
    starts = [start for start in text.captioned if takes_any or text.blocks[start].pictures]
    if not starts:
        raise Notice(
            "No figure or table was found" + ("" if full_text.is_complete else " in the first pages")
        )
    here = text.start_of_float(full_text.cursor)
    beyond = [start for start in starts if (start - here) * step > 0] or starts
    target = beyond[0 if step > 0 else -1]
    if full_text.can_return:  # One jump back returns to where the stepping began.
        scrolling.go_to(full_text, target)
        full_text.visited_float = target
    else:
        scrolling.look_at(full_text, target)
    if full_text.printed:
        full_text.printed = None
        show(window, full_text)


def _repeats_images(full_text: FullTextState, picture: Picture) -> bool:
    """Whether this is the PDF's picture of a figure that a web page's own images show."""
    first = full_text.text.pictures_of(full_text.text.block_of_picture[picture])[0]
    return bool(picture.page and not first.page)


def _turn(_: Window, full_text: FullTextState, printed: PrintedView, step: int) -> None:
    """Show the next or previous block or, in the view of a page, the top of the next or previous page."""
    block_of, page = full_text.text.block_of_picture, printed.picture.page
    pictures = list(block_of)[::step]
    if printed.is_page and page:
        others = [picture for picture in block_of if picture.page and (picture.page - page) * step > 0]
        others.sort(key=lambda picture: picture.page * step)
    else:
        others = pictures[pictures.index(printed.picture) + 1 :]
        others = [picture for picture in others if not _repeats_images(full_text, picture)]
    if not others:
        raise Notice("This is the end" if step > 0 else "This is the top")
    scrolling.go_to(full_text, block_of[others[0]])
    turned = printed._replace(picture=others[0], centre=(0, 0))
    full_text.printed = turned if printed.is_page else PrintedView(others[0])


def _pan(window: Window, full_text: FullTextState, printed: PrintedView, across: int, down: int) -> None:
    """Move the view over an enlarged picture. Without zoom, turn instead."""
    layout = PrintedLayout(window.state, full_text, printed)
    (x, y), (width, height) = layout.centre, layout.shares
    centre = layout.within(x + across * width * _PAN_SHARE, y + down * height * _PAN_SHARE)
    if centre != layout.centre:
        full_text.printed = printed._replace(centre=centre)
    elif printed.zoom == 1:
        _turn(window, full_text, printed, across + down)


def _zoom(window: Window, full_text: FullTextState, printed: PrintedView, step: int) -> None:
    zoom = _ZOOMS[max(0, min(_ZOOMS.index(printed.zoom) + step, len(_ZOOMS) - 1))]
    centre = PrintedLayout(window.state, full_text, printed).centre if printed.zoom > 1 else printed.centre
    full_text.printed = printed._replace(zoom=zoom, centre=centre)


def _toggle_page(window: Window, full_text: FullTextState, printed: PrintedView) -> None:
    """Change between the block and its page. Zooming into the page starts at the block."""
    if full_text.lacks_pdf:
        page_pdf.request(window, full_text, partial(_show_page, window, full_text))
        return
    picture = printed.picture if printed.picture.page else full_text.text.pictures_of(full_text.cursor)[-1]
    if not picture.page:
        raise Notice(_NOT_IN_PDF)
    (left, bottom, right, top), (page_left, page_bottom, page_right, page_top) = picture.box, picture.page_box
    x = ((left + right) / 2 - page_left) / (page_right - page_left)
    y = (page_top - (top + bottom) / 2) / (page_top - page_bottom)
    for _turns in range(picture.turns):
        x, y = 1 - y, x
    full_text.printed = PrintedView(picture) if printed.is_page else PrintedView(picture, True, centre=(x, y))


def _show_page(window: Window, full_text: FullTextState) -> None:
    if full_text.printed:
        _toggle_page(window, full_text, full_text.printed)


# By the key, or else by its action's id in the list.
_COMMANDS = {
    "+": partial(_zoom, step=1),
    "=": partial(_zoom, step=1),
    "-": partial(_zoom, step=-1),
    "enter": partial(_zoom, step=1),
    "down": partial(_pan, across=0, down=1),
    "up": partial(_pan, across=0, down=-1),
    "list": partial(_pan, across=-1, down=0),
    "read": partial(_pan, across=1, down=0),
    "mark_read": partial(_turn, step=1),
    "page_down": partial(_turn, step=1),
    "page_up": partial(_turn, step=-1),
    "other_pane": partial(_toggle_page),
}


def press(window: Window, full_text: FullTextState, printed: PrintedView, key: str) -> bool:
    """Handle a key in the printed view. Return False for one that acts as it does in the text."""
    action = window.state.config.keymap.action(key)
    if command := _COMMANDS.get(key) or _COMMANDS.get(action):
        command(window, full_text, printed)
    elif action == "back" and full_text.awaits_pdf:
        page_pdf.cancel(window, full_text)
    elif action in ("back", "quit", "compact"):
        full_text.printed = None
    elif action == "open":
        picture_files.offer(window, full_text, printed.picture)
    else:
        return False
    return True


def wheel(window: Window, full_text: FullTextState, printed: PrintedView, direction: int) -> None:
    _pan(window, full_text, printed, 0, direction)
