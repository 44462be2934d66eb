"""One citation key names one paper."""

import csv
import io
import json
import re
import shutil
from pathlib import Path

import pytest

from tests.cli.in_process import listed, run
from tests.samples import write
from tui_papers import Library, PapersError, writers
from tui_papers.core.mark import Mark
from tui_papers.core.progress import ignore_progress
from tui_papers.library.exports import citation_keys


def entry(title, **more):
    return {"title": title, "authors": ["Ada Lovelace"], "year": 1843, "abstract": f"On {title}."} | more


ENGINE, MUSIC = entry("Notes on the Engine"), entry("Notes and Music")


def keys(*args):
    with Library.open(args[0]) as library:
        return library.exports.keys(library.search(*args[1:]))


@pytest.fixture
def source(tmp_path):
    return write(tmp_path / "papers.jsonl", [ENGINE, MUSIC])


@pytest.fixture
def memorable(configure):
    configure("memorable_keys = true")


def test_a_key_is_lengthened_only_on_a_clash_and_stays_once_exported(memorable, source):
    assert re.fullmatch("lovelace1843notes-....", listed("--in", source, "music")[0]["citekey"])
    assert keys(source, "music") == ["lovelace1843notes"]
    assert keys(source) == ["lovelace1843notesengine", "lovelace1843notes"]
    write(source, [ENGINE, MUSIC | {"year": 1844, "doi": "10.1000/1"}][::-1])
    assert keys(source) == ["lovelace1843notes", "lovelace1843notesengine"]
    assert listed("--in", source, "music")[0]["citekey"] == "lovelace1843notes"


def test_a_key_from_a_file_is_neither_changed_nor_given_to_another(memorable, source):
    write(source, [ENGINE, entry("Looms", citekey="Lovelace1843Notes")])
    assert keys(source, "engine") == ["lovelace1843notesengine"]
    assert keys(source) == ["lovelace1843notesengine", "Lovelace1843Notes"]


def test_a_given_key_is_a_query_for_its_paper_alone(memorable, source):
    with Library.open(source) as library:
        for paper in library.search()[::-1]:
            [key] = library.exports.keys([paper])
            assert library.search(key) == library.search(f"\\cite{{{key}}}") == [paper]


def test_namesakes_do_not_share_a_key(memorable, source):
    reports = [entry("Report", venue="Annals", year=year, abstract="") for year in (1843, 1850)]
    assert keys(write(source, reports[:1])) == ["lovelace1843report"]
    assert keys(write(source, reports[1:])) == ["lovelace1850report"]


def test_too_many_keys_at_once_are_refused_and_none_is_given(memorable, source, monkeypatch):
    monkeypatch.setattr(citation_keys, "MAX_GIVEN_AT_ONCE", 1)
    with Library.open(source) as library:
        with pytest.raises(PapersError, match="export fewer"):
            library.exports.keys(library.search())
        assert library.exports.keys(library.search("music")) == ["lovelace1843notes"]


def test_broken_settings_stop_an_export_only_once_keys_depend_on_them(configure, source):
    configure("memorable_keys = ")
    assert len(keys(source)) == 2
    configure("memorable_keys = true"), keys(source), configure("memorable_keys = ")
    assert run("export", "--in", source).returncode == 2


def bib(path, *entries):
    """Write a .bib file of (key, title) pairs."""
    lines = (
        f"@article{{{key}, author={{Al Smith}}, title={{{title}}}, year=2020}}\n" for key, title in entries
    )
    path.write_text("".join(lines))
    return path


def cited(paths=(), query=""):
    """Each paper's key by its title, from these files or else the library. Every format must agree on it."""
    with Library.open(paths) as library:
        papers = [paper for paper in library.search(query) if not paper.near]

        def export(format):
            return "".join(writers.text(library.exports.prepare_papers(papers, format), format))

        found = library.exports.keys(papers)
        assert re.findall(r"(?m)^@\w+\{(.+),$", export("bibtex")) == found
        assert re.findall("(?m)^ID  - (.+)", export("ris")) == found
        assert [item["id"] for item in json.loads(export("csl-json"))] == found
        assert [json.loads(line)["citekey"] for line in export("jsonl").splitlines()] == found
        assert [row["citekey"] for row in csv.DictReader(io.StringIO(export("csv")))] == found
        assert [library.find(key).id for key in found] == [paper.id for paper in papers]
        assert len({key.lower() for key in found}) == len(found)
        return {paper.title: key for paper, key in zip(papers, found, strict=True)}


