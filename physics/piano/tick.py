"""One tick of the whole piano, as the engine calls it."""

from functools import cache
from typing import Any

import numpy as np
from numba import carray

from antinode.physics.arrays import Floats, Record, Records
from antinode.physics.compiled import entry_point, kernel, pointer, realtime
from antinode.physics.engine.source import EVENT, TICK, TICK_SIGNATURE
from antinode.physics.piano.board import displacements, radiate
from antinode.physics.piano.bridge import launch, receive, travel
from antinode.physics.piano.bus import add_voice, clear, join_rates, voice_steps
from antinode.physics.piano.echoes import reverberate
from antinode.physics.piano.interpolator import TAPS, interpolate
from antinode.physics.piano.keyboard import damping, edition_in_use, move_levers, obey
from antinode.physics.piano.knock import land_key
from antinode.physics.piano.recorder import probe_board, record_and_obey, ring_probed
from antinode.physics.piano.state import RECORDER, STATE, VOICES
from antinode.physics.piano.strings import BRIDGE, FELT, KEY_BED, PUSH, STRETCH, ring
from antinode.physics.piano.voice import RESTING
from antinode.physics.piano.waking import shed, undamped, wake_listeners, watch

_RINGS = 1.0  # s in which board, case and room die away
_SWITCHING = 0.05  # s in which the board's resonance or the room comes and goes
_WILD_FORCE = 1e9  # N past which a voice is kept from the others. NaN fails the comparison too


@realtime
def _ring_voice(state: Record, index: int) -> None:
    console, voice, forces = state.piano.console, state.piano.voices[index], state.forces
    steps = voice_steps(console.bus, voice)
    voice.damping = damping(console, voice, index)
    coupled = voice.root_mobility > 0 and undamped(console, index)
    if coupled:
        receive(console.bridge, voice, index, forces, steps)
    else:
        forces[PUSH] = 0.0
    knocking = voice.thump > 0 or voice.hammer.phase != RESTING
    if knocking:
        land_key(voice, forces[KEY_BED], steps)
    if index == state.probe.index and state.probe.capacity:
        ring_probed(voice, forces, steps, state.probe)
    else:
        ring(voice, forces, 0, steps)
    last = forces[:, steps - 1]
    if abs(last[BRIDGE]) + abs(last[FELT]) + abs(last[STRETCH]) < _WILD_FORCE:
        add_voice(console.bus, voice, index, forces, knocking)
        if coupled:
            launch(console.bridge, voice, index, forces, steps)
    watch(console, voice, index)


@realtime
def _ring_strings(state: Record) -> None:
    piano, console = state.piano, state.piano.console
    wake_listeners(piano)
    shed(piano)
    travel(console.bridge)
    clear(console.bus)
    ringing = struck = 0
    for index in range(VOICES):
        if console.awake[index]:
            ringing += 1
            struck += piano.voices[index].struck and not console.choked[index]
            _ring_voice(state, index)
    join_rates(console.bus)
    console.watched.ringing, console.struck_voices = ringing, struck
    console.board_rings = _RINGS if ringing else console.board_rings - console.tick_seconds


@realtime
def _sound_board(state: Record, out: Floats) -> None:
    console, steps, sound = state.piano.console, state.piano.console.bus.steps, state.sound
    edition, reach = edition_in_use(console), console.tick_seconds / _SWITCHING
    console.resonance += min(max(edition.board.resonance - console.resonance, -reach), reach)
    console.room_share += min(max(edition.room - console.room_share, -reach), reach)
    radiate(console.board, edition.board, console.bus, console.resonance, sound)
    displacements(console.board, edition.board, console.watched.board)
    fading = console.room_rings - console.tick_seconds
    console.room_rings = _RINGS if console.room_share else fading
    if console.room_rings > 0:
        reverberate(console.room, sound[0], sound[1], console.room_share, sound, steps)
    for ear in range(2):
        for n in range(steps):
            console.sound[ear, TAPS + n] = sound[ear, n]
        interpolate(console.interpolator, console.sound[ear], steps, out[ear])


def _tick(address: Any, events_address: Any, count: int, frame: int, out: Any) -> None:
    state = carray(address, 1, STATE)[0]
    piano, events = state.piano, carray(events_address, count, EVENT)
    if state.recorder:
        record_and_obey(piano, carray(pointer(state.recorder), 1, RECORDER)[0], events, frame)
    else:
        for event in events:
            obey(piano, event, frame)
    move_levers(piano.console)
    piano.console.ticks += 1
    if piano.console.board_rings > 0 or count:
        _ring_strings(state)
    if piano.console.board_rings > 0:
        _sound_board(state, carray(out, (2, TICK), np.float32))
    probe_board(state.probe, piano.console.watched.board)


@cache
def tick_function() -> Any:
    return entry_point(TICK_SIGNATURE, _tick)


@kernel
def ring_alone(voices: Records, forces: Floats) -> None:
    """Step the first of `voices` by itself, once for each column of `forces`."""
    ring(voices[0], forces, 0, forces.shape[1])
