"""Gives a paper that is read from a web page the pictures of its PDF. The text stays the page's.

A page has no print of its tables, formulas and paragraphs, and arXiv's pages have many plots only as SVG, which is not
drawn here. The PDF is stored as one more of the paper's files.
"""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from tui_papers.core.paper import Paper
from tui_papers.core.progress import Progress
from tui_papers.downloads import full_text_links
from tui_papers.downloads.full_text_links import Link
from tui_papers.fulltext.document import ARXIV_PAGE, Block, Document, Picture, lacks_picture
from tui_papers.fulltext.file_store import FileStore, PaperFile, copy_atomically
from tui_papers.fulltext.limits import Unreadable

if TYPE_CHECKING:  # A page is often read without its PDF, so the heavier modules are imported late.
    from tui_papers.fulltext.fetching import Fetcher
    from tui_papers.fulltext.text_cache import TextCache

_ARXIV_PDF = "https://arxiv.org/pdf/"


def read(page: Document, path: Path, cache: "TextCache", progress: Progress) -> Document:
    """The page with the same blocks, and with pictures of the PDF at `path` for those that are found in it."""
    from tui_papers.fulltext.pdf_matching import printed_pictures

    pictures = printed_pictures(page.blocks, cache.read(path, progress).blocks)
    return page._replace(blocks=tuple(_with_pictures(page, pictures)), pdf_path=str(path))


def fetch(paper: Paper, page: Document, fetcher: "Fetcher", store: FileStore, progress: Progress) -> Path:
    """Download the page's PDF, store it, and return its path. Raises `Unreadable`."""
    import tempfile

    if not (links := _links(paper, page)):
        raise Unreadable("the page does not say which version it is; attach the PDF in its place")
    with tempfile.TemporaryDirectory(prefix="tui-papers-", ignore_cleanup_errors=True) as folder:
        download = Path(folder, "paper")
        link = fetcher.fetch_pdf(links, download, progress)
        path = store.path_for(download, "pdf")
        new = PaperFile(path, paper.identity, url=link.url, is_preprint=link.is_preprint)
        with store.editing() as files:
            if not os.path.isfile(page.path):  # The PDF would be read in place of the page from now on.
                raise Unreadable("the paper's file was removed meanwhile")
            copy_atomically(download, path)
            # Of a paper's fetched files the last is read, and that must stay the page.
            files[:] = [new, *(file for file in files if file != new)]
    return path


def _links(paper: Paper, page: Document) -> list[Link]:
    """Where the page's PDF is. No other version will do, as it may have other figures under the same captions."""
    if page.arxiv:
        return [Link(_ARXIV_PDF + page.arxiv, is_preprint=True)]
    if page.is_arxiv_page:
        return [Link(page.url.replace(ARXIV_PAGE, _ARXIV_PDF), is_preprint=True)]
    return [link for link in full_text_links.links(paper) if not link.is_preprint]


def local_pdf(paper: Paper, page: Document, stored: Iterable[PaperFile]) -> Path | None:
    """The page's PDF, if it is among the paper's `stored` files, or the paper's source names both."""
    urls = {link.url for link in _links(paper, page)}
    paths = [file.path for file in stored if file.url in urls]
    named = list(map(Path, paper.files))
    if not page.arxiv and Path(page.path) in named:
        paths += named
    return next((path for path in paths if path.suffix.lower() == ".pdf" and os.path.isfile(path)), None)


def needs_pdf(page: Document) -> bool:
    """Whether the page has missing or doubtful parts, for which the PDF's print would stand in the text."""
    return page.lacks_pdf and any(
        (block.kind == "gap" and not block.pictures) or (block.is_doubtful and block.name)
        for block in page.blocks
    )


def _with_pictures(page: Document, pictures: dict[int, tuple[Picture, ...]]) -> Iterator[Block]:
    for index, block in enumerate(page.blocks):
        if not (printed := pictures.get(index)):
            yield block
        elif _has_all_images(page, index):  # They are exact, and a crop may not be.
            yield block._replace(pictures=(*block.pictures, *printed))
        elif block.kind == "gap":
            yield block._replace(text=f"[on page {printed[0].page} of the PDF]", pictures=printed)
        else:
            yield block._replace(pictures=printed)


def _has_all_images(page: Document, index: int) -> bool:
    """Whether the page has all that the block shows as images, and they are on this machine."""
    from tui_papers.fulltext.pictures.images import is_local

    panels = [panel for picture in page.blocks[index].pictures for panel in picture.panels]
    return (
        bool(panels)
        and not lacks_picture(page.blocks, index)
        and all(is_local(page, panel.source) for panel in panels)
    )
