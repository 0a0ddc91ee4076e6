/* Watches the thread state machine, and tells the demand and the script what it does. */
#include "account/active/schedule.h"

#include "account/active/follower.h"
#include "account/active/waker.h"

/* Long enough for a CPU to go cold, as when a quota runs out. */
#define LONG_WAIT_NS (20 * MILLISECOND)

enum {
	STEPS_AN_ACT = 1 << 16
};

static void count_work(struct schedule *schedule, struct follower *follower, int64_t time_ns)
{
	int64_t work_ns = greatest(time_ns - follower->counted_ns, 0);

	if (follower->is_written_off)
		return;
	script_work(&schedule->script, &follower->strand, work_ns);
	vigilance_work(&follower->vigilance, schedule->evidence, work_ns);
	follower->counted_ns = time_ns;
}

/* Brings the script up to date with a thread that is about to wake or fork another. */
static struct strand *as_cause(struct schedule *schedule, struct task *cause, int64_t time_ns)
{
	if (!cause)
		return NULL;
	if (is_working(cause->state))
		count_work(schedule, follower_of(cause), time_ns);
	vigilance_act(&follower_of(cause)->vigilance, schedule->evidence);
	return &follower_of(cause)->strand;
}

static void note_birth(struct schedule *schedule, struct task *task, struct task *cause,
		       int64_t time_ns)
{
	struct follower *follower = tally_arena_allocate(&schedule->arena, sizeof(*follower));

	if (!schedule->command)
		schedule->command = task->process;
	task->data = follower;
	follower->creator = cause;
	follower->strand.is_commands = task->process == schedule->command;

	script_fork(&schedule->script, &follower->strand, as_cause(schedule, cause, time_ns));
	if (cause)
		vigilance_move_on(&follower_of(cause)->vigilance);
}

static void note_exit(struct schedule *schedule, struct task *task, int64_t time_ns)
{
	struct follower *follower = follower_of(task);

	vigilance_act(&follower->vigilance, schedule->evidence);
	script_exit(&schedule->script, &follower->strand, time_ns);
}

/* Polling will find that it has gone only at the next beat, but its parent has heard already. */
static void write_off(struct schedule *schedule, struct task *task, int64_t time_ns)
{
	count_work(schedule, follower_of(task), time_ns);
	note_exit(schedule, task, time_ns);
	demand_count(&schedule->demand, task->state, NOBODY, -1);
	follower_of(task)->is_written_off = true;
}

static void note_wake(struct schedule *schedule, struct task *task, struct task *waker,
		      int64_t time_ns)
{
	struct waking waking = { .cue = schedule->waker_is_guessed ? CUE_GUESS : CUE_WAKE };
	bool idle = !schedule->demand.running && !schedule->demand.queued;

	if (!waker)
		waker = waker_infer(schedule, task, time_ns, &waking);
	if (waker && waker->state == TASK_UNKNOWN && waker->exiting &&
	    follower_of(waker)->creator == task) {
		write_off(schedule, waker, time_ns);
	} else if (waker && waker->state == TASK_DEAD) {
		waking.latency_ns = least(time_ns - waker->since_ns, EXIT_WORK_NS);
		schedule->disturbance.exit_gap_ns += time_ns - waker->since_ns - waking.latency_ns;
	}
	waking.waker = as_cause(schedule, waker, time_ns);
	waking.from_sibling = waker && waker->process == task->process &&
			      waker->state != TASK_DEAD && !waker->exiting &&
			      follower_of(waker)->woken_ns < task->since_ns;
	script_wake(&schedule->script, &follower_of(task)->strand, waking, time_ns);
	if (waker && waker->state == TASK_PREEMPTED)
		script_preempt(waking.waker, time_ns);
	follower_of(task)->woken_ns = time_ns;
	vigilance_wake(&follower_of(task)->vigilance, idle && !waker, time_ns);
	if (waker && follower_of(waker)->creator == task &&
	    (waker->exiting || waker->state == TASK_DEAD))
		vigilance_move_on(&follower_of(task)->vigilance);
}

static void enter_state(struct schedule *schedule, struct task *task, int64_t time_ns)
{
	struct follower *follower = follower_of(task);

	if (is_working(task->state)) {
		follower->counted_ns = time_ns;
		script_resume(&schedule->script, &follower->strand);
	} else if (task->state == TASK_PREEMPTED) {
		schedule->disturbance.preemptions++;
		script_preempt(&follower->strand, time_ns);
	} else if (task->state == TASK_DEAD) {
		schedule->last_to_die = task;
		note_exit(schedule, task, time_ns);
	} else if (is_blocked(task->state)) {
		follower->vacant_ns = schedule->demand.vacant_ns;
		follower->share_ns = schedule->demand.shortfall.share_ns;
		script_sleep(&schedule->script, &follower->strand, time_ns);
		vigilance_sleep(&follower->vigilance, schedule->evidence, time_ns);
	}
	if (follower->creator &&
	    (task->state == TASK_DEAD || (task->state == TASK_UNKNOWN && task->exiting)))
		follower_of(follower->creator)->last_exited = task;
	follower->cpu = task->cpu;
	demand_count(&schedule->demand, task->state, follower->cpu, +1);
}

