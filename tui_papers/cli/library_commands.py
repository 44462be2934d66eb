"""The commands that look after the library: its sources, its marks and its files."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from tui_papers.cli import options
from tui_papers.cli.lookup import find_papers, open_library
from tui_papers.cli.output import ERROR, NOTHING_MATCHED, as_file, progress, tell, warn
from tui_papers.core.errors import MarksError, PapersError, cause
from tui_papers.library import Library, SourceSummary
from tui_papers.query.editing import spell
from tui_papers.query.syntax import Filter
from tui_papers.storage.atomic_files import exporting
from tui_papers.text import one_line
from tui_papers.text.descriptions import counted


@click.group(no_args_is_help=False)
def marks() -> None:
    """Move your marks between machines, or restore them."""


@marks.command("export")
@click.argument("file", type=click.Path(path_type=Path))
@options.force
def export_marks(file: Path, force: bool) -> None:
    """Write all marks to FILE (- for standard output), as JSON Lines."""
    with Library() as library:
        if file == Path("-"):
            library.stored_marks.export_to(as_file())
        else:
            with exporting(file, overwrite=force) as out:
                count = library.stored_marks.export_to(out)
            tell(f"the marks of {counted(count, 'paper')} written to {file}")
        if library.marks_notice:
            warn(library.marks_notice)


@marks.command("import")
@click.argument("file", type=options.PATH)
def import_marks(file: str) -> None:
    """Merge the marks in FILE (- for standard input) with yours; the newer change wins."""
    try:
        with Library() as library, click.open_file(file, encoding="utf-8-sig") as lines:
            tell(f"{file}: {library.stored_marks.import_from(lines, file)}")
    except OSError as error:
        raise MarksError(f"{file}: {cause(error)}; check the path") from error


@marks.command("restore")
def restore_marks() -> None:
    """Merge the last automatic backup with your marks."""
    with Library(progress) as library:
        tell(str(library.stored_marks.restore()))


def _for_each_source(specs: Sequence[str], act: Callable[[str], str]) -> int:
    """Act on each source, print the outcome, and return the exit status. One failure does not stop the others."""
    status = 0
    for spec in specs:
        try:
            tell(act(spec))
        except PapersError as error:
            warn(str(error))
            status = ERROR
    return status


@click.command()
@options.sources
@options.file_format
def add(specs: tuple[str, ...], **input_options: Any) -> int:
    """Add lists of papers, PDFs, folders or downloads to your library.

    \b
    A SOURCE is a path, a URL, `bundled`, `zotero`, or one of:
      neurips:2026         also icml, iclr, cvpr, iccv, eccv, wacv
      acl:2024.acl-long    an ACL Anthology volume; pmlr:v235 likewise
      arxiv:cs.LG          the latest announcements; or arxiv:2401.12345
      10.1000/xyz123       a DOI; or pmid:12345678, their links, several with
                           commas between, or a text file of them
    """
    with Library(progress) as library:
        status = _for_each_source(
            specs, lambda spec: library.loader.add_source(spec, progress, warn, **input_options)
        )
        is_first_addition = "bundled" not in specs and not status and len(library.sources) == len(specs) + 1
        if is_first_addition and library.includes_bundled_papers:
            tell("The bundled abstracts are still listed too; `tui-papers remove bundled` puts them aside.")
        return status


@click.command()
@options.sources
def remove(specs: tuple[str, ...]) -> int:
    """Take sources out of your library. Marks stay."""
    with Library(progress) as library:
        return _for_each_source(specs, lambda spec: library.loader.remove_source(spec, progress))


@click.command()
@click.option("--check", is_flag=True, help="Instead, test each outside service, for a bug report.")
def sources(check: bool) -> int:
    """List your library's sources, with their counts."""
    if check:
        return _check_services()
    _list_sources()
    return 0


def _check_services() -> int:
    """Test each outside service, print a line for it, and return the exit status."""
    status = 0
    with Library() as library:
        tell(library.describe_network())
        for check in library.check_services(progress):
            progress.close()
            detail = f": {check.detail}" if check.detail else ""
            print(f"{check.verdict:<13}  {check.service}{detail}", flush=True)
            if not check.works:
                status = ERROR
    progress.close()
    return status


def _list_sources() -> None:
    with Library.open(progress=progress) as library:
        progress.close()
        for warning in library.warnings:
            warn(warning)
        for summary in library.summaries():
            _print_source(summary)
        tell(f"{counted(library.size, 'paper')} in all")


