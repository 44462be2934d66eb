"""Showing a web page's blocks as printed, from its PDF on a server on loopback."""

import asyncio
from functools import partial

import pytest

from tests.downloads.loopback import Reply
from tests.fulltext import page_and_pdf
from tests.fulltext.page_and_pdf import (
    BLUE,
    GREEN,
    IMAGE_PATH,
    PAGE_PATH,
    PDF_PATH,
    PROSE,
    RED,
    pdf,
    pdf_requests,
)
from tests.samples import write
from tests.ui.driving import window
from tests.ui.fulltext.papers import at_cursor
from tests.ui.fulltext.test_loading import press_until
from tests.ui.fulltext.test_pictures import colours, shown, with_pictures
from tui_papers.ui.fulltext.commands import page_pdf
from tui_papers.ui.fulltext.state import TextRow
from tui_papers.ui.fulltext.views.frame import placements
from tui_papers.ui.fulltext.views.viewport import Viewport


@pytest.fixture(autouse=True)
def rests_only_when_told(monkeypatch):
    """A slow machine must not count as the user resting."""
    monkeypatch.setattr(page_pdf, "_REST_SECONDS", 3600)


@pytest.fixture
def app(tmp_path, server, pauses):
    page_and_pdf.serve(server)
    with window(write(tmp_path / "papers.jsonl", [page_and_pdf.RECORD]), size=(80, 24)) as app:
        yield with_pictures(app.whole())


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():
            await asyncio.sleep(0.02)


def test_the_key_fetches_the_pdf_and_shows_the_block_and_its_page(app, server):
    start = at_cursor(app.search("controls").enter().back())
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
    app.run(until(server.stalled.is_set))
    press_until(app, "z", "as printed · figure 1")
    app.run(until(lambda: placements(app.state, 23)))
    assert colours(shown(app).image.pixels)[0] == RED


def test_an_image_that_fails_is_taken_from_the_pdf(app, server):
    server.serve(IMAGE_PATH, Reply(status=404))
    assert "picture not shown" in at_cursor(app.filters().rest())
    assert colours(shown(app.rest()).image.pixels)[0] == RED and pdf_requests(server) == [PDF_PATH]


def test_an_image_that_came_damaged_is_taken_from_the_pdf_each_time(app, server):
    server.serve(IMAGE_PATH, b"\x89PNG" + bytes(99))
    assert colours(shown(app.filters().rest().rest()).image.pixels)[0] == RED
    assert colours(shown(app.quit().whole().rest()).image.pixels)[0] == RED
    assert pdf_requests(server) == [PDF_PATH]


def test_a_match_in_a_caption_comes_into_view_with_its_whole_figure(app):
    app.last().search("face of a barn").enter()
    assert shown(app).rows == range(shown(app).image.rows)


def test_a_drawing_that_rests_in_view_comes_from_the_pdf_by_itself(app, server):
    app.rest().filters().rest().last().first().rest()
    assert pdf_requests(server) == []  # The drawing was in view, but only in passing.
    status = app.filters(times=3).pane("status")
    assert colours(shown(app.rest()).image.pixels)[0] == BLUE
    assert app.pane("status") == status and not app.state.full_text.printed
    app.first().rest().last().rest().quit().whole().rest()
    assert pdf_requests(server) == [PDF_PATH]


def test_nothing_is_fetched_for_a_drawing_where_it_could_not_be_shown(app, server):
    app.last().help().rest().back()
    app.state.terminal = app.state.terminal._replace(graphics=None)
    assert "z gets it from the PDF" in app.rest().pane("paper") and pdf_requests(server) == []


def test_nothing_is_fetched_for_a_drawing_of_a_saved_page(app, server, tmp_path):
    (tmp_path / "saved.html").write_text(page_and_pdf.page())
    app.attach(str(tmp_path / "saved.html")).enter()
    assert "z gets it from the PDF" in app.last().rest().pane("paper") and pdf_requests(server) == []


