"""Raising a signal's rate by a whole factor, with a windowed sinc."""

import numpy as np

from antinode.physics.arrays import Floats, Record
from antinode.physics.compiled import realtime
from antinode.physics.engine.memory import record
from antinode.physics.engine.source import TICK
from antinode.physics.lanes import LANES, load, store, total

TAPS = 2 * LANES  # for each output; the result lags by half as many inputs
HISTORY = TAPS + TICK  # a signal's last inputs of the tick before, and then this tick's
_KAISER_BETA = 7.0  # flat to 0.37 of the input's rate, and 70 dB down from 0.63

INTERPOLATOR = record(("taps", np.float32, (TICK, TAPS)), ("factor", np.int64))


def tune_interpolator(interpolator: Record, factor: int) -> None:
    steps = np.arange(factor)[:, np.newaxis] / factor + TAPS / 2 - 1 - np.arange(TAPS)
    window = np.i0(_KAISER_BETA * np.sqrt(1 - (2 * steps / TAPS) ** 2)) / np.i0(_KAISER_BETA)
    interpolator["factor"], interpolator["taps"][:factor] = factor, np.sinc(steps) * window


@realtime
def interpolate(interpolator: Record, history: Floats, inputs: int, out: Floats) -> None:
    """Add the tick that `history` ends with to `out`, and make room for the next."""
    factor = interpolator.factor
    for n in range(inputs):
        out[n * factor] += history[n + TAPS // 2]
    for phase in range(1, factor):
        older, newer = load(interpolator.taps, 2 * phase), load(interpolator.taps, 2 * phase + 1)
        for n in range(inputs):
            recent = history[n + 1 :]
            out[n * factor + phase] += total(older * load(recent, 0) + newer * load(recent, 1))
    older, newer = load(history[inputs:], 0), load(history[inputs:], 1)
    store(history, 0, older)
    store(history, 1, newer)
    history[TAPS:] = 0.0
