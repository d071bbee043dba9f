"""Two copies of a body side by side, each held at the top of one mode, whose outline can change."""

import numpy as np

from antinode.physics.arrays import Floats, Ints
from antinode.scene import materials
from antinode.scene.body.skin import Skin
from antinode.scene.camera import Pose
from antinode.scene.studio import Studio

_LIFT = 0.035  # of √area, for a mode's RMS displacement
_STRONGEST = 1.8  # RMS displacements, past which the colour saturates
_APART = 1.2  # between the two centres, in widths of the widest shape
_VIEW = (0.0, 52.0)  # azimuth and elevation


class MorphStage:
    def __init__(self, studio: Studio) -> None:
        self.studio = studio
        self.skins: list[Skin] = []

    def set_out(
        self, extremes: list[Floats], triangles: Ints, components: int, area: float
    ) -> Pose:
        """Make room for the tracers in each of these places, and return the view that holds them."""
        self.clear()
        reach = np.vstack(extremes)
        self._centre, self._side = (reach.min(axis=0) + reach.max(axis=0)) / 2, np.sqrt(area)
        points, (width, depth) = self._placed(extremes[0]), np.ptp(reach, axis=0) / self._side
        rest = np.zeros((1, components, len(points)))
        for side in (-0.5, 0.5):
            self.skins.append(Skin(self.studio, points, triangles, rest, materials.SATIN))
            self.skins[-1].actor.SetPosition(side * _APART * width, 0, 0)
        corner = np.array([(1 + _APART) * width / 2, depth / 2, 2 * _LIFT])
        return Pose.framing((2 * np.indices((2, 2, 2)).reshape(3, -1).T - 1) * corner, *_VIEW, 1.04)

    def _placed(self, points: Floats) -> Floats:
        return (points - self._centre) / self._side

    def show(self, tracers: Floats, shapes: Floats) -> None:
        """`shapes` are (2, tracers, components), each with a mean square of 1."""
        for skin, shape in zip(self.skins, shapes, strict=True):
            skin.reshape(self._placed(tracers), shape.T[None])
            skin.deform(np.ones(1), _LIFT, _STRONGEST)

    def clear(self) -> None:
        while self.skins:
            actor = self.skins.pop().actor
            self.studio.plotter.remove_actor(actor, reset_camera=False, render=False)
