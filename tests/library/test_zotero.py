"""A Zotero library as a source, from a database that has the tables and columns which are read."""

import json
import sqlite3
from contextlib import closing

import pytest

from tests.cli.in_process import run
from tui_papers import Library, PapersError
from tui_papers.core.progress import ignore_progress
from tui_papers.core.structs import replace
from tui_papers.marks.edits import setting
from tui_papers.text.citation_keys import citation_key

TABLES = {
    "libraries(libraryID, type)": [(1, "user"), (2, "group"), (3, "feed")],
    "groups(libraryID, name)": [(2, "Lab")],
    "itemTypesCombined(itemTypeID, typeName)": [(1, "conferencePaper"), (2, "note"), (3, "attachment")],
    "fieldsCombined(fieldID, fieldName)": list(
        enumerate(["title", "date", "publicationTitle", "proceedingsTitle", "extra", "abstractNote"])
    ),
    "baseFieldMappingsCombined(itemTypeID, baseFieldID, fieldID)": [(1, 2, 3)],
    "items(itemID, itemTypeID, libraryID, key, dateAdded)": [
        (number, kind, library, f"KEY{number}", f"2026-01-{number:02}")
        for number, (kind, library) in enumerate(
            [(1, 1), (1, 1), (1, 2), (1, 3), (2, 1), (2, 1), *[(3, 1)] * 3], 1
        )
    ],
    "deletedItems(itemID)": [(2,), (6,), (9,)],
    "itemData(itemID, fieldID, valueID)": [(1, 0, 0), (2, 0, 1), (3, 0, 2), (4, 0, 3), (7, 0, 3)]
    + [(1, field, value) for field, value in ((1, 4), (3, 5), (4, 6), (5, 7))],
    "itemDataValues(valueID, value)": list(
        enumerate(
            [
                *("Tides", "Trashed", "Shared", "No paper", "2021-03-00 March 2021", "Shore Meeting"),
                *("Citation Key: moss21\nDOI: 10.1000/1", "Water rises."),
            ]
        )
    ),
    "creators(creatorID, firstName, lastName)": [
        (1, "Ida", "van Moss"),
        (2, "", "Tide Office"),
        (3, "Ed", "Itor"),
    ],
    "itemCreators(itemID, creatorID, creatorTypeID, orderIndex)": [(1, 2, 1, 2), (1, 3, 2, 0), (1, 1, 1, 1)],
    "creatorTypes(creatorTypeID, creatorType)": [(1, "author"), (2, "editor")],
    "itemTypeCreatorTypes(itemTypeID, creatorTypeID, primaryField)": [(1, 1, 1), (1, 2, 0)],
    "tags(tagID, name)": [(1, "To Read"), (2, "Oceans")],
    "itemTags(itemID, tagID, type)": [(1, 1, 0), (1, 2, 1), (2, 1, 0)],
    "itemNotes(itemID, parentItemID, note)": [
        (
            5,
            1,
            '<div class="zotero-note znv1"><p>Weak &amp; <em>short</em></p><blockquote><p>So</p></blockquote></div>',
        ),
        (6, 1, "<p>Thrown away</p>"),
    ],
    "itemAttachments(itemID, parentItemID, contentType, path)": [
        (7, 1, "application/pdf", "storage:Moss; 2021.pdf"),
        (8, 1, "application/pdf", "attachments:sub/b.pdf"),
        (9, 1, "application/pdf", "storage:old.pdf"),
    ],
    "collections(collectionID, collectionName, parentCollectionID, libraryID)": [
        *((1, "Thesis", None, 1), (2, "Methods", 1, 1), (3, "Old", None, 1), (4, "Older", 3, 1)),
        (5, "Club", None, 2),
    ],
    "deletedCollections(collectionID)": [(3,)],
    "collectionItems(collectionID, itemID)": [(2, 1), (4, 1), (5, 3), (1, 2)],
}


def create(folder):
    folder.mkdir(parents=True)
    db = sqlite3.connect(folder / "zotero.sqlite", isolation_level=None)
    db.execute("BEGIN")
    for table, rows in TABLES.items():
        db.execute(f"CREATE TABLE {table}")
        db.executemany(f"INSERT INTO {table} VALUES ({','.join('?' * len(rows[0]))})", rows)
    db.execute("COMMIT")
    db.execute("PRAGMA locking_mode = EXCLUSIVE")
    return db


@pytest.fixture
def zotero(home):
    with closing(create(home / "Zotero")) as db:
        yield db


def titles(library, query=""):
    return [paper.title for paper in library.search(query)]


def test_an_item_comes_whole_and_the_trash_stays_out(zotero, home):
    with Library.open("zotero") as library:
        shared, paper = library.search()
        assert library.warnings == [] and titles(library, "is:kept") == titles(library, "has:note") == []
        assert titles(library, "weak") == titles(library, "waek tides") == ["Tides"]  # by its note
    assert (shared.title, shared.collections) == ("Shared", ("Lab", "Lab/Club"))
    assert (paper.title, paper.year, paper.venue, paper.kind) == (
        "Tides",
        2021,
        "Shore Meeting",
        "inproceedings",
    )
    assert (paper.authors, paper.doi, paper.citekey) == (
        ("Ida van Moss", "Tide Office"),
        "10.1000/1",
        "moss21",
    )
    assert (paper.collections, paper.source_tags, paper.keywords) == (
        ("Thesis/Methods",),
        ("To Read",),
        ("Oceans",),
    )
    assert paper.source_notes == ("Weak & short\n\nSo",)
    assert paper.files == (str(home / "Zotero/storage/KEY7/Moss; 2021.pdf"),)


