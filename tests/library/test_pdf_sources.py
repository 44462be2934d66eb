"""PDFs as sources: listing, merging, marking and reading them once."""

import os

import pytest

from tests.fulltext.first_pages import ABSTRACT, LOCK, TITLE, front, pdf, scan, text
from tests.samples import listed, run, titles
from tui_papers import Library, PapersError
from tui_papers.core.progress import ignore_progress
from tui_papers.fulltext import limits
from tui_papers.marks.edits import setting
from tui_papers.storage import processes
from tui_papers.storage.directories import Directories

DOI = "10.5555/owl.2021.17"
OWLS = pdf(front() + text(f"Tides (2021) 3:17 DOI {DOI}", 50, 8))
BATS = pdf(front("Bats See Moths in the Dark", "Ana Reed", abstract=""))


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "Papers").mkdir()
    (tmp_path / "Papers" / "owls.pdf").write_bytes(OWLS)
    return tmp_path / "Papers"


@pytest.fixture
def files_read(monkeypatch):
    """The names of the files that are handed to a child process."""
    names, call = [], processes.Worker.call

    def noting(worker, path, *rest, **options):
        names.append(os.path.basename(path))
        return call(worker, path, *rest, **options)

    monkeypatch.setattr(processes.Worker, "call", noting)
    return names


def papers(*paths, query=""):
    with Library.open(paths) as library:
        return library.search(query)


def add(path):
    with Library() as library:
        if "bundled" in [source.source for source in library.sources]:
            library.loader.remove_source("bundled", ignore_progress)
        return library.loader.add_source(str(path), ignore_progress, print)


def bookmark(*paths, query=""):
    with Library.open(paths) as library:
        [paper] = library.search(query)
        library.change_marks([(paper, setting(bookmarked=True))])
        return paper


def test_a_pdf_is_a_paper_that_opens(folder):
    with Library.open(folder / "owls.pdf") as library:
        [paper] = library.search("has:pdf snow")
        assert (paper.title, paper.authors, paper.abstract) == (TITLE, ("Ida Moss", "Tom Fenn"), ABSTRACT)
        assert (paper.year, paper.doi, paper.sources) == (2021, DOI, ("owls.pdf",))
        assert "Many hunters" in " ".join(
            block.text for block in library.full_texts.read(paper, ignore_progress).blocks
        )


def test_a_pdf_is_known_by_its_content_also_in_a_pipe(folder):
    (folder / "2101.01234v2").write_bytes(BATS)
    (folder / "SCAN.PDF").write_bytes(scan())
    assert titles(papers(folder)) == ["Bats See Moths in the Dark", "SCAN", TITLE]
    assert [paper["title"] for paper in listed("--in", "-", input=OWLS.decode("ascii"))] == [TITLE]


def test_each_file_is_read_once_wherever_it_moves(folder, files_read):
    papers(folder)
    (folder / "old").mkdir()
    (folder / "owls.pdf").rename(folder / "old" / "renamed.pdf")
    (folder / "bats.pdf").write_bytes(BATS)
    assert titles(papers(folder, query="source:Papers/old")) == [TITLE]
    assert papers(folder / "old")[0].files == (str(folder / "old" / "renamed.pdf"),)
    assert files_read == ["owls.pdf", "bats.pdf"]


def test_a_damaged_cache_is_made_again(folder):
    papers(folder)
    [cache] = Directories.of_user().cache.glob("pdfs-*")
    cache.write_bytes(b"junk" * 5000)
    assert titles(papers(folder / "owls.pdf")) == [TITLE]


def test_bad_files_are_skipped_with_a_reason_and_few_are_named(folder):
    bad = {
        "a": b"",
        "b": b"<html>Sign in",
        "c": b"%PDF-1.7\n" + b"\xff" * 99,
        "d": pdf(front(), trailer=LOCK),
    }
    for name, content in (bad | {f"e{number}": b"" for number in range(30)}).items():
        (folder / f"{name}.pdf").write_bytes(content)
    (folder / "slides.pdf").write_bytes(OWLS.replace(b"612 792", b"999 792"))
    with Library.open(folder) as library:
        assert titles(library.search()) == [TITLE, "slides"]
        reasons = [warning.rpartition(": ")[2] for warning in library.warnings]
    assert reasons[:4] == [
        "it is empty",
        "it is a web page, not a PDF",
        "it is a damaged PDF",
        "it is encrypted",
    ]
    assert reasons[5:] == ["skipped 29 more files; `tui-papers sources` names more"]
    with pytest.raises(PapersError, match=r"d\.pdf: it is encrypted"):
        add(folder / "d.pdf")


def test_a_file_that_takes_too_long_costs_only_itself(folder, monkeypatch):
    monkeypatch.setattr(limits, "FIRST_PAGES_SECONDS", -1)
    with pytest.raises(PapersError, match="take more than the limit"):
        papers(folder)
    monkeypatch.setattr(limits, "FIRST_PAGES_SECONDS", 60)
    (folder / "bats.pdf").write_bytes(BATS)
    assert titles(papers(folder)) == ["Bats See Moths in the Dark"]


