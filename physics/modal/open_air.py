"""The load of the open air on one side of a baffled body, from its modes' wavenumber spectra.

With S(κ) = ∮ Fₘ Fₙ* dφ / 4π² round a ring of radius κ, where F is a mode's transform, the
Rayleigh integral splits at the wavenumber k of sound. Ripples longer than its wave radiate, and
shorter ones only carry air to and fro:

    efficiency = k ∫₀ᵏ S κ / √(k² − κ²) dκ,    added mass = ρ ∫ₖ^∞ S κ / √(κ² − k²) dκ.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from antinode.physics.arrays import Floats
from antinode.physics.modal.radiation import Radiator

_REACH = 1.5  # of the highest mode's wavenumber: a head's spectrum beyond falls as κ⁻⁵
_LEAST_REACH = 16.0  # κ times the radius
_RING_STEP = 0.4  # the same, from one ring to the next
_MOST_RINGS, _MOST_SPOKES = 160, 56  # which bound the work on a long, thin head


@dataclass(frozen=True, eq=False)
class OpenAir:
    """Wavenumbers and lengths are in the metres of the outline."""

    borders: Floats  # (rings + 1,) κ between one ring and the next
    spectra: Floats  # (rings, modes, modes)

    @classmethod
    def of(cls, radiator: Radiator, count: int, highest: float) -> Self:
        """For the first `count` of its shapes, whose wavenumbers go up to `highest`."""
        reach = max(_REACH * highest, _LEAST_REACH / radiator.radius)
        rings = min(int(reach * radiator.radius / _RING_STEP), _MOST_RINGS)
        # The first rings lie closer, since a low mode radiates from those alone.
        steps = np.minimum(np.arange(1, rings + 9) / 16, 1)
        borders = np.append(0, np.cumsum(steps)) * reach / steps.sum()
        spectra = []
        for ring in (borders[1:] + borders[:-1]) / 2:
            spokes = min(int(ring * radiator.radius) + 4, _MOST_SPOKES)
            angles = np.pi * (np.arange(spokes) + 0.25) / spokes
            waves = ring * np.column_stack([np.cos(angles), np.sin(angles)])
            parts = np.hstack(radiator.transforms(waves))[:count]
            spectra.append(parts @ parts.T / np.float32(2 * np.pi * spokes))
        return cls(borders, np.array(spectra))

    def added_mass(self, k: Floats) -> Floats:
        """(modes, modes), over ρ, with each mode at its own wavenumber of sound."""
        widths = np.diff(np.sqrt(np.maximum(self.borders[:, None] ** 2 - k**2, 0)), axis=0)
        return self._weighted(widths)

    def efficiency(self, k: Floats) -> Floats:
        """(modes, modes), likewise."""
        widths = -np.diff(np.sqrt(np.maximum(k**2 - self.borders[:, None] ** 2, 0)), axis=0)
        return self._weighted(k * widths)

    def _weighted(self, weights: Floats) -> Floats:
        """Two modes share the geometric mean of their weights, which keeps the matrix positive."""
        roots = np.sqrt(weights).astype(np.float32)
        return np.einsum("rm,rmn,rn->mn", roots, self.spectra, roots).astype(float)
