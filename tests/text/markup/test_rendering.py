"""Markup becomes readable text that keeps every word and every formula's meaning."""

import json
import subprocess
import sys
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tui_papers.text import plain, styled

CASES = [
    json.loads(line) for line in Path(__file__).with_name("render_cases.jsonl").read_bytes().splitlines()
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_a_reader_sees_what_was_meant(case):
    text = " ".join(plain(case["source"]).split())
    for choices in [[wanted] for wanted in case["must_contain"]] + case.get("any_of", []):
        assert any(wanted in text for wanted in choices)
    assert not [unwanted for unwanted in case["must_not_contain"] if unwanted in text]


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (r"\widetilde{\mathcal{O}}(K^{3/5})", "Õ(K^(3/5))"),
        (r"\frac{1}{2}x", "(1/2)x"),
        (r"\frac{1}{2n}", "1/(2n)"),
        (r"\frac{a}{b}^2", "(a/b)²"),
        (r"x/\frac{a}{b}", "x/(a/b)"),
        (r"2\frac{1}{3}", "2⅓"),
        (r"2{\frac{a}{3}}", "2(a/3)"),
        (r"{\frac{1}{2}}^2", "(1/2)²"),
        (r"2\sqrt[3]{n}", "2 ³√n"),
        (r"\log\frac{1}{\delta}", "log (1/δ)"),
        (r"{a+1 \over b}", "((a+1)/b)"),
        (r"\sqrt{n}m", "√(n)m"),
        (r"\sqrt{T(\log T)^3}", "√(T(log T)³)"),
        (r"\sqrt[3]{n}", "³√n"),
        (r"x^\alpha y", "x^α y"),
        (r"10^23", "10²3"),
        (r"\binom{n}{k}", "C(n, k)"),
        (r"S \in \mathcal S", "S ∈ 𝒮"),
        (r"a \not\in B", "a ∉ B"),
        (r"\overline{AB}", "overline(AB)"),
        (r"\overline{x+\overline{y}}", "overline(x+ȳ)"),
        (r"\overline{x^2}", "overline(x²)"),
        (r"\widehat{f(x)}", "hat(f(x))"),
        (r"\hat{x_1}", "x̂₁"),
        (r"\begin{vmatrix}a&b\\c&d\end{vmatrix}", "|[a, b; c, d]|"),
        (r"\begin{pmatrix} a b & -c \\[2pt] & d \\ \end{pmatrix}", "(a b, -c; , d)"),
        (r"\begin{cases} -x & x > 0, \\ 0 & \text{else} \end{cases}", "{-x, x > 0; 0, else}"),
        (r"\left[\begin{array}{c@{}c} 1 & 2 \end{array}\right]", "[1, 2]"),
        (r"\begin{aligned} a &= b \end{aligned}", "a = b"),
        (r"\sum_{\substack{i<j \\ i>0}}", "∑_(i<j, i>0)"),
        (r"a \xrightarrow[n]{d} b", "a →ₙᵈ b"),
        (r"{\{0, 1\}}^n", "{0, 1}ⁿ"),
        (r"\sqrt{x^3}", "√(x³)"),
        (r"1\hphantom{0}2\vphantom{\frac{a}{b}}", "12"),
        (r"\{-1,1\}^n", "{-1,1}ⁿ"),
        (r"3\times 3", "3×3"),
        (r"10{,}000", "10,000"),
        (r"\texttt{max_len}", "max_len"),
    ],
)
def test_a_formula_keeps_its_meaning(formula, expected):
    assert plain(f"${formula}$") == expected


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"Sk{\aa}rvold, {\O}rn and {\v{S}}tolba, Fran\c{c}a", "Skårvold, Ørn and Štolba, França"),
        (r"R{\'{\i}}o, Mart{\'\i}n, Garc\'\i a, \v Sim, Wei\ss", "Río, Martín, García, Šim, Weiß"),
        ("{{Deep}} Nets for {3D} {Large Language Models}", "Deep Nets for 3D Large Language Models"),
        ("{Attention, Please}", "Attention, Please"),
        (r"a {\em rare, odd} case", "a rare, odd case"),
        (r"O(T^{2/3}) at 1/\sqrtT in \emphany \mathbbR^n", "O(T^(2/3)) at 1/√T in any ℝⁿ"),
        (r"$\\mathcal{O}(n)$ or 3\\%", "O(n) or 3%"),
        ("$3\times 3$", "3×3"),
        (r"fast\footnote{See \url{http://a.org/b_c}.} \cite{ito}", "fast (See http://a.org/b_c.) [ito]"),
        (r"\href{https://a.org}{Code} \textcolor{red}{here}", "Code (https://a.org) here"),
        ("a `soft' and ''hard'' ``cut''", "a ‘soft’ and “hard” “cut”"),
        ("R&amp;amp;D &lt;i&gt;in vivo&lt;/i&gt; &#x3b1;&#27;", "R&D in vivo α"),
        ("<mml:math><mml:msup><mml:mi>x</mml:mi> <mml:mn>2</mml:mn></mml:msup></mml:math>", "x²"),
        ("<math><mfrac><mi>a</mi><mrow><mi>b</mi><mo>+</mo><mn>1</mn></mrow></mfrac></math>", "a/(b+1)"),
        (r"<tex-math notation='LaTeX'>\ell_1</tex-math>", "ℓ₁"),
        ("it\x92s â\x80\x94 Cafe\u0301", "it’s — Café"),
        ("One\r\nline. \n \n\nTwo.", "One line.\n\nTwo."),
        ("<p>One<p>Two", "One\n\nTwo"),
        (
            r"Low\hyphen{}Cost and\addslash or T\nbhyphen cell, p\nobreakdash-adic",
            "Low-Cost and/or T-cell, p-adic",
        ),
        (r"\ensuremath{\nu}\textasciimacron{} at 2\textonehalf{} m\texttwosuperior", "ν¯ at 2½ m²"),
        (r"\mkbibquote{On \mkbibemph{Moths}}\addcomma\addspace 1\bibrangedash 9", "“On Moths”, 1–9"),
        (r"{\noopsort{Tesk}}van Tesk\unicode{x2013}Yarrel\char39 s", "van Tesk–Yarrel's"),
    ],
)
def test_markup_is_rendered(source, expected):
    assert plain(source) == expected


