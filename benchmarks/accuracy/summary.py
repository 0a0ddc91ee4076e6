"""Turns the trials of the accuracy benchmark into tables."""
from statistics import mean, median
from typing import Iterable, NamedTuple

from running import COLLECTORS, CONDITIONS

TOOLS = [*COLLECTORS, "hyperfine"]

# Fixed arithmetic takes more or less time as the CPU itself drifts.
DRIFT = {"cpu": 0.0, "fixed": 0.05, "extra": 0.0}


class Trial(NamedTuple):
    """One run, in seconds."""
    kind: str
    name: str
    tool: str
    condition: str
    wall: float
    active: float
    low: float
    high: float
    cpu: float


Truths = dict[tuple[str, str], float]


def select(trials: Iterable[Trial], **wanted: str) -> list[Trial]:
    return [trial for trial in trials
            if all(getattr(trial, key) == value for key, value in wanted.items())]


def truths_of(trials: list[Trial]) -> Truths:
    quiet = select(trials, condition="quiet")
    return {(each.kind, each.name): median(trial.wall for trial in
                                           select(quiet, kind=each.kind, name=each.name))
            for each in quiet}


def error_of(trial: Trial, truths: Truths) -> float:
    return trial.active / truths[trial.kind, trial.name] - 1


def holds_truth(trial: Trial, truths: Truths) -> bool:
    truth, drift = truths[trial.kind, trial.name], DRIFT[trial.kind]
    return trial.low <= truth * (1 + drift) and trial.high >= truth * (1 - drift)


def errors_by_name(trials: list[Trial], truths: Truths) -> dict[str, float]:
    return {name: median(error_of(trial, truths) for trial in select(trials, name=name))
            for name in dict.fromkeys(trial.name for trial in trials)}


def row_for(trials: list[Trial], truths: Truths) -> str:
    name, worst = max(errors_by_name(trials, truths).items(), key=lambda pair: abs(pair[1]))
    typical = median(abs(error_of(trial, truths)) for trial in trials)
    row = f"{len(trials)} | {typical:.1%} | {worst:+.1%} {name}"
    if trials[0].tool not in COLLECTORS:
        return row + " | |"
    width = median((trial.high - trial.low) / trial.active for trial in trials)
    inside = f"{mean(holds_truth(trial, truths) for trial in trials):.1%}"
    return row + f" | {'' if trials[0].condition == 'quiet' else inside} | {width:.1%}"


def print_details(trials: list[Trial], truths: Truths) -> None:
    for name, error in errors_by_name(trials, truths).items():
        runs = select(trials, name=name)
        low, high = (median(getattr(run, end) for run in runs) / truths[runs[0].kind, name] - 1
                     for end in ("low", "high"))
        print(f"    {name:15} {error:+7.1%} ({low:+.1%} to {high:+.1%})")


def summarise(trials: list[Trial], details: bool) -> None:
    truths = truths_of(trials)
    trials = trials + [trial._replace(tool="user+system", active=trial.cpu)
                       for trial in select(trials, tool="hyperfine")]
    for kind in dict.fromkeys(trial.kind for trial in trials):
        print(f"\n{kind}:\n| Tool | Condition | Runs | Median error | Worst shape "
              "| Truth inside | Median width |\n" + "|---" * 7 + "|")
        for tool in TOOLS + ["user+system"]:
            for condition in CONDITIONS:
                chosen = select(trials, kind=kind, tool=tool, condition=condition)
                if chosen:
                    print(f"| {tool} | {condition} | {row_for(chosen, truths)} |")
                if chosen and details:
                    print_details(chosen, truths)
