"""Keeps an engine running: on a sound card when there is one, and silently when there is not."""

from antinode.physics.engine.engine import DEFAULT_RATE, Engine
from antinode.physics.engine.silent_clock import SilentClock
from antinode.physics.engine.sound_card import (
    NoSoundCard,
    Output,
    SoundCard,
    check_latency,
    find_output,
)


class SoundOutput:
    """A `rate` of None takes each device's own."""

    def __init__(
        self, device: str = "", rate: int | None = None, latency: float | None = None
    ) -> None:
        self.latency = check_latency(latency)
        self.output: Output | None = None
        self.why_silent = ""
        self._rate = rate
        self._player: SoundCard | SilentClock | None = None
        self.choose(device)

    def choose(self, device: str) -> None:
        """Pick the output that the next `play` opens."""
        try:
            self.output = find_output(device)
        except NoSoundCard as error:
            self.output, self.why_silent = None, str(error)

    @property
    def rate(self) -> int:
        return self._rate or (self.output.rate if self.output else DEFAULT_RATE)

    def play(self, engine: Engine) -> None:
        self.close()
        if self.output:
            try:
                self._player = SoundCard(engine, self.output, self.latency)
                return
            except NoSoundCard as error:
                self.why_silent = str(error)
        self._player = SilentClock(engine)

    def status(self, engine: Engine) -> str:
        """A line on the device. If it has been lost, a silent clock takes over."""
        if isinstance(self._player, SoundCard) and not self._player.active:
            self.why_silent = f"{self._player.output.name} has gone. Pick an output under Sound."
            self.output = None
            self.play(engine)
        if not isinstance(card := self._player, SoundCard):
            return f"Silent. {self.why_silent}"
        device = f"{card.output.name} · {engine.rate / 1000:g} kHz · {card.latency * 1000:.0f} ms"
        return f"{device} · load {card.load:.0%} · drop-outs {engine.dropouts}"

    @property
    def silent(self) -> bool:
        return not isinstance(self._player, SoundCard)

    def close(self) -> None:
        if self._player:
            self._player.close()
        self._player = None
