"""Converts MathML to LaTeX, which `formulas` then writes on one line.

Joining the texts of the elements is not enough: it would turn one half into 12, and 10⁵ into 105.
"""

from __future__ import annotations

import re
from itertools import chain, repeat
from typing import TYPE_CHECKING

from tui_papers.text.markup.symbols import FUNCTIONS

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_TOKEN_TAGS = ("mi", "mn", "mo", "ms", "mtext", "ci", "cn", "csymbol")
_INVISIBLE_TAGS = (
    "annotation",
    "annotation-xml",
    "mphantom",
    "none",
    "mprescripts",
    "malignmark",
    "maligngroup",
)
_SCRIPT_SIGNS = {"msub": "_", "munder": "_", "msup": "^", "mover": "^", "msubsup": "_^", "munderover": "_^"}
_SEPARATORS = {"mtable": "; ", "mtr": ", ", "mlabeledtr": ", ", "mstack": "; ", "mlongdiv": "; "}
_ACCENTS = {
    **dict.fromkeys("~˜∼\u0303", "tilde"),
    **dict.fromkeys("^ˆ⌢\u0302", "hat"),
    **dict.fromkeys("¯‾―_\u0304\u0305", "bar"),
    **dict.fromkeys("→⇀\u20d7", "vec"),
    **dict.fromkeys(".˙\u0307", "dot"),
    **dict.fromkeys("¨\u0308", "ddot"),
}
# The operators of Content MathML that stand between their operands.
_INFIX = {"plus": "+", "minus": "-", "times": "×", "divide": "/", "eq": "=", "neq": "≠", "lt": "<", "gt": ">",
    "leq": "≤", "geq": "≥", "approx": "≈"}  # fmt: skip
_ESCAPES = str.maketrans(
    {char: "\\" + char for char in "{}%#&_$"} | {"\\": r"\backslash ", "^": r"\^{}", "~": r"\sim{}"}
)
# Invisible times, comma and plus must show between two numbers, which would otherwise read as one.
_INVISIBLE_BETWEEN_DIGITS = re.compile(r"(?<=\d)[\u2062-\u2064](?=\d)")
_VISIBLE = {"\u2062": "×", "\u2063": ",", "\u2064": "+"}
_INVISIBLE = re.compile("[\u2061-\u2064]")


def to_latex(math: Element) -> str:
    """The formula in an ElementTree or lxml element, without dollar signs. Tags may have a prefix."""
    if not len(math) and _tag(math) == "math":  # Wikis put LaTeX itself between these tags.
        return (math.text or "").strip()
    latex = _INVISIBLE_BETWEEN_DIGITS.sub(lambda sign: _VISIBLE[sign[0]], _latex(math))
    return _INVISIBLE.sub("", latex).strip()


def annotated_latex(math: Element) -> str:
    """The LaTeX that a formula carries as an annotation, or ""."""
    notes = (note for note in math.iter() if _tag(note) == "annotation")
    return next((note.text or "" for note in notes if note.get("encoding", "").lower().endswith("tex")), "")


def delimited(latex: str) -> str:
    """The formula between math delimiters, without the LaTeX document that some publishers wrap around it."""
    latex = latex.rpartition("\\begin{document}")[2].partition("\\end{document}")[0].strip()
    is_delimited = re.search(r"(?<!\\)\$", latex) or latex.startswith(("\\(", "\\["))
    return latex if is_delimited or not latex else f"\\({latex}\\)"


def _tag(element: Element) -> str:
    return str(element.tag).rpartition(":")[2].rpartition("}")[2].lower()


def _latex(element: Element) -> str:
    tag = _tag(element)
    if tag in _INVISIBLE_TAGS:
        return ""
    if tag == "mspace":
        return r"\,"
    if tag in _TOKEN_TAGS:
        return _token(element, tag)
    parts = [_latex(child) for child in element]
    if tag in ("semantics", "maction") and parts:  # The other children say the same again.
        return parts[0] or annotated_latex(element)
    if parts and (layout := _layout(element, tag, parts)):
        return layout
    texts = [_escaped(text or "") for text in (element.text, *(child.tail for child in element))]
    return texts[0] + _SEPARATORS.get(tag, "").join(map(str.__add__, parts, texts[1:]))


def _escaped(text: str) -> str:
    return text.strip().translate(_ESCAPES)


