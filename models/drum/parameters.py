"""What a drum's outline leaves open: its pitch, and how its sound dies away."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from antinode.models.body.playing import Playing
from antinode.models.body.sounding import Sounding, even_gains
from antinode.models.notes import pitch
from antinode.models.parameters import Number, Switch, declare
from antinode.physics.modal.damping import rayleigh_rates
from antinode.physics.modal.modes import Modes

RADIUS = 0.178  # m: a 14-inch head
AREA = np.pi * RADIUS**2
REAL = ("size", "tension", "head_weight")  # the parameters that only `real_size` heeds
_DISC = 2.404825557695773**2 / RADIUS**2  # 1/m²: the eigenvalue that `pitch` is said of
_HEAD_MASS = Playing.head_weight * AREA  # kg
_DULLEST, _BRIGHTEST = 1.0, 0.003  # shares of the lowest mode's loss that grow as ω²


@dataclass(frozen=True, kw_only=True)
class DrumParameters(Playing):
    pitch: float = declare(
        pitch(48),
        Number(
            "Pitch",
            "That of a round head. Every outline is brought to the same area and tension, so any"
            " other shape rings higher.",
            30,
            1000,
            "Hz",
            logarithmic=True,
        ),
    )
    decay: float = declare(
        1.1, Number("Decay", "The time in which the lowest mode falls 60 dB.", 0.05, 10, "s", True)
    )
    brightness: float = declare(
        0.3, Number("Brightness", "How long the overtones last beside the lowest mode.", 0, 1)
    )
    real_size: bool = declare(
        False,
        Switch("Real size", "Take the pitch from size, tension and head weight, in real hertz."),
    )

    def with_settings(self, settings: Iterable[str]) -> Self:
        """Setting a real size, tension or head weight turns `real_size` on, unless that is set."""
        settings = list(settings)
        names = {text.partition("=")[0].strip().lower().replace("-", "_") for text in settings}
        return super().with_settings(["real_size=on"] * bool(names & set(REAL)) + settings)

    def sounding(self, modes: Modes) -> Sounding:
        body = super().sounding(modes)
        if self.body != "membrane":
            return body
        if not self.real_size:
            scale = float(np.sqrt(AREA / modes.outline.area))
            frequencies = self.pitch * np.sqrt(modes.eigenvalues / _DISC) / scale
            body = replace(body, frequencies=frequencies, scale=scale, mass=_HEAD_MASS)
        share = _DULLEST * (_BRIGHTEST / _DULLEST) ** self.brightness
        return replace(
            body,
            decay_rates=rayleigh_rates(body.frequencies, self.decay, share),
            gains=even_gains(len(modes)),
            contact=self.contact / body.frequencies[0],
        )


@dataclass(frozen=True, kw_only=True)
class RoomDrum(DrumParameters):
    """With a size that fits on a slider."""

    size: float = declare(
        2 * RADIUS, Number("Size", "The longer side of the outline.", 0.05, 3, "m", True)
    )
