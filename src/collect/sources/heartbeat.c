/* Finds the lateness that a thread's own waiting and working do not explain. */
#include "collect/sources/heartbeat.h"

#include "collect/launch/witness.h"
#include "os/clock.h"

#include <fcntl.h>
#include <signal.h>

/* A hypervisor can take this long to wake an idle CPU, and that is no halt. */
#define SHORTEST_HALT_NS (20 * MILLISECOND)

int pulse_open(void)
{
	return open("/proc/thread-self/schedstat", O_RDONLY | O_CLOEXEC);
}

static int64_t queued_ns(int schedstat)
{
	struct schedstat counters;
	char text[96];

	if (!tally_proc_reread(schedstat, text, sizeof(text)) ||
	    !tally_schedstat_parse(text, &counters))
		return 0;
	return counters.queued_ns;
}

struct pulse pulse_take(int schedstat)
{
	struct pulse pulse = { .cpu_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID) };
	int64_t started_ns;

	/* Again if we lost the CPU meanwhile: the wait would be in one figure and not the other. */
	for (int tries = 0; tries < 3; tries++) {
		started_ns = monotonic_ns();
		pulse.queued_ns = queued_ns(schedstat);
		pulse.time_ns = monotonic_ns();
		if (pulse.time_ns - started_ns < 200 * MICROSECOND)
			break;
	}
	return pulse;
}

bool heartbeat_check(struct evidence *evidence, struct pulse before, int64_t due_ns,
		     struct pulse after)
{
	int64_t explained_ns = after.queued_ns - before.queued_ns + after.cpu_ns - before.cpu_ns;
	int64_t expected_ns = greatest(due_ns, before.time_ns);

	if (after.time_ns - expected_ns - explained_ns < SHORTEST_HALT_NS)
		return false;
	evidence_add_halt(evidence, (struct halt){
					    .start_ns = before.time_ns,
					    .start_doubt_ns = expected_ns - before.time_ns,
					    .end_ns = after.time_ns,
					    .end_doubt_ns = explained_ns,
					    .cause = take_pending_signal(SIGCONT) ? HALT_STOPPED
										  : HALT_FROZEN,
				    });
	return true;
}