def _print_source(summary: SourceSummary) -> None:
    """Print one line on standard output, and the source's details on standard error."""
    line = f"{summary.papers:>8}  {one_line(summary.name)}"
    if summary.is_unreadable:
        line += "  (cannot be read)"
    elif summary.skipped:
        line += f"  ({summary.skipped:,} skipped)"
    print(line)
    if not summary.records:
        return
    sys.stdout.flush()
    records = counted(summary.records, "record")
    if (duplicates := summary.records - summary.papers) > 0:
        records += f" ({duplicates:,} merged as duplicates)"
    for detail in (f"{records}: {summary.fields}", *summary.remarks):
        tell(detail, indent=10)


def _kept_anywhere(library: Library) -> str:
    """The query for the papers that are kept outside any project or in one."""
    return " OR ".join(["is:kept", *(spell(Filter.PROJECT, one.name) for one in library.projects.all())])


def _fetch_abstracts(ids: Sequence[str]) -> int:
    """Fetch missing abstracts, and the records of papers known only from a PDF. Return the exit status.

    With no ids, this covers all such PDFs and all kept papers.
    """
    with open_library(()) as library:
        papers, status = find_papers(library, ids) if ids else (library.search(_kept_anywhere(library)), 0)
        without_abstract = [paper for paper in papers if not paper.abstract and not paper.can_be_completed]
        pdfs = [paper for paper in papers if paper.can_be_completed] if ids else library.incomplete_pdfs()
        to_fetch = without_abstract + pdfs
        if unkept := next(
            (one for one in without_abstract if not (one.mark.is_kept or one.mark.projects)), None
        ):
            raise PapersError(
                f"an abstract is stored only for a kept paper; run `tui-papers mark {unkept.id} --keep`"
            )
        fetched_count = 0
        for paper in library.fetch_abstracts(to_fetch, progress, warn):
            fetched_count += 1
            tell(
                f"{paper.id}: fetched the {'record' if paper.can_be_completed else 'abstract'} of {paper.title}"
            )
        if not to_fetch and not status:
            tell("No abstract is missing.")
        return NOTHING_MATCHED if to_fetch and not fetched_count else status


@click.command()
@click.argument("ids", nargs=-1, metavar="[ID...]")
@click.option(
    "--abstracts",
    is_flag=True,
    help="Instead, fetch those that kept papers lack, and complete PDFs from their ids; or only these.",
)
def refresh(ids: tuple[str, ...], abstracts: bool) -> int:
    """Download your library's remote sources again."""
    if abstracts:
        return _fetch_abstracts(ids)
    if ids:
        raise click.UsageError("An ID goes with --abstracts.", click.get_current_context())
    with Library(progress) as library:
        failures = library.loader.refresh(progress, tell, warn)
        for message in [*library.warnings, *failures]:
            warn(message)
        return ERROR if failures else 0


@click.command(epilog="Example: tui-papers sync ~/Dropbox/papers")
@click.argument("folder", required=False, type=options.PATH)
@click.option("--off", is_flag=True, help="Forget the folder. Nothing is deleted.")
def sync(folder: str | None, off: bool) -> None:
    """Keep your library the same on several machines.

    Marks, saved searches, whom you follow and the list of downloads go through a FOLDER that the machines share.
    It is remembered, and from then on the app syncs by itself.
    """
    if folder == "" or (off and folder):
        raise click.UsageError("Name a folder, or give --off.", click.get_current_context())
    with Library() as library:
        if off:
            library.sync.choose("")
        tell("This machine no longer syncs." if off else library.sync.now(folder, progress, warn))


@click.command()
@click.argument("state", type=click.Choice(["on", "off"]))
def meaning(state: str) -> None:
    """Turn search by meaning on or off.

    It downloads a small model once. If packages are missing, it prints the command that installs them.
    """
    with Library() as library:
        if state == "on":
            library.load_model(progress)
        library.change_setting("semantic", state == "on")
    tell(f"Search by meaning is {state}.")


@click.command()
def paths() -> None:
    """Show where settings, marks, downloads and the cache are."""
    with Library() as library:
        for name, path in library.locations().items():
            print(f"{name:<10} {path}")


COMMANDS = (add, remove, sources, refresh, sync, marks, meaning, paths)
