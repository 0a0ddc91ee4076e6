/* Work divided by the number of threads that were runnable together, and the rules that mend that. */
#include "account/polling/parallelism.h"

#include "account/tune.h"

#include <math.h>

struct census {
	int64_t awake_ns;
	int64_t cpu_ns;
	int64_t runnable_ns; /* of the threads that work */
	int64_t glancing_ns; /* of those that only look at something */
	int64_t longest_ns;
	int64_t busiest_ns;
	int64_t workers;
	int64_t steady;
	int64_t steady_cpu_ns;
	int64_t runnable; /* at the poll */
	int64_t sleeps;
	int64_t turns;
	int64_t preempted;
	bool has_backlog;
};

static bool is_glancing(const struct thread_interval *share)
{
	const struct thread_counters *counters = &share->sample->status.counters;

	return share->cpu_ns < REAL_WORK_NS * (int64_t)TUNE("gl", 1) && counters->cpu_ns < counters->turns * (int64_t)TUNE("glance", 100) * MICROSECOND;
}

static bool is_steady(const struct thread_interval *share, int64_t awake_ns)
{
	return !is_glancing(share) && (double)share->runnable_ns > TUNE("steady", 0.9) * (double)awake_ns && share->sample->status.state == POLLED_RUNNABLE;
}

static struct census take_census(const struct interval *interval)
{
	struct census census = { .awake_ns = interval->span.to_ns - interval->span.from_ns - interval->halted_ns };

	LIST_EACH(share, &interval->threads) {
		bool works = share->cpu_ns >= REAL_WORK_NS;

		census.cpu_ns += share->cpu_ns;
		*(is_glancing(share) ? &census.glancing_ns : &census.runnable_ns) += share->runnable_ns;
		census.longest_ns = greatest(census.longest_ns, share->runnable_ns);
		census.busiest_ns = greatest(census.busiest_ns, share->cpu_ns);
		census.workers += works;
		census.sleeps += works ? share->sleeps : 0;
		census.turns += share->sleeps;
		census.preempted += works ? greatest(share->turns - share->sleeps, 0) : 0;
		census.has_backlog |= share->has_stirred && share->thread->last_call.sends;
		census.runnable += share->sample->status.state == POLLED_RUNNABLE && !is_glancing(share);
		if (is_steady(share, census.awake_ns)) {
			census.steady++;
			census.steady_cpu_ns += share->cpu_ns;
		}
	}
	return census;
}

static int64_t pinned_length_ns(struct parallelism *parallelism, const struct interval *interval,
				const cpu_set_list *sets)
{
	int64_t longest_ns = 0;

	while (parallelism->cpu_by_set.count < sets->count)
		LIST_ADD(&parallelism->cpu_by_set);
	LIST_EACH(share, &interval->threads)
		parallelism->cpu_by_set.items[share->sample->cpus] += share->cpu_ns;
	for (size_t set = 0; set < sets->count; set++) {
		longest_ns = greatest(longest_ns, parallelism->cpu_by_set.items[set] / CPU_COUNT(&sets->items[set]));
		parallelism->cpu_by_set.items[set] = 0;
	}
	return longest_ns;
}

static int usable_cpus(const struct interval *interval, const cpu_set_list *sets)
{
	cpu_set_t usable;

	if (sets->count == 1)
		return CPU_COUNT(&sets->items[STARTING_CPUS]);
	CPU_ZERO(&usable);
	LIST_EACH(share, &interval->threads)
		if (share->has_stirred)
			CPU_OR(&usable, &usable, &sets->items[share->sample->cpus]);
	return CPU_COUNT(&usable) ? CPU_COUNT(&usable) : CPU_COUNT(&sets->items[STARTING_CPUS]);
}

static int64_t catch_up(struct parallelism *parallelism, const struct interval *interval,
			const struct census *census, int cpus, double threads)
{
	int64_t departed_ns = 0;
	int64_t most_ns, part_ns;

	LIST_EACH(share, &interval->threads) {
		if (is_steady(share, census->awake_ns))
			continue;
		departed_ns += share->thread->lead_ns;
		share->thread->lead_ns = 0;
	}
	if (!census->steady) {
		if (!census->runnable) parallelism->catch_up_ns = 0;
	} else {
		LIST_EACH(share, &interval->threads)
			if (is_steady(share, census->awake_ns))
				share->thread->lead_ns += share->cpu_ns + (departed_ns - census->steady_cpu_ns) / census->steady;
		if (census->steady < cpus)
			parallelism->catch_up_ns -= departed_ns / census->steady;
	}
	most_ns = (int64_t)((double)census->cpu_ns / threads * fmin(cpus - threads, 1) / 2);
	part_ns = clamp(parallelism->catch_up_ns, -most_ns, most_ns);
	parallelism->catch_up_ns -= part_ns;
	return part_ns;
}

static double within(double value, double low, double high)
{
	return fmax(low, fmin(value, high));
}

