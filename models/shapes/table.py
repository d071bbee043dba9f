"""Vertices from CSV, as spreadsheets save it and as people type it."""

import csv
import re
import unicodedata

import numpy as np

from antinode.physics.arrays import Floats
from antinode.physics.errors import InputError

Row = tuple[int, list[str]]  # the line's number, and its cells
Column = tuple[int, float]  # where a coordinate stands, and its unit in metres

_SEPARATORS = ("\t", ";", "|", ",", " ")
_UNITS = {"": 1.0, "m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254, "inch": 0.0254}
_UNITS |= {"inches": 0.0254, "metres": 1.0, "meters": 1.0}
_HEADING = re.compile(r"([xy])(?:[\W_]*(?:coord|pos|val)[a-z]*)?(?:[\W_]+([^\W_]+))?\W*")
_NUMBER = re.compile(r"[-+]?(?:(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d+)?|nan|inf(?:inity)?)")
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_BRACKETED = re.compile(r"\s*[(\[]([^()\[\]]*)[)\]],?\s*")
_LINES_TO_JUDGE_BY = 200


def _rows(lines: list[str], separator: str) -> list[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    return [(line, cells) for line, cells in rows if any(cells)]


def _numbers_in(cells: list[str]) -> int:
    return sum(bool(_NUMBER.fullmatch(cell)) for cell in cells)


def _split(text: str) -> list[Row]:
    """By the separator that leaves the most rows with two numbers, and then with nothing else."""
    lines = unicodedata.normalize("NFKC", text).lower().replace("−", "-").splitlines()
    lines = [pair[1] if (pair := _BRACKETED.fullmatch(line)) else line for line in lines]
    lines = ["" if re.match(r"#\s", line) else line for line in lines]
    sample = [line for line in lines if line.strip()][:_LINES_TO_JUDGE_BY]

    def fit(separator: str) -> tuple[int, int]:
        points = [cells for _, cells in _rows(sample, separator) if _numbers_in(cells) >= 2]
        return len(points), sum(_numbers_in(cells) == sum(map(bool, cells)) for cells in points)

    return _rows(lines, max(_SEPARATORS, key=fit))


def _headed(rows: list[Row]) -> tuple[list[Column], list[Row]] | None:
    """The columns headed x and y, and the rows under them."""
    for at, (line, cells) in enumerate(rows[:_LINES_TO_JUDGE_BY]):
        matches = ((_HEADING.fullmatch(cell), index) for index, cell in enumerate(cells))
        found = sorted((match[1], index, match[2] or "") for match, index in matches if match)
        if [name for name, _, _ in found] != ["x", "y"]:
            continue
        _, indices, units = zip(*found, strict=True)
        body = [row for row in rows[at + 1 :] if row[1] != cells]
        under = [_cell(body[0][1], index).strip("()[]") for index in indices] if body else [""]
        if all(unit and unit in _UNITS for unit in under):
            units, body = tuple(under), body[1:]
        if unknown := [unit for unit in units if unit not in _UNITS]:
            raise InputError(f"Line {line} gives the unit {unknown[0]}: use m, cm, mm or in.")
        if any(_numbers_in(row[len(cells) :]) for _, row in body):
            return None
        return [(index, _UNITS[unit]) for index, unit in zip(indices, units, strict=True)], body
    return None


def _bare(rows: list[Row]) -> tuple[list[Column], list[Row]]:
    """The only two columns of numbers, and the rows from the first that has a number in them."""
    points = [cells for _, cells in rows if _numbers_in(cells) >= 2]
    numeric = sorted({i for row in points for i, cell in enumerate(row) if _NUMBER.fullmatch(cell)})
    if not numeric:
        return [], []
    if len(numeric) > 2:
        raise InputError(
            f"The rows hold {len(numeric)} columns of numbers, so x and y are ambiguous: head "
            "those two x and y, and separate them with semicolons if decimals have commas."
        )
    first = next(
        i for i, (_, row) in enumerate(rows) if _numbers_in([_cell(row, n) for n in numeric])
    )
    return [(index, 1.0) for index in numeric], rows[first:]


def _cell(row: list[str], index: int) -> str:
    return row[index] if index < len(row) else ""


def _refuse_ambiguous_marks(cells: list[tuple[int, str]]) -> None:
    """1,250 beside 0.5, or 1.250 beside 0,5, may be a thousand and more."""
    marked = [[(line, cell) for line, cell in cells if mark in cell] for mark in ",."]
    for own, other in (marked, marked[::-1]):
        if own and other and all(_GROUPED.fullmatch(cell) for _, cell in own):
            line, cell = own[0]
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
    columns, body = _headed(rows) or _bare(rows)
    while body and not _numbers_in(body[-1][1]) and sum(map(bool, body[-1][1])) == 1:
        if re.match(r"[-+.]?\d", "".join(body[-1][1])):
            break  # a point with the wrong separator
        body.pop()  # a note underneath
    if not body:
        raise InputError("It holds no points: give an x and a y on each line.")
    cells = [(line, _cell(row, index)) for line, row in body for index, _ in columns]
    for line, cell in cells:
        if not _NUMBER.fullmatch(cell) or not np.isfinite(float(cell.replace(",", "."))):
            found = f"“{cell[:40]}”" if cell else "an empty cell"
            raise InputError(f"Line {line} has {found} for a coordinate: give a finite number.")
    _refuse_ambiguous_marks(cells)
    values = np.array([float(cell.replace(",", ".")) for _, cell in cells])
    return values.reshape(-1, 2) * [unit for _, unit in columns]
