"""`PianoScene`: all that the room sees of the piano.

    scene = PianoScene(viewport.plotter, scale)
    viewport.look(scene.view("piano"))
    ...
    scene.show(action.pose(now))  # each frame
    scene.show_ribbons({60: displacement}, exaggeration=20)
    if scene.take_change():
        viewport.invalidate()

Keys are MIDI numbers. No method draws; each marks the scene as changed if it has.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np
from vtkmodules.vtkRenderingCore import vtkActor, vtkRenderer, vtkTextActor

from antinode.models.notes import key_name
from antinode.models.piano.parts import layout
from antinode.models.piano.parts.bodies import placements
from antinode.models.piano.scale import concert_scale
from antinode.physics.arrays import Floats
from antinode.physics.piano.action.action import Action, ActionPose
from antinode.physics.piano.scale import LOWEST_KEY, Scale
from antinode.scene import theme
from antinode.scene.backdrop import Backdrop
from antinode.scene.camera import Pose, Ray
from antinode.scene.piano import cameras, meshes
from antinode.scene.piano.cutaway import Cutaway, string_ends
from antinode.scene.piano.instrument import Cover, Instrument
from antinode.scene.piano.picking import Touch, key_top, pick_cutaway, pick_keyboard
from antinode.scene.studio import Quality, pick_quality

if TYPE_CHECKING:
    from pyvista.plotting.plotter import BasePlotter

VIEWS = {
    "piano": "Whole piano",
    "keyboard": "Keyboard",
    "strings": "Hammers and strings",
    "top": "From above",
    "cutaway": "Action cutaway",
    "string": "One string",
}
"""Camera presets, with their titles. The last two show the chosen key alone."""
_ALONE = ("cutaway", "string")
_LIDLESS = ("strings", "top")  # views that the lid and the music desk would block
_INSET_WIDTH, _INSET_ASPECT, _INSET_MARGIN = 0.36, 1.63, 0.012  # widths are shares of the window's


def prepare(quality: Quality) -> None:
    """Build and cache the meshes. It takes seconds the first time, and is safe on any thread."""
    for kind in ("cutaway", "coarse" if quality == Quality.FAST else "fine"):
        meshes.load(kind, concert_scale())


def _caption(renderer: vtkRenderer, size: int) -> vtkTextActor:
    caption = vtkTextActor()
    caption.GetTextProperty().SetColor(*theme.rgb(theme.TEXT))
    caption.GetTextProperty().SetBackgroundColor(*theme.rgb(theme.BACKGROUND))
    caption.GetTextProperty().SetBackgroundOpacity(0.75)
    caption.GetTextProperty().SetFontSize(size)
    caption.GetPositionCoordinate().SetCoordinateSystemToNormalizedViewport()
    caption.SetPosition(0.015, 0.02)
    renderer.AddViewProp(caption)
    return caption


class PianoScene:
    """The whole piano keeps its strings as built; the cutaway follows `scale` (see `set_scale`)."""

    def __init__(
        self, plotter: "BasePlotter", scale: Scale, quality: Quality | None = None
    ) -> None:
        self.scale, self.key, self.view_name = scale, 60, "piano"
        self.lid = self.case = Cover.SOLID
        self.labels, self.note_names, self.inset = True, False, False
        self._pose, self._placements = Action().pose(0), np.empty(0)
        self._heights: dict[int, Floats] = {}
        self._exaggeration, self._changed = 1.0, True
        self._cutaway: Cutaway | None = None
        self.backdrop = Backdrop(plotter.renderer)
        self._window = plotter.renderer.GetRenderWindow()
        self._inset = vtkRenderer()
        self._inset.SetLayer(2)
        self._inset.PreserveColorBufferOff()
        self._inset.InteractiveOff()
        
        self._window.AddRenderer(self._inset)
        for renderer in (self.backdrop.still, self._inset):
            renderer.SetBackground(*theme.rgb(theme.GLOW))
            renderer.SetBackground2(*theme.rgb(theme.BACKGROUND))
            renderer.SetGradientMode(renderer.GradientModes.VTK_GRADIENT_RADIAL_VIEWPORT_FARTHEST_CORNER)
        self.backdrop.still.GradientBackgroundOn()
        self._renderers = (self.backdrop.still, self.backdrop.moving, self._inset)
        for renderer in self._renderers:
            renderer.UseOITOff()  # wires and lettering blend in the order that they are added
            renderer.GetCullers().RemoveAllItems()  # bounds do not follow the shaders' motion
        self._captions = _caption(self.backdrop.moving, 15), _caption(self._inset, 15)
        self._placed: list[tuple[vtkRenderer, vtkActor]] = []
        self._window.AddObserver("StartEvent", self._place_inset)
        self.backdrop.moving.AddObserver("StartEvent", self._fit)
        self._inset.AddObserver("StartEvent", self._fit)
        self.set_quality(quality or pick_quality(plotter))

    def take_change(self) -> bool:
        """Whether the picture has changed since this was last asked."""
        changed, self._changed = self._changed, False
        return changed

    def show(self, pose: ActionPose) -> None:
        self._pose, moved = pose, placements(pose)
        if not np.array_equal(moved, self._placements):
            self._placements, self._changed = moved, True
            if not self._alone:
                self.instrument.move(moved)
            self._move_cutaway()

    def show_ribbons(self, displacements: Mapping[int, Floats], exaggeration: float = 1.0) -> None:
        """Key: metres upwards, at evenly spaced points from agraffe to bridge, as many for each.

        They are drawn `exaggeration` times as large, which a caption says. Keys left out rest.
        """
        heights = {key: np.asarray(shape) * exaggeration for key, shape in displacements.items()}
        same = heights.keys() == self._heights.keys() and exaggeration == self._exaggeration
        if not same or not all(np.array_equal(h, self._heights[k]) for k, h in heights.items()):
            self._heights, self._exaggeration = heights, exaggeration
            self._vibrate()

    def view(self, name: str) -> Pose:
        """Arrange the scene for one of `VIEWS`, and say where the camera belongs.

        The pose of "string" depends on the key and the scale: ask again after changing them.
        """
        if name != self.view_name:
            self.view_name = name
            self._arrange()
        if name == "string":
            return cameras.along_string(string_ends(self.scale, self.key - LOWEST_KEY))
        return cameras.PRESETS[name]

    def choose(self, key: int) -> None:
        """The key that the cutaway shows."""
        if key != self.key:
            self.key = key
            self._choose()

    def set_scale(self, scale: Scale) -> None:
        """The cutaway's string takes this thickness, and slides to put its strike point over the
        hammer. In the whole piano the plate leaves no room for that, so nothing changes there."""
        self.scale = scale
        self._choose()

    def set_inset(self, shown: bool) -> None:
        """The cutaway in a corner of any view but its own."""
        self.inset = shown
        self._arrange()

    def set_labels(self, shown: bool) -> None:
        self.labels = shown
        self._arrange()

    def set_note_names(self, shown: bool) -> None:
        self.note_names = shown
        self._arrange()

    def set_lid(self, cover: Cover) -> None:
        """The music desk goes with it. The views from above hide a solid lid while they last."""
        self.lid = Cover(cover)
        self._arrange()

    def set_case(self, cover: Cover) -> None:
        """Unless it is solid, all 88 actions show."""
        self.case = Cover(cover)
        self._arrange()

    def set_quality(self, quality: Quality) -> None:
        self.quality, built = Quality(quality), concert_scale()
        fine = quality != Quality.FAST
        arrays = meshes.load("fine" if fine else "coarse", built)
        self.instrument = Instrument(arrays, layout.stringing(built), fine)
        self._cutaway = None
        self._window.SetMultiSamples(self.quality.samples)
        self._arrange()

    def pick(self, ray: Ray) -> Touch | None:
        """The key on a line of sight, and how near its front."""
        if self._alone:
            return pick_cutaway(ray, self.key - LOWEST_KEY)
        return pick_keyboard(ray, self.case == Cover.SOLID)

    def key_position(self, key: int, nearness: float = 0.85) -> Floats:
        """A point on top of a key. Sharps hide the white keys' middle lines below 0.7."""
        return key_top(key - LOWEST_KEY, nearness) * (not self._alone, 1, 1)

    @property
    def _alone(self) -> bool:
        return self.view_name in _ALONE

    @property
    def _inset_shown(self) -> bool:
        return self.inset and self.view_name != "cutaway"

    @property
    def _shown_cutaway(self) -> Cutaway | None:
        return self._cutaway if self._alone or self._inset_shown else None

    def _arrange(self) -> None:
        """Put each actor in the renderer where it now belongs."""
        still, moving, inset = self._renderers
        if self._cutaway is None and (self._alone or self._inset_shown):
            arrays, fine = meshes.load("cutaway", concert_scale()), self.quality != Quality.FAST
            self._cutaway = Cutaway(arrays, self.instrument.pictures, fine)
        lidless = self.view_name in _LIDLESS and self.lid == Cover.SOLID
        self.instrument.cover(Cover.HIDDEN if lidless else self.lid, self.case)
        self.instrument.names.actor.SetVisibility(self.note_names)
        wanted = []
        if not self._alone:
            # What is transparent has to be drawn after all that shows through it.
            glass = [a for a in self.instrument.still[:-1] if a.GetForceTranslucent()]
            wanted += [(still, actor) for actor in self.instrument.still if actor not in glass]
            wanted += [(moving, actor) for actor in self.instrument.moving + glass]
        if self._cutaway is not None:
            for renderer in [moving] * self._alone + [inset] * self._inset_shown:
                wanted += [(renderer, drawn.actor) for drawn in self._cutaway.drawn]
        # RemoveActor would free what the actor has uploaded, to no purpose.
        for renderer, actor in self._placed:
            renderer.GetViewProps().RemoveItem(actor)
        for renderer, actor in wanted:
            renderer.GetViewProps().AddItem(actor)
        self._placed = wanted
        inset.SetDraw(self._inset_shown)
        
        self.backdrop.invalidate()
        self.instrument.move(placements(self._pose))
        self._choose()

    def _choose(self) -> None:
        if (cutaway := self._shown_cutaway) is not None:
            cutaway.choose(self.scale, self.key - LOWEST_KEY)
        self._move_cutaway()
        self._vibrate()

    def _move_cutaway(self) -> None:
        if (cutaway := self._shown_cutaway) is not None:
            cutaway.move(placements(self._pose, layout.SHORT_PEDAL_PIVOT))

    def _vibrate(self) -> None:
        self._changed, heights = True, self._heights
        if not self._alone:
            indices = [key - LOWEST_KEY for key in heights]
            self.instrument.vibrate(indices, np.array(list(heights.values())))
        if (cutaway := self._shown_cutaway) is not None:
            cutaway.vibrate(heights.get(self.key))
        name = key_name(self.key).replace("♯", "#")  # VTK's font has no sharp
        words = [name] * self._alone
        if self.key in heights if self._alone else heights:
            words.append(f"String motion ×{self._exaggeration:g}")
        for caption, text in zip(self._captions, ("    ".join(words), name), strict=True):
            caption.SetInput(f" {text} ")
            caption.SetVisibility(bool(text))

    def _place_inset(self, *_: object) -> None:
        width, height = (max(side, 1) for side in self._window.GetSize())
        wide = min(_INSET_WIDTH, 0.5 * _INSET_ASPECT * height / width)
        right, bottom = 1 - _INSET_MARGIN, _INSET_MARGIN * width / height
        self._inset.SetViewport(
            right - wide, bottom, right, bottom + wide * width / height / _INSET_ASPECT
        )
        cameras.INSET.apply(self._inset, _INSET_ASPECT)

    def _fit(self, renderer: vtkRenderer, _event: str) -> None:
        self.instrument.strings.fit(renderer)
        self.instrument.ribbons.fit(renderer)
        if self._cutaway is not None:
            self._cutaway.fit(renderer)
            self._cutaway.label(
                self.labels and (renderer is self._inset or self.view_name != "string")
            )
