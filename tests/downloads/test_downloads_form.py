"""A programme that lacks papers or abstracts is completed from the site's Downloads form."""

import json
import time

import pytest

from tests.downloads.loopback import Reply
from tests.downloads.replies import ABSTRACTS, DOWNLOADS, FORM, PROGRAMME, TALK, event, exported, programme
from tests.ui.driving import window
from tui_papers import Library
from tui_papers.core.progress import ignore_progress
from tui_papers.downloads import http
from tui_papers.downloads.sites.conferences import CONFERENCES
from tui_papers.marks.edits import setting

SPEC = "neurips:2026"
SIGN_IN = '<html><form><input name="csrfmiddlewaretoken" value="t"><input type="password"></form></html>'
STALL = Reply(json.dumps([exported(n) for n in (1, 2, 3)]), stop_at=0, stall=True)


def serve_export(server, *rows, path=DOWNLOADS):
    """Each row is a number or an exported row; a single `Reply` is the whole answer."""
    server.serve(path, Reply(FORM, headers={"Set-Cookie": "csrftoken=c00kie; Path=/"}))
    if rows and isinstance(rows[0], Reply):
        server.serve(f"POST {path}", rows[0])
    else:
        server.serve(f"POST {path}", json.dumps([exported(n) if isinstance(n, int) else n for n in rows]))


def posts(server):
    return [request for request in server.requests if request.command == "POST"]


@pytest.fixture
def broken(server):
    """A programme of three papers, which omits the third and has no abstract for the second."""
    server.serve(PROGRAMME, programme(event(1, abstract=""), event(2, abstract=""), event(1, abstract="")))
    server.serve(ABSTRACTS, json.dumps({"1": "Abstract 1."}))


def test_papers_and_abstracts_come_and_sessions_stay(server, store, broken):
    serve_export(server, 3, 2, 1, exported(4, type="Workshop"))
    assert store.fetch(SPEC) == (3, 0, True)
    papers = store.records(SPEC)
    assert [(paper.abstract, paper.session, paper.place) for paper in papers] == [
        ("Abstract 1.", "Poster Session 2", "Hall C, #1"),
        ("Abstract 2.", "Poster Session 2", "Hall C, #2"),
        ("Abstract 3.", "", ""),
    ]
    assert (papers[2].venue, papers[2].year, papers[2].authors) == ("NeurIPS", 2026, ("Ida Moss", "Abe Reed"))
    assert papers[2].url == "https://neurips.cc/virtual/2026/poster/3"
    assert store.warnings == [
        f"{SPEC}: 1 paper came from the site's Downloads form, which gives no session, time or place"
    ]
    [post] = posts(server)
    assert (post.headers["Cookie"], post.headers["Referer"]) == ("csrftoken=c00kie", f"https:/{DOWNLOADS}")
    assert post.form.items() >= {"csrfmiddlewaretoken": "t0ken", "format": "5", "posters": "on"}.items()


@pytest.mark.parametrize("name", CONFERENCES)
def test_every_conference_has_its_form(server, store, name):
    venue, host = CONFERENCES[name]
    server.serve(f"/{host}/static/virtual/data/{name}-2026-orals-posters.json", programme(event(1), count=2))
    renamed = {"title": "Paper 2", "authors": "Ida Moss", "abstract": "Two.", "url": "/virtual/2026/poster/2"}
    serve_export(server, 1, renamed, path=f"/{host}/Downloads/2026")
    store.fetch(f"{name}:2026")
    assert [(paper.title, paper.venue) for paper in store.records(f"{name}:2026")] == [
        ("Paper 1", venue),
        ("Paper 2", venue),
    ]


def test_refused_pages_are_made_up_for(server, store):
    server.serve(PROGRAMME, programme(event(1), count=3, following="/api/events?offset=1"))
    server.serve("/neurips.cc/api/events", Reply(status=403))
    serve_export(server, 1, 2, 3)
    assert [store.fetch(SPEC).papers for _ in range(2)] == [3, 3]
    assert len(posts(server)) == len(store.warnings) == 1


def test_a_talk_whose_poster_is_only_in_the_export_is_one_paper(server, store):
    talks = event(90, **TALK, name="PAPER 2", abstract=""), event(91, **TALK, related_events_ids=[3])
    server.serve(PROGRAMME, programme(event(1), *talks, count=5))
    serve_export(server, exported(1, name="Paper 1, renamed"), 2, 3)
    for _ in range(2):
        assert store.fetch(SPEC).papers == 3
        oral = store.records(SPEC)[1]
        assert (oral.presentation, oral.session, oral.abstract) == ("oral", "Oral Session 1", "Abstract 2.")
    assert (len(posts(server)), store.warnings) == (1, [])


