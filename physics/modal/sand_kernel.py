"""The compiled motion of grains. Lengths are in sides, as in `sand.py`."""

import math

import numpy as np

from antinode.physics.arrays import Floats, Ints, Record, Records
from antinode.physics.compiled import kernel, realtime
from antinode.physics.engine.memory import record

STEP = 1 / 60  # s
CELLS = 512  # along a side, of the map from places to triangles
LYING, FLYING, FALLING, SPILT = range(4)
_DRIFT, _SCATTER = 0.3, 0.55  # of a throw's speed: down the slope of Γ, and at most anyhow
_STEEP = 5.0  # |∇Γ| / Γ at which a grain has half of that drift
_HEAP = 2.0  # grains in a cell, give or take one, above which a shaken heap slumps
_SLUMP = 2 / CELLS / STEP  # the speed at which a grain then slides at most

GRAIN = np.dtype(
    [(name, np.float32) for name in ("x", "y", "z", "vx", "vy", "vz", "grip")]
    + [("state", np.int32)]
)
TRAY = record(
    ("left", np.float64),  # of the map, whose border is off the body
    ("bottom", np.float64),
    ("fineness", np.float64),  # cells to a side
    ("rows", np.int64),
    ("columns", np.int64),
    ("floor", np.float64),  # the height at which spilt grains come to rest
    ("walled", np.bool_),  # nothing can leave the body
    ("seed", np.int64),
)


@realtime
def _random(bits: int, draw: int) -> float:
    """From −1 to 1: one of the six numbers in a word of Knuth's linear congruence."""
    return (((bits >> (56 - 8 * draw)) & 255) - 127.5) / 128


@realtime
def _cell(tray: Record, x: float | np.float32, y: float | np.float32) -> int:
    row = min(max(int((y - tray.bottom) * tray.fineness), 0), tray.rows - 1)
    column = min(max(int((x - tray.left) * tray.fineness), 0), tray.columns - 1)
    return row * tray.columns + column


@kernel
def paint(tray: Record, cells: Ints, corners: Floats, hats: Floats) -> None:
    """Write into each cell the triangle that holds its middle."""
    for at in range(len(corners)):
        xs, ys = corners[at, :, 0], corners[at, :, 1]
        low_row, low_column = divmod(_cell(tray, xs.min(), ys.min()), tray.columns)
        high_row, high_column = divmod(_cell(tray, xs.max(), ys.max()), tray.columns)
        for row in range(low_row, high_row + 1):
            for column in range(low_column, high_column + 1):
                x = tray.left + (column + 0.5) / tray.fineness
                y = tray.bottom + (row + 0.5) / tray.fineness
                inside = True
                for hat in range(3):
                    inside &= hats[at, hat, 0] * x + hats[at, hat, 1] * y + hats[at, hat, 2] > -1e-6
                if inside:
                    cells[row * tray.columns + column] = at


@kernel
def fit_planes(triangles: Ints, hats: Floats, field: Floats, planes: Floats) -> None:
    """Each part of the field on each triangle, as its slopes along x and y and its value at 0."""
    for at in range(len(triangles)):
        for part in range(len(field)):
            for term in range(3):
                planes[at, part, term] = (
                    hats[at, 0, term] * field[part, triangles[at, 0]]
                    + hats[at, 1, term] * field[part, triangles[at, 1]]
                    + hats[at, 2, term] * field[part, triangles[at, 2]]
                )


@kernel
def throw(
    tray: Record, grains: Records, cells: Ints, heaps: Ints, planes: Floats, unit: float
) -> None:
    """Start the lying grains that are shaken loose. `unit` is the speed at Γ = √2."""
    heaps[:] = 0
    bits = tray.seed
    for grain in grains:
        if grain.state != LYING:
            continue
        bits = bits * 6364136223846793005 + 1442695040888963407
        cell = _cell(tray, grain.x, grain.y)
        at, square, rise_x, rise_y = cells[cell], 0.0, 0.0, 0.0
        for part in range(planes.shape[1]):
            slope_x, slope_y = planes[at, part, 0], planes[at, part, 1]
            value = slope_x * grain.x + slope_y * grain.y + planes[at, part, 2]
            square += value * value
            rise_x += value * slope_x
            rise_y += value * slope_y
        heaps[cell] = min(heaps[cell] + 1, 255)
        loose, heaped = square > grain.grip**2, heaps[cell] > _HEAP + _random(bits, 5)
        speed, slide = loose * unit * math.sqrt(max(square - 1, 0.0)), heaped * _SLUMP
        drift = _DRIFT / (math.sqrt(rise_x**2 + rise_y**2) + _STEEP * square + 1)
        grain.vx = speed * (_SCATTER * _random(bits, 0) - drift * rise_x) + slide * _random(bits, 3)
        grain.vy = speed * (_SCATTER * _random(bits, 1) - drift * rise_y) + slide * _random(bits, 4)
        grain.vz = speed * (1 + 0.5 * _random(bits, 2))
        grain.state = FLYING * (loose | heaped)
    tray.seed = bits


@kernel
def fly(tray: Record, grains: Records, cells: Ints, gravity: float) -> int:
    """Move the grains that are in the air by one step, and count them."""
    moved = 0
    for grain in grains:
        if grain.state in (LYING, SPILT):
            continue
        moved += 1
        x, y = np.float32(grain.x + grain.vx * STEP), np.float32(grain.y + grain.vy * STEP)
        over_body = cells[_cell(tray, x, y)] >= 0
        if over_body or not tray.walled:
            grain.x, grain.y = x, y
        grain.z += (grain.vz - gravity * STEP / 2) * STEP
        grain.vz -= gravity * STEP
        if grain.z <= 0 and grain.state == FLYING and (over_body or tray.walled):
            grain.z, grain.state = 0.0, LYING
        elif grain.z <= tray.floor:
            grain.z, grain.state = tray.floor, SPILT
        elif grain.z <= 0:
            grain.state = FALLING
    return moved


@kernel
def ride(tray: Record, grains: Records, cells: Ints, planes: Floats, places: Floats) -> None:
    """Where the grains are, with those over the body moved as its surface is."""
    for index, grain in enumerate(grains):
        places[index, 0], places[index, 1], places[index, 2] = grain.x, grain.y, grain.z
        at = cells[_cell(tray, grain.x, grain.y)]
        for axis in range(3 if at >= 0 and grain.state <= FLYING else 0):
            shift = planes[at, axis, 0] * grain.x + planes[at, axis, 1] * grain.y
            places[index, axis] += shift + planes[at, axis, 2]