@pytest.mark.parametrize(
    "text",
    [
        "from $5-$10, or US$3 and US$4, or 5$ and 6$",
        "2*3*4 and x**2 + y**2, p < .05* (*)",
        "__init__ with --verbose, a --> b",
        "3~5 times, X~N(0,1)",
        "<s> and </s>, the <b> tag",
        r"C:\Users\me",
        "f''(x) of {cat, dog}",
        "see www.example.org/~a--b/_c_",
    ],
)
def test_what_only_looks_like_markup_stays(text):
    assert plain(text) == text


def test_styles_cover_their_words():
    text, spans = styled("  **Bold \\emph{bo\\'th}**\n <u>low</u> `x_1` [site](https://a.org/b).")
    assert {(text[start:end], style) for start, end, style in spans} == {
        ("Bold bot́h", "bold"),
        ("bot́h", "italic"),
        ("low", "underline"),
        ("x_1", "code"),
        ("site", "link"),
        ("https://a.org/b", "link"),
    }


@pytest.mark.parametrize(
    "opener", ["{", r"\textbf{", r"\frac{", r"\sqrt{", "x^{", "<b>", "<math><msqrt>", "["]
)
@pytest.mark.parametrize("fence", ["", "$"])
def test_deep_nesting_keeps_its_content(opener, fence):
    assert "kernel" in plain(fence + opener * 3000 + " kernel " + "}" * 3000 + fence)


