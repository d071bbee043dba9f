"""Vertices from CSV, as spreadsheets save it and as people type it."""

import csv
import re

import numpy as np

from antinode.physics.arrays import Floats
from antinode.physics.errors import InputError

Row = tuple[int, list[str]]  # the line's number, and its cells

_SEPARATORS = ("\t", ";", "|", ",", " ")
_UNITS = {"": 1.0, "m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254, "inch": 0.0254}
_UNITS |= {"inches": 0.0254, "metres": 1.0, "meters": 1.0}
_HEADING = re.compile(r"([xy])(?:[\W_]+(?:coord\w*|pos\w*))?(?:[\W_]+([^\W_]+))?\W*")
_NUMBER = re.compile(r"[-+]?(?:(?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d+)?|nan|inf(?:inity)?)", re.ASCII)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")


def _rows(lines: list[str], separator: str) -> list[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    return [(line, cells) for line, cells in rows if any(cells) and not cells[0].startswith("#")]


def _numbers_in(cells: list[str]) -> int:
    return sum(bool(_NUMBER.fullmatch(cell)) for cell in cells)


def _split(text: str) -> list[Row]:
    """By the separator that leaves the most rows with two numbers."""
    lines = text.lower().replace("−", "-").splitlines()

    def fit(separator: str) -> int:
        return sum(_numbers_in(cells) >= 2 for _, cells in _rows(lines[:200], separator))

    return _rows(lines, max(_SEPARATORS, key=fit))


def _columns(above: list[Row], body: list[Row]) -> list[tuple[int, float]]:
    """Where x and y stand, each with its unit in metres."""
    for line, cells in reversed(above):
        found = [(m, i) for i, cell in enumerate(cells) if (m := _HEADING.fullmatch(cell))]
        if sorted(m[1] for m, _ in found) == ["x", "y"]:
            if unknown := [m[2] for m, _ in found if (m[2] or "") not in _UNITS]:
                raise InputError(f"Line {line} gives the unit {unknown[0]}: use m, cm, mm or in.")
            if any(any(row[len(cells) :]) for _, row in body):
                break
            return [(i, _UNITS[m[2] or ""]) for m, i in sorted(found, key=lambda f: f[0][1])]
    numeric = sorted(
        {i for _, row in body for i, cell in enumerate(row) if _NUMBER.fullmatch(cell)}
    )
    if len(numeric) != 2:
        raise InputError(
            f"The rows hold {len(numeric)} columns of numbers, so x and y are ambiguous: head those "
            "two x and y, and separate them with semicolons if decimals have commas."
        )
    return [(index, 1.0) for index in numeric]


def _refuse_ambiguous_marks(cells: list[tuple[int, str]]) -> None:
    """1,250 beside 0.5, or 1.250 beside 0,5, may be a thousand and more."""
    marked = [[(line, cell) for line, cell in cells if mark in cell] for mark in ",."]
    if all(marked):
        for line, cell in min(marked, key=len):
            if _GROUPED.fullmatch(cell):
                raise InputError(
                    f"Line {line} has {cell}, which is ambiguous beside the other numbers: "
                    "use one decimal mark, and no thousands separator."
                )


def read_points(text: str) -> Floats:
    """(points, 2) in metres."""
    try:
        rows = _split(text)
    except csv.Error as error:
        raise InputError(f"It is not CSV ({error}): give an x and a y on each line.") from None
    first = next((i for i, (_, cells) in enumerate(rows) if _numbers_in(cells) >= 2), None)
    if first is None:
        raise InputError("It holds no points: give an x and a y on each line.")
    above = rows[:first]
    body = [row for row in rows[first:] if not above or row[1] != above[-1][1]]
    while not _numbers_in(body[-1][1]) and sum(map(bool, body[-1][1])) == 1:  # a note underneath
        body.pop()
    if above and _numbers_in(above[-1][1]) and _NUMBER.fullmatch(above[-1][1][0]):
        body.insert(0, above.pop())  # a first point with a slip in it is no title
    columns = _columns(above, body)
    cells = [(line, row[i] if i < len(row) else "") for line, row in body for i, _ in columns]
    for line, cell in cells:
        if not _NUMBER.fullmatch(cell) or not np.isfinite(float(cell.replace(",", "."))):
            found = f"“{cell[:40]}”" if cell else "an empty cell"
            raise InputError(f"Line {line} has {found} for a coordinate: give a finite number.")
    _refuse_ambiguous_marks(cells)
    values = np.array([float(cell.replace(",", ".")) for _, cell in cells])
    return values.reshape(-1, 2) * [unit for _, unit in columns]
