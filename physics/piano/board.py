"""The soundboard at work: from each key's force on its bridge to sound at two ears.

A mode is a complex number z, turned and shrunk once a step, with z' = (iω − σ) z + Σ φ F. Its
displacement is Im z / (ω ρh). `board_modes` says what the modes are, and how much they are heard.
"""

import numpy as np

from antinode.physics.arrays import Floats, Record
from antinode.physics.compiled import realtime
from antinode.physics.engine.memory import record
from antinode.physics.engine.source import TICK
from antinode.physics.lanes import LANES, load, splat, store, total
from antinode.physics.piano.board_modes import BOARD_MODES, DAMPING_RATIO, ROWS
from antinode.physics.piano.build import Build
from antinode.physics.piano.bus import FRAME, PLACES
from antinode.physics.piano.echoes import ECHOES, reverberate

NEGLIGIBLE = 1e-18  # keeps every filter clear of subnormal numbers, which are slow
_GAIN = 0.0095  # of full scale, for a newton on the bridge
_SOUND_SPEED = 344.0  # m/s
_BRIDGE_CUT = 7000.0  # Hz: above it the bridge's mass takes up the force
_FRAME_CUT = 1500.0  # Hz: above it the heavy frame passes on less and less
_SECTIONS = 3

_MODES = (ROWS, LANES)
BOARD_DESIGN = record(
    ("turn", np.float32, (2, *_MODES)),  # real and imaginary
    ("to_left", np.float32, (2, *_MODES)),  # from the real and the imaginary part
    ("to_right", np.float32, (2, *_MODES)),
    ("weights", np.float32, (ROWS, PLACES, LANES)),  # of the places that drive each row,
    ("drivers", np.int32, (ROWS, PLACES)),  # which are these,
    ("driver_count", np.int32, (ROWS,)),  # and so many
    ("direct", np.float32, (2, PLACES)),  # from each place to each ear
    ("to_displacement", np.float32, (BOARD_MODES,)),
    ("sections", np.float64, (_SECTIONS, 5)),  # b0, b1, b2, a1, a2
    ("resonance", np.float64),  # 1, or 0 for a board that does not ring
)
BOARD = record(
    ("z", np.float32, (2, *_MODES)),
    ("ears", np.float32, (2, TICK, LANES)),  # a tick's sound, before the lanes are summed
    ("case", ECHOES),
    ("memory", np.float64, (2, _SECTIONS, 2)),
)


def _section(frequency: float, quality: float, weights: tuple[int, ...], rate: float) -> Floats:
    """(w0 + w1 s + w2 s²) / (1 + s/Q + s²), by the bilinear transform."""
    t = np.tan(np.pi * frequency / rate)
    powers_of_s = np.array([[t * t, 2 * t * t, t * t], [t, 0, -t], [1, -2, 1]])
    zeros, poles = np.array(weights) @ powers_of_s, np.array([1, 1 / quality, 1]) @ powers_of_s
    return np.concatenate([zeros, poles[1:]]) / poles[0]


def design_board(design: Record, build: Build, rate: float) -> None:
    board, modes = build.board, build.board.modes
    angular = 2 * np.pi * modes.frequencies
    decay = DAMPING_RATIO * angular / rate
    turn, ears = np.exp(1j * angular / rate - decay), 2 * decay * modes.ears
    design["turn"] = np.reshape([turn.real, turn.imag], (2, *_MODES))
    for side, ear in zip(("to_left", "to_right"), ears, strict=True):
        design[side] = np.reshape([ear.real, -ear.imag], (2, *_MODES))
    weights = modes.at_places.copy()
    weights[:, FRAME] /= np.hypot(1, modes.frequencies / _FRAME_CUT)
    for row, by_place in enumerate(weights.reshape(*_MODES, PLACES).swapaxes(1, 2)):
        drivers = np.flatnonzero(by_place.any(axis=1))
        design["driver_count"][row] = count = len(drivers)
        design["drivers"][row, :count], design["weights"][row, :count] = drivers, by_place[drivers]
    design["direct"][:, :FRAME] = build.ears.T
    design["to_displacement"] = 1 / (rate * angular[:BOARD_MODES] * board.areal_density)
    design["resonance"] = build.board_rings
    # Below its first mode the board is too stiff to move, and where it is small beside a wave of
    # sound (ka < 1.5, for the radius a of a disc as large), air slips from one face to the other.
    short_circuit = 1.5 * _SOUND_SPEED / (2 * np.sqrt(np.pi * board.area))
    design["sections"] = [
        _section(modes.frequencies[0], 0.5, (0, 0, 1), rate),
        _section(short_circuit, 1.0, (0, 0, 1), rate),
        _section(_BRIDGE_CUT, 0.5, (1, 0, 0), rate),
    ]


