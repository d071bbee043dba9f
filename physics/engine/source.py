"""What an instrument gives the engine: a compiled tick, its state, and the part to be watched."""

from typing import Any, Protocol

import numpy as np
from numba import types

from antinode.physics.arrays import Records

TICK = 32
"""Frames in one step of the engine. Voices sleep and coefficients change only between ticks."""

EVENT = np.dtype(
    [
        ("frame", np.int64),  # when it happens, counted from the engine's start
        ("source", np.int16),  # filled in by the engine
        ("kind", np.int16),  # SILENCE, or one of the source's own positive codes
        ("key", np.int32),
        ("value", np.float64),
        ("payload", np.int64),  # address of an array sent with the event, or 0
    ],
    align=True,
)

SILENCE = 0
"""The one event kind that every source obeys: let go of everything and fade out quickly."""

TICK_SIGNATURE = types.void(types.voidptr, types.voidptr, types.int64, types.int64, types.voidptr)
"""tick(state, events, event_count, frame, out).

It applies the events, whose frames lie in [frame, frame + TICK), and adds TICK frames to `out`,
a float32 array of shape (2, TICK) in which 1.0 is full scale. A payload is valid during this call
only. A tick must not allocate, and must put itself to rest if its state stops being finite.
"""


class Source(Protocol):
    """An instrument as the engine sees it."""

    @property
    def tick(self) -> Any:
        """The result of `entry_point(TICK_SIGNATURE, ...)`."""

    @property
    def state(self) -> Records:
        """Preallocated; its address is the tick's first argument."""

    @property
    def watched(self) -> Records:
        """A contiguous array that the tick keeps current, and the engine copies into snapshots."""