static void observe(void *context, struct task *task, enum task_state old_state, int64_t time_ns,
		    struct task *cause)
{
	struct schedule *schedule = context;

	activity_observe(schedule->activity, &schedule->tasks, task, old_state, time_ns);
	time_ns = greatest(time_ns, schedule->demand.now_ns);
	schedule->script.work_ns = schedule->demand.cpu_ns;
	if (old_state != TASK_UNBORN && follower_of(task)->is_written_off)
		return;
	if (old_state == TASK_UNBORN)
		note_birth(schedule, task, cause, time_ns);
	else if (is_working(old_state))
		count_work(schedule, follower_of(task), time_ns);
	else if (is_blocked(old_state) && !is_blocked(task->state))
		note_wake(schedule, task, cause, time_ns);
	if (old_state == TASK_PREEMPTED && !schedule->demand.running &&
	    time_ns - schedule->demand.off_cpu_since_ns > LONG_WAIT_NS)
		schedule->disturbance.long_waits++;
	if (old_state == TASK_RUNNING) {
		schedule->last_to_leave = task;
		schedule->switches++;
	}
	demand_count(&schedule->demand, old_state, follower_of(task)->cpu, -1);
	enter_state(schedule, task, time_ns);
}

void schedule_init(struct schedule *schedule, struct evidence *evidence, int cpus)
{
	*schedule = (struct schedule){
		.evidence = evidence,
		.end_ns = INT64_MAX,
		.demand = { .timeline = &evidence->timeline,
			    .cpus = cpus,
			    .foreign_cpus = NOBODY,
			    .now_ns = evidence->start_ns },
	};
	tasks_init(&schedule->tasks, evidence->start_ns, observe, schedule);
	script_begin_act(&schedule->script, evidence->start_ns);
}

static void end_act(struct schedule *schedule, bool is_last)
{
	int64_t now_ns = schedule->demand.now_ns;

	LIST_EACH(task, &schedule->tasks.on_cpu)
		if (*task)
			count_work(schedule, follower_of(*task), now_ns);
	for (size_t i = 0; schedule->demand.unknown && i < schedule->tasks.all.count; i++)
		if (schedule->tasks.all.items[i]->state == TASK_UNKNOWN)
			count_work(schedule, follower_of(schedule->tasks.all.items[i]), now_ns);
	delay_add_act(&schedule->delay, &schedule->script, &schedule->demand, schedule->evidence,
		      is_last);
	script_begin_act(&schedule->script, now_ns);
	schedule->last_to_leave = NULL;
}

void schedule_receive(void *context, const struct sighting *sighting)
{
	struct schedule *schedule = context;
	struct event event = sighting->event;

	if (event.time_ns > schedule->end_ns)
		return;
	demand_advance(&schedule->demand, event.time_ns);
	if (!sighting->waker_is_guessed)
		schedule->demand.foreign_cpus = sighting->foreign_cpus;
	if (!sighting->has_event)
		return;
	event.time_ns = schedule->demand.now_ns;
	event.name = *sighting->name ? sighting->name : NULL;
	schedule->waker_is_guessed = sighting->waker_is_guessed;
	schedule->waker_is_reaped = sighting->waker_is_reaped;
	tasks_handle(&schedule->tasks, &event);
	if (schedule->script.steps.count >= STEPS_AN_ACT)
		end_act(schedule, false);
}

/* The command has exited, even if the news of some of its threads came too late to count. */
static void end_the_command(struct schedule *schedule)
{
	LIST_EACH(each, &schedule->tasks.all) {
		const struct task *task = *each;
		const struct event death = { .time_ns = schedule->demand.now_ns,
					     .kind = EVENT_SWITCH_OUT,
					     .cpu = task->state == TASK_RUNNING ? task->cpu
										: NOBODY,
					     .tid = task->tid,
					     .leaving = LEAVING_DEAD };

		if (task->process == schedule->command && task->state != TASK_DEAD)
			tasks_handle(&schedule->tasks, &death);
	}
}

void schedule_finish(struct schedule *schedule)
{
	struct evidence *evidence = schedule->evidence;

	demand_advance(&schedule->demand, evidence->end_ns);
	end_the_command(schedule);
	end_act(schedule, true);
	tasks_close(&schedule->tasks, evidence->end_ns);
	evidence->on_cpu_ns = timeline_between(&evidence->timeline, INT64_MIN, INT64_MAX).cpu_ns;
	delay_conclude(&schedule->delay, schedule->disturbance, evidence);
}

void schedule_release(struct schedule *schedule)
{
	tasks_release(&schedule->tasks);
	demand_release(&schedule->demand);
	script_release(&schedule->script);
	tally_arena_release(&schedule->arena);
}
