"""The 3D view of a room's bodies, with its cameras and its clock."""

import math
from collections.abc import Callable, Sequence

import shapely
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from antinode.app.viewport import Viewport
from antinode.app.widgets.controls import button, label, row, slider, toggle
from antinode.models.body.player import Player
from antinode.models.body.solved import Solved
from antinode.physics.arrays import Floats
from antinode.scene.body.stage import CAMERAS, SWING, Exhibit, Mount, Stage
from antinode.scene.camera import Ray
from antinode.scene.studio import Studio

SLOWDOWNS = (1, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10000, 20000, 50000)


def rounded(value: float) -> str:
    """To two figures, with no exponent."""
    return f"{round(value, 1 - math.floor(math.log10(value))):,.10g}"


class BodyView(QWidget):
    struck = Signal(int, object)
    """The number of a body on show, and a place of its outline."""
    clock_changed = Signal()

    def __init__(self, mount: Callable[[shapely.Polygon], Mount], slowdown: int) -> None:
        super().__init__()
        self.viewport = Viewport()
        self.stage = Stage(Studio(self.viewport.plotter))
        self.pointer: tuple[int, Floats] | None = None
        """As in `struck`, while the pointer is over a body."""
        self.magnification = 1.0
        self._mount = mount
        self._exhibits: dict[Solved, Exhibit] = {}
        self._camera: str | None = next(iter(CAMERAS))  # None once the user has steered
        self._mesh_shown = False
        self.viewport.claim = self._claim
        self.viewport.hovered.connect(self._hover)
        self.viewport.steered.connect(self._steered)

        self.cameras = {
            name: button(name, f"Look from the {name.lower()}", lambda n=name: self.look(n))  # type: ignore[misc]
            for name in CAMERAS
        }
        tip = "<p>The sound is always in real time. Each strike starts the picture afresh.</p>"
        self.speed = slider(0, len(SLOWDOWNS) - 1, SLOWDOWNS.index(slowdown), tip, self._set_clock)
        self.speed.setPageStep(1)
        self.speed.setAccessibleName("Slow motion")
        self.speed.setMinimumWidth(70)
        self.speed.setMaximumWidth(130)
        self.slow = toggle(
            "Slow motion", "Slow motion or real time", self._set_clock, "Slow motion"
        )
        self.pause = toggle("Hold", "Hold the picture still until the next strike", self._set_clock)
        self.clock = label(tone="muted")
        self.clock.setMinimumWidth(self.fontMetrics().horizontalAdvance("50,000× slower"))
        self.caption = label(tone="muted")
        self.caption.setMinimumWidth(1)
        self.motion = label(tone="muted")
        self.toolbar = row(
            *self.cameras.values(), None, self.slow, self.speed, self.clock, self.pause
        )
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        layout.addWidget(self.toolbar)
        layout.addWidget(self.viewport, 1)
        layout.addWidget(row(self.caption, None, self.motion))
        self.slow.setChecked(True)

    @property
    def slowdown(self) -> int:
        return SLOWDOWNS[self.speed.value()] if self.slow.isChecked() else 1

    def show_bodies(self, bodies: Sequence[Solved], remount: bool = False) -> None:
        """With `remount`, what holds them and what they are made of is built afresh."""
        if list(bodies) == list(self._exhibits) and not remount:
            return
        known, before = {} if remount else self._exhibits, len(self._exhibits)
        self._exhibits = {
            body: known.get(body) or Exhibit.of(body.modes, body.surface, self._mount)
            for body in bodies
        }
        self.stage.show(list(self._exhibits.values()))
        self.pointer = None
        self.show_mesh(self._mesh_shown)
        if len(bodies) != before:
            self._camera = self._camera or next(iter(CAMERAS))
        if self._camera:
            self.viewport.look(self.stage.pose(self._camera), glide=before > 0)

    def show_mesh(self, shown: bool) -> None:
        self._mesh_shown = shown
        for stand in self.stage.stands:
            stand.show_mesh(shown)
        self.viewport.invalidate()

    def deform(self, number: int, state: Floats) -> None:
        self.stage.stands[number].deform(state, self.magnification)
        self.viewport.invalidate()

    def show_mallet(self, width: float) -> None:
        """At the pointer; `width` is in that body's metres."""
        for number, stand in enumerate(self.stage.stands):
            over = self.pointer is not None and self.pointer[0] == number
            stand.show_mallet(self.pointer[1] if self.pointer and over else None, width)
        self.viewport.invalidate()

    def describe_motion(self, number: int, player: Player) -> None:
        """Say how much this body's motion is exaggerated, and how far the picture has got."""
        body, zoom = player.body, self.stage.stands[number].exhibit.zoom
        text = (
            f"Motion drawn {rounded(SWING * self.magnification / zoom * body.scale / body.reach)}×"
        )
        if player.moving:
            text = f"{player.body_seconds * 1000:.1f} ms after the strike  ·  {text}"
        self.motion.setText(text)

    def look(self, camera: str) -> None:
        self._camera = camera
        self.viewport.look(self.stage.pose(camera))

    def _steered(self) -> None:
        self._camera = None

    def _set_clock(self, _value: object) -> None:
        self.speed.setEnabled(self.slow.isChecked())
        self.clock.setText(f"{self.slowdown:,}× slower" if self.slowdown > 1 else "Real time")
        self.clock_changed.emit()

    def _claim(self, ray: Ray) -> bool:
        if found := self.stage.pick(ray):
            self.struck.emit(*found)
        return found is not None

    def _hover(self, ray: Ray | None) -> None:
        self.pointer = self.stage.pick(ray) if ray else None
        shape = Qt.CursorShape.CrossCursor if self.pointer else Qt.CursorShape.OpenHandCursor
        self.viewport.plotter.setCursor(shape)
