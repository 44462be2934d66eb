import pytest

from tests.samples import TITLES, paper, titles, write
from tests.search.samples import PRIVACY, matches
from tui_papers import Library


@pytest.mark.parametrize("title", TITLES)
def test_a_pasted_title_finds_its_paper_whatever_operators_it_seems_to_hold(library, title):
    assert matches(library, title)[0] == title


@pytest.mark.parametrize(
    "title", ["Kites (KT) Fly", "1) Kites (-ish", "Kites (wind OR rain)", "(Un)tied Kites"]
)
def test_a_title_with_parentheses_finds_its_paper(tmp_path, title):
    with Library.open([write(tmp_path / "p.jsonl", [paper(f"More on {title}"), paper(title)])]) as library:
        assert matches(library, title)[0] == title


def test_a_misremembered_word_gives_close_matches_that_still_obey_filters(library):
    found = library.search("orchard privacy sensors lighthouses")
    assert (found[0].title, found[0].near) == (PRIVACY, True)
    assert library.results("orchard privacy sensors lighthouses").count == 0
    assert PRIVACY not in titles(library.search("orchard privacy sensors lighthouses -year:2024"))


def test_a_long_query_with_a_phrase_that_no_paper_has_gets_close_matches(library):
    results = library.results('"privacy in orchards" fruit sensors')
    assert (results.count, results[0].title) == (0, "Differential Privacy for Orchard Sensors")
    assert results.hint == 'no paper has the phrase "privacy in orchards"'
    assert not library.results('"privacy in orchards" fruit sensors year:1990')
    assert not library.results('"orchard privacy"')
