"""`Library`, the facade through which the commands, the app and other programs reach papers and marks.

A paper's "marks" are its bookmark, tags, note, and read and dismissed flags. It is "kept" if it has a bookmark, a tag
or a note.
"""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from tui_papers.core.errors import PapersError
from tui_papers.core.mark import Mark
from tui_papers.core.paper import Paper
from tui_papers.core.progress import MessageCallback, Progress, ignore_progress
from tui_papers.core.project import Project
from tui_papers.core.structs import replace
from tui_papers.inbox.service import Inbox
from tui_papers.index.building import snapshots
from tui_papers.index.matches import term
from tui_papers.library import source_list
from tui_papers.library.collection import Collection
from tui_papers.library.loader import Loader
from tui_papers.library.pdf_sources import FetchedRecords
from tui_papers.library.projects import Projects
from tui_papers.library.services import Services
from tui_papers.library.source_list import SourceSummary
from tui_papers.library.sources import Source, SourceKind
from tui_papers.marks import MarkStore
from tui_papers.marks.edits import Change
from tui_papers.query.editing import spell
from tui_papers.query.syntax import Filter, without_folders
from tui_papers.search import listing
from tui_papers.search.context import SearchContext
from tui_papers.search.results import Results
from tui_papers.search.semantic.service import SemanticSearch
from tui_papers.storage import versioned_json
from tui_papers.storage.directories import Directories
from tui_papers.storage.settings import Settings, load_settings, save_setting

if TYPE_CHECKING:  # Each of these is imported where it is first needed, to keep a launch and a search fast.
    from tui_papers.downloads.health import ServiceCheck
    from tui_papers.explore.service import Overviews
    from tui_papers.fulltext.document import Document
    from tui_papers.fulltext.service import FullTexts
    from tui_papers.inbox.followed_authors import FollowedAuthors
    from tui_papers.library.exports.exports import Exports
    from tui_papers.library.last_views import LastViews
    from tui_papers.library.online_search import Online
    from tui_papers.library.queue import Queue
    from tui_papers.library.stored_marks import StoredMarks
    from tui_papers.library.syncing import Syncing
    from tui_papers.recommend.screening import Screening
    from tui_papers.search.semantic.embeddings import Embeddings


