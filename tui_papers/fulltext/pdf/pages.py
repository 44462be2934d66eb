"""Gets a PDF's words, horizontal rules and pictures from PDFium.

Coordinates are in points, from the top left of the page.

PDFium is the PDF library. It gives a page as drawing objects (text, paths, images, and "forms" that group other
objects) and as a list of characters. A "rule" is a thin drawn line, and a "glyph" is one drawn character.
"""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from tui_papers.fulltext import limits
from tui_papers.fulltext.bold_symbols import in_plain_letters
from tui_papers.fulltext.document import Picture
from tui_papers.fulltext.limits import Unreadable
from tui_papers.fulltext.pdf import ink
from tui_papers.fulltext.pdf.boxes import Box, union
from tui_papers.fulltext.pdf.symbol_fonts import unmask_symbols
from tui_papers.fulltext.pdf.words import Word, WordReader, turns_needed
from tui_papers.text import one_line

_MAX_STAMP_OBJECTS = 12  # text objects that proceedings add around a wrapped page
_MIN_SIDEWAYS_WORDS = 12
_MAX_WORDS_IN_HEADS = 40  # of a sideways page's header and footer, which stay upright
_MAX_DASH_LENGTH, _MIN_DASHES = 9.0, 5
_MIN_DIAGONAL = 4.0  # points, across and down
_CAPTION_WORD = re.compile(r"Figure|Fig\.|Table|FIGURE|FIG\.|TABLE|Algorithm|Listing")


@dataclass
class PdfPage:
    """What is drawn on one page."""

    height: float
    words: list[Word] = field(default_factory=list)  # in the order in which they are drawn
    rules: list[Box] = field(default_factory=list)  # the horizontal ones
    pictures: list[Box] = field(default_factory=list)
    diagonals: list[Box] = field(default_factory=list)  # the pictures that are one slanted line
    rotated_words: int = 0  # how many words do not run from left to right
    rotated_text: list[Box] = field(default_factory=list)
    rotated_spellings: dict[Box, str] = field(
        default_factory=dict
    )  # of those words that are turned at a right angle
    # For each rule and picture, and each word that may start a caption, how many text objects are drawn before it.
    drawing_order: dict[Box, int] = field(default_factory=dict)
    caption_order: dict[Box, int] = field(default_factory=dict)
    whole: Picture | None = None  # the page as printed

    def pictures_of(self, box: Box) -> tuple[Picture, ...]:
        """The picture of this part of the page, or none if it lies off the page."""
        if not self.whole:
            return ()
        left = 0.0 if self.whole.turns else self.whole.box[0]
        width, height = self.whole.size
        shown = box.within(Box(left, 0, left + width, height))
        if not shown or min(shown.width, shown.height) < 1:
            return ()
        part = self.whole.part(
            (shown.left - left) / width,
            shown.top / height,
            (shown.right - left) / width,
            shown.bottom / height,
        )
        x0, y0, x1, y1 = (round(edge, 1) for edge in part.box)
        return (part._replace(box=(x0, y0, x1, y1)),)


class PdfContents(NamedTuple):
    title: str  # as the file's properties have it
    bookmarks: list[str]  # the titles in the PDF's outline
    pages: list[PdfPage]


def read_pages(path: Path, report_page: Callable[[int, int], None], max_pages: int) -> PdfContents:
    """Read the first `max_pages` pages, calling `report_page(done, total)` before each. Raises `Unreadable`."""
    try:
        pdf = pypdfium2.PdfDocument(path)
        if len(pdf) > limits.MAX_PAGES:
            raise Unreadable(f"it has {len(pdf):,} pages, and the limit is {limits.MAX_PAGES:,}")
        pages = []
        for number in range(min(len(pdf), max_pages)):
            report_page(number, len(pdf))
            page = pdf[number]
            pages += _read_upright(page, number + 1)
            page.close()
        unmask_symbols([word for page in pages for word in page.words])
        return PdfContents(*_title_and_bookmarks(pdf), pages)
    except pypdfium2.PdfiumError as error:
        is_locked = error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
        raise Unreadable("it is encrypted" if is_locked else "it is a damaged PDF") from None


