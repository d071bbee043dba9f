"""What the audio thread keeps for replays, and reads out for plots."""

import numpy as np
from numba import carray

from antinode.physics.arrays import Floats, Record, Records
from antinode.physics.compiled import pointer, realtime
from antinode.physics.engine.memory import publish
from antinode.physics.lanes import LANES, load, store
from antinode.physics.piano.board_modes import BOARD_MODES
from antinode.physics.piano.keyboard import obey
from antinode.physics.piano.scale import KEYS, LOWEST_KEY
from antinode.physics.piano.state import LOG, LOGGED, READING, REDESIGN, SEQUENCE, STRIKE, VOICES
from antinode.physics.piano.strings import BRIDGE, FELT, ring
from antinode.physics.piano.voice import EDGE, FLYING


@realtime
def _throws_hammer(event: Record) -> bool:
    return event.kind == STRIKE and event.value > 0 and 0 <= event.key - LOWEST_KEY < KEYS


@realtime
def record_and_obey(piano: Record, recorder: Record, events: Records, frame: int) -> None:
    counters = recorder.counters
    striking = False
    for event in events:
        striking |= _throws_hammer(event)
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
        if _throws_hammer(event):
            index = event.key - LOWEST_KEY
            recorder.struck[index], recorder.struck_frame[index] = piano.voices[index], event.frame
    if striking:
        publish(counters, SEQUENCE, counters[SEQUENCE] + 1)


@realtime
def ring_probed(voice: Record, forces: Floats, steps: int, probe: Record) -> None:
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
def probe_board(probe: Record, displacements: Floats) -> None:
    if probe.ticks:
        copy = carray(pointer(probe.board), BOARD_MODES, np.float32)
        for row in range(BOARD_MODES // LANES):
            store(copy, row, load(displacements, row))
        probe.board += copy.nbytes
        probe.ticks -= 1
