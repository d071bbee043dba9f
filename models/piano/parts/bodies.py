"""The rigid bodies of the piano, and where an `ActionPose` puts them."""

import numpy as np

from antinode.models.piano.parts import layout as at
from antinode.physics.arrays import Floats
from antinode.physics.piano.action import dimensions as d
from antinode.physics.piano.action.action import ActionPose
from antinode.physics.piano.scale import KEYS

SLIDING = ("frame", "key", "wippen", "jack", "lever", "hammer")
"""What the una corda slides along x. The frame carries the keys and the rails above them."""
PEDALS = ("una corda", "sostenuto", "sustain")
BODIES = (*SLIDING, "fixed", "underlever", "damper", "tray", *PEDALS)
NO_CEILING = 10.0  # m
_CROWNS = d.CROWN.real + 1j * at.LEVELS
_PEDAL_TURN = d.PEDAL_LIFT / (d.TRAY - at.SHORT_PEDAL_PIVOT.real)


def placements(pose: ActionPose, pedal_pivot: complex = at.PEDAL_PIVOT) -> Floats:
    """(body, key, 4): a turn about the x axis, then a shift in y and z, then a ceiling on z.

    The ceiling flattens the hammer's felt by as much as the string has compressed it.
    """
    angles = np.zeros((len(BODIES), KEYS))
    shifts = np.zeros((len(BODIES), KEYS), complex)

    def turn(body: str, pivot: complex, angle: Floats | float, on: str | None = None) -> None:
        row = BODIES.index(body)
        angles[row], shifts[row] = angle, pivot * (1 - np.exp(1j * angle))
        if on is not None:
            parent = BODIES.index(on)
            angles[row] += angles[parent]
            shifts[row] = shifts[parent] + shifts[row] * np.exp(1j * angles[parent])

    turn("key", d.BALANCE, pose.key)
    turn("wippen", d.WIPPEN_PIVOT, pose.wippen)
    turn("jack", d.JACK_PIVOT, pose.jack, on="wippen")
    turn("lever", d.LEVER_PIVOT, pose.lever, on="wippen")
    turn("hammer", d.HAMMER_PIVOT, pose.hammer)
    turn("underlever", d.UNDERLEVER_PIVOT, pose.underlever)
    for pedal, depth in zip(PEDALS, (pose.una_corda, pose.sostenuto, pose.pedal), strict=True):
        turn(pedal, pedal_pivot, depth * _PEDAL_TURN)
    shifts[BODIES.index("damper")] = 1j * pose.damper
    shifts[BODIES.index("tray")] = 1j * pose.pedal * d.PEDAL_LIFT
    ceilings = np.full(angles.shape, NO_CEILING)
    row = BODIES.index("hammer")
    crowns = (_CROWNS * np.exp(1j * angles[row]) + shifts[row]).imag
    ceilings[row] = np.where(pose.dent > 0, crowns - pose.dent, NO_CEILING)
    return np.stack([angles, shifts.real, shifts.imag, ceilings], axis=-1)


def slide(pose: ActionPose) -> float:
    """Metres along x, of the `SLIDING` bodies."""
    return pose.una_corda * d.SHIFT
