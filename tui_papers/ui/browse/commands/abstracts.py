"""Download the missing abstracts of kept papers, and the records of PDFs, at the user's request.

A kept paper is one that is bookmarked, tagged or annotated; a fetched abstract is stored with those marks. A paper
known only from a PDF's first page `can_be_completed` by fetching its bibliographic record by DOI or arXiv id.
"""

from tui_papers.core.errors import DownloadError
from tui_papers.core.paper import Paper
from tui_papers.core.progress import Progress
from tui_papers.text.descriptions import counted
from tui_papers.ui.browse.commands.source_changes import SOURCES
from tui_papers.ui.window import Job, Notice, Window


def fetch(window: Window, papers: list[Paper]) -> None:
    """Fetch what these papers lack in the background, skipping any that are neither kept nor completable PDFs."""
    library = window.library
    incomplete = [
        library.with_mark(paper) for paper in papers if not paper.abstract or paper.can_be_completed
    ]
    if not incomplete:
        raise Notice("No abstract is missing here")
    if not (to_fetch := [paper for paper in incomplete if paper.mark.is_kept or paper.can_be_completed]):
        raise Notice(f"An abstract is stored only for a kept paper; press {window.key('bookmark')} first")
    problems: list[str] = []
    noun = "record" if any(paper.can_be_completed for paper in to_fetch) else "abstract"

    def work(progress: Progress) -> int:
        fetched_count = 0
        try:
            for _ in library.fetch_abstracts(to_fetch, progress, problems.append):
                fetched_count += 1
        except DownloadError as error:
            problems.insert(0, str(error))
        if fetched_count:
            library.loader.reload_sources(progress)
        return fetched_count

    def done(fetched_count: int) -> None:
        messages = [f"Fetched {counted(fetched_count, noun)}"] if fetched_count else []
        messages += problems[:1]
        if skipped := len(incomplete) - len(to_fetch):
            messages.append(f"{skipped:,} not kept, so not looked for")
        window.show_message("; ".join(messages), is_error=bool(problems))

    window.show_message(f"Looking for {counted(len(to_fetch), noun)}…")
    window.start_job(Job(work, done, background=SOURCES))
