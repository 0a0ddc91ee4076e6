/* Books each delay once, in the order suspended, stolen, throttled, contention. */
#include "account/ledger.h"

#include "account/naps.h"
#include "account/processes.h"
#include "account/suspension.h"

struct losses {
	struct estimate suspended;
	struct estimate stolen;
	struct estimate queued; /* throttling and contention */
};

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

/* Takes up to that much off a loss, and returns the rest. */
static int64_t forgive(struct estimate *loss, int64_t owed_ns)
{
	int64_t part_ns = least(owed_ns, loss->likely_ns);

	loss->likely_ns -= part_ns;
	loss->low_ns = least(loss->low_ns, loss->likely_ns);
	return owed_ns - part_ns;
}

/*
 * A run is at least as long as one thread's nap and the work around it, however soon the others
 * could have finished. If they in turn waited for that thread, no halt during the nap counts.
 */
static void allow_for_nap(struct evidence *evidence, struct losses *losses)
{
	const struct nap *nap = naps_longest_awaited(evidence);
	int64_t halted_ns;
	int64_t most_ns;
	int64_t owed_ns;

	if (!nap)
		return;
	halted_ns = least(halted_between(&evidence->halts, nap->since_ns, nap->deadline_ns),
			  losses->suspended.likely_ns);
	most_ns = halted_ns + losses->stolen.likely_ns + losses->queued.likely_ns;
	owed_ns = nap_length_ns(nap) + nap->work_after_ns -
		  timeline_active_ns(&evidence->timeline, nap->since_ns, evidence->end_ns);
	owed_ns = timeline_regain(&evidence->timeline, nap->since_ns, evidence->end_ns,
				  least(owed_ns, most_ns));
	losses->suspended.low_ns = greatest(losses->suspended.low_ns - halted_ns, 0);
	forgive(&losses->suspended, least(owed_ns, halted_ns));
	forgive(&losses->queued, forgive(&losses->stolen, greatest(owed_ns - halted_ns, 0)));
}

static void set_bounds(const struct evidence *evidence, const struct losses *losses,
		       struct ledger *ledger)
{
	int64_t awake_ns = evidence->end_ns - evidence->start_ns;
	/* With the CPUs to itself, the program would still have had us beside it. */
	int64_t least_lost_ns = losses->queued.low_ns + losses->stolen.low_ns +
				losses->suspended.low_ns - evidence->weather.own_cpu_ns;
	int64_t most_lost_ns =
		losses->queued.high_ns + losses->stolen.high_ns + losses->suspended.high_ns;
	/* The work has to fit on the CPUs, though crowding slows it a little. */
	int64_t shortest_ns = evidence->cpu_ns / evidence->weather.cpus * 9 / 10;

	ledger->active_low_ns =
		least(greatest(awake_ns - most_lost_ns, shortest_ns), ledger->active_ns);
	ledger->active_high_ns = clamp(awake_ns - least_lost_ns, ledger->active_ns, awake_ns);
}

/* Also puts them on the timeline, which is then complete. */
static struct losses find_losses(struct evidence *evidence, int64_t busy_ns, struct report *report)
{
	struct timeline *timeline = &evidence->timeline;
	struct losses losses = { .queued = evidence->delay };

	losses.queued.likely_ns =
		clamp(losses.queued.likely_ns, 0, evidence->end_ns - evidence->start_ns);
	losses.stolen = stolen_delay(evidence, greatest(busy_ns - losses.queued.likely_ns, 0));
	timeline_accrue(timeline, evidence->start_ns, evidence->end_ns, (struct accrual){ 0 });
	timeline_set_lost(timeline, losses.queued.likely_ns + losses.stolen.likely_ns);
	losses.suspended = book_halts(evidence, report);
	allow_for_nap(evidence, &losses);
	timeline_set_cpu(timeline, evidence->cpu_ns);
	timeline_seal(timeline);
	return losses;
}

void ledger_balance(struct evidence *evidence, struct report *report)
{
	struct ledger *ledger = report->time;
	int64_t awake_ns = evidence->end_ns - evidence->start_ns;
	int64_t busy_ns =
		timeline_between(&evidence->timeline, evidence->start_ns, evidence->end_ns).busy_ns;
	struct losses losses = find_losses(evidence, busy_ns, report);
	int64_t suspended_ns = least(losses.suspended.likely_ns, awake_ns);
	int64_t stolen_ns = least(losses.stolen.likely_ns, awake_ns - suspended_ns);
	int64_t queued_ns = least(losses.queued.likely_ns, awake_ns - suspended_ns - stolen_ns);

	ledger->suspended_ns = suspended_ns + evidence->system_sleep_ns;
	ledger->stolen_ns = evidence->weather.stolen_ns == UNKNOWN ? UNKNOWN : stolen_ns;
	split_queueing(evidence, queued_ns, ledger);
	ledger->active_ns = awake_ns - suspended_ns - stolen_ns - queued_ns;
	ledger->idle_ns = clamp(awake_ns - busy_ns - suspended_ns, 0, ledger->active_ns);
	ledger->active_busy_cores = ratio(ledger->cpu_ns, ledger->active_ns);
	set_bounds(evidence, &losses, ledger);
}
