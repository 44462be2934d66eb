"""Infers a font's style from its name, and maps its glyphs to Unicode characters."""

import re
import unicodedata
from functools import cache
from typing import NamedTuple

from tui_papers.fulltext.bold_symbols import in_bold_letters
from tui_papers.fulltext.doubts import UNKNOWN_GLYPH
from tui_papers.fulltext.pdf.tex_encodings import Encoding, characters_of, encoding_of, misnamed_in
from tui_papers.text import clean
from tui_papers.text.markup.symbols import in_alphabet

LINE_END_HYPHEN = "\ufffe"  # PDFium's sign for a hyphen at a line's end
# Accents that are drawn as glyphs of their own, with their combining forms.
ACCENTS = dict(
    zip(
        "¨´ˆ˜¯˘˙˚˝ˇ¸˛`\u20d7\u0338",
        "\u0308\u0301\u0302\u0303\u0304\u0306\u0307\u030a\u030b\u030c\u0327\u0328\u0300\u20d7\u0338",
        strict=True,
    )
)
ACCENTS |= {mark: mark for mark in ACCENTS.values()}  # Some fonts map them to the combining forms.

# Patterns for font names. TeX's fonts have short codes: CMBX10 is Computer Modern bold, and CMMI10 its math italic.
_BOLD = (
    r"(?i:bold|black|heavy|demi|-medi|semib)|[-.,]B[dI]?(?:It|Cn)?(?:\+\w+)?$|^(?:CM|SF|EC)\w*?B|T[BZ]I?$|-Bd"
    r"|^(?:r|t1)[tp]xbi?$|(?i:[tp]xbmi|MathBMI)"
)
_ITALIC = r"(?i:ital|obli|slant)|It$|[-.,]B?I(?:\+\w+)?$|^(?:CM|SF|EC)\w*?(?:TI|SL|BI)\d|T[BZ]?I$|^(?:r|t1)[tp]x[rb]?i$"
_MONO = r"(?i:mono|courier|consol|typewriter|NimbusMon|txtt|t1xtt|cursor)|^(?:CM|SF|EC)\w*TT"
_MATH = (
    r"(?i:math|symbol|StandardSym|^(?:r|n|new)?[tp]xb?(?:mi|sy|ex))|^(?:CMMI|CMB?SY|CMEX|MS[AB]M|EU[FSRE]|MT(?:MI"
    r"|SY|EX)|RMTMI|rsfs|[Yy]hcmex|bbm|dsrom|stmary|wasy|lasy)"
)
# Fonts map some glyphs to rarer signs that look like them, such as increment, ohm and micro.
_LOOKALIKES = dict(
    zip("\u2206\u2126\xb5\u03d2\u2329\u232a\u2215\u29f5\u2236\U0001d4c1", "ΔΩμΥ⟨⟩/∖:ℓ", strict=True)
)
# Adobe's private characters for the pieces of tall brackets.
_BRACKET_PIECES = dict(zip(map(chr, range(0xF8EB, 0xF8FF)), "⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪⎮⎞⎟⎠⎤⎥⎦⎫⎬⎭", strict=True))
# The ASCII characters that a TeX font really has. Any other is a code that a program has taken for a character.
_REAL_ASCII = {"math italic": ",./", "symbols": "{|}\\", "large symbols": "()[]{|}/"}
_NEWTX_SYMBOLS, _NEWTX_ASCII = "(?i)[tp]xb?sys$", "()[]+/"  # newtx adds these to TeX's symbols.
_ALPHABETS = {
    "MSBM|bbm|dsrom|[tp]xb?syb|.*Blackboard": "DOUBLE-STRUCK",
    "rsfs|EUS[MB]|.*Math-Cal": "SCRIPT",
    "EUF[MB]|[tp]xb?mia$": "FRAKTUR",
}
_STROKES = "LINEW?10|LCIRCLEW?10"  # LaTeX draws slanted lines with these, as through a cancelled term.
_FIRST_CODE = 0x10FF00  # a private character, which stands for code 0 of a font
# Ligatures and punctuation in TeX's text encodings, and Word's bullet.
_TEX_TEXT_CODES = {"\x1b": "ff", "\x1c": "fi", "\x1d": "fl", "\x1e": "ffi", "\x1f": "ffl",
         "\x0b": "ff", "\x0c": "fi", "\x0e": "ffi",
         "\x10": "“", "\x11": "”", "\x15": "–", "\x16": "—", "\x88": "•", "\uf0b7": "•", "\xad": "-"}  # fmt: skip


