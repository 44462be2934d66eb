"""Adding papers by DOI and PubMed id."""

import json

import pytest

from tests.downloads import replies
from tests.downloads.by_id import EFETCH, csl, pubmed, serve_doi
from tests.downloads.loopback import Reply
from tui_papers import Library, PapersError
from tui_papers.core.progress import ignore_progress
from tui_papers.downloads import identifiers

pytestmark = pytest.mark.usefixtures("pauses")
SICI = "10.1002/(sici)1097-4571(199806)49:8<693::aid-asi4>3.0.co;2-0"


@pytest.fixture
def own():
    with Library() as library:
        library.loader.remove_source("bundled", ignore_progress)
        yield library


def add(library, spec, **reading):
    warnings = []
    library.loader.add_source(str(spec), ignore_progress, warnings.append, **reading)
    return warnings


def titles(library):
    return sorted(paper.title for paper in library.search())


@pytest.mark.parametrize(
    ("typed", "sources"),
    [
        ("10.1000/AB", ["doi:10.1000/ab"]),
        ("DOI: 10.1000/ab.", ["doi:10.1000/ab"]),
        ("https://dx.doi.org/10.1000%2Fab?via=mail", ["doi:10.1000/ab"]),
        ("<doi.org/10.1000/a(1)>", ["doi:10.1000/a(1)"]),
        (SICI, [f"doi:{SICI}"]),
        ("10.1000/a,b", ["doi:10.1000/a%2Cb"]),
        ("doi:10.1000/a,10.1000/b; https://doi.org/10.1000/A,", ["doi:10.1000/a,10.1000/b"]),
        ("1911.05722, 2305.18290v2", ["arxiv:1911.05722,2305.18290v2"]),
        ("1999.12345", []),
        ("12345678", ["pmid:12345678"]),
        ("PMID: 7, 08", ["pmid:7,8"]),
        ("https://pubmed.ncbi.nlm.nih.gov/7/?from=x www.ncbi.nlm.nih.gov/pubmed/8", ["pmid:7,8"]),
        (
            "pmid:7,10.1000/a,12345678,arXiv:2401.12345",
            ["pmid:7,12345678", "doi:10.1000/a", "arxiv:2401.12345"],
        ),
        *(
            (other, [])
            for other in ("2024", "12345678.bib", "arxiv:2401.12345", "https://example.org/10.1000/a")
        ),
    ],
)
def test_ids_as_people_write_them(typed, sources):
    assert identifiers.in_text(typed) == sources


@pytest.mark.parametrize(
    "content",
    [
        b"10.1000/a\n12345678\n10.1000/b",
        b'\xef\xbb\xbfDOI;\r\n"10.1000/a";\r\n;\r\n12345678;\r\n"10.1000/b";\r\n',
        b"What to read next\n\n# first\n1. https://doi.org/10.1000/a\n2) PMID 12345678\n- doi:10.1000/b\n",
        "10.1000/a, 12345678.0\t10.1000/b\r\n".encode("utf-16"),
    ],
)
def test_a_file_of_ids_as_people_save_it(tmp_path, content):
    (tmp_path / "ids.txt").write_bytes(content)
    found = identifiers.in_file(str(tmp_path / "ids.txt"), None, pytest.fail)
    assert found == ["doi:10.1000/a,10.1000/b", "pmid:12345678"]


@pytest.mark.parametrize("papers", [1, 2, 30])
def test_titles_with_their_links_are_no_list_of_ids(tmp_path, papers):
    (tmp_path / "list.txt").write_text("On the tides\nhttps://doi.org/10.1000/a\n\n" * papers)
    assert identifiers.in_file(str(tmp_path / "list.txt"), None, pytest.fail) == []


def test_too_long_a_list_is_refused_before_any_request(own, server, tmp_path):
    (tmp_path / "ids.txt").write_text("".join(f"10.1000/{n}\n" for n in range(identifiers.MAX_IDS + 1)))
    with pytest.raises(PapersError, match="over 10,000 ids"):
        add(own, tmp_path / "ids.txt")
    assert server.requests == []


def test_a_doi_is_negotiated_through_a_redirect(server, store):
    server.serve(
        "/doi.org/10.1000/1", Reply(status=302, headers={"Location": server.serve("/agency", csl(1))})
    )
    store.fetch("doi:10.1000/1")
    [paper] = store.records("doi:10.1000/1")
    assert (paper.title, paper.authors, paper.year, paper.venue) == ("Paper 1", ("Ida Moss",), 2021, "Tides")
    assert (paper.url, paper.kind) == ("https://doi.org/10.1000/1", "article")
    assert {request.headers["Accept"] for request in server.requests} == {
        "application/vnd.citationstyles.csl+json"
    }


def test_openalex_fills_in_an_abstract_and_its_refusal_costs_no_paper(server, store):
    for number in (1, 2, 3):
        server.serve(f"/doi.org/10.1000/{number}", csl(number, abstract=False))
    work = {"title": "Paper 1", "abstract_inverted_index": {"rise.": [1], "Tides": [0]}}
    server.serve("/api.openalex.org/works/doi:10.1000/1", json.dumps(work))
    server.serve("/api.openalex.org/works/doi:10.1000/2", Reply(status=403))
    store.fetch(spec := "doi:10.1000/1,10.1000/2,10.1000/3")
    assert [paper.abstract for paper in store.records(spec)] == ["Tides rise.", "", ""]
    assert len(server.requests) == 5 and "OpenAlex gave no abstracts" in store.warnings[0]


