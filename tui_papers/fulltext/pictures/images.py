"""Finds the images of a paper that is a web page: in the page, in the store, beside its file, or at its site.

Nothing here decodes an image. A "source" is an image's address as the page has it.
"""

import hashlib
import os
import re
from base64 import b64decode
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

from tui_papers.core.errors import cause
from tui_papers.core.progress import Progress
from tui_papers.downloads.failure import AccessDenied, Failure, Unavailable
from tui_papers.fulltext import limits
from tui_papers.fulltext.document import Document
from tui_papers.fulltext.file_store import images_folder
from tui_papers.fulltext.limits import Unreadable
from tui_papers.storage.atomic_files import replacing

_SIGNATURES = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"RIFF")


class _SiteFails(Unreadable):
    """The site is down or refuses us, so it must not be asked for further images."""


def load(document: Document, source: str, pace_folder: Path, progress: Progress) -> bytes:
    """The image's bytes. One that is downloaded is stored with the paper. Raises `Unreadable`."""
    try:
        if _is_embedded(source):
            return b64decode(unquote(source.partition(",")[2]))
        stored = _stored_path(Path(document.path), source)
        if not document.url:
            return _read(_beside(Path(document.path), source, stored))
        if stored.is_file():
            return _read(stored)
        content = _download(_address(document.url, source), pace_folder, progress)
        _store(content, stored)
        return content
    except ValueError:
        raise Unreadable("the address of its image is malformed") from None
    except OSError as error:
        raise Unreadable(f"its image cannot be read or stored ({cause(error)})") from None


def is_local(document: Document, source: str) -> bool:
    """Whether the image can be loaded without the network."""
    stored = _stored_path(Path(document.path), source)
    if _is_embedded(source) or os.path.isfile(stored):
        return True
    with suppress(Unreadable, ValueError):
        return not document.url and bool(_beside(Path(document.path), source, stored))
    return False


def download_all(document: Document, pace_folder: Path, progress: Progress) -> str:
    """Store the images of a paper that was fetched. Returns what is missing and why, or ""."""
    sources = _sources(document) if document.url else []
    missing = [source for source in sources if not _stored_path(Path(document.path), source).is_file()]
    count, reason = len(missing), ""
    if count > limits.MAX_IMAGES:
        reason = f"the limit is {limits.MAX_IMAGES} at a time"
    for source in missing[: limits.MAX_IMAGES]:
        try:
            load(document, source, pace_folder, progress)
            count -= 1
        except Unreadable as error:
            reason = str(error)
            if isinstance(error, _SiteFails):
                break
    return f"{count} of its {len(sources)} images could not be fetched: {reason}" if count else ""


def copy_all(document: Document, copy: Path) -> None:
    """Store the images that lie beside a saved page with the page's `copy`."""
    page = Path(document.path)
    for source in _sources(document)[: limits.MAX_IMAGES]:
        with suppress(Unreadable, ValueError):  # Showing the figure will say what is missing.
            _store(_read(_beside(page, source, _stored_path(page, source))), _stored_path(copy, source))


def _is_embedded(source: str) -> bool:
    return source[:5].lower() == "data:"


def _sources(document: Document) -> list[str]:
    panels = (panel for block in document.blocks for picture in block.pictures for panel in picture.panels)
    return list(dict.fromkeys(panel.source for panel in panels if not _is_embedded(panel.source)))


def _stored_path(page: Path, source: str) -> Path:
    return images_folder(page) / hashlib.sha256(source.encode(errors="replace")).hexdigest()[:20]


def _store(content: bytes, path: Path) -> None:
    path.parent.mkdir(exist_ok=True)
    with replacing(path, durable=False) as file:
        file.buffer.write(content)


def _read(path: Path) -> bytes:
    if path.stat().st_size > limits.LARGEST_IMAGE:
        raise Unreadable(f"its image is larger than the limit of {limits.LARGEST_IMAGE >> 20} MB")
    return path.read_bytes()


def _beside(page: Path, source: str, stored: Path) -> Path:
    """The image's file, which must lie in the page's folder or below, wherever links lead."""
    folder, path = Path(os.path.realpath(page.parent)), unquote(urlsplit(source).path)
    parts = path.split("/")
    # A path from the site's root says nothing of where the page was saved, so each of its endings is tried.
    endings = ["/".join(parts[start:]) for start in range(1, len(parts))] if path[:1] == "/" else [path]
    for candidate in (stored, *(folder / ending for ending in endings[-20:])):
        if (real := Path(os.path.realpath(candidate))).is_relative_to(folder) and os.path.isfile(real):
            return real
    raise Unreadable(f"its image ({parts[-1][:60]}) was not saved in the page's folder")


def _address(page_url: str, source: str) -> str:
    """The image's full address, which must be on the page's site."""
    # arXiv's addresses are relative to the paper's folder, unless they start with that folder's name.
    root, _, paper = page_url.partition("/html/")
    names_folder = paper and source.startswith(re.sub(r"v\d+$", "", paper))
    url = urljoin(f"{root}/html/" if names_folder else page_url.rstrip("/") + "/", source)
    if urlsplit(url)[:2] != urlsplit(page_url)[:2]:
        raise Unreadable("its image is on another site than the paper")
    return url


def _download(url: str, pace_folder: Path, progress: Progress) -> bytes:
    # Imported late: a PDF's pictures need no network.
    from tui_papers.downloads.http import Client
    from tui_papers.fulltext.fetching import site_turn

    mirror, content = os.environ.get("TUI_PAPERS_MIRROR", ""), BytesIO()
    host = urlsplit(url).hostname or ""
    client = Client(
        f"fetching an image from {host}",
        progress,
        pace_folder,
        mirror,
        limits.LARGEST_IMAGE,
        stays_on_site=True,
    )
    try:
        with site_turn(pace_folder, host, progress, is_page=True):
            client.get(url, content)
    except (AccessDenied, Unavailable) as failure:
        raise _SiteFails(str(failure)) from None
    except Failure as failure:
        raise Unreadable(str(failure)) from None
    if not content.getvalue().startswith(
        _SIGNATURES
    ):  # Nothing else is stored, so that it is asked for again.
        raise Unreadable(f"{host} sent no image, or one that is not a PNG, JPEG, GIF or WebP")
    return content.getvalue()
