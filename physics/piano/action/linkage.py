"""The action as a linkage: where each part stands, given the key's depth and the hammer's angle.

Every contact is between a circle and a line or a point. The regulating button, drop screw,
back-check and underlever are set as a technician sets them, by turning each until the hammer does
what `dimensions` asks. Depth runs from 0 (at rest) to 1 (on the key bed).
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from antinode.physics.arrays import Floats
from antinode.physics.piano.action import dimensions as d

DEPTHS = np.linspace(0, 1, 801)
# The key's turn that lowers its front by the dip.
FULL_TURN = float(-np.angle(d.BALANCE) + np.arcsin((d.BALANCE.imag + d.DIP) / abs(d.BALANCE)))
_TOUCHING = 2e-5  # m: a roller this near the jack's top stands on it


def turned(place: Any, pivot: Any, angle: Any) -> Any:
    return pivot + (place - pivot) * np.exp(1j * angle)


def _root(rising: Callable[[Any], Any], low: Any, high: Any) -> Any:
    """Where a rising function crosses zero, for arrays at once; an end, if it does not."""
    for _ in range(36):
        middle = (low + high) / 2
        above = rising(middle) > 0
        low, high = np.where(above, low, middle), np.where(above, middle, high)
    return (low + high) / 2


def _tangent(pivot: complex, level: float, centre: Any, offset: float) -> Any:
    """The turn of a level face, ahead of its pivot, that leaves `centre` at `offset` above it."""
    arm = centre - pivot
    return np.angle(-arm) + np.arcsin((level + offset - pivot.imag) / abs(arm))


def hammer_angle(below: float) -> float:
    """The angle at which the crown is this far below the string."""
    arm = d.CROWN - d.HAMMER_PIVOT
    return float(np.arcsin((d.BORE - below) / abs(arm)) - np.angle(arm))


def wippen_angle(depth: Any) -> Any:
    capstan = turned(d.CAPSTAN, d.BALANCE, depth * FULL_TURN)
    return _tangent(d.WIPPEN_PIVOT, d.HEEL, capstan, -d.CAPSTAN_RADIUS)


def _roller(wippen: Any, hammer: Any) -> Any:
    """The roller's centre as the wippen sees it."""
    return turned(turned(d.ROLLER, d.HAMMER_PIVOT, hammer), d.WIPPEN_PIVOT, -wippen)


def _tripped(wippen: Any, button: float) -> Any:
    """The jack's turn on the wippen, with its toe held under the regulating button."""
    pivot, toe = turned(d.JACK_PIVOT, d.WIPPEN_PIVOT, wippen), d.TOE - d.JACK_PIVOT
    slope = np.arcsin(np.clip((button - d.TOE_RADIUS - pivot.imag) / abs(toe), -1, 1))
    return np.maximum(-slope - np.angle(-toe) - wippen, 0)


def _jack_gap(wippen: Any, jack: Any, hammer: Any) -> Any:
    """From the roller to the jack's top, or to its corner once the roller is past that."""
    roller = turned(_roller(wippen, hammer), d.JACK_PIVOT, -jack) - d.JACK_PIVOT
    corner = d.JACK_CORNER - d.JACK_PIVOT
    on_top = np.angle(roller / corner) >= 0
    return np.where(on_top, abs(roller) - d.JACK_LENGTH, abs(roller - corner)) - d.ROLLER_RADIUS


def _pushed(wippen: Floats, button: float) -> Floats:
    """The hammer's angle on the jack. Past let-off it stops falling at the check's height."""
    jack = _tripped(wippen, button)
    lowest = np.where(jack > 0, hammer_angle(2 * d.CHECK), d.HAMMER_REST - 0.01)
    return _root(lambda hammer: _jack_gap(wippen, jack, hammer), lowest, 0.3)


def _lever_under(wippen: Any, hammer: Any) -> Any:
    return _tangent(d.LEVER_PIVOT, d.LEVER_FACE, _roller(wippen, hammer), d.ROLLER_RADIUS)


def _lever_stopped(wippen: Any, screw: complex) -> Any:
    seen = turned(screw, d.WIPPEN_PIVOT, -wippen)
    return np.maximum(_tangent(d.LEVER_PIVOT, d.LEVER_FACE, seen, d.DROP_SCREW_RADIUS), 0)


def _carried(wippen: Any, screw: complex) -> Any:
    stopped = _lever_stopped(wippen, screw)
    return _root(lambda hammer: stopped - _lever_under(wippen, hammer), d.HAMMER_REST - 0.01, 0.3)


