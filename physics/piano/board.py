"""Filters that stand for the soundboard: from force on the bridge to sound at two ears.

A direct path loses the deep bass, which a board this size cannot radiate, and a little of the
top. Beside it ring resonances with a board's spacing and damping. They give the tone some body
and width, and turn the hammer's blow into a thump. They are not solved from the board's shape.
"""

import numpy as np

from antinode.physics.arrays import Floats, Record
from antinode.physics.compiled import realtime
from antinode.physics.engine.memory import record
from antinode.physics.engine.source import TICK
from antinode.physics.lanes import LANES, load, splat, store, total
from antinode.physics.piano.bus import KNOCK, LEFT, RIGHT

_GAIN = 0.012  # of full scale, for a newton on the bridge
# The direct path, as second-order sections: hertz, Q, and the weights of 1, s and s².
_SECTIONS = (
    (95.0, 0.8, (0, 0, 1)),
    (45.0, 0.5, (0, 0, 1)),
    (330.0, 0.5, (1, 1.55, 0.6)),
    (7000.0, 0.5, (1, 0, 0)),
)
_ROWS = 8  # of resonances
_LOWEST, _HIGHEST = 62.0, 3600.0  # Hz
_DAMPING_RATIO = 0.022
_COLOUR = 0.13  # a resonance's peak beside the direct path; more would make the scale uneven
_KNOCK_WEIGHT = 3.2
_KNOCK_CUT = 700.0  # Hz: above it the blow reaches the board less and less
_NEGLIGIBLE = 1e-18  # keeps every filter clear of subnormal numbers, which are slow

_MODES = (_ROWS, LANES)
BOARD = record(
    ("sections", np.float64, (len(_SECTIONS), 5)),  # b0, b1, b2, a1, a2
    ("memory", np.float64, (2, len(_SECTIONS), 2)),
    ("turn_real", np.float32, _MODES),  # each resonance is a complex number turned once a frame
    ("turn_imaginary", np.float32, _MODES),
    ("from_strings", np.float32, _MODES),
    ("from_hammers", np.float32, _MODES),
    ("to_left", np.float32, _MODES),
    ("to_right", np.float32, _MODES),
    ("real", np.float32, _MODES),
    ("imaginary", np.float32, _MODES),
)


def _section(frequency: float, quality: float, weights: tuple[float, ...], rate: int) -> Floats:
    """(w0 + w1 s + w2 s²) / (1 + s/Q + s²), by the bilinear transform."""
    t = np.tan(np.pi * frequency / rate)
    powers_of_s = np.array([[t * t, 2 * t * t, t * t], [t, 0, -t], [1, -2, 1]])
    zeros, poles = np.array(weights) @ powers_of_s, np.array([1, 1 / quality, 1]) @ powers_of_s
    return np.concatenate([zeros, poles[1:]]) / poles[0]


def tune_board(board: Record, rate: int) -> None:
    board["sections"] = [_section(*section, rate) for section in _SECTIONS]
    # Multiples of irrational numbers scatter evenly, and alike on every machine.
    count = np.arange(1, _ROWS * LANES + 1).reshape(_MODES)
    jitter, drive, facing = (count * np.sqrt(prime) % 1 for prime in (2, 3, 5))
    frequency = _LOWEST * (_HIGHEST / _LOWEST) ** (((count - jitter) / count.size) ** 0.8)
    decay = 2 * np.pi * frequency * _DAMPING_RATIO / rate
    turn = np.exp(2j * np.pi * frequency / rate - decay)
    board["turn_real"], board["turn_imaginary"] = turn.real, turn.imag
    peak = 2 * decay * _COLOUR
    board["from_strings"] = peak * np.sqrt(2) * np.cos(2 * np.pi * drive)
    board["from_hammers"] = peak * _KNOCK_WEIGHT / np.hypot(1, frequency / _KNOCK_CUT)
    board["to_left"] = np.sqrt(2) * np.cos(2 * np.pi * facing)
    board["to_right"] = np.sqrt(2) * np.sin(2 * np.pi * facing)


@realtime
def radiate(board: Record, forces: Floats, knock: float, out: Floats) -> None:
    """Add a tick of sound to `out`, given the summed buses."""
    for n in range(TICK):
        strings = splat((forces[LEFT, n] + forces[RIGHT, n]) / 2 + _NEGLIGIBLE)
        hammers = splat(knock * forces[KNOCK, n])
        left = right = splat(0.0)
        for row in range(_ROWS):
            x, y = load(board.real, row), load(board.imaginary, row)
            c, s = load(board.turn_real, row), load(board.turn_imaginary, row)
            push = strings * load(board.from_strings, row) + hammers * load(board.from_hammers, row)
            x, y = c * x - s * y + push, s * x + c * y
            store(board.real, row, x)
            store(board.imaginary, row, y)
            left += x * load(board.to_left, row)
            right += x * load(board.to_right, row)
        forces[LEFT, n] += total(left)
        forces[RIGHT, n] += total(right)
    for n in range(TICK):
        for ear in range(2):
            sample = np.float64(forces[ear, n])
            for index in range(len(board.sections)):
                b, memory = board.sections[index], board.memory[ear, index]
                given = sample + _NEGLIGIBLE
                sample = b[0] * given + memory[0]
                memory[0] = b[1] * given - b[3] * sample + memory[1]
                memory[1] = b[2] * given - b[4] * sample
            out[ear, n] += _GAIN * sample
