"""The curves that `fitting` finds: a value at each of five keys, and a smooth run between."""

KNOTS = (21, 42, 60, 84, 108)  # MIDI keys
FITTED = {
    "compression": (1.05e-3, 0.68e-3, 0.37e-3, 0.22e-3, 0.068e-3),  # m, of felt under 30 N
    "bridge_decay": (0.25, 1.0, 1.8, 5.2, 10.0),  # 1/s, of a unison that moves as one
    "air_loss": (0.12, 0.13, 0.15, 0.7, 2.2),  # 1/s
    "detuning": (0.3, 0.45, 0.9, 0.9, 0.9),  # cents
}


def at_middle_c(name: str) -> float:
    return FITTED[name][KNOTS.index(60)]