@pytest.mark.parametrize(
    "reply", [Reply(status=204), Reply(status=406), replies.SIGN_IN, '{"DOI": "10.1000/2"}']
)
def test_a_doi_without_details_is_named_and_the_rest_come(server, store, reply):
    serve_doi(server, 1, 3)
    server.serve("/doi.org/10.1000/2", reply)
    store.fetch(spec := "doi:10.1000/1,10.1000/2,10.1000/3")
    assert store.numbers(spec) == [1, 3] and "no details are published for 10.1000/2;" in store.warnings[0]


def test_a_list_that_is_cut_short_is_completed_by_a_refresh(server, store, pauses):
    serve_doi(server, 1, 3)
    server.serve("/doi.org/10.1000/2", *[Reply(status=503)] * 4, csl(2))
    store.fetch(spec := "doi:10.1000/1,10.1000/2,10.1000/3")
    assert store.numbers(spec) == [1] and "2 of the DOIs were not looked up" in store.warnings[0]
    server.requests.clear()
    pauses.clear()
    store.fetch(spec)
    assert sorted(store.numbers(spec)) == [1, 2, 3] and len(server.requests) == 2 and sum(pauses) == 0.2


def test_pubmed_is_asked_two_hundred_at_a_time(server, store, pauses):
    server.serve(EFETCH, pubmed(range(1, 202)))
    store.fetch(spec := "pmid:" + ",".join(map(str, range(1, 202))))
    assert store.numbers(spec) == list(range(1, 202)) and len(server.requests) == 2 and sum(pauses) > 1 / 3


def test_an_error_from_pubmed_is_not_taken_for_an_unknown_id(server, store):
    server.serve(EFETCH, "<eFetchResult><ERROR>Backend failed</ERROR></eFetchResult>")
    assert "try again later" in store.failure("pmid:1")


@pytest.mark.parametrize(("spec", "message"), [("10.1000/9", "no paper 10.1000/9"), ("pmid:9", "no paper 9")])
def test_an_unknown_id_is_named_and_not_listed(own, server, spec, message):
    server.serve(EFETCH, pubmed([]))
    with pytest.raises(PapersError, match=message):
        add(own, spec)
    assert own.sources == []


def test_a_file_is_added_and_removed_and_what_is_wrong_in_it_is_named(own, server, tmp_path):
    serve_doi(server, 1, 2, 3)
    server.serve(EFETCH, pubmed([4]))
    file = tmp_path / "ids.txt"
    file.write_text("10.1000/1\n10.1000/2\n10.100\n10.1000/3\n10.1000/9\npmid:4\npmid:5\n")
    assert add(own, file) == [
        f"{file}:3: skipped '10.100', which is no DOI or PubMed id",
        "doi:10.1000/1+3: doi.org has no paper 10.1000/9; check the DOI",
        "pmid:4,5: PubMed has no paper 5; check the id",
    ]
    assert titles(own) == ["Paper 1", "Paper 2", "Paper 3", "Paper 4"]
    own.loader.remove_source("doi:10.1000/1+3", ignore_progress)
    assert titles(own) == ["Paper 4"]
    add(own, file)
    own.loader.remove_source(str(file), ignore_progress)
    assert own.sources == []


def test_one_site_s_failure_does_not_stop_the_other(own, server):
    server.serve(EFETCH, pubmed([4]))
    with pytest.raises(PapersError, match=r"no paper 10\.1000/9.*pmid:4: read 1 record"):
        add(own, "10.1000/9,pmid:4")
    assert titles(own) == ["Paper 4"]


def test_an_address_at_doi_org_that_is_listed_stays_an_address(own, home, monkeypatch):
    address, asked = "https://doi.org/10.1000/list", []
    listed = {"version": 1, "sources": [{"source": address}]}
    (home / "config/tui-papers/sources.json").write_text(json.dumps(listed))

    def fetch(folder, spec, *_, **__):
        asked.append(spec)
        raise PapersError("offline")

    monkeypatch.setattr("tui_papers.downloads.refresh.fetch", fetch)
    with pytest.raises(PapersError):
        add(own, address)
    assert asked == [address]
    own.loader.remove_source(address, ignore_progress)
    assert own.sources == []


def test_a_file_that_is_named_like_an_id_is_a_file(own, server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "12345678").write_text(replies.bibtex(1))
    add(own, "12345678")
    assert titles(own) == ["Paper 1"] and server.requests == []


def test_several_arguments_from_the_shell(server, start):
    serve_doi(server, 1)
    server.serve(EFETCH, pubmed([4]))
    process = start("add", "https://doi.org/10.1000/1", "10.1000/9", "pubmed.ncbi.nlm.nih.gov/4/")
    _, err = process.communicate(timeout=60)
    assert process.returncode == 2 and "doi.org has no paper 10.1000/9" in err
    with Library.open() as library:
        assert [paper.title for paper in library.search("source:doi OR source:pmid")] == [
            "Paper 1",
            "Paper 4",
        ]
