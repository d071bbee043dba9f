"""Filling an outline with well-shaped triangles, curved where the outline is."""

from dataclasses import dataclass

import numpy as np
import pythoncdt as cdt
import shapely

from antinode.physics.arrays import Bools, Floats, Ints
from antinode.physics.errors import InputError
from antinode.physics.modal.border import Border
from antinode.physics.modal.mesh import Mesh, determinant
from antinode.physics.modal.outline import Outline, norm

MOST_TRIANGLES = 8000  # that an outline's detail may call for, beyond those that fill its area
_SMALLEST_ANGLE = np.radians(24.0)
_MOST_SWERVE = np.radians(24.0)  # of an arc from its chord: a circle has eight arcs or more
_MOST_MISFIT = 3e-4  # of the spacing
_FINEST = 2e-3  # of the spacing: shorter arcs follow no further detail
_SLIVER = 1e-4  # of the spacing: shorter edges are not split to improve a triangle
_LEAST_JACOBIAN = 0.2  # in a curved element, beside that of the straight one
_ROUNDS = 24
_SMOOTHING_PASSES = 3


class TooNarrowError(InputError):
    """A place on the outline that no mesh of a sensible size can follow."""

    def __init__(self, place: Floats) -> None:
        super().__init__(place)
        self.place = place

    def __str__(self) -> str:
        x, y = self.place
        return (
            f"The outline is too narrow or too intricate near ({x:.6g}, {y:.6g}) m to be solved: "
            "widen the neck, gap or spike there, or simplify it."
        )


@dataclass(frozen=True, eq=False)
class Triangulation:
    """Anticlockwise triangles on the border's vertices, which come first, and inner ones."""

    border: Border
    inner: Floats
    triangles: Ints

    @property
    def points(self) -> Floats:
        return np.vstack([self.border.points, self.inner])

    def mesh(self) -> Mesh:
        return Mesh.joining(self.points, self.triangles, self.border.arcs, self.border.bends)


def delaunay(points: Floats, edges: Ints) -> cdt.Triangulation:
    """An unfinished constrained Delaunay triangulation."""
    rule = cdt.IntersectingConstraintEdges.NOT_ALLOWED
    triangulation = cdt.Triangulation(cdt.VertexInsertionOrder.AUTO, rule, 0.0)
    triangulation.insert_vertices(np.ascontiguousarray(points))
    triangulation.insert_edges(np.ascontiguousarray(edges, dtype=np.uintc))
    return triangulation


def crossing_arcs(border: Border) -> Bools:
    """The arcs whose chords meet another's, or pass on the wrong side of a whole hole."""
    rings = shapely.linearrings(border.points, indices=border.loops)
    crossing = np.zeros(len(border), bool)
    if not shapely.is_valid(
        shapely.polygons(rings[0], holes=rings[1:] if len(rings) > 1 else None)
    ):
        samples = border.sampled(np.linspace(0, 1, 9))
        hulls = shapely.convex_hull(shapely.linestrings(samples))
        first, second = shapely.STRtree(hulls).query(hulls, predicate="intersects")
        following = border.following
        apart = (first != second) & (following[first] != second) & (following[second] != first)
        crossing[first[apart]] = True
        if not crossing.any():
            return border.curved | ~border.curved.any()
    return crossing


def _following_curves(border: Border, spacing: float, order: int) -> Border:
    """Cut arcs until each is close to a gentle polynomial."""
    for _ in range(_ROUNDS):
        parts = np.ceil(border.swerve / _MOST_SWERVE).clip(1, 3).astype(int)
        parts[(parts == 1) & (border.misfit(max(order, 5)) > _MOST_MISFIT * spacing)] = 2
        parts[border.lengths < _FINEST * spacing] = 1
        if parts.max() == 1 or len(border) > MOST_TRIANGLES:
            break
        border = border.divided(parts)
    return border