def test_an_omitted_talk_is_not_a_missing_paper(server, store):
    server.serve(PROGRAMME, programme(event(1, decision="Accept (oral)"), event(2), count=3))
    serve_export(server, 1, 2)
    assert [store.fetch(SPEC).papers for _ in range(2)] == [2, 2]
    assert (len(posts(server)), store.warnings) == (1, [])


def test_a_refresh_asks_for_no_export_while_the_stored_copy_has_what_the_programme_lacks(
    server, store, broken
):
    serve_export(server, 1, 2, 3)
    store.fetch(SPEC)
    store.warnings.clear()
    assert store.fetch(SPEC) == (3, 0, False)
    server.serve(PROGRAMME, programme(event(3, abstract=""), event(2, abstract=""), count=3))
    assert store.fetch(SPEC) == (3, 0, True)
    assert all(paper.session and paper.abstract for paper in store.records(SPEC))
    assert (len(posts(server)), store.warnings) == (1, [])


@pytest.mark.parametrize("has_receipt", [True, False])
def test_a_programme_that_once_came_complete_needs_no_export(server, store, has_receipt):
    server.serve(PROGRAMME, programme(*map(event, (1, 2, 3))), programme(event(1, abstract=""), count=3))
    store.fetch(SPEC)
    if not has_receipt:
        store.path(SPEC).with_suffix(".receipt").unlink()
    assert (store.fetch(SPEC), store.warnings) == ((3, 0, False), [])
    assert not any(request.path == DOWNLOADS for request in server.requests)


def test_an_unchanged_programme_is_not_sent_again_after_an_export(server, store):
    server.serve(PROGRAMME, Reply(programme(event(1), count=2), headers={"ETag": "a"}))
    serve_export(server, 1, 2)
    store.fetch(SPEC)
    server.statuses.clear()
    assert (store.fetch(SPEC), server.statuses) == ((2, 0, False), [304])


def test_a_changed_total_brings_new_papers_drops_withdrawn_ones_and_keeps_earlier_sessions(server, store):
    server.serve(PROGRAMME, programme(*map(event, (1, 2, 3))), programme(event(1), count=4))
    serve_export(server, 1, 2, 4, 5)
    store.fetch(SPEC)
    store.fetch(SPEC)
    assert (store.numbers(SPEC), store.numbers(SPEC, only_new=True)) == ([1, 2, 4, 5], [4, 5])
    assert store.records(SPEC)[1].place == "Hall C, #2"
    assert "dropped 1 stored paper" in store.warnings[-1]


def test_papers_that_only_the_export_counts_stay(server, store):
    server.serve(PROGRAMME, programme(event(1, abstract="")))
    serve_export(server, 1, 2)
    assert [store.fetch(SPEC).papers for _ in range(2)] == [2, 2]


def test_a_damaged_copy_is_completed_again(server, store, broken):
    serve_export(server, 1, 2, 3)
    store.fetch(SPEC)
    path = store.path(SPEC)
    path.write_text("".join(path.read_text().splitlines(keepends=True)[:-1]))
    assert store.fetch(SPEC).papers == 3


def test_a_few_abstracts_that_the_export_lacks_are_asked_for_once_a_week(server, store, broken, monkeypatch):
    serve_export(server, 1, exported(2, abstract=""), 3)
    store.fetch(SPEC)
    assert "1 paper has no abstract at the site yet" in store.warnings[-1]
    serve_export(server, 1, 2, 3)
    assert not store.fetch(SPEC).changed
    later = time.time() + 8 * 86400
    monkeypatch.setattr(time, "time", lambda: later)
    assert store.fetch(SPEC).changed and len(posts(server)) == 2


def test_an_export_that_is_short_too_is_reported_and_drops_nothing(server, store):
    server.serve(PROGRAMME, programme(event(1), event(9)), programme(event(1), count=8))
    serve_export(server, 1, 2)
    assert [store.fetch(SPEC).papers for _ in range(3)] == [2, 3, 3]
    assert "incomplete: got 2 of 8 entries (6 missing), even with the Downloads form" in store.warnings[-1]
    assert len(posts(server)) == 2


