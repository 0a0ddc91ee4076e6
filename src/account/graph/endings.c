/* Shares out each thread's counted queueing among its wake-ups, then looks for who was running. */
#include "account/graph/endings.h"

#include "account/graph/halted_sleeps.h"
#include "account/graph/reasons.h"
#include "account/graph/wakers.h"
#include "account/graph/work.h"

#include <stdlib.h>

/* About the longest that a woken thread waits for a crowded CPU. */
#define USUAL_QUEUEING_NS (8 * MILLISECOND)

/* The kernel's default, which a timer may overrun by. */
#define TIMER_SLACK_NS (50 * MICROSECOND)

enum {
	HABIT = 6 /* wake-ups in company for each one alone */
};

/* How long one unseen wake-up may have been queued, and how long it is taken to have been. */
struct queueing {
	struct sleep *sleep;
	int64_t least_ns; /* if what is suspected ended it */
	int64_t likely_ns;
	int64_t most_ns;     /* if that did */
	int64_t possible_ns; /* whatever did */
};

struct finder {
	const struct history *history;
	const halt_list *standstills;
	struct thread_history *thread;
	LIST(struct queueing) unsettled; /* since the last reading of the thread's schedstat */
};

static bool is_for_the_outside(enum wait_reason reason)
{
	return reason == WAIT_DISK || reason == WAIT_TERMINAL;
}

static bool ends_by_deadline(const struct sleep *sleep)
{
	return reached_deadline(sleep) ||
	       (sleep->call.reason == WAIT_TIMER && sleep->call.deadline_ns == UNKNOWN);
}

static void end_as_seen(struct sleep *sleep)
{
	bool is_timed = sleep->call.reason == WAIT_TIMER || sleep->call.timeout_ns != UNKNOWN;

	if (sleep->context == WAKE_IN_SOFT_INTERRUPT && is_for_the_outside(sleep->call.reason))
		sleep->waker = NULL; /* it only happened to be underneath */
	if (sleep->waker)
		sleep->ending = ENDING_BY_THREAD;
	else if (sleep->context == WAKE_IN_HARD_INTERRUPT && is_timed &&
		 (!sleep->call_is_seen || ends_by_deadline(sleep)))
		sleep->ending = ENDING_BY_DEADLINE;
	else if (!sleep->is_birth)
		sleep->ending = ENDING_BY_OUTSIDE;
}

static struct queueing queueing_of(const struct finder *finder, struct sleep *sleep)
{
	const struct halt *halt = standstill_within(finder->standstills, sleep);
	struct queueing queueing = { .sleep = sleep };
	struct suspect last;

	if (halt && halt->cause != HALT_PAUSED)
		sleep->asleep_ns = greatest(sleep->asleep_ns, halt_core(halt).to_ns - MILLISECOND);
	sleep->asleep_ns =
		least(greatest(sleep->asleep_ns, finder->history->start_ns), sleep->resumed_ns);
	queueing.possible_ns = queueing.most_ns = sleep->resumed_ns - sleep->asleep_ns;
	if (reached_deadline(sleep)) {
		queueing.most_ns =
			clamp(sleep->resumed_ns - sleep->call.deadline_ns - TIMER_SLACK_NS, 0,
			      queueing.possible_ns);
		queueing.least_ns = queueing.most_ns;
	} else if (!ends_by_deadline(sleep) && !is_for_the_outside(sleep->call.reason) &&
		   (last = wakers_nearest(finder->history, finder->thread, sleep,
					  sleep->resumed_ns))
			   .thread) {
		queueing.least_ns = sleep->resumed_ns - last.time_ns;
		queueing.most_ns =
			sleep->resumed_ns -
			wakers_nearest(finder->history, finder->thread, sleep, sleep->asleep_ns)
				.time_ns;
	}
	queueing.likely_ns = queueing.least_ns;
	return queueing;
}

static int64_t room_in(const struct queueing *queueing, int round)
{
	const int64_t limits_ns[] = { least(queueing->most_ns,
					    queueing->least_ns + USUAL_QUEUEING_NS),
				      queueing->most_ns, queueing->possible_ns };

	return greatest(limits_ns[round] - queueing->likely_ns, 0);
}

