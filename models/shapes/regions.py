"""The body that a drawing shows: filled shapes painted over each other, or lines to cut along."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, islice

import numpy as np
import shapely
from scipy.sparse import coo_array, csgraph
from scipy.spatial import KDTree

from antinode.models.shapes.curves import ROUNDING, Curves, with_ends
from antinode.models.shapes.drawing import Drawing
from antinode.models.shapes.polygons import (
    checked_points,
    from_traced,
    refuse_many_loops,
    refuse_scribbles,
    sides_of,
)
from antinode.physics.arrays import Floats, Ints
from antinode.physics.errors import InputError
from antinode.physics.modal.outline import cross, line, norm

_MOST_LOOSE_ENDS = 200  # that are brought on to a line which they all but touch


@dataclass(frozen=True, eq=False)
class Fill:
    chains: list[Floats]  # of segments; each is closed with a line
    even_odd: bool  # otherwise a place is filled if the chains wind round it
    erases: bool


def size_of(chains: Sequence[Floats]) -> float:
    """About the longer side of the chains, if they are within the limits."""
    controls = np.concatenate(chains)
    if not np.isfinite(controls).all():
        raise InputError("One of its coordinates is not a finite number: export it again.")
    spread = np.concatenate([controls[:, 0], controls[:, 1:3].mean(axis=1), controls[:, 3]])
    return float(np.ptp(checked_points(spread, counted=len(controls)), axis=0).max())


def _faces(lines: shapely.Geometry) -> tuple[np.ndarray, shapely.Geometry]:
    """The areas that the lines divide the plane into, and the lines that bound none."""
    faces, bridges, loose, _ = shapely.polygonize_full([shapely.unary_union(lines)])
    return shapely.get_parts(faces), shapely.line_merge(shapely.union(bridges, loose))


def _multiline(lines: Sequence[Floats]) -> shapely.Geometry:
    return shapely.MultiLineString([shapely.linestrings(run) for run in lines])


def _windings(rings: list[Floats], places: Floats) -> Ints:
    """How often the rings wind round each place, counted along a ray to its right."""
    sides = sides_of(rings)
    far = np.column_stack([np.full(len(places), sides[..., 0].max()), places[:, 1]])
    rays = shapely.linestrings(np.stack([places, far], axis=1))
    place, side = shapely.STRtree(shapely.linestrings(sides)).query(rays)
    start, end = (sides[side] - places[place, None]).swapaxes(0, 1)
    upwards = (end[:, 1] > 0).astype(int) - (start[:, 1] > 0)
    return np.bincount(place, upwards * (upwards * cross(start, end) > 0), len(places)).astype(int)


def _filled(rings: list[Floats], even_odd: bool) -> shapely.Geometry:
    faces, _ = _faces(_multiline(rings))
    windings = _windings(rings, shapely.get_coordinates(shapely.point_on_surface(faces)))
    return shapely.union_all(faces[(windings % 2 if even_odd else windings) != 0])


def painted(fills: Sequence[Fill]) -> Drawing:
    """What is left covered when these have been painted in turn."""
    chains = [
        np.concatenate([chain, line(chain[-1, 3], chain[0, 0])])
        for fill in fills
        for chain in fill.chains
    ]
    refuse_many_loops(len(chains))
    size_of(chains)
    curves = Curves(chains)
    refuse_scribbles(curves.lines)
    rings, body = iter(curves.lines), shapely.Polygon()
    for erases, run in groupby(fills, lambda fill: fill.erases):
        areas = [_filled(list(islice(rings, len(fill.chains))), fill.even_odd) for fill in run]
        body = (shapely.difference if erases else shapely.union)(body, shapely.union_all(areas))
    return from_traced(body, curves.loop)


def _joined(chains: Sequence[Floats], gap: float) -> tuple[list[Floats], Floats]:
    """With ends that all but meet brought together; and the ends that meet no other."""
    ends = np.array([(chain[0, 0], chain[-1, 3]) for chain in chains]).reshape(-1, 2)
    # Ends in one cell of a fine grid are one already, which bounds the pairs among the rest.
    _, firsts, cells = np.unique(np.round(4 * ends / gap), True, True, axis=0)
    pairs = KDTree(ends[firsts]).query_pairs(gap, output_type="ndarray")
    links = coo_array((np.ones(len(pairs)), pairs.T), shape=(len(firsts), len(firsts)))
    groups = csgraph.connected_components(links, directed=False)[1][cells.ravel()]
    _, leaders, counts = np.unique(groups, return_index=True, return_counts=True)
    controls, lengths = np.concatenate(chains), np.array([len(chain) for chain in chains])
    starts, stops, after = controls[:, 0].copy(), controls[:, 3].copy(), np.cumsum(lengths)
    starts[after - lengths], stops[after - 1] = (
        ends[leaders[groups]].reshape(-1, 2, 2).swapaxes(0, 1)
    )
    return np.split(with_ends(controls, starts, stops), after[:-1]), ends[leaders[counts == 1]]


def _depths(faces: np.ndarray) -> Ints:
    """The fewest lines that have to be crossed to reach each face from outside."""
    rings, owners = shapely.get_rings(faces, return_index=True)
    sides = sides_of([shapely.get_coordinates(ring) for ring in rings])
    owners = np.repeat(owners, shapely.get_num_coordinates(rings) - 1)
    _, edges = np.unique(sides.sum(axis=1) @ np.array([1, 1j]), return_inverse=True)
    beyond = np.bincount(edges, owners)[edges].astype(int) - owners
    beyond[np.bincount(edges)[edges] == 1] = outside = len(faces)
    links = coo_array((np.ones(len(owners)), (owners, beyond)), shape=(outside + 1, outside + 1))
    steps = csgraph.shortest_path(links.tocsr(), directed=False, unweighted=True, indices=outside)
    return steps[:-1].astype(int)


def cut(chains: Sequence[Floats]) -> Drawing:
    """What a cutter leaves: a loop inside one other is a hole, and a loop inside that a part."""
    gap = ROUNDING * size_of(chains)
    joined, lone_ends = _joined(chains, gap)
    curves = Curves(joined)
    refuse_scribbles(curves.lines)
    lines = _multiline(curves.lines)
    if 0 < len(lone_ends) <= _MOST_LOOSE_ENDS:
        lines = shapely.snap(lines, shapely.multipoints(lone_ends), gap)
    faces, loose = _faces(lines)
    refuse_many_loops(len(faces))
    strays = [run for run in shapely.get_parts(loose) if run.length > 10 * gap]
    end = ""
    if strays:
        longest = shapely.get_coordinates(max(strays, key=shapely.length))[[0, -1]]
        apart = [norm(lone_ends - place).min(initial=np.inf) for place in longest]
        end = " near ({:.4g}, {:.4g}) m".format(*longest[np.argmin(apart)])
    if not len(faces):
        raise InputError(f"Its lines enclose nothing: close the gap{end}.")
    solid = faces[_depths(faces) % 2 == 1]
    body = shapely.union_all(solid)
    notes = [f"Lines that close no loop were left out; the longest ends{end}."] * bool(strays)
    if shapely.get_num_geometries(body) < len(solid):
        notes.append("Lines that run right across a part were not cut.")
    return from_traced(body, curves.loop).noting(*notes)
