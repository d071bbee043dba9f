"""The piano as a source for the engine."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count

import numpy as np

from antinode.physics.arrays import Floats, Records
from antinode.physics.engine.engine import Engine
from antinode.physics.engine.memory import allocate
from antinode.physics.engine.source import TICK
from antinode.physics.lanes import LANES
from antinode.physics.piano.board import design_board
from antinode.physics.piano.board_modes import BOARD_MODES
from antinode.physics.piano.bridge import tune_bridge
from antinode.physics.piano.build import Build
from antinode.physics.piano.design import design, strides
from antinode.physics.piano.echoes import CASE, SMALL_ROOM, tune_echoes
from antinode.physics.piano.interpolator import tune_interpolator
from antinode.physics.piano.scale import ALL_KEYS, LOWEST_KEY
from antinode.physics.piano.state import EDITION, READING, RECORDER, REDESIGN, STATE
from antinode.physics.piano.tick import tick_function

_edition_numbers = count(1)


@dataclass(frozen=True)
class Edition:
    """A build worked out for one sample rate. Making one takes a second or so, on any thread."""

    build: Build
    rate: int
    record: Records

    @classmethod
    def of(cls, build: Build, rate: int, keys: Iterable[int] = ALL_KEYS) -> "Edition":
        """Only the given MIDI keys can sound."""
        record = allocate(EDITION)
        record["voices"] = design(build, rate, keys)
        record["sympathy"], record["room"] = build.sympathy, build.room
        design_board(record["board"][0], build, rate / strides(rate)[1])
        record["number"] = record["voices"]["edition"] = next(_edition_numbers)
        return cls(build, rate, record)

    @property
    def number(self) -> int:
        return int(self.record["number"][0])

    def voice(self, key: int) -> Records:
        """A MIDI key's voice at rest, as an array of one."""
        return self.record["voices"][:, key - LOWEST_KEY]

    def step_rate(self, key: int) -> float:
        return self.rate / strides(self.rate)[not self.voice(key)["slow"][0]]


class PianoSource:
    """With `recorded`, it also keeps what a replay of its latest strike needs."""

    def __init__(self, edition: Edition, recorded: bool = False) -> None:
        self.tick = tick_function()
        self.state = allocate(STATE)
        self.piano = self.state["piano"][0]
        self.watched = self.state["piano"]["console"]["watched"]
        self.recorder = allocate(RECORDER, int(recorded))
        self.editions = {edition.number: edition}
        """Those that the audio thread or the recorder's checkpoint may still refer to."""
        self.state["recorder"] = self.recorder.ctypes.data if recorded else 0
        self.recorder["struck_frame"] = -1
        self._probed: list[Records] = []  # the state holds only their addresses
        console = self.piano["console"]
        console["edition"], console["edition_number"] = edition.record.ctypes.data, edition.number
        console["tick_seconds"] = TICK / edition.rate
        console["resonance"], console["room_share"] = edition.build.board_rings, edition.build.room
        slow, full = strides(edition.rate)
        console["bus"]["slow_steps"], console["bus"]["steps"] = TICK // slow, TICK // full
        tune_interpolator(console["bus"]["interpolator"], slow // full)
        tune_interpolator(console["interpolator"], full)
        tune_bridge(console["bridge"], TICK // slow, edition.rate / slow)
        tune_echoes(console["room"], SMALL_ROOM, edition.rate / full)
        tune_echoes(console["board"]["case"], CASE, edition.rate / full)

    @property
    def edition(self) -> Edition:
        """The newest."""
        return self.editions[max(self.editions)]

    @property
    def sounding(self) -> bool:
        return bool(self.piano["console"]["board_rings"] > 0)

    def redesign(self, engine: Engine, edition: Edition) -> None:
        """Use a newer edition from each key's next strike. What rings now rings on."""
        in_use = self.piano["console"]["edition_number"]
        recorded = self.recorder["checkpoint"]["console"]["edition_number"]
        self.editions = {n: old for n, old in self.editions.items() if n >= in_use or n in recorded}
        self.editions[edition.number] = edition
        engine.send(self, REDESIGN, payload=edition.record)

    def probe(self, key: int, steps: int, shapes: bool = False) -> tuple[Records, Records]:
        """Arrays that the key's next `steps` steps will fill: READINGs, and rows of slope."""
        rows = int(self.edition.voice(key)["rows"][0]) if shapes else 0
        readings, slopes = np.zeros(steps, READING), np.zeros((steps, rows, LANES), np.float32)
        readings["hammer"] = np.nan
        probe = self.state["probe"]
        probe["index"], probe["capacity"], probe["count"] = key - LOWEST_KEY, steps, 0
        probe["readings"], probe["slopes"] = readings.ctypes.data, slopes.ctypes.data * shapes
        self._probed += readings, slopes
        return readings, slopes

    def probe_board(self, ticks: int) -> Floats:
        """An array that the next ticks will fill with the displacement of the board's modes."""
        displacements = np.zeros((ticks, BOARD_MODES), np.float32)
        probe = self.state["probe"]
        probe["board"], probe["ticks"] = displacements.ctypes.data, ticks
        self._probed.append(displacements)
        return displacements
