"""Finding a note's partials in a signal."""

import numpy as np

from antinode.physics.arrays import Floats

_KAISER_BETA = 16.0  # side lobes 120 dB down, and a peak so nearly Gaussian that a parabola fits
_PADDING = 4
_SEARCH = 0.3  # of the first partial's frequency, on each side of where a partial is expected


def spectrum(signal: Floats, rate: float) -> tuple[Floats, Floats]:
    """Hertz, and the amplitude of a steady sine at each."""
    window = np.kaiser(len(signal), _KAISER_BETA)
    size = 1 << int(_PADDING * len(signal) - 1).bit_length()
    amplitudes = abs(np.fft.rfft(signal * window, size)) * 2 / window.sum()
    return np.fft.rfftfreq(size, 1 / rate), np.maximum(amplitudes, 1e-30)


def find_partials(hertz: Floats, amplitudes: Floats, expected: Floats) -> tuple[Floats, Floats]:
    """Frequency and amplitude of the strongest peak near each expected partial, in rising order.

    The search follows the series where it drifts from the expected one, as the textbook's does.
    """
    levels, found = np.log(amplitudes), np.empty((2, len(expected)))
    drifts = [0.0, 0.0, 0.0]
    for n, frequency in enumerate(expected):
        centre = frequency + np.median(drifts[-3:])  # one absent partial does not lead it astray
        low, high = np.searchsorted(hertz[:-1], centre + _SEARCH * expected[0] * np.array([-1, 1]))
        peak = min(low + np.argmax(levels[low : high + 1]), len(hertz) - 2)
        left, top, right = levels[peak - 1 : peak + 2]
        offset = (right - left) / (4 * top - 2 * (left + right)) if top > max(left, right) else 0
        found[:, n] = hertz[peak] + offset * hertz[1], amplitudes[peak]
        drifts.append(found[0, n] - frequency)
    return found[0], found[1]


def cents(frequency: Floats, reference: Floats) -> Floats:
    return 1200 * np.log2(frequency / reference)
