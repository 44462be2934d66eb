"""The PDF of a paper that is read from its web page, fetched from a server on loopback."""

import json

import pytest

from tests.downloads.loopback import Reply
from tests.fulltext import page_and_pdf
from tests.fulltext.page_and_pdf import BLUE, GREEN, PAGE_PATH, PDF_PATH, RED, page, pdf, pdf_requests
from tests.fulltext.test_web_pictures import colour_at
from tests.samples import run, write
from tui_papers.core.errors import FullTextError
from tui_papers.core.progress import ignore_progress
from tui_papers.library import Library


@pytest.fixture
def file(tmp_path, pauses, server):
    page_and_pdf.serve(server)
    return write(tmp_path / "papers.jsonl", [page_and_pdf.RECORD])


def colour_of(library, name):
    paper = library.search("owls")[0]
    document = library.full_texts.read(paper, ignore_progress)
    document = library.full_texts.with_picture_of(paper, document, name, ignore_progress)
    return colour_at(Library.picture_png(document, name, ignore_progress))


def test_the_pdf_of_the_pages_version_is_fetched_once_and_only_for_what_the_page_lacks(library, server):
    assert colour_of(library, "figure 1") == GREEN and pdf_requests(server) == []
    assert [colour_of(library, f"figure {number}") for number in (2, 2, 1)] == [BLUE, BLUE, GREEN]
    assert pdf_requests(server) == [PDF_PATH]


def test_an_image_that_is_not_here_yet_is_taken_from_the_pdf_that_is(library, server):
    assert (colour_of(library, "figure 2"), colour_of(library, "figure 1")) == (BLUE, RED)
    assert [request.path for request in server.requests] == [PAGE_PATH, PDF_PATH]


@pytest.mark.parametrize(
    ("stamp", "path"), [('<base href="/html/2401.01234v3/">', "2401.01234v3"), ("", "2401.01234")]
)
def test_other_ways_to_know_the_version(library, server, stamp, path):
    server.serve(PAGE_PATH, page(stamp))
    server.serve(f"/arxiv.org/pdf/{path}", pdf())
    assert colour_of(library, "figure 2") == BLUE


def test_the_text_and_the_json_stay_the_pages(library, file, tmp_path, start):
    def printed(*options):
        return start("read", "2401.01234", "--in", str(file), *options).communicate()[0]

    before = printed("--json")
    printed("--picture", "fig 2", "-o", str(tmp_path / "sky.png"))
    assert colour_at((tmp_path / "sky.png").read_bytes()) == BLUE
    assert printed("--json") == before and "moon" in before
    assert {(each["page"], each["box"]) for each in json.loads(before)["floats"]} == {(None, None)}


def test_fetch_keeps_the_pdf_only_if_the_page_lacks_something_and_removal_deletes_it(library, server, home):
    papers = list(library.search("owls"))
    assert not next(library.full_texts.read_all(papers, ignore_progress)).missing_images
    server.requests.clear()
    assert colour_of(library, "figure 2") == BLUE and server.requests == []
    library.full_texts.remove(papers[0])
    assert not list(home.rglob("*.pdf"))
    server.serve(PAGE_PATH, page().replace("sky.svg", "face.png").replace("image/svg+xml", "image/png"))
    assert not next(library.full_texts.read_all(papers, ignore_progress)).missing_images
    assert pdf_requests(server) == []


@pytest.mark.parametrize(("reply", "reason"), [(Reply(status=403), "403"), (b"%PDF-1.4 cut", "damaged")])
def test_a_pdf_that_fails_is_reported_and_not_kept(library, server, reply, reason):
    server.serve(PDF_PATH, reply, reply, pdf())
    (document,) = library.full_texts.read_all(list(library.search("owls")), ignore_progress)
    assert "its PDF" in document.missing_images and reason in document.missing_images
    with pytest.raises(FullTextError, match=reason):
        colour_of(library, "figure 2")
    assert colour_of(library, "figure 2") == BLUE


def test_a_float_that_the_pdf_lacks_is_not_guessed(library, server):
    server.serve(PAGE_PATH, page().replace("The sky at dusk in January", "Tracks of voles"))
    with pytest.raises(FullTextError, match="figure 2: it was not found in the PDF"):
        colour_of(library, "figure 2")


def test_an_attached_page_of_another_version_gets_its_own_pdf(library, server, tmp_path):
    colour_of(library, "figure 2")
    server.serve("/arxiv.org/pdf/2401.01234v1", pdf() + b"\n")
    (tmp_path / "first.html").write_text(page().replace("v2", "v1"))
    library.full_texts.attach(library.search("owls")[0], tmp_path / "first.html", ignore_progress)
    assert colour_of(library, "figure 2") == BLUE
    assert pdf_requests(server) == [PDF_PATH, "/arxiv.org/pdf/2401.01234v1"]


