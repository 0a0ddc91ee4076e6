"""Writes made-up kernel traces, as text and as CTF. Times are in microseconds from second 100."""
import struct

from harness import report_of

START_NS = 100 * 10**9
US = 1000


def name_of(tid):
    return f"task{tid}" if tid else "swapper"


class Text:
    """A trace as ftrace prints it with record-tgid, or in another form."""

    def __init__(self, form="ftrace"):
        self.form = form
        self.lines = ["cpus=2"] if form == "trace-cmd" else []
        self.current = {}
        self.pids = {}
        self.names = {}

    def name(self, tid):
        return self.names.get(tid, name_of(tid))

    def event(self, time_us, cpu, event, fields):
        tid = self.current.get(cpu, 0)
        name, pid = self.name(tid), self.pids.get(tid, tid)
        time = f"{100 + time_us // 10**6}.{time_us % 10**6:06}"
        self.lines.append({
            "ftrace": f"{name:>16}-{tid:<7} ({pid:7}) [{cpu:03}] d..2. {time}: {event}: {fields}",
            "trace-cmd": f"{name:>16}-{tid:<5} [{cpu:03}] {time}: {event + ':':<21} {fields}",
            "perf": f"{name:>16} {pid:5}/{tid:<5} [{cpu:03}] {time}000: any:{event}: {fields}",
        }[self.form])
        return self

    def switch(self, time_us, cpu, leaver, state, comer):
        self.current[cpu] = leaver
        one, other = self.name(leaver), self.name(comer)
        fields = (f"prev_comm={one} prev_pid={leaver} prev_prio=120 prev_state={state} ==> "
                  f"next_comm={other} next_pid={comer} next_prio=-1")
        if self.form == "trace-cmd":
            fields = f"{one}:{leaver} [120] {state} ==> {other}:{comer} [-1]"
        self.event(time_us, cpu, "sched_switch", fields)
        self.current[cpu] = comer
        return self

    def wake(self, time_us, cpu, tid, event="sched_wakeup"):
        fields = f"comm={self.name(tid)} pid={tid} prio=120 target_cpu=000"
        if self.form == "trace-cmd":
            fields = f"{self.name(tid)}:{tid} [120] success=1 CPU:000"
        return self.event(time_us, cpu, event, fields)

    def fork(self, time_us, cpu, child):
        parent = self.current[cpu]
        return self.event(time_us, cpu, "sched_process_fork",
                          f"comm={self.name(parent)} pid={parent} "
                          f"child_comm={self.name(child)} child_pid={child}")

    def exit(self, time_us, cpu):
        tid = self.current[cpu]
        return self.event(time_us, cpu, "sched_process_exit",
                          f"comm={self.name(tid)} pid={tid} prio=120")

    def tick(self, time_us, cpu=0):
        return self.event(time_us, cpu, "hrtimer_cancel", "hrtimer=00000000a1b2c3d4")

    def line(self, text):
        self.lines.append(text)
        return self

    def text(self):
        return "".join(line + "\n" for line in self.lines)

    def report(self, *options, **keywords):
        return report_of("trace", *options, "-", input=self.text(), **keywords)


METADATA = """/* CTF 1.8 */
typealias integer { size = 32; align = 8; signed = false; } := u32;
typealias integer { size = 64; align = 8; signed = false; } := u64;
typealias integer { size = 64; align = 8; signed = true; } := s64;
trace { major = 1; minor = 8; byte_order = le; uuid = "00000000-0000-0000-0000-%(uuid)012d";
    packet.header := struct { u32 magic; }; };
env { domain = "%(domain)s"; tracer_name = "lttng-modules"; kernel_release = "%(kernel)s";
    tracer_major = 2; tracer_minor = 13; };
clock { name = monotonic; freq = 1000000; offset_s = 1500000000; };
typealias integer { size = 64; align = 8; signed = false; map = clock.monotonic.value; } := stamp;
stream {
    packet.context := struct { stamp timestamp_begin; stamp timestamp_end;
        u64 content_size; u64 packet_size; u64 events_discarded; u32 cpu_id; };
    event.header := struct { u32 id; stamp timestamp; };
};
event { name = "sched_switch"; id = 0; fields := struct {
    string _prev_comm; u32 _prev_tid; s64 _prev_state; string _next_comm; u32 _next_tid; }; };
event { name = "sched_process_exit"; id = 1; fields := struct { string _comm; u32 _tid; }; };
event { name = "timer_init"; id = 2; fields := struct { u32 _timer; }; };
"""


class Ctf:
    """A trace as LTTng writes it, with a stream for each CPU and a clock of 1 MHz."""

    def __init__(self, kernel="5.15.0", domain="kernel", uuid=1):
        self.metadata = METADATA % {"kernel": kernel, "domain": domain, "uuid": uuid}
        self.streams = {}
        self.waiting = {}

    def event(self, time_us, cpu, number, payload):
        stamp = START_NS // US + time_us
        record = struct.pack("<IQ", number, stamp) + payload
        self.waiting.setdefault(cpu, []).append((stamp, record))
        return self

    @staticmethod
    def task(tid):
        return name_of(tid).encode() + struct.pack("<xI", tid)

    def switch(self, time_us, cpu, leaver, state, comer):
        payload = self.task(leaver) + struct.pack("<q", state) + self.task(comer)
        return self.event(time_us, cpu, 0, payload)

    def exit(self, time_us, cpu, tid):
        return self.event(time_us, cpu, 1, self.task(tid))

    def tick(self, time_us, cpu=0):
        return self.event(time_us, cpu, 2, bytes(4))

    def end_packet(self, cpu, discarded=0):
        stamps, records = zip(*self.waiting.pop(cpu))
        body = b"".join(records)
        bits = 8 * (48 + len(body))
        head = struct.pack("<I5QI", 0xC1FC1FC1, min(stamps), max(stamps), bits, bits, discarded,
                           cpu)
        self.streams[cpu] = self.streams.get(cpu, b"") + head + body
        return self

    def write(self, folder):
        folder.mkdir(parents=True, exist_ok=True)
        for cpu in list(self.waiting):
            self.end_packet(cpu)
        (folder / "metadata").write_text(self.metadata)
        for cpu, stream in self.streams.items():
            (folder / f"channel0_{cpu}").write_bytes(stream)
        return folder


def threads_of(report):
    return [thread for process in report["processes"] for thread in process["threads"]]


def thread_of(report, tid):
    (thread,) = [thread for thread in threads_of(report) if thread["tid"] == tid]
    return thread


def microseconds(record, *names):
    return [record[name + "_ns"] / US for name in names]


def check_books(report):
    """Asserts every sum that the report of a whole trace promises."""
    trace = report["trace"]
    for thread in threads_of(report):
        parts = [thread[name + "_ns"]
                 for name in ("cumulative_cpu", "queued", "blocked", "suspended", "unknown")]
        assert min(parts) >= 0 and sum(parts) == thread["elapsed_ns"]
        assert 0 <= thread["cpu_ns"] <= thread["cumulative_cpu_ns"]
        assert sum(mode["self_ns"] for mode in thread["modes"]) == thread["cumulative_cpu_ns"]
    for cpu in trace["cpus"]:
        assert cpu["busy_ns"] + cpu["idle_ns"] + cpu["unknown_ns"] == trace["window_ns"]
    busy_ns = sum(cpu["busy_ns"] for cpu in trace["cpus"])
    assert busy_ns == sum(process["cumulative_cpu_ns"] for process in report["processes"])
    assert busy_ns == sum(mode["self_ns"] or 0 for mode in trace["modes"])
    return report