def _refined(border: Border, spacing: float, most: int) -> Triangulation:
    """Delaunay refinement; vertices that it adds on chords are moved out to the outline."""
    work = delaunay(border.points, border.arcs)
    outside = work.collect_outer_triangles_and_holes()
    by_area, by_angle = cdt.RefinementCriterion.LARGEST_AREA, cdt.RefinementCriterion.SMALLEST_ANGLE
    for criterion, threshold in ((by_area, spacing**2 / 2), (by_angle, _SMALLEST_ANGLE)):
        work.refine_triangles(most, criterion, threshold, outside, _SLIVER * spacing)
    work.finalize_triangulation(outside)
    points = work.vertices_array().view(float).reshape(-1, 2)
    found = work.triangles_array()
    triangles = found["vertices"].astype(int)
    if len(triangles) > most:
        raise TooNarrowError(_busiest(points[triangles].mean(axis=1)))

    open_sides = found["neighbors"] == cdt.NO_NEIGHBOR
    onward = dict(zip(triangles[open_sides], np.roll(triangles, -1, 1)[open_sides], strict=True))
    count, pairs = len(border), []
    for arc in range(count):
        vertex = onward[arc]
        while vertex >= count:
            pairs.append((arc, vertex))
            vertex = onward[vertex]
    arcs, added = np.array(pairs, dtype=int).reshape(-1, 2).T
    if len(arcs):
        fractions = norm(points[added] - points[arcs]) / norm(border.chords[arcs])
        border, numbers = border.cut(arcs, fractions)
    else:
        numbers = np.arange(count)
    inner = np.setdiff1d(triangles, np.append(np.arange(count), added))
    renumbered = np.zeros(len(points), int)
    renumbered[np.append(np.arange(count), added)] = numbers
    renumbered[inner] = len(border) + np.arange(len(inner))
    return Triangulation(border, points[inner], renumbered[triangles])


def _busiest(centres: Floats) -> Floats:
    """A point in the thick of the triangles."""
    cells = np.floor(16 * (centres - centres.min(axis=0)) / np.ptp(centres, axis=0).max()) @ [17, 1]
    crowd = centres[cells == np.bincount(cells.astype(int)).argmax()]
    return crowd[norm(crowd - np.median(crowd, axis=0)).argmin()]


def _qualities(points: Floats, triangles: Ints) -> Floats:
    """1 for an equilateral triangle, 0 for a flat one, negative for one turned over."""
    sides = points[np.roll(triangles, -1, axis=1)] - points[triangles]
    return 2 * np.sqrt(3) * determinant(sides[:, :2]) / np.sum(sides**2, axis=(1, 2))


def _smoothed(plain: Triangulation) -> Triangulation:
    """Move inner vertices to the middle of their neighbours, unless that spoils a triangle."""
    points, triangles, fixed = plain.points, plain.triangles, len(plain.border)
    owners, neighbours = triangles.ravel(), np.roll(triangles, 1, axis=1).ravel()
    floor = np.minimum(_qualities(points, triangles), 0.6)
    for _ in range(_SMOOTHING_PASSES):
        sums = [np.bincount(owners, points[neighbours, axis]) for axis in range(2)]
        moved = np.column_stack(sums) / np.bincount(owners)[:, None]
        moved[:fixed] = points[:fixed]
        spoiled = triangles[_qualities(moved, triangles) < floor]
        moved[spoiled] = points[spoiled]
        if (_qualities(moved, triangles) > floor / 2).all():
            points = moved
    return Triangulation(plain.border, points[fixed:], triangles)


def folded(mesh: Mesh) -> Bools:
    """The elements that their curved sides pinch or turn inside out."""
    ratios = determinant(mesh.jacobians(6, sides=True)) / determinant(mesh.affine)[:, None]
    return ~(ratios.min(axis=1) > _LEAST_JACOBIAN)


def arcs_of(triangulation: Triangulation, elements: Bools) -> Bools:
    """The arcs that end at a vertex of these elements."""
    touched = np.isin(np.arange(len(triangulation.border)), triangulation.triangles[elements])
    return touched | touched[triangulation.border.following]


def triangulate(
    outline: Outline, spacing: float, order: int, singular: Bools | None = None
) -> Triangulation:
    """Triangles about `spacing` across, and smaller where the outline's detail needs it."""
    most = MOST_TRIANGLES + int(6 * outline.area / spacing**2)
    border = _following_curves(Border.spaced(outline, spacing), spacing, order)
    for _ in range(_ROUNDS):
        trouble = crossing_arcs(border)
        if not trouble.any():
            result = _refined(border, spacing, most)
            moved = len(result.border) > len(border) and border.curved.any()
            border = result.border
            flat = _qualities(result.points, result.triangles) < (0.3 if moved else 1e-9)
            if moved and flat.any() and _ < _ROUNDS // 4:
                continue
            result = _smoothed(result)
            bad = folded(result.mesh()) | ~(_qualities(result.points, result.triangles) > 1e-9)
            if not bad.any():
                return result
            trouble = arcs_of(result, bad)
        place = border.points[trouble][0] if trouble.any() else border.points[0]
        trouble = trouble & border.curved
        if not trouble.any() or len(border) > most:
            break
        border = border.divided(1 + trouble)
    raise TooNarrowError(place)
