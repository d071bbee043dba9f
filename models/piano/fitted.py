"""The curves that `fitting` finds: a value at each of five keys, and a smooth run between."""

KNOTS = (21, 42, 60, 84, 108)  # MIDI keys
FITTED = {
    "compression": (0.000909, 0.000836, 0.000453, 0.000314, 6.57e-05),  # m, of felt under 30 N
    "bridge_decay": (0.28, 1.23, 2.06, 4.62, 12.1),  # 1/s, of a unison that moves as one
    "air_loss": (0.0372, 0.105, 0.185, 0.339, 3.11),  # 1/s
    "detuning": (0.655, 0.213, 1.01, 0.584, 0.997),  # cents
}


def at_middle_c(name: str) -> float:
    return FITTED[name][KNOTS.index(60)]