@dataclass(frozen=True)
class Linkage:
    """The regulated action, with tables over `DEPTHS`."""

    button: float  # height of the regulating button's underside
    drop_screw: complex  # centre of its rounded tip
    check: complex  # on the back-check's face, with the key at rest
    underlever_face: float  # height of its underside
    trip_angle: float  # the hammer's, as the jack's toe meets the button
    let_off_depth: float
    damper_depth: float  # at which the key meets the underlever
    pushed: Floats  # the hammer's angle on the jack, constant past let-off
    carried: Floats  # the hammer's angle on the repetition lever
    eased: Floats  # on whichever of the two is higher, as when the key sinks slowly

    def jack_angle(self, wippen: Floats, hammer: Floats) -> Floats:
        """On the wippen. Its spring turns it in until the button or the roller's side stops it."""
        tripped = _tripped(wippen, self.button)
        roller = _roller(wippen, hammer) - d.JACK_PIVOT
        reach, length = abs(roller), d.JACK_LENGTH
        cosine = (reach**2 + length**2 - d.ROLLER_RADIUS**2) / (2 * reach * length)
        aside = np.angle(roller / (d.JACK_CORNER - d.JACK_PIVOT)) + np.arccos(np.minimum(cosine, 1))
        above = reach > length + d.ROLLER_RADIUS - _TOUCHING
        return np.where(above, tripped, np.maximum(tripped, aside))

    def lever_angle(self, wippen: Floats, hammer: Floats) -> Floats:
        """On the wippen. Its spring lifts it until the drop screw or the roller stops it."""
        return np.maximum(_lever_stopped(wippen, self.drop_screw), _lever_under(wippen, hammer))

    def underlever_angle(self, depth: Floats, pedal: float) -> Floats:
        felt = turned(d.KEY_FELT, d.BALANCE, depth * FULL_TURN)
        by_key = _tangent(d.UNDERLEVER_PIVOT, self.underlever_face, felt, -d.KEY_FELT_RADIUS)
        tray = self.tray + 1j * pedal * d.PEDAL_LIFT
        by_pedal = _tangent(d.UNDERLEVER_PIVOT, self.underlever_face, tray, -d.TRAY_RADIUS)
        return np.minimum(by_key, min(by_pedal, 0))

    @property
    def tray(self) -> complex:
        """The centre of the pedal rail's felt, with the pedal up."""
        return d.TRAY + 1j * (self.underlever_face - d.PEDAL_SLACK - d.TRAY_RADIUS)


@cache
def regulated() -> Linkage:
    wippen = wippen_angle(DEPTHS)
    let_off = hammer_angle(d.LET_OFF)
    # The hammer rises highest a little after the toe meets the button, late in the dip.
    late = wippen[len(DEPTHS) // 2 :]
    button = d.TOE.imag + d.TOE_RADIUS + 6 * d.MM
    for _ in range(6):  # a millimetre of button is about five of hammer
        button += (let_off - _pushed(late, button).max()) * d.SHANK / 5
    pushed = _pushed(wippen, button)

    dropped = hammer_angle(d.LET_OFF + d.DROP)
    lever = _lever_under(wippen[-1], dropped)
    tip = d.DROP_SCREW_Y + 1j * (d.LEVER_FACE + d.DROP_SCREW_RADIUS)
    screw = complex(turned(turned(tip, d.LEVER_PIVOT, lever), d.WIPPEN_PIVOT, wippen[-1]))

    tail = turned(d.TAIL, d.HAMMER_PIVOT, hammer_angle(d.CHECK))
    check = turned(tail, d.BALANCE, -FULL_TURN) - d.TAIL_RADIUS * d.CHECK_NORMAL
    rising = np.maximum.accumulate(pushed)
    damper_depth = float(np.interp(hammer_angle(d.BLOW / 2), rising, DEPTHS))
    felt = turned(d.KEY_FELT, d.BALANCE, damper_depth * FULL_TURN)
    carried = _carried(wippen, screw)
    return Linkage(
        button=float(button),
        drop_screw=screw,
        check=complex(check),
        underlever_face=float(felt.imag + d.KEY_FELT_RADIUS),
        trip_angle=float(pushed[np.argmax(_tripped(wippen, button) > 0)]),
        let_off_depth=float(DEPTHS[pushed.argmax()]),
        damper_depth=damper_depth,
        pushed=rising,
        carried=carried,
        eased=np.maximum(pushed, carried),
    )
