"""Runs one trial: as the right user, under a condition, and again if the hypervisor spoilt it."""
import contextlib
import os
import random
import shlex
import subprocess
import sys
import time
from pathlib import Path
from typing import Any, Callable, Optional, TypeVar

import conditions

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("WALLTALLY_BUILD", ROOT / "build")).resolve()
SHAPES = str(BUILD / "benchmarks" / "shapes")

COLLECTORS = ["kernel", "events", "basic"]
CONDITIONS = ["quiet", "crowded", "throttled", "frozen", "stopped"]
NOBODY = 65534
SHAPE_QUOTA = 0.4
HALT_SECONDS = 0.5

Result = TypeVar("Result")


def output_of(*command: str) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def is_unprivileged(tool: str) -> bool:
    return tool in ("events", "basic")


def as_user_of(tool: str, command: list[str]) -> list[str]:
    """The command, with no more rights than those who get that collector have."""
    if not is_unprivileged(tool):
        return command
    refusal = [str(BUILD / "tests" / "programs" / "without_perf")] if tool == "basic" else []
    return ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups", *refusal,
            *command]


def start(command: list[str], **how: Any) -> "subprocess.Popen[bytes]":
    # A group, not a session: the scheduler would give a new session its own share of the CPUs.
    return subprocess.Popen(command, preexec_fn=os.setpgrp, stdin=subprocess.DEVNULL,
                            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **how)


def expect_success(status: int, command: list[str]) -> None:
    if status != 0:
        raise SystemExit(f"failed with status {status}: {shlex.join(command)}")


def run_under(condition: str, command: list[str], quota_cpus: float, **how: Any) -> None:
    """The last three conditions hold up the measuring tool too, as a CI runner does."""
    halt: Optional[Callable[[int], None]] = None
    with contextlib.ExitStack() as stack:
        if condition == "crowded":
            stack.enter_context(conditions.neighbours(3))
        elif condition == "throttled":
            command = stack.enter_context(conditions.quota(quota_cpus)).around(command)
        elif condition == "frozen":
            group = stack.enter_context(conditions.freezer())
            command = group.around(command)
            halt = lambda _: conditions.freeze_for(group, HALT_SECONDS)  # noqa: E731
        elif condition == "stopped":
            halt = lambda pid: conditions.stop_group_for(pid, HALT_SECONDS)  # noqa: E731
        process = start(command, **how)
        if halt:
            time.sleep(random.uniform(0.08, 0.22))
            halt(process.pid)
        expect_success(process.wait(), command)


def machine_ticks() -> tuple[int, int]:
    """All the CPUs' time so far, and the part of it that the hypervisor stole."""
    ticks = [int(word) for word in Path("/proc/stat").read_text().split()[1:9]]
    return sum(ticks), ticks[7]


def without_steal(label: str, most_percent: float, measure: Callable[[], Result]) -> Result:
    """Starts again after much steal, since a quiet run was then not quiet, and is no truth."""
    while True:
        all_before, stolen_before = machine_ticks()
        result = measure()
        all_after, stolen_after = machine_ticks()
        steal = 100 * (stolen_after - stolen_before) / max(all_after - all_before, 1)
        if steal <= most_percent:
            return result
        print(f"{label}: {steal:.1f}% of the time was stolen; again", file=sys.stderr)
