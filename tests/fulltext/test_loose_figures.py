"""What no caption describes, and what is no sentence, does not vanish from a PDF's text."""

from tests.fulltext.test_formulas_and_tables import PROSE, of_kind, read
from tests.fulltext.typesetting import drawn, line, typeset

SENTENCE = "Owls hear the voles under deep snow, and dive from a high perch with great care."
TEXT = "".join(
    line(SENTENCE if row < 8 else "So they eat.", 72, top - 12 * row)
    for top in (700, 400)
    for row in range(9)
)
PLOT = "150 450 200 120 re S 150 450 m 250 560 l 350 470 l S "


def small(text, x, y):
    return f"BT /F0 7 Tf {x} {y} Td ({text}) Tj ET\n"


def test_a_plot_without_a_caption_stands_in_its_place_with_its_labels():
    blocks = read(drawn(TEXT + PLOT + small("Depth of snow", 220, 438) + small("10", 138, 500))).blocks
    assert [block.kind for block in blocks] == ["paragraph", "gap", "paragraph"]
    left, bottom, right, top = blocks[1].pictures[0].box
    assert 130 < left < 138 and 430 < bottom < 438 and 350 < right < 356 and 570 < top < 576


def test_a_plot_with_a_caption_is_shown_once():
    document = read(drawn(TEXT + PLOT + line("Figure 1: Dives.", 210, 430)))
    assert document.floats[0].picture and not of_kind(document, "gap")


def test_a_logo_and_a_box_around_text_are_no_figures():
    box = "0.9 g 60 290 400 130 re f 0 g "
    assert not of_kind(read(drawn(box + TEXT + "72 720 60 40 re f ")), "gap")


def test_small_print_that_is_no_sentence_is_kept():
    second = TEXT + small("Owl Institute, Far North", 72, 250) + small("n = 22", 72, 200)
    text = " ".join(block.plain for block in read(drawn(TEXT.replace("voles", "mice"), second)).blocks)
    assert "Owl Institute, Far North" in text and "n = 22" in text


def test_a_paragraph_whose_letters_are_unknown_leaves_its_picture():
    unknown = r"{\font\odd=lcircle10 \odd " + r"\char0\char1\char2\char3\kern4pt " * 6 + "}"
    text = rf"{PROSE * 9}\par\bigskip {unknown}\par\bigskip {PROSE * 9}"
    [gap] = of_kind(
        read(typeset(rf"\documentclass{{article}}\begin{{document}}{text}\end{{document}}")), "gap"
    )
    assert gap.text == "[text not shown]" and gap.pictures


def test_a_slanted_watermark_is_no_label_of_a_drawing():
    watermark = "BT /F0 60 Tf 0.7 0.7 -0.7 0.7 330 380 Tm (ACCEPTED) Tj ET\n"
    [image] = of_kind(read(drawn(TEXT, PLOT + watermark)), "gap")
    assert image.pictures[0].box[2] < 356
