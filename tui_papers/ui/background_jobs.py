"""Run a window's searches and jobs in threads, and hand their results back to the main thread."""

import asyncio
import sys
import threading
import time
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial

from tui_papers.core.errors import PapersError
from tui_papers.ui.browse.commands import searching, source_changes
from tui_papers.ui.state import Focus
from tui_papers.ui.window import Job, Window

_WATCH_SECONDS = 1.0  # between checks for changes from outside the app
_REFRESH_SECONDS = 1800  # between checks for a due refresh, and so between retries
STALE_SECONDS = 0.15  # A slower search hides the old rows, and the list says that it is at work.
_STALE_SECONDS_WHILE_TYPING = 0.4
_BUSY_SECONDS = 0.4  # Keys that wait longer for a job without progress are told so.
_FIRST_PROGRESS_SECONDS = 0.2  # A quicker job shows no progress.


class _Cancelled(Exception):
    """Raised inside a job's thread, when the app is quitting."""


class JobRunner:
    """Runs what commands have left in `window.pending`, and watches for changes from outside the app."""

    def __init__(
        self,
        window: Window,
        spawn: Callable[[Coroutine[None, None, None]], asyncio.Task[None]],
        put: Callable[[Callable[[], object]], None],
        draw: Callable[[bool], None],
    ) -> None:
        """`spawn` starts a coroutine, `put` queues a function behind earlier input, and `draw` redraws the screen."""
        self._window, self._spawn, self._put, self._draw = window, spawn, put, draw
        self.searching: asyncio.Task[None] | None = None
        self._background: dict[str, asyncio.Task[None]] = {}  # the last job of each name
        self.leaving = threading.Event()  # set when the app quits, to cancel the jobs
        self._cpu_bound_jobs = 0
        self._usual_interval = sys.getswitchinterval()

    @property
    def running(self) -> list[asyncio.Task[None]]:
        return [task for task in (self.searching, *self._background.values()) if task and not task.done()]

    async def start_pending(self) -> None:
        """Start the pending jobs and search. Wait for the jobs that are not background jobs."""
        pending = self._window.pending
        searching.follow_index(self._window)
        while pending.jobs:
            job = pending.jobs.pop(0)
            if job.background:
                previous_job = self._background.get(job.background)
                self._background[job.background] = self._spawn(self._run_after(previous_job, job))
                if job.wait_seconds:
                    await asyncio.wait([self._background[job.background]], timeout=job.wait_seconds)
            else:
                await self._run(job)
            searching.follow_index(self._window)
        if pending.search and not self.searching:
            self.searching = self._spawn(self._search())

    async def _search(self) -> None:
        """Run searches one at a time, always for the newest query, so that old results never replace newer ones."""
        window = self._window
        while window.pending.search:
            delay = _STALE_SECONDS_WHILE_TYPING if window.state.focus is Focus.SEARCH else STALE_SECONDS
            timer = asyncio.get_running_loop().call_later(delay, self._hide_stale_rows)
            try:
                await self._answer_newest()
            except PapersError as error:
                window.show_error(error)
            finally:
                timer.cancel()
            window.state.listing.is_stale = False
            self._draw(window.state.focus is not Focus.SEARCH)
        self.searching = None

    async def _answer_newest(self) -> None:
        """Run the pending search in a thread, and put its results in the list."""
        window = self._window
        while (request := window.pending.search) and request.query.strip() and self._is_first_indexing():
            await asyncio.sleep(0.05)  # Wait for the full index; results from part of it would mislead.
        if request:
            window.pending.search = None
            shown, online = window.state.listing.results, window.state.online[:]
            answer = await asyncio.to_thread(searching.answer, window.library, request, shown, online)
            searching.show(window, request, *answer)

    def _hide_stale_rows(self) -> None:
        """Have the list say that it is at work, unless its rows are already those of the query in the search line."""
        listing = self._window.state.listing
        if listing.results.query.text.strip() != self._window.query.strip():
            listing.is_stale = True
            self._draw(True)

    def _is_first_indexing(self) -> bool:
        """Return whether only the first papers are indexed, and a job is still indexing the rest."""
        job = self._background.get(source_changes.SOURCES)
        return self._window.library.is_preview and job is not None and not job.done()

    @contextmanager
    def _short_switch_interval(self) -> Iterator[None]:
        """Lower the GIL switch interval while a CPU-bound job runs, so that keys stay responsive."""
        self._cpu_bound_jobs += 1
        sys.setswitchinterval(self._usual_interval / 20)
        try:
            yield
        finally:
            self._cpu_bound_jobs -= 1
            if not self._cpu_bound_jobs:
                sys.setswitchinterval(self._usual_interval)

    async def _run(self, job: Job) -> None:
        """Run a job's work in a thread, with its progress in the footer, and then call its `done`."""
        window, loop, next_report = (
            self._window,
            asyncio.get_running_loop(),
            time.monotonic() + _FIRST_PROGRESS_SECONDS,
        )
        progress_text = ""

        def show(text: str) -> None:
            nonlocal progress_text
            if not window.state.status.is_error:
                window.show_message(text)
                progress_text = window.state.status.text
                self._draw(True)

        def progress(label: str, done: int, total: int | None) -> None:
            nonlocal next_report
            if self.leaving.is_set():
                raise _Cancelled
            if label and time.monotonic() > next_report:
                next_report = time.monotonic() + (1 if job.background else 0.25)
                loop.call_soon_threadsafe(show, f"{label}: {done / total:.0%}" if total else f"{label}…")

        timer = loop.call_later(
            _BUSY_SECONDS, lambda: None if job.background or window.state.status.text else show("Working…")
        )
        try:
            with self._short_switch_interval() if job.is_cpu_bound else nullcontext():
                outcome = await asyncio.to_thread(job.work, progress)
            if window.state.status.text == progress_text:  # Erase the job's progress, but no other message.
                window.show_message("")
            job.done(outcome)
        except _Cancelled:
            pass
        except PapersError as error:
            window.show_error(error)
        finally:
            timer.cancel()

    async def _run_after(self, previous_job: asyncio.Task[None] | None, job: Job) -> None:
        """Run a background job once the previous job of the same name has ended."""
        if previous_job:
            await previous_job
        had_failed = self._window.library.semantic_failure
        await self._run(job)
        if not had_failed and (failure := self._window.library.semantic_failure):
            self._window.show_message(failure, is_error=True)
        # New papers need new topics, but not each online paper that is kept.
        if job.background == source_changes.SOURCES and not self._window.state.online:
            self._window.state.mining.has_auto_started = False
        self._put(lambda: None)  # Any input starts the work that the job has requested.

    def watch(self) -> None:
        """Poll for marks and sources that other processes or machines have changed, and for due refreshes.

        This uses a thread, which costs less CPU to wake than the app's event loop.
        """
        window, loop = self._window, asyncio.get_running_loop()

        def show(message: str, *, is_error: bool = False) -> None:
            with suppress(RuntimeError):  # The app has just closed.
                loop.call_soon_threadsafe(self._put, partial(window.show_message, message, is_error=is_error))

        def sync() -> None:
            if window.library.syncs:
                window.library.sync.watch(show, partial(show, is_error=True))

        def poll() -> None:
            last_check = 0.0  # wall-clock time, which also passes while a laptop sleeps
            sync()
            while not self.leaving.wait(_WATCH_SECONDS):
                sync()  # A sync folder may be set while the window is open.
                with suppress(PapersError, RuntimeError):  # The store is busy, or the app has just closed.
                    if (
                        window.library.settings.auto_refresh
                        and abs(time.time() - last_check) > _REFRESH_SECONDS
                    ):
                        last_check = time.time()
                        loop.call_soon_threadsafe(self._put, partial(source_changes.refresh_if_due, window))
                    if window.library.reload_marks():
                        loop.call_soon_threadsafe(self._put, partial(searching.reload_marks, window))
                    # Wait for dialogs to close: an unsaved note's paper could vanish if its source was removed.
                    if not window.state.dialog and window.library.loader.sources_have_changed():
                        loop.call_soon_threadsafe(self._put, partial(source_changes.reload_sources, window))

        threading.Thread(target=poll, daemon=True).start()
