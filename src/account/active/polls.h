/*
 * The active clock of a run whose threads are only polled. The kernel books a wait when it ends,
 * so each interval between polls is settled only after many more have been seen.
 */
#pragma once

#include "account/activity.h"
#include "account/evidence.h"

enum {
	POLLS_HELD = 32
};

/* One thread. Keep it at one address until the polls are released. */
struct polled_thread {
	int64_t start_ns;
	int64_t seen_ns; /* last */
	int64_t cpu_ns;	 /* then */
	int64_t queued_ns;
	int64_t blocked_ns; /* in the intervals settled so far */
	bool gone;
	struct thread_history *history; /* until all its intervals are settled */
};

/* What one poll found of one thread. */
struct thread_poll {
	int64_t cpu_ns;
	int64_t queued_ns;
	int64_t turns;
	bool runnable;
	bool napping; /* seen to be waiting for nothing but time */
	bool forked;  /* since the poll before */
};

struct poll_record {
	int64_t time_ns;
	int64_t turns; /* that threads have had since the poll before */
	int runnable;  /* threads found in that state */
	bool napping;  /* some thread was seen to be */
	bool churned;  /* threads may have started or ended since the poll before */
};

/* A zeroed one with the evidence and the CPUs is ready. */
struct polls {
	struct evidence *evidence;
	int cpus;
	struct activity_recorder *activity; /* NULL if no timeline is wanted */

	int64_t count;	 /* polls begun */
	int64_t settled; /* intervals; each ends at the poll of its number */
	int64_t settled_ns;
	struct poll_record recent[POLLS_HELD];
	LIST(struct polled_thread *) threads; /* those with a history */
	LIST(struct interval) intervals;
	int halvings; /* of that list */
	double crew;  /* how many threads are runnable while they come and go */
	struct vigil longest_rest;
	int64_t busiest_ns; /* the most CPU time that one thread has used */
	bool was_idle;
	int64_t catch_up_ns; /* not yet booked */
};

/* A poll is a begin, then each living thread, then an end. */
void polls_begin(struct polls *polls, int64_t time_ns);
void polls_see(struct polls *polls, struct polled_thread *thread, struct thread_poll poll);
void polls_end(struct polls *polls, bool churned);

/* The evidence now has its end, CPU time and weather. Completes it. */
void polls_finish(struct polls *polls);
void polls_release(struct polls *polls);
