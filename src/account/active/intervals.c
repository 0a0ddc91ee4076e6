/* In each interval, active = idle + cpu / the number of threads that could have run at once. */
#include "account/active/intervals.h"

/* What each turn may cost on a quiet machine, whose CPUs have to be brought out of idle. */
#define WAKE_NS (15 * MICROSECOND)

void interval_absorb(struct interval *interval, const struct interval *next)
{
	interval->end_ns = next->end_ns;
	interval->ends_idle = next->ends_idle;
	interval->busy_ns += next->busy_ns;
	interval->runnable_ns += next->runnable_ns;
	interval->cpu_ns += next->cpu_ns;
	interval->unseen_ns += next->unseen_ns;
	interval->edge_ns += next->edge_ns;
	interval->relayed_ns += next->relayed_ns;
	interval->catch_up_ns += next->catch_up_ns;
	interval->company_ns += next->company_ns;
	interval->churned_ns += next->churned_ns;
	interval->paced_ns += next->paced_ns;
	interval->lulls += next->lulls;
	interval->turns += next->turns;
}

static double within(double value, double low, double high)
{
	return value < low ? low : value > high ? high : value;
}

static double per_busy(const struct interval *interval, int64_t amount_ns)
{
	return interval->busy_ns ? ratio(amount_ns, interval->busy_ns) : 0;
}

/* How many threads would have run at once. */
struct parallelism {
	double fewest;
	double likely;
	double most;
};

/*
 * Those that were runnable together, with two corrections. A thread that only waits its turn to
 * hand over looks parallel, and the rarer the overlap, the likelier it is that. And threads that
 * come and go together are often found after the first of them has finished.
 */
static struct parallelism parallelism_of(const struct interval *interval,
					 const struct interval *all, int cpus)
{
	double usually_relayed = per_busy(all, all->relayed_ns);
	double apparent = within(per_busy(interval, interval->runnable_ns), 1, cpus);
	double relayed = per_busy(interval, interval->relayed_ns);
	double churned = within(per_busy(interval, interval->churned_ns), 0, 1);
	double company = within(per_busy(interval, interval->company_ns) + churned, apparent, cpus);
	double overlap = within(apparent - 1, 0, 1);
	double illusion = relayed * relayed * (1 - churned) * overlap * (1 - overlap * overlap);
	double doubt = within(
		1.2 * relayed + 1.5 * usually_relayed * usually_relayed + 0.25 * churned, 0, 1);
	double likely = apparent - illusion + churned * overlap * (company - apparent);

	return (struct parallelism){
		.fewest = within(apparent - doubt * (0.5 + 0.8 * usually_relayed) * (apparent - 1),
				 1, likely),
		.likely = likely,
		.most = within(apparent + 0.8 * (company - apparent), likely, cpus),
	};
}

/* How long the interval's work takes on free CPUs. */
static struct estimate working_time(const struct interval *interval, const struct interval *all,
				    int64_t cpu_ns, int cpus)
{
	struct parallelism parallelism = parallelism_of(interval, all, cpus);
	int64_t catch_up_ns = interval->catch_up_ns;

	return (struct estimate){
		.low_ns = (int64_t)((double)cpu_ns / parallelism.most) + least(catch_up_ns, 0),
		.likely_ns = (int64_t)((double)cpu_ns / parallelism.likely) + catch_up_ns,
		.high_ns =
			(int64_t)((double)cpu_ns / parallelism.fewest) + greatest(catch_up_ns, 0),
	};
}

/*
 * Threads that wake each other are never all asleep. If they sometimes are, timers or devices wake
 * them, and each needs its own work and sleep however many CPUs there are.
 */
static struct estimate paced(struct estimate working, const struct interval *interval,
			     const struct interval *all)
{
	int64_t more_ns = greatest(interval->paced_ns - working.likely_ns, 0);

	if (all->lulls > 0)
		working.high_ns = greatest(working.high_ns, interval->paced_ns);
	if (all->lulls > 1)
		working.likely_ns += more_ns;
	working.high_ns += interval->turns * WAKE_NS;
	return working;
}