/* Evenly, and first as far as is usual, then as far as the suspects allow, then regardless. */
static void share_out(struct finder *finder, int64_t spare_ns)
{
	for (int round = 0; round < 3 && spare_ns > 0; round++) {
		int64_t room_ns = 0;
		int64_t shared_ns;

		LIST_EACH(queueing, &finder->unsettled)
			room_ns += room_in(queueing, round);
		shared_ns = least(spare_ns, room_ns);
		LIST_EACH(queueing, &finder->unsettled)
			queueing->likely_ns += scale(shared_ns, room_in(queueing, round), room_ns);
		spare_ns -= shared_ns;
	}
}

static int longest_first(const void *left, const void *right)
{
	return ORDER(((const struct queueing *)right)->likely_ns,
		     ((const struct queueing *)left)->likely_ns);
}

/* The suspects that are furthest from their wake-ups are the likeliest to be wrong. */
static void take_back(struct finder *finder, int64_t excess_ns)
{
	LIST_SORT(&finder->unsettled, longest_first);
	LIST_EACH(queueing, &finder->unsettled) {
		int64_t part_ns = least(excess_ns, queueing->likely_ns);

		queueing->likely_ns -= part_ns;
		excess_ns -= part_ns;
	}
}

/* As one does that has sent a request. A mere bystander seldom happens to. */
static bool rests_soon(struct suspect suspect)
{
	const struct thread_history *thread = suspect.thread;

	return position_of_next_sleep(thread, suspect.time_ns) -
		       position_at(thread, suspect.time_ns) <
	       REAL_WORK_NS;
}

/* Of several wake-ups that share a count, each is dated only roughly. */
static bool woke_alone(const struct finder *finder, const struct queueing *queueing,
		       struct suspect nearest)
{
	if (finder->unsettled.count == 1)
		return llabs(nearest.time_ns - queueing->sleep->woken_ns) > WAKING_NS;
	return queueing->likely_ns < queueing->least_ns - WAKING_NS;
}

/* `slack_ns` is how much longer than is likely the others could have let this one be queued. */
static void find_waker(const struct finder *finder, const struct queueing *queueing,
		       int64_t slack_ns)
{
	struct sleep *sleep = queueing->sleep;
	struct suspect suspect = { wakers_exited_child(finder->history, finder->thread, sleep),
				   sleep->woken_ns };

	if (!suspect.thread || (sleep->call.reason != WAIT_CHILD &&
				suspect.thread->exit_ns < sleep->woken_ns - MILLISECOND))
		suspect = wakers_nearest(finder->history, finder->thread, sleep, sleep->woken_ns);
	if (!suspect.thread || (!is_for_a_thread(sleep) && woke_alone(finder, queueing, suspect)))
		return;
	sleep->ending = ENDING_BY_THREAD;
	sleep->waker = suspect.thread;
	sleep->waker_ns = suspect.time_ns;
	sleep->latest_ns = greatest(sleep->resumed_ns - queueing->least_ns, suspect.time_ns);
	sleep->earliest_ns =
		least(sleep->resumed_ns - least(queueing->likely_ns + slack_ns, queueing->most_ns),
		      suspect.time_ns);
	if (finder->unsettled.count == 1 && slack_ns == 0)
		sleep->latest_ns = suspect.time_ns;
	sleep->may_be_outside = !is_for_a_thread(sleep) && !rests_soon(suspect);
}

static void end_as_inferred(const struct finder *finder, const struct queueing *queueing,
			    int64_t slack_ns)
{
	struct sleep *sleep = queueing->sleep;

	sleep->woken_ns = sleep->resumed_ns - queueing->likely_ns;
	if (sleep->ending == ENDING_NONE)
		return;
	if (ends_by_deadline(sleep))
		sleep->ending = ENDING_BY_DEADLINE;
	else if (!is_for_the_outside(sleep->call.reason))
		find_waker(finder, queueing, slack_ns);
	if (sleep->ending == ENDING_UNSEEN && sleep->call.reason != WAIT_UNKNOWN)
		sleep->ending = ENDING_BY_OUTSIDE;
}

/* `queued_ns` is what the unsettled wake-ups were queued for in all, or UNKNOWN. */
static void settle(struct finder *finder, int64_t queued_ns)
{
	int64_t spare_ns = queued_ns;

	LIST_EACH(queueing, &finder->unsettled) {
		if (queued_ns == UNKNOWN && queueing->likely_ns > USUAL_QUEUEING_NS &&
		    !is_for_a_thread(queueing->sleep) && !reached_deadline(queueing->sleep))
			queueing->likely_ns = 0;
		spare_ns -= queueing->likely_ns;
	}
	if (queued_ns != UNKNOWN && spare_ns > 0)
		share_out(finder, spare_ns);
	else if (queued_ns != UNKNOWN)
		take_back(finder, -spare_ns);
	LIST_EACH(queueing, &finder->unsettled)
		end_as_inferred(finder, queueing,
				queued_ns == UNKNOWN ? USUAL_QUEUEING_NS
						     : greatest(spare_ns - (queueing->likely_ns -
									    queueing->least_ns),
								0));
	finder->unsettled.count = 0;
}

