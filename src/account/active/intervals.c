/* In each interval, active = idle + cpu / the number of threads that could have run at once. */
#include "account/active/intervals.h"

void interval_absorb(struct interval *interval, const struct interval *next)
{
	interval->end_ns = next->end_ns;
	interval->busy_ns += next->busy_ns;
	interval->runnable_ns += next->runnable_ns;
	interval->cpu_ns += next->cpu_ns;
	interval->unseen_ns += next->unseen_ns;
	interval->relayed_ns += next->relayed_ns;
	interval->spread_ns += next->spread_ns;
	interval->churned_ns += next->churned_ns;
}

/* How long the interval's work takes on free CPUs. */
static struct estimate working_time(const struct interval *interval, int64_t cpu_ns, int cpus)
{
	double runnable = interval->busy_ns ? ratio(interval->runnable_ns, interval->busy_ns) : 1;
	double apparent = runnable < 1 ? 1 : runnable > cpus ? cpus : runnable;
	double doubtful = interval->busy_ns ? ratio(interval->relayed_ns, interval->busy_ns) : 0;
	double extra = apparent - 1;
	/* A thread that waits its turn to hand over looks parallel, the more so the rarer it is. */
	double likely = apparent - doubtful * (extra < 1 ? extra - extra * extra : 0);
	double fewest = apparent - doubtful * extra;
	double churn = interval->busy_ns ? ratio(least(interval->churned_ns, interval->busy_ns),
						 interval->busy_ns)
					 : 0;
	double most = apparent + churn * (cpus - apparent < 1 ? cpus - apparent : 1) / 2;

	return (struct estimate){
		.low_ns = (int64_t)((double)cpu_ns / most) - interval->spread_ns,
		.likely_ns = (int64_t)((double)cpu_ns / likely),
		.high_ns = (int64_t)((double)cpu_ns / fewest) + interval->spread_ns,
	};
}

/* In an interval that holds a halt, the program did its work before that. */
static void draw(struct evidence *evidence, int64_t from_ns, int64_t to_ns, struct accrual accrual)
{
	if (2 * halted_between(&evidence->halts, from_ns, to_ns) > to_ns - from_ns)
		timeline_accrue(&evidence->timeline, from_ns, from_ns + accrual.busy_ns, accrual);
	else
		timeline_accrue(&evidence->timeline, from_ns, to_ns, accrual);
}

/* What was lost while the program waited for a sleep anyway may have delayed nothing. */
static void discount_vigils(struct evidence *evidence)
{
	LIST_EACH(vigil, &evidence->vigils) {
		int64_t lost_ns =
			timeline_between(&evidence->timeline, vigil->since_ns, vigil->until_ns)
				.lost_ns;

		evidence->delay.low_ns -= lost_ns;
		evidence->delay.likely_ns -= lost_ns;
	}
}

/* Threads also queue behind each other on a quiet machine: only what others took is delay. */
static void limit_to_taken(struct evidence *evidence, int64_t denied_ns)
{
	struct estimate taken = evidence_taken_cpu(evidence);
	struct estimate *delay = &evidence->delay;

	denied_ns = greatest(denied_ns, 1);
	evidence->denied_cpu_ns = least(denied_ns, taken.likely_ns);
	delay->low_ns =
		scale(greatest(delay->low_ns, 0), least(denied_ns, taken.low_ns), denied_ns);
	delay->likely_ns = scale(greatest(delay->likely_ns, 0), evidence->denied_cpu_ns, denied_ns);
	delay->high_ns = least(delay->high_ns, taken.high_ns);
}

void intervals_conclude(const struct interval *intervals, size_t count, int cpus,
			struct evidence *evidence)
{
	struct interval all = { 0 };
	int64_t from_ns = evidence->start_ns;
	int64_t denied_ns = 0;
	int64_t missing_ns;

	for (size_t i = 0; i < count; i++)
		interval_absorb(&all, &intervals[i]);
	/* CPU time that only the kernel's total has goes where threads came and went. */
	missing_ns = greatest(evidence->cpu_ns - all.cpu_ns, 0);
	for (const struct interval *interval = intervals; interval < intervals + count;
	     interval++) {
		int64_t cpu_ns =
			interval->cpu_ns + scale(missing_ns, interval->unseen_ns, all.unseen_ns);
		struct estimate working = working_time(interval, cpu_ns, cpus);
		int64_t lost_ns = interval->busy_ns - working.likely_ns;

		evidence->delay.low_ns += interval->busy_ns - working.high_ns;
		evidence->delay.likely_ns += lost_ns;
		evidence->delay.high_ns += interval->busy_ns - working.low_ns;
		denied_ns += least(interval->runnable_ns, cpus * interval->busy_ns) - cpu_ns;
		draw(evidence, from_ns, interval->end_ns,
		     (struct accrual){ cpu_ns, interval->busy_ns, greatest(lost_ns, 0) });
		from_ns = interval->end_ns;
	}
	/* Which moments of a poll's neighbourhood were idle is known only to about one interval. */
	if (count > 0) {
		int64_t blur_ns = all.busy_ns / (int64_t)count / 2;

		evidence->delay.low_ns -= blur_ns;
		evidence->delay.high_ns += blur_ns;
	}
	discount_vigils(evidence);
	limit_to_taken(evidence, denied_ns);
}
