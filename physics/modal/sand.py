"""Grains of sand on a vibrating body.

Where the surface's acceleration is Γ times gravity's, and Γ > 1, it throws a grain at the speed
√(Γ² − 1) g / ω. The grain flies freely, a little towards the quieter side and a little anyhow,
and is thrown again where it lands. So grains end where the surface is still, or off its edge.
Lengths here are in sides, the square root of the body's area, from the middle of the body.
"""

import math

import numpy as np

from antinode.physics.arrays import Floats, Ints, Record, Records
from antinode.physics.compiled import kernel, realtime

GRAVITY = 9.81  # m/s²
GRAINS = 50_000
STEP = 1 / 60  # s
LYING, FLYING, FALLING, SPILT = range(4)
_FASTEST = 0.2  # of √(g · side): drag and spin keep a throw below this speed
_DRIFT, _SCATTER = 0.3, 0.55  # of that speed: down the slope of Γ, and at most in any direction
_GRIPS = (1.0, 1.6)  # the Γ that frees the loosest grain, and the most angular
_CELLS = 512  # along a side, of the map from places to triangles
_MOST_CELLS = 2**22
_HEAP = 3.0  # grains in a cell from which a shaken heap slumps
_SLUMP = 2.0  # cells that a grain then slides at most
_DROP = (0.03, 0.3)  # the heights from which grains are sprinkled

GRAIN = np.dtype(
    [(name, np.float32) for name in ("x", "y", "z", "vx", "vy", "vz", "grip")]
    + [("state", np.int32)]
)


@realtime
def _random(seed: Ints) -> float:
    """From −1 to 1, by Knuth's linear congruence."""
    seed[0] = seed[0] * 6364136223846793005 + 1442695040888963407
    return (seed[0] >> 40) / 2**23


@realtime
def _cell(cells: Ints, corner: Floats, x: float, y: float) -> tuple[int, int]:
    """The map has a border that is off the body. `corner` holds its x, its y and cells a side."""
    row, column = int((y - corner[1]) * corner[2]), int((x - corner[0]) * corner[2])
    return min(max(row, 0), cells.shape[0] - 1), min(max(column, 0), cells.shape[1] - 1)


@kernel
def _paint(cells: Ints, corner: Floats, corners: Floats, hats: Floats) -> None:
    for triangle in range(len(corners)):
        xs, ys = corners[triangle, :, 0], corners[triangle, :, 1]
        low_row, low_column = _cell(cells, corner, xs.min(), ys.min())
        high_row, high_column = _cell(cells, corner, xs.max(), ys.max())
        for row in range(low_row, high_row + 1):
            for column in range(low_column, high_column + 1):
                x, y = corner[0] + (column + 0.5) / corner[2], corner[1] + (row + 0.5) / corner[2]
                inside = True
                for hat in hats[triangle]:
                    inside &= hat[0] * x + hat[1] * y + hat[2] > -1e-6
                if inside:
                    cells[row, column] = triangle


@kernel
def _fit_planes(triangles: Ints, hats: Floats, field: Floats, planes: Floats) -> None:
    """Each part of the field on each triangle, as its slopes along x and y and its value at 0."""
    for triangle in range(len(triangles)):
        first, second, third = triangles[triangle]
        for part in range(len(field)):
            for term in range(3):
                planes[triangle, part, term] = (
                    hats[triangle, 0, term] * field[part, first]
                    + hats[triangle, 1, term] * field[part, second]
                    + hats[triangle, 2, term] * field[part, third]
                )


@realtime
def _throw(grain: Record, planes: Floats, at: int, unit: float, most: float, seed: Ints) -> bool:
    """`unit` is g / ω. False if the triangle under the grain is too still."""
    square = rise_x = rise_y = 0.0
    for part in range(planes.shape[1]):
        value = planes[at, part, 0] * grain.x + planes[at, part, 1] * grain.y + planes[at, part, 2]
        square += value * value
        rise_x += value * planes[at, part, 0]
        rise_y += value * planes[at, part, 1]
    if not grain.grip**2 < square < math.inf:
        return False
    speed = unit * math.sqrt(square - 1)
    speed *= most / (most + speed)
    drift = _DRIFT / (math.sqrt(rise_x**2 + rise_y**2) + square)
    grain.vx = speed * (_SCATTER * _random(seed) - drift * rise_x)
    grain.vy = speed * (_SCATTER * _random(seed) - drift * rise_y)
    grain.vz = speed * (1 + 0.5 * _random(seed))
    grain.state = FLYING
    return True


