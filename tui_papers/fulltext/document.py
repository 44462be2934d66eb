"""A paper's full text as a list of blocks, whatever file it came from."""

import re
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

# An "item" is a list item, a "note" a footnote or byline, and a "gap" a placeholder for what could not be extracted.
Kind = Literal[
    "heading", "paragraph", "item", "formula", "code", "caption", "table", "note", "gap", "reference"
]

# Left, bottom, right and top, in points, with y growing upwards as in a PDF.
Edges = tuple[float, float, float, float]

ARXIV_PAGE = "https://arxiv.org/html/"  # how the address of a paper's HTML starts

# The heading of a list of references.
REFERENCES = (
    r"(?i)(?:[\dIVX]+\.? )?(?:references?(?: and notes| cited| list)?|bibliography|(?:literature"
    r"|works) cited):?"
)
# What the caption of a later part of a float says.
CONTINUED = r"(?i:[(\[]?\bcont(?:inued|’?'?d|\.)(?:[)\].:]|$| from | on ))"


class Citation(NamedTuple):
    """A range of a block's text that cites a reference."""

    start: int
    end: int
    reference: int  # an index into the document's references


class Mention(NamedTuple):
    """A range of a block's text that refers to a figure, table, algorithm or equation."""

    start: int
    end: int
    name: str  # such as "figure 3"


class Panel(NamedTuple):
    """One image of a web page's figure."""

    source: str  # its address, as the page has it
    box: Edges  # where it stands in the figure


class Picture(NamedTuple):
    """Something that can be rendered: a region of a PDF's page, or of the images that make up a web page's figure."""

    page: int  # from 1, or 0 in a web page
    box: Edges
    page_box: Edges  # of the whole page, or the whole figure in a web page
    turns: int = 0  # the clockwise quarter turns that make it upright
    panels: tuple[Panel, ...] = ()

    @property
    def size(self) -> tuple[float, float]:
        """Its width and height in points, once it is upright."""
        left, bottom, right, top = self.box
        return (top - bottom, right - left) if self.turns % 2 else (right - left, top - bottom)

    @property
    def whole_page(self) -> "Picture":
        return self._replace(box=self.page_box)

    def part(self, left: float, top: float, right: float, bottom: float) -> "Picture":
        """A region of the upright picture. The edges are fractions of its size, from its top left."""
        for _ in range(self.turns):
            left, top, right, bottom = top, 1 - right, bottom, 1 - left
        x, y, width, height = self.box[0], self.box[3], self.box[2] - self.box[0], self.box[3] - self.box[1]
        return self._replace(box=(x + left * width, y - bottom * height, x + right * width, y - top * height))


class Bitmap(NamedTuple):
    """A rendered picture, opaque on white."""

    width: int
    height: int
    palette: bytes  # the red, green and blue of each colour
    pixels: bytes  # an index into the palette for each pixel, row by row
    png: bytes


class Block(NamedTuple):
    """One heading, paragraph, table or other part of a document."""

    kind: Kind
    text: str
    spans: tuple[tuple[int, int, str], ...] = ()  # (start, end, style) of what is bold, italic or code
    label: str = ""  # an item's bullet, or the number of a heading, formula or reference
    level: int = 0  # how deep a heading or an item lies, from 1
    rows: tuple[tuple[str, ...], ...] = ()  # a table's cells
    citations: tuple[Citation, ...] = ()
    link: str = ""  # the addresses that a reference links to without showing them
    name: str = ""  # of the float that it is part of, such as "figure 3"; an unnumbered one has only its kind
    # The block as printed, a picture for each column that it runs through. A caption has its float's picture instead.
    pictures: tuple[Picture, ...] = ()
    mentions: tuple[Mention, ...] = ()
    is_doubtful: bool = False  # Its text may differ from what is printed.
    header_rows: int = 1  # of a table
    bold_cells: tuple[tuple[int, int], ...] = ()  # (row, column)
    wide_cells: tuple[tuple[int, int, int], ...] = ()  # (row, column, how many columns it spans)

    @property
    def plain(self) -> str:
        """The block as plain text, with its label."""
        doubt = " [may be misread]" if self.is_doubtful else ""
        if self.kind == "table":
            return "\n".join(" | ".join(row) for row in self.rows) + doubt
        parts = (self.text, self.label) if self.kind == "formula" else (self.label, self.text)
        return " ".join(filter(None, parts)) + doubt


