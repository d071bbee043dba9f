"""One key's strings and hammer, put on a grid: the numbers that any kernel needs to step them."""

from dataclasses import dataclass
from itertools import product
from math import ceil, floor

import numpy as np

from antinode.physics.arrays import Floats
from antinode.physics.lanes import LANES
from antinode.physics.piano import stencil
from antinode.physics.piano.build import Build
from antinode.physics.piano.scale import LOWEST_KEY
from antinode.physics.piano.stencil import ACCURATE_BAND, Wire
from antinode.physics.piano.voice import MOST_WIRE_LOSS, PLANE_ROWS, REACHES, ROWS

_GOOD_ENOUGH = 1.5  # cents, for the worst partial in the accurate band


@dataclass(frozen=True)
class Plane:
    """The lowest modes of the strings' sideways motion, as the tilting bridge feels them."""

    turn: Floats  # 2 sin(ωk/2)
    loss: Floats  # 2 σ k
    stiffness: Floats  # N/m


@dataclass(frozen=True)
class Unison:
    rate: float  # steps in a second
    width: int  # lanes that a segment takes: see `voice`
    polynomials: Floats  # (strings, degree): P of each string; see `stencil`
    spread: Floats  # (strings, intervals): the hammer's weight on each point, from the agraffe
    point_give: float  # m that a grid point moves under 1 N for one step
    bridge_give: float  # m that the bridge does
    air_loss: float  # 2 σ0 k
    wire_loss: float  # 2 σ1 k / h²
    plane: Plane
    hammer_mass: float  # kg
    felt_stiffness: float
    felt_exponent: float
    felt_relaxation: float  # s


def discretise(build: Build, key: int, rate: float, most_rows: int = ROWS) -> Unison:
    """Only the plain kernel can run a textbook grid of more than ROWS rows."""
    scale, index = build.scale, key - LOWEST_KEY
    width = (1, 2, 4)[scale.strings[index] - 1]
    shares = build.unison[index][build.unison[index] > 0]
    pitches = scale.pitch[index] * 2 ** (build.detuning[index, : len(shares)] / 1200)
    wires = [Wire(float(pitch), float(scale.inharmonicity[index])) for pitch in pitches]
    if build.textbook:
        rows, polynomials = _textbook_grid(wires, width, rate, most_rows)
    else:
        rows, polynomials = _wide_grid(wires, width, rate)
    intervals = rows * LANES // width
    spacing = scale.length[index] / intervals
    delta = _delta(build, index, wires[0], intervals, stencil.band(rate))
    air_loss = 2 * build.air_loss[index] / rate
    wire_loss = 2 * build.wire_loss[index] / (rate * spacing**2)
    wire_loss = min(wire_loss, (MOST_WIRE_LOSS - air_loss) / 4)
    numbers = np.arange(1, min(intervals, PLANE_ROWS * LANES + 1))
    upright = np.mean([stencil.grid_frequencies(p, intervals, rate) for p in polynomials], axis=0)
    sideways = upright[: len(numbers)] * 2 ** (build.plane_detuning / 1200)
    # Seen from its end, a string is a resonator for each mode, of stiffness 2 T (1 + B n²) / L.
    springs = 2 * len(wires) * scale.tension[index] / scale.length[index]
    springs *= (1 + scale.inharmonicity[index] * numbers**2) * (sideways < ACCURATE_BAND)
    plane = Plane(
        turn=2 * np.sin(np.pi * np.minimum(sideways, ACCURATE_BAND) / rate),
        loss=air_loss + 4 * wire_loss * np.sin(np.pi * numbers / (2 * intervals)) ** 2,
        stiffness=build.bridge_tilt**2 * springs,
    )
    return Unison(
        rate=rate,
        width=width,
        polynomials=np.array(polynomials),
        spread=np.outer(shares / shares.sum(), delta),
        point_give=1 / (rate**2 * scale.linear_density[index] * spacing),
        bridge_give=build.bridge_mobility[index] / rate,
        air_loss=air_loss,
        wire_loss=wire_loss,
        plane=plane,
        hammer_mass=build.hammer_mass[index],
        felt_stiffness=build.felt_stiffness[index],
        felt_exponent=build.felt_exponent[index],
        felt_relaxation=build.felt_relaxation[index],
    )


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


def _textbook_grid(
    wires: list[Wire], width: int, rate: float, most_rows: int
) -> tuple[int, list[Floats]]:
    """The finest stable grid that folds; the wide one for a string too short to have any."""
    for rows in range(most_rows, 1, -1):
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
