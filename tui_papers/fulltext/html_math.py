"""Writes a web page's formula on one line, from its TeX or else from its MathML."""

import re
from typing import Any

from tui_papers.fulltext.bold_symbols import with_bold_spans_as_letters
from tui_papers.fulltext.doubts import UNKNOWN_GLYPH
from tui_papers.text import clean, one_line
from tui_papers.text.markup.formulas import render_formula
from tui_papers.text.markup.mathml import annotated_latex, to_latex
from tui_papers.text.markup.styles import END, START, unstyled

# LaTeXML wraps long formulas with a comment sign, and spells out colours and sizes.
_LAYOUT_NOISE = (
    r"(?<!\\)%\s*\n|\\(?:displaystyle|textstyle|scriptstyle|leavevmode|nobreak|mathopen|mathclose)\b|\\(?:definecolor"
    r"|pgfsys@color\w*@\w+|color)(?:\[\w*\]|\{[^{}]*\})+"
)
# LaTeXML writes drawings and boxes out as TeX's commands, and a reference as its key. Its MathML has what they show.
_TYPESETTERS_CODE = re.compile(
    r"\\(?:pgf|lxSVG|mathchoice|[hv]box to|[hv]rule|[hv]skip|kern|lower|raise|ooalign|includegraphics|[a-z]*@"
    r"|(?:eq|c|C|auto)?ref\b|cite)"
)
_ARGUMENT = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}"
# A labelled brace, whose content needs brackets so that the label applies to all of it.
_LABELLED_BRACE = rf"\\(?:under|over)brace{_ARGUMENT}(?=[_^])"
_LABEL = r"[_^](?:\((?:[^()]|\([^()]*\))*\)|[A-Za-z]+|\d+|\S)|[²³¹ʰ-ˣᴬ-ᵪᶜᶠᶻⱼ⁰-ₜ*]+"
# Abstracts have one letter for both forms, but a paper may use them for different things.
_VARIANTS = {r"\epsilon": "{ϵ}", r"\varrho": "{ϱ}", r"\varkappa": "{ϰ}", r"\star": "{⋆}"}
# Group 1 is a relation sign with its labels. The first alternative skips scripts, which stay unspaced.
_RELATION = r"[_^]\((?:[^()]|\([^()]*\))*\)|(:?[=≠≤≥≈≡∼∝∈∉⊂⊆←→⇒↦](?:" + _LABEL + "){0,2})"


def from_tex(tex: str) -> str:
    """A TeX formula as readable text, with spaces around its relations."""
    tex = re.sub(_LABELLED_BRACE, _bracketed, re.sub(_LAYOUT_NOISE, "", tex))
    tex = re.sub(r"(?<!\\)\$", "", tex)  # around a formula inside a formula's text
    tex = re.sub(r"\\(?:[A-Za-z]+|.)", lambda macro: _VARIANTS.get(macro[0], macro[0]), tex)
    text = unstyled(
        _underlined(with_bold_spans_as_letters(render_formula(clean(tex).strip(), is_exact=True)))
    )
    # LaTeXML leaves no spaces, without which a formula is hard to read and cannot wrap.
    return one_line(re.sub(_RELATION, lambda found: f" {found[1]} " if found[1] else found[0], text))


def _underlined(marked: str) -> str:
    """The text with a combining line under each character of its underlined spans, since a formula has no styles."""
    return re.sub(
        f"{START['underline']}([^{END['underline']}]*)",
        lambda span: re.sub(r"\w", "\\g<0>\u0332", span[1]),
        marked,
    )


def _bracketed(brace: re.Match[str]) -> str:
    """A labelled brace's content in brackets. One that starts with its own sign is a term, not a factor."""
    follows_operand = re.search(
        r"[^\s=+\-({\[&]\s*$", brace.string[max(0, brace.start() - 9) : brace.start()]
    )
    return f"+({brace[1]})" if follows_operand and brace[1].lstrip()[:1] in ("+", "-") else f"({brace[1]})"


def from_element(math: Any) -> str:
    """An lxml `math` element as readable text, from the TeX that it was made of if that is a plain formula."""
    tex = math.get("alttext") or annotated_latex(math)
    if tex and not _TYPESETTERS_CODE.search(re.sub(_LAYOUT_NOISE, "", tex)):
        text, shown = from_tex(tex), " ".join(math.xpath(".//*[not(ancestor-or-self::annotation)]/text()"))
        # A symbol that the renderer lacks comes out as its macro's name, but the MathML has its character.
        symbols = re.findall(r"\\([A-Za-z]{4,})\b(?!\s*\{)", tex)
        if not shown.strip() or all(name not in text or name in shown for name in symbols):
            return text
    for drawing in math.xpath(".//*[local-name() = 'svg' or local-name() = 'img']"):
        if not "".join(drawing.itertext()).strip():
            drawing.text = UNKNOWN_GLYPH
    return from_tex(to_latex(math))
