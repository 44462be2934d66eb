"""What LaTeXML's pages hide, draw or spell as macros reads as a browser shows it."""

import pytest

from tests.fulltext.test_formulas_and_tables import PROSE
from tui_papers.fulltext.float_names import with_mentions
from tui_papers.fulltext.from_html import read_html


def last_block(markup):
    return read_html(f"<html><meta charset='utf-8'><p>{PROSE * 3}</p>{markup}".encode()).blocks[-1]


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ('<span class="ltx_text ltx_phantom"><span style="visibility:hidden">-</span></span>0.5', "0.5"),
        (r'<math alttext="\hphantom{-}0.5"></math>', "0.5"),
        ('<span class="ltx_p">barn</span><span class="ltx_p">owl</span>', "barn owl"),
        ('<img src="tick.png" width="12" height="12">', "[?]"),
        ('<img src="logo.png" width="12" height="12"> Owl', "Owl"),
        ('<svg width="8" height="8"><path d="M0 0"/></svg>', "[?]"),
    ],
)
def test_a_cell(cell, text):
    assert last_block(f"<table><tr><td>{cell}</td><td>1</td></tr></table>").rows == ((text, "1"),)


def test_a_word_in_a_drawn_frame_stays_in_its_sentence():
    framed = '<svg height="18.79" width="86"><g><foreignObject><span>Hunt</span></foreignObject></g></svg>'
    assert last_block(f"<p>The token {framed} comes first.</p>").text == "The token Hunt comes first."


def test_a_listing_keeps_its_indents():
    number = '<span class="ltx_tag ltx_tag_listingline">%d:</span>'
    lines = [
        f"{number % 9}if hungry",
        f"{number % 10}&nbsp;&nbsp;&nbsp;hunt",
        '<span class="ltx_lst_space">  </span>rest',
    ]
    listing = "".join(f'<div class="ltx_listingline">\n{line}\n</div>' for line in lines)
    assert (
        last_block(f'<div class="ltx_listing">{listing}</div>').text == " 9: if hungry\n10:    hunt\n  rest"
    )


@pytest.mark.parametrize(
    ("tex", "mathml", "text"),
    [
        (r"a\rightthreetimes b", "<mi>a</mi><mo>⋌</mo><mi>b</mi>", "a⋌b"),
        (r"\overline{x+\overline{y}}", "", "overline(x+ȳ)"),
        (
            r"\underbrace{a+b}_{\ref{thm:main}}",
            "<munder><munder><mrow><mi>a</mi><mo>+</mo><mi>b</mi></mrow><mo>⏟</mo></munder><mn>1</mn></munder>",
            "(a+b)₁",
        ),
        (r"a=\\b", "", "a = b"),
        (r"\widehat{\frac{a}{b}}", "", "hat(a/b)"),
        (r"\begin{vmatrix}a&amp;b\\c&amp;d\end{vmatrix}", "", "|[a, b; c, d]|"),
    ],
)
def test_a_formula(tex, mathml, text):
    assert last_block(f'<math display="block" alttext="{tex}">{mathml}</math>').text == text


def read(markup):
    return with_mentions(read_html(f"<html><meta charset='utf-8'><p>{PROSE * 3}</p>{markup}".encode()))


def texts(markup):
    return [block.plain for block in read(markup).blocks[1:]]


def svg(*parts, lines=0):
    shapes = '<path style="stroke:none"></path>' * 2 + '<path style="fill:none"></path>' * lines
    contents = "".join(f"<g><foreignObject>{part}</foreignObject></g>" for part in parts)
    return f'<svg class="ltx_picture" width="600" height="200">{shapes}{contents}</svg>'


def spans(*paragraphs):
    return "".join(f'<span class="ltx_p ltx_align_left">{text}</span>' for text in paragraphs)


def error(name):
    return f'<span class="ltx_ERROR undefined">{name}</span>'


def row(tex, number="", rows=1):
    cell = f'<td class="ltx_eqn_eqno" rowspan="{rows}">({number})</td>' if number else ""
    return f'<tr class="ltx_equation ltx_eqn_row"><td><math alttext="{tex}"></math></td>{cell}</tr>'


def test_a_box_gives_all_its_text():
    table = "<table class='ltx_tabular'><tr><td>Owl</td><td>1</td></tr></table>"
    box = svg("Prompt", spans("Be brief.", "Answer: yes") + table)
    assert texts(box) == ["Prompt", "Be brief.", "Answer: yes", "Owl | 1"]


def test_a_drawing_with_a_sentence_in_it_is_still_said_to_be_missing():
    sentence = "The vole listens for the owl, and only then leaves its burrow."
    chart = f"<figure>{svg(spans(sentence), 'Eat', lines=3)}<figcaption>Figure 1: Dusk.</figcaption></figure>"
    assert texts(chart)[1:] == [sentence, "[part of the figure not shown: it is an SVG drawing]"]


