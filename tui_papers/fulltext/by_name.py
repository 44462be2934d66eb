"""Reads a file by its path, and draws a float by its name. Neither needs a library."""

import os
from collections.abc import Callable
from pathlib import Path

from tui_papers.core.errors import FullTextError
from tui_papers.core.progress import Progress
from tui_papers.fulltext.document import Document, Float, lacks_picture
from tui_papers.fulltext.failures import as_picture_error, damage_notice
from tui_papers.fulltext.limits import Unreadable
from tui_papers.storage.directories import Directories
from tui_papers.text import one_line


def read_file(path: Path, progress: Progress) -> Document:
    """Read a PDF or a saved web page that belongs to no paper."""
    from tui_papers.fulltext.extraction import extract

    try:
        document = extract(path, progress)
    except Unreadable as reason:
        raise FullTextError(
            one_line(f"{path}: {reason}; name a PDF with text, or a saved HTML paper")
        ) from None
    title = document.title or one_line(path.stem)
    return document._replace(title=title, path=os.path.abspath(path), notice=damage_notice(document))


def named_png(document: Document, name: str, progress: Progress, warn: Callable[[str], object]) -> bytes:
    """The float that the user calls `name`, such as "Fig. 3", in full colour."""
    from tui_papers.fulltext.pictures.renderer import Renderer

    found = named_float(document, name)
    with as_picture_error(found.name):
        if not found.picture and document.lacks_pdf:
            raise Unreadable(
                "the web page has no image of it; name the paper's PDF, or its id in your library"
            )
        if not found.picture:
            raise Unreadable(
                f"it was not found {'in the PDF' if document.is_web_page else 'beside its caption'}"
            )
        if lacks_picture(document.blocks, found.block):
            warn(f"the picture is only the part of {found.name} that the web page has as images")
        return Renderer(Directories.of_user().downloads).png(document, found.picture, progress)


def named_float(document: Document, name: str) -> Float:
    from tui_papers.fulltext.float_names import find

    try:
        return find(document.floats, name)
    except Unreadable as reason:
        raise FullTextError(one_line(str(reason))) from None
