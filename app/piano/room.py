"""The Piano room."""

from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QVBoxLayout

from antinode.app.background import Background
from antinode.app.piano.score_bar import ScoreBar
from antinode.app.piano.view import PianoView
from antinode.app.room import Room
from antinode.app.widgets.controls import row
from antinode.models.notes import Pedal
from antinode.models.piano.demo import demo_score
from antinode.models.piano.parameters import PianoParameters
from antinode.models.piano.player import Player
from antinode.models.piano.rendering import edition_of
from antinode.models.piano.ribbons import Ribbons
from antinode.models.piano.score import Score, read_score
from antinode.physics.engine.engine import Engine
from antinode.physics.piano.scale import LOWEST_KEY
from antinode.physics.piano.source import PianoSource


class PianoRoom(Room):
    player: Player

    def __init__(self) -> None:
        super().__init__()
        self.parameters = PianoParameters()
        self._designer = Background()
        self._down: set[int] = set()
        self.viewport = self.view = PianoView()
        self.view.key_pressed.connect(self.pressed)
        self.view.key_released.connect(self.released)
        self.score_bar = ScoreBar()
        self.score_bar.demo_wanted.connect(self.play_demo)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(row(self.view.toolbar, None, margin=4))
        layout.addWidget(self.view, 1)
        layout.addWidget(self.score_bar)

    def prepare(self, rate: int) -> None:
        self.view.prepare()
        self._source = PianoSource(edition_of(self.parameters, rate), recorded=True)

    def connect_engine(self, engine: Engine) -> None:
        self.player = self.score_bar.player = Player(engine, self._source)
        self.ribbons = Ribbons(engine, self._source)
        self.view.build(self._source.edition.build.scale)

    def begin(self, parameters: PianoParameters, score: Score | None) -> None:
        player = self.player
        if parameters != self.parameters:
            self.parameters = parameters
            player.source.redesign(player.engine, edition_of(parameters, player.engine.rate))
        if score:
            self.play(score)

    def play(self, score: Score) -> None:
        self.player.load(score)
        self.player.play()
        self.message.emit(score.warning)

    def play_demo(self) -> None:
        self.play(demo_score())

    def open_file(self, path: Path) -> None:
        self.play(read_score(path))

    def note_on(self, key: int, velocity: int) -> None:
        self.player.strike(key, velocity)

    def note_off(self, key: int) -> None:
        self.player.release(key)

    def pedal(self, pedal: Pedal, depth: float) -> None:
        if pedal == Pedal.SUSTAIN:
            self.player.sustain(depth)

    def advance(self, seconds: float) -> None:
        pose, strings = self.player.pose(), self.ribbons.advance(seconds)
        self._down = set((np.flatnonzero(pose.depth > 0.4) + LOWEST_KEY).tolist())
        if self.ribbons.last_key:
            self.view.choose(self.ribbons.last_key)
        self.score_bar.follow()
        self.view.show_moment(pose, strings, seconds)

    def keys_down(self) -> set[int]:
        return self._down

    def show_note_names(self, shown: bool) -> None:
        self.view.show_note_names(shown)

    def silenced(self) -> None:
        self.player.silenced()

    def shut(self) -> None:
        self.view.shut()