def test_a_failure_in_the_background_shows_only_at_the_figure_and_only_the_key_tries_again(app, server):
    server.serve(PDF_PATH, Reply(status=403), pdf())
    app.last().rest().first().rest().last().rest()
    assert "403" in app.pane("paper") and "PDF" not in app.pane("status")
    assert pdf_requests(server) == [PDF_PATH]
    assert colours(shown(app.filters(times=3).compact()).image.pixels)[0] == BLUE


def start_stalled(app, server):
    """Rest on the drawing, and return once its PDF has begun to come."""
    server.serve(PDF_PATH, Reply(pdf(), stop_at=10, stall=True), pdf())
    [(_, start)] = page_pdf.idle_tasks(app.state, app.state.full_text)
    app.app.put(partial(start, app.window))
    app.run(until(server.stalled.is_set))


def test_escape_goes_back_while_it_loads_in_the_background(app, server):
    start_stalled(app.filters(times=3), server)
    assert "getting it from the PDF" in app.pane("paper")
    press_until(app, "escape", "Owls hunt by ear")
    server.resume.set()
    assert not app.send().state.full_text.lacks_pdf and "PDF" not in app.pane("status")


def test_the_key_waits_for_the_pdf_that_is_on_its_way(app, server):
    start_stalled(app.filters(times=3), server)
    press_until(app, "z", "cancel")
    server.resume.set()
    assert "as printed · figure 2" in app.send().pane("rule") and pdf_requests(server) == [PDF_PATH]


def test_a_cancelled_pdf_does_not_start_again_by_itself(app, server):
    server.serve(PDF_PATH, Reply(pdf(), stop_at=10, stall=True))
    press_until(app.filters(times=3), "z", "Getting the PDF")
    app.run(until(server.stalled.is_set))
    assert "z gets it from the PDF" in app.back().rest().pane("paper") and pdf_requests(server) == [PDF_PATH]


def test_leaving_stops_it_and_the_paper_gets_it_when_opened_again(app, server):
    start_stalled(app.filters(times=3), server)
    assert "PDF" not in app.list().pane("status") and app.app.jobs.running == []
    assert colours(shown(app.whole().rest()).image.pixels)[0] == BLUE


@pytest.mark.parametrize("rows_above", [-1, 0, 1, 3, 4, 8])
def test_the_text_at_the_cursor_stays_where_it_is_when_the_figures_come(tmp_path, server, pauses, rows_above):
    page_and_pdf.serve(server)
    more = "".join(f"<p>Remark {number}. {'Snow falls. ' * 12}</p>" for number in range(30))
    server.serve(PAGE_PATH, page_and_pdf.page().replace("<p>This sentence about", f"{more}<p>About"))
    with window(write(tmp_path / "papers.jsonl", [page_and_pdf.RECORD]), size=(80, 24)) as app:
        full_text = with_pictures(app.whole()).search("Remark 0").enter().back().state.full_text
        full_text.top = Viewport(app.state, full_text).offset_row(TextRow(full_text.cursor), -rows_above)

        def from_cursor_on():
            lines = app.pane("paper").split("\n")
            first = next(row for row, line in enumerate(lines) if "▌" in line)
            return first, lines[first:]

        app.send()
        before = from_cursor_on()
        if rows_above > 1:
            app.rest()
        else:  # The drawing is out of view, so it is visited.
            app.filters(times=3).rest().back()
        assert not full_text.lacks_pdf and from_cursor_on() == before


def test_the_title_is_shown_from_the_pdf_although_a_figure_comes_first(tmp_path, server, pauses):
    page_and_pdf.serve(server)
    server.serve(PAGE_PATH, page_and_pdf.page().replace(f"<h2>1 Hearing</h2><p>{PROSE[0]}</p>", ""))
    with window(write(tmp_path / "papers.jsonl", [page_and_pdf.RECORD]), size=(80, 24)) as app:
        assert "as printed · page 1" in with_pictures(app.whole()).rest().compact().pane("rule")
