/* Follows how far each polled thread is ahead of the others. */
#include "account/active/leads.h"

#include "account/active/history.h"

/* Runnable throughout the interval. */
static bool is_steady(const struct thread_history *history, int64_t poll, int64_t length_ns)
{
	return history->last_poll > poll && 10 * history->runnable_ns > 9 * length_ns;
}

void leads_follow(struct polls *polls, int64_t poll, int64_t length_ns)
{
	int64_t departed_ns = 0;
	int64_t steady_cpu_ns = 0;
	int64_t steady = 0;

	LIST_EACH(thread, &polls->threads) {
		struct thread_history *history = (*thread)->history;

		if (is_steady(history, poll, length_ns)) {
			steady++;
			steady_cpu_ns += history->ran_ns;
		} else {
			departed_ns += history->lead_ns;
			history->lead_ns = 0;
		}
	}
	if (steady == 0)
		return;
	LIST_EACH(thread, &polls->threads) {
		struct thread_history *history = (*thread)->history;

		if (is_steady(history, poll, length_ns))
			history->lead_ns +=
				history->ran_ns + (departed_ns - steady_cpu_ns) / steady;
	}
	if (steady < polls->cpus)
		polls->catch_up_ns -= departed_ns / steady;
}

void leads_book(struct polls *polls, struct interval *interval)
{
	int64_t spare_ns = polls->cpus * interval->busy_ns - interval->runnable_ns;
	int64_t most_ns = scale(interval->cpu_ns, clamp(spare_ns, 0, interval->busy_ns),
				2 * greatest(interval->runnable_ns, 1));

	interval->catch_up_ns = clamp(polls->catch_up_ns, -most_ns, most_ns);
	polls->catch_up_ns -= interval->catch_up_ns;
	if (interval->busy_ns == 0)
		polls->catch_up_ns = 0;
}
