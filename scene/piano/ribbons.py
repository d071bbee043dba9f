"""Strings at rest, and the ribbons that show them moving."""

import numpy as np

from antinode.physics.arrays import Floats
from antinode.scene import theme
from antinode.scene.piano.actors import Wires

STEEL, COPPER = (0.84, 0.85, 0.87, 0.85), (0.66, 0.36, 0.22, 1.0)
_LOW, _LEVEL, _HIGH = (
    (*theme.rgb(c), 1.0) for c in (theme.NEGATIVE, theme.NEUTRAL, theme.POSITIVE)
)
_MAP = np.vstack([np.linspace(_LOW, _LEVEL, 64, endpoint=False), np.linspace(_LEVEL, _HIGH, 65)])
_FAINT = 3e-4  # m as drawn: the colours of a smaller motion fade towards neutral


def resting_strings(runs: Floats, bass: np.ndarray) -> Wires:
    """From `strings.runs`. The tenor is laid first, so that the bass is drawn over it."""
    paths, radii = runs[::-1, :, :3], runs[::-1, :, 3]
    wound = bass[::-1, None] & (radii > radii.min(axis=1, keepdims=True))
    drawn = Wires(metal=True)
    drawn.lay(paths, radii, np.where(wound[..., None], COPPER, STEEL), wound)
    return drawn


def lay_ribbons(
    drawn: Wires, starts: Floats, ends: Floats, heights: Floats, radius: Floats
) -> None:
    """`heights` are (ribbons, points) in metres as drawn; each is coloured against its own peak."""
    rest = starts[:, None] + (ends - starts)[:, None] * np.linspace(0, 1, heights.shape[1])[:, None]
    paths = rest.copy()
    paths[..., 2] += heights
    share = heights / np.maximum(np.abs(heights).max(axis=1, keepdims=True) * 0.6, _FAINT)
    tint = _MAP[((share.clip(-1, 1) + 1) * (len(_MAP) // 2)).astype(int)]
    drawn.lay(paths, radius[:, None], tint, down_to=rest)