def _read_upright(page: Any, number: int) -> list[PdfPage]:
    """Read a page. One whose text mostly runs sideways is first turned, in memory.

    A page that has a sideways float as well as upright text or floats is read both ways, and counts as two.
    """
    edges, reader = page.get_bbox(), _PageReader(page, needs_ink=True)
    upright = reader.read()
    upright.whole = Picture(number, edges, edges)
    is_mostly_sideways = upright.rotated_words > len(upright.words)
    has_upright_caption = is_mostly_sideways and any(_CAPTION_WORD.fullmatch(w.text) for w in upright.words)
    has_sideways_caption = any(_CAPTION_WORD.fullmatch(reader.words.glyphs, *s) for s in reader.words.rotated)
    is_sideways = (
        is_mostly_sideways and not has_upright_caption and upright.rotated_words > _MIN_SIDEWAYS_WORDS
    )
    if not (is_sideways or has_sideways_caption):
        return [upright]
    turns = reader.turns.most_common(1)[0][0]
    _turn(page, turns)
    turned = _PageReader(page, needs_ink=True).read()
    turned.whole = Picture(number, edges, edges, turns)
    if not has_upright_caption and len(upright.words) < min(_MAX_WORDS_IN_HEADS, upright.rotated_words + 1):
        return [turned]
    # The sideways table's text and rules are no part of an upright figure.
    area = union(upright.rotated_text).padded(12, 12)
    upright.pictures = [box for box in upright.pictures if box.width > 2.5 or not area.contains(box)]
    for each in (upright, turned):
        each.rotated_text, each.rotated_words = [], 0
    return [upright, turned]


def _turn(page: Any, turns: int) -> None:
    """Give everything on the page so many clockwise quarter turns, and put the page's corner at the origin."""
    edges, matrix = page.get_bbox(), pypdfium2.PdfMatrix().rotate(90 * turns)
    left, bottom, right, top = matrix.on_rect(*edges)
    matrix = matrix.translate(-left, -bottom)
    for index in range(raw.FPDFPage_CountObjects(page)):
        item = raw.FPDFPage_GetObject(page, index)
        raw.FPDFPageObj_Transform(item, *matrix.get())
        raw.FPDFPageObj_TransformClipPath(item, *matrix.get())
    page.set_mediabox(0, 0, right - left, top - bottom)
    page.set_cropbox(0, 0, right - left, top - bottom)
    page.set_rotation(0)


def read_page(page: Any) -> tuple[PdfPage, str]:
    """What is drawn on one of PDFium's pages, and its bare text, which also has the rotated words.

    For speed, a `Word` in running text may hold several words of one font, with their spaces.
    """
    reader = _PageReader(page)
    content = reader.read(as_phrases=True)
    for word in content.words:
        word.text = in_plain_letters(word.text)
    return content, reader.words.glyphs


def _title_and_bookmarks(pdf: Any) -> tuple[str, list[str]]:
    try:
        return one_line(pdf.get_metadata_value("Title")), [mark.get_title() for mark in pdf.get_toc()]
    except UnicodeDecodeError:
        return "", []


def _producer(pdf: Any) -> str:
    try:
        return str(pdf.get_metadata_value("Producer"))
    except UnicodeDecodeError:
        return ""


def _with_dashes_joined(rules: list[Box]) -> list[Box]:
    """The rules, with each dashed line as one. Its dashes would be taken for overlines and underlines."""
    runs: list[list[Box]] = []
    for rule in rules:
        last = runs[-1][-1] if runs else None
        if (
            last
            and max(rule.width, last.width) < _MAX_DASH_LENGTH
            and abs(rule.top - last.top) < 0.1
            and -0.5 < rule.left - last.right < _MAX_DASH_LENGTH
        ):
            runs[-1].append(rule)
        else:
            runs.append([rule])
    return [rule for run in runs for rule in ([union(run)] if len(run) >= _MIN_DASHES else run)]