PIECES = [
    *"{}$\\^_*`'\"~[]()<>&\n -\x1b\x01\x11\u0301\ud800é",
    *[
        "**",
        "$$",
        "--",
        "&amp;",
        "&#1;",
        "<i>",
        "</i>",
        "<sub>",
        "</sub>",
        "<math>",
        "</math>",
        "](http://a)",
    ],
    *[r"\frac", r"\sqrt", r"\emph", r"\bf", r"\href", r"\(", r"\)", r"\hat", r"\mathbb", r"\begin", r"\over"],
]
soup = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=30).map("".join)


@settings(max_examples=300)
@given(soup)
def test_any_source_gives_safe_text_and_spans_inside_it(source):
    text, spans = styled(source)
    assert text == plain(source)
    assert unicodedata.is_normalized("NFC", text)
    assert not [c for c in text if c != "\n" and unicodedata.category(c) in ("Cc", "Cs")]
    assert all(0 <= start < end <= len(text) for start, end, _ in spans)


WRAPPINGS = [
    *["%s", "**%s**", "_%s_", "`%s`", "{%s}", "$%s$", "<i>%s</i>", "<%s>", "%s%%", "$5 %s", "%s}", "*%s"],
    *[
        r"\emph{%s}",
        r"\emph{%s",
        r"{\bf %s}",
        r"\mine{%s}",
        r"$x_{\text{%s}}$",
        r"\cite{%s}",
        r"$\frac{%s}{2}$",
    ],
]


@given(st.lists(st.tuples(st.sampled_from(WRAPPINGS), st.text("qwxz", min_size=4, max_size=7)), max_size=8))
def test_no_word_is_lost(parts):
    text = plain(" ".join(wrapping % word for wrapping, word in parts))
    assert [word for _, word in parts if word not in text] == []


@settings(max_examples=400, derandomize=True, database=None, deadline=None)
@given(st.text(" -'aeé\u0301\u00a0\u00ad\u200b\u2126\u1100\u1161\u2028Ã©—β中"))
def test_the_glance_at_plain_text_gives_what_rendering_would(source):
    assert plain(source) == styled(source).text


def test_plain_text_loads_neither_the_renderers_nor_the_titles():
    script = "import sys, tui_papers.text as t; t.plain('A title'); print(*sys.modules)"
    root = Path(__file__).parents[3]
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True, cwd=root
    )
    assert not {
        f"tui_papers.text.{name}"
        for name in ("markup.latex_and_markdown", "markup.html_tags", "derived_titles")
    } & set(loaded.stdout.split())


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (r"the set $\\{a,b\\}$ here", "the set {a,b} here"),
        (r"{$(L_0,L_1)$}-smooth", "(L₀,L₁)-smooth"),
        ("from Λ_α to Λ_β", "from Λ_α to Λ_β"),
    ],
)
def test_braces_and_underscores_keep_their_meaning(source, expected):
    assert plain(source) == expected


@pytest.mark.parametrize(
    "formula",
    [
        "x in {0,1}ᵈ",
        "a rate of min{1/p, 1/ε}",
        "samples {xᵢ}ᵢ₌₁ⁿ",
        "variance σ_*² and then σ_*²",
        "∑_i f(x) under ℓ_∞ loss",
        "‖x‖_∞ and ‖y‖_∞",
        "β*∈ℝ with error (β*)²",
    ],
)
def test_mathematics_in_plain_unicode_stays_as_it_is(formula):
    assert plain(formula) == formula


def test_a_macro_escaped_twice_is_still_that_macro():
    assert plain(r"a step $\\tau$ of $1/\\sqrt[3]{k}$") == "a step τ of 1/³√k"


def test_the_space_that_ends_a_macro_does_not_part_it_from_its_argument():
    assert plain(r"$\Omega \left( n \right)$ for $x \in (0, 1)$") == "Ω(n) for x ∈ (0, 1)"
