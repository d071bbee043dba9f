"""Hammers, losses and unisons along the keyboard, and the piano that parameters describe.

Every curve runs smoothly between a few knots. The published treble hammers are so heavy and soft
that they stay on the string for several periods and all but mute it; these are lighter and harder.
"""

from dataclasses import replace

import numpy as np

from antinode.models.piano.parameters import PianoParameters
from antinode.models.piano.scale import MIDI_KEYS, along_keyboard, concert_scale
from antinode.physics.arrays import Floats
from antinode.physics.piano.build import Build
from antinode.physics.piano.scale import HIGHEST_DAMPED_KEY, LOWEST_KEY, Scale

_C4 = 60 - LOWEST_KEY
_FASTEST_HAMMER = 7.8  # m/s

_MASS = along_keyboard({21: 11.0, 48: 9.2, 60: 8.0, 84: 5.6, 108: 3.6})  # g
_EXPONENT = along_keyboard({21: 2.4, 60: 2.5, 84: 2.7, 108: 2.5})
# The felt is described by how far it is compressed under a typical force, so that the exponent
# can change without the hardness changing too.
_TYPICAL_FORCE = 30.0  # N
_COMPRESSION = along_keyboard({21: 1.05, 40: 0.72, 60: 0.37, 84: 0.22, 108: 0.068}) * 1e-3  # m
_FELT_WIDTH = along_keyboard({21: 7.0, 60: 3.5, 108: 1.0}) * 1e-3  # m
_AIR_LOSS = along_keyboard({21: 0.1, 48: 0.13, 60: 0.15, 72: 0.25, 84: 0.7, 108: 2.2})  # 1/s
_WIRE_LOSS = along_keyboard({21: 0.5, 40: 0.8, 60: 1.0, 108: 0.7})  # in proportion
_DAMPER_LOSS = along_keyboard({21: 11.0, 60: 24.0, 88: 40.0})  # 1/s
# The decay that the bridge gives a unison moving as one, in 1/s.
_BRIDGE_DECAY = along_keyboard({21: 0.16, 36: 0.6, 48: 1.25, 60: 1.8, 72: 2.8, 84: 5.2, 108: 10})
# How well the board carries each stretch of bridge. It is made for the strings that it bears, and
# so evens out most of the step where a key gains a string.
_CARRY = along_keyboard({21: 1.1, 28: 1.1, 29: 0.95, 40: 1.08, 41: 1.0, 72: 1.0, 108: 1.4})
# No hammer is quite level and no unison quite even. Rows are for 1, 2 and 3 strings.
_FELT_SHARES = np.array([[1, 0, 0], [1.04, 0.96, 0], [1.0, 1.07, 0.93]])
_DETUNING_SHARES = np.array([[0, 0, 0], [-0.5, 0.5, 0], [0.12, -0.56, 0.44]])


def hammer_speed(velocity: float | Floats) -> Floats:
    """Metres a second for a MIDI velocity: 2 at 77, and doubling every 25."""
    return np.minimum(2 ** ((np.asarray(velocity) - 52) / 25), _FASTEST_HAMMER)


def _through(curve: Floats, at_middle_c: float) -> Floats:
    return curve * at_middle_c / curve[_C4]


def scale_of(parameters: PianoParameters) -> Scale:
    built = concert_scale()
    thickness = parameters.wire_diameter / built.diameter[_C4]
    return replace(
        built,
        diameter=built.diameter * thickness,
        linear_density=built.linear_density * thickness**2,
        bending_stiffness=built.bending_stiffness * thickness**4 * parameters.stiffness,
        strike_point=_through(built.strike_point**parameters.strike_taper, parameters.strike_point),
    )


def _ears(width: float) -> Floats:
    """Constant power, with the bass on the player's left."""
    angle = np.pi / 4 * (1 + width * np.linspace(-1, 1, len(MIDI_KEYS)))
    return np.sqrt(2) * np.column_stack([np.cos(angle), np.sin(angle)])


def build(parameters: PianoParameters) -> Build:
    scale, built = scale_of(parameters), concert_scale()
    strings = np.minimum(scale.strings, parameters.strings)
    # A string left alone keeps its own share of the hammer, and is heard for the whole unison.
    share = strings / scale.strings
    exponent = _through(_EXPONENT, parameters.felt_exponent)
    impedance = built.strings * np.sqrt(built.tension * built.linear_density)
    mobility = _BRIDGE_DECAY / (2 * built.pitch * impedance)
    return Build(
        scale=scale,
        unison=_FELT_SHARES[strings - 1],
        detuning=_DETUNING_SHARES[strings - 1] * parameters.detuning,
        hammer_mass=share * _through(_MASS, parameters.hammer_mass),
        felt_stiffness=share * parameters.felt_hardness * _TYPICAL_FORCE / _COMPRESSION**exponent,
        felt_exponent=exponent,
        felt_width=_FELT_WIDTH,
        air_loss=_through(_AIR_LOSS, parameters.air_loss),
        wire_loss=_through(_WIRE_LOSS, parameters.wire_loss),
        damper_loss=np.where(MIDI_KEYS <= HIGHEST_DAMPED_KEY, _DAMPER_LOSS, 0),
        bridge_mobility=mobility * parameters.bridge_mobility,
        ears=_ears(parameters.stereo_width) * (_CARRY / share)[:, np.newaxis],
        knock=parameters.knock,
        textbook=parameters.scheme == "textbook",
    )
