"""The commands for full texts: read, fetch and attach."""

import json
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from tui_papers.cli import options, printing
from tui_papers.cli.lookup import find_papers, open_library, run_query
from tui_papers.cli.output import ERROR, NOTHING_MATCHED, is_ascii_only, progress, tell, warn
from tui_papers.cli.parsing import QueryCommand
from tui_papers.core.errors import FullTextError, NoCopyError
from tui_papers.core.paper import Paper
from tui_papers.library import Library
from tui_papers.storage.atomic_files import exporting
from tui_papers.text.descriptions import counted

if TYPE_CHECKING:
    from tui_papers.fulltext.document import Document

MAX_WITHOUT_LIMIT = 200  # Without -n, `fetch` refuses a query with more papers than this.

_retry = click.option("--retry", is_flag=True, help="Look for an open copy even if none was found lately.")


@click.command(epilog="Example: tui-papers read 2401.12345 | less")
@click.argument("paper", metavar="ID|FILE")
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--picture", metavar="NAME", help='Write "figure 3", "table 2" or "equation 4" as a PNG.')
@click.option("-o", "--output", "file", type=click.Path(path_type=Path), help="The file for --picture.")
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
@_retry
@options.in_paths
def read(
    paper: str,
    as_json: bool,
    picture: str | None,
    file: Path | None,
    force: bool,
    retry: bool,
    **input_options: Any,
) -> int:
    """Print a whole paper, or a PDF or saved web page.

    A paper that is not on this machine is fetched, and kept. If it has no
    link that works, an open copy is looked for on arXiv and through OpenAlex.
    """
    _check_picture_options(picture, file, as_json=as_json)
    looks_like_file = "://" not in paper and paper.lower().endswith((".pdf", ".html", ".htm"))
    if os.path.isfile(paper) or looks_like_file:
        document = Library.read_file(Path(paper), progress)
    else:
        with open_library(**input_options) as library:
            papers, status = find_papers(library, [paper])
            if not papers:
                return status
            document = library.full_texts.read(papers[0], progress, retry=retry)
            library.record_viewed(papers)
            if picture is not None:
                document = library.full_texts.with_picture_of(papers[0], document, picture, progress)
    if picture is not None:
        _write_picture(Library.picture_png(document, picture, progress, warn), file, overwrite=force)
        if document.notice:
            tell(document.notice)
        return 0
    progress.close()
    if as_json:
        if document.notice:
            tell(document.notice)
        print(json.dumps(document.as_json(), ensure_ascii=is_ascii_only()))
    else:
        printing.print_document(document)
        _warn_of_replaced_characters(document)
    return 0


def _warn_of_replaced_characters(document: "Document") -> None:
    try:
        "".join([document.title, *(block.plain for block in document.blocks)]).encode(sys.stdout.encoding)
    except UnicodeEncodeError:
        sys.stdout.flush()
        warn(
            f"symbols that {sys.stdout.encoding} lacks were printed as ?; set PYTHONIOENCODING=utf-8, or use --json"
        )


def _check_picture_options(picture: str | None, file: Path | None, *, as_json: bool) -> None:
    if picture is None and file:
        raise click.UsageError("-o is for --picture; redirect the text with >.")
    if picture is not None and as_json:
        raise click.UsageError("Give --picture or --json, not both.")
    if picture is not None and not file and sys.stdout.isatty():
        raise click.UsageError("Name a file for the picture with -o.")
    if file and file.suffix.lower() in (".jpg", ".jpeg", ".gif", ".svg", ".pdf", ".webp"):
        raise click.UsageError("The picture is a PNG; end the file's name with .png.")


def _write_picture(png: bytes, file: Path | None, *, overwrite: bool) -> None:
    progress.close()
    if file and str(file) != "-":
        with exporting(file, overwrite=overwrite) as output:
            output.buffer.write(png)
    else:
        sys.stdout.buffer.write(png)


@click.command(cls=QueryCommand, epilog="Example: tui-papers fetch is:kept is:unread")
@options.query
@_retry
@options.in_paths
def fetch(query: tuple[str, ...], limit: int | None, retry: bool, **input_options: Any) -> int:
    """Get a query's whole papers, for reading offline."""
    with open_library(**input_options) as library:
        results = run_query(library, query)
        if not results.count:
            tell("Nothing matches.")
            return NOTHING_MATCHED
        if results.count > MAX_WITHOUT_LIMIT and not limit:
            raise click.UsageError(
                f"That is {results.count:,} papers; narrow the query, or say how many with -n."
            )
        papers = list(results.matches(limit or None))
        return _fetch_all(library, papers, retry=retry)


def _fetch_all(library: Library, papers: list[Paper], *, retry: bool) -> int:
    """Fetch the papers, report each failure and then the totals, and return the exit status."""
    available = preprints = failed = without_copy = 0
    for outcome in library.full_texts.read_all(papers, progress, retry=retry):
        if isinstance(outcome, NoCopyError):
            without_copy += 1
        elif isinstance(outcome, FullTextError):
            progress.close()
            warn(str(outcome))
            failed += 1
        else:
            available += 1
            preprints += outcome.is_preprint
            if outcome.missing_images:
                progress.close()
                warn(outcome.missing_images)
    progress.close()
    summary = f"{counted(available, 'paper')} on this machine"
    if preprints:
        summary += f" ({counted(preprints, 'preprint')})"
    if failed:
        summary += f", {failed:,} failed"
    if without_copy:
        summary += f", {without_copy:,} without a link or an open copy"
    tell(f"{summary}.")
    return ERROR if failed else 0


@click.command(epilog="Example: tui-papers attach 2401.12345 ~/Downloads/paper.pdf")
@click.argument("paper", metavar="ID")
@click.argument("file", required=False, type=click.Path(path_type=Path))
@click.option("--remove", is_flag=True, help="Delete the paper's attached or fetched copy instead.")
@click.option("--force", is_flag=True, help="Replace a file that is attached already.")
@options.in_paths
def attach(paper: str, file: Path | None, remove: bool, force: bool, **input_options: Any) -> int:
    """Keep a copy of a PDF or saved web page as the whole paper."""
    if bool(file) == remove:
        raise click.UsageError("Name a file, or give --remove.")
    with open_library(**input_options) as library:
        papers, status = find_papers(library, [paper])
        if not papers:
            return status
        [found] = papers
        if file:
            warning = library.full_texts.attach(found, file, progress, replace=force)
            progress.close()
            if warning:
                warn(warning)
            tell(f"Attached to {found.title}")
        elif library.full_texts.remove(found):
            tell(f"Removed the copy of {found.title}")
        else:
            tell(f"There was no copy of {found.title}")
        return 0
