"""The largest eigenvalues of a symmetric operator, by block Lanczos with full reorthogonalisation.

A single Lanczos vector sees one mode of a repeated eigenvalue and finds the others only by luck. A
block of b vectors sees up to b of them. So if b equal eigenvalues turn up there may be more, and the
iteration starts again with a wider block.
"""

from collections.abc import Callable

import numpy as np
from scipy import linalg

from antinode.physics.arrays import Floats

Operator = Callable[[Floats], Floats]  # acts on each row

_RESIDUAL = 1e-6  # of the eigenvalue, whose own error is about the square of this
_EQUAL = 1e-5  # closer eigenvalues could pass that test as one


class SlowConvergenceError(ArithmeticError):
    """The iteration ran out of room. `values` are its estimates, each below the true one."""

    def __init__(self, values: Floats) -> None:
        super().__init__("The eigenvalues did not converge.")
        self.values = values


def _orthonormal(block: Floats, known: Floats) -> tuple[Floats, Floats]:
    """Rows Q, orthonormal and orthogonal to `known`, and R such that the rest of block is RᵀQ."""
    block = block - (block @ known.T) @ known
    columns, triangle = linalg.qr(block.T, mode="economic", overwrite_a=True, check_finite=False)
    return columns.T, triangle


def _iterate(
    apply: Operator, size: int, count: int, width: int, room: int
) -> tuple[Floats, Floats]:
    steps = max(min(room, size) // width, 1)
    vectors = np.empty((steps * width, size))
    projected = np.zeros((steps * width, steps * width))
    random = np.random.default_rng(0)
    block, _ = _orthonormal(apply(random.standard_normal((width, size))), vectors[:0])
    next_look, scale = 2.5 * count + 10 * width, 0.0
    for end in range(width, steps * width + 1, width):
        start, recent = end - width, max(end - 2 * width, 0)
        vectors[start:end] = block
        image = apply(block)
        overlap = image @ vectors[recent:end].T
        projected[start:end, recent:end] = overlap
        block, triangle = _orthonormal(image - overlap @ vectors[recent:end], vectors[:end])
        scale = max(scale, np.abs(overlap).max())
        if np.abs(triangle.diagonal()).min() < 1e-10 * scale:  # what is left is mostly rounding
            block, _ = _orthonormal(block, vectors[:end])
        if end >= count and (end >= next_look or end == len(vectors)):
            values, mixes = np.linalg.eigh(projected[:end, :end])
            values, mixes = values[: -count - 1 : -1], mixes[:, : -count - 1 : -1]
            residuals = np.linalg.norm(triangle @ mixes[start:], axis=0)
            waiting = np.count_nonzero(residuals > _RESIDUAL * np.abs(values))
            if not waiting:
                return values, mixes.T @ vectors[:end]
            next_look = end + max(2 * waiting, 0.06 * end)
    raise SlowConvergenceError(values)


def largest(apply: Operator, size: int, count: int, room: int) -> tuple[Floats, Floats]:
    """Falling eigenvalues and their vectors as rows, keeping at most `room` vectors at a time."""
    if size <= max(6 * count, 300):
        values, vectors = np.linalg.eigh(apply(np.eye(size)))
        return values[: -count - 1 : -1], vectors.T[: -count - 1 : -1]
    width = 4 if count < 64 else 8
    while True:
        values, vectors = _iterate(apply, size, count, width, room)
        ahead = values[width - 1 :]
        if width >= count or not np.any(values[: len(ahead)] - ahead < _EQUAL * ahead):
            return values, vectors
        width *= 2
