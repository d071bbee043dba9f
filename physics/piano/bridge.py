"""What one key's strings hear of the others', through the bridge.

Each key has a port, at which the bridge moves with the velocity Y F + 2 √Y a: Y is its mobility,
F the strings' force, and a the wave that arrives. The wave b = √Y F + a leaves, so the strings
lose the power b² − a². Each wave travels for a few milliseconds, loses two thirds of its power,
and is scattered among the other ports. Nothing in that can add energy, whatever the delays; and as
each is longer than a tick, the keys can take their ticks one after another.

The scattering is Hadamard's orthogonal matrix without its diagonal, which leaves a norm of 1.09
at most: less than the loss makes up. What still comes back to a port makes its mobility vary with
frequency, as a real board's does, so that neighbouring partials decay at different rates.
"""

import numpy as np

from antinode.physics.arrays import Floats, Record
from antinode.physics.compiled import realtime
from antinode.physics.engine.memory import record
from antinode.physics.engine.source import TICK
from antinode.physics.lanes import LANES, load, splat, store
from antinode.physics.piano.strings import BRIDGE, PUSH

PATHS = 128  # the first 88 end at the keys, and the others stand for the rest of the board
NOW = 160  # where this tick begins in a path's row, after the past
_DELAYS = (1.6e-3, 3.2e-3)  # s: over a tick at 22.05 kHz, and under NOW steps at 44.1 kHz
_DECAY = 260.0  # 1/s, of a wave on its way
_NEGLIGIBLE = 1e-15  # keeps the paths clear of subnormal numbers

BRIDGE_WAVES = record(
    ("paths", np.float32, (PATHS, NOW + TICK)),  # b, in √W
    ("arriving", np.float32, (TICK // LANES, PATHS, LANES)),
    ("weights", np.float32, (PATHS, 2)),  # on the two steps between which a delay falls
    ("diagonal", np.float32, (PATHS,)),  # of Hadamard's matrix
    ("oldest", np.int32, (PATHS,)),  # the earlier of those, for the tick's first step
    ("steps", np.int64),  # in a tick
)


def tune_bridge(bridge: Record, steps: int, rate: float) -> None:
    """For `steps` steps a tick, and `rate` a second."""
    delays = np.interp(np.arange(PATHS) * (np.sqrt(5) - 1) / 2 % 1, (0, 1), _DELAYS)
    whole, fraction = np.divmod(delays * rate, 1)
    kept = np.exp(-_DECAY * delays) / np.sqrt(PATHS)  # the root makes the matrix orthogonal
    bridge["weights"] = np.column_stack([fraction * kept, (1 - fraction) * kept])
    bridge["diagonal"] = (-1.0) ** np.bitwise_count(np.arange(PATHS))
    bridge["oldest"], bridge["steps"] = NOW - whole - 1, steps


@realtime
def _scatter(waves: Floats) -> None:
    """Multiply by Hadamard's matrix."""
    span = 1
    while span < PATHS:
        for block in range(0, PATHS, 2 * span):
            for path in range(block, block + span):
                first, second = load(waves, path), load(waves, path + span)
                store(waves, path, first + second)
                store(waves, path + span, first - second)
        span *= 2


@realtime
def travel(bridge: Record) -> None:
    """Begin a tick: move the waves on, and start each one that leaves as the one that arrives."""
    rows = -(-bridge.steps // LANES)
    for path in range(PATHS):
        past = bridge.paths[path]
        for row in range(bridge.oldest[path] // LANES, NOW // LANES):
            store(past, row, load(past[bridge.steps :], row))
    for path in range(PATHS):
        older = bridge.paths[path, bridge.oldest[path] :]
        first, second = splat(bridge.weights[path, 0]), splat(bridge.weights[path, 1])
        for row in range(rows):
            wave = splat(_NEGLIGIBLE) + first * load(older, row) + second * load(older[1:], row)
            store(bridge.arriving, row * PATHS + path, wave)
            store(bridge.paths[path], NOW // LANES + row, splat(bridge.diagonal[path]) * wave)
    for row in range(rows):
        _scatter(bridge.arriving[row])
        for path in range(PATHS):
            own = load(bridge.paths[path], NOW // LANES + row)
            store(bridge.paths[path], NOW // LANES + row, load(bridge.arriving[row], path) - own)


@realtime
def receive(bridge: Record, voice: Record, index: int, forces: Floats, steps: int) -> None:
    """Write how far the arriving wave moves a key's bridge in each of its `steps` steps."""
    give = np.float32(2 * voice.root_mobility * voice.hammer.step)
    halved = np.int64(steps > bridge.steps)
    for n in range(steps):
        forces[PUSH, n] = give * bridge.paths[index, NOW + (n >> halved)]


@realtime
def launch(bridge: Record, voice: Record, index: int, forces: Floats, steps: int) -> None:
    """Add √Y F to the wave that leaves.

    The bridge moves between steps, so the force that does the work is the mean of two steps'.
    """
    ratio = steps // bridge.steps
    share, carried = np.float32(voice.root_mobility / (2 * ratio)), np.float32(0)
    for n in range(bridge.steps):
        edge = share * forces[BRIDGE, ratio * n]
        bridge.paths[index, NOW - 1 + n] += carried + edge
        carried = edge + (share + share) * forces[BRIDGE, 2 * n + 1] if ratio == 2 else edge
    bridge.paths[index, NOW - 1 + bridge.steps] += carried