@realtime
def _pushes(design: Record, row: int, bus: Record, n: int) -> tuple[Floats, ...]:
    """Σ φ F for a row of modes, at eight steps from `n` on. Eight sums keep the adders busy."""
    a = b = c = d = e = f = g = h = splat(NEGLIGIBLE)
    for j in range(design.driver_count[row]):
        place = design.drivers[row, j]
        if bus.active[place]:
            weight, force = load(design.weights, row * PLACES + j), bus.forces[place, n:]
            a, b = a + weight * splat(force[0]), b + weight * splat(force[1])
            c, d = c + weight * splat(force[2]), d + weight * splat(force[3])
            e, f = e + weight * splat(force[4]), f + weight * splat(force[5])
            g, h = g + weight * splat(force[6]), h + weight * splat(force[7])
    return a, b, c, d, e, f, g, h


@realtime
def _ring_modes(board: Record, design: Record, bus: Record) -> None:
    for start in range(0, bus.steps, 8):
        for row in range(ROWS):
            other = ROWS + row  # the imaginary half
            x, y = load(board.z, row), load(board.z, other)
            c, s = load(design.turn, row), load(design.turn, other)
            left_x, left_y = load(design.to_left, row), load(design.to_left, other)
            right_x, right_y = load(design.to_right, row), load(design.to_right, other)
            for offset, push in enumerate(_pushes(design, row, bus, start)):
                x, y = c * x + (push - s * y), s * x + c * y
                left, right = start + offset, TICK + start + offset
                store(board.ears, left, load(board.ears, left) + left_x * x + left_y * y)
                store(board.ears, right, load(board.ears, right) + right_x * x + right_y * y)
            store(board.z, row, x)
            store(board.z, other, y)


@realtime
def radiate(board: Record, design: Record, bus: Record, resonance: float, sound: Floats) -> None:
    """Write a tick's steps to `sound`, of shape (2, TICK). `resonance` scales the modes' part."""
    board.ears[:] = 0.0
    if resonance:
        _ring_modes(board, design, bus)
    else:
        board.z[:] = 0.0
    for ear in range(2):
        for n in range(bus.steps):
            sound[ear, n] = resonance * total(load(board.ears, ear * TICK + n))
        for row in range(bus.steps // LANES):
            direct = load(sound[ear], row)
            for place in range(FRAME):
                if bus.active[place]:
                    direct += splat(design.direct[ear, place]) * load(bus.forces[place], row)
            store(sound[ear], row, direct)
    reverberate(board.case, bus.forces[FRAME], bus.forces[FRAME], resonance, sound, bus.steps)
    for n in range(bus.steps):
        for ear in range(2):
            sample = np.float64(sound[ear, n])
            for index in range(_SECTIONS):
                b, memory = design.sections[index], board.memory[ear, index]
                given = sample + NEGLIGIBLE
                sample = b[0] * given + memory[0]
                memory[0] = b[1] * given - b[3] * sample + memory[1]
                memory[1] = b[2] * given - b[4] * sample
            sound[ear, n] = _GAIN * sample


@realtime
def displacements(board: Record, design: Record, out: Floats) -> None:
    """Of the solved modes, in m²: a shape in 1/m makes metres of each."""
    for row in range(BOARD_MODES // LANES):
        store(out, row, load(board.z, ROWS + row) * load(design.to_displacement, row))
