"""The solver's speed beside plain linear elements, for `antinode bench`."""

import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from time import perf_counter

import numpy as np
import skfem
from scipy.sparse.linalg import eigsh
from skfem.models.poisson import laplace, mass
from threadpoolctl import threadpool_limits

from antinode.models.body.parameters import BodyParameters
from antinode.models.measures import Timing
from antinode.models.shapes.built_in import BUILT_IN
from antinode.models.shapes.freehand import freehand
from antinode.models.shapes.polygons import cut_hole
from antinode.physics.modal.outline import Outline
from antinode.physics.modal.solver import MOST_MODES, solve

_BASELINE = "scikit-fem P1, 2,025 unknowns"
_REPEATS = 5


def _plain_linear_elements() -> None:
    """Sixteen modes of the square, from meshing to eigenvectors."""
    ticks = np.linspace(0, 1, 47)
    space = skfem.Basis(skfem.MeshTri.init_tensor(ticks, ticks), skfem.ElementTriP1())
    matrices = laplace.assemble(space), mass.assemble(space)
    stiffness, inertia = skfem.condense(*matrices, D=space.get_dofs(), expand=False)
    eigsh(stiffness, 16, inertia, sigma=0)


def _milliseconds(work: Callable[[], object]) -> float:
    started = perf_counter()
    work()
    return 1000 * (perf_counter() - started)


def _timing(
    name: str, outline: Outline, body: BodyParameters, target: float | None, count: int = 16
) -> Timing:
    """The best of a few runs of each, taken in turn and on one thread."""
    ours = partial(solve, outline, body.form, count, estimate=False)
    with threadpool_limits(1):
        runs = [
            (_milliseconds(ours), _milliseconds(_plain_linear_elements))
            for _ in range(_REPEATS if count == 16 else 2)
        ]
    cost, baseline = np.min(runs, axis=0).tolist()
    return Timing(f"{count} modes, {name}", cost, _BASELINE, baseline, "ms", target)


def _drawn_blob() -> Outline:
    """A trembling stroke in whole pixels that overshoots its start, with a hole drawn in it."""
    angles = np.linspace(0, 6.6, 400)
    radii = 150 * (1 + 0.2 * np.cos(3 * angles) + 0.1 * np.sin(2 * angles))
    stroke = radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    tremor = np.random.default_rng(0).normal(0, 0.7, stroke.shape)
    rim, hole = (freehand(np.round(stroke * share + tremor)).outline for share in (1, 0.3))
    return cut_hole(rim, hole.moved((30, 10))).outline


def membranes() -> Iterator[Timing]:
    body = BodyParameters()
    for name, make in BUILT_IN.items():
        yield _timing(name, make(), body, 2 if name in ("disc", "square", "l-shape") else 4)
    yield _timing("freehand with a hole", _drawn_blob(), body, 4)
    for count in (128, MOST_MODES):
        yield _timing("guitar", BUILT_IN["guitar"](), body, None, count)
    tracemalloc.start()
    solve(BUILT_IN["star"](), count=MOST_MODES)
    peak = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    yield Timing(f"Arrays for {MOST_MODES} modes, star", peak, "The limit", 1000, "MB", 1)


def plates() -> Iterator[Timing]:
    outlines = {name: BUILT_IN[name]() for name in ("square", "disc", "guitar", "star")}
    outlines["freehand with a hole"] = _drawn_blob()
    for kind, edge in (("plate", "free"), ("plate", "supported"), ("in-plane", "free")):
        for name, outline in outlines.items():
            yield _timing(
                f"{edge} {name}, {kind}", outline, BodyParameters(body=kind, edge=edge), 5
            )
