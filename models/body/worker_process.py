"""The far end of `worker.Worker`: requests come on standard input, results leave on its output."""

import _thread
import os
import pickle
import signal
import sys
import traceback
from queue import SimpleQueue
from threading import Thread
from types import FrameType
from typing import IO, Any

_NICENESS = 10


class _Stale(BaseException):
    """A newer request has come."""


class _Server:
    def __init__(self, replies: IO[bytes]) -> None:
        self._replies = replies
        self._requests: SimpleQueue[tuple[int, bytes]] = SimpleQueue()
        self._latest = 0
        self._running: int | None = None  # the job that may be interrupted just now

    def listen(self, pipe: IO[bytes]) -> None:
        try:
            while True:
                self._latest, work = pickle.load(pipe)
                self._requests.put((self._latest, work))
                _thread.interrupt_main()
        finally:  # the pipe closes when the window's process ends
            os._exit(0)

    def interrupt(self, _signal: int, frame: FrameType | None) -> None:
        """Abandon a stale job, though never halfway through an import."""
        files = (each.f_code.co_filename for each, _ in traceback.walk_stack(frame))
        if self._running not in (None, self._latest) and not any("importlib" in f for f in files):
            self._running = None
            raise _Stale

    def _reply(self, ticket: int, result: Any) -> None:
        self._running = None
        self._replies.write(pickle.dumps((ticket, result), pickle.HIGHEST_PROTOCOL))
        self._replies.flush()

    def _proceed(self, ticket: int) -> None:
        self._running = ticket
        if ticket != self._latest:
            self._running = None
            raise _Stale

    def _run(self, ticket: int, work: bytes) -> None:
        from antinode.models.body.worker import Result
        from antinode.physics.errors import AntinodeError

        try:
            self._proceed(ticket)
            if request := pickle.loads(work):
                job, arguments = request
                for value in job(*arguments):
                    self._reply(ticket, Result(value))
                    self._proceed(ticket)
            self._reply(ticket, None)
        except AntinodeError as error:
            self._reply(ticket, Result(error=str(error)))
        except Exception as error:
            traceback.print_exc()
            self._reply(ticket, Result(error=f"The solver failed: {error!r}."))

    def serve(self) -> None:
        while True:
            try:
                self._run(*self._requests.get())
            except _Stale:
                continue


def _warm_up() -> None:
    """Load the libraries and fill the elements' tables before the first request needs them."""
    from antinode.physics.modal.outline import Loop, Outline
    from antinode.physics.modal.solver import solve

    solve(Outline((Loop.circle(1.0),)), count=1)


def main() -> None:
    if hasattr(os, "nice"):
        os.nice(_NICENESS)
    server = _Server(os.fdopen(os.dup(sys.stdout.fileno()), "wb"))
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # a stray print must not enter the pipe
    signal.signal(signal.SIGINT, server.interrupt)
    Thread(target=server.listen, args=(sys.stdin.buffer,), daemon=True).start()
    _warm_up()
    server.serve()


if __name__ == "__main__":
    main()
