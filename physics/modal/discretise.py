"""Choosing the mesh and the element order for an outline, a weak form and a number of modes."""

from dataclasses import dataclass

import numpy as np

from antinode.physics.modal.grading import graded, layers_needed
from antinode.physics.modal.lattice import union_jack
from antinode.physics.modal.mesh import Mesh
from antinode.physics.modal.meshing import folded, triangulate
from antinode.physics.modal.outline import Outline
from antinode.physics.modal.weak_forms import InPlane, Membrane, Plate, WeakForm

# The mesh is the same for any count up to this, so a short list is the start of a longer one.
_SHARP_MODES = 20
_LATTICE_NODES = 2000  # of the union-jack at density 1


@dataclass(frozen=True)
class Resolution:
    """How finely to solve."""

    density: float = 1.0  # elements along a line, beside the default
    order: int | None = None  # None: the highest that the outline's detail leaves time for
    union_jack: bool = False  # linear elements on a lattice, whatever `order` says


@dataclass(frozen=True)
class _Plan:
    order: int
    span: float  # wavenumber × element size at that order, for the first modes
    tolerance: float  # the relative error left to each corner
    smallest: float  # element, beside √area: in smaller ones rounding would outweigh the gain


_PLANS = {
    Membrane: _Plan(order=8, span=6.0, tolerance=1e-7, smallest=1e-7),
    Plate: _Plan(order=5, span=4.5, tolerance=2e-5, smallest=3e-4),
    InPlane: _Plan(order=6, span=4.5, tolerance=1e-5, smallest=1e-5),
}
_HIGH_MODE_SPAN = 1.1  # wavenumber × element size / order that keeps the last mode within 2 cents


def wavenumber(outline: Outline, form: WeakForm, count: int) -> float:
    """Of the shortest waves among that many modes, by Weyl's law N = (A k² ∓ L k) / 4π."""
    edge = outline.perimeter * (form.edge != "free")
    return (edge + np.sqrt(edge**2 + 16 * np.pi * outline.area * count)) / (2 * outline.area)


def discretise(
    outline: Outline, form: WeakForm, count: int, resolution: Resolution
) -> tuple[Mesh, int]:
    """The mesh and the order."""
    if resolution.union_jack:
        return union_jack(outline, max(_LATTICE_NODES, 8 * count) * resolution.density**2), 1
    plan = _PLANS[type(form)]
    order = resolution.order or plan.order
    sharp = wavenumber(outline, form, _SHARP_MODES if count <= _SHARP_MODES else min(count, 32))
    spacing = min(
        plan.span * order / plan.order / sharp,
        _HIGH_MODE_SPAN * order / wavenumber(outline, form, count),
    )
    plain = triangulate(outline, spacing / resolution.density, order)
    exponents = form.exponents(plain.border.angles)
    smallest = plan.smallest * np.sqrt(outline.area)
    layers = layers_needed(plain, exponents, sharp, order, plan.tolerance, smallest)
    mesh = graded(plain, layers).mesh()
    return (plain.mesh() if folded(mesh).any() else mesh), order
