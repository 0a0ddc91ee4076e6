"""Turns replayed runs into the figures by which the model is judged."""
from statistics import mean, median
from typing import Callable, Hashable, Iterable, NamedTuple, TypeVar

Key = TypeVar("Key", bound=Hashable)


class Run(NamedTuple):
    """The times are multiples of the truth."""
    name: str
    set: str
    collector: str
    condition: str
    wall: float
    active: float
    low: float
    high: float


class Figures(NamedTuple):
    """A cell is one program under one condition, and its error is the median of its runs'."""
    runs: int
    median_error: float  # over the cells
    worst_error: float
    worst_cell: str
    inside: float  # this and the next two are over the runs
    median_width: float
    mean_error: float
    wall_error: float  # the median error of taking wall time for the answer


def grouped(runs: Iterable[Run], key: Callable[[Run], Key]) -> dict[Key, list[Run]]:
    groups: dict[Key, list[Run]] = {}
    for run in runs:
        groups.setdefault(key(run), []).append(run)
    return groups


def figures_of(runs: list[Run]) -> Figures:
    cells = grouped(runs, lambda run: f"{run.name}, {run.condition}")
    errors = {name: median(run.active for run in cell) - 1 for name, cell in cells.items()}
    worst = max(errors, key=lambda name: abs(errors[name]))
    return Figures(
        runs=len(runs),
        median_error=median(abs(error) for error in errors.values()),
        worst_error=errors[worst],
        worst_cell=worst,
        inside=mean(run.low <= 1 <= run.high for run in runs),
        median_width=median((run.high - run.low) / run.active if run.active else float("inf")
                            for run in runs),
        mean_error=mean(abs(run.active - 1) for run in runs),
        wall_error=median(abs(median(run.wall for run in cell) - 1) for cell in cells.values()))


def faults_of(figures: Figures) -> dict[str, float]:
    """The figures that depend on the model, each turned so that more is worse."""
    faults = {"median error": figures.median_error, "worst error": abs(figures.worst_error),
              "truth outside": 1 - figures.inside, "median width": figures.median_width,
              "mean error": figures.mean_error}
    return {name: round(value, 5) for name, value in faults.items()}