class Library:
    """Papers to search, with the user's marks on them.

    `open`, `search`, `similar`, `warnings` and `close` are the public interface. The rest serves the commands
    and the app, and may change.
    """

    def __init__(self, progress: Progress = ignore_progress) -> None:
        """The user's library. It reads its papers when they are first needed; `open` does so at once."""
        self._directories = Directories.of_user()
        self._progress = progress
        self._marks = MarkStore(self._directories.config)
        self._semantic = SemanticSearch(self._directories)
        self._cleanup = ExitStack()
        self._cleanup.callback(self._marks.close)
        self._online: Online | None = None
        self.loader = Loader(self._directories, self._marks, progress, self._cleanup, self._follow_projects)
        self.projects = Projects(self._marks, lambda: self._context, self.reload_marks)

    @classmethod
    def open(
        cls,
        paths: Iterable[str | os.PathLike[str]] | str | os.PathLike[str] | None = None,
        *,
        project: str | None = None,
        semantic: bool = False,
        input_format: str | None = None,
        encoding: str | None = None,
        progress: Progress = ignore_progress,
    ) -> Self:
        """Open these files and folders or, with none, the user's library. Raises `PapersError`.

        With `project`, what is kept and dismissed is that project's.
        With `semantic`, it downloads the model if need be and returns when every paper is embedded.
        """
        library = cls(progress)
        with ExitStack() as undo:
            undo.push(library)
            if project is not None:
                library.projects.switch(library.projects.require(project))
            library.load(
                [paths] if isinstance(paths, str | os.PathLike) else paths or (), input_format, encoding
            )
            if semantic:
                library._semantic.embed_all(library._context.index, library.settings.model, progress)
            undo.pop_all()
        return library

    def search(self, query: str = "", limit: int | None = None) -> list[Paper]:
        """The matches and any close matches (`near`), best first. An empty query lists all in source order."""
        self.reload_marks()
        return list(islice(self.results(query, blocking=True), limit))

    def similar(self, papers: Iterable[Paper], limit: int = 10, unlike: Iterable[Paper] = ()) -> list[Paper]:
        """The papers most like `papers` and least like `unlike`, without either. They may come from another library."""
        self.reload_marks()
        recommender, embeddings = self._services.recommender, self._embeddings(self._progress)
        return recommender.similar(self._context, list(papers), list(unlike), limit, embeddings)

    @property
    def warnings(self) -> list[str]:
        """Messages on what was skipped or could not be done."""
        skipped = self.loader.loaded.warnings if self.loader.loaded else []
        return list(filter(None, [self.marks_notice, *skipped, self._semantic.failure]))

    def close(self) -> None:
        if self.loader.loaded:
            self.loader.loaded.pairing.save()
        self._cleanup.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if error and not isinstance(error, PapersError | OSError | KeyboardInterrupt | SystemExit):
            snapshots.discard_if_damaged(self._directories.cache)
        self.close()

    # Settings and files

    @cached_property
    def settings(self) -> Settings:
        return load_settings(self._directories.settings)

    def change_setting(self, name: str, value: Any) -> None:
        """Change a setting and save it. The change holds for this run even if saving fails."""
        self.settings = replace(self.settings, **{name: value})
        save_setting(self._directories.settings, name, value)

    def locations(self) -> dict[str, Path]:
        """The files and folders that the program uses, by the names that `tui-papers paths` prints."""
        return self._directories.listed(self._marks.path, self.loader.source_list.path)

    def last_views(self, *, with_position: bool) -> "LastViews":
        """The query history and, if `with_position`, the query and paper at which this collection was last left.

        With `with_position`, it also switches to the project in which it was left, unless one has been chosen.
        """
        from tui_papers.library.last_views import LastViews

        has_name = with_position and not self._collection.is_piped
        return LastViews(
            self._directories.state, self._collection.view_name if has_name else None, self.projects
        )

    # Sources

    @property
    def _collection(self) -> Collection:
        return self.loader.collection

    def load(
        self,
        paths: Iterable[str | os.PathLike[str]],
        input_format: str | None = None,
        encoding: str | None = None,
        *,
        allow_preview: bool = False,
    ) -> None:
        """Open these files and folders or, with none, the user's library.

        With `allow_preview`, if indexing would be slow, only the first papers are loaded. `is_preview` is then true
        until `Loader.reload_sources` has indexed them all.
        """
        self.loader.load(paths, input_format, encoding, allow_preview=allow_preview)

    @property
    def size(self) -> int:
        return len(self._context.index) - len(self._context.marked["foreign"])

    @property
    def is_preview(self) -> bool:
        """Whether only the first papers are loaded so far; see `load`."""
        return self._collection.is_preview

    @property
    def shows_files(self) -> bool:
        """Whether it was opened on paths, and so is not the user's library."""
        return not self._collection.is_library

    @property
    def sources(self) -> list[Source]:
        return list(self._collection.sources)

    @property
    def includes_bundled_papers(self) -> bool:
        """Whether the bundled abstracts are listed beside sources of the user's own."""
        kinds = {source.kind for source in self.sources}
        return not self.shows_files and SourceKind.BUNDLED in kinds and len(kinds) > 1

    @property
    def is_one_venue(self) -> bool:
        """Whether all papers have the same venue and year."""
        return self._collection.is_one_venue

    @property
    def has_no_titles(self) -> bool:
        """Whether the papers are bare abstracts, so that their titles are all derived."""
        return self._collection.has_no_titles

    def summaries(self) -> list[SourceSummary]:
        """The counts and remarks for each source."""
        return source_list.summaries(self._collection)

    def fetch_abstracts(
        self, papers: Sequence[Paper], progress: Progress, warn: MessageCallback
    ) -> Iterator[Paper]:
        """Look up what these papers lack, and yield each paper once that is stored.

        A paper that is known only from its PDF gets its full record. Any other must be kept, and gets an abstract.
        """
        from tui_papers.downloads import abstracts

        for paper, record in abstracts.look_up_abstracts(papers, self._directories.downloads, progress, warn):
            if paper.can_be_completed:
                FetchedRecords(self._directories).add(paper.original, record)
            else:
                filled = replace(paper, original=replace(paper.original, abstract=record.abstract))
                self.change_marks([(filled, lambda mark: mark)])
            yield paper

    def incomplete_pdfs(self) -> list[Paper]:
        """The papers that are known only from a PDF, and have an id by which their record can be fetched."""
        return self._collection.incomplete_pdfs()

    def check_services(self, progress: Progress) -> Iterator["ServiceCheck"]:
        """Ask each outside service one small question, and yield the results as they come."""
        from tui_papers.citations.health import PROBES
        from tui_papers.downloads.health import check_services

        return check_services(self._directories.downloads, progress, PROBES)

    def describe_network(self) -> str:
        """The versions and network settings that a bug report about a service needs, without their values."""
        from tui_papers.downloads.health import environment

        return environment()

    # Searching

    @property
    def _context(self) -> SearchContext:
        return self._collection.context

    @property
    def _services(self) -> Services:
        return self._collection.services

    def results(
        self, text: str, *, blocking: bool = False, model_progress: Progress | None = None
    ) -> Results:
        """Run a query. If `blocking`, wait for the full texts, topics and embedding model that it needs.

        With `model_progress`, which may raise to cancel the query, it waits for the model alone.
        """
        query, had_failed = self._context.parse(text), self._semantic.failure
        if not text:
            return listing.all_papers(self._context, query)
        from tui_papers.library import querying

        progress = self._progress if blocking else None
        results = querying.answer(
            self._collection, query, progress, self._embeddings(progress or model_progress)
        )
        if not had_failed:
            results.hint = results.hint or self._semantic.failure
        unknown = querying.unknown_ids(self._context.index, query)
        return self.online.with_shown_papers(results, unknown) if unknown else results

    def read_reference_lists(self, text: str, progress: Progress, *, online: bool = False) -> None:
        """Extract the local full texts that a query's `references:` and `citing:` terms need."""
        from tui_papers.library import querying

        querying.read_reference_lists(self._collection, self._context.parse(text), progress, online=online)

    def results_or_pending(self, text: str) -> Results:
        """Run a query without waiting. If it needs topics that are not mined yet, return pending results."""
        query = self._context.parse(text)
        if self._services.catalogues.would_mine(query):
            return listing.pending(self._context, query)
        return self.results(text)

    def warm_up_search(self) -> None:
        """Load what the first search would otherwise have to wait for."""
        from tui_papers.search import searcher

        searcher.warm_up(self._context)

    def is_current(self, results: Results) -> bool:
        """Whether the results come from the current index, and not from one that a reload has replaced.

        An online search's results have an index of their own, which no reload replaces.
        """
        return results.is_from(self._context) or bool(self._online and self._online.is_online_result(results))

    def find(self, prefix: str) -> Paper | None:
        """The paper with this id, with the only id that starts so, or at this address.

        If the library has no such paper, it may be one that an online search has shown.
        """
        from tui_papers.search import searcher

        if paper := searcher.find(self._context, prefix):
            return paper
        shown = self._services.shown_online(prefix)
        return shown and self.with_mark(shown)

    @property
    def online(self) -> "Online":
        """Searching outside services."""
        if not self._online:
            from tui_papers.library.online_search import Online

            self._online = Online(
                self._directories, self._marks, lambda: self._collection, self.results_or_pending
            )
        return self._online

    def fetch_online_abstracts(
        self, papers: Sequence[Paper], progress: Progress, warn: MessageCallback
    ) -> int:
        """Look up the abstracts of papers that were kept from an online search, store them, and return how many."""
        found = 0
        for paper in self.online.with_abstracts(papers, progress, warn):
            found += len(self.change_marks([(paper, lambda mark: mark)]))
        return found

    def values(self, name: Filter) -> list[str]:
        """The values that may follow a filter's colon."""
        from tui_papers.search import filters

        return filters.values(self._context, name)

    def has_choices(self, name: Filter) -> bool:
        from tui_papers.search import filters

        return filters.has_choices(self._context, name)

    def counts(self, text: str) -> dict[Filter, list[tuple[str, int]]]:
        """Each filter's values, with the papers that the query would have if that value were chosen."""
        from tui_papers.explore import overview

        return overview.counts(
            self._context, self._services.catalogues, self._context.parse(text), self.results
        )

    @property
    def overviews(self) -> "Overviews":
        """Counts of papers by topic, author and institution."""
        from tui_papers.explore.service import Overviews

        return Overviews(self._context, self._services.catalogues, self.results)

    @property
    def followed_authors(self) -> "FollowedAuthors":
        return self._services.followed_authors

    def topics_of(self, paper: Paper) -> list[str]:
        return self._services.catalogues.topics.of(paper)

    def saved_searches(self) -> Mapping[str, str]:
        return self._context.saved_searches.queries()

    def save_search(self, name: str, query: str) -> None:
        """Save a query under a name. An empty query deletes the saved search."""
        self._context.saved_searches.save(name, query)

    @property
    def inbox(self) -> Inbox:
        return self._collection.inbox

    def load_model(self, progress: Progress) -> None:
        """Download the embedding model if need be, and check that it runs. Raises `PapersError`."""
        self._semantic.load(self.settings.model, progress)

    @property
    def semantic_failure(self) -> str:
        """Why queries are ranked by words alone although search by meaning is on, or ""."""
        return self._semantic.failure

    def _embeddings(self, progress: Progress | None) -> "Embeddings | None":
        return self._semantic.embeddings(self._context.index, self.settings, progress)

    @property
    def exports(self) -> "Exports":
        from tui_papers.library.exports.exports import Exports

        services = self._services
        return Exports(
            self._context, services.catalogues.topics, services.citation_keys(), self._directories.state
        )

    def update_bib(self, project: Project, warn: MessageCallback) -> None:
        """Add to the project's `.bib` file, if it has one, the kept papers that the file lacks."""
        if project.bib:
            self.exports.add_lean(self.results(spell(Filter.PROJECT, project.name)), Path(project.bib), warn)

    # Full texts

    @property
    def full_texts(self) -> "FullTexts":
        return self._services.full_texts

    @staticmethod
    def read_file(path: Path, progress: Progress) -> "Document":
        """Read the full text of a PDF or saved web page."""
        from tui_papers.fulltext.by_name import read_file

        return read_file(path, progress)

    @staticmethod
    def picture_png(
        document: "Document", name: str, progress: Progress, warn: Callable[[str], object] = lambda _: None
    ) -> bytes:
        """The figure, table, algorithm or equation called `name`, such as "Fig. 3". Raises `FullTextError`."""
        from tui_papers.fulltext.by_name import named_png

        return named_png(document, name, progress, warn)

    # Marks

    def change_marks(
        self, edits: Sequence[tuple[Paper, Change]], found_by: str = ""
    ) -> list[tuple[Mark, Mark]]:
        """Save the changes in the current list, all or none, and return each paper's marks before and after.

        `found_by` is the query under which they are made. It is stored with the papers that they keep.
        """
        # Without the lock, the thread that watches the store could mistake these changes for another process's.
        with self.loader.marks_lock:
            self.projects.save_current()
            changes = self._marks.change(edits, self.projects.current_id, without_folders(found_by))
            self.reload_marks()
        return changes

    def reload_marks(self) -> bool:
        """Apply the marks that any process has changed since the last call, and return whether there were any."""
        with self.loader.marks_lock:
            has_changed = bool(self.loader.loaded and self.loader.loaded.pairing.update())
            self._follow_projects(self.loader.loaded)
            if self._online:
                self._online.update_marks()
            return has_changed

    def _follow_projects(self, collection: Collection | None) -> None:
        self.projects.reload()
        if collection:
            collection.context.marked.follow(self.projects.current_id, self.projects.all(archived=True))

    @property
    def queue(self) -> "Queue":
        from tui_papers.library.queue import Queue

        return Queue(self._context)

    def keeps_all(self, paper_ids: Iterable[str]) -> bool:
        kept = self._context.marked["kept"]
        return all(paper_id in kept for paper_id in paper_ids)

    @property
    def kept_count(self) -> int:
        return len(self._context.marked["kept"])

    @property
    def dismissed_count(self) -> int:
        return len(self._context.marked["dismissed"])

    def with_mark(self, paper: Paper) -> Paper:
        """The paper with its current marks and id."""
        context = self._context
        paper = context.current_version(paper)
        if not paper.identity.keys or context.index.count(term("id", paper.id)):
            return paper
        return replace(paper, mark=self._marks.get(paper.identity, self.projects.current_id))  # found online

    @property
    def screening(self) -> "Screening":
        from tui_papers.recommend.screening import Screening

        return Screening(self._context, self._embeddings)

    def record_viewed(self, papers: Iterable[Paper]) -> None:
        """Record that the user has viewed these papers."""
        self._context.view_log.add(paper.id for paper in papers)

    def tags(self) -> dict[str, int]:
        """The tags in use, commonest first, with their counts."""
        marked = self._context.marked
        return {tag: len(marked[f"tag:{tag}"]) for tag in marked.tags}

    @property
    def marks_notice(self) -> str:
        """A message for the user on damage to the marks store; "" if there is none."""
        return self._marks.notice

    @property
    def stored_marks(self) -> "StoredMarks":
        from tui_papers.library.stored_marks import StoredMarks

        return StoredMarks(self._marks, self.reload_marks)

    @cached_property
    def sync(self) -> "Syncing":
        from tui_papers.library.syncing import Syncing

        return Syncing(self._directories.config, self._marks)

    @property
    def syncs(self) -> bool:
        """Whether this machine has been set up to sync. It does not load the syncing code."""
        return bool(versioned_json.sync_folder(self._directories.config).stamp())
