"""The state of an open paper: its text, the reading position, the search, the chosen citation and the pictures.

The text is a sequence of blocks: paragraphs, headings, tables, references and so on. The search compares folded
text, from which case and accents are removed.
"""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from tui_papers.core.paper import Paper
from tui_papers.fulltext.document import (
    Block,
    Citation,
    Document,
    Float,
    Mention,
    Picture,
    ReadingPosition,
    floats_in,
)
from tui_papers.text.non_ascii import PLAIN_SPELLINGS
from tui_papers.ui.keymap import Action
from tui_papers.ui.terminal.graphics.images import CellImage
from tui_papers.ui.terminal.graphics.support import Support
from tui_papers.ui.text_input import TextInput

# Letters that are spelled with several, keyed by that spelling, such as "ss" for ß. Folding must keep a text's
# length, so it leaves these letters alone, and `pattern_for` matches both forms.
_LIGATURES = {spelling: letter for letter, spelling in PLAIN_SPELLINGS.items() if len(spelling) > 1}
_BLOCKS_NEAR_A_FLOAT = 3


class _Folding(dict[int, str]):
    """A table for `str.translate` that works out each character's folded form on first use."""

    def __missing__(self, code: int) -> str:
        char = chr(code)
        plain = " " if char.isspace() else unicodedata.normalize("NFKD", char)[0].lower()[0]
        if plain not in _LIGATURES.values():
            plain = PLAIN_SPELLINGS.get(plain, plain)
        # Beyond Latin, Greek and Cyrillic, a decomposed character's first part may be another letter.
        self[code] = plain if plain.isascii() or char < "\u0530" else char
        return self[code]


_FOLDING = _Folding(str.maketrans(dict(zip("‘’“”‐‑–—−", "''\"\"-----", strict=True))))


def folded(text: str) -> str:
    """Return the text without case, accents and superscript forms. Its length is unchanged, so offsets still hold."""
    return text.translate(_FOLDING)


def pattern_for(phrase: str) -> re.Pattern[str]:
    """The pattern that finds a folded phrase in folded text."""
    spelled = re.escape(phrase.translate(str.maketrans(PLAIN_SPELLINGS)))
    return re.compile(
        re.sub("|".join(_LIGATURES), lambda pair: f"(?:{pair[0]}|{_LIGATURES[pair[0]]})", spelled)
    )


class TextRow(NamedTuple):
    """A row of the wrapped text: a block's index, and a row within that block."""

    block: int = 0
    row: int = 0


class SearchMatch(NamedTuple):
    """A match of the search: a block's index, and which of that block's matches it is."""

    block: int
    nth: int


def links_of(block: Block) -> list[Citation | Mention]:
    """The block's citations and its mentions of figures, tables and equations, in the order of its text."""
    links: list[Citation | Mention] = [*block.citations, *block.mentions]
    return sorted(links, key=lambda link: link.start)


class ChosenCitation(NamedTuple):
    """The citation whose reference is shown, or the mention whose caption is."""

    nth: int  # its position among the links of the block under the cursor
    reference: Block
    paper: Paper | None  # if the library has it
    source: str  # the source that would add it, such as "arxiv:2401.12345"
    target: int | None = None  # the index of the block that a mention leads to


class PictureRequest(NamedTuple):
    """A picture at the size and in the colours in which it is to be shown."""

    picture: Picture
    width: int  # in pixels
    height: int
    columns: int
    rows: int
    support: Support
    background: str  # If it is given as #rrggbb, grey print is coloured like the text around it.


class PrintedView(NamedTuple):
    """The view of the block under the cursor as printed."""

    picture: Picture  # one of the block's
    is_page: bool = False  # The picture's whole page is shown.
    zoom: float = 1  # 1 fits all of it on the screen.
    centre: tuple[float, float] = (0.5, 0.5)  # of the view, as fractions of the width and height


