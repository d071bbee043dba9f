"""Outlines from the lines, arcs and splines in a DXF file's model space, in its own units."""

import logging
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from ezdxf import units
from ezdxf.filemanagement import readfile
from ezdxf.lldxf.const import DXFError
from ezdxf.math import ConstructionEllipse

from antinode.models.shapes.curves import through_thirds
from antinode.models.shapes.drawing import Drawing
from antinode.models.shapes.polygons import MOST_VERTICES, refuse_many_vertices
from antinode.models.shapes.regions import cut
from antinode.physics.arrays import Floats
from antinode.physics.errors import InputError
from antinode.physics.modal.outline import arc, line

DEEPEST = 100  # blocks within blocks
MOST_ENTITIES = MOST_VERTICES  # with every block spelled out
_CURVES = ("LINE", "ARC", "CIRCLE", "ELLIPSE", "SPLINE")
_POLYLINES = ("LWPOLYLINE", "POLYLINE")
_CUBICS_IN_A_SPAN = 8  # of a spline that is not itself made of cubics
_CONSTRUCTION = re.compile("center|hidden|dash|dot|phantom|divide|border|acad_iso", re.IGNORECASE)

logging.getLogger("ezdxf").addHandler(logging.NullHandler())  # it remarks on what it skips


def _flat(points: Iterable[Any]) -> Floats:
    return np.array([tuple(point)[:2] for point in points], float)


def _ellipse(shape: ConstructionEllipse) -> Floats:
    centre, *axes = _flat([shape.center, shape.major_axis, shape.minor_axis])
    return centre + arc(shape.start_param, shape.param_span) @ np.array(axes)


def _spline(shape: Any) -> Floats:
    knots = np.unique(shape.knots()[shape.degree : -shape.degree])
    steps = 3 * (_CUBICS_IN_A_SPAN if shape.is_rational or shape.degree > 3 else 1)
    refuse_many_vertices(len(knots) * steps // 3)
    places = np.interp(np.arange(steps * (len(knots) - 1) + 1) / steps, range(len(knots)), knots)
    return through_thirds(_flat(shape.points(places.tolist())))


def _chain(entity: Any) -> Floats:
    kind, given = entity.dxftype(), entity.dxf
    if kind == "LINE":
        return line(*_flat([given.start, given.end]))
    if kind in ("ARC", "CIRCLE"):
        angles = (given.start_angle, given.end_angle) if kind == "ARC" else (0, 360)
        radius = given.radius or 1e-9  # ezdxf takes no circle that is a point
        return _ellipse(
            ConstructionEllipse.from_arc(given.center, radius, given.extrusion, *angles)
        )
    return (_ellipse if kind == "ELLIPSE" else _spline)(entity.construction_tool())


def _count(entities: Iterable[Any], blocks: dict[str, int], depth: int = 0) -> int:
    """Entities and vertices with every block spelled out. `blocks` remembers those counted."""
    if depth > DEEPEST:
        raise InputError(f"Its blocks nest more than {DEEPEST} deep: explode them.")
    total = 0
    for entity in entities:
        if entity.dxftype() != "INSERT":
            total += len(entity) if entity.dxftype() in _POLYLINES else 1
            continue
        if (name := entity.dxf.name) not in blocks:
            blocks[name] = _count(entity.block() or (), blocks, depth + 1)
        total += entity.mcount * (1 + blocks[name])
    return total


def _shown(entity: Any, layers: dict[str, Any]) -> bool:
    layer, linetype = layers.get(entity.dxf.layer.lower()), entity.dxf.linetype
    if layer is not None and linetype.lower() == "bylayer":
        linetype = layer.dxf.linetype
    hidden = layer is not None and (layer.is_off() or layer.is_frozen())
    return not (hidden or entity.dxf.invisible or _CONSTRUCTION.match(linetype))


def _chains(entities: Iterable[Any], layers: dict[str, Any]) -> Iterator[Floats]:
    for entity in entities:
        kind = entity.dxftype()
        if kind not in ("INSERT", *_POLYLINES, *_CURVES) or not _shown(entity, layers):
            continue
        if kind in _CURVES:
            yield _chain(entity)
        elif kind in _POLYLINES:
            yield from _chains(entity.virtual_entities(), layers)
        else:
            for copy in entity.multi_insert() if entity.mcount > 1 else [entity]:
                yield from _chains(copy.virtual_entities(), layers)


def _unit(document: Any) -> tuple[float, list[str]]:
    """Metres, and a sentence if the file does not say."""
    code = document.header.get("$INSUNITS", 0) if document.dxfversion > "AC1009" else 0
    if 0 < code < len(units.METER_FACTOR) and (in_a_metre := units.METER_FACTOR[code]):
        return (0.0254 if code == units.IN else 1 / in_a_metre), []
    return 1e-3, ["It names no unit, and was read in millimetres: set its size if that is wrong."]


def read_dxf(path: Path) -> Drawing:
    """Text, dimensions, hatching, dashed lines and hidden layers are no part of the outline."""
    path.open("rb").close()  # ezdxf would report a file that it may not read as one of another kind
    try:
        document = readfile(path)
        layers = {layer.dxf.name.lower(): layer for layer in document.layers}
        if _count(document.modelspace(), {}) > MOST_ENTITIES:
            raise InputError(
                f"It has more than {MOST_ENTITIES} entities and vertices, copies of blocks "
                "included: delete all but the outline."
            )
        unit, notes = _unit(document)
        chains = [unit * chain for chain in _chains(document.modelspace(), layers)]
    except InputError:
        raise
    except (OSError, DXFError, StopIteration, ValueError, LookupError, TypeError, ArithmeticError):
        raise InputError("It is not DXF, or is damaged: export it again.") from None
    if not chains:
        raise InputError("Its model space has no solid lines, arcs or splines: draw the outline.")
    return cut(chains).noting(*notes)
