/* Advances the active clock over each interval, and at the end adds the work that was not seen. */
#include "account/polling/polling.h"

#include "account/tune.h"

enum {
	SAMPLES_A_SEGMENT = 1 << 15
};

void polling_open(struct polling *polling, const struct evidence *evidence, struct breakdown *breakdown)
{
	*polling = (struct polling){ .polls.evidence = evidence,
				     .interval.span.to_ns = evidence->start_ns,
				     .breakdown = breakdown };
}

void polling_release(struct polling *polling)
{
	polls_release(&polling->polls);
	parallelism_release(&polling->parallelism);
	LIST_RELEASE(&polling->interval.threads);
}

/* Of the threads that end an idle stretch, the one that something other than a thread can wake. */
static int rank_as_first_mover(enum wait_reason reason)
{
	static const int ranks[WAIT_REASONS] = {
		[WAIT_TIMER] = 6, [WAIT_DISK] = 5, [WAIT_TERMINAL] = 5, [WAIT_SOCKET] = 4, [WAIT_FILE_LOCK] = 4,
		[WAIT_POLL] = 3,  [WAIT_PIPE] = 2, [WAIT_OTHER] = 2,	[WAIT_UNKNOWN] = 1,
	};

	return ranks[reason];
}

/* Idle time is explained when it ends: by a timer, by the outside, or by nothing that was seen. */
static void explain_idleness(struct polling *polling)
{
	const struct interval *interval = &polling->interval;
	const struct thread_interval *mover = NULL;

	LIST_EACH(share, &interval->threads)
		if (share->has_stirred && (share->blocked_ns || !share->was_runnable) &&
		    (!mover || rank_as_first_mover(share->reason) > rank_as_first_mover(mover->reason)))
			mover = share;
	if (!mover)
		return;
	if (mover->reason != WAIT_TIMER) {
		polling->doubtful_ns += polling->unexplained_ns;
		if (rank_as_first_mover(mover->reason) > rank_as_first_mover(WAIT_UNKNOWN))
			polling->breakdown->waits[mover->reason].outside_ns += least(polling->unexplained_ns,
				polling->breakdown->waits[mover->reason].total_ns - polling->breakdown->waits[mover->reason].outside_ns);
	}
	polling->unexplained_ns = 0;
}

/*
 * A halt delays a program that goes back to work after it. One that sleeps on was waiting for a
 * timer, which pacing sees to, or for the outside, which may or may not have been halted too.
 */
static void judge_halt(struct polling *polling, const struct interval_work *work)
{
	const struct interval *interval = &polling->interval;
	int64_t *clock_ns = polling->pacing.clock.ns;

	if (interval->standstill) {
		polling->standstill = interval->standstill - polling->breakdown->standstills.items;
		if (!polling->halted_ns) {
			polling->worked_before_halt = polling->was_working;
			polling->work_after_halt_ns = 0;
		}
		polling->halted_ns += interval->halted_ns;
		polling->halt_end_ns = interval->standstill->end_ns;
	}
	polling->was_working = polling->parallelism.runnable > 0 || 2 * work->busy_ns > interval->span.to_ns - interval->span.from_ns;
	if (!polling->halted_ns || interval->span.to_ns < polling->halt_end_ns)
		return;
	polling->work_after_halt_ns += work->cpu_ns + (interval->has_churn ? REAL_WORK_NS : 0);
	if (polling->parallelism.runnable && polling->work_after_halt_ns < REAL_WORK_NS)
		return; /* it may only be queued, to go back to sleep */
	breakdown_note_delay(polling->breakdown, &polling->breakdown->standstills.items[polling->standstill], polling->halted_ns);
	if (!polling->worked_before_halt && !polling->had_timer) {
		clock_ns[HIGH] += polling->halted_ns;
		clock_ns[LIKELY] += polling->work_after_halt_ns < REAL_WORK_NS ? polling->halted_ns : polling->halted_ns / 2;
		polling->breakdown->idle_ns += polling->work_after_halt_ns < REAL_WORK_NS ? polling->halted_ns : polling->halted_ns / 2;
	}
	polling->halted_ns = 0;
}

