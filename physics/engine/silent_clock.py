"""Runs an engine in real time with no sound card, so that the picture still moves."""

import threading
import time

from antinode.physics.engine.engine import Engine

_PERIOD = 0.005  # s
_LATENCY = 0.02  # s, as a card would have: it leaves time to draw a key's stroke
_MOST_OWED = 0.25  # s; after a longer stall, such as a laptop's sleep, the clock lets the time go


class SilentClock:
    """Runs from construction until `close`."""

    def __init__(self, engine: Engine) -> None:
        engine.latency = round(_LATENCY * engine.rate)
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, args=(engine,), daemon=True)
        self._thread.start()

    def _run(self, engine: Engine) -> None:
        reached = time.monotonic()
        while not self._closing.wait(_PERIOD):
            now = time.monotonic()
            reached = max(reached, now - _MOST_OWED)
            frames = int((now - reached) * engine.rate)
            engine.render(frames)
            reached += frames / engine.rate

    def close(self) -> None:
        self._closing.set()
        self._thread.join()
