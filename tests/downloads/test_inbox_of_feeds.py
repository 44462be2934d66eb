"""The inbox gathers what several refreshes bring, while `is:new` is the last one's."""

import asyncio
import time

import pytest

from tests.downloads.replies import ANNOUNCEMENTS, announcements
from tests.samples import titles
from tests.ui.driving import window
from tui_papers import Library
from tui_papers.core.progress import ignore_progress
from tui_papers.ui import background_jobs


def test_the_inbox_outlasts_refreshes_and_has_no_revisions(server):
    days = announcements(1), announcements(2, 9, replaced=[9]), announcements(3, 1, replaced=[1])
    server.serve(ANNOUNCEMENTS, *days)
    with Library() as library:
        library.loader.add_source("arxiv:cs.LG", ignore_progress, ignore_progress)
        assert library.inbox.count == 1
        library.inbox.mark_seen()
    for _ in range(2):
        with Library() as library:
            library.loader.refresh(ignore_progress, ignore_progress, ignore_progress)
    with Library.open() as library:
        assert titles(library.search("is:inbox")) == ["Paper 3", "Paper 2"]
        assert titles(library.search("is:new")) == ["Paper 3"]


def test_the_arrivals_of_a_refresh_that_was_killed_before_indexing_outlast_the_next(server):
    server.serve(ANNOUNCEMENTS, announcements(1), announcements(2), announcements(3))
    with Library() as library:
        library.loader.add_source("arxiv:cs.LG", ignore_progress, ignore_progress)
        library.inbox.mark_seen()

    def interrupt(line):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), Library() as library:
        library.loader.refresh(ignore_progress, interrupt, ignore_progress)
    with Library() as library:
        library.loader.refresh(ignore_progress, ignore_progress, ignore_progress)
        assert titles(library.search("is:inbox")) == ["Paper 3", "Paper 2"]


def test_a_refresh_is_due_after_some_hours_if_there_is_something_to_download(server, monkeypatch):
    server.serve(ANNOUNCEMENTS, announcements(1))
    with Library.open() as library:
        assert not library.inbox.is_refresh_due
        library.loader.add_source("arxiv:cs.LG", ignore_progress, ignore_progress)
        library.loader.refresh(ignore_progress, ignore_progress, ignore_progress)
        assert not library.inbox.is_refresh_due
        later = time.time() + 7 * 3600
        monkeypatch.setattr(time, "time", lambda: later)
        assert library.inbox.is_refresh_due


def test_a_refresh_that_fetched_nothing_stays_due(server):
    server.serve(ANNOUNCEMENTS, announcements(1))
    with Library.open() as library:
        library.loader.add_source("arxiv:cs.LG", ignore_progress, ignore_progress)
        server.stop()
        assert library.loader.refresh(ignore_progress, ignore_progress, ignore_progress)
        assert library.inbox.is_refresh_due


@pytest.mark.parametrize("wanted", [True, False])
def test_the_app_refreshes_by_itself_only_if_that_is_turned_on(server, configure, monkeypatch, wanted):
    server.serve(ANNOUNCEMENTS, announcements(1), announcements(2, 3))
    with Library() as library:
        library.loader.add_source("arxiv:cs.LG", ignore_progress, ignore_progress)
        library.inbox.mark_seen()
    configure(f"auto_refresh = {str(wanted).lower()}")
    monkeypatch.setattr(background_jobs, "_WATCH_SECONDS", 0.01)
    with window() as app:
        here = app.type("jj").state.listing.paper.id
        for _ in range(500 if wanted else 20):
            app.run(asyncio.sleep(0.01))
            if "Inbox 2" in app.send().pane("top"):
                break
        assert ("Inbox 2" in app.pane("top"), app.state.listing.paper.id) == (wanted, here)
        if not wanted:
            assert "Inbox 2" in app.command("turn background").pane("top")
