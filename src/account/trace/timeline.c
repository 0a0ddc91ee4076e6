/* Takes the records of a trace one by one, and keeps slices in step with the state machine. */
#include "account/trace/timeline.h"

#include "account/trace/slices.h"

static void record_wake_up(struct timeline *timeline, struct task *task, int64_t time_ns)
{
	int64_t wait_ns = time_ns - task->since_ns;

	if (!timeline_shows(timeline, time_ns))
		return;
	wake_ups_record(&life_of(task)->wake_ups, wait_ns, !timeline->latency);
	if (timeline->latency)
		histogram_record(timeline->latency, wait_ns);
}

static void close_frames(const struct timeline *timeline, struct task *task, int64_t time_ns)
{
	struct thread_life *life = life_of(task);

	modes_unwind(&life->stack, &life->book, 0, tasks_clip(&timeline->tasks, time_ns));
}

static void stop_running(struct timeline *timeline, struct task *task, int64_t time_ns)
{
	struct cpu *cpu = timeline->cpus.items[task->cpu];

	if (task->state == TASK_UNKNOWN && time_ns == task->since_ns)
		slice_discard(cpu);
	else
		slice_end(timeline, cpu, task, time_ns);
}

static void start_running(struct timeline *timeline, struct task *task, int64_t time_ns)
{
	life_of(task)->has_run = true;
	life_of(task)->woken_while_running = false;
	slice_begin(timeline, timeline->cpus.items[task->cpu], task, time_ns);
}

static void observe(void *context, struct task *task, enum task_state old_state, int64_t time_ns,
		    struct task *cause)
{
	struct timeline *timeline = context;

	if (old_state == TASK_UNBORN) {
		task->data = tally_arena_allocate(&timeline->arena, sizeof(struct thread_life));
		life_of(task)->makes_syscalls = cause && life_of(cause)->makes_syscalls;
	}
	if (old_state == TASK_RUNNING)
		stop_running(timeline, task, time_ns);
	if (task->state == TASK_RUNNING)
		start_running(timeline, task, time_ns);
	if (task->state == TASK_RUNNING && old_state == TASK_WOKEN)
		record_wake_up(timeline, task, time_ns);
	if (task->state == TASK_UNKNOWN || task->state == TASK_DEAD)
		close_frames(timeline, task, time_ns);
}

void timeline_init(struct timeline *timeline, struct bound from, struct bound to, bool will_select)
{
	*timeline = (struct timeline){ .from = from, .to = to, .first_ns = UNKNOWN };
	tasks_init(&timeline->tasks, 0, observe, timeline);
	if (!will_select)
		timeline->latency =
			tally_arena_allocate(&timeline->arena, sizeof(struct histogram));
}

void timeline_release(struct timeline *timeline)
{
	LIST_EACH(task, &timeline->tasks.all) {
		LIST_RELEASE(&life_of(*task)->book.calls);
		LIST_RELEASE(&life_of(*task)->wake_ups.buckets);
	}
	LIST_EACH(cpu, &timeline->cpus)
		if (*cpu)
			LIST_RELEASE(&(*cpu)->pending.calls);
	LIST_RELEASE(&timeline->idle_book.calls);
	LIST_RELEASE(&timeline->cpus);
	LIST_RELEASE(&timeline->calls);
	tasks_release(&timeline->tasks);
	tally_arena_release(&timeline->arena);
}

static int64_t time_of(struct bound bound, int64_t first_ns, int64_t otherwise_ns)
{
	if (bound.time_ns == UNKNOWN)
		return otherwise_ns;
	return bound.is_absolute ? bound.time_ns : add_known(first_ns, bound.time_ns);
}

static void open_window(struct timeline *timeline, int64_t first_ns)
{
	struct tasks *tasks = &timeline->tasks;

	timeline->first_ns = timeline->last_ns = tasks->origin_ns = first_ns;
	tasks->from_ns = greatest(time_of(timeline->from, first_ns, first_ns), first_ns);
	tasks->to_ns = greatest(time_of(timeline->to, first_ns, INT64_MAX), tasks->from_ns);
}

static void keep_time(struct timeline *timeline, int64_t *time_ns)
{
	if (timeline->first_ns == UNKNOWN)
		open_window(timeline, *time_ns);
	if (*time_ns < timeline->last_ns) {
		timeline->anomalies.backward_steps++;
		timeline->longest_backward_ns =
			greatest(timeline->longest_backward_ns, timeline->last_ns - *time_ns);
		*time_ns = timeline->last_ns;
	}
	timeline->last_ns = *time_ns;
}

static void mention(struct timeline *timeline, struct named_task task)
{
	tasks_handle(&timeline->tasks, &(struct event){ .time_ns = timeline->last_ns,
							.kind = EVENT_PRESENT,
							.tid = task.tid,
							.pid = task.pid,
							.name = task.name });
}

/* In a pid namespace perf's ids are not the kernel's: a pid counts only beside the right tid. */
static void learn_pid(struct timeline *timeline, const struct cpu *cpu, struct record *record)
{
	const struct task *task = tasks_on_cpu(&timeline->tasks, cpu->number);
	struct named_task current = record->current;

	if (task && task->tid == current.tid) {
		timeline->has_pids = true;
		if (task->process->pid != current.pid)
			mention(timeline, current);
	}
	if (record->kind == RECORD_SWITCH && record->event.tid == current.tid)
		record->event.pid = current.pid;
	if (record->kind == RECORD_FORK && record->other.tid == current.tid)
		record->other.pid = current.pid;
}

