"""The energy of a voice's strings, in the form that the lossless scheme conserves exactly."""

import numpy as np

from antinode.physics.arrays import Record
from antinode.physics.piano.voice import grid


def string_energy(voice: Record) -> float:
    """Joules: ½ m v² at the last half step, and the elastic energy of the two steps around it."""
    slope, velocity = grid(voice, "slope"), grid(voice, "velocity")
    earlier = slope - np.diff(velocity, append=0)
    elastic = 0.0
    for string, (now, before) in enumerate(zip(slope, earlier, strict=True)):
        # A tap's difference of slopes is the difference of a running sum over 2r + 1 of them.
        for r, tap in enumerate(voice["taps"][: voice["reach"], string].astype(float)):
            sums = np.convolve(np.pad(before, r, "symmetric"), np.ones(2 * r + 1), "valid")
            elastic += tap * now @ sums
    mass_over_step_squared = 1 / voice["point_give"]
    return float(mass_over_step_squared * (np.sum(velocity**2) + elastic) / 2) + _sideways(voice)


def _sideways(voice: Record) -> float:
    plane = voice["plane"]
    force, motion, turn, stiffness = (
        plane[field][plane["stiffness"] > 0].astype(float)
        for field in ("force", "motion", "turn", "stiffness")
    )
    return float(np.sum((motion**2 + force * (force + turn * motion)) / (2 * stiffness)))
