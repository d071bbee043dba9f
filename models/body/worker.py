"""A process that solves for the window, so that neither picture nor sound ever waits.

    worker = Worker()                      # starts warming up
    worker.run(solve_each, *arguments)     # drops whatever was asked before
    for result in worker.poll():           # from a timer; never blocks
        result.value, result.error         # and `worker.busy` while more is to come
    worker.close()

It ends by itself when this process does, however that comes about.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from queue import SimpleQueue
from threading import Thread
from typing import IO, Any

_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_LOST = "The solver stopped unexpectedly, perhaps for want of memory: try a coarser mesh."


@dataclass(frozen=True)
class Result:
    """One thing that a job yielded, or the message with which it failed."""

    value: Any = None
    error: str | None = None


def _feed(requests: SimpleQueue[bytes], pipe: IO[bytes]) -> None:
    with suppress(OSError), pipe:
        while request := requests.get():
            pipe.write(request)
            pipe.flush()


def _collect(pipe: IO[bytes], replies: SimpleQueue[tuple[int, Result | None]]) -> None:
    with suppress(EOFError, OSError, pickle.UnpicklingError), pipe:
        while True:
            replies.put(pickle.load(pipe))


class Worker:
    """Runs one job at a time, at low priority. Use it from one thread."""

    def __init__(self) -> None:
        self.busy = False  # whether the latest job has more to give
        self._ticket = 0
        self._start()

    def _start(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "antinode.models.body.worker_process"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | _ONE_THREAD,
            start_new_session=True,  # Ctrl-C in the terminal is for the window
            creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
        )
        self._requests: SimpleQueue[bytes] = SimpleQueue()
        self._replies: SimpleQueue[tuple[int, Result | None]] = SimpleQueue()
        Thread(target=_feed, args=(self._requests, self._process.stdin), daemon=True).start()
        Thread(target=_collect, args=(self._process.stdout, self._replies), daemon=True).start()

    @property
    def pid(self) -> int:
        return self._process.pid

    def run(self, job: Callable[..., Iterator[Any]], *arguments: Any) -> None:
        """Start a module-level generator function in place of any job that is running."""
        if self._process.poll() is not None:
            self.close()
            self._start()
        self._send((job, arguments))
        self.busy = True

    def cancel(self) -> None:
        self._send(None)
        self.busy = False

    def _send(self, work: Any) -> None:
        self._ticket += 1
        self._requests.put(pickle.dumps((self._ticket, pickle.dumps(work))))

    def poll(self) -> list[Result]:
        """What the latest job has yielded since the last call."""
        results = []
        while not self._replies.empty():
            ticket, result = self._replies.get()
            if ticket == self._ticket:
                self.busy = result is not None and result.error is None
                results += [result] if result else []
        if self.busy and self._process.poll() is not None:
            self.busy = False
            results.append(Result(error=_LOST))
        return results

    def close(self) -> None:
        """End the process at once, even in mid-solve. A later job starts another."""
        self._ticket, self.busy = self._ticket + 1, False
        self._requests.put(b"")
        self._process.kill()
        self._process.wait()
