/* Suspects a child that is exiting, then whoever is running, then whoever has just left a CPU. */
#include "account/active/waker.h"

#include "account/active/follower.h"

/* How long after leaving its CPU a thread can still be taken for a waker. */
#define RECENT_NS (100 * MICROSECOND)

static struct task *guess_waker(const struct schedule *schedule, const struct task *woken,
				int64_t time_ns)
{
	struct task *leaver = schedule->last_to_leave == woken ? NULL : schedule->last_to_leave;
	int64_t ago_ns = leaver ? time_ns - leaver->since_ns : INT64_MAX;
	bool was_awaited = leaver && leaver->since_ns > woken->since_ns;
	struct task *child = follower_of(woken)->last_exited;
	struct task *running = NULL;

	if (child && child->since_ns > woken->since_ns && !follower_of(child)->is_written_off &&
	    (child->state == TASK_UNKNOWN || child->since_ns > time_ns - EXIT_WAIT_NS))
		return child;
	if (was_awaited && leaver->state == TASK_DEAD && ago_ns < EXIT_WORK_NS * 4)
		return leaver;
	LIST_EACH(task, &schedule->tasks.on_cpu)
		if (*task && (!running || (*task)->process == woken->process))
			running = *task;
	if (running || !was_awaited)
		return running;
	if (leaver->state == TASK_UNKNOWN && !follower_of(leaver)->is_written_off)
		return leaver;
	return ago_ns < (leaver->state == TASK_DEAD ? EXIT_WAIT_NS : RECENT_NS) ? leaver : NULL;
}

/* With nobody on a CPU, it was a timer, or else the time of the wake-up is a little out. */
static struct task *guess_waking(const struct schedule *schedule, const struct task *woken,
				 int64_t time_ns, struct waking *waking)
{
	struct task *waker = guess_waker(schedule, woken, time_ns);
	struct task *leaver = schedule->last_to_leave;

	waking->is_lone = !waker;
	waking->is_only_suspect = schedule->demand.running + schedule->demand.queued <=
				  (waker && !is_blocked(waker->state));
	waking->was_disturbed = schedule->demand.shortfall.share_ns - follower_of(woken)->share_ns >
				REAL_WORK_NS + (time_ns - woken->since_ns) / 10;
	if (time_ns > woken->since_ns)
		waking->chance_of_lone =
			ratio(schedule->demand.vacant_ns - follower_of(woken)->vacant_ns,
			      time_ns - woken->since_ns);
	if (!waker && schedule->demand.queued && leaver && !leaver->exiting &&
	    leaver->state != TASK_DEAD && leaver->since_ns > woken->since_ns)
		return leaver;
	return waker;
}

struct task *waker_infer(const struct schedule *schedule, const struct task *woken, int64_t time_ns,
			 struct waking *waking)
{
	if (schedule->waker_is_reaped && schedule->last_to_die &&
	    schedule->last_to_die->since_ns > woken->since_ns)
		return schedule->last_to_die;
	return schedule->waker_is_guessed ? guess_waking(schedule, woken, time_ns, waking) : NULL;
}
