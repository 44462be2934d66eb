"""Only an explicit deletion deletes: what a machine loses or rolls back changes nothing on the others."""

import json
import shutil
from pathlib import Path

import pytest

from tests.marks.sync.machines import Machine, settle
from tui_papers import Library, PapersError
from tui_papers.core.progress import ignore_progress
from tui_papers.library.syncing import shared_lists

RELEASED = Path(__file__).parent / "fixtures/release-c84dd83"
KEY = {"title": "tides", "keys": ["t0123456789abcdef"], "versions": []}
# For each list, three items with their values.
ITEMS = {
    "saved search": {"one": "kites", "two": "moss", "three": "tides"},
    "followed search": {"one": True, "two": True, "three": True},
    "followed author": dict.fromkeys(["Ida Moss", "Ada Tesk", "Mo Yarrel"], "2026-01-01T00:00:00Z"),
    "citation key": {"moss2020a 1": KEY, "moss2020b 2": KEY, "moss2020c 3": KEY},
    "download": {"neurips:2024": {}, "neurips:2025": {}, "neurips:2026": {}},
}
DAMAGED_STATES = [
    None,
    "",
    "{",
    "[]",
    "{}",
    {"versions": {"saved search": 3}},
    {"seen": []},
    {"files": {"a": 1}},
]


@pytest.fixture
def pair(tmp_path):
    return Machine(tmp_path, "a", tmp_path / "shared"), Machine(tmp_path, "b", tmp_path / "shared")


def shared(machine, list_name):
    return next(one for one in shared_lists(machine.config) if one.name == list_name)


def put(machine, list_name, name, value):
    one = shared(machine, list_name)
    with one.file.editing() as content:
        one.put(content, name, value)


def items(machine, list_name):
    one = shared(machine, list_name)
    return {name: value for name, value in one.items(one.file.read()).items() if name != "bundled"}


def by_hand(machine, **searches):
    machine.searches.path.write_text(json.dumps({"version": 1, "searches": searches}))


def damage_state(machine, damage):
    path = machine.config / "sync-state.json"
    if damage is None:
        path.unlink()
    else:
        path.write_text(
            damage if isinstance(damage, str) else json.dumps(json.loads(path.read_text()) | damage)
        )


@pytest.mark.parametrize("loss", ["deleted", "emptied", "rolled back"])
@pytest.mark.parametrize("list_name", ITEMS)
def test_a_loss_and_an_edit_delete_nothing(pair, list_name, loss):
    (a, b), (first, second, third) = pair, ITEMS[list_name].items()
    file = shared(a, list_name).file
    put(a, list_name, *first)
    backup = file.path.read_text()
    put(a, list_name, *second)
    a.sync(), b.sync()
    file.path.unlink()
    if loss != "deleted":
        file.path.write_text(backup if loss == "rolled back" else json.dumps(file.read()))
    put(a, list_name, *third)
    a.sync(), b.sync()
    assert items(a, list_name) == items(b, list_name) == ITEMS[list_name]


@pytest.mark.parametrize("loses_state", [False, True])
@pytest.mark.parametrize("list_name", [name for name in ITEMS if name != "citation key"])
def test_a_deletion_travels_after_other_edits_and_while_sync_was_off(pair, list_name, loses_state):
    (a, b), (first, second, third) = pair, ITEMS[list_name].items()
    put(b, list_name, *first), put(b, list_name, *second), b.sync(), a.sync()
    a.syncing.choose("")
    put(a, list_name, first[0], None), put(a, list_name, *third)
    a.syncing.choose(str(a.folder))
    if loses_state:
        damage_state(a, None)
    a.sync(), b.sync()
    assert items(a, list_name) == items(b, list_name) == dict([second, third])
    assert "unsynced_edits" not in shared(a, list_name).file.read()


def test_the_library_s_own_deletions_travel(home, tmp_path, file):
    a, b = (
        Machine(home / "config", "tui-papers", tmp_path / "shared"),
        Machine(tmp_path, "b", tmp_path / "shared"),
    )
    lists = [name for name in ITEMS if name != "citation key"]
    for name in lists:
        put(b, name, *next(iter(ITEMS[name].items())))
    b.sync(), a.sync()
    with Library.open([file]) as library:
        library.save_search("one", "")
        library.followed_authors.follow("Ida Moss", False)
        library.loader.remove_source("neurips:2024", ignore_progress)
    a.sync(), b.sync()
    assert [items(b, name) for name in lists] == [{}] * 4


def test_a_backup_brings_back_neither_an_old_query_nor_an_old_deletion(pair):
    a, b = pair
    a.save("ml", "old"), a.save("sea", "tides"), a.sync()
    a.save("sea", ""), a.save("ml", "never synced")
    backup = a.searches.path.read_text()
    a.save("ml", "later")
    a.sync(), b.sync()
    b.save("ml", "new"), b.save("sea", "tides"), b.sync(), a.sync()
    a.searches.path.write_text(backup)
    a.sync(), b.sync()
    assert a.saved() == b.saved() == {"ml": "new", "sea": "tides"}


