"""`tui-papers export`: the choice of format and of papers."""

from tests.cli.in_process import run


def test_export_picks_the_format_by_extension_and_never_overwrites_unasked(file, tmp_path):
    target = tmp_path / "out.ris"
    assert run("export", "heron", "--in", file, "-o", target).returncode == 0
    assert run("export", "orchard", "--in", file, "-o", target).returncode == 2
    assert target.read_text().count("TY  - ") == 2


def test_export_takes_close_matches_only_to_fill_a_number(file):
    query = ["export", "--in", file, "--format", "jsonl", "heron", "planners"]
    assert [len(run(*query, *more).stdout.splitlines()) for more in ([], ["-n", "2"])] == [1, 2]
