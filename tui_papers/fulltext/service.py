"""`FullTexts`, the library's entry point for reading, fetching, attaching and searching papers' full texts.

The app loads this module just after its first frame to ask `may_open`, so the heavier ones are imported late.
"""

import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from tui_papers.core.errors import AlreadyAttachedError, FullTextError, SettingsError
from tui_papers.core.paper import Paper
from tui_papers.core.progress import Progress, ignore_progress
from tui_papers.downloads import full_text_links
from tui_papers.duplicates.versions import is_preprint
from tui_papers.fulltext import ownership, page_pdfs
from tui_papers.fulltext.by_name import named_float, read_file
from tui_papers.fulltext.document import Bitmap, Block, Document, Picture, ReadingPosition, lacks_picture
from tui_papers.fulltext.failures import (
    as_full_text_error,
    as_pdf_error,
    as_picture_error,
    damage_notice,
    short_title,
)
from tui_papers.fulltext.file_store import FileStore, PaperFile, copy_atomically
from tui_papers.fulltext.limits import Unreadable
from tui_papers.fulltext.misses import Misses
from tui_papers.fulltext.paper_files import PaperFiles
from tui_papers.fulltext.positions import Positions
from tui_papers.index.reader import Index
from tui_papers.storage.directories import Directories
from tui_papers.text import one_line
from tui_papers.text.descriptions import counted

if TYPE_CHECKING:
    from tui_papers.fulltext.fetching import Fetched, Fetcher
    from tui_papers.fulltext.pictures.renderer import Renderer
    from tui_papers.fulltext.text_cache import TextCache


