"""Setups: a room with its outlines, parameters and camera, in one readable JSON file."""

import json
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np

from antinode.models.files import output_format, replacing
from antinode.models.parameters import Parameters
from antinode.physics.errors import InputError
from antinode.physics.modal.outline import Loop, Outline

VERSION = 1
LARGEST_SETUP = 50_000_000  # bytes: some 250,000 segments of outline
_VERSION_KEY = "antinode_setup"
_CAMERA_NUMBERS = ("azimuth", "elevation", "width", "height")
_ROW_OF_NUMBERS = re.compile(r"\[\n[-+0-9.e,\s]+\]")

Declared = TypeVar("Declared", bound=Parameters)
Option = TypeVar("Option")


@dataclass(frozen=True)
class Setup:
    """A room gives the first three fields, and the window the other two."""

    parameters: Mapping[str, Any] = field(default_factory=dict)
    outlines: tuple[Outline, ...] = ()
    options: Mapping[str, Any] = field(default_factory=dict)  # what the room shows, and how
    room: str = ""
    camera: Mapping[str, Any] = field(default_factory=dict)

    def parameters_of(self, kind: type[Declared]) -> Declared:
        """Those that the file leaves out take their defaults."""
        if unknown := sorted(self.parameters.keys() - kind.declarations().keys()):
            raise InputError(f"This room has no parameter {unknown[0]}. Correct or remove it.")
        return kind(**self.parameters)

    def option(self, name: str, default: Option, choices: Collection[Option] = ()) -> Option:
        """A value of the default's type, and among the choices if there are any."""
        value = self.options.get(name, default)
        kind = int | float if isinstance(default, float) else type(default)
        if not isinstance(value, kind) or (choices and value not in choices):
            raise InputError(f"The option {name} cannot be {value}. Correct or remove it.")
        return cast(Option, value)

    def checked_camera(self) -> dict[str, Any]:
        """The fields of a camera's pose."""
        try:
            x, y, z = map(float, self.camera["focus"])
            rest = {name: float(self.camera[name]) for name in _CAMERA_NUMBERS}
            if (
                np.isfinite([x, y, z, *rest.values()]).all()
                and min(rest["width"], rest["height"]) > 0
            ):
                return {"focus": (x, y, z), **rest}
        except (KeyError, TypeError, ValueError, OverflowError):
            pass
        raise InputError("Its camera is damaged. Correct or remove it.")


def write_setup(path: Path, setup: Setup) -> None:
    output_format(path, [".json"])
    content = {
        _VERSION_KEY: VERSION,
        "room": setup.room,
        "parameters": dict(setup.parameters),
        "options": dict(setup.options),
        "camera": dict(setup.camera),
        "outlines": [[_entry(loop) for loop in outline.loops] for outline in setup.outlines],
    }
    text = json.dumps(content, indent=2, ensure_ascii=False, allow_nan=False)
    with replacing(path) as draft:
        text = _ROW_OF_NUMBERS.sub(lambda row: json.dumps(json.loads(row[0])), text)
        draft.write_text(text + "\n", encoding="utf-8")


def read_setup(path: Path) -> Setup:
    try:
        if path.stat().st_size > LARGEST_SETUP:
            limit = f"{LARGEST_SETUP / 1e6:g} MB"
            raise InputError(f"{path} is larger than the {limit} allowed for a setup.")
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check the name.") from error
    try:
        content = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not a setup: it is not valid JSON ({error}).") from None
    version = content.get(_VERSION_KEY) if isinstance(content, dict) else None
    if not isinstance(version, int) or version < 1:
        raise InputError(f"{path} is not a setup. Open a file written by File > Save setup.")
    if version > VERSION:
        versions = f"its version is {version}, and this program reads up to {VERSION}"
        raise InputError(f"{path} comes from a newer Antinode: {versions}. Update Antinode.")
    try:
        tables = {name: {**content.get(name, {})} for name in ("parameters", "options", "camera")}
        outlines = tuple(_outline(loops) for loops in content.get("outlines", ()))
        return Setup(outlines=outlines, room=str(content["room"]), **tables)
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        cause = f"it has no {error.args[0]}" if isinstance(error, KeyError) else error
        raise InputError(f"{path} is damaged: {cause}. Correct it, or save it again.") from None


def _entry(loop: Loop) -> dict[str, Any]:
    """Each segment is x and y of the four points of a cubic Bézier curve, in metres."""
    corners = np.flatnonzero(loop.corners).tolist()
    return {"segments": loop.controls.reshape(-1, 8).tolist(), "corners": corners}


def _loop(entry: Mapping[str, Any]) -> Loop:
    segments = np.array(entry["segments"], float)
    if segments.ndim != 2 or segments.shape[1] != 8 or not np.isfinite(segments).all():
        raise ValueError("each segment of an outline needs eight numbers")
    return Loop(segments.reshape(-1, 4, 2), np.isin(np.arange(len(segments)), entry["corners"]))


def _outline(entries: list[Mapping[str, Any]]) -> Outline:
    outline = Outline(tuple(map(_loop, entries)))
    if not outline.loops or not outline.polygon.is_valid or not outline.area > 0:
        raise ValueError("an outline is empty or crosses itself")
    return outline
