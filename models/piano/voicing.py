"""Hammers, losses and unisons along the keyboard, and the piano that parameters describe.

Every curve runs smoothly between a few knots. The published treble hammers are so heavy and soft
that they stay on the string for several periods and all but mute it; these are lighter and harder.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import numpy as np

from antinode.models.piano.fitted import FITTED, KNOTS
from antinode.models.piano.parameters import PianoParameters
from antinode.models.piano.scale import MIDI_KEYS, along_keyboard, concert_scale
from antinode.models.piano.soundboard import sounding_board
from antinode.physics.arrays import Floats
from antinode.physics.piano.build import Build
from antinode.physics.piano.scale import HIGHEST_DAMPED_KEY, LOWEST_KEY, Scale
from antinode.physics.piano.tuning import A4, stretched, tempered

_C4 = 60 - LOWEST_KEY
_FASTEST_HAMMER = 7.8  # m/s

_MASS = along_keyboard({21: 11.0, 48: 9.2, 60: 8.0, 84: 5.6, 108: 3.6})  # g
_EXPONENT = along_keyboard({21: 2.4, 60: 2.5, 84: 2.7, 108: 2.5})
# The felt is described by how far it is compressed under a typical force, so that the exponent
# can change without the hardness changing too.
_TYPICAL_FORCE = 30.0  # N
_FELT_WIDTH = along_keyboard({21: 11.0, 42: 9.0, 60: 4.0, 108: 1.0}) * 1e-3  # m
_WIRE_LOSS = along_keyboard({21: 0.35, 40: 0.45, 41: 0.9, 60: 1.0, 108: 0.9})  # in proportion
_DAMPER_LOSS = along_keyboard({21: 11.0, 60: 24.0, 88: 40.0})  # 1/s
# How well the board carries each stretch of bridge. It is made for the strings that it bears, and
# so evens out most of the step where a key gains a string.
_CARRY = along_keyboard({21: 1.1, 28: 1.2, 29: 0.92, 40: 1.1, 41: 1.1, 72: 1.0, 108: 0.9})
_RELAXATION = along_keyboard({21: 120.0, 60: 70.0, 108: 20.0}) * 1e-6  # s
_TILT = 0.3
_PLANE_DETUNING = 1.5  # cents
_PHANTOMS = 0.3
_KNOCK = along_keyboard({21: 0.8, 108: 1.5})
# No hammer is quite level and no unison quite even. Rows are for 1, 2 and 3 strings.
_FELT_SHARES = np.array([[1, 0, 0], [1.04, 0.96, 0], [1.0, 1.07, 0.93]])
_DETUNING_SHARES = np.array([[0, 0, 0], [-0.5, 0.5, 0], [0.12, -0.56, 0.44]])


def hammer_speed(velocity: float | Floats) -> Floats:
    """Metres a second for a MIDI velocity: 2 at 77, doubling every 25, and 0 at 1."""
    velocity = np.asarray(velocity)
    return np.minimum(2 ** ((velocity - 52) / 25), _FASTEST_HAMMER) * (velocity > 1)


def _through(curve: Floats, at_middle_c: float) -> Floats:
    return curve * at_middle_c / curve[_C4]


def _wired(parameters: PianoParameters) -> Scale:
    """At the reference pitch, in equal temperament."""
    built = concert_scale()
    thickness = parameters.wire_diameter / built.diameter[_C4]
    bending = built.bending_stiffness + parameters.winding_stiffness * built.winding_stiffness
    return replace(
        built,
        pitch=built.pitch * parameters.reference_pitch / built.pitch[A4 - LOWEST_KEY],
        diameter=built.diameter * thickness,
        linear_density=built.linear_density * thickness**2,
        bending_stiffness=bending * thickness**4 * parameters.stiffness,
        strike_point=_through(built.strike_point**parameters.strike_taper, parameters.strike_point),
    )


def scale_of(parameters: PianoParameters) -> Scale:
    """The strings, tuned."""
    scale, usual = _wired(parameters), PianoParameters()
    heard = replace(parameters, wire_diameter=usual.wire_diameter, stiffness=usual.stiffness)
    by_ear = scale if parameters.retune else _wired(heard)
    cents = tempered(parameters.temperament)
    for _ in range(2 * parameters.stretch):  # B follows the tension, so a tuner goes round again
        tuned = replace(by_ear, pitch=by_ear.pitch * 2 ** (cents / 1200))
        cents = tempered(parameters.temperament) + stretched(tuned.inharmonicity)
    return replace(scale, pitch=scale.pitch * 2 ** (cents / 1200))


def _ears(width: float) -> Floats:
    """Constant power, with the bass on the player's left."""
    angle = np.pi / 4 * (1 + width * np.linspace(-1, 1, len(MIDI_KEYS)))
    return np.sqrt(2) * np.column_stack([np.cos(angle), np.sin(angle)])


def build(parameters: PianoParameters, fitted: Mapping[str, Iterable[float]] = FITTED) -> Build:
    curves = {n: along_keyboard(dict(zip(KNOTS, at, strict=True))) for n, at in fitted.items()}
    scale, built = scale_of(parameters), concert_scale()
    strings = np.minimum(scale.strings, parameters.strings)
    # A string left alone keeps its own share of the hammer, and is heard for the whole unison.
    share = strings / scale.strings
    exponent = _through(_EXPONENT, parameters.felt_exponent)
    impedance = built.strings * np.sqrt(built.tension * built.linear_density)
    mobility = curves["bridge_decay"] / (2 * built.pitch * impedance)
    return Build(
        scale=scale,
        unison=_FELT_SHARES[strings - 1],
        detuning=_DETUNING_SHARES[strings - 1]
        * _through(curves["detuning"], parameters.detuning)[:, None],
        hammer_mass=share * _through(_MASS, parameters.hammer_mass),
        felt_stiffness=share
        * parameters.felt_hardness
        * _TYPICAL_FORCE
        / curves["compression"] ** exponent,
        felt_exponent=exponent,
        felt_relaxation=_RELAXATION * parameters.hysteresis,
        felt_width=_FELT_WIDTH,
        air_loss=_through(curves["air_loss"], parameters.air_loss),
        wire_loss=_through(_WIRE_LOSS, parameters.wire_loss),
        damper_loss=np.where(MIDI_KEYS <= HIGHEST_DAMPED_KEY, _DAMPER_LOSS, 0),
        bridge_mobility=mobility * parameters.bridge_mobility * parameters.yielding_bridge,
        bridge_tilt=_TILT * parameters.second_plane,
        plane_detuning=_PLANE_DETUNING,
        phantoms=_PHANTOMS * parameters.phantoms,
        sympathy=parameters.sympathy and parameters.yielding_bridge,
        carry=_CARRY / share,
        knock=_KNOCK * parameters.knock / share,
        board=sounding_board(),
        board_rings=parameters.soundboard,
        ears=_ears(parameters.stereo_width),
        room=parameters.room,
        textbook=parameters.scheme == "textbook",
    )
