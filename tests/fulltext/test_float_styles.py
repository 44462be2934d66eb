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


def boxes_of(document):
    return {found.name: found.picture and found.picture.box for found in document.floats}


def test_a_sideways_table_and_an_upright_figure_share_a_page():
    rows = "".join(line(f"{x + y}.5", x, y) for y in (-112, -126, -140) for x in (410, 500, 590))
    table = line("Table 1: Counts.", 450, -88) + "400 -100 230 0.5 re f 400 -146 230 0.5 re f " + rows
    figure = "200 450 200 150 re S " + line("Figure 1: A wood.", 250, 430)
    document = read(drawn(TEXT, f"q 0 1 -1 0 0 0 cm {table} Q {figure}"))
    assert boxes_of(document) == {
        "figure 1": pytest.approx((200, 450, 400, 600), abs=4),
        "table 1": pytest.approx((100, 400, 146, 630), abs=4),
    }
    assert of_kind(document, "table")[0].rows[0] == ("298.5", "388.5", "478.5")
    assert [found.picture.page for found in document.floats] == [2, 2]


def test_underlined_line_numbers_are_no_figure():
    numbers = "".join(line(n, 50, 712 - 12 * n) + f"50 {710 - 12 * n} 8 0.5 re f " for n in range(1, 30))
    assert boxes_of(read(drawn(numbers + line("Figure 1: It is missing.", 150, 560) + TEXT))) == {
        "figure 1": None
    }


def test_a_page_with_few_lines_loses_its_line_numbers_too():
    def page(numbers):
        return "".join(
            line(n, 40, 700 - 12 * (n % 10)) + line(PROSE, 72, 700 - 12 * (n % 10)) for n in numbers
        )

    text = read(drawn(page(range(10, 20)), page(range(20, 30)), page(range(30, 33)))).text
    assert text.count("seasons") == 23 and not any(map(str.isdecimal, text))


def test_a_watermark_is_no_part_of_a_figure():
    mark = "0.9 g 100 370 400 350 re f 0 g "
    last = mark + "250 600 100 60 re S " + line("Figure 1: A wood.", 250, 580) + TEXT
    assert boxes_of(read(drawn(*[mark + TEXT] * 5, last))) == {
        "figure 1": pytest.approx((250, 600, 350, 660), abs=4)
    }


def test_figures_in_the_same_place_on_every_page_are_no_watermark():
    pages = ("150 560 300 150 re S " + line(f"Figure {n}: A wood.", 250, 540) + TEXT for n in range(1, 8))
    assert [bool(found.picture) for found in read(drawn(*pages)).floats] == [True] * 7


def test_a_figure_has_all_its_rows_of_plots_with_their_titles():
    plots = "".join(
        f"200 {y} 200 60 re S " + line("Loss", 280, y + 80).replace("F0", "F1") for y in (560, 680)
    )
    document = read(
        drawn(plots + line("Figure 1: Loss.", 260, 540) + TEXT, fonts=("Times-Roman", "Helvetica-Bold"))
    )
    assert boxes_of(document) == {"figure 1": pytest.approx((200, 560, 400, 768), abs=4)}


def test_a_figure_leaves_the_small_print_of_the_next_column_alone():
    text = "".join(line(PROSE[:52], 72, y) for y in range(540, 100, -12))
    small = "".join(line(PROSE[:60], 300, y).replace("10 Tf", "8 Tf") for y in range(720, 500, -9))
    document = read(drawn("72 600 218 120 re S " + line("Figure 1: A wood.", 140, 580) + text + small))
    assert boxes_of(document) == {"figure 1": pytest.approx((72, 600, 290, 720), abs=4)}


def test_a_caption_may_follow_a_centred_line_closely():
    figure = "72 620 468 100 re S " + line("The owls as we saw them in the snow", 230, 606)
    document = read(drawn(figure + line(f"Figure 1. {PROSE}", 72, 593) + TEXT))
    assert list(boxes_of(document)) == ["figure 1"]


def test_text_between_two_tables_of_one_width_belongs_to_neither():
    def table(top):
        rows = "".join(line("1.5", x, top - y) for y in (12, 24) for x in (80, 280, 480))
        return f"72 {top} 468 0.5 re f 72 {top - 30} 468 0.5 re f {rows}"

    between = line("and that is how owls hunt.", 72, 640)
    document = read(
        drawn(
            line("Table 1: Mice.", 260, 708)
            + table(700)
            + between
            + table(615)
            + line("Table 2: Voles.", 260, 570)
            + TEXT
        )
    )
    assert [len(table.rows) for table in of_kind(document, "table")] == [2, 2]
    assert "how owls hunt" in " ".join(block.text for block in of_kind(document, "paragraph"))


def test_a_paragraph_that_wraps_around_a_figure_on_its_left_ends_under_it():
    beside = "".join(line(PROSE[:52], 300, y) for y in range(700, 580, -12))
    figure = "72 615 200 90 re S " + line("Figure 1: The wood where the owls live.", 80, 598)
    above = "".join(line(PROSE, 72, y) for y in range(760, 720, -12))
    document = read(drawn(above + figure + beside + line("and so the night ends.", 72, 580)))
    assert of_kind(document, "paragraph")[-1].text.endswith(f"{PROSE[:52].strip()} and so the night ends.")


def test_references_without_indents_part_at_the_top_of_a_column():
    def entries(left, top, count):
        first, second = (
            "Moss, A. 2020. Owls of the northern wood and their",
            "ways by night. Journal of Owls and their Prey 3, 12.",
        )
        return "".join(
            line(first, left, top - 30 * at) + line(second, left, top - 30 * at - 12) for at in range(count)
        )

    text = "".join(line(PROSE[:52], 60, y) for y in range(700, 500, -12))
    document = read(drawn(text + line("References", 60, 470) + entries(60, 445, 3) + entries(320, 700, 3)))
    assert len(document.references) == 6