def test_a_drawing_or_an_image_without_a_caption_keeps_its_place():
    markup = f'{svg("x")}<p>Then</p><img class="ltx_graphics" src="a.png"><p>Last</p><img src="logo.png">'
    assert texts(markup) == ["[figure not shown: it is an SVG drawing]", "Then", "[image]", "Last"]


def test_a_caption_that_is_alone_in_its_element_takes_what_stands_beside_it():
    def alone(text):
        return f'<span class="ltx_figure"><span class="ltx_caption">{text}</span></span>'

    table = "<table class='ltx_tabular'><tr><td>Owl</td><td>1</td></tr></table>"
    next_figure = '<figure><img src="c.png"><figcaption>Figure 3: Voles.</figcaption></figure>'
    markup = f'<img src="a.png">{alone("Figure 1: Owls.")}{alone("Table 1: Hits.")}{table}'
    blocks = read(markup + alone("Figure 2: Lost.") + next_figure).blocks[1:]
    assert [(b.name, b.kind, [panel.source for p in b.pictures for panel in p.panels]) for b in blocks] == [
        ("figure 1", "caption", ["a.png"]),
        ("table 1", "caption", []),
        ("table 1", "table", []),
        ("figure 2", "caption", []),
        ("figure 2", "gap", []),
        ("figure 3", "caption", ["c.png"]),
    ]


def test_a_figure_of_small_images_whose_caption_is_written_twice():
    caption, image = (
        "<figcaption>Figure 1: Samples.</figcaption>",
        '<img src="a" width="48" height="36" alt="Refer to caption">',
    )
    (block,) = read(f"<figure>{caption}{image * 3}{caption}</figure>").blocks[1:]
    assert len(block.pictures[0].panels) == 3


def test_the_source_of_a_drawing_that_was_not_converted_is_not_read_as_text():
    figure = (
        f"<figure>{error('{forest}')}<p>[Owls [Barn]]</p><figcaption>Figure 1: Kinds.</figcaption></figure>"
    )
    assert texts(figure)[1:] == ["[figure not shown: the web page has only its LaTeX]"]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("We propose " + error(r"\owlnet") + ", a model.", r"We propose \owlnet, a model."),
        (error(r"\owlnet") + "beats hawks.", r"\owlnet beats hawks."),
        (error(r"\hdashline") + "Owls hunt.", "Owls hunt."),
        ('We <span class="ltx_text ltx_ulem_sout">never</span> look.', "We [struck out: never] look."),
    ],
)
def test_a_sentence_loses_no_word_and_gains_none(markup, text):
    assert texts(f"<p>{markup}</p>") == [text]


def test_a_description_list_keeps_its_terms():
    term = '<dt class="ltx_item"><span class="ltx_tag ltx_tag_item">Run</span></dt>'
    assert texts(f'<dl>{term}<dd class="ltx_item"><div><p>A path.</p></div></dd></dl>') == ["Run A path."]


def test_the_rows_of_one_equation_share_its_number_and_words_between_rows_are_prose():
    words = '<tr class="ltx_eqn_row"><td colspan="5">and so</td></tr>'
    document = read(
        f'<table class="ltx_eqn_table">{row("a", 1, 2)}{row("b")}{words}{row("c")}{row("d", 2)}</table>'
    )
    assert [(block.name, block.plain) for block in document.blocks[1:]] == [
        ("equation 1", "a"),
        ("equation 1", "b (1)"),
        ("", "and so"),
        ("equation", "c"),
        ("equation 2", "d (2)"),
    ]


@pytest.mark.parametrize(
    "cell",
    [svg("A", "B"), f"<math><mtext>{svg('A')}</mtext></math>", r'<math alttext="\xymatrix{A\ar[r]}"></math>'],
)
def test_a_diagram_in_an_equation_is_marked_as_unread(cell):
    table = f'<table class="ltx_eqn_table"><tr class="ltx_equation ltx_eqn_row"><td>{cell}</td></tr></table>'
    assert texts(table) == ["[?] [may be misread]"]


@pytest.mark.parametrize(
    "note",
    [
        '<span class="ltx_pubnotes"><span class="ltx_pubnote ltx_role_thanks">Thanks: a fund</span></span>',
        '<span class="ltx_note"><sup class="ltx_note_mark">†</sup><span class="ltx_note_content">A fund</span></span>',
    ],
)
def test_a_note_is_no_part_of_the_title(note):
    assert read(f"<h1>Owls{note}</h1>").title == "Owls"


def test_sections_are_the_top_level_whatever_tags_the_other_headings_have():
    markup = '<h6 class="ltx_title_keywords">Keywords</h6><h3>Owls</h3><h4>Ears</h4>'
    markup += '<h2 class="ltx_title_bibliography">References</h2>'
    assert [block.level for block in read(markup).blocks[1:]] == [1, 1, 2, 1]