@pytest.mark.parametrize(
    ("kind", "fields", "expected"),
    [
        (
            "thesis",
            {"type": "MSc thesis", "publisher": "Shore University"},
            {"kind": "mastersthesis", "genre": "MSc thesis", "institution": "Shore University"},
        ),
        (
            "report",
            {"publisher": "Tide Office", "number": "7"},
            {"kind": "techreport", "institution": "Tide Office", "issue": "7"},
        ),
        ("book", {"edition": "2", "ISBN": "0-19-852663-6"}, {"edition": "2", "isbn": "0-19-852663-6"}),
    ],
)
def test_an_item_keeps_what_its_citation_needs(zotero, kind, fields, expected):
    zotero.execute("UPDATE itemTypesCombined SET typeName = ? WHERE itemTypeID = 1", [kind])
    zotero.execute("DELETE FROM itemCreators WHERE creatorTypeID = 1")
    for number, (name, value) in enumerate(fields.items(), 100):
        zotero.execute("INSERT INTO fieldsCombined VALUES (?, ?)", [number, name])
        zotero.execute("INSERT INTO itemDataValues VALUES (?, ?)", [number, value])
        zotero.execute("INSERT INTO itemData VALUES (1, ?, ?)", [number, number])
    with Library.open("zotero") as library:
        (paper,) = library.search("tides")
    assert {name: getattr(paper, name) for name in expected} == expected
    assert (paper.authors, paper.editors) == ((), ("Ed Itor",))
    assert citation_key(replace(paper, citekey="")).startswith("itor2021tides-")


@pytest.mark.parametrize(
    ("query", "found"),
    [
        *((f"collection:{name}", ["Tides"]) for name in ("thesis", "Methods", "thesis/methods", "meth")),
        ("collection:lab", ["Shared"]),
        ("collection:older", []),
        ('tag:"to read"', ["Tides"]),
        ('-tag:"to read"', ["Shared"]),
    ],
)
def test_collections_and_tags_are_filters(zotero, home, query, found):
    with Library.open(home / "Zotero") as library:
        assert titles(library, query) == found


def test_the_profile_names_the_data_folder_and_the_base_of_linked_files(home, tmp_path):
    with closing(create(tmp_path / "data")) as db:
        db.execute("DROP TABLE deletedCollections")  # as before collections had a trash
    (profile := home / ".zotero/zotero/x.default").mkdir(parents=True)
    settings = {"dataDir": str(tmp_path / "data"), "useDataDir": True, "baseAttachmentPath": str(tmp_path)}
    lines = (
        f'user_pref("extensions.zotero.{name}", {json.dumps(value)});\n' for name, value in settings.items()
    )
    (profile / "prefs.js").write_text("".join(lines))
    with Library.open("zotero") as library:
        assert library.search("tides")[0].files[1] == str(tmp_path / "sub/b.pdf")


@pytest.mark.parametrize("journal", ["wal", "delete"])
def test_changes_arrive_while_zotero_holds_its_lock_and_nothing_is_written(zotero, home, journal):
    zotero.execute(f"PRAGMA journal_mode = {journal}")
    with Library() as library:
        library.loader.remove_source("bundled", ignore_progress)
        library.loader.add_source("zotero", ignore_progress, pytest.fail)
        assert not library.loader.sources_have_changed()
        zotero.execute("DELETE FROM deletedItems WHERE itemID = 2")
        zotero.execute("PRAGMA cache_size = 1")
        zotero.execute("BEGIN")  # and spilt into the file, but never committed
        zotero.execute("INSERT INTO deletedItems VALUES (1)")
        zotero.executemany("INSERT INTO tags VALUES (9, ?)", [("x" * 4000,)] * 200)
        before = {path: path.read_bytes() for path in (home / "Zotero").iterdir()}
        assert [library.loader.sources_have_changed() for _ in range(3)] == [False, True, False]
        library.loader.reload_sources(ignore_progress)
        assert titles(library) == ["Shared", "Trashed", "Tides"]
        assert {path: path.read_bytes() for path in (home / "Zotero").iterdir()} == before
        assert library.loader.remove_source("zotero", ignore_progress) == "zotero: removed"


def test_a_bookmark_outlives_the_item_but_takes_none_of_its_filing(zotero):
    with Library() as library:
        library.loader.remove_source("bundled", ignore_progress)
        library.loader.add_source("zotero", ignore_progress, pytest.fail)
        library.change_marks([(library.search("tides")[0], setting(bookmarked=True))])
    zotero.execute("INSERT INTO deletedItems VALUES (1)")
    with Library.open() as library:
        [paper] = library.search("is:bookmarked")
    assert (paper.abstract, paper.source_notes, paper.collections) == ("Water rises.", (), ())


def test_no_zotero_and_another_database_are_told_plainly(tmp_path):
    with pytest.raises(PapersError, match="no library was found"):
        Library.open("zotero")
    with closing(sqlite3.connect(tmp_path / "other.sqlite")) as db:
        db.execute("CREATE TABLE other (a)")
    with pytest.raises(PapersError, match="not a valid Zotero database"):
        Library.open(tmp_path / "other.sqlite")


def test_a_bib_file_s_annote_and_groups_show(tmp_path):
    bib = tmp_path / "a.bib"
    bib.write_text("@article{a, title={Tides}, annote={Dupr\\'e objects}, groups={Seas, To cite}}")
    with Library.open(bib) as library:
        [paper] = library.search('collection:"to cite"')
    shown = run("show", paper.id, "--in", str(bib)).stdout
    assert "Dupré objects" in shown and "Seas, To cite" in shown and not paper.mark.note
