"""Small invented files, each with a trait that made another program lose or garble papers."""

import json
from pathlib import Path

import pytest

from tui_papers.text import one_line, plain

TRAPS = Path(__file__).parent / "traps"
CASES = [json.loads(line) for line in (TRAPS / "manifest.jsonl").read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize("case", [case for case in CASES if case["papers"]], ids=lambda case: case["path"])
def test_trap_is_read_whole(papers, case):
    found = papers((TRAPS / case["path"]).read_bytes())
    abstracts = one_line(" ".join(plain(record.abstract) for record in found))
    authors = "; ".join(author for record in found for author in record.authors)
    counts = sorted(len(record.authors) for record in found)
    assert sorted(map(plain, found.titles)) == sorted(case["titles"])
    assert all(text in abstracts for text in case["abstract_contains"])
    assert not any(text in abstracts for text in case.get("abstract_not_contains", []))
    assert all(name in authors for name in case["authors_contain"])
    assert counts == sorted(case.get("author_counts", counts))


def test_error_reply_of_arxiv_is_refused_with_its_reason(refusal):
    assert "12x is not well formed" in refusal((TRAPS / "atom_api_error.xml").read_bytes())
