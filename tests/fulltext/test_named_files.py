"""The files that a source names."""

from pathlib import Path

import pytest

from tests.fulltext.typesetting import PAGE, drawn, line
from tests.samples import run, write
from tests.ui import shell
from tui_papers import Library, writers
from tui_papers.core.errors import FullTextError
from tui_papers.core.progress import ignore_progress
from tui_papers.fulltext.named_files import paths


@pytest.mark.parametrize(
    ("field", "meant"),
    [
        (
            "Full Text:/z/storage/AB/Li - 2014 - Owls.pdf:application/pdf",
            "/z/storage/AB/Li - 2014 - Owls.pdf",
        ),
        (
            "Snapshot:files/1/a.html:text/html;PDF:files/2/b\\: c\\;d.pdf:application/pdf",
            "/refs/files/2/b: c;d.pdf",
        ),
        (":li2016.pdf:PDF", "/refs/li2016.pdf"),
        (":papers\\\\li.pdf:PDF", "/refs/papers/li.pdf"),
        (':home/ada/M{\\"{u}}ller{\\_}1.pdf:pdf', "/home/ada/Müller_1.pdf"),
        ("/z/a.html;/z/Owls: a study.pdf", "/z/Owls: a study.pdf"),
        ("file:///z/Owls%20at%20night.pdf", "/z/Owls at night.pdf"),
        ("internal-pdf://123/li.pdf", "/refs/mine.Data/PDF/123/li.pdf"),
        (":C$\\backslash$:/Users/ada/li.pdf:pdf", "/refs/C:/Users/ada/li.pdf"),
    ],
)
def test_each_programs_spelling(field, meant):
    assert meant in paths([field], Path("/refs/mine.bib"))


@pytest.mark.parametrize(
    "field", ["/z/notes.txt", "https://example.org/a.pdf", "//host/share/a.pdf", "file://host/a.pdf"]
)
def test_only_local_documents_are_named(field):
    assert paths([field], Path("/refs/mine.bib")) == ()


SOURCES = {
    "refs.bib": "@article{a, title={Owls}, author={Ada Example}, file={Snapshot:files/owls.html:text/html}}",
    "refs.ris": "TY  - JOUR\nTI  - Owls\nAU  - Example, Ada\nL1  - files/gone.pdf\nL1  - files/owls.html\nER  -\n",
    "refs.csv": "Title,Author,Abstract Note,File Attachments\n"
    "Owls,Ada Example,On owls.,files/gone.pdf; files/owls.html\n",
}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "files").mkdir()
    (tmp_path / "files/owls.html").write_bytes(PAGE.read_bytes())
    for name, text in SOURCES.items():
        (tmp_path / name).write_text(text)
    return tmp_path


@pytest.mark.parametrize("name", SOURCES)
def test_a_named_file_is_searched_and_read_without_the_network(folder, name, server):
    with Library.open(folder / name) as library:
        [paper] = library.search('has:pdf text:"ablation studies"')
        assert "acoustic mirage" in library.full_texts.read(paper, ignore_progress).text
        assert library.search("text:geometry") == []  # It stands only in a reference.
    assert server.requests == []


def test_a_missing_file_is_not_within_reach(folder):
    (folder / "files/owls.html").unlink()
    with Library.open(folder / "refs.bib") as library:
        assert library.search("has:pdf") == []
        with pytest.raises(FullTextError, match=r"not there .*files/owls\.html"):
            library.full_texts.read(library.search()[0], ignore_progress)


def test_a_named_file_that_is_no_document_is_not_shown(folder):
    (folder / "files/owls.html").write_text("a secret key\n" * 50)
    with Library.open(folder / "refs.bib") as library:
        assert library.search("text:secret") == []
        with pytest.raises(FullTextError, match="neither a PDF nor an HTML"):
            library.full_texts.read(library.search()[0], ignore_progress)


def test_paths_stay_out_of_exports_and_marks(folder):
    source = folder / "refs.ris"
    [paper] = shell.listed("--in", source)
    shell.run("mark", paper["id"], "--bookmark", "--in", source)
    untimed = writers.FORMATS.keys() - {"ics"}
    outputs = [shell.run("export", "--format", name, "--in", source) for name in untimed]
    outputs.append(shell.run("marks", "export", "-"))
    assert all("Owls" in output and "owls.html" not in output for output in outputs)


def test_a_download_cannot_name_a_file(folder, server):
    url = server.serve("/refs.bib", SOURCES["refs.bib"].replace("files/", f"{folder}/files/"))
    with Library.open() as library:
        library.loader.add_source(url, ignore_progress, ignore_progress)
        [paper] = library.search('title:"Owls" author:example')
        assert paper.files == () and library.search("has:pdf") == []


def test_attaching_another_papers_file_is_remarked(tmp_path):
    text = "Kites as weather stations can carry sensors to heights that masts never reach."
    (tmp_path / "a.pdf").write_bytes(drawn("".join(line(text, 72, 700 - 12 * row) for row in range(12))))
    titles = {"10.1000/a": "Kites as Weather Stations", "10.1000/b": "Migration of Tawny Owls"}
    source = write(tmp_path / "list.jsonl", [{"doi": doi, "title": title} for doi, title in titles.items()])
    said = [run("attach", doi, tmp_path / "a.pdf", "--in", source).stderr for doi in titles]
    assert ["right one" in text for text in said] == [False, True]
