"""Finds each paper's files on this machine, and the one to read.

A paper's file is one that the user attached, one that its source names (as a Zotero export does), or one that was
fetched. Stored files are matched to papers by identity keys, which are hashes of a DOI, title and so on.
"""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from tui_papers.core.paper import Paper
from tui_papers.core.progress import ignore_progress
from tui_papers.duplicates.identity import Catalogue, same_paper
from tui_papers.fulltext import ownership
from tui_papers.fulltext.file_store import FileStore, PaperFile
from tui_papers.fulltext.limits import Unreadable
from tui_papers.index.matches import term
from tui_papers.index.reader import Index


class PaperFiles:
    """The files of one index's papers. A file's text, cached in `cache`, decides between papers of one title."""

    def __init__(self, index: Index, store: FileStore, cache: Path) -> None:
        self._index, self._store, self._cache = index, store, cache
        self._by_id: tuple[int, dict[str, Path]] | None = None  # with the store's stamp at that time

    def may_have(self, paper: Paper) -> bool:
        """Whether the paper has a file, or shares one with others. This reads no file's text."""
        stored = [
            file for file in self._store.with_keys(paper.identity) if ownership.may_own(paper.identity, file)
        ]
        return _preferred_file(stored, paper.files) is not None

    def best(self, paper: Paper) -> PaperFile | None:
        """The best file on this machine for the paper, flagged as ambiguous if another paper may own it too."""
        owned = self.stored(paper)
        best = _preferred_file(owned, paper.files)
        if best in owned and best and len(self._owners(best, paper)) > 1:
            return best._replace(is_ambiguous=True)
        return best

    def stored(self, paper: Paper) -> list[PaperFile]:
        """The paper's fetched and attached files."""
        return self.owned_by(paper, self._store.with_keys(paper.identity))

    def owned_by(self, paper: Paper, files: list[PaperFile]) -> list[PaperFile]:
        """The files that belong to the paper."""
        keys = set(paper.identity.keys)
        related = (file for file in files if not keys.isdisjoint(file.identity.keys))
        return [file for file in related if paper.id in (owner.id for owner in self._owners(file, paper))]

    def _owners(self, file: PaperFile, paper: Paper) -> list[Paper]:
        """The papers that the file belongs to, among the index's and `paper`, which the index may lack."""
        candidates = {group.id: group.paper() for group in self._index.with_keys(file.identity.keys)}
        if paper.id not in candidates:  # The index may have it under another id by now.
            candidates = {
                other.id: other
                for other in candidates.values()
                if not same_paper(other.identity, paper.identity)
            }
            candidates[paper.id] = paper
        return self._owners_among(file, candidates.values())

    def _owners_among(self, file: PaperFile, papers: Iterable[Paper]) -> list[Paper]:
        def read_text() -> str:
            from tui_papers.fulltext.text_cache import TextCache

            with suppress(Unreadable):
                return TextCache(self._cache).read(file.path, ignore_progress).text
            return ""

        return ownership.owners(file, papers, read_text)

    def detach(self, paper: Paper, old: list[PaperFile], files: list[PaperFile]) -> None:
        """Take the `old` files from the paper. Any other paper that one of them may belong to keeps it."""
        for file in old:
            files.remove(file)
            others = (owner for owner in self._owners(file, paper) if owner.id != paper.id)
            files += [file._replace(identity=other.identity, is_ambiguous=True) for other in others]

    def by_id(self) -> dict[str, Path]:
        """The file of each paper that has one on this machine, by the paper's id."""
        stamp, index = self._store.stamp(), self._index
        if not self._by_id or self._by_id[0] != stamp:
            files = self._store.files()
            owned: dict[str, list[PaperFile]] = {}
            related = index.with_keys({key for file in files for key in file.identity.keys})
            catalogue = Catalogue((group.identity._replace(rivals=()), group.paper()) for group in related)
            for file in files:
                for owner in self._owners_among(file, catalogue.find(file.identity)):
                    owned.setdefault(owner.id, []).append(file)
            with_named_files = map(index.group, index.addresses(term("facet", "has:file")))
            named = {group.id: group.record().files for group in with_named_files}
            best = {
                paper: _preferred_file(owned.get(paper, []), named.get(paper, ())) for paper in owned | named
            }
            self._by_id = stamp, {paper: file.path for paper, file in best.items() if file}
        return self._by_id[1]


def _preferred_file(stored: list[PaperFile], named: tuple[str, ...]) -> PaperFile | None:
    """The first file that exists: the latest attached, then one that the source names, then the latest fetched."""
    attached = [file for file in reversed(stored) if file.is_attached]
    fetched = [file for file in reversed(stored) if not file.is_attached]
    in_order = (*attached, *(PaperFile(Path(path)) for path in named), *fetched)
    return next((file for file in in_order if os.path.isfile(file.path)), None)
