"""Something with too many modes to list, as eight paths that scatter into each other.

The iron frame with its case is one such thing, and a room is another.
"""

from dataclasses import dataclass

import numpy as np

from antinode.physics.arrays import Floats, Record
from antinode.physics.compiled import realtime
from antinode.physics.engine.memory import record
from antinode.physics.lanes import LANES, load, shuffler, splat, store, total

_TREBLE = 8000.0  # Hz
_LONGEST = 4096  # steps: the longest path, at just under 88.2 kHz
_NEGLIGIBLE = 1e-18  # keeps the paths clear of subnormal numbers


@dataclass(frozen=True)
class Enclosure:
    delays: tuple[float, ...]  # ms along each path
    reverberation: float  # s to fall by 60 dB, at low frequencies
    treble_reverberation: float  # s, at _TREBLE
    level: float  # of each path at an ear


SMALL_ROOM = Enclosure((12.0, 15.4, 18.8, 22.6, 26.7, 31.7, 37.0, 43.2), 0.7, 0.25, 0.09)
CASE = Enclosure((1.3, 2.9, 5.3, 8.9, 13.1, 18.7, 26.3, 34.1), 0.8, 0.3, 0.03)

_ROW = (1, LANES)
ECHOES = record(
    ("paths", np.float32, (_LONGEST, LANES)),
    ("arriving", np.float32, _ROW),
    ("absorbed", np.float32, _ROW),  # the same after the walls, which take more of the treble
    ("weights", np.float32, (2, LANES)),  # of `arriving` and `absorbed`, in the next `absorbed`
    ("signs", np.float32, (3, LANES)),  # of each stage of Hadamard's matrix
    ("delays", np.int32, (LANES,)),
    ("level", np.float64),
    ("now", np.int64),
)

_PARTNERS = [shuffler([lane ^ distance for lane in range(LANES)]) for distance in (1, 2, 4)]
_next_door, _two_along, _four_along = _PARTNERS


def tune_echoes(echoes: Record, enclosure: Enclosure, rate: float) -> None:
    seconds = np.array(enclosure.delays) / 1000
    echoes["delays"], echoes["level"] = np.rint(seconds * rate), enclosure.level
    low = 1000 ** -(seconds / enclosure.reverberation)
    high = 1000 ** -(seconds / enclosure.treble_reverberation)
    # The pole p of (1 − p) / (1 − p/z) that gives the treble its share.
    wanted, cosine = (high / low) ** 2, np.cos(2 * np.pi * _TREBLE / rate)
    middle = (1 - wanted * cosine) / (1 - wanted)
    pole = middle - np.sqrt(middle**2 - 1)
    echoes["weights"] = low * (1 - pole) / np.sqrt(LANES), pole
    echoes["signs"] = [np.where(np.arange(LANES) & distance, -1, 1) for distance in (1, 2, 4)]


@realtime
def reverberate(
    echoes: Record, first: Floats, second: Floats, share: float, sound: Floats, steps: int
) -> None:
    """Add the answer to a share of two signals to `sound`, of shape (2, TICK)."""
    absorbed = load(echoes.absorbed, 0)
    left, right = load(echoes.signs, 0), load(echoes.signs, 1)
    for n in range(steps):
        for lane in range(LANES):
            sent = echoes.now - echoes.delays[lane]
            echoes.arriving[0, lane] = echoes.paths[sent % _LONGEST, lane]
        arriving = load(echoes.arriving, 0)
        absorbed = load(echoes.weights, 0) * arriving + load(echoes.weights, 1) * absorbed
        leaving = left * absorbed + _next_door(absorbed, absorbed)
        leaving = right * leaving + _two_along(leaving, leaving)
        leaving = load(echoes.signs, 2) * leaving + _four_along(leaving, leaving)
        given = left * splat(share * first[n] + _NEGLIGIBLE) + right * splat(share * second[n])
        store(echoes.paths, echoes.now % _LONGEST, leaving + given)
        sound[0, n] += echoes.level * total(right * arriving)
        sound[1, n] += echoes.level * total(load(echoes.signs, 2) * arriving)
        echoes.now += 1
    store(echoes.absorbed, 0, absorbed)
