"""Write files whole or not at all, and lock them between processes."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TextIO

from tui_papers.errors import ExportError, cause
from tui_papers.progress import quietly


@contextmanager
def replacing(path: Path, *, durable: bool = True) -> Iterator[TextIO]:
    """Write UTF-8 text that takes the place of `path` only if the block ends well."""
    path = Path(os.path.realpath(path))
    draft = path.with_name(f".{path.name[:60]}.{os.urandom(4).hex()}.part")
    try:
        with draft.open("x", encoding="utf-8", errors="replace", newline="") as file:
            if path.exists():
                draft.chmod(path.stat().st_mode & 0o777)
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def exporting(path: Path, *, overwrite: bool) -> Iterator[TextIO]:
    """Write to a place that the user has named, where nothing may be replaced unasked."""

    def check() -> None:
        if path.exists() and not overwrite:
            raise ExportError(f"{path} exists already; name another file, or replace it with --force")

    try:
        if path.exists() and not path.is_file():  # A pipe or a device must not be replaced by a file.
            with path.open("w", encoding="utf-8", newline="") as pipe:
                yield pipe
            return
        check()
        with replacing(path) as file:
            yield file
            check()  # A long export leaves time for the file to appear.
    except OSError as error:
        raise ExportError(f"{path} was not written: {cause(error)}; choose another place") from error


@contextmanager
def locked(path: Path, *, wait: bool = True, tick: Callable[[], None] = quietly) -> Iterator[bool]:
    """Hold the lock at `path`, and say whether it was had. It ends with its process, even a killed one.

    `tick` is called during the wait, and may raise to end it.
    SQLite's file lock serves because it behaves alike on Unix, Windows and NFS.
    """
    try:
        lock = sqlite3.connect(path, timeout=0.1 if wait else 0, isolation_level=None)
    except sqlite3.Error as error:
        raise OSError(f"cannot create {path}") from error
    with closing(lock):
        while not (held := _acquire(lock, path)) and wait:
            tick()  # Short waits, because Ctrl+C cannot interrupt one.
        yield held


def _acquire(lock: sqlite3.Connection, path: Path) -> bool:
    try:
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN IMMEDIATE")
    except sqlite3.Error as error:
        if error.sqlite_errorcode in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
            os.truncate(path, 0)  # The file has no content of its own, so damage costs nothing.
            return _acquire(lock, path)
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise OSError(f"cannot lock {path}: {error}") from error
        return False
    return True
