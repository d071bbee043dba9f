"""The one dark palette of scene, panels and plots, as hex strings."""

BACKGROUND = "#121418"  # behind scenes and plots
FLOOR = "#4a4f59"  # the studio floor where the light is brightest
GLOW = "#343943"  # the backdrop behind an instrument
PANEL = "#1b1e24"
RAISED = "#272b33"  # buttons, fields and tooltips
BORDER = "#363b45"
TEXT = "#e8e6e1"
MUTED = "#9aa0ab"  # axes, units and captions
ACCENT = "#e2b45a"  # the plate's gold: selection, cursor and the main curve
WARNING = "#f0906a"
GOOD = "#6fcf9f"

SERIES = (ACCENT, "#56b4e9", "#cc79a7", "#3fc49b", "#f0e442", "#e8743b")
"""Curves of one plot, in order; after Okabe and Ito's colour-blind-safe set."""

NEGATIVE, NEUTRAL, POSITIVE = "#2f8fe6", "#e9e7e2", "#f2711c"
DISPLACEMENT = ("#17509e", NEGATIVE, "#9cc8f0", NEUTRAL, "#f8bd85", POSITIVE, "#b03c0a")
"""A diverging, colour-blind-safe map from the lowest displacement to the highest."""


def rgb(colour: str) -> tuple[float, float, float]:
    """Red, green and blue from 0 to 1."""
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return red / 255, green / 255, blue / 255
