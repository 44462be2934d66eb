"""Work out the values of papers' fields on every core. Run as a module, this is one worker."""

import gc
import marshal
import os
import subprocess
import sys
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress

from tui_papers.duplicates.merging import Group
from tui_papers.index.building.documents import Values, values
from tui_papers.storage import processes

_FEW = 3_000  # papers, which are done before other processes could start
_BURST = 250
_PIPE = 1 << 20  # bytes. With less, a thread waits its turn for each piece of an answer.
_MOST = 3  # More would only wait for the process that reads the files.


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _values(stored: list[bytes]) -> Values:
    return values(list(map(Group.loads, stored)), stored)


class Workers:
    """Plain subprocesses, since `multiprocessing` would run the caller's own script again in each."""

    def __init__(self) -> None:
        self._running, self._own = ExitStack(), threading.local()
        self._papers = 0
        self._threads = ThreadPoolExecutor(max(1, min(_cores() - 1, _MOST)))

    def submit(self, stored: list[bytes]) -> list[Future[Values]]:
        """Start on these stored groups, a burst at a time."""
        self._papers += len(stored)
        work = self._ask if self._papers > _FEW else _values
        return [self._threads.submit(work, stored[at : at + _BURST]) for at in range(0, len(stored), _BURST)]

    def _ask(self, stored: list[bytes]) -> Values:
        with suppress(OSError, EOFError, ValueError):
            if not hasattr(self._own, "worker"):
                self._own.worker = self._start()
            worker = self._own.worker
            worker.stdin.write(marshal.dumps(marshal.dumps(stored)))
            worker.stdin.flush()
            made: Values = marshal.loads(marshal.load(worker.stdout))
            return made
        return _values(stored)  # Done here instead, a fault of ours shows its traceback.

    def _start(self) -> "subprocess.Popen[bytes]":
        worker = processes.start(__name__, stdin=subprocess.PIPE, stdout=subprocess.PIPE, pipesize=_PIPE)
        self._running.enter_context(worker)
        self._running.callback(worker.kill)
        return worker

    def close(self) -> None:
        self._threads.shutdown(cancel_futures=True)
        with suppress(OSError):  # The pipe of one that has died
            self._running.close()


def _serve() -> None:
    """Each message is marshalled twice, so that it is read from the pipe in one piece."""
    gc.set_threshold(100_000)
    with suppress(EOFError):
        while True:
            made = _values(marshal.loads(marshal.load(sys.stdin.buffer)))
            marshal.dump(marshal.dumps(made), sys.stdout.buffer)
            sys.stdout.buffer.flush()


if __name__ == "__main__":
    _serve()
