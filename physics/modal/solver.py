"""From an outline and a weak form to modes."""

from functools import cache
from time import perf_counter

import numpy as np
from threadpoolctl import ThreadpoolController

from antinode.physics.arrays import Floats
from antinode.physics.errors import InputError
from antinode.physics.modal import basis
from antinode.physics.modal.assembly import Flexibility, System
from antinode.physics.modal.discretise import Resolution, discretise
from antinode.physics.modal.lanczos import largest
from antinode.physics.modal.mesh import Mesh
from antinode.physics.modal.meshing import TooNarrowError
from antinode.physics.modal.modes import Modes
from antinode.physics.modal.outline import Outline
from antinode.physics.modal.weak_forms import Membrane, WeakForm

MOST_MODES = 256
_RIGID_MODES = 3  # of a free plate or in-plane body
_MEMBRANE, _DEFAULT = Membrane(), Resolution()


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def solve(
    outline: Outline,
    form: WeakForm = _MEMBRANE,
    count: int = 16,
    resolution: Resolution = _DEFAULT,
    estimate: bool = True,
) -> Modes:
    """The lowest modes. `estimate` adds their errors, for about half as much time again."""
    if not 1 <= count <= MOST_MODES:
        raise InputError(f"Cannot find {count} modes: ask for 1 to {MOST_MODES}.")
    # The matrices are small: more threads only wait for each other, and disturb the sound.
    with _thread_pools().limit(limits=1, user_api="blas"):
        started = perf_counter()
        centre, scale = outline.bounds.mean(axis=0), np.sqrt(outline.area)
        unit = outline.moved(-centre).scaled(1 / scale)
        try:
            mesh, order = discretise(unit, form, count, resolution)
        except TooNarrowError as error:
            raise TooNarrowError(error.place * scale + centre) from None
        system = System.of(mesh, order, form)
        rigid = _RIGID_MODES if form.edge == "free" else 0
        shift = -1.0 if rigid else 0.0
        operator = Flexibility(system, shift)
        values, vectors = largest(operator, operator.size, count + rigid, 8 * count + 400)
        values, vectors = values[rigid:], vectors[rigid:]
        eigenvalues = shift + 1 / values
        local = operator.displacements(vectors)[:, -system.mass_root.shape[1] :] / values
        coefficients = local.reshape(len(local), -1, form.components, count).swapaxes(2, 3)
        seconds = perf_counter() - started
        errors = np.full(count, np.nan)
        if estimate:
            errors = np.abs(eigenvalues / _one_order_up(mesh, order, form, shift, coefficients) - 1)
    return Modes(
        outline=outline,
        form=form,
        eigenvalues=eigenvalues / scale ** (2 * form.derivatives),
        errors=errors,
        mesh=mesh.up_to(order).placed(scale, centre),
        order=order,
        coefficients=np.ascontiguousarray(coefficients / scale),
        unknowns=system.unknowns,
        seconds=seconds,
    )


def _one_order_up(
    mesh: Mesh, order: int, form: WeakForm, shift: float, coefficients: Floats
) -> Floats:
    """Better eigenvalues: one step of inverse iteration on elements of the next order."""
    system = System.of(mesh, order + 1, form)
    elements, rows, _ = system.mass_root.shape
    count = coefficients.shape[2]
    raised = np.zeros((elements, rows // form.components, form.components, count))
    raised[:, basis.positions_in_next_order(order)] = coefficients.swapaxes(2, 3)
    vectors = (
        (system.mass_root[:, :, -rows:] @ raised.reshape(elements, rows, count))
        .reshape(-1, count)
        .T
    )
    images = Flexibility(system, shift)(vectors)
    return shift + np.sum(vectors**2, axis=1) / np.sum(vectors * images, axis=1)