def _token(element: Element, tag: str) -> str:
    # A number of Content MathML may have two parts, as in <cn type="rational">1<sep/>2</cn>.
    separator = {"rational": "/", "e-notation": "e"}.get(element.get("type", ""), "")
    text = separator.join(element.itertext())
    if tag == "mtext" and text:
        return f"\\text{{{text.translate(_ESCAPES)}}}"
    if text and text.isspace():
        return r"\,"
    return f"\\operatorname{{{text.strip()}}}" if text.strip() in FUNCTIONS else _escaped(text)


def _layout(element: Element, tag: str, parts: list[str]) -> str:
    """The LaTeX for an element that arranges its children, or "" if it only sets them in a row."""
    if tag in ("munder", "mover") and len(parts) == 2 and parts[1] in ("⏟", "⏞", "︸", "︷"):
        return f"({parts[0]})"  # The brace's label follows as a script.
    if tag in _SCRIPT_SIGNS:
        return _with_scripts(element, tag, parts)
    if tag == "mfrac" and len(parts) == 2:
        has_no_bar = re.fullmatch(r"0(?:\.0*)?[a-z]*", element.get("linethickness", ""))
        return "\\{}{{{}}}{{{}}}".format("binom" if has_no_bar else "frac", *parts)
    if tag == "msqrt" or (tag == "menclose" and element.get("notation") == "radical"):
        return f"\\sqrt{{{''.join(parts)}}}"
    if tag == "mroot" and len(parts) == 2:
        base, degree = parts
        is_simple = degree.isalnum() and len(degree) < 10
        return f"\\sqrt[{degree}]{{{base}}}" if is_simple else f"({base})^{{1/({degree})}}"
    if tag == "mfenced":
        return _fenced(element, parts)
    if tag == "mmultiscripts":
        return _with_prescripts(element, parts)
    return _apply_operator(element, parts) if tag == "apply" else ""


def _with_scripts(element: Element, tag: str, parts: list[str]) -> str:
    """The LaTeX for an element with a base and subscripts, superscripts or an accent."""
    base, *scripts = parts
    mark = "".join(element[-1].itertext()).strip()
    if tag == "mover" and len(scripts) == 1 and mark in _ACCENTS:
        return f"\\{_ACCENTS[mark]}{{{base}}}"
    inner = element[0]
    while len(inner) and _tag(inner) in ("mrow", "mstyle"):
        inner = inner[-1]
    signs = _SCRIPT_SIGNS[tag]
    if set(signs) & set(_SCRIPT_SIGNS.get(_tag(inner), "")) and _tag(inner) not in ("mover", "munder"):
        base = f"({base})"  # Without brackets, the square of 10³ would read as 10³².
    elif base.endswith("}") and _tag(inner) in _SCRIPT_SIGNS:
        base = f"{{{base}}}"
    return (base or "{}") + _scripts(signs, scripts)


def _scripts(signs: str, scripts: list[str]) -> str:
    """Write each script after its sign, "_" or "^". Extra scripts in malformed markup get the last sign."""
    pairs = zip(chain(signs, repeat(signs[-1])), scripts, strict=False)
    return "".join(f"{sign}{{{script}}}" for sign, script in pairs if script)


def _with_prescripts(element: Element, parts: list[str]) -> str:
    """The LaTeX for `mmultiscripts`.

    Its children are a base, pairs of subscript and superscript, `mprescripts`, and the pairs that precede the base.
    """
    at = next((at for at, child in enumerate(element) if _tag(child) == "mprescripts"), len(parts))
    signs = "_^" * len(parts)
    before = _scripts(signs, parts[at + 1 :])
    return (f"{{}}{before}" if before else "") + parts[0] + _scripts(signs, parts[1:at])


def _fenced(element: Element, parts: list[str]) -> str:
    """The LaTeX for `mfenced`: its children, with separators, between brackets."""
    signs = "".join(element.get("separators", ",").split())
    separators = chain(signs, repeat(signs[-1:]))
    inner = "".join(f"{part}{_escaped(next(separators))} " for part in parts[:-1]) + parts[-1]
    return _escaped(element.get("open", "(")) + inner + _escaped(element.get("close", ")"))


def _apply_operator(element: Element, parts: list[str]) -> str:
    """An operator of Content MathML with its operands."""
    name = _tag(element[0])
    operands = [
        f"({part})" if _tag(child) == "apply" else part
        for child, part in zip(element[1:], parts[1:], strict=True)
    ]
    if name == "power" and len(operands) == 2:
        return operands[0] + _scripts("^", parts[2:])
    if name in _INFIX:
        return _INFIX[name].join(operands if len(operands) > 1 else ["", *operands])
    function = parts[0] or f"\\operatorname{{{name}}}"
    return f"{function}({', '.join(parts[1:])})"