class _PageReader:
    """Reads one page."""

    def __init__(self, page: Any, *, needs_ink: bool = False) -> None:
        self._needs_ink = needs_ink  # Pictures are measured by what they show, which takes longer.
        self.turns: Counter[int] = Counter()  # how many rotated words need each number of turns
        self._pdfium_page, self._text_page = page, page.get_textpage()
        self._page_top = page.get_bbox()[3]
        self._page = PdfPage(self._page_top - page.get_bbox()[1])
        self._page_text_objects: dict[bytes, int] = {}  # by address, the order of the text outside pictures
        self.words = WordReader(self._text_page, self._page_top, _producer(page.pdf))

    def read(self, *, as_phrases: bool = False) -> PdfPage:
        page = self._pdfium_page.raw
        objects = [raw.FPDFPage_GetObject(page, index) for index in range(raw.FPDFPage_CountObjects(page))]
        self._classify(objects, pypdfium2.PdfMatrix(), depth=0)
        self._page.rules = _with_dashes_joined(self._page.rules)
        self._page.words = self.words.read(self._page_text_objects, self._page.rules, as_phrases=as_phrases)
        for start, end in self.words.rotated:
            self._note_rotated(start, end)
        for word in _CAPTION_WORD.finditer(self.words.glyphs) if self._needs_ink else ():
            if (order := self._page_text_objects.get(self._object_at(word.start()))) is not None:
                box = self._placed(Box(*self._text_page.get_charbox(word.start())), pypdfium2.PdfMatrix())
                self._page.caption_order[box] = order
        return self._page

    def _object_at(self, index: int) -> bytes:
        return bytes(raw.FPDFText_GetTextObject(self._text_page.raw, index))

    def _classify(self, objects: list[Any], matrix: Any, depth: int) -> None:
        """Sort the objects into text, rules and pictures, descending into a form object that wraps the page."""
        kinds = [raw.FPDFPageObj_GetType(item) for item in objects]
        page_form = None
        if (
            kinds.count(raw.FPDF_PAGEOBJ_TEXT) <= _MAX_STAMP_OBJECTS
            and depth < 4
            and not self._has_caption(objects)
        ):
            # Proceedings wrap each page in a form, as papers do their figures.
            forms = [item for item, kind in zip(objects, kinds, strict=True) if kind == raw.FPDF_PAGEOBJ_FORM]
            page_form = max(
                forms, key=lambda form: self._placed(ink.bounds(form), matrix).height, default=None
            )
        for item, kind in zip(objects, kinds, strict=True):
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                self._page_text_objects[bytes(item)] = len(self._page_text_objects)
            elif item is page_form:
                parts, form_matrix = ink.form_parts(item)
                self._classify(parts, form_matrix.multiply(matrix), depth + 1)
            elif shown := ink.inked(item) if self._needs_ink else ink.bounds(item):
                box = self._placed(shown, matrix)
                is_rule = box.height < 2.5 < box.width or box.height < 0.7 < box.width - 1  # or a small "_"
                (self._page.rules if is_rule else self._page.pictures).append(box)
                self._page.drawing_order[box] = len(self._page_text_objects)
                if min(box.width, box.height) > _MIN_DIAGONAL and ink.is_one_stroke(item):
                    self._page.diagonals.append(box)

    def _has_caption(self, objects: list[Any]) -> bool:
        """Whether a caption starts in one of these objects. The forms beside it are then figures."""
        own = set(map(bytes, objects))
        return any(self._object_at(word.start()) in own for word in _CAPTION_WORD.finditer(self.words.glyphs))

    def _placed(self, box: Box, matrix: Any) -> Box:
        """A box in the coordinates of an object's parent, as one on the page."""
        left, bottom, right, top = matrix.on_rect(*box)
        return Box(left, self._page_top - top, right, self._page_top - bottom)

    def _note_rotated(self, start: int, end: int) -> None:
        """Record where the rotated word between these indexes lies, and which way it runs."""
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self._text_page.raw, start, matrix)
        self.turns[turns_needed(matrix, raw.FPDFText_GetFontSize(self._text_page.raw, start))] += 1
        ends = union(Box(*self._text_page.get_charbox(index, loose=True)) for index in (start, end - 1))
        self._page.rotated_text.append(box := self._placed(ends, pypdfium2.PdfMatrix()))
        if abs(matrix.a) < 0.05 * abs(matrix.b):
            self._page.rotated_spellings[box] = self.words.glyphs[start:end]
        self._page.rotated_words += 1
