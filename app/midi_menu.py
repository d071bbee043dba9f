"""Joins a MIDI keyboard to the window: its menu, and the way from its thread to the room."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QMenu

from antinode.app.hands import Hands
from antinode.app.midi_input import CURVES, MidiInput, obey
from antinode.app.widgets.controls import add_action


class MidiMenu(QObject):
    """`direct` says whether the room on show can be played from the port's own thread."""

    _queued = Signal(object)

    def __init__(self, hands: Hands, direct: Callable[[], bool], parent: QObject) -> None:
        super().__init__(parent)
        self.curve = "Normal"
        self._hands, self._hand, self._direct = hands, hands.add(), direct
        self.input = MidiInput(self._heard, self._hand.let_go)
        self._queued.connect(self._play, Qt.ConnectionType.QueuedConnection)

    def fill_ports(self, menu: QMenu) -> None:
        def choose(port: str | None) -> None:
            self.input.wanted = port
            self.input.poll()

        self.input.poll()
        titles = {"": "The first that is plugged in", **{p: p for p in self.input.ports}}
        for port, title in (*titles.items(), (None, "None")):
            add_action(menu, title, partial(choose, port), ticked=port == self.input.wanted)
        if self.input.trouble:
            menu.addAction(self.input.trouble).setEnabled(False)

    def fill_curves(self, menu: QMenu) -> None:
        for name in CURVES:
            add_action(menu, name, partial(setattr, self, "curve", name), name == self.curve)

    def _heard(self, message: bytes) -> None:
        with self._hands.lock:  # the window holds it to change rooms
            if self._direct():
                obey(self._hand, message, CURVES[self.curve])
            else:
                self._queued.emit(message)

    def _play(self, message: bytes) -> None:
        if self.input.port:
            obey(self._hand, message, CURVES[self.curve])
