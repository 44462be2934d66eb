"""Reads a paper from a web page: LaTeXML's, as arXiv serves them, or any that marks its headings and paragraphs.

LaTeXML converts LaTeX to HTML, and its CSS classes start with `ltx_`.
"""

import re
import sys
from collections.abc import Callable
from functools import partial
from typing import Any
from urllib.parse import unquote

import chardet
from lxml import etree

from tui_papers.fulltext import html_drawings, html_math, html_pages, html_tables
from tui_papers.fulltext.blocks import from_marked, with_plain_letters
from tui_papers.fulltext.bold_symbols import in_plain_letters
from tui_papers.fulltext.document import REFERENCES, Block, Citation, Document, Kind
from tui_papers.fulltext.doubts import UNKNOWN_GLYPH, with_doubts_marked
from tui_papers.fulltext.float_names import equation_name
from tui_papers.fulltext.html_floats import HtmlFloats, is_float, is_icon
from tui_papers.fulltext.limits import Unreadable
from tui_papers.text import clean, one_line
from tui_papers.text.english import word_set
from tui_papers.text.markup.styles import END, START, Style, unstyled
from tui_papers.text.markup.symbols import script

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252", "iso8859-1", "gb18030", "big5", "cp932", "cp949")
_SKIPPED_TAGS = word_set("script style nav footer aside button select template noscript dialog head")
_SKIPPED_CLASS = re.compile(
    r"ltx_(?:page_(?:header|footer|logo|navbar)|TOC|bib_cited|rdf|tag_note|note_type|pagination|phantom)|package-alerts"
    r"|\b(?:sr-only|visually-?hidden|screen-reader-\w+|MathJax\w*|katex-html)\b"
)
_BLOCK_TAGS = word_set("p div section article main header figure blockquote ul ol dl dd dt")
_STYLES: dict[str, Style] = {
    **dict.fromkeys(("b", "strong", "dt", "ltx_font_bold", "ltx_runin"), "bold"),
    **dict.fromkeys(("i", "em", "ltx_font_italic"), "italic"),
    **dict.fromkeys(("code", "tt", "ltx_font_typewriter"), "code"),
}
_RAW_TEX = re.compile(r"\\\((.{1,2000}?)\\\)|\\\[(.{1,2000}?)\\\]|\$\$(.{1,2000}?)\$\$")
# Headings outside the hierarchy of sections, whose tags say nothing of their depth.
_UNRANKED_HEADING = re.compile(
    r"ltx_title_(?:abstract|keywords|classification|acknowledgements|bibliography)"
)
_DIAGRAM = re.compile(r"\\(?:xymatrix|tikzcd|begin\{tikzcd)")
_RECURSION_LIMIT = 20_000  # calls, for the 2,048 levels that libxml2 reads of tags that were never closed
_RUN_IN = "\x00"  # follows a heading that shares its paragraph with the text after it


def read_html(content: bytes) -> Document:
    """The paper in a web page. Raises `Unreadable` if the page has hardly any paragraphs."""
    encoding = chardet.detect(content, include_encodings=_ENCODINGS, max_bytes=len(content))["encoding"]
    parser = etree.HTMLParser(remove_comments=True, remove_pis=True, huge_tree=True, encoding="utf-8")
    page = etree.fromstring(content.decode(encoding or "utf-8", "replace").encode(), parser)
    if page is None:
        raise Unreadable("it is an empty web page")
    metadata_title = page.xpath("string(//meta[@name='citation_title']/@content)") or page.findtext(
        ".//title", ""
    )
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _RECURSION_LIMIT))
    reader = _HtmlReader(HtmlFloats(page.xpath("string(//base/@href)")))
    reader.read(html_pages.main_content(page))
    blocks = reader.finished()
    if sum(len(block.text) for block in blocks if block.kind == "paragraph") < 200:
        raise Unreadable("it is a web page without a paper, perhaps a sign-in or a human check")
    title = in_plain_letters(reader.title) or one_line(metadata_title)
    arxiv, damage = html_pages.arxiv_version(page), html_pages.damage(page)
    return Document(title, blocks, arxiv=arxiv, is_web_page=True, damage=damage)


