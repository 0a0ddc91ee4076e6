"""Who is listed, and with what: orphans, survivors, hidden programs, odd names, large ones."""
import contextlib
import os
import re
import shutil
import signal
import sys

import pytest

from live import (MILLISECOND, NOBODY, every_way, named, one_way, recording_ways, state_of,
                  wait_until, ways)

MEBIBYTE = 1 << 20


@contextlib.contextmanager
def lifeline():
    """An input that ends with the block."""
    reader, writer = os.pipe()
    with open(reader) as input, open(writer, "w"):
        yield input


def names_in(report):
    return sorted(process["name"] for process in report["processes"])


@recording_ways
def test_every_short_process_is_listed_under_its_parent(live):
    run = live.shell("crowd processes 200; exit")
    shell, crowd, *children = run.report["processes"]
    assert run.report["processes_complete"] and len(children) == 200
    assert (shell["name"], crowd["name"], crowd["parent"]) == ("sh", "crowd", shell["id"])
    for child in children:
        assert child["parent"] == crowd["id"] and child["birth_kind"] == "fork"
        assert re.fullmatch(rf"{child['pid']}-\d+\.\d{{9}}", child["id"])
        assert child["events"] > 0 and not child["alive"]
    assert len(run.stderr.splitlines()) < 40


@ways("basic-confined")
def test_polling_says_that_it_missed_some(live):
    run = live.run("crowd", "processes", "300")
    assert len(run.report["processes"]) < 301 and run.report["processes_complete"] is False
    assert run.time["cpu_discrepancy_ns"] > 0


@ways("none-user")
def test_no_collector_leaves_the_rest_unknown(live):
    run = live.run("spin", "20")
    assert run.time["wall_ns"] >= 19 * MILLISECOND <= run.time["cpu_ns"]
    assert run.time["active_ns"] is None and run.report["processes"] is None


@every_way
def test_an_orphans_time_is_counted(live):
    run = live.shell("(spin 50 &) | cat")
    assert run.time["cpu_ns"] >= 50 * MILLISECOND - MILLISECOND
    if live.collector in ("kernel", "events"):
        assert named(run.report, "spin")[0]["cpu_ns"] >= 40 * MILLISECOND


@every_way
def test_a_survivor_is_named_and_not_waited_for(live):
    script = "exec 3<&0; mkfifo fifo; spin <&3 >fifo 2>&- & read pid <fifo; echo $pid"
    with lifeline() as input:
        run = live.shell(script, stdin=input)
        pid = int(run.stdout)
        assert state_of(pid) != "Z"
    assert f"spin (pid {pid}, cpu " in run.warnings["still_running"]
    assert run.time["cpu_ns"] >= 20 * MILLISECOND
    if live.collector != "none":
        assert [each["pid"] for each in run.report["processes"] if each["alive"]] == [pid]
        assert named(run.report, "spin")[0]["cpu_ns"] >= 10 * MILLISECOND


def test_a_child_from_before_is_none_of_the_commands(live):
    script = 'exec 3<&0; cat <&3 >/dev/null 2>&1 & exec "$@"'
    with lifeline() as input:
        run = live.run("true", under=["sh", "-c", script, "sh"], stdin=input)
    assert names_in(run.report) == ["true"] and "still_running" not in run.warnings


def test_nothing_of_other_programs_is_kept(live):
    (live.folder / "bystander").symlink_to(shutil.which("sh"))
    run = live.start("spin")
    run.read_number()
    live.spawn("./bystander", "-c", "for i in 1 2 3; do ./bystander -c 'spin 10; :'; done").wait()
    run.finish()
    assert names_in(run.report) == ["spin"] and "bystander" not in run.report_path.read_text()


def test_exec_from_a_thread(live):
    run = live.run("exec_from_thread", live.programs / "spin", "60")
    process, = run.report["processes"]
    assert process["name"] == "spin" and not process["alive"]
    assert process["cpu_ns"] >= 40 * MILLISECOND
    assert "hidden_process" not in run.warnings and "still_running" not in run.warnings


