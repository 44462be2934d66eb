"""Tables and figures in the less plain styles of real papers."""

import pytest

from tests.fulltext.test_formulas_and_tables import PROSE, of_kind, read
from tests.fulltext.typesetting import drawn, line, typeset

TEXT = "".join(line(PROSE, 72, y) for y in range(500, 380, -12))


def paper(body):
    start = r"\documentclass{article}\usepackage{longtable,color}\begin{document}"
    return read(typeset(rf"{start}{PROSE * 6}\par {body}\par {PROSE * 6}\end{{document}}"))


@pytest.mark.parametrize(
    "again",
    [
        "Table 1 continued",
        "Table 1 (continued)",
        "Table 1 -- continued from previous page",
        "Table 1: Nights.",
    ],
)
def test_a_table_over_two_pages_is_one_float_with_each_part_under_its_caption(again):
    head = r"\hline Night & Mice & Voles\\\hline"
    document = paper(
        rf"\begin{{longtable}}{{lrr}}\caption{{Nights.}}\\{head}\endfirsthead"
        rf"\multicolumn{{3}}{{c}}{{{again}}}\\{head}\endhead\hline\endfoot "
        + r"Monday & 1.5 & 2.5\\" * 50
        + r"\end{longtable}"
    )
    assert [(found.name, found.picture.page) for found in document.floats] == [("table 1", 1)]
    assert [block.kind for block in document.blocks if block.name] == ["caption", "table"] * 2


def test_a_table_without_a_caption_needs_only_the_rule_under_its_head():
    rows = r"momentum & 0.9 & 0.99 & 0.999\\\hline accuracy & 55.2 & 57.8 & 59.0"
    [table] = of_kind(
        paper(rf"\begin{{center}}\small\begin{{tabular}}{{c|ccc}}{rows}\end{{tabular}}\end{{center}}"),
        "table",
    )
    assert table.rows == (("momentum", "0.9", "0.99", "0.999"), ("accuracy", "55.2", "57.8", "59.0"))
    assert table.pictures


@pytest.mark.parametrize("dash", [4, 7])
def test_dashes_and_underlines_are_no_overlines(dash):
    dashes = rf"\noalign{{\hbox to 150pt{{\leaders\hbox{{\vrule width {dash}pt height 0.4pt\hskip {dash}pt}}\hfil}}}}"
    rows = r"Owl & Mice & Voles\\\hline Barn & $\underline{72.9}$ & 1\\ Tawny & $75.0$ & 2\\"
    rows += rf"{dashes} L & $9.1$ & 3\\\hline"
    [table] = of_kind(
        paper(
            rf"\begin{{table}}[h]\caption{{Hits.}}\begin{{tabular}}{{lll}}\hline {rows}\end{{tabular}}\end{{table}}"
        ),
        "table",
    )
    assert table.rows[1:] == (("Barn", "72.9", "1"), ("Tawny", "75.0", "2"), ("L", "9.1", "3"))


@pytest.mark.parametrize(
    "frame",
    ["0.9 g 66 600 480 100 re f 0 g\n", "66 697 480 3 re f 66 600 480 3 re f\n"],
    ids=["box", "thick rules"],
)
def test_a_figure_that_is_text_in_a_frame_has_all_of_it(frame):
    lines = [line(text, 76, y) for text, y in ((PROSE, 684), (PROSE, 672), ("Answer:", 660))]
    document = read(drawn(frame + "".join(lines) + line("Figure 1: The prompt.", 250, 580) + TEXT))
    assert document.floats[0].picture.box == pytest.approx((66, 600, 546, 700), abs=3)
    assert of_kind(document, "code")[0].text.endswith("seasons.\nAnswer:")


def test_a_plots_title_in_the_texts_font_is_part_of_it():
    plot = line("Training curve", 270, 713) + "200 600 200 100 re S\n" + line("Figure 1: Loss.", 260, 580)
    document = read(drawn(plot + TEXT))
    assert document.floats[0].picture.box[3] > 718
    assert "Training" not in document.text


def test_references_under_a_rule_across_both_columns_follow_all_the_text():
    def column(left, numbers):
        text = "".join(line(PROSE[:52], left, y) for y in range(700, 500, -12))
        entries = (f"[{number}] A. Example, Owls and mice, J. Owls 3, 12 (2020)." for number in numbers)
        return text + "".join(line(entry, left, 460 - 12 * at) for at, entry in enumerate(entries))

    document = read(drawn(column(60, (1, 2, 3)) + "180 484 250 0.5 re f\n" + column(320, (4, 5, 6))))
    assert [entry.text[-7:] for entry in document.references] == ["(2020)."] * 6


def test_a_table_without_a_caption_goes_on_beyond_its_inner_rules():
    row = r"Owl & 1.5 & 2.5\\"
    rows = rf"& Mice & Voles\\\hline {row * 2}\hline {row * 2}"
    document = paper(rf"\begin{{center}}\begin{{tabular}}{{lcc}}{rows}\end{{tabular}}\end{{center}}")
    assert [len(table.rows) for table in of_kind(document, "table")] == [5]
