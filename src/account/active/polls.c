/* Works out from each thread's counters when it was runnable, and sums that by interval. */
#include "account/active/polls.h"

#include "account/active/intervals.h"
#include "account/active/vigilance.h"
#include "base/memory.h"

#include <stdlib.h>

/* Less sleep than this in an interval is the error of reading counters one after another. */
#define NOISE_NS (20 * MICROSECOND)

enum {
	MOST_INTERVALS = 1 << 16
};

struct thread_history {
	int64_t first_poll;
	int64_t last_poll;
	/*
	 * At each recent poll. Time that is neither on a CPU nor a finished wait is sleep, or a
	 * wait or a turn that is not yet booked: so sleep by then is the least of this, then and
	 * later.
	 */
	int64_t unbooked_ns[POLLS_HELD];
	int64_t cpu_ns[POLLS_HELD];
	int64_t turns;
	bool was_runnable;
	int64_t settled_cpu_ns;
	int64_t worked_ns; /* the end of the last interval in which it did real work */
	int64_t lead_ns;   /* over the mean of the threads that have been runnable beside it */
};

/* One interval, as it is being summed over threads. */
struct tally {
	struct interval interval;
	int64_t start_ns;
	int64_t longest_ns; /* that any one thread was runnable */
	int sleepers;	    /* threads that both ran and slept */
	int runners;
	int64_t worked_ns; /* the latest of the runners', before this interval */
};

static size_t slot(int64_t poll)
{
	return (size_t)(poll % POLLS_HELD);
}

static int64_t blocked_by(const struct thread_history *history, int64_t poll)
{
	int64_t blocked_ns = INT64_MAX;

	for (; poll <= history->last_poll; poll++)
		blocked_ns = least(blocked_ns, history->unbooked_ns[slot(poll)]);
	return blocked_ns;
}

static void tally_thread(const struct polls *polls, struct tally *tally,
			 struct polled_thread *thread, int64_t poll)
{
	struct thread_history *history = thread->history;
	int64_t present_ns =
		greatest(tally->interval.end_ns - greatest(tally->start_ns, thread->start_ns), 0);
	int64_t blocked_ns = clamp(blocked_by(history, poll) - thread->blocked_ns, 0, present_ns);
	int64_t cpu_ns = history->cpu_ns[slot(poll)] - history->settled_cpu_ns;
	int64_t runnable_ns = present_ns - blocked_ns;

	activity_sample(polls->activity, thread,
			(struct activity_interval){ tally->interval.end_ns - present_ns,
						    tally->interval.end_ns, cpu_ns, runnable_ns });
	thread->blocked_ns += blocked_ns;
	history->settled_cpu_ns += cpu_ns;
	tally->interval.cpu_ns += cpu_ns;
	if (runnable_ns < NOISE_NS && cpu_ns == 0)
		return;
	tally->interval.runnable_ns += runnable_ns;
	tally->longest_ns = greatest(tally->longest_ns, runnable_ns);
	tally->sleepers += blocked_ns > NOISE_NS;
	tally->runners++;
	tally->worked_ns = greatest(tally->worked_ns, history->worked_ns);
	if (cpu_ns >= VIGILANT_WORK_NS)
		history->worked_ns = tally->interval.end_ns;
}

/* Threads that started or ended are not in the counters: the polls' own counts stand in. */
static void allow_for_churn(const struct polls *polls, struct tally *tally, int64_t poll)
{
	struct interval *interval = &tally->interval;
	int64_t length_ns = interval->end_ns - tally->start_ns;
	int64_t awake_ns = length_ns - halted_between(&polls->evidence->halts, tally->start_ns,
						      interval->end_ns);
	int after = polls->recent[slot(poll)].runnable;
	int before = poll ? polls->recent[slot(poll - 1)].runnable : 1;
	int64_t sampled_ns;

	if (2 * awake_ns < length_ns)
		awake_ns = least(length_ns, awake_ns + 2 * MILLISECOND);
	sampled_ns = awake_ns * (before + after) / 2;
	interval->unseen_ns = greatest(sampled_ns - interval->runnable_ns, 0) + NOISE_NS;
	interval->runnable_ns += interval->unseen_ns;
	interval->churned_ns = awake_ns;
}

static void halve(struct polls *polls)
{
	struct interval *intervals = polls->intervals.items;

	polls->intervals.count /= 2;
	for (size_t i = 0; i < polls->intervals.count; i++) {
		intervals[i] = intervals[2 * i];
		interval_absorb(&intervals[i], &intervals[2 * i + 1]);
	}
}

static void watch_for_vigil(struct polls *polls, const struct tally *tally, bool churned)
{
	bool acted = churned || tally->interval.cpu_ns >= VIGILANT_WORK_NS;

	if (polls->was_idle && acted && tally->runners)
		evidence_add_vigil(polls->evidence,
				   (struct vigil){ tally->worked_ns, tally->interval.end_ns });
	polls->was_idle = !acted && tally->interval.runnable_ns < VIGILANT_WORK_NS;
}

