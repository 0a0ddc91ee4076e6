"""Real stops, freezes and quotas, on the test's own processes."""
import os
import signal
import time

import pytest

from live import MILLISECOND, cgroup, conditions, state_of, wait_until

HALT_SECONDS = 0.25
HALT_NS = int(HALT_SECONDS * 1e9)


def in_group(live, group, with_tool, *command):
    """Joins the cgroup as root would, since an ordinary user may not leave a cgroup v2."""
    if with_tool:
        return live.start(*command, around=group.around)
    run = live.start("sh", "-c", 'echo $$; read go; exec "$@"', "sh", *command)
    (group.folder / "cgroup.procs").write_text(str(run.read_number()))
    run.process.stdin.write(b"\n")
    return run


def work_on_and_finish(run, command):
    def cpu_ns():
        with open(f"/proc/{command}/schedstat") as counters:
            return int(counters.read().split()[0])

    enough_ns = cpu_ns() + 20 * MILLISECOND
    wait_until(lambda: cpu_ns() > enough_ns)
    return run.finish()


def check_halt(run, cause):
    assert run.time["suspended_ns"] > HALT_NS / 2
    assert run.time["active_low_ns"] <= run.time["wall_ns"] - 0.9 * HALT_NS
    assert run.time["active_high_ns"] >= 0.9 * run.time["cpu_ns"]
    assert cause in [suspension["cause"] for suspension in run.report["suspensions"]]


@pytest.mark.parametrize("with_tool", [True, False], ids=["group", "command"])
def test_a_stop(live, with_tool):
    run = live.start("spin")
    command = run.read_number()
    target = -run.pid if with_tool else command
    os.kill(target, signal.SIGSTOP)
    wait_until(lambda: state_of(command) == "T")
    time.sleep(HALT_SECONDS)
    os.kill(target, signal.SIGCONT)
    check_halt(work_on_and_finish(run, command), "stopped")


@pytest.mark.parametrize("with_tool", [True, False], ids=["both", "command"])
@pytest.mark.parametrize("version", [1, 2], ids=["v1", "v2"])
def test_a_freeze(live, version, with_tool):
    with cgroup(conditions.freezer(version)) as group:
        run = in_group(live, group, with_tool, "spin")
        command = run.read_number()
        group.set_frozen(True)
        wait_until(lambda: state_of(command) != "R")
        conditions.freeze_for(group, HALT_SECONDS)
        check_halt(work_on_and_finish(run, command), "frozen")


def test_a_stop_of_walltally_alone_takes_nothing_from_the_command(live):
    run = live.start("spin")
    command = run.read_number()
    os.kill(run.pid, signal.SIGSTOP)
    time.sleep(HALT_SECONDS)
    os.kill(run.pid, signal.SIGCONT)
    work_on_and_finish(run, command)
    assert run.time["suspended_ns"] < HALT_NS / 2


def test_a_command_that_ends_while_walltally_is_stopped(live):
    started_ns = time.monotonic_ns()
    run = live.start("spin")
    command = run.read_number()
    os.kill(run.pid, signal.SIGSTOP)
    run.process.stdin.write(b"\n")
    wait_until(lambda: state_of(command) == "Z")
    longest_ns = time.monotonic_ns() - started_ns
    time.sleep(HALT_SECONDS)
    os.kill(run.pid, signal.SIGCONT)
    run.finish()
    assert run.time["active_low_ns"] <= longest_ns
    assert live.collector == "basic" or run.time["wall_ns"] <= longest_ns


def test_a_sleep_through_a_stop_is_within_the_bounds(live):
    run = live.start("sh", "-c", "echo $$; exec sleep 0.4")
    command = run.read_number()
    wait_until(lambda: state_of(command) in "SZ")
    conditions.stop_group_for(run.pid, 0.15)
    assert run.finish().time["active_high_ns"] >= 350 * MILLISECOND


@pytest.mark.parametrize("with_tool", [True, False], ids=["both", "command"])
def test_a_quota(live, with_tool):
    with cgroup(conditions.quota(0.1)) as group:
        run = in_group(live, group, with_tool, "spin", "35").finish()
        counters = dict(map(str.split, (group.folder / "cpu.stat").read_text().splitlines()))
    if int(counters["nr_throttled"]) < 2:
        pytest.skip("the machine is too busy for the quota to be reached")
    assert run.report["machine"]["quota_cpus"] == 0.1
    assert run.time["throttled_ns"] > 0
    assert run.time["active_high_ns"] >= 32 * MILLISECOND
    assert run.time["active_ns"] < run.time["wall_ns"] - 50 * MILLISECOND


def test_a_neighbour_on_the_same_cpu(live):
    pin = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    neighbour = live.spawn(*pin, "spin")
    neighbour.read_number()
    run = live.run("spin", "100", under=pin)
    neighbour.wait()
    assert run.time["contention_ns"] > 0
    assert run.time["active_low_ns"] <= 1.2 * run.time["cpu_ns"] + 20 * MILLISECOND
    assert run.time["active_high_ns"] >= 0.9 * run.time["cpu_ns"]
