"""Measure how many blocks of a paper's web page are found in its PDF, and how many would get a wrong picture.

usage: python -m benchmarks.page_and_pdf PAGE.html...

Each page has its PDF beside it, under the same name. To provoke wrong pictures, each part of the PDF is withheld in
turn, as if it could not be read: the blocks that had its picture must get the same place or none.
"""

import sys
from pathlib import Path

from tui_papers import Library
from tui_papers.core.progress import ignore_progress
from tui_papers.fulltext.document import Picture
from tui_papers.fulltext.pdf_matching import printed_pictures


def overlap(these: tuple[Picture, ...], those: tuple[Picture, ...]) -> bool:
    """Whether one of these holds the middle of one of those."""
    return any(
        a.page == b.page and all(a.box[i] < (b.box[i] + b.box[i + 2]) / 2 < a.box[i + 2] for i in (0, 1))
        for a in these
        for b in those
    )


def measure(path: Path) -> None:
    page, pdf = (Library.read_file(file, ignore_progress) for file in (path, path.with_suffix(".pdf")))
    found = printed_pictures(page.blocks, pdf.blocks)
    parts, wrong = {block.pictures for block in pdf.blocks if block.pictures}, 0
    for withheld in parts:
        again = printed_pictures(page.blocks, [block for block in pdf.blocks if block.pictures != withheld])
        wrong += sum(not overlap(pictures, found.get(at, pictures)) for at, pictures in again.items())
    print(
        f"{path.name}: {len(found)} of {len(page.blocks)} blocks found, "
        f"{sum(each.block in found for each in page.floats)} of {len(page.floats)} floats; "
        f"{wrong} wrong pictures with {len(parts)} parts withheld"
    )


if __name__ == "__main__":
    for name in sys.argv[1:]:
        measure(Path(name))
