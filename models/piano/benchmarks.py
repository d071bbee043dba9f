"""The piano's speed, beside the plain textbook loop's.

Each piece of work is repeated, and its quickest time counts, which leaves out what else the
computer was doing.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from time import perf_counter

import numpy as np

from antinode.models.measures import Timing
from antinode.models.piano.parameters import PianoParameters
from antinode.models.piano.rendering import edition_of, start
from antinode.physics.arrays import Floats
from antinode.physics.engine.engine import DEFAULT_RATE
from antinode.physics.piano.baseline import textbook_string
from antinode.physics.piano.scale import ALL_KEYS
from antinode.physics.piano.source import Edition
from antinode.physics.piano.state import PEDAL, STRIKE

_BLOCK = 256  # frames
_BLOCKS = 188  # a second's worth
_REPEATS = 5
_FORTE = 4.0  # m/s
_NOISE = 1.05  # the most that two timings of the same work should differ


def _seconds(work: Callable[[], object]) -> float:
    began = perf_counter()
    work()
    return perf_counter() - began


def _plain_loop(edition: Edition) -> float:
    """Cores that all 88 keys take."""
    steps, total = DEFAULT_RATE // 8, 0.0
    for index, strings in enumerate(edition.build.scale.strings):
        run = partial(textbook_string(edition.build, index, DEFAULT_RATE), steps)
        total += strings * min(_seconds(run) for _ in range(_REPEATS))
    return total * DEFAULT_RATE / steps


def _blocks(
    edition: Edition, keys: Iterable[int], wait: int = 0, again: bool = False, pedal: float = 1.0
) -> Floats:
    """The share of a core that each block takes, from `wait` seconds after a chord."""
    times = np.empty((_REPEATS, _BLOCKS))
    for repeat in times:
        engine, source = start(edition)
        engine.send(source, PEDAL, value=pedal)
        for key in keys:
            for second in range(wait + 1 if again else 1):
                engine.send(source, STRIKE, key, _FORTE, frame=second * DEFAULT_RATE)
        engine.render(wait * DEFAULT_RATE)
        repeat[:] = [_seconds(partial(engine.render, _BLOCK)) for _ in repeat]
    return times.min(axis=0) * DEFAULT_RATE / _BLOCK


def timings() -> Iterator[Timing]:
    edition = edition_of(PianoParameters(room=True), DEFAULT_RATE)
    attack = _blocks(edition, ALL_KEYS)
    ringing, plain = float(attack.mean()), _plain_loop(edition)
    dry = PianoParameters(soundboard=False, sympathy=False, phantoms=False)
    strings = float(_blocks(edition_of(dry, DEFAULT_RATE), ALL_KEYS).mean())
    for name, cores, speed in (("strings alone", strings, 2.5), ("every effect", ringing, 1.5)):
        name = f"88 keys ringing, {name} ({plain / cores:.1f} times as fast)"
        yield Timing(name, cores, "plain textbook loop", plain, "cores", 1 / speed)
    block = 1000 * _BLOCK / DEFAULT_RATE
    yield Timing(
        "Worst block: 88 hammers at once", attack.max() * block, "its length", block, "ms", 1
    )
    for name, blocks, target in (
        ("Fading tail, 12 s on", _blocks(edition, ALL_KEYS, wait=12), _NOISE),
        ("Struck again every second, 6 s on", _blocks(edition, ALL_KEYS, 6, again=True), _NOISE),
        ("Middle C alone", _blocks(edition, [60], pedal=0), None),
        ("Middle C under the pedal", _blocks(edition, [60]), None),
        ("Silence", _blocks(edition, []), None),
    ):
        yield Timing(name, float(blocks.mean()), "88 keys ringing", ringing, "cores", target)
