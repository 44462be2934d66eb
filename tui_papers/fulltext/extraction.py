"""Extract a paper's text from a file in a child process, so that a bad file can neither hang nor crash the app."""

import gc
import os
import re
import stat
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Literal

from tui_papers.core.errors import cause
from tui_papers.core.progress import Progress
from tui_papers.fulltext import blocks, limits
from tui_papers.fulltext.document import Document
from tui_papers.fulltext.limits import NoText, Unreadable
from tui_papers.storage import processes

_LABEL = "reading the paper"
_PREVIEW_PAGE_COUNT = 2
_CHILD_ERRORS = (Unreadable, NoText)


def kind_of(path: Path) -> Literal["pdf", "html"]:
    """The file's format, by its content. Raises `Unreadable` for any other format, and for a file that is too large."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise Unreadable("it is not a file")
        with path.open("rb") as file:
            head = file.read(8192)
    except OSError as error:
        raise Unreadable(f"it cannot be opened ({cause(error)})") from None
    is_pdf = b"%PDF-" in head[:1024]
    if not is_pdf and not re.match(
        rb"(?is)\W*<(?:.*<)?(?:!doctype\s+html|html|head|body|article)[\s>]", head.replace(b"\0", b"")
    ):
        raise Unreadable("it is neither a PDF nor an HTML document" if head else "it is empty")
    largest = limits.LARGEST if is_pdf else limits.LARGEST_PAGE
    if status.st_size > largest:
        raise Unreadable(f"it is larger than the limit of {largest >> 20} MB")
    return "pdf" if is_pdf else "html"


def extract_first_pages(path: Path, progress: Progress) -> tuple[Document, bool]:
    """Extract enough for the first screens, which is quicker. Also returns whether that is the complete document."""
    if kind_of(path) == "pdf":
        with suppress(NoText):  # It may start with pictures.
            return extract(path, progress, _PREVIEW_PAGE_COUNT), False
    return extract(path, progress), True


def extract(path: Path, progress: Progress, max_pages: int = limits.MAX_PAGES) -> Document:
    """The document in the file. Raises `Unreadable`. The child is killed as soon as `progress` raises."""
    arguments = kind_of(path), os.path.abspath(path), max_pages
    try:
        stored = processes.run(
            __name__,
            *arguments,
            progress=progress,
            label=_LABEL,
            seconds=limits.EXTRACTION_SECONDS,
            errors=_CHILD_ERRORS,
        )
    except TimeoutError:
        raise Unreadable(
            f"reading it took more than the limit of {limits.EXTRACTION_SECONDS:g} seconds"
        ) from None
    except processes.WorkerDied:
        raise Unreadable("it is damaged, or needs more memory than is allowed") from None
    return blocks.loads(stored)


def _extract_in_child(progress: Progress, kind: str, path: str, max_pages: int) -> bytes:
    from tui_papers.fulltext.float_names import with_mentions

    if kind == "html":
        from tui_papers.fulltext.from_html import read_html

        document = read_html(Path(path).read_bytes())
    else:
        from tui_papers.fulltext.pdf.reading import read_pdf

        document = read_pdf(Path(path), partial(progress, _LABEL), max_pages)
    if document.references:  # The first pages seldom have any, and should not wait for this import.
        from tui_papers.fulltext.citations import linked

        document = linked(document)
    stored = blocks.dumps(blocks.with_heading_numbers_as_labels(with_mentions(document))).encode()
    if len(stored) > limits.MAX_TEXT:
        raise Unreadable(f"its text is larger than the limit of {limits.MAX_TEXT >> 20} MB")
    return stored


if __name__ == "__main__":
    gc.disable()  # Extraction makes no reference cycles, and looking for them would take a fifth of the time.
    processes.limit_resources(memory=limits.MEMORY_BYTES, seconds=int(limits.EXTRACTION_SECONDS) + 5)
    processes.serve(_extract_in_child, _CHILD_ERRORS)
