import json
import shutil

import pytest

from tests.cli.in_process import run
from tests.samples import FILLER, PAPERS, TITLES, many, paper, titles, write
from tui_papers import Library, PapersError
from tui_papers.core.progress import ignore_progress
from tui_papers.marks.edits import setting

UNTITLED = "We present \\textbf{Larch}, a planner\nfor $\\epsilon$-greedy Dupr\\'e gardens." + FILLER
TITLED = paper("Larch Plans Gardens", "We present Larch, a  planner for ε-greedy Dupré gardens." + FILLER)


def add(path):
    with Library() as library:
        return library.loader.add_source(str(path), ignore_progress, print)


def remove(spec):
    with Library() as library:
        library.loader.remove_source(str(spec), ignore_progress)


def everything(*paths, query=""):
    with Library.open(paths) as library:
        return library.search(query)


def bookmark(*paths, query):
    with Library.open(paths) as library:
        found = library.search(query)[0]
        library.change_marks([(found, setting(bookmarked=True))])
        return found


def test_the_bundled_abstracts_are_74_with_derived_titles_and_no_authors():
    papers = everything()
    assert len(papers) == len(set(titles(papers))) == 74
    assert {(p.venue, p.year, p.title_derived, p.authors) for p in papers} == {("NeurIPS", 2026, True, ())}
    assert sum(len(p.sources) for p in papers) == 76


def test_an_untitled_abstract_takes_its_title_keeps_its_bookmark_and_id_and_gives_the_title_back(tmp_path):
    remove("bundled")
    (tmp_path / "a.txt").write_text(f"ICML 2026 Papers\n\n{UNTITLED}\n")
    add(tmp_path / "a.txt")
    before = bookmark(query="larch")
    told = add(write(tmp_path / "b.jsonl", [TITLED, *many(2), {"title": " "}]))
    assert told == "b.jsonl: read 3 records, 2 new papers, 1 merged, 1 skipped; " + (
        "3 with a title, 3 with an abstract, 3 with authors, 0 with a year"
    )
    with Library.open() as library:
        merged = library.find(before.id[:6])
    assert (merged.title, merged.title_derived, merged.authors) == (
        "Larch Plans Gardens",
        False,
        ("Ines Tavi",),
    )
    assert (merged.venue, merged.sources, merged.mark.bookmarked) == ("ICML", ("a.txt", "b.jsonl"), True)
    remove("b.jsonl")
    assert [(p.id, p.title_derived, p.mark.bookmarked) for p in everything()] == [(before.id, True, True)]


@pytest.mark.parametrize("shared", [{"doi": "10.1234/same"}, {"abstract": UNTITLED}])
def test_different_papers_that_share_a_key_keep_their_own_ids_and_marks(tmp_path, shared):
    file = write(tmp_path / "p.jsonl", [paper("Counting Moths") | shared, paper("Weighing Bridges") | shared])
    bookmark(file, query="bridges")
    moths, bridges = everything(file)
    assert moths.id != bridges.id
    assert titles(everything(file, query="is:bookmarked")) == ["Weighing Bridges"]


def test_a_record_with_two_keys_joins_the_papers_that_have_one_each(tmp_path):
    records = [
        {"title": "Larch Plans Gardens", "doi": "10.1234/l"},
        {"abstract": UNTITLED},
        TITLED | {"doi": "10.1234/l"},
    ]
    assert titles(everything(write(tmp_path / "p.jsonl", records))) == ["Larch Plans Gardens"]


def test_a_bookmark_survives_a_deleted_cache_and_a_renamed_reordered_file(file, home):
    marked = bookmark(file, query="orchard")
    shutil.rmtree(home / "cache")
    file.unlink()
    renamed = write(file.with_name("other.jsonl"), PAPERS[::-1])
    assert [found.id for found in everything(renamed, query="is:bookmarked")] == [marked.id]


def test_a_bookmarked_paper_is_kept_when_its_file_is_gone_and_leaves_with_its_marks(file):
    add(file)
    marked = bookmark(query="orchard sensors")
    away = file.rename(file.with_name("away"))
    with Library.open() as library:
        assert "papers.jsonl" in library.warnings[0]
        [kept] = library.search("source:kept")
        assert (kept.id, kept.abstract, kept.sources) == (marked.id, marked.abstract, ("kept",))
    away.rename(file)
    assert everything(query="is:bookmarked")[0].sources == ("papers.jsonl",)
    remove(file)
    with Library.open() as library:
        library.change_marks([(library.find(marked.id), setting(bookmarked=False))])
    assert len(everything()) == 74


