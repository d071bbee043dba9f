"""Rayleigh damping, C = αM + βK, under which a mode's amplitude decays at (α + βω²) / 2."""

import math

from antinode.physics.arrays import Floats

SIXTY_DECIBELS = math.log(1000)  # nepers


def rayleigh_rates(frequencies: Floats, decay_time: float, stiffness_share: float) -> Floats:
    """Decay rates in 1/s. The lowest mode falls 60 dB in `decay_time`, this share of it from βK."""
    ratios = frequencies / frequencies.min()
    return SIXTY_DECIBELS / decay_time * (1 - stiffness_share + stiffness_share * ratios**2)
