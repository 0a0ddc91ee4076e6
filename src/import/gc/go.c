/*
 * Go's GODEBUG=gctrace=1. A cycle is one line, and has two pauses around its concurrent marking:
 *
 *     gc 1 @0.002s 4%: 0.017+0.85+0.036 ms clock, 0.035+0.10/0.13/0.63+0.072 ms cpu, 3->4->2 MB,
 */
#include "import/gc/amounts.h"
#include "import/gc/format.h"

enum {
	FIRST_PAUSE,
	MARKING,
	SECOND_PAUSE,
	CLOCK_TERMS,
	ASSIST_TERM = 1,
	CPU_TERMS = 5,
};

struct go {
	struct run *run;
};

struct cycle {
	int64_t id;
	int64_t start_ns;
	int64_t clock_ns[CLOCK_TERMS];
	int64_t cpu_ns[CPU_TERMS];
	int64_t start_bytes;
	int64_t end_bytes;
	int64_t live_bytes;
};

/* Takes "gc 1 @0.002s", and whatever comes before it. */
static bool take_opening(struct line *text, struct cycle *cycle)
{
	while (take_through(text, "gc "))
		if (take_amount(text, 1, &cycle->id) && take(text, " @") &&
		    take_duration(text, &cycle->start_ns))
			return true;
	return false;
}

static bool take_terms(struct line *text, int64_t *terms_ns, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if ((i && !take(text, "+") && !take(text, "/")) ||
		    !take_amount(text, MILLISECOND, &terms_ns[i]))
			return false;
	return true;
}

static bool take_figures(struct line *text, struct cycle *cycle)
{
	return take_through(text, ":") && take_terms(text, cycle->clock_ns, CLOCK_TERMS) &&
	       take(text, " ms clock,") && take_terms(text, cycle->cpu_ns, CPU_TERMS) &&
	       take(text, " ms cpu,") && take_amount(text, MEBIBYTE, &cycle->start_bytes) &&
	       take(text, "->") && take_amount(text, MEBIBYTE, &cycle->end_bytes) &&
	       take(text, "->") && take_amount(text, MEBIBYTE, &cycle->live_bytes) &&
	       take(text, " MB");
}

static void add_cycle(struct gc_recorder *recorder, struct run *run, const struct cycle *cycle,
		      struct line cause)
{
	static const char *const names[CLOCK_TERMS] = { "Sweep termination", "Concurrent mark",
							"Mark termination" };
	int64_t end_ns = cycle->start_ns;

	for (size_t i = 0; i < CLOCK_TERMS; i++) {
		struct pause pause;

		end_ns += cycle->clock_ns[i];
		if (i == MARKING) {
			recorder_add_concurrent(recorder, run, text_of(names[i]),
						cycle->clock_ns[i]);
			continue;
		}
		pause = pause_of(recorder_pause_type(recorder, text_of(names[i]), cause),
				 cycle->clock_ns[i]);
		pause.id = cycle->id;
		pause.end_ns = end_ns;
		recorder_add_pause(recorder, run, &pause);
	}
	recorder_add_heap(recorder, run,
			  (struct heap_change){ cycle->end_bytes, cycle->live_bytes, UNKNOWN,
						cycle->end_bytes - cycle->live_bytes });
	for (size_t i = 0; i < CPU_TERMS; i++)
		add_to(&recorder->gc->cpu_ns, cycle->cpu_ns[i]);
	add_to(&recorder->gc->pacing_ns, cycle->cpu_ns[ASSIST_TERM]);
	recorder->gc->collections++;
}

static enum reading read_line(void *state, struct gc_recorder *recorder, struct line line)
{
	struct go *go = state;
	struct line text = line;
	struct cycle cycle;

	if (!take_opening(&text, &cycle))
		return find(line, " ms cpu, ") ? LINE_NOT_UNDERSTOOD : LINE_FOREIGN;
	if (!take_figures(&text, &cycle))
		return LINE_NOT_UNDERSTOOD;
	if (!go->run || cycle.id <= go->run->highest_id) {
		recorder_end_run(recorder, go->run);
		go->run = recorder_begin_run(recorder, "Go");
		go->run->origin_ns = 0;
		go->run->is_whole = cycle.id == 1;
	}
	go->run->highest_id = cycle.id;
	add_cycle(recorder, go->run, &cycle, find(line, "(forced)") ? text_of("forced") : NO_TEXT);
	return LINE_UNDERSTOOD;
}

static struct run *current_run(void *state)
{
	return ((struct go *)state)->run;
}

static void finish(void *state, struct gc_recorder *recorder)
{
	recorder_end_run(recorder, current_run(state));
}

static bool locate(struct line line, struct position *position)
{
	struct cycle cycle;

	if (!take_opening(&line, &cycle))
		return false;
	*position = (struct position){ cycle.start_ns, UNKNOWN, cycle.id, cycle.id == 1 };
	return true;
}

const struct gc_format go_format = { sizeof(struct go), read_line, finish, locate, current_run };
