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

struct cycle {
	int64_t id;
	int64_t start_ns;
	int64_t clock_ns[CLOCK_TERMS];
	int64_t cpu_ns[CPU_TERMS];
	int64_t start_bytes;
	int64_t end_bytes;
	int64_t live_bytes;
	bool is_forced;
	struct place place;
};

/* A cycle is stamped with its start, so only the next one shows whether it can be so long. */
struct go {
	struct run *run;
	bool is_holding;
	struct cycle held;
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

static struct pause pause_in(struct gc_recorder *recorder, const struct cycle *cycle, size_t term)
{
	struct line kind = text_of(term == FIRST_PAUSE ? "Sweep termination" : "Mark termination");
	struct line cause = cycle->is_forced ? text_of("forced") : NO_TEXT;
	struct pause pause =
		pause_of(recorder_pause_type(recorder, kind, cause), cycle->clock_ns[term]);

	pause.id = cycle->id;
	pause.end_ns = cycle->start_ns;
	for (size_t i = 0; i <= term; i++)
		pause.end_ns += cycle->clock_ns[i];
	return pause;
}

static void begin_run(struct go *go, struct gc_recorder *recorder)
{
	recorder_end_run(recorder, go->run);
	go->run = recorder_begin_run(recorder, "Go");
	go->run->origin_ns = 0;
}

/* The last pause is admitted for both. Its stamp is then the only one that the cycle has. */
static bool add_pauses(struct go *go, struct gc_recorder *recorder, const struct cycle *cycle)
{
	struct pause first = pause_in(recorder, cycle, FIRST_PAUSE);
	struct pause last = pause_in(recorder, cycle, SECOND_PAUSE);
	enum admission admission =
		go->run ? recorder_admit(recorder, go->run, &last) : PAUSE_RESTARTS;

	if (admission == PAUSE_RESTARTS) {
		begin_run(go, recorder);
		admission = recorder_admit(recorder, go->run, &last);
	}
	if (admission != PAUSE_COUNTS)
		return false;
	first.is_admitted = true;
	first.end_ns = last.end_ns == UNKNOWN ? UNKNOWN : first.end_ns;
	go->run->is_whole |= cycle->id == 1;
	recorder_add_pause(recorder, go->run, &first);
	recorder_add_concurrent(recorder, go->run, text_of("Concurrent mark"),
				cycle->clock_ns[MARKING]);
	recorder_add_pause(recorder, go->run, &last);
	return true;
}

static void add_cycle(struct go *go, struct gc_recorder *recorder, const struct cycle *cycle)
{
	if (!add_pauses(go, recorder, cycle))
		return;
	recorder_add_heap(recorder, go->run,
			  (struct heap_change){ cycle->end_bytes, cycle->live_bytes, UNKNOWN,
						cycle->end_bytes - cycle->live_bytes });
	for (size_t i = 0; i < CPU_TERMS; i++)
		add_to(&recorder->gc->cpu_ns, cycle->cpu_ns[i]);
	add_to(&recorder->gc->pacing_ns, cycle->cpu_ns[ASSIST_TERM]);
}

/* `next` is NULL at the end of the run. */
static void release(struct go *go, struct gc_recorder *recorder, const struct cycle *next)
{
	const struct cycle *held = &go->held;
	int64_t end_ns = held->start_ns + held->clock_ns[FIRST_PAUSE] + held->clock_ns[MARKING] +
			 held->clock_ns[SECOND_PAUSE];
	struct place place = recorder->place;

	if (!go->is_holding)
		return;
	go->is_holding = false;
	recorder->place = held->place;
	if (next && next->id == held->id + 1 && next->start_ns >= held->start_ns &&
	    next->start_ns + STAMP_TOLERANCE_NS < end_ns) {
		oddity_note(&recorder->impossible_pauses, held->place);
		if (go->run)
			run_count_id(go->run, held->id, held->start_ns);
	} else {
		add_cycle(go, recorder, held);
	}
	recorder->place = place;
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
	cycle.is_forced = find(text, "(forced)");
	cycle.place = recorder->place;
	release(go, recorder, &cycle);
	go->held = cycle;
	go->is_holding = true;
	return LINE_UNDERSTOOD;
}

static struct run *current_run(void *state, struct gc_recorder *recorder)
{
	release(state, recorder, NULL);
	return ((struct go *)state)->run;
}

static void end_runs(void *state, struct gc_recorder *recorder)
{
	recorder_end_run(recorder, current_run(state, recorder));
	*(struct go *)state = (struct go){ 0 };
}

static bool locate(struct line line, struct position *position)
{
	struct cycle cycle;

	if (!take_opening(&line, &cycle))
		return false;
	*position = (struct position){ cycle.start_ns, UNKNOWN, cycle.id, cycle.id == 1, false };
	return true;
}

const struct gc_format go_format = {
	sizeof(struct go), read_line, end_runs, locate, current_run, NULL,
};
