"""Ways for a machine to take time away, applied only to processes that are started here."""
import contextlib
import os
import signal
import subprocess
import time
from pathlib import Path
from typing import Iterator, Optional, Sequence

QUOTA_PERIOD_US = 100_000


class Unavailable(Exception):
    """This machine or user cannot make that kind of cgroup."""


def hierarchy(controller: str) -> Optional[Path]:
    """The mount of a cgroup v1 controller, or for "" of cgroup v2."""
    for line in Path("/proc/self/mounts").read_text().splitlines():
        _, point, kind, options = line.split()[:4]
        if (kind == "cgroup" and controller in options.split(",")) or \
                (kind == "cgroup2" and not controller):
            return Path(point)
    return None


class Cgroup:
    """A cgroup of our own. It needs the file that it is to be controlled by."""

    def __init__(self, controller: str, control: str) -> None:
        root = hierarchy(controller)
        if root is None:
            raise Unavailable(f"no cgroup hierarchy has {control}")
        self.folder = root / f"walltally-test-{os.getpid()}-{time.monotonic_ns()}"
        self.control = self.folder / control
        try:
            self.folder.mkdir()
        except OSError as error:
            raise Unavailable(f"cannot make a cgroup in {root}: {error.strerror}") from error
        if not self.control.exists():
            self.remove()
            raise Unavailable(f"cgroups in {root} have no {control}")

    def around(self, command: Sequence[str]) -> list[str]:
        """The command, made to join this cgroup first."""
        return ["sh", "-c", 'echo $$ > "$0" && exec "$@"', str(self.folder / "cgroup.procs"),
                *command]

    def set_frozen(self, frozen: bool) -> None:
        words = ("THAWED", "FROZEN") if self.control.name == "freezer.state" else ("0", "1")
        self.control.write_text(words[frozen])

    def remove(self) -> None:
        for _ in range(500):
            with contextlib.suppress(OSError):  # busy until its last process has quite gone
                self.folder.rmdir()
                return
            time.sleep(0.01)
        self.folder.rmdir()


@contextlib.contextmanager
def quota(cpus: float) -> Iterator[Cgroup]:
    allowed_us = int(cpus * QUOTA_PERIOD_US)
    first_version = hierarchy("cpu") is not None
    group = Cgroup("cpu", "cpu.cfs_quota_us") if first_version else Cgroup("", "cpu.max")
    try:
        group.control.write_text(f"{allowed_us}" + ("" if first_version else f" {QUOTA_PERIOD_US}"))
        yield group
    finally:
        group.remove()


@contextlib.contextmanager
def freezer(version: Optional[int] = None) -> Iterator[Cgroup]:
    first_version = version == 1 or (version is None and hierarchy("") is None)
    group = Cgroup("freezer", "freezer.state") if first_version else Cgroup("", "cgroup.freeze")
    try:
        yield group
    finally:
        group.set_frozen(False)
        group.remove()


@contextlib.contextmanager
def neighbours(count: int) -> Iterator[None]:
    """Busy loops, which also end by themselves if this process is killed."""
    loop = ["sh", "-c", f"while kill -0 {os.getpid()}; do i=0; "
            "while [ $i -lt 50000 ]; do i=$((i + 1)); done; done"]
    loops = [subprocess.Popen(loop, stderr=subprocess.DEVNULL) for _ in range(count)]
    try:
        yield
    finally:
        for each in loops:
            each.kill()
            each.wait()


def freeze_for(group: Cgroup, seconds: float) -> None:
    group.set_frozen(True)
    time.sleep(seconds)
    group.set_frozen(False)


def stop_group_for(leader: int, seconds: float) -> None:
    os.killpg(leader, signal.SIGSTOP)
    time.sleep(seconds)
    os.killpg(leader, signal.SIGCONT)
