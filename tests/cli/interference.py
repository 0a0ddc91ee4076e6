"""Measures, without walltally, what the machine does to a test, so that bounds can allow for it."""
import os
import threading
import time
from pathlib import Path
from typing import NamedTuple

import pytest

TICK_NS = 10**9 // os.sysconf("SC_CLK_TCK")


class Schedstat(NamedTuple):
    cpu_ns: int
    queued_ns: int
    turns: int


def need_schedstat():
    if not Path("/proc/self/schedstat").exists() or not schedstat().turns:
        pytest.skip("this kernel does not count waits for a CPU")


def schedstat(pid="thread-self"):
    return Schedstat(*map(int, Path(f"/proc/{pid}/schedstat").read_text().split()))


def machine_counters():
    rows = map(str.split, Path("/proc/stat").read_text().splitlines())
    return {row[0]: row[1:] for row in rows}


def machine_switches():
    return int(machine_counters()["ctxt"][0])


def stolen_ns():
    return int(machine_counters()["cpu"][7]) * TICK_NS


class Sentinel:
    """Once its block has ended, `held_ns` is the time lost to steal and to halts of the test.

    Its thread does nothing but sleep, and sums the lateness that no wait for a CPU explains.
    """

    PERIOD_NS = 4_000_000

    def __enter__(self):
        need_schedstat()
        self.held_ns = -stolen_ns()
        self.since_ns = time.monotonic_ns()
        self.finished = threading.Event()
        self.thread = threading.Thread(target=self.keep_watch)
        self.thread.start()
        return self

    def __exit__(self, *_):
        self.finished.set()
        self.thread.join()
        self.held_ns += stolen_ns()

    def keep_watch(self):
        last_ns, is_last = self.since_ns, False
        while not is_last:
            is_last = self.finished.wait(self.PERIOD_NS / 1e9)
            now_ns = time.monotonic_ns() - schedstat().queued_ns
            if now_ns - last_ns > 3 * self.PERIOD_NS:
                self.held_ns += now_ns - last_ns
            last_ns = now_ns