static void settle_interval(struct polls *polls)
{
	int64_t poll = polls->settled++;
	const struct poll_record *record = &polls->recent[slot(poll)];
	struct tally tally = { .interval.end_ns = record->time_ns,
			       .start_ns = poll ? polls->settled_ns : polls->evidence->start_ns };
	size_t kept = 0;

	LIST_EACH(each, &polls->threads) {
		struct polled_thread *thread = *each;

		if (thread->history->last_poll < poll) {
			tally.worked_ns = greatest(tally.worked_ns, thread->history->worked_ns);
			free(thread->history);
			thread->history = NULL;
			continue;
		}
		if (thread->history->first_poll <= poll)
			tally_thread(polls, &tally, thread, poll);
		polls->threads.items[kept++] = thread;
	}
	polls->threads.count = kept;
	if (record->churned)
		allow_for_churn(polls, &tally, poll);
	tally.interval.busy_ns =
		least(tally.interval.runnable_ns, record->time_ns - tally.start_ns);
	if (tally.sleepers && tally.runners > 1)
		tally.interval.relayed_ns = tally.interval.busy_ns;
	watch_for_vigil(polls, &tally, record->churned);
	if (polls->intervals.count == MOST_INTERVALS)
		halve(polls);
	*LIST_ADD(&polls->intervals) = tally.interval;
	polls->settled_ns = record->time_ns;
}

void polls_begin(struct polls *polls, int64_t time_ns)
{
	/* The last poll is dated at the command's exit, which we may have heard of late. */
	for (int64_t poll = polls->settled; poll < polls->count; poll++)
		polls->recent[slot(poll)].time_ns =
			least(polls->recent[slot(poll)].time_ns, time_ns);
	/* One slot stays, for the poll before the oldest unsettled interval. */
	if (polls->count - polls->settled == POLLS_HELD - 1)
		settle_interval(polls);
	polls->recent[slot(polls->count++)] = (struct poll_record){ .time_ns = time_ns };
}

static void begin_history(struct polls *polls, struct polled_thread *thread,
			  struct thread_poll poll)
{
	int64_t now = polls->count - 1;
	int64_t previous_ns =
		now ? polls->recent[slot(now - 1)].time_ns : polls->evidence->start_ns;
	int64_t latest_ns = polls->recent[slot(now)].time_ns - poll.cpu_ns - poll.queued_ns;

	thread->history = tally_allocate(1, sizeof(*thread->history));
	thread->history->first_poll = now;
	thread->history->worked_ns = previous_ns;
	thread->history->turns = UNKNOWN;
	thread->start_ns = previous_ns;
	/* One that is found late was busy for that long before, in intervals that missed it. */
	if (latest_ns < previous_ns)
		thread->start_ns = greatest(latest_ns, polls->evidence->start_ns);
	*LIST_ADD(&polls->threads) = thread;
}

void polls_see(struct polls *polls, struct polled_thread *thread, struct thread_poll poll)
{
	int64_t now = polls->count - 1;
	struct poll_record *record = &polls->recent[slot(now)];
	struct thread_history *history;
	int64_t unbooked_ns;

	if (!thread->history)
		begin_history(polls, thread, poll);
	history = thread->history;
	unbooked_ns = record->time_ns - thread->start_ns - poll.cpu_ns - poll.queued_ns;
	/* Runnable at both polls with no new turn between them: it cannot have slept. */
	if (poll.runnable && history->was_runnable && poll.turns == history->turns)
		unbooked_ns = least(unbooked_ns, history->unbooked_ns[slot(now - 1)]);
	history->unbooked_ns[slot(now)] = unbooked_ns;
	history->cpu_ns[slot(now)] = poll.cpu_ns;
	history->last_poll = now;
	history->turns = poll.turns;
	history->was_runnable = poll.runnable;
	record->runnable += poll.runnable;
	thread->seen_ns = record->time_ns;
	thread->cpu_ns = poll.cpu_ns;
	thread->queued_ns = poll.queued_ns;
}

void polls_end(struct polls *polls, bool churned)
{
	polls->recent[slot(polls->count - 1)].churned = churned;
}

void polls_finish(struct polls *polls)
{
	while (polls->settled < polls->count)
		settle_interval(polls);
	polls->evidence->on_cpu_ns = UNKNOWN;
	intervals_conclude(polls->intervals.items, polls->intervals.count, polls->cpus,
			   polls->evidence);
}

void polls_release(struct polls *polls)
{
	LIST_EACH(thread, &polls->threads)
		free((*thread)->history);
	LIST_RELEASE(&polls->threads);
	LIST_RELEASE(&polls->intervals);
}
