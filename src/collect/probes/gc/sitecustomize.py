"""Records CPython's collections for `walltally run --gc`, which puts this file on PYTHONPATH.

Each process appends records of four native 64-bit integers to python-PID.bin in this file's
folder: start and end on CLOCK_MONOTONIC, generation, and CPU time or -1. Two generations that
CPython does not have mark the start and the end of the process.

Every Python in the tree imports this, so it keeps to syntax that Python 2 can read.
"""
import gc
import os
import sys
import time
from os import close, getpid, write  # the program's own tests may replace those in os
from os import open as open_file
from struct import Struct

FOLDER = os.path.dirname(os.path.abspath(__file__))
APPEND = os.O_WRONLY | os.O_CREAT | os.O_APPEND
STARTED = -1
EXITED = -2

pack = Struct("4q").pack
records = bytearray()
interval_ns = 20 * 1000 * 1000  # between writes: a process that is killed loses no more than this
due_ns = 0
started_ns = 0
started_cpu_ns = 0


def flush():
    # type: () -> None
    """Keeps no file open, since the program may count or close its descriptors."""
    global due_ns
    due_ns = now_ns() + interval_ns
    data = bytes(records)
    del records[:]
    try:
        descriptor = open_file("%s/python-%d.bin" % (FOLDER, getpid()), APPEND, 0o644)
        try:
            write(descriptor, data)
        finally:
            close(descriptor)
    except OSError:
        pass


def on_collection(phase, details):
    # type: (str, dict[str, int]) -> None
    """The CPU clock costs a system call, which the young generation's short pauses cannot bear."""
    global started_ns, started_cpu_ns
    if phase == "start":
        started_ns = now_ns()
        if details["generation"]:
            started_cpu_ns = cpu_ns()
        return
    generation = details["generation"]
    used_ns = cpu_ns() - started_cpu_ns if generation else -1
    ended_ns = now_ns()
    records.extend(pack(started_ns, ended_ns, generation, used_ns))
    if ended_ns > due_ns:
        flush()


def mark(event):
    # type: (int) -> None
    records.extend(pack(now_ns(), now_ns(), event, -1))
    flush()


def on_start():
    # type: () -> None
    del records[:]  # after a fork these are the parent's
    mark(STARTED)


def on_exit():
    # type: () -> None
    global interval_ns
    interval_ns = 0  # collections go on while the interpreter shuts down
    mark(EXITED)


def watch():
    # type: () -> None
    import atexit

    exit_at_once = os._exit

    def _exit(status):
        # type: (int) -> None
        """Forked children, such as those of multiprocessing, end here and skip atexit."""
        on_exit()
        exit_at_once(status)

    on_start()
    os.register_at_fork(after_in_child=on_start)
    atexit.register(on_exit)
    setattr(os, "_exit", _exit)
    gc.callbacks.append(on_collection)


def step_aside():
    # type: () -> None
    """Leaves sys.path as it would have been, and imports the sitecustomize that this one hid."""
    sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != FOLDER]
    this = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ImportError as error:
        if getattr(error, "name", __name__) != __name__:
            raise
        sys.modules[__name__] = this


if hasattr(gc, "callbacks") and hasattr(time, "thread_time_ns"):
    now_ns = time.monotonic_ns
    cpu_ns = time.thread_time_ns
    watch()
step_aside()
