"""The modes that give a kettledrum its pitch: those with nodal diameters and no nodal circle."""

import numpy as np

from antinode.models.body.sounding import Sounding

_DIAMETERS = range(1, 6)
_ROUND = 1e-3  # the most by which an eigenvalue may differ from the disc's


def principal_ratios(body: Sounding) -> list[float]:
    """Of those with one to five diameters, to the first; none unless the head is round."""
    from scipy.special import jn_zeros

    squares = np.array([jn_zeros(diameters, 1) ** 2 for diameters in _DIAMETERS])
    misses = np.abs(body.modes.eigenvalues * body.modes.outline.area / np.pi / squares - 1)
    if misses.min(axis=1).max() > _ROUND:
        return []
    frequencies = body.frequencies[misses.argmin(axis=1)]
    return (frequencies / frequencies[0]).tolist()
