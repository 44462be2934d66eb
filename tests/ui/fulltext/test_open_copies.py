"""Opening a paper that has no readable link, in the app."""

import pytest

from tests.fulltext.services import Services
from tests.fulltext.test_open_copies import KITES
from tests.fulltext.typesetting import PAGE
from tests.samples import write
from tests.ui.driving import window

OFFER = "w whole paper"


@pytest.fixture
def app(tmp_path, pauses):
    untitled = {"abstract": "Corks drift with the tide, and so tell us where the water goes."}
    with window(write(tmp_path / "papers.jsonl", [KITES, untitled])) as app:
        yield app


def test_a_preprint_is_named_each_time_that_it_opens(app, server):
    Services(server).on_arxiv(KITES, "Strings hum.")
    for _ in range(2):
        assert "Strings hum" in app.whole().pane("paper")
        assert "This is the preprint" in app.pane("status")
        assert "Preprint" in app.down().pane("top")
        app.quit()


def test_a_miss_offers_the_link_and_can_be_tried_again(app, server):
    services = Services(server)
    assert OFFER in app.pane("status")
    assert "No open copy was found" in app.whole().pane("paper")
    assert "o open the link  W attach a file" in app.pane("status")
    assert OFFER not in app.back().pane("status")
    services.on_arxiv(KITES, "Strings hum.")
    assert "when last asked" in app.whole().pane("paper")
    assert "Strings hum" in app.enter().pane("paper")
    assert OFFER in app.quit().pane("status")


def test_the_footer_offers_the_whole_paper_only_where_it_can_open(app, server):
    assert OFFER not in app.down().pane("status")
    assert OFFER not in app.read().pane("status")
    assert OFFER in app.attach().paste(str(PAGE)).enter().quit().pane("status")
    assert server.requests == []


def test_a_paper_without_a_link_offers_a_web_search_in_its_place(app):
    assert "o search the web" in app.search("corks").enter().whole().pane("status")
