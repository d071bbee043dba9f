"""Slow work off the window's thread, with its results brought back by the window's timer."""

import threading
from collections.abc import Callable
from typing import Any


class Background:
    """Runs one job at a time. A job that is still waiting is dropped for a newer one."""

    def __init__(self) -> None:
        self._waiting: tuple[Callable[[], Any], Callable[[Any], None]] | None = None
        self._thread: threading.Thread | None = None
        self._finish: Callable[[], None] = lambda: None

    @property
    def busy(self) -> bool:
        return bool(self._waiting or self._thread)

    def submit(self, work: Callable[[], Any], done: Callable[[Any], None]) -> None:
        self._waiting = work, done
        if not self._thread:
            self.poll()

    def poll(self) -> None:
        """Hand a finished job's result to its `done`, or raise its error, and start the next."""
        if self._thread and self._thread.is_alive():
            return
        finish = self._finish if self._thread else None
        self._thread = None
        if self._waiting:
            self._thread = threading.Thread(target=self._run, args=self._waiting, daemon=True)
            self._waiting = None
            self._thread.start()
        if finish:
            finish()

    def _run(self, work: Callable[[], Any], done: Callable[[Any], None]) -> None:
        try:
            result = work()
            self._finish = lambda: done(result)
        except Exception as error:

            def fail(error: Exception = error) -> None:
                raise error

            self._finish = fail
