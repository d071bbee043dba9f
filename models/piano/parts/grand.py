"""The whole grand, as groups of pieces."""

from antinode.models.piano.parts import case, harp, keyboard, layout, stand, strings
from antinode.models.piano.parts.shapes import Piece
from antinode.physics.piano.scale import Scale


def grand(scale: Scale, fine: bool) -> dict[str, list[Piece]]:
    """All but the strings. A group that moves is named for its body, by its first word."""
    wires, passes = layout.stringing(scale), 5 if fine else 3
    groups = {
        "case": case.case(passes),
        "lid": case.lid(passes),
        "stand": stand.stand(6 * passes),
        "beams": stand.beams(),
        "pedals": stand.pedals(),
        "plate": [*harp.plate(wires, passes), *strings.felts(wires)],
        "pins": strings.pins(wires, fine),
        "soundboard": harp.soundboard(passes),
        "bridges": harp.bridges(wires),
    }
    return keyboard.all_keys(scale, fine) | {name: list(group) for name, group in groups.items()}
