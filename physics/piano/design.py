"""From a piano's physical constants to the coefficients of its voices."""

from dataclasses import dataclass
from itertools import product
from math import ceil, floor

import numpy as np

from antinode.physics.arrays import Floats, Record, Records
from antinode.physics.engine.memory import allocate
from antinode.physics.lanes import LANES
from antinode.physics.piano import stencil
from antinode.physics.piano.scale import KEYS, LOWEST_KEY, Scale
from antinode.physics.piano.stencil import ACCURATE_BAND, Wire
from antinode.physics.piano.voice import (
    MOST_DAMPER_LOSS,
    MOST_WIRE_LOSS,
    REACHES,
    ROWS,
    VOICE,
    fold,
)

FULL_RATE = 44100  # Hz: the treble steps at least this fast, where the sample rate allows
HIGHEST_SLOW_KEY = 71  # B4. Up to here nothing audible lies past 10 kHz: half the rate will do
_GOOD_ENOUGH = 1.5  # cents, for the worst partial in the accurate band
_INAUDIBLE_FORCE = 4e-4  # N rms on the bridge: about 105 dB below full scale


@dataclass(frozen=True)
class Build:
    """Everything physical about a piano. Arrays have one row a key."""

    scale: Scale
    unison: Floats  # (keys, 3): the share of the felt that meets each string; 0 for none
    detuning: Floats  # (keys, 3), cents
    hammer_mass: Floats  # kg
    felt_stiffness: Floats  # K of F = K η^p, for the whole unison
    felt_exponent: Floats
    felt_width: Floats  # m of string that the felt covers
    air_loss: Floats  # σ0, 1/s
    wire_loss: Floats  # σ1, m²/s
    damper_loss: Floats  # 1/s; 0 where there is no damper
    bridge_mobility: Floats  # m/s for a newton
    ears: Floats  # (keys, 2): the weight of the bridge force on the left and on the right
    knock: float  # the weight of the felt force in the board
    textbook: bool = False


def strides(rate: int) -> tuple[int, int]:
    """Frames in a step of the low keys, and of the others: powers of two."""
    return 2 ** int(np.log2(rate / (FULL_RATE / 2))), 2 ** max(int(np.log2(rate / FULL_RATE)), 0)


def design(build: Build, rate: int, keys: range | None = None) -> Records:
    """A voice at rest for every key, or for the given MIDI keys alone: the rest cannot sound."""
    voices = allocate(VOICE, KEYS)
    for index in range(KEYS):
        if keys is None or index + LOWEST_KEY in keys:
            _design_voice(voices[index], build, index, rate)
    return voices


def _wide_grid(wires: list[Wire], width: int, rate: float) -> tuple[int, list[Floats]]:
    """Rows and polynomials of the cheapest stencil that is good enough, or else of the best."""
    segments = LANES // width
    ideal = min(wires[0].partials_below(stencil.band(rate)) / segments, ROWS)
    errors = {}
    for reach, rounded in product(REACHES[width], (floor, ceil)):
        rows = max(rounded(ideal), reach)
        _, errors[rows, reach] = stencil.wide_polynomial(wires[0], rows * segments, rate, reach)
        if errors[rows, reach] <= _GOOD_ENOUGH:
            break
    rows, reach = min(errors, key=errors.__getitem__)
    return rows, [stencil.wide_polynomial(wire, rows * segments, rate, reach)[0] for wire in wires]


def _textbook_grid(wires: list[Wire], width: int, rate: float) -> tuple[int, list[Floats]]:
    """The finest stable grid that folds; the wide one for a string too short to have any."""
    for rows in range(ROWS, 1, -1):
        found = [stencil.textbook_polynomial(wire, rows * LANES // width, rate) for wire in wires]
        if len(stable := [each for each in found if each is not None]) == len(wires):
            return rows, stable
    return _wide_grid(wires, width, rate)


def _delta(build: Build, index: int, wire: Wire, intervals: int, top: float) -> Floats:
    """The hammer's weight on each grid point: exactly sin(nπβ) on mode n, fading out at `top`."""
    numbers = np.arange(1.0, intervals)
    start = max(ACCURATE_BAND, 0.8 * top)
    fade = np.cos(np.pi / 2 * np.clip((wire.partials(numbers) - start) / (top - start), 0, 1)) ** 2
    width = np.exp(-((numbers * build.felt_width[index] / build.scale.length[index]) ** 2) / 2)
    modes = fade * width * np.sin(np.pi * numbers * build.scale.strike_point[index])
    return 2 / intervals * modes @ np.sin(np.pi * np.outer(numbers, range(intervals)) / intervals)


def _design_voice(voice: Record, build: Build, index: int, frame_rate: int) -> None:
    scale = build.scale
    voice["bus"] = build.textbook or index + LOWEST_KEY > HIGHEST_SLOW_KEY
    rate = frame_rate / strides(frame_rate)[voice["bus"]]
    width = voice["width"] = (1, 2, 4)[scale.strings[index] - 1]
    shares = build.unison[index][build.unison[index] > 0]
    pitches = scale.pitch[index] * 2 ** (build.detuning[index, : len(shares)] / 1200)
    wires = [Wire(float(pitch), float(scale.inharmonicity[index])) for pitch in pitches]
    choose_grid = _textbook_grid if build.textbook else _wide_grid
    rows, polynomials = choose_grid(wires, width, rate)
    voice["rows"], voice["reach"] = rows, max(len(polynomials[0]), REACHES[width][0])

    intervals = rows * LANES // width
    spacing = scale.length[index] / intervals
    give = voice["point_give"] = 1 / (rate**2 * scale.linear_density[index] * spacing)
    for string, polynomial in enumerate(polynomials):
        taps = stencil.slope_taps(polynomial)
        voice["taps"][:, string::width] = taps[:, np.newaxis]
        voice["bridge_taps"][:, LANES - width + string] = -stencil.bridge_taps(taps) / give
        voice["present"][0, string::width] = 1
    delta = _delta(build, index, wires[0], intervals, stencil.band(rate))
    voice["spread"][:rows] = fold(np.outer(shares / shares.sum(), delta), width)

    voice["bridge_give"] = build.bridge_mobility[index] / rate
    air = voice["air_loss"] = 2 * build.air_loss[index] / rate
    wire_loss = 2 * build.wire_loss[index] / (rate * spacing**2)
    voice["wire_loss"] = min(wire_loss, (MOST_WIRE_LOSS - air) / 4)
    voice["damper_loss"] = min(2 * build.damper_loss[index] / rate, MOST_DAMPER_LOSS)
    voice["left"], voice["right"] = build.ears[index]
    impedance = np.sqrt(scale.tension[index] * scale.linear_density[index])
    voice["audible"] = intervals * (_INAUDIBLE_FORCE / (impedance * rate)) ** 2

    hammer = voice["hammer"]
    hammer["mass"], hammer["step"] = build.hammer_mass[index], 1 / rate
    hammer["stiffness"] = build.felt_stiffness[index]
    hammer["exponent"] = build.felt_exponent[index]
    hammer["string_give"] = give * np.sum(voice["spread"].astype(float) ** 2)