/* Work goes beside a halt, and next to the poll that found it going on. */
static void draw(const struct polling *polling, const struct interval_work *work, bool began_busy)
{
	const struct interval *interval = &polling->interval;
	struct accrual accrual = { work->cpu_ns + work->unseen_ns, work->busy_ns,
				   greatest(work->busy_ns - work->length.ns[LIKELY] - work->unseen_length.ns[LIKELY] / 2, 0) };
	struct stretch span = interval->span;

	if (interval->standstill) {
		struct stretch before = { span.from_ns, greatest(halt_likely_span(interval->standstill).from_ns, span.from_ns) };
		struct accrual part = accrual_part(accrual, least(before.to_ns - before.from_ns, accrual.busy_ns), accrual.busy_ns);

		timeline_accrue(&polling->breakdown->timeline, before.from_ns, before.to_ns, part);
		accrual = accrual_minus(accrual, part);
		span.from_ns = span.to_ns - greatest(accrual.busy_ns, 1);
	} else if (accrual.busy_ns && began_busy && !polling->parallelism.runnable) {
		span.to_ns = span.from_ns + accrual.busy_ns;
	} else if (accrual.busy_ns && !began_busy && polling->parallelism.runnable) {
		span.from_ns = span.to_ns - accrual.busy_ns;
	}
	timeline_accrue(&polling->breakdown->timeline, span.from_ns, span.to_ns, accrual);
}

static void advance(struct polling *polling)
{
	const struct evidence *evidence = polling->polls.evidence;
	const struct interval *interval = &polling->interval;
	const bool began_busy = polling->parallelism.runnable > 0;
	struct interval_work work = parallelism_estimate(&polling->parallelism, interval, evidence);
	int64_t idle_ns = interval->span.to_ns - interval->span.from_ns - interval->halted_ns - work.busy_ns;
	struct breakdown *breakdown = polling->breakdown;

	struct estimate length;
	for (enum bound bound = LOW; bound < BOUNDS; bound++) {
		length.ns[bound] = work.length.ns[bound] + idle_ns;
		polling->unseen_length.ns[bound] += work.unseen_length.ns[bound];
	}
	if (!polling->halted_ns) {
		polling->had_timer = false;
		LIST_EACH(share, &interval->threads)
			polling->had_timer |= share->timed_ns && share->call.deadline_ns != UNKNOWN;
	}
	pacing_advance(&polling->pacing, interval, length, evidence);
	judge_halt(polling, &work);
	polling->runnable_ns += work.runnable_ns - work.unseen_ns;
	polling->churn_idle_ns += interval->has_churn ? idle_ns : 0;
	polling->edge_ns += began_busy && polling->parallelism.runnable ? 0 : work.busy_ns - work.covered_ns;
	polling->unexplained_ns += idle_ns;
	explain_idleness(polling);
	polling->cpu_ns += work.cpu_ns;
	polling->unseen_ns += work.unseen_ns;
	polling->busy_ns += work.busy_ns;
	polling->intervals++;
	breakdown->idle_ns += idle_ns;
	breakdown->denied_cpu_ns += least(work.runnable_ns, evidence->cpus * work.busy_ns) - work.cpu_ns;
	breakdown->starved_cpu_ns += work.busy_ns - work.cpu_ns;
	draw(polling, &work, began_busy);
}

static void account_for_segment(struct polling *polling)
{
	struct polls *polls = &polling->polls;

	if (!polls->polls.count)
		return;
	intervals_find_standstills(polls, polling->interval.span.to_ns, polling->breakdown);
	polls_look_ahead(polls);
	LIST_EACH(poll, &polls->polls) {
		interval_settle(&polling->interval, polls, poll, polling->breakdown);
		advance(polling);
	}
	polls->polls.count = polls->samples.count = 0;
}

