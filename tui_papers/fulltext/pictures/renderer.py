"""Has a child process draw pictures, within limits of size and time, and remembers the latest ones."""

import os
import threading
import weakref
from collections import OrderedDict
from contextlib import ExitStack
from pathlib import Path

from tui_papers.core.progress import Progress
from tui_papers.fulltext import limits
from tui_papers.fulltext.document import Bitmap, Document, Picture
from tui_papers.fulltext.limits import Unreadable
from tui_papers.fulltext.pictures import images
from tui_papers.storage import processes

_LABEL = "drawing the picture"
_CACHE_BYTES = 32 << 20
_PRINT_SCALE = 3  # pixels a point, which is 216 dpi
_MAX_SCALE = 50  # pixels a point


class Renderer:
    """Renders for any thread, one picture at a time. The child starts with the first picture, and stays for more.

    `pace_folder` holds the files that keep each site's rate limit. The methods raise `Unreadable`.
    """

    def __init__(self, pace_folder: Path) -> None:
        self._pace_folder = pace_folder
        self._worker: processes.Worker | None = None
        self._running = ExitStack()
        self._drawing, self._caching = threading.Lock(), threading.Lock()
        self._cache: OrderedDict[object, Bitmap] = OrderedDict()
        weakref.finalize(self, self._running.close)

    def render(
        self, document: Document, picture: Picture, width: int, height: int, progress: Progress
    ) -> Bitmap:
        """The picture in few colours, as large as fits in so many pixels."""
        size = _fitted(picture, width, height)
        path = _file_of(document, picture)
        key = path, _modified(path), picture, size
        with self._caching:
            bitmap = self._cache.get(key)
        bitmap = bitmap or self._draw(document, picture, size, progress, in_full_colour=False)
        with self._caching:
            self._cache[key] = bitmap
            self._cache.move_to_end(key)
            while sum(len(old.pixels) + len(old.png) for old in self._cache.values()) > _CACHE_BYTES:
                self._cache.popitem(last=False)
        return bitmap

    def png(self, document: Document, picture: Picture, progress: Progress) -> bytes:
        """The picture in full colour, sharp enough to print."""
        size = _fitted(picture, *(side * _PRINT_SCALE for side in picture.size))
        return self._draw(document, picture, size, progress, in_full_colour=True).png

    def _draw(
        self,
        document: Document,
        picture: Picture,
        size: tuple[int, int],
        progress: Progress,
        *,
        in_full_colour: bool,
    ) -> Bitmap:
        contents = [
            images.load(document, panel.source, self._pace_folder, progress) for panel in picture.panels
        ]
        plain = tuple(picture._replace(panels=tuple(map(tuple, picture.panels))))  # type: ignore[arg-type]
        try:
            path = _file_of(document, picture)
            return Bitmap(*self._call(plain, path, contents, size, in_full_colour, progress=progress))
        except TimeoutError:
            raise Unreadable(
                f"drawing it took more than the limit of {limits.DRAWING_SECONDS:g} seconds"
            ) from None
        except processes.WorkerDied:
            raise Unreadable("it is damaged, or needs more memory than is allowed") from None

    def _call(self, *arguments: object, progress: Progress) -> tuple[int, int, bytes, bytes, bytes]:
        with self._drawing:
            progress(
                _LABEL, 0, None
            )  # A picture that is no longer wanted should not cost the child its life.
            if not (self._worker and self._worker.is_alive):
                self._running.close()
                worker = processes.Worker("tui_papers.fulltext.pictures.drawing", [Unreadable])
                self._worker = self._running.enter_context(worker)
            fields: tuple[int, int, bytes, bytes, bytes] = self._worker.call_watched(
                *arguments, progress=progress, label=_LABEL, seconds=limits.DRAWING_SECONDS
            )
            return fields


def _file_of(document: Document, picture: Picture) -> str:
    return document.pdf_path if picture.page and document.pdf_path else document.path


def _fitted(picture: Picture, width: float, height: float) -> tuple[int, int]:
    """The largest size of the picture's shape that fits in these pixels and in the limits."""
    across, down = picture.size
    if not (across > 0 and down > 0):
        raise Unreadable("it has no area")
    side = limits.MAX_PICTURE_SIDE
    scale = min(min(width, side) / across, min(height, side) / down, _MAX_SCALE)
    return max(1, round(across * scale)), max(1, round(down * scale))


def _modified(path: str) -> int:
    try:
        return os.stat(path).st_mtime_ns
    except OSError:
        raise Unreadable("the paper's file is no longer there") from None
