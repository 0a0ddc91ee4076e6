/* Books each delay once, in the order suspended, stolen, throttled, contention. */
#include "account/ledger.h"

#include "account/processes.h"
#include "account/suspension.h"

static const char *const halt_causes[] = {
	[HALT_FROZEN] = "frozen",
	[HALT_STOPPED] = "stopped",
};

void ledger_open(const struct evidence *evidence, struct ledger *ledger)
{
	ledger->wall_ns = evidence->end_ns - evidence->start_ns + evidence->system_sleep_ns;
	ledger->cpu_ns = evidence->cpu_ns;
	ledger->busy_cores = ratio(ledger->cpu_ns, ledger->wall_ns);
}

/*
 * The CPU time that the hypervisor took from this program. The machine's counter is coarse and
 * covers every program, so only whole ticks of it are proof. Switch records count stolen time
 * while CPU clocks may not, and where they differ that is exact.
 */
static struct estimate stolen_cpu(const struct evidence *evidence)
{
	const struct weather *weather = &evidence->weather;
	int64_t in_use_ns =
		weather->cpus * (evidence->end_ns - evidence->start_ns) - weather->idle_ns;
	int64_t ours_ns = least(evidence->cpu_ns, in_use_ns);
	int64_t proven_ns = greatest(weather->stolen_ns - weather->tick_ns, 0);
	struct estimate stolen = { 0 };

	if (weather->stolen_ns == UNKNOWN)
		return (struct estimate){ 0 };
	if (ours_ns > 0)
		stolen.likely_ns =
			scale(proven_ns, ours_ns, greatest(in_use_ns - proven_ns, ours_ns));

	if (evidence->on_cpu_ns != UNKNOWN) {
		stolen.low_ns = clamp(evidence->on_cpu_ns - evidence->cpu_ns, 0,
				      weather->stolen_ns + weather->tick_ns);

		stolen.likely_ns = stolen.low_ns > weather->tick_ns
					   ? stolen.low_ns
					   : greatest(stolen.likely_ns, stolen.low_ns);
	}
	/* Steal comes in bursts on one CPU, so a coarse share of it may be out by half. */
	stolen.high_ns = stolen.likely_ns;
	if (stolen.likely_ns > stolen.low_ns || evidence->on_cpu_ns == UNKNOWN)
		stolen.high_ns =
			least(2 * stolen.likely_ns + weather->tick_ns / 2, weather->stolen_ns);
	return stolen;
}

/* Time stolen from one of several busy CPUs delays the program by a share of it, or by all. */
static struct estimate stolen_delay(const struct evidence *evidence, int64_t working_ns)
{
	struct estimate stolen = stolen_cpu(evidence);
	int64_t cpu_ns = greatest(evidence->cpu_ns + stolen.likely_ns, working_ns);

	return (struct estimate){ 0, scale(stolen.likely_ns, working_ns, cpu_ns),
				  least(stolen.high_ns, working_ns) };
}

static void split_queueing(const struct evidence *evidence, int64_t delay_ns, struct ledger *ledger)
{
	int64_t throttled_ns = evidence->weather.throttled_ns;

	if (throttled_ns != UNKNOWN)
		ledger->throttled_ns =
			throttled_ns >= evidence->denied_cpu_ns && throttled_ns > 0
				? delay_ns
				: scale(delay_ns, throttled_ns, evidence->denied_cpu_ns);
	ledger->contention_ns = delay_ns - known_or_zero(ledger->throttled_ns);
}

static void list_suspension(struct report *report, int64_t start_ns, int64_t length_ns,
			    const char *cause)
{
	*LIST_ADD_IN(&report->arena, &report->suspensions) =
		(struct suspension){ start_ns, length_ns, cause };
}

/* A halted thread looks asleep, so its share of the halts comes out of its blocked time. */
static void suspend_threads(process_list *processes, const halt_list *standstills)
{
	LIST_EACH(process, processes) {
		LIST_EACH(thread, &process->threads) {
			int64_t halted_ns =
				least(thread->blocked_ns,
				      halted_between(standstills, thread->start_ns,
						     thread->start_ns + thread->elapsed_ns));

			thread->blocked_ns -= halted_ns;
			thread->suspended_ns += halted_ns;
		}
		process_sum_threads(process);
	}
}