void polling_receive(struct polling *polling, const struct observation *observation,
		     cpu_set_list *cpu_sets)
{
	polls_receive(&polling->polls, observation, cpu_sets);
	if (polling->polls.samples.count >= SAMPLES_A_SEGMENT)
		account_for_segment(polling);
}

void polling_finish(struct polling *polling)
{
	const struct evidence *evidence = polling->polls.evidence;
	struct breakdown *breakdown = polling->breakdown;
	int64_t *active_ns = breakdown->active.ns;
	int64_t cpu_ns, missing_ns, unhindered_ns, blur_ns, working_ns;
	struct estimate foreign, stolen;

	account_for_segment(polling);
	cpu_ns = evidence_cpu_ns(evidence) - breakdown->paused_cpu_ns;
	missing_ns = greatest(cpu_ns - polling->cpu_ns, 0);
	breakdown->denied_cpu_ns = greatest(breakdown->denied_cpu_ns - missing_ns, 0);
	breakdown->starved_cpu_ns = greatest(breakdown->starved_cpu_ns - missing_ns, 0);
	breakdown->idle_ns += polling->pacing.added.ns[LIKELY];
	int64_t idle_ns = TUNE("fill", 1) && polling->cpu_ns > 0 ? clamp(polling->unseen_ns - scale(missing_ns, polling->runnable_ns, polling->cpu_ns), -polling->churn_idle_ns, polling->edge_ns) : 0;
	breakdown->idle_ns += idle_ns;
	for (enum bound bound = LOW; bound < BOUNDS; bound++) {
		int64_t unseen_ns = polling->unseen_ns ? scale(missing_ns, polling->unseen_length.ns[bound], polling->unseen_ns) : missing_ns;

		active_ns[bound] = polling->pacing.clock.ns[bound] + greatest(unseen_ns - polling->pacing.added.ns[bound] / 2, unseen_ns / 2) + (bound == LOW ? least(idle_ns, 0) : bound == HIGH ? greatest(idle_ns, 0) : idle_ns);
	}
	foreign = evidence_foreign_cpu(evidence, cpu_ns);
	stolen = evidence_stolen_cpu(evidence, cpu_ns + known_or_zero(evidence->machine.stolen_ns));
	working_ns = active_ns[LIKELY] - breakdown->idle_ns;
	breakdown->stolen_ns = least(scale(stolen.ns[LIKELY], working_ns, greatest(cpu_ns, 1)), stolen.ns[LIKELY]);
	blur_ns = scale(polling->busy_ns, 1, 2 * greatest(polling->intervals, 1));
	active_ns[LOW] -= blur_ns + polling->doubtful_ns - crowding_discount(&polling->polls.crowding, evidence, polling->doubtful_ns) + evidence->totals.observer_cpu_ns / evidence->cpus;
	active_ns[HIGH] += blur_ns;
	unhindered_ns = evidence->end_ns - evidence->start_ns - breakdown_suspended_ns(breakdown) - known_or_zero(evidence->machine.throttled_ns) - 2 * breakdown->starved_cpu_ns;
	if (getenv("T_debug")) fprintf(stderr, "clock %.1f added %.1f idle %.1f missing %.1f unseen %.1f starved %.1f\n", (double)polling->pacing.clock.ns[1]/1e6, (double)polling->pacing.added.ns[1]/1e6, (double)breakdown->idle_ns/1e6, (double)missing_ns/1e6, (double)polling->unseen_ns/1e6, (double)breakdown->starved_cpu_ns/1e6);
	for (enum bound bound = LOW; bound < BOUNDS; bound++)
		active_ns[bound] = greatest(active_ns[bound], unhindered_ns - foreign.ns[HIGH - bound] - stolen.ns[HIGH - bound]);
}
