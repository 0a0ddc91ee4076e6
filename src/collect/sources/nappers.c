/* Reads the arguments of nanosleep() and clock_nanosleep(), and follows their callers. */
#include "collect/sources/nappers.h"

#include "collect/procfs.h"
#include "os/clock.h"

#include <stdlib.h>
#include <sys/syscall.h>

/* To mistake a shorter one for a wait costs less than polling's own blur. */
#define SHORTEST_NAP_NS (15 * MILLISECOND)
#define LONGEST_NAP_SECONDS 1000000

enum {
	INSPECTIONS_A_BEAT = 4,
	MOST_NAPS = 1 << 16,
};

struct sleep_call {
	clockid_t clock;
	bool is_absolute;
	uint64_t address; /* of its time */
};

/* The file holds the call's number, then its arguments in hexadecimal. */
static bool read_sleep_call(pid_t tid, struct sleep_call *call)
{
	uint64_t words[4];
	char text[256];
	char *cursor = text;

	if (!proc_read_file(tid, "syscall", text, sizeof(text)))
		return false;
	for (size_t i = 0; i < COUNT_OF(words); i++)
		words[i] = strtoull(cursor, &cursor, 0);
	if (words[0] == SYS_nanosleep)
		*call = (struct sleep_call){ CLOCK_MONOTONIC, false, words[1] };
	else if (words[0] == SYS_clock_nanosleep)
		*call = (struct sleep_call){ (clockid_t)words[1], words[2] & TIMER_ABSTIME,
					     words[3] };
	else
		return false;
	return call->clock == CLOCK_MONOTONIC || call->clock == CLOCK_REALTIME ||
	       call->clock == CLOCK_BOOTTIME;
}

bool thread_is_napping(pid_t tid)
{
	struct sleep_call call;

	return read_sleep_call(tid, &call);
}

static int64_t deadline_of(pid_t tid, int64_t since_ns)
{
	struct sleep_call call;
	struct timespec time;
	struct timespec origin = { 0 };

	if (!read_sleep_call(tid, &call) ||
	    !proc_read_memory(tid, call.address, &time, sizeof(time)))
		return UNKNOWN;
	if (call.is_absolute) {
		since_ns = monotonic_ns();
		clock_gettime(call.clock, &origin);
	}
	if (time.tv_sec < origin.tv_sec || time.tv_sec > origin.tv_sec + LONGEST_NAP_SECONDS ||
	    time.tv_nsec < 0 || time.tv_nsec >= SECOND)
		return UNKNOWN;
	return since_ns + (time.tv_sec - origin.tv_sec) * SECOND + time.tv_nsec - origin.tv_nsec;
}

static struct nap *nap_of(const struct nappers *nappers, const struct napper *napper)
{
	return &nappers->evidence->naps.items[napper->nap];
}

/* A free place, or else that of the shortest nap. */
static struct napper *place_for_another(struct nappers *nappers)
{
	struct napper *chosen = nappers->followed;

	for (struct napper *each = chosen; each < nappers->followed + MOST_NAPPERS; each++) {
		if (!each->tid)
			return each;
		if (nap_length_ns(nap_of(nappers, each)) < nap_length_ns(nap_of(nappers, chosen)))
			chosen = each;
	}
	return chosen;
}

bool nappers_have_time(const struct nappers *nappers)
{
	return nappers->inspections < INSPECTIONS_A_BEAT &&
	       nappers->evidence->naps.count < MOST_NAPS;
}

void nappers_inspect(struct nappers *nappers, pid_t tid, int64_t since_ns)
{
	struct nap nap = { .since_ns = since_ns, .deadline_ns = deadline_of(tid, since_ns) };
	struct schedstat counters;

	nappers->inspections++;
	if (nap_length_ns(&nap) < SHORTEST_NAP_NS || !proc_read_schedstat(tid, &counters))
		return;
	*place_for_another(nappers) =
		(struct napper){ tid, nappers->evidence->naps.count, counters.cpu_ns };
	*LIST_ADD(&nappers->evidence->naps) = nap;
}

/* Returns whether there is more to see. */
static bool follow(const struct napper *napper, struct nap *nap, int64_t now_ns)
{
	struct schedstat counters;
	bool is_there =
		proc_read_schedstat(napper->tid, &counters) && counters.cpu_ns >= napper->cpu_ns;

	if (is_there)
		nap->work_after_ns = counters.cpu_ns - napper->cpu_ns;
	nap->ran_out = now_ns >= nap->deadline_ns;
	return is_there && (nap->ran_out || nap->work_after_ns < REAL_WORK_NS);
}

void nappers_follow(struct nappers *nappers, int64_t now_ns)
{
	nappers->inspections = 0;
	for (struct napper *each = nappers->followed; each < nappers->followed + MOST_NAPPERS;
	     each++)
		if (each->tid && !follow(each, nap_of(nappers, each), now_ns))
			each->tid = 0;
}