struct interval_work parallelism_estimate(struct parallelism *parallelism, const struct interval *interval,
					  const struct evidence *evidence)
{
	struct census census = take_census(interval);
	const int cpus = usable_cpus(interval, &evidence->cpu_sets);
	struct interval_work work = { .cpu_ns = census.cpu_ns };
	int64_t before = interval->span.from_ns == evidence->start_ns ? 1 : parallelism->runnable;
	double threads[BOUNDS];
	int64_t pinned_ns = pinned_length_ns(parallelism, interval, &evidence->cpu_sets);
	double most, apparent;
	int64_t extra_ns;
	bool relayed = census.workers >= 2 && census.sleeps >= TUNE("relaysleeps", 2) && (census.steady < 2);

	if (interval->has_churn) {
		int64_t gone = 0;
		LIST_EACH(share, &interval->threads) gone += share->sample->status.state == POLLED_GONE && share->was_runnable ? census.awake_ns / 2 : 0;
		work.unseen_ns = greatest(census.awake_ns * (before + census.runnable) / 2 - census.runnable_ns - census.glancing_ns, TUNE("gone", 1) ? gone : 0) + 20 * MICROSECOND;
	}
	parallelism->runnable = census.runnable;
	work.runnable_ns = census.runnable_ns + work.unseen_ns;
	work.busy_ns = least(work.runnable_ns + census.glancing_ns, census.awake_ns);
	if (interval->halted_ns) work.busy_ns = least(work.busy_ns, greatest(census.longest_ns + work.unseen_ns, census.cpu_ns / cpus));
	apparent = work.busy_ns > 0 ? within(ratio(work.runnable_ns, work.busy_ns), 1, cpus) : 1;
	if (interval->has_churn && TUNE("ends", 1) && before + census.runnable > 0)
		apparent = fmax(TUNE("ends", 1) == 1 && work.busy_ns > 0 ? within(ratio(census.runnable_ns, work.busy_ns), 1, cpus) : 1, (double)(least(before, cpus) + least(census.runnable, cpus)) / ((before > 0) + (census.runnable > 0)));
	work.covered_ns = least(census.runnable_ns + census.glancing_ns, work.busy_ns);
	most = within(census.busiest_ns > 0 ? ratio(census.cpu_ns, census.busiest_ns) : 1, 1, cpus);
	threads[LIKELY] = apparent;
	if (relayed) {
		double decay = TUNE("decay", 0.9);
		parallelism->overlap_ns = parallelism->overlap_ns * decay + (double)census.preempted;
		parallelism->relay_ns = parallelism->relay_ns * decay + (double)(census.sleeps + census.preempted);
	}
	if (census.steady == 1 && census.workers >= 2 && census.sleeps && applies(evidence, RULE_BUSIEST_THREAD) && !interval->has_churn && TUNE("steadymode", 2)) {
		double by_steady = within(census.steady_cpu_ns > 0 ? ratio(census.cpu_ns, census.steady_cpu_ns) : cpus, 1, cpus);
		threads[LIKELY] = TUNE("steadymode", 2) == 1 ? fmin(apparent, by_steady) : by_steady;
	}
	if (relayed && census.has_backlog && applies(evidence, RULE_BUSIEST_THREAD))
		threads[LIKELY] = most;
	else if (relayed && applies(evidence, RULE_TAKING_TURNS) && (double)census.sleeps * TUNE("grain", 3) * 1e6 > (double)census.cpu_ns && !interval->has_churn)
	{
		double q = fmin(TUNE("q", 1) * parallelism->overlap_ns / parallelism->relay_ns, 0.9);
		double raw = within(ratio(work.runnable_ns, work.busy_ns), 1, (double)census.workers);
		threads[LIKELY] = fmin(threads[LIKELY], within((raw - q * (TUNE("qn", 1) ? (double)census.workers : 2)) / (1 - q), 1, cpus));
	}
	threads[LOW] = within(fmax(fmax(apparent, threads[LIKELY]), TUNE("lowmost", 1) ? most + (interval->has_churn ? TUNE("lowchurn", 0.5) : 0) : 1), 1, cpus);
	threads[HIGH] = relayed ? 1 + (fmin(threads[LIKELY], most) - 1) * TUNE("hrelay", 0.5) : threads[LIKELY];
	if (interval->has_churn) threads[HIGH] = 1 + (threads[HIGH] - 1) * TUNE("hchurn", 0.75);
	extra_ns = applies(evidence, RULE_CATCH_UP) ? catch_up(parallelism, interval, &census, cpus, threads[LIKELY]) : 0;
	for (enum bound bound = LOW; bound < BOUNDS; bound++) {
		work.length.ns[bound] = greatest((int64_t)((double)census.cpu_ns / threads[bound]) + (bound == LOW ? least(extra_ns, 0) : bound == HIGH ? greatest(extra_ns, 0) : extra_ns), evidence->cpu_sets.count > 1 ? pinned_ns : 0);
		work.unseen_length.ns[bound] = (int64_t)((double)work.unseen_ns / threads[bound]);
	}
	work.length.ns[LIKELY] += (int64_t)((double)census.turns * TUNE("lwake", 0) * 1000 / threads[LIKELY]);
	work.length.ns[HIGH] += census.turns * (int64_t)TUNE("bwake", 30) * MICROSECOND;
	if (getenv("T_debug")) fprintf(stderr, "L %.1f busy %.1f cpu %.1f unseen %.1f app %.2f most %.2f p %.2f steady %ld workers %ld sleeps %ld extra %.1f\n", (double)census.awake_ns/1e6, (double)work.busy_ns/1e6, (double)census.cpu_ns/1e6, (double)work.unseen_ns/1e6, apparent, most, threads[LIKELY], census.steady, census.workers, census.sleeps, (double)extra_ns/1e6);
	return work;
}

void parallelism_release(struct parallelism *parallelism)
{
	LIST_RELEASE(&parallelism->cpu_by_set);
}