@kernel
def _step(
    grains: Records,
    cells: Ints,
    heaps: Ints,
    corner: Floats,
    planes: Floats,
    seed: Ints,
    gravity: float,
    unit: float,
    floor: float,
) -> int:
    """Count the grains that moved. `heaps` is scratch; `unit` is 0 if nothing shakes."""
    moved, most = 0, _FASTEST * math.sqrt(gravity)
    heaps[:] = 0
    for grain in grains:
        if grain.state == LYING:
            row, column = _cell(cells, corner, grain.x, grain.y)
            if unit > 0 and not _throw(grain, planes, cells[row, column], unit, most, seed):
                heaps[row, column] = min(heaps[row, column] + 1, 255)
                if heaps[row, column] > _HEAP * (1.5 + _random(seed)):
                    grain.vx = _SLUMP / _CELLS / STEP * _random(seed)
                    grain.vy = _SLUMP / _CELLS / STEP * _random(seed)
                    grain.vz, grain.state = 0.0, FLYING
        if grain.state in (LYING, SPILT):
            continue
        moved += 1
        grain.x += grain.vx * STEP
        grain.y += grain.vy * STEP
        grain.z += (grain.vz - gravity * STEP / 2) * STEP
        grain.vz -= gravity * STEP
        if grain.z <= floor and grain.state == FALLING:
            grain.z, grain.state = floor, SPILT
        elif grain.z <= 0 and grain.state == FLYING:
            on_body = cells[_cell(cells, corner, grain.x, grain.y)] >= 0
            grain.z, grain.state = (0.0, LYING) if on_body else (max(grain.z, floor), FALLING)
    return moved


@kernel
def _ride(grains: Records, cells: Ints, corner: Floats, planes: Floats, places: Floats) -> None:
    for index, grain in enumerate(grains):
        places[index, 0], places[index, 1], places[index, 2] = grain.x, grain.y, grain.z
        at = cells[_cell(cells, corner, grain.x, grain.y)]
        for axis in range(3 if at >= 0 and grain.state <= FLYING else 0):
            shift = planes[at, axis, 0] * grain.x + planes[at, axis, 1] * grain.y
            places[index, axis] += shift + planes[at, axis, 2]


class Sand:
    """On a triangulation, given in sides. Grains that leave it come to rest at the height `floor`."""

    def __init__(self, points: Floats, triangles: Ints, floor: float = -1.0) -> None:
        self.grains = np.zeros(0, GRAIN)
        self.floor = floor
        self._triangles, self._corners = triangles.astype(np.int32), points[triangles]
        self._hats = np.linalg.inv(np.insert(self._corners, 2, 1, axis=2)).mT.copy()
        extent = np.ptp(points, axis=0)
        fineness = min(_CELLS, np.sqrt(_MOST_CELLS / extent.prod()))
        self._corner = np.append(points.min(axis=0) - 1 / fineness, fineness)
        self._cells = np.full((extent[::-1] * fineness).astype(int) + 3, -1, np.int32)
        _paint(self._cells, self._corner, self._corners, self._hats)
        self._heaps = np.zeros(self._cells.shape, np.uint8)
        self._random = np.random.default_rng(0)
        self._seed = np.ones(1, np.int64)
        self.shake(np.zeros((1, len(points))), 0.0)

    @property
    def on_body(self) -> Records:
        return self.grains[self.grains["state"] <= FLYING]

    def sprinkle(self, count: int = GRAINS) -> None:
        """Drop fresh grains evenly over the body, in place of those that were there."""
        rows, columns = np.nonzero(self._cells >= 0)
        count = count if len(rows) else 0
        chosen = self._random.integers(max(len(rows), 1), size=count)
        self.grains = grains = np.zeros(count, GRAIN)
        for axis, index, low in (("x", columns, self._corner[0]), ("y", rows, self._corner[1])):
            grains[axis] = low + (index[chosen] + self._random.random(count)) / self._corner[2]
        grains["z"] = self._random.uniform(*_DROP, count)
        grains["grip"] = self._random.uniform(*_GRIPS, count)
        grains["state"] = FLYING

    def shake(self, accelerations: Floats, frequency: float) -> None:
        """Parts (parts, points) in units of g that add in squares, as real and imaginary do."""
        self._planes, self._frequency = self._fitted(accelerations), frequency
        self.strongest = float(np.sqrt(np.sum(accelerations**2, axis=0).max()))

    def step(self, side: float) -> int:
        """Let `STEP` pass on a body whose side is so many metres. Counts the grains that moved."""
        gravity = GRAVITY / side
        unit = gravity / (2 * np.pi * self._frequency) if self.strongest > 1 else 0.0
        maps = self._cells, self._heaps, self._corner, self._planes
        return _step(self.grains, *maps, self._seed, gravity, unit, self.floor)

    def places(self, shifts: Floats) -> Floats:
        """(grains, 3), carried along by a surface whose points are drawn moved by (3, points)."""
        places = np.empty((len(self.grains), 3), np.float32)
        _ride(self.grains, self._cells, self._corner, self._fitted(shifts), places)
        return places

    def _fitted(self, field: Floats) -> Floats:
        planes = np.empty((len(self._triangles), len(field), 3), np.float32)
        _fit_planes(self._triangles, self._hats, np.ascontiguousarray(field, np.float32), planes)
        return planes
