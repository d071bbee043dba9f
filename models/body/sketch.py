"""An outline under the user's hand, with undo and redo. An edit that fails changes nothing."""

from dataclasses import dataclass
from pathlib import Path

from antinode.models.body.handles import with_corner, without_point
from antinode.models.shapes.drawing import Drawing
from antinode.models.shapes.polygons import cut_hole, from_loops
from antinode.models.shapes.reading import load_shape
from antinode.physics.arrays import Floats
from antinode.physics.modal.outline import Loop, Outline


@dataclass(frozen=True, eq=False)
class _Version:
    outline: Outline
    name: str  # of the built-in or the file, or "" once it has been drawn on
    warnings: tuple[str, ...]


class Sketch:
    def __init__(self, shape: str) -> None:
        self._versions: list[_Version] = []
        self._shown = -1
        self.load(shape)

    @property
    def outline(self) -> Outline:
        return self._versions[self._shown].outline

    @property
    def name(self) -> str:
        return self._versions[self._shown].name

    @property
    def warnings(self) -> tuple[str, ...]:
        """What was repaired or left out on the way to this outline."""
        return self._versions[self._shown].warnings

    @property
    def can_undo(self) -> bool:
        return self._shown > 0

    @property
    def can_redo(self) -> bool:
        return self._shown < len(self._versions) - 1

    def undo(self) -> None:
        self._shown -= self.can_undo

    def redo(self) -> None:
        self._shown += self.can_redo

    def replace(self, drawing: Drawing, name: str = "") -> None:
        self._shown += 1
        self._versions[self._shown :] = [_Version(drawing.outline, name, drawing.warnings)]

    def load(self, shape: str | Path) -> None:
        self.replace(load_shape(shape), Path(shape).name)

    def cut(self, hole: Drawing) -> None:
        rest = cut_hole(self.outline, hole.outline)
        self.replace(Drawing(rest.parts, hole.warnings + rest.repairs))

    def set_loop(self, number: int, loop: Loop | None) -> None:
        """Put this loop in place of the rim (0) or a hole; None fills the hole in."""
        loops = list(self.outline.loops)
        loops[number : number + 1] = [loop] if loop else []
        self.replace(from_loops(loops))

    def add_corner(self, number: int, place: Floats) -> None:
        self.set_loop(number, with_corner(self.outline.loops[number], place))

    def remove_point(self, number: int, index: int) -> None:
        self.set_loop(number, without_point(self.outline.loops[number], index))