def _classes(element: Any) -> list[str]:
    return str(element.get("class", "")).split()


class _HtmlReader:
    """Walks the page, gathering inline text with style markers until the end of a block element flushes it."""

    def __init__(self, floats: HtmlFloats) -> None:
        self.title, self._floats = "", floats
        self._blocks: list[Block] = []
        self._links: dict[int, list[str]] = {}  # by block, where each of its link spans leads
        self._anchors: dict[str, int] = {}  # for each HTML id inside a reference, that reference's index
        self._reference_count = 0
        self._pending_footnotes: list[Block] = []
        self._text = ""
        self._link_targets: list[str] = []
        self._kind: Kind = "paragraph"  # While it is "table", everything is flattened into one line.
        self._label, self._list_depth, self._in_references = "", 0, False
        self._in_frame = False  # There, LaTeXML writes paragraphs as `span` elements.

    def finished(self) -> tuple[Block, ...]:
        """All the blocks, with citations resolved and heading levels counted from 1."""
        self._flush()
        top_level = min(
            (block.level for block in self._blocks if block.kind == "heading" and block.level), default=1
        )
        blocks = map(with_doubts_marked, map(with_plain_letters, self._blocks))
        return self._floats.arranged(
            [self._with_citations(index, block, top_level) for index, block in enumerate(blocks)]
        )

    def _with_citations(self, index: int, block: Block, top_level: int) -> Block:
        """The block with its links to references turned into citations. `top_level` is the highest heading's level."""
        links = zip(
            (span for span in block.spans if span[2] == "link"), self._links.get(index, ()), strict=False
        )
        return block._replace(
            spans=tuple(span for span in block.spans if span[2] != "link"),
            citations=tuple(
                Citation(start, end, self._anchors[target])
                for (start, end, _), target in links
                if target in self._anchors
            ),
            level=max(1, block.level - top_level + 1) if block.kind == "heading" else block.level,
        )

    def read(self, element: Any) -> None:
        """Add the element's content to the document."""
        if self._is_skipped(element):
            return
        read = self._reader_by_markup(element) or self._reader_by_role(element) or self._read_ordinary
        if self._kind != "caption":
            self._floats.note(element, len(self._blocks))
        if self._kind in ("paragraph", "item") and is_float(element):
            self._flush()
            self._floats.open(len(self._blocks))
            read(element)
            self._flush()
            self._floats.close(len(self._blocks))
        else:
            read(element)

    def _reader_by_markup(self, element: Any) -> Callable[[Any], None] | None:
        """The method for a formula, heading, table, listing or footnote; None for any other element."""
        tag, classes = element.tag, _classes(element)
        if tag.endswith("math") or (tag == "script" and "math/tex" in element.get("type", "")):
            return self._read_formula
        if re.fullmatch("h[1-6]", tag) and "ltx_runin" not in classes:
            return self._read_heading
        if "ltx_eqn_table" in classes:
            return self._read_equations
        # A table with headings or tables inside only lays out the page.
        if "ltx_tabular" in classes or (
            tag == "table" and not element.xpath(".//h1 | .//h2 | .//h3 | .//table")
        ):
            return self._read_table
        if tag == "pre" or "ltx_listing" in classes:
            return self._read_listing
        if "ltx_note" in classes or "ltx_pubnotes" in classes:
            return self._read_footnote
        if "ltx_ERROR" in classes:
            return self._read_error
        return self._read_struck_out if tag in ("s", "del") or "ltx_ulem_sout" in classes else None

    def _reader_by_role(self, element: Any) -> Callable[[Any], None] | None:
        """The method for text with a role, such as a caption, a reference or a list item; None for other text."""
        tag, classes = element.tag, _classes(element)
        if tag in ("figcaption", "caption") or "ltx_caption" in classes:
            return partial(self._read_as, kind="caption")
        if "ltx_authors" in classes:
            return partial(self._read_as, kind="note")
        if self._kind != "reference":
            if "ltx_bibitem" in classes or (self._in_references and self._is_reference_entry(element)):
                return self._read_reference
            if tag == "dt" and "ltx_item" in classes and len(element) == 1:
                return self._read_term
            if tag == "li" or ("ltx_item" in classes and tag != "dd"):
                return self._read_item
        if "ltx_tag_item" in classes or "ltx_tag_bibitem" in classes:
            return self._read_label
        if tag == "img" and self._kind == "table" and is_icon(element):
            return self._read_icon
        return self._read_svg if tag == "svg" else None

    def _read_label(self, element: Any) -> None:
        self._label = self._bare_text(element, inside=True)

    def _read_svg(self, svg: Any) -> None:
        """Read the text that an SVG element frames. Of a real drawing, only whole sentences are read."""
        if html_drawings.is_word_high(svg):
            words = [self._bare_text(part, inside=True) for part in svg.iter("foreignobject", "text")]
            self._text += " ".join(filter(None, words)) or (UNKNOWN_GLYPH if self._kind == "table" else "")
            return
        parts = html_drawings.framed_parts(svg)
        if not parts and self._kind == "table":
            self._text += UNKNOWN_GLYPH
        was_in_frame, self._in_frame = self._in_frame, True
        for part in parts or html_drawings.prose_in(svg):
            self._read_as(part, "paragraph")
        self._in_frame = was_in_frame

    def _read_error(self, element: Any) -> None:
        """Name a macro that LaTeXML did not know if it stands in a sentence, where it may be a word."""
        name = "".join(element.itertext()).strip()
        is_in_sentence = unstyled(self._text).strip() or re.match(r"\s*[a-z,’']", element.tail or "")
        if is_in_sentence and re.fullmatch(r"\\[A-Za-z]{1,40}", name):
            self._text += name + (" " if (element.tail or " ")[0].isalnum() else "")

    def _read_struck_out(self, element: Any) -> None:
        if text := self._bare_text(element, inside=True):
            self._text += f"[struck out: {text}]"

    def _read_term(self, element: Any) -> None:
        """Read the term of a description list, which starts the paragraph that describes it."""
        self._flush()
        self._text += START["bold"] + self._bare_text(element[0], inside=True) + END["bold"] + _RUN_IN

    def _read_icon(self, image: Any) -> None:
        """Mark a cell that holds only a small image, such as a tick, which would otherwise look empty."""
        if not image.xpath("normalize-space(ancestor::*[self::td or contains(@class, 'ltx_td')][1])"):
            self._text += UNKNOWN_GLYPH

    def _is_skipped(self, element: Any) -> bool:
        if element.tag == "script":
            return "math/tex" not in element.get("type", "")
        is_hidden = element.get("hidden") is not None or "display:none" in element.get("style", "").replace(
            " ", ""
        )
        return (
            element.tag in _SKIPPED_TAGS or is_hidden or bool(_SKIPPED_CLASS.search(element.get("class", "")))
        )

    def _read_ordinary(self, element: Any) -> None:
        """Read an ordinary element, which may start a paragraph, a style or a link."""
        tag, classes = element.tag, _classes(element)
        if tag in ("sub", "sup") and element.find(".//a") is None:  # A raised link may be a citation.
            self._text += script("^" if tag == "sup" else "_", self._bare_text(element, inside=True))
            return
        is_block = tag in _BLOCK_TAGS or tag in ("tr", "td") or (self._in_frame and "ltx_p" in classes)
        is_block = is_block and self._kind not in ("reference", "caption", "table")
        if is_block and not self._text.rstrip().endswith(END["bold"] + _RUN_IN):
            self._flush()
        target = unquote(element.get("href", "").partition("#")[2]) if tag == "a" else ""
        style = "link" if target else next(filter(None, map(_STYLES.get, (tag, *classes))), None)
        opens_style = style and self._text.count(START[style]) == self._text.count(END[style])
        if tag == "br" or tag in _BLOCK_TAGS:
            self._text += " "
        if style and opens_style:
            self._text += START[style]
        before = len(self._text)
        self._read_children(element)
        if style and opens_style:
            if target and unstyled(self._text[before:]).strip():
                self._link_targets.append(target)
            self._text += END[style] + (_RUN_IN if "ltx_runin" in classes else "")
        if "ltx_bibblock" in classes or "ltx_p" in classes or tag in _BLOCK_TAGS:
            self._text += " "
        if is_block:
            self._flush()

    def _read_children(self, element: Any) -> None:
        self._write(element.text)
        for child in element:
            self.read(child)
            self._write(child.tail)

    def _write(self, text: str | None) -> None:
        if text:
            text = re.sub(r"\s+", " ", clean(text))
            self._text += _RAW_TEX.sub(lambda tex: html_math.from_tex(tex[tex.lastindex or 0]), text)

    def _bare_text(self, element: Any, *, inside: bool = False) -> str:
        """The element's text on one line, without styles. With `inside`, its own tag is ignored."""
        return one_line(unstyled(self._marked_text(element, inside=inside)))

    def _marked_text(self, element: Any, *, inside: bool) -> str:
        """The element's text on one line, with style markers. With `inside`, its own tag is ignored."""
        saved = self._text, self._link_targets, self._kind
        self._text, self._link_targets, self._kind = "", [], "table"
        (self._read_children if inside else self.read)(element)
        text = re.sub(f"[{_RUN_IN}\n]", " ", self._text)
        self._text, self._link_targets, self._kind = saved
        return text

    def _flush(self) -> None:
        """Turn the gathered text into a block, followed by its footnotes."""
        if self._kind == "table":
            return
        block = from_marked(
            self._kind,
            self._text.replace(_RUN_IN, " "),
            self._label,
            self._list_depth if self._kind == "item" else 0,
        )
        if block.text:
            self._links[len(self._blocks)] = self._link_targets
            self._blocks += [block, *self._pending_footnotes]
            self._label, self._pending_footnotes = "", []
        self._text, self._link_targets = "", []

    def _add(self, *blocks: Block) -> None:
        """Add finished blocks, or their text if this is inside a table's cell."""
        if self._kind == "table":
            self._text += " ".join(block.plain.replace(" | ", " ") for block in blocks)
        else:
            self._flush()
            self._blocks += blocks

    def _read_as(self, element: Any, kind: Kind, label: str = "") -> None:
        """Read the element's children as blocks of this kind."""
        if self._kind == "table":
            self._read_children(element)
            return
        self._flush()
        outer, self._kind, self._label = self._kind, kind, label
        self._read_children(element)
        self._flush()
        self._kind, self._label = outer, ""

    def _read_heading(self, element: Any) -> None:
        level = 0 if _UNRANKED_HEADING.search(element.get("class", "")) else int(element.tag[1])
        if level == 1 and not self.title:
            for mark in element.xpath(".//*[@class='ltx_note_mark']"):
                mark.text = ""
            self.title, self._pending_footnotes = self._bare_text(element, inside=True), []
        elif text := self._bare_text(element, inside=True):
            self._in_references = bool(re.fullmatch(REFERENCES, text))
            self._add(Block("heading", text, level=level))

    def _read_formula(self, element: Any) -> None:
        for svg in list(element.iter("svg")):
            if html_drawings.pixels(svg.get("height", "")) > html_drawings.LINE_HEIGHT:
                svg.clear(keep_tail=True)  # A diagram's labels say nothing without their places and arrows.
        text = (
            html_math.from_tex(element.text or "")
            if element.tag == "script"
            else html_math.from_element(element)
        )
        if _DIAGRAM.search(element.get("alttext", "")):
            text = UNKNOWN_GLYPH
        if element.get("display") == "block" or "mode=display" in element.get("type", ""):
            self._add(Block("formula", text))
        else:
            self._text += text

    def _read_equations(self, table: Any) -> None:
        """Read each row as a formula. Rows that share a number share its name, and the last one shows it."""
        number, rows_left = "", 0
        for row in table.xpath(".//*[contains(@class, 'ltx_eqn_row')]"):
            if len(row) == 1 and row[0].get("colspan") and "ltx_equation" not in _classes(row):
                self._read_as(row[0], self._kind)  # words between two rows
                continue
            cells = [cell for cell in row if "ltx_eqn_eqno" not in _classes(cell)]
            for cell in (cell for cell in row if cell not in cells):
                number, rows_left = self._bare_text(cell, inside=True), html_tables.span(cell, "rowspan")
            rows_left -= 1
            if text := " ".join(filter(None, (self._bare_text(cell, inside=True) for cell in cells))):
                name = equation_name(number) if rows_left > 0 and number else ""
                self._add(Block("formula", text, label=number if rows_left == 0 else "", name=name))

    def _read_table(self, element: Any) -> None:
        for caption in element.findall("caption"):
            self._read_as(caption, "caption")
        if table := html_tables.table(element, partial(self._marked_text, inside=True)):
            self._add(table)

    def _read_listing(self, element: Any) -> None:
        lines = [self._listing_line(line) for line in element if "ltx_listingline" in _classes(line)]
        text = "\n".join(lines) or clean("".join(element.itertext()).expandtabs(4))
        self._add(Block("code", text.strip("\n")))

    def _listing_line(self, line: Any) -> str:
        """A line of a listing with its indent, which follows its number. The indent tells what a loop or "if" holds."""
        number = "".join(self._bare_text(tag) for tag in line if "ltx_tag_listingline" in _classes(tag))
        source = "".join(line.itertext())
        indent = re.search(r"[^\S\n]*(?=\S)", source.partition(number)[2] if number else source)
        spaces = " " * len(indent[0].replace("\u2003", "  ").expandtabs(4)) if indent else ""
        text = self._bare_text(line, inside=True).removeprefix(number).lstrip()
        return f"{number:>3} {spaces}{text}" if number else spaces + text

    def _read_footnote(self, element: Any) -> None:
        mark = "".join(self._bare_text(child) for child in element if "ltx_note_mark" in _classes(child))
        contents = element.xpath(".//*[@class='ltx_note_content']")[:1]
        if "ltx_pubnotes" in _classes(element):
            contents = element.xpath(".//*[contains(@class, 'ltx_pubnote ') or @class='ltx_pubnote']") or [
                element
            ]
        for content in contents:
            if (
                text := self._bare_text(content, inside=True)
            ) != mark:  # \footnotemark has no text of its own.
                self._pending_footnotes.append(Block("note", text))
        self._text += mark

    def _read_item(self, element: Any) -> None:
        parent = element.getparent()
        self._list_depth += 1
        self._read_as(element, "item", f"{parent.index(element) + 1}." if parent.tag == "ol" else "•")
        self._list_depth -= 1

    def _is_reference_entry(self, element: Any) -> bool:
        return element.tag in ("li", "p") or "csl-entry" in _classes(element)

    def _read_reference(self, element: Any) -> None:
        self._flush()
        parent, count = element.getparent(), len(self._blocks)
        self._read_as(element, "reference", f"{self._reference_count + 1}." if parent.tag == "ol" else "")
        if len(self._blocks) > count and self._blocks[count].kind == "reference":
            self._anchors |= dict.fromkeys(element.xpath("@id | .//@id | .//a/@name"), self._reference_count)
            block = self._blocks[count]
            # LaTeXML labels an entry by its authors and year, which the entry itself says again.
            label = block.label if " " not in block.label else ""
            self._blocks[count] = block._replace(
                label=label, link=one_line(" ".join(element.xpath(".//a/@href")))
            )
            self._reference_count += 1
