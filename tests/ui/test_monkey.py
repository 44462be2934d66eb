"""Seeded random keys, clicks and resizes. MONKEY_STEPS and MONKEY_SEED make a longer or another run."""

import os
import random
from contextlib import closing

import pytest
from textual import events

from tests.fulltext.typesetting import PAGE
from tests.samples import many, write
from tests.ui.driving import window
from tests.ui.explore.field import FIELD
from tests.ui.shell import run
from tui_papers.marks import MarkStore
from tui_papers.ui.actions import ACTIONS
from tui_papers.ui.browse.views.paper_list import paper_at
from tui_papers.ui.drawing.lines import width_of
from tui_papers.ui.terminal.desktop import Desktop
from tui_papers.ui.window import Window

KEYS = (
    [key for group in ACTIONS.values() for action in group for key in action.keys.split()]
    + ["enter", "escape"] * 5
    + ["a", "D", "T", "tab", "shift+tab"]
    + ["I", "r", "b", "x"]
    + ["backspace", "ctrl+w", "折", "2", "3", '"', "-"]
)
TEXTS = [
    "privcy",
    "is:unread",
    "like:bookmarks",
    "like:tag:a",
    "is:inbox",
    "follow or",
    "saved s",
    "sort:time",
    "topic:",
    "tag:a",
    "author:a",
    'aff:"u',
    "[/]",
    "out.md",
    "all res",
    "theme",
    "save",
]
WHOLE = f"""@misc{{a, title={{Owls}}, file={{{PAGE}}}}}
@misc{{b, title={{Snow as a Filter of Sound}}, file={{{PAGE}}}}}
@misc{{c, title={{Damaged}}, file={{{PAGE.with_suffix(".tex")}}}}}"""


def check_widths(app):
    width, height = app.state.terminal[:2]
    for name, pane in app.app.panes.items():
        if pane.area and width >= 30 and height >= 5:
            assert pane.area.right <= width
            assert pane.area.bottom <= height
            assert all(width_of(line) <= pane.area.width for line in pane.lines), app.pane(name)


def shows_the_list(app):
    dialog = app.state.dialog
    return app.pane("list") and app.state.listing.results and not (dialog and dialog.pane == "list")


def check_cursor(app):
    if app.pane("paper") and app.state.full_text.text.blocks:
        assert "▌" in app.pane("paper") or app.state.terminal.height < 12, app.pane("paper")
    if shows_the_list(app) and app.state.terminal.width >= 30:
        lines = app.pane("list").split("\n")[: app.app.panes["list"].area.height]
        rows = [row for row, line in enumerate(lines) if line.startswith("▌")]
        assert rows, app.pane("list")
        assert paper_at(app.state, rows[0]) == app.state.listing.cursor


def check_marks(app, store):
    if paper := app.state.listing.paper:
        store.version()  # Looks for a store that is new.
        stored = store.get(paper.identity, app.window.library.projects.current_id)
        assert paper.mark == stored
        if shows_the_list(app) and app.state.terminal.width >= 30:
            assert ("★" in app.row[:3]) == stored.is_kept
            assert ("×" in app.row[:3]) == (stored.dismissed and not stored.bookmarked)


@pytest.mark.parametrize("collection", ["bundled", "invented", "field", "whole", "empty", "inbox"])
def test_whatever_the_input_the_screen_stays_true(collection, file, home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Desktop, "edit", lambda self, text: text + " edited")  # These need a terminal.
    monkeypatch.setattr(Desktop, "show", lambda self, text: None)

    monkeypatch.setattr("tui_papers.fulltext.fetching.links", lambda _: [])
    monkeypatch.setattr(Window, "quit", lambda self: None)
    if collection == "empty":
        run("remove", "bundled")
    if collection == "inbox":
        run("add", write(tmp_path / "alerts.jsonl", many(2)))
        write(tmp_path / "alerts.jsonl", many(40))
    # Random text must not reach the network.
    monkeypatch.setattr("tui_papers.library.loader.Loader.add_source", lambda *_: "added")
    chance = random.Random(os.environ.get("MONKEY_SEED", "1"))
    store = MarkStore(home / "config/tui-papers")
    paths = {"invented": [file], "field": [write(tmp_path / "field.jsonl", FIELD)]}
    paths["whole"] = [tmp_path / "whole.bib"]
    paths["whole"][0].write_text(WHOLE)
    keys = KEYS + ["w", "j", "space", "enter", "/", "e"] * 4 * (collection == "whole")
    with closing(store), window(*paths.get(collection, ())) as app:
        for _ in range(int(os.environ.get("MONKEY_STEPS", "400"))):
            roll = chance.random()
            if roll < 0.02:
                app.resize(chance.choice([1, 7, 30, 59, 80, 100, 200]), chance.choice([1, 3, 5, 12, 24, 50]))
            elif roll < 0.07:
                kind = chance.choice([events.MouseDown, events.MouseScrollDown, events.MouseScrollUp])
                app.mouse(kind, chance.randrange(120), chance.randrange(40))
            elif roll < 0.15:
                app.paste(chance.choice(TEXTS))
            elif roll < 0.2:
                app.rest()
            else:
                app.press(*chance.choices(keys, k=chance.choice([1, 1, 3])))
            check_widths(app)
            check_cursor(app)
            check_marks(app, store)
