"""Which row and column a table's text ends up in."""

import pytest

from tests.fulltext.table_layouts import PACKAGES, TABLES_IN_A_PAPER, verdicts
from tests.fulltext.test_formulas_and_tables import PROSE, of_kind, read
from tests.fulltext.typesetting import drawn, line, typeset


def tables_of(*bodies):
    pages = (
        rf"\begin{{table}}[t]\centering {body}\caption{{Owls.}}\end{{table}}{PROSE * 9}" for body in bodies
    )
    text = r"\clearpage ".join(pages)
    return of_kind(
        read(typeset(rf"\documentclass{{article}}{PACKAGES}\begin{{document}}{text}\end{{document}}")),
        "table",
    )


def table_of(columns, head, rows):
    [table] = tables_of(
        rf"\begin{{tabular}}{{{columns}}}\toprule {head}\\\midrule {rows}\\\bottomrule\end{{tabular}}"
    )
    assert not table.is_doubtful
    return table


@pytest.mark.parametrize("seed", [2, 3, 9, 12, 13, 28])
def test_tables_in_random_styles_are_read_cell_for_cell(seed):
    found = verdicts(seed)
    assert "wrong" not in found and found.count("right") >= TABLES_IN_A_PAPER - 1


@pytest.mark.parametrize("column", ["p{3cm}", "m{3cm}"])
@pytest.mark.parametrize("at", [0, 1, 2])
def test_a_cell_that_wraps_is_whole_and_loses_its_hyphens(column, at):
    text = "Hunts by ear in the north, whatever the circumstances. Prefers voles."
    row, columns = ["Barn", "12.5"], ["l", "l"]
    row.insert(at, text)
    columns.insert(at, column)
    rows = r"\\\midrule ".join([" & ".join(row)] * 2)
    assert table_of("".join(columns), "A & B & C", rows).rows[1:] == (tuple(row),) * 2


@pytest.mark.parametrize("is_drawn_last", [False, True])
@pytest.mark.parametrize("count", [2, 3, 4])
def test_a_label_beside_several_rows_stands_in_the_first(count, is_drawn_last):
    labels = [rf"\beside{{{2 - count if is_drawn_last else count}}}{{Owls}}", *[""] * (count - 1)]
    rows = r"\\".join(f"{label} & Barn & 1.5" for label in (labels[::-1] if is_drawn_last else labels))
    assert [row[0] for row in table_of("llr", "Family & Bird & Mice", rows).rows[1:]] == [
        "Owls",
        *[""] * (count - 1),
    ]


def test_headings_without_rules_share_out_the_columns():
    head = r"& & \multicolumn{4}{c}{Summer} & \multicolumn{2}{c}{Deep snow}\\ Owl & Age" + " & Hits" * 6
    table = table_of("l" + "c" * 7, head, r"\\".join(["Barn & 2" + " & 10.5" * 6] * 3))
    assert (table.header_rows, table.wide_cells) == (2, ((0, 2, 4), (0, 6, 2)))


def test_a_space_in_the_longest_cell_starts_no_column():
    rows = r"Hawk et al. [12] & 1.5\\ \texttt{dive(a, b, speed)} & 2.5\\ Owl & 3.5\\ Auk & 4.5"
    assert [row[0] for row in table_of("lr", "Bird & Mice", rows).rows[1:3]] == [
        "Hawk et al. [12]",
        "dive(a, b, speed)",
    ]


def test_a_header_that_tops_several_pages_is_no_running_head():
    body = r"\begin{tabular}{lcc}\toprule Bird & \multicolumn{2}{c}{Catches}\\[6pt] & Mice & 10\\\midrule "
    tables = tables_of(
        *[body + r"Owl & 1.5 & 2.5\\ Auk & 3.5 & 4.5\\\bottomrule\end{tabular}"] * 2, *["No table."] * 5
    )
    assert [table.rows[:2] for table in tables[:2]] == [(("Bird", "Catches", ""), ("", "Mice", "10"))] * 2


def test_a_table_that_is_drawn_column_by_column_keeps_its_rows():
    rows = (
        ("Owl", "Mice", "Voles"),
        *((name, f"{n}.1", f"{n}.2") for n, name in enumerate(["Barn", "Tawny", "Elf"])),
    )
    cells = (line(row[x], 100 + 80 * x, 688 - 13 * y) for x in range(3) for y, row in enumerate(rows))
    text = "".join(line(PROSE, 72, y) for y in range(500, 380, -12))
    page = line("Table 1: Counts.", 150, 710) + "95 700 210 0.5 re f 95 643 210 0.5 re f " + "".join(cells)
    assert of_kind(read(drawn(page + text)), "table")[0].rows == rows


