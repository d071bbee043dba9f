"""What keys and pedal do to hammers and dampers."""

from numba import carray

from antinode.physics.arrays import Record
from antinode.physics.compiled import pointer, realtime
from antinode.physics.engine.source import SILENCE
from antinode.physics.piano.scale import KEYS, LOWEST_KEY
from antinode.physics.piano.state import CHOKE, EDITION, PEDAL, REDESIGN, RELEASE, STRIKE
from antinode.physics.piano.voice import ARMED, MOST_DAMPER_LOSS, RESTING

_KEY_RETURN = 0.06  # s for a released key to rise; its damper lands half-way
_PEDAL_TRAVEL = 0.03  # s for the whole depth, at the fastest
_DAMPER_CLEAR, _DAMPER_DOWN = 0.5, 0.25  # lifts between which the felt brushes the string


@realtime
def _strike(piano: Record, index: int, speed: float, frames: int) -> None:
    console, voice = piano.console, piano.voices[index]
    if console.awake[index] and voice.edition != console.edition_number:
        spare = index + KEYS
        piano.voices[spare] = voice
        piano.voices[spare].hammer.phase = RESTING
        console.awake[spare], console.choked[spare], console.awake[index] = True, True, False
    if not console.awake[index]:
        piano.voices[index] = carray(pointer(console.edition), 1, EDITION)[0].voices[index]
    console.awake[index], console.choked[index] = voice.rows > 0, False
    console.held[index], console.key_lift[index] = True, 1.0
    console.watched.strikes += 1
    voice.damping = 0.0
    voice.hammer.phase, voice.hammer.travel = ARMED, speed * voice.hammer.step
    voice.hammer.wait = frames // console.buses[voice.bus].stride


@realtime
def obey(piano: Record, event: Record, frame: int) -> None:
    """Apply an event in the tick that starts at `frame`."""
    console, index = piano.console, event.key - LOWEST_KEY
    if event.kind == PEDAL:
        console.pedal = event.value
    elif event.kind == REDESIGN:
        console.edition = event.payload
        console.edition_number = carray(pointer(event.payload), 1, EDITION)[0].number
    elif event.kind == SILENCE:
        console.pedal = 0.0
        for index in range(KEYS):
            console.held[index], console.choked[index] = False, True
    elif not 0 <= index < KEYS:
        return
    elif event.kind == STRIKE:
        _strike(piano, index, event.value, event.frame - frame)
    elif event.kind == RELEASE:
        console.held[index] = False
    elif event.kind == CHOKE:
        console.held[index], console.choked[index] = False, True


@realtime
def move_pedal(console: Record) -> None:
    reach = console.tick_seconds / _PEDAL_TRAVEL
    console.pedal_lift += min(max(console.pedal - console.pedal_lift, -reach), reach)


@realtime
def move_damper(console: Record, voice: Record, index: int) -> None:
    if console.choked[index]:
        voice.damping = MOST_DAMPER_LOSS
        return
    if not console.held[index]:
        fallen = console.key_lift[index] - console.tick_seconds / _KEY_RETURN
        console.key_lift[index] = max(fallen, 0.0)
    lift = max(console.key_lift[index], console.pedal_lift)
    pressure = min(max((_DAMPER_CLEAR - lift) / (_DAMPER_CLEAR - _DAMPER_DOWN), 0.0), 1.0)
    voice.damping = voice.damper_loss * pressure**2
