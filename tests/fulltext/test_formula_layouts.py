"""A formula comes out as it is printed, or else with a mark, whatever its fonts and its layout."""

import pytest

from tests.fulltext.test_formulas_and_tables import PROSE, read, unspaced
from tests.fulltext.test_math_fonts import inline
from tests.fulltext.typesetting import typeset
from tui_papers.fulltext.html_math import from_tex
from tui_papers.fulltext.pdf.bars import with_bars_merged
from tui_papers.fulltext.pdf.boxes import Box
from tui_papers.fulltext.pdf.fonts import decode_glyphs, font_named, glyph_with_code
from tui_papers.fulltext.pdf.rows import rows_of
from tui_papers.fulltext.pdf.symbol_fonts import unmask_symbols
from tui_papers.fulltext.pdf.words import Word

WITHOUT_UNICODE = r"\usepackage{amssymb}\pdfgentounicode=0"  # as pdfTeX wrote PDFs until 2021


def shown(formula, package=""):
    """The text that a displayed formula comes out as, on a page that has no other mathematics."""
    packages = ",".join(filter(None, ["amsmath", package]))
    start = rf"\documentclass{{article}}\usepackage{{{packages}}}\begin{{document}}"
    document = read(typeset(rf"{start}{PROSE * 3} It is \[{formula}\] here. {PROSE}\end{{document}}"))
    return " ".join(document.text.partition("It is")[2].partition("here.")[0].split())


@pytest.mark.parametrize(
    ("formula", "text"),
    [
        (r"R^{a}{}_{ij} + R^{a}_{ij} + {x_i}^2", "Rᵃᵢⱼ + Rᵢⱼᵃ + xᵢ²"),
        (r"2^{2^{n}} + 2^{2^{2^n}} + x_{i_{j_k}}", "2^(2ⁿ) + 2^(2^(2ⁿ)) + x_(i_(jₖ))"),
        (r"y = \underset{(x,z) \sim D}{\mathrm{Var}} [f] + \det_i A", "y = Var_((x,z)∼D) [f] + detᵢ A"),
        (r"a \underset{(1)}{\ge} b", "a ≥₍₁₎ b"),
        (r"R = \sum_{k=0}^{t_{i+1}-1-t} r_k", "R = ∑ₖ₌₀^(tᵢ₊₁−1−t) rₖ"),
        (r"x > 0, \qquad \sum_{i=1}^{K} x_i = 1", "x > 0, ∑ᵢ₌₁ᴷ xᵢ = 1"),
        (r"x = \begin{bmatrix} a & b & c \end{bmatrix}", "x = [a, b, c]"),
        (r"A = PL \qquad P \in S", "A = PL, P ∈ S"),
        (r"y = \underline{a+b}", "y = a̲ +̲ b̲"),
    ],
)
@pytest.mark.parametrize("package", ["", "mathptmx", "mathpazo"])
def test_a_display_keeps_its_layout(formula, text, package):
    assert unspaced(shown(formula, package)) == unspaced(text)


@pytest.mark.parametrize(
    "formula",
    [
        r"y = \begin{matrix} 1 & 0 \\ 0 & 1 \end{matrix}",
        r"\begin{matrix} a & b \\ c & d \end{matrix}",
        r"y = \begin{array}{c} a \\ b \end{array} + z",
        r"x + {a \atop b} + y",
        r"y = \begin{bmatrix} I & \\ & A \end{bmatrix}",
    ],
)
@pytest.mark.parametrize("package", ["", "mathptmx", "mathpazo"])
def test_rows_without_brackets_or_with_empty_cells_are_marked(formula, package):
    assert "[?]" in shown(formula, package)


