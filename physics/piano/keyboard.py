"""What keys and pedals do to hammers and dampers."""

from numba import carray

from antinode.physics.arrays import Record
from antinode.physics.compiled import pointer, realtime
from antinode.physics.engine.source import SILENCE, TICK
from antinode.physics.lanes import LANES
from antinode.physics.piano.bus import voice_steps
from antinode.physics.piano.knock import drop_key
from antinode.physics.piano.scale import KEYS, LOWEST_KEY
from antinode.physics.piano.state import (
    CHOKE,
    EDITION,
    PEDAL,
    REDESIGN,
    RELEASE,
    SHED,
    SOFT,
    SOSTENUTO,
    STRIKE,
)
from antinode.physics.piano.voice import ARMED, MOST_DAMPER_LOSS, RESTING

_KEY_RETURN = 0.06  # s for a released key to rise; its damper lands half-way
_PEDAL_TRAVEL = 0.03  # s for the whole depth, at the fastest
_DAMPER_CLEAR, _DAMPER_DOWN = 0.5, 0.25  # lifts between which the felt brushes the string
_CATCH = 0.5  # the sostenuto pedal's depth at which its rod meets the dampers
_FRESH_FELT = 0.4  # the stiffness of felt beside the grooves, as a share of that in them


@realtime
def edition_in_use(console: Record) -> Record:
    return carray(pointer(console.edition), 1, EDITION)[0]


@realtime
def wake(piano: Record, index: int) -> None:
    piano.voices[index] = edition_in_use(piano.console).voices[index]
    piano.console.awake[index], piano.console.choked[index] = piano.voices[index].rows > 0, False


@realtime
def _shift_hammer(voice: Record, centred: Record, shift: float) -> None:
    """The una corda: fresh felt meets the strings, and at full shift it misses the first."""
    if voice.shift == shift:
        return
    strings = centred.present[0, : voice.width].sum()
    missed = shift if strings > 1 else 0.0
    borne = 1 - missed / strings
    squares = 0.0
    for row in range(voice.rows):
        for lane in range(LANES):
            share = 1.0 if lane % voice.width else 1 - missed
            voice.spread[row, lane] = centred.spread[row, lane] * share / borne
            squares += float(voice.spread[row, lane]) ** 2
    voice.shift, voice.hammer.string_give = shift, voice.point_give * squares
    voice.hammer.stiffness = centred.hammer.stiffness * borne * _FRESH_FELT**shift


@realtime
def _strike(piano: Record, index: int, speed: float, frames: int) -> None:
    console, voice = piano.console, piano.voices[index]
    console.held[index], console.key_lift[index] = True, 1.0
    console.watched.strikes += 1
    console.choked[index] = False
    if not speed > 0:
        return
    if console.awake[index] and voice.edition != console.edition_number:
        spare = index + KEYS
        piano.voices[spare] = voice
        piano.voices[spare].hammer.phase = RESTING
        console.awake[spare], console.choked[spare], console.awake[index] = True, True, False
    if not console.awake[index]:
        wake(piano, index)
    _shift_hammer(voice, edition_in_use(console).voices[index], console.soft)
    voice.damping, voice.struck = 0.0, True
    voice.hammer.phase, voice.hammer.travel = ARMED, speed * voice.hammer.step
    voice.hammer.wait = frames * voice_steps(console.bus, voice) // TICK
    drop_key(voice, speed, voice.hammer.wait)


@realtime
def _move_sostenuto(console: Record, depth: float) -> None:
    if (depth >= _CATCH) != (console.sostenuto >= _CATCH):
        for index in range(KEYS):
            up = max(console.key_lift[index], console.pedal_lift) >= _DAMPER_CLEAR
            console.caught[index] = up and depth >= _CATCH
    console.sostenuto = depth


@realtime
def obey(piano: Record, event: Record, frame: int) -> None:
    """Apply an event in the tick that starts at `frame`."""
    console, index = piano.console, event.key - LOWEST_KEY
    if event.kind == PEDAL:
        console.pedal = event.value
    elif event.kind == SOSTENUTO:
        _move_sostenuto(console, event.value)
    elif event.kind == SOFT:
        console.soft = min(max(event.value, 0.0), 1.0)
    elif event.kind == SHED:
        console.most_voices = event.key
    elif event.kind == REDESIGN:
        console.edition = event.payload
        console.edition_number = edition_in_use(console).number
    elif event.kind == SILENCE:
        console.pedal = console.soft = 0.0
        _move_sostenuto(console, 0.0)
        for index in range(KEYS):
            console.held[index], console.choked[index] = False, True
    elif not 0 <= index < KEYS:
        return
    elif event.kind == STRIKE:
        _strike(piano, index, event.value, event.frame - frame)
    elif event.kind == RELEASE:
        console.held[index] = False
    elif event.kind == CHOKE:
        console.held[index] = False
        for other in range(KEYS):
            console.choked[other] |= other == index or not piano.voices[other].struck


@realtime
def move_levers(console: Record) -> None:
    """A tick's travel of the sustain pedal, and of the dampers that keys and sostenuto let fall."""
    reach = console.tick_seconds / _PEDAL_TRAVEL
    console.pedal_lift += min(max(console.pedal - console.pedal_lift, -reach), reach)
    fall = console.tick_seconds / _KEY_RETURN
    for index in range(KEYS):
        if console.held[index] or console.caught[index]:
            console.key_lift[index] = 1.0
        else:
            console.key_lift[index] = max(console.key_lift[index] - fall, 0.0)


@realtime
def damper_pressure(console: Record, index: int) -> float:
    """From 0, clear of the strings, to 1."""
    lift = max(console.key_lift[index], console.pedal_lift)
    return min(max((_DAMPER_CLEAR - lift) / (_DAMPER_CLEAR - _DAMPER_DOWN), 0.0), 1.0)


@realtime
def damping(console: Record, voice: Record, index: int) -> float:
    if console.choked[index]:
        return MOST_DAMPER_LOSS
    return voice.damper_loss * damper_pressure(console, index) ** 2
