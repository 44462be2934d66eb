"""What is new in local files, what has been looked at, and what is followed."""

import errno
import json
import shutil

import pytest

from tests.samples import listed, many, paper, run, titles, write
from tui_papers import Library
from tui_papers.core.structs import replace

OLD, KITE, HERON = many(3), paper("Kites in low wind"), paper("Herons at dusk", authors=["Olaf Brandvik"])


@pytest.fixture
def grow(tmp_path, home):
    """Rewrites the library's only file with more papers, and lists a query."""
    path = write(tmp_path / "mine.jsonl", OLD)
    (home / "config/tui-papers").mkdir(parents=True)
    (home / "config/tui-papers/sources.json").write_text(
        json.dumps({"version": 1, "sources": [{"source": str(path)}]})
    )

    def grow(*more, old=OLD):
        write(path, [*old, *more])
        return found("is:inbox")

    assert grow() == []
    return grow


def found(query):
    with Library.open() as library:
        return titles(library.search(query))


def test_papers_that_appear_in_a_file_gather_until_they_are_looked_at(grow):
    assert grow(KITE) == [KITE["title"]]
    assert grow(KITE, HERON) == found("is:new") == [KITE["title"], HERON["title"]]
    with Library.open() as library:
        library.inbox.mark_seen()
        assert library.inbox.count == 2
        assert [one.new for one in library.search()] == [False] * 3 + [True] * 2
    assert (found("is:inbox"), found("is:new")) == ([], [HERON["title"]])


def test_a_paper_that_arrives_while_one_looks_is_not_lost(grow):
    grow(KITE)
    with Library.open() as library:
        assert not library.loader.sources_have_changed()
        grow(KITE, HERON)
        assert library.loader.sources_have_changed()
        library.inbox.mark_seen()
    assert found("is:inbox") == [HERON["title"]]


def test_an_edited_a_returning_or_a_known_paper_is_no_news(grow, tmp_path):
    assert grow(old=[OLD[0] | {"doi": "10.1234/later"}]) == grow() == []
    assert run("add", write(tmp_path / "other.jsonl", [KITE])).returncode == 0
    assert found("is:inbox") == grow(KITE) == []


def test_a_paper_stays_in_the_inbox_when_its_id_changes_and_leaves_with_its_record(grow):
    grow(KITE, HERON)
    assert grow(KITE | {"doi": "10.1234/kite"}) == [KITE["title"]]
    with Library.open() as library:
        assert library.inbox.count == 1


def test_a_new_file_in_a_listed_folder_is_news(tmp_path):
    run("add", write(tmp_path / "alerts/monday.jsonl", OLD).parent)
    write(tmp_path / "alerts/tuesday.jsonl", [OLD[0], KITE])
    assert found("is:inbox") == [KITE["title"]]


def test_the_inbox_outlasts_the_cache_and_recovers_from_damage(grow, home):
    grow(KITE)
    shutil.rmtree(home / "cache")
    assert found("is:inbox") == [KITE["title"]]
    (home / "state/tui-papers/arrivals.json").write_text('{"version": 1, "batches": 3}')
    assert found("is:inbox") == []
    assert grow(KITE, HERON) == [HERON["title"]]


@pytest.mark.parametrize("written_by_the_release", [False, True])
def test_arrivals_that_could_not_be_saved_arrive_in_the_next_run(
    grow, home, tmp_path, written_by_the_release
):
    if written_by_the_release:
        path = home / "state/tui-papers/arrivals.json"
        path.write_text(json.dumps({k: v for k, v in json.loads(path.read_text()).items() if k != "known"}))
    write(tmp_path / "mine.jsonl", [*OLD, KITE])
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(json, "dump", fill_the_disk_at_a_batch)
        with Library.open() as library:
            assert "the inbox is not up to date" in library.warnings[0]
    assert found("is:inbox") == [KITE["title"]]


def fill_the_disk_at_a_batch(content, file, **options):
    if content.get("batches"):
        raise OSError(errno.ENOSPC, "No space left on device")
    file.write(json.dumps(content))


def test_a_newer_release_s_arrivals_are_left_alone(grow, home):
    (state := home / "state/tui-papers/arrivals.json").write_text('{"version": 2}')
    known = state.with_name("known-papers.bin").read_bytes()
    assert grow(KITE) == [] and "upgrade" in run("refresh").stderr
    assert (state.read_text(), state.with_name("known-papers.bin").read_bytes()) == ('{"version": 2}', known)


def test_an_arrival_whose_file_is_away_for_a_while_returns_with_it(grow, tmp_path):
    grow(KITE)
    (tmp_path / "mine.jsonl").unlink()
    assert found("is:inbox") == []
    assert grow(KITE) == [KITE["title"]]


def test_a_digest_has_a_files_new_papers_once_and_the_best_first(grow):
    run("mark", listed("lantern")[0]["id"], "--bookmark")
    grow(KITE, paper("A lantern of paper", "A study of lanterns."))
    digests = []
    for _ in range(2):
        run("refresh")
        digests.append([one["title"] for one in listed("is:new", "like:bookmarks")])
    assert digests == [["A lantern of paper", KITE["title"]], []]


def test_a_decision_takes_a_paper_out(grow):
    grow(KITE, HERON)
    with Library.open() as library:
        library.change_marks([(library.search("kites")[0], lambda mark: replace(mark, bookmarked=True))])
        assert (library.inbox.count, titles(library.search(library.inbox.query))) == (1, [HERON["title"]])


def test_followed_searches_count_and_mark_what_is_new(grow):
    grow(KITE, HERON)
    with Library.open() as library:
        inbox, [kite] = library.inbox, library.search("kites")
        library.save_search("wind", "kites OR lantern")
        library.save_search("loop", "is:followed")
        assert (inbox.new_in("wind"), inbox.followed(), library.search("is:followed")) == (1, {}, [])
        inbox.follow_search("wind", wanted=True)
        inbox.follow_search("loop", wanted=True)
        assert inbox.followed() == {kite.id: ["saved:wind", "saved:loop"]}
        assert len(library.search("is:followed")) == 4
        assert titles(library.search("is:inbox -is:followed")) == [HERON["title"]]
        library.save_search("wind", "")
        assert (inbox.followed_searches(), inbox.followed()) == (["loop"], {})


def test_files_opened_by_path_have_no_inbox(tmp_path):
    Library.open([path := write(tmp_path / "other.jsonl", OLD)]).close()
    with Library.open([write(path, [*OLD, KITE])]) as library:
        assert (library.inbox.count, library.search("is:new")) == (0, [])
