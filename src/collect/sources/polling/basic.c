/* The collector "basic": polled counters, which need no privilege and no perf_event_open(). */
#include "base/memory.h"
#include "collect/sources/polling/poller.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

/* The two clocks behind a process's total and its threads' differ by less than this. */
#define ROUNDING_NS (100 * MICROSECOND)

struct basic_source {
	struct source source;
	int cpus;
	struct poller poller;
};

static struct poller *poller_of(struct source *source)
{
	return &((struct basic_source *)source)->poller;
}

static void begin(struct source *source, const struct subject *subject)
{
	poller_begin(poller_of(source), subject, ((struct basic_source *)source)->cpus);
}

static bool tick(struct source *source, int64_t now_ns)
{
	return poller_poll(poller_of(source), now_ns);
}

static void settle(struct source *source)
{
	poller_settle(poller_of(source));
}

static void finish(struct source *source)
{
	struct poller *poller = poller_of(source);
	struct report *report = poller->subject->report;
	int64_t unseen_ns = poller->subject->evidence->cpu_ns;

	poller_finish(poller);
	if (poller->subject->lists_processes) {
		report->processes =
			tally_arena_allocate(&report->arena, sizeof(*report->processes));
		poller_list(poller, &report->arena, report->processes);
		LIST_EACH(process, report->processes)
			unseen_ns -= process->cpu_ns;
		/* An id that came and went was another program's, if no CPU time went with it. */
		report->processes_complete = !poller->census.missed_some || unseen_ns < ROUNDING_NS;
	}
	poller_release(poller);
}

static void close_source(struct source *source)
{
	free(source);
}

static const struct source_calls calls = {
	.begin = begin,
	.tick = tick,
	.settle = settle,
	.finish = finish,
	.close = close_source,
};

int basic_source_open(const cpu_set_t *cpus, struct source **source, struct error *error)
{
	struct basic_source *basic;
	struct schedstat ours;

	if (!proc_is_ours())
		return FAIL(error, -ENOENT, "/proc is not mounted for this PID namespace");
	if (!proc_read_schedstat(getpid(), &ours) || ours.turns == 0)
		return FAIL(error, -ENOTSUP,
			    "the kernel does not count waits in /proc/PID/schedstat: it needs "
			    "CONFIG_SCHED_INFO");
	basic = tally_allocate(1, sizeof(*basic));
	basic->source = (struct source){ .calls = &calls, .polls = true };
	basic->cpus = CPU_COUNT(cpus);
	*source = &basic->source;
	return 0;
}
