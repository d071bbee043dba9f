"""The layout of a running piano, and the events that it takes."""

import numpy as np

from antinode.physics.engine.memory import record
from antinode.physics.engine.source import EVENT, TICK
from antinode.physics.piano.board import BOARD
from antinode.physics.piano.bus import BUS
from antinode.physics.piano.scale import KEYS
from antinode.physics.piano.voice import VOICE

STRIKE = 1  # key; value is the hammer's speed in m/s; the frame is that of felt contact
RELEASE = 2  # key
PEDAL = 3  # value is the sustain pedal's depth, 0 to 1
CHOKE = 4  # key: let go, and stop its strings whatever the pedal does
REDESIGN = 5  # payload is an EDITION, used from each key's next strike on
SOSTENUTO = 6  # value is its depth; past half-way it keeps up the dampers that were up then
SOFT = 7  # value is the una corda pedal's depth
SHED = 8  # key is the most voices that may ring, with none by sympathy; 0 lifts the limit

# A voice for each key, and a second in which its old strings die away after a redesign.
VOICES = 2 * KEYS
LOG = 4096  # events that the recorder remembers

EDITION = record(("voices", VOICE, (KEYS,)), ("number", np.int64), ("knock", np.float64))

WATCHED = record(
    ("motion", np.float64, (KEYS,)),  # Σ velocity² of each key's strings
    ("ringing", np.int64),  # voices awake
    ("strikes", np.int64),  # since the start
)

CONSOLE = record(  # everything but the voices
    ("watched", WATCHED),
    ("buses", BUS, (2,)),
    ("board", BOARD),
    ("awake", np.uint8, (VOICES,)),
    ("choked", np.uint8, (VOICES,)),
    ("held", np.uint8, (KEYS,)),
    ("key_lift", np.float64, (KEYS,)),  # of the damper by its key, 0 to 1
    ("pedal", np.float64),
    ("pedal_lift", np.float64),
    ("edition", np.int64),  # address
    ("edition_number", np.int64),
    ("ticks", np.int64),
    ("board_rings", np.float64),  # s until the board, left alone, is silent
    ("tick_seconds", np.float64),
)

PIANO = record(("console", CONSOLE), ("voices", VOICE, (VOICES,)))

READING = np.dtype(
    [
        ("bridge", np.float32),  # N
        ("felt", np.float32),  # N
        ("hammer", np.float32),  # m, the felt tip's height; NaN unless the hammer is in flight
        ("squeeze", np.float32),  # m, the felt's compression
    ]
)

PROBE = record(
    ("index", np.int64),  # of the key that is read at every step
    ("readings", np.int64),  # address of `capacity` READINGs
    ("slopes", np.int64),  # address of as many copies of the voice's rows of slope, or 0
    ("capacity", np.int64),
    ("count", np.int64),
)

# Indices into a recorder's counters. SEQUENCE is odd while the audio thread writes.
SEQUENCE, LOGGED = 0, 1
RECORDER = record(
    ("counters", np.int64, (2,)),
    ("checkpoint", PIANO),  # as it stood before the tick of the latest strike
    ("checkpoint_frame", np.int64),
    ("checkpoint_logged", np.int64),
    ("log", EVENT, (LOG,)),
    ("struck", VOICE, (KEYS,)),  # each key's voice as its latest hammer was thrown
    ("struck_frame", np.int64, (KEYS,)),
)

STATE = record(
    ("piano", PIANO),
    ("probe", PROBE),
    ("recorder", np.int64),  # address, or 0
    ("forces", np.float32, (2, TICK)),
    ("summed", np.float32, (3, TICK)),
)
