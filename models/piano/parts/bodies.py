"""The rigid bodies of the piano, and where an `ActionPose` puts them."""

import numpy as np

from antinode.models.piano.parts import layout as at
from antinode.physics.arrays import Floats
from antinode.physics.piano.action import dimensions as d
from antinode.physics.piano.action.action import ActionPose
from antinode.physics.piano.scale import KEYS

BODIES = (
    "fixed",
    "key",
    "wippen",
    "jack",
    "lever",
    "hammer",
    "underlever",
    "damper",
    "tray",
    "pedal",
)
_NO_CEILING = 10.0  # m
_CROWNS = d.CROWN.real + 1j * at.LEVELS


def placements(pose: ActionPose, pedal_pivot: complex = at.PEDAL_PIVOT) -> Floats:
    """(body, key, 4): a turn about the x axis, then a shift in y and z, then a ceiling on z.

    The ceiling flattens the hammer's felt by as much as the string has compressed it.
    """
    angles = np.zeros((len(BODIES), KEYS))
    shifts = np.zeros((len(BODIES), KEYS), complex)

    def turn(body: str, pivot: complex, angle: Floats | float, on: str = "fixed") -> None:
        row, parent = BODIES.index(body), BODIES.index(on)
        angles[row] = angles[parent] + angle
        own = pivot * (1 - np.exp(1j * angle))
        shifts[row] = shifts[parent] + own * np.exp(1j * angles[parent])

    turn("key", d.BALANCE, pose.key)
    turn("wippen", d.WIPPEN_PIVOT, pose.wippen)
    turn("jack", d.JACK_PIVOT, pose.jack, on="wippen")
    turn("lever", d.LEVER_PIVOT, pose.lever, on="wippen")
    turn("hammer", d.HAMMER_PIVOT, pose.hammer)
    turn("underlever", d.UNDERLEVER_PIVOT, pose.underlever)
    turn("pedal", pedal_pivot, pose.pedal * d.PEDAL_LIFT / (d.TRAY - at.SHORT_PEDAL_PIVOT.real))
    shifts[BODIES.index("damper")] = 1j * pose.damper
    shifts[BODIES.index("tray")] = 1j * pose.pedal * d.PEDAL_LIFT
    ceilings = np.full(angles.shape, _NO_CEILING)
    row = BODIES.index("hammer")
    crowns = (_CROWNS * np.exp(1j * angles[row]) + shifts[row]).imag
    ceilings[row] = np.where(pose.dent > 0, crowns - pose.dent, _NO_CEILING)
    return np.stack([angles, shifts.real, shifts.imag, ceilings], axis=-1)


def placed(points: Floats, placement: Floats) -> Floats:
    """(n, 3) points of a body, moved by one row of `placements`, as the scene's shader does."""
    angle, y, z, ceiling = placement
    moved = (points[:, 1] + 1j * points[:, 2]) * np.exp(1j * angle) + y + 1j * z
    return np.column_stack([points[:, 0], moved.real, np.minimum(moved.imag, ceiling)])