def test_a_spread_that_is_set_as_a_subscript_follows_its_mean():
    rows = r"Owl & $6.95_{\pm.1}$\\ Auk & $2.30_{\pm 0.25}$"
    assert [row[1] for row in table_of("lc", "Bird & Mice", rows).rows[1:]] == ["6.95±.1", "2.30±0.25"]


def test_labels_on_their_side_head_their_columns_and_groups():
    head = r"& Bird & \rotatebox{90}{field mice} & \rotatebox{90}{voles}"
    group = (
        r"\beside3{\rotatebox[origin=c]{90}{%s}} & Barn & 1.5 & 2.5\\ & Elf & 1.5 & 2.5\\ & Tawny & 1.5 & 2.5"
    )
    table = table_of("clcc", head, group % "Old" + r"\\\midrule" + group % "Young")
    assert table.rows[0] == ("", "Bird", "field mice", "voles")
    assert [row[0] for row in table.rows[1:]] == ["Old", "", "", "Young", "", ""]


def test_slanted_headings_make_a_table_doubtful():
    head = r"Bird & \rotatebox{45}{mice} & \rotatebox{45}{voles}\\"
    [table] = tables_of(
        rf"\begin{{tabular}}{{lcc}}\hline {head}\hline Owl & 1 & 2\\ Auk & 3 & 4\\\hline\end{{tabular}}"
    )
    assert table.is_doubtful


def divided(low, high, *, falls=True):
    """A cell with a diagonal, drawn in the order of the package diagbox, which may not be installed."""
    stroke = "0 24 m 80 0 l S" if falls else "0 0 m 80 24 l S"
    low, high = rf"\raisebox{{3pt}}{{{low}}}", rf"\raisebox{{15pt}}{{{high}}}"
    names = r"\rlap{%s}\hfill%s" % ((low, high) if falls else (high, low))
    return rf"\raisebox{{-9pt}}{{\hbox to 80bp{{\pdfliteral{{0.4 w {stroke}}}{names}\vrule height 24pt width 0pt}}}}"


@pytest.mark.parametrize(
    ("corner", "text"),
    [
        (divided("Bird", "Snow"), r"Bird \ Snow"),
        (divided("$k$", "Snow depth"), r"k \ Snow depth"),
        (divided("Bird", "Snow", falls=False), "Snow / Bird"),
    ],
)
def test_a_header_cell_that_a_diagonal_divides_is_one_cell(corner, text):
    table = table_of("lcc", f"{corner} & Low & High", r"Owl & 1.5 & 2.5\\ Auk & 3.5 & 4.5")
    assert (table.header_rows, table.rows[:2]) == (1, ((text, "Low", "High"), ("Owl", "1.5", "2.5")))


def test_a_header_cell_with_two_diagonals_makes_a_table_doubtful():
    corner = r"\pdfliteral{0.4 w 0 15 m 40 -9 l S}" + divided("Bird", "Snow")
    rows = r"Owl & 1.5 & 2.5\\ Auk & 3.5 & 4.5\\"
    [table] = tables_of(
        rf"\begin{{tabular}}{{lcc}}\hline {corner}&Low&High\\\hline {rows}\hline\end{{tabular}}"
    )
    assert table.is_doubtful


@pytest.mark.parametrize("seed", [15, 36, 226, 231, 244, 249, 303, 318, 399, 529])
def test_narrow_gutters_titles_and_wrapped_sentences_are_never_wrong_without_a_mark(seed):
    assert "wrong" not in verdicts(seed)


def test_a_table_that_is_captioned_as_a_figure_is_read_though_its_rules_differ():
    rows = r"Owl & 1.5 & 2.5\\ Auk & 3.5 & 4.5\\ Elf & 5.5 & 6.5"
    figure = rf"\begin{{tabular}}{{lcc}}Bird & Low & High\\\hline {rows}\end{{tabular}}\caption{{Owls.}}"
    text = rf"\begin{{figure}}[t]\centering {figure}\end{{figure}}{PROSE * 9}"
    [table] = of_kind(
        read(typeset(rf"\documentclass{{article}}\begin{{document}}{text}\end{{document}}")), "table"
    )
    assert (table.name, table.rows[:2]) == ("figure 1", (("Bird", "Low", "High"), ("Owl", "1.5", "2.5")))
