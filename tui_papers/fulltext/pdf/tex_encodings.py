"""The characters at each code of TeX's fonts, for PDFs that do not say which character a glyph shows."""

import re
from typing import Literal

from tui_papers.text.markup.symbols import in_alphabet

Encoding = Literal[
    "", "text", "math italic", "symbols", "large symbols", "more large symbols", "AMS symbols", "negations"
]

_FONT_NAMES: dict[Encoding, str] = {
    "math italic": r"CMMI|LMMathItalic|(?i:r?[tp]xb?mi)$",
    "symbols": r"CMB?SY|LMMathSymbols|(?i:[tp]xb?sys?)$|MathDesign.*-Symbol-",
    "more large symbols": r"(?i)n?[tp]xb?exa",
    "large symbols": r"(?i)(?:CM|MT|EU|n?[tp]xb?)ex|.*Math.*Extension|yh",
    "AMS symbols": r"(?i)MSAM|[tp]xsya$",
    "negations": r"(?i)n?[tp]xb?syc$",
    "text": r"CM(?:R|BX|TI|SL|SS|CSC)",
}
_GREEK_CAPITALS = "ΓΔΘΛΞΠΣΥΦΨΩ"


def _from_code(first: str, characters: str) -> dict[str, str]:
    """The characters by code, for consecutive codes from `first` on."""
    return {chr(code): character for code, character in enumerate(characters, ord(first))}


# A code is written as the character that has its number.
CHARACTERS: dict[Encoding, dict[str, str]] = {
    "": {},
    "text": _from_code("\0", _GREEK_CAPITALS)
    | dict(zip("\v\f\r\x0e\x0f", ("ff", "fi", "fl", "ffi", "ffl"), strict=True)),
    "math italic": _from_code("\0", _GREEK_CAPITALS + "αβγδϵζηθικλμνξπρστυϕχψωεϑϖϱςφ↼↽⇀⇁")
    | _from_code(".", "▷◁0123456789.,</>⋆∂ABCDEFGHIJKLMNOPQRSTUVWXYZ♭♮♯⌣⌢ℓabcdefghijklmnopqrstuvwxyzıȷ℘\u20d7"),
    "symbols": _from_code("\0", "−·×∗÷⋄±∓⊕⊖⊗⊘⊙◯∘•≍≡⊆⊇≤≥⪯⪰∼≈⊂⊃≪≫≺≻←→↑↓↔↗↘≃⇐⇒⇑⇓⇔↖↙∝′∞∈∋△▽\u0338↦∀∃¬∅ℜℑ⊤⊥ℵ")
    | {letter: in_alphabet(letter, "SCRIPT") for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"}
    | _from_code("[", "∪∩⊎∧∨⊢⊣⌊⌋⌈⌉{}⟨⟩|‖↕⇕∖≀√⨿∇∫⊔⊓⊑⊒§†‡¶♣♢♡♠"),
    "large symbols": _from_code("\0", "()[]⌊⌋⌈⌉{}⟨⟩|‖/\\()()[]⌊⌋⌈⌉{}⟨⟩/\\()[]⌊⌋⌈⌉{}⟨⟩/\\/\\")
    | _from_code("0", "⎛⎞⎡⎤⎣⎦⎢⎥⎧⎫⎩⎭⎨⎬⎪|⎝⎠⎜⎟⟨⟩⨆⨆∮∮⨀⨀⨁⨁⨂⨂∑∏∫⋃⋂⨄⋀⋁∑∏∫⋃⋂⨄⋀⋁∐∐ˆˆˆ˜˜˜[]⌊⌋⌈⌉{}√√√√")
    | _from_code("t", "⎷⎷⎷")
    | _from_code("z", "⏞⏞⏞⏞"),
    "more large symbols": {},
    "AMS symbols": _from_code("\0", "⊡⊞⊠□■") | dict(zip(" ,.&6><4XFN|", "⇝≜≲≳⩽⩾≽≼✓★▲⊺", strict=True)),
    "negations": {",": "≠", "<": "∉", "B": ":=", ".": "≢"},
}  # fmt: skip
# newtx and newpx have these beyond the codes of TeX's own fonts.
_NEWTX_OPERATORS = dict(zip("ÍÕÎÖÐØÑÙËÌÉÊÓÛÔÜ", "∑∑∏∏⋃⋃⋂⋂⨂⨂⨁⨁⋀⋀⋁⋁", strict=True))
_NEWTX_ACCENTS = {"®": "\u20d7", "¤": "˙", "¥": "¨"}

# PDF writers take a glyph's character from its name, and TeX's names mean something else to some of them.
_MISNAMED = {
    "": dict(zip("\u01eb\u033a\u031f\u0580\u0581\u057f\u0582\u0589\u0587\u0592\u0593\u20dd",
                 "ϵϱϖ↗↘↖↙↠↞↩↪◯", strict=True)),
    "CMMI|.*[TP]XB?MI|.*MathB?MI": {"⊲": "▷", "⊳": "◁"},
    "(?i)MSAM|[tp]xb?sya$|MathDesign.*SymbolA": dict(zip("⇔⇒⊜≪≫⊖◮◭", "⇇⇉≗⋘⋙⊝▶◀", strict=True)),
    "MathDesign.*SymbolA": {"⇋": "⇌", "⇌": "⇋"},
    "(?i)MSBM|[tp]xb?syb$|MathDesign.*SymbolB": dict(zip("κ\u05d2≅≿≾", "ϰℷ≊\ufffd\ufffd", strict=True)),
}  # fmt: skip


def misnamed_in(font_name: str) -> dict[str, str]:
    """What the glyphs of this maths font show, by the wrong character that a PDF may give for them."""
    tables = (table for names, table in _MISNAMED.items() if re.match(names, font_name))
    return {given: shown for table in tables for given, shown in table.items()}


def characters_of(font_name: str) -> dict[str, str]:
    """The characters of the TeX font with this name, by code."""
    characters = CHARACTERS[encoding_of(font_name)]
    if font_name.startswith("EUEX"):  # Euler has only braces where TeX has other brackets too.
        return characters | _from_code("\x08", "{}" * 4)
    if newtx := re.fullmatch("[tp]xb?(ex|sy)s", font_name):
        return characters | (_NEWTX_OPERATORS if newtx[1] == "ex" else _NEWTX_ACCENTS)
    return characters


def encoding_of(font_name: str) -> Encoding:
    """The encoding of the TeX font with this name, or "" for any other font."""
    return next((encoding for encoding, names in _FONT_NAMES.items() if re.match(names, font_name)), "")
