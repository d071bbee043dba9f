"""The window: rooms in tabs over one engine, one keyboard and one timer."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QFileDialog, QMainWindow, QSizePolicy, QTabBar

from antinode.app.computer_keys import ComputerKeys
from antinode.app.hands import Hands
from antinode.app.key_filter import KeyFilter
from antinode.app.menus import add_menus
from antinode.app.room import Room
from antinode.app.room_stack import Door, RoomStack
from antinode.app.widgets.controls import (
    button,
    column,
    complain,
    label,
    row,
    set_tone,
    slider,
    toggle,
)
from antinode.app.widgets.keyboard import Keyboard
from antinode.physics.errors import AntinodeError, InputError

if TYPE_CHECKING:
    from antinode.app.sound_output import SoundOutput
    from antinode.physics.engine.engine import Engine

ROOMS = {
    "piano": Door("Piano", "antinode.app.piano.room:PianoRoom", (".mid", ".midi", ".kar")),
    "drum": Door("Drum", "antinode.app.body.drum_room:DrumRoom", (".wkt", ".csv")),
}

_FRAME, _STATUS = 16, 500  # ms between pictures, and between status lines
_VOLUMES = (-40, 12)  # dB; at 0 the card gets exactly what a file would
_MESSAGE = 10000  # ms that a room's message stays


class Window(QMainWindow):
    """`open_output` runs on a worker thread, since it loads the compiler and the sound system."""

    failed = Signal(object)
    """The exception that has made the window unusable."""

    def __init__(self, open_output: Callable[[], "SoundOutput"]) -> None:
        super().__init__()
        self.setWindowTitle("Antinode")
        self.setAcceptDrops(True)
        self.output: SoundOutput | None = None
        self._open_output = open_output
        self._playing: Engine | None = None
        self.stack = RoomStack(ROOMS, self._make_engine)
        self.stack.built.connect(self._welcome)
        self.hands = Hands(lambda: [self.room] if self.room else [])
        self._mouse = self.hands.add()
        self.keys = ComputerKeys(self.hands.add())
        self._key_filter = KeyFilter(self.keys, self)
        self._lay_out()
        self.note_names = add_menus(self)
        self._last_frame = self._last_status = time.monotonic()
        self.timer = QTimer(self, interval=_FRAME, timerType=Qt.TimerType.PreciseTimer)
        self.timer.timeout.connect(self.advance)
        self.timer.start()
        if application := QApplication.instance():
            application.installEventFilter(self._key_filter)

    def _lay_out(self) -> None:
        self.tabs = QTabBar(drawBase=False, expanding=False)
        for door in ROOMS.values():
            self.tabs.addTab(door.title)
        self.tabs.currentChanged.connect(lambda index: self.enter(list(ROOMS)[index]))
        self.volume = slider(*_VOLUMES, 0, "Volume", lambda _: self._set_volume())
        self.volume.setFixedWidth(110)
        self.mute = toggle("Mute", "Mute", lambda _: self._set_volume(), "Mute")
        self.panic = button("All notes off", "Stop every sound", self.silence, "All notes off")
        header = row(self.tabs, None, label("Volume", "muted"), self.volume, self.mute, self.panic)
        header.setContentsMargins(4, 0, 8, 0)

        self.keyboard = Keyboard()
        self.keyboard.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.keyboard.pressed.connect(self._mouse.note_on)
        self.keyboard.released.connect(self._mouse.note_off)
        tip = "How hard typed keys are struck"
        self.touch = slider(1, 127, self.keys.velocity, tip, self._set_touch)
        octave = row(
            button("◂ Z", "Typed keys an octave down", lambda: self.keys.shift(-1)),
            label("Octave", "muted"),
            button("X ▸", "Typed keys an octave up", lambda: self.keys.shift(1)),
        )
        typed = column(octave, row(label("Touch", "muted"), self.touch))
        typed.setFixedWidth(typed.sizeHint().width())
        self.stack.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        footer = row(typed, self.keyboard, margin=4)
        self.setCentralWidget(column(header, self.stack, footer, spacing=0))
        self.status = label(tone="muted")
        self.statusBar().addPermanentWidget(self.status)
        self.statusBar().setSizeGripEnabled(False)
        self.keyboard.setFocus()

    @property
    def room(self) -> Room | None:
        return self.stack.room

    def enter(self, name: str, errand: Callable[[Any], object] | None = None) -> None:
        """Show a room, and hand it to `errand` when it is ready."""
        if name != self.stack.wanted:
            self.keys.release_all()
        self.stack.enter(name, errand)
        self.tabs.setCurrentIndex(list(ROOMS).index(name))

    def open_file(self, path: Path) -> None:
        """In the room on show if that can open it, or else in the first that can."""
        able = [name for name, door in ROOMS.items() if path.suffix.lower() in door.suffixes]
        if not able:
            complain(self, InputError(f"Cannot open {path.name}: choose one of {_patterns()}."))
            return

        def open_there(room: Room) -> None:
            try:
                room.open_file(path)
            except AntinodeError as error:
                complain(self, error)

        self.enter(self.stack.wanted if self.stack.wanted in able else able[0], open_there)

    def ask_for_file(self) -> None:
        name, _ = QFileDialog.getOpenFileName(self, "Open", "", f"Scores, outlines ({_patterns()})")
        if name:
            self.open_file(Path(name))

    def silence(self) -> None:
        self.keys.release_all()
        if self.stack.engine:
            self.stack.engine.silence()
            for room in self.stack.connected:
                room.silenced()

    def reopen_output(self) -> None:
        """Play again, after the output's device or latency has been changed."""
        if self.output and self.stack.engine:
            self.output.close()
            self._playing = None
            if self.output.rate != self.stack.engine.rate:
                self.keys.release_all()
                self.stack.replace_engine()

    def advance(self) -> None:
        now = time.monotonic()
        seconds, self._last_frame = now - self._last_frame, now
        try:
            self.stack.poll()
        except Exception as error:
            self.timer.stop()
            self.failed.emit(error)
            return
        if self.output and (engine := self.stack.engine):
            if engine is not self._playing:
                self._playing = engine
                self._set_volume()
                self.output.play(engine)
            if now - self._last_status > _STATUS / 1000:
                self._last_status = now
                self.status.setText(self.output.status(engine))
                set_tone(self.status, "warning" if self.output.silent else "muted")
        if room := self.room:
            room.advance(seconds)
            names = self.note_names.isChecked()
            room.show_note_names(names)
            down = room.keys_down() | self.hands.keys
            self.keyboard.show_state(down, self.keys.labels, names)

    def _make_engine(self) -> "Engine":
        from antinode.physics.engine.engine import Engine

        self.output = self.output or self._open_output()
        return Engine(self.output.rate)

    def _welcome(self, room: Room) -> None:
        room.message.connect(lambda text: self.statusBar().showMessage(text, _MESSAGE))
        room.pressed.connect(self._mouse.note_on)
        room.released.connect(self._mouse.note_off)

    def _set_volume(self) -> None:
        decibels = self.volume.value()
        self.volume.setToolTip(f"Volume: {decibels:+d} dB")
        if self.stack.engine:
            self.stack.engine.set_volume(0 if self.mute.isChecked() else 10 ** (decibels / 20))

    def _set_touch(self, velocity: int) -> None:
        self.keys.velocity = velocity

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        files = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        self.open_file(Path(files[0]))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.timer.stop()
        if application := QApplication.instance():
            application.removeEventFilter(self._key_filter)
        if self.output:
            self.output.close()
        self.stack.shut()


def _patterns() -> str:
    return " ".join(dict.fromkeys(f"*{s}" for door in ROOMS.values() for s in door.suffixes))
