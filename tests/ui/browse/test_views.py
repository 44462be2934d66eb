"""What the list, the reader and the header show."""

from tests.samples import TITLES
from tests.ui.browse.samples import ABSTRACT
from tests.ui.driving import window
from tests.ui.shell import listed
from tests.ui.terminal.console import eventually
from tui_papers.ui.browse.commands import searching


def test_brackets_and_escape_bytes_stay_text(app):
    screen = app.last().screen
    assert TITLES[6] in screen
    assert "[CLS]" in screen
    assert "\x1b" not in screen


def test_close_matches_are_set_apart(app):
    lines = app.search("heron planners").pane("list").splitlines()
    assert "close matches" in lines[2]
    assert "1 of 7" in app.pane("top")


def test_empty_views_say_what_to_do(app):
    assert "Press b on a paper" in app.bookmarks().screen
    assert "Try fewer words" in app.bookmarks().search("qzxvjk").screen


def test_the_first_screen_says_once_that_titles_are_derived_and_rows_say_what_papers_do():
    with window() as app:
        assert app.screen.count("derived") == 1
        assert "~" not in app.pane("list")
        assert "We propose a fine-tuning objective" in app.pane("list")
        assert app.screen.count("Estimating how often") == 2
        assert ".txt" not in app.filters().screen


def test_derived_titles_are_marked_where_other_papers_have_their_own(file):
    with window("bundled", file) as app:
        assert "~" in app.row
        assert "derived" not in app.pane("top")


def test_old_rows_never_stand_under_a_slow_views_query(app, monkeypatch):
    answer, seen = searching.answer, []

    def slowly(*arguments):
        eventually(lambda: "Finding similar papers" in app.pane("list"))
        seen.append(app.pane("list") + app.pane("reader"))
        return answer(*arguments)

    monkeypatch.setattr(searching, "answer", slowly)
    assert "Finding" not in app.similar().screen
    assert not any(title in seen[0] for title in TITLES)


def test_the_schedule_lists_bookmarks_by_time(app):
    lines = app.resize(160, 40).bookmark().down().bookmark().schedule().pane("list").splitlines()
    assert [line.strip("▌ ").removesuffix("code").strip() for line in lines[1::2]] == [
        "Tue 8 Dec 11:00 your time, Poster Session 12",
        "Wed 9 Dec 16:00 your time, Poster Session 1",
    ]


def test_a_small_window_shows_the_schedule_too(app):
    assert "Tue 8 Dec 11:00" in app.resize(80, 24).bookmark().down().bookmark().schedule().row


def test_an_excluded_order_does_not_draw_the_schedule(app):
    assert "no time given" in app.search("sort:time").pane("list")
    assert "no time given" not in app.press("home").type("-").pane("list")


def test_a_paper_is_one_unit_with_a_quiet_line_and_the_cursor_a_band(kites):
    lines = kites.pane("list").splitlines()
    assert [line.strip("▌ ").split("  ")[0] for line in lines[:4]] == [
        "Weather Kites Carry Small Sensors Far Above the",
        "Tallest Measuring Masts",
        "Mo Yarrel +1 · ICML 2025 oral",
        "Kite Sensors",
    ]
    assert lines[2].endswith("code 1,234 cit.")
    assert [line[0] for line in lines[:4]] == ["▌", "▌", "▌", " "]
    assert [line[-1][1].reverse for line in kites.app.panes["list"].lines[:4]] == [True, None, None, None]


def test_the_reader_has_a_head_and_lets_the_key_sentence_and_results_stand_out(kites):
    assert "Tide Institute\n  ICML 2025 · oral · 1,234 citations" in kites.pane("reader")
    pieces = [piece for line in kites.app.panes["reader"].lines[6:] for piece in line]
    assert (
        " ".join(text for text, style in pieces if style == kites.styles.bold).split()
        == ABSTRACT.split()[3:11]
    )
    assert "3.5x faster" in "".join(text for text, style in pieces if style == kites.styles.result)


def test_ids_and_file_names_show_on_request_and_the_nearest_papers_after_a_rest(kites):
    shown = kites.pane("reader")
    assert not any(text in shown for text in (kites.state.listing.paper.id, "k.jsonl", "Kite Sensors"))
    assert "· Kite Sensors" in kites.rest().pane("reader")
    shown = kites.details().pane("reader")
    assert all(text in shown for text in (kites.state.listing.paper.id, "k.jsonl"))


def test_a_paper_counts_as_viewed_only_once_the_cursor_has_rested(app, file):
    app.down(times=2).rest().down(times=3).rest().up()
    assert [one["title"] for one in listed("--in", file, "sort:viewed")[:2]] == [TITLES[5], TITLES[2]]


def test_an_inbox_without_feeds_says_how_to_add_one_and_not_to_refresh():
    with window() as app:
        assert "no feed yet. Press S to add one" in app.inbox().screen
        assert "refresh" not in app.screen
