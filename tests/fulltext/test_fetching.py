"""Fetching, storing and attaching full texts, against a server on loopback."""

import json

import pytest

from tests.downloads.loopback import Reply
from tests.fulltext.services import Services
from tests.fulltext.typesetting import PAGE, drawn, line
from tests.samples import run, write
from tests.ui import shell
from tui_papers.core.errors import FullTextError
from tui_papers.core.progress import ignore_progress
from tui_papers.downloads import private_hosts
from tui_papers.fulltext.document import Block

PDF = drawn(line("Hawks hunt by day over the open fields of the north.", 72, 600))
HTML, ARXIV_PDF, OWN_PDF = "/arxiv.org/html/2401.01234", "/arxiv.org/pdf/2401.01234", "/example.org/hawks.pdf"
PAPERS = [
    {"title": "Snow as a Filter of Sound", "authors": ["Eve Placeholder"], "arxiv": "2401.01234"},
    {
        "title": "Hawks",
        "authors": ["Bo Sample"],
        "url": "https://example.org/hawks",
        "pdf": "https://example.org/hawks.pdf",
    },
    {"title": "The Acoustic Mirage: Under Deep Snow", "authors": ["Fay Specimen"]},
]


@pytest.fixture
def file(tmp_path, pauses):
    return write(tmp_path / "papers.jsonl", PAPERS)


def read(library, title):
    return library.full_texts.read(library.search(f"title:{title}")[0], ignore_progress)


def asked(server):
    return [request.path for request in server.requests]


def test_nothing_is_fetched_until_asked_for_and_then_only_once(library, server):
    server.serve(HTML, PAGE.read_bytes())
    assert len(library.search("has:pdf")) == 2 and library.search("text:feathers") == []
    assert asked(server) == []
    assert read(library, "filter") == read(library, "filter")
    assert asked(server) == [HTML]
    assert [paper.arxiv for paper in library.search("text:feath")] == ["2401.01234"]
    assert len(library.search("-text:feathers")) == 2


@pytest.mark.parametrize("damage", [b"", b"not a database" * 99])
def test_a_fetched_paper_outlives_the_cache(library, server, home, damage):
    server.serve(OWN_PDF, PDF)
    read(library, "hawks")
    (home / "cache/tui-papers/full-texts.sqlite").write_bytes(damage)
    assert len(library.search('text:"open fields"')) == 1
    assert asked(server) == [OWN_PDF]


@pytest.mark.parametrize("reply", [Reply(status=404), "<html><p>No HTML for this paper.</p></html>"])
def test_without_html_arxivs_pdf_serves(library, server, reply):
    server.serve(HTML, reply)
    server.serve(ARXIV_PDF, PDF)
    assert "Hawks hunt" in read(library, "filter").text


def test_each_sites_pace_is_kept(library, server, pauses):
    server.serve(HTML, PAGE.read_bytes())
    for _ in range(2):
        library.full_texts.remove(library.search("title:filter")[0])
        read(library, "filter")
    assert 5 < max(pauses) <= 15


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (Reply(status=403), "wants a sign-in"),
        (Reply("<!DOCTYPE html><html>Log in</html>"), "perhaps a sign-in"),
        (Reply(drawn("0 0 9 9 re f")), "scan"),
        (Reply(b"%PDF-1.4 and no more"), "damaged"),
        (Reply(PDF, headers={"Content-Length": 200 << 20}), "limit of 100 MB"),
    ],
)
def test_a_failure_says_why_offers_the_link_and_keeps_nothing(library, server, reply, reason):
    server.serve(OWN_PDF, reply)
    with pytest.raises(
        FullTextError, match=f"^Hawks: .*{reason}.*; open https://example.org/hawks, or attach"
    ):
        read(library, "hawks")
    assert library.full_texts.local_files() == {}


def test_a_redirect_from_a_public_host_never_reaches_a_private_one(
    library, server, start_server, monkeypatch
):
    inside = start_server()
    server.serve(OWN_PDF, Reply(status=302, headers={"Location": inside.serve("/a.pdf", PDF)}))
    with monkeypatch.context() as patch:
        patch.setattr(
            private_hosts, "_peer", lambda _: "example.org"
        )  # Our first server passes for a public one.
        with pytest.raises(FullTextError, match="redirects to a private address"):
            read(library, "hawks")
    assert inside.requests == []
    assert "Hawks hunt" in read(library, "hawks").text  # Within one's own network, it may.


@pytest.mark.parametrize(
    ("entry", "title"),
    [
        ("Anon. Another name. CoRR, abs/2401.01234, 2024.", "Snow as a Filter of Sound"),
        ("F. Specimen, “The acoustic mirage: under deep snow,” in Proc. Owls, 2022.", PAPERS[2]["title"]),
        ("G. Other (2022) The acoustic mirage: under deep snow. Owls 1:2", None),
    ],
)
def test_a_reference_finds_its_paper_in_the_library(library, entry, title):
    paper = library.find(library.full_texts.cited(Block("reference", entry)))
    assert (paper and paper.title) == title


def test_fetch_goes_on_after_a_failure_and_read_prints_what_came(file, server, start):
    server.serve(HTML, PAGE.read_bytes())
    Services(server)
    fetch = start("fetch", "--in", str(file))
    summary = "1 paper on this machine (1 preprint), 1 failed, 1 without a link or an open copy.\n"
    assert fetch.communicate()[1].endswith(summary) and fetch.returncode == 2
    printed = shell.run("read", "2401.01234", "--in", file)
    assert "\n## 2.1 Feathers and Their Angles\n" in printed and "\nBarn owl            12  81.5\n" in printed
    drawings_pdf = HTML.replace("/html/", "/pdf/")  # The page's figure is an SVG drawing.
    assert [path for path in asked(server) if "?" not in path] == [HTML, drawings_pdf, OWN_PDF]


def test_read_takes_a_file_and_names_what_it_cannot_find(file, tmp_path):
    (tmp_path / "mine.pdf").write_bytes(PDF)
    assert (
        "Hawks hunt" in json.loads(shell.run("read", tmp_path / "mine.pdf", "--json"))["sections"][0]["text"]
    )
    with pytest.raises(FullTextError, match="cannot be opened"):
        shell.run("read", "gone.pdf")
    assert run("read", "ffff", "--in", file).returncode == 1


def test_attach_copies_a_file_replaces_it_only_by_force_and_removes_it(file, tmp_path):
    paper, mine = ("2401.01234", "--in", file), tmp_path / "mine.pdf"
    with pytest.raises(FullTextError, match="neither a PDF nor an HTML"):
        shell.run("attach", *paper, file)
    mine.write_bytes(PDF)
    shell.run("attach", *paper, mine)
    mine.unlink()
    refused = run("attach", *paper, PAGE)
    assert refused.returncode == 2 and "--force" in refused.stderr
    assert "Hawks hunt" in shell.run("read", *paper)
    shell.run("attach", *paper, PAGE, "--force")
    assert "Feathers" in shell.run("read", *paper)
    assert "Removed" in run("attach", *paper, "--remove").stderr
    assert shell.listed("text:feathers", "--in", file) == []