class Font(NamedTuple):
    """A font's name and style."""

    name: str
    bold: bool
    italic: bool
    mono: bool
    math: bool
    large: bool  # It has TeX's tall brackets and operators, which hang from their origin
    encoding: Encoding
    may_be_symbols: bool  # Its name is like those of symbol fonts that map their glyphs to ASCII


@cache
def font_named(full_name: str, is_italic: bool) -> Font:
    """The font with this PDF name. `is_italic` is the flag in its descriptor."""
    name = re.sub(r"^[A-Z]{6}\+", "", full_name)
    bold, italic, mono, math = (bool(re.search(pattern, name)) for pattern in (_BOLD, _ITALIC, _MONO, _MATH))
    bold = bold and "Blackboard" not in name
    encoding = encoding_of(name)
    large, is_slanted = encoding.endswith("large symbols"), (italic or is_italic) and not math
    may_be_symbols = bool(re.search(r"Adv(?!TT|OT)|Pi(?![a-z])|^TeXCMMaths", name))
    return Font(re.sub(r"\+\w+$", "", name), bold, is_slanted, mono, math, large, encoding, may_be_symbols)


def glyph_with_code(code: int) -> str:
    """The glyph, for `decode_glyphs`, of which only its code in the font is known."""
    return chr(_FIRST_CODE + code) if code < 256 else UNKNOWN_GLYPH


def is_code(glyph: str) -> bool:
    return ord(glyph) >= _FIRST_CODE


def decode_glyphs(glyphs: str, font: Font) -> str:
    """The characters that these glyphs show, safe for a terminal."""
    if not font.math and glyphs.isascii() and glyphs.isprintable():
        return glyphs
    glyphs = glyphs.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return "".join(_character(glyph, font) for glyph in glyphs)


@cache
def _character(glyph: str, font: Font) -> str:
    """The character for one glyph. TeX's math fonts have encodings of their own."""
    characters = characters_of(font.name)
    if re.match(_STROKES, font.name):
        return UNKNOWN_GLYPH
    if font.name.lower().startswith("yh") and not (glyph.isascii() or is_code(glyph)):
        return (
            UNKNOWN_GLYPH  # yhmath gives its further brackets and accents the names of unrelated characters.
        )
    if font.name == "rtxbmi" and glyph == "u":  # This font has no "u", and gives that name to its round "v".
        return "v"
    if is_code(glyph):
        code = chr(ord(glyph) - _FIRST_CODE)
        is_letter = code.isascii() and code.isalpha() and re.search("(?i)mi|ital", font.name)
        return characters.get(code, code if is_letter else UNKNOWN_GLYPH)
    if not font.math:
        return characters.get(glyph) or _TEX_TEXT_CODES.get(glyph) or _displayable(glyph)
    if shown := misnamed_in(font.name).get(glyph):
        return shown
    if unicodedata.category(glyph) == "Lo" and font.name.startswith("MSBM") and glyph not in "ℶℷℸ":
        return UNKNOWN_GLYPH  # pdfTeX maps digamma to a Chinese character.
    real = _REAL_ASCII.get(font.encoding, "") + (_NEWTX_ASCII if re.match(_NEWTX_SYMBOLS, font.name) else "")
    if font.encoding and glyph.isascii() and glyph not in real:
        return characters.get(glyph, UNKNOWN_GLYPH)
    alphabet = next((name for fonts, name in _ALPHABETS.items() if re.match(fonts, font.name, re.I)), "")
    if alphabet and glyph.isalnum():
        return in_alphabet(glyph, alphabet)
    return _BRACKET_PIECES.get(glyph) or _displayable(glyph)


def _displayable(glyph: str) -> str:
    """The glyph without ligatures and math italics, or `UNKNOWN_GLYPH` if a terminal cannot show it."""
    glyph = _LOOKALIKES.get(glyph, glyph)
    name = unicodedata.name(glyph, "")
    if re.match(
        "MATHEMATICAL (?:BOLD |SANS-SERIF |MONOSPACE )*(?:ITALIC|CAPITAL|SMALL)"
        "|LATIN SMALL LIGATURE (?!OE)|PLANCK CONSTANT$",
        name,
    ):
        # One step only, since NFKC would go on from a variant such as ϵ to ε, which may be another symbol.
        plain = "".join(chr(int(code, 16)) for code in unicodedata.decomposition(glyph).split()[1:])
        plain = plain.replace("ſ", "s")
        return in_bold_letters(plain) if "BOLD" in name else plain
    if name.startswith("VARIATION SELECTOR"):
        return ""
    return glyph if glyph == LINE_END_HYPHEN else clean(glyph) if name else UNKNOWN_GLYPH
