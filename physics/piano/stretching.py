"""Longitudinal motion: a string that swings is longer, and so pulls on the bridge.

With the strain g = ½ (∂u/∂x)² written as Σ g_k cos(kπx/L), the pull at the bridge is

    EA [g_0 + Σ (−1)^k g_k ω² / (ω² − ω_k²)],    ω_k = (kπ/L) √(EA/μ).

g holds products of the transverse partials, so the pull has phantom partials at their sums, which
grow as the square of the amplitude, and it rings at the ω_k. It drives the board, but takes no
energy from the transverse motion: a thousandth of that is in it at most. The strain is
averaged over 8 to 32 cells along the string, which is enough for the first seven modes.
"""

import numpy as np

from antinode.physics.arrays import Floats, Record
from antinode.physics.compiled import inlined
from antinode.physics.lanes import LANES, load, shuffler, splat, store, total
from antinode.physics.piano.build import Build
from antinode.physics.piano.scale import STEEL_MODULUS
from antinode.physics.piano.voice import EDGE

_DECAY = 14.0  # 1/s, of the first longitudinal mode; the k-th decays k times as fast
_HIGHEST = 9500.0  # Hz: modes above it are left out

_evens, _odds = shuffler(range(0, 2 * LANES, 2)), shuffler(range(1, 2 * LANES, 2))


def longitudinal_frequency(build: Build, index: int) -> float:
    """Hertz of the first mode. The core alone bears the stretch, and the winding is only mass."""
    scale = build.scale
    stiffness = STEEL_MODULUS * np.pi * scale.diameter[index] ** 2 / 4
    return float(np.sqrt(stiffness / scale.linear_density[index]) / (2 * scale.length[index]))


def design_stretching(voice: Record, build: Build, index: int, rate: float) -> None:
    stretching, scale, width = voice["stretching"], build.scale, int(voice["width"])
    rows, segments, k = int(voice["rows"]), LANES // width, np.arange(LANES)
    intervals = rows * segments
    cosines = np.cos(np.pi * np.outer(np.arange(intervals) + 0.5, k) / intervals)
    quarters = np.split(cosines.reshape(segments, rows, LANES), rows // 4 * np.arange(1, 4), axis=1)
    cells = np.concatenate([quarter.mean(axis=1) for quarter in quarters])
    stretching["cosines"][: len(cells)] = cells
    frequencies = k * longitudinal_frequency(build, index)
    kept = (frequencies < _HIGHEST) & (2 * k < len(cells) + 2)
    stiffness = STEEL_MODULUS * np.pi * scale.diameter[index] ** 2 / 4
    strain = intervals / (2 * scale.length[index] ** 2)  # g_0 for a sum of squared slopes
    pull = build.phantoms * stiffness * strain * np.where(k, 2, 1) * (-1) ** k
    # Each mode is the trapezoidal rule's resonator, of which the high-pass output is used.
    turn = np.tan(np.pi * frequencies * kept / rate)
    friction = 2 * _DECAY / (2 * np.pi * frequencies[1]) + turn
    stretching["cell_count"], stretching["pull"] = len(cells), pull * kept
    stretching["turn"], stretching["friction"] = turn, friction
    stretching["settle"] = 1 / (1 + turn * friction)


@inlined
def _pairs(first: Floats, second: Floats) -> Floats:
    """The sums of neighbouring lanes: those of `first`, and then those of `second`."""
    return _evens(first, second) + _odds(first, second)


@inlined
def _cosine_series(voice: Record) -> Floats:
    """Σ slope² cos(kπx/L) over the unison, in lane k."""
    w, cells, quarter = voice.slope, voice.stretching.cells, voice.rows // 4
    a = b = c = d = splat(0.0)
    for i in range(EDGE, EDGE + quarter):
        first, second = load(w, i), load(w, i + quarter)
        third, fourth = load(w, i + 2 * quarter), load(w, i + 3 * quarter)
        a, b, c, d = a + first * first, b + second * second, c + third * third, d + fourth * fourth
    for i in range(EDGE + 4 * quarter, EDGE + voice.rows):
        d += load(w, i) * load(w, i)
    if voice.width > 1:  # the strings of a unison lie in neighbouring lanes
        a, b = _pairs(a, b), _pairs(c, d)
    if voice.width > 2:
        a = _pairs(a, b)
    for row, squares in enumerate((a, b, c, d)):
        store(cells, row, squares)
    even, odd, cosines = splat(0.0), splat(0.0), voice.stretching.cosines
    for row in range(voice.stretching.cell_count // LANES):
        for lane in range(0, LANES, 2):
            even += splat(cells[row, lane]) * load(cosines, row * LANES + lane)
            odd += splat(cells[row, lane + 1]) * load(cosines, row * LANES + lane + 1)
    return even + odd


@inlined
def stretch(voice: Record) -> float:
    """Advance a step. Returns the newtons that the bridge passes on to the board."""
    s = voice.stretching
    band, low, turn = load(s.state, 0), load(s.state, 1), load(s.turn, 0)
    high = (_cosine_series(voice) - load(s.friction, 0) * band - low) * load(s.settle, 0)
    change = turn * high
    store(s.state, 0, band + change + change)
    store(s.state, 1, low + (turn + turn) * (band + change))
    return total(load(s.pull, 0) * high)