static void settle_until(struct finder *finder, size_t *reading, int64_t time_ns)
{
	struct thread_history *thread = finder->thread;

	for (; *reading < thread->queueing.count &&
	       thread->queueing.items[*reading].time_ns < time_ns;
	     ++*reading) {
		int64_t counted_ns = thread->queueing.items[*reading].queued_ns;

		settle(finder, thread->queued_ns == UNKNOWN
				       ? UNKNOWN
				       : greatest(counted_ns - thread->queued_ns, 0));
		thread->queued_ns = counted_ns;
	}
}

static void note_queueing(struct thread_history *thread, int64_t queued_ns)
{
	if (thread->queued_ns != UNKNOWN)
		thread->queued_ns += queued_ns;
}

static void find_for(struct finder *finder)
{
	struct thread_history *thread = finder->thread;
	int64_t left_ns = thread->booked_ns;
	size_t reading = 0;
	size_t next = 0;

	for (size_t i = 0; i < thread->turns.count; i++) {
		const struct turn *turn = &thread->turns.items[i];
		struct sleep *sleep =
			next < thread->sleeps.count ? &thread->sleeps.items[next] : NULL;

		settle_until(finder, &reading, turn->start_ns);
		if (!sleep || sleep->next_turn != i) {
			note_queueing(thread, turn->start_ns - left_ns);
		} else if (sleep->wake_is_seen) {
			note_queueing(thread, turn->start_ns - sleep->woken_ns);
			if (sleep->ending != ENDING_NONE)
				end_as_seen(sleep);
		} else {
			*LIST_ADD(&finder->unsettled) = queueing_of(finder, sleep);
		}
		next += sleep && sleep->next_turn == i;
		if (turn->is_unseen || (sleep && sleep->next_turn == i && sleep->unseen_ns))
			thread->queued_ns = UNKNOWN;
		left_ns = turn->end_ns;
	}
	settle_until(finder, &reading, INT64_MAX);
	if (finder->unsettled.count)
		thread->queued_ns = UNKNOWN;
	settle(finder, UNKNOWN);
}

/* The outside would now and then have woken it while the other threads were off their CPUs. */
static void clear_by_habit(struct thread_history *thread)
{
	int64_t in_company = 0;
	int64_t alone = 0;

	LIST_EACH(sleep, &thread->sleeps) {
		in_company += sleep->ending == ENDING_BY_THREAD && !is_for_a_thread(sleep);
		alone += sleep->ending == ENDING_BY_OUTSIDE &&
			 !is_for_the_outside(sleep->call.reason);
	}
	if (in_company >= HABIT * (alone + 1))
		LIST_EACH(sleep, &thread->sleeps)
			sleep->may_be_outside = false;
}

static void note_consequences(struct sleep *sleep, const halt_list *standstills)
{
	const struct halt *halt = standstill_within(standstills, sleep);
	struct sleep *wakers_own;

	if (halt && sleep->ending != ENDING_NONE && ends_with_halt(sleep, halt) &&
	    (sleep->ending != ENDING_BY_THREAD || !sleep->wake_is_seen) && !sleep->is_birth &&
	    !(sleep->call_is_seen && sleep->ending == ENDING_BY_THREAD && is_for_a_thread(sleep)))
		sleep->ending = ENDING_BY_HALT;
	if (sleep->ending != ENDING_BY_THREAD)
		return;
	wakers_own = sleep_before(sleep->waker, sleep->waker_ns - 1);
	if (wakers_own)
		wakers_own->led_to_wake = true;
}

void endings_find(struct history *history, const halt_list *standstills)
{
	struct finder finder = { .history = history, .standstills = standstills };

	LIST_EACH(thread, &history->threads) {
		finder.thread = *thread;
		find_for(&finder);
		clear_by_habit(*thread);
	}
	LIST_EACH(thread, &history->threads)
		LIST_EACH(sleep, &(*thread)->sleeps)
			if (is_over(sleep))
				note_consequences(sleep, standstills);
	LIST_RELEASE(&finder.unsettled);
}
