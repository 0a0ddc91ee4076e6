/* Works out from each thread's counters when it was runnable, and sums that by interval. */
#include "account/active/polls.h"

#include "account/active/history.h"
#include "account/active/leads.h"
#include "base/memory.h"

#include <stdlib.h>

/* Less sleep than this in an interval is the error of reading counters one after another. */
#define NOISE_NS (20 * MICROSECOND)

/* In an interval this long we were held up ourselves, most likely behind the program. */
#define HELD_UP_NS (30 * MILLISECOND)

/* A thread whose turns on a CPU are shorter than this is only looking at something. */
#define GLANCE_NS (100 * MICROSECOND)

enum {
	MOST_INTERVALS = 1 << 16
};

/* One interval, as it is being summed over threads. */
struct tally {
	struct interval interval;
	int64_t start_ns;
	int64_t glancing_ns;	     /* runnable time that adds no parallelism */
	int64_t longest_ns;	     /* that any one thread was runnable */
	int64_t paced_ns;	     /* the workers' time less their waits */
	struct vigil rest;	     /* the longest sleep that ended in it */
	int workers;		     /* those that did real work */
	int sleepers;		     /* those of them that also slept */
	int64_t stirred_ns;	     /* the latest of the runners', before this interval */
	int64_t departed_stirred_ns; /* the latest of those that have gone, or 0 */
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

static void count_worker(struct tally *tally, const struct thread_history *history, int64_t poll,
			 int64_t blocked_ns)
{
	/* At either end of what was seen of it, a thread looks asleep when it was not there. */
	bool is_established = poll > history->first_poll && poll < history->last_poll;

	tally->workers++;
	tally->sleepers += is_established && blocked_ns > NOISE_NS;
	tally->paced_ns += history->ran_ns + blocked_ns;
}

static void note_stirring(const struct polls *polls, struct tally *tally,
			  struct thread_history *history, int64_t poll)
{
	if (tally->start_ns - history->stirred_ns > tally->rest.until_ns - tally->rest.since_ns)
		tally->rest = (struct vigil){ history->stirred_ns, tally->start_ns };
	tally->stirred_ns = greatest(tally->stirred_ns, history->stirred_ns);
	if (history->ran_ns >= REAL_WORK_NS || history->forked[slot(poll)] ||
	    !near_a_halt(&polls->evidence->halts, tally->interval.end_ns))
		history->stirred_ns = tally->interval.end_ns;
}

static void count_thread(const struct polls *polls, struct tally *tally,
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
	history->runnable_ns = runnable_ns;
	history->ran_ns = cpu_ns;
	tally->interval.cpu_ns += cpu_ns;
	if (runnable_ns < NOISE_NS && cpu_ns == 0)
		return;
	if (cpu_ns < REAL_WORK_NS && thread->cpu_ns < history->turns * GLANCE_NS)
		tally->glancing_ns += runnable_ns;
	else
		tally->interval.runnable_ns += runnable_ns;
	tally->longest_ns = greatest(tally->longest_ns, runnable_ns);
	if (cpu_ns >= REAL_WORK_NS)
		count_worker(tally, history, poll, blocked_ns);
	note_stirring(polls, tally, history, poll);
}

/* Threads that started or ended are not in the counters: the polls' own counts stand in. */
static void allow_for_churn(struct polls *polls, struct tally *tally, int64_t poll)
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
	if (awake_ns > HELD_UP_NS && before + after > 0)
		before = after = (int)greatest(before, after);
	/* One count is a poor guide to how many run at once, so that is smoothed over several. */
	if (after > 0)
		polls->crew += (after - polls->crew) / (polls->crew < 1 ? 1 : 4);
	sampled_ns = (int64_t)((double)awake_ns * (polls->crew < 1 ? 1 : polls->crew) *
			       ((before > 0) + (after > 0)) / 2);
	interval->unseen_ns =
		greatest(sampled_ns - interval->runnable_ns - tally->glancing_ns, 0) + NOISE_NS;
	interval->runnable_ns += interval->unseen_ns;
	interval->edge_ns = before > 0 && after > 0 ? 0 : interval->unseen_ns;
	interval->churned_ns = awake_ns;
}

/* Threads are taken to have been runnable in turn, except around a halt, which holds them all. */
static int64_t busy_time(const struct polls *polls, const struct tally *tally)
{
	const struct interval *interval = &tally->interval;
	int64_t length_ns = interval->end_ns - tally->start_ns;
	int64_t busy_ns = least(interval->runnable_ns + tally->glancing_ns, length_ns);

	if (2 * halted_between(&polls->evidence->halts, tally->start_ns, interval->end_ns) >
	    length_ns)
		return least(busy_ns, greatest(tally->longest_ns + interval->unseen_ns,
					       interval->cpu_ns / polls->cpus));
	return busy_ns;
}

/* A sleep that ends while no thread stops or comes or goes may well have been a timer's. */
static void note_rest(struct polls *polls, const struct tally *tally, bool churned)
{
	const struct vigil *longest = &polls->longest_rest;

	if (!churned && !tally->sleepers &&
	    tally->rest.until_ns - tally->rest.since_ns > longest->until_ns - longest->since_ns)
		polls->longest_rest = tally->rest;
}

