"""Everything physical about a piano, in SI units."""

from dataclasses import dataclass

from antinode.physics.arrays import Floats
from antinode.physics.piano.board_modes import Soundboard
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
    felt_relaxation: Floats  # s: α of the hysteresis, F = K (η^p + α d(η^p)/dt)
    felt_width: Floats  # m of string that the felt covers
    air_loss: Floats  # σ0, 1/s
    wire_loss: Floats  # σ1, m²/s
    damper_loss: Floats  # 1/s; 0 where there is no damper
    bridge_mobility: Floats  # m/s for a newton
    bridge_tilt: float  # its sideways movement for each metre up; 0 leaves one plane of motion
    plane_detuning: float  # cents by which a string is sharper sideways than up and down
    phantoms: float  # the share of the strings' lengthwise pull that the bridge passes on
    sympathy: bool  # whether each key's strings hear the others'
    carry: Floats  # the weight of the bridge force in the board
    knock: Floats  # and that of the hammer's and the key's blows on the frame
    board: Soundboard
    board_rings: bool  # otherwise only its direct sound is heard
    ears: Floats  # (keys, 2): the direct sound's weight on the left and on the right
    room: bool
    textbook: bool = False