def test_a_name_that_is_used_again_after_a_loss_keeps_both_queries(pair):
    a, b = pair
    a.save("ml", "old"), a.sync()
    a.searches.path.unlink()
    a.save("ml", "new"), a.sync(), b.sync()
    assert b.saved()["ml"] == "new" and sorted(b.saved().values()) == ["new", "old"]


def test_a_deletion_spares_a_change_or_an_addition_that_it_has_not_seen(pair):
    a, b = pair
    a.save("ml", "old"), a.sync(), b.sync()
    b.save("ml", "new"), b.save("sea", "tides"), b.sync()
    a.save("ml", ""), a.save("sea", "tides"), a.save("sea", ""), a.sync()
    assert a.saved() == {"ml": "new", "sea": "tides"}


def test_a_new_machine_keeps_what_the_others_once_deleted(pair):
    a, b = pair
    a.save("ml", "sparse"), a.sync(), a.save("ml", ""), a.sync()
    by_hand(b, ml="sparse"), b.sync()
    assert b.saved() == {"ml": "sparse"}


@pytest.mark.parametrize("damage", DAMAGED_STATES)
def test_a_lost_state_reverts_nothing_and_loses_no_edit(pair, damage):
    a, b = pair
    by_hand(a, ml="old", gone="moss", mine="first"), a.sync(), b.sync()
    a.save("ml", "new"), a.save("gone", ""), a.sync()
    by_hand(b, ml="old", gone="moss", mine="second")
    damage_state(b, damage)
    b.sync(), a.sync()
    assert a.saved() == b.saved() == {"ml": "new", "mine": "second"}
    assert len(list(a.folder.iterdir())) == 2


def test_a_newer_state_is_left_alone(pair):
    a, _ = pair
    (state := a.config / "sync-state.json").write_text('{"version": 3, "clocks": []}')
    with pytest.raises(PapersError, match="upgrade"):
        a.sync()
    assert "clocks" in state.read_text()


def test_a_search_that_names_a_file_stays_on_its_machine(pair):
    a, b = pair
    a.save("draft", "kites"), settle(a, b)
    a.save("draft", 'like:"file:/secret/my draft.tex"'), settle(a, b)
    assert "secret" in a.saved()["draft"] and b.saved() == {"draft": "kites"}
    assert b"secret" not in a.file.read_bytes()


def test_a_folder_under_another_name_is_the_same_folder(pair, tmp_path):
    a, _ = pair
    a.mark(1, bookmarked=True), a.sync()
    (tmp_path / "link").symlink_to(a.folder)
    a.syncing.choose(str(tmp_path / "link"))
    assert a.sync().endswith("0 changes written")


@pytest.fixture
def upgraded(tmp_path):
    """Two machines as the release left them. `a` has changed one search and deleted another since `b` synced."""
    shutil.copytree(RELEASED, tmp_path, dirs_exist_ok=True)
    for name in "ab":
        path = tmp_path / name / "sync-state.json"
        here = {"home": path.parent.stat().st_ino, "folder": str(tmp_path / "shared")}
        path.write_text(json.dumps(json.loads(path.read_text()) | here))
    return Machine(tmp_path, "a", tmp_path / "shared"), Machine(tmp_path, "b", tmp_path / "shared")


@pytest.mark.parametrize("loses_state", [False, True])
def test_machines_go_on_from_what_the_release_wrote(upgraded, loses_state):
    a, b = upgraded
    b.save("sea", "")
    if loses_state:
        damage_state(b, None)
    b.sync(), a.sync()
    assert a.saved() == b.saved() == {"ml": "new", "draft": "like:file:/secret/draft.tex"}
    assert not a.warnings + b.warnings


def test_the_first_round_takes_local_paths_out_of_the_release_s_file(upgraded):
    for machine in upgraded:
        assert b"/secret/a.pdf" in machine.file.read_bytes() and b"/secret/draft" in machine.file.read_bytes()
    settle(*upgraded)
    for path in upgraded[0].folder.iterdir():
        assert b"Zebra" in path.read_bytes() and b"secret" not in path.read_bytes()
    assert "file=/secret/a.pdf" in upgraded[0].store.copies()[0][1].other_fields


@pytest.mark.parametrize(
    "query", ["source:/private/a.bib", 'x source:"~/private/a b.bib"', "source:(a.bib OR /private/b.bib)"]
)
def test_a_saved_search_that_names_a_source_by_its_path_stays_at_home(upgraded, query):
    a, b = upgraded
    a.save("own", query), a.save("shared", "source:lists/a.bib")
    settle(a, b)
    assert a.saved()["own"] == query and "own" not in b.saved() and "shared" in b.saved()
    assert b"private" not in a.file.read_bytes()