static struct estimate book_halts(struct evidence *evidence, struct report *report)
{
	halt_list standstills = { 0 }; /* from the start of the run */
	int64_t usual_sleep_ns = evidence->halts.count ? suspension_usual_sleep_ns(evidence) : 0;
	struct estimate total = { 0 };

	LIST_EACH(halt, &evidence->halts) {
		struct halt_effect effect = suspension_judge(evidence, halt, usual_sleep_ns);
		int64_t end_ns;

		total.low_ns += effect.delay.low_ns;
		total.likely_ns += effect.delay.likely_ns;
		total.high_ns += effect.delay.high_ns;
		timeline_lose_idle(&evidence->timeline, halt->start_ns, halt->end_ns,
				   effect.delay.likely_ns);
		if (effect.still_ns <= 0)
			continue;
		end_ns = least(halt->end_ns, evidence->end_ns) - evidence->start_ns;
		*LIST_ADD(&standstills) =
			(struct halt){ .start_ns = end_ns - effect.still_ns, .end_ns = end_ns };
		list_suspension(report, end_ns - effect.still_ns, effect.still_ns,
				halt_causes[halt->cause]);
	}
	if (report->processes && standstills.count)
		suspend_threads(report->processes, &standstills);
	LIST_RELEASE(&standstills);
	if (evidence->system_sleep_ns)
		list_suspension(report, UNKNOWN, evidence->system_sleep_ns, "system sleep");
	return total;
}

static void set_bounds(const struct evidence *evidence, struct estimate stolen,
		       struct estimate suspended, struct ledger *ledger)
{
	int64_t awake_ns = evidence->end_ns - evidence->start_ns;
	/* With the CPUs to itself, the program would still have had us beside it. */
	int64_t least_lost_ns = evidence->delay.low_ns + stolen.low_ns + suspended.low_ns -
				evidence->weather.own_cpu_ns;
	int64_t most_lost_ns = evidence->delay.high_ns + stolen.high_ns + suspended.high_ns;
	/* Whatever else is in doubt, the work has to fit on the CPUs; crowding slows it a little.
	 */
	int64_t shortest_ns = evidence->cpu_ns / evidence->weather.cpus * 9 / 10;

	ledger->active_low_ns =
		least(greatest(awake_ns - most_lost_ns, shortest_ns), ledger->active_ns);
	ledger->active_high_ns = clamp(awake_ns - least_lost_ns, ledger->active_ns, awake_ns);
}

void ledger_balance(struct evidence *evidence, struct report *report)
{
	struct ledger *ledger = report->time;
	struct timeline *timeline = &evidence->timeline;
	int64_t awake_ns = evidence->end_ns - evidence->start_ns;
	int64_t busy_ns = timeline_between(timeline, evidence->start_ns, evidence->end_ns).busy_ns;
	int64_t queued_ns = clamp(evidence->delay.likely_ns, 0, awake_ns);
	struct estimate stolen = stolen_delay(evidence, greatest(busy_ns - queued_ns, 0));
	struct estimate suspended;

	timeline_accrue(timeline, evidence->start_ns, evidence->end_ns, (struct accrual){ 0 });
	timeline_set_lost(timeline, queued_ns + stolen.likely_ns);
	suspended = book_halts(evidence, report);
	timeline_set_cpu(timeline, evidence->cpu_ns);
	timeline_seal(timeline);

	suspended.likely_ns = least(suspended.likely_ns, awake_ns);
	stolen.likely_ns = least(stolen.likely_ns, awake_ns - suspended.likely_ns);
	queued_ns = least(queued_ns, awake_ns - suspended.likely_ns - stolen.likely_ns);
	ledger->suspended_ns = suspended.likely_ns + evidence->system_sleep_ns;
	ledger->stolen_ns = evidence->weather.stolen_ns == UNKNOWN ? UNKNOWN : stolen.likely_ns;
	split_queueing(evidence, queued_ns, ledger);
	ledger->active_ns = awake_ns - suspended.likely_ns - stolen.likely_ns - queued_ns;
	ledger->idle_ns = clamp(awake_ns - busy_ns - suspended.likely_ns, 0, ledger->active_ns);
	ledger->active_busy_cores = ratio(ledger->cpu_ns, ledger->active_ns);
	set_bounds(evidence, stolen, suspended, ledger);
}
