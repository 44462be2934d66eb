"""`add` and `refresh` as a user runs them."""

import json
import shutil
import signal
import sys
from pathlib import Path

import pytest

from tests.downloads import replies
from tests.downloads.loopback import Reply
from tui_papers import Library
from tui_papers.core.progress import ignore_progress
from tui_papers.storage.directories import Directories


def finish(process):
    out, err = process.communicate(timeout=60)
    assert "Traceback" not in err
    return process.returncode, out, err


def titles(process):
    return sorted(json.loads(line)["title"] for line in finish(process)[1].splitlines())


def test_a_failure_lets_the_others_refresh_and_everything_then_works_offline(server, start):
    feed = server.serve("/feed", replies.matches(2), replies.matches(3))
    server.serve(replies.PROGRAMME, replies.programme(replies.event(1)), replies.SIGN_IN)
    assert finish(start("add", "neurips:2026", feed))[0] == 0
    status, _, err = finish(start("refresh"))
    assert status == 2 and "neurips:2026: neurips.cc sent a web page" in err
    assert titles(start("search", "is:new", "--json")) == ["Paper 3"]
    assert titles(start("search", "author:moss", "--json")) == ["Paper 1", "Paper 2", "Paper 3"]
    assert len(server.requests) == 4


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_during_a_stall_exits_with_130_and_keeps_the_papers(server, start):
    url = server.serve("/a.bib", replies.bibtex(1), Reply(replies.bibtex(2, 3), stop_at=200, stall=True))
    assert finish(start("add", url))[0] == 0
    refresh = start("refresh")
    assert server.stalled.wait(60)
    refresh.send_signal(signal.SIGINT)
    assert finish(refresh)[0] == 130
    assert titles(start("search", "author:moss", "--json")) == ["Paper 1"]


def test_no_command_prints_a_password(server, start):
    url = server.serve("/a.bib", replies.bibtex(1)).replace("//", "//ida:s3cret@")
    for arguments in (["add", url], ["sources"], ["search", "author:moss", "--json"]):
        status, out, err = finish(start(*arguments))
        assert status == 0 and "/a.bib" in out + err and "s3cret" not in out + err


def test_what_the_first_release_stored_opens_offline_and_refreshes_whole(server, start, home):
    shutil.copytree(Path(__file__).with_name("first_release"), home, dirs_exist_ok=True)
    papers = [json.loads(line) for line in finish(start("search", "--json"))[1].splitlines()]
    assert [paper["abstract"] for paper in papers] == [f"Abstract {n}." for n in (1, 2, 11, 12, 21, 31)]
    assert (papers[0]["session"], papers[0]["venue"], server.requests) == ("Poster Session 2", "NeurIPS", [])
    assert titles(start("search", "is:new", "--json")) == ["Paper 11", "Paper 12", "Paper 21"]

    # The same ETag, which that release took as a promise that its incomplete copy was whole.
    events = replies.programme(*map(replies.event, (1, 2, 3)))
    server.serve(replies.PROGRAMME, Reply(events, headers={"ETag": '"a"'}))
    server.serve(replies.ANNOUNCEMENTS, replies.announcements(13))
    server.serve(replies.API, replies.matches(22, 21, total=9))
    server.serve(replies.PMLR, replies.bibtex(31))
    assert finish(start("refresh"))[0] == 0
    assert titles(start("search", "is:new", "--json")) == ["Paper 13", "Paper 22", "Paper 3"]
    after = [json.loads(line) for line in finish(start("search", "--json"))[1].splitlines()]
    assert len(after) == 9 and {paper["id"] for paper in papers} < {paper["id"] for paper in after}


def test_add_tells_what_is_missing_and_keeps_what_came(server, start):
    server.serve(replies.PROGRAMME, replies.programme(replies.event(1), replies.event(1), count=2))
    status, _, err = finish(start("add", "neurips:2026"))
    assert status == 0 and "got 1 of 2 entries" in err and "neurips.cc/Downloads/2026" in err
    assert titles(start("search", "author:moss", "--json")) == ["Paper 1"]


def test_only_its_owner_can_read_a_list_of_sources_that_holds_a_password(server):
    private = server.serve("/a.bib", replies.bibtex(1)).replace("//", "//ida:s3cret@")
    with Library() as library:
        for url in (private, server.serve("/b.bib", replies.bibtex(2))):
            library.loader.add_source(url, ignore_progress, ignore_progress)
    assert (Directories.of_user().config / "sources.json").stat().st_mode & 0o077 == 0
