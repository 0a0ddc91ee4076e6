/* Times many laps of fixed arithmetic. */
#include "collect/doctor/noise.h"

#include "base/random.h"
#include "collect/sources/heartbeat.h"
#include "os/clock.h"
#include "os/cpus.h"

#include <unistd.h>

#define SAMPLE_NS (500 * MILLISECOND)

enum {
	ROUNDS_A_LAP = 1 << 21 /* a few milliseconds */
};

static int64_t time_lap(void)
{
	int64_t start_ns = clock_ns(CLOCK_THREAD_CPUTIME_ID);
	struct random random = { (uint64_t)start_ns };
	volatile uint64_t sink = 0;

	for (int round = 0; round < ROUNDS_A_LAP; round++)
		sink = sink ^ random_next(&random);
	return clock_ns(CLOCK_THREAD_CPUTIME_ID) - start_ns;
}

static int by_size(const void *left, const void *right)
{
	return ORDER(*(const int64_t *)left, *(const int64_t *)right);
}

static double run_laps(int64_t until_ns)
{
	LIST(int64_t) laps = { 0 };
	double spread;

	do
		*LIST_ADD(&laps) = time_lap();
	while (monotonic_ns() < until_ns);
	LIST_SORT(&laps, by_size);
	spread = ratio(laps.items[laps.count * 9 / 10] - laps.items[laps.count / 10],
		       laps.items[laps.count / 2]);
	LIST_RELEASE(&laps);
	return spread;
}

void noise_sample(const cpu_set_t *cpus, struct noise *noise)
{
	int schedstat = pulse_open();
	struct cpu_times first;
	struct cpu_times last;
	bool has_times = tally_cpu_times_read(cpus, &first);
	struct pulse before = pulse_take(schedstat);
	struct pulse after;

	noise->speed_spread = run_laps(before.time_ns + SAMPLE_NS);
	after = pulse_take(schedstat);
	noise->sampled_ns = after.time_ns - before.time_ns;
	if (schedstat >= 0) {
		noise->queued_share = ratio(after.queued_ns - before.queued_ns, noise->sampled_ns);
		close(schedstat);
	}
	if (has_times && tally_cpu_times_read(cpus, &last)) {
		int64_t capacity_ns = CPU_COUNT(cpus) * noise->sampled_ns;
		int64_t stolen_ns = known_or_zero(last.stolen_ns) - known_or_zero(first.stolen_ns);
		int64_t others_ns = capacity_ns - (last.idle_ns - first.idle_ns) - stolen_ns -
				    (after.cpu_ns - before.cpu_ns);

		if (last.stolen_ns != UNKNOWN)
			noise->stolen_share = ratio(stolen_ns, capacity_ns);
		noise->others_cpus = ratio(greatest(others_ns, 0), noise->sampled_ns);
	}
}