def test_the_form_serves_a_year_without_a_programme_but_never_with_another_years_papers(server, store):
    serve_export(server, exported(1, virtualsite_url="https://neurips.cc/virtual/2025/poster/1"))
    assert "has not published its papers yet" in store.failure(SPEC)
    serve_export(server, 1, 2)
    assert [store.fetch(SPEC).papers for _ in range(2)] == [2, 2]
    assert len(posts(server)) == 2


@pytest.mark.parametrize(
    ("page", "answer", "why"),
    [
        (Reply(status=403), None, "wants a sign-in or a human check (HTTP 403); save"),
        (Reply(status=503, headers={"cf-mitigated": "challenge"}), None, "asks for a human check; save"),
        (Reply(status=302, headers={"Location": "/accounts/login"}), None, "asks for a sign-in; save"),
        (SIGN_IN, None, "asks for a sign-in; save"),
        ("", None, "has no form"),
        (FORM, Reply(status=403), "(HTTP 403); save"),
        (FORM, Reply(status=302, headers={"Location": "/accounts/login"}), "perhaps a sign-in"),
        (FORM, Reply(status=504), "(HTTP 504); refresh to try again"),
        (FORM, Reply('[{"name": "Pap'), "cut off"),
        (FORM, Reply("[]"), "no papers"),
        (FORM, Reply('{"detail": "no"}'), "not a list"),
    ],
    ids=lambda value: value[:16] if isinstance(value, str) else None,
)
def test_if_the_form_fails_what_came_is_kept_and_the_rest_is_counted(
    server, store, broken, page, answer, why
):
    server.serve("/accounts/login", SIGN_IN)
    server.serve(DOWNLOADS, page)
    server.serve(f"POST {DOWNLOADS}", answer)
    assert store.fetch(SPEC).papers == 2
    [warning] = store.warnings
    assert "got 2 of 3 entries (1 missing)" in warning and "1 paper has no abstract" in warning
    assert why in warning and "https://neurips.cc/Downloads/2026 from a browser" in warning
    assert len(posts(server)) == (answer is not None)
    serve_export(server, 1, 2, 3)
    assert store.fetch(SPEC).papers == 3


def test_the_export_may_be_silent_for_longer_than_other_requests(server, store, broken, monkeypatch):
    monkeypatch.setattr(http, "FORM_SILENCE", 0.05)
    serve_export(server, STALL)
    assert store.fetch(SPEC).papers == 2
    assert "sent nothing for 0.05 seconds" in store.warnings[0]


def test_the_wait_shows_its_time_and_can_be_cancelled(server, store, broken):
    serve_export(server, STALL)

    def progress(label, *_):
        if "takes minutes to export all its papers (0:0" in label and server.stalled.is_set():
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        store.fetch(SPEC, progress)
    assert not store.path(SPEC).exists()


def test_the_export_that_the_user_saves_merges_with_the_programme(server, broken, tmp_path):
    (saved := tmp_path / "export.json").write_text(json.dumps([exported(n) for n in (1, 2, 3)]))
    with Library() as library:
        for source in (SPEC, str(saved)):
            library.loader.add_source(source, ignore_progress, ignore_progress)
        assert [
            (paper.abstract, bool(paper.session)) for paper in library.search("author:moss sort:title")
        ] == [
            ("Abstract 1.", True),
            ("Abstract 2.", True),
            ("Abstract 3.", False),
        ]


def test_a_small_window_shows_what_is_missing_and_what_to_do(server, broken):
    server.serve(DOWNLOADS, Reply(status=403))
    with window(size=(80, 24)) as app:
        screen = " ".join(app.add_source().enter(SPEC).screen.split())
    assert "(1 missing)" in screen and "1 paper has no abstract" in screen and "tui-papers add FILE" in screen


def test_a_bundled_abstract_becomes_its_real_paper_and_keeps_its_marks(server):
    with Library.open() as library:
        size, bundled = library.size, library.search()[:2]
        library.change_marks([(paper, setting(bookmarked=True, note="Ask them")) for paper in bundled])
        server.serve(PROGRAMME, programme(event(1, abstract=""), count=2))
        serve_export(
            server, *(exported(n, abstract=one.original.abstract) for n, one in enumerate(bundled, 1))
        )
        library.loader.add_source(SPEC, ignore_progress, ignore_progress)
    with Library.open() as library:
        kept = {(paper.title, paper.session, paper.mark.note) for paper in library.search("is:bookmarked")}
        assert kept == {("Paper 1", "Poster Session 2", "Ask them"), ("Paper 2", "", "Ask them")}
        assert library.size == size