@pytest.mark.parametrize(
    ("formula", "packages", "text"),
    [
        (r"\frac{1}{e^{S T_i}}", "", "(1/e^(STᵢ))"),
        (r"\frac{\sum_i w_i}{n}", r"\usepackage{lmodern}", "((∑ᵢwᵢ)/n)"),
        (r"e^{-\left|\frac{n}{s}\right|^2}", r"\usepackage{txfonts}", "e^(−|(n/s)|²)"),
        (r"e^{\sum_i x_i} + y", r"\usepackage{lmodern}", "e^(∑ᵢxᵢ)+y"),
        (r"\left(\frac{\displaystyle\sum_i^n a}{\displaystyle\sum_j^n b}\right)^{p}", "", "((∑ᵢⁿa)/(∑ⱼⁿb))ᵖ"),
        (r"\frac{\left\|x_{p_1(i)}\right\|}{2}", "", "(∥x_(p₁(i))∥/2)"),
        (r"\text{max\_len} + x_{\text{lr\_decay}}", "", "max_len+x_(lr_decay)"),
        (r"a \not\perp b \models c", "", "a⊥\u0338b⊨c"),
        (r"a \surd\quad b", "", "a√b"),
        (r"\phi + \varphi", WITHOUT_UNICODE, "ϕ+φ"),
        (r"\phi + \varphi", r"\usepackage{mathptmx}", "ϕ+φ"),
        (r"a \leadsto b \triangleleft c / d", WITHOUT_UNICODE, "a⇝b◁c/d"),
        (r"a \rightrightarrows b \ggg \varkappa", r"\usepackage{amssymb}", "a⇉b⋙ϰ"),
        (r"a \gneq b", WITHOUT_UNICODE, "a[?]b"),
    ],
)
def test_a_formula_in_a_line_keeps_its_meaning(formula, packages, text):
    assert inline(formula, packages).strip() == unspaced(text)


def test_a_superscript_that_starts_with_a_bracket_of_full_size_is_marked():
    assert "[?]" in inline(r"e^{\left|\frac{n}{s}\right|}", r"\usepackage{txfonts}")


def test_a_superscript_from_a_font_that_is_scaled_differently_is_raised():
    fonts = r"\DeclareMathSizes{10}{10}{8.8}{7}"
    assert inline(r"A^T B + W_k", fonts) == "AᵀB+Wₖ"


def test_a_long_arrow_whose_shaft_is_mapped_to_arrows_is_one_arrow():
    assert inline(r"a \xrightarrow{n+1} b", r"\pdfglyphtounicode{minus}{2190}") == "a→ⁿ⁺¹b"


@pytest.mark.parametrize(
    ("font", "given", "text"),
    [
        ("CMMI10", "\u01eb\u033a⊲", "ϵϱ▷"),
        ("CMSY10", "\u0580\u20dd", "↗◯"),
        ("NewTXMI", "⊲", "▷"),
        ("STIXMath-Regular", "⊲\u2215\U0001d4c1", "⊲/ℓ"),
        ("MSBM10", "\U0002d7cb", "\ufffd"),
    ],
)
def test_a_glyph_that_its_name_has_given_a_wrong_character_is_mended(font, given, text):
    assert decode_glyphs(given, font_named(font, False)) == text


def test_eulers_large_symbols_have_braces_where_others_have_bars():
    codes = "".join(map(glyph_with_code, (12, 13, 80)))
    assert [decode_glyphs(codes, font_named(name, False)) for name in ("EUEX10", "CMEX10")] == ["{}∑", "|‖∑"]


def test_an_unknown_symbol_that_hangs_from_its_origin_keeps_its_row():
    text, math = font_named("CMR10", False), font_named("Odd-Math", False)
    drawn = [("x", 0, 100, text), ("\ufffd", 25, 92.5, math), ("y", 37, 100, text)]
    words = [Word(sign, x, x + 10, y, 10, font, spaced=True) for sign, x, y, font in drawn]
    assert rows_of(words) == [words]
    assert rows_of(words[1:]) == [words[1:]]


def test_a_function_stands_apart_from_a_variable_of_the_text_font():
    assert shown(r"y = \sin t", "mathptmx") == "y = sin t"


def test_letters_that_word_has_doubled_are_single_and_marked():
    doubled = "".join(rf"\pdfglyphtounicode{{tfm:cmmi10/{name}}}{{D835 DC47 D835 DC47}}" for name in "TP")
    assert inline("TP + xx", doubled + r"\pdfglyphtounicode{tfm:cmmi10/x}{D835 DC65}") == "T[?]T[?]+xx"


@pytest.mark.parametrize(
    ("drawn", "texts"),
    [(["¼", "ð", "Þþ", "j"], ["=", "(", ")+", "\ufffd"]), (["Þór", "and", "¼"], ["Þór", "and", "¼"])],
)
def test_a_publishers_symbol_font_has_signs_where_a_text_font_has_icelandic_letters(drawn, texts):
    words = [Word(text, 0, 5, 100, 10, font_named("AdvP4C4E74", False), spaced=True) for text in drawn]
    unmask_symbols(words)
    assert [word.text for word in words] == texts


