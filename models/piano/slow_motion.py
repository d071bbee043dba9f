"""Which strike slow motion shows, and how fast."""

from collections.abc import Callable

from antinode.models.piano.player import Player
from antinode.models.piano.timeline import SPAN, Timeline
from antinode.physics.piano.replay import Checkpoint
from antinode.physics.piano.state import STRIKE

_LONGEST_FRAME = 0.1  # s


class SlowMotion:
    """It follows each strike by hand, and takes one from a score whenever the last has run out.

    While paused it stays on its strike, whatever is played.
    """

    def __init__(self, player: Player) -> None:
        self.player = player
        self.timeline: Timeline | None = None
        self.paused = False
        self.slowing: float | None = None
        """Times slower than the piano; None lingers on the contact and hurries over the rest."""
        self._checkpoint: Checkpoint | None = None  # taken, and waiting for its SPAN to pass
        self._taken = self._seen = 0  # the count of strikes at each
        self._ran_out = False

    @property
    def behind(self) -> bool:
        """There has been a strike since the one that is shown."""
        return self._strikes != self._taken

    @property
    def present_slowing(self) -> float:
        timeline = self.timeline
        return self.slowing or (timeline.automatic_slowing(timeline.time) if timeline else 1.0)

    def take_latest(self) -> None:
        self._taken = self._seen = self._strikes
        self._ran_out = False
        checkpoint = Checkpoint.latest(self.player.source)
        if checkpoint and _throws_hammer(checkpoint):
            self._checkpoint = checkpoint

    def show(self, timeline: Timeline) -> None:
        self.timeline, self.paused = timeline, False

    def advance(self, seconds: float) -> Callable[[], Timeline] | None:
        """By this much wall time. Returns the work of a new replay, whose result `show` takes."""
        if self.timeline and not self.paused:
            self.timeline.advance(min(seconds, _LONGEST_FRAME) / self.present_slowing)
            self._ran_out |= self.timeline.time >= self.timeline.end
        free = self._ran_out or not (self.timeline or self._checkpoint)
        if self._strikes != self._seen and not self.paused and (free or not self.player.playing):
            self.take_latest()
        self._seen = self._strikes
        checkpoint, engine = self._checkpoint, self.player.engine
        if checkpoint is None or engine.next_frame <= checkpoint.frame + SPAN * engine.rate:
            return None
        events, self._checkpoint = checkpoint.events(), None
        return (lambda: Timeline(checkpoint.replay(events, SPAN))) if len(events) else None

    @property
    def _strikes(self) -> int:
        return int(self.player.source.watched["strikes"][0])


def _throws_hammer(checkpoint: Checkpoint) -> bool:
    events = checkpoint.events()
    return bool(events["value"][events["kind"] == STRIKE][-1:].any())
