"""Builds a library's `Collection` from its sources, and replaces it when they are added, removed or changed."""

import os
import threading
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from functools import partial
from typing import Any

from tui_papers.core.progress import MessageCallback, Progress
from tui_papers.library import sources
from tui_papers.library.collection import Collection
from tui_papers.library.source_list import SourceList
from tui_papers.library.sources import Source
from tui_papers.marks import MarkStore
from tui_papers.storage.directories import Directories


class Loader:
    """Holds the current collection. `before_swap` gets each new one, under `marks_lock`, before it is used."""

    def __init__(
        self,
        directories: Directories,
        marks: MarkStore,
        progress: Progress,
        cleanup: ExitStack,
        before_swap: Callable[[Collection], None],
    ) -> None:
        self._directories, self._marks, self._progress = directories, marks, progress
        self._cleanup, self._before_swap = cleanup, before_swap
        self.source_list = SourceList(directories)
        self._stamp = self.source_list.stamp()
        self.marks_lock = (
            threading.RLock()
        )  # held while marks are applied to the collection, or it is replaced
        self.loaded: Collection | None = None

    @property
    def collection(self) -> Collection:
        """The loaded collection, or else the user's library, which is then loaded."""
        return self.loaded or self._load(self.source_list.read(), self._progress)

    def load(
        self,
        paths: Iterable[str | os.PathLike[str]],
        input_format: str | None,
        encoding: str | None,
        *,
        allow_preview: bool,
    ) -> None:
        """Open these files and folders or, with none, the user's library."""
        scratch = partial(sources.scratch_folder, self._cleanup)
        opened_sources = [
            sources.for_path(spec, input_format, encoding, scratch)
            for spec in dict.fromkeys(os.fspath(path) for path in paths)
        ]
        self._load(
            opened_sources or self.source_list.read(),
            self._progress,
            is_library=not opened_sources,
            allow_preview=allow_preview,
        )

    def _load(self, opened_sources: list[Source], progress: Progress, **options: Any) -> Collection:
        """Build the collection of these sources, and swap it in. `options` holds keyword arguments for `Collection`."""
        scratch = partial(sources.scratch_folder, self._cleanup)
        collection = Collection(opened_sources, self._directories, self._marks, scratch, progress, **options)
        collection.prepare_to_replace(self.loaded)
        with self.marks_lock:
            collection.pairing.update()  # Marks made during the indexing reached only the old collection.
            self._before_swap(collection)
            self.loaded = collection
        return collection

    def add_source(
        self,
        spec: str,
        progress: Progress,
        warn: MessageCallback,
        input_format: str | None = None,
        encoding: str | None = None,
    ) -> str:
        """Read a source, add it to the library's list, and return a line on the outcome."""
        load = partial(self._load, progress=progress, wait=True)
        return self.source_list.add(spec, input_format, encoding, load, progress, warn)

    def remove_source(self, spec: str, progress: Progress) -> str:
        """Take a source off the list, by its path or its name. Its papers with a bookmark, tag or note are kept."""
        outcome = self.source_list.remove(spec)
        if self.loaded:
            self.reload_sources(progress)
        return outcome

    def refresh(self, progress: Progress, tell: MessageCallback, warn: MessageCallback) -> list[str]:
        """Download every remote source again. One that fails keeps its old copy, and its error is returned."""
        failures = self.source_list.refresh(progress, tell, warn)
        self._load(self.source_list.read(), progress, wait=True, failed_downloads=len(failures))
        return failures

    def sources_have_changed(self) -> bool:
        """Whether the sources should be reloaded. Each change is reported once.

        The change may be to the list of sources, to Zotero's database, or come from another process or machine.
        """
        before, self._stamp = self._stamp, self.source_list.stamp()
        list_was_saved = before != self._stamp and self.collection.is_library
        is_outdated = self.collection.is_outdated() or self.collection.inbox.has_more_waiting()
        return is_outdated or (list_was_saved and self.source_list.read() != list(self.collection.sources))

    def reload_sources(self, progress: Progress) -> None:
        """Index the sources as they are now. If another process is indexing, keep the last index and do not wait.

        That process may have a newer list of sources.
        """
        opened_sources = (
            self.source_list.read() if self.collection.is_library else list(self.collection.sources)
        )
        self._load(opened_sources, progress, is_library=self.collection.is_library)
