"""One made-up history of collections, as each runtime would log it."""
import datetime
import random
from typing import NamedTuple

START = datetime.datetime(2025, 3, 11, 9, 14, 2)


class Event(NamedTuple):
    id: int
    end_s: float
    ms: float

    @property
    def start_s(self):
        return self.end_s - self.ms / 1000


def history(seed=1, count=12, period_s=2.0):
    chance = random.Random(seed)
    return [Event(i, (i + 1) * period_s, chance.randrange(200, 4000) / 100) for i in range(count)]


def date(seconds):
    return (START + datetime.timedelta(seconds=seconds)).isoformat(timespec="milliseconds")


def unified(event, decorators=None):
    decorators = decorators or f"[{event.end_s:.3f}s][info][gc]"
    return (f"{decorators} GC({event.id}) Pause Young (Normal) (G1 Evacuation Pause) "
            f"88M->21M(256M) {event.ms:.3f}ms\n")


def unified_with_dates(event):
    return unified(event, f"[{date(event.end_s)}+0000]")


def graal(event):
    return (f"[{event.end_s:.3f}s] GC({event.id}) Pause Incremental GC (Collect on allocation) "
            f"24.50M->4.00M {event.ms:.3f}ms\n")


def jdk8(event):
    return (f"{event.start_s:.3f}: [GC (Allocation Failure) [PSYoungGen: 655K->72K(762K)] "
            f"783K->202K(2513K), {event.ms / 1000:.7f} secs]\n")


def node(event):
    return (f"[31:0x6b4e2a0] {event.end_s * 1000:8.0f} ms: Scavenge 12.0 (21.5) -> 9.7 (22.2) MB, "
            f"{event.ms:.2f} / 0.00 ms  (average mu = 0.871, current mu = 0.642) task;\n")


def go(event):
    return (f"gc {event.id + 1} @{event.start_s:.3f}s 4%: 0+0+{event.ms:.3f} ms clock, "
            "0.035+0.10/0.13/0.63+0.072 ms cpu, 3->4->2 MB, 4 MB goal, 2 P\n")


def openj9(event):
    first = 2 + 10 * event.id
    return (f'<exclusive-start id="{first}" timestamp="{date(event.start_s)}" intervalms="2000">\n'
            f'</exclusive-start>\n<gc-start id="{first + 3}" type="scavenge">\n</gc-start>\n'
            f'<exclusive-end id="{first + 9}" timestamp="{date(event.end_s)}" '
            f'durationms="{event.ms:.3f}" />\n')


BANNERS = {
    unified: "[0.004s][info][gc] Using G1\n",
    unified_with_dates: f"[{date(0)}+0000] Using G1\n",
    openj9: f'<initialized id="1" timestamp="{date(0)}">\n</initialized>\n',
    jdk8: "CommandLine flags: -XX:+UseParallelGC\n",
    graal: "", node: "", go: "",
}


def lines_of(form, events):
    return [BANNERS[form], *map(form, events)]
