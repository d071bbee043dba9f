"""A bus sums the forces of the voices that share a step rate, and brings them to the frame rate."""

import numpy as np

from antinode.physics.arrays import Floats, Record
from antinode.physics.compiled import realtime
from antinode.physics.engine.memory import record
from antinode.physics.engine.source import TICK
from antinode.physics.lanes import LANES, load, total
from antinode.physics.piano.strings import BRIDGE, FELT

LEFT, RIGHT, KNOCK = range(3)
_TAPS = 2 * LANES  # for each output frame; the sound lags the bridge by half as many steps
_KAISER_BETA = 7.0  # flat to 0.37 of the step rate, and 70 dB down from 0.63

BUS = record(
    ("forces", np.float32, (3, _TAPS + TICK)),  # the last steps of the tick before, then this one's
    ("taps", np.float32, (TICK, _TAPS)),  # a row for each phase
    ("stride", np.int64),  # frames in a step
)


def tune_bus(bus: Record, stride: int) -> None:
    """Set up a windowed-sinc interpolator."""
    steps = np.arange(stride)[:, np.newaxis] / stride + _TAPS / 2 - 1 - np.arange(_TAPS)
    window = np.i0(_KAISER_BETA * np.sqrt(1 - (2 * steps / _TAPS) ** 2)) / np.i0(_KAISER_BETA)
    bus["stride"], bus["taps"][:stride] = stride, np.sinc(steps) * window


@realtime
def add_voice(bus: Record, voice: Record, forces: Floats) -> None:
    left, right = np.float32(voice.left), np.float32(voice.right)
    for n in range(TICK // bus.stride):
        bus.forces[LEFT, _TAPS + n] += left * forces[BRIDGE, n]
        bus.forces[RIGHT, _TAPS + n] += right * forces[BRIDGE, n]
        bus.forces[KNOCK, _TAPS + n] += forces[FELT, n]


@realtime
def drain(bus: Record, out: Floats) -> None:
    """Add the tick to `out`, of shape (3, TICK), and make room for the next."""
    stride = bus.stride
    steps = TICK // stride
    for channel in range(3):
        for n in range(steps):
            for phase in range(stride):
                recent = bus.forces[channel, n + 1 :]
                older = load(bus.taps, 2 * phase) * load(recent, 0)
                newer = load(bus.taps, 2 * phase + 1) * load(recent, 1)
                out[channel, n * stride + phase] += total(older + newer)
        for n in range(_TAPS):
            bus.forces[channel, n] = bus.forces[channel, n + steps]
        for n in range(steps):
            bus.forces[channel, _TAPS + n] = 0.0