def change_sources(add=(), remove=(), keep=None):
    with Library() as library:
        if keep:
            library.change_marks([(library.search(keep)[0], lambda _: Mark(bookmarked=True))])
        for path in remove:
            library.loader.remove_source(str(path), ignore_progress)
        for path in add:
            library.loader.add_source(str(path), ignore_progress, pytest.fail)


@pytest.fixture
def zebra(tmp_path):
    change_sources(remove=["bundled"])
    return bib(tmp_path / "z.bib", ("smith2020", "Zebra stripes"))


@pytest.fixture
def apple(tmp_path):
    return bib(tmp_path / "a.bib", ("Smith2020", "Apple cores"))


def test_the_source_that_was_added_first_keeps_a_shared_key_whatever_the_query(zebra, apple):
    change_sources(add=[zebra, apple])
    alone = cited(query="title:apple") | cited(query="title:zebra")
    assert alone["Zebra stripes"] == "smith2020" and re.fullmatch(r"Smith2020-\w{6}", alone["Apple cores"])
    assert cited() == cited(query="sort:title") == cited([apple, zebra]) == alone
    assert cited([apple]) == {"Apple cores": "Smith2020"}


def test_the_order_of_named_files_decides_nothing(zebra, apple, home):
    first = cited([zebra, apple])
    (home / "config/tui-papers/cited-keys.json").unlink()
    assert cited([apple, zebra]) == first


def test_a_cited_paper_keeps_its_key_when_an_earlier_entry_takes_the_same(tmp_path):
    file = bib(tmp_path / "a.bib", ("k", "Zebra stripes"))
    assert cited([file]) == {"Zebra stripes": "k"}
    bib(file, ("k", "Apple cores"), ("K", "Bird calls"), ("k", "Zebra stripes"))
    assert cited([file])["Zebra stripes"] == "k"


@pytest.mark.parametrize("kept", ["zebra", "apple"])
def test_a_kept_paper_whose_source_is_gone_neither_loses_nor_takes_a_key(zebra, apple, kept):
    change_sources(add=[zebra])
    cited()
    change_sources(add=[apple])
    change_sources(keep=kept, remove=[zebra if kept == "zebra" else apple])
    assert cited()["Zebra stripes"] == "smith2020" and len(cited()) == 2


@pytest.mark.parametrize("query", ["title:zebra", "title:apple"])
def test_a_cited_key_does_not_pass_to_the_other_paper_when_its_own_leaves(zebra, apple, query):
    change_sources(add=[zebra, apple])
    before = {paper["title"]: paper["citekey"] for paper in listed()}
    cited(query=query)
    change_sources(remove=[zebra])
    assert cited() == {"Apple cores": before["Apple cores"]}
    change_sources(add=[zebra])
    assert cited() == before


def test_a_longer_key_that_was_cited_yields_only_to_a_new_key_in_its_source(zebra, apple, tmp_path):
    change_sources(add=[zebra, apple])
    longer = cited()["Apple cores"]
    change_sources(remove=[zebra], add=[bib(tmp_path / "b.bib", (longer, "Bird calls"))])
    assert cited()["Apple cores"] == longer
    bib(apple, ("apples", "Apple cores"))
    assert cited()["Apple cores"] == "apples"


def test_a_clash_that_is_mended_before_any_citation_leaves_the_key_short(zebra, apple):
    change_sources(add=[zebra, apple])
    assert len(listed()) == 2
    change_sources(remove=[zebra])
    assert cited() == {"Apple cores": "Smith2020"}


def test_a_namesake_keeps_its_longer_default_key_when_it_is_left_alone(source):
    reports = [entry("Report", venue=venue, abstract="") for venue in ("ICML", "Annals of Engines")]
    change_sources(remove=["bundled"], add=[write(source, reports)])
    both = keys(())
    write(source, reports[1:])
    assert keys(()) == both[1:] and both[1].startswith(f"{both[0]}-")


