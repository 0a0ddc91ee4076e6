"""Locks, latency series and the malloc counter."""
import ctypes.util
import random

import pytest
from hosts import (ARCHIVE, COUNTER, LINK_SHARED, MS, by_name, compile_host, phases, read_channels,
                   report_of, reported, run, unsanitized)

FAMILY_BYTES = 87654321


def locks_of(report):
    return by_name(report["locks"]["by_name"])


def test_locks_are_unknown_until_enabled(tmp_path):
    assert report_of(tmp_path, "one_of_each_lock")["locks"] is None


def test_each_kind_of_lock_is_counted(tmp_path):
    report = report_of(tmp_path, "one_of_each_lock", WALLTALLY_LOCKS=1)
    locks = locks_of(report)
    assert {name: (lock["acquisitions"], lock["contentions"]) for name, lock in locks.items()} == {
        "own": (2, 1), "mutex": (2, 0), "table": (1, 0)}
    assert locks["own"]["wait_ns"] >= 1.9 * MS and locks["own"]["held_ns"] >= 0.9 * MS
    for key in ("acquisitions", "wait_ns", "held_ns"):
        assert report["locks"][key] == sum(lock[key] for lock in locks.values())


def test_a_contended_lock_has_a_wait(tmp_path):
    locks = locks_of(report_of(tmp_path, "contended_locks"))
    for name in ("mutex", "table"):
        assert locks[name]["contentions"] == 1 and locks[name]["wait_ns"] > 0


def test_a_condition_wait_is_not_held_time(tmp_path):
    report = report_of(tmp_path, "condition_wait")
    queue = locks_of(report)["queue"]
    assert (queue["acquisitions"], queue["wait_ns"]) == (1, 0)
    assert 1.9 * MS <= queue["held_ns"] <= phases(report)["whole"]["wall_ns"] - 10 * MS


def test_a_lock_taken_before_the_switch_is_not_counted(tmp_path):
    assert report_of(tmp_path, "enabled_while_held")["locks"]["held_ns"] == 0


def record(folder, samples):
    report = report_of(folder, "samples_from_input", input="".join(f"{n}\n" for n in samples))
    return report["latency"][0], report["printed"].split()


def test_series_merge_over_threads_to_within_a_thousandth(tmp_path):
    chance = random.Random(3)
    samples = [int(chance.lognormvariate(13, 2)) for _ in range(20000)]
    series, (count, tail_mean, score) = record(tmp_path, samples)
    samples.sort()
    assert (series["count"], series["total_ns"], series["min_ns"], series["max_ns"]) == (
        20000, sum(samples), samples[0], samples[-1])
    assert series["p50_ns"] == pytest.approx(samples[9999], rel=0.001)
    assert series["tail_mean_ns"] == pytest.approx(sum(samples[-200:]) / 200, rel=0.001)
    assert series["score"] == pytest.approx(100 * 50 * MS / series["tail_mean_ns"])
    assert (int(count), int(tail_mean)) == (20000, series["tail_mean_ns"])
    assert float(score) == pytest.approx(series["score"])


def test_no_value_is_too_large(tmp_path):
    largest = 2**63 - 1
    series, _ = record(tmp_path, [largest] * 9 + [0])
    assert (series["count"], series["max_ns"], series["min_ns"]) == (10, largest, 0)
    assert series["mean_ns"] == (9 * largest + 5) // 10


def test_the_percentile_of_nothing_is_unknown(tmp_path):
    series = report_of(tmp_path, "empty_series")["latency"][0]
    assert series["count"] == 0
    assert series["p50_ns"] is series["tail_mean_ns"] is series["max_ns"] is None


def test_paced_samples_equal_those_that_were_never_sent(tmp_path):
    series = by_name(report_of(tmp_path, "paced")["latency"])
    assert {**series["paced"], "name": ""} == {**series["by hand"], "name": ""}
    assert (series["vast"]["count"], series["vast"]["mean_ns"]) == (2**60, 2**59 + 1)


def test_frames_run_from_tick_to_tick(tmp_path):
    report = report_of(tmp_path, "frames")
    frames = report["latency"][0]
    assert frames["count"] == 4 and frames["min_ns"] >= 0.99 * MS
    assert frames["total_ns"] <= phases(report)["whole"]["wall_ns"] - 20 * MS


@pytest.fixture(scope="module", name="user")
def allocator_user(tmp_path_factory):
    return compile_host(tmp_path_factory.mktemp("host") / "user", "allocator_user.c",
                        "-D_GNU_SOURCE", "-fno-builtin", ARCHIVE)


def check_family(printed):
    """Starting a thread allocates a little too."""
    alone, threads = map(int, printed.split())
    assert alone == FAMILY_BYTES and 0 <= threads - 3 * FAMILY_BYTES < 10000


@unsanitized
@pytest.mark.parametrize("allocator", ["c", "jemalloc"])
def test_the_counter_sees_the_whole_family_on_any_allocator(tmp_path, user, allocator):
    below = ctypes.util.find_library(allocator) or pytest.skip(f"{allocator} is not installed")
    report = reported(tmp_path, user, LD_PRELOAD=f"{COUNTER} {below}")
    check_family(report["printed"])
    assert report["allocation"]["source"] == "malloc" and report["allocation"]["count"] >= 32


@unsanitized
def test_the_counter_can_be_linked(tmp_path):
    host = compile_host(tmp_path / "user", "allocator_user.c", "-D_GNU_SOURCE", "-fno-builtin",
                        COUNTER, *LINK_SHARED)
    check_family(run(host).stdout)


@unsanitized
def test_a_forked_child_counts_apart(tmp_path, user):
    run(user, LD_PRELOAD=COUNTER, WALLTALLY_CHANNEL=tmp_path)
    report, _ = read_channels(tmp_path)
    assert 0 <= report["allocation"]["bytes"] - 5 * FAMILY_BYTES < 100000


@unsanitized
def test_a_hosts_own_count_overrides_the_counter(tmp_path, user):
    report = reported(tmp_path, user, "own", LD_PRELOAD=COUNTER)
    assert report["allocation"] == {"bytes": 5, "count": None, "source": "program"}


@unsanitized
def test_the_counter_works_in_a_program_without_the_library(tmp_path):
    assert run("sh", "-c", "echo b a | tr ' ' '\\n' | sort", LD_PRELOAD=COUNTER,
               WALLTALLY_CHANNEL=tmp_path).stdout == "a\nb\n"
    report, processes = read_channels(tmp_path)
    assert report["allocation"]["bytes"] > 0 and len(processes) >= 3


@pytest.mark.parametrize("word", ["0", "off", "no", "false"])
def test_a_word_for_off_does_not_switch_locks_on(tmp_path, word):
    assert report_of(tmp_path, "recursion", WALLTALLY_LOCKS=word)["locks"] is None
