"""Builds a document's blocks from marked-up text, and serialises documents as JSON."""

import json
import re
from itertools import starmap
from typing import Any

from tui_papers.fulltext.bold_symbols import BOLD_LETTERS, in_plain_letters
from tui_papers.fulltext.document import Block, Citation, Document, Kind, Mention, Panel, Picture
from tui_papers.text.cleaning import to_nfc
from tui_papers.text.markup.styles import END, START, Span, Style

_HEADING_NUMBER = (
    r"(?:(?i:appendix) )?(?:\d{1,2}|[IVX]{1,5}|[A-Z])(?:\.\d{1,2}|[.-][A-Z]\d?(?=[. ]))*[.):]? (?=\S)"
)
_STYLE_MARKER = "([\x01-\x05\x11-\x15])"
_BOLD_SYMBOLS = re.compile(f"((?:{BOLD_LETTERS.pattern}[\u0300-\u036f]*)+)")


def dumps(document: Document) -> str:
    return json.dumps(
        (document.title, document.blocks, document.arxiv, document.is_web_page, document.damage)
    )


def loads(stored: str | bytes) -> Document:
    title, rows, arxiv, is_web_page, damage = json.loads(stored)
    blocks = tuple(_with_tuples(Block(*fields)) for fields in rows)
    return Document(title, blocks, arxiv=arxiv, is_web_page=is_web_page, damage=damage)


def _with_tuples(block: Any) -> Block:
    """Restore the tuples of a block that came from JSON, which has only lists."""
    restored: Block = block._replace(
        spans=tuple(map(tuple, block.spans)),
        rows=tuple(map(tuple, block.rows)),
        citations=tuple(starmap(Citation, block.citations)),
        pictures=tuple(
            Picture(page, tuple(box), tuple(page_box), turns, tuple(Panel(a, tuple(b)) for a, b in panels))
            for page, box, page_box, turns, panels in block.pictures
        ),
        mentions=tuple(starmap(Mention, block.mentions)),
        bold_cells=tuple(map(tuple, block.bold_cells)),
        wide_cells=tuple(map(tuple, block.wide_cells)),
    )
    return restored


def with_heading_numbers_as_labels(document: Document) -> Document:
    """Move each heading's number into its label. A bare "A" or "I" counts only if most headings have a number."""
    numbers = {
        index: re.match(_HEADING_NUMBER, block.text)
        for index, block in enumerate(document.blocks)
        if block.kind == "heading"
    }
    is_numbered = sum(map(bool, numbers.values())) > max(2, len(numbers) / 2)
    return document._replace(
        blocks=tuple(
            block._replace(label=number[0].strip(), text=block.text[number.end() :])
            if (number := numbers.get(index)) and (is_numbered or not number[0].strip().isalpha())
            else block
            for index, block in enumerate(document.blocks)
        )
    )


def gap(what: str, label: str = "") -> Block:
    """A placeholder for something that could not be recovered, such as a matrix."""
    return Block("gap", " ".join(filter(None, [f"[{what}", label])) + " not shown]")


def with_plain_letters(block: Block) -> Block:
    """The block without the letters of `bold_symbols`, which `from_marked` has not seen in a table or a listing."""
    if not BOLD_LETTERS.search(block.plain):
        return block
    if block.kind in ("formula", "note"):
        marked = from_marked(block.kind, block.text)
        return block._replace(text=marked.text, spans=marked.spans)
    return block._replace(
        text=to_nfc(in_plain_letters(block.text)),
        rows=tuple(tuple(to_nfc(in_plain_letters(cell)) for cell in row) for row in block.rows),
    )


def _bold_symbol_spans(piece: str, offset: int) -> list[Span]:
    """The spans that the bold letters will have, once the piece stands at this offset in plain letters."""
    spans: list[Span] = []
    for at, run in enumerate(_BOLD_SYMBOLS.split(piece) if BOLD_LETTERS.search(piece) else ()):
        start, offset = offset, offset + len(to_nfc(in_plain_letters(run)))
        if at % 2:
            spans.append((start, offset, "bold"))
    return spans


def from_marked(kind: Kind, marked: str, label: str = "", level: int = 0) -> Block:
    """A block from text that carries the style markers of `text.markup.styles`."""
    styles = {marker: style for markers in (START, END) for style, marker in markers.items()}
    text = ""
    spans: list[Span] = []
    starts: dict[Style, int] = {}
    for piece in re.split(_STYLE_MARKER, marked):
        if not (style := styles.get(piece)):
            piece = re.sub("  +", " ", piece)
            piece = piece.lstrip(" ") if text[-1:] in " " else piece
            if "bold" not in starts:
                spans += _bold_symbol_spans(piece, len(text))
            text += to_nfc(in_plain_letters(piece))
        elif piece == START[style]:
            starts.setdefault(style, len(text))
        elif (start := starts.pop(style, len(text))) < len(text):
            spans.append((start, len(text), style))
    text = text.rstrip()
    return Block(
        kind,
        text,
        tuple(
            (span_start, min(span_end, len(text)), span_style)
            for span_start, span_end, span_style in spans
            if span_start < len(text)
        ),
        label,
        level,
    )