/* Draws as much of the accrual as fits in a stretch, and returns the rest. */
static struct accrual fill(struct timeline *timeline, struct stretch stretch,
			   struct accrual accrual)
{
	int64_t busy_ns = least(accrual.busy_ns, stretch.to_ns - stretch.from_ns);
	struct accrual part = accrual_part(accrual, busy_ns, accrual.busy_ns);

	timeline_accrue(timeline, stretch.from_ns, stretch.to_ns, part);
	return accrual_minus(accrual, part);
}

/* The program worked before a halt, or else after it. Only what is left over shows it ran on. */
static void draw_around_halt(struct timeline *timeline, struct stretch whole, struct stretch halted,
			     struct accrual accrual)
{
	accrual = fill(timeline, (struct stretch){ whole.from_ns, halted.from_ns }, accrual);
	accrual = fill(timeline, (struct stretch){ halted.to_ns, whole.to_ns }, accrual);
	timeline_accrue(timeline, halted.from_ns, halted.to_ns, accrual);
}

/* Work goes next to the poll that found it going on. */
static void draw(struct evidence *evidence, int64_t from_ns, const struct interval *interval,
		 struct accrual accrual)
{
	struct stretch whole = { from_ns, interval->end_ns };
	struct stretch halted = certainly_halted(&evidence->halts, whole.from_ns, whole.to_ns);

	if (halted.from_ns < halted.to_ns) {
		draw_around_halt(&evidence->timeline, whole, halted, accrual);
		return;
	}
	if (accrual.busy_ns && interval->ends_idle && !interval->begins_idle)
		whole.to_ns = whole.from_ns + accrual.busy_ns;
	if (accrual.busy_ns && interval->begins_idle && !interval->ends_idle)
		whole.from_ns = whole.to_ns - accrual.busy_ns;
	timeline_accrue(&evidence->timeline, whole.from_ns, whole.to_ns, accrual);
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

	evidence->denied_cpu_ns = clamp(denied_ns, 0, taken.likely_ns);
	delay->low_ns = clamp(delay->low_ns, 0, taken.low_ns);
	delay->likely_ns = clamp(delay->likely_ns, 0, taken.likely_ns);
	delay->high_ns = least(delay->high_ns, taken.high_ns);
}

/*
 * Where a sleep began or ended between two polls, half the interval was taken as busy. That is too
 * much if the unseen CPU time cannot fill it, at the pace of the threads that were seen.
 */
static int64_t overrated_edges_ns(const struct interval *all, int64_t missing_ns)
{
	if (all->cpu_ns < missing_ns)
		return 0;
	return clamp(all->unseen_ns -
			     scale(missing_ns, all->runnable_ns - all->unseen_ns, all->cpu_ns),
		     0, all->edge_ns);
}

/* Which moments of a poll's neighbourhood were idle is known only to about one interval. */
static void allow_for_blur(struct estimate *delay, const struct interval *all, int64_t count,
			   int64_t missing_ns)
{
	int64_t overrated_ns = overrated_edges_ns(all, missing_ns);
	int64_t blur_ns = scale(all->busy_ns, 1, 2 * count);

	delay->low_ns -= overrated_ns + blur_ns;
	delay->likely_ns -= overrated_ns;
	delay->high_ns += blur_ns;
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
		struct estimate working =
			paced(working_time(interval, &all, cpu_ns, cpus), interval, &all);
		int64_t lost_ns = interval->busy_ns - working.likely_ns;

		evidence->delay.low_ns += interval->busy_ns - working.high_ns;
		evidence->delay.likely_ns += lost_ns;
		evidence->delay.high_ns += interval->busy_ns - working.low_ns;
		denied_ns += least(interval->runnable_ns, cpus * interval->busy_ns) - cpu_ns;
		draw(evidence, from_ns, interval,
		     (struct accrual){ cpu_ns, interval->busy_ns, greatest(lost_ns, 0) });
		from_ns = interval->end_ns;
	}
	allow_for_blur(&evidence->delay, &all, (int64_t)count, missing_ns);
	discount_vigils(evidence);
	limit_to_taken(evidence, denied_ns);
}