/* A child starts inside its forker's system call, and leaves that with no entry of its own. */
static void inherit_syscall(const struct timeline *timeline, const struct cpu *cpu,
			    struct thread_life *child)
{
	struct frame frame = cpu->stack->frames[0];

	if (!cpu->stack->depth || frame.mode != MODE_SYSCALL)
		return;
	frame.entry_ns = tasks_clip(&timeline->tasks, timeline->last_ns);
	modes_enter(&child->stack, &child->book, frame, false);
	child->makes_syscalls = true;
}

/* Gives the new task, or NULL if the record names none. */
static struct task *fork_task(struct timeline *timeline, struct cpu *cpu, struct record *record)
{
	struct event *event = &record->event;
	struct task *forker;
	struct task *child;

	mention(timeline, record->other);
	forker = tasks_find(&timeline->tasks, record->other.tid);
	event->kind = EVENT_FORK;
	event->actor = record->other.tid;
	if (record->is_thread && forker)
		event->pid = forker->process->pid;
	tasks_handle(&timeline->tasks, event);
	child = tasks_find(&timeline->tasks, event->tid);
	if (child)
		inherit_syscall(timeline, cpu, life_of(child));
	return child;
}

static void pass_on(struct timeline *timeline, const struct event *event)
{
	struct task *woken =
		event->kind == EVENT_WAKE ? tasks_find(&timeline->tasks, event->tid) : NULL;

	if (woken && woken->state == TASK_RUNNING)
		life_of(woken)->woken_while_running = true;
	timeline->has_wake_ups |= event->kind == EVENT_WAKE;
	tasks_handle(&timeline->tasks, event);
}

static void wake_new(struct timeline *timeline, struct cpu *cpu, struct record *record)
{
	struct task *task = tasks_find(&timeline->tasks, record->event.tid);
	const struct task *forker = tasks_on_cpu(&timeline->tasks, cpu->number);

	if (task && (task->state == TASK_RUNNING || !life_of(task)->has_run)) {
		tasks_handle(&timeline->tasks, &record->event);
		return;
	}
	record->other = (struct named_task){ .tid = forker ? forker->tid : NOBODY };
	task = fork_task(timeline, cpu, record);
	if (task)
		task->birth_kind = BIRTH_FIRST_SEEN;
}

static void change_mode(struct timeline *timeline, struct cpu *cpu, const struct record *record)
{
	int64_t time_ns = record->event.time_ns;
	struct frame frame = { .entry_ns = tasks_clip(&timeline->tasks, time_ns),
			       .call = record->call,
			       .mode = (uint8_t)record->mode };
	int unclosed;

	if (cpu->holder == HOLDER_UNKNOWN)
		return;
	slice_advance(timeline, cpu, time_ns);
	if (record->kind == RECORD_ENTRY) {
		timeline->has_mode[record->mode] = true;
		cpu->saw_syscall |= record->mode == MODE_SYSCALL;
		unclosed = modes_enter(cpu->stack, &cpu->pending, frame,
				       timeline_shows(timeline, time_ns));
	} else {
		unclosed = modes_exit(cpu->stack, &cpu->pending, record->mode, record->call,
				      frame.entry_ns);
	}
	timeline->anomalies.unmatched_exits += unclosed < 0;
	timeline->anomalies.unmatched_entries += greatest(unclosed, 0);
}

static void handle(struct timeline *timeline, struct cpu *cpu, struct record *record)
{
	if (record->current.pid > 0)
		learn_pid(timeline, cpu, record);
	if (record->kind == RECORD_SWITCH)
		switch_tasks(timeline, cpu, record);
	else if (record->kind == RECORD_EVENT)
		pass_on(timeline, &record->event);
	else if (record->kind == RECORD_FORK)
		fork_task(timeline, cpu, record);
	else if (record->kind == RECORD_WAKE_NEW)
		wake_new(timeline, cpu, record);
	else if (record->kind != RECORD_OTHER)
		change_mode(timeline, cpu, record);
}

void timeline_add(struct timeline *timeline, struct record *record)
{
	struct cpu *cpu;
	bool shown;

	keep_time(timeline, &record->event.time_ns);
	shown = timeline_shows(timeline, timeline->last_ns);
	timeline->records++;
	timeline->events += shown;
	cpu = cpu_numbered(timeline, record->event.cpu);
	if (!cpu)
		return;
	cpu->pending.events += shown;
	cpu->last_ns = timeline->last_ns;
	handle(timeline, cpu, record);
}

void timeline_add_gap(struct timeline *timeline, int32_t cpu_number)
{
	struct cpu *cpu = cpu_numbered(timeline, cpu_number);

	if (cpu)
		lose_cpu(timeline, cpu, cpu->last_ns);
}

void timeline_close(struct timeline *timeline)
{
	LIST_EACH(each, &timeline->cpus) {
		struct cpu *cpu = *each;
		struct task *task = cpu ? tasks_on_cpu(&timeline->tasks, cpu->number) : NULL;

		if (task || (cpu && cpu->holder == HOLDER_IDLE))
			slice_end(timeline, cpu, task, timeline->last_ns);
	}
	tasks_close(&timeline->tasks, timeline->last_ns);
	LIST_EACH(task, &timeline->tasks.all) {
		close_frames(timeline, *task, timeline->last_ns);
		(*task)->interrupt_ns = life_of(*task)->book.interrupt_ns;
		(*task)->events = life_of(*task)->book.events;
	}
}
