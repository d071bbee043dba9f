"""Playing an engine on a sound card. PortAudio calls the compiled mixer, and Python never runs.

A Python callback would lose sound whenever another thread held the GIL, as VTK does.
"""

import sys
import time
from dataclasses import dataclass
from typing import Any

from antinode.physics.engine.engine import HIGHEST_RATE, LOWEST_RATE, Engine
from antinode.physics.engine.source import TICK
from antinode.physics.errors import AntinodeError, InputError

DEFAULT_LATENCY = 0.018  # s asked of the card; the engine adds under 1.5 ms
LATENCIES = (0.002, 0.4)  # s; the longest has to stay within the engine's snapshots
_STALLED = 5.0  # s; a wireless card may take two or three to wake


class NoSoundCard(AntinodeError):
    """There is nothing to play on, or it cannot be opened."""


@dataclass(frozen=True)
class Output:
    index: int
    name: str
    rate: int  # Hz: its own, as far as the engine offers it


def check_latency(seconds: float | None) -> float:
    if seconds is None:
        return DEFAULT_LATENCY
    if not LATENCIES[0] <= seconds <= LATENCIES[1]:
        raise InputError(f"--latency {seconds:g}: give {LATENCIES[0]} to {LATENCIES[1]} seconds.")
    return seconds


def _portaudio() -> Any:
    try:
        import sounddevice
    except OSError as error:
        remedy = "sudo apt install libportaudio2"
        if sys.platform != "linux":
            remedy = "pip install --force-reinstall sounddevice"
        raise NoSoundCard(f"The PortAudio library is missing. Install it: {remedy}") from error
    return sounddevice


def outputs() -> list[Output]:
    """Every stereo output, the system's default first."""
    sounddevice = _portaudio()
    interfaces, default = sounddevice.query_hostapis(), sounddevice.default.device[1]
    found = []
    for device in sounddevice.query_devices():
        if device["max_output_channels"] >= 2:
            # Windows lists each card once for each of its interfaces.
            through = f" ({interfaces[device['hostapi']]['name']})" * (sys.platform == "win32")
            rate = min(max(round(device["default_samplerate"]), LOWEST_RATE), HIGHEST_RATE)
            found.append(Output(device["index"], device["name"] + through, rate))
    return sorted(found, key=lambda output: output.index != default)


def look_again() -> None:
    """PortAudio lists the cards only as it starts. Close every `SoundCard` first."""
    sounddevice = _portaudio()
    sounddevice._terminate()
    sounddevice._initialize()


def find_output(name: str = "") -> Output:
    """The output of that name, or else the first whose name holds it, in any letter case."""
    found = outputs()
    if not found:
        raise NoSoundCard("No sound card was found. Connect one, or use antinode render.")
    matches = [output for output in found if name.lower() in output.name.lower()]
    if not matches:
        names = ", ".join(output.name for output in found)
        raise InputError(f"--device {name}: there is no such output. Choose from {names}.")
    return min(matches, key=lambda output: output.name != name)


class SoundCard:
    """Plays from construction until `close`."""

    def __init__(self, engine: Engine, output: Output, latency: float = DEFAULT_LATENCY) -> None:
        sounddevice = _portaudio()
        self.output = output
        self._engine = engine  # the stream holds only addresses into it
        self._progress = -1, 0.0  # frames played, and when they were last seen to change
        try:
            self._stream = sounddevice._StreamBase(
                "output",
                samplerate=engine.rate,
                device=output.index,
                channels=2,
                dtype="float32",
                latency=latency,
                callback=engine.callback.address,
                userdata=sounddevice._ffi.cast("void *", engine.state.ctypes.data),
                clip_off=True,
                dither_off=True,
            )
            engine.latency = round(self._stream.latency * engine.rate)
            self._stream.start()
        except sounddevice.PortAudioError as error:
            cause = f"Cannot play on {output.name} at {engine.rate} Hz: {error.args[0]}."
            raise NoSoundCard(f"{cause} Choose another output or rate.") from error

    @property
    def latency(self) -> float:
        """Seconds from an event to its sound, at most."""
        return (self._engine.latency + 2 * TICK) / self._engine.rate

    @property
    def load(self) -> float:
        """The share of real time that rendering takes."""
        return float(self._stream.cpu_load)

    @property
    def active(self) -> bool:
        """False once the device is lost, or has asked for nothing for some seconds."""
        if self._engine.played != self._progress[0]:
            self._progress = self._engine.played, time.monotonic()
        try:
            return bool(self._stream.active) and time.monotonic() - self._progress[1] < _STALLED
        except _portaudio().PortAudioError:
            return False

    def close(self) -> None:
        self._stream.close()
