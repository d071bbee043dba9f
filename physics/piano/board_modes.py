"""The soundboard's modes over the whole band, and what two ears hear of each.

Sound has two parts. The direct one is what an endless board would give: the force on the bridge
over the board's mass, alike at all frequencies. The modes ring about it, by an amount that a
Rayleigh integral gives. At two fixed points that amount makes neighbouring keys differ by 10 dB,
which a listener who moves in a room does not hear and a technician would voice away. So it is
scaled down, by a smooth function of frequency that is the same for all keys. What the ears have
in common is scaled down further than their difference, which adds width and hardly any loudness.
Above 1.1 kHz it comes back to full strength, past a string's first few partials, since those
decide how loud a key seems.
"""

from dataclasses import dataclass

import numpy as np

from antinode.physics.arrays import Complexes, Floats
from antinode.physics.lanes import LANES

BOARD_MODES = 56  # solved from the outline
BAYS, ROWS_IN_A_BAY = 18, 3
ROWS = BOARD_MODES // LANES + BAYS * ROWS_IN_A_BAY  # of LANES modes each
DAMPING_RATIO = 0.022
_HIGHEST = 9000.0  # Hz
_TRAPPED = 1.5  # rib spacings, to each side, that a short wave reaches
# Hz: the root mean square of the modes' part beside the direct one.
_COMMON = {60: 0.4, 120: 0.15, 250: 0.1, 1000: 0.09}
_DIFFERENCE = {60: 0.4, 150: 0.22, 400: 0.3, 1000: 0.35, 4000: 0.3}
_RESTORED = {2.5: 1.0, 6.0: 3.0}  # a trapped mode's frequency over the string's: its weight
_SMOOTHING = 0.35  # in the logarithm of frequency


@dataclass(frozen=True, eq=False)
class BoardModes:
    frequencies: Floats  # (modes,) Hz
    at_places: Floats  # (modes, keys + 1), 1/m: under each key's bridge pins, then for the frame
    ears: Complexes  # (2, modes)


@dataclass(frozen=True, eq=False)
class Soundboard:
    modes: BoardModes  # at its resonance a mode gives `at_places` × `ears` times the direct sound
    area: float  # m²
    areal_density: float  # kg/m²


def _scattered(count: int, prime: int) -> Floats:
    """Between 0 and 1. Multiples of an irrational scatter evenly, and alike on every machine."""
    return np.arange(1, count + 1) ** 2 * np.sqrt(prime) % 1


def _trapped(lowest: float, area: float, between_ribs: Floats, pitches: Floats) -> BoardModes:
    """Modes that stay between the ribs: each bay has its own, which only nearby strings drive."""
    each, count = ROWS_IN_A_BAY * LANES, BAYS * ROWS_IN_A_BAY * LANES
    bay, rank = np.divmod(np.arange(count), each)
    # Together they keep the even spacing in hertz that a plate's modes have.
    share = (rank + (bay * (np.sqrt(5) - 1) / 2 + 0.3 * _scattered(count, 2)) % 1) / each
    frequencies = lowest + share * (_HIGHEST - lowest)
    middles = np.linspace(between_ribs.min(), between_ribs.max(), BAYS)
    offsets = between_ribs - middles[bay, np.newaxis]
    envelope = np.cos(np.pi / 2 * offsets / _TRAPPED) * (abs(offsets) < _TRAPPED)
    phases = np.pi * (offsets + 2 * _scattered(count, 3)[:, np.newaxis])
    at_keys = envelope * np.sin(phases) * np.sqrt(2 * BAYS / (_TRAPPED * area))
    ratios = frequencies[:, np.newaxis] / pitches
    at_keys *= np.interp(ratios, list(_RESTORED), list(_RESTORED.values()))
    at_frame = np.cos(2 * np.pi * _scattered(count, 5)) * np.sqrt(2 / area)
    ears = np.exp(2j * np.pi * np.array([_scattered(count, 7), _scattered(count, 11)]))
    return BoardModes(frequencies, np.column_stack([at_keys, at_frame]), ears)


def _levelled(modes: BoardModes, area: float) -> Complexes:
    """The ears, scaled so that the modes near each frequency add up to the wanted share."""
    pitch = np.log(modes.frequencies)
    near = np.exp(-(((pitch[:, np.newaxis] - pitch) / _SMOOTHING) ** 2) / 2)
    span = np.linspace(pitch.min(), pitch.max(), 400)
    reach = np.trapezoid(np.exp(-(((pitch[:, np.newaxis] - span) / _SMOOTHING) ** 2) / 2), span)
    parts = []
    for sign, wanted in ((1, _COMMON), (-1, _DIFFERENCE)):
        part = modes.ears[0] + sign * modes.ears[1]
        # A resonance of height 1 has the area π ζ, over the logarithm of frequency.
        power = np.pi * DAMPING_RATIO * near @ abs(part) ** 2 / (area * reach)
        level = np.interp(pitch, np.log(list(wanted)), list(wanted.values()))
        parts.append(part * level / np.sqrt(power))
    return np.array([parts[0] + parts[1], parts[0] - parts[1]])


def whole_band(
    solved: BoardModes, area: float, areal_density: float, between_ribs: Floats, pitches: Floats
) -> Soundboard:
    """`between_ribs` is each key's place along the grain, counted in rib spacings."""
    # Near resonance a mode's acceleration leads its force by a quarter period.
    solved = BoardModes(solved.frequencies, solved.at_places, 1j * solved.ears)
    bands = solved, _trapped(solved.frequencies[-1], area, between_ribs, pitches)
    modes = BoardModes(
        np.concatenate([band.frequencies for band in bands]),
        np.vstack([band.at_places for band in bands]),
        np.hstack([_levelled(band, area) for band in bands]),
    )
    return Soundboard(modes, area, areal_density)
