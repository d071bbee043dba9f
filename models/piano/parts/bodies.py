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
BODIES = (*SLIDING, "fixed", "underlever", "damper", "tray", "short pedal", *PEDALS)
NO_CEILING = 10.0  # m
_HINGES = {
    "key": d.BALANCE,
    "wippen": d.WIPPEN_PIVOT,
    "jack": d.JACK_PIVOT,
    "lever": d.LEVER_PIVOT,
    "hammer": d.HAMMER_PIVOT,
    "underlever": d.UNDERLEVER_PIVOT,
    "short pedal": at.SHORT_PEDAL_PIVOT,  # the cutaway's sustain pedal
} | dict.fromkeys(PEDALS, at.PEDAL_PIVOT)
_PIVOTS = np.array([[_HINGES.get(body, 0j)] for body in BODIES])
_ON_WIPPEN = [BODIES.index("jack"), BODIES.index("lever")]
_CROWNS = d.CROWN.real + 1j * at.LEVELS
_PEDAL_TURN = d.PEDAL_LIFT / (d.TRAY - at.SHORT_PEDAL_PIVOT.real)


def placements(pose: ActionPose) -> Floats:
    """(body, key, 4): a turn about the x axis, then a shift in y and z, then a ceiling on z.

    The ceiling flattens the hammer's felt by as much as the string has compressed it.
    """
    turns = {"key": pose.key, "wippen": pose.wippen, "jack": pose.jack, "lever": pose.lever}
    turns |= {"hammer": pose.hammer, "underlever": pose.underlever}
    angles = np.zeros((len(BODIES), KEYS))
    for body, angle in turns.items():
        angles[BODIES.index(body)] = angle
    treads = np.array([pose.pedal, pose.una_corda, pose.sostenuto, pose.pedal])
    angles[-len(treads) :] = treads[:, None] * _PEDAL_TURN
    spins = np.exp(1j * angles)
    shifts = _PIVOTS * (1 - spins)
    wippen = BODIES.index("wippen")
    angles[_ON_WIPPEN] += angles[wippen]
    shifts[_ON_WIPPEN] = shifts[wippen] + shifts[_ON_WIPPEN] * spins[wippen]
    shifts[BODIES.index("damper")] = 1j * pose.damper
    shifts[BODIES.index("tray")] = 1j * pose.pedal * d.PEDAL_LIFT
    ceilings = np.full(angles.shape, NO_CEILING)
    row = BODIES.index("hammer")
    crowns = (_CROWNS * spins[row] + shifts[row]).imag
    ceilings[row] = np.where(pose.dent > 0, crowns - pose.dent, NO_CEILING)
    return np.stack([angles, shifts.real, shifts.imag, ceilings], axis=-1)


def slide(pose: ActionPose) -> float:
    """Metres along x, of the `SLIDING` bodies."""
    return pose.una_corda * d.SHIFT