def test_a_paper_bookmarked_in_a_file_opened_once_is_in_the_library_but_not_in_other_files(file, tmp_path):
    everything()
    bookmark(file, query="orchard")
    assert titles(everything(query="is:bookmarked")) == TITLES[:1]
    assert everything(write(tmp_path / "other.jsonl", many(1)), query="is:bookmarked") == []


def test_many_marks_are_the_same_from_the_cached_pairing(tmp_path):
    file = write(tmp_path / "p.jsonl", many(300))
    with Library.open([file]) as library:
        library.change_marks([(found, setting(read=True, tags=("a",))) for found in library.search()[:200]])
    bookmark(file, query="lantern number 250")
    assert [len(everything(file, query=q)) for q in ("is:read", "tag:a", "is:bookmarked")] == [200, 200, 1]


def test_in_a_folder_what_is_no_paper_list_is_skipped_with_a_note(tmp_path):
    write(tmp_path / "deep/a.jsonl", PAPERS)
    (tmp_path / "scan.pdf").write_bytes(b"%PDF-1.7\n\x00\x01")
    for _ in ("fresh", "cached"):
        with Library.open([tmp_path]) as library:
            assert titles(library.search()) == TITLES
            assert ["scan.pdf" in warning for warning in library.warnings] == [True]


def test_a_source_that_cannot_be_read_is_not_listed(tmp_path):
    (tmp_path / "empty.txt").touch()
    for name in ("empty.txt", "missing.txt"):
        with pytest.raises(PapersError, match=name):
            add(tmp_path / name)
    with Library.open() as library:
        assert [(one.name, one.papers) for one in library.summaries()] == [("bundled", 74)]


def test_version_1_of_the_source_list_and_saved_searches_opens(home, file):
    config = home / "config/tui-papers"
    config.mkdir(parents=True)
    entry = {"source": str(file), "input_format": "json", "encoding": "utf-8"}
    (config / "sources.json").write_text(json.dumps({"version": 1, "sources": [entry]}))
    (config / "searches.json").write_text(json.dumps({"version": 1, "searches": {"fruit": "orchard"}}))
    assert titles(everything(query="saved:fruit")) == TITLES[:1]


@pytest.mark.parametrize("content", ['{"version": 2, "sources": []}', '{"version": 1, "sour', "[]"])
def test_a_newer_or_damaged_source_list_is_refused_untouched(home, file, content):
    path = home / "config/tui-papers/sources.json"
    path.parent.mkdir(parents=True)
    path.write_text(content)
    with pytest.raises(PapersError, match=r"sources\.json"):
        add(file)
    assert path.read_text() == content


def test_a_title_without_an_author_does_not_merge_across_venues(tmp_path):
    records = [{"title": "Editorial", "venue": venue, "year": 2020} for venue in ("Tides", "Moths", "Tides")]
    assert [found.venue for found in everything(write(tmp_path / "p.jsonl", records))] == ["Tides", "Moths"]


def test_a_folder_is_read_in_order_and_through_links(tmp_path):
    write(tmp_path / "in/b.jsonl", [paper("Second")])
    everything(tmp_path / "in")
    write(tmp_path / "in/a.jsonl", [paper("First")])
    write(tmp_path / "out/c.jsonl", [paper("Third")])
    (tmp_path / "in/link").symlink_to(tmp_path / "out")
    (tmp_path / "in/loop").symlink_to(tmp_path / "in")
    assert titles(everything(tmp_path / "in")) == ["First", "Second", "Third"]


def test_sources_of_one_name_are_told_apart_by_their_folders(tmp_path):
    files = [write(tmp_path / name / "refs.jsonl", [paper(f"In {name}")]) for name in "xy"]
    assert titles(everything(*files, query="source:y/refs.jsonl")) == ["In y"]
    assert titles(everything(*files, query=f"source:{files[0]}")) == ["In x"]


def test_a_path_that_cannot_even_be_looked_up_is_named():
    with pytest.raises(PapersError, match="x" * 300):
        everything("x" * 300)


def test_a_file_under_another_name_is_the_same_source(file, tmp_path):
    (other_name := tmp_path / "PAPERS.JSONL").hardlink_to(file)  # as where letter case is ignored
    run("add", file)
    assert "already listed" in run("add", other_name).stderr
    assert "removed" in run("remove", other_name).stderr
    assert "papers.jsonl" not in run("sources").stdout.lower()
