"""The rows that `antinode check` and `antinode bench` print."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Check:
    """A figure computed now, and the limit that theory or a published table sets for it."""

    name: str
    measured: float
    limit: float
    unit: str = ""
    at_least: bool = False  # otherwise at most

    @property
    def passed(self) -> bool:
        return bool(self.measured >= self.limit if self.at_least else self.measured <= self.limit)

    @property
    def expected(self) -> str:
        return f"{'≥' if self.at_least else '≤'} {self.limit:g} {self.unit}".strip()


@dataclass(frozen=True)
class Timing:
    """A cost beside that of its baseline, both measured in the same run and the same unit."""

    name: str
    cost: float
    baseline_name: str
    baseline: float
    unit: str
    target: float | None = None  # the highest cost / baseline that is aimed for

    @property
    def ratio(self) -> float:
        return self.cost / self.baseline
