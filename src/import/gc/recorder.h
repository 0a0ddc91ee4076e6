/*
 * What every format's parser tells its findings to. The recorder adds them up in bounded memory,
 * and writes the report's GC section and phases. It does no I/O.
 */
#pragma once

#include "import/gc/tree.h"
#include "import/gc/utilisation.h"
#include "model/report.h"

enum {
	MOST_RUNS_LISTED = 1000,
	MOST_WORST_PAUSES = 10,
	MOST_POINTS = 512,
};

/* A pause is counted only under its cause; the wider series are merged from those at the end. */
struct pause_kind {
	struct group *group;
	struct node *phase;
	group_list causes;
	int64_t time_to_stop_ns;
	int64_t last_run; /* and id of its latest pause: a parser sees restarts by them */
	int64_t last_id;
};

struct pause_type {
	struct pause_kind *kind;
	struct group *cause;
};

/* Times are on the clock of the pause's run. Start from pause_of(), and add what is known. */
struct pause {
	struct pause_kind *kind;
	struct group *cause;
	int64_t id;
	int64_t wall_ns;
	int64_t end_ns;
	int64_t end_unix_ns;
	int64_t gross_ns;
	int64_t time_to_stop_ns;
	int64_t user_ns;
	int64_t system_ns;
	int64_t real_ns;
};

/* The heap around one collection. */
struct heap_change {
	int64_t before_bytes;
	int64_t after_bytes;
	int64_t capacity_bytes;
	int64_t reclaimed_bytes; /* may be negative; more than the drop, if the program ran on */
};

__extension__ typedef __int128 byte_sum;

/* One life of one heap. A parser may set the first group of members; times may be UNKNOWN. */
struct run {
	const char *collector;
	int64_t pid;
	bool is_side_thread; /* its pauses stop one thread, and not the process */
	int64_t origin_ns;   /* what its clock read when the runtime started */
	bool is_whole;	     /* its log begins at that start, with an empty heap */
	int64_t missing_ns;  /* covered by pieces of the log that were not given */
	int64_t exit_bytes;  /* in use at exit */
	int64_t highest_id;  /* of its collections so far */
	int64_t cycle_id;    /* of its latest concurrent cycle, which may outlast later ones */

	int64_t number;
	const char *runtime;
	int64_t first_ns;
	int64_t last_ns;
	struct series pauses;
	struct utilisation utilisation;
	int64_t first_bytes;
	int64_t last_bytes;
	byte_sum reclaimed_bytes;
};

/* What a live run adds: a process for each log, and the active clock. */
struct gc_watcher {
	int64_t pid;	  /* whose log is being read */
	int64_t start_ns; /* of the command, on the logs' clock */
	int64_t end_ns;	  /* of that process, or UNKNOWN: its log may stop long before */
	/* Is told of each pause, and returns its length on the active clock, or UNKNOWN. */
	int64_t (*on_pause)(void *context, const struct run *run, int64_t start_ns, int64_t end_ns);
	void *context;
};

struct gc_recorder {
	struct report *report;
	struct gc *gc;
	double percentile;
	const char *source;		  /* the file being read, in the report's arena */
	const struct gc_watcher *watcher; /* NULL unless the run is live */
	struct tree phases;
	struct tree tables; /* Shenandoah's own account of its phases */

	group_list kind_groups;
	struct pause_kind kinds[GROUPS_MOST + 1]; /* in step with those groups */
	struct series safepoints;
	struct series times_to_stop;
	int64_t safepoints_with_pause_ns;
	group_list operations;
	group_list stalls;

	struct gc_machine machine;
	struct gc_heap heap;
	int64_t heap_count;
	byte_sum before_bytes;
	byte_sum after_bytes;
	int64_t timed_bytes; /* allocation and pauses, of the runs whose span is known */
	int64_t timed_pauses_ns;
	int64_t allocating_ns;
	int64_t most_paused_ns[WINDOW_COUNT];
	bool window_overflowed[WINDOW_COUNT];
	int64_t pauses_per_point;
};

/* Gives the report a GC section. Parsers add to its plain sums, such as pacing_ns, themselves. */
void gc_recorder_init(struct gc_recorder *recorder, struct report *report, double percentile);

/* Completes the section and the phases, once every run has ended, and releases the recorder. */
void gc_recorder_finish(struct gc_recorder *recorder);

/* Runs may overlap. Ending one frees it; ending NULL does nothing. The runtime is a literal. */
struct run *recorder_begin_run(struct gc_recorder *recorder, const char *runtime);
void recorder_end_run(struct gc_recorder *recorder, struct run *run);

/* Says that the run was alive at that time, which may be UNKNOWN. */
static inline void run_reach(struct run *run, int64_t time_ns)
{
	if (time_ns == UNKNOWN)
		return;
	if (run->first_ns == UNKNOWN || time_ns < run->first_ns)
		run->first_ns = time_ns;
	run->last_ns = greatest(run->last_ns, time_ns);
}

/* The cause may be NO_TEXT. The result lasts as long as the recorder. */
struct pause_type recorder_pause_type(struct gc_recorder *recorder, struct line kind,
				      struct line cause);

/* A pause of which nothing else is known yet. */
static inline struct pause pause_of(struct pause_type type, int64_t wall_ns)
{
	return (struct pause){
		.kind = type.kind,
		.cause = type.cause,
		.id = UNKNOWN,
		.wall_ns = wall_ns,
		.end_ns = UNKNOWN,
		.end_unix_ns = UNKNOWN,
		.gross_ns = UNKNOWN,
		.time_to_stop_ns = UNKNOWN,
		.user_ns = UNKNOWN,
		.system_ns = UNKNOWN,
		.real_ns = UNKNOWN,
	};
}

void recorder_add_pause(struct gc_recorder *recorder, struct run *run, const struct pause *pause);

/* Call it after adding the collection's pause. */
void recorder_add_heap(struct gc_recorder *recorder, struct run *run, struct heap_change change);

/* A top-level phase. */
struct node *recorder_phase(struct gc_recorder *recorder, const struct run *run, struct line name);

/* The same, with one more span of work that the collector did outside its pauses. */
void recorder_add_concurrent(struct gc_recorder *recorder, const struct run *run, struct line name,
			     int64_t wall_ns);