def test_keys_that_differ_only_in_punctuation_both_stay(tmp_path):
    file = bib(tmp_path / "a.bib", ("a:1", "Zebra stripes"), ("a_1", "Apple cores"))
    assert list(cited([file]).values()) == ["a:1", "a_1"]


def test_a_key_that_is_made_safe_does_not_take_anothers(tmp_path):
    file = bib(tmp_path / "a.bib", ("o-b", "Zebra stripes"), ("o'b", "Apple cores"))
    assert cited([file])["Zebra stripes"] == "o-b"


@pytest.mark.parametrize("setting", ["false", "true"])
def test_a_later_source_takes_no_default_or_memorable_key(configure, setting, source, tmp_path):
    configure(f"memorable_keys = {setting}")
    before = cited([source])
    other = bib(tmp_path / "a.bib", (before[ENGINE["title"]], "Apple cores"))
    assert cited([other, source]).items() > before.items()


def test_a_lengthened_key_is_not_one_that_a_source_has(zebra, apple, tmp_path):
    lengthened = cited([apple, zebra])["Zebra stripes"]
    third = bib(tmp_path / "t.bib", (lengthened, "Bird calls"))
    assert cited([apple, zebra, third])["Bird calls"] == lengthened


def test_namesakes_of_one_year_have_their_own_default_keys(source):
    write(source, [entry("Report", venue="Annals", doi=f"10.1000/{n}", volume=str(n)) for n in (1, 2)])
    cited([source])
    both = keys(source)
    assert both[1].startswith(f"{both[0]}-") and keys(source, "10.1000/2") == both[1:]


@pytest.mark.parametrize("setting", ["false", "true"])
@pytest.mark.parametrize("more", [{}, {"doi": "10.1000/1"}])
def test_a_cited_talk_keeps_its_key_when_its_journal_version_comes_first(configure, setting, source, more):
    configure(f"memorable_keys = {setting}")
    talk = entry("Report", venue="Engine Days", kind="inproceedings", pages="1-9")
    [before] = keys(write(source, [talk]))
    article, after = keys(
        write(source, [entry("Report", venue="Annals", kind="article", volume="3") | more, talk])
    )
    assert after == before != article


def test_default_keys_that_agree_by_chance_are_told_apart(source):
    write(source, [entry(f"Notes, part {number}") for number in range(600)])
    with Library.open(source) as library:
        papers = library.search()
        found = library.exports.keys(papers)
        assert any(key.count("-") == 2 for key in found) and len(set(found)) == 600
        assert [library.exports.keys([paper])[0] for paper in papers if paper.title.endswith("0")] == found[
            ::10
        ]


@pytest.mark.parametrize(
    ("author", "title", "key"),
    [
        ("Jan Łecki", "Tides", "lecki1843tides"),
        ("Ece Yıldız", "Œuvres", "yildiz1843oeuvres"),
        ("Åse Sørensen", "Tides", "sorensen1843tides"),
        ("Bo Tavi Jr.", "Tides", "tavi1843tides"),
        ("Bo Tavi III", "Tides", "tavi1843tides"),
        ("Naosuke Ii", "Tides", "ii1843tides"),
    ],
)
def test_a_memorable_key_spells_the_family_name_in_full(memorable, source, author, title, key):
    assert keys(write(source, [entry(title, authors=[author])])) == [key]


def test_a_default_key_is_spelt_as_in_earlier_releases(source):
    write(source, [entry("Tides", authors=[name]) for name in ("Jan Łecki", "Bo Tavi Jr.")])
    assert [key.split("-")[0] for key in keys(source)] == ["ecki1843tides", "jr1843tides"]


ENDNOTE_XML = """<xml><records><record><ref-type name="Edited Book">28</ref-type>
<contributors><authors><author>Itor, Ed</author></authors></contributors>
<titles><title>Edited Seas</title></titles><dates><year>2020</year></dates></record></records></xml>"""
EDITED = {"type": "book", "editor": [{"family": "Itor", "given": "Ed"}], "issued": {"date-parts": [[2020]]}}


