"""A MIDI keyboard: its port, which may come and go, and its messages."""

import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from antinode.app.hands import Hand
from antinode.models.notes import SILENT, Pedal
from antinode.models.piano.midi_file import (
    ALL_NOTES_OFF,
    ALL_SOUND_OFF,
    CONTROLLER,
    NOTE_OFF,
    NOTE_ON,
    RESET_CONTROLLERS,
)

CURVES = {"Light": 0.65, "Normal": 1.0, "Heavy": 1.5}
"""The power to which a keyboard's velocity, as a share of full, is raised."""
_SYSTEM_RESET = 0xFF
_LOOPBACK = "midi through"  # Linux always lists this port, though nothing plays it
_SEQUENCER = Path("/dev/snd/seq")
_LAST_CALL = 0.02  # s


def curved(velocity: int, power: float) -> int:
    """No curve makes a silent key sound, or a sounding one silent."""
    if velocity <= SILENT:
        return velocity
    return max(round(127 * (velocity / 127) ** power), SILENT + 1)


def obey(hand: Hand, message: bytes, power: float = 1.0) -> None:
    """Play one message, from any channel."""
    if len(message) != 3:
        if message == bytes([_SYSTEM_RESET]):
            hand.let_go()
        return
    kind, number, value = message[0] & 0xF0, message[1], message[2]
    if kind == NOTE_ON and value:
        hand.note_on(number, curved(value, power))
    elif kind in (NOTE_ON, NOTE_OFF):
        hand.note_off(number)
    elif kind != CONTROLLER:
        return
    elif number in list(Pedal):
        hand.pedal(Pedal(number), value / 127)
    elif number == RESET_CONTROLLERS:
        hand.lift_pedals()
    elif number == ALL_SOUND_OFF or number in ALL_NOTES_OFF:
        hand.lift_keys()


def system_client() -> Any:
    """RtMidi on the system's own MIDI service."""
    if sys.platform == "linux" and not _SEQUENCER.exists():  # ALSA would print errors
        raise OSError("this system has no ALSA sequencer")
    import supriya_midi

    return supriya_midi.MidiIn(supriya_midi.get_compiled_apis()[0], "Antinode")


class MidiInput:
    """Call `poll` every second or so. `heard` gets each message, on the port's own thread."""

    def __init__(
        self,
        heard: Callable[[bytes], None],
        lost: Callable[[], None],
        make_client: Callable[[], Any] = system_client,
    ) -> None:
        self.wanted: str | None = ""
        """A port's name, "" for the first that there is, or None for none."""
        self.ports: list[str] = []
        self.port: str | None = None
        self.trouble = ""
        self.make_client = make_client
        self._lost = lost
        self._client: Any = None
        self._errors: list[str] = []
        # The library does not keep its callbacks alive.
        self._on_error = lambda _kind, text, _data=None: self._errors.append(text)
        self._on_message: Callable[[Iterable[int], float, Any], None]
        self._on_message = lambda message, _seconds, _data: heard(bytes(message))

    def poll(self) -> None:
        """Take up the wanted port if it has appeared, and let go of one that has gone."""
        try:
            if self._client is None:
                self._client = self.make_client()
                self._client.set_error_callback(self._on_error)
        except (OSError, ImportError, RuntimeError) as error:
            self.trouble = f"MIDI is not available: {error}"
            return
        self.ports, self.trouble = [name for name in self._client.get_ports() if name], ""
        if self.wanted == "":
            real = [name for name in self.ports if _LOOPBACK not in name.lower()]
            port = self.port if self.port in real else next(iter(real), None)
        else:
            port = self.wanted if self.wanted in self.ports else None
        if port != self.port:
            self.close()
            if port:
                self._open(port)

    def close(self) -> None:
        if self.port is None:
            return
        # Closing waits for the port's thread with the GIL held, so a call that is under way has
        # to finish first.
        self._client.cancel_callback()
        time.sleep(_LAST_CALL)
        self._client.close_port()
        self.port = None
        self._lost()

    def _open(self, port: str) -> None:
        self._errors.clear()
        self._client.set_callback(self._on_message)
        self._client.open_port(self.ports.index(port), "Keyboard")
        self.port = port
        if self._errors:
            self.trouble = f"Cannot open {port}. Another program may be using it."
            self.close()
