"""From a piano's physical constants to its voices, for one sample rate."""

from collections.abc import Iterable

import numpy as np

from antinode.physics.arrays import Record, Records
from antinode.physics.engine.memory import allocate
from antinode.physics.lanes import LANES
from antinode.physics.piano.build import Build
from antinode.physics.piano.scale import KEYS, LOWEST_KEY
from antinode.physics.piano.stencil import bridge_taps, slope_taps
from antinode.physics.piano.stretching import design_stretching
from antinode.physics.piano.unison import Unison, discretise
from antinode.physics.piano.voice import INAUDIBLE_FORCE, MOST_DAMPER_LOSS, REACHES, VOICE, fold

FULL_RATE = 44100  # Hz: the treble steps at least this fast, where the sample rate allows
HIGHEST_SLOW_KEY = 71  # B4. Up to here nothing audible lies past 10 kHz: half the rate will do


def strides(rate: int) -> tuple[int, int]:
    """Frames in a step of the low keys, and of the others: powers of two."""
    return 2 ** int(np.log2(rate / (FULL_RATE / 2))), 2 ** max(int(np.log2(rate / FULL_RATE)), 0)


def design(build: Build, frame_rate: int, keys: Iterable[int]) -> Records:
    """A voice at rest for every key. Those not among the given MIDI keys cannot sound."""
    voices, scale = allocate(VOICE, KEYS), build.scale
    impedance = np.sqrt(scale.tension * scale.linear_density)
    for key in keys:
        index = key - LOWEST_KEY
        voice = voices[index]
        voice["slow"] = key <= HIGHEST_SLOW_KEY and not build.textbook
        unison = discretise(build, key, frame_rate / strides(frame_rate)[not voice["slow"]])
        _pack(voice, unison)
        voice["damper_loss"] = min(2 * build.damper_loss[index] / unison.rate, MOST_DAMPER_LOSS)
        voice["carry"], voice["knock"] = build.carry[index], build.knock[index]
        voice["root_mobility"] = build.sympathy * np.sqrt(build.bridge_mobility[index])
        if build.phantoms and key <= HIGHEST_SLOW_KEY and voice["rows"] >= 4:
            design_stretching(voice, build, index, unison.rate)
        faintest_travel = INAUDIBLE_FORCE / (impedance[index] * unison.rate)
        voice["audible"] = unison.spread.shape[1] * faintest_travel**2
    return voices


def _pack(voice: Record, unison: Unison) -> None:
    width, spread = unison.width, fold(unison.spread, unison.width)
    voice["width"], voice["rows"], voice["spread"][: len(spread)] = width, len(spread), spread
    voice["reach"] = max(unison.polynomials.shape[1], REACHES[width][0])
    for string, polynomial in enumerate(unison.polynomials):
        taps = slope_taps(polynomial)
        voice["taps"][:, string::width] = taps[:, np.newaxis]
        voice["bridge_taps"][:, LANES - width + string] = -bridge_taps(taps) / unison.point_give
        voice["present"][0, string::width] = 1
    voice["point_give"], voice["bridge_give"] = unison.point_give, unison.bridge_give
    voice["air_loss"], voice["wire_loss"] = unison.air_loss, unison.wire_loss
    plane, modes = unison.plane, len(unison.plane.turn)
    fields = {"turn": plane.turn, "keep": 1 - plane.loss, "stiffness": plane.stiffness}
    for field, values in fields.items():
        voice["plane"][field].flat[:modes] = values
    hammer = voice["hammer"]
    hammer["relaxation"] = unison.felt_relaxation
    hammer["mass"], hammer["step"] = unison.hammer_mass, 1 / unison.rate
    hammer["stiffness"], hammer["exponent"] = unison.felt_stiffness, unison.felt_exponent
    hammer["string_give"] = unison.point_give * np.sum(spread.astype(np.float32).astype(float) ** 2)
