"""Each key's force on the board, brought to the board's rate: that of the treble's steps."""

import numpy as np

from antinode.physics.arrays import Floats, Record
from antinode.physics.compiled import realtime
from antinode.physics.engine.memory import record
from antinode.physics.engine.source import TICK
from antinode.physics.lanes import LANES, load, splat, store
from antinode.physics.piano.interpolator import HISTORY, INTERPOLATOR, TAPS, interpolate
from antinode.physics.piano.scale import KEYS
from antinode.physics.piano.strings import BRIDGE, FELT, KEY_BED, STRETCH

FRAME = KEYS  # after the keys' places comes the one through which the frame shakes the board
PLACES = KEYS + 1

BUS = record(
    ("forces", np.float32, (PLACES, TICK)),  # N
    ("slow", np.float32, (PLACES, HISTORY)),  # from the voices that step at the low rate
    ("interpolator", INTERPOLATOR),
    ("active", np.uint8, (PLACES,)),  # whether a place has any force in this tick
    ("unflushed", np.int8, (PLACES,)),  # ticks until nothing is left in `slow`
    ("steps", np.int64),  # of the board in a tick
    ("slow_steps", np.int64),
)


@realtime
def voice_steps(bus: Record, voice: Record) -> int:
    return bus.slow_steps if voice.slow else bus.steps


@realtime
def _add(bus: Record, voice: Record, place: int, gain: float, a: Floats, b: Floats) -> None:
    """Add the sum of two forces. `interpolate` ignores and clears what lies past the steps."""
    target = bus.slow[place, TAPS:] if voice.slow else bus.forces[place, 0:]
    for row in range(-(-voice_steps(bus, voice) // LANES)):
        store(target, row, load(target, row) + splat(gain) * (load(a, row) + load(b, row)))
    bus.active[place] = True
    if voice.slow:
        bus.unflushed[place] = TAPS // bus.slow_steps + 2


@realtime
def add_voice(bus: Record, voice: Record, index: int, forces: Floats, knocking: bool) -> None:
    _add(bus, voice, index % KEYS, voice.carry, forces[BRIDGE], forces[STRETCH])
    if knocking:
        _add(bus, voice, FRAME, voice.knock, forces[FELT], forces[KEY_BED])


@realtime
def clear(bus: Record) -> None:
    for place in range(PLACES):
        if bus.active[place]:
            bus.forces[place] = 0.0
        bus.active[place] = False


@realtime
def join_rates(bus: Record) -> None:
    for place in range(PLACES):
        if bus.unflushed[place]:
            bus.unflushed[place] -= 1
            bus.active[place] = True
            interpolate(bus.interpolator, bus.slow[place], bus.slow_steps, bus.forces[place])
