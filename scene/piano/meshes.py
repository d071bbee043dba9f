"""The piano's parts merged into a few vertex arrays, and kept in the user's cache folder."""

import hashlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any
from zipfile import BadZipFile

import numpy as np
from platformdirs import user_cache_path

from antinode.models.files import replacing
from antinode.models.piano.parts import layout
from antinode.models.piano.parts.bodies import BODIES
from antinode.physics.arrays import Records
from antinode.physics.errors import AntinodeError
from antinode.physics.piano.action import dimensions
from antinode.physics.piano.scale import KEYS, Scale
from antinode.scene import materials as m
from antinode.scene import textures, theme
from antinode.scene.materials import Material

if TYPE_CHECKING:
    from antinode.models.piano.parts.shapes import Piece

VERTEX = np.dtype(
    [
        ("point", np.float32, 3),
        ("normal", np.float32, 3),
        ("albedo", np.float32, 3),  # linear
        ("surface", np.float32, 4),  # roughness, metallic, reflectance, and the row of `bones`
        ("grain", np.float32, 3),  # u, v, and the grain's number from 1; 0 for none
    ]
)

MATERIALS = {
    "lacquer": replace(m.LACQUER, reflectance=0.075),
    "satin black": Material("#151516", 0.5),
    "veneer": Material("#8a5028", 0.15, grain="wood"),
    "gold": m.GOLD_PAINT,
    "brass": replace(m.BRASS, roughness=0.28, metallic=0.85),
    "nickel": replace(m.STEEL, roughness=0.38, metallic=0.7),
    "copper": m.COPPER,
    "lead": Material("#8b9098", 0.6, metallic=0.5),
    "spruce": replace(m.SPRUCE, colour="#dcae6a", reflectance=0.02),
    "maple": m.MAPLE,
    "hornbeam": replace(m.MAPLE, colour="#ecd6ad"),
    "key wood": replace(m.MAPLE, colour="#e3c696"),
    "stained": Material("#221b16", 0.6),
    "walnut": replace(m.WALNUT, colour="#8a5634"),
    "bridge cap": Material("#3d2c1f", 0.6, reflectance=0.02),
    "ivory": m.IVORY,
    "ebony": m.EBONY,
    "felt": m.WHITE_FELT,
    "red felt": m.RED_FELT,
    "green felt": replace(m.RED_FELT, colour="#2c7350"),
    "underfelt": replace(m.RED_FELT, colour="#8c3150"),
    "leather": replace(m.RED_FELT, colour="#e0b450"),
}
_BOARD_GRAIN = np.radians(35)  # the spruce runs along the long bridge


def merged(pieces: Iterable["Piece"], bone: int | None = None) -> tuple[Records, np.ndarray]:
    """Vertices and triangles. Each piece follows its key's row of `bones`, or else row `bone`."""
    chunks, faces, count = [], [], 0
    for piece in pieces:
        material, points = MATERIALS[piece.material], np.asarray(piece.mesh.vertices)
        chunk = np.zeros(len(points), VERTEX)
        chunk["point"], chunk["normal"] = points, piece.mesh.vertex_normals
        chunk["albedo"] = np.square(theme.rgb(material.colour))
        row = piece.key if bone is None else bone
        chunk["surface"] = material.roughness, material.metallic, material.reflectance, row
        if material.grain:
            x, y, z = points.T
            along = (x + z + 1j * (y + 0.2 * z)) / textures.GRAINS[material.grain][1]
            if piece.material == "spruce":
                along *= np.exp(-1j * _BOARD_GRAIN) / 2.5
            elif piece.material == "veneer":
                along = (z + 1j * (x + y)) / 0.5
            number = np.full(len(points), list(textures.GRAINS).index(material.grain) + 1)
            chunk["grain"] = np.column_stack([along.real, along.imag, number])
        chunks.append(chunk)
        faces.append(np.asarray(piece.mesh.faces, np.int32) + count)
        count += len(points)
    return np.concatenate(chunks), np.vstack(faces)


def joined(batches: Iterable[tuple[Records, np.ndarray]]) -> tuple[Records, np.ndarray]:
    vertices, faces = zip(*batches, strict=True)
    starts = np.cumsum([0, *map(len, vertices[:-1])], dtype=np.int32)
    return np.concatenate(vertices), np.vstack([f + s for f, s in zip(faces, starts, strict=True)])


def _stored(batches: Mapping[str, tuple[Records, np.ndarray]]) -> dict[str, Any]:
    return {name: vertices for name, (vertices, _) in batches.items()} | {
        f"{name} faces": faces for name, (_, faces) in batches.items()
    }


def _instrument(scale: Scale, fine: bool) -> dict[str, Any]:
    from antinode.models.piano.parts import case, harp, keyboard
    from antinode.scene.piano.plan import bake

    wires, passes = layout.stringing(scale), 5 if fine else 3
    groups = {name: merged(parts) for name, parts in keyboard.all_keys(scale, fine).items()}
    groups |= {
        "case": merged(case.case(passes)),
        "lid": merged(case.lid(passes)),
        "stand": merged(case.stand(6 * passes)),
        "beams": merged(case.beams()),
        "pedal": merged([case.pedal()]),
        "plate": merged([*harp.fittings(wires, fine), *harp.plate(wires, passes)]),
        "soundboard": merged(harp.soundboard(wires, passes)),
    }
    from_above = ("case", "plate", "soundboard", "key", "hammer", "damper")
    colours, heights = bake(*joined(groups[name] for name in from_above), wires)
    return _stored(groups) | {"plan": colours, "heights": heights}


def _cutaway(scale: Scale) -> dict[str, Any]:
    from antinode.models.piano.parts import keyboard

    def bodies(parts: Mapping[str, list["Piece"]]) -> tuple[Records, np.ndarray]:
        return joined(merged(pieces, BODIES.index(body)) for body, pieces in parts.items())

    batches = {str(index): bodies(keyboard.one_key(index, scale)) for index in range(KEYS)}
    batches |= {"shared": bodies(keyboard.any_key()), "ends": merged(keyboard.string_ends())}
    return _stored(batches)


def _stamp(scale: Scale) -> str:
    """A hash of all that the meshes are made from."""
    here = Path(__file__)
    sources = [here, here.with_name("plan.py"), Path(m.__file__), Path(textures.__file__)]
    for module in (layout, dimensions):
        sources += sorted(Path(str(module.__file__)).parent.glob("*.py"))
    arrays = (scale.length, scale.outer_diameter, scale.strings, scale.strike_point)
    content = [path.read_bytes() for path in sources] + [array.tobytes() for array in arrays]
    return hashlib.sha256(b"".join(content)).hexdigest()[:16]


def load(kind: str, scale: Scale) -> dict[str, Any]:
    """The arrays of the `coarse` or `fine` instrument, or of the `cutaway`."""
    folder = user_cache_path("antinode") / "meshes"
    path = folder / f"{kind}-{_stamp(scale)}.npz"
    with suppress(OSError, ValueError, EOFError, BadZipFile), np.load(path) as stored:
        return dict(stored)
    arrays = _cutaway(scale) if kind == "cutaway" else _instrument(scale, kind == "fine")
    with suppress(OSError, AntinodeError):  # without a cache the next start is only slower
        folder.mkdir(parents=True, exist_ok=True)
        for stale in folder.glob(f"{kind}-*.npz"):
            stale.unlink()
        with replacing(path) as draft:
            np.savez(draft, **arrays)
    return arrays
