"""A piano being played, by hand and from a score, with its action moving on the audio clock."""

import numpy as np

from antinode.models.piano.score import Score
from antinode.models.piano.voicing import hammer_speed
from antinode.physics.arrays import Records
from antinode.physics.engine.engine import Engine
from antinode.physics.engine.source import EVENT
from antinode.physics.piano.action.action import Action, ActionPose
from antinode.physics.piano.scale import ALL_KEYS
from antinode.physics.piano.source import PianoSource
from antinode.physics.piano.state import PEDAL, RELEASE, STRIKE

# Seconds by which the action hears of a score's notes early: longer than the slowest key's
# travel. A score also starts this late, so that its first key is seen to fall.
LOOK_AHEAD = 0.25
_FORGOTTEN = 0.5  # s behind the clock after which a gesture is no longer worth drawing in full


class Player:
    def __init__(self, engine: Engine, source: PianoSource) -> None:
        self.engine, self.source = engine, source
        engine.attach(self.source)
        self.action = Action()
        self.score: Score | None = None
        self.playing = False
        self.speed = 1.0
        self._events: Records = np.zeros(0, EVENT)  # the schedule
        self._drawn = 0  # how much of it the action has been told
        self._anchor = 0, 0.0  # a frame, and the time in the score that falls on it
        self._began = 0.0  # where in the score this run started

    def strike(self, key: int, velocity: int) -> None:
        speed, frame = float(hammer_speed(velocity)), self.engine.next_frame
        self.engine.send(self.source, STRIKE, key, speed, frame=frame)
        # The picture runs behind by the output latency, which leaves that long to draw the stroke.
        self.action.strike(key, frame / self.engine.rate, speed, earliest=self.now)

    def release(self, key: int) -> None:
        self.engine.send(self.source, RELEASE, key)
        self.action.release(key, self.engine.next_frame / self.engine.rate)

    def sustain(self, depth: float) -> None:
        self.engine.send(self.source, PEDAL, value=depth)
        self.action.pedal(depth, self.engine.next_frame / self.engine.rate)

    @property
    def now(self) -> float:
        """Seconds on the audio clock."""
        return self.engine.now / self.engine.rate

    @property
    def position(self) -> float:
        """The time in the score that is being heard."""
        return self._score_time(self.engine.now)

    def load(self, score: Score) -> None:
        self.pause()
        self.score = score
        self.seek(0.0)

    def play(self) -> None:
        if self.score is None or self.playing:
            return
        start = self._began if self._began < self.score.seconds else 0.0
        self._anchor, self._began = (self._horizon(), start), start
        self._events = self.score.events(self.engine.rate, *self._anchor, self.speed)
        self._drawn, self.playing = 0, True
        self.engine.schedule(self.source, self._events)

    def pause(self) -> None:
        if self.playing:
            self.silenced()
            self.engine.schedule(self.source, self._events[:0])
            self.engine.send(self.source, PEDAL, value=0.0)
            for key in ALL_KEYS:
                self.engine.send(self.source, RELEASE, key)

    def seek(self, seconds: float) -> None:
        was_playing = self.playing
        self.pause()
        self._began = seconds
        if was_playing and self.score and seconds < self.score.seconds:
            self.play()

    def set_speed(self, speed: float) -> None:
        """Notes whose keys may have set off keep their time; the rest follow the new tempo."""
        if self.playing:
            horizon = max(self._horizon(), self._anchor[0])
            frames = self._events["frame"]
            later = frames > horizon
            frames[later] = horizon + np.rint((frames[later] - horizon) * self.speed / speed)
            self._anchor = horizon, self._score_time(horizon)
            self.engine.retime(self.source, frames)
        self.speed = speed

    def silenced(self) -> None:
        """The engine has dropped the schedule and let go of everything."""
        self._began, self.playing = self._score_time(self.engine.next_frame), False
        self.action.reset()

    def pose(self) -> ActionPose:
        """The action as it stands at the moment being heard."""
        if self.playing and self.score:
            self._tell_action()
            if self.position >= self.score.seconds:
                self._began, self.playing = self.score.seconds, False
        return self.action.pose(self.now)

    def _horizon(self) -> int:
        return self.engine.next_frame + round(LOOK_AHEAD * self.engine.rate)

    def _score_time(self, frame: int) -> float:
        if not self.playing or self.score is None:
            return self._began
        seconds = self._anchor[1] + (frame - self._anchor[0]) / self.engine.rate * self.speed
        return min(max(seconds, self._began), self.score.seconds)

    def _tell_action(self) -> None:
        rate = self.engine.rate
        edges = np.rint((self.now + np.array([-_FORGOTTEN, LOOK_AHEAD])) * rate).astype(np.int64)
        recent, upto = np.searchsorted(self._events["frame"], edges)
        old = self._events[self._drawn : recent]  # missed while the room was hidden
        _, last = np.unique(old["key"][::-1], return_index=True)
        news = self._events[max(self._drawn, recent) : upto]
        for frame, _, kind, key, value, _ in old[::-1][last].tolist() + news.tolist():
            if kind == STRIKE:
                self.action.strike(key, frame / rate, value)
            elif kind == PEDAL:
                self.action.pedal(value, frame / rate)
            else:
                self.action.release(key, frame / rate)
        self._drawn = max(self._drawn, int(upto))