def test_a_child_that_dies_is_replaced(folder, monkeypatch):
    call = processes.Worker.call

    def dying(worker, path):
        if path.endswith("crash.pdf"):
            worker.kill()
        return call(worker, path)

    monkeypatch.setattr(processes.Worker, "call", dying)
    (folder / "bats.pdf").write_bytes(BATS)
    (folder / "crash.pdf").write_bytes(scan())
    with Library.open(folder) as library:
        assert (library.size, len(library.warnings)) == (2, 1)


@pytest.mark.parametrize(
    "fields",
    [
        f"title={{{TITLE.lower()}}}, author={{Moss, I.}}",
        f"title={{Hearing in owls}}, author={{Moss, I.}}, doi={{{DOI}}}",
        "title={Quite another name}, author={Lund, Bo}, file={:owls.pdf:PDF}",
    ],
)
@pytest.mark.parametrize("is_pdf_first", [True, False])
def test_an_entry_and_its_pdf_are_one_paper_and_the_entry_wins(folder, fields, is_pdf_first):
    if is_pdf_first:
        bookmark(folder)
    (folder / "refs.bib").write_text(f"@article{{key, {fields}, journal={{Tides}}, year=2021}}")
    [entry], [paper] = papers(folder / "refs.bib"), papers(folder)
    assert (paper.title, paper.authors, paper.venue) == (entry.title, entry.authors, "Tides")
    assert (paper.files, paper.mark.bookmarked) == ((str(folder / "owls.pdf"),), is_pdf_first)
    assert paper.abstract == (ABSTRACT if entry.title == TITLE.lower() else "")


def test_two_entries_that_name_one_volume_stay_two(folder):
    entries = (
        f"@incollection{{{name}, title={{On {name}}}, author={{A {name}}}, file={{owls.pdf}}}}"
        for name in ("Elm", "Oak")
    )
    (folder / "refs.bib").write_text("\n".join(entries))
    assert titles(papers(folder)) == ["On Elm", "On Oak"]


def test_a_kept_record_wins_over_a_pdf_that_comes_later(folder, tmp_path):
    (tmp_path / "a.bib").write_text(
        f"@article{{a, title={{{TITLE}}}, author={{Moss, I.}}, journal={{Tides}}}}"
    )
    bookmark(tmp_path / "a.bib")
    add(folder)
    assert [(paper.venue, bool(paper.files)) for paper in papers()] == [("Tides", True)]


def test_a_scan_keeps_its_mark_and_id_when_it_is_renamed_or_annotated(folder):
    (folder / "scan.pdf").write_bytes(scan())
    add(folder)
    before = bookmark(query="scan")
    (folder / "old").mkdir()
    (folder / "old" / "Moss 1974.pdf").write_bytes(scan() + b"\n% annotated")
    (folder / "scan.pdf").write_bytes(scan("20"))
    assert [(paper.title, paper.id) for paper in papers(query="is:bookmarked")] == [("Moss 1974", before.id)]
    assert len(papers()) == 3


def test_scans_with_one_name_stay_apart(folder):
    (folder / "old").mkdir()
    (folder / "scan.pdf").write_bytes(scan())
    (folder / "old" / "scan.pdf").write_bytes(scan("20"))
    assert titles(papers(folder)) == [TITLE, "scan", "scan"]


def test_a_new_file_arrives_in_the_inbox_of_an_open_library(folder):
    add(folder)
    with Library.open() as library:
        assert not library.loader.sources_have_changed()
        (folder / "owls.pdf").rename(folder / "moved.pdf")
        (folder / "bats.pdf").write_bytes(BATS)
        assert [library.loader.sources_have_changed() for _ in range(3)] == [False, True, False]
        library.loader.reload_sources(ignore_progress)
        assert titles(library.search("is:inbox")) == ["Bats See Moths in the Dark"]


def test_a_large_folder_shows_its_first_papers_at_once(folder, files_read):
    for number in range(50):
        (folder / f"{number}.pdf").write_bytes(scan(f"{number:02x}"))
    with Library() as library:
        library.load([folder], allow_preview=True)
        assert (library.is_preview, library.size) == (True, 24)
        library.loader.reload_sources(ignore_progress)
        assert library.size == len(files_read) == 51


def test_no_path_leaves_the_machine(folder, tmp_path):
    add(folder)
    bookmark()
    (tmp_path / "shared").mkdir()
    assert run("sync", tmp_path / "shared").returncode == 0
    texts = [path.read_text() for path in (tmp_path / "shared").rglob("*") if path.is_file()]
    texts += [run("export", "--format", name).stdout for name in ("bibtex", "ris", "csv")]
    assert sum(TITLE.split()[0] in one for one in texts) >= 4
    assert not any("owls.pdf" in one or str(tmp_path) in one for one in texts)