class FullTexts:
    """The full texts of one index's papers. Its methods raise `FullTextError`."""

    def __init__(self, index: Index, directories: Directories) -> None:
        self._index, self._directories = index, directories
        self._store, self._misses = FileStore(directories.papers), Misses(directories.cache)
        self._files = PaperFiles(index, self._store, directories.cache)
        self._positions = Positions(directories.state)
        self._background_extraction = threading.Thread()
        # Reference lists held in memory, in case the cache cannot be written.
        self._extracted_references: dict[Path, tuple[str, ...]] = {}
        self._outside_files: dict[str, Path] = {}  # by the ids of papers that the index lacks
        # A stamp, which changes when a file does, and the lists that were computed under it.
        self._reference_lists_cache: tuple[object, dict[str, tuple[str, ...] | None]] | None = None

    @cached_property
    def _cache(self) -> "TextCache":
        from tui_papers.fulltext.text_cache import TextCache

        return TextCache(self._directories.cache)

    @cached_property
    def _renderer(self) -> "Renderer":
        from tui_papers.fulltext.pictures.renderer import Renderer

        return Renderer(self._directories.downloads)

    # Reading

    def read(self, paper: Paper, progress: Progress, *, retry: bool = False) -> Document:
        """The paper's full text: from this machine if it is here, and otherwise from the network.

        With `retry`, an open copy is looked for even if a recent search found none.
        """
        with as_full_text_error(paper):
            file = self._files.best(paper) or self._fetch(paper, self._fetcher(retry), progress)[0]
            return _with_paper_details(self._cache.read(file.path, progress), paper, file)

    def read_first_pages(
        self, paper: Paper, progress: Progress, *, retry: bool = False
    ) -> tuple[Document, bool]:
        """As `read`, but only the first pages if the rest would take time. Also returns whether it is complete."""
        from tui_papers.fulltext.extraction import extract_first_pages

        with as_full_text_error(paper):
            if not (file := self._files.best(paper)):
                file, (_, document, is_complete) = self._fetch(paper, self._fetcher(retry), progress)
            elif cached := self._cache.get(file.path):
                document, is_complete = cached, True
            else:
                document, is_complete = extract_first_pages(file.path, progress)
                if is_complete:
                    self._cache.put(file.path, document)
        return _with_paper_details(document, paper, file), is_complete

    def read_all(
        self, papers: list[Paper], progress: Progress, *, retry: bool = False
    ) -> Iterator[Document | FullTextError]:
        """As `read` for each paper, going on after a failure. A service that fails is not asked again.

        A web page's images are fetched too, and so is its PDF if the page lacks a part. `missing_images` says if that
        failed.
        """
        from tui_papers.fulltext.pictures.images import download_all

        fetcher = self._fetcher(retry)
        for number, paper in enumerate(papers, 1):
            report = partial(_report_step, progress, f"paper {number} of {len(papers)}")
            try:
                with as_full_text_error(paper):
                    file = self._files.best(paper) or self._fetch(paper, fetcher, report)[0]
                    document = self._cache.read(file.path, report)
            except FullTextError as error:
                yield error
            else:
                document = _with_paper_details(document, paper, file)
                problems = [download_all(document, self._directories.downloads, report)]
                try:
                    if document.url and page_pdfs.needs_pdf(document):
                        self._pdf_of(paper, document, report)
                except FullTextError as error:
                    problems.append(
                        f"its PDF, which has what the web page lacks, was not fetched: {error.reason}"
                    )
                missing = "; ".join(filter(None, problems))
                yield document._replace(
                    missing_images=missing and one_line(f"{short_title(paper)}: {missing}")
                )

    def may_open(self, paper: Paper) -> bool:
        """False if reading the paper is known to fail. This is quick enough to ask after every key."""
        may_be_online = full_text_links.can_look_up(paper.original) or full_text_links.links(paper)
        if may_be_online and paper not in self._misses:
            return True
        with suppress(SettingsError):  # Opening the paper will say what is wrong with the stored files.
            return self._files.may_have(paper)
        return True

    def is_local(self, paper: Paper) -> bool:
        """Whether the paper can be read without the network."""
        return self._files.best(paper) is not None

    # Pictures

    def render(
        self,
        document: Document,
        picture: Picture,
        width: int,
        height: int,
        progress: Progress = ignore_progress,
    ) -> Bitmap:
        """One of the document's pictures in few colours, as large as fits in so many pixels. Any thread may call it."""
        with as_picture_error():
            return self._renderer.render(document, picture, width, height, progress)

    def picture_png(
        self, document: Document, picture: Picture, progress: Progress = ignore_progress
    ) -> bytes:
        """One of the document's pictures in full colour, sharp enough to print."""
        with as_picture_error():
            return self._renderer.png(document, picture, progress)

    def is_picture_local(self, document: Document, picture: Picture) -> bool:
        """Whether the picture can be rendered without the network."""
        from tui_papers.fulltext.pictures.images import is_local

        return all(is_local(document, panel.source) for panel in picture.panels)

    def has_pdf(self, paper: Paper, page: Document) -> bool:
        """Whether the document is a web page for which `with_pdf` needs no network."""
        return page.lacks_pdf and page_pdfs.local_pdf(paper, page, self._files.stored(paper)) is not None

    def with_pdf(self, paper: Paper, page: Document, progress: Progress) -> Document:
        """The paper's web page with the pictures of its PDF, which is fetched and stored unless it is here."""
        path = self._pdf_of(paper, page, progress)
        with as_pdf_error():
            return page_pdfs.read(page, path, self._cache, progress)

    def with_picture_of(self, paper: Paper, document: Document, name: str, progress: Progress) -> Document:
        """The document, with its PDF's pictures if it is a web page that cannot show the float called `name`."""
        lacks_it = document.lacks_pdf and lacks_picture(document.blocks, named_float(document, name).block)
        if lacks_it or self.has_pdf(paper, document):
            return self.with_pdf(paper, document, progress)
        return document

    def _pdf_of(self, paper: Paper, page: Document, progress: Progress) -> Path:
        with as_pdf_error():
            local = page_pdfs.local_pdf(paper, page, self._files.stored(paper))
            return local or page_pdfs.fetch(paper, page, self._fetcher(retry=False), self._store, progress)

    # Storing

    def attach(self, paper: Paper, path: Path, progress: Progress, *, replace: bool = False) -> str:
        """Store a copy of the file as the paper's full text. Returns a warning if it seems to be another paper's.

        Raises `AlreadyAttachedError` if another file is attached to the paper, unless `replace` is set.
        """
        from tui_papers.fulltext.extraction import kind_of
        from tui_papers.fulltext.pictures.images import copy_all

        document = read_file(path, progress)
        with as_full_text_error(paper):
            new = PaperFile(self._store.path_for(path, kind_of(path)), paper.identity, is_attached=True)
            with self._store.editing() as files:
                old = [file for file in self._files.owned_by(paper, files) if file.is_attached]
                if not replace and any(file.path != new.path and file.path.exists() for file in old):
                    raise AlreadyAttachedError(
                        f"{short_title(paper)}: a file is attached already; replace it with --force"
                    )
                copy_atomically(path, new.path)
                copy_all(document, new.path)
                self._files.detach(paper, old, files)
                files.append(new)
            self._cache.put(new.path, document)
        self._positions.forget(paper.id)
        if paper.title_derived or ownership.title_appears_near_start(document, paper.title):
            return ""
        return "the file does not start with this paper's title; is it the right one?"

    def remove(self, paper: Paper) -> bool:
        """Delete the paper's fetched and attached files, and return whether it had any."""
        with as_full_text_error(paper), self._store.editing() as files:
            old = self._files.owned_by(paper, files)
            self._files.detach(paper, old, files)
        return bool(old)

    def _fetcher(self, retry: bool) -> "Fetcher":
        from tui_papers.fulltext.fetching import Fetcher

        return Fetcher(self._directories.downloads, self._misses, retry=retry)

    def _fetch(self, paper: Paper, fetcher: "Fetcher", progress: Progress) -> tuple[PaperFile, "Fetched"]:
        """Download the paper and store its file."""
        import tempfile

        from tui_papers.fulltext.extraction import kind_of

        with tempfile.TemporaryDirectory(prefix="tui-papers-", ignore_cleanup_errors=True) as folder:
            download = Path(folder, "paper")
            fetched = fetcher.fetch(paper, download, progress)
            path = self._store.path_for(download, kind_of(download))
            new = PaperFile(path, paper.identity, url=fetched.link.url, is_preprint=fetched.link.is_preprint)
            with self._store.editing() as files:
                copy_atomically(download, path)
                self._files.detach(
                    paper,
                    [file for file in self._files.owned_by(paper, files) if not file.is_attached],
                    files,
                )
                files.append(new)
        self._positions.forget(paper.id)
        if fetched.is_complete:
            self._cache.put(path, fetched.document)
        return new, fetched

    # Searching

    def local_files(self) -> dict[str, Path]:
        """The file of each paper that has one on this machine, by the paper's id."""
        return self._files.by_id()

    def ids_containing(self, phrase: str) -> list[str]:
        """The ids of the papers on this machine whose text has the phrase, or of all of them if it is empty."""
        if not phrase:
            return list(self.local_files())
        paths = self._cache.containing(phrase)
        return [paper for paper, path in self.local_files().items() if bytes(path) in paths]

    def extract_pending(self, progress: Progress | None) -> str:
        """Extract the text of the local files that were never opened; in the background if `progress` is None.

        Returns a hint about what a `text:` search is missing, or "".
        """
        if not self.local_files():
            return "text: searches the whole papers on this machine, and there are none; `tui-papers fetch` gets them"
        untried = self._cache.untried(self.local_files().values())
        if progress:
            self._extract_all(untried, progress)
        elif untried and not self._background_extraction.is_alive():
            self._background_extraction = threading.Thread(
                target=self._extract_all, args=(untried, ignore_progress), daemon=True
            )
            self._background_extraction.start()
        return f"still reading {counted(len(untried), 'paper')} for text:" if untried and not progress else ""

    def _extract_all(self, paths: list[Path], progress: Progress) -> None:
        def report(done: int, *_: object) -> None:
            progress("reading whole papers", done, len(paths))

        for done, path in enumerate(paths):
            with suppress(Unreadable, OSError):  # Opening that paper will say why.
                self._cache.read(path, partial(report, done))

    # References and reading positions

    def cited(self, reference: Block) -> str:
        """The id of the library's paper that a reference names; "" if there is none."""
        from tui_papers.fulltext.cited_papers import Reference, id_in_index

        return id_in_index(Reference(reference.text, reference.link), self._index)

    def include_outside(self, paper: Paper) -> None:
        """Have `reference_lists` cover a paper that is not in the index, if its file is on this machine."""
        if file := self._files.best(paper):
            self._outside_files[paper.id] = file.path

    def _files_with_references(self) -> dict[str, Path]:
        return self._outside_files | self.local_files() if self._outside_files else self.local_files()

    def reference_lists(self) -> Mapping[str, tuple[str, ...] | None]:
        """The references in each local file, by its paper's id. None stands for a file that is not extracted yet.

        It returns the same object until a list changes.
        """
        files = self._files_with_references()
        stamp = self._cache.stamp(), len(self._extracted_references), files
        if not self._reference_lists_cache or self._reference_lists_cache[0] != stamp:
            lists = self._extracted_references | self._cache.reference_lists(files.values())
            self._reference_lists_cache = stamp, {paper: lists.get(path) for paper, path in files.items()}
        return self._reference_lists_cache[1]

    def extract_reference_lists(self, paper_ids: Sequence[str], progress: Progress) -> None:
        """Extract these papers' local files. One that cannot be read has an empty list until the next launch."""
        from tui_papers.fulltext.text_cache import reference_lines

        def report(done: int, *_: object) -> None:
            progress("reading reference lists", done, len(paper_ids))

        for done, path in enumerate(filter(None, map(self._files_with_references().get, paper_ids))):
            lines: tuple[str, ...] = ()
            with suppress(Unreadable, OSError):  # Opening that paper will say why.
                lines = reference_lines(self._cache.read(path, partial(report, done)))
            self._extracted_references[path] = lines

    def source_for(self, reference: Block) -> str:
        """The source that would add a reference's paper to the library; "" if there is none."""
        from tui_papers.fulltext.cited_papers import source_to_add

        return source_to_add(reference)

    def position(self, paper: Paper) -> ReadingPosition:
        """Where the user stopped reading the paper's present file."""
        file = self._files.best(paper)
        return self._positions.get(file.path, paper.id) if file else ReadingPosition()

    def save_position(self, paper: Paper, position: ReadingPosition, percent: int = 0) -> None:
        """Store where the user stopped, and how much of the paper that is, if that is known."""
        if file := self._files.best(paper):
            self._positions.save(file.path, paper.id, position, percent)

    def percent_read(self) -> Mapping[str, int]:
        """How much of each begun paper is read, by id, with the paper read last at the end."""
        return self._positions.percents()


def _report_step(progress: Progress, step: str, label: str, done: int, total: int | None) -> None:
    progress(f"{step}: {label}", done, total)


def _with_paper_details(document: Document, paper: Paper, file: PaperFile) -> Document:
    """The document with its paper's title, with where the file came from, and with any warning about it."""
    is_preprint_file, url = file.is_preprint, file.url
    if file.identity.keys and not file.is_attached and not file.url:  # An earlier release fetched it.
        is_preprint_file |= {link.is_preprint for link in full_text_links.links(paper)} == {True}
        if file.path.suffix == ".html":
            url = next((link.url for link in full_text_links.links(paper) if link.is_page), "")
    notice = ""
    if file.is_ambiguous:
        notice = "This file may belong to another paper with the same title; if so, attach the right one."
    elif document.damage:
        notice = damage_notice(document)
    elif is_preprint_file and not is_preprint(paper):
        origin = f" ({file.url})" if file.url else ""
        notice = f"This is the preprint{origin}; the published paper may differ."
    return document._replace(
        title=document.title if paper.title_derived and document.title else paper.title,
        url=url,
        path=str(file.path),
        is_preprint=is_preprint_file,
        notice=one_line(notice),
    )
