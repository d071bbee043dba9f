"""The key's thump on its bed. With the felt's blow, it reaches the board through the frame."""

import math

from antinode.physics.arrays import Floats, Record
from antinode.physics.compiled import realtime

_DURATION = 0.008  # s that the key's felt washer takes to stop it
_MOMENTUM = 0.012  # kg: that of key and finger, for each m/s of the hammer
_LAG = 0.012  # s from felt contact to the key's landing, at 1 m/s. At forte they coincide
_FORTE = 5.0  # m/s


@realtime
def drop_key(voice: Record, speed: float, wait: int) -> None:
    """For a hammer that meets the string `wait` steps from now."""
    lag = _LAG * min(max(1 - math.log(speed) / math.log(_FORTE), 0.0), 2.0)
    voice.landing = -wait * voice.hammer.step - lag
    voice.thump = math.pi / 2 * _MOMENTUM * speed / _DURATION


@realtime
def land_key(voice: Record, forces: Floats, steps: int) -> None:
    """Write the force on the key bed, half a sine, for the next steps."""
    for n in range(steps):
        share = voice.landing / _DURATION
        forces[n] = voice.thump * math.sin(math.pi * share) if 0 < share < 1 else 0.0
        voice.landing += voice.hammer.step
    if voice.landing > _DURATION:
        voice.thump = 0.0