static void note_relay(struct tally *tally, const struct poll_record *record)
{
	struct interval *interval = &tally->interval;
	int64_t idle_ns = interval->end_ns - tally->start_ns - interval->busy_ns;

	interval->turns = record->turns;
	interval->company_ns = tally->workers * interval->busy_ns;
	if (tally->workers < 2 || !tally->sleepers)
		return;
	interval->relayed_ns = scale(interval->busy_ns, tally->sleepers, tally->workers);
	interval->paced_ns = greatest(tally->paced_ns / tally->workers - idle_ns, 0);
	interval->lulls =
		!record->churned &&
		(!record->runnable || (record->napping && tally->sleepers == tally->workers));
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

/* Each kept interval spans the same number of polls, which doubles whenever room runs out. */
static void keep(struct polls *polls, int64_t poll, const struct interval *interval)
{
	if (poll >> polls->halvings == MOST_INTERVALS) {
		halve(polls);
		polls->halvings++;
	}
	if ((size_t)(poll >> polls->halvings) < polls->intervals.count)
		interval_absorb(&polls->intervals.items[polls->intervals.count - 1], interval);
	else
		*LIST_ADD(&polls->intervals) = *interval;
}

static void watch_for_vigil(struct polls *polls, const struct tally *tally, bool some_ended)
{
	bool acted = some_ended || tally->interval.cpu_ns >= REAL_WORK_NS;
	/* A thread that woke only to exit was the sleeper, whoever it woke in turn. */
	int64_t since_ns =
		tally->departed_stirred_ns ? tally->departed_stirred_ns : tally->stirred_ns;
	int64_t woken_ns = tally->interval.end_ns - tally->interval.busy_ns;

	if (polls->was_idle && acted && since_ns)
		evidence_add_vigil(polls->evidence, (struct vigil){ since_ns, woken_ns });
	polls->was_idle = !acted && tally->interval.runnable_ns < REAL_WORK_NS;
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
			tally.departed_stirred_ns =
				greatest(tally.departed_stirred_ns, thread->history->stirred_ns);
			free(thread->history);
			thread->history = NULL;
			continue;
		}
		if (thread->history->first_poll <= poll)
			count_thread(polls, &tally, thread, poll);
		polls->threads.items[kept++] = thread;
	}
	polls->threads.count = kept;
	tally.interval.begins_idle = poll && !polls->recent[slot(poll - 1)].runnable;
	tally.interval.ends_idle = !record->runnable;
	leads_follow(polls, poll, record->time_ns - tally.start_ns);
	if (record->churned)
		allow_for_churn(polls, &tally, poll);
	tally.interval.busy_ns = busy_time(polls, &tally);
	tally.interval.runnable_ns = greatest(tally.interval.runnable_ns, tally.interval.busy_ns);

	note_relay(&tally, record);
	leads_book(polls, &tally.interval);
	note_rest(polls, &tally, record->churned);
	watch_for_vigil(polls, &tally, record->churned || polls->settled == polls->count);
	keep(polls, poll, &tally.interval);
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
	thread->history->stirred_ns = previous_ns;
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
	/* Runnable at both polls with no new turn between them: only a halt is likely to be sleep.
	 */
	if (poll.runnable && history->was_runnable && poll.turns == history->turns &&
	    !halted_between(&polls->evidence->halts, thread->seen_ns, record->time_ns))
		unbooked_ns = least(unbooked_ns, history->unbooked_ns[slot(now - 1)]);
	history->unbooked_ns[slot(now)] = unbooked_ns;
	history->cpu_ns[slot(now)] = poll.cpu_ns;
	history->forked[slot(now)] = poll.forked;
	history->last_poll = now;
	record->turns += poll.turns - known_or_zero(history->turns);
	history->turns = poll.turns;
	history->was_runnable = poll.runnable;
	record->runnable += poll.runnable;
	record->napping |= poll.napping;
	thread->seen_ns = record->time_ns;
	thread->cpu_ns = poll.cpu_ns;
	polls->busiest_ns = greatest(polls->busiest_ns, poll.cpu_ns);
	thread->queued_ns = poll.queued_ns;
}

void polls_end(struct polls *polls, bool churned)
{
	polls->recent[slot(polls->count - 1)].churned = churned;
}

/* One thread's work takes as long on free CPUs, unless it took more because others were slow. */
static void leave_room_for_the_busiest(const struct polls *polls)
{
	struct estimate *delay = &polls->evidence->delay;
	struct interval all = { 0 };
	bool all_kept_working;

	LIST_EACH(interval, &polls->intervals)
		interval_absorb(&all, interval);
	all_kept_working = 8 * all.relayed_ns < all.busy_ns;
	if (all_kept_working)
		return;
	delay->low_ns = clamp(all.busy_ns - polls->busiest_ns, 0, delay->low_ns);
	delay->likely_ns = clamp(all.busy_ns - polls->busiest_ns, 0, delay->likely_ns);
	delay->high_ns = clamp(all.busy_ns - polls->busiest_ns * 19 / 20, 0, delay->high_ns);
}

void polls_finish(struct polls *polls)
{
	const struct vigil *rest = &polls->longest_rest;

	while (polls->settled < polls->count)
		settle_interval(polls);
	polls->evidence->on_cpu_ns = UNKNOWN;
	intervals_conclude(polls->intervals.items, polls->intervals.count, polls->cpus,
			   polls->evidence);
	leave_room_for_the_busiest(polls);
	/* If it was, the run could not have ended before it did. */
	polls->evidence->delay.low_ns = greatest(
		polls->evidence->delay.low_ns -
			timeline_between(&polls->evidence->timeline, rest->since_ns, rest->until_ns)
				.lost_ns,
		0);
}

void polls_release(struct polls *polls)
{
	LIST_EACH(thread, &polls->threads)
		free((*thread)->history);
	LIST_RELEASE(&polls->threads);
	LIST_RELEASE(&polls->intervals);
}
