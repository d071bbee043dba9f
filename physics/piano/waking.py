"""Which voices are worth computing: those that are heard, or free to answer one that is."""

import math

from antinode.physics.arrays import Record
from antinode.physics.compiled import realtime
from antinode.physics.piano.keyboard import damper_pressure, edition_in_use, wake
from antinode.physics.piano.scale import HIGHEST_DAMPED_KEY, KEYS, LOWEST_KEY
from antinode.physics.piano.strings import motion
from antinode.physics.piano.voice import RESTING

# A string's motion passes through zero twice a period, so it is looked at several times before
# the voice is judged. Both intervals are in ticks, and prime so as not to keep step with a pitch.
_LOOK = 11
_JUDGE = 13 * _LOOK
_WILD_MOTION = 1e3  # m²; NaN fails the comparison too
_BRUSHING = 0.5  # the damper's pressure under which a string can still answer


@realtime
def undamped(console: Record, index: int) -> bool:
    """Only such strings hear the others. Damped ones would be kept awake, to no audible end."""
    if index >= KEYS or console.choked[index]:
        return False
    return index + LOWEST_KEY > HIGHEST_DAMPED_KEY or damper_pressure(console, index) < _BRUSHING


@realtime
def _listening(console: Record, index: int) -> bool:
    """Whether a key's strings are free to answer, and have something to answer."""
    if console.most_voices or not console.struck_voices or not edition_in_use(console).sympathy:
        return False
    return undamped(console, index)


@realtime
def wake_listeners(piano: Record) -> None:
    console = piano.console
    for index in range(KEYS):
        asleep = not console.awake[index]
        console.choked[index] &= not asleep
        if asleep and _listening(console, index) and edition_in_use(console).voices[index].rows:
            wake(piano, index)


@realtime
def shed(piano: Record) -> None:
    """Under a limit, stop every string that only sympathises, and the quietest one too many."""
    console = piano.console
    if not console.most_voices or console.ticks % _LOOK:
        return
    count, quietest, least = 0, -1, math.inf
    for index in range(KEYS):
        voice = piano.voices[index]
        if console.awake[index] and not voice.struck:
            console.choked[index] = True
        elif console.awake[index] and not console.choked[index]:
            count += 1
            level = max(voice.loudest, voice.earlier_loudest) / voice.audible
            if level < least and voice.hammer.phase == RESTING:
                quietest, least = index, level
    if count > console.most_voices and quietest >= 0:
        console.choked[quietest] = True


@realtime
def watch(console: Record, voice: Record, index: int) -> None:
    """Put the voice to sleep once nobody could hear it, or if it has stopped being finite."""
    ticks = console.ticks + index  # spreads the work over the ticks
    if ticks % _LOOK:
        return
    now = motion(voice)
    voice.loudest = max(voice.loudest, now, voice.audible if voice.hammer.phase != RESTING else 0.0)
    asleep = not now < _WILD_MOTION
    if ticks % _JUDGE == 0:
        if voice.loudest < voice.audible:
            voice.struck = False
            current = voice.edition == console.edition_number
            asleep |= not (current and _listening(console, index))
        voice.earlier_loudest, voice.loudest = voice.loudest, 0.0
    if asleep:
        console.awake[index], now = False, 0.0
    if index < KEYS:
        console.watched.motion[index] = now
