"""What must hold when another index takes the place of the one on the screen."""

from functools import partial

import pytest

from tests.samples import many, paper, write
from tests.ui.driving import window
from tests.ui.fulltext.papers import reading
from tests.ui.shell import run
from tui_papers import Library
from tui_papers.core.progress import ignore_progress
from tui_papers.index.building import snapshots
from tui_papers.library.collection import Collection
from tui_papers.marks.edits import setting
from tui_papers.ui.browse.commands import source_changes

KITES = paper("Kites in low wind", "On kites.")


@pytest.fixture(autouse=True)
def alerts(tmp_path):
    run("add", path := write(tmp_path / "alerts.jsonl", [*many(3), KITES]))
    return path


def after(monkeypatch, owner, name, act):
    """Act once as that step ends, as a key may while another thread is at it."""
    step = getattr(owner, name)

    def both(*args, **named):
        monkeypatch.setattr(owner, name, step)
        outcome = step(*args, **named)
        act()
        return outcome

    monkeypatch.setattr(owner, name, both)


def test_a_note_that_is_written_just_before_the_swap_is_shown_after_it(monkeypatch):
    with Library.open() as library:
        [kites] = library.search("kites", 1)
        write_note = partial(library.change_marks, [(kites, setting(note="windy"))])
        after(monkeypatch, Collection, "prepare_to_replace", write_note)
        library.loader.reload_sources(ignore_progress)
        assert library.with_mark(kites).mark.note == "windy"


def test_a_paper_that_is_kept_while_its_source_is_removed_comes_back(alerts, monkeypatch):
    with Library.open() as library:
        [kites] = library.search("kites", 1)
        keep = partial(library.change_marks, [(kites, setting(bookmarked=True))])
        after(monkeypatch, snapshots, "update", keep)
        library.loader.remove_source(str(alerts), ignore_progress)
        assert library.loader.sources_have_changed()
        library.loader.reload_sources(ignore_progress)
        assert [one.title for one in library.search("is:kept")] == [kites.title]
        assert not library.loader.sources_have_changed()


def test_the_cursor_stays_on_a_paper_that_gains_a_doi(tmp_path):
    published = write(tmp_path / "published.jsonl", [KITES | {"doi": "10.1234/kites"}])
    with window(query="") as app:
        before = app.last().state.listing.paper
        now = app.add_source().enter(published).state.listing.paper
        assert now.title == before.title == KITES["title"]
        assert now.id != before.id


def test_the_plot_of_finds_is_made_again():
    with window(query="") as app:
        app.projects().enter("review").bookmark()
    with window(query="") as app:
        assert app.recommended().rest().state.finds.outcomes == (True,)
        app.everything().last().dismiss().refresh()
        assert app.recommended().rest().state.finds.outcomes == (True, False)


@pytest.mark.parametrize("change", ["add", "remove"])
def test_the_selection_follows_a_paper_that_gains_or_loses_a_doi(tmp_path, change):
    published = write(tmp_path / "published.jsonl", [KITES | {"doi": "10.1234/kites"}])
    if change == "remove":
        run("add", published)
    with window(query="") as app:
        before = app.last().select().bookmark().select().state.listing.paper
        run(change, published)
        source_changes.reload_sources(app.window)
        now = app.last().state.listing.paper
        assert now.title == before.title and now.id != before.id
        assert "●" in app.row
        assert "No longer kept" in app.bookmark().pane("status")
        assert list(app.undo().state.selection) == list(app.undo().state.selection) == [now.id]


def test_an_open_paper_keeps_its_marks_when_it_gains_a_doi(tmp_path):
    with reading(tmp_path) as app:
        before = app.bookmark().note("Mine.").enter().state.full_text.paper
        source = tmp_path / "papers.bib"
        source.write_text(source.read_text().replace("{Owls},", "{Owls}, doi={10.1234/owls},"))
        source_changes.reload_sources(app.window)
        now = app.down().state.full_text.paper
        assert now.id != before.id and now.mark == before.mark
        assert app.note().state.dialog.input.text == "Mine."
