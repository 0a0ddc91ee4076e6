"""A saved run with a made-up timeline of 100 ms, for the tests of the pictures."""
from made_reports import MS, phase, save


def process(pid, name, cpu_ms, parent=None, tids=None):
    threads = [{"id": f"t{tid}", "tid": tid, "name": name} for tid in tids or [pid]]
    return {"id": f"p{pid}", "pid": pid, "name": name, "parent": parent and f"p{parent}",
            "cpu_ns": cpu_ms * MS, "threads": threads}


def lane(tid, start_ms, states, *lengths_ms):
    return {"thread": f"t{tid}", "start_ns": start_ms * MS, "states": states,
            "lengths_ns": [length * MS for length in lengths_ms]}


def span(name, start_ms, length_ms, pid=10):
    return {"name": name, "pid": pid, "start_ns": start_ms * MS, "length_ns": length_ms * MS}


ACTIVITY = {
    "resolution_ns": 10 * MS,
    "lanes": [lane(10, 0, "RQB", 20, 20, 60), lane(11, 0, "Rq", 4, 6), lane(12, 60, "R", 30),
              lane(13, 60, "B", 40)],
    "pauses": {"longest": [span("young", 70, 5, pid=12)], "left_out": 3},
    "phases": {"longest": [span("Build", 0, 90), span("Parse", 10, 20)], "left_out": 0},
}

RUN = {
    "command": ["make", "a b"],
    "diagnosis": "Mostly ld.",
    "warnings": [{"code": "made_up", "message": "It is made up."}],
    "time": {"wall_ns": 100 * MS, "active_ns": 60 * MS, "idle_ns": 10 * MS,
             "contention_ns": 30 * MS, "stolen_ns": 0, "suspended_ns": 10 * MS},
    "suspensions": [{"start_ns": 45 * MS, "length_ns": 10 * MS, "cause": "frozen"}],
    "processes": [process(10, "make", 20), process(11, "cc", 4, parent=10),
                  process(12, "ld", 30, parent=10, tids=[12, 13])],
    "phases": [phase("Build", 90, phase("Parse", 20, worker_slots=3, workers=[
        {"index": 0, "wall_ns": 16 * MS}, {"index": 2, "wall_ns": 4 * MS}]))],
    "activity": ACTIVITY,
}


def saved_run(**changes):
    return save("run.json", "run", **{**RUN, **changes})
