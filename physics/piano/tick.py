"""One tick of the whole piano, as the engine calls it."""

from functools import cache
from typing import Any

import numpy as np
from numba import carray

from antinode.physics.arrays import Floats, Record, Records
from antinode.physics.compiled import entry_point, kernel, pointer, realtime
from antinode.physics.engine.memory import publish
from antinode.physics.engine.source import EVENT, TICK, TICK_SIGNATURE
from antinode.physics.lanes import LANES, load, store
from antinode.physics.piano.board import radiate
from antinode.physics.piano.bus import add_voice, drain
from antinode.physics.piano.keyboard import move_damper, move_pedal, obey
from antinode.physics.piano.scale import KEYS, LOWEST_KEY
from antinode.physics.piano.state import (
    EDITION,
    LOG,
    LOGGED,
    READING,
    RECORDER,
    REDESIGN,
    SEQUENCE,
    STATE,
    STRIKE,
    VOICES,
)
from antinode.physics.piano.strings import BRIDGE, FELT, motion, ring
from antinode.physics.piano.voice import EDGE, FLYING, RESTING

# A string's motion passes through zero twice a period, so it is looked at several times before
# the voice is judged. Both intervals are in ticks, and prime so as not to keep step with a pitch.
_LOOK = 11
_JUDGE = 13 * _LOOK
_BOARD_RINGS = 1.0  # s
# Past these a voice is kept from the board, and then put to sleep. NaN fails the comparisons too.
_WILD_FORCE, _WILD_MOTION = 1e9, 1e3  # N, m²


@realtime
def _record_and_obey(piano: Record, recorder: Record, events: Records, frame: int) -> None:
    counters = recorder.counters
    striking = False
    for event in events:
        striking |= event.kind == STRIKE
        if event.kind == REDESIGN:  # first, so that the checkpoint has the strikes' edition
            obey(piano, event, frame)
    if striking:
        publish(counters, SEQUENCE, counters[SEQUENCE] + 1)
        recorder.checkpoint.console = piano.console
        for index in range(VOICES):
            if piano.console.awake[index]:
                recorder.checkpoint.voices[index] = piano.voices[index]
        recorder.checkpoint_frame, recorder.checkpoint_logged = frame, counters[LOGGED]
    for event in events:
        if event.kind == REDESIGN:
            continue
        obey(piano, event, frame)
        recorder.log[counters[LOGGED] % LOG] = event
        publish(counters, LOGGED, counters[LOGGED] + 1)
        index = event.key - LOWEST_KEY
        if event.kind == STRIKE and 0 <= index < KEYS:
            recorder.struck[index], recorder.struck_frame[index] = piano.voices[index], event.frame
    if striking:
        publish(counters, SEQUENCE, counters[SEQUENCE] + 1)


@realtime
def _ring_probed(voice: Record, forces: Floats, steps: int, probe: Record) -> None:
    readings = carray(pointer(probe.readings), probe.capacity, READING)
    slopes = carray(pointer(probe.slopes), (probe.capacity * voice.rows, LANES), np.float32)
    hammer = voice.hammer
    for n in range(steps):
        ring(voice, forces, n, n + 1)
        if probe.count < probe.capacity:
            reading, flying = readings[probe.count], hammer.phase == FLYING
            reading.bridge, reading.felt = forces[BRIDGE, n], forces[FELT, n]
            reading.hammer = hammer.height if flying else np.nan
            reading.squeeze = max(hammer.height - hammer.string, 0.0) if flying else 0.0
            for row in range(voice.rows if probe.slopes else 0):
                store(slopes, probe.count * voice.rows + row, load(voice.slope, EDGE + row))
            probe.count += 1


@realtime
def _watch(console: Record, voice: Record, index: int) -> None:
    """Put the voice to sleep once nobody could hear it, or if it has stopped being finite."""
    ticks = console.ticks + index  # spreads the work over the ticks
    if ticks % _LOOK:
        return
    now = motion(voice)
    voice.loudest = max(voice.loudest, now, voice.audible if voice.hammer.phase != RESTING else 0.0)
    if not now < _WILD_MOTION or (ticks % _JUDGE == 0 and voice.loudest < voice.audible):
        console.awake[index], now = False, 0.0
    if ticks % _JUDGE == 0:
        voice.loudest = 0.0
    if index < KEYS:
        console.watched.motion[index] = now


def _tick(address: Any, events_address: Any, count: int, frame: int, out: Any) -> None:
    state = carray(address, 1, STATE)[0]
    piano, probe, events = state.piano, state.probe, carray(events_address, count, EVENT)
    console = piano.console
    if state.recorder:
        _record_and_obey(piano, carray(pointer(state.recorder), 1, RECORDER)[0], events, frame)
    else:
        for event in events:
            obey(piano, event, frame)
    move_pedal(console)
    console.ticks += 1
    if console.board_rings <= 0 and count == 0:
        return

    ringing = 0
    for index in range(VOICES):
        if console.awake[index]:
            voice = piano.voices[index]
            bus = console.buses[voice.bus]
            move_damper(console, voice, index)
            if index == probe.index and probe.capacity:
                _ring_probed(voice, state.forces, TICK // bus.stride, probe)
            else:
                ring(voice, state.forces, 0, TICK // bus.stride)
            last = TICK // bus.stride - 1
            if abs(state.forces[BRIDGE, last]) + abs(state.forces[FELT, last]) < _WILD_FORCE:
                add_voice(bus, voice, state.forces)
            _watch(console, voice, index)
            ringing += 1
    console.watched.ringing = ringing
    console.board_rings = _BOARD_RINGS if ringing else console.board_rings - console.tick_seconds
    if console.board_rings > 0:
        state.summed[:] = 0.0
        drain(console.buses[0], state.summed)
        drain(console.buses[1], state.summed)
        knock = carray(pointer(console.edition), 1, EDITION)[0].knock
        radiate(console.board, state.summed, knock, carray(out, (2, TICK), np.float32))


@cache
def tick_function() -> Any:
    return entry_point(TICK_SIGNATURE, _tick)


@kernel
def ring_alone(voices: Records, forces: Floats) -> None:
    """Step the first of `voices` by itself, once for each column of `forces`."""
    ring(voices[0], forces, 0, forces.shape[1])
