"""The steps that several commands share: open the library, run the app, run a query, and find papers by id."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from tui_papers.cli.output import NOTHING_MATCHED, progress, tell, warn
from tui_papers.core.paper import Paper
from tui_papers.core.project import Project
from tui_papers.library import Library, Results
from tui_papers.query.syntax import Filter

_UNQUOTED_FILTER = rf'(-?(?:{"|".join(Filter)}):)((?:tag:|file:)?[^\s"(:][^":]* [^":]*)'


@contextmanager
def open_library(paths: Sequence[str], project: str | None = None, **input_options: Any) -> Iterator[Library]:
    """Open these files and folders or, with none, the user's library, and print its warnings.

    A `project` that does not exist gets a warning, and counts as one without decisions.
    """
    with Library.open(paths, progress=progress, **input_options) as library:
        progress.close()
        for warning in library.warnings:
            warn(warning)
        if project is not None:
            library.projects.switch_to_name(project)
            if not library.projects.named(project):
                warn(library.projects.describe_missing(project))
        yield library


def run_app(
    paths: Sequence[str],
    query: str | None,
    *,
    picking: bool,
    project: str | None = None,
    **input_options: Any,
) -> Paper | None:
    """Run the app until the user quits. If `picking`, return the paper that they chose."""
    from tui_papers.ui.terminal import tty

    tty.require(picking=picking)
    with Library(progress) as library:
        if project is not None:
            library.projects.switch_to_name(project)
        library.load(paths, allow_preview=not query, **input_options)
        progress.close()
        from tui_papers.ui.launch import launch  # Only browsing loads Textual.

        # A preview indexes only the first papers, so its warnings are not complete until the app has run.
        warnings, was_preview = library.warnings, library.is_preview
        try:
            picked = launch(library, query, picking=picking)
            return picked and next(iter(library.exports.prepare_papers([picked], "jsonl")))
        finally:
            for warning in library.warnings if was_preview else warnings:
                warn(warning)


def run_query(library: Library, query: Sequence[str]) -> Results:
    """Run the query that these arguments make, and print its hint and spelling corrections."""
    return run_text(library, query_text(library, query))


def run_text(library: Library, text: str) -> Results:
    return _print_messages(library.results(text, blocking=True))


def query_text(library: Library, arguments: Sequence[str]) -> str:
    """The arguments as one query. A known value regains the quotes that the shell took, as from `tag:"week 1"`."""
    return " ".join(
        _with_quotes_restored(argument) if _names_known_value(library, argument) else argument
        for argument in arguments
    )


def _names_known_value(library: Library, argument: str) -> bool:
    """Whether the argument is a filter and one of its values that has a space, such as a tag or a session."""
    if not (" " in argument and ":" in argument and (match := re.fullmatch(_UNQUOTED_FILTER, argument))):
        return False
    name = Filter(match[1].strip("-:"))
    if name is Filter.TOPIC:  # The query needs the topics in either reading.
        library.overviews.mine(progress)
    return match[2].casefold() in map(str.casefold, library.values(name))


def run_online(library: Library, query: Sequence[str]) -> Results:
    """Run the query on the library and at outside services, and name those that failed."""
    text = " ".join(map(_with_quotes_restored, query)) if query[1:] else query_text(library, query)
    library.read_reference_lists(text, progress, online=True)
    search = library.online.start(text)
    if library.overviews.would_mine(text):
        library.overviews.mine(progress)
    search.finish(progress)
    search.require_a_reply()
    for message in filter(None, (". ".join(search.status.failures.values()), *search.notes)):
        warn(message)
    return _print_messages(search.results(text))


def _with_quotes_restored(argument: str) -> str:
    """Put back the quotes that the shell took from a filter's value, as in `note:"a secret plan"`.

    Without them, the value's later words would count as search words, and be sent to outside services.
    """
    match = re.fullmatch(_UNQUOTED_FILTER, argument)
    return f'{match[1]}"{match[2]}"' if match else argument


def _print_messages(results: Results) -> Results:
    """Print the results' citation coverage, hint and spelling corrections, and return the results."""
    progress.close()
    if results.links and results.links.coverage and results:
        tell(results.links.coverage)
    if results.hint:
        warn(results.hint)
    if results.corrections and results:
        tell("reading " + ", ".join(f"{typed} as {meant}" for typed, meant in results.corrections.items()))
    return results


def project_advice(library: Library, results: Results) -> str:
    """For a query on decisions that found nothing outside any project, say how to ask in one; otherwise ""."""
    is_about_decisions = {"kept", "bookmarked", "dismissed"} & set(results.query.values(Filter.IS))
    if not is_about_decisions or library.projects.current or not (projects := library.projects.all()):
        return ""
    return f"--project NAME looks in a project; you have {', '.join(one.name for one in projects)}."


def update_bib(library: Library, project: Project) -> None:
    """Add what the project keeps to its `.bib` file, if it has one."""
    if (
        project.bib and library.loader.sources_have_changed()
    ):  # A paper from an online search is not indexed yet.
        library.loader.reload_sources(progress)
        progress.close()
    library.update_bib(project, warn)


def find_papers(library: Library, ids: Sequence[str]) -> tuple[list[Paper], int]:
    """The papers that these ids name, and the exit status. It warns of each id that names no paper."""
    found = {prefix: library.find(prefix) for prefix in ids}
    for prefix in (prefix for prefix, paper in found.items() if not paper):
        what = "id or title" if " " in prefix else "id"
        warn(
            f"no paper has the {what} {prefix}; `tui-papers search` shows ids, and --in names a file to look in"
        )
    papers = {paper.id: paper for paper in found.values() if paper}
    return list(papers.values()), 0 if all(found.values()) else NOTHING_MATCHED
