"""The curves that `fitting` finds: a value at each of five keys, and a smooth run between."""

KNOTS = (21, 42, 60, 84, 108)  # MIDI keys
FITTED = {
    "compression": (0.884e-3, 0.801e-3, 0.444e-3, 0.292e-3, 0.054e-3),  # m, of felt under 30 N
    "bridge_decay": (0.24, 1.16, 2.14, 4.57, 12.2),  # 1/s, of a unison that moves as one
    "air_loss": (0.0346, 0.103, 0.162, 0.301, 2.78),  # 1/s
    "detuning": (0.377, 0.299, 0.753, 0.586, 0.991),  # cents
}


def at_middle_c(name: str) -> float:
    return FITTED[name][KNOTS.index(60)]