def test_a_grid_of_small_tables_with_long_subcaptions_is_one_float():
    def part(letter):
        rows = rf"case & ft & lin\\\hline {letter} & 84.8 & 65.5\\ none & 84.9 & 70.0"
        rows = rf"\begin{{tabular}}[t]{{lcc}}{rows}\end{{tabular}}"
        words = (
            rf"\parbox{{\linewidth}}{{({letter}) A deep ear can improve the hearing of an owl in the snow.}}"
        )
        return rf"\begin{{minipage}}[t]{{.3\linewidth}}\centering {rows}\\[4pt]{words}\end{{minipage}}"

    grid = r"\\[8pt]".join(r"\hfill".join(map(part, letters)) for letters in ("abc", "def"))
    document = paper(rf"\begin{{table}}[t]\footnotesize {grid}\caption{{Ablations.}}\end{{table}}")
    found = [block.rows[1][0] if block.rows else block.text for block in document.blocks if block.name][1:]
    sentence = "A deep ear can improve the hearing of an owl in the snow."
    assert found == [text for letter in "abcdef" for text in (letter, f"({letter}) {sentence}")]


def test_a_figure_under_the_title_leaves_out_the_authors():
    top = line("Ada Moss and Bo Fern", 260, 722) + line("University of the Wood", 255, 710)
    figure = "150 600 300 100 re S " + line("Figure 1: A wood.", 260, 580) + line("Abstract", 280, 520)
    document = read(drawn(top + figure + TEXT))
    assert boxes_of(document) == {"figure 1": pytest.approx((150, 600, 450, 700), abs=4)}
    assert "University of the Wood" in document.text


def test_a_short_caption_that_is_flush_left_has_its_centred_table():
    rows = "".join(line("1.5", x, y) for y in (688, 676) for x in (260, 300, 340))
    document = read(
        drawn("255 700 100 0.5 re f 255 670 100 0.5 re f " + rows + line("Table B: Mice.", 72, 655) + TEXT)
    )
    assert boxes_of(document) == {"table B": pytest.approx((255, 670, 355, 700), abs=4)}


def test_a_figures_caption_in_small_print_may_have_two_paragraphs():
    caption = line(f"Figure 1: {PROSE}", 72, 585) + line(PROSE, 72, 575) + line(f"Right: {PROSE}", 72, 561)
    document = read(drawn("150 600 300 100 re S " + caption.replace("10 Tf", "8 Tf") + TEXT * 2))
    assert document.floats[0].caption.count("seasons") == 3


def test_a_listing_keeps_its_line_numbers_and_gains_no_spaces():
    code = "\n".join(f"x{n} = owl.dive(vole[{n}])" for n in range(6))
    options = r"[caption=Diving.,frame=lines,numbers=left,basicstyle=\ttfamily,language=Python]"
    start = r"\documentclass{article}\usepackage{listings}\begin{document}"
    listing = f"\\begin{{lstlisting}}{options}\n{code}\n\\end{{lstlisting}}\n"
    [block] = of_kind(read(typeset(rf"{start}{PROSE * 6}{listing}{PROSE * 90}\end{{document}}")), "code")
    assert [row.split(maxsplit=1) for row in block.text.splitlines()] == [
        [str(n), text] for n, text in enumerate(code.splitlines(), 1)
    ]


def test_a_drawing_belongs_to_a_caption_that_is_drawn_next_to_it():
    upper = "72 640 250 100 re S " + line("Figure 1: A wood.", 130, 748)
    lower = "72 530 200 70 re S " + line("Figure 2: A field.", 350, 560)
    assert boxes_of(read(drawn(upper + lower + TEXT))) == {
        "figure 1": pytest.approx((72, 640, 322, 740), abs=4),
        "figure 2": pytest.approx((72, 530, 272, 600), abs=4),
    }


def test_figures_that_are_all_drawn_before_their_captions_are_still_found():
    captions = line("Figure 1: A wood.", 130, 600) + line("Figure 2: A field.", 380, 600)
    assert boxes_of(read(drawn("72 620 200 100 re S 320 620 200 100 re S " + captions + TEXT))) == {
        "figure 1": pytest.approx((72, 620, 272, 720), abs=4),
        "figure 2": pytest.approx((320, 620, 520, 720), abs=4),
    }


def test_a_table_has_the_image_in_its_first_row_and_is_doubtful():
    rows = "".join(line("User", 105, y) + line("What bird is this?", 200, y) for y in (640, 626))
    table = "100 720 300 0.5 re f 105 655 80 60 re f 100 620 300 0.5 re f " + rows
    document = read(drawn(table + line("Table 1: A chat.", 200, 600) + TEXT))
    assert boxes_of(document) == {"table 1": pytest.approx((100, 620, 400, 720), abs=4)}
    assert of_kind(document, "table")[0].is_doubtful


def test_a_mention_after_a_line_of_symbols_is_no_caption():
    numbers = r"\noindent\hbox to\linewidth{1.5, 2.5,\hfil 3.5, 4.5,\hfil 5.5 and 6.5, as in}\\"
    assert not paper(rf"{numbers} Figure 1. {PROSE * 2}").floats


def test_a_thick_stroke_is_cropped_to_its_ink():
    document = read(drawn("80 w 150 660 m 450 660 l S " + line("Figure 1: A bar.", 260, 600) + TEXT))
    assert boxes_of(document) == {"figure 1": pytest.approx((150, 620, 450, 700), abs=3)}
