"""Fetching the abstract that a kept paper lacks."""

import json

import pytest

from tests.downloads import replies
from tests.downloads.by_id import EFETCH, ESEARCH, csl, datacite, openalex_work, pubmed, serve_doi
from tests.downloads.loopback import Reply
from tests.fulltext.first_pages import front, pdf, text
from tests.ui.driving import window
from tui_papers import Library, PapersError
from tui_papers.core.progress import ignore_progress
from tui_papers.downloads import waiting
from tui_papers.marks.edits import setting

pytestmark = pytest.mark.usefixtures("pauses")


def kept(tmp_path, *fields):
    """A file with one bookmarked paper for each text of fields."""
    entries = (
        f"@article{{k{n}, title={{Paper {n}}}, author={{Moss, Ida}}, {own}}}\n"
        for n, own in enumerate(fields, 1)
    )
    (tmp_path / "a.bib").write_text("".join(entries))
    with Library.open(tmp_path / "a.bib") as library:
        library.change_marks([(paper, setting(bookmarked=True)) for paper in library.search()])
    return tmp_path / "a.bib"


def fetch(bib):
    warnings = []
    with Library.open(bib) as library:
        list(library.fetch_abstracts(library.search(), ignore_progress, warnings.append))
        if library.loader.sources_have_changed():
            library.loader.reload_sources(ignore_progress)
        return [paper.abstract for paper in library.search()], warnings


def test_it_is_asked_of_each_service_in_turn_and_stays(server, tmp_path):
    serve_doi(server, 1)
    server.serve("/doi.org/10.1000/2", csl(2, abstract=False))
    server.serve(ESEARCH, json.dumps({"esearchresult": {"idlist": ["2"]}}))
    server.serve(EFETCH, pubmed([2]))
    bib = kept(tmp_path, "doi={10.1000/1}", "doi={10.1000/2}")
    assert fetch(bib) == (["Abstract 1.", "Findings 2."], [])
    bib.write_text(bib.read_text() + "@article{c, title={Another}}")
    with Library.open(bib) as library:
        assert [paper.title for paper in library.search("abstract:findings")] == ["Paper 2"]


def test_a_search_by_title_takes_only_the_same_paper(server, tmp_path):
    found = {"message": {"items": [json.loads(csl(number)) for number in (7, 1)]}}
    server.serve("/api.crossref.org/works", json.dumps(found))
    server.serve(replies.API, replies.matches(8))
    assert fetch(kept(tmp_path, "", "")) == (["Abstract 1.", ""], ["no abstract was found for Paper 2"])


def test_a_service_that_is_down_is_named_and_not_asked_again(server, tmp_path):
    server.serve("/api.crossref.org/works", Reply(status=503))
    server.serve(replies.API, replies.matches(8))
    with pytest.raises(PapersError, match=r"Crossref is busy or down .*; try again later"):
        fetch(kept(tmp_path, "", ""))
    assert server.statuses.count(503) == 4


def test_crossref_is_searched_once_a_second(server, tmp_path, pauses, monkeypatch):
    monkeypatch.setattr(waiting, "CROSSREF_INTERVAL", 1000)
    server.serve("/api.crossref.org/works", json.dumps({"message": {"items": []}}))
    server.serve(replies.API, replies.matches())
    fetch(kept(tmp_path, "", "", ""))
    assert sum(seconds > 900 for seconds in pauses) == 2


def test_other_services_stand_in_when_arxiv_refuses(server, tmp_path):
    server.serve(replies.API, Reply(status=406))
    server.serve("/doi.org/10.48550/arxiv.2612.00001", datacite(1))
    server.serve("/api.crossref.org/works", json.dumps({"message": {"items": []}}))
    server.serve("/api.openalex.org/works", json.dumps({"results": [openalex_work(9), openalex_work(2)]}))
    bib = kept(tmp_path, "eprint={2612.00001}, archiveprefix={arXiv}", "")
    assert fetch(bib) == (["Abstract 1.", "Abstract 2."], [])
    assert server.statuses.count(406) == 4


def test_from_the_shell(server, start, tmp_path):
    serve_doi(server, 1)
    with Library() as library:
        library.loader.add_source(str(kept(tmp_path, "doi={10.1000/1}")), ignore_progress, pytest.fail)
    assert "fetched the abstract of Paper 1" in start("refresh", "--abstracts").communicate(timeout=60)[1]
    with Library.open() as library:
        assert [paper.abstract for paper in library.search("is:bookmarked")] == ["Abstract 1."]
        assert "kept" not in [summary.name for summary in library.summaries()]


def test_the_app_fetches_one_on_request(server, tmp_path):
    serve_doi(server, 1)
    with window(kept(tmp_path, "doi={10.1000/1}")) as app:
        assert "press b first" in app.press("b").command("fetch a missing").screen
        assert "Abstract 1." not in app.press("b").screen
        assert "Abstract 1." in app.command("fetch a missing").screen


def test_a_pdf_is_completed_from_its_doi_without_a_bookmark(server, start, tmp_path):
    server.serve("/doi.org/10.5555/1", csl(1, abstract=False).replace("10.1000", "10.5555"))
    (tmp_path / "a.pdf").write_bytes(pdf(front() + text("doi:10.5555/1", 50, 8)))
    with Library() as library:
        library.loader.add_source(str(tmp_path / "a.pdf"), ignore_progress, pytest.fail)
    assert "fetched the record of Owls" in start("refresh", "--abstracts").communicate(timeout=60)[1]
    with Library.open() as library:
        [paper] = library.search("source:a.pdf")
        assert (paper.title, paper.venue, paper.year) == ("Paper 1", "Tides", 2021)
        assert library.full_texts.is_local(paper)
        assert not library.incomplete_pdfs()


def test_the_app_completes_a_preprint_from_its_stamp(server, tmp_path):
    server.serve(replies.API, replies.matches(1))
    stamp = "BT /F0 20 Tf 0 1 -1 0 35 230 Tm (arXiv:2612.00001v1  [cs.LG]  3 Dec 2026) Tj ET\n"
    (tmp_path / "a.pdf").write_bytes(pdf(stamp + front()))
    with window(tmp_path / "a.pdf") as app:
        screen = app.command("fetch a missing").screen
        assert "Fetched 1 record" in screen and "Owls Hear" not in screen