def test_a_saved_page_of_an_unknown_version_takes_no_stored_pdf_and_no_preprint(library, server, tmp_path):
    colour_of(library, "figure 2")
    server.serve(PDF_PATH.removesuffix("v2"), pdf())
    (tmp_path / "journal.html").write_text(page(""))
    library.full_texts.attach(library.search("owls")[0], tmp_path / "journal.html", ignore_progress)
    with pytest.raises(FullTextError, match="does not say which version"):
        colour_of(library, "figure 2")
    assert pdf_requests(server) == [PDF_PATH]


def test_an_attached_page_does_not_take_the_pdf_that_it_overrides(tmp_path, server):
    (tmp_path / "owls.html").write_text(page(""))
    (tmp_path / "draft.pdf").write_bytes(pdf())
    (tmp_path / "a.bib").write_text("@misc{a, title={Owls in Winter}, file={draft.pdf}}")
    with Library.open([tmp_path / "a.bib"]) as library:
        library.full_texts.attach(library.search("owls")[0], tmp_path / "owls.html", ignore_progress)
        with pytest.raises(FullTextError, match="does not say which version"):
            colour_of(library, "figure 2")


def test_a_page_that_is_fetched_again_gets_the_pdf_of_its_new_version(library, server):
    colour_of(library, "figure 2")
    server.serve(PAGE_PATH, page().replace("v2", "v3"))
    server.serve("/arxiv.org/pdf/2401.01234v3", pdf() + b"\n")
    library.full_texts.remove(library.search("owls")[0])
    assert colour_of(library, "figure 2") == BLUE
    assert pdf_requests(server) == [PDF_PATH, "/arxiv.org/pdf/2401.01234v3"]


def test_a_pdf_that_comes_after_its_page_was_removed_is_not_kept(library, home):
    paper = library.search("owls")[0]
    document = library.full_texts.read(paper, ignore_progress)
    library.full_texts.remove(paper)
    with pytest.raises(FullTextError, match="removed meanwhile"):
        library.full_texts.with_pdf(paper, document, ignore_progress)
    assert not list(home.rglob("*.pdf"))


def test_a_page_that_an_earlier_release_fetched_gets_its_pdf_and_stays_the_text(library, server, home):
    paper = library.search("owls")[0]
    library.full_texts.read(paper, ignore_progress)
    [listing] = home.rglob("papers/papers.json")
    content = json.loads(listing.read_text())
    content["papers"] = [{key: content["papers"][0][key] for key in ("keys", "title", "file", "attached")}]
    listing.write_text(json.dumps(content))
    assert colour_of(library, "figure 2") == BLUE and pdf_requests(server) == [PDF_PATH]
    assert library.full_texts.read(paper, ignore_progress).is_web_page


def test_a_pdf_that_the_source_names_beside_the_page_needs_no_network(tmp_path, server):
    (tmp_path / "owls.html").write_text(page(""))
    (tmp_path / "owls.pdf").write_bytes(pdf())
    (tmp_path / "a.bib").write_text("@misc{a, title={Owls in Winter}, file={owls.html;owls.pdf}}")
    with Library.open([tmp_path / "a.bib"]) as library:
        assert colour_of(library, "figure 2") == BLUE and server.requests == []


def test_a_saved_page_that_belongs_to_no_paper_fetches_nothing(tmp_path, server):
    (tmp_path / "owls.html").write_text(page())
    done = run("read", tmp_path / "owls.html", "--picture", "table 1", "-o", tmp_path / "out.png")
    assert done.returncode == 2 and "name the paper's PDF, or its id" in done.stderr
    assert server.requests == []


@pytest.mark.parametrize(
    "sign",
    [
        '<div class="ltx_document"><span class="ltx_ERROR">Conversion to HTML had a Fatal error.</span></div>',
        '<span class="ltx_ref ltx_missing_citation">sample1999</span>' * 5,
    ],
    ids=["failed conversion", "no references"],
)
def test_a_damaged_page_is_read_only_if_there_is_no_pdf_and_then_says_so(library, server, sign):
    paper = library.search("owls")[0]
    server.serve(PAGE_PATH, page().replace("</article>", f"</article>{sign}"))
    document = library.full_texts.read(paper, ignore_progress)
    assert "moon" in document.text and "may be cut short" in document.notice
    library.full_texts.remove(paper)
    server.serve(PDF_PATH.removesuffix("v2"), pdf())
    document = library.full_texts.read(paper, ignore_progress)
    assert not document.is_web_page and not document.notice
