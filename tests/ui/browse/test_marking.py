"""Decisions on papers: making, repeating and undoing them."""

from tests.samples import BY_CHANCE, LESS_CLOSE, MEANT, MISREMEMBERED, TITLES, titles, write_misremembered
from tests.ui.browse.samples import found
from tests.ui.driving import window
from tests.ui.shell import listed


def test_a_dot_repeats_the_last_decision_and_does_not_toggle(app):
    assert "Nothing to repeat" in app.repeat().screen
    app.tags("red").enter().down(times=2).repeat().down().count(2).repeat()
    assert found(app, "tag:red") == [0, 2, 3, 4]
    app.last().up().bookmark().repeat().down().repeat()
    assert found(app, "is:bookmarked") == [5, 6]


def test_decisions_move_on_and_leave_the_list_still(app, stored):
    app.search("is:unread").enter().mark_read().dismiss().mark_read()
    assert [line[1] for line in app.pane("list").splitlines()[:8:2]] == ["✓", "×", "✓", " "]
    assert "4/7 · 2 read" in app.screen
    assert titles(stored("is:unread")) == TITLES[3:]


def test_undo_goes_many_steps_back_and_to_their_papers(app, stored):
    app.bookmark().mark_read().dismiss().tags("red").enter().note("hello").enter()
    assert stored("tag:red has:note")
    app.undo(times=3)
    assert TITLES[1] in app.row
    assert titles(stored("is:read is:bookmarked")) == TITLES[:1]
    app.undo(times=3)
    assert "Nothing to undo" in app.screen
    assert {found.mark for found in stored("")} == {type(stored("")[0].mark)()}


def test_a_mark_that_cannot_be_saved_is_not_shown_and_a_note_stays_open(file, home):
    with window(file) as app:
        (home / "config").write_text("a file where the folder should be")
        assert "★" not in app.bookmark().row
        assert "not saved" in app.screen
        assert "precious" in app.note("precious").enter().screen
        (home / "config").unlink()
        assert "Note saved" in app.enter().screen


def test_an_action_on_all_results_names_the_count_asks_and_leaves_out_close_matches(app, stored):
    app.search("heron planners").enter().all_results().choose("Keep 1 paper")
    assert "Keep 1 paper?" in app.screen
    app.enter()
    assert not stored("is:bookmarked")
    app.all_results().choose("Keep 1 paper").choose("Yes")
    assert titles(stored("is:bookmarked")) == TITLES[1:2]
    app.undo()
    assert not stored("is:bookmarked")


def test_the_read_count_leaves_out_hidden_papers(file):
    with window(file) as app:
        app.mark_read(times=3).up().dismiss()
    with window(file, query="") as app:
        assert "1/6 · 2 read" in app.screen


def test_a_close_match_that_leads_is_set_apart_and_left_out_of_all_results(tmp_path):
    file, target = write_misremembered(tmp_path / "p.jsonl"), tmp_path / "out.ris"
    with window(file) as app:
        shown = app.search(MISREMEMBERED).enter().pane("list")
        parts = ["best close match", MEANT, "── matches", BY_CHANCE, "close matches", LESS_CLOSE]
        assert sorted(parts, key=shown.index) == parts
        assert "1/1" not in app.screen and "1/1" in app.down().screen
        app.export().enter(target).enter()
        app.all_results().choose("Keep 1 paper").choose("Yes")
    assert [one["title"] for one in listed("--in", target)] == [BY_CHANCE]
    assert [one["title"] for one in listed("--in", file, "is:bookmarked")] == [BY_CHANCE]
