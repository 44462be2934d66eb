"""Of a bookmark and a dismissal, the later counts, and both stay stored."""

import csv
import io
import json

import pytest

from tests.marks.samples import exported, mark, numbered, send, setting
from tests.samples import PAPERS, listed, run, write
from tests.ui.driving import window
from tui_papers import Library
from tui_papers.core.mark import Mark
from tui_papers.core.progress import ignore_progress
from tui_papers.marks.edits import undo_change

PAPER = numbered(1)
STEPS = {
    "b": {"bookmarked": True},
    "B": {"bookmarked": False},
    "x": {"dismissed": True},
    "X": {"dismissed": False},
    "r": {"read": True},
}


@pytest.mark.parametrize(
    ("steps", "flags"),
    [
        ("bx", ["dismissed"]),
        ("xb", ["bookmarked"]),
        ("bxb", ["bookmarked"]),
        ("xbx", ["dismissed"]),
        ("bxX", ["bookmarked"]),
        ("xbB", ["dismissed"]),
        ("bxBX", []),
        ("xbXB", []),
        ("bxrX", ["bookmarked", "read"]),
    ],
)
def test_the_later_decision_counts_even_if_the_clock_stands_still(store, set_clock, steps, flags):
    set_clock("2026-03-01")
    for step in steps:
        _, after = mark(store, PAPER, **STEPS[step])
    assert after.flags == store.get(PAPER.identity).flags == flags


@pytest.mark.parametrize("steps", ["bx", "xb", "bxb", "bxX", "xbB", "bxr"])
def test_undo_retraces_each_decision(store, steps):
    changes = [mark(store, PAPER, **STEPS[step]) for step in steps]
    for before, after in reversed(changes):
        store.change([(PAPER, undo_change(before, after))])
        assert store.get(PAPER.identity) == before


def test_an_overruled_bookmark_stays_stored_with_its_copy(store):
    mark(store, PAPER, bookmarked=True), mark(store, PAPER, dismissed=True)
    line = json.loads(exported(store).splitlines()[1])
    assert line["bookmarked"]["value"] and line["dismissed"]["value"] and "copy" in line


def test_after_an_import_the_later_machine_s_decision_counts(open_store, set_clock):
    here, there = open_store("here"), open_store("there")
    set_clock("2026-03-01"), mark(here, PAPER, bookmarked=True)
    set_clock("2026-03-02"), mark(there, PAPER, dismissed=True)
    send(here, there), send(there, here)
    assert here.get(PAPER.identity) == there.get(PAPER.identity) == Mark(dismissed=True)


def test_a_renewed_bookmark_s_removal_still_travels(open_store):
    here, there = open_store("here"), open_store("there")
    mark(here, PAPER, bookmarked=True)
    there.merge_synced(list(here.entries_since(0)))
    for step in "xbB":
        mark(here, PAPER, **STEPS[step])
    there.merge_synced(list(here.entries_since(0)))
    assert there.get(PAPER.identity) == Mark(dismissed=True)


def test_queries_and_the_decisions_export_follow_the_later_decision(tmp_path):
    with Library() as library:
        library.loader.remove_source("bundled", ignore_progress)
        library.loader.add_source(
            str(write(tmp_path / "one.jsonl", PAPERS[:1])), ignore_progress, ignore_progress
        )
        [paper] = library.search()
        for step in "bx":
            library.change_marks([(paper, setting(**STEPS[step]))])
        queries = ("", "is:kept", "is:bookmarked", "is:dismissed")
        assert [len(library.search(query)) for query in queries] == [0, 0, 0, 1]
    [row] = csv.DictReader(io.StringIO(run("export", "--format", "decisions").stdout))
    assert (row["included"], row["decision"]) == ("0", "dismissed")
    [printed] = listed("is:dismissed")
    assert (printed["bookmarked"], printed["dismissed"], printed["decision"]) == (True, True, "dismissed")
    with Library.open() as library:
        library.loader.remove_source("one.jsonl", ignore_progress)
        assert [one.id for one in library.search("is:dismissed")] == [paper.id]


def test_in_the_app_b_keeps_a_paper_that_was_kept_and_dismissed(file):
    with window(file) as app:
        app.type("bxkb")
        assert [one.mark.flags for one in app.window.library.search("is:kept")] == [["bookmarked"]]
        app.type("u")
        assert [one.mark.flags for one in app.window.library.search("is:dismissed")] == [["dismissed"]]