@pytest.mark.parametrize("name, shown", [(b"a) b", "a) b"), (b"\x1b[2J\n\xff", r"\x1b[2J\x0a\xff")])
def test_odd_names(live, name, shown):
    os.symlink(live.programs / "spin", os.fsencode(live.folder) + b"/" + name)
    run = live.run(b"./" + name, "1", b"\xc3\x07\"\\", options=["--threads"])
    text = run.stderr.decode()
    assert not re.search("[\0-\x09\x0b-\x1f\x7f]", text)
    assert run.report["processes"][0]["name"][:4] == name[:4].decode()
    assert shown[:7] in text.partition("\n")[2]


@ways("kernel-root", "events-root", "events-user", "basic-user")
@pytest.mark.parametrize("mode", [0o4755, 0o111], ids=["setuid", "unreadable"])
def test_a_program_that_hides_from_inherited_records(live, mode):
    if live.who == "root" and mode == 0o111:
        pytest.skip("root can read any program")
    path = shutil.copy(shutil.which("sh"), live.folder / "secret")
    if os.geteuid() == 0:
        os.chown(path, NOBODY - 1, NOBODY - 1)
    elif mode == 0o4755:
        pytest.skip("needs root to give a program away")
    os.chmod(path, mode)
    run = live.start("./secret", "-c", "spin; spin 40")
    run.read_number()
    run.finish()
    assert run.report["processes"][0]["name"] == "secret"
    assert run.time["cpu_ns"] >= 60 * MILLISECOND
    assert run.time["active_high_ns"] >= 55 * MILLISECOND
    if live.collector != "basic" and not {"hidden_process", "unlisted_cpu"} & set(run.warnings):
        assert len(named(run.report, "spin")) == 2
    assert live.collector != "kernel" or not run.warnings


def test_a_large_process_is_followed_through_its_exit(live):
    run = live.run("hoard", "256")
    process, = run.report["processes"]
    assert run.report["resources"]["peak_memory_bytes"] >= 256 * MEBIBYTE
    assert process["cpu_ns"] >= 0.95 * run.time["cpu_ns"] and not process["alive"]
    assert "hidden_process" not in run.warnings


@one_way
def test_peak_memory_is_not_that_of_a_large_parent(live):
    run = live.run("true", under=["hoard", "128"])
    assert 0 < run.report["resources"]["peak_memory_bytes"] < 64 * MEBIBYTE


@ways("events-user")
def test_time_that_the_kernel_leaves_out_is_pointed_out(live):
    script = ("import signal, subprocess; signal.signal(signal.SIGCHLD, signal.SIG_IGN); "
              "subprocess.run(['spin', '200'])")
    run = live.run(sys.executable, "-IS", "-c", script)
    assert run.time["cpu_ns"] >= 200 * MILLISECOND or "uncounted_cpu" in run.warnings \
        or run.time["stolen_ns"]


@recording_ways
def test_lost_records_give_a_warning_and_wider_bounds(live):
    script = "echo $$; read go; ping_pong 30000; spin 5; echo 0; read go; exit 0"
    run = live.start("sh", "-c", script, options=["--cpus", str(min(os.sched_getaffinity(0)))])
    run.read_number()
    os.kill(run.pid, signal.SIGSTOP)
    wait_until(lambda: state_of(run.pid) == "T")
    run.process.stdin.write(b"\n")
    run.read_number()
    os.kill(run.pid, signal.SIGCONT)
    run.finish()
    assert "lost_records" in run.warnings and run.report["processes_complete"] is False
    assert run.time["active_high_ns"] >= 0.9 * run.time["cpu_ns"]
    assert run.time["active_high_ns"] > run.time["active_low_ns"]
    assert not any(process["alive"] for process in run.report["processes"])


def test_the_cost_of_recording_is_told(live):
    run = live.run("ping_pong", "5000", options=["--cpus", str(min(os.sched_getaffinity(0)))])
    notable = (run.time["observer_ns"] or 0) > max(0.02 * run.time["active_ns"], MILLISECOND)
    assert ("observer_cost" in run.warnings) == notable
    assert live.collector == "basic" or run.time["observer_ns"] > MILLISECOND
    assert run.report["resources"]["voluntary_switches"] + \
        run.report["resources"]["involuntary_switches"] >= 5000


@every_way
def test_a_saved_report_prints_the_same(live):
    for view in ([], ["--threads", "--explain"]):
        run = live.shell("spin 10 | crowd threads 3", options=view)
        assert live.spawn("walltally", "report", *view, "report.json").wait().stdout == run.stderr
