"""The scheme of `strings`, written plainly: float64 displacements, one string after another.

It shares no arithmetic with the tuned kernel, which is tested against it.
"""

import numpy as np

from antinode.physics.arrays import Floats
from antinode.physics.compiled import kernel
from antinode.physics.piano.unison import Unison


@kernel
def _tension(u: Floats, polynomial: Floats) -> Floats:
    """P(s)/s applied to the slopes: in each interval, the pull that speeds up its left end."""
    slope = u[1:] - u[:-1]
    pull = polynomial[-1] * slope
    for coefficient in polynomial[-2::-1]:
        mirrored = np.concatenate((pull[:1], pull, pull[-1:]))
        pull = coefficient * slope - (mirrored[2:] - 2 * pull + mirrored[:-2]) / 4
    return pull


@kernel
def _felt(stiffness: float, exponent: float, before: float, free: float, give: float) -> float:
    """The force F = ΔΦ / Δη, where the next compression η is `free − give F`; by bisection."""
    if free <= 0 and before <= 0:
        return 0.0
    low, high = 0.0, stiffness * max(free, before) ** exponent
    for _ in range(100):
        force = (low + high) / 2
        after = free - give * force
        stored = max(after, 0.0) ** (exponent + 1) - max(before, 0.0) ** (exponent + 1)
        if force * abs(after - before) < stiffness / (exponent + 1) * abs(stored):
            low = force
        else:
            high = force
    return low


@kernel
def _run(
    polynomials: Floats, spread: Floats, constants: tuple[float, ...], travel: float, forces: Floats
) -> None:
    point_give, bridge_give, hammer_give, air, wire, stiffness, exponent = constants
    strings, intervals = spread.shape
    u, before = np.zeros((strings, intervals + 1)), np.zeros((strings, intervals + 1))
    height, earlier_squeeze = 0.0, -travel
    give = hammer_give + point_give * np.sum(spread**2)
    for n in range(forces.shape[1]):
        after, bridge = np.zeros_like(u), 0.0
        for s in range(strings):
            pull, v = _tension(u[s], polynomials[s]), u[s] - before[s]
            v[intervals] = 0.0  # the wire's own loss does not act on the bridge
            for i in range(1, intervals):
                friction = wire * (v[i + 1] - 2 * v[i] + v[i - 1]) - air * v[i]
                after[s, i] = u[s, i] + v[i] + pull[i] - pull[i - 1] + friction
            bridge -= pull[-1] / point_give
        after[:, intervals] = u[0, intervals] + bridge_give * bridge

        free = height + travel - np.sum(spread * after[:, :intervals])
        felt = _felt(stiffness, exponent, earlier_squeeze, free, give)
        after[:, :intervals] += point_give * felt * spread
        earlier_squeeze = height - np.sum(spread * u[:, :intervals])
        travel -= hammer_give * felt
        height += travel
        before, u = u, after
        forces[0, n], forces[1, n] = bridge, felt


def strike(unison: Unison, speed: float, steps: int) -> Floats:
    """Bridge force and felt force in newtons, as two rows, for strings struck at rest."""
    hammer_give = 1 / (unison.rate**2 * unison.hammer_mass)
    gives = unison.point_give, unison.bridge_give, hammer_give
    felt = unison.felt_stiffness, unison.felt_exponent
    constants = tuple(map(float, (*gives, unison.air_loss, unison.wire_loss, *felt)))
    forces = np.zeros((2, steps))
    _run(unison.polynomials, unison.spread, constants, speed / unison.rate, forces)
    return forces
