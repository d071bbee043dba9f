"""Everything physical about a piano, in SI units."""

from dataclasses import dataclass

from antinode.physics.arrays import Floats
from antinode.physics.piano.scale import Scale


@dataclass(frozen=True)
class Build:
    """Arrays have one row a key."""

    scale: Scale
    unison: Floats  # (keys, 3): the share of the felt that meets each string; 0 for none
    detuning: Floats  # (keys, 3), cents
    hammer_mass: Floats  # kg
    felt_stiffness: Floats  # K of F = K η^p, for the whole unison
    felt_exponent: Floats
    felt_width: Floats  # m of string that the felt covers
    air_loss: Floats  # σ0, 1/s
    wire_loss: Floats  # σ1, m²/s
    damper_loss: Floats  # 1/s; 0 where there is no damper
    bridge_mobility: Floats  # m/s for a newton
    ears: Floats  # (keys, 2): the weight of the bridge force on the left and on the right
    knock: float  # the weight of the felt force in the board
    textbook: bool = False
