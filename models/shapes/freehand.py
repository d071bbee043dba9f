"""A stroke of the mouse or pen, made into a smooth outline that keeps its corners."""

import numpy as np
from numpy.typing import ArrayLike

from antinode.models.shapes.drawing import Drawing
from antinode.models.shapes.polygons import checked_points, from_loops
from antinode.physics.arrays import Floats, Ints
from antinode.physics.modal.outline import Loop, norm, turn

_STEP = 0.004  # of the stroke's size: the spacing that it is resampled at
_MOST_SAMPLES = 6000
_SMOOTHING = 6  # steps: the width of the Gaussian that takes out the hand's tremor
_KNOT_STEPS = 8  # between the points that the outline passes through
_ARM = 10  # steps to either side, over which a turn is measured
_CORNER = np.radians(45.0)
_SHARPNESS = 0.72  # a corner turns as much over half the arms; an arc only half as much
_NEAR = 0.06  # of the size: ends that come this close are meant to meet
_END = 0.25  # of the stroke's length: the head and tail, in which to look for that


def _resampled(points: Floats, step: float) -> Floats:
    distance = np.concatenate([[0], np.cumsum(norm(np.diff(points, axis=0)))])
    count = int(np.clip(distance[-1] / step, 4 * _KNOT_STEPS, _MOST_SAMPLES))
    even = np.linspace(0, distance[-1], count + 1)
    return np.column_stack([np.interp(even, distance, axis) for axis in points.T])


def _closed(points: Floats, size: float) -> tuple[Floats, tuple[str, ...]]:
    """The stroke cut where its tail comes closest to its head, and joined there."""
    reach = int(_END * len(points))
    head, tail = points[:reach], points[::-1][:reach]
    gaps = norm(head[:, None] - tail)
    # A slight price on what is cut off keeps the ends of a stroke that never crosses its start.
    cost = gaps + 0.1 * _STEP * size * np.add.outer(np.arange(reach), np.arange(reach))
    start, end = np.unravel_index(np.where(gaps < _NEAR * size, cost, np.inf).argmin(), gaps.shape)
    kept = points[start : len(points) - end]
    repairs: tuple[str, ...] = ()
    if (start + end) * _STEP > _NEAR / 2:
        repairs = ("The stroke ran past its start, and was trimmed.",)
    elif gaps[start, end] > 2 * _NEAR * size:
        repairs = ("The stroke stopped short of its start, and was closed with a line.",)
    return _resampled(np.vstack([kept, kept[:1]]), _STEP * size)[:-1], repairs


def _corners(ring: Floats) -> Ints:
    from scipy.ndimage import gaussian_filter1d, maximum_filter1d

    calm = gaussian_filter1d(ring, 1.0, axis=0, mode="wrap")
    wide, narrow = (
        np.abs(turn(calm - np.roll(calm, arm, axis=0), np.roll(calm, -arm, axis=0) - calm))
        for arm in (_ARM, _ARM // 2)
    )
    score = wide + narrow + 1e-9 * np.arange(len(ring))  # no ties
    peaks = score == maximum_filter1d(score, 2 * _ARM + 1, mode="wrap")
    return np.flatnonzero(peaks & (wide > _CORNER) & (narrow > _SHARPNESS * wide))


def _smoothed(run: Floats, closed: bool) -> Floats:
    """Evenly spaced knots on the smoothed run, without its last point. An open run keeps its ends."""
    from scipy.ndimage import gaussian_filter1d

    def blurred(values: Floats) -> Floats:
        if closed:
            return gaussian_filter1d(values, _SMOOTHING, axis=0, mode="wrap")
        pad = 4 * _SMOOTHING
        padded = np.pad(values, ((pad, pad), (0, 0)), mode="reflect", reflect_type="odd")
        return gaussian_filter1d(padded, _SMOOTHING, axis=0)[pad:-pad]

    once = blurred(run)
    smooth = once + blurred(run - once)  # gives back what blurring alone would shrink
    steps = len(run) - (not closed)
    knots = np.linspace(0, steps, max(round(steps / _KNOT_STEPS), 1), endpoint=False)
    return smooth[np.round(knots).astype(int)]


def freehand(stroke: ArrayLike) -> Drawing:
    """From the points (n, 2) of one stroke, in the order drawn. It need not end where it began."""
    points = checked_points(stroke)
    size = float(np.ptp(points, axis=0).max())
    ring, repairs = _closed(_resampled(points, _STEP * size), size)
    corners = _corners(ring)
    if len(corners):
        ends = zip(corners, [*corners[1:], corners[0] + len(ring)], strict=True)
        runs = [_smoothed(ring.take(range(a, b + 1), 0, mode="wrap"), False) for a, b in ends]
        marks = np.concatenate([np.arange(len(run)) == 0 for run in runs])
    else:
        runs = [_smoothed(ring, closed=True)]
        marks = np.zeros(len(runs[0]), bool)
    knots = np.vstack(runs)
    distinct = norm(knots - np.roll(knots, 1, axis=0)) > 1e-3 * _STEP * size
    drawing = from_loops([Loop.through(checked_points(knots[distinct]), marks[distinct])])
    return Drawing(drawing.parts, repairs + drawing.repairs)
