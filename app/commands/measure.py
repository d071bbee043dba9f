"""`antinode check` and `antinode bench`."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from rich.console import Console
from rich.table import Table

from antinode.app.commands.console import Json, report, tell
from antinode.physics.errors import InputError

# Group: a function, as "module:name", that yields `Check` rows.
CHECKS: dict[str, str] = {
    "piano": "antinode.models.piano.checks:checks",
    "membranes": "antinode.models.body.solver_checks:membranes",
    "union-jack": "antinode.models.body.solver_checks:union_jack",
    "plates": "antinode.models.body.solver_checks:plates",
    "sand": "antinode.models.plate.measurements:sand",
    "radiation": "antinode.models.plate.measurements:radiation",
    "timpani": "antinode.models.plate.measurements:timpani",
    "drum": "antinode.models.drum.measurements:checks",
    "tuner": "antinode.models.tuning.checks:checks",
}
# Group: a function, as "module:name", that yields `Timing` rows.
BENCHMARKS: dict[str, str] = {
    "piano": "antinode.models.piano.benchmarks:timings",
    "frames": "antinode.app.piano.frame_cost:timings",  # it takes the score
    "start": "antinode.app.process_cost:start_up",
    "memory": "antinode.app.process_cost:memory",
    "membranes": "antinode.models.body.solver_bench:membranes",
    "plates": "antinode.models.body.solver_bench:plates",
    "sand": "antinode.models.plate.measurements:timings",
    "drum": "antinode.models.drum.measurements:timings",
}


def _rows(known: Mapping[str, str], groups: tuple[str, ...], **given: object) -> Iterator[Any]:
    for group in groups:
        if group not in known:
            raise InputError(f"There is no group {group}: choose from {', '.join(known)}.")
    for group in groups or known:
        tell(f"Measuring: {group}")
        yield from resolve_name(known[group])(*([given[group]] if group in given else []))


def check(*groups: str, json: Json = False) -> int:
    """Run the physics checks, and print what is measured beside what is expected.

    Parameters
    ----------
    groups
        Run only these groups, such as piano.
    """
    rows = list(_rows(CHECKS, groups))
    passed = all(row.passed for row in rows)
    if json:
        checks = [asdict(row) | {"passed": row.passed} for row in rows]
        report({"checks": checks, "passed": passed}, as_json=True)
    else:
        table = Table("Check", "Measured", "Expected", "", box=None)
        for row in rows:
            verdict = "[green]ok" if row.passed else "[red]FAILED"
            table.add_row(row.name, f"{row.measured:.3g} {row.unit}", row.expected, verdict)
        Console().print(table)
    return 0 if passed else 1


def bench(*groups: str, score: Path = Path("demo"), json: Json = False) -> None:
    """Print speeds beside their baselines, both measured now.

    Parameters
    ----------
    groups
        Run only these groups, such as piano.
    score
        The MIDI file that plays while frames are timed.
    """
    from antinode.app.commands.piano import load_score

    rows = list(_rows(BENCHMARKS, groups, frames=load_score(score)))
    if json:
        report({"timings": [asdict(row) | {"ratio": row.ratio} for row in rows]}, as_json=True)
        return
    table = Table("What", "Cost", "Baseline", "Its cost", "Ratio", "Target", box=None)
    for row in rows:
        cost, baseline = (f"{value:.3g} {row.unit}" for value in (row.cost, row.baseline))
        target = "" if row.target is None else f"≤ {row.target:.3g}"
        table.add_row(row.name, cost, row.baseline_name, baseline, f"{row.ratio:.3g}", target)
    Console().print(table)
