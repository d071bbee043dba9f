"""The end of the chain: volume, a guard against non-finite values, and a look-ahead limiter.

The limiter holds one tick back. The gain at the joint of two ticks suits the peaks of both, and
moves in a straight line between joints, so no sample passes the ceiling and nothing clicks. Below
the ceiling the gain is exactly 1.
"""

import math

import numpy as np

from antinode.physics.arrays import Floats, Record
from antinode.physics.compiled import realtime
from antinode.physics.engine.memory import record
from antinode.physics.engine.source import TICK

CEILING = 0.98  # of full scale
_HOLD = 0.04  # s: longer than a period of A0, so that the gain does not ride the waveform
_RECOVERY = 2.0  # gain regained in a second, as a share of the gain
_VOLUME_SLEW = 50.0  # full swings of the volume in a second
_ABSURD = 1e6  # times full scale; NaN fails the comparison too

LIMITER = record(
    ("held", np.float32, (2, TICK)),
    ("held_peak", np.float64),
    ("gain", np.float64),
    ("hold_left", np.float64),  # s
    ("volume", np.float64),
    ("wanted_volume", np.float64),
    ("limited_ticks", np.int64),
)


@realtime
def limit(limiter: Record, mix: Floats, out: Floats, seconds: float) -> None:
    """Take the newest tick, `seconds` long, in `mix`; write the one before it to `out`."""
    reach = _VOLUME_SLEW * seconds
    turn = min(max(limiter.wanted_volume - limiter.volume, -reach), reach)
    peak = 0.0
    for channel in range(2):
        for n in range(TICK):
            sample = mix[channel, n] * (limiter.volume + turn * (n + 1) / TICK)
            mix[channel, n] = sample if math.fabs(sample) < _ABSURD else 0.0
            peak = max(peak, math.fabs(mix[channel, n]))
    limiter.volume = limiter.volume + turn if abs(turn) == reach else limiter.wanted_volume

    allowed = CEILING / max(peak, limiter.held_peak, CEILING)
    limiter.hold_left = _HOLD if allowed < limiter.gain else limiter.hold_left - seconds
    recovered = limiter.gain * (1 + _RECOVERY * seconds if limiter.hold_left < 0 else 1)
    gain = min(allowed, recovered)
    for channel in range(2):
        for n in range(TICK):
            ramp = limiter.gain + (gain - limiter.gain) * n / TICK
            out[n, channel] = limiter.held[channel, n] * ramp
            limiter.held[channel, n] = mix[channel, n]
    limiter.limited_ticks += allowed < 1
    limiter.gain, limiter.held_peak = gain, peak
