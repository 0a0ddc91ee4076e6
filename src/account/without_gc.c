/* Indexes pauses by time, with running sums, so that any stretch can be asked about. */
#include "account/without_gc.h"

#include "account/without_gc_standstills.h"

#include <math.h>

struct indexed_pause {
	struct standstill stretch;
	struct paused before; /* the sum of all earlier ones */
};

struct pause_index {
	LIST(struct indexed_pause) pauses;
	struct paused total;
};

void gc_findings_add_cpu(struct gc_findings *findings, int64_t cpu_ns, bool has_collector)
{
	add_to(&findings->cpu_ns, cpu_ns);
	findings->cpu_counted |= cpu_ns != UNKNOWN;
	findings->cpu_incomplete |= has_collector && cpu_ns == UNKNOWN;
}

static int by_process_and_start(const void *a, const void *b)
{
	const struct gc_pause *first = a;
	const struct gc_pause *second = b;

	return first->pid != second->pid ? ORDER(first->pid, second->pid)
					 : ORDER(first->start_ns, second->start_ns);
}

void gc_findings_tidy(struct gc_findings *findings, int64_t start_ns, int64_t end_ns)
{
	struct gc_pause *last = NULL;
	size_t kept = 0;

	LIST_SORT(&findings->pauses, by_process_and_start);
	LIST_EACH(pause, &findings->pauses) {
		struct gc_pause cut = { pause->pid, greatest(pause->start_ns, start_ns),
					least(pause->end_ns, end_ns) };

		if (cut.end_ns <= cut.start_ns)
			continue;
		if (last && last->pid == cut.pid && cut.start_ns < last->end_ns) {
			last->end_ns = greatest(last->end_ns, cut.end_ns);
		} else {
			last = &findings->pauses.items[kept++];
			*last = cut;
		}
	}
	findings->pauses.count = kept;
}

/* The sum of the pauses up to an instant inside or after this one. */
static struct paused sum_until(const struct gc_clock *clock, const struct indexed_pause *pause,
			       int64_t time_ns)
{
	const struct standstill *stretch = &pause->stretch;
	int64_t end_ns = least(time_ns, stretch->end_ns);
	struct paused sum = pause->before;

	sum.count += stretch->beginnings;
	sum.wall_ns += end_ns - stretch->start_ns;
	if (clock->timeline)
		sum.active_ns += llround(
			stretch->share *
			(double)timeline_active_ns(clock->timeline, stretch->start_ns, end_ns));
	return sum;
}

static void append(struct gc_clock *clock, struct pause_index *index, struct standstill stretch)
{
	struct indexed_pause *pause = LIST_ADD_IN(&clock->arena, &index->pauses);

	*pause = (struct indexed_pause){ stretch, index->total };
	index->total = sum_until(clock, pause, stretch.end_ns);
}

static struct pause_index *index_of(struct gc_clock *clock, int64_t pid)
{
	struct pause_index *index = tally_map_get(&clock->by_pid, pid);

	if (!index) {
		index = tally_arena_allocate(&clock->arena, sizeof(*index));
		tally_map_put(&clock->by_pid, pid, index);
	}
	return index;
}

void gc_clock_open(struct gc_clock *clock, const struct gc_findings *findings,
		   const struct timeline *timeline, const process_list *processes)
{
	standstill_list standstills = standstills_find(findings, timeline, processes);

	*clock = (struct gc_clock){ .findings = findings, .timeline = timeline };
	clock->whole = index_of(clock, UNKNOWN);
	LIST_EACH(stretch, &standstills)
		append(clock, clock->whole, *stretch);
	LIST_EACH(pause, &findings->pauses)
		if (pause->pid != UNKNOWN)
			append(clock, index_of(clock, pause->pid),
			       (struct standstill){ pause->start_ns, pause->end_ns, 1, 1 });
	LIST_RELEASE(&standstills);
}

void gc_clock_close(struct gc_clock *clock)
{
	tally_map_release(&clock->by_pid);
	tally_arena_release(&clock->arena);
}

static struct paused sum_before(const struct gc_clock *clock, const struct pause_index *index,
				int64_t time_ns)
{
	size_t low = 0;
	size_t high = index->pauses.count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (index->pauses.items[middle].stretch.start_ns < time_ns)
			low = middle + 1;
		else
			high = middle;
	}
	return low ? sum_until(clock, &index->pauses.items[low - 1], time_ns)
		   : (struct paused){ 0 };
}

struct paused gc_clock_between(const struct gc_clock *clock, int64_t pid, int64_t from_ns,
			       int64_t to_ns)
{
	const struct pause_index *own = tally_map_get(&clock->by_pid, pid);
	struct paused first = sum_before(clock, own ? own : clock->whole, from_ns);
	struct paused last = sum_before(clock, own ? own : clock->whole, to_ns);

	if (!clock->findings->watched)
		return (struct paused){ UNKNOWN, UNKNOWN, UNKNOWN };
	return (struct paused){
		.count = last.count - first.count,
		.wall_ns = last.wall_ns - first.wall_ns,
		.active_ns =
			clock->timeline ? greatest(last.active_ns - first.active_ns, 0) : UNKNOWN,
	};
}

/* Pauses at unknown times are taken to have cost what the others did, for their length. */
static int64_t paused_active_ns(const struct gc_clock *clock)
{
	int64_t active_ns = clock->whole->total.active_ns;
	int64_t listed_ns = 0;

	LIST_EACH(pause, &clock->findings->pauses)
		add_to(&listed_ns, pause->end_ns - pause->start_ns);
	return add_known(active_ns, scale(clock->findings->unlisted_ns, active_ns, listed_ns));
}

void gc_clock_settle(const struct gc_clock *clock, struct ledger *time)
{
	const struct gc_findings *findings = clock->findings;

	if (findings->watched && clock->timeline && time->active_ns != UNKNOWN)
		time->active_without_gc_ns = greatest(time->active_ns - paused_active_ns(clock), 0);
	if ((findings->watched || findings->cpu_counted) && !findings->cpu_incomplete &&
	    time->cpu_ns != UNKNOWN)
		time->cpu_without_gc_ns = greatest(time->cpu_ns - findings->cpu_ns, 0);
}
