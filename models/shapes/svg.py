"""Outlines from SVG, at the size that a ruler would give a print of the page."""

import io
from dataclasses import replace
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np
import svgelements as svg

from antinode.models.shapes.drawing import Drawing
from antinode.models.shapes.polygons import refuse_many_loops
from antinode.models.shapes.regions import cut, painted, size_of
from antinode.models.shapes.svg_shapes import Shape
from antinode.models.shapes.svg_tree import Tree, parse
from antinode.physics.arrays import Floats
from antinode.physics.errors import InputError

HAIRLINE = 0.01  # of the drawing's size: a thinner stroke marks an edge, and a wider one is paint
_PER_INCH = 96  # pixels, as CSS has it
_PIXEL = 0.0254 / _PER_INCH
_METRES = {"": _PIXEL, "px": _PIXEL, "mm": 1e-3, "cm": 1e-2, "in": 0.0254}
_METRES |= {"pt": 0.0254 / 72, "pc": 0.0254 / 6}


def _metres(text: str | None) -> float:
    """0 for a length that is missing, or a share of something outside the file."""
    length = svg.Length((text or "").lower())
    return (length.amount or 0) * _METRES.get(length.units, 0)


def _page(root: ElementTree.Element) -> tuple[Floats, Floats, Floats]:
    """The page's lower left corner and its size in user units, and the metres in one of those."""
    sides = np.array([_metres(root.get("width")), _metres(root.get("height"))])
    box = np.array(root.get("viewBox", "").replace(",", " ").split(), float)
    if len(box) != 4 or box[2:].min() <= 0:
        box = np.array([0, 0, *sides / _PIXEL])
        return np.array([0, box[3]]), box[2:], np.full(2, _PIXEL)
    scales = sides / box[2:]
    fitting = root.get("preserveAspectRatio", "")
    if not (scales.all() and "none" in fitting):
        pick = max if "slice" in fitting else min
        scales = np.full(2, pick(scales[scales != 0], default=_PIXEL))
    return box[:2] + np.array([0, box[3]]), box[2:], scales


def _visible(element: Any) -> bool:
    hidden = element.values.get("visibility") in ("hidden", "collapse")
    return not hidden and svg.Length(element.values.get("opacity", "1")).amount != 0


def _shapes(source: ElementTree.Element, tree: Tree) -> list[Shape]:
    corner, size, scales = _page(source)
    if size.all():  # what lengths in per cent are shares of
        tree.root.set("viewBox", "0 0 {} {}".format(*size))
    text = io.StringIO(ElementTree.tostring(tree.root, encoding="unicode"))
    page = svg.SVG.parse(text, False, _PER_INCH, on_error="raise")
    drawn = (each for each in page.elements() if isinstance(each, svg.Shape) and _visible(each))
    return [shape for each in drawn if (shape := Shape(each, corner, scales * (1, -1))).chains]


def _body(shapes: list[Shape]) -> Drawing:
    fills = [shape.fill for shape in shapes if shape.fill]
    strokes = [chain for shape in shapes if shape.stroked for chain in shape.chains]
    if fills and not strokes and all(fill.erases for fill in fills):  # white on nothing
        return painted([replace(fill, erases=False) for fill in fills])
    if all(fill.erases for fill in fills):
        return cut(strokes or [chain for shape in shapes for chain in shape.chains])
    refuse_many_loops(sum(len(fill.chains) for fill in fills))
    hairline = HAIRLINE * size_of([chain for fill in fills for chain in fill.chains] + strokes)
    coats = [list(shape.paint(hairline)) for shape in shapes]
    drawing = painted([fill for coat in coats for fill in coat])
    if any(s.stroked and s.closed and not coat for s, coat in zip(shapes, coats, strict=True)):
        return drawing.noting("Loops with no fill were left out: fill holes with white.")
    return drawing


def read_svg(path: Path) -> Drawing:
    """Shapes are painted in turn, and white cuts out. With no filled colour, lines are cuts."""
    source = parse(path.read_bytes())
    tree = Tree(source)
    try:
        with np.errstate(all="ignore"):
            shapes = _shapes(source, tree)
    except (ValueError, TypeError, AttributeError, LookupError, ArithmeticError):
        raise InputError("A path, length or transform in it is damaged: export it again.") from None
    if not shapes:
        raise InputError(" ".join(["It draws no shape.", *(tree.notes or ["Draw a closed path."])]))
    return _body(shapes).noting(*tree.notes)