def test_a_sign_that_starts_a_row_is_no_bullet():
    rows = r"L &= f(x) \\ &\quad - \frac{1}{n} g(x) \\ &\quad \circ h(x) \\ &- \mathrm{Var}(x)"
    assert (
        unspaced(shown(rf"\begin{{aligned}}{rows}\end{{aligned}}")).replace("\n", "")
        == "L=f(x)−(1/n)g(x)◦h(x)−Var(x)"
    )


def test_an_underscore_survives_in_prose():
    start = r"\documentclass{article}\begin{document}" + PROSE * 3
    assert "the train_fine set" in read(typeset(start + r"It is the train\_fine set.\end{document}")).text


def test_a_fraction_of_words_that_stands_alone_keeps_its_bar():
    assert shown(r"\frac{\text{true hits}}{\text{true hits} + \text{false hits}}") == (
        "(true hits)/(true hits + false hits)"
    )


def test_the_rows_of_a_derivation_come_before_the_short_line_after_it():
    rows = "".join(rf"&= \prod_k \frac{{\exp(r(x, y_k) + f_{n}(x))}}{{2}}\\" for n in range(4))
    derivation = (
        rf"\begin{{align*}} p(t \mid y_1, \dots, y_K, x) {rows} &= 1 \end{{align*}} which ends it all."
    )
    start = r"\documentclass{article}\usepackage{amsmath}\begin{document}" + PROSE * 3
    text = read(typeset(rf"{start}{derivation}\par {PROSE * 3}\end{{document}}")).text
    assert text.index("f₃") < text.index("which ends")


def merged(words, rules):
    """The texts that these words become, each given with its left and right edge and its baseline."""
    font = font_named("Times-Roman", False)
    placed = [Word(text, left, right, y, 10, font, spaced=True) for text, left, right, y in words]
    return [word.text for word in with_bars_merged(placed, [Box(x0, y, x1, y + 0.4) for x0, x1, y in rules])]


@pytest.mark.parametrize(("number", "text"), [("74.2", "74.2"), ("abcd", "bar(abcd)")])
def test_a_rule_over_a_figure_underlines_the_one_above(number, text):
    assert merged([(number, 100, 118, 100), ("+", 120, 126, 100)], [(100, 118, 91)]) == [text, "+"]


@pytest.mark.parametrize(
    ("other_rules", "texts"),
    [
        ([], ["(Far)/(EM F1)"]),
        ([(20, 300, 78)], ["Far", "EM", "F1"]),
        ([(100, 130, 200)], ["Far", "EM", "F1"]),
    ],
)
def test_a_rule_under_a_heading_is_no_fraction_bar_among_a_tables_other_rules(other_rules, texts):
    words = [("Far", 108, 122, 88), ("EM", 100, 115, 101), ("F1", 119, 130, 101)]
    assert merged(words, [(100, 130, 92), *other_rules]) == texts


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"a\overset{\text{def}}{=}b\underset{(1)}{\geq}c", "a =^def b ≥₍₁₎ c"),
        (r"x\xrightarrow{d}y", "x →ᵈ y"),
        (r"\epsilon+\varepsilon+x^{\star}", "ϵ+ε+x^⋆"),
        (r"\underline{\theta}\leq\theta", "θ\u0332 ≤ θ"),
        (r"\log{a,b}", "log a,b"),
        (r"\sum_{\mathclap{i<j}}x", "∑_(i<j)x"),
    ],
)
def test_a_web_pages_formula_keeps_its_meaning(tex, text):
    assert from_tex(tex) == text


def test_the_left_side_of_an_equation_is_no_appendix_letter():
    rows = r"\begin{align*} L &= \operatorname{asinh} x \\ &+ \frac{1}{n} \sum_i x_i \end{align*}"
    start = r"\documentclass{article}\usepackage{amsmath,times}\begin{document}" + PROSE * 3
    document = read(typeset(start + r"\par " + PROSE * 3 + rows + PROSE * 3 + r"\end{document}"))
    assert [block.text for block in document.blocks if block.kind == "heading"] == []


def test_a_display_without_a_maths_font_stays_in_its_sentence():
    assert unspaced(shown(r"(\mathbf{C}, \mathbf{p})", "mathpazo")) == "(C,p)"


def test_an_accent_that_is_mapped_to_two_dots_but_is_too_wide_for_them_is_marked():
    assert "[?]" in inline(r"\bar{x}", r"\pdfglyphtounicode{macron}{00A8}")
    assert inline(r"\ddot{x}", r"\pdfglyphtounicode{dieresis}{0308}") == "ẍ"
