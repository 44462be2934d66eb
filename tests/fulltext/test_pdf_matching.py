"""Finding a web page's blocks in the same paper's PDF, and refusing to guess."""

import pytest

from tests.fulltext.page_and_pdf import PROSE
from tests.fulltext.typesetting import LAYOUTS, PAGE, typeset
from tui_papers.core.progress import ignore_progress
from tui_papers.fulltext.document import Block, Picture
from tui_papers.fulltext.pdf_matching import printed_pictures
from tui_papers.library import Library

FIRST, LAST = Block("paragraph", PROSE[0]), Block("paragraph", PROSE[1])


def matches(page, pdf):
    """For each of the page's blocks, the indexes of the PDF's blocks that it was found in."""
    printed = [
        block._replace(pictures=(Picture(at, (0, 0, 1, 1), (0, 0, 1, 1)),)) for at, block in enumerate(pdf)
    ]
    found = printed_pictures(page, printed)
    return [[picture.page for picture in found.get(index, ())] for index in range(len(page))]


def caption(number, text, kind="figure"):
    return Block("caption", f"{kind.title()} {number}: {text}", name=f"{kind} {number}")


def formula(text, number=""):
    return Block("formula", text, name=f"equation {number}".rstrip())


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_typeset_paper_whose_paragraphs_differ_in_one_word(tmp_path, layout):
    (tmp_path / "owls.pdf").write_bytes(typeset(layout=layout))
    page, pdf = (Library.read_file(path, ignore_progress).blocks for path in (PAGE, tmp_path / "owls.pdf"))
    found = printed_pictures(page, pdf)
    for index, block in enumerate(page):
        if block.kind == "note" and index not in found:
            continue
        printed = [other for other in pdf if set(other.pictures) & set(found[index])]
        if block.name:
            assert {other.name for other in printed} == {block.name}
        else:
            start = " ".join(block.text.split()[:3])
            assert any(start in other.text for other in printed), block.text


def test_a_paragraph_that_the_pdf_splits_or_joins():
    both = Block("paragraph", f"{PROSE[0]} {PROSE[1]}")
    assert matches([both], [FIRST, LAST]) == [[0, 1]]
    assert matches([FIRST, LAST], [both]) == [[0], [0]]


def test_text_that_the_pdf_lacks_is_not_matched_with_its_neighbours():
    page = [FIRST, Block("paragraph", PROSE[2]), LAST]
    assert matches(page, [FIRST, Block("paragraph", PROSE[3]), LAST]) == [[0], [], [2]]


def test_of_two_like_paragraphs_the_missing_one_does_not_take_the_others_print():
    north, south = (
        Block("paragraph", f"In the {side}ern wood, we saw what follows.") for side in ("north", "south")
    )
    assert matches([FIRST, north, south, LAST], [FIRST, north, LAST])[2] == []
    assert matches([FIRST, north, south, LAST], [FIRST, south, LAST])[1] == []


def test_a_float_that_the_page_numbers_differently_is_found_by_its_caption():
    face, sky = "The face of a barn owl, seen from below.", "The sky at dusk in January, seen from below."
    assert matches([caption(1, sky)], [caption(1, face), caption(2, sky)]) == [[1]]
    assert matches([caption(1, sky)], [caption(1, "Voles and their tunnels.")]) == [[]]


def test_floats_with_like_captions_are_told_apart_and_never_stand_in_for_each_other():
    day, night = (caption(n, f"Hits of all birds on all fields, in year {n}.", "table") for n in (1, 2))
    assert matches([day, night], [night, day]) == [[1], [0]]
    assert matches([day, night], [night]) == [[], [0]]


def test_a_table_with_other_numbers_is_another_version():
    def table(*cells):
        return [caption(1, "Hits by bird.", "table"), Block("table", "", rows=(cells,), name="table 1")]

    assert matches(table("81.5", "19.0"), table("81.5", "19.0")) == [[0], [0]]
    assert matches(table("81.5", "19.0"), table("79.2", "20.8")) == [[], []]


def test_equations_that_the_page_numbers_differently_are_found_by_their_text():
    page = [FIRST, formula("y = αx + βz", 1), formula("q = log p(w) + λ", 2), LAST]
    pdf = [FIRST, formula("y = αx + βz", 2), formula("q = log p(w) + λ", 3), LAST]
    assert matches(page, pdf) == [[0], [1], [2], [3]]


@pytest.mark.parametrize("numbers", [(1, 2), ("", "")])
def test_an_equation_that_the_pdf_lacks_does_not_get_a_like_one(numbers):
    one, two = formula("loss = αx + βz + u", numbers[0]), formula("loss = αx + βz + v", numbers[1])
    assert matches([FIRST, one, two, LAST], [FIRST, two, LAST])[1] == []
    assert matches([FIRST, one, two, LAST], [FIRST, one, LAST])[2] == []


@pytest.mark.parametrize("number", [1, ""])
def test_a_formula_that_cannot_be_read_from_the_pdf_is_found_by_its_place(number):
    unread = formula("", number)._replace(kind="gap", text="[formula not shown]")
    assert matches([FIRST, formula("y = αx + βz", number), LAST], [FIRST, unread, LAST])[1] == [1]


def test_a_figure_that_has_lost_its_number_is_found_by_its_caption():
    text = "The face of a barn owl, seen from below on a clear night."
    assert matches([Block("caption", f"(d) {text}", name="figure")], [FIRST, caption(3, text)]) == [[1]]


@pytest.mark.parametrize(("next_page", "boxes"), [(1, [(70, 400, 540, 600)]), (2, [])])
def test_a_drawing_without_a_caption_is_the_space_between_its_neighbours(next_page, boxes):
    sheet = (0, 0, 612, 792)
    above = FIRST._replace(pictures=(Picture(1, (70, 600, 540, 650), sheet),))
    below = LAST._replace(pictures=(Picture(next_page, (70, 380, 200, 400), sheet),))
    found = printed_pictures([FIRST, Block("gap", "[figure not shown]", name="figure"), LAST], [above, below])
    assert [picture.box for picture in found.get(1, ())] == boxes
