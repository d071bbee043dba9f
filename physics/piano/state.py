"""The layout of a running piano, and the events that it takes."""

import numpy as np

from antinode.physics.engine.memory import record
from antinode.physics.engine.source import EVENT, TICK
from antinode.physics.piano.board import BOARD, BOARD_DESIGN
from antinode.physics.piano.board_modes import BOARD_MODES
from antinode.physics.piano.bridge import BRIDGE_WAVES
from antinode.physics.piano.bus import BUS
from antinode.physics.piano.echoes import ECHOES
from antinode.physics.piano.interpolator import HISTORY, INTERPOLATOR
from antinode.physics.piano.scale import KEYS
from antinode.physics.piano.strings import FORCE_ROWS
from antinode.physics.piano.voice import VOICE

STRIKE = 1  # key; value is the hammer's speed in m/s; the frame is that of felt contact
# At a speed of 0 the key goes down silently, and only lifts its damper.
RELEASE = 2  # key
PEDAL = 3  # value is the sustain pedal's depth, 0 to 1
CHOKE = 4  # key: let go, and stop its strings and those that answer, whatever the pedal does
REDESIGN = 5  # payload is an EDITION, used from each key's next strike on
SOSTENUTO = 6  # value is its depth; past half-way it keeps up the dampers that were up then
SOFT = 7  # value is the una corda pedal's depth
SHED = 8  # key is the most voices that may ring, with none by sympathy; 0 lifts the limit

# A voice for each key, and a second in which its old strings die away after a redesign.
VOICES = 2 * KEYS
LOG = 4096  # events that the recorder remembers

EDITION = record(
    ("voices", VOICE, (KEYS,)),
    ("board", BOARD_DESIGN),
    ("number", np.int64),
    ("sympathy", np.int64),
    ("room", np.float64),  # 1 or 0
)

WATCHED = record(
    ("motion", np.float64, (KEYS,)),  # Σ velocity² of each key's strings
    ("board", np.float32, (BOARD_MODES,)),  # the displacement of each of its solved modes
    ("ringing", np.int64),  # voices awake
    ("strikes", np.int64),  # since the start
)

CONSOLE = record(  # everything but the voices
    ("watched", WATCHED),
    ("bridge", BRIDGE_WAVES),
    ("bus", BUS),
    ("board", BOARD),
    ("room", ECHOES),
    ("sound", np.float32, (2, HISTORY)),  # at the board's rate
    ("interpolator", INTERPOLATOR),  # from that to the frame rate
    ("awake", np.uint8, (VOICES,)),
    ("choked", np.uint8, (VOICES,)),
    ("held", np.uint8, (KEYS,)),
    ("caught", np.uint8, (KEYS,)),  # dampers that the sostenuto pedal holds
    ("key_lift", np.float64, (KEYS,)),  # of the damper by its key, 0 to 1
    ("pedal", np.float64),
    ("pedal_lift", np.float64),
    ("sostenuto", np.float64),
    ("soft", np.float64),
    ("most_voices", np.int64),  # 0 for no limit
    ("struck_voices", np.int64),  # that rang in the last tick, and were not being stopped
    ("resonance", np.float64),  # these two follow the edition's, too slowly to click
    ("room_share", np.float64),
    ("room_rings", np.float64),  # s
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
    ("board", np.int64),  # address at which the next tick's copy of WATCHED's `board` goes
    ("capacity", np.int64),
    ("count", np.int64),
    ("ticks", np.int64),  # copies of the board that are still to be taken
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
    ("forces", np.float32, (FORCE_ROWS, TICK)),
    ("sound", np.float32, (2, TICK)),
)