@pytest.mark.parametrize(
    ("name", "text", "key"),
    [
        ("a.json", json.dumps([EDITED | {"title": "All Tides"}]), "2020all-904f9226"),
        ("a.json", json.dumps([EDITED | {"title": "More Moons", "DOI": "10.1000/m"}]), "2020more-865c24ce"),
        ("a.nbib", "PMID- 123456\nDP  - 2020\nBTI - Gene Tides\nFED - Itor, Ed\n", "itor2020gene-b9eb"),
        (
            "a.ris",
            "TY  - EDBOOK\nTI  - Edited Seas\nAU  - Itor, Ed\nPY  - 2020\nER  - \n",
            "itor2020edited-9513",
        ),
        ("a.ris", "TY  - BOOK\nTI  - Other Seas\nA3  - Itor, Ed\nPY  - 2020\nER  - \n", "2020other-d24d5c69"),
        ("a.enw", "%0 Edited Book\n%T Edited Seas\n%A Itor, Ed\n%D 2020\n", "itor2020edited-9513"),
        ("a.xml", ENDNOTE_XML, "itor2020edited-9513"),
    ],
    ids=["csl", "csl with a doi", "medline", "ris edited book", "ris book", "endnote", "endnote xml"],
)
def test_an_edited_book_has_the_key_that_earlier_releases_gave_it(tmp_path, name, text, key):
    (tmp_path / name).write_text(text)
    assert list(cited([tmp_path / name]).values()) == [key]


def test_memorable_keys_of_an_earlier_release_stay_with_their_papers(memorable, home):
    """That release took the first two papers for one, and cited it as the first."""
    fixtures = Path(__file__).parent / "fixtures"
    shutil.copy(fixtures / "cite-keys.json", home / "config/tui-papers")
    [article] = keys(fixtures / "papers.jsonl", "year:2021")
    assert keys(fixtures / "papers.jsonl") == ["ecki2018salt", article, "jr2023tides"]
    assert article != "ecki2018salt"


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """Switches to the named machine, which has memorable keys, and syncs if asked to."""

    def switch(name, *, sync=False):
        (config := tmp_path / name / "tui-papers").mkdir(parents=True, exist_ok=True)
        (config / "config.toml").write_text("memorable_keys = true")
        monkeypatch.setenv("XDG_CONFIG_HOME", str(config.parent))
        if sync:
            with Library() as library:
                library.sync.now(str(tmp_path / "shared"), ignore_progress, pytest.fail)

    return switch


@pytest.mark.parametrize("second_query", ["music", "sort:title"])
def test_two_machines_that_gave_one_key_agree_after_a_sync(machine, source, second_query):
    machine("a")
    assert keys(source, "engine") == ["lovelace1843notes"]
    machine("b")
    assert keys(source, second_query)[0] == "lovelace1843notes"
    for name in "aba":
        machine(name, sync=True)
    on_a = cited([source])
    machine("b")
    assert cited([source], "music") | cited([source], "engine") == on_a
    assert on_a[ENGINE["title"]] == "lovelace1843notes"


def test_two_machines_agree_on_who_keeps_a_sources_key(machine, apple, tmp_path):
    zebra = bib(tmp_path / "z.bib", ("smith2020", "Zebra stripes"))
    for name, file in (("a", zebra), ("b", apple)):
        machine(name)
        cited([file])
    for name in "aba":
        machine(name, sync=True)
    for name in "ab":
        machine(name)
        assert cited([apple, zebra])["Zebra stripes"] == "smith2020"


def test_a_key_serves_as_an_id_and_notes_that_stay_out_are_reported(source, tmp_path):
    assert run("mark", keys(source)[1], "--note", "Private", "--in", source).returncode == 0
    assert [paper["title"] for paper in listed("has:note", "--in", source)] == [MUSIC["title"]]
    export = ("export", "--in", source, "--force", "-o", tmp_path / "a.md")
    assert "on 1 paper were left out" in run(*export).stderr
    assert "left out" not in run(*export, "--no-notes").stderr
    assert "Private" not in (tmp_path / "a.md").read_text()
