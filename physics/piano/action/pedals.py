"""A pedal following the foot, and the sostenuto's catch."""

from collections import deque
from typing import NamedTuple

PEDAL_TIME = 0.05  # s for a pedal to follow the foot
ENGAGED = 0.5  # depth past which the sostenuto catches
_REMEMBERED = 512


class Tread(NamedTuple):
    """A pedal at one time."""

    depth: float  # from 0 (up) to 1
    moving: bool
    caught: tuple[int, ...] = ()  # the keys whose dampers it holds


class _Move(NamedTuple):
    start: float
    before: float
    depth: float
    caught: tuple[int, ...]


class Pedal:
    def __init__(self) -> None:
        self._moves: deque[_Move] = deque(maxlen=_REMEMBERED)

    def move(self, depth: float, time: float, raised: tuple[int, ...] = ()) -> None:
        """It sets off for `depth`. If that engages it, it catches the `raised` dampers."""
        while self._moves and self._moves[-1].start > time:
            self._moves.pop()
        now, engaged = self.at(time), bool(self._moves) and self._moves[-1].depth >= ENGAGED
        caught = raised if depth >= ENGAGED and not engaged else now.caught
        self._moves.append(_Move(time, now.depth, min(max(depth, 0.0), 1.0), caught))

    def at(self, time: float) -> Tread:
        for start, before, depth, caught in reversed(self._moves):
            if start <= time:
                left = max(1 - (time - start) / PEDAL_TIME, 0)
                return Tread(depth + (before - depth) * left, left > 0 and before != depth, caught)
        return Tread(0.0, False)