class Float(NamedTuple):
    """A figure, table, algorithm or displayed equation."""

    kind: str
    number: str  # "" if it has none
    caption: str
    block: int  # the index of its caption, or else of its first block
    picture: Picture | None

    @property
    def name(self) -> str:
        return f"{self.kind} {self.number}".rstrip()

    def as_json(self) -> dict[str, Any]:
        printed = self.picture if self.picture and self.picture.page else None
        place = {"page": printed and printed.page, "box": printed and list(printed.box)}
        return {"kind": self.kind, "number": self.number, "caption": self.caption, **place}


def floats_in(blocks: Sequence[Block]) -> list[Float]:
    """The floats among the blocks, in order. One that goes on over several pages is listed once."""
    found: list[Float] = []
    for index, block in enumerate(blocks):
        if not block.name:
            continue
        kind, _, number = block.name.partition(" ")
        is_caption = block.kind == "caption"
        continues = index > 0 and blocks[index - 1].name == block.name
        if is_caption and _is_continuation(block, found):
            continue
        if is_caption or not continues or (not number and blocks[index - 1].pictures != block.pictures):
            picture = block.pictures[0] if block.pictures else None
            found.append(Float(kind, number, block.text if is_caption else "", index, picture))
    return found


def lacks_picture(blocks: Sequence[Block], index: int) -> bool:
    """Whether the block has no picture, or is the caption of a web page's figure whose images are only a part of it."""
    block = blocks[index]
    if block.kind != "caption" or not block.pictures or block.pictures[0].page:
        return not block.pictures
    return has_gap(blocks, index)


def has_gap(blocks: Sequence[Block], index: int) -> bool:
    """Whether the block, or a later one of its float, is a placeholder without a picture."""
    return any(part.kind == "gap" and not part.pictures for part in rest_of_float(blocks, index))


def rest_of_float(blocks: Sequence[Block], index: int) -> Sequence[Block]:
    """The float's block at this index, and those that follow it in the same float."""
    end = index + 1
    while end < len(blocks) and blocks[end].name == blocks[index].name and blocks[end].kind != "caption":
        end += 1
    return blocks[index:end]


def _is_continuation(caption: Block, earlier: list[Float]) -> bool:
    """Whether a caption repeats that of an earlier float of its name, or says that it continues it."""
    captions = [found.caption for found in earlier if found.name == caption.name]
    return bool(captions) and (caption.text in captions or bool(re.search(CONTINUED, caption.text)))


class ReadingPosition(NamedTuple):
    """Where reading stopped, as indexes of blocks, which hold at any width of the screen."""

    top: int = 0  # the first block on the screen
    cursor: int = 0  # the block under the cursor


class Document(NamedTuple):
    """A paper's full text."""

    title: str
    blocks: tuple[Block, ...]
    url: str = ""  # where it was fetched from
    is_preprint: bool = False
    notice: str = ""  # what the user must be told each time that it is opened
    path: str = ""  # of its file
    missing_images: str = ""  # which of its images a fetch failed to get, and why
    arxiv: str = ""  # the arXiv id and version that a web page says it shows, such as "2401.12345v2"
    is_web_page: bool = False
    damage: str = ""  # what a web page's failed conversion from LaTeX has left out, as a clause
    pdf_path: str = ""  # of the PDF that a web page's pictures with a page number come from

    @property
    def lacks_pdf(self) -> bool:
        """Whether it is a web page that has not been given its PDF's pictures."""
        return self.is_web_page and not self.pdf_path

    @property
    def is_arxiv_page(self) -> bool:
        """Whether it was fetched as arXiv's HTML, so that its PDF is on the same site."""
        return self.url.startswith(ARXIV_PAGE)

    @property
    def floats(self) -> list[Float]:
        return floats_in(self.blocks)

    @property
    def references(self) -> list[Block]:
        return [block for block in self.blocks if block.kind == "reference"]

    @property
    def text(self) -> str:
        """The text that `text:` searches. It leaves out the references, whose words are other papers'."""
        return "\n".join([self.title, *(block.plain for block in self.blocks if block.kind != "reference")])

    def as_json(self) -> dict[str, Any]:
        """The object that `read --json` prints."""
        sections: list[tuple[Block, list[str]]] = [(Block("heading", ""), [])]
        for block in self.blocks:
            if block.kind == "heading":
                sections.append((block, []))
            elif block.kind != "reference":
                sections[-1][1].append(block.plain)
        return {
            "title": self.title,
            "url": self.url,
            "preprint": self.is_preprint,
            "sections": [
                {"heading": head.text, "number": head.label, "level": head.level, "text": "\n\n".join(texts)}
                for head, texts in sections
                if texts or (head.text and not re.fullmatch(REFERENCES, head.text))
            ],
            "references": [block.plain for block in self.references],
            "floats": [found.as_json() for found in self.floats],
        }
