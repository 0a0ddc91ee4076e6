/* Feeds each poll of the census to the accounting, and lists what it saw. */
#include "collect/sources/polling/poller.h"

#include "account/processes.h"
#include "base/memory.h"

#include <stdlib.h>

void poller_begin(struct poller *poller, const struct subject *subject, int cpus)
{
	*poller = (struct poller){
		.subject = subject,
		.polls = { .evidence = subject->evidence,
			   .cpus = cpus,
			   .activity = subject->lists_processes ? &poller->activity : NULL },
	};
}

static void look_for_nap(const struct poller *poller, struct resident *resident)
{
	struct nappers *nappers = poller->subject->nappers;

	if (resident->stat.state != 'S' || !resident->asleep_ns || !nappers_have_time(nappers))
		return;
	nappers_inspect(nappers, resident->tid, resident->asleep_ns);
	resident->asleep_ns = 0;
}

/* Whether workers sleep for each other or for timers is a habit, so a few samples will tell. */
static bool glimpse_nap(struct poller *poller, const struct resident *resident)
{
	const int64_t poll = poller->polls.count;

	if (resident->stat.state != 'S' || poll <= poller->glimpsed_poll + poll / 32 ||
	    resident->counters.cpu_ns - resident->polled.cpu_ns < REAL_WORK_NS)
		return false;
	poller->glimpsed_poll = poll;
	return thread_is_napping(resident->tid);
}

static void tell_polls(struct poller *poller, struct resident *resident)
{
	const struct thread_poll poll = {
		.cpu_ns = resident->counters.cpu_ns,
		.queued_ns = resident->counters.queued_ns,
		.turns = resident->counters.turns,
		.runnable = resident->stat.state == 'R',
		.napping = glimpse_nap(poller, resident),
		.forked = resident->has_forked,
	};

	polls_see(&poller->polls, &resident->polled, poll);
	resident->has_forked = false;
}

static bool poll_resident(struct poller *poller, struct resident *resident, bool *stirred)
{
	struct polled_thread *polled = &resident->polled;
	int64_t seen_ns = polled->seen_ns;
	int64_t booked_ns = polled->cpu_ns + polled->queued_ns;
	bool changed = false;

	if (!census_refresh(&poller->census, resident, &changed))
		return false;
	tell_polls(poller, resident);
	if (changed)
		resident->asleep_ns = least(greatest(seen_ns, polled->start_ns) + polled->cpu_ns +
						    polled->queued_ns - booked_ns,
					    polled->seen_ns);
	else
		look_for_nap(poller, resident);
	*stirred |= changed || resident->stat.state == 'R';
	return true;
}

bool poller_poll(struct poller *poller, int64_t now_ns)
{
	struct census *census = &poller->census;
	bool stirred = false;
	size_t kept = 0;
	bool churned;

	/* Not before it is needed: a very short command is over before the first beat. */
	if (!poller->started)
		census_open(census, poller->subject->family, poller->subject->pid);
	poller->started = true;
	polls_begin(&poller->polls, now_ns);
	churned = census_search(census);
	LIST_EACH(resident, &census->living)
		if (poll_resident(poller, *resident, &stirred))
			census->living.items[kept++] = *resident;
	churned |= kept < census->living.count;
	census->living.count = kept;
	polls_end(&poller->polls, churned);
	return stirred;
}

void poller_settle(struct poller *poller)
{
	poller_poll(poller, poller->subject->evidence->end_ns);
}

void poller_finish(struct poller *poller)
{
	polls_finish(&poller->polls);
}

static void list_thread(const struct poller *poller, const struct resident *resident,
			struct arena *arena, struct process *process)
{
	const struct polled_thread *polled = &resident->polled;
	struct thread *thread = tally_value_add(arena, &tally_thread_type, &process->threads);
	int64_t accounted_ns = polled->cpu_ns + polled->queued_ns;

	thread->tid = resident->tid;
	thread->name = tally_arena_copy(arena, resident->stat.name);
	thread->birth_ns = resident->stat.birth_ticks * tally_tick_ns();
	thread->birth_kind = BIRTH_PROC;
	thread->start_ns = greatest(polled->start_ns - poller->subject->evidence->start_ns, 0);
	thread->elapsed_ns = greatest(polled->seen_ns - polled->start_ns, accounted_ns);
	thread->cpu_ns = polled->cpu_ns;
	thread->cumulative_cpu_ns = polled->cpu_ns;
	thread->queued_ns = polled->queued_ns;
	thread->blocked_ns = least(polled->blocked_ns, thread->elapsed_ns - accounted_ns);
	thread->suspended_ns = 0;
	thread->unknown_ns = thread->elapsed_ns - accounted_ns - thread->blocked_ns;
}

static bool is_listed(const struct resident *resident)
{
	return resident->polled.seen_ns || resident->leader == resident;
}

static void list_process(struct resident *leader, struct arena *arena, process_list *list)
{
	struct process *process = tally_value_add(arena, &tally_process_type, list);

	leader->index = (int64_t)list->count - 1;
	process->pid = leader->tid;
	process->name = tally_arena_copy(arena, leader->stat.name);
	process->birth_ns = leader->stat.birth_ticks * tally_tick_ns();
	process->birth_kind = BIRTH_PROC;
}

/* Threads were listed in the order of discovery, and no longer move. */
static void find_entries(const struct census *census, const process_list *list)
{
	size_t *listed = tally_allocate(list->count, sizeof(*listed));

	LIST_EACH(each, &census->all) {
		int64_t index = (*each)->leader->index;

		if (is_listed(*each))
			(*each)->entry = &list->items[index].threads.items[listed[index]++];
	}
	free(listed);
}

static void list_lanes(const struct poller *poller)
{
	const struct subject *subject = poller->subject;

	LIST_EACH(each, &poller->census.all)
		if ((*each)->entry)
			activity_list_thread(&poller->activity, &(*each)->polled,
					     (*each)->entry->id, subject->evidence->start_ns,
					     subject->report);
}

void poller_list(struct poller *poller, struct arena *arena, process_list *list)
{
	int64_t *parents = tally_allocate(poller->census.all.count, sizeof(*parents));

	LIST_EACH(each, &poller->census.all) {
		struct resident *resident = *each;
		struct process *process;

		if (resident->leader == resident) {
			list_process(resident, arena, list);
			/* Whoever started an orphan, the command is its ancestor. */
			parents[resident->index] = resident->parent
							   ? resident->parent->leader->index
						   : resident->index ? 0
								     : UNKNOWN;
		}
		process = &list->items[resident->leader->index];
		process->alive |= !resident->polled.gone && resident->stat.state != 'Z';
		if (is_listed(resident))
			list_thread(poller, resident, arena, process);
	}
	find_entries(&poller->census, list);
	processes_settle(arena, list, parents);
	list_lanes(poller);
	free(parents);
}

void poller_release(struct poller *poller)
{
	polls_release(&poller->polls);
	activity_release(&poller->activity);
	if (poller->started)
		census_close(&poller->census);
}