@dataclass(frozen=True)
class LoadedText:
    """The paper's blocks, starting with its title, and what is derived from them."""

    blocks: tuple[Block, ...]

    @cached_property
    def headings(self) -> list[int]:
        """The indexes of the headings."""
        return [at for at, block in enumerate(self.blocks) if block.kind == "heading"]

    @cached_property
    def references(self) -> list[Block]:
        return [block for block in self.blocks if block.kind == "reference"]

    @cached_property
    def floats(self) -> list[Float]:
        return floats_in(self.blocks)

    @cached_property
    def captioned(self) -> list[int]:
        """The index at which each figure, table and algorithm starts."""
        return [each.block for each in self.floats if each.kind != "equation"]

    def start_of_float(self, index: int) -> int:
        """The index of the caption of the table or algorithm that this block belongs to, or else its own."""
        name = self.blocks[index].name
        start = max((each.block for each in self.floats if each.block <= index), default=index)
        return start if name and self.blocks[start].name == name else index

    def pictures_of(self, index: int) -> tuple[Picture, ...]:
        """The block as printed. The title has no picture of its own, and takes the first in a PDF."""
        if index == 0 and (first := next((each for each in self.block_of_picture if each.page), None)):
            return (first,)
        return self.blocks[index].pictures

    @cached_property
    def block_of_picture(self) -> dict[Picture, int]:
        """Every picture in reading order, with the index of the first block that has it."""
        found: dict[Picture, int] = {}
        for index, block in enumerate(self.blocks):
            for picture in block.pictures:
                found.setdefault(picture, index)
        return found

    @cached_property
    def starts(self) -> list[int]:
        """Each block's approximate offset in characters, followed by the total, for measuring progress.

        A block counts 80 characters extra for its spacing, and 80 for each row of a table.
        """
        return [0, *accumulate(len(block.text) + 80 * (1 + len(block.rows)) for block in self.blocks)]

    @cached_property
    def folded_blocks(self) -> list[str]:
        return [
            folded(block._replace(is_doubtful=False).plain if block.rows else block.text)
            for block in self.blocks
        ]


@dataclass(eq=False, repr=False)
class SearchInPaper:
    """The search line of an open paper."""

    input: TextInput = field(default_factory=TextInput)
    is_typing: bool = False
    counts: list[int] = field(default_factory=list)  # the number of matches in each block
    match: SearchMatch | None = None

    @property
    def phrase(self) -> str:
        """The folded text to look for."""
        return folded(self.input.text) if self.input.text.strip() else ""


@dataclass(eq=False, repr=False)
class PdfLoad:
    """A web page's PDF on its way. If the user asked for it, `then` shows what was wanted at `cursor` and `printed`."""

    then: Callable[[], object] | None = None
    cursor: int = 0
    printed: PrintedView | None = None


@dataclass(eq=False, repr=False)
class FullTextState:
    """An open paper."""

    paper: Paper
    groups: Mapping[str, Sequence[Action]]  # this screen's actions, by their heading in the help
    text: LoadedText = LoadedText(())  # has no blocks while loading, or after a failure
    is_complete: bool = False  # False while only the first pages have loaded
    is_preprint: bool = False
    failure: str = ""  # why the text could not be loaded
    is_cancelled: bool = False
    top: TextRow = field(default_factory=TextRow)
    cursor: int = 0  # a block's index
    jumps: list[tuple[TextRow, int]] = field(default_factory=list)  # `top` and `cursor` before each jump
    search: SearchInPaper = field(default_factory=SearchInPaper)
    cited: ChosenCitation | None = None
    visited_float: int | None = None  # the block index of the float that the last jump went to
    document: Document | None = None
    # Each picture that was rendered, or why it could not be, oldest first.
    pictures: dict[PictureRequest, CellImage | str] = field(default_factory=dict)
    rendering: PictureRequest | None = None  # the picture that is on its way
    is_rendering_unwanted: bool = False
    printed: PrintedView | None = None
    pdf_load: PdfLoad | None = None
    has_tried_pdf: bool = False  # If so, only a key loads it again.
    pdf_failure: str = ""  # why the last try failed
    saved_position: ReadingPosition = field(default_factory=ReadingPosition)
    percent_elsewhere: int = 0  # how far the user has read on another machine, if that is further than here

    @property
    def lacks_pdf(self) -> bool:
        """Whether the text is a web page's, and its PDF would give more pictures."""
        return bool(self.document and self.document.lacks_pdf)

    @property
    def awaits_pdf(self) -> bool:
        """Whether the user has asked for the PDF that is on its way, so that Esc cancels it."""
        return bool(self.pdf_load and self.pdf_load.then)

    @property
    def can_return(self) -> bool:
        """Whether Esc undoes the last jump: it went to a float, and the user has not read on from there."""
        if self.visited_float is None:
            return False
        is_near = abs(self.cursor - self.visited_float) <= _BLOCKS_NEAR_A_FLOAT
        return is_near or self.text.start_of_float(self.cursor) == self.visited_float

    @property
    def position(self) -> ReadingPosition:
        """The reading position. Until the text has loaded, it is the saved one."""
        return ReadingPosition(self.top.block, self.cursor) if self.text.blocks else self.saved_position
