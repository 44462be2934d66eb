"""Headings and lists of references in the less plain styles of real papers."""

import pytest

from tests.fulltext.test_formulas_and_tables import PROSE, of_kind, read
from tests.fulltext.typesetting import typeset

TEXT = PROSE * 5 + r"\par "
SECTIONS = (
    rf"\section{{Introduction}}{TEXT}\section{{Ears}}{TEXT}\section{{Eyes}}{TEXT}\section{{Wings}}{TEXT}"
)


def paper(body, preamble=""):
    start = rf"\documentclass[twocolumn]{{article}}\usepackage{{times}}{preamble}\begin{{document}}"
    return read(
        typeset(
            rf"{start}\title{{Owls in the Deep Snow}}\author{{}}\date{{}}\maketitle {body}\end{{document}}",
            "one column",
        )
    )


def outline(document):
    return [(heading.level, heading.plain) for heading in of_kind(document, "heading")]


@pytest.mark.parametrize("label", [r"\item ", r"\item[{[%d]}] "])
def test_a_reference_may_have_more_authors_than_a_column_holds(label):
    entries = (
        label.replace("%d", str(n))
        + "Ada Moss, Bo Fern, " * (400 if n == 4 else 2)
        + "and Cy Reed. On owls. 2020."
        for n in range(1, 13)
    )
    indents = r"\leftmargin2em\labelwidth2em" if "%d" in label else r"\leftmargin1em\itemindent-1em"
    document = paper(
        rf"{SECTIONS}\section*{{References}}\begin{{list}}{{}}{{{indents}}}{' '.join(entries)}\end{{list}}"
    )
    assert [entry.text.count("Reed") for entry in document.references] == [1] * 12


def test_the_bold_lines_of_a_prompt_in_a_box_are_no_headings():
    prompt = rf"\textbf{{Task Description}}\par\medskip {TEXT}"
    box = rf"\noindent\colorbox{{yellow}}{{\parbox{{.9\linewidth}}{{{prompt}}}}}\par "
    assert len(outline(paper(SECTIONS + box * 2, r"\usepackage{color}"))) == 4


def test_the_items_of_a_checklist_stand_under_its_heading():
    items = "".join(
        rf"\item\textbf{{{name}}}\item[] {TEXT}" for name in ("Claims", "Limitations", "Safeguards")
    )
    document = paper(rf"{SECTIONS}\section*{{Checklist}}\begin{{enumerate}}{items}\end{{enumerate}}")
    assert outline(document)[4:] == [
        (1, "Checklist"),
        (2, "1. Claims"),
        (2, "2. Limitations"),
        (2, "3. Safeguards"),
    ]


def test_numbered_headings_in_small_capitals_need_no_text_after_them():
    style = r"\makeatletter\renewcommand\section{\@startsection{section}1{0pt}{-2ex}{1.5ex}{\large\scshape}}"
    document = paper(
        rf"{SECTIONS}\section{{More Results}}\section{{More Samples}}\section{{Proofs}}{TEXT}", style
    )
    assert [name for _, name in outline(document)[4:]] == ["5 MORE RESULTS", "6 MORE SAMPLES", "7 PROOFS"]


def test_an_appendixs_title_may_stand_under_its_letter():
    heading = r"\begin{center}\scshape Appendix A\\ Two Proofs\end{center}"
    assert outline(paper(SECTIONS + heading + TEXT))[-1][1] == "APPENDIX A TWO PROOFS"


def test_small_print_among_the_first_references_does_not_hide_them():
    entry = (
        r"\noindent\hangindent1em Ada Moss, Bo Fern and Cy Reed. On owls and their ways by night. 2020.\par "
    )
    document = paper(rf"{SECTIONS}\section*{{References}}{entry}{{\scriptsize {PROSE * 16}\par}}{entry * 5}")
    assert len(document.references) == 6
