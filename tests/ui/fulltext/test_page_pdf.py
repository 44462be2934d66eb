"""Showing a web page's blocks as printed, from its PDF on a server on loopback."""

import asyncio

import pytest

from tests.downloads.loopback import Reply
from tests.fulltext import page_and_pdf
from tests.fulltext.page_and_pdf import BLUE, GREEN, IMAGE_PATH, PDF_PATH, RED, pdf, pdf_requests
from tests.samples import write
from tests.ui.driving import window
from tests.ui.fulltext.papers import at_cursor
from tests.ui.fulltext.test_loading import press_until
from tests.ui.fulltext.test_pictures import colours, shown, with_pictures
from tui_papers.ui.fulltext.views.frame import placements


@pytest.fixture
def app(tmp_path, server, pauses):
    page_and_pdf.serve(server)
    with window(write(tmp_path / "papers.jsonl", [page_and_pdf.RECORD]), size=(80, 24)) as app:
        yield with_pictures(app.whole())


def test_the_key_fetches_the_pdf_and_shows_the_block_and_its_page(app, server):
    start = at_cursor(app.search("controls").enter().back().rest())
    assert pdf_requests(server) == []
    assert "as printed · page 2" in app.compact().pane("rule")
    assert shown(app).image.pixels.height < shown(app).image.pixels.width
    assert BLUE in colours(shown(app.other_pane()).image.pixels)
    assert at_cursor(app.back()) == start and pdf_requests(server) == [PDF_PATH]


def test_a_drawing_stands_in_the_text_from_then_on_and_offline_too(app, server):
    assert "z gets it from the PDF" in app.filters(times=3).pane("paper")
    assert colours(shown(app.compact()).image.pixels)[0] == BLUE
    server.requests.clear()
    app.back().quit().whole()
    assert colours(shown(app).image.pixels)[0] == BLUE and "[on page 2 of the PDF]" in app.down().pane(
        "paper"
    )
    assert server.requests == []


def test_a_figure_keeps_its_own_image_and_gets_its_page(app):
    assert colours(shown(app.filters().rest().compact()).image.pixels)[0] == GREEN
    assert "as printed · page 1" in app.other_pane().pane("rule")
    assert colours(shown(app.back().compact()).image.pixels)[0] == GREEN
    assert at_cursor(app.mark_read().back()).startswith("The facial disc")


def test_stepping_through_the_print_reaches_what_has_no_image(app):
    assert "as printed · table 1 (2 of 3) · page 1" in app.filters().rest().compact().filters().pane("rule")


def test_what_the_pdf_lacks_is_said(app):
    assert "not found in the PDF" in app.search("moon").enter().compact().pane("status")
    assert not app.state.full_text.printed


def test_a_failure_says_why_and_can_be_tried_again(app, server):
    server.serve(PDF_PATH, Reply(status=403), pdf())
    assert "403" in app.compact().pane("status")
    assert "as printed" in app.compact().pane("rule")


def test_a_stalled_download_can_be_cancelled_without_leaving_the_paper(app, server):
    server.serve(PDF_PATH, Reply(pdf(), stop_at=10, stall=True))
    press_until(app, "z", "Getting the PDF")
    assert app.back().state.full_text.lacks_pdf and app.app.jobs.running == []


def test_one_can_read_on_while_it_loads(app, server):
    server.serve(PDF_PATH, Reply(pdf(), stop_at=10, stall=True))
    press_until(app, "z", "Getting the PDF")
    press_until(app, "G", "moon")
    server.resume.set()
    assert "The PDF is here" in app.send().pane("status") and "moon" in at_cursor(app)


def test_an_image_that_is_slow_to_come_does_not_hold_up_the_pdf(app, server):
    server.serve(IMAGE_PATH, Reply(b"\x89PNG" + bytes(99), stop_at=10, stall=True))
    press_until(app, "f", "getting its images")

    async def until(condition):
        async with asyncio.timeout(30):
            while not condition():
                await asyncio.sleep(0.02)

    app.run(until(server.stalled.is_set))
    press_until(app, "z", "as printed · figure 1")
    app.run(until(lambda: placements(app.state, 23)))
    assert colours(shown(app).image.pixels)[0] == RED


def test_an_image_that_fails_is_taken_from_the_pdf(app, server):
    server.serve(IMAGE_PATH, Reply(status=404))
    assert "z gets it from the PDF" in at_cursor(app.filters().rest())
    assert colours(shown(app.compact()).image.pixels)[0] == RED
